// The files of clips and graphs, and their stored forms: broken, damaged and old ones.
#include "models.h"
#include "stage.h"

#define KEPT REPRISE_SOURCE_DIR "/tests/animation/version_1"
#define TRACK(field, keys) "{\"tracks\": [{\"field\": \"" field "\",\n\"keys\": [" keys "]}]}"
#define KEY(time, value) "{\"time\": " #time ", \"value\": " #value "}"
#define GRAPH(rest) "{\"start\": \"a\", \"states\": {\"a\": {\"clip\": \"good.json\"}},\n" rest "}"

typedef struct refusal {
    const char *json, *place, *cause;
} refusal;

static void assert_refusals(rp_world *world, rp_status (*load)(rp_world *, const char *),
                            const refusal *cases) {
    uint64_t hash = rp_world_hash(world);
    for (; cases->json; cases++) {
        put("bad.json", cases->json);
        assert_int_not_equal(load(world, "bad.json"), RP_OK);
        assert_mentions(rp_world_error(world), cases->place, cases->cause);
        assert_int_equal(rp_world_hash(world), hash);
    }
}

static void a_broken_clip_is_refused_with_the_place_and_the_cause(void **state) {
    static const refusal cases[] = {
        {"{", "bad.json:1:", ""},
        {"[]", "bad.json:1:1", "expected an object"},
        {"{\"version\": 2, \"novel\": 1}", "bad.json:1:13", "version 2"},
        {"{\"track\": []}", "bad.json:1:2", "did you mean \"tracks\""},
        {"{\"tracks\": {}}", "bad.json:1:12", "must be a list"},
        {"{\"duration\": -1}", "bad.json:1:14", "out of range"},
        {"{\"duration\": 1, \"events\": [{\"time\": 2, \"name\": \"a\"}]}", ":1:37",
         "past the clip's"},
        {"{\"events\": [{\"time\": 2}]}", "bad.json:1:13", "\"name\" is missing"},
        {"{\"skeleton\": \"gone.glb#Walk\"}", "bad.json:1:14", "gone.glb"},
        {TRACK("level", KEY(0, 1)), "bad.json:1:23", "a component and its field"},
        {TRACK("dial.level", KEY(0, 1)), "bad.json:1:23", "no component \"dial\""},
        {TRACK("dials.levl", KEY(0, 1)), "bad.json:1:23", "did you mean"},
        {TRACK("dials.label", KEY(0, 1)), "bad.json:1:23", "needs a number"},
        {TRACK("dials.level", ""), "bad.json:1:13", "at least one key"},
        {TRACK("dials.share", KEY(0, 2)), "bad.json:2:31", "not from 0 to 1"},
        {TRACK("dials.level", KEY(0, 1e99)), "bad.json:2:31", "does not fit"},
        {TRACK("dials.level", KEY(0, NaN)), "bad.json:2:31", "must be finite"},
        {TRACK("dials.level", KEY(1, 0) "," KEY(1, 0)), "bad.json:2:34", "must be later"},
        {TRACK("transform.rotation", "{\"time\": 0, \"value\": [0, 0, 0, 0]}"), "bad.json:2:31",
         "all zero"},
        {0}};
    assert_refusals(*state, rp_animation_load_clip, cases);
}

static void a_broken_graph_is_refused_and_loads_none_of_its_clips(void **state) {
    static const refusal cases[] = {
        {"{}", "bad.json:1:1", "from 1 to 256 states"},
        {"{\"states\": {\"a\": {\"clip\": \"good.json\"}}}", "bad.json:1:1",
         "\"start\" is missing"},
        {"{\"start\": \"a\", \"states\": {\"a\": {\"clip\": \"worse.json\"}}}", ":1:41",
         "worse.json:1:14"},
        {GRAPH("\"transitions\": [{\"to\": \"b\"}]"), "bad.json:2:24", "has no \"b\""},
        {GRAPH("\"transitions\": [{\"to\": \"a\", \"when\": {\"p\": 1}}]"), ":2:43",
         "has no \"p\""},
        {GRAPH("\"parameters\": {\"p\": 0}, \"transitions\": [{\"to\": \"a\", "
               "\"when\": {\"p\": {\"abov\": 1}}}]"),
         "bad.json:2:", "did you mean \"above\""},
        {GRAPH("\"parameters\": {\"p\": \"fast\"}"), "bad.json:2:21", "or \"trigger\""},
        {GRAPH("\"parameters\": {\"p\": Infinity}"), "bad.json:2:21", "must be finite"},
        {0}};
    put("good.json", "{}");
    put("worse.json", "{\"duration\": \"long\"}");
    assert_refusals(*state, rp_animation_load_graph, cases);
}

static void what_a_scene_names_is_loaded_and_a_failure_names_the_actor(void **state) {
    rp_world *world = *state;
    static const char scene[] = "{\"actors\": [{\"id\": \"door\", \"components\": {\"animation\": "
                                "{\"clip\": \"open.json\", \"clips\": [\"shut.json\"]}}}]}";
    put("open.json", "{}");
    put("shut.json", "{\"duration\": true}");
    assert_ok(rp_scene_load_text(world, scene, sizeof scene - 1, NULL));
    assert_int_equal(rp_data_load_referenced(world, false), RP_BAD_INPUT);
    assert_mentions(rp_world_error(world), "shut.json:1:14", "\"duration\"", "\"door\"");
    put("shut.json", "{}");
    assert_ok(rp_data_load_referenced(world, false));
    assert_ok(rp_animation_play(world, rp_find(world, "door"), "shut.json"));
}

