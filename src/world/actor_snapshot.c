// Actor snapshots: plain records in the caller's memory, of which the world keeps nothing.
#include <reprise/spatial.h>

#include "world/hierarchy.h"

static rp_actor_record record_of(rp_world *world, uint32_t slot) {
    rp_actor actor = rp_actor_in(world, slot);
    const rp_transform *local = rp_transform_in(world, slot);
    bool is_root = !rp_links_of(world, slot).parent;
    return (rp_actor_record){
        .actor = actor,
        .position = is_root ? local->position : rp_global_pose(world, slot, true).origin,
        .rotation = is_root ? rp_quat_normalize(local->rotation) : rp_global_rotation(world, actor),
        .layer = rp_layer(world, actor),
        .active = !rp_engine_has(world, RP_INACTIVE, slot),
        .effectively_active = !rp_engine_has(world, RP_DORMANT, slot)};
}

size_t rp_snapshot_actors(rp_world *world, rp_actor_record *records, size_t capacity) {
    size_t count = 0;
    if (rp_is_barred(world, "take an actor snapshot") || !records)
        return 0;
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++)
        RP_EACH_BIT (lane, rp_engine_mask(world, RP_STAMPS, tile)) {
            if (count == capacity)
                return count;
            records[count++] = record_of(world, tile * 64 + lane);
        }
    return count;
}

const rp_actor_record *rp_actor_record_find(const rp_actor_record *records, size_t count,
                                            rp_actor actor) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (records[middle].actor.index < actor.index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && rp_actor_equal(records[low].actor, actor) ? &records[low] : NULL;
}
