// The plan: what membership and parents will be once the queued commands have committed.
// It is a cache of the queue. It always equals a replay of the commands that were waiting when it
// was last made stale, and of those queued since, so a restore cannot be told by it.
#ifndef REPRISE_WORLD_PLAN_H
#define REPRISE_WORLD_PLAN_H

#include "world/commands.h"

// What is planned for one subject, such as a component, in one tile.
typedef struct rp_plan_entry {
    uint32_t next; // A position plus one.
    uint32_t subject;
    uint64_t added;
    uint64_t removed;
    union {
        rp_actor parent;
        uint32_t adoptions;
    };
} rp_plan_entry;

static inline rp_plan_entry *rp_plan_entry_at(const rp_world *world, uint32_t link) {
    return link ? (rp_plan_entry *)(void *)world->plan_entries.bytes + (link - 1) : NULL;
}

static inline rp_plan_entry *rp_plan_find(const rp_world *world, uint32_t slot, uint32_t subject) {
    const rp_tile *tile = &world->tiles[slot >> 6];
    if (RP__UNLIKELY(tile->plan_epoch != world->plan_epoch))
        return NULL;
    for (uint32_t link = tile->first_plan_entry; RP__LIKELY(link);) {
        rp_plan_entry *entry = (rp_plan_entry *)(void *)world->plan_entries.bytes + link - 1;
        if (RP__LIKELY(entry->subject == subject))
            return entry;
        link = entry->next;
    }
    return NULL;
}

// The slot's tile, with its part of the plan begun.
static inline rp_tile *rp_planned_tile(rp_world *world, uint32_t slot) {
    rp_tile *tile = &world->tiles[slot >> 6];
    if (tile->plan_epoch != world->plan_epoch) {
        tile->plan_epoch = world->plan_epoch;
        tile->first_plan_entry = 0;
        tile->retiring = tile->adopting = 0;
    }
    return tile;
}

// Adds an entry that plans nothing yet, or returns null if `plan_entries` has no room for it.
static inline rp_plan_entry *rp_plan_add(rp_world *world, uint32_t slot, uint32_t subject) {
    rp_buffer *entries = &world->plan_entries;
    if (entries->capacity - entries->size < sizeof(rp_plan_entry))
        return NULL;
    rp_tile *tile = rp_planned_tile(world, slot);
    rp_plan_entry *entry = (void *)(entries->bytes + entries->size);
    *entry = (rp_plan_entry){.next = tile->first_plan_entry, .subject = subject};
    entries->size += sizeof *entry;
    tile->first_plan_entry = (uint32_t)(entries->size / sizeof *entry);
    return entry;
}

static inline void rp_plan_membership(rp_plan_entry *entry, uint32_t slot, bool present) {
    uint64_t bit = rp_bit(slot);
    entry->added = present ? entry->added | bit : entry->added & ~bit;
    entry->removed = present ? entry->removed & ~bit : entry->removed | bit;
}

bool rp_plan_rebuild(rp_world *world);

// Call this before any question below. Returns false if memory ran out.
static inline bool rp_plan_refresh(rp_world *world) {
    return !world->plan_stale || rp_plan_rebuild(world);
}

static inline void rp_plan_invalidate(rp_world *world) {
    world->plan_epoch++;
    world->plan_entries.size = 0;
    world->plan_stale = true;
    world->pending = world->queue.size != 0;
    world->store.head.direct_slots = 0;
}

// Adds a command's effect. Returns false, and changes nothing, if memory ran out.
bool rp_plan_note(rp_world *world, const rp_command *command, const void *value);

// Drops what is planned for a slot that has been freed.
void rp_plan_forget(rp_world *world, uint32_t slot);

static inline bool rp_is_retiring(const rp_world *world, uint32_t slot) {
    const rp_tile *tile = &world->tiles[slot >> 6];
    return (tile->dying | (tile->plan_epoch == world->plan_epoch ? tile->retiring : 0)) &
           rp_bit(slot);
}

// These are for a live or reserved slot.
bool rp_will_have(const rp_world *world, uint32_t slot, uint32_t id);
uint32_t rp_planned_parent(const rp_world *world, uint32_t slot); // Or RP_NO_SLOT.
bool rp_may_adopt(const rp_world *world, uint32_t slot);

#endif
