// The random bot, on a game whose input and commands have every kind of field.
#include <reprise/reprise.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

RP_ENUM(Gear, RP_CASE(GEAR_LOW, "low"), RP_CASE(GEAR_MIDDLE, "middle"), RP_CASE(GEAR_HIGH, "high"));
RP_MARKER(Door);
RP_MARKER(Lock);
RP_INPUT(Pad, RP_FIELD(int32_t, wheel, .range = {-100000, 100000}), RP_FIELD(rp_actor, aim));
RP_COMMAND(Tune, RP_FIELD(int8_t, small), RP_FIELD(uint64_t, large),
           RP_FIELD(int64_t, ranged, .range = {-5.5, 1000000.5}),
           RP_FIELD(uint16_t, wide, .range = {-3, 1e9}),
           RP_FIELD(float, share, .range = {0.1, 0.7}),
           RP_FIELD(rp_fixed, exact, .range = {-2, -1}), RP_FIELD(double, loose),
           RP_FIELD(rp_vec2, stick, .range = {-1, 1}), RP_FIELD(Gear, gear), RP_FIELD(bool, on),
           RP_BOUNDED(int32_t, notes, 5, .range = {3, 4}), RP_OPTIONAL(uint8_t, tip),
           RP_FIELD(rp_string, label), RP_FIELD(rp_asset, sound, .text = "bell.wav"));
RP_COMMAND(Open, RP_FIELD(rp_actor, door), RP_BOUNDED(rp_actor, others, 3));

enum { PLAYERS = 3, TICKS = 2000 };

static struct {
    int tunes, opens, players[PLAYERS], gears[3], counts[6];
    int least, most, between, tips, on, labels, extremes;
} seen;

static rp_status tune(const Tune *request, rp_world *world, uint32_t player) {
    assert_in_range(player, 0, PLAYERS - 1);
    assert_in_range(request->gear, GEAR_LOW, GEAR_HIGH);
    assert_true(request->loose - request->loose == 0);
    assert_string_equal(rp_string_text(world, request->sound.path), "bell.wav");
    seen.tunes++;
    seen.players[player]++;
    seen.gears[request->gear]++;
    seen.counts[request->notes.count]++;
    seen.least += request->ranged == -5;
    seen.most += request->ranged == 1000000;
    seen.between += request->ranged > 1000 && request->ranged < 999000;
    seen.extremes += request->small == INT8_MIN && request->large == UINT64_MAX;
    seen.tips += request->tip.has_value;
    seen.on += request->on;
    seen.labels += *rp_string_text(world, request->label) != '\0';
    return RP_OK;
}

static rp_status open_door(const Open *request, rp_world *world, uint32_t player) {
    (void)request, (void)world, (void)player;
    seen.opens++;
    return RP_OK;
}

RP_DEFINE_COMPONENT(Door);
RP_DEFINE_COMPONENT(Lock);
RP_DEFINE_INPUT(Pad);
RP_DEFINE_COMMAND(Tune, .run = tune);
RP_DEFINE_COMMAND(Open, .run = open_door,
                  .required = {RP_REQUIRE(Open, door, Door, "no_door"),
                               RP_REQUIRE(Open, door, Lock, "no_lock"),
                               RP_REQUIRE(Open, others.items[1], Door, "no_other")});
RP_DEFINE_GAME(.players = PLAYERS);

static rp_world *create_world(uint64_t seed, bool with_locked_door) {
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    assert_non_null(game);
    rp_world *world = rp_world_create(game, &(rp_world_options){.seed = seed}, NULL);
    rp_game_destroy(game);
    for (int i = 0; i < 200; i++) {
        rp_actor actor = rp_spawn_empty(world);
        if (i % 2 == 0)
            rp_add(world, actor, Door);
        if (i % 2 == 1 || (with_locked_door && i == 150))
            rp_add(world, actor, Lock);
    }
    memset(&seen, 0, sizeof seen);
    return world;
}

