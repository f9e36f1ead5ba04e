// Which components an actor got from its scene or prefab entry, beyond those of its type.
// Only an inspector asks, so this is in snapshots and saves but in no hash.
#ifndef REPRISE_WORLD_ENTRIES_H
#define REPRISE_WORLD_ENTRIES_H

#include "world/world.h"

// For a live or reserved slot. Returns false if memory ran out.
bool rp_note_entry_part(rp_world *world, uint32_t slot, uint32_t id);

// Takes that back.
void rp_forget_entry_part(rp_world *world, uint32_t slot, uint32_t id);

// Of the tile's instances of the component, those that neither their type nor their entry gave.
uint64_t rp_lanes_added_later(const rp_world *world, uint32_t id, uint32_t tile);

#endif
