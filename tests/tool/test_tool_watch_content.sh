#!/usr/bin/env bash
# A project's prefabs, and content that is saved beneath a running game.
# shellcheck source=tests/tool/watching.sh
source "$REPRISE_SOURCE_DIR/tests/tool/watching.sh"

# Each counter says its id and its step, and one that is set to 7 instantiates the prefab.
make_talker() {
    make_counter game 'printf("%s step %d\n", rp_id(world, actor), (int)self->step);
        if (self->step == 7) rp_instantiate(world, "prefabs/deep/cart.json", NULL), self->step = 8;'
    write game/prefabs/deep/cart.json <<<'{"actors": [{"id": "cart", "components": {"counter": {"step": 3}}}]}'
    write game/scenes/main.json <<<'{"actors": [{"id": "one", "components": {"counter": {"step": 2}}},
        {"id": "two", "prefab": "prefabs/deep/cart.json"}]}'
}

rule_prefabs_are_defined_and_a_bad_one_is_refused() {
    make_talker
    write game/prefabs/notes.txt <<<'not a prefab'
    edit game/scenes/main.json 's/"step": 2/"step": 7/'
    tool 0 run game --ticks 2 --json
    same "$(result actors)" 3
    write game/prefabs/bad.json <<<'{"actors": [{"nmae": "x"}]}'
    tool 2 run game
    said 'prefabs/bad.json:1:'
}

rule_saved_scenes_prefabs_and_assets_reach_the_world() {
    make_talker
    write game/assets/art.txt <<<'art'
    write game/assets/table.txt <<<'table'
    cat >>game/src/counter.c <<'END'
static rp_status setup(rp_world *world) {
    rp_asset_request(world, "assets/art.txt");
    return rp_data_load_bytes(world, "assets/table.txt");
}
RP_DEFINE_GAME(.setup = setup);
END
    start_watching game --record run.replay
    edit game/prefabs/deep/cart.json 's/"step": 3/"step": 4/'
    await 'recording to run.2.replay'
    await 'two step 4'
    edit game/scenes/main.json 's/"step": 2/"step": oops/'
    await 'scenes/main.json:1:*'
    await 'one step 2'
    edit game/scenes/main.json 's/oops/7/'
    await 'e_* step 4'

    # The scene is saved before the code that it needs.
    edit game/scenes/main.json 's/"step": 7/"step": 7, "bonus": 50/'
    await '*stays as it was'
    edit game/src/counter.c 's/RP_FIELD(int32_t, step)/RP_FIELD(int32_t, bonus), &/
        s/(int)self->step/& + self->bonus/'
    await 'one step 58'

    # The asset is held across that reload.
    rm game/assets/art.txt
    await '*assets/art.txt*'
    save game/assets/table.txt <<<'another'
    await 'assets/table.txt has changed*'
    stop_watching
    tool 0 replay game run.6.replay
}

run_rules
