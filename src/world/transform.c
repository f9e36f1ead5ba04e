// Local and global poses. Any write to a transform or a parent ends the epoch of all cached poses,
// so a cached one is never out of date.
#include "math/rotation.h"
#include "world/fields.h"
#include "world/hierarchy.h"
#include "world/journal.h"
#include "world/spatial_index.h"
#include "world/trail.h"

#define IDENTITY                                                                                   \
    {                                                                                              \
        .rotation = {0, 0, 0, 1}, .scale = { 1, 1, 1 }                                             \
    }
#define EIGHT(...)                                                                                 \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__,     \
        __VA_ARGS__

_Alignas(64) const rp_transform rp_blank_transforms[64] = {EIGHT(EIGHT(IDENTITY))};

rp_transform *rp_write_transform(rp_world *world, uint32_t slot) {
    rp__page *page = rp_store_prepare(&world->store, world->game->transform_id, slot >> 6);
    if (!page || !rp_journal_note(world, world->game->transform_id, slot >> 6))
        return NULL;
    world->pose_epoch++;
    if (RP__UNLIKELY(world->spatial))
        rp_spatial_note_move(world->spatial, slot);
    rp__touch(page, slot);
    return (rp_transform *)(void *)rp__value(page, slot, sizeof(rp_transform));
}

void rp_pin_transforms(rp_world *world, uint32_t tile) {
    if (!rp_store_prepare(&world->store, world->game->transform_id, tile))
        rp_fall_short(world);
}

static const rp_transform *transform_of(const rp_world *world, rp_actor actor) {
    return !rp_is_barred(world, "read a transform") && rp_alive(world, actor)
               ? rp_transform_in(world, actor.index)
               : rp_blank_transforms;
}

rp_vec3 rp_position(const rp_world *world, rp_actor actor) {
    return transform_of(world, actor)->position;
}

rp_quat rp_rotation(const rp_world *world, rp_actor actor) {
    return transform_of(world, actor)->rotation;
}

rp_vec3 rp_scale(const rp_world *world, rp_actor actor) {
    return transform_of(world, actor)->scale;
}

rp_vec3 rp_rotation_euler(const rp_world *world, rp_actor actor) {
    return rp_quat_to_euler(rp_rotation(world, actor));
}

static inline rp_status set_part(rp_world *world, rp_actor actor, size_t offset, const void *value,
                                 size_t size) {
    rp_transform *transform = rp_alive(world, actor) && !world->in_jobs && !world->read_only
                                  ? rp_write_transform(world, actor.index)
                                  : NULL;
    if (RP__UNLIKELY(!transform))
        return rp_write_field(world, actor, &world->game->components[world->game->transform_id],
                              (rp_field_span){.offset = offset, .size = size}, value);
    memcpy((char *)transform + offset, value, size);
    return RP_OK;
}

rp_status rp_set_position(rp_world *world, rp_actor actor, rp_vec3 position) {
    return set_part(world, actor, offsetof(rp_transform, position), &position, sizeof position);
}

rp_status rp_teleport(rp_world *world, rp_actor actor, rp_vec3 position) {
    rp_status status = rp_set_position(world, actor, position);
    if (!status)
        rp_note_jump(world, world->game->transform_id, actor.index >> 6, rp_bit(actor.index));
    return status;
}

static rp_status refuse_rotation(rp_world *world, rp_actor actor) {
    if (rp_is_write_barred(world, "set a value"))
        return RP_NOT_ALLOWED;
    return rp_world_fail(world, RP_INVALID_ARGUMENT,
                         "the rotation of actor %s must be finite, and not zero",
                         rp_describe_actor(world, actor).text);
}

rp_status rp_set_rotation(rp_world *world, rp_actor actor, rp_quat rotation) {
    if (RP__UNLIKELY(!rp_can_normalize(rotation)))
        return refuse_rotation(world, actor);
    rotation = rp_quat_normalize(rotation);
    return set_part(world, actor, offsetof(rp_transform, rotation), &rotation, sizeof rotation);
}

rp_status rp_set_scale(rp_world *world, rp_actor actor, rp_vec3 scale) {
    return set_part(world, actor, offsetof(rp_transform, scale), &scale, sizeof scale);
}

rp_status rp_set_rotation_euler(rp_world *world, rp_actor actor, rp_vec3 degrees) {
    return rp_set_rotation(world, actor, rp_quat_from_euler(degrees));
}

static inline rp_affine local_pose(const rp_transform *local) {
    return rp_affine_from_trs(local->position, local->rotation, local->scale);
}

static inline const rp_pose *cached_pose(const rp_world *world, uint32_t slot) {
    const rp__page *page = rp_store_page(&world->store, rp_column_of(world, RP_POSES), slot >> 6);
    const rp_pose *block = (const void *)page->blocks[slot >> 6 & 63];
    return block && block[slot & 63].epoch == world->pose_epoch ? &block[slot & 63] : NULL;
}

static inline void cache_pose(rp_world *world, uint32_t slot, const rp_affine *matrix) {
    rp__page *page = rp_store_prepare(&world->store, rp_column_of(world, RP_POSES), slot >> 6);
    if (page)
        *(rp_pose *)(void *)rp__value(page, slot, sizeof(rp_pose)) =
            (rp_pose){*matrix, world->pose_epoch};
}

// Applies the local poses of the `depth` actors that end at `slot` to `pose`, topmost first. Links
// only lead up, so a long chain is halved, which needs a stack of only its logarithm.
static void descend(rp_world *world, uint32_t slot, uint32_t depth, bool cached, rp_affine *pose) {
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
        *pose = rp_affine_multiply(*pose, local_pose(rp_transform_in(world, chain[depth])));
        if (cached && rp_links_of(world, chain[depth]).first_child)
            cache_pose(world, chain[depth], pose);
    }
}

rp_affine rp_global_pose(rp_world *world, uint32_t slot, bool cached) {
    uint32_t top = slot, depth = 0, parent;
    const rp_pose *known = NULL;
    while (!known && (parent = rp_links_of(world, top).parent)) {
        top = parent - 1;
        depth++;
        known = cached ? cached_pose(world, top) : NULL;
    }
    rp_affine pose = known ? known->matrix : local_pose(rp_transform_in(world, top));
    if (cached && !known && depth)
        cache_pose(world, top, &pose);
    descend(world, slot, depth, cached, &pose);
    return pose;
}

rp_affine rp_global_matrix(rp_world *world, rp_actor actor) {
    return !rp_is_barred(world, "read a transform") && rp_alive(world, actor)
               ? rp_global_pose(world, actor.index, true)
               : local_pose(rp_blank_transforms);
}

rp_vec3 rp_global_position(rp_world *world, rp_actor actor) {
    return rp_global_matrix(world, actor).origin;
}

rp_quat rp_global_rotation(const rp_world *world, rp_actor actor) {
    rp_quat rotation = rp_rotation(world, actor);
    while (!rp_actor_is_null(actor = rp_parent(world, actor)))
        rotation = rp_quat_multiply(rp_rotation(world, actor), rotation);
    return rp_quat_normalize(rotation);
}
