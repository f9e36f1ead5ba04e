# shellcheck shell=bash
# Projects of a given size, for scripts/limits and for the tests beside this file.
# Each `make_NAME COUNT` fills the folder `game`, which must not exist.

# into FILE: from standard input.
into() {
    mkdir -p "game/$(dirname "$1")"
    cat >"game/$1"
}

# repeat COUNT FORMAT: the format for each i from 1. It is given i, and then i - 1.
repeat() {
    awk -v count="$1" -v format="$2" \
        'BEGIN { for (i = 1; i <= count; i++) printf format, i, i - 1 }'
}

letters() { head -c "$1" /dev/zero | tr '\0' "${2:-x}"; }

# actors FILE: the entries on standard input.
actors() { { echo '{"actors": [' && cat && echo ']}'; } | into "$1"; }

c_game() { { echo '#include <reprise/reprise.h>' && cat; } | into src/game.c; }
lua_game() { into scripts/game.lua; }

# A game in Lua that spawns one actor with the component `it`, which has these fields.
lua_component() {
    lua_game <<END
$2
Component { name = "it", fields = { $1 } }
Game { setup = function() Actors.spawn(nil, { it = {} }) end }
END
}

# Actors

make_c_actors() {
    c_game <<END
RP_COMPONENT(Mote, RP_FIELD(uint32_t, age));
RP_DEFINE_COMPONENT(Mote, .name = "mote");
RP_DEFINE_ACTOR(Dust, .name = "dust", .components = RP_LIST(Mote));
RP_SYSTEM(grow_older, RP_WRITE(Mote, mote)) { mote->age++; }
static rp_status setup(rp_world *world) { return rp_spawn_many(world, Dust, $1, NULL); }
RP_DEFINE_GAME(.setup = setup, .update = RP_LIST(grow_older));
END
}

# The options of Game may follow the count.
make_lua_actors() {
    lua_game <<END
Component { name = "mote", fields = { age = 0 }, update = function(self) self.age = self.age + 1 end }
ActorType { name = "dust", components = { "mote" } }
Game { setup = function() for _ = 1, $1 do Actors.spawn("dust") end end, ${2:-} }
END
}

make_lua_actors_with_room() { make_lua_actors "$1" "memory_limit_mb = 4096, instruction_budget = 1000000000"; }

make_swarm_rows() {
    c_game <<END
RP_SWARM(Spark, RP_FIELD(uint32_t, age));
static void age(Spark *self, rp_job *job, uint32_t index) { self->age++; }
RP_DEFINE_SWARM(Spark, .name = "spark", .capacity = $1, .update = age);
static rp_status setup(rp_world *world) { return rp_spawn_rows(world, Spark, NULL, $1, NULL); }
RP_DEFINE_GAME(.setup = setup);
END
}

# Declarations

make_c_components() {
    awk -v count="$1" 'BEGIN {
        for (i = 1; i <= count; i++)
            printf "RP_COMPONENT(C%d, RP_FIELD(int32_t, n));\nRP_DEFINE_COMPONENT(C%d, .name = \"c%d\");\n", i, i, i
    }' | c_game
    echo "{\"components\": {$(repeat "$1" '"c%d": {"n": %d},')}}" | actors scenes/main.json
}

# One actor has them all, and each has a hook.
make_lua_components() {
    lua_game <<END
for i = 1, $1 do
    Component { name = "c" .. i, fields = { n = 0 }, update = function(self) self.n = self.n + 1 end }
end
END
    echo "{\"components\": {$(repeat "$1" '"c%d": {"n": %d},')}}" | actors scenes/main.json
}

make_actor_types() {
    lua_game <<END
Component { name = "mote", fields = { age = 0 } }
for i = 1, $1 do ActorType { name = "t" .. i, components = { "mote" } } end
Game { setup = function() for i = 1, $1 do Actors.spawn("t" .. i) end end }
END
}

make_systems() {
    lua_game <<END
Resource { name = "total", fields = { n = 0 } }
local function count() Resources.total.n = Resources.total.n + 1 end
local names = {}
for i = 1, $1 do names[i] = System { name = "s" .. i, writes = { "total" }, run = count }.name end
Game { update = names, setup = function() end }
END
}

