// Spawning and despawning.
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
    const rp_actor_info *info = rp_game_actor_info(world->game, type);
    if (!info)
        return rp_world_fail(world, RP_UNKNOWN_ACTOR_TYPE,
                             "cannot spawn \"%s\": it is not one of this game's actor types",
                             type->name ? type->name : "");
    rp_status status =
        world->sealed ? rp_check_changeable(world, "spawn") : rp_prepare_slots(world, info, count);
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

static inline uint64_t spawn_in_nursery(rp_world *world, const rp_nursery *nursery, uint64_t free) {
    uint64_t bit = free & (0 - free);
    size_t lane = rp_lowest_bit(free);
    uint32_t generation = nursery->stamps[lane] + 1;
    nursery->stamps[lane] = generation | RP__LIVE_BIT;
    *nursery->free = free ^ bit;
    *nursery->live |= bit;
    *nursery->named |= bit;
    nursery->ids[lane] = rp_spawn_id(world->state.tick.number, world->state.spawn_serial++);
    world->spawn_ids.complete = false;
    world->state.actor_count++;
    world->store.head.version = 0;
    uint64_t handle =
        (uint64_t)(generation | world->state.tag) << 32 | (nursery->first_slot + lane);
    for (const rp_cradle *cradle = nursery->cradles, *end = nursery->end; cradle != end; cradle++) {
        *cradle->mask |= bit;
        rp_copy_value(cradle->block + lane * cradle->size, cradle->defaults, cradle->size);
    }
    return handle;
}

__attribute__((noinline)) static rp_status spawn_one(rp_world *world, const rp_actor_type *type,
                                                     rp_actor *actor) {
    const rp_actor_info *info = rp_game_actor_info(world->game, type);
    if (!info || info->has_lifecycle || world->deferring || !rp_has_open_slot(world, info))
        return rp_actor_spawn_many(world, type, 1, actor);
    rp_give_one_birth(world, info, actor);
    return RP_OK;
}

rp_status rp_actor_spawn(rp_world *world, const rp_actor_type *type, rp_actor *actor) {
    const rp__head *head = &world->store.head;
    if (!type || !actor || world->deferring)
        return spawn_one(world, type, actor);
    const rp__cell *cell = rp__cell_at(head, type->cell_);
    if (cell->descriptor != type || cell->nursery->epoch != world->touch_epoch)
        return spawn_one(world, type, actor);
    // Taking the last slot closes the tile, which is for the general path.
    uint64_t free = *cell->nursery->free;
    if (!(free & (free - 1)))
        return spawn_one(world, type, actor);
    // The handle goes out in one store, since the caller will load it in one.
    uint64_t handle = spawn_in_nursery(world, cell->nursery, free);
    memcpy(actor, &handle, sizeof handle);
    return RP_OK;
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

rp_status rp_despawn(rp_world *world, rp_actor actor) {
    if (!rp_commits_directly(world, actor) || !rp_dies_quietly(world, actor.index))
        return rp_submit(world, &(rp_command){.operation = RP_DESPAWN, .actor = actor}, NULL);
    rp_free_slot(world, actor.index);
    return RP_OK;
}

const rp_actor_type *rp_type_of(const rp_world *world, rp_actor actor) {
    return rp_alive(world, actor) ? rp_type_in(world, actor.index)->descriptor : NULL;
}
