// Waking, starting, enabling and disabling instances.
// While a hook runs, structural changes are only queued, so no pass here sees its masks change.
#include "world/lifecycle.h"

#include "world/commands.h"
#include "world/hierarchy.h"
#include "world/plan.h"
#include "world/scenes.h"
#include "world/slots.h"

#include <stdio.h>

static rp_hook *hook_for(const rp_component *component, rp_callback callback) {
    switch (callback) {
    case RP_CALL_START:
        return component->start;
    case RP_CALL_ON_ENABLE:
        return component->on_enable;
    case RP_CALL_ON_DISABLE:
        return component->on_disable;
    case RP_CALL_ON_DESTROY:
        return component->on_destroy;
    case RP_CALL_RESUME:
        return component->resume;
    default:
        return NULL;
    }
}

// Returns whether there was a hook to call.
static bool invoke(rp_world *world, const rp_component_info *info, uint32_t slot,
                   rp_callback callback) {
    const rp_component *component = info->descriptor;
    rp_hook *hook = hook_for(component, callback);
    bool suspends = callback == RP_CALL_SUSPEND && component->suspend;
    if (!hook && !suspends && !(callback == RP_CALL_DEINIT && component->deinit))
        return false;
    void *self = rp_store_value(&world->store, info->id, slot);
    rp_caller caller = rp_enter(world, callback, info->id, slot);
    if (hook)
        hook(self, world, rp_actor_in(world, slot));
    else if (suspends)
        component->suspend(self);
    else
        component->deinit(self, rp_memory_of(world));
    rp_leave(world, caller);
    return true;
}

void rp_call(rp_world *world, const rp_component_info *info, uint32_t slot, rp_callback callback) {
    if (invoke(world, info, slot, callback))
        rp__touch(rp_store_page(&world->store, info->id, slot >> 6), slot);
}

static uint64_t awake_lanes(const rp_world *world, uint32_t id, uint32_t tile) {
    return rp_store_mask(&world->store, id, tile) & ~rp_flag_mask(world, id, RP_ASLEEP, tile);
}

void rp_call_block(rp_world *world, const rp_component_info *info, uint32_t tile,
                   rp_callback callback) {
    RP_EACH_BIT (lane, awake_lanes(world, info->id, tile))
        invoke(world, info, tile * 64 + lane, callback);
}

static const rp_scene_view *view_of(const rp_world *world, uint32_t slot) {
    uint32_t column = rp_column_of(world, RP_VIEWS);
    if (!world->loading || !rp_store_ready(&world->store, column, slot >> 6))
        return NULL;
    return *(const rp_scene_view **)(void *)rp_store_value(&world->store, column, slot);
}

// On failure the instance is gone, and the world's error says why.
static rp_status wake_instance(rp_world *world, const rp_component_info *info, uint32_t slot) {
    if (!rp_has_flag(world, info->id, RP_ASLEEP, slot) || !rp_may_run(world, info->id) ||
        world->inert)
        return RP_OK;
    rp_call(world, info, slot, RP_CALL_RESUME);
    rp_status status = RP_OK;
    uint32_t errors = world->error_count;
    rp_actor actor = rp_actor_in(world, slot);
    if (info->descriptor->awake) {
        rp_caller caller = rp_enter(world, RP_CALL_AWAKE, info->id, slot);
        status = info->descriptor->awake(rp_store_write(&world->store, info->id, slot), world,
                                         actor, view_of(world, slot));
        rp_leave(world, caller);
    }
    if (!status) {
        rp_store_clear(&world->store, world->flag_columns[info->id] + RP_ASLEEP, slot);
        rp_tile_set_add(&world->unsettled, slot >> 6);
        return RP_OK;
    }
    rp_world_fail(world, status, "%s.awake on %s failed with status %d: %s", info->descriptor->name,
                  rp_describe_actor(world, actor).text, (int)status,
                  errors != world->error_count ? rp_world_error(world) : rp_status_text(status));
    rp_call(world, info, slot, RP_CALL_DEINIT);
    rp_detach(world, info->id, slot);
    return status;
}

static void remove_newborn(rp_world *world) {
    RP_EACH_TILE (tile, &world->waking)
        while (world->tiles[tile].newborn)
            rp_destroy_tree(world, tile * 64 + rp_lowest_bit(world->tiles[tile].newborn), 0);
    rp_tile_set_clear(&world->waking);
}

