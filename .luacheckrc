-- For luacheck: the globals are those that a script has.
std = "lua54"
not_globals = {
    "arg", "collectgarbage", "coroutine", "debug", "dofile", "io", "load", "loadfile", "os",
    "package", "warn", "math.randomseed", "string.dump",
}
read_globals = {
    "ActorType", "Command", "Component", "Cue", "Field", "Game", "Input", "Message",
    "Resource", "Subsystem", "Swarm", "System",
    "Actors", "Assets", "Cues", "Messages", "Players", "Random", "Scenes", "Spatial",
    "Subsystems", "Swarms", "Tick", "World",
    "Event", "Events", "Invariant", "Metric", "Predicates",
    "color", "copy", "quat", "quat_from_axis_angle", "quat_from_euler", "vec2", "vec3", "vec4",
    Resources = { other_fields = true, read_only = false },
}
self = false -- A hook need not use its `self`.

-- Annotations define those globals, as functions with no bodies.
files["src/cli/annotations"] = { ignore = { "121", "122", "212" } }