// No command is ever rejected, so each has kept to its ranges and requirements.
static void play(rp_world *world, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        assert_int_equal(rp_world_run_random_bots(world), RP_OK);
        assert_int_equal(rp_world_step(world), RP_OK);
        for (size_t i = 0; rp_world_result(world, i); i++)
            assert_string_equal(rp_world_result(world, i)->reason, "");
    }
}

static void commands_are_valid_and_favour_their_bounds(void **state) {
    (void)state;
    rp_world *world = create_world(1, true);
    play(world, TICKS);
    int tunes = seen.tunes;
    assert_true(tunes > TICKS && seen.opens > TICKS && seen.extremes > 0);
    assert_true(seen.least > tunes / 20 && seen.most > tunes / 20 && seen.between > tunes / 20);
    for (int i = 0; i < 3; i++)
        assert_true(seen.players[i] > tunes / 5 && seen.gears[i] > tunes / 5);
    for (int count = 0; count <= 5; count++)
        assert_true(seen.counts[count] > 0);
    assert_in_range(seen.tips, tunes / 5, tunes * 4 / 5);
    assert_in_range(seen.on, tunes / 5, tunes * 4 / 5);
    assert_in_range(seen.labels, tunes / 5, tunes * 4 / 5);
    rp_world_destroy(world);
}

static void a_command_that_no_actor_suits_is_left_out(void **state) {
    (void)state;
    rp_world *world = create_world(1, false);
    play(world, 200);
    assert_true(seen.tunes > 0 && seen.opens == 0);
    rp_world_destroy(world);
}

static void input_is_held_for_runs_of_ticks(void **state) {
    (void)state;
    rp_world *world = create_world(2, true);
    int changes = 0, run = 0, longest = 0, alike = 0;
    int32_t before = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        play(world, 1);
        const Pad *pad = rp_input(world, PLAYERS - 1, Pad);
        assert_true(pad->wheel >= -100000 && pad->wheel <= 100000);
        assert_true(rp_actor_is_null(pad->aim) || rp_alive(world, pad->aim));
        assert_int_equal(rp_input(world, PLAYERS, Pad)->wheel, 0);
        changes += pad->wheel != before;
        alike += pad->wheel == rp_input(world, 0, Pad)->wheel;
        run = pad->wheel == before ? run + 1 : 1;
        longest = run > longest ? run : longest;
        before = pad->wheel;
    }
    assert_in_range(changes, TICKS / 64, TICKS / 2);
    assert_true(longest >= 32 && alike < TICKS / 2);
    rp_world_destroy(world);
}

static void it_plays_the_same_after_a_restore(void **state) {
    (void)state;
    rp_world *world = create_world(3, true), *other = rp_world_fork(world);
    play(world, 37);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    for (int tick = 0; tick < 50; tick++) {
        assert_int_equal(rp_world_restore(other, snapshot), RP_OK);
        play(other, tick);
        assert_int_equal(rp_world_run_random_bots(other), RP_OK);
        assert_int_equal(rp_world_run_random_bots(world), RP_OK);
        assert_int_equal(rp_world_hash(other), rp_world_hash(world));
        assert_int_equal(rp_world_step(world), RP_OK);
    }
    rp_snapshot_release(snapshot);
    rp_world_destroy(other);
    rp_world_destroy(world);
}

static void it_is_for_an_idle_host(void **state) {
    (void)state;
    rp_world *world = create_world(1, true);
    rp_batch_begin(world);
    assert_int_equal(rp_world_run_random_bots(world), RP_NOT_ALLOWED);
    rp_batch_end(world);
    rp_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_are_valid_and_favour_their_bounds),
        cmocka_unit_test(a_command_that_no_actor_suits_is_left_out),
        cmocka_unit_test(input_is_held_for_runs_of_ticks),
        cmocka_unit_test(it_plays_the_same_after_a_restore),
        cmocka_unit_test(it_is_for_an_idle_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
