// The render component: each shape as instances.
#include "player/picture/images.h"
#include "player/picture/models.h"
#include "player/picture/shapes.h"
#include "player/picture/text.h"
#include "player/picture/tiles.h"

#include <reprise/animation.h>
#include <reprise/swarm.h>

enum { SEVERAL = 32 };

// Beyond white, a glow keeps its hue and grows in proportion.
static rp_vec3 glow_of(const rp_composer *composer, rp_color glow) {
    float peak = rp_vec3_largest(rp_color_channels(glow));
    if (!(peak > 0))
        return (rp_vec3){0, 0, 0};
    peak = rp_within(peak, 1, 100);
    rp_color hue = {glow.r / peak, glow.g / peak, glow.b / peak, 1};
    return rp_vec3_scale(rp_linear_light(composer, hue), peak);
}

static void set_mesh(rp_look *look, const rp_shape_mesh *mesh) {
    look->geometry = &mesh->geometry;
    look->box = &mesh->box;
}

// With no light of the game's own, flat art keeps its colours.
static void make_flat(const rp_pass *pass, rp_look *look) {
    look->blend = RP_BLEND_ALPHA;
    look->two_sided = true;
    look->casts_shadows = false;
    look->unlit |= pass->default_light;
}

static void draw_placeholder(rp_pass *pass, rp_look *look, rp_instance *instance) {
    set_mesh(look, rp_primitive(pass->composer, RP_RENDER_BOX));
    look->image = &pass->composer->checker;
    look->unlit = true;
    instance->color = RP_WHITE;
    rp_draw(pass, look, instance);
}

static void draw_text(rp_pass *pass, const rp_render *render, rp_look *look,
                      rp_instance *instance) {
    rp_composer *composer = pass->composer;
    rp_font *font = rp_font_at(pass, rp_string_text(pass->world, render->font.path));
    if (!font)
        return;
    rp_set_text(composer, font, rp_string_text(pass->world, render->text), (rp_vec2){0.5f, 0.5f});
    rp_affine matrix = instance->matrix;
    set_mesh(look, rp_primitive(composer, RP_RENDER_SPRITE));
    make_flat(pass, look);
    look->anchor = &matrix.origin;
    for (size_t i = 0; i < RP_ITEM_COUNT(composer->glyphs, rp_glyph); i++) {
        const rp_glyph *glyph = &RP_ITEMS(composer->glyphs, rp_glyph)[i];
        look->image = glyph->image;
        instance->matrix = rp_glyph_matrix(glyph, matrix);
        instance->uv = glyph->uv;
        rp_draw(pass, look, instance);
    }
    look->anchor = NULL;
}

static void draw_tiles(rp_pass *pass, const rp_render *render, rp_look *look,
                       rp_instance *instance) {
    rp_tiles tiles = rp_tiles_of(pass, render, look->image);
    if (tiles.broken)
        draw_placeholder(pass, look, instance);
    if (!tiles.mesh)
        return;
    set_mesh(look, tiles.mesh);
    if (!tiles.solid) {
        make_flat(pass, look);
        // In perspective it is a floor or a wall, which should take shadows.
        look->unlit = render->unlit ||
                      (look->unlit && pass->viewpoint.projection == RP_PROJECTION_ORTHOGRAPHIC);
        look->rank = RP_RANK_BACKDROP;
    }
    rp_draw(pass, look, instance);
}

static void draw_primitive(rp_pass *pass, const rp_render *render, rp_look *look,
                           rp_instance *instance) {
    if (render->shape == RP_RENDER_CAPSULE) {
        rp_vec3 size = rp_affine_lengths(&instance->matrix);
        set_mesh(look, rp_capsule(pass->composer, size.y / rp_greater(size.x, size.z)));
    } else {
        set_mesh(look, rp_primitive(pass->composer, render->shape));
    }
    if (render->shape == RP_RENDER_SPRITE)
        make_flat(pass, look);
    if (look->image && look->image != &pass->composer->checker)
        instance->uv =
            rp_atlas_frame(look->image, render->atlas_columns, render->atlas_rows, render->frame);
    rp_draw(pass, look, instance);
}

static bool find_rows(rp_pass *pass, const rp_render *render, rp_rows *rows) {
    const char *name = rp_string_text(pass->world, render->swarm);
    const rp_component *swarm = rp_game_find_component(rp_world_game(pass->world), name);
    if (swarm && swarm->storage == RP_STORAGE_SWARM && swarm->swarm->position)
        return rp_rows_find(pass, swarm, rows);
    rp_complain_once(pass->composer,
                     "render.swarm: the game has no swarm \"%.200s\" with a `position`", name);
    return false;
}

