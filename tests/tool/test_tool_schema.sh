#!/usr/bin/env bash
# reprise schema, judged by a real validator and held against the loader.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

# verdicts SCHEMA FILE...: prints "pass FILE" or "fail FILE" for each. Debian's Python has the module.
verdicts() {
    /usr/bin/python3 - "$@" <<'END'
import json, re, sys
from jsonschema import Draft7Validator

def read(path):
    with open(path, encoding="utf-8") as file:
        text = file.read()
    return json.loads(re.sub(r'("(?:\\.|[^"\\])*")|//.*', lambda match: match[1] or "", text))

schema = read(sys.argv[1])
Draft7Validator.check_schema(schema)
for path in sys.argv[2:]:
    print("pass" if Draft7Validator(schema).is_valid(read(path)) else "fail", path)
END
}

make_lamps() {
    write_c game/src/lamp.c <<'END'
RP_ENUM(Mode, RP_CASE(STEADY, "STEADY"), RP_CASE(FLICKER, "FLICKER"));
RP_STRUCT(Bulb, RP_FIELD(uint8_t, watts), RP_FIELD(rp_string, maker, .text = "Lux"));
RP_COMPONENT(Lamp,
             RP_FIELD(float, reach, .range = {0.1f, 20}, .unit = "m", .label = "Reach",
                      .tooltip = "How far it shines.", .was = "radius,size"),
             RP_FIELD(int32_t, fuel, .range = {-1, 99}), RP_FIELD(uint64_t, serial),
             RP_FIELD(rp_fixed, price), RP_FIELD(bool, lit), RP_FIELD(Mode, mode),
             RP_FIELD(rp_color, tint, .range = {0, 1}), RP_FIELD(rp_vec2, offset),
             RP_FIELD(rp_actor, owner), RP_FIELD(Bulb, bulb), RP_ARRAY(int16_t, pair, 2),
             RP_BOUNDED(Bulb, spares, 2), RP_OPTIONAL(Mode, next),
             RP_FIELD(float, glare, .transient = true), RP_STATE(RP_FIELD(int32_t, burnt)));
RP_RESOURCE(Round, RP_FIELD(int32_t, score));
RP_DEFINE_COMPONENT(Lamp, .name = "lamp", .was = "torch,lamp,torch", .defaults = {.reach = 2.5f}, .can_disable = true);
RP_COMPONENT(Dice, RP_FIELD(uint8_t, sides));
static rp_status read_dice(Dice *self, const rp_world *world, rp_scene_value value) { return RP_OK; }
static void write_dice(const Dice *self, const rp_world *world, rp_scene_writer *writer) {}
RP_DEFINE_COMPONENT(Dice, .name = "dice", .scene_read = read_dice, .scene_write = write_dice);
RP_DEFINE_RESOURCE(Round, .name = "round", .was = "bout");
RP_DEFINE_ACTOR(Post, .name = "post", .was = "pole", .components = RP_LIST(Lamp));
END
}

# scene VERDICT TEXT, and the same for one actor and for the fields of one lamp.
scene() { write "game/scenes/$1$((++count)).json" <<<"$2"; }
actor() { scene "$1" "{\"actors\": [{\"id\": \"a\", $2}]}"; }
lamp() { actor "$1" "\"components\": {\"lamp\": {$2}}"; }

