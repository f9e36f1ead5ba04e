// What a profiler is told. No test depends on how long anything takes.
#include "threading.h"

RP_COMPONENT(Spin, RP_FIELD(int32_t, turns));
RP_COMPONENT(Bob, RP_FIELD(int32_t, height));
RP_MESSAGE(Nudge);
RP_COMMAND(Plant);
typedef struct Clock {
    int ticks;
} Clock;
RP_SUBSYSTEM(Clock);

static void spin(Spin *self, rp_world *world, rp_actor actor, const rp_tick *tick UNUSED) {
    self->turns++;
    rp_send(world, actor, Nudge, (Nudge){0});
}

static void hear(Spin *self, rp_world *world UNUSED, rp_actor actor UNUSED,
                 const rp_message *message UNUSED) {
    self->turns++;
}

static void bob(Bob *self, rp_job *job, rp_actor actor, rp_transform *transform UNUSED) {
    if (++self->height == 2 && job->tick->seed) {
        rp_job_fault(job, actor, "too high");
    }
}

static rp_status plant(const Plant *arguments UNUSED, rp_world *world, uint32_t player UNUSED) {
    return rp_try_spawn(world, Top, &(rp_actor){0});
}

static void count_tick(Clock *self, rp_world *world UNUSED, const rp_tick *tick UNUSED) {
    self->ticks++;
}

RP_DEFINE_COMPONENT(Spin, .name = "spin", .update = spin, .on_message = hear);
RP_DEFINE_COMPONENT(Bob, .name = "bob", .parallel_update = bob);
RP_DEFINE_MESSAGE(Nudge);
RP_DEFINE_COMMAND(Plant, .name = "plant", .run = plant);
RP_DEFINE_SUBSYSTEM(Clock, .name = "clock", .update = count_tick);
RP_DEFINE_ACTOR(Top, .name = "top", .components = RP_LIST(Spin, Bob));

RP_SYSTEM(slow_down, RP_WRITE(Spin, spinning)) {
    spinning->turns--;
}

RP_TICK_SYSTEM(survey, RP_READ(Bob)) {}

RP_DEFINE_GAME(.fixed_update = RP_LIST(slow_down, survey));

enum { MOST_SPANS = 400, TICKS = 3 };
static struct span {
    char label[64];
    uint64_t tick, start, end;
    uint32_t thread;
} spans[MOST_SPANS];
static size_t span_count;

static void keep(void *context UNUSED, const rp_timing *timing) {
    assert_true(span_count < MOST_SPANS);
    struct span *span = &spans[span_count++];
    *span = (struct span){.tick = timing->tick,
                          .start = timing->start_nanoseconds,
                          .end = timing->start_nanoseconds + timing->duration_nanoseconds,
                          .thread = timing->thread};
    (void)snprintf(span->label, sizeof span->label, "%s %s", timing->category, timing->name);
}

static uint64_t play(rp_world_options options, rp_profiler *profiler) {
    options.fault_policy = RP_FAULT_DISABLES;
    rp_world *world = world_with(NULL, options);
    span_count = 0;
    assert_ok(rp_spawn_many(world, Top, 200, NULL));
    assert_ok(rp_world_set_profiler(world, profiler, world));
    for (int tick = 0; tick < TICKS; tick++) {
        assert_ok(rp_issue(world, 0, Plant, (Plant){0}));
        assert_ok(rp_world_step(world));
    }
    uint64_t hash = rp_world_hash(world);
    rp_world_destroy(world);
    return hash;
}

static int count_of(const char *label, bool on_workers) {
    int count = 0;
    for (size_t i = 0; i < span_count; i++) {
        count += !strcmp(spans[i].label, label) && (spans[i].thread != 0) == on_workers;
    }
    return count;
}

static void each_system_and_hook_has_one_span_a_tick(void **state UNUSED) {
    static const char *const labels[] = {"tick tick",         "system slow_down",
                                         "system survey",     "hook plant.run",
                                         "hook spin.update",  "hook spin.on_message",
                                         "hook clock.update", "hook bob.parallel_update"};
    play(threadings[0], keep);
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
        if (count_of(labels[i], false) != TICKS) {
            fail_msg("%d spans of %s", count_of(labels[i], false), labels[i]);
        }
    }
    assert_string_equal(spans[span_count - 1].label, "tick tick");
    assert_int_equal(spans[span_count - 1].tick, TICKS);
}

static void split_work_has_a_span_for_each_share_with_its_thread(void **state UNUSED) {
    play(threadings[A_THREAD_EACH], keep);
    assert_int_equal(count_of("system slow_down", true), 4 * TICKS);
    assert_int_equal(count_of("hook bob.parallel_update", true), 4 * TICKS);
    assert_int_equal(count_of("system survey", true), TICKS);
    assert_int_equal(count_of("hook spin.update", false), TICKS);
}

static void assert_spans_nest(void) {
    for (const struct span *late = spans; late < spans + span_count; late++) {
        for (const struct span *early = spans; early < late; early++) {
            bool apart = early->end <= late->start || late->end <= early->start;
            bool within = late->start <= early->start && early->end <= late->end;
            bool whole = !strcmp(late->label, "tick tick") && late->tick == early->tick;
            if (whole ? !within : early->thread == late->thread && !apart && !within) {
                fail_msg("%s straddles %s", early->label, late->label);
            }
        }
    }
}

static void spans_nest_and_change_no_result_also_with_a_fault(void **state UNUSED) {
    for (size_t i = 0; i < (size_t)THREADING_COUNT * 2; i++) {
        rp_world_options options = threadings[i / 2];
        options.seed = i % 2;
        uint64_t hash = play(options, NULL);
        assert_int_equal(play(options, keep), hash);
        assert_spans_nest();
    }
}

static void meddle(void *world, const rp_timing *timing UNUSED) {
    assert_int_equal(rp_world_step(world), RP_NOT_ALLOWED);
    assert_int_equal(rp_world_set_profiler(world, NULL, NULL), RP_NOT_ALLOWED);
    assert_no_actor(rp_spawn_empty(world));
}

static void a_profiler_cannot_step_or_rearrange_the_world(void **state UNUSED) {
    assert_int_equal(play(threadings[1], meddle), play(threadings[0], NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(each_system_and_hook_has_one_span_a_tick),
        BARE_TEST(split_work_has_a_span_for_each_share_with_its_thread),
        BARE_TEST(spans_nest_and_change_no_result_also_with_a_fault),
        BARE_TEST(a_profiler_cannot_step_or_rearrange_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
