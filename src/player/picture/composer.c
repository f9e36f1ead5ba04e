// The composer's calls. Each that reads a world is one visit, which sees one version of each file.
#include "base/bits.h"
#include "player/picture/batches.h"
#include "player/picture/images.h"
#include "player/picture/particles.h"
#include "player/picture/shapes.h"
#include "player/picture/text.h"

#include <stdatomic.h>
#include <stdlib.h>

const rp_allocator rp_heap = {0};

rp_content_number rp_new_content_number(void) {
    static _Atomic rp_content_number last;
    return ++last;
}

void *rp_composer_allocate(rp_composer *composer, size_t size_bytes) {
    void *memory = calloc(1, size_bytes ? size_bytes : 1);
    if (!memory)
        composer->short_of_memory = true;
    return memory;
}

rp_composer *rp_composer_create(rp_logger logger) {
    rp_composer *composer = calloc(1, sizeof *composer);
    if (!composer)
        return NULL;
    composer->logger = logger;
    composer->wide = rp_has_wide_vectors();
    for (int i = 0; i < RP_SRGB_STEPS + 2; i++) {
        double value = (double)i / RP_SRGB_STEPS;
        composer->linear[i] =
            (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
    rp_images_create(composer);
    composer->particles = rp_particles_create(composer);
    if (!composer->short_of_memory)
        return composer;
    rp_composer_destroy(composer);
    return NULL;
}

void rp_composer_destroy(rp_composer *composer) {
    if (!composer)
        return;
    rp_buffer *buffers[] = {&composer->saved_error,
                            &composer->layers,
                            &composer->unsorted,
                            &composer->sorted,
                            &composer->batches,

                            &composer->overlay,
                            &composer->overlay_instances,
                            &composer->candidates,
                            &composer->pose,
                            &composer->node_matrices,
                            &composer->glyphs,
                            NULL};
    for (rp_buffer **buffer = buffers; *buffer; buffer++)
        rp_buffer_release(&rp_heap, *buffer);
    for (int i = 0; i <= RP_RENDER_SPRITE; i++)
        rp_mesh_release(&composer->primitives[i]);
    for (int i = 0; i < RP_CAPSULE_RATIOS; i++)
        rp_mesh_release(&composer->capsules[i]);
    rp_places_release(&composer->drawn);
    rp_places_release(&composer->scratch);
    rp_batches_release(composer);
    rp_particles_destroy(composer->particles);
    rp_files_release(composer);
    rp_font_release(composer->font);
    free((void *)composer->checker.pixels);
    free((void *)composer->disc.pixels);
    free(composer);
}

static rp_pass begin(rp_composer *composer, const rp_sight *sight, rp_purpose purpose) {
    composer->short_of_memory = false;
    composer->visit++;
    return (rp_pass){
        composer, sight, sight->world, purpose, &composer->scratch, .bounds = RP_NO_BOUNDS};
}

void rp_composer_advance(rp_composer *composer, const rp_sight *sight, float seconds) {
    rp_pass pass = begin(composer, sight, RP_TO_DRAW);
    seconds = rp_within(seconds, 0, 3600);
    rp_framing_ease(&composer->framing, seconds);
    if (!rp_paused(sight->world))
        rp_particles_advance(&pass, seconds);
}

void rp_composer_reset(rp_composer *composer) {
    rp_particles_clear(composer->particles);
    composer->framing = (rp_framing){0};
}

const rp_picture *rp_composer_compose(rp_composer *composer, const rp_sight *sight) {
    rp_pass pass = begin(composer, sight, RP_TO_DRAW);
    pass.composing = true;
    rp_files_sweep(composer);
    rp_color background = rp_choose_view(&pass);
    composer->picture = (rp_picture){sight->width, sight->height, pass.viewpoint,
                                     .background = rp_linear_light(composer, background)};
    rp_compose_surroundings(&pass);
    rp_batches_begin(composer);
    pass.places = &composer->drawn;
    rp_draw_world(&pass);
    rp_draw_marks(&pass);
    rp_particles_draw(&pass);
    rp_batches_end(&pass);
    rp_compose_overlay(&pass);
    return composer->short_of_memory ? NULL : &composer->picture;
}

rp_viewpoint rp_composer_viewpoint(rp_composer *composer, const rp_sight *sight) {
    rp_pass pass = begin(composer, sight, RP_TO_MEASURE);
    rp_choose_view(&pass);
    return pass.viewpoint;
}

rp_actor rp_composer_pick(rp_composer *composer, const rp_sight *sight, rp_ray ray) {
    rp_pass pass = begin(composer, sight, RP_TO_PICK);
    rp_choose_view(&pass);
    pass.ray = ray;
    pass.nearest = INFINITY;
    rp_draw_world(&pass);
    rp_draw_marks(&pass);
    return pass.picked;
}

bool rp_composer_measure(rp_composer *composer, const rp_sight *sight, rp_actor root,
                         rp_bounds *bounds) {
    rp_pass pass = begin(composer, sight, RP_TO_MEASURE);
    rp_choose_view(&pass);
    pass.root = root;
    rp_draw_world(&pass);
    *bounds = pass.bounds;
    return pass.measured;
}
