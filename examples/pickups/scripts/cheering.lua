-- The dog cheers the hero on. Its component is Lua's, and works on those that C declares.
Message { name = "cheer", fields = { boost = Field.float { unit = "m/s" } } }
Message { name = "calm" }

-- While an actor has this, its legs are faster.
local Haste = Component {
    name = "haste",
    required = { "legs" },
    fields = { boost = Field.float { unit = "m/s" } },
}

function Haste:start(actor)
    actor.legs.speed = actor.legs.speed + self.boost
    Messages.send(actor, "calm", nil, { after_ticks = 30 })
end

function Haste:on_destroy(actor)
    actor.legs.speed = actor.legs.speed - self.boost
end

Haste.on_message = {
    calm = function(_, actor)
        Actors.remove(actor, "haste")
    end,
}

Component {
    name = "morale",
    on_message = {
        cheer = function(_, actor, cheer)
            if not Actors.has(actor, "haste") then
                Actors.put(actor, "haste", { boost = cheer.boost })
            end
        end,
    },
}

-- At each new point the dog stops following for a while, and cheers its leader.
local Fan = Component {
    name = "fan",
    fields = { boost = Field.float { default = 2, unit = "m/s" }, rest_ticks = 20 },
    state = { points_seen = 0, leader = Field.actor },
}

function Fan:update(actor)
    local state, points = self.state, Resources.score.points
    if points == state.points_seen or not actor.follower then
        return
    end
    state.points_seen, state.leader = points, actor.follower.leader
    print(("tick %3d: %s cheers %s"):format(Tick.number, actor, state.leader))
    Messages.send(state.leader, "cheer", { boost = self.boost })
    Messages.send(actor, "calm", nil, { after_ticks = self.rest_ticks })
    Actors.remove(actor, "follower")
end

Fan.on_message = {
    calm = function(self, actor)
        Actors.put(actor, "follower", { leader = self.state.leader })
    end,
}

Game {
    setup = function()
        Actors.add(Actors.find("hero"), "morale")
        Actors.add(Actors.find("dog"), "fan")
    end,
}