make_invariants() {
    lua_game <<END
for i = 1, $1 do Invariant { name = "i" .. i, holds = function() return true end } end
Game { setup = function() end }
END
}

make_system_terms() {
    lua_game <<END
local names = {}
for i = 1, $1 do names[i] = Component { name = "c" .. i, fields = { n = 0 } }.name end
ActorType { name = "all", components = names }
System { name = "wide", writes = names, row = function(actor) actor.c$1.n = 1 end }
Game { update = { "wide" }, setup = function() Actors.spawn("all") end }
END
}

make_query_terms() {
    lua_game <<END
local names = {}
for i = 1, $1 do names[i] = Component { name = "c" .. i, fields = { n = 0 } }.name end
ActorType { name = "all", components = names }
Game { setup = function() Actors.spawn("all") assert(Actors.count(table.unpack(names)) == 1) end }
END
}

# `state` is one of the fields, and has as many of its own.
make_c_fields() {
    c_game <<END
RP_COMPONENT(Wide, $(repeat $(($1 - 1)) 'RP_FIELD(int32_t, f%d), ')
             RP_STATE($(repeat $(($1 - 1)) 'RP_FIELD(int32_t, f%d), ') RP_FIELD(int32_t, last)));
RP_DEFINE_COMPONENT(Wide, .name = "wide");
END
    echo "{\"components\": {\"wide\": {$(repeat $(($1 - 1)) '"f%d": %d,')}}}" | actors scenes/main.json
}

make_c_defaults() {
    c_game <<END
RP_COMPONENT(Row, RP_ARRAY(int32_t, cells, 80));
RP_DEFINE_COMPONENT(Row, .name = "row");
RP_DEFINE_ACTOR(Full, .name = "full", .components = RP_LIST(Row),
                .defaults = {$(repeat "$1" 'RP_DEFAULT(Row, cells[%d], 1), ')});
END
    echo '{"type": "full"}' | actors scenes/main.json
}

make_c_requirements() {
    c_game <<END
RP_COMMAND(Meet, $(repeat "$1" 'RP_FIELD(rp_actor, guest%d), ') RP_FIELD(bool, last));
static rp_status run(const Meet *meet, rp_world *world, uint32_t player) { return RP_OK; }
RP_DEFINE_COMMAND(Meet, .name = "meet", .run = run,
                  .required = {$(repeat "$1" 'RP_REQUIRE(Meet, guest%d, rp_spatial, "far"), ')});
END
    echo '{}' | actors scenes/main.json
}

make_lua_fields() { lua_component "$(repeat "$1" 'f%d = %d, ')" ""; }

# The count is of the levels of fields, the component's own included.
make_field_depth() {
    lua_component "inner = inner" \
        "local inner = 0 for _ = 2, $1 do inner = Field.struct { fields = { inner = inner } } end"
}

make_enum_cases() {
    lua_component "kind = Field.enum { cases = cases, default = 'k$1' }" \
        "local cases = {} for i = 1, $1 do cases[i] = 'k' .. i end"
}

make_component_bytes() { lua_component "bytes = Field.array { of = Field.uint8, count = $1 }" ""; }

make_resource_bytes() {
    lua_game <<END
Resource { name = "map", fields = { bytes = Field.array { of = Field.uint8, count = $1 } } }
Game { setup = function() Resources.map.bytes[$1] = 1 end }
END
}

# Scenes. The count is of bytes, and the file has exactly that many.

scene_game() {
    lua_game <<'END'
Component { name = "note", fields = { text = "", n = 0, target = Field.actor } }
ActorType { name = "sign", components = { "note" } }
END
}

# scene_of BYTES HEAD FORMAT TAIL: as many items as fit, and then spaces. Numbers need a fixed width.
scene_of() {
    awk -v bytes="$1" -v head="$2" -v format="$3" -v tail="$4" 'BEGIN {
        printf "%s", head
        left = bytes - length(head tail)
        size = length(sprintf(format, 0, 0, 0))
        for (i = 1; left >= size; i++) {
            printf format, i, i - 1, i - 1
            left -= size
        }
        while (left-- > 0) printf " "
        printf "%s", tail
    }' | into scenes/main.json
}

