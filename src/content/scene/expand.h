// The list of all the actors that a checked scene stands for, with its prefabs expanded.
#ifndef REPRISE_CONTENT_SCENE_EXPAND_H
#define REPRISE_CONTENT_SCENE_EXPAND_H

#include "content/scene/plan.h"

typedef struct rp_scene_actor {
    const rp_scene_view *view; // The outermost. The copy of any view starts `index` actors earlier.
    const char *id;            // Without the load's prefix. Null for a spawned actor's.
    struct rp_scene_actor *parent, *first_child, *next_sibling;
    rp_actor actor; // Null until it is spawned.
} rp_scene_actor;

typedef struct rp_scene_expansion {
    rp_scene_actor *actors;
    size_t count;
    rp_buffer memory;
    rp_arena ids;
} rp_scene_expansion;

// Fills a zeroed expansion from a plan whose files had no complaint. The plan's document gets those
// about ids that are the same once expanded, and the lack of memory.
void rp_scene_expand(rp_scene_plan *plan, rp_scene_expansion *all);

void rp_scene_expansion_release(const rp_allocator *allocator, rp_scene_expansion *all);

#endif
