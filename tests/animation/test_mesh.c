// Meshes from files and from code.
#include "models.h"
#include "stage.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char square[] =
    "mtllib gone.mtl\r\nv 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nv 0 1 0\r\nf 1 2 3 4\r\n";

static rp_vec3 corner(rp_mesh mesh, int index) {
    return mesh.vertices[mesh.indices[index]];
}

static void an_obj_is_cut_into_triangles_and_may_come_from_a_pack(void **state) {
    rp_world *world = *state;
    put_pack("models.zip", "assets/Square.OBJ", square);
    assert_ok(rp_pack_hold(world, "models.zip"));
    assert_ok(rp_mesh_load(world, "assets/Square.OBJ"));
    rp_mesh mesh = rp_mesh_find(world, "assets/Square.OBJ");
    assert_true(mesh.triangle_count == 2 && mesh.vertex_count == 4 && mesh.hash);
    assert_null(rp_mesh_find(world, "assets/other.obj").vertices);
}

static void nodes_place_their_triangles_and_a_mirror_keeps_them_facing_out(void **state) {
    rp_world *world = *state;
    put_glb("leg.glb", model_floats);
    assert_ok(rp_mesh_load(world, "leg.glb"));
    assert_near(corner(rp_mesh_find(world, "leg.glb"), 1), 3, 1, 0);

    put_bytes("my leg.bin", model_floats, sizeof model_floats);
    put_gltf("assets/leg.gltf", "../my%20leg.bin", "\"scale\": [-1, 1, 1],");
    assert_ok(rp_mesh_load(world, "assets/leg.gltf"));
    rp_mesh mesh = rp_mesh_find(world, "assets/leg.gltf");
    assert_near(corner(mesh, 1), -2, 2, 0);
    assert_near(corner(mesh, 2), -3, 1, 0);
}

static void a_buffer_that_is_missing_or_outside_the_project_is_refused(void **state) {
    rp_world *world = *state;
    put_bytes("../outside.bin", model_floats, sizeof model_floats);
    put_gltf("assets/leg.gltf", "../../outside.bin", "");
    assert_int_not_equal(rp_mesh_load(world, "assets/leg.gltf"), RP_OK);
    assert_mentions(rp_world_error(world), "assets/leg.gltf", "outside.bin");
    put_gltf("assets/leg.gltf", "gone.bin", "");
    assert_int_equal(rp_mesh_load(world, "assets/leg.gltf"), RP_IO_ERROR);
    assert_mentions(rp_world_error(world), "assets/leg.gltf", "gone.bin");
}

static void a_bad_file_is_refused_with_its_path_and_the_cause(void **state) {
    rp_world *world = *state;
    const char *cases[][3] = {
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "degenerate"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "not finite"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2\n", "no triangles"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "not a sound OBJ"},
        {"a.obj", "", "not a sound OBJ"},
        {"a.gltf", "{\"asset\": ", "not a sound glTF"},
        {"a.gltf", "{\"nodes\": [{\"children\": [0]}]}", "a cycle"},
        {"a.gltf", "{\"nodes\": [{}, {\"children\": [0]}, {\"children\": [0]}]}", "two parents"},
        {"a.gltf", "{\"nodes\": [{\"mesh\": 0, \"skin\": 0}], \"skins\": [{", "not a sound glTF"},
        {"a.glb", square, "not a sound glTF"},
        {"a.fbx", square, "must end in"}};
    uint64_t hash = rp_world_hash(world);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put(cases[i][0], cases[i][1]);
        assert_int_not_equal(rp_mesh_load(world, cases[i][0]), RP_OK);
        assert_mentions(rp_world_error(world), cases[i][0], cases[i][2]);
    }
    assert_int_equal(rp_world_hash(world), hash);
}

#define JSON(...) #__VA_ARGS__

