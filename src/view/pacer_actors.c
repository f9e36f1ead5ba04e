// Actors between two steps. Local poses are blended and then composed, so a child stays on its
// parent's arc. Only an actor whose parent has changed is blended in the world's frame.
#include "view/pacer.h"

#include "math/axes.h"
#include "world/fields.h"
#include "world/hierarchy.h"

// For a slot in which an actor lives.
static inline bool lived_before(const rp_world *world, uint32_t slot) {
    const uint32_t *stamp = rp_value_before(world, rp_column_of(world, RP_STAMPS), slot);
    return *stamp == world->store.head.stamps[slot];
}

static inline bool slot_jumped(rp_world *world, uint32_t slot) {
    return !lived_before(world, slot) ||
           rp_trail_jumps(world, world->game->transform_id, slot >> 6) & rp_bit(slot);
}

static bool tree_jumped(rp_world *world, uint32_t slot) {
    for (; slot != RP_NO_SLOT; slot = rp_links_of(world, slot).parent - 1)
        if (slot_jumped(world, slot))
            return true;
    return false;
}

const void *rp_pacer_previous(rp_pacer *pacer, rp_actor actor, const rp_component *component) {
    const rp_world *world = pacer->world;
    const rp_component_info *info = rp_attached_info(world, component);
    if (!info || !world->trail.before || actor.index >= world->store.head.slot_count)
        return NULL;
    const uint32_t *stamp = rp_value_before(world, rp_column_of(world, RP_STAMPS), actor.index);
    if (!(*stamp & RP__LIVE_BIT) || *stamp != (actor.stamp ^ world->store.head.stamp_key))
        return NULL;
    if (info->size)
        return rp_value_before(world, info->id, actor.index);
    // A marker has no bytes, so any address will do.
    return rp_mask_before(world, info->id, actor.index >> 6) & rp_bit(actor.index) ? stamp : NULL;
}

bool rp_pacer_jumped(rp_pacer *pacer, rp_actor actor) {
    return rp_alive(pacer->world, actor) && tree_jumped(pacer->world, actor.index);
}

static inline rp_affine pose_of(const rp_transform *local) {
    return rp_affine_from_trs(local->position, local->rotation, local->scale);
}

// A normalised straight line is as good as an arc while the turn is small, as one step's mostly is.
static RP__ALWAYS_INLINE rp_quat blend_rotations(rp_quat a, rp_quat b, float t) {
    if (a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w)
        return b;
    if (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0.99f)
        return rp_quat_slerp(a, b, t);
    return rp_quat_normalize((rp_quat){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t,
                                       a.z + (b.z - a.z) * t, a.w + (b.w - a.w) * t});
}

static RP__ALWAYS_INLINE rp_affine blend(const rp_transform *from, const rp_transform *to,
                                         float t) {
    // A scale is read with the float before it, since it is the last of a transform.
    const size_t scale_at = offsetof(rp_transform, scale) - sizeof(float);
    rp_float4 start = rp_load4(from, 0), first_scale = rp_load4(from, scale_at);
    rp_float4 scale = first_scale + (rp_load4(to, scale_at) - first_scale) * t;
    rp_quat turn = blend_rotations(from->rotation, to->rotation, t);
    rp_affine pose;
    rp_axes_store(&pose, rp_axes_of(rp_trs_of(start + (rp_load4(to, 0) - start) * t,
                                              (rp_float4){turn.x, turn.y, turn.z, turn.w},
                                              RP_PICK4(scale, 1, 2, 3, 3))));
    return pose;
}

static inline const rp_transform *transform_before(const rp_world *world, uint32_t slot) {
    return rp_value_before(world, world->game->transform_id, slot);
}

static inline uint32_t parent_before(const rp_world *world, uint32_t slot) {
    const rp_links *links = rp_value_before(world, rp_column_of(world, RP_LINKS), slot);
    return links ? links->parent - 1 : RP_NO_SLOT;
}

static rp_transform split(rp_affine pose) {
    rp_transform parts;
    rp_affine_to_trs(pose, &parts.position, &parts.rotation, &parts.scale);
    return parts;
}

static rp_affine blend_globally(rp_world *world, uint32_t slot, float t) {
    rp_affine before = pose_of(transform_before(world, slot));
    for (uint32_t above = slot; (above = parent_before(world, above)) != RP_NO_SLOT;)
        before = rp_affine_mul(pose_of(transform_before(world, above)), before);
    rp_transform from = split(before), to = split(rp_global_pose(world, slot, true));
    return blend(&from, &to, t);
}

// The slot's blended pose in the frame of `*above`, which is RP_NO_SLOT for the world's.
static inline rp_affine blend_slot(rp_world *world, uint32_t slot, float t, uint32_t *above) {
    *above = rp_links_of(world, slot).parent - 1;
    if (RP__LIKELY(*above == parent_before(world, slot)))
        return blend(transform_before(world, slot), rp_transform_in(world, slot), t);
    *above = RP_NO_SLOT;
    return blend_globally(world, slot, t);
}

static rp_affine blend_tree(rp_world *world, uint32_t slot, float t) {
    rp_affine pose = blend_slot(world, slot, t, &slot);
    while (slot != RP_NO_SLOT)
        pose = rp_affine_mul(blend_slot(world, slot, t, &slot), pose);
    return pose;
}

static rp_block_view block_before(const rp_world *world, uint32_t column, uint32_t tile) {
    return rp_frozen_view(&world->store.columns[column], rp_page_before(world, column, tile), tile);
}

static inline const rp_past_tile *past_tile(rp_pacer *pacer, uint32_t tile) {
    const rp_world *world = pacer->world;
    if (RP__UNLIKELY(pacer->past.trail_number != world->trail.number || pacer->past.tile != tile))
        pacer->past = (rp_past_tile){world->trail.number, tile,
                                     block_before(world, rp_column_of(world, RP_STAMPS), tile),
                                     block_before(world, world->game->transform_id, tile)};
    return &pacer->past;
}

static __attribute__((noinline)) rp_affine blend_in_general(rp_pacer *pacer, rp_actor actor) {
    rp_world *world = pacer->world;
    return pacer->fraction == 1 || !rp_alive(world, actor) || tree_jumped(world, actor.index)
               ? rp_global_matrix(world, actor)
               : blend_tree(world, actor.index, pacer->fraction);
}

rp_affine rp_pacer_matrix(rp_pacer *pacer, rp_actor actor) {
    rp_world *world = pacer->world;
    uint32_t slot = actor.index;
    // A tile that has never had a block of links holds only roots, and always has.
    if (pacer->fraction == 1 || !world->trail.before || !rp_alive(world, actor) ||
        rp_store_ready(&world->store, rp_column_of(world, RP_LINKS), slot >> 6) ||
        rp_trail_jumps(world, world->game->transform_id, slot >> 6) & rp_bit(slot))
        return blend_in_general(pacer, actor);
    const rp_past_tile *past = past_tile(pacer, slot >> 6);
    const uint32_t *stamp = (const void *)rp_block_value(past->stamps, slot, sizeof *stamp);
    if (*stamp != world->store.head.stamps[slot])
        return rp_global_matrix(world, actor);
    return blend((const void *)rp_block_value(past->transforms, slot, sizeof(rp_transform)),
                 rp_transform_in(world, slot), pacer->fraction);
}
