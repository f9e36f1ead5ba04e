// The queue, and its commit at a boundary.
// A commit takes the queue as it stands. What its hooks queue goes to a fresh one, so it ends.
#include "world/commands.h"

#include "world/hierarchy.h"
#include "world/lifecycle.h"
#include "world/messages.h"
#include "world/plain.h"
#include "world/profile.h"
#include "world/scenes.h"
#include "world/swarm/swarms.h"

#include <inttypes.h>

const rp_shape *rp_command_shape(const rp_game *game, const rp_command *command) {
    static const rp_shape actor = {.type = RP_TYPE(rp_actor),
                                   .size = sizeof(rp_actor),
                                   .packed_size = sizeof(uint64_t),
                                   .uses = RP_IN_ALL,
                                   .holds = RP_HOLDS_ACTOR};
    static const rp_shape string = {.type = RP_TYPE(rp_string),
                                    .size = sizeof(rp_string),
                                    .packed_size = sizeof(uint64_t),
                                    .uses = RP_IN_ALL,
                                    .holds = RP_HOLDS_STRING};
    rp_spot spot;
    switch (command->operation) {
    case RP_PUT:
    case RP_POST:
    case RP_SPAWN_ROW:
    case RP_GIVE_INPUT:
    case RP_ISSUE:
    case RP_EMIT:
    case RP_PUT_RESOURCE:
        return &game->components[command->id].shape;
    case RP_NOTE:
        return command->value_bytes ? &game->components[command->id].shape : NULL;
    case RP_SET:
    case RP_TWEAK:
        rp_shape_locate(&game->components[command->id].shape, NULL, command->argument,
                        command->value_bytes, &spot);
        return spot.is_counter ? NULL : spot.shape;
    case RP_SET_PARENT:
    case RP_POSSESS:
        return &actor;
    default:
        return command->value_bytes ? &string : NULL;
    }
}

static bool is_leaving(const rp_world *world, rp_actor actor) {
    return (rp_alive(world, actor) || rp_is_reserved(world, actor)) &&
           rp_is_retiring(world, actor.index);
}

static rp_status enqueue(rp_world *world, const rp_command *command, const void *value) {
    size_t size = world->queue.size;
    world->pending = true;
    world->store.head.direct_slots = 0;
    if (rp_command_append(world, &world->queue, command, value, NULL) &&
        rp_plan_note(world, command, value))
        return RP_OK;
    world->queue.size = size;
    return rp_out_of_memory(world);
}

rp_status rp_submit(rp_world *world, rp_command *command, const void *value) {
    if (world->sealed)
        return rp_check_changeable(world, "make a structural change");
    if (!rp_plan_refresh(world))
        return rp_out_of_memory(world);
    command->origin = world->origin;
    rp_actor other = rp_other_actor(command, value);
    if (is_leaving(world, command->actor))
        return rp_refuse_command(world, command, RP_NOT_IN_WORLD);
    if (is_leaving(world, other))
        return rp_refuse_other(world, command, other);
    // What the host does to a spawn that a hook has left queued must wait for it.
    bool queued =
        world->deferring || rp_is_reserved(world, command->actor) || rp_is_reserved(world, other);
    rp_status status = rp_check(world, command, value, queued);
    if (status || queued)
        return status ? status : enqueue(world, command, value);
    status = rp_apply(world, command, value);
    if (world->loading || status)
        return status;
    if (world->toggled.count)
        rp_settle_toggled(world, true);
    return world->waking.count ? rp_wake(world, RP_WAKE_ALL_OR_NONE, NULL) : RP_OK;
}

rp_actor rp_reserve(rp_world *world, const rp_actor_info *type) {
    rp_actor actor = rp_take_slot(world, type, true);
    rp_store_set(&world->store, rp_column_of(world, RP_RESERVED), actor.index);
    return actor;
}

void rp_report_failure(rp_world *world, rp_status status, uint32_t origin) {
    world->stats.failed_commands++;
    if (status == RP_OUT_OF_MEMORY)
        rp_fall_short(world);
    if (!world->first_failure)
        world->first_failure = status;
    if (!rp_is_logged(world))
        return;
    bool known = origin != RP_UNKNOWN_ORIGIN;
    rp_world_log(world, RP_LOG_WARNING, "tick %" PRIu64 ": %s%s%s%s", world->state.tick.number,
                 rp_world_error(world), known ? " (queued by " : "",
                 known ? rp_describe_origin(world, origin).text : "", known ? ")" : "");
}