// The caller destroys the world, and then the library.
static rp_world *kept_world(const rp_world *model, rp_asset_library **kept) {
    *kept = rp_asset_library_create(KEPT, NULL, NULL);
    rp_world *world = world_of(NULL, rp_world_game(model), (rp_world_options){.assets = *kept});
    assert_ok(rp_animation_load_graph(world, "graph.json"));
    assert_ok(rp_mesh_load(world, "leg.gltf"));
    rp_actor actor = graph_puppet(world, "graph.json");
    step_times(world, 10);
    assert_ok(rp_animation_set_parameter(world, actor, "kick", 1));
    step_times(world, 3);
    take_notes();
    return world;
}

// The save is of a kept_world.
static void the_files_of_version_1_still_play(void **state) {
    rp_asset_library *kept;
    rp_world *worlds[] = {kept_world(*state, &kept), *state};
    assert_ok(rp_world_load(worlds[1], KEPT "/mid_fade.save", NULL));
    for (int i = 0; i < 2; i++) {
        rp_actor actor = rp_find_next(worlds[i], RP_NULL_ACTOR);
        rp_joint joints[2];
        step_times(worlds[i], 15);
        assert_notes("hit");
        assert_close(level(worlds[i], actor), 9);
        assert_int_equal(rp_animation_pose(worlds[i], actor, joints, 2), 2);
        assert_near(joints[1].matrix.origin, 0, 3, 0);
        assert_int_equal(rp_mesh_find(worlds[i], "leg.gltf").triangle_count, 1);
        step_times(worlds[i], 1);
        assert_string_equal(progress(worlds[i], actor).graph_state, "stand");
    }
    rp_world_destroy(worlds[0]);
    rp_asset_library_destroy(kept);
}

// Whether it was refused.
static bool play_damaged(rp_world *world, const char *path, const void *bytes, size_t size_bytes) {
    rp_actor actor = rp_find_next(world, RP_NULL_ACTOR);
    rp_joint joints[4];
    assert_ok(rp_data_store(world, path, bytes, size_bytes));
    rp_status status = RP_OK;
    for (int i = 0; i < 3 && !status; i++) {
        size_t count = rp_animation_pose(world, actor, joints, 4);
        for (int joint = 0; joint < 4 && (size_t)joint < count; joint++)
            assert_true(joints[joint].parent < joint);
        rp_animation_set_parameter(world, actor, "kick", 1);
        status = rp_world_step_by(world, RP_TIME_PER_SECOND / 5);
        take_notes();
    }
    assert_true(status == RP_OK || status == RP_FAULT);
    return status;
}

static void damaged_data_plays_or_faults(void **state) {
    static const uint32_t values[] = {UINT32_MAX, 0, 2, 0x7FF80000, 1000};
    const char *paths[] = {"graph.json", "clip.json"};
    rp_asset_library *kept;
    rp_world *sound = kept_world(*state, &kept), *world = sibling_of(sound);
    rp_snapshot *snapshot = rp_world_snapshot(sound);
    for (int i = 0; i < 2; i++) {
        rp_data data = rp_data_find(sound, paths[i]);
        uint32_t words[512];
        size_t refused = 0;
        assert_true(data.size_bytes <= sizeof words);
        for (size_t turn = 0; turn < data.size_bytes / 4 * 5; turn++) {
            memcpy(words, data.bytes, data.size_bytes);
            words[turn / 5] = values[turn % 5];
            assert_ok(rp_world_restore(world, snapshot));
            refused += play_damaged(world, paths[i], words, data.size_bytes);
        }
        assert_true(refused > 50);
        assert_ok(rp_world_restore(world, snapshot));
        assert_true(play_damaged(world, paths[i], data.bytes, data.size_bytes - 8));
        assert_mentions(rp_world_error(world), paths[i], "damaged");
    }
    rp_snapshot_release(snapshot);
    rp_world_destroy(world);
    rp_world_destroy(sound);
    rp_asset_library_destroy(kept);
}

static void damaged_times_are_kept_within_the_clip(void **state) {
    rp_world *world = *state;
    const int64_t times[] = {INT64_MIN, -1, 0, INT64_MAX};
    add_ramp(world, "up.json", 0, 60, "");
    rp_actor actor = puppet(world, "up.json");
    for (int i = 0; i < 128; i++) {
        assert_ok(rp_animation_cross_fade(world, actor, NULL, 1));
        rp_animation_state *inner = &rp_get(world, actor, rp_animation)->state;
        rp_animation_playback *playback = &inner->playbacks.items[inner->playbacks.count - 1];
        playback->placed = true;
        playback->time = times[i % 4];
        playback->fade = times[i / 4 % 4];
        playback->faded = times[i / 16 % 4];
        rp_get(world, actor, rp_animation)->speed = i < 64 ? 1 : -3e38f;
        step_times(world, 1);
        assert_true(level(world, actor) >= 0 && level(world, actor) <= 60);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(a_broken_clip_is_refused_with_the_place_and_the_cause),
        PROJECT_TEST(a_broken_graph_is_refused_and_loads_none_of_its_clips),
        PROJECT_TEST(what_a_scene_names_is_loaded_and_a_failure_names_the_actor),
        PROJECT_TEST(the_files_of_version_1_still_play),
        PROJECT_TEST(damaged_data_plays_or_faults),
        PROJECT_TEST(damaged_times_are_kept_within_the_clip)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
