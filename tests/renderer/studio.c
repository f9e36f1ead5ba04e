// One context and one renderer serve every test, so that each shader is compiled once.
#include "studio.h"

#include "player/gl/offscreen.h"
#include "player/gl/projection.h"

#include <math.h>

static rp_vertex vertices[24];
static uint32_t indices[36];
static rp_offscreen *offscreen;
static rp_vertex flat[4];

rp_renderer *renderer;
const rp_geometry *const cube = &(const rp_geometry){1, vertices, indices, 24, 36};
const rp_geometry *const square = &(const rp_geometry){2, flat, indices, 4, 6};
const rp_color white = {1, 1, 1, 1}, red = {1, 0, 0, 1}, green = {0, 1, 0, 1}, blue = {0, 0, 1, 1};

static void make_face(rp_vertex corners[4], rp_vec3 normal, float lift) {
    rp_affine frame = rp_frame_looking(rp_vec3_scale(normal, lift), rp_vec3_scale(normal, -1));
    for (int i = 0; i < 4; i++) {
        rp_vec2 uv = {i & 1 ? 1 : 0, i & 2 ? 1 : 0};
        corners[i] =
            (rp_vertex){.position = rp_affine_point(frame, (rp_vec3){uv.x - 0.5f, 0.5f - uv.y, 0}),
                        .normal = normal,
                        .uv = uv,
                        .color = {255, 255, 255, 255}};
    }
}

bool open_studio(void) {
    const rp_vec3 normals[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const uint32_t order[] = {0, 2, 1, 1, 2, 3};
    for (uint32_t i = 0; i < 6; i++)
        make_face(&vertices[4 * i], normals[i], 0.5f);
    for (uint32_t i = 0; i < 36; i++)
        indices[i] = i / 6 * 4 + order[i % 6];
    make_face(flat, normals[2], 0);
    rp_error error = {0};
    offscreen = rp_offscreen_create(&error);
    renderer = offscreen ? rp_renderer_create(RP_QUALITY_HIGH, &error) : NULL;
    if (!renderer)
        print_error("%s\n", error.message);
    return renderer != NULL;
}

void close_studio(void) {
    rp_renderer_destroy(renderer);
    rp_offscreen_destroy(offscreen);
}

int clear_studio(void **state) {
    static studio set;
    set = (studio){.picture = {.width = SIDE,
                               .height = SIDE,
                               .viewpoint = {.projection = RP_PROJECTION_ORTHOGRAPHIC,
                                             .field_of_view = 45,
                                             .height = 8,
                                             .near_plane = 0.1f,
                                             .far_plane = 1000},
                               .tint = {1, 1, 1},
                               .exposure = 1,
                               .bounds = {{-4, 0, -4}, {4, 4, 4}},
                               .batches = set.batches}};
    look(&set, (rp_vec3){0, 10, 0}, (rp_vec3){0, 0, 0});
    *state = &set;
    return 0;
}

rp_affine box(float x, float y, float z, float width, float height, float depth) {
    return rp_box_at((rp_vec3){x, y, z}, (rp_vec3){width, height, depth});
}

rp_image image_of(uint32_t width, uint32_t height, const void *pixels) {
    static rp_content_number last = 1000;
    return (rp_image){++last, width, height, pixels, .crisp = true};
}

thing add(studio *set, const rp_geometry *geometry, rp_affine matrix, rp_color color) {
    size_t index = set->picture.batch_count++;
    assert_true(index < MAX_THINGS);
    thing added = {&set->batches[index], set->instances[index]};
    *added.instance = (rp_instance){matrix, color, {0, 0, 1, 1}, .roughness = 1};
    *added.batch = (rp_batch){geometry, NULL, added.instance, 1, 1, .casts_shadows = true};
    return added;
}

thing add_unlit(studio *set, const rp_geometry *geometry, rp_affine matrix, rp_color color) {
    thing added = add(set, geometry, matrix, color);
    added.batch->unlit = true;
    return added;
}

thing add_floor(studio *set) {
    return add(set, square, box(0, 0, 0, 8, 1, 8), white);
}

rp_lamp *add_lamp(studio *set, rp_light_kind kind, rp_vec3 position) {
    rp_lamp *lamp = &set->picture.lamps[set->picture.lamp_count++];
    rp_vec3 direction = rp_vec3_normalize(rp_vec3_scale(position, -1));
    *lamp = (rp_lamp){kind, false, position, direction, {1, 1, 1}, 10, 0.8f, 0.7f};
    return lamp;
}

void look(studio *set, rp_vec3 from, rp_vec3 at) {
    set->picture.viewpoint.matrix = rp_frame_looking(from, rp_vec3_sub(at, from));
}

void draw(studio *set) {
    rp_error error;
    if (rp_renderer_draw(renderer, &set->picture, &set->counts, &error))
        fail_msg("%s", error.message);
    rp_renderer_read(renderer, &set->pixels[0][0][0]);
}

rgb pixel(const studio *set, int x, int y) {
    assert_in_range(x, 0, SIDE - 1);
    assert_in_range(y, 0, SIDE - 1);
    const uint8_t *found = set->pixels[y][x];
    assert_int_equal(found[3], 255);
    return (rgb){found[0], found[1], found[2]};
}

rgb seen(const studio *set, float x, float y, float z) {
    const rp_viewpoint *eye = &set->picture.viewpoint;
    rp_vec3 to = rp_vec3_sub((rp_vec3){x, y, z}, eye->matrix.origin);
    float height =
        eye->projection == RP_PROJECTION_ORTHOGRAPHIC
            ? eye->height
            : -2 * rp_vec3_dot(to, eye->matrix.z) * tanf(eye->field_of_view * RP_PI / 360);
    return pixel(set, (int)(SIDE * (0.5f + rp_vec3_dot(to, eye->matrix.x) / height)),
                 (int)(SIDE * (0.5f - rp_vec3_dot(to, eye->matrix.y) / height)));
}
