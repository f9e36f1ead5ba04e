#!/usr/bin/env bash
# The limits that are cheap to reach, from both sides. scripts/limits tries the large ones.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"
# shellcheck source=tests/limits/inputs.sh
source "$REPRISE_SOURCE_DIR/tests/limits/inputs.sh"

# fits NAME COUNT: it runs, and its save gives the same world.
fits() {
    local hash
    rm -rf game
    "make_$1" "$2"
    tool 0 run game --ticks 1 --json --save save
    hash=$(result hash)
    tool 0 run game --ticks 0 --json --load save
    same "$(result hash)" "$hash"
}

# refused NAME COUNT TEXT [STATUS]
refused() {
    rm -rf game
    "make_$1" "$2"
    tool "${4:-2}" run game --ticks 1
    said "$3"
}

# limit NAME MOST TEXT [STATUS]
limit() {
    fits "$1" "$2"
    refused "$1" $(($2 + 1)) "${@:3}"
}

rule_a_game_can_have_4096_types_with_the_built_in_ones() {
    local total
    refused lua_components 4096 'and other types, counting the built-in ones; the limit is 4096'
    total=$(grep -o 'has [0-9]*' err)
    limit lua_components $((2 * 4096 - ${total#has })) 'the game has 4097 components'
}

rule_a_game_can_have_1024_specs() { limit invariants 1024 'the limit is 1024'; }
rule_a_struct_in_lua_can_have_64_fields() { limit lua_fields 64 'has more than 64 fields'; }
rule_a_struct_in_c_can_have_64_fields() { limit c_fields 64 'Wide has more than 64 fields'; }
rule_an_actor_type_in_c_can_have_64_defaults() { limit c_defaults 64 'more than 64 defaults'; }
rule_a_command_in_c_can_have_16_requirements() { limit c_requirements 16 'more than 16 requirements'; }
rule_fields_nest_32_deep() { limit field_depth 32 'is nested more than 32 deep'; }
rule_an_enum_can_have_4096_cases() { limit enum_cases 4096 'more than 4096 cases'; }
rule_a_component_can_take_64_kib() { limit component_bytes 65536 'the limit of 65536 bytes'; }
rule_a_system_can_have_32_terms() { limit system_terms 32 'has more than 32 terms'; }
rule_a_query_can_have_16_terms() { limit query_terms 16 'at most 16 terms' 1; }

rule_an_entry_can_have_256_tags() {
    limit tags 256 'scenes/main.json:2:1: actor: an actor can have at most 256 tags'
}

rule_the_tags_of_an_entry_are_a_set() {
    actors scenes/main.json <<<'{"tags": ["b", "c", "a", "b"]}'
    tool 0 run game --ticks 0 --dump dump.json
    same "$(jq -c '.actors[0].tags' dump.json)" '["a","b","c"]'
}

# The sanitizers reserve more addresses than any cap allows.
capped() { (ulimit -v $(($1 * 1024)) && exec "$REPRISE" "${@:2}"); }

rule_a_long_string_under_any_cap_on_memory_loads_or_is_out_of_memory() {
    [[ ! $REPRISE_SANITIZE ]] || return 0
    local cap status loaded=0 starved=0
    make_long_string $((4 << 20))
    for ((cap = 16; !loaded && cap < 200; cap += 2)); do
        capped "$cap" --version >out 2>err || continue
        status=0
        capped "$cap" run game --threads 1 --ticks 0 >out 2>err || status=$?
        ((status)) || { loaded=1 && continue; }
        same "$status" 2
        said 'out of memory'
        starved=$((starved + 1))
    done
    ((loaded && starved))
}

rule_the_manual_has_every_public_limit_and_every_status() {
    local name headers=$REPRISE_SOURCE_DIR/include/reprise
    grep -rhoP '#define \KRP_(?!_)(\w+_)?MAX_\w+' "$headers" >names
    sed -n '/RP_OK = /,/RP_USER_ERROR = /p' "$headers/base.h" | grep -oP 'RP_\w+(?= = )' >>names
    (($(wc -l <names) > 50))
    while read -r name; do
        grep -qF "\`$name\`" "$REPRISE_SOURCE_DIR/docs/limits.md" || fail "docs/limits.md lacks $name"
    done <names
}

run_rules
