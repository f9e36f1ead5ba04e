-- A pickup drifts toward a hero who comes near. Left alone, it blinks and is gone.
local HERO_LAYER = 1
local BLINKING_TICKS = 180

local Lure = Component {
    name = "lure",
    required = { "render" },
    fields = {
        reach = Field.float { default = 2.5, unit = "m" },
        speed = Field.float { default = 7, unit = "m/s" },
        ticks_left = 900,
    },
}

function Lure:update(actor)
    local hero = Spatial.nearest(actor.position, self.reach, { layers = { HERO_LAYER } })[1]
    if hero then
        local way = (hero.position - actor.position):normalize()
        actor.position = actor.position + way * (self.speed * Tick.dt)
    end
    self.ticks_left = self.ticks_left - 1
    actor.render.visible = self.ticks_left > BLINKING_TICKS or self.ticks_left % 16 < 10
    if self.ticks_left <= 0 then
        Actors.despawn(actor)
    end
end
