// Where features meet, and a result could come to depend on a rollback or on who was looking.
#include "support.h"

RP_RESOURCE(Purse, RP_FIELD(int32_t, gold));
RP_COMPONENT(Coin, RP_FIELD(int32_t, worth));
RP_SWARM(Star, RP_FIELD(rp_vec3, at), RP_FIELD(float, glow));
RP_CUE(Chime);
RP_COMMAND(Buy, RP_FIELD(int8_t, count, .range = {-2, 9}),
           RP_FIELD(rp_vec2, where, .range = {0, 0.1}));

typedef struct Sky {
    int unused;
} Sky;
typedef Sky Chart;
RP_SUBSYSTEM(Sky);

enum { STAR_COUNT = 128, UNLUCKY_COUNT = 7 };
static bool sky_falls;

static rp_status sky_init(Sky *self, rp_world *world) {
    return sky_falls ? RP_USER_ERROR : rp_provide(world, Chart, self, NULL);
}

static void sky_start(Sky *self UNUSED, rp_world *world) {
    assert_ok(rp_spawn_rows(world, Star, NULL, STAR_COUNT, NULL));
}

static rp_status buy(const Buy *arguments, rp_world *world, uint32_t player UNUSED) {
    rp_get_resource(world, Purse)->gold -= arguments->count;
    if (arguments->count == UNLUCKY_COUNT)
        rp_reject(world, "unlucky");
    return RP_OK;
}

RP_DEFINE_RESOURCE(Purse);
RP_DEFINE_COMPONENT(Coin);
RP_DEFINE_SWARM(Star, .name = "star", .capacity = STAR_COUNT, .position = "at");
RP_DEFINE_CUE(Chime);
RP_DEFINE_COMMAND(Buy, .run = buy);
RP_DEFINE_SUBSYSTEM(Sky, .name = "sky", .lazy = true, .init = sky_init, .start = sky_start);

RP_TICK_SYSTEM(shower) {
    for (int i = 0; job->tick->number > 1 && i < 2 * STAR_COUNT; i++)
        rp_queue_spawn_row(job, Star, (Star){.glow = 0});
}

RP_DEFINE_GAME(.update = RP_LIST(shower));

static void a_subsystem_starts_once_and_so_forks_whatever_it_did(void **state) {
    rp_world *world = *state;
    assert_non_null(rp_subsystem(world, Sky));
    rp_world *fork = rp_world_fork(world);
    assert_non_null(fork);
    assert_int_equal(rp_world_hash(fork), rp_world_hash(world));
    rp_world_destroy(fork);
}

static void a_restore_or_a_fork_reports_an_init_that_fails(void **state) {
    rp_world *world = *state, *fresh = fresh_world(world);
    assert_non_null(rp_subsystem(world, Sky));
    rp_snapshot *snapshot = rp_world_snapshot(world);
    sky_falls = true;
    assert_null(rp_world_fork(world));
    assert_mentions(rp_world_error(world), "sky.init failed");
    assert_int_equal(rp_world_restore(fresh, snapshot), RP_FAULT);
    sky_falls = false;
    rp_snapshot_release(snapshot);
    rp_world_destroy(fresh);
}

static void chart_is_ready(void *context UNUSED, rp_world *world, void *service UNUSED) {
    rp_get_resource(world, Purse)->gold += 10;
    note("ready");
}

static void a_service_callback_runs_again_after_a_rollback_and_writes_nothing(void **state) {
    rp_world *world = *state;
    assert_ok(rp_when_provided(world, Chart, chart_is_ready, NULL));
    rp_snapshot *snapshot = rp_world_snapshot(world);
    assert_non_null(rp_subsystem(world, Sky));
    assert_ok(rp_world_restore(world, snapshot));
    assert_non_null(rp_subsystem(world, Sky));
    assert_notes("ready ready");
    assert_int_equal(rp_read_resource(world, Purse)->gold, 0);
    assert_mentions(logged(), "sky.init", "can only read");
    rp_snapshot_release(snapshot);
}

static void try_to_write(void *context UNUSED, rp_world *world, const rp_cue *cue UNUSED) {
    rp_actor actor = rp_find_next(world, RP_NULL_ACTOR);
    rp_get(world, actor, Coin)->worth++;
    rp_get_resource(world, Purse)->gold++;
    RP_FOR_EACH (world, owner, RP_WRITE(Coin, coin))
        coin->worth++;
    assert_int_equal(rp_set_field(world, actor, Coin, worth, 5), RP_NOT_ALLOWED);
    assert_int_equal(rp_put(world, actor, Coin, (Coin){5}), RP_NOT_ALLOWED);
    assert_int_equal(rp_set_position(world, actor, (rp_vec3){1, 0, 0}), RP_NOT_ALLOWED);
    assert_int_equal(rp_set_name(world, actor, "changed"), RP_NOT_ALLOWED);
    assert_int_equal(rp_set_row(world, Star, 0, (Star){.glow = 1}), RP_NOT_ALLOWED);
    assert_null(rp_get_columns(world, Star).glow);
    assert_null(rp_subsystem(world, Sky));
    note("%d %g", (int)rp_read(world, actor, Coin)->worth,
         (double)rp_global_position(world, actor).x);
}

