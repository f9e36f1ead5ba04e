// The public calls that spawn.
#include "base/message.h"
#include "world/commands.h"
#include "world/journal.h"
#include "world/lifecycle.h"
#include "world/scenes.h"
#include "world/slots.h"

bool rp_journal_reservation(rp_world *world, const rp_actor_info *type) {
    static const rp_engine_column columns[] = {RP_STAMPS, RP_OWNERS, RP_RESERVED, RP_SPAWN_IDS};
    uint32_t tile = rp_next_spawn_tile(world, type);
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        if (!rp_store_prepare(&world->store, rp_column_of(world, columns[i]), tile) ||
            !rp_journal_note(world, rp_column_of(world, columns[i]), tile))
            return false;
    return true;
}

static rp_status queue_spawns(rp_world *world, const rp_actor_info *type, size_t count,
                              rp_actor *actors) {
    rp_string scene = rp_scene_in(world, rp_hooked_slot(world));
    if (!rp_buffer_reserve(rp_memory_of(world), &world->queue,
                           count * (sizeof(rp_command) + sizeof scene)))
        return rp_out_of_memory(world);
    for (size_t i = 0; i < count; i++) {
        // After such a failure, the journal takes back the earlier ones too.
        if (world->journal.open && !rp_journal_reservation(world, type))
            return rp_out_of_memory(world);
        rp_command command = {.operation = RP_SPAWN,
                              .id = (uint16_t)type->id,
                              .origin = world->origin,
                              .actor = rp_reserve(world, type),
                              .argument = count == 1 ? RP_ALONE
                                          : i        ? RP_FOLLOWS
                                                     : RP_LEADS,
                              .value_bytes = scene.hash ? sizeof scene : 0};
        size_t offset = world->queue.size;
        rp_command_append(world, &world->queue, &command, NULL, NULL);
        if (scene.hash)
            memcpy(rp_command_value(rp_command_at(&world->queue, offset)), &scene, sizeof scene);
        if (actors)
            actors[i] = command.actor;
    }
    return RP_OK;
}

static rp_status spawn(rp_world *world, const rp_actor_type *type, size_t count, rp_actor *actors) {
    const rp_actor_info *info = rp_actor_info_in(world, type);
    if (!info)
        return rp_world_fail(world, RP_UNKNOWN_ACTOR_TYPE,
                             "cannot spawn \"%s\": it is not one of this game's actor types",
                             type->name ? type->name : "");
    rp_status status = world->sealed ? rp_check_changeable(world, "spawn")
                       : count == 1 && rp_has_open_slot(world, info)
                           ? RP_OK
                           : rp_prepare_slots(world, info, count);
    if (status)
        return status;
    if (world->deferring)
        return queue_spawns(world, info, count, actors);
    rp_give_births(world, info, count, actors);
    return world->waking.count ? rp_wake(world, RP_WAKE_ALL_OR_NONE, NULL) : RP_OK;
}

rp_status rp_actor_spawn_many(rp_world *world, const rp_actor_type *type, size_t count,
                              rp_actor *actors) {
    rp_status status = spawn(world, type, count, actors);
    if (status && actors && count)
        memset(actors, 0, count * sizeof *actors);
    return status;
}

static inline rp__birth spawn_in_nursery(rp_world *world, const rp_nursery *nursery,
                                         uint64_t free) {
    uint64_t bit = free & (0 - free), lane = rp_lowest_bit(free);
    *nursery->free = free ^ bit;
    *nursery->live |= bit;
    *nursery->named |= bit;
    for (uint64_t *const *mask = nursery->masks; mask != nursery->end; mask++)
        **mask |= bit;
    nursery->ids[lane] = rp_spawn_id(world->state.tick.number, world->state.spawn_serial++);
    world->spawn_ids.complete = false;
    world->state.actor_count++;
    world->store.head.version = 0;
    uint32_t stamp = nursery->stamps[lane] += RP__LIVE_BIT + 1;
    return (rp__birth){nursery->first_slot + lane, stamp ^ world->store.head.stamp_key, RP_OK};
}

__attribute__((noinline)) static rp__birth spawn_with_checks(rp_world *world,
                                                             const rp_actor_type *type) {
    rp_actor actor;
    rp_status status = rp_actor_spawn_many(world, type, 1, &actor);
    return (rp__birth){actor.index, actor.stamp, status};
}

__attribute__((noinline)) static rp__birth spawn_one(rp_world *world, const rp_actor_type *type) {
    const rp_actor_info *info = rp_actor_info_in(world, type);
    if (!info || info->has_lifecycle || world->deferring)
        return spawn_with_checks(world, type);
    rp_status status = rp_has_open_slot(world, info) ? RP_OK : rp_prepare_slots(world, info, 1);
    return status ? (rp__birth){.status = status} : rp_give_one_birth(world, info);
}

rp__birth rp__spawn_one(rp_world *world, const rp_actor_type *type) {
    if (RP__UNLIKELY(!type || world->deferring))
        return spawn_one(world, type);
    const rp__cell *cell = rp__cell_at(&world->store.head, type->cell_);
    if (RP__UNLIKELY(cell->descriptor != type || cell->nursery->epoch != world->touch_epoch))
        return spawn_one(world, type);
    // Taking the last slot closes the tile, which is for the general path.
    uint64_t free = *cell->nursery->free;
    if (RP__UNLIKELY(!(free & (free - 1))))
        return spawn_one(world, type);
    return spawn_in_nursery(world, cell->nursery, free);
}

rp_status rp_spawn_by_name(rp_world *world, const char *type, rp_actor *actor) {
    const rp_actor_type *found = rp_game_find_actor_type(world->game, type);
    if (found)
        return rp_actor_spawn(world, found, actor);
    rp_nearest nearest = {.wanted = type ? type : ""};
    for (uint32_t id = 0; id < world->game->actor_type_count; id++)
        rp_nearest_offer(&nearest, world->game->actor_types[id].descriptor->name);
    if (actor)
        *actor = RP_NULL_ACTOR;
    return rp_world_fail(world, RP_UNKNOWN_ACTOR_TYPE, "there is no actor type \"%s\"%s",
                         nearest.wanted, rp_nearest_hint(&nearest));
}

const rp_actor_type *rp_type_of(const rp_world *world, rp_actor actor) {
    return rp_alive(world, actor) ? rp_type_in(world, actor.index)->descriptor : NULL;
}
