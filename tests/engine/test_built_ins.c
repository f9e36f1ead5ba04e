// The built-in components are components like any other, and their verbs give cues.
#include "assets/project.h"

RP_COMPONENT(Flicker, RP_FIELD(float, rate));
RP_DEFINE_COMPONENT(Flicker, .name = "flicker", .required = RP_LIST(rp_light));
RP_DEFINE_ACTOR(Torch, .name = "torch", .components = RP_LIST(rp_light, rp_particle, rp_audio),
                .defaults = {RP_DEFAULT(rp_light, radius, 4)});

static void (*each_tick)(rp_world *world, rp_actor actor);

RP_MARKER(Cued);

static void act(Cued *self UNUSED, rp_world *world, rp_actor actor, const rp_tick *tick UNUSED) {
    each_tick(world, actor);
}

RP_DEFINE_COMPONENT(Cued, .update = act);

static const rp_component *const *const built_ins = RP_BUILT_INS;

static rp_world *world_with_all(void **state) {
    return world_from(state, (rp_game_options){.module = RP_THIS_MODULE, .offered = built_ins},
                      (rp_world_options){0});
}

static rp_status load(rp_world *world, const char *scene) {
    return rp_scene_load_text(world, scene, strlen(scene), NULL);
}

static void each_is_added_saved_and_removed_and_has_no_asset(void **state) {
    rp_world *world = world_with_all(state);
    rp_actor actor;
    assert_ok(rp_actor_spawn(world, NULL, &actor));
    for (const rp_component *const *each = built_ins; *each; each++)
        assert_ok(rp_add_by_name(world, actor, (*each)->name));
    step_times(world, 2);
    assert_string_equal(logged(), "");
    assert_int_equal(rp_read(world, actor, rp_render)->mesh.path.hash, 0);

    void *bytes;
    size_t size;
    rp_world *loaded_world = fresh_world(world);
    assert_ok(rp_world_save_bytes(world, &bytes, &size));
    assert_ok(rp_world_load_bytes(loaded_world, bytes, size, NULL));
    rp_release(rp_world_allocator(world), bytes, size);
    assert_int_equal(rp_world_hash(loaded_world), rp_world_hash(world));
    rp_world_destroy(loaded_world);

    for (const rp_component *const *each = built_ins; *each; each++) {
        assert_true(rp_component_has(world, actor, *each));
        assert_ok(rp_remove_by_name(world, actor, (*each)->name));
        assert_false(rp_component_has(world, actor, *each));
    }
}

static rp_status load_without_them(rp_world *world) {
    void *bytes;
    size_t size;
    assert_ok(rp_world_save_bytes(world, &bytes, &size));
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    rp_world *host = rp_world_create(game, NULL, NULL);
    rp_status status =
        rp_world_load_bytes(host, bytes, size, &(rp_load_options){.refuse_losses = true});
    assert_true(status || rp_world_hash(host) == rp_world_hash(world));
    rp_world_destroy(host);
    rp_game_destroy(game);
    rp_release(rp_world_allocator(world), bytes, size);
    return status;
}

static void a_save_needs_only_those_that_it_uses(void **state) {
    rp_world *world = world_with_all(state);
    rp_spawn(world, Torch);
    step_times(world, 1);
    assert_ok(load_without_them(world));
    char *dump;
    size_t size;
    assert_ok(rp_world_dump_text(world, &dump, &size));
    assert_null(strstr(dump, "physics"));
    rp_release(rp_world_allocator(world), dump, size + 1);
    rp_get_resource(world, rp_physics_settings)->planar = true;
    assert_int_equal(load_without_them(world), RP_WOULD_LOSE_DATA);
}

static void they_are_listed_in_types_and_required(void **state) {
    rp_world *world = *state;
    rp_actor torch = rp_spawn(world, Torch), bare;
    assert_true(rp_read(world, torch, rp_light)->radius == 4);
    assert_true(rp_read(world, torch, rp_light)->intensity == 1);
    assert_ok(rp_add(world, torch, Flicker));
    assert_int_not_equal(rp_remove(world, torch, rp_light), RP_OK);
    assert_ok(rp_actor_spawn(world, NULL, &bare));
    assert_int_not_equal(rp_add(world, bare, Flicker), RP_OK);
    assert_mentions(rp_world_error(world), "flicker", "light");
}

static void a_game_has_only_those_that_it_mentions(void **state) {
    assert_ok(load(*state, "{\"actors\": [{\"components\": {\"light\": {}}}]}"));
    assert_int_equal(load(*state, "{\"actors\": [{\"components\": {\"decal\": {}}}]}"),
                     RP_BAD_INPUT);
}

static void a_set_is_a_patch_and_zero_is_a_value(void **state) {
    rp_world *world = *state;
    assert_ok(load(world, "{\"actors\": [{\"id\": \"t\", \"type\": \"torch\", \"components\":"
                          " {\"light\": {\"intensity\": 0, \"kind\": \"spot\"}}}]}"));
    rp_actor torch = rp_find(world, "t");
    assert_ok(rp_set_field(world, torch, rp_light, softness, 0));
    const rp_light *light = rp_read(world, torch, rp_light);
    assert_true(light->intensity == 0 && light->softness == 0 && light->kind == RP_LIGHT_SPOT);
    assert_true(light->radius == 4 && light->angle == 45);
}

