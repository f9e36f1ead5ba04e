#!/usr/bin/env bash
# Every verb from Lua, a mesh from a file, who wrote what, and a checked run.
set -euo pipefail
mkdir -p game/scripts game/scenes game/assets
printf '%s\n' 'v -9 0 -9' 'v 0 0 9' 'v 9 0 -9' 'f 1 2 3' >game/assets/floor.obj
cat >game/scenes/main.json <<'END'
{"resources": {"physics_settings": {"gravity": [0, -10, 0]}},
 "actors": [
  {"id": "floor", "components": {
    "physics": {"motion": "static", "shape": "mesh", "mesh": "assets/floor.obj"}}},
  {"id": "zone", "layer": 2, "components": {"physics": {"motion": "static", "trigger": true}}},
  {"id": "crate", "transform": {"position": [0, 1, 0]},
   "components": {"physics": {"mass": 6, "angular_damping": 0}, "pilot": {}}}]}
END
cat >game/scripts/game.lua <<'END'
local function near(a, b) assert(math.abs(a - b) < 0.01, a .. " is not " .. b) end

Component {
    name = "pilot",
    state = { steps = 0, touches = 0 },
    on_collision = function(self) self.state.touches = self.state.touches + 1 end,
    fixed_update = function(self, actor)
        local physics, body = Subsystems.physics_system, actor.physics
        self.state.steps = self.state.steps + 1
        if self.state.steps == 1 then
            physics.apply_impulse(actor, vec3(0, 6, 0))
            physics.apply_impulse_at(actor, vec3(0, 6, 0), vec3(0, 1, 0))
            near(body.velocity.y, 2)
            physics.apply_force(actor, vec3(0, 420, 0))
            physics.apply_torque(actor, vec3(0, 60, 0))
        elseif self.state.steps == 2 then
            near(body.velocity.y, 3)
            near(body.angular_velocity.y, 1)
        elseif self.state.steps == 120 then
            assert(body.state.asleep)
            local above, below, origin = vec3(0, 5, 0), vec3(0, -5, 0), vec3(0, 0, 0)
            local hit, point, normal, distance = physics.raycast(above, below)
            assert(hit == actor)
            near(point.y, 1)
            near(normal.y, 1)
            near(distance, 4)
            assert(physics.raycast(above, below, { ignore = actor }).id == "floor")
            assert(physics.raycast(above, vec3(0, 9, 0)) == nil)
            assert(#physics.overlap_sphere(vec3(0, 0.1, 0), 0.3) == 2)
            local found = physics.overlap_box(origin, vec3(1, 1, 1), nil, { layers = { 63, 2 }, triggers = true })
            assert(#found == 1 and found[1].id == "zone")
            assert(#physics.overlap_sphere(vec3(0, 0.1, 0), 1, { layers = { 0, 2 }, triggers = true }) == 3)
            assert(physics.raycast(above, below, { layers = { 0 } }) == actor)
            assert(physics.raycast(above, below, { layers = { 1 } }) == nil)
            assert(physics.raycast(above, below, { layers = {} }) == nil)
            assert(#physics.overlap_sphere(vec3(0, 0.1, 0), 1, { layers = {} }) == 0)
            assert(#physics.overlap_box(origin, vec3(1, 1, 1), nil, { layers = {} }) == 0)
            print(select(2, pcall(physics.raycast, above, below, { layers = { 0, 64 } })))
            print(select(2, pcall(physics.apply_force, actor, vec3(1e30, 0, 0))))
            for _, name in ipairs { "force", "torque", "impulse" } do
                print(select(2, pcall(physics["apply_" .. name], actor, "hard")))
            end
        end
    end,
}
END

"$REPRISE" run game --ticks 120 >out
grep -F 'actor "crate" cannot take this force' out
grep -F 'filter.layers[2] needs an integer from 0 to 63, not 64' out
for name in force torque impulse; do grep -F "apply_$name.$name needs a vec3" out; done
"$REPRISE" run game --ticks 60 --why crate.pilot.state.touches | grep -F 'by pilot.on_collision'
"$REPRISE" run game --ticks 60 --why crate.physics.state.touches | grep -F 'by physics_system.fixed_update'
"$REPRISE" check game --ticks 125
