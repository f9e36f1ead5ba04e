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

rule_the_errors_of_the_prefabs_and_the_scene_are_each_said_once() {
    write game/scripts/game.lua <<<'Component { name = "loud", awake = function() print "awake" end }'
    write game/prefabs/unused.json <<<'{"actors": [{"nmae": "x"}]}'
    write game/scenes/main.json <<<'{"actors": [{"components": {"loud": {}}}]}'
    tool 2 run game
    same "$(wc -l <err) $(grep -c awake out)" '1 0'
    write game/prefabs/inner.json <<<'{"actors": [{"id": "a", "tgs": []}]}'
    write game/prefabs/outer.json <<<'{"actors": [{"id": "b", "prefab": "prefabs/inner.json"}]}'
    write game/scenes/main.json <<<'{"actors": [{"lyer": 1}, {"id": "c", "prefab": "prefabs/outer.json"}]}'
    tool 2 run game
    said_once 'prefabs/unused.json:1:'
    said_once 'prefabs/inner.json:1:'
    said_once 'scenes/main.json:1:'
    tool 2 run game --scene scenes/none.json
    said 'no such scene'
}

# Its setup opens a second scene, and so does a counter that is set to 7.
make_levels() {
    make_talker
    edit game/src/counter.c 's|rp_instantiate(world, "[^"]*"|rp_scene_open(world, "scenes/two.json"|'
    write game/scenes/two.json <<<'{"actors": [{"id": "far", "prefab": "prefabs/deep/cart.json"}]}'
    cat >>game/src/counter.c <<'END'
static rp_status setup(rp_world *world) {
    rp_status status = rp_define_file(world, "scenes/two.json", NULL);
    return status ? status : rp_scene_open(world, "scenes/two.json", NULL);
}
RP_DEFINE_GAME(.setup = setup);
END
}

rule_setup_defines_a_file_of_the_project_from_any_folder() {
    make_levels
    tool 0 run game --ticks 1
    printed 'far step 3'
}

rule_a_scene_that_setup_defined_is_defined_afresh() {
    make_levels
    start_watching game
    edit game/scenes/two.json 's/far/near/'
    await '*reloaded the scene*'
    edit game/scenes/main.json 's/"step": 2/"step": 7/'
    await 'near step 3'
    # Once it is open its actors follow, also when the main scene has one of their ids.
    edit game/prefabs/deep/cart.json 's/"step": 3/"step": 4/'
    await 'near step 4'
    rm game/scenes/two.json
    await '*reloaded the scene*'
    save game/scenes/two.json <<<'{"actors": [{"id": "near", "components": {"counter": {"step": 5}}}]}'
    await 'near step 5'
    stop_watching

    save game/scenes/two.json <<<'{"actors": [{"id": "one", "components": {"counter": {"step": 3}}}]}'
    start_watching game --scene 'scenes\main.json'
    await '2/one step 3'
    edit game/scenes/two.json 's/"step": 3/"step": 6/'
    await '2/one step 6'
    await 'one step 8'
    stop_watching
    never_said 'not watched'
}

rule_a_scene_that_is_not_watched_says_so() {
    write game/levels/one.json <<<'{}'
    make_counter game
    tool 0 run game --watch --ticks 1 --scene levels/one.json
    said 'levels/one.json is not watched'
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

rule_data_is_there_for_awake_and_follows_its_file_and_its_struct() {
    write game/src/game.c <<'END'
#include <reprise/reprise.h>
#include <stdio.h>
RP_STRUCT(Table, RP_FIELD(int32_t, damage));
RP_COMPONENT(Smith, RP_FIELD(int32_t, first));
static rp_status awake(Smith *self, rp_world *world, rp_actor actor, const rp_scene_view *scene) {
    self->first = rp_data_read(world, Table, "assets/table.json")->damage;
    return RP_OK;
}
static void update(Smith *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    printf("first %d now %d\n", self->first, rp_data_read(world, Table, "assets/table.json")->damage);
}
static rp_status load_data(rp_world *world) { return rp_data_load(world, Table, "assets/table.json"); }
RP_DEFINE_COMPONENT(Smith, .name = "smith", .awake = awake, .update = update);
RP_DEFINE_GAME(.load_data = load_data);
END
    write game/scenes/main.json <<<'{"actors": [{"components": {"smith": {}}}]}'
    tool 2 run game
    said 'assets/table.json'
    write game/assets/table.json <<<'{"damage": 3}'
    start_watching game
    await 'first 3 now 3'
    save game/assets/table.json <<<'{"damage": oops}'
    await 'assets/table.json:1:*'
    await 'first 3 now 3'
    save game/assets/table.json <<<'{"damage": 4}'
    await 'first 3 now 4'
    edit game/src/game.c 's/RP_FIELD(int32_t, damage)/RP_FIELD(double, reach), &/; s/first %d/was %d/'
    await 'was 3 now 4'
    stop_watching
}

run_rules
