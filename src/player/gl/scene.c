// What the shaders know of a picture besides its batches: the camera, lamps, stamps and fogs.
// The picture is cut into cells, each with a mask of the lamps and stamps that may reach into it.
#include "player/gl/parts.h"

#include <math.h>

// The words of a cell. The stamps take two.
enum { PLAIN_LAMPS, SHADOW_LAMPS, STAMPS, CELL_WORDS = 4 };
_Static_assert(RP_MAX_LIGHTS <= 32 && RP_MAX_DECALS <= 64, "a cell has a bit for each");

typedef struct cells {
    uint32_t masks[RP_SCREEN_CELLS][RP_SCREEN_CELLS][CELL_WORDS];
    rp_matrix to_clip;
} cells;

// From -1 to 1 is the whole picture.
typedef struct area {
    rp_vec2 least, most;
} area;

static const area everywhere = {{-1, -1}, {1, 1}};

static struct rp_gl_lamp describe_lamp(const rp_lamp *lamp) {
    bool sun = lamp->kind == RP_LIGHT_DIRECTIONAL, spot = lamp->kind == RP_LIGHT_SPOT;
    float slope = spot ? 1 / fmaxf(lamp->inner_cosine - lamp->outer_cosine, 1e-4f) : 0;
    return (struct rp_gl_lamp){
        .position = rp_vec3_with(lamp->position, sun ? 0 : 1 / fmaxf(lamp->radius, 1e-4f)),
        .direction = rp_vec3_with(rp_vec3_normalize(lamp->direction), slope),
        .radiance = rp_vec3_with(lamp->radiance, spot ? -lamp->outer_cosine * slope : 1)};
}

// A box with no volume is described with no colour, and so has no effect.
static struct rp_gl_volume describe_volume(rp_affine box, rp_color color, rp_vec4 detail) {
    rp_affine into;
    if (!rp_affine_inverse(box, &into))
        return (struct rp_gl_volume){0};
    return (struct rp_gl_volume){{{into.x.x, into.y.x, into.z.x, into.origin.x},
                                  {into.x.y, into.y.y, into.z.y, into.origin.y},
                                  {into.x.z, into.y.z, into.z.z, into.origin.z}},
                                 color,
                                 detail};
}

void rp_gl_describe_scene(rp_renderer *renderer, const rp_picture *picture) {
    rp_gl_scene *scene = &renderer->scene;
    rp_frustum camera = rp_frustum_of_picture(picture);
    scene->eye = rp_vec3_with(camera.frame.origin, camera.perspective ? 1 : 0);
    scene->ahead = rp_vec3_with(rp_vec3_scale(camera.frame.z, -1), camera.far_plane);
    scene->across = rp_vec3_with(rp_vec3_scale(camera.frame.x, camera.half_size.x),
                                 (float)RP_SCREEN_CELLS / (float)renderer->targets.scene.width);
    scene->upward = rp_vec3_with(rp_vec3_scale(camera.frame.y, camera.half_size.y),
                                 (float)RP_SCREEN_CELLS / (float)renderer->targets.scene.height);
    scene->ambient = rp_vec3_with(picture->ambient, 0);
    scene->grade = rp_vec3_with(rp_vec3_scale(picture->tint, picture->exposure), 0);
    for (uint32_t i = 0; i < picture->lamp_count; i++)
        scene->lamps[i] = describe_lamp(&picture->lamps[i]);
    for (uint32_t i = 0; i < picture->stamp_count; i++) {
        const rp_stamp *stamp = &picture->stamps[i];
        rp_vec4 detail = rp_vec3_with(rp_vec3_normalize(stamp->matrix.y), -1);
        scene->stamps[i] = describe_volume(stamp->matrix, stamp->color, detail);
    }
    uint32_t fogs = 0;
    for (uint32_t i = 0; i < picture->fog_count; i++) {
        const rp_fog *fog = &picture->fogs[i];
        rp_vec4 detail = {fog->density * fog->color.a, 2 / fmaxf(fog->softness, 1e-4f), 0, 0};
        scene->fogs[fogs] = describe_volume(fog->matrix, fog->color, detail);
        fogs += scene->fogs[fogs].detail.x > 0;
    }
    scene->background = rp_vec3_with(picture->background, (float)fogs);
}

