// The order of an update in the world: what is gone is torn down, the rest is copied, and what is
// new wakes. The source has run the same hooks, and their results arrive with the update. So what
// they queue here is dropped, and what they write to anything that travels is put back.
#include "net/replica/mirror.h"

#include "world/cues.h"
#include "world/fields.h"
#include "world/lifecycle.h"
#include "world/plan.h"
#include "world/slots.h"
#include "world/swarm/swarms.h"
#include "world/trail.h"

// The source may give that slot and generation to another actor.
static void forget_if_reserved(void *world, const rp_shape *leaf, char *value) {
    rp_actor actor;
    memcpy(&actor, value, sizeof actor);
    if (rp_is_reserved(world, actor))
        memset(value, 0, leaf->size);
}

static void forget_queued_spawns(rp_mirror *mirror, const rp_channel *channel) {
    rp_world *world = mirror->world;
    rp_side ours = rp_present_side(world);
    for (uint32_t page = 0; page < world->store.page_capacity; page++)
        RP_EACH_BIT (i, rp_channel_changes(world, mirror->world_image, channel, page))
            RP_EACH_BIT (lane, rp_channel_lanes(&ours, channel, page * 64 + i))
                rp_shape_visit(
                    &channel->info->shape,
                    rp_store_write(&world->store, channel->column, (page * 64 + i) * 64 + lane),
                    RP_HOLDS_ACTOR, forget_if_reserved, world);
}

static void drop_queue(rp_mirror *mirror) {
    rp_world *world = mirror->world;
    for (uint32_t i = 0; world->queue.size && i < mirror->channels.count; i++) {
        const rp_channel *channel = &mirror->channels.at[i];
        if ((channel->kind == RP_CHANNEL_COMPONENT || channel->kind == RP_CHANNEL_RESOURCE) &&
            (channel->info->shape.holds & RP_HOLDS_ACTOR))
            forget_queued_spawns(mirror, channel);
    }
    rp_expire_access(world);
    RP_EACH_COMMAND (command, &world->queue, 0)
        if (command->operation == RP_SPAWN && rp_is_reserved(world, command->actor))
            rp_cancel_reservation(world, command->actor.index);
    world->queue.size = 0;
    world->state.spawn_serial = 0;
    rp_plan_invalidate(world);
    rp_swarms_settle(world);
}

// After the source is restored, a slot and a generation may come to mean another actor.
static bool is_doomed(const rp_mirror *mirror, uint32_t slot) {
    const rp_world *world = mirror->world, *model = mirror->model;
    return slot >> 6 >= model->state.tile_count ||
           world->store.head.stamps[slot] != model->store.head.stamps[slot] ||
           rp_engine_mask(world, RP_OWNERS, slot >> 6) !=
               rp_engine_mask(model, RP_OWNERS, slot >> 6) ||
           rp_engine_number(world, RP_SPAWN_IDS, slot) !=
               rp_engine_number(model, RP_SPAWN_IDS, slot) ||
           rp_engine_number(world, RP_SCENE_IDS, slot) !=
               rp_engine_number(model, RP_SCENE_IDS, slot);
}

static void spare_children(rp_mirror *mirror, uint32_t slot) {
    for (uint32_t child = rp_links_of(mirror->world, slot).first_child, next; child; child = next) {
        next = rp_links_of(mirror->world, child - 1).next;
        if (!is_doomed(mirror, child - 1))
            rp_unlink(mirror->world, child - 1);
    }
}

// One whose parent is doomed goes with that, so that children go first.
static void destroy_if_topmost(rp_mirror *mirror, uint32_t slot) {
    uint32_t parent = rp_links_of(mirror->world, slot).parent;
    if (!parent || !is_doomed(mirror, parent - 1))
        rp_destroy_tree(mirror->world, slot, 0);
}

static void visit_doomed(rp_mirror *mirror, void (*visit)(rp_mirror *mirror, uint32_t slot)) {
    rp_world *world = mirror->world;
    for (uint32_t page = 0; page < rp_page_count(world); page++) {
        uint64_t tiles = 0;
        for (const rp_channel *channel = mirror->channels.at;
             channel->column <= rp_column_of(world, RP_SCENE_IDS); channel++)
            tiles |= rp_mirror_suspects(mirror, channel, page);
        RP_EACH_BIT (i, tiles) {
            RP_EACH_BIT (lane, rp_engine_mask(world, RP_STAMPS, page * 64 + i)) {
                uint32_t slot = (page * 64 + i) * 64 + lane;
                if (rp_engine_has(world, RP_STAMPS, slot) && is_doomed(mirror, slot))
                    visit(mirror, slot);
            }
        }
    }
}

static void remove_instances(rp_mirror *mirror, uint32_t page) {
    rp_world *world = mirror->world;
    rp_side model = rp_present_side(mirror->model);
    uint16_t ids[RP_MAX_COMPONENTS];
    uint64_t tiles = 0;
    for (uint32_t i = 0; i < mirror->channels.count; i++) {
        const rp_channel *channel = &mirror->channels.at[i];
        if (channel->kind == RP_CHANNEL_COMPONENT && channel->info->has_lifecycle)
            tiles |= rp_mirror_suspects(mirror, channel, page);
    }
    RP_EACH_BIT (index, tiles) {
        uint32_t tile = page * 64 + index;
        if (tile >= world->state.tile_count)
            break;
        for (uint32_t i = rp_tile_components(world, tile, world->game->lifecycle_set, ids); i--;)
            RP_EACH_BIT (lane, rp_store_mask(&world->store, ids[i], tile) &
                                   ~rp_side_mask(&model, ids[i], tile))
                rp_destroy_instance(world, &world->game->components[ids[i]], tile * 64 + lane);
    }
}

static void give_notices(rp_mirror *mirror) {
    const rp_notice *notices = (const void *)mirror->notices.bytes;
    for (size_t at = 0; at < mirror->notices.size / sizeof *notices; at++) {
        const rp_channel *channel = notices[at].channel;
        if (!rp_store_has(&mirror->world->store, channel->column, notices[at].slot))
            continue;
        RP_EACH_BIT (i, notices[at].fields) {
            const rp_shape *shape = channel->fields[i].shape;
            rp_notify(mirror->world, channel->info, notices[at].slot,
                      (rp_field_span){.offset = shape->offset,
                                      .size = shape->size,
                                      .path = shape->field->name});
        }
    }
}

void rp_mirror_conform(rp_mirror *mirror) {
    rp_world *world = mirror->world;
    // To a pacer, an update is a step.
    if (world->trail.pacers)
        rp_trail_begin_tick(world);
    world->step_count++;
    world->stage_epoch++;
    drop_queue(mirror);
    // Restoring another world's snapshot brings that world's tag.
    rp_world_set_tag(world, mirror->model->state.tag);
    visit_doomed(mirror, spare_children);
    visit_doomed(mirror, destroy_if_topmost);
    for (uint32_t page = 0; page < rp_page_count(world); page++)
        remove_instances(mirror, page);
    drop_queue(mirror);
    rp_mirror_copy(mirror, true);
    rp_settle_toggled(world, false);
    if (!world->game->has_lifecycle)
        return;
    rp_wake(world, RP_WAKE_EACH_SPAWN, NULL);
    give_notices(mirror);
    rp_settle(world);
    drop_queue(mirror);
    rp_mirror_copy(mirror, false);
    // What a failed `awake` removed is back, asleep, and is not tried again at every update.
    rp_tile_set_clear(&world->waking);
    if (world->cues.size)
        rp_hand_over_cues(world);
}
