-- An island at dusk. The scene does nearly all of it with built-in components.

-- Whatever sets `brightness`, be it a clip, a script or the inspector, the light and the glass follow.
local Lamp = Component {
    name = "lamp",
    required = { "light", "render" },
    fields = {
        brightness = Field.float { default = 1, range = { 0, 1 } },
        full_intensity = Field.float { default = 4, range = { 0, 100 } },
    },
}

function Lamp:on_changed(actor)
    local light, share = actor.light, self.brightness
    light.intensity = share * self.full_intensity
    actor.render.glow = color(light.color.r * share, light.color.g * share, light.color.b * share, 1)
end

Lamp.start = Lamp.on_changed

-- It rings at each event of its actor's animation.
Component {
    name = "bell",
    fields = { clip = Field.asset },
    on_animation_event = function(self, actor)
        Subsystems.audio_system.play_once(actor, self.clip, 0.3)
    end,
}

Swarm {
    name = "firefly",
    capacity = 32,
    position = "position",
    fields = { position = Field.vec3, home = Field.vec3, phase = Field.float },
}

System {
    name = "drift",
    writes = { "firefly" },
    run = function()
        for index, fly in Swarms.each("firefly") do
            local angle = Tick.time * 0.7 + fly.phase
            local offset = vec3(math.cos(angle), math.sin(angle * 2.3) / 2, math.sin(angle)) / 2
            Swarms.set("firefly", index, { position = fly.home + offset })
        end
    end,
}

Game {
    update = { "drift" },
    setup = function()
        for _ = 1, 24 do
            local home = vec3(math.random() * 10 - 5, math.random() * 1.5 + 1.6, math.random() * 6 - 3)
            Swarms.spawn("firefly", { position = home, home = home, phase = math.random() * 7 })
        end
    end,
}
