// A job that calls the world is either caught, or has only read what cannot change while it runs.
// Either way the world ends as if the call had not been made.
#include "threading.h"

RP_COMPONENT(Health, RP_FIELD(int32_t, hp), RP_ARRAY(int32_t, wounds, 2), RP_FIELD(rp_string, cry));
RP_COMPONENT(Lamp, RP_FIELD(int32_t, glow));
RP_MARKER(Frozen);
RP_RESOURCE(Score, RP_FIELD(int32_t, points));
RP_MESSAGE(Ping);
RP_CUE(Flash);
RP_INPUT(Pad, RP_FIELD(int32_t, buttons));
RP_COMMAND(Cheat);
RP_SWARM(Gnat, RP_FIELD(rp_vec3, position));
typedef struct Radio {
    int station;
} Radio;
RP_SUBSYSTEM(Radio);

static rp_status cheat(const Cheat *arguments UNUSED, rp_world *world, uint32_t player UNUSED) {
    rp_get_resource(world, Score)->points++;
    return RP_OK;
}

RP_DEFINE_COMPONENT(Health, .name = "health");
RP_DEFINE_COMPONENT(Lamp, .name = "lamp", .can_disable = true);
RP_DEFINE_COMPONENT(Frozen, .name = "frozen");
RP_DEFINE_RESOURCE(Score);
RP_DEFINE_MESSAGE(Ping);
RP_DEFINE_CUE(Flash);
RP_DEFINE_INPUT(Pad);
RP_DEFINE_SWARM(Gnat, .capacity = 100);
RP_DEFINE_COMMAND(Cheat, .name = "cheat", .run = cheat);
RP_DEFINE_SUBSYSTEM(Radio, .lazy = true);
RP_DEFINE_ACTOR(Unit, .name = "unit", .components = RP_LIST(Health, Lamp));

enum { UNIT_COUNT = 192 };
static rp_actor victim, other;
static rp_accessor hp;
static rp_snapshot *snapshot;
static Radio radio;
static _Thread_local volatile uintptr_t sink;

static void ignore(void *context UNUSED, rp_world *world UNUSED, void *service UNUSED) {}

static void loop_over(rp_world *world) {
    RP_FOR_EACH (world, unit, RP_WRITE(Health, health)) {
        health->hp = -1;
    }
}

static void hurt(Health *health) {
    if (health) {
        health->hp = -1;
    }
}

#define HEALTH RP_COMPONENT_OF(Health)
#define NUMBER &rp__type_int32_t, &(int32_t){7}, sizeof(int32_t)
#define TERMS ((rp_term[]){{HEALTH, RP_ACCESS_READ}, {0}})
#define HIT &(rp_hit){0}, 1
#define SOMEWHERE ((rp_vec3){1, 2, 3})