static area area_of_box(const cells *grid, rp_affine box) {
    rp_vec3 corners[8];
    rp_box_corners(box, corners);
    area covered = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    int behind = 0;
    for (int i = 0; i < 8; i++) {
        rp_vec4 clip = rp_matrix_point(&grid->to_clip, corners[i]);
        if (!(clip.w > 1e-4f)) {
            behind++;
            continue;
        }
        float x = clip.x / clip.w, y = clip.y / clip.w;
        covered = (area){{fminf(covered.least.x, x), fminf(covered.least.y, y)},
                         {fmaxf(covered.most.x, x), fmaxf(covered.most.y, y)}};
    }
    return behind && behind < 8 ? everywhere : covered;
}

static int cell_at(float place) {
    return (int)fminf(fmaxf((place + 1) / 2 * RP_SCREEN_CELLS, 0), RP_SCREEN_CELLS - 1);
}

// Returns whether any of it is in the picture.
static bool mark(cells *grid, area covered, uint32_t word, uint32_t bit) {
    if (covered.most.x < -1 || covered.most.y < -1 || covered.least.x > 1 || covered.least.y > 1)
        return false;
    int left = cell_at(covered.least.x), right = cell_at(covered.most.x);
    for (int y = cell_at(covered.least.y), top = cell_at(covered.most.y); y <= top; y++)
        for (int x = left; x <= right; x++)
            grid->masks[y][x][word] |= UINT32_C(1) << bit;
    return true;
}

static uint32_t mark_all(cells *grid, const rp_gl_scene *scene, const rp_picture *picture) {
    uint32_t features = 0;
    for (uint32_t i = 0; i < picture->lamp_count; i++) {
        const rp_lamp *lamp = &picture->lamps[i];
        float width = 2 * lamp->radius;
        area covered =
            lamp->kind == RP_LIGHT_DIRECTIONAL
                ? everywhere
                : area_of_box(grid, rp_box_at(lamp->position, (rp_vec3){width, width, width}));
        bool shadows = scene->lamps[i].shadow.y > 0;
        if (mark(grid, covered, shadows ? SHADOW_LAMPS : PLAIN_LAMPS, i) && shadows)
            features |= RP_GLSL_SHADOWS;
    }
    for (uint32_t i = 0; i < picture->stamp_count; i++)
        if (scene->stamps[i].color.a > 0 &&
            mark(grid, area_of_box(grid, picture->stamps[i].matrix), STAMPS + i / 32, i % 32))
            features |= RP_GLSL_STAMPS;
    return features;
}

uint32_t rp_gl_upload_scene(rp_renderer *renderer, const rp_picture *picture) {
    rp_frustum camera = rp_frustum_of_picture(picture);
    cells grid = {.to_clip = rp_frustum_matrix(&camera)};
    uint32_t features = mark_all(&grid, &renderer->scene, picture);
    rp_gl_bind(RP_UNIT_CELLS, GL_TEXTURE_2D, renderer->cell_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, RP_SCREEN_CELLS, RP_SCREEN_CELLS, 0,
                 GL_RGBA_INTEGER, GL_UNSIGNED_INT, grid.masks);
    rp_gl_filter(GL_TEXTURE_2D, GL_NEAREST, GL_NEAREST, GL_CLAMP_TO_EDGE);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->scene_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof renderer->scene, &renderer->scene, GL_STREAM_DRAW);
    return features | (renderer->scene.background.w > 0 ? RP_GLSL_FOG : 0);
}
