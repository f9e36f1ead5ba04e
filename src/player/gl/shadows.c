// Draws the shadow maps, which are squares on the layers of one depth texture. A sun has a layer
// for each of its views, a spot a quarter of one, and a point light a ninth for each face of a
// cube.
#include "player/gl/parts.h"

#include <math.h>

// Room around what a lamp lights, for the filter that softens shadows.
enum { MARGIN_TEXELS = 6 };

typedef struct view {
    rp_frustum frustum;
    GLint layer, x, y, size;
} view;

typedef struct plan {
    view views[RP_MAX_SHADOW_VIEWS];
    int view_count;
    GLint size, layer_count;
} plan;

static void plan_sun(plan *maps, const rp_picture *picture, const rp_lamp *lamp) {
    rp_frustum cascades[RP_MAX_CASCADES];
    int count = rp_gl_fit_sun(picture, lamp->direction, maps->size, cascades);
    for (int i = 0; i < count; i++)
        maps->views[maps->view_count++] =
            (view){cascades[i], maps->layer_count++, 0, 0, maps->size};
}

static rp_frustum lamp_frustum(const rp_lamp *lamp, rp_vec3 direction, float tangent, GLint size) {
    float half = tangent * (float)size / (float)(size - 2 * MARGIN_TEXELS);
    return (rp_frustum){rp_frame_looking(lamp->position, direction),
                        true,
                        {half, half},
                        fminf(lamp->radius / 200, 0.25f),
                        lamp->radius};
}

static void plan_spot(plan *maps, const rp_lamp *lamp) {
    GLint size = maps->size / 2;
    float tangent = fmaxf(tanf(acosf(lamp->outer_cosine)), 0.05f);
    maps->views[maps->view_count++] =
        (view){lamp_frustum(lamp, lamp->direction, tangent, size), maps->layer_count++, 0, 0, size};
}

static void plan_cube(plan *maps, const rp_lamp *lamp) {
    static const rp_vec3 faces[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                    {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    GLint size = maps->size / 3;
    for (int i = 0; i < 6; i++)
        maps->views[maps->view_count++] =
            (view){lamp_frustum(lamp, faces[i], 1, size), maps->layer_count, i % 3 * size,
                   i / 3 * size, size};
    maps->layer_count++;
}

static void plan_lamps(plan *maps, const rp_picture *picture, rp_gl_scene *scene, bool suns_only) {
    for (uint32_t i = 0, planned = 0; i < picture->lamp_count; i++) {
        const rp_lamp *lamp = &picture->lamps[i];
        bool sun = lamp->kind == RP_LIGHT_DIRECTIONAL;
        if (!lamp->shadows || (!sun && (suns_only || !(lamp->radius > 0))) ||
            planned++ >= RP_MAX_SHADOW_LIGHTS)
            continue;
        int first = maps->view_count;
        if (sun)
            plan_sun(maps, picture, lamp);
        else if (lamp->kind == RP_LIGHT_SPOT && lamp->outer_cosine > 0.5f)
            plan_spot(maps, lamp);
        else
            plan_cube(maps, lamp);
        scene->lamps[i].shadow = (rp_vec4){(float)first, (float)(maps->view_count - first), 0, 0};
    }
}

static void reserve_maps(rp_gl_layers *layers, const plan *maps) {
    if (!layers->texture)
        glGenTextures(1, &layers->texture);
    rp_gl_bind(RP_UNIT_SHADOWS, GL_TEXTURE_2D_ARRAY, layers->texture);
    if (layers->size == maps->size && layers->count >= maps->layer_count)
        return;
    layers->size = maps->size;
    layers->count = maps->layer_count;
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT32F, layers->size, layers->size,
                 layers->count, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    rp_gl_filter(GL_TEXTURE_2D_ARRAY, GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

static struct rp_gl_shadow_view describe_view(const view *map, const rp_matrix *to_clip,
                                              GLint layer_size) {
    float half = (float)map->size / 2;
    rp_vec3 centre = {(float)map->x + half, (float)map->y + half, 0.5f};
    rp_matrix to_texels = rp_matrix_of_affine(rp_box_at(centre, (rp_vec3){half, half, 0.5f}));
    return (struct rp_gl_shadow_view){
        rp_matrix_multiply(&to_texels, to_clip),
        {(float)map->layer, map->frustum.half_size.x / half, (float)layer_size, 0}};
}

static bool has_casters(const rp_picture *picture) {
    for (size_t i = 0; i < picture->batch_count; i++)
        if (picture->batches[i].casts_shadows)
            return true;
    return false;
}

uint32_t rp_gl_draw_shadows(rp_renderer *renderer, const rp_picture *picture) {
    // Maps grow with the picture, so that a shadow's edge is always a few pixels wide.
    plan maps = {.size = picture->height >= 600 ? 2048 : picture->height >= 200 ? 1024 : 512};
    if (renderer->low)
        maps.size = 512;
    if (has_casters(picture))
        plan_lamps(&maps, picture, &renderer->scene, renderer->low);
    if (!maps.view_count)
        return 0;
    reserve_maps(&renderer->shadow_maps, &maps);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_framebuffer);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    uint32_t calls = 0;
    for (int i = 0; i < maps.view_count; i++) {
        const view *map = &maps.views[i];
        if (!map->x && !map->y) {
            glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                                      renderer->shadow_maps.texture, 0, map->layer);
            glClear(GL_DEPTH_BUFFER_BIT);
        }
        bool sun = !map->frustum.perspective;
        rp_gl_pass pass = {.kind = sun ? RP_PASS_SUN_SHADOW : RP_PASS_LAMP_SHADOW,
                           .to_clip = rp_frustum_matrix(&map->frustum)};
        renderer->scene.shadow_views[i] = describe_view(map, &pass.to_clip, maps.size);
        glViewport(map->x, map->y, map->size, map->size);
        rp_gl_enable(GL_DEPTH_CLAMP, sun);
        calls += rp_gl_draw_batches(renderer, picture, &pass);
    }
    glDisable(GL_DEPTH_CLAMP);
    return calls;
}
