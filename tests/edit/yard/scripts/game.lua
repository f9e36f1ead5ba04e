Component {
    name = "walker",
    fields = { speed = 1.0, woken = false },
    awake = function(self)
        self.woken = true
    end,
    update = function(self, actor, dt)
        actor.position = actor.position + vec3(self.speed, 0, 0) * dt
    end,
}

Component {
    name = "weather",
    fields = { previews = 0 },
    on_environment_preview = function(self, actor)
        self.previews = self.previews + 1
        print("previewing " .. actor.id)
        Actors.despawn(Actors.find("crate"))
    end,
}

Game {
    setup = function()
        print("set up")
    end,
}