make_scene() {
    scene_game
    scene_of "$1" '{"actors": [{"id": "a00000000"},\n' '{"id": "a%08d", "type": "sign", "transform": {"position": [1.5, 0, -2], "rotation": [0, 90, 0]}, "components": {"note": {"text": "t%08d", "target": "a%08d"}}},\n' ']}'
}

make_deep_scene() { scene_of "$1" '{"actors": [{"id": "a00000000"},\n' '{"id": "a%08d", "parent": "a%08d"},\n' ']}'; }
make_wide_scene() { scene_of "$1" '{"actors": [{"id": "a00000000"},\n' '{"id": "a%08d", "parent": "a00000000"},\n' ']}'; }
make_empty_actors() { scene_of "$1" '{"actors": [' '{},' ']}'; }
make_many_keys() { scene_of "$1" '{"actors": [{"components": {' '"c%08d": {},' '}}]}'; }
make_repeated_keys() { scene_of "$1" '{"actors": [{' '"name": "a",' '}]}'; }
make_brackets() { letters "$1" '[' | into scenes/main.json; }

make_tags() { { echo '{"tags": [' && repeat "$1" '"t%d",' && echo ']}'; } | actors scenes/main.json; }

# Each actor has as many as it can, and no other has the same.
make_many_tags() {
    awk -v bytes="$1" 'BEGIN {
        for (i = 0; i < bytes / (256 * 12 + 14); i++) {
            printf "{\"tags\": ["
            for (j = 0; j < 256; j++) printf "\"t%08d\",", i + j
            print "]},"
        }
    }' | actors scenes/main.json
}

make_long_string() {
    scene_game
    scene_of "$1" '{"actors": [{"components": {"note": {"text": "' "$(letters 1000)" '"}}}]}'
}

make_long_list() {
    lua_game <<<"Resource { name = 'map', fields = { cells = Field.list { of = Field.uint8, capacity = $1 // 2 } } }"
    scene_of "$1" '{"resources": {"map": {"cells": [' '7,' ']}}}'
}

make_many_errors() {
    scene_game
    scene_of "$1" '{"actors": [' '{"id": "a%08d", "parent": "b%08d", "type": "sing", "components": {"note": {"txet": 1}}},\n' ']}'
}

# Prefabs

# Each level is an actor and an instance of the next.
make_prefab_depth() {
    local level
    for ((level = 1; level < $1; level++)); do
        actors "prefabs/$level.json" <<END
{"id": "root"}, {"id": "in", "parent": "root", "prefab": "prefabs/$((level + 1)).json"}
END
    done
    actors "prefabs/$1.json" <<<'{"id": "root"}'
    actors scenes/main.json <<<'{"id": "top", "prefab": "prefabs/1.json"}'
}

# Instances of a prefab of 1,000 actors that nests 64 deep, and then single ones.
make_prefab_actors() {
    make_prefab_depth 64
    { echo '{"id": "root"},' && repeat 936 '{"id": "a%d", "parent": "root"},\n'; } | actors prefabs/64.json
    actors prefabs/one.json <<<'{"id": "root"}'
    {
        repeat $(($1 / 1000)) '{"id": "i%d", "prefab": "prefabs/1.json"},\n'
        repeat $(($1 % 1000)) '{"prefab": "prefabs/one.json"},\n'
    } | actors scenes/main.json
}

# Each level holds the next twice.
make_prefab_bomb() {
    local level
    for ((level = 1; level < $1; level++)); do
        {
            echo '{"id": "root"},'
            repeat 2 "{\"id\": \"i%d\", \"parent\": \"root\", \"prefab\": \"prefabs/$((level + 1)).json\"},"
        } | actors "prefabs/$level.json"
    done
    actors "prefabs/$1.json" <<<'{"id": "root"}'
    actors scenes/main.json <<<'{"id": "top", "prefab": "prefabs/1.json"}'
}

make_prefab_files() {
    mkdir -p game/prefabs
    awk -v count="$1" 'BEGIN {
        for (i = 1; i <= count; i++) {
            print "{\"actors\": [{\"id\": \"root\"}]}" >(file = "game/prefabs/" i ".json")
            close(file)
            printf "{\"prefab\": \"prefabs/%d.json\"},\n", i
        }
    }' | actors scenes/main.json
}
