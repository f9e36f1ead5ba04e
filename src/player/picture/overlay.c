// What the `frame` callback drew on the screen, in its own order.
#include "player/picture/images.h"
#include "player/picture/shapes.h"
#include "player/picture/text.h"

static void add(rp_composer *composer, const rp_image *image, rp_instance instance) {
    rp_instance *copy = rp_affine_is_sane(&instance.matrix)
                            ? RP_PUSH(composer, composer->overlay_instances, rp_instance)
                            : NULL;
    if (!copy)
        return;
    *copy = instance;
    size_t count = RP_ITEM_COUNT(composer->overlay, rp_batch);
    rp_batch *batch = count ? &RP_ITEMS(composer->overlay, rp_batch)[count - 1] : NULL;
    if (!batch || batch->image != image) {
        if (!(batch = RP_PUSH(composer, composer->overlay, rp_batch)))
            return;
        *batch = (rp_batch){&rp_primitive(composer, RP_RENDER_SPRITE)->geometry, image,
                            .blend = RP_BLEND_ALPHA, .unlit = true, .two_sided = true};
    }
    batch->visible = ++batch->count;
}

// From a frame whose Y is up to pixels.
static rp_affine place(const rp_pass *pass, rp_vec2 position, rp_vec2 size) {
    float pixels = (float)pass->sight->height / RP_SCREEN_HEIGHT;
    return (rp_affine){{size.x * pixels, 0, 0},
                       {0, -size.y * pixels, 0},
                       {0, 0, 1},
                       {position.x * pixels, position.y * pixels, 0}};
}

static void add_text(rp_pass *pass, const char *text, const rp_screen_text *style) {
    rp_composer *composer = pass->composer;
    rp_font *font = rp_font_at(pass, style->font);
    if (!font)
        return;
    rp_set_text(composer, font, text, style->anchor);
    rp_affine matrix = place(pass, style->position, (rp_vec2){style->height, style->height});
    rp_color color = rp_linear(composer, style->color);
    for (size_t i = 0; i < RP_ITEM_COUNT(composer->glyphs, rp_glyph); i++) {
        const rp_glyph *glyph = &RP_ITEMS(composer->glyphs, rp_glyph)[i];
        add(composer, glyph->image,
            (rp_instance){rp_glyph_matrix(glyph, matrix), color, .uv = glyph->uv});
    }
}

static void add_sprite(rp_pass *pass, const rp_screen_sprite *sprite) {
    const rp_image *image;
    if (!rp_image_at(pass, sprite->texture, &image))
        return;
    rp_vec2 middle = {sprite->position.x + (0.5f - sprite->anchor.x) * sprite->size.x,
                      sprite->position.y + (0.5f - sprite->anchor.y) * sprite->size.y};
    add(pass->composer, image,
        (rp_instance){
            place(pass, middle, sprite->size), rp_linear(pass->composer, sprite->color),
            .uv = rp_atlas_frame(image, sprite->atlas_columns, sprite->atlas_rows, sprite->frame)});
}

void rp_compose_overlay(rp_pass *pass) {
    rp_composer *composer = pass->composer;
    const rp_screen *screen = &pass->sight->screen;
    composer->overlay.size = composer->overlay_instances.size = 0;
    for (size_t i = 0; i < screen->count; i++) {
        const rp_screen_item *item = &screen->items[i];
        if (item->text)
            add_text(pass, item->text, &item->style);
        else
            add_sprite(pass, &item->sprite);
    }
    rp_batch *batches = RP_ITEMS(composer->overlay, rp_batch);
    composer->picture.overlay = batches;
    composer->picture.overlay_count = RP_ITEM_COUNT(composer->overlay, rp_batch);
    for (size_t i = 0, first = 0; i < composer->picture.overlay_count; first += batches[i++].count)
        batches[i].instances = RP_ITEMS(composer->overlay_instances, rp_instance) + first;
}