// clang-format off
#define CAUGHT(X) \
    X(rp_spawn(w, Unit)) X(rp_spawn_empty(w)) X(rp_spawn_many(w, Unit, 70, NULL)) \
    X(rp_spawn_by_name(w, "unit", &(rp_actor){0})) X(rp_spawn_by_name(w, "?", &(rp_actor){0})) \
    X(rp_despawn(w, victim)) X(rp_despawn(w, RP_NULL_ACTOR)) X(rp_despawn_many(w, 1, &victim)) \
    X(rp_actor_parse(w, "nonsense", &(rp_actor){0})) X(rp_find(w, "e_cs0x1")) \
    X(rp_set_name(w, victim, "new")) X(rp_add_tag(w, victim, "new")) \
    X(rp_remove_tag(w, victim, "old")) X(rp_set_active(w, victim, false)) \
    X(rp_set_layer(w, victim, 3)) X(rp_set_layer_presented(w, 0, false)) \
    X(rp_set_parent(w, victim, RP_NULL_ACTOR)) X(rp_set_parent_in_place(w, victim, RP_NULL_ACTOR)) \
    X(rp_possess(w, victim, other)) \
    X(sink = (uintptr_t)rp_read(w, victim, rp_transform)) X(rp_component_read(w, victim, HEALTH)) \
    X(hurt(rp_get(w, victim, Health))) X(hurt(rp_require(w, victim, Health))) \
    X(hurt(rp_view_get(w, rp_view(victim, Health)))) \
    X(sink = (uintptr_t)rp_read(w, victim, Health)) X(sink = rp_has(w, victim, Health)) \
    X(rp_component_has(w, victim, HEALTH)) X(rp_has_by_name(w, victim, "lamp")) \
    X(rp_add(w, victim, Frozen)) X(rp_remove(w, victim, Lamp)) \
    X(rp_put(w, victim, Health, (Health){.hp = 3})) X(rp_set_enabled(w, victim, Lamp, false)) \
    X(rp_add_by_name(w, victim, "frozen")) X(rp_add_by_name(w, victim, "?")) \
    X(rp_remove_by_name(w, victim, "lamp")) X(rp_enabled(w, victim, Lamp)) \
    X(rp_put_by_name(w, victim, "lamp", &(Lamp){4}, sizeof(Lamp))) \
    X(rp_set_field(w, victim, Health, hp, 5)) X(rp_set_field(w, victim, Health, cry, "ouch")) \
    X(rp_get_field(w, victim, Health, hp, &(int32_t){0})) \
    X(rp_set_element(w, victim, Health, wounds, 1, 5)) \
    X(rp_get_element(w, victim, Health, wounds, 1, &(int32_t){0})) \
    X(rp_accessor_bind(w, HEALTH, "?", &(rp_accessor){0})) \
    X(rp_accessor_get(w, victim, &hp, NUMBER)) X(rp_accessor_set(w, victim, &hp, NUMBER)) \
    X(rp_get_field_by_name(w, victim, "health", "hp", NUMBER)) \
    X(rp_set_field_by_name(w, victim, "health", "hp", NUMBER)) \
    X(loop_over(w)) X(rp_query_begin(w, TERMS, &(rp_query){0})) X(rp_query_count(w, TERMS)) \
    X(rp_position(w, victim)) X(rp_rotation(w, victim)) X(rp_scale(w, victim)) \
    X(rp_rotation_euler(w, victim)) X(rp_global_matrix(w, victim)) \
    X(rp_global_position(w, victim)) X(rp_global_rotation(w, victim)) \
    X(rp_set_position(w, victim, SOMEWHERE)) X(rp_set_scale(w, victim, SOMEWHERE)) \
    X(rp_set_rotation(w, victim, (rp_quat){1, 0, 0, 0})) \
    X(rp_set_rotation_euler(w, victim, SOMEWHERE)) \
    X(rp_world_hash(w)) X(rp_world_snapshot(w)) X(rp_world_restore(w, snapshot)) \
    X(rp_world_fork(w)) X(rp_world_destroy(w)) X(rp_world_setup(w)) X(rp_world_step(w)) \
    X(rp_world_step_by(w, 1)) X(rp_batch_begin(w)) X(rp_batch_end(w)) X(rp_set_paused(w, true)) \
    X(rp_world_suspend(w)) X(rp_world_resume(w)) X(rp_world_error(w)) X(rp_world_get_stats(w)) \
    X(rp_world_fail(w, RP_USER_ERROR, "no")) X(rp_world_log(w, RP_LOG_ERROR, "no")) \
    X(rp_get_resource(w, Score)) X(rp_read_resource(w, Score)) \
    X(rp_give_input(w, 0, Pad, (Pad){1})) X(rp_issue(w, 0, Cheat, (Cheat){0})) \
    X(rp_issue_json(w, 0, "cheat", "{}")) X(rp_reject(w, "no")) X(rp_world_run_bots(w)) \
    X(rp_send(w, victim, Ping, (Ping){0})) X(rp_publish(w, Ping, (Ping){0})) \
    X(rp_cancel(w, (rp_delivery){.to = victim}, Ping)) X(rp_emit(w, 1, Flash, (Flash){0})) \
    X(rp_world_listen(w, NULL)) X(rp_world_stop_listening(w, NULL)) X(rp_world_set_profiler(w, NULL, NULL)) \
    X(rp_subsystem(w, Radio)) X(rp_find_subsystem(w, Radio)) X(rp_provide(w, Radio, &radio, NULL)) \
    X(rp_service(w, Radio)) X(rp_when_provided(w, Radio, ignore, NULL)) \
    X(rp_world_ref_create(w)) X(rp_set_current_world(w)) \
    X(rp_spawn_row(w, Gnat, NULL, (Gnat){{4, 5, 6}})) X(rp_retire_row(w, Gnat, 0)) \
    X(rp_clear_rows(w, Gnat)) X(rp_get_row(w, Gnat, 0, &(Gnat){{0}})) \
    X(rp_set_row(w, Gnat, 0, (Gnat){{4, 5, 6}})) \
    X(rp_read_columns(w, Gnat)) X(rp_get_columns(w, Gnat)) \
    X(rp_swarm_read_column(w, RP_COMPONENT_OF(Gnat), "position")) \
    X(rp_swarm_get_column(w, RP_COMPONENT_OF(Gnat), "position")) \
    X(rp_find_in_sphere(w, SOMEWHERE, 9, NULL, HIT)) X(rp_find_nearest(w, SOMEWHERE, 9, NULL, HIT)) \
    X(rp_find_in_box(w, SOMEWHERE, SOMEWHERE, NULL, HIT)) \
    X(rp_find_on_segment(w, SOMEWHERE, SOMEWHERE, 9, NULL, HIT)) \
    X(rp_snapshot_actors(w, &(rp_actor_record){0}, 1)) \
    X(rp_scene_load(w, "missing.json", NULL)) X(rp_scene_load_text(w, "{}", 2, NULL)) \
    X(rp_scene_save(w, "missing/scene.json")) X(rp_world_dump(w, "missing/dump.json")) \
    X(rp_scene_save_text(w, &(char *){0}, &(size_t){0})) \
    X(rp_world_dump_text(w, &(char *){0}, &(size_t){0}))