static void a_cue_listener_can_read_and_cannot_write(void **state) {
    rp_world *world = *state;
    assert_ok(rp_put(world, rp_spawn_empty(world), Coin, (Coin){3}));
    assert_ok(rp_spawn_rows(world, Star, NULL, 1, NULL));
    rp_world *unheard = rp_world_fork(world);
    assert_ok(rp_world_listen(world, &(rp_cue_listener){.receive = try_to_write}));
    assert_ok(rp_emit(world, 0, Chime, (Chime){0}));
    step_times(world, 1);
    step_times(unheard, 1);
    assert_notes("3 0");
    assert_int_equal(rp_world_hash(world), rp_world_hash(unheard));
    rp_world_destroy(unheard);
}

static void a_write_to_a_dead_row_is_lost_also_after_a_read_of_the_columns(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_rows(world, Star, NULL, 3, NULL));
    assert_ok(rp_retire_row(world, Star, 1));
    step_times(world, 1);
    float *glow = rp_get_columns(world, Star).glow;
    assert_non_null(rp_read_columns(world, Star).glow);
    glow[1] = 1;
    assert_true(rp_read_columns(world, Star).glow[1] == 0);
}

static void a_write_to_a_row_in_a_new_tile_reaches_the_index(void **state) {
    rp_world *world = *state;
    uint32_t index;
    rp_hit hit;
    assert_ok(rp_spawn_rows(world, Star, NULL, 64, NULL));
    rp_vec3 *at = rp_get_columns(world, Star).at;
    assert_ok(rp_spawn_row(world, Star, &index, (Star){.glow = 0}));
    rp_spatial_filter stars = {.swarm = RP_COMPONENT_OF(Star)};
    assert_int_equal(rp_find_in_sphere(world, (rp_vec3){50, 0, 0}, 1, &stars, &hit, 1), 0);
    at[index].x = 50;
    assert_int_equal(rp_find_in_sphere(world, (rp_vec3){50, 0, 0}, 1, &stars, &hit, 1), 1);
}

static void a_full_swarm_is_logged_once_a_tick_and_each_refusal_is_counted(void **state) {
    rp_world *world = *state;
    step_times(world, 2);
    const char *first = strstr(logged(), "it is full");
    assert_non_null(first);
    assert_null(strstr(first + 1, "it is full"));
    assert_int_equal(rp_world_get_stats(world).failed_commands, STAR_COUNT);
}

static const char *outcome_of(rp_world *world, Buy arguments) {
    assert_ok(rp_issue(world, 0, Buy, arguments));
    step_times(world, 1);
    return rp_world_result(world, 0)->reason;
}

static void a_rejection_holds_whatever_the_command_returns(void **state) {
    assert_string_equal(outcome_of(*state, (Buy){.count = UNLUCKY_COUNT}), "unlucky");
    assert_int_equal(rp_read_resource(*state, Purse)->gold, 0);
}

static void an_argument_outside_its_range_rejects_the_command(void **state) {
    assert_string_equal(outcome_of(*state, (Buy){.count = -3}), "out_of_bounds");
    assert_string_equal(outcome_of(*state, (Buy){.count = 10}), "out_of_bounds");
    assert_string_equal(outcome_of(*state, (Buy){.where = {0, 0.2f}}), "out_of_bounds");
    assert_string_equal(outcome_of(*state, (Buy){.count = -2, .where = {0.1f, 0}}), "");
    assert_int_equal(rp_read_resource(*state, Purse)->gold, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_subsystem_starts_once_and_so_forks_whatever_it_did),
        WORLD_TEST(a_restore_or_a_fork_reports_an_init_that_fails),
        WORLD_TEST(a_service_callback_runs_again_after_a_rollback_and_writes_nothing),
        WORLD_TEST(a_cue_listener_can_read_and_cannot_write),
        WORLD_TEST(a_write_to_a_dead_row_is_lost_also_after_a_read_of_the_columns),
        WORLD_TEST(a_write_to_a_row_in_a_new_tile_reaches_the_index),
        WORLD_TEST(a_full_swarm_is_logged_once_a_tick_and_each_refusal_is_counted),
        WORLD_TEST(a_rejection_holds_whatever_the_command_returns),
        WORLD_TEST(an_argument_outside_its_range_rejects_the_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