// A flat shape takes no thickness from its size, which may well be zero there.
static rp_vec3 size_of(const rp_render *render) {
    rp_vec3 size = render->size;
    switch (render->shape) {
    case RP_RENDER_PLANE:
        return (rp_vec3){size.x, 1, size.z};
    case RP_RENDER_SPRITE:
        return (rp_vec3){size.x, size.y, 1};
    case RP_RENDER_TILES:
        return (rp_vec3){size.x, size.y, size.z != 0 ? size.z : 1};
    case RP_RENDER_TEXT:
        return (rp_vec3){size.y, size.y, 1};
    default:
        return size;
    }
}

static rp_affine place(const rp_pass *pass, const rp_render *render, rp_affine matrix) {
    if (render->swarm.hash)
        matrix.origin = (rp_vec3){0, 0, 0};
    if (render->billboard) {
        rp_affine facing = pass->viewpoint.matrix;
        rp_vec3 scale = rp_affine_lengths(&matrix);
        if (rp_affine_is_mirrored(&matrix))
            scale.x = -scale.x;
        facing.origin = matrix.origin;
        matrix = rp_affine_sized(facing, scale);
    }
    return rp_affine_sized(matrix, size_of(render));
}

// A render, and as much of its instance as does not depend on its shape.
typedef struct shown {
    rp_actor actor;
    const rp_render *render;
    rp_instance instance;
} shown;

static void draw_render(rp_pass *pass, const rp_render *render, rp_instance *instance) {
    rp_rows rows;
    bool opaque = instance->color.a == 1;
    rp_look look = {.blend = opaque ? RP_BLEND_OPAQUE : RP_BLEND_ALPHA,
                    .unlit = render->unlit,
                    .casts_shadows = render->casts_shadows && opaque,
                    .order = render->order,
                    .rows = render->swarm.hash ? &rows : NULL};
    if (instance->color.a == 0 || (look.rows && !find_rows(pass, render, &rows)))
        return;
    if (render->texture.path.hash && !rp_image_of(pass, render->texture, &look.image))
        return;
    if (render->shape == RP_RENDER_MESH) {
        if (!rp_draw_model(pass, render, &look, instance))
            draw_placeholder(pass, &look, instance);
    } else if (render->shape == RP_RENDER_TILES) {
        draw_tiles(pass, render, &look, instance);
    } else if (render->shape == RP_RENDER_TEXT) {
        draw_text(pass, render, &look, instance);
    } else if ((uint32_t)render->shape <= RP_RENDER_SPRITE) {
        draw_primitive(pass, render, &look, instance);
    }
}

// Each stage is a long chain of arithmetic. A loop for each lets the processor overlap the actors.
static void draw_several(rp_pass *pass, shown *first, const shown *end) {
    for (shown *each = first; each < end; each++)
        each->instance.matrix = rp_pass_matrix(pass, each->actor);
    for (shown *each = first; each < end; each++) {
        const rp_render *render = each->render;
        rp_instance *instance = &each->instance;
        instance->matrix = place(pass, render, instance->matrix);
        instance->color = rp_linear(pass->composer, render->color);
        instance->uv = RP_WHOLE_IMAGE;
        instance->glow = glow_of(pass->composer, render->glow);
        instance->roughness = rp_within(render->roughness, 0, 1);
        instance->metallic = rp_within(render->metallic, 0, 1);
        instance->first_joint = 0;
    }
    for (shown *each = first; each < end; each++) {
        // The next several most often lie straight after these, but perhaps outside the block.
        uintptr_t next = (uintptr_t)each->render + SEVERAL * sizeof(rp_render);
        for (size_t offset = 0; offset < sizeof(rp_render); offset += 64)
            __builtin_prefetch((void *)(next + offset)); // NOLINT(performance-no-int-to-ptr)
        pass->actor = each->actor;
        draw_render(pass, each->render, &each->instance);
    }
}

void rp_draw_world(rp_pass *pass) {
    pass->places->joints.size = 0;
    pass->places->swarm_count = 0;
    if (rp_needs_stand_ins(pass)) {
        rp_draw_stand_ins(pass);
        return;
    }
    pass->animates = RP_KNOWS(pass, rp_animation);
    shown several[SEVERAL], *end = several;
    RP_FOR_EACH (pass->world, actor, RP_READ(rp_render, render)) {
        if (!render->visible)
            continue;
        end->actor = actor;
        end->render = render;
        if (++end == several + SEVERAL) {
            draw_several(pass, several, end);
            end = several;
        }
    }
    draw_several(pass, several, end);
}