void rp_report_drop(rp_world *world, const rp_command *command) {
    world->stats.dropped_commands++;
    if (!world->options.strict)
        return;
    rp_refusal refusal = world->refusal;
    uint32_t slot = refusal.actor.index, column = rp_column_of(world, RP_EPITAPHS);
    const rp_epitaph *epitaph =
        slot < world->store.head.slot_count && rp_store_ready(&world->store, column, slot >> 6)
            ? (const void *)rp_store_value(&world->store, column, slot)
            : NULL;
    if (epitaph && (epitaph->generation | world->state.tag) == refusal.actor.stamp)
        rp_world_log(world, RP_LOG_WARNING,
                     "tick %" PRIu64 ": dropped a command from %s to %s \"%s\" (%s), which %s "
                     "despawned in tick %" PRIu64,
                     world->state.tick.number, rp_describe_origin(world, command->origin).text,
                     refusal.verb, epitaph->id, rp_actor_format(refusal.actor).text,
                     rp_describe_origin(world, epitaph->origin).text, epitaph->tick);
    else
        rp_world_log(world, RP_LOG_WARNING, "tick %" PRIu64 ": dropped a command from %s: %s",
                     world->state.tick.number, rp_describe_origin(world, command->origin).text,
                     rp_world_error(world));
}

// A new actor's hooks must wait for its other values.
void rp_wake_if_doomed(rp_world *world, const rp_command *command) {
    uint32_t root = command->actor.index;
    for (uint32_t slot = root; slot != RP_NO_SLOT && rp_alive(world, command->actor);) {
        bool waking = rp_bits_have(world->waking.words, slot >> 6);
        if (command->operation == RP_REMOVE) {
            if (waking && !(world->tiles[slot >> 6].newborn & rp_bit(slot)))
                rp_wake_early(world, slot, command->id);
            return;
        }
        if (waking)
            rp_wake_early(world, slot, RP_NO_ID);
        // A failed `awake` takes actors out of the tree, and then the walk begins again.
        slot =
            rp_engine_has(world, RP_STAMPS, slot) ? rp_next_in_tree(world, root, slot, true) : root;
    }
}

static void conclude(rp_world *world, const rp_command *command, rp_status status) {
    if (status == RP_NOT_IN_WORLD)
        rp_report_drop(world, command);
    else if (status)
        rp_report_failure(world, status, command->origin);
    if (status == RP_OUT_OF_MEMORY && !rp_actor_is_null(command->actor))
        rp_abandon_copy(world, command->actor);
    if (world->toggled.count)
        rp_settle_toggled(world, false);
}

static void run_spawn(rp_world *world, const rp_command *command) {
    uint32_t slot = command->actor.index;
    rp_store_clear(&world->store, rp_column_of(world, RP_RESERVED), slot);
    rp_give_birth(world, &world->game->actor_types[command->id], slot);
    if (world->game->has_lifecycle) {
        world->tiles[slot >> 6].newborn |= rp_bit(slot);
        world->tiles[slot >> 6].joint |= command->argument == RP_ALONE ? 0 : rp_bit(slot);
        rp_tile_set_add(&world->waking, slot >> 6);
    }
    if (!command->value_bytes)
        return;
    conclude(world, command, rp_move_to_scene(world, slot, rp_scene_of_spawn(command)));
}

static void run(rp_world *world, const rp_command *command) {
    if (command->operation == RP_SPAWN) {
        if (!rp_actor_is_null(command->actor))
            run_spawn(world, command);
        return;
    }
    if (world->waking.count &&
        (command->operation == RP_DESPAWN || command->operation == RP_REMOVE))
        rp_wake_if_doomed(world, command);
    const char *value = rp_command_value(command);
    rp_status status = rp_check(world, command, value, false);
    conclude(world, command, status ? status : rp_apply(world, command, value));
}

static inline bool is_like(const rp_command *command, const rp_command *other) {
    return !memcmp(command, other, offsetof(rp_command, actor));
}

