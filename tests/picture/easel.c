#include "easel.h"

#include <stb_image_write.h>

RP_DEFINE_SWARM(Mote, .name = "mote", .capacity = 100000, .position = "position");
RP_DEFINE_SWARM(Speck, .name = "speck", .capacity = 8, .position = "at");
RP_DEFINE_ACTOR(Everything,
                .components = RP_LIST(rp_animation, rp_camera, rp_decal, rp_fog_volume, rp_light,
                                      rp_particle, rp_render, rp_visual_zone));

rp_composer *composer;
rp_sight sight;
rp_actor eye, placed;
bool still_loading;
static int complaints;

rp_status __real_rp_asset_read(rp_world *world, const char *path, rp_asset_view *view);

rp_status __wrap_rp_asset_read(rp_world *world, const char *path, rp_asset_view *view) {
    *view = (rp_asset_view){.state = RP_ASSET_LOADING};
    return still_loading ? RP_OK : __real_rp_asset_read(world, path, view);
}

static void pass_cue(void *context UNUSED, rp_world *world, const rp_cue *cue) {
    rp_composer_cue(composer, world, cue);
}

static void pass_message(void *world, rp_log_level level, const char *message) {
    complaints++;
    rp_world_log(world, level, "%s", message);
}

int set_up_easel(void **state) {
    if (set_up_project(state))
        return -1;
    complaints = 0;
    still_loading = false;
    composer = rp_composer_create((rp_logger){pass_message, *state});
    sight = (rp_sight){*state, .width = SIDE, .height = SIDE, .wait = true};
    rp_camera *camera = place(rp_camera, 0, 0, 10);
    camera->projection = RP_PROJECTION_ORTHOGRAPHIC;
    camera->height = 8;
    camera->background = (rp_color){0, 0, 0, 1};
    eye = placed;
    return rp_world_listen(*state, &(rp_cue_listener){.receive = pass_cue}) ? -1 : 0;
}

int tear_down_easel(void **state) {
    rp_composer_destroy(composer);
    return tear_down_project(state);
}

static void assert_finite(const void *numbers, size_t size_bytes) {
    for (size_t i = 0; i < size_bytes / sizeof(float); i++)
        assert_true(isfinite(((const float *)numbers)[i]));
}

const rp_picture *compose(void) {
    uint64_t hash = rp_world_hash(sight.world);
    rp_world_fail(sight.world, RP_USER_ERROR, "an old error");
    const rp_picture *picture = rp_composer_compose(composer, &sight);
    assert_non_null(picture);
    assert_string_equal(rp_world_error(sight.world), "an old error");
    assert_int_equal(rp_world_hash(sight.world), hash);
    // The members that are not floats are small numbers, which are finite as floats too.
    assert_finite(&picture->viewpoint, offsetof(rp_picture, bounds) + sizeof(rp_bounds) -
                                           offsetof(rp_picture, viewpoint));
    for (const rp_batch *batch = picture->batches;
         batch && batch < picture->batches + picture->batch_count; batch++) {
        assert_finite(batch->instances, batch->count * sizeof(rp_instance));
        assert_finite(batch->offsets, batch->offset_count * sizeof(rp_vec3));
    }
    for (uint32_t i = 0; i < picture->lamp_count; i++)
        assert_finite(&picture->lamps[i].position, sizeof(rp_lamp) - offsetof(rp_lamp, position));
    for (uint32_t i = 0; i < picture->stamp_count; i++)
        assert_finite(&picture->stamps[i].matrix, sizeof(rp_affine));
    assert_finite(picture->fogs, picture->fog_count * sizeof(rp_fog));
    return picture;
}

void *place_component(const rp_component *component, rp_vec3 position) {
    placed = rp_spawn_empty(sight.world);
    assert_ok(rp_set_position(sight.world, placed, position));
    assert_ok(rp_component_add(sight.world, placed, component));
    return rp_component_get(sight.world, placed, component);
}

rp_render *place_shape(rp_render_shape shape, float x, float y, float z) {
    rp_render *render = place(rp_render, x, y, z);
    render->shape = shape;
    return render;
}

rp_string text_of(const char *text) {
    return rp_string_intern(sight.world, text);
}

rp_asset asset_of(const char *path) {
    return (rp_asset){text_of(path)};
}

void put_colors(const char *path) {
    static const uint8_t pixels[] = {255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255};
    assert_true(stbi_write_png(path, 2, 2, 3, pixels, 0));
}

void reload(void) {
    assert_true(rp_asset_library_refresh(library) > 0);
}

int message_count(void) {
    return complaints + report_count();
}

uint32_t visible_count(const rp_picture *picture) {
    uint32_t count = 0;
    for (size_t i = 0; i < picture->batch_count; i++)
        count += picture->batches[i].visible;
    return count;
}

// clang-format off
static const char skinned_model[] = JSON({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
    "nodes": [{"name": "body", "mesh": 0, "skin": 0}, {"name": "arm"}],
    "skins": [{"joints": [1], "inverseBindMatrices": 6}],
    "meshes": [{"primitives": [{"material": 0, "attributes":
        {"POSITION": 0, "TEXCOORD_0": 1, "WEIGHTS_0": 2, "JOINTS_0": 5}}]}],
    "materials": [{"doubleSided": true, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0},
        "baseColorFactor": [0.5, 1, 1, 1], "metallicFactor": 0.25, "roughnessFactor": 0.75}}],
    "textures": [{"source": 0}], "images": [{"bufferView": 1, "mimeType": "image/png"}],
    "buffers": [{"uri": "arm.bin", "byteLength": 236}, {"uri": "arm.png", "byteLength": %d}],
    "bufferViews": [{"buffer": 0, "byteLength": 236}, {"buffer": 1, "byteLength": %d}],
    "accessors": [
        {"bufferView": 0, "byteOffset": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
        {"bufferView": 0, "byteOffset": 60, "componentType": 5126, "count": 3, "type": "VEC4"},
        {"bufferView": 0, "byteOffset": 108, "componentType": 5126, "count": 2, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 116, "componentType": 5126, "count": 2, "type": "VEC4"},
        {"bufferView": 0, "byteOffset": 148, "componentType": 5123, "count": 3, "type": "VEC4"},
        {"bufferView": 0, "byteOffset": 172, "componentType": 5126, "count": 1, "type": "MAT4"}],
    "animations": [{"name": "Swing", "samplers": [{"input": 3, "output": 4}],
                    "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}]});

static const float skinned_floats[] = {
    0, 0, 0,  3, 0, 0,  3, 3, 0,
    0.75f, 0.25f,  0.75f, 0.25f,  0.75f, 0.25f,
    1, 0, 0, 0,  1, 0, 0, 0,  1, 0, 0, 0,
    0, 1,  0, 0, 0, 1,  0, 0, 0.70710678f, 0.70710678f,
    0, 0, 0, 0, 0, 0,
    1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, 0, 0, 1};
// clang-format on

void put_skinned_model(const char *path) {
    char text[4096];
    put_bytes("assets/arm.bin", skinned_floats, sizeof skinned_floats);
    put_colors("assets/arm.png");
    int size_bytes = (int)loaded(sight.world, "assets/arm.png").size_bytes;
    snprintf(text, sizeof text, skinned_model, size_bytes, size_bytes);
    put(path, text);
}
