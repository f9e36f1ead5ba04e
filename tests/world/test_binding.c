// What the core gives to a binding for another language.
#include "support.h"

#include <reprise/binding.h>

#include <pthread.h>

RP_COMPONENT(Probe, RP_FIELD(int32_t, value));
RP_COMPONENT(Other, RP_FIELD(int32_t, value));

static void probe_update(Probe *self UNUSED, rp_world *world, rp_actor actor,
                         const rp_tick *tick UNUSED) {
    trace(world, actor, "probe", "update");
}

static void note_running(rp_world *world) {
    const rp_component *type = rp_running_type(world);
    note("%s:%s", type ? type->name : "none", rp_name(world, rp_running_actor(world)));
}

static void other_changed(Other *self UNUSED, rp_world *world, rp_actor actor,
                          const char *path UNUSED) {
    trace(world, actor, "other", "on_changed");
}

static void other_deinit(Other *self UNUSED, const rp_allocator *allocator UNUSED) {
    note_running(rp_current_world());
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .update = probe_update);
RP_DEFINE_COMPONENT(Other, .name = "other", .on_changed = other_changed, .deinit = other_deinit);
RP_DEFINE_ACTOR(Prober, .components = RP_LIST(Probe));
RP_DEFINE_ACTOR(Bystander, .components = RP_LIST(Other));

static const rp_world_options disabling = {.fault_policy = RP_FAULT_DISABLES};

static void note_text(void *text) {
    note("%s", (const char *)text);
}

static const rp_binding binding = {
    .context = "game", .release = note_text, .release_data = note_text};

static void a_binding_is_released_once_after_the_last_world_and_its_data(void **state) {
    rp_world *world =
        world_from(state, (rp_game_options){.module = RP_THIS_MODULE, .binding = &binding},
                   (rp_world_options){0});
    assert_ptr_equal(rp_game_binding(rp_world_game(world))->context, binding.context);
    *rp_world_binding_data(world) = "data";
    named(world, rp_spawn(world, Bystander), "b");
    rp_world *fork = rp_world_fork(world);
    assert_null(*rp_world_binding_data(fork));
    rp_world_destroy(world);
    *state = NULL;
    assert_notes("other:b data");
    rp_world_destroy(fork);
    assert_notes("other:b game");
}

static void *refuse_memory(void *context UNUSED, size_t size UNUSED, size_t alignment UNUSED) {
    return NULL;
}

static void a_game_that_is_refused_releases_its_binding_too(void **state UNUSED) {
    const rp_component *nameless[] = {&(rp_component){0}, NULL};
    assert_null(
        rp_game_create(&(rp_game_options){.components = nameless, .binding = &binding}, NULL));
    assert_null(rp_game_create(
        &(rp_game_options){.allocator = {.allocate = refuse_memory}, .binding = &binding}, NULL));
    assert_notes("game game");
}

static void change_the_bystander(rp_world *world, rp_actor actor UNUSED) {
    assert_ok(rp_set_field(world, rp_find_named(world, "b", RP_NULL_ACTOR), Other, value, 1));
    note_running(world);
}

static void react_by_noting(rp_world *world, rp_actor actor UNUSED) {
    note_running(world);
}

static void the_running_type_and_actor_are_those_of_the_innermost_hook(void **state) {
    rp_world *world = *state;
    named(world, rp_spawn(world, Prober), "a");
    named(world, rp_spawn(world, Bystander), "b");
    once("probe.update", change_the_bystander);
    once("other.on_changed", react_by_noting);
    step_times(world, 1);
    note_running(world);
    assert_notes("other:b probe:a none:");
}

static void note_step(rp_world *world, rp_actor actor UNUSED) {
    note("%d", (int)rp_running_step(world));
}

static void a_tick_that_runs_again_is_another_step(void **state) {
    rp_world *world = *state;
    rp_spawn(world, Prober);
    always("probe.update", note_step);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    step_times(world, 1);
    note_step(world, RP_NULL_ACTOR);
    assert_ok(rp_world_restore(world, snapshot));
    rp_snapshot_release(snapshot);
    step_times(world, 1);
    assert_notes("1 0 2");
}

