// Every call that an idle host can make on a recorded world: it is refused, or else it works as on
// any world and the replay still plays.
#include "world/support.h"

RP_COMPONENT(Health, RP_FIELD(int32_t, hp), RP_ARRAY(int32_t, wounds, 2), RP_FIELD(rp_string, cry));
RP_COMPONENT(Lamp, RP_FIELD(int32_t, glow), RP_FIELD(int32_t, naps, .unhashed = true));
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

static void wake(Lamp *self UNUSED, rp_world *world, rp_actor actor) {
    rp_require(world, actor, Lamp)->naps++;
}

static void bot(rp_world *world, uint32_t player) {
    rp_give_input(world, player, Pad, (Pad){9});
}

RP_DEFINE_COMPONENT(Health, .name = "health");
RP_DEFINE_COMPONENT(Lamp, .name = "lamp", .can_disable = true, .resume = wake);
RP_DEFINE_COMPONENT(Frozen, .name = "frozen");
RP_DEFINE_RESOURCE(Score);
RP_DEFINE_MESSAGE(Ping);
RP_DEFINE_CUE(Flash);
RP_DEFINE_INPUT(Pad);
RP_DEFINE_SWARM(Gnat, .capacity = 100);
RP_DEFINE_COMMAND(Cheat, .name = "cheat", .run = cheat);
RP_DEFINE_SUBSYSTEM(Radio, .lazy = true);
RP_DEFINE_ACTOR(Unit, .name = "unit", .components = RP_LIST(Health, Lamp));
RP_DEFINE_ACTOR(Rock, .name = "rock", .components = RP_LIST(Health));
RP_DEFINE_GAME(.bot = bot);

static rp_actor victim, other, rock;
static rp_accessor hp;
static rp_snapshot *snapshot;
static Radio radio;
static void *save, *part;
static size_t save_bytes, part_bytes;
static int cues;
static volatile uintptr_t sink;

static void ignore(void *context UNUSED, rp_world *world UNUSED, void *service UNUSED) {}
static void time_it(void *context UNUSED, const rp_timing *timing UNUSED) {}

static void count_cue(void *context UNUSED, rp_world *world UNUSED, const rp_cue *cue UNUSED) {
    cues++;
}

static void write_all(rp_world *world) {
    RP_FOR_EACH (world, unit, RP_WRITE(Health, health)) {
        health->hp = -1;
    }
}

static void read_all(rp_world *world) {
    RP_FOR_EACH (world, unit, RP_READ(Health, health)) {
        sink = (uintptr_t)health->hp;
    }
}

static void scribble(void *value) {
    if (value) {
        memset(value, 1, sizeof(int32_t));
    }
}

static void compare_with_fork(rp_world *world) {
    rp_world *fork = rp_world_fork(world);
    assert_ok(rp_world_diff(world, fork, NULL, &(uint64_t){0}));
    rp_world_destroy(fork);
}

#define HEALTH RP_COMPONENT_OF(Health)
#define NUMBER &rp__type_int32_t, &(int32_t){7}, sizeof(int32_t)
#define TERMS ((rp_term[]){{HEALTH, RP_ACCESS_READ}, {0}})
#define HIT &(rp_hit){0}, 1
#define SOMEWHERE ((rp_vec3){1, 2, 3})
#define LISTENER (&(rp_cue_listener){.receive = count_cue})

