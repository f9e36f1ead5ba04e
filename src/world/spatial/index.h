// The index's insides: a tree for each source, which is the actors or one swarm.
// Source zero is the actors. The others are the game's swarms, in order.
#ifndef REPRISE_WORLD_SPATIAL_INDEX_H
#define REPRISE_WORLD_SPATIAL_INDEX_H

#include "world/spatial/spatial.h"
#include "world/spatial/tree.h"

enum { RP_MAX_NOTED_MOVES = 16 };

typedef struct rp_source {
    rp_tree tree;
    bool reviewed; // Its pages have no marks that the tree has not been told of, noted moves aside.
} rp_source;

typedef struct rp_spatial_index {
    // The world's, when the index last looked at them. The epoch also counts the noted
    // moves, so it falls behind only when something else has changed a pose.
    uint64_t version, pose_epoch;
    bool has_children; // It has read an actor that has a parent, and so can be moved by another.
    uint32_t move_count;
    uint32_t moves[RP_MAX_NOTED_MOVES];
    rp_source sources[];
} rp_spatial_index;

// For a write to one slot's transform, which has advanced the pose epoch by one.
static inline void rp_spatial_note_move(rp_spatial_index *index, uint32_t slot) {
    uint32_t count = index->move_count;
    if (count == RP_MAX_NOTED_MOVES)
        return;
    index->pose_epoch++;
    if (!count || index->moves[count - 1] != slot)
        index->moves[index->move_count++] = slot;
}

static inline uint32_t rp_source_count(const rp_world *world) {
    return world->game->swarms.count + 1;
}

// Null for the actors.
static inline const rp_component_info *rp_source_swarm(const rp_world *world, uint32_t source) {
    return source ? &world->game->components[world->game->swarms.ids[source - 1]] : NULL;
}

// No tile at or above this has anything to find.
uint32_t rp_source_tile_count(const rp_world *world, uint32_t source);

// Reads from the world those of a tile's `lanes` that can be found, and returns them.
uint64_t rp_source_read(rp_world *world, uint32_t source, uint32_t tile, uint64_t lanes,
                        rp_ball balls[64], uint8_t layers[64]);

// Makes the index if need be, and the source's tree fit to search. Returns false if memory ran out.
bool rp_source_refresh(rp_world *world, uint32_t source);

#endif
