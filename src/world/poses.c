// Global poses. Any write to a transform or a parent ends the epoch of all cached poses, so a
// cached one is never out of date. Only an actor with children has its pose cached.
#include "math/axes.h"
#include "world/hierarchy.h"

static RP__ALWAYS_INLINE rp_trs trs_in(const rp_world *world, uint32_t slot) {
    const rp_transform *local = rp_transform_in(world, slot);
    rp_float4 last = rp_load4(local, sizeof *local - sizeof last);
    return rp_trs_of(rp_load4(local, offsetof(rp_transform, position)),
                     rp_load4(local, offsetof(rp_transform, rotation)), RP_PICK4(last, 1, 2, 3, 3));
}

// Null if the tile has no block in the cache.
static inline rp_pose *place_in_cache(const rp_world *world, uint32_t slot) {
    const rp__page *page = rp_store_page(&world->store, rp_column_of(world, RP_POSES), slot >> 6);
    rp_pose *block = (void *)page->blocks[slot >> 6 & 63];
    return block ? &block[slot & 63] : NULL;
}

static inline const rp_pose *cached_pose(const rp_world *world, uint32_t slot) {
    const rp_pose *place = place_in_cache(world, slot);
    return place && place->epoch == world->pose_epoch ? place : NULL;
}

static RP__ALWAYS_INLINE void fill(const rp_world *world, rp_pose *place, rp_axes pose) {
    place->epoch = world->pose_epoch;
    rp_axes_store(&place->matrix, pose);
}

static RP__ALWAYS_INLINE void cache_pose(rp_world *world, uint32_t slot, rp_axes pose) {
    if (rp_store_prepare(&world->store, rp_column_of(world, RP_POSES), slot >> 6))
        fill(world, place_in_cache(world, slot), pose);
}

// Applies the local poses of the `depth` actors that end at `slot` to `pose`, topmost first. Links
// only lead up, so a long chain is halved, which needs a stack of only its logarithm.
static void descend(rp_world *world, uint32_t slot, uint32_t depth, bool cached, rp_axes *pose) {
    uint32_t chain[32];
    while (depth > 32) {
        uint32_t middle = slot;
        for (uint32_t i = 0; i < depth / 2; i++)
            middle = rp_links_of(world, middle).parent - 1;
        descend(world, middle, depth - depth / 2, cached, pose);
        depth /= 2;
    }
    for (uint32_t i = 0; i < depth; i++)
        chain[i] = i ? rp_links_of(world, chain[i - 1]).parent - 1 : slot;
    while (depth--) {
        *pose = rp_axes_multiply(*pose, trs_in(world, chain[depth]));
        if (cached && rp_links_of(world, chain[depth]).first_child)
            cache_pose(world, chain[depth], *pose);
    }
}

__attribute__((noinline)) static rp_affine climb(rp_world *world, uint32_t slot, bool cached) {
    uint32_t top = slot, depth = 0, parent;
    const rp_pose *known = NULL;
    while (!known && (parent = rp_links_of(world, top).parent)) {
        top = parent - 1;
        depth++;
        known = cached ? cached_pose(world, top) : NULL;
    }
    rp_axes pose = known ? rp_axes_load(&known->matrix) : rp_axes_of(trs_in(world, top));
    if (cached && !known && rp_links_of(world, top).first_child)
        cache_pose(world, top, pose);
    descend(world, slot, depth, cached, &pose);
    rp_affine matrix;
    rp_axes_store(&matrix, pose);
    return matrix;
}

// One step is enough for a root, and for a child whose parent has been asked about.
static RP__ALWAYS_INLINE rp_affine step_or_climb(rp_world *world, uint32_t slot) {
    // This comes first, so that the walk to the parent goes on while its division does.
    rp_trs local = trs_in(world, slot);
    rp_links links = rp_links_of(world, slot);
    rp_axes pose;
    if (links.parent) {
        const rp_pose *parent = cached_pose(world, links.parent - 1);
        if (!parent)
            return climb(world, slot, true);
        pose = rp_axes_multiply(rp_axes_load(&parent->matrix), local);
    } else {
        pose = rp_axes_of(local);
    }
    if (links.first_child) {
        rp_pose *place = place_in_cache(world, slot);
        if (RP__UNLIKELY(!place))
            return climb(world, slot, true);
        fill(world, place, pose);
    }
    rp_affine matrix;
    rp_axes_store(&matrix, pose);
    return matrix;
}

rp_affine rp_global_pose(rp_world *world, uint32_t slot, bool cached) {
    return cached ? step_or_climb(world, slot) : climb(world, slot, false);
}

__attribute__((noinline)) static rp_affine matrix_with_checks(rp_world *world, rp_actor actor) {
    if (rp_is_barred(world, "read a transform") || !rp_alive(world, actor))
        return (rp_affine){.x.x = 1, .y.y = 1, .z.z = 1};
    return climb(world, actor.index, true);
}

rp_affine rp_global_matrix(rp_world *world, rp_actor actor) {
    if (RP__UNLIKELY(world->in_jobs || !rp_alive(world, actor)))
        return matrix_with_checks(world, actor);
    return step_or_climb(world, actor.index);
}

rp_vec3 rp_global_position(rp_world *world, rp_actor actor) {
    return rp_global_matrix(world, actor).origin;
}

rp_quat rp_global_rotation(const rp_world *world, rp_actor actor) {
    rp_quat rotation = rp_rotation(world, actor);
    while (!rp_actor_is_null(actor = rp_parent(world, actor)))
        rotation = rp_quat_mul(rp_rotation(world, actor), rotation);
    return rp_quat_normalize(rotation);
}