// Runs the adds or removes of one component that one piece of code has queued in a row.
static RP__ALWAYS_INLINE const char *run_alike(rp_world *world, rp_operation operation,
                                               const rp_command *first, const char *end) {
    // Copies, which the writes in the loop cannot be taken to change.
    const rp_command model = *first, *command = first;
    const rp_component_info *info = &world->game->components[model.id];
    const char *defaults = info->defaults;
    const uint32_t *stamps = world->store.head.stamps;
    uint32_t slot_count = world->store.head.slot_count, key = world->store.head.stamp_key;
    size_t size = info->size;
    rp__page *const *pages = world->store.tables[model.id];
    world->store.head.version = 0;
    do {
        uint32_t slot = command->actor.index;
        if (slot >= slot_count || stamps[slot] != (command->actor.stamp ^ key))
            break;
        rp__page *page = pages[slot >> 12];
        char *block = page->blocks[slot >> 6 & 63];
        if (operation == RP_ADD ? rp__present(page, slot) || !page->usable[slot >> 6 & 63]
                                : !rp__present(page, slot))
            break;
        page->masks[slot >> 6 & 63] ^= rp_bit(slot);
        rp__touch(page, slot);
        if (operation == RP_ADD)
            rp_copy_value(block + (slot & 63) * size, defaults, size);
    } while ((const char *)++command != end && is_like(command, &model));
    return (const char *)command;
}

// Runs what it can by short cuts, and returns the first command that it has not run.
static inline const char *run_plainly(rp_world *world, const rp_command *command, const char *end) {
    const char *start = (const char *)command, *next = start + rp_command_bytes(command);
    uint32_t slot = command->actor.index;
    rp_operation operation = command->operation;
    if (operation < RP_DESPAWN || operation > RP_REMOVE || !rp_alive(world, command->actor))
        return start;
    if (operation == RP_DESPAWN) {
        if (!rp_dies_quietly(world, slot))
            return start;
        rp_free_slot(world, slot);
        return next;
    }
    const rp_component_info *info = &world->game->components[command->id];
    if (!rp_is_plain(info->traits, operation))
        return start;
    if (operation == RP_PUT)
        return rp_apply_plainly(world, RP_PUT, info, slot, rp_command_value(command)) ? next
                                                                                      : start;
    return operation == RP_ADD ? run_alike(world, RP_ADD, command, end)
                               : run_alike(world, RP_REMOVE, command, end);
}

static void run_queue(rp_world *world) {
    const char *start = world->committing.bytes, *end = start + world->committing.size;
    for (const char *at = start, *next; at != end; at = next) {
        const rp_command *command = (const void *)at;
        rp_attribute(world, command->origin);
        if ((next = run_plainly(world, command, end)) != at)
            continue;
        next = at + rp_command_bytes(command);
        world->commit_cursor = (size_t)(next - start);
        run(world, command);
    }
}

static void swap_queues(rp_world *world) {
    rp_buffer queue = world->queue;
    world->queue = world->committing;
    world->committing = queue;
}

rp_status rp_commit(rp_world *world) {
    uint64_t start = rp_profile_clock(world);
    world->first_failure = RP_OK;
    // Events name actors that this commit may despawn.
    if (RP__UNLIKELY(world->notes.size))
        rp_change_writer(world, world->writer);
    if (world->queue.size) {
        swap_queues(world);
        rp_plan_invalidate(world);
        run_queue(world);
        rp_plan_invalidate(world);
        if (world->waking.count)
            rp_wake(world, RP_WAKE_EACH_SPAWN, NULL);
        world->committing.size = world->commit_cursor = 0;
        // The usual commit queues nothing, and then one warm buffer serves every boundary.
        if (!world->queue.size)
            swap_queues(world);
        rp_plan_invalidate(world);
        world->plan_stale = world->queue.size != 0;
    }
    if (world->chores & RP_CHORE_SWARMS) {
        world->chores &= ~(uint32_t)RP_CHORE_SWARMS;
        rp_swarms_settle(world);
    }
    if (world->unsettled.count)
        rp_settle(world);
    if (world->mail.size || (world->chores & RP_CHORE_TIMERS))
        rp_deliver(world);
    rp_profile_pass(world, "boundary", start);
    return world->first_failure;
}

rp_status rp_batch_begin(rp_world *world) {
    rp_status status = world->batch_depth && !world->origin && !world->sealed
                           ? RP_OK
                           : rp_check_changeable(world, "batch");
    if (status)
        return status;
    world->batch_depth++;
    rp_defer(world);
    return RP_OK;
}

rp_status rp_batch_end(rp_world *world) {
    if (!world->batch_depth || world->origin)
        return rp_world_fail(world, RP_NOT_ALLOWED, "there is no batch for %s to end",
                             rp_describe_origin(world, world->origin).text);
    if (--world->batch_depth)
        return RP_OK;
    world->deferring = false;
    return rp_commit(world);
}