// Descendants that this commit spawned go with it. Older ones become roots.
static void unspawn(rp_world *world, uint32_t root) {
    for (uint32_t slot = root, next; slot != RP_NO_SLOT; slot = next) {
        bool newborn = world->tiles[slot >> 6].newborn & rp_bit(slot);
        next = rp_next_in_tree(world, root, slot, newborn);
        if (!newborn)
            rp_reparent(world, slot, RP_NO_SLOT, false);
    }
    rp_destroy_tree(world, root, 0);
    rp_settle_toggled(world, false);
}

// The first spawn of the call that spawned the actor in this commit, or null.
static rp_command *leader_of(const rp_world *world, rp_actor actor) {
    rp_command *first = NULL;
    RP_EACH_COMMAND (command, &world->committing, 0) {
        if (command->operation == RP_SPAWN && command->argument != RP_FOLLOWS)
            first = command;
        if (command->operation == RP_SPAWN && rp_actor_equal(command->actor, actor))
            return first;
    }
    return NULL;
}

static rp_command *next_member(const rp_world *world, const rp_command *member) {
    rp_command *next = rp_command_after(&world->committing, member);
    return next && next->operation == RP_SPAWN && next->argument == RP_FOLLOWS ? next : NULL;
}

// Removes the actor, and those that the same call spawned.
static void undo_spawn(rp_world *world, rp_actor actor, const rp_command *first) {
    if (rp_alive(world, actor))
        unspawn(world, actor.index);
    for (const rp_command *member = first; member; member = next_member(world, member))
        if (rp_alive(world, member->actor))
            unspawn(world, member->actor.index);
    if (first && first->argument == RP_HEADS)
        rp_restore_resources(world, first->actor);
}

void rp_abandon_copy(rp_world *world, rp_actor actor) {
    rp_command *first = leader_of(world, actor);
    if (!first || first->argument != RP_HEADS)
        return;
    for (rp_command *member = first; member; member = next_member(world, member)) {
        uint32_t slot = member->actor.index;
        if (rp_alive(world, member->actor)) {
            world->tiles[slot >> 6].newborn |= rp_bit(slot);
        } else if (rp_is_reserved(world, member->actor)) {
            rp_cancel_reservation(world, slot);
            member->actor = RP_NULL_ACTOR;
        }
    }
    undo_spawn(world, actor, first);
}

// They were added in this commit, on the strength of a component that has now failed.
static void remove_dependents(rp_world *world, const rp_component_info *info, uint32_t slot) {
    for (uint32_t i = 0; i < info->dependents.count; i++) {
        const rp_component_info *dependent = &world->game->components[info->dependents.ids[i]];
        if (rp_store_has(&world->store, dependent->id, slot)) {
            rp_destroy_instance(world, dependent, slot);
            remove_dependents(world, dependent, slot);
        }
    }
}

static void wake_queued(rp_world *world, const rp_component_info *info, uint32_t slot) {
    rp_status status = wake_instance(world, info, slot);
    if (!status)
        return;
    rp_report_failure(world, status, RP_UNKNOWN_ORIGIN);
    const rp_command *leader = world->tiles[slot >> 6].joint & rp_bit(slot)
                                   ? leader_of(world, rp_actor_in(world, slot))
                                   : NULL;
    if ((world->tiles[slot >> 6].newborn & rp_bit(slot)) &&
        (rp_bits_have(rp_type_in(world, slot)->listed, info->id) ||
         (leader && leader->argument == RP_HEADS)))
        undo_spawn(world, rp_actor_in(world, slot), leader);
    else
        remove_dependents(world, info, slot);
}

void rp_wake_early(rp_world *world, uint32_t slot, uint32_t id) {
    uint16_t ids[RP_MAX_COMPONENTS];
    uint32_t count = rp_tile_components(world, slot >> 6, world->game->lifecycle_set, ids);
    rp_actor actor = rp_actor_in(world, slot);
    for (uint32_t i = 0; i < count && rp_alive(world, actor); i++)
        if (id == RP_NO_ID || id == ids[i])
            wake_queued(world, &world->game->components[ids[i]], slot);
}

// What the removed actors' hooks spawned would be left with nobody.
static void cancel_spawns(rp_world *world, size_t from) {
    RP_EACH_COMMAND (command, &world->queue, from) {
        if (command->operation != RP_SPAWN)
            continue;
        rp_cancel_reservation(world, command->actor.index);
        command->actor = RP_NULL_ACTOR;
    }
    rp_plan_invalidate(world);
}

// The hooks of the actors that go may fail calls of their own, which must not hide the cause.
static rp_status abandon(rp_world *world, rp_status status, size_t queued_before) {
    char cause[1024];
    snprintf(cause, sizeof cause, "%s", rp_world_error(world));
    remove_newborn(world);
    if (world->queue.size != queued_before)
        cancel_spawns(world, queued_before);
    return rp_world_fail(world, status, "%s", cause);
}

