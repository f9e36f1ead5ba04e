// A command that is rejected, faults or runs out of memory leaves no trace. Each test compares the
// world with a twin that never had the command.
#include "support.h"

RP_COMPONENT(Plain, RP_FIELD(int32_t, value), RP_FIELD(rp_string, text));
RP_COMPONENT(Gauge, RP_FIELD(int32_t, level));
RP_COMPONENT(Cache, RP_FIELD(int32_t, size), RP_NATIVE(int32_t *, copy));
RP_COMPONENT(Lamp, RP_FIELD(int32_t, power));
RP_RESOURCE(Bank, RP_FIELD(int32_t, gold), RP_FIELD(int32_t, heard));
RP_MESSAGE(Ping, RP_FIELD(int32_t, amount));
RP_CUE(Flash);
RP_SWARM(Mote, RP_FIELD(int32_t, age));
RP_COMMAND(Act);
typedef struct Ledger {
    int unused;
} Ledger;
RP_SUBSYSTEM(Ledger);

enum { CROWD = 200 };
static rp_actor crowd[CROWD], gauge, cache;
static int caches, ledgers, cues;

static void gauge_changed(Gauge *self, rp_world *world, rp_actor actor, const char *path UNUSED) {
    rp_get_resource(world, Bank)->gold += self->level;
    rp_set_position(world, actor, (rp_vec3){0, (float)self->level, 0});
}

static void gauge_hears(Gauge *self UNUSED, rp_world *world, rp_actor actor UNUSED,
                        const rp_message *message) {
    rp_get_resource(world, Bank)->heard += rp_message_as(message, Ping)->amount;
}

static void cache_resume(Cache *self, rp_world *world UNUSED, rp_actor actor UNUSED) {
    if (!self->copy) {
        self->copy = malloc(sizeof *self->copy);
        *self->copy = self->size;
        caches++;
    }
}

static void cache_deinit(Cache *self, const rp_allocator *allocator UNUSED) {
    caches -= self->copy != NULL;
    free(self->copy);
    self->copy = NULL;
}

static void cache_changed(Cache *self, rp_world *world, rp_actor actor, const char *path UNUSED) {
    cache_deinit(self, NULL);
    cache_resume(self, world, actor);
}

static rp_status ledger_init(Ledger *self UNUSED, rp_world *world UNUSED) {
    ledgers++;
    return RP_OK;
}

static void ledger_start(Ledger *self UNUSED, rp_world *world) {
    rp_get_resource(world, Bank)->gold += 1000;
    rp_spawn_empty(world);
}

static void ledger_release(Ledger *self UNUSED, rp_world *world UNUSED) {
    ledgers--;
}

RP_DEFINE_COMPONENT(Plain);
RP_DEFINE_COMPONENT(Gauge, .on_changed = gauge_changed, .on_message = gauge_hears,
                    .subscribes = RP_LIST(Ping));
RP_DEFINE_COMPONENT(Cache, .resume = cache_resume, .deinit = cache_deinit,
                    .on_changed = cache_changed);
RP_DEFINE_COMPONENT(Lamp, .can_disable = true);
RP_DEFINE_RESOURCE(Bank);
RP_DEFINE_MESSAGE(Ping);
RP_DEFINE_CUE(Flash);
RP_DEFINE_SWARM(Mote, .capacity = 500);
RP_DEFINE_SUBSYSTEM(Ledger, .lazy = true, .init = ledger_init, .start = ledger_start,
                    .release = ledger_release);
RP_DEFINE_ACTOR(Extra, .components = RP_LIST(Plain, Lamp));
RP_DEFINE_ACTOR(Meter, .components = RP_LIST(Gauge));
RP_DEFINE_ACTOR(Store, .components = RP_LIST(Cache));
RP_DEFINE_ACTOR(Stranger, .components = RP_LIST(Lamp));

static void write_through_pointers(rp_world *world) {
    rp_get(world, crowd[0], Plain)->value = 1;
    rp_get(world, crowd[0], Plain)->value = 2;
    rp_require(world, crowd[CROWD - 1], Plain)->text = rp_string_intern(world, "new");
}

static void set_fields(rp_world *world) {
    rp_set_field(world, crowd[70], Plain, value, 3);
    rp_set_field(world, gauge, Gauge, level, 4);
}

static void move(rp_world *world) {
    rp_set_position(world, crowd[1], (rp_vec3){1, 2, 3});
    rp_set_field(world, crowd[130], rp_transform, scale.x, 2);
    (void)rp_global_position(world, crowd[2]);
}

