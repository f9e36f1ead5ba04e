// Culling, grouping and sorting. Opaque instances go straight into the group of their look. Blended
// ones are sorted, and neighbours of one group then share a batch.
#include "player/picture/batches.h"

#include <stdlib.h>

typedef struct group {
    rp_batch batch;
    rp_buffer seen, unseen;
} group;

typedef struct layer {
    int32_t order;
    rp_rank rank;
    float depth;
    uint32_t group, instance;
} layer;

void rp_batches_begin(rp_composer *composer) {
    rp_map_clear(&composer->group_numbers);
    composer->group_count = 0;
    composer->layers.size = composer->unsorted.size = composer->sorted.size = 0;
    composer->batches.size = 0;
}

void rp_batches_release(rp_composer *composer) {
    for (size_t i = 0; i < RP_ITEM_COUNT(composer->groups, group); i++) {
        rp_buffer_release(&rp_heap, &RP_ITEMS(composer->groups, group)[i].seen);
        rp_buffer_release(&rp_heap, &RP_ITEMS(composer->groups, group)[i].unseen);
    }
    rp_buffer_release(&rp_heap, &composer->groups);
    rp_map_release(&rp_heap, &composer->group_numbers);
}

static group *add_group(rp_composer *composer, const rp_look *look, bool two_sided) {
    if (composer->group_count == RP_ITEM_COUNT(composer->groups, group)) {
        group *fresh = RP_PUSH(composer, composer->groups, group);
        if (!fresh)
            return NULL;
        *fresh = (group){0};
    }
    group *added = &RP_ITEMS(composer->groups, group)[composer->group_count++];
    added->seen.size = added->unseen.size = 0;
    added->batch = (rp_batch){.geometry = look->geometry,
                              .image = look->image,
                              .offsets = look->rows ? look->rows->positions : NULL,
                              .offset_count = look->rows ? look->rows->count : 0,
                              .blend = look->blend,
                              .unlit = look->unlit,
                              .casts_shadows = look->casts_shadows,
                              .skinned = look->skinned,
                              .two_sided = two_sided};
    return added;
}

static inline bool suits(const rp_batch *batch, const rp_look *look, bool two_sided) {
    return batch->geometry == look->geometry && batch->image == look->image &&
           batch->blend == look->blend && batch->unlit == look->unlit &&
           batch->casts_shadows == look->casts_shadows && batch->skinned == look->skinned &&
           batch->two_sided == two_sided && !batch->offsets;
}

static group *look_up_group(rp_pass *pass, const rp_look *look, bool two_sided) {
    rp_composer *composer = pass->composer;
    if (look->rows)
        return add_group(composer, look, two_sided);
    const uint64_t parts[] = {(uintptr_t)look->geometry, (uintptr_t)look->image,
                              look->blend * 16u + look->unlit * 8u + look->casts_shadows * 4u +
                                  look->skinned * 2u + two_sided};
    rp_map_entry *entry = rp_map_insert(&rp_heap, &composer->group_numbers,
                                        rp_text_hash((const char *)parts, sizeof parts));
    if (entry && !entry->number && add_group(composer, look, two_sided))
        entry->number = composer->group_count;
    if (!entry || !entry->number) {
        composer->short_of_memory = true;
        return NULL;
    }
    pass->last_group = (uint32_t)entry->number;
    return &RP_ITEMS(composer->groups, group)[entry->number - 1];
}

static RP__ALWAYS_INLINE group *find_group(rp_pass *pass, const rp_look *look, bool two_sided) {
    group *groups = RP_ITEMS(pass->composer->groups, group);
    if (!look->rows && pass->last_group &&
        suits(&groups[pass->last_group - 1].batch, look, two_sided))
        return &groups[pass->last_group - 1];
    return look_up_group(pass, look, two_sided);
}

// A shadow that starts outside a plane, and leads away from it, never comes into view.
static bool sun_casts_into_view(const rp_pass *pass, const rp_box *box, rp_vec3 direction) {
    const rp_planes *planes = &pass->planes;
    for (int i = 0; i < RP_PLANE_COUNT; i++)
        if (rp_vec3_dot((rp_vec3){planes->x[i], planes->y[i], planes->z[i]}, direction) <= 0 &&
            rp_plane_excludes(planes, i, box))
            return false;
    return true;
}

static bool casts_into_view(const rp_pass *pass, const rp_box *box) {
    for (uint32_t i = 0; i < pass->shadow_lamp_count; i++) {
        const rp_lamp *lamp = pass->shadow_lamps[i];
        if (lamp->kind == RP_LIGHT_DIRECTIONAL
                ? sun_casts_into_view(pass, box, lamp->direction)
                : rp_box_distance(box, lamp->position) < lamp->radius)
            return true;
    }
    return false;
}

static void add_layer(rp_pass *pass, const rp_look *look, uint32_t number, rp_vec3 middle) {
    rp_composer *composer = pass->composer;
    const rp_affine *eye = &pass->viewpoint.matrix;
    rp_vec3 place = look->anchor ? *look->anchor : middle;
    float depth = rp_vec3_dot(rp_vec3_sub(eye->origin, place), eye->z);
    layer *added = RP_PUSH(composer, composer->layers, layer);
    if (added)
        *added = (layer){look->order, look->rank, look->rank == RP_RANK_LAST ? 0 : depth, number,
                         (uint32_t)RP_ITEM_COUNT(composer->unsorted, rp_instance)};
    pass->top_order = look->order > pass->top_order ? look->order : pass->top_order;
}

