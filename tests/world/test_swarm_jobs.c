// Swarms' updates, what jobs may do to swarms, and what a game may declare.
#include "support.h"

RP_RESOURCE(Tally, RP_FIELD(uint64_t, digits));
RP_DEFINE_RESOURCE(Tally);

RP_SWARM(Mote, RP_FIELD(int32_t, ticks), RP_ARRAY(uint32_t, seen, 2));

static void age(Mote *self, rp_job *job UNUSED, uint32_t index) {
    self->ticks++;
    self->seen[1] = index;
}

RP_DEFINE_SWARM(Mote, .name = "mote", .capacity = 20000, .update = age);

// Each row takes its value from both neighbours, and some make actors and rows.
RP_SWARM(Cell, RP_FIELD(uint32_t, value), RP_FIELD(rp_actor, maker));

static void spread(Cell *self, rp_job *job, uint32_t index) {
    Cell next = {0};
    (void)rp_job_get_row(job, Cell, index + 1, &next);
    self->value += next.value + (index ? rp_job_read_columns(job, Cell).value[index - 1] : 0);
    if (self->value % 97 == 50) {
        rp_queue_spawn_row(job, Cell, (Cell){1, rp_queue_actor_spawn(job, NULL)});
        rp_queue_retire_row(job, Cell, index);
    }
}

RP_DEFINE_SWARM(Cell, .capacity = 20000, .update = spread, .uses = RP_USES(RP_READ_SWARM(Cell)));

RP_SWARM(Zinc, RP_FIELD(uint32_t, digit));
RP_SWARM(Alum, RP_FIELD(uint32_t, digit));

static void append_digit(Zinc *self, rp_job *job, uint32_t index UNUSED) {
    Tally *tally = rp_job_get_resource(job, Tally);
    tally->digits = tally->digits * 10 + self->digit;
}

static void append_digits(Alum_columns columns, rp_job *job, uint32_t extent) {
    Tally *tally = rp_job_get_resource(job, Tally);
    for (uint32_t i = 0; i < extent; i++) {
        tally->digits = tally->digits * 10 + columns.digit[i]++;
    }
}

RP_DEFINE_SWARM(Zinc, .capacity = 9000, .update = append_digit, .uses = RP_USES(RP_WRITE(Tally)),
                .always = true);
RP_DEFINE_SWARM(Alum, .capacity = 4, .integrate = append_digits, .uses = RP_USES(RP_WRITE(Tally)));

static void (*deed)(rp_job *job);
static rp_world *stepping;

RP_TICK_SYSTEM(act, RP_WRITE_SWARM(Mote), RP_READ_SWARM(Zinc)) {
    if (deed) {
        deed(job);
    }
}

RP_DEFINE_GAME(.update = RP_LIST(act));

static rp_status step_doing(rp_world *world, void (*what)(rp_job *job)) {
    stepping = world;
    deed = what;
    rp_status status = rp_world_step(world);
    deed = NULL;
    return status;
}

static uint64_t take_digits(rp_world *world) {
    uint64_t digits = rp_read_resource(world, Tally)->digits;
    rp_get_resource(world, Tally)->digits = 0;
    return digits;
}

// Leaves a full page, full tiles, long runs, single rows and empty tiles.
static bool survives(uint32_t index) {
    return index < 4500 ? index != 4200 : index < 5000 ? index % 3 == 0 : index > 9000;
}

static void check_that_each_live_row_runs_once(rp_world *world, const rp_component *swarm) {
    assert_ok(rp_swarm_spawn(world, swarm, NULL, sizeof(Mote), 9500, NULL));
    for (uint32_t i = 0; i < 9500; i++) {
        assert_ok(survives(i) ? RP_OK : rp_swarm_retire(world, swarm, i));
    }
    step_times(world, 1);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    assert_non_null(rp_swarm_read_column(world, swarm, "ticks"));
    step_times(world, 1);
    for (int32_t ticks = 2; ticks > 0; ticks--) {
        const int32_t *counted = rp_swarm_read_column(world, swarm, "ticks");
        const uint32_t *seen = rp_swarm_read_column(world, swarm, "seen");
        for (uint32_t i = 0; i < 9500; i++) {
            assert_int_equal(counted[i], survives(i) ? ticks : 0);
            assert_int_equal(seen[2 * i + 1], survives(i) ? i : 0);
        }
        assert_ok(rp_world_restore(world, snapshot));
    }
    rp_snapshot_release(snapshot);
}