static void label(rp_world *world) {
    rp_set_name(world, crowd[0], "");
    rp_set_name(world, crowd[100], "named");
    rp_add_tag(world, crowd[100], "added");
    rp_remove_tag(world, crowd[0], "first");
}

static void write_resource(rp_world *world) {
    rp_get_resource(world, Bank)->gold += 5;
}

static void write_in_query(rp_world *world) {
    RP_FOR_EACH (world, actor, RP_WRITE(Plain, plain), RP_WRITE_OPTIONAL(Lamp, lamp)) {
        plain->value++;
        lamp->power++;
    }
}

static void spawn(rp_world *world) {
    rp_actor child = rp_spawn(world, Extra);
    rp_set_parent(world, child, crowd[5]);
    rp_set_name(world, child, "child");
    rp_put(world, child, Gauge, (Gauge){9});
    rp_spawn(world, Stranger);
}

static void spawn_into_new_pages(rp_world *world) {
    rp_spawn_many(world, Extra, 4200, NULL);
}

static void restructure(rp_world *world) {
    rp_despawn(world, crowd[9]);
    rp_remove(world, crowd[10], Plain);
    rp_add(world, crowd[11], Gauge);
    rp_put(world, crowd[12], Plain, (Plain){.value = 7});
    rp_set_enabled(world, crowd[13], Lamp, false);
    rp_set_active(world, crowd[14], false);
    rp_set_layer(world, crowd[15], 3);
    rp_set_paused(world, true);
}

static void possess(rp_world *world) {
    rp_possess(world, crowd[3], crowd[150]);
    rp_possess(world, crowd[80], crowd[4]);
}

static void rebuild_native_data(rp_world *world) {
    rp_set_field(world, cache, Cache, size, 50);
}

static void create_subsystem(rp_world *world) {
    (void)rp_subsystem(world, Ledger);
}

static void post(rp_world *world) {
    rp_send(world, gauge, Ping, (Ping){1});
    rp_publish(world, Ping, (Ping){10});
    rp_post(world, ((rp_delivery){.to = gauge, .after_ticks = 1}), Ping, (Ping){100});
}

static void cancel(rp_world *world) {
    rp_cancel(world, ((rp_delivery){.to = gauge, .key = 1}), Ping);
}

static void change_rows(rp_world *world) {
    rp_set_row(world, Mote, 1, (Mote){5});
    rp_retire_row(world, Mote, 2);
    rp_spawn_rows(world, Mote, NULL, 100, NULL);
}

static void write_and_clear_columns(rp_world *world) {
    Mote_columns motes = rp_get_columns(world, Mote);
    if (motes.age) {
        motes.age[69]++;
    }
    rp_clear_rows(world, Mote);
}

static void do_everything(rp_world *world);

static void (*const deeds[])(rp_world *world) = {write_through_pointers,
                                                 set_fields,
                                                 move,
                                                 label,
                                                 write_resource,
                                                 write_in_query,
                                                 spawn,
                                                 spawn_into_new_pages,
                                                 restructure,
                                                 possess,
                                                 rebuild_native_data,
                                                 create_subsystem,
                                                 post,
                                                 cancel,
                                                 change_rows,
                                                 write_and_clear_columns,
                                                 do_everything};
enum { DEED_COUNT = sizeof deeds / sizeof *deeds };

static void do_everything(rp_world *world) {
    for (size_t i = 0; i + 1 < DEED_COUNT; i++) {
        deeds[i](world);
    }
}

static void (*deed)(rp_world *world);
static rp_status ending;
static long allocations_left = -1;

static rp_status act(const Act *arguments UNUSED, rp_world *world, uint32_t player) {
    if (player == 0) {
        deed(world);
        rp_emit(world, 0, Flash, (Flash){0});
    }
    if (ending == RP_FAULT) {
        rp_fault(world, "it broke");
    }
    return ending == RP_REJECTED ? rp_reject(world, "no") : ending == RP_FAULT ? RP_OK : ending;
}

RP_DEFINE_COMMAND(Act, .run = act);

static void count_cue(void *context UNUSED, rp_world *world UNUSED, const rp_cue *cue UNUSED) {
    cues++;
}

