// The pickups example, played by its bot and mirrored. Its dog keeps `state`, and its haste has
// hooks that would change the hero's speed a second time.
#include "line.h"
#include "pickups.h"

#define PROJECT REPRISE_SOURCE_DIR "/examples/pickups"

// Gives the fan's `state.points_seen` this value, and returns the one that it had.
static int64_t swap_points_seen(rp_world *world, int64_t value) {
    rp_actor dog = rp_find(world, "dog");
    rp_accessor seen;
    int64_t old = 0;
    assert_ok(rp_accessor_bind(world, rp_game_find_component(rp_world_game(world), "fan"),
                               "state.points_seen", &seen));
    assert_ok(rp_accessor_get(world, dog, &seen, seen.type, &old, seen.type->size));
    assert_ok(rp_accessor_set(world, dog, &seen, seen.type, &value, seen.type->size));
    return old;
}

// Unless it is zero, `planted` is in the source's state whenever an update is written.
static void mirror_a_game(line *ends, rp_game *game, int64_t planted) {
    rp_world *source = rp_world_create(game, NULL, NULL);
    bool hurried = false;
    assert_ok(rp_scene_load(source, PROJECT "/scenes/main.json", NULL));
    assert_ok(rp_world_setup(source));
    line_open(ends, source, 0);
    for (int tick = 0; tick < 600; tick++) {
        play(source, 0);
        assert_ok(rp_world_step(source));
        int64_t seen = planted ? swap_points_seen(source, planted + tick) : 0;
        synchronise(ends);
        if (planted)
            swap_points_seen(source, seen);
        hurried |= rp_has_by_name(ends->world, rp_find(ends->world, "hero"), "haste");
    }
    assert_true(hurried);
    assert_int_equal(rp_read_resource(ends->world, Score)->points, 26);
    assert_int_equal(swap_points_seen(source, 0), 26);
    assert_int_equal(swap_points_seen(ends->world, 0), 0);
}

static void pickups_is_mirrored_and_no_state_byte_is_sent(void **state) {
    const int64_t planted = 0x5EC2E700;
    rp_game *game =
        rp_script_game_load(&(rp_game_options){.module = RP_THIS_MODULE}, PROJECT, NULL);
    line lines[2];
    (void)state;
    assert_non_null(game);
    mirror_a_game(&lines[0], game, 0);
    mirror_a_game(&lines[1], game, planted);
    assert_int_equal(lines[0].sent.size, lines[1].sent.size);
    assert_memory_equal(lines[0].sent.bytes, lines[1].sent.bytes, lines[0].sent.size);
    assert_false(contains(&lines[1].sent, &planted, 4));
    for (int i = 0; i < 2; i++) {
        line_close(&lines[i]);
        rp_world_destroy(lines[i].source);
    }
    rp_game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pickups_is_mirrored_and_no_state_byte_is_sent)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