static RP__ALWAYS_INLINE void gather(rp_pass *pass, const rp_look *look,
                                     const rp_instance *instance, const rp_box *box) {
    rp_composer *composer = pass->composer;
    bool seen = rp_pass_sees(pass, box);
    if (!seen && !(look->casts_shadows && casts_into_view(pass, box)))
        return;
    // A mirror turns triangles round, so that their fronts would be culled.
    group *own =
        find_group(pass, look, look->two_sided || rp_affine_is_mirrored(&instance->matrix));
    if (!own)
        return;
    rp_buffer *list = seen || look->rows ? &own->seen : &own->unseen;
    if (look->blend != RP_BLEND_OPAQUE) {
        add_layer(pass, look, (uint32_t)(own - RP_ITEMS(composer->groups, group)), box->middle);
        list = &composer->unsorted;
    }
    rp_instance *copy = RP_PUSH(composer, *list, rp_instance);
    if (copy)
        *copy = *instance;
    rp_bounds_join(&pass->bounds, rp_bounds_of(*box));
}

static bool is_measured(const rp_pass *pass) {
    if (rp_actor_is_null(pass->root))
        return true;
    rp_actor actor = pass->actor;
    while (!rp_actor_is_null(actor) && !rp_actor_equal(actor, pass->root))
        actor = rp_parent(pass->world, actor);
    return !rp_actor_is_null(actor);
}

static RP__ALWAYS_INLINE void draw(rp_pass *pass, const rp_look *look,
                                   const rp_instance *instance) {
    rp_box box = rp_box_moved(look->box, &instance->matrix);
    if (look->rows)
        box = (rp_box){rp_vec3_add(box.middle, look->rows->box.middle),
                       rp_vec3_add(box.half, look->rows->box.half)};
    if (!rp_box_is_sane(&box) || !look->geometry->index_count)
        return;
    if (pass->purpose == RP_TO_DRAW) {
        gather(pass, look, instance, &box);
    } else if (pass->purpose == RP_TO_PICK) {
        rp_pick_instance(pass, look, instance);
    } else if (is_measured(pass)) {
        rp_bounds_join(&pass->bounds, rp_bounds_of(box));
        pass->measured += look->rows ? look->rows->count : 1;
    }
}

RP__WIDE static void draw_wide(rp_pass *pass, const rp_look *look, const rp_instance *instance) {
    draw(pass, look, instance);
}

static __attribute__((noinline)) void draw_narrow(rp_pass *pass, const rp_look *look,
                                                  const rp_instance *instance) {
    draw(pass, look, instance);
}

void rp_draw(rp_pass *pass, const rp_look *look, const rp_instance *instance) {
    if (pass->composer->wide)
        draw_wide(pass, look, instance);
    else
        draw_narrow(pass, look, instance);
}

static int compare_layers(const void *left, const void *right) {
    const layer *a = left, *b = right;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return a->instance < b->instance ? -1 : 1;
}

static void add_opaque_batch(rp_composer *composer, group *own) {
    uint32_t visible = (uint32_t)RP_ITEM_COUNT(own->seen, rp_instance);
    if (own->unseen.size &&
        !rp_buffer_append(&rp_heap, &own->seen, own->unseen.bytes, own->unseen.size))
        composer->short_of_memory = true;
    rp_batch *batch = RP_PUSH(composer, composer->batches, rp_batch);
    if (!batch)
        return;
    *batch = own->batch;
    batch->instances = RP_ITEMS(own->seen, rp_instance);
    batch->visible = visible;
    batch->count = (uint32_t)RP_ITEM_COUNT(own->seen, rp_instance);
}

static void add_blended_batches(rp_composer *composer) {
    size_t count = RP_ITEM_COUNT(composer->layers, layer);
    layer *layers = RP_ITEMS(composer->layers, layer);
    if (!count || composer->short_of_memory)
        return;
    rp_instance *sorted = rp_composer_push(composer, &composer->sorted, composer->unsorted.size);
    qsort(layers, count, sizeof *layers, compare_layers);
    rp_batch *batch = NULL;
    for (size_t i = 0; sorted && i < count; i++) {
        sorted[i] = RP_ITEMS(composer->unsorted, rp_instance)[layers[i].instance];
        if (!i || layers[i].group != layers[i - 1].group) {
            if (!(batch = RP_PUSH(composer, composer->batches, rp_batch)))
                return;
            *batch = RP_ITEMS(composer->groups, group)[layers[i].group].batch;
            batch->instances = &sorted[i];
        }
        batch->visible = ++batch->count;
    }
}

void rp_batches_end(rp_pass *pass) {
    rp_composer *composer = pass->composer;
    group *groups = RP_ITEMS(composer->groups, group);
    for (uint32_t i = 0; i < composer->group_count; i++)
        if (groups[i].batch.blend == RP_BLEND_OPAQUE)
            add_opaque_batch(composer, &groups[i]);
    add_blended_batches(composer);
    rp_picture *picture = &composer->picture;
    picture->batches = RP_ITEMS(composer->batches, rp_batch);
    picture->batch_count = RP_ITEM_COUNT(composer->batches, rp_batch);
    picture->joints = RP_ITEMS(pass->places->joints, rp_affine);
    picture->joint_count = RP_ITEM_COUNT(pass->places->joints, rp_affine);
    if (!rp_bounds_are_empty(&pass->bounds))
        picture->bounds = pass->bounds;
}
