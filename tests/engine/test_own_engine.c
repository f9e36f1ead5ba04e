// What lets a game write engine parts of its own: the hooks that it can set off, companions,
// `mid_update`, and fields that load their data.
#include "assets/project.h"

RP_COMPONENT(Shell, RP_FIELD(int32_t, hits));
RP_MARKER(Ear);
RP_COMPONENT(Bumper, RP_FIELD(rp_actor, target));
RP_COMPONENT(Sign, RP_FIELD(rp_asset, words, .load = rp_data_load_bytes),
             RP_FIELD(rp_asset, image));

static rp_status load_kit(rp_world *world, const char *path) {
    rp_status status = rp_data_load_bytes(world, path);
    return status ? status : rp_define_file(world, rp_data_find(world, path).bytes, NULL);
}

// Its file has the path of a prefab.
RP_COMPONENT(Kit, RP_FIELD(rp_asset, list, .load = load_kit));
typedef struct Mover {
    int unused;
} Mover;
RP_SUBSYSTEM(Mover);

static void hit(Shell *self, rp_world *world, rp_actor actor, const rp_collision *collision) {
    self->hits++;
    note("shell:%g", (double)collision->speed);
    rp_despawn(world, actor);
}

static void overhear(Ear *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED,
                     const rp_collision *collision UNUSED) {
    note("ear");
}

static void hear(Ear *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED,
                 const rp_animation_event *event) {
    note("%s", event->name);
}

static void bump(Bumper *self, rp_world *world, rp_actor actor, const rp_tick *tick UNUSED) {
    assert_ok(rp_notify_collision(world, self->target, &(rp_collision){actor, true, .speed = 2}));
    assert_ok(
        rp_notify_animation_event(world, self->target, &(rp_animation_event){.name = "step"}));
    assert_int_equal(rp_notify_collision(world, actor, NULL), RP_INVALID_ARGUMENT);
    note("update");
}

static void late(Bumper *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED,
                 const rp_tick *tick UNUSED) {
    note("late");
}

static rp_status wake(Bumper *self UNUSED, rp_world *world, rp_actor actor UNUSED,
                      const rp_scene_view *scene UNUSED) {
    return rp_subsystem(world, Mover) ? RP_OK : RP_USER_ERROR;
}

static void move(Mover *self UNUSED, rp_world *world UNUSED, const rp_tick *tick UNUSED) {
    note("mid");
}

RP_DEFINE_COMPONENT(Shell, .name = "shell", .on_collision = hit);
RP_DEFINE_COMPONENT(Ear, .on_collision = overhear, .on_animation_event = hear);
RP_DEFINE_SUBSYSTEM(Mover, .lazy = true, .mid_update = move);
RP_DEFINE_COMPONENT(Bumper, .name = "bumper", .awake = wake, .update = bump, .late_update = late,
                    .companions = RP_LIST(Mover));
RP_DEFINE_COMPONENT(Sign, .name = "sign");
RP_DEFINE_COMPONENT(Kit, .name = "kit");
RP_DEFINE_ACTOR(Snail, .components = RP_LIST(Shell, Ear));

static rp_actor bumper_at(rp_world *world, rp_actor target) {
    rp_actor actor;
    assert_ok(rp_actor_spawn(world, NULL, &actor));
    assert_ok(rp_put(world, actor, Bumper, (Bumper){target}));
    return actor;
}

static void news_reaches_each_component_of_a_living_actor(void **state) {
    rp_world *world = *state;
    rp_actor snail = rp_spawn(world, Snail);
    bumper_at(world, snail);
    step_times(world, 2);
    assert_notes("shell:2 ear step update mid late update mid late");
    assert_int_equal(rp_notify_collision(world, snail, &(rp_collision){0}), RP_NOT_ALLOWED);
}

static void a_companion_comes_with_its_component(void **state) {
    rp_world *world =
        world_from(state, (rp_game_options){.components = RP_LIST(Bumper)}, (rp_world_options){0});
    assert_null(rp_find_subsystem(world, Mover));
    bumper_at(world, RP_NULL_ACTOR);
    assert_non_null(rp_find_subsystem(world, Mover));
}