// clang-format off
static const char gltf_with_parts[] = JSON({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "\"}]", "children": [1], "mesh": 0, "skin": 0}, {"name": "arm"}],
    "skins": [{%s}, {"joints": [1]}],
    "meshes": [{"primitives": [{"material": 0, "attributes": {"POSITION": 0 %s}}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}], "images": [{%s}],
    "animations": [{"samplers": [{"input": 1, %s}],
                    "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}],
    "buffers": [{"uri": "a.bin", "byteLength": 108}],
    "bufferViews": [{"buffer": 0, "byteLength": 108}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
        {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC4"},
        {"bufferView": 0, "componentType": 5123, "count": 3, "type": "VEC4"},
        {"bufferView": 0, "componentType": 5126, "count": 1, "type": "MAT4"},
        {"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC4"}]});

enum { SKIN, ATTRIBUTES, IMAGE, SAMPLER, PART_COUNT };

static const char *const sound_parts[PART_COUNT] = {
    JSON("joints": [1], "inverseBindMatrices": 4), JSON(, "JOINTS_0": 3, "WEIGHTS_0": 2),
    JSON("bufferView": 0, "mimeType": "image/png"), JSON("output": 2)};

static const struct {
    int part;
    const char *text, *cause; // It loads if there is no cause.
} other_parts[] = {
    {SKIN, JSON("joints": [1]), "skin 0 needs inverseBindMatrices"},
    {SKIN, JSON("joints": [0, 1], "inverseBindMatrices": 4), "one for each joint"},
    {ATTRIBUTES, JSON(, "JOINTS_0": 3, "WEIGHTS_0": 3), "mesh 0 has positions, normals"},
    {ATTRIBUTES, JSON(, "TEXCOORD_0": 3), "not floats"},
    {ATTRIBUTES, JSON(, "COLOR_0": 3), NULL},
    {ATTRIBUTES, JSON(, "COLOR_0": 5), "different lengths"},
    {ATTRIBUTES, JSON(, "JOINTS_0": 3, "WEIGHTS_0": 2, "WEIGHTS_1": 2), "more sets of weights"},
    {IMAGE, JSON("bufferView": 0, "mimeType": "png"), "image 0 has a media type"},
    {IMAGE, JSON("bufferView": 0, "mimeType": "image\/png"), NULL},
    {IMAGE, JSON("uri": "data:png;base64,AA/A"), "image 0 has a media type"},
    {IMAGE, JSON("uri": "data:image/png;base64,AAAA"), NULL},
    {IMAGE, JSON("uri": "a.png", "mimeType": "png"), NULL},
    {SAMPLER, JSON("output": 3), "animation 0 has keys that are not floats"},
    {SAMPLER, JSON("output": 2, "interpolation": "CUBICSPLINE"), "too few values"},
    {SAMPLER, JSON("output": 5, "interpolation": "CUBICSPLINE"), NULL}};
// clang-format on

static void what_assimp_would_misread_is_refused(void **state) {
    rp_world *world = *state;
    put_bytes("a.bin", model_floats, sizeof model_floats);
    for (size_t i = 0; i < sizeof other_parts / sizeof *other_parts; i++) {
        const char *parts[PART_COUNT];
        char text[2048];
        memcpy((void *)parts, (const void *)sound_parts, sizeof parts);
        parts[other_parts[i].part] = other_parts[i].text;
        snprintf(text, sizeof text, gltf_with_parts, parts[SKIN], parts[ATTRIBUTES], parts[IMAGE],
                 parts[SAMPLER]);
        put("a.gltf", text);
        assert_int_equal(rp_mesh_load(world, "a.gltf"),
                         other_parts[i].cause ? RP_BAD_INPUT : RP_OK);
        if (other_parts[i].cause)
            assert_mentions(rp_world_error(world), "a.gltf", other_parts[i].cause);
    }
}

// Its text lies 20 bytes in, after the headers of a GLB file.
static void put_chain(const char *path, int nodes) {
    char *bytes = malloc(200 + 40 * (size_t)nodes), *text = bytes + 20;
    int size = sprintf(text, "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, "
                             "\"scenes\": [{\"nodes\": [0]}], \"nodes\": [");
    for (int i = 1; i < nodes; i++)
        size += sprintf(text + size, "{\"name\": \"\\\"]\", \"children\": [%d]},", i);
    size += sprintf(text + size, "{}]}");
    const uint32_t headers[] = {0x46546C67, 2, (uint32_t)size + 20, (uint32_t)size, 0x4E4F534A};
    memcpy(bytes, headers, sizeof headers);
    size_t skipped = strstr(path, ".glb") ? 0 : sizeof headers;
    put_bytes(path, bytes + skipped, (size_t)size + sizeof headers - skipped);
    free(bytes);
}

static void deep_nesting_is_refused_before_it_can_overflow_the_stack(void **state) {
    rp_world *world = *state;
    const struct {
        const char *path;
        int nodes;
        const char *cause;
    } cases[] = {{"a.gltf", 100000, "nest more than 256 deep"},
                 {"a.glb", 100000, "nest more than 256 deep"},
                 {"a.gltf", 257, "nest more than 256 deep"},
                 {"a.gltf", 256, "no triangles"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put_chain(cases[i].path, cases[i].nodes);
        assert_int_equal(rp_mesh_load(world, cases[i].path), RP_BAD_INPUT);
        assert_mentions(rp_world_error(world), cases[i].path, cases[i].cause);
    }
    static char brackets[1000000] = "{\"extras\":";
    memset(brackets + strlen(brackets), '[', sizeof brackets - strlen(brackets));
    put_bytes("a.gltf", brackets, sizeof brackets);
    assert_int_equal(rp_mesh_load(world, "a.gltf"), RP_BAD_INPUT);
    assert_mentions(rp_world_error(world), "a.gltf", "JSON nests more than 256 deep");
}

static void a_mesh_from_code_loses_its_slivers_and_is_checked(void **state) {
    rp_world *world = *state;
    const rp_vec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const uint32_t indices[] = {0, 1, 1, 0, 1, 2, 0, 1, 3};
    assert_ok(rp_mesh_store(world, "made", &(rp_mesh){vertices, indices, 3, 2, 0}));
    assert_int_equal(rp_mesh_store(world, "made", &(rp_mesh){vertices, indices, 3, 3, 0}),
                     RP_BAD_INPUT);
    assert_mentions(rp_world_error(world), "made", "triangle 2", "its 3 vertices");
    assert_int_equal(rp_mesh_store(world, "made", &(rp_mesh){vertices, indices, 1, 1, 0}),
                     RP_BAD_INPUT);
    assert_mentions(rp_world_error(world), "its 1 vertex");
    rp_mesh mesh = rp_mesh_find(world, "made");
    assert_int_equal(mesh.triangle_count, 1);
    assert_near(corner(mesh, 2), 0, 1, 0);
}

static void damaged_data_is_no_mesh(void **state) {
    rp_world *world = *state;
    put("a.obj", square);
    assert_ok(rp_mesh_load(world, "a.obj"));
    rp_data data = rp_data_find(world, "a.obj");
    uint32_t words[22];
    assert_int_equal(data.size_bytes, sizeof words);
    memcpy(words, data.bytes, sizeof words);
    for (size_t i = 0; i < 22; i++) {
        uint32_t sound = words[i];
        words[i] = UINT32_MAX;
        assert_ok(rp_data_store(world, "a.obj", words, sizeof words));
        assert_null(rp_mesh_find(world, "a.obj").vertices);
        words[i] = sound;
        assert_ok(rp_data_store(world, "a.obj", words, i * sizeof *words));
        assert_null(rp_mesh_find(world, "a.obj").vertices);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(an_obj_is_cut_into_triangles_and_may_come_from_a_pack),
        PROJECT_TEST(nodes_place_their_triangles_and_a_mirror_keeps_them_facing_out),
        PROJECT_TEST(a_buffer_that_is_missing_or_outside_the_project_is_refused),
        PROJECT_TEST(a_bad_file_is_refused_with_its_path_and_the_cause),
        PROJECT_TEST(what_assimp_would_misread_is_refused),
        PROJECT_TEST(deep_nesting_is_refused_before_it_can_overflow_the_stack),
        PROJECT_TEST(a_mesh_from_code_loses_its_slivers_and_is_checked),
        PROJECT_TEST(damaged_data_is_no_mesh)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
