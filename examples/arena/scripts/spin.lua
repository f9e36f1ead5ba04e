-- Turns an actor about its upright axis.
local Spin = Component {
    name = "spin",
    fields = { speed = Field.float { default = 120, unit = "deg/s" } },
}

function Spin:update(actor)
    actor.rotation_euler = actor.rotation_euler + vec3(0, self.speed * Tick.dt, 0)
end