static void an_offer_yields_to_the_game_s_own_name(void **state) {
    static rp_component light = {.name = "light", .type = RP_TYPE(Shell)};
    rp_world *world =
        world_from(state,
                   (rp_game_options){.components = (const rp_component *[]){&light, 0},
                                     .offered = RP_LIST(rp_light, rp_camera)},
                   (rp_world_options){0});
    rp_actor actor;
    assert_ok(rp_actor_spawn(world, NULL, &actor));
    assert_ok(rp_add_by_name(world, actor, "light"));
    assert_ok(rp_add_by_name(world, actor, "camera"));
    assert_true(rp_component_has(world, actor, &light));
    assert_true(rp_has(world, actor, rp_camera));
}

static void put_sign(const char *path, const char *words) {
    char text[256];
    snprintf(text, sizeof text,
             "{\"actors\": [{\"id\": \"post\", \"components\":"
             " {\"sign\": {\"words\": \"%s\", \"image\": \"assets/absent.png\"}}}]}",
             words);
    put(path, text);
}

static void data_is_loaded_for_actors_and_definitions(void **state) {
    rp_world *world = *state;
    put("assets/stop", "stop");
    put("assets/go", "go");
    put_sign("scene.json", "assets/stop");
    put_sign("prefab.json", "assets/go");
    assert_ok(rp_scene_load(world, "scene.json", NULL));
    assert_ok(rp_define_file(world, "prefab.json", NULL));
    assert_ok(rp_data_load_referenced(world, false));
    assert_string_equal(rp_data_find(world, "assets/go").bytes, "go");

    put("assets/stop", "halt");
    assert_ok(rp_data_load_referenced(world, false));
    assert_string_equal(rp_data_find(world, "assets/stop").bytes, "stop");
    assert_ok(rp_data_load_referenced(world, true));
    assert_string_equal(rp_data_find(world, "assets/stop").bytes, "halt");

    assert_ok(rp_data_unload(world, "assets/go"));
    assert_ok(rp_data_load_referenced(world, false));
    assert_string_equal(rp_data_find(world, "assets/go").bytes, "go");
    put("assets/wait", "wait");
    put_sign("later.json", "assets/wait");
    assert_ok(rp_define_file(world, "later.json", NULL));
    assert_ok(rp_data_load_referenced(world, false));
    assert_string_equal(rp_data_find(world, "assets/wait").bytes, "wait");
}

static void what_a_load_defines_is_searched_by_the_next_call(void **state) {
    rp_world *world = *state;
    put("assets/go", "go");
    put("assets/kit", "prefab.json");
    put_sign("prefab.json", "assets/go");
    put("scene.json", "{\"actors\": [{\"components\": {\"kit\": {\"list\": \"assets/kit\"}}}]}");
    assert_ok(rp_scene_load(world, "scene.json", NULL));
    assert_ok(rp_data_load_referenced(world, false));
    assert_ok(rp_data_load_referenced(world, false));
    assert_non_null(rp_data_find(world, "assets/go").bytes);
}

static void a_search_that_runs_out_of_memory_says_so(void **state) {
    rp_world *world = *state;
    assert_ok(rp_data_load_referenced(world, false));
    put("assets/stop", "stop");
    put_sign("scene.json", "assets/stop");
    assert_ok(rp_scene_load(world, "scene.json", NULL));
    heap.exhausted = true;
    assert_int_equal(rp_data_load_referenced(world, false), RP_OUT_OF_MEMORY);
    heap.exhausted = false;
    assert_ok(rp_data_load_referenced(world, false));
    assert_string_equal(rp_data_find(world, "assets/stop").bytes, "stop");
}

static void missing_data_names_what_needs_it(void **state) {
    put_sign("scene.json", "assets/absent");
    assert_ok(rp_scene_load(*state, "scene.json", NULL));
    assert_int_not_equal(rp_data_load_referenced(*state, false), RP_OK);
    assert_mentions(rp_world_error(*state), "assets/absent", "sign.words", "post");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(news_reaches_each_component_of_a_living_actor),
        BARE_TEST(a_companion_comes_with_its_component),
        BARE_TEST(an_offer_yields_to_the_game_s_own_name),
        PROJECT_TEST(data_is_loaded_for_actors_and_definitions),
        PROJECT_TEST(what_a_load_defines_is_searched_by_the_next_call),
        PROJECT_TEST(a_search_that_runs_out_of_memory_says_so),
        PROJECT_TEST(missing_data_names_what_needs_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
