// Each tile has a short list of entries, which counts only while its epoch is the world's.
#include "world/plan.h"

#include "world/hierarchy.h"

// Entries for components have their id as the subject. One for a parent has this plus the lane.
enum { PARENT_SUBJECT = RP_MAX_COMPONENTS };

static rp_tile *planned_tile(rp_world *world, uint32_t slot) {
    rp_tile *tile = &world->tiles[slot >> 6];
    if (tile->plan_epoch != world->plan_epoch) {
        tile->plan_epoch = world->plan_epoch;
        tile->first_plan_entry = 0;
        tile->retiring = tile->adopting = 0;
    }
    return tile;
}

static rp_plan_entry *find_or_add(rp_world *world, uint32_t slot, uint32_t subject) {
    rp_plan_entry *found = rp_plan_find(world, slot, subject);
    if (!found &&
        (found = rp_buffer_push(rp_memory_of(world), &world->plan_entries, sizeof *found))) {
        rp_tile *tile = planned_tile(world, slot);
        *found = (rp_plan_entry){.next = tile->first_plan_entry, .subject = subject};
        tile->first_plan_entry = (uint32_t)(world->plan_entries.size / sizeof *found);
    }
    return found;
}

static const rp_plan_entry *planned_move(const rp_world *world, uint32_t slot) {
    const rp_plan_entry *move = rp_plan_find(world, slot, PARENT_SUBJECT + (slot & 63));
    return move && move->added ? move : NULL;
}

static bool exists_or_will(const rp_world *world, rp_actor actor) {
    return rp_alive(world, actor) || rp_is_reserved(world, actor);
}

// A descendant that an earlier command moves away is spared, with its own.
static void retire(rp_world *world, uint32_t root) {
    for (uint32_t slot = root; slot != RP_NO_SLOT;) {
        bool goes = !rp_is_retiring(world, slot) && (slot == root || !planned_move(world, slot));
        if (goes)
            planned_tile(world, slot)->retiring |= rp_bit(slot);
        slot = rp_next_in_tree(world, root, slot, goes);
    }
}

static bool note_membership(rp_world *world, uint32_t slot, uint32_t id, bool present) {
    rp_plan_entry *change = find_or_add(world, slot, id);
    if (change)
        rp_plan_membership(change, slot, present);
    return change != NULL;
}

static bool note_parent(rp_world *world, uint32_t slot, rp_actor parent) {
    rp_plan_entry *move = find_or_add(world, slot, PARENT_SUBJECT + (slot & 63));
    if (!move)
        return false;
    move->added = rp_bit(slot);
    move->parent = parent;
    if (exists_or_will(world, parent))
        planned_tile(world, parent.index)->adopting |= rp_bit(parent.index);
    return true;
}

bool rp_plan_note(rp_world *world, const rp_command *command, const void *value) {
    uint32_t slot = command->actor.index;
    switch (command->operation) {
    case RP_DESPAWN:
        retire(world, slot);
        return true;
    case RP_ADD:
    case RP_PUT:
    case RP_REMOVE:
        return world->game->components[command->id].storage != RP_STORAGE_ATTACHABLE ||
               note_membership(world, slot, command->id, command->operation != RP_REMOVE);
    case RP_SET_PARENT:
        return note_parent(world, slot, *(const rp_actor *)value);
    default:
        return true;
    }
}

static bool replay(rp_world *world, const rp_buffer *queue, size_t from) {
    RP_EACH_COMMAND (command, queue, from)
        if (exists_or_will(world, command->actor) &&
            !rp_plan_note(world, command, rp_command_value(command)))
            return false;
    return true;
}

bool rp_plan_rebuild(rp_world *world) {
    if (!replay(world, &world->committing, world->commit_cursor) ||
        !replay(world, &world->queue, 0)) {
        rp_plan_invalidate(world);
        return false;
    }
    world->plan_stale = false;
    return true;
}

void rp_plan_forget(rp_world *world, uint32_t slot) {
    rp_tile *tile = &world->tiles[slot >> 6];
    uint64_t others = ~rp_bit(slot);
    tile->retiring &= others;
    tile->adopting &= others;
    for (rp_plan_entry *change = rp_plan_entry_at(world, tile->first_plan_entry); change;
         change = rp_plan_entry_at(world, change->next)) {
        change->added &= others;
        change->removed &= others;
    }
}

bool rp_will_have(const rp_world *world, uint32_t slot, uint32_t id) {
    const rp_plan_entry *change = rp_plan_find(world, slot, id);
    if (change && ((change->added | change->removed) & rp_bit(slot)))
        return change->added & rp_bit(slot);
    if (world->store.head.stamps[slot] & RP__LIVE_BIT)
        return rp_store_has(&world->store, id, slot);
    return rp_bits_have(rp_type_in(world, slot)->listed, id);
}

uint32_t rp_planned_parent(const rp_world *world, uint32_t slot) {
    const rp_plan_entry *move = planned_move(world, slot);
    if (!move)
        return rp_links_of(world, slot).parent - 1;
    return exists_or_will(world, move->parent) ? move->parent.index : RP_NO_SLOT;
}

bool rp_may_adopt(const rp_world *world, uint32_t slot) {
    const rp_tile *tile = &world->tiles[slot >> 6];
    return tile->plan_epoch == world->plan_epoch && (tile->adopting & rp_bit(slot));
}
