// The threads that run a world change nothing about it.
#include "threading.h"

enum { COLONY_SIZE = 1500, TICKS = 12 };

RP_COMPONENT(Cell, RP_FIELD(int64_t, energy), RP_FIELD(rp_actor, twin), RP_FIELD(rp_string, label));
RP_COMPONENT(Age, RP_FIELD(int32_t, ticks));
RP_COMPONENT(Wobble, RP_FIELD(int32_t, turns));
RP_RESOURCE(Census, RP_FIELD(uint64_t, digest));
RP_MESSAGE(Greeting, RP_FIELD(rp_actor, from));
RP_CUE(Birth, RP_FIELD(rp_actor, child));

// All that a host can see of a run, folded into one number for each kind.
typedef struct record {
    uint64_t hashes, actors, log, cues, messages;
} record;

static uint64_t fold(uint64_t digest, uint64_t value) {
    return (digest ^ value ^ digest >> 29) * UINT64_C(0x9E3779B97F4A7C15) + 1;
}

static uint64_t fold_text(uint64_t digest, const char *text) {
    for (; *text; text++) {
        digest = fold(digest, (unsigned char)*text);
    }
    return digest;
}

static void hear(Cell *self UNUSED, rp_world *world, rp_actor actor, const rp_message *message) {
    record *seen = rp_world_user_data(world);
    if (seen) {
        seen->messages = fold(fold(seen->messages, rp_actor_key(actor)),
                              rp_actor_key(rp_message_as(message, Greeting)->from));
    }
}

static void wobble(Wobble *self, rp_job *job, rp_actor actor, rp_transform *transform) {
    transform->scale.y += (float)++self->turns;
    if (actor.index % 97 == 0) {
        rp_queue_set_parent(job, rp_queue_actor_spawn(job, NULL), actor);
    }
}

RP_DEFINE_COMPONENT(Cell, .name = "cell", .on_message = hear);
RP_DEFINE_COMPONENT(Age, .name = "age");
RP_DEFINE_COMPONENT(Wobble, .name = "wobble", .parallel_late_update = wobble);
RP_DEFINE_RESOURCE(Census, .name = "census");
RP_DEFINE_MESSAGE(Greeting);
RP_DEFINE_CUE(Birth);
RP_DEFINE_ACTOR(Germ, .name = "germ", .components = RP_LIST(Cell, Age));
RP_DEFINE_ACTOR(Spore, .name = "spore", .components = RP_LIST(Cell, Age, Wobble));

static Cell twin_of(rp_job *job, rp_actor twin) {
    char *text = rp_job_scratch(job, 32);
    int64_t energy = rp_random_range(job->tick, rp_actor_key(twin), 0, 0, 999);
    if (text) {
        (void)snprintf(text, 32, "strain %d", (int)(energy % 50 + 50 * job->tick->number));
    }
    rp_string label = rp_job_string_intern(job, text);
    return (Cell){energy + (int64_t)strlen(rp_job_string_text(job, label)), twin, label};
}

RP_SYSTEM(divide, RP_READ(Cell, cell)) {
    int64_t roll = rp_random_range(job->tick, rp_actor_key(actor), 1, 0, 39);
    if (roll == 0) {
        rp_actor left = rp_queue_spawn(job, Germ), right = rp_queue_spawn(job, Spore);
        rp_queue_set_parent(job, rp_queue_actor_spawn(job, NULL), right);
        rp_queue_put(job, left, Cell, twin_of(job, right));
        rp_queue_put(job, right, Cell, twin_of(job, left));
        rp_queue_send(job, left, Greeting, (Greeting){right});
        rp_queue_emit(job, 7, Birth, (Birth){right});
    } else if (roll == 1) {
        rp_queue_despawn(job, actor);
    } else if (roll == 2) {
        rp_queue_add(job, actor, Age); // It has one, so this is logged.
    } else if (roll == 3) {
        rp_queue_post(job, ((rp_delivery){.to = cell->twin, .after_ticks = 2}), Greeting,
                      (Greeting){actor});
    }
}

