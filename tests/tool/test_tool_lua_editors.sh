#!/usr/bin/env bash
# What the tool writes for the Lua language server, and the JSON Schema of types from Lua.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

annotations=$REPRISE_SOURCE_DIR/src/cli/annotations

annotated() { grep -qxF -- "---@$1" game/.reprise/lua/game.lua || fail "the annotations lack: $1"; }

# The string literals that hold nothing but names.
names_in() { grep -ohE '"[a-z0-9_ ]+"' "$@"; }

rule_the_annotations_and_the_api_have_the_same_names() {
    local binding=$REPRISE_SOURCE_DIR/src/script
    tool 0 new fresh --lua
    cp -R "$REPRISE_SOURCE_DIR/tests/tool/drift" game
    names_in "$binding"/*.c | write game/assets/words
    names_in "$binding"/declare/*.c "$binding"/hooks.c >game/assets/declaring_words
    cp fresh/.reprise/lua/reprise.lua game/assets
    cp fresh/.luacheckrc game/assets/project.luacheckrc
    cp "$REPRISE_SOURCE_DIR/.luacheckrc" game/assets/own.luacheckrc
    tool 0 run game --ticks 0
    same "$(cat out)" compared
}

# every_class_is_defined FOLDER
every_class_is_defined() {
    local pattern='\b(rp|game|declared)\.[[:alnum:]_.]*[[:alnum:]_]'
    grep -hoE "^---@(class|alias) $pattern" "$1"/*.lua | cut -d ' ' -f 2 | sort -u >defined
    same "$(grep -h '^---@' "$1"/*.lua | grep -oE "$pattern" | sort -u | comm -23 - defined)" ""
}

make_mixed() {
    make_counter game
    write_c game/src/bank.c <<'END'
RP_STRUCT(Coins, RP_FIELD(int32_t, gold));
RP_STRUCT(Loan, RP_FIELD(Coins, sum), RP_FIELD(float, rate));
RP_STRUCT(Answer, RP_FIELD(bool, granted), RP_FIELD(rp_actor, clerk));
typedef struct Bank { int unused; } Bank;
RP_SUBSYSTEM(Bank);
static rp_status lend(void *self, rp_world *world, const void *arguments, void *results) { return RP_OK; }
static const rp_verb verbs[] = {{"lend", RP_TYPE(Loan), RP_TYPE(Answer), lend}, {"audit", .call = lend}, {0}};
RP_DEFINE_SUBSYSTEM(Bank, .name = "bank", .verbs = verbs);
END
    write game/scripts/types.lua <<'END'
Component { name = "chest", state = { opened = Field.optional { of = Field.int64 } }, fields = {
    weight = Field.float { default = 2.5, unit = "kg", tooltip = "When\nfull", range = { 0, 9 } },
    lock = Field.enum { cases = { "none", "brass" } },
    keys = Field.array { count = 2, of = Field.actor },
    items = Field.list { capacity = 2, of = Field.struct { fields = { name = "", at = vec2() } } },
    private = true,
} }
Component { name = 'odd "one"' }
Resource { name = "score", fields = { points = 0 } }
Message { name = "hit", fields = { damage = 1 } }
Cue { name = "bang" }
Input { name = "pad", fields = { jump = false } }
Command { name = "open", fields = { target = Field.actor }, run = function() end }
Swarm { name = "sparks", capacity = 4, fields = { heat = 1.0 } }
ActorType { name = "box", components = { "chest", "counter" } }
System { name = "idle", run = function() end }
Game { update = { "idle" } }
END
}

rule_the_types_of_both_languages_are_annotated() {
    make_mixed
    tool 0 schema game
    said game/.reprise/lua
    cmp "$annotations/reprise.lua" game/.reprise/lua/reprise.lua
    every_class_is_defined "$annotations"
    every_class_is_defined game/.reprise/lua
    same "$(grep -v '^--' game/.reprise/lua/game.lua | tr -d '\n')" ""
    local line
    while IFS= read -r line; do annotated "$line"; done <<'END'
alias rp.ComponentName "animation"|"audio"|"camera"|"chest"|"counter"|"decal"|"fog_volume"|"light"|"odd \034one\034"|"particle"|"physics"|"render"|"script"|"spatial"|"transform"|"visual_zone"
alias rp.ActorTypeName "box"
alias rp.SystemName "idle"
alias rp.Input game.pad
class declared.chest: game.chest, rp.Hooks
field counter game.counter
field total integer
field ["odd \034one\034"] game.odd_032_034one_034
field weight number # When full (in kg)
field lock "none"|"brass"
field keys (Actor|nil)[]
field items game.chest.items[]
field at vec2
field public private boolean
field state game.chest.state
field opened integer|nil
field score game.score
field bank game.bank
field lend fun(sum?: game.bank.lend.takes.sum, rate?: number): boolean, Actor|nil
field audit fun()
field hit fun(self: any, actor: Actor, message: game.hit, name: "hit")
field emit fun(name: "bang", values?: game.bang, key?: rp.Key)
field issue fun(player: integer, command: "open", values?: game.open)
field get fun(name: "sparks", index: integer): game.sparks|nil
END

    local schema=game/.reprise/scene.schema.json
    same "$(jq -c '.definitions.components.properties.chest.properties.weight | [.default, .maximum]' $schema)" '[2.5,9]'
    write game/scenes/main.json <<<'{"resources": {"score": {"points": 1}}, "actors": [{"type": "box",
        "components": {"chest": {"lock": "brass", "items": [{"name": "rope", "at": [1, 2]}]}}}]}'
    exits 0 /usr/bin/python3 -m jsonschema -i game/scenes/main.json $schema
    tool 0 run game --ticks 0
    sed -i s/brass/iron/ game/scenes/main.json
    exits 1 /usr/bin/python3 -m jsonschema -i game/scenes/main.json $schema
}

rule_a_load_keeps_the_annotations_up_to_date() {
    write game/scripts/game.lua <<<'Message { name = "first" }'
    tool 0 build game
    tool 0 schema game --output schema.json
    [[ ! -e game/.reprise ]] || fail "nobody asked for annotations"
    tool 0 schema game
    write game/scripts/game.lua <<<'Message { name = "second" }'
    tool 0 build game
    annotated 'alias rp.MessageName "second"'
    write game/scripts/game.lua <<<'not Lua'
    tool 2 build game
    annotated 'alias rp.MessageName "second"'

    # A new clone, whose script is broken.
    rm -r game/.reprise
    echo '{}' >game/.luarc.json
    tool 2 build game
    diff -r "$annotations" game/.reprise/lua
}

run_rules