#define HARMLESS(X) \
    X(sink = rp_alive(w, victim)) X(rp_type_of(w, victim)) X(rp_id(w, victim)) \
    X(rp_actor_parse(w, "1v1", &(rp_actor){0})) X(rp_find_next(w, victim)) \
    X(rp_find_named(w, "old", RP_NULL_ACTOR)) X(rp_find_tagged(w, "old", RP_NULL_ACTOR)) \
    X(rp_find_of_type(w, RP_ACTOR_TYPE_OF(Unit), victim)) X(rp_name(w, victim)) \
    X(rp_has_tag(w, victim, "old")) X(rp_tag_at(w, victim, 0)) X(rp_active(w, victim)) \
    X(rp_effectively_active(w, victim)) X(rp_layer(w, victim)) X(rp_layer_presented(w, 1)) \
    X(rp_parent(w, victim)) X(rp_first_child(w, other)) X(rp_next_sibling(w, victim)) \
    X(rp_pawn_of(w, victim)) X(rp_controller_of(w, victim)) \
    X(rp_list_components(w, victim, (const rp_component *[4]){0}, 4)) \
    X(rp_accessor_bind(w, HEALTH, "hp", &(rp_accessor){0})) X(rp_paused(w)) X(rp_world_tick(w)) \
    X(rp_world_game(w)) X(rp_world_allocator(w)) X(rp_world_user_data(w)) \
    X(rp_string_text(w, rp_string_intern(w, "fresh"))) X(rp_input(w, 0, Pad)) \
    X(rp_row_count(w, Gnat)) X(rp_row_extent(w, Gnat)) X(rp_row_alive(w, Gnat, 0)) \
    X(rp_next_row(w, Gnat, 0)) \
    X(rp_world_result(w, 0)) X(rp_ensure_current_world(NULL, NULL, NULL))
// clang-format on

#define AS_TEXT(...) #__VA_ARGS__,
#define AS_CASE(...)                                                                               \
    if (number-- == 0) {                                                                           \
        (void)(__VA_ARGS__);                                                                       \
    }

static const char *const caught[] = {CAUGHT(AS_TEXT)}, *const harmless[] = {HARMLESS(AS_TEXT)};

// NOLINTBEGIN(readability-function-*): each is a table.
static void make_caught_call(rp_job *job UNUSED, rp_world *w, size_t number) {
    CAUGHT(AS_CASE)
}