RP_SYSTEM(grow_old, RP_WRITE(Age, age)) {
    age->ticks++;
}

RP_SYSTEM(drift, RP_WRITE(rp_transform, transform), RP_READ(Cell, cell)) {
    const Cell *twin = rp_job_read(job, cell->twin, Cell);
    transform->position.x += twin ? (float)twin->energy : 1;
}

RP_SYSTEM(take_census, RP_READ(Age, age), RP_WRITE(Census, census)) {
    census->digest = fold(census->digest, rp_actor_key(actor) + (uint64_t)age->ticks);
}

// It writes the transforms of new tiles while other systems run.
RP_TICK_SYSTEM(lift, RP_WRITE(rp_transform)) {
    RP_FOR_EACH (job, actor, RP_WITHOUT(Cell)) {
        rp_job_get(job, actor, rp_transform)->position.z += 1;
    }
    rp_actor first = rp_queue_spawn(job, Germ), second = rp_queue_spawn(job, Germ);
    rp_queue_set_field(job, first, Cell, twin, second);
    rp_queue_set_field(job, second, Cell, twin, first);
}

RP_SYSTEM(sicken, RP_READ(Cell, cell)) {
    if (job->tick->seed == 13 && job->tick->number == 5 && actor.index % 100 == 99) {
        rp_job_fault(job, actor, "sick at %d", (int)cell->energy);
    }
}

static void note_line(void *context, rp_log_level level UNUSED, const char *message) {
    ((record *)context)->log = fold_text(((record *)context)->log, message);
}

static void note_cue(void *context, rp_world *world UNUSED, const rp_cue *cue) {
    record *seen = context;
    seen->cues =
        fold(fold(seen->cues, cue->occurrence), rp_actor_key(rp_cue_as(cue, Birth)->child));
}

static rp_game *game;

// It asserts nothing, so that any thread can call it.
static record play(rp_world_options options) {
    record seen = {0};
    options.strict = true;
    options.user_data = &seen;
    options.logger = (rp_logger){note_line, &seen};
    rp_world *world = rp_world_create(game, &options, NULL);
    rp_world_listen(world, &(rp_cue_listener){.receive = note_cue, .context = &seen});
    rp_spawn_many(world, Germ, COLONY_SIZE, NULL);
    for (int tick = 0; tick < TICKS; tick++) {
        seen.hashes = fold(seen.hashes, rp_world_step(world));
        seen.hashes = fold(seen.hashes, rp_world_hash(world));
    }
    RP_FOR_EACH (world, actor, RP_READ(Cell, cell)) {
        seen.actors = fold_text(fold(seen.actors, rp_actor_key(actor)), rp_id(world, actor));
        seen.actors = fold_text(seen.actors, rp_string_text(world, cell->label));
    }
    seen.actors = fold(seen.actors, rp_world_get_stats(world).strings);
    rp_world_destroy(world);
    return seen;
}

static void assert_same_record(record a, record b) {
    assert_true(a.log && a.cues && a.messages);
    assert_int_equal(a.hashes, b.hashes);
    assert_int_equal(a.actors, b.actors);
    assert_int_equal(a.log, b.log);
    assert_int_equal(a.cues, b.cues);
    assert_int_equal(a.messages, b.messages);
}

static record play_every_way(uint64_t seed, rp_fault_policy policy) {
    record expected = play((rp_world_options){.seed = seed, .fault_policy = policy});
    for (size_t i = 1; i < THREADING_COUNT; i++) {
        rp_world_options options = threadings[i];
        options.seed = seed;
        options.fault_policy = policy;
        assert_same_record(play(options), expected);
    }
    return expected;
}

static void hashes_handles_ids_logs_cues_and_messages_ignore_threads(void **state UNUSED) {
    assert_int_not_equal(play_every_way(1, RP_FAULT_STOPS).hashes,
                         play_every_way(2, RP_FAULT_STOPS).hashes);
}

