// Each tile has a short list of entries, which counts only while its epoch is the world's.
#include "world/plan.h"

#include "world/hierarchy.h"

// An entry's subject is a component's id, or one of these plus a lane. One for a move has the new
// parent. One for a parent heads a chain of adoptions, which are entries on no tile's list.
enum { MOVE_SUBJECT = RP_MAX_COMPONENTS, PARENT_SUBJECT = MOVE_SUBJECT + 64 };

static rp_plan_entry *find_or_add(rp_world *world, uint32_t slot, uint32_t subject) {
    rp_plan_entry *found = rp_plan_find(world, slot, subject);
    if (!found && rp_buffer_reserve(rp_memory_of(world), &world->plan_entries, sizeof *found))
        return rp_plan_add(world, slot, subject);
    return found;
}

static const rp_plan_entry *planned_move(const rp_world *world, uint32_t slot) {
    const rp_plan_entry *move = rp_plan_find(world, slot, MOVE_SUBJECT + (slot & 63));
    return move && move->added ? move : NULL;
}

static bool exists_or_will(const rp_world *world, rp_actor actor) {
    return rp_alive(world, actor) || rp_is_reserved(world, actor);
}

// Moves the slot's adoptions to the front of the chain `rest`.
static uint32_t take_adoptions(rp_world *world, uint32_t slot, uint32_t rest) {
    rp_plan_entry *head =
        rp_may_adopt(world, slot) ? rp_plan_find(world, slot, PARENT_SUBJECT + (slot & 63)) : NULL;
    while (head && head->adoptions) {
        uint32_t link = head->adoptions;
        head->adoptions = rp_plan_entry_at(world, link)->next;
        rp_plan_entry_at(world, link)->next = rest;
        rest = link;
    }
    return rest;
}

// Marks the tree that the actor will have: without what earlier commands move away, and with what
// they move in.
static void retire(rp_world *world, uint32_t root) {
    uint32_t adoptions = 0;
    while (root != RP_NO_SLOT) {
        for (uint32_t slot = root; slot != RP_NO_SLOT;) {
            bool goes =
                !rp_is_retiring(world, slot) && (slot == root || !planned_move(world, slot));
            if (goes) {
                rp_planned_tile(world, slot)->retiring |= rp_bit(slot);
                adoptions = take_adoptions(world, slot, adoptions);
            }
            slot = rp_next_in_tree(world, root, slot, goes);
        }
        for (root = RP_NO_SLOT; adoptions && root == RP_NO_SLOT;) {
            const rp_plan_entry *adoption = rp_plan_entry_at(world, adoptions);
            const rp_plan_entry *move = planned_move(world, adoption->subject);
            if (move && rp_actor_equal(move->parent, adoption->parent) &&
                exists_or_will(world, move->parent))
                root = adoption->subject;
            adoptions = adoption->next;
        }
    }
}

static bool note_membership(rp_world *world, uint32_t slot, uint32_t id, bool present) {
    rp_plan_entry *change = find_or_add(world, slot, id);
    if (change)
        rp_plan_membership(change, slot, present);
    return change != NULL;
}

static bool note_parent(rp_world *world, uint32_t slot, rp_actor parent) {
    rp_buffer *entries = &world->plan_entries;
    if (!rp_buffer_reserve(rp_memory_of(world), entries, 3 * sizeof(rp_plan_entry)))
        return false;
    rp_plan_entry *move = find_or_add(world, slot, MOVE_SUBJECT + (slot & 63));
    move->added = rp_bit(slot);
    move->parent = parent;
    if (!exists_or_will(world, parent))
        return true;
    rp_plan_entry *head = find_or_add(world, parent.index, PARENT_SUBJECT + (parent.index & 63));
    rp_plan_entry adoption = {.next = head->adoptions, .subject = slot, .parent = parent};
    rp_buffer_append(rp_memory_of(world), entries, &adoption, sizeof adoption);
    head->adoptions = (uint32_t)(entries->size / sizeof adoption);
    rp_planned_tile(world, parent.index)->adopting |= rp_bit(parent.index);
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
