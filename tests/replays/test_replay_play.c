// Recording, playing and seeking.
#include "orchard.h"

static void a_replay_plays_to_the_hashes_of_a_run_that_was_not_recorded(void **state) {
    rp_world *world = *state, *plain = fresh_world(world);
    record(world, 40, 7);
    rp_replay *replay = open_replay(world);
    while (tick_of(plain) < 40) {
        assert_ok(tend(plain));
        assert_int_equal(rp_replay_hash(replay, tick_of(plain)), rp_world_hash(plain));
    }
    assert_int_equal(play_all(replay, world), rp_world_hash(plain));
    assert_int_equal(rp_replay_hash(replay, 41), 0);
    assert_false(rp_replay_get_info(replay)->cut_short);
    rp_replay_close(replay);
    rp_world_destroy(plain);
}

static void a_seek_reaches_every_tick_in_any_order(void **state) {
    rp_world *world = *state;
    step_times(world, 5);
    record(world, 22, 10);
    rp_replay *replay = open_replay(world);
    const rp_replay_info *info = rp_replay_get_info(replay);
    const uint64_t keyframes[] = {5, 15, 25, 27};
    assert_int_equal(info->keyframe_count, 4);
    assert_memory_equal(info->keyframes, keyframes, sizeof keyframes);
    for (uint64_t i = 0; i < 23; i++) {
        uint64_t tick = 5 + i * 17 % 23;
        assert_ok(rp_replay_seek(replay, world, tick));
        assert_int_equal(rp_world_hash(world), rp_replay_hash(replay, tick));
    }
    assert_int_equal(rp_replay_seek(replay, world, 4), RP_OUT_OF_BOUNDS);
    assert_int_equal(rp_replay_seek(replay, world, 28), RP_OUT_OF_BOUNDS);
    assert_ok(rp_replay_seek(replay, world, 27));
    assert_int_equal(rp_replay_step(replay, world), RP_OUT_OF_BOUNDS);
    rp_replay_close(replay);
}

static void commands_that_wait_at_either_end_run_once_or_not_at_all(void **state) {
    rp_world *world = *state;
    assert_ok(rp_issue(world, 0, Plant, rp_defaults(Plant)));
    assert_ok(rp_record_begin(world, REPLAY_PATH, NULL));
    step_times(world, 2);
    uint64_t hash = rp_world_hash(world);
    assert_ok(rp_issue(world, 0, Plant, rp_defaults(Plant)));
    assert_ok(rp_record_end(world));
    step_times(world, 1);
    assert_int_equal(actor_count(world), 2);
    rp_replay *replay = open_replay(world);
    assert_int_equal(play_all(replay, world), hash);
    assert_ok(rp_replay_seek(replay, world, 2));
    rp_replay_close(replay);
}

static void the_first_tick_that_differs_is_named(void **state) {
    rp_world *world = *state;
    record(world, 20, 10);
    rp_replay *replay = open_replay(world);
    glitch_tick = 4;
    assert_ok(rp_replay_seek(replay, world, 3));
    assert_int_equal(rp_replay_step(replay, world), RP_DIVERGED);
    assert_int_equal(rp_replay_seek(replay, world, 9), RP_DIVERGED);
    assert_mentions(rp_world_error(world), REPLAY_PATH ": tick 4 differs");
    assert_int_equal(tick_of(world), 9);
    assert_ok(rp_replay_seek(replay, world, 12));
    glitch_tick = 0;
    rp_replay_close(replay);
}

static void a_recorded_fault_happens_again(void **state) {
    rp_world *world = *state;
    fault_tick = 2;
    assert_ok(rp_record_begin(world, REPLAY_PATH, &(rp_record_options){UINT64_MAX}));
    assert_ok(tend(world));
    assert_int_equal(tend(world), RP_FAULT);
    assert_int_equal(tend(world), RP_FAULT);
    assert_ok(rp_record_end(world));
    rp_replay *replay = open_replay(world);
    assert_int_equal(rp_replay_get_info(replay)->last_tick, 2);
    assert_int_equal(rp_replay_get_info(replay)->keyframe_count, 1);
    assert_ok(rp_replay_seek(replay, world, 2));
    assert_ok(rp_replay_seek(replay, world, 1));
    assert_int_equal(rp_replay_step(replay, world), RP_FAULT);
    assert_mentions(rp_world_error(world), "tick 2", "blight");
    fault_tick = 0;
    rp_replay_close(replay);
}