// It has a free slot, a vacant tile, a tree, a possession and a timer, and it has been hashed and
// frozen, so that whatever the undo forgets to mark shows.
static rp_world *populated(rp_world *world) {
    rp_actor passing = rp_spawn(world, Meter);
    rp_spawn_many(world, Extra, CROWD, crowd);
    cache = rp_spawn(world, Store);
    rp_despawn(world, passing);
    rp_despawn(world, crowd[20]);
    gauge = crowd[21];
    rp_add(world, gauge, Gauge);
    rp_add_tag(world, named(world, crowd[0], "first"), "first");
    child_of(world, crowd[1], crowd[2]);
    rp_possess(world, crowd[3], crowd[4]);
    rp_post(world, ((rp_delivery){.to = gauge, .after_ticks = 3, .key = 1}), Ping, (Ping){7});
    rp_spawn_rows(world, Mote, NULL, 70, NULL);
    rp_world_listen(world, &(rp_cue_listener){.receive = count_cue});
    step_times(world, 1);
    rp_snapshot_release(rp_world_snapshot(world));
    (void)rp_world_hash(world);
    cues = 0;
    return world;
}

static void assert_same_future(rp_world *world, rp_world *twin) {
    assert_int_equal(rp_world_hash(world), rp_world_hash(twin));
    assert_near(rp_global_position(world, crowd[2]), 0, 0, 0);
    assert_null(rp_find_subsystem(world, Ledger));
    assert_int_equal(*rp_read(world, cache, Cache)->copy, 0);
    assert_int_equal(caches, 2);
    assert_int_equal(ledgers, 0);
    assert_int_equal(cues, 0);
    for (int i = 0; i < 140; i++) {
        const rp_actor_type *type = i % 2 ? RP_ACTOR_TYPE_OF(Extra) : RP_ACTOR_TYPE_OF(Meter);
        rp_actor ours, theirs;
        assert_ok(rp_actor_spawn(world, type, &ours));
        assert_ok(rp_actor_spawn(twin, type, &theirs));
        assert_same_actor(ours, theirs);
        assert_string_equal(rp_id(world, ours), rp_id(twin, theirs));
    }
    assert_int_equal(rp_row_count(world, Mote), 70);
    assert_int_equal(rp_row_extent(world, Mote), 70);
    assert_ok(rp_spawn_row(world, Mote, NULL, (Mote){1}));
    assert_ok(rp_spawn_row(twin, Mote, NULL, (Mote){1}));
    assert_ok(rp_despawn(world, crowd[9]));
    assert_ok(rp_despawn(twin, crowd[9]));
    assert_ok(rp_remove(world, crowd[10], Plain));
    assert_ok(rp_remove(twin, crowd[10], Plain));
    for (int i = 0; i < 3; i++) {
        assert_int_equal(rp_world_step(world), rp_world_step(twin));
        assert_int_equal(rp_world_hash(world), rp_world_hash(twin));
    }
}

// In the twin, player 1's command does nothing, and ends in the same way.
static void check_ending(rp_status status, rp_fault_policy policy) {
    ending = status;
    for (size_t i = 0; i < DEED_COUNT; i++) {
        rp_world *world = populated(world_with(NULL, (rp_world_options){.fault_policy = policy}));
        rp_world *twin = rp_world_fork(world);
        deed = deeds[i];
        rp_issue(world, 0, Act, (Act){0});
        if (status == RP_FAULT) {
            rp_issue(twin, 1, Act, (Act){0});
        }
        assert_int_equal(rp_world_step(world), rp_world_step(twin));
        assert_int_equal(rp_world_result(world, 0)->status, status);
        assert_same_future(world, twin);
        rp_world_destroy(twin);
        rp_world_destroy(world);
        assert_int_equal(caches, 0);
    }
}

static void each_deed_leaves_a_trace_if_its_command_succeeds(void **state UNUSED) {
    ending = RP_OK;
    for (size_t i = 0; i < DEED_COUNT; i++) {
        rp_world *world = populated(world_with(NULL, (rp_world_options){0}));
        rp_world *twin = rp_world_fork(world);
        deed = deeds[i];
        rp_issue(world, 0, Act, (Act){0});
        step_times(world, 1);
        step_times(twin, 1);
        assert_int_not_equal(rp_world_hash(world), rp_world_hash(twin));
        assert_int_equal(cues, 1);
        rp_world_destroy(twin);
        rp_world_destroy(world);
    }
    assert_string_equal(logged(), "");
}

static void a_rejected_command_leaves_no_trace(void **state UNUSED) {
    check_ending(RP_REJECTED, RP_FAULT_STOPS);
}

static void a_command_that_returns_an_error_leaves_no_trace(void **state UNUSED) {
    check_ending(RP_USER_ERROR, RP_FAULT_STOPS);
}