// clang-format off
#define REFUSED(X) \
    X(rp_spawn(w, Unit)) X(rp_spawn(w, Rock)) X(rp_spawn_empty(w)) X(rp_spawn_many(w, Rock, 70, NULL)) \
    X(rp_spawn_by_name(w, "unit", &(rp_actor){0})) X(rp_despawn(w, victim)) X(rp_despawn(w, rock)) \
    X(rp_despawn_many(w, 1, &rock)) \
    X(rp_set_name(w, victim, "new")) X(rp_add_tag(w, victim, "new")) \
    X(rp_remove_tag(w, victim, "old")) X(rp_set_active(w, victim, false)) \
    X(rp_set_layer(w, victim, 3)) X(rp_set_layer_presented(w, 0, false)) \
    X(rp_set_parent(w, victim, RP_NULL_ACTOR)) X(rp_set_parent_in_place(w, victim, RP_NULL_ACTOR)) \
    X(rp_possess(w, victim, other)) X(rp_possess(w, rock, RP_NULL_ACTOR)) \
    X(scribble(rp_get(w, victim, Health))) X(scribble(rp_require(w, victim, Health))) \
    X(rp_require(w, rock, Lamp)) X(scribble(rp_component_get(w, victim, HEALTH))) \
    X(scribble(rp_view_get(w, rp_view(victim, Health)))) \
    X(rp_add(w, victim, Frozen)) X(rp_remove(w, victim, Lamp)) X(rp_remove(w, rock, Health)) \
    X(rp_put(w, victim, Health, (Health){.hp = 3})) X(rp_set_enabled(w, victim, Lamp, false)) \
    X(rp_add_by_name(w, victim, "frozen")) X(rp_remove_by_name(w, victim, "lamp")) \
    X(rp_put_by_name(w, victim, "lamp", &(Lamp){4, 0}, sizeof(Lamp))) \
    X(rp_set_field(w, victim, Health, hp, 5)) X(rp_set_field(w, victim, Health, cry, "ouch")) \
    X(rp_set_element(w, victim, Health, wounds, 1, 5)) X(rp_accessor_set(w, victim, &hp, NUMBER)) \
    X(rp_set_field_by_name(w, victim, "health", "hp", NUMBER)) X(write_all(w)) \
    X(rp_set_position(w, victim, SOMEWHERE)) X(rp_set_scale(w, victim, SOMEWHERE)) \
    X(rp_set_rotation(w, victim, (rp_quat){1, 0, 0, 0})) \
    X(rp_set_rotation_euler(w, victim, SOMEWHERE)) \
    X(rp_world_restore(w, snapshot)) X(rp_world_setup(w)) X(rp_batch_begin(w)) \
    X(rp_set_paused(w, true)) X(rp_fault(w, "on purpose")) X(scribble(rp_get_resource(w, Score))) \
    X(rp_send(w, victim, Ping, (Ping){0})) X(rp_publish(w, Ping, (Ping){0})) \
    X(rp_cancel(w, (rp_delivery){.to = victim}, Ping)) X(rp_subsystem(w, Radio)) \
    X(rp_spawn_row(w, Gnat, NULL, (Gnat){{4, 5, 6}})) X(rp_retire_row(w, Gnat, 0)) \
    X(rp_clear_rows(w, Gnat)) X(rp_set_row(w, Gnat, 0, (Gnat){{4, 5, 6}})) \
    X(rp_get_columns(w, Gnat)) X(scribble(rp_swarm_get_column(w, RP_COMPONENT_OF(Gnat), "position"))) \
    X(rp_scene_load_text(w, "{\"actors\": [{}]}", 16, NULL)) \
    X(rp_world_load_bytes(w, save, save_bytes, NULL)) \
    X(rp_part_load_bytes(w, part, part_bytes, NULL, NULL)) X(rp_replay_seek(NULL, w, 0))

#define ALLOWED(X) \
    X(rp_world_step(w)) X(rp_world_step_by(w, 1)) X(rp_give_input(w, 0, Pad, (Pad){1})) \
    X(rp_issue(w, 0, Cheat, (Cheat){0})) X(rp_issue_json(w, 0, "cheat", "{}")) X(rp_world_run_bots(w)) \
    X(rp_world_hash(w)) X(rp_snapshot_release(rp_world_snapshot(w))) X(compare_with_fork(w)) \
    X(rp_world_save(w, "/dev/null")) X(rp_part_save(w, &(rp_part){.root = other}, "/dev/null")) \
    X(rp_world_dump(w, "/dev/null")) X(rp_scene_save(w, "/dev/null")) \
    X(rp_world_suspend(w)) X(rp_world_resume(w)) X(rp_world_listen(w, LISTENER)) \
    X(rp_world_stop_listening(w, LISTENER)) X(rp_world_set_profiler(w, time_it, NULL)) \
    X(rp_emit(w, 1, Flash, (Flash){0})) X(rp_string_intern(w, "fresh")) X(rp_record_status(w)) \
    X(rp_find(w, "e_cs0x1")) X(rp_find_tagged(w, "old", RP_NULL_ACTOR)) \
    X(sink = (uintptr_t)rp_read(w, victim, rp_transform)) X(sink = rp_has(w, victim, Health)) \
    X(rp_component_read(w, victim, HEALTH)) X(rp_enabled(w, victim, Lamp)) \
    X(rp_get_field(w, victim, Health, hp, &(int32_t){0})) X(rp_accessor_get(w, victim, &hp, NUMBER)) \
    X(rp_get_element(w, victim, Health, wounds, 1, &(int32_t){0})) \
    X(rp_get_field_by_name(w, victim, "health", "hp", NUMBER)) \
    X(read_all(w)) X(rp_query_count(w, TERMS)) X(rp_global_matrix(w, victim)) \
    X(rp_read_resource(w, Score)) X(rp_find_subsystem(w, Radio)) X(rp_provide(w, Radio, &radio, NULL)) \
    X(rp_when_provided(w, Radio, ignore, NULL)) X(rp_get_row(w, Gnat, 0, &(Gnat){{0}})) \
    X(rp_read_columns(w, Gnat)) X(rp_swarm_read_column(w, RP_COMPONENT_OF(Gnat), "position")) \
    X(rp_find_in_sphere(w, SOMEWHERE, 9, NULL, HIT)) X(rp_find_nearest(w, SOMEWHERE, 9, NULL, HIT)) \
    X(rp_find_in_box(w, SOMEWHERE, SOMEWHERE, NULL, HIT)) \
    X(rp_find_on_segment(w, SOMEWHERE, SOMEWHERE, 9, NULL, HIT)) \
    X(rp_snapshot_actors(w, &(rp_actor_record){0}, 1))
// clang-format on

#define AS_TEXT(...) #__VA_ARGS__,
#define AS_CASE(...)                                                                               \
    if (number-- == 0) {                                                                           \
        (void)(__VA_ARGS__);                                                                       \
    }