static void destroying_the_world_ends_its_recording_and_a_fork_has_none(void **state) {
    rp_world *world = fresh_world(*state);
    assert_ok(rp_record_begin(world, REPLAY_PATH, NULL));
    assert_int_equal(rp_record_begin(world, REPLAY_PATH, NULL), RP_NOT_ALLOWED);
    assert_ok(tend(world));
    rp_world *fork = rp_world_fork(world);
    assert_true(rp_recording(world) && !rp_recording(fork));
    assert_true(rp_alive(fork, rp_spawn(fork, Sapling)));
    assert_ok(tend(fork));
    assert_int_equal(rp_record_end(fork), RP_NOT_ALLOWED);
    rp_world_destroy(fork);
    rp_world_destroy(world);
    rp_replay *replay = open_replay(*state);
    assert_int_equal(rp_replay_get_info(replay)->last_tick, 1);
    assert_false(rp_replay_get_info(replay)->cut_short);
    rp_replay_close(replay);
}

static size_t keyframes_in(rp_world *world, uint64_t ticks) {
    assert_ok(rp_record_begin(world, REPLAY_PATH, NULL));
    step_times(world, (int)ticks);
    assert_ok(rp_record_end(world));
    rp_replay *replay = open_replay(world);
    size_t count = rp_replay_get_info(replay)->keyframe_count;
    rp_replay_close(replay);
    return count;
}

static void keyframes_are_spaced_by_work_against_size(void **state) {
    rp_world *world = *state;
    assert_in_range(keyframes_in(world, 5000), 4, 8);
    for (int i = 0; i < 20000; i++) {
        rp_spawn_empty(world);
    }
    for (rp_actor actor = {0}; !rp_actor_is_null(actor = rp_find_next(world, actor));) {
        assert_ok(rp_set_position(world, actor, (rp_vec3){1, 2, 3}));
    }
    assert_int_equal(keyframes_in(world, 5000), 2);
}

static void a_tick_like_the_last_takes_14_bytes(void **state) {
    rp_world *world = *state;
    assert_ok(rp_record_begin(world, REPLAY_PATH, NULL));
    size_t sizes[7];
    for (int i = 0; i < 7; i++) {
        if (i == 2 || i == 3 || i == 6) {
            assert_ok(rp_give_input(world, 1, Pad, (Pad){5}));
        }
        step_times(world, 1);
        sizes[i] = read_file();
    }
    assert_int_equal(sizes[1] - sizes[0], 14);
    assert_int_equal(sizes[3] - sizes[2], 14);
    assert_int_equal(sizes[4] - sizes[3], 21);
    assert_int_equal(sizes[5] - sizes[4], 14);
    assert_int_equal(sizes[6] - sizes[5], 21);
}

static void a_tick_of_too_many_fixed_steps_is_refused(void **state) {
    rp_world *world = world_with(state, (rp_world_options){.max_fixed_steps = UINT32_MAX});
    assert_ok(rp_record_begin(world, REPLAY_PATH, NULL));
    assert_ok(rp_world_step_by(world, RP_TIME_PER_SECOND * 20));
    assert_ok(rp_record_end(world));
    rp_replay *replay = open_replay(world);
    assert_ok(rp_replay_seek(replay, world, 0));
    assert_int_equal(rp_replay_step(replay, world), RP_OVER_LIMIT);
    rp_replay_close(replay);
    replay = rp_replay_open(rp_world_game(world), REPLAY_PATH,
                            &(rp_replay_options){.max_fixed_steps = 1200}, NULL);
    assert_ok(rp_replay_step(replay, world));
    rp_replay_close(replay);
}

static void a_world_of_another_game_is_refused(void **state) {
    record(*state, 1, 0);
    rp_replay *replay = open_replay(*state);
    rp_world *other = world_with(NULL, (rp_world_options){0});
    assert_int_equal(rp_replay_seek(replay, other, 0), RP_INVALID_ARGUMENT);
    assert_int_equal(rp_replay_step(NULL, other), RP_INVALID_ARGUMENT);
    rp_world_destroy(other);
    rp_replay_close(replay);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_replay_plays_to_the_hashes_of_a_run_that_was_not_recorded),
        WORLD_TEST(a_seek_reaches_every_tick_in_any_order),
        WORLD_TEST(commands_that_wait_at_either_end_run_once_or_not_at_all),
        WORLD_TEST(the_first_tick_that_differs_is_named),
        WORLD_TEST(a_recorded_fault_happens_again),
        WORLD_TEST(destroying_the_world_ends_its_recording_and_a_fork_has_none),
        WORLD_TEST(keyframes_are_spaced_by_work_against_size),
        WORLD_TEST(a_tick_like_the_last_takes_14_bytes),
        BARE_TEST(a_tick_of_too_many_fixed_steps_is_refused),
        WORLD_TEST(a_world_of_another_game_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