static void a_faulted_command_leaves_only_its_being_disabled(void **state UNUSED) {
    check_ending(RP_FAULT, RP_FAULT_DISABLES);
}

static void a_faulted_command_leaves_only_a_stopped_world(void **state UNUSED) {
    check_ending(RP_FAULT, RP_FAULT_STOPS);
}

static void a_snapshot_after_a_rejection_holds_nothing_of_it(void **state) {
    rp_world *world = populated(*state), *twin = rp_world_fork(world);
    deed = do_everything;
    ending = RP_REJECTED;
    rp_issue(world, 0, Act, (Act){0});
    step_times(world, 1);
    step_times(twin, 1);

    rp_snapshot *snapshot = rp_world_snapshot(world);
    rp_world *fresh = fresh_world(world);
    assert_ok(rp_world_restore(fresh, snapshot));
    assert_int_equal(rp_world_hash(fresh), rp_world_hash(twin));
    rp_world_destroy(fresh);
    step_times(world, 5);
    assert_ok(rp_world_restore(world, snapshot));

    assert_same_future(world, twin);
    rp_snapshot_release(snapshot);
    rp_world_destroy(twin);
}

static void *allocate_all_but_one(void *context UNUSED, size_t size_bytes,
                                  size_t alignment UNUSED) {
    bool fails = allocations_left >= 0 && allocations_left-- == 0;
    return fails ? NULL : aligned_alloc(64, (size_bytes + 63) / 64 * 64);
}

static void release(void *context UNUSED, void *memory, size_t size_bytes UNUSED) {
    free(memory);
}

static long failing_allocation;
static bool failed;

static void do_everything_short_of_memory(rp_world *world) {
    allocations_left = failing_allocation;
    do_everything(world);
    failed = allocations_left < 0;
    allocations_left = -1;
}

static void a_command_that_runs_out_of_memory_anywhere_leaves_no_trace(void **state) {
    rp_world_options options = {
        .allocator = {.allocate = allocate_all_but_one, .release = release}};
    rp_world *ample = populated(fresh_world(*state));
    deed = do_everything;
    ending = RP_OK;
    rp_issue(ample, 0, Act, (Act){0});
    step_times(ample, 1);
    uint64_t completed = rp_world_hash(ample);
    rp_world_destroy(ample);

    deed = do_everything_short_of_memory;
    failed = true;
    for (failing_allocation = 0; failed; failing_allocation++) {
        rp_world *world = populated(rp_world_create(rp_world_game(*state), &options, NULL));
        rp_world *twin = rp_world_fork(world);
        rp_issue(world, 0, Act, (Act){0});
        rp_status status = rp_world_step(world);
        assert_int_equal(rp_world_result(world, 0)->status, status);
        if (status == RP_OK) { // A cache can do without its memory.
            assert_int_equal(rp_world_hash(world), completed);
        } else {
            assert_int_equal(status, RP_OUT_OF_MEMORY);
            step_times(twin, 1);
            assert_same_future(world, twin);
        }
        rp_world_destroy(twin);
        rp_world_destroy(world);
    }
    assert_true(failing_allocation > 20);
}

static void warm_rejections_allocate_nothing_however_much_they_touch(void **state) {
    rp_world *world = populated(*state);
    rp_spawn_many(world, Extra, 20000, NULL);
    deed = write_in_query;
    ending = RP_REJECTED;
    size_t calls = 0;
    for (int i = 0; i < 6; i++) {
        calls = heap.calls;
        rp_issue(world, 0, Act, (Act){0});
        step_times(world, 1);
    }
    assert_int_equal(heap.calls, calls);
    RP_FOR_EACH (world, actor, RP_READ(Plain, plain), RP_READ(Lamp, lamp)) {
        assert_int_equal(plain->value + lamp->power, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(each_deed_leaves_a_trace_if_its_command_succeeds),
        BARE_TEST(a_rejected_command_leaves_no_trace),
        BARE_TEST(a_command_that_returns_an_error_leaves_no_trace),
        BARE_TEST(a_faulted_command_leaves_only_its_being_disabled),
        BARE_TEST(a_faulted_command_leaves_only_a_stopped_world),
        WORLD_TEST(a_snapshot_after_a_rejection_holds_nothing_of_it),
        WORLD_TEST(a_command_that_runs_out_of_memory_anywhere_leaves_no_trace),
        WORLD_TEST(warm_rejections_allocate_nothing_however_much_they_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