static void make_harmless_call(rp_job *job UNUSED, rp_world *w, size_t number) {
    HARMLESS(AS_CASE)
}
// NOLINTEND(readability-function-*)

static void raise_a_fault(rp_job *job UNUSED, rp_world *world, size_t number UNUSED) {
    rp_fault(world, "on purpose");
}

static void do_nothing(rp_job *job UNUSED, rp_world *world UNUSED, size_t number UNUSED) {}

typedef void attempt(rp_job *job, rp_world *world, size_t number);
static attempt *attempted;
static size_t attempted_number;

RP_SYSTEM(meddle, RP_WRITE(Health, health), RP_WRITE(rp_transform, transform)) {
    health->hp++;
    transform->position.x++;
    if (actor.index % 64 == 5) {
        attempted(job, rp_current_world(), attempted_number);
    }
}

RP_DEFINE_GAME(.update = RP_LIST(meddle));

// The hash after two ticks in which the system makes the attempt.
static uint64_t outcome_of(attempt *function, size_t number, size_t threading) {
    rp_world_options options = threadings[threading];
    options.fault_policy = RP_FAULT_DISABLES;
    set_up_bare(&(void *){0});
    rp_world *world = world_with(NULL, options);
    rp_actor units[UNIT_COUNT];
    assert_ok(rp_spawn_many(world, Unit, UNIT_COUNT, units));
    other = units[1];
    victim = child_of(world, other, named(world, units[100], "old"));
    assert_ok(rp_add_tag(world, victim, "old"));
    assert_ok(rp_spawn_row(world, Gnat, NULL, (Gnat){{1, 2, 3}}));
    hp = rp_accessor_of(world, Health, hp);
    snapshot = rp_world_snapshot(world);
    attempted = function;
    attempted_number = number;
    step_times(world, 2);
    uint64_t hash = rp_world_hash(world);
    rp_snapshot_release(snapshot);
    rp_world_destroy(world);
    assert_int_equal(heap.live_bytes, 0);
    return hash;
}

// Checks each call on the stepping thread and on workers. A null `report` means an empty log.
static void check_calls(attempt *function, const char *const *calls, size_t count, uint64_t hash,
                        const char *report) {
    int wrong = 0;
    for (size_t i = 0; i < count * 2; i++) {
        bool same = outcome_of(function, i / 2, i % 2 ? A_THREAD_EACH : 0) == hash;
        if (!same || strchr(logged(), '\n') || (report ? !strstr(logged(), report) : *logged())) {
            print_error("%s left %s world, and logged: %s\n", calls[i / 2],
                        same ? "the same" : "another", logged());
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

static void a_call_that_changes_the_world_or_reads_a_value_is_a_fault(void **state UNUSED) {
    uint64_t hash = outcome_of(raise_a_fault, 0, A_THREAD_EACH);
    assert_string_equal(logged(), "tick 1: system meddle: on purpose");
    check_calls(make_caught_call, caught, sizeof caught / sizeof *caught, hash,
                "tick 1: system meddle calls the world");
}

static void a_call_that_reads_what_cannot_change_is_harmless(void **state UNUSED) {
    check_calls(make_harmless_call, harmless, sizeof harmless / sizeof *harmless,
                outcome_of(do_nothing, 0, 0), NULL);
}

static void write_undeclared(rp_job *job, rp_world *world UNUSED, size_t number UNUSED) {
    if (rp_job_get_resource(job, Score)->points++ != 0) {
        rp_queue_despawn(job, victim);
    }
}

static void each_worker_gets_its_own_stand_in_for_an_undeclared_resource(void **state UNUSED) {
    check_calls(write_undeclared, (const char *[]){"rp_job_get_resource"}, 1,
                outcome_of(raise_a_fault, 0, 0), "which it did not declare");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(a_call_that_changes_the_world_or_reads_a_value_is_a_fault),
        BARE_TEST(a_call_that_reads_what_cannot_change_is_harmless),
        BARE_TEST(each_worker_gets_its_own_stand_in_for_an_undeclared_resource),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