static void a_late_asset_does_not_reach_a_later_attachment(void **state) {
    rp_world *world = *state;
    put("assets/first.wav", "first");
    put("assets/second.wav", "second");
    rp_actor actor;
    assert_ok(rp_actor_spawn(world, NULL, &actor));
    assert_ok(
        rp_put(world, actor, rp_audio,
               (rp_audio){.clip = {rp_string_intern(world, "assets/first.wav")}, .pitch = 1}));
    rp_asset_request(world, "assets/first.wav");
    assert_ok(rp_remove(world, actor, rp_audio));
    assert_ok(rp_add(world, actor, rp_audio));
    uint64_t hash = rp_world_hash(world);
    assert_asset(world, "assets/first.wav", "first");
    assert_int_equal(rp_world_hash(world), hash);
    assert_int_equal(rp_read(world, actor, rp_audio)->clip.path.hash, 0);
}

static void hear(void *context UNUSED, rp_world *world, const rp_cue *cue) {
    const rp_particle_burst *burst = rp_cue_as(cue, rp_particle_burst);
    const rp_audio_shot *shot = rp_cue_as(cue, rp_audio_shot);
    if (burst)
        note("burst:%u@%g", burst->count, (double)burst->position.x);
    if (shot)
        note("%s:%g@%g", rp_string_text(world, shot->clip.path), (double)shot->volume,
             shot->positional ? (double)shot->position.x : -1.0);
}

static void explode(rp_world *world, rp_actor actor) {
    assert_ok(rp_particle_emit(world, actor, 12));
    assert_ok(rp_audio_play_once(world, actor, "bang", 0.5f));
    assert_ok(rp_audio_play_once(world, RP_NULL_ACTOR, "echo", 1));
    rp_despawn(world, actor);
}

static void bursts_and_shots_outlast_their_actor(void **state) {
    rp_world *world = *state;
    assert_ok(rp_world_listen(world, &(rp_cue_listener){.receive = hear}));
    rp_actor torch = rp_spawn(world, Torch);
    assert_ok(rp_set_position(world, torch, (rp_vec3){3, 0, 0}));
    assert_ok(rp_add(world, torch, Cued));
    each_tick = explode;
    step_times(world, 2);
    assert_notes("burst:12@3 bang:0.5@3 echo:1@-1");
}

static void a_sound_knows_when_it_began(void **state) {
    rp_world *world = *state;
    rp_actor torch = rp_spawn(world, Torch);
    for (int round = 0; round < 2; round++) {
        step_times(world, 3);
        assert_ok(rp_audio_play(world, torch));
        int64_t began = rp_world_tick(world)->time;
        step_times(world, 2);
        assert_ok(rp_set_field(world, torch, rp_audio, volume, 0.25f * (float)round));
        assert_true(rp_read(world, torch, rp_audio)->playing);
        assert_int_equal(rp_read(world, torch, rp_audio)->state.started, began);
    }
    assert_ok(rp_audio_stop(world, torch));
    assert_false(rp_read(world, torch, rp_audio)->playing);
}

static void a_verb_names_the_actor_that_lacks_its_component(void **state) {
    rp_world *world = *state;
    assert_ok(
        load(world, "{\"actors\": [{\"id\": \"rock\"}, {\"id\": \"t\", \"type\": \"torch\"}]}"));
    rp_actor rock = rp_find(world, "rock");
    assert_int_equal(rp_audio_play(world, rock), RP_NOT_PRESENT);
    assert_mentions(rp_world_error(world), "rock", "audio");
    assert_int_equal(rp_particle_emit(world, rock, 1), RP_NOT_PRESENT);
    assert_mentions(rp_world_error(world), "rock", "particle");
    assert_int_equal(rp_particle_emit(world, rp_find(world, "t"), 100001), RP_OVER_LIMIT);
    assert_int_equal(rp_audio_play_once(world, rock, "", 1), RP_INVALID_ARGUMENT);
    assert_int_equal(rp_audio_play_once(world, rock, "a", -1), RP_INVALID_ARGUMENT);
    rp_despawn(world, rock);
    assert_int_equal(rp_audio_stop(world, rock), RP_NOT_IN_WORLD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(each_is_added_saved_and_removed_and_has_no_asset),
        BARE_TEST(a_save_needs_only_those_that_it_uses),
        WORLD_TEST(they_are_listed_in_types_and_required),
        WORLD_TEST(a_game_has_only_those_that_it_mentions),
        WORLD_TEST(a_set_is_a_patch_and_zero_is_a_value),
        PROJECT_TEST(a_late_asset_does_not_reach_a_later_attachment),
        WORLD_TEST(bursts_and_shots_outlast_their_actor),
        WORLD_TEST(a_sound_knows_when_it_began),
        WORLD_TEST(a_verb_names_the_actor_that_lacks_its_component),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