write_cases() {
    local count=0 text
    for text in '"reach": 0.1' '"reach": "2e0"' '"radius": 3' '"size": 3' '"fuel": 3.0' \
        '"fuel": "-1"' '"serial": 18446744073709551615' '"price": ".5"' '"lit": "true"' \
        '"mode": "FLICKER"' '"tint": [1, 0, 1]' '"tint": {"a": 0}' '"offset": ["NaN", "-Infinity"]' \
        '"owner": null' '"owner": "a"' '"bulb": {"watts": 255, "maker": null}' '"pair": [1, 2]' \
        '"spares": [{}]' '"next": null' '"next": "STEADY"' '"enabled": false'; do
        lamp pass "$text"
    done
    for text in '"raech": 1' '"reach": true' '"reach": "far"' '"reach": null' '"reach": 21' \
        '"radius": 0' '"fuel": 1.5' '"fuel": "1.5"' '"fuel": 100' '"serial": -1' '"price": "NaN"' \
        '"lit": 1' '"mode": "OFF"' '"mode": null' '"tint": [2, 0, 0]' '"tint": {"r": 2}' \
        '"offset": [1]' '"owner": 1' '"bulb": {"watts": 256}' '"pair": [1]' \
        '"spares": [{}, {}, {}]' '"glare": 1' '"state": {"burnt": 1}' '"burnt": 1'; do
        lamp fail "$text"
    done
    for text in '"type": "post", "components": {"lamp": null}' '"layer": "63", "active": "false"' \
        '"type": null, "tags": null, "transform": null, "components": null, "layer": null' \
        '"transform": {"rotation": [0, 90, 0]}' '"transform": {"rotation": [0, 0, 0, 1]}'; do
        actor pass "$text"
    done
    for text in '"type": "psot"' '"layer": 64' '"tags": [""]' '"lamp": {}' \
        '"components": {"round": {}}' '"components": {"transform": {}}'; do
        actor fail "$text"
    done
    actor pass '"components": {"dice": "2d6"}'
    actor pass '"type": "pole", "components": {"torch": {"fuel": 1}}'
    actor fail '"components": {"torch": {"feul": 1}}'
    scene pass '{"resources": {"bout": {"score": 1}}}'
    write game/prefabs/post.json <<<'{"actors": [{"id": "post", "type": "post"}]}'
    text='"prefab": "prefabs/post.json", "overrides"'
    actor pass "$text"': {"post": {"name": "n", "components": {"lamp": {"fuel": 1}}}}'
    actor fail "$text"': {"post": {"components": {"lamp": {"feul": 1}}}}'
    actor fail "$text"': {"post": {"type": "post"}}'
    scene pass '{"version": 1, "resources": {"round": {"score": 1}}}'
    scene fail '{"version": 2}'
    scene fail '{"resources": {"round": null}}'
    scene fail '{"resources": {"lamp": {}}}'
}

rule_the_schema_agrees_with_the_loader() {
    make_lamps
    write_cases
    tool 0 schema game
    local verdict file schema=game/.reprise/scene.schema.json
    verdicts $schema game/scenes/*.json >judged
    same "$(wc -l <judged)" "$(find game/scenes -type f | wc -l)"
    while read -r verdict file; do
        [[ $file == */$verdict* ]] || fail "the schema says $verdict to $(cat "$file")"
        tool "$([[ $verdict == pass ]] && echo 0 || echo 2)" run game --ticks 0 --scene "${file#*/}"
    done <judged

    same "$(jq -c '.definitions.components.properties | [.torch, .lamp | .deprecated]' $schema)" \
        '[true,null]'
    jq .definitions.components.properties.lamp.properties $schema >fields
    same "$(jq -c '.reach | [.title, .default, .maximum]' fields)" '["Reach",2.5,20]'
    jq -r .reach.description fields | tr '\n' ' ' | grep -q 'How far it shines.*in m' ||
        fail "no tooltip and unit"
    same "$(jq -c '[.bulb.properties.maker.default, .size.deprecated]' fields)" '["Lux",true]'
}

rule_the_examples_pass() {
    local example files
    # Only the declarations matter, and optimising the code would take most of this test's time.
    printf '#!/bin/sh\nexec %s "$@" -O0 -g0\n' "${CC:-cc}" >quick-cc
    chmod +x quick-cc
    for example in "$REPRISE_SOURCE_DIR"/examples/*/; do
        [[ ! -e $example/CMakeLists.txt ]] || continue # A program, and no project.
        mkdir game
        cp -R "$example"/* game
        CC=$PWD/quick-cc tool 0 schema game --output schema.json
        mapfile -t files < <(find game -path 'game/scenes/*.json' -o -path 'game/prefabs/*.json')
        verdicts schema.json "${files[@]}" >out
        ! grep -q '^fail' out || fail "$example"
        rm -r game
    done
}

rule_a_build_keeps_the_schema_up_to_date() {
    write game/scenes/main.json <<<'{}'
    tool 0 schema game
    make_counter game
    same "$(verdicts game/.reprise/scene.schema.json game/scenes/main.json | cut -c 1-4)" fail
    tool 0 build game
    same "$(verdicts game/.reprise/scene.schema.json game/scenes/main.json | cut -c 1-4)" pass
}

rule_what_cannot_be_done_is_refused() {
    mkdir empty
    tool 2 schema empty
    said '"empty" is not a project'
    same "$(ls -A empty)" ""
    write game/scenes/main.json <<<'{}'
    tool 2 schema game --output no/such.json
    said no/such.json
}

run_rules