static void an_update_runs_once_for_each_live_row(void **state) {
    check_that_each_live_row_runs_once(*state, RP_COMPONENT_OF(Mote));
    rp_world *threaded = world_with(NULL, (rp_world_options){.threads = 3, .always_split = true});
    check_that_each_live_row_runs_once(threaded, RP_COMPONENT_OF(Mote));
    assert_int_equal(rp_world_hash(threaded), rp_world_hash(*state));
    rp_world_destroy(threaded);
}

static void age_by_hand(void *row, rp_job *job, uint32_t index) {
    age(row, job, index);
}

static void a_hand_made_swarm_updates_too(void **state UNUSED) {
    static const rp_swarm_rules rules = {.capacity = 9500, .update = age_by_hand};
    static const rp_component swarm = {
        .name = "by_hand", .type = RP_TYPE(Mote), .storage = RP_STORAGE_SWARM, .swarm = &rules};
    rp_world *world =
        world_from(NULL, (rp_game_options){.components = (const rp_component *[]){&swarm, NULL}},
                   (rp_world_options){.threads = 2, .always_split = true});
    check_that_each_live_row_runs_once(world, &swarm);
    rp_world_destroy(world);
}

static void swarms_run_by_name_and_integrate_sees_dead_rows_as_zero(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_row(world, Zinc, NULL, (Zinc){9}));
    assert_ok(rp_spawn_rows(world, Alum, ((Alum[]){{1}, {2}, {3}, {4}}), 4, NULL));
    assert_ok(rp_retire_row(world, Alum, 1));
    assert_ok(rp_retire_row(world, Alum, 3));
    step_times(world, 1);
    assert_int_equal(take_digits(world), 1039);
    step_times(world, 1);
    assert_int_equal(take_digits(world), 2049);
}

static void a_pause_stops_all_but_those_that_run_always(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_row(world, Zinc, NULL, (Zinc){9}));
    assert_ok(rp_spawn_row(world, Alum, NULL, (Alum){1}));
    assert_ok(rp_set_paused(world, true));
    step_times(world, 1);
    assert_int_equal(take_digits(world), 9);
}

static void an_update_that_reads_its_swarm_sees_the_rows_from_before(void **state) {
    rp_world *world = *state;
    assert_ok(
        rp_spawn_rows(world, Cell, ((Cell[]){{.value = 1}, {.value = 2}, {.value = 4}}), 3, NULL));
    step_times(world, 1);
    assert_memory_equal(rp_read_columns(world, Cell).value, ((uint32_t[]){3, 7, 6}), 12);
}

static void without_memory_for_that_copy_the_update_is_left_out(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_rows(world, Cell, ((Cell[]){{.value = 1}, {.value = 2}}), 2, NULL));
    heap.exhausted = true;
    assert_int_equal(rp_world_step(world), RP_OUT_OF_MEMORY);
    assert_int_equal(rp_read_columns(world, Cell).value[0], 1);
}

static uint32_t shares_run;

static void run_backwards(void *context UNUSED, uint32_t count, void (*work)(void *, uint32_t),
                          void *data) {
    for (shares_run += count; count--;) {
        work(data, count);
    }
}

