#!/usr/bin/env bash
# The tool gives a game its project's assets.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

rule_a_run_keeps_its_data_and_reports_a_missing_asset_once() {
    write_c game/src/game.c <<'END'
RP_STRUCT(Rules, RP_FIELD(int32_t, step));
RP_COMPONENT(Counter, RP_STATE(RP_FIELD(int32_t, total)));
static void update(Counter *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    self->state.total += rp_data_read(world, Rules, "assets/rules.json")->step;
    rp_asset_request(world, "assets/rules.json");
    rp_asset_request(world, "assets/absent.png");
}
static rp_status setup(rp_world *world) {
    return rp_data_load(world, Rules, "assets/rules.json");
}
RP_DEFINE_COMPONENT(Counter, .name = "counter", .update = update);
RP_DEFINE_GAME(.setup = setup);
END
    write game/scenes/main.json <<<'{"actors": [{"components": {"counter": {}}}]}'
    write game/assets/rules.json <<<'{"step": 2}'
    tool 0 run game --ticks 10 --record replay --json
    said_once "assets/absent.png: cannot read"
    never_said rules.json
    local hash
    hash=$(result hash)
    tool 0 check game --ticks 5
    tool 0 run game --ticks 4 --save half

    write game/assets/rules.json <<<'{"step": 3}'
    tool 0 run game --load half --ticks 6 --json
    same "$(result hash)" "$hash"
    tool 0 replay game replay
    tool 0 run game --ticks 10 --json
    differ "$(result hash)" "$hash"

    write game/assets/rules.json <<<'{"stepp": 3}'
    tool 1 run game --ticks 1
    said 'assets/rules.json:1:2: '
}

run_rules