static const char *const refused[] = {REFUSED(AS_TEXT)}, *const allowed[] = {ALLOWED(AS_TEXT)};

// NOLINTBEGIN(readability-function-*): each is a table.
static void make_refused_call(rp_world *w, size_t number) {
    REFUSED(AS_CASE)
}

static void make_allowed_call(rp_world *w, size_t number) {
    ALLOWED(AS_CASE)
}
// NOLINTEND(readability-function-*)

static rp_world *populated_world(void) {
    set_up_bare(&(void *){0});
    rp_world *world = world_with(NULL, (rp_world_options){0});
    other = rp_spawn(world, Unit);
    victim = child_of(world, other, rp_spawn(world, Unit));
    assert_ok(rp_add_tag(world, victim, "old"));
    assert_ok(rp_spawn_row(world, Gnat, NULL, (Gnat){{1, 2, 3}}));
    hp = rp_accessor_of(world, Health, hp);
    snapshot = rp_world_snapshot(world);
    assert_ok(rp_world_save_bytes(world, &save, &save_bytes));
    assert_ok(rp_part_save_bytes(world, &(rp_part){.root = other}, &part, &part_bytes));
    // These open the inline paths, which the recording must close.
    rock = rp_spawn(world, Rock);
    assert_ok(rp_despawn(world, rp_spawn(world, Rock)));
    assert_ok(rp_add(world, rock, Frozen));
    assert_ok(rp_possess(world, rock, other));
    write_all(world);
    return world;
}

static void dispose_of(rp_world *world) {
    rp_release(rp_world_allocator(world), save, save_bytes);
    rp_release(rp_world_allocator(world), part, part_bytes);
    rp_snapshot_release(snapshot);
    rp_world_destroy(world);
    assert_int_equal(heap.live_bytes, 0);
}

static void each_change_is_refused_before_and_after_a_tick(void **state UNUSED) {
    int wrong = 0;
    for (size_t i = 0; i < sizeof refused / sizeof *refused * 2; i++) {
        rp_world *world = populated_world();
        assert_ok(rp_record_begin(world, "/dev/null", NULL));
        step_times(world, (int)(i % 2));
        uint64_t hash = rp_world_hash(world);
        make_refused_call(world, i / 2);
        if (rp_world_hash(world) != hash ||
            !strstr(rp_world_error(world), "issue a game command")) {
            print_error("%s: %s\n", refused[i / 2], rp_world_error(world));
            wrong++;
        }
        dispose_of(world);
    }
    assert_int_equal(wrong, 0);
}

static uint64_t hash_after_call(size_t number, bool recorded) {
    rp_world *world = populated_world();
    assert_ok(recorded ? rp_record_begin(world, REPLAY_PATH, NULL) : RP_OK);
    make_allowed_call(world, number);
    assert_string_equal(rp_world_error(world), "");
    assert_string_equal(logged(), "");
    assert_int_equal(rp_set_name(world, rock, ""), recorded ? RP_NOT_ALLOWED : RP_OK);
    step_times(world, 1);
    uint64_t hash = rp_world_hash(world);
    if (recorded) {
        assert_ok(rp_record_end(world));
        rp_replay *played = rp_replay_open(rp_world_game(world), REPLAY_PATH, NULL, NULL);
        assert_ok(rp_replay_seek(played, world, 0));
        while (rp_world_tick(world)->number < rp_replay_get_info(played)->last_tick) {
            assert_ok(rp_replay_step(played, world));
        }
        rp_replay_close(played);
    }
    dispose_of(world);
    return hash;
}

static void every_other_call_works_and_leaves_the_guard_up(void **state UNUSED) {
    for (size_t i = 0; i < sizeof allowed / sizeof *allowed; i++) {
        if (hash_after_call(i, true) != hash_after_call(i, false)) {
            fail_msg("%s left another world", allowed[i]);
        }
    }
}

static void the_hosts_cues_arrive_and_it_can_write_after_the_end(void **state) {
    rp_world *world = *state;
    assert_ok(rp_record_begin(world, "/dev/null", NULL));
    assert_ok(rp_world_listen(world, LISTENER));
    assert_ok(rp_emit(world, 1, Flash, (Flash){0}));
    cues = 0;
    step_times(world, 1);
    assert_int_equal(cues, 1);
    assert_ok(rp_record_end(world));
    rp_actor unit = rp_spawn(world, Unit);
    rp_require(world, unit, Health)->hp = 4;
    assert_int_equal(rp_require(world, unit, Health)->hp, 4);
}

static void a_recording_cannot_begin_in_a_batch(void **state) {
    assert_ok(rp_batch_begin(*state));
    assert_int_equal(rp_record_begin(*state, "/dev/null", NULL), RP_NOT_ALLOWED);
    assert_ok(rp_batch_end(*state));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(each_change_is_refused_before_and_after_a_tick),
        BARE_TEST(every_other_call_works_and_leaves_the_guard_up),
        WORLD_TEST(the_hosts_cues_arrive_and_it_can_write_after_the_end),
        WORLD_TEST(a_recording_cannot_begin_in_a_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