static void a_fault_ends_the_same_work_on_any_threads(void **state UNUSED) {
    assert_int_not_equal(play_every_way(13, RP_FAULT_STOPS).actors,
                         play_every_way(13, RP_FAULT_DISABLES).actors);
}

static rp_world *colony(void **state, rp_world_options options, size_t size) {
    rp_world *world = world_of(state, game, options);
    assert_ok(rp_spawn_many(world, Germ, size, NULL));
    return world;
}

static void actors_that_workers_spawn_refer_to_each_other(void **state) {
    rp_world *world = colony(state, threadings[2], 5000);
    assert_ok(rp_world_step(world));
    int twins = 0;
    RP_FOR_EACH (world, actor, RP_READ(Cell, cell), RP_WITH(Wobble)) {
        assert_same_actor(rp_read(world, cell->twin, Cell)->twin, actor);
        assert_mentions(rp_string_text(world, cell->label), "strain ");
        twins++;
    }
    assert_in_range(twins, 80, 180);
}

static int count_threads(void) {
    char line[256];
    int count = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status)) {
        if (!strncmp(line, "Threads:", 8)) {
            count = (int)strtol(line + 8, NULL, 10);
        }
    }
    if (status) {
        (void)fclose(status);
    }
    return count;
}

RP_SYSTEM(idle, RP_WRITE(Wobble, wobbling)) {
    wobbling->turns++;
}

// One tick takes far longer than what is worth sharing, as when the process loses its processor.
RP_TICK_SYSTEM(stall_once) {
    for (clock_t start = clock();
         job->tick->number == 1 && clock() - start < CLOCKS_PER_SEC / 500;) {
    }
}

// This runs first, so that no thread of another test is still on its way out.
static void a_small_world_starts_no_thread(void **state) {
    static rp_rules rules;
    rules.update = RP_LIST(grow_old, idle, stall_once);
    int before = count_threads();
    if (!before) {
        skip();
    }
    rp_world *world = world_from(state, (rp_game_options){RP_THIS_MODULE, .rules = &rules},
                                 (rp_world_options){.threads = 8});
    assert_ok(rp_spawn_many(world, Germ, 10, NULL));
    step_times(world, 3);
    assert_int_equal(count_threads(), before);
    rp_world *split = world_of(NULL, rp_world_game(world), threadings[2]);
    assert_ok(rp_world_step(split));
    assert_true(count_threads() >= before + 7);
    rp_world_destroy(split);
}

static void count_run(void *context, uint32_t count, item_work *work, void *data) {
    ++*(int *)context;
    run_in_reverse(NULL, count, work, data);
}

static void a_large_world_shares_its_work_unasked_but_never_on_one_thread(void **state UNUSED) {
    for (uint32_t threads = 0; threads <= 2; threads++) {
        int runs = 0;
        rp_world *world = colony(
            NULL, (rp_world_options){.threads = threads, .job_system = {count_run, &runs}}, 20000);
        step_times(world, 6);
        assert_int_equal(runs > 0, threads == 2);
        rp_world_destroy(world);
    }
}

static void too_many_threads_are_refused(void **state UNUSED) {
    rp_error error;
    assert_null(rp_world_create(game, &(rp_world_options){.threads = RP_MAX_THREADS + 1}, &error));
    assert_int_equal(error.status, RP_OVER_LIMIT);
}

static void a_warm_threaded_loop_allocates_nothing(void **state) {
    rp_world *world = colony(state, threadings[2], COLONY_SIZE);
    step_times(world, 3);
    rp_snapshot *start = rp_world_snapshot(world);
    size_t calls = 0;
    for (int round = 0; round < 8; round++) {
        calls = round == 5 ? heap.calls : calls;
        step_times(world, 3);
        rp_snapshot_release(rp_world_snapshot(world));
        assert_ok(rp_world_restore(world, start));
    }
    assert_int_equal(heap.calls, calls);
    rp_snapshot_release(start);
}

