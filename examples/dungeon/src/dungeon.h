// A hero walks down through generated levels. Each level is a scene of its own, while the hero and
// whatever the hero has picked up are in the main scene, and so outlast it.
#ifndef DUNGEON_H
#define DUNGEON_H

#include <reprise/prefab.h>
#include <reprise/reprise.h>

RP_RESOURCE(Plan, RP_FIELD(int32_t, levels, .range = {1, 99}),
            RP_FIELD(int32_t, fewest_rooms, .range = {1, 99}),
            RP_FIELD(int32_t, most_rooms, .range = {1, 99}));
// Each level's document has its own, which opening the level brings into force.
RP_RESOURCE(Level, RP_FIELD(int32_t, depth), RP_FIELD(rp_actor, entrance));

RP_COMPONENT(Room, RP_FIELD(rp_actor, next, .tooltip = "Null where the stairs are"));
RP_COMPONENT(Item, RP_FIELD(int32_t, gold), RP_FIELD(int32_t, damage), RP_FIELD(int32_t, healing));
RP_COMPONENT(Fighter, RP_FIELD(int32_t, hp), RP_FIELD(int32_t, damage, .range = {1, 99}));
RP_COMPONENT(Explorer, RP_STATE(RP_FIELD(rp_actor, room), RP_FIELD(bool, escaped)));

// Defines every level, and opens the first.
rp_status generate_dungeon(rp_world *world);

// Closes the level that is open, if any, and opens the one below it.
rp_status descend(rp_world *world);

// The sums over all that the actor carries.
Item inventory_of(rp_world *world, rp_actor actor);

void draw_map(rp_frame *frame, rp_world *world);

#endif