static void a_key_leads_back_to_its_handle(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_same_actor(rp_actor_from_key(world, rp_actor_key(actor)), actor);
    assert_no_actor(rp_actor_from_key(world, 0));
    assert_false(rp_actor_is_provisional(actor));
}

static void the_error_serial_changes_with_each_failure(void **state) {
    rp_world *world = *state;
    uint32_t serial = rp_world_error_serial(world);
    rp_spawn_empty(world);
    assert_int_equal(rp_world_error_serial(world), serial);
    rp_despawn(world, RP_NULL_ACTOR);
    assert_int_not_equal(rp_world_error_serial(world), serial);
}

static void fault_at_length(rp_world *world, rp_actor actor UNUSED) {
    rp_fault(world, "%900s", "end");
}

static void fault_fatally(rp_world *world, rp_actor actor) {
    fault_at_length(world, actor);
    rp_make_fault_fatal(world);
}

static void a_fatal_fault_stops_a_world_whose_faults_disable(void **state) {
    rp_world *world = world_with(state, disabling);
    rp_spawn(world, Prober);
    once("probe.update", fault_fatally);
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_mentions(rp_world_error(world), "probe.update", " end");
}

static void threaten(rp_world *world, rp_actor actor UNUSED) {
    rp_make_fault_fatal(world);
}

static void without_a_fault_that_has_no_effect_on_later_ones(void **state) {
    rp_world *world = world_with(state, disabling);
    rp_spawn(world, Prober);
    threaten(world, RP_NULL_ACTOR);
    once("probe.update", threaten);
    step_times(world, 1);
    once("probe.update", fault_at_length);
    step_times(world, 2);
    assert_int_equal(rp_world_get_stats(world).faults, 1);
}

static bool starves;

static void fail_in_job(rp_job *job) {
    heap.exhausted = starves;
    note("%d", rp_job_has_faulted(job));
    rp_job_fault(job, RP_NULL_ACTOR, "%900s", "end");
    note("%d", rp_job_has_faulted(job));
    rp_make_fault_fatal(rp_current_world());
    heap.exhausted = false;
}

static void a_systems_fatal_fault_stops_it_even_with_no_memory_to_report_it(void **state UNUSED) {
    static const rp_system system = {.name = "s", .run = fail_in_job, .exclusive = true};
    const rp_rules rules = {.update = (const rp_system *[]){&system, NULL}};
    for (int i = 0; i < 2; i++) {
        starves = i;
        rp_world *world = world_from(NULL, (rp_game_options){.rules = &rules}, disabling);
        assert_int_equal(rp_world_step(world), RP_FAULT);
        assert_mentions(rp_world_error(world), starves ? "stopped by a fault" : " end");
        assert_notes("0 1");
        rp_world_destroy(world);
    }
}

static pthread_t stepper;
static int rows_here, shares;

static void count_row(rp_job *job, rp_actor actor UNUSED, void *const *values UNUSED) {
    rp_actor spawned = rp_queue_actor_spawn(job, NULL);
    rp_world *world = rp_current_world();
    rows_here += pthread_equal(pthread_self(), stepper) && rp_running_system(job)->exclusive &&
                 !rp_running_type(world) && rp_actor_is_provisional(spawned) &&
                 rp_actor_equal(rp_actor_from_key(world, rp_actor_key(spawned)), spawned);
}

static void do_nothing(rp_job *job UNUSED) {}

static void count_share(void *context UNUSED, uint32_t count, void (*work)(void *, uint32_t),
                        void *data) {
    shares++;
    for (uint32_t i = 0; i < count; i++)
        work(data, i);
}

