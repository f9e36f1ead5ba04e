// Local poses. Each write ends the epoch of the global poses that poses.c has cached.
#include "math/rotation.h"
#include "world/fields.h"
#include "world/hierarchy.h"
#include "world/journal.h"
#include "world/spatial/index.h"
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