// Its counts are plain variables, so ThreadSanitizer sees any two calls that nothing keeps apart.
typedef struct frail_heap {
    long calls_left;
    size_t live_bytes;
    int callers;
    bool overlapped;
} frail_heap;

static void *frail_allocate(void *context, size_t size_bytes, size_t alignment UNUSED) {
    frail_heap *frail = context;
    frail->overlapped |= frail->callers++ != 0;
    void *memory = --frail->calls_left ? aligned_alloc(64, (size_bytes + 63) / 64 * 64) : NULL;
    frail->live_bytes += memory ? size_bytes : 0;
    frail->callers--;
    return memory;
}

static void frail_release(void *context, void *memory, size_t size_bytes) {
    ((frail_heap *)context)->live_bytes -= size_bytes;
    free(memory);
}

// Returns whether the tick made that many allocations.
static bool step_failing_allocation(long number, uint64_t expected) {
    frail_heap frail = {.calls_left = -1};
    rp_world_options options = threadings[number % 2 ? 1 : A_THREAD_EACH];
    options.allocator = (rp_allocator){frail_allocate, frail_release, &frail};
    rp_world *world = rp_world_create(game, &options, NULL);
    assert_ok(rp_spawn_many(world, Germ, 300, NULL));
    rp_snapshot *start = rp_world_snapshot(world);
    frail.calls_left = number;
    rp_status status = rp_world_step(world);
    bool failed = frail.calls_left <= 0;
    frail.calls_left = -1;
    assert_true(status == RP_OK ? rp_world_hash(world) == expected : status == RP_OUT_OF_MEMORY);
    assert_ok(rp_world_step(world));
    assert_ok(rp_world_restore(world, start));
    assert_ok(rp_world_step(world));
    assert_int_equal(rp_world_hash(world), expected);
    rp_snapshot_release(start);
    rp_world_destroy(world);
    assert_int_equal(frail.live_bytes, 0);
    assert_false(frail.overlapped);
    return failed;
}

static void an_allocator_is_called_in_turn_and_may_fail_at_any_call(void **state) {
    rp_world *world = colony(state, threadings[0], 300);
    assert_ok(rp_world_step(world));
    long number = 1;
    while (step_failing_allocation(number, rp_world_hash(world))) {
        number++;
    }
    assert_true(number > 20);
}

typedef struct player {
    rp_world_options options;
    record seen;
    pthread_t thread;
} player;

static void *play_aside(void *context) {
    ((player *)context)->seen = play(((player *)context)->options);
    return NULL;
}

static void worlds_on_different_threads_do_not_affect_each_other(void **state UNUSED) {
    player players[4];
    for (size_t i = 0; i < 4; i++) {
        players[i].options = threadings[i];
        players[i].options.seed = i % 2;
        assert_int_equal(pthread_create(&players[i].thread, NULL, play_aside, &players[i]), 0);
    }
    for (size_t i = 0; i < 4; i++) {
        pthread_join(players[i].thread, NULL);
        assert_same_record(players[i].seen, play((rp_world_options){.seed = i % 2}));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(a_small_world_starts_no_thread),
        BARE_TEST(a_large_world_shares_its_work_unasked_but_never_on_one_thread),
        BARE_TEST(too_many_threads_are_refused),
        BARE_TEST(hashes_handles_ids_logs_cues_and_messages_ignore_threads),
        BARE_TEST(a_fault_ends_the_same_work_on_any_threads),
        BARE_TEST(actors_that_workers_spawn_refer_to_each_other),
        BARE_TEST(a_warm_threaded_loop_allocates_nothing),
        BARE_TEST(an_allocator_is_called_in_turn_and_may_fail_at_any_call),
        BARE_TEST(worlds_on_different_threads_do_not_affect_each_other),
    };
    static rp_rules rules;
    rules.update = RP_LIST(divide, grow_old, drift, sicken, rp_sync, take_census, lift);
    game = rp_game_create(&(rp_game_options){RP_THIS_MODULE, .rules = &rules}, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rp_game_destroy(game);
    return failures;
}