static uint64_t hash_of_cells(rp_world_options options) {
    rp_world *world = world_with(NULL, options);
    for (uint32_t i = 0; i < 9000; i++) {
        assert_ok(rp_spawn_row(world, Cell, NULL, (Cell){.value = i}));
        assert_ok(rp_spawn_row(world, Zinc, NULL, (Zinc){i}));
    }
    step_times(world, 5);
    Cell made;
    assert_ok(rp_get_row(world, Cell, rp_row_extent(world, Cell) - 1, &made));
    assert_true(rp_alive(world, made.maker));
    uint64_t hash = rp_world_hash(world);
    rp_world_destroy(world);
    return hash;
}

static void threads_change_no_result(void **state UNUSED) {
    uint64_t hash = hash_of_cells((rp_world_options){0});
    assert_int_equal(hash_of_cells((rp_world_options){.threads = 8, .always_split = true}), hash);
    assert_int_equal(hash_of_cells((rp_world_options){
                         .threads = 2, .always_split = true, .job_system = {run_backwards, NULL}}),
                     hash);
    assert_true(shares_run > 10);
}

static void write_motes(rp_job *job) {
    assert_ok(rp_job_set_row(job, Mote, 0, (Mote){.ticks = 10}));
    assert_int_equal(rp_job_set_row(job, Mote, 200, (Mote){0}), RP_NOT_PRESENT);
    RP_FOR_EACH_ROW (job, Mote, index) {
        rp_job_get_columns(job, Mote).ticks[index] += (int32_t)rp_job_row_count(job, Mote);
    }
}

static void a_system_writes_the_rows_that_it_declared(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_rows(world, Mote, NULL, 100, NULL));
    assert_ok(step_doing(world, write_motes));
    assert_int_equal(rp_read_columns(world, Mote).ticks[0], 111);
    assert_int_equal(rp_read_columns(world, Mote).ticks[99], 101);
}

static void spawn_and_retire_its_index(rp_job *job) {
    rp_queue_spawn_row(job, Mote, (Mote){0});
    rp_queue_retire_row(job, Mote, 0);
    rp_queue_retire_row(job, Mote, RP_NO_INDEX);
}

static void a_queued_retirement_cannot_hit_a_later_row(void **state) {
    assert_ok(step_doing(*state, spawn_and_retire_its_index));
    assert_true(rp_row_alive(*state, Mote, 0));
    assert_ok(step_doing(*state, spawn_and_retire_its_index));
    assert_int_equal(rp_next_row(*state, Mote, 0), 1);
}

static void start_over(rp_job *job) {
    rp_queue_clear_rows(job, Alum);
    rp_queue_spawn_row(job, Alum, (Alum){5});
    rp_queue_spawn_row(job, Alum, (Alum){6});
}

static void a_queued_spawn_into_a_full_swarm_is_logged(void **state) {
    assert_ok(rp_spawn_rows(*state, Alum, NULL, 3, NULL));
    assert_ok(step_doing(*state, start_over));
    assert_int_equal(take_digits(*state), 5);
    assert_mentions(logged(), "\"Alum\"", "full", "system act");
}

static void read_undeclared(rp_job *job) {
    assert_null(rp_job_read_columns(job, Alum).digit);
}

static void write_what_is_read(rp_job *job) {
    assert_int_equal(rp_job_set_row(job, Zinc, 0, (Zinc){1}), RP_NOT_ALLOWED);
}

static void spawn_through_the_world(rp_job *job UNUSED) {
    assert_int_equal(rp_spawn_row(stepping, Zinc, NULL, (Zinc){1}), RP_NOT_ALLOWED);
}

static void write_through_the_world(rp_job *job UNUSED) {
    assert_null(rp_get_columns(stepping, Zinc).digit);
}

static void retire_from_a_resource(rp_job *job) {
    rp_queue_swarm_retire(job, RP_COMPONENT_OF(Tally), 0);
}

static void expect_fault(void (*what)(rp_job *job), const char *text) {
    rp_world *world = world_with(NULL, (rp_world_options){0});
    assert_ok(rp_spawn_rows(world, Zinc, NULL, 1, NULL));
    assert_ok(rp_spawn_rows(world, Alum, NULL, 1, NULL));
    assert_int_equal(step_doing(world, what), RP_FAULT);
    assert_mentions(rp_world_error(world), "system act", text);
    assert_int_equal(rp_row_count(world, Zinc), 1);
    assert_int_equal(rp_read_columns(world, Zinc).digit[0], 0);
    rp_world_destroy(world);
}