static void an_exclusive_system_runs_alone_on_the_thread_that_steps(void **state) {
    static const rp_term terms[] = {{RP_COMPONENT_OF(Probe), RP_ACCESS_READ}, {0}};
    static const rp_system before = {.name = "before", .run = do_nothing},
                           lone = {.name = "lone",
                                   .terms = terms,
                                   .row = count_row,
                                   .exclusive = true},
                           after = {.name = "after", .run = do_nothing};
    static const rp_system *const systems[] = {&before, &lone, &after, NULL};
    static const rp_rules rules = {.update = systems};
    rp_world *world = world_from(
        state, (rp_game_options){.module = RP_THIS_MODULE, .rules = &rules},
        (rp_world_options){.threads = 8, .always_split = true, .job_system = {.run = count_share}});
    assert_ok(rp_spawn_many(world, Prober, 300, NULL));
    stepper = pthread_self();
    step_times(world, 1);
    assert_int_equal(rows_here, 300);
    assert_int_equal(shares, 0);
    char schedule[512];
    rp_game_print_schedule(rp_world_game(world), schedule, sizeof schedule);
    assert_mentions(schedule, "lone: alone");
}

static rp_status succeed(void *self UNUSED, rp_world *world UNUSED, const void *arguments UNUSED,
                         void *results UNUSED) {
    return RP_OK;
}

static void malformed_verbs_are_refused(void **state UNUSED) {
    const struct {
        rp_verb verbs[3];
        const char *reason;
    } cases[] = {{{{.name = "v"}}, "\"v\" with no `call`"},
                 {{{.name = "v", .call = succeed}, {.name = "v", .call = succeed}}, "\"v\" twice"},
                 {{{.name = "v", .arguments = RP_TYPE(float), .call = succeed}}, "struct"},
                 {{{.name = "v", .results = RP_TYPE(float), .call = succeed}}, "struct"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const rp_component subsystem = {.name = "u",
                                        .storage = RP_STORAGE_SUBSYSTEM,
                                        .subsystem =
                                            &(rp_subsystem_rules){.verbs = cases[i].verbs}};
        rp_error error;
        assert_null(rp_game_create(
            &(rp_game_options){.components = (const rp_component *[]){&subsystem, NULL}}, &error));
        assert_mentions(error.message, "\"u\"", cases[i].reason);
    }
}

static bool find_change(void *data, rp_difference *difference) {
    *difference = (rp_difference){.component = "a.lua", .field = "n", .values = {"0", "1"}};
    return *(bool *)data;
}

static void the_checker_reports_the_change_that_a_binding_finds(void **state) {
    static bool changed;
    rp_world *world =
        world_from(state, (rp_game_options){.binding = &(rp_binding){.find_change = find_change}},
                   (rp_world_options){0});
    rp_checker *checker = rp_checker_create(world, NULL);
    *rp_world_binding_data(world) = &changed;
    assert_ok(rp_checker_step(checker));
    changed = true;
    assert_int_equal(rp_checker_step(checker), RP_CHECK_FAILED);
    assert_string_equal(rp_finding_name(rp_checker_finding(checker, 0)->kind), "script_state");
    assert_mentions(rp_world_error(world), "tick 2: ", "a.lua: n is 1, not 0");
    rp_checker_destroy(checker);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(a_binding_is_released_once_after_the_last_world_and_its_data),
        BARE_TEST(a_game_that_is_refused_releases_its_binding_too),
        WORLD_TEST(the_running_type_and_actor_are_those_of_the_innermost_hook),
        WORLD_TEST(a_tick_that_runs_again_is_another_step),
        WORLD_TEST(a_key_leads_back_to_its_handle),
        WORLD_TEST(the_error_serial_changes_with_each_failure),
        BARE_TEST(a_fatal_fault_stops_a_world_whose_faults_disable),
        BARE_TEST(without_a_fault_that_has_no_effect_on_later_ones),
        BARE_TEST(a_systems_fatal_fault_stops_it_even_with_no_memory_to_report_it),
        BARE_TEST(an_exclusive_system_runs_alone_on_the_thread_that_steps),
        BARE_TEST(malformed_verbs_are_refused),
        BARE_TEST(the_checker_reports_the_change_that_a_binding_finds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