rp_status rp_wake(rp_world *world, rp_wake_mode mode, const rp_scene_view **culprit) {
    size_t queued_before = world->queue.size;
    uint16_t ids[RP_MAX_COMPONENTS];
    RP_EACH_TILE (tile, &world->waking) {
        uint32_t count = rp_tile_components(world, tile, world->game->lifecycle_set, ids);
        for (uint32_t i = 0; i < count; i++) {
            const rp_component_info *info = &world->game->components[ids[i]];
            RP_EACH_BIT (lane, rp_flag_mask(world, ids[i], RP_ASLEEP, tile)) {
                rp_status status = RP_OK;
                if (mode == RP_WAKE_EACH_SPAWN)
                    wake_queued(world, info, tile * 64 + lane);
                else
                    status = wake_instance(world, info, tile * 64 + lane);
                if (status && culprit)
                    *culprit = view_of(world, tile * 64 + lane);
                if (status)
                    return abandon(world, status, queued_before);
            }
        }
    }
    RP_EACH_TILE (tile, &world->waking)
        world->tiles[tile].newborn = world->tiles[tile].joint = 0;
    rp_tile_set_clear(&world->waking);
    return RP_OK;
}

// The lanes of the block that are due for `start`, `on_enable` or `on_disable`.
static uint64_t due_lanes(const rp_world *world, uint32_t id, uint32_t tile, rp_callback callback) {
    uint64_t idle = rp_engine_mask(world, RP_DORMANT, tile) | rp_flag_mask(world, id, RP_OFF, tile);
    uint64_t enabled = rp_flag_mask(world, id, RP_ENABLED, tile);
    uint64_t unstarted = rp_flag_mask(world, id, RP_UNSTARTED, tile);
    if (callback == RP_CALL_ON_DISABLE)
        return enabled & idle;
    return awake_lanes(world, id, tile) & ~idle &
           (callback == RP_CALL_START ? unstarted : ~unstarted & ~enabled);
}

static void run_pass(rp_world *world, rp_tile_set *tiles, rp_callback callback) {
    uint16_t ids[RP_MAX_COMPONENTS];
    bool disables = callback == RP_CALL_ON_DISABLE;
    uint32_t flag = callback == RP_CALL_START ? RP_UNSTARTED : RP_ENABLED;
    RP_EACH_TILE (tile, tiles) {
        uint32_t count = rp_tile_components(world, tile, world->game->lifecycle_set, ids);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t id = ids[disables ? count - 1 - i : i];
            RP_EACH_BIT (lane, due_lanes(world, id, tile, callback)) {
                if (!disables && !rp_may_run(world, id))
                    break;
                rp_store_assign(&world->store, world->flag_columns[id] + flag, tile * 64 + lane,
                                callback == RP_CALL_ON_ENABLE);
                rp_call(world, &world->game->components[id], tile * 64 + lane, callback);
            }
        }
    }
}

void rp_settle_toggled(rp_world *world, bool enable) {
    if (world->game->has_lifecycle) {
        run_pass(world, &world->toggled, RP_CALL_ON_DISABLE);
        if (enable)
            run_pass(world, &world->toggled, RP_CALL_ON_ENABLE);
        RP_EACH_TILE (tile, &world->toggled)
            rp_tile_set_add(&world->unsettled, tile);
    }
    rp_tile_set_clear(&world->toggled);
}

void rp_settle(rp_world *world) {
    run_pass(world, &world->unsettled, RP_CALL_START);
    run_pass(world, &world->unsettled, RP_CALL_ON_ENABLE);
    rp_tile_set_clear(&world->unsettled);
}

static rp_status call_everywhere(rp_world *world, rp_callback callback, const char *what) {
    rp_status status = rp_check_idle(world, what);
    uint16_t ids[RP_MAX_COMPONENTS];
    for (uint32_t tile = 0; !status && tile < world->state.tile_count; tile++) {
        uint32_t count = rp_tile_components(world, tile, world->game->lifecycle_set, ids);
        rp_seal seal = rp_seal_world(world);
        for (uint32_t i = 0; i < count; i++)
            RP_EACH_BIT (lane, awake_lanes(world, ids[i], tile))
                rp_call(world, &world->game->components[ids[i]], tile * 64 + lane, callback);
        rp_unseal_world(world, seal);
    }
    return status;
}

rp_status rp_world_suspend(rp_world *world) {
    return call_everywhere(world, RP_CALL_SUSPEND, "suspend the world");
}

rp_status rp_world_resume(rp_world *world) {
    return call_everywhere(world, RP_CALL_RESUME, "resume the world");
}