static void a_job_that_oversteps_faults(void **state UNUSED) {
    expect_fault(read_undeclared, "did not declare");
    expect_fault(write_what_is_read, "declared as read");
    expect_fault(spawn_through_the_world, "calls the world to spawn a row");
    expect_fault(write_through_the_world, "calls the world");
    expect_fault(retire_from_a_resource, "\"Tally\"");
}

RP_STRUCT(Ball, RP_FIELD(rp_vec2, place), RP_FIELD(int32_t, size));
RP_STRUCT(Noisy, RP_NATIVE(void *, sound));

static rp_component odd = {.name = "odd", .storage = RP_STORAGE_SWARM};

static void expect_refusal(const rp_type *type, rp_swarm_rules rules, const char *text) {
    rp_error error;
    odd.type = type;
    odd.swarm = &rules;
    assert_null(rp_game_create(
        &(rp_game_options){.components = (const rp_component *[]){&odd, NULL}}, &error));
    odd.swarm = NULL;
    assert_int_equal(error.status, RP_BAD_DECLARATION);
    assert_mentions(error.message, "\"odd\"", text);
}

static void integrate_nothing(void *const *columns UNUSED, rp_job *job UNUSED,
                              uint32_t extent UNUSED) {}

#define REFUSED(text, ...) expect_refusal(RP_TYPE(Ball), (rp_swarm_rules){__VA_ARGS__}, text)

static void a_flawed_swarm_is_refused_at_load(void **state UNUSED) {
    REFUSED("no `capacity`", .capacity = 0);
    REFUSED("RP_MAX_SWARM_ROWS", .capacity = RP_MAX_SWARM_ROWS + 1);
    REFUSED("both", .capacity = 1, .update = age_by_hand, .integrate = integrate_nothing);
    REFUSED("\"place\"", .capacity = 1, .position = "plaec");
    REFUSED("rp_vec2", .capacity = 1, .position = "size");
    REFUSED("a float", .capacity = 1, .position = "place", .radius_field = "size");
    REFUSED("no `position`", .capacity = 1, .radius = 1);
    REFUSED("negative", .capacity = 1, .position = "place", .radius = -1);
    REFUSED("layer", .capacity = 1, .layer = RP_LAYER_COUNT);
    REFUSED("neither", .capacity = 1, .uses = RP_USES(RP_READ(Tally)));
    REFUSED("filter", .capacity = 1, .update = age_by_hand, .uses = RP_USES(RP_INCLUDE_INACTIVE));
    REFUSED("itself", .capacity = 1, .update = age_by_hand,
            .uses = (const rp_term[]){{&odd, RP_ACCESS_WRITE_SWARM}, {0}});
    expect_refusal(RP_TYPE(Noisy), (rp_swarm_rules){.capacity = 1}, "native");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(an_update_runs_once_for_each_live_row),
        WORLD_TEST(a_hand_made_swarm_updates_too),
        WORLD_TEST(swarms_run_by_name_and_integrate_sees_dead_rows_as_zero),
        WORLD_TEST(a_pause_stops_all_but_those_that_run_always),
        WORLD_TEST(an_update_that_reads_its_swarm_sees_the_rows_from_before),
        WORLD_TEST(without_memory_for_that_copy_the_update_is_left_out),
        WORLD_TEST(threads_change_no_result),
        WORLD_TEST(a_system_writes_the_rows_that_it_declared),
        WORLD_TEST(a_queued_retirement_cannot_hit_a_later_row),
        WORLD_TEST(a_queued_spawn_into_a_full_swarm_is_logged),
        WORLD_TEST(a_job_that_oversteps_faults),
        WORLD_TEST(a_flawed_swarm_is_refused_at_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
