// Trees of actors, and the activity that flows down them. No walk here recurses.
#ifndef REPRISE_WORLD_HIERARCHY_H
#define REPRISE_WORLD_HIERARCHY_H

#include "world/calls.h"

// Subtracting one from a link gives its slot, or RP_NO_SLOT.
static inline rp_links rp_links_of(const rp_world *world, uint32_t slot) {
    const rp__page *page = rp_store_page(&world->store, rp_column_of(world, RP_LINKS), slot >> 6);
    return rp__present(page, slot)
               ? *(const rp_links *)(const void *)rp__value(page, slot, sizeof(rp_links))
               : (rp_links){0};
}

// The slot after `slot` in a walk of `root`'s tree, parents first, or RP_NO_SLOT. The children of
// `slot` are skipped unless `descend`.
uint32_t rp_next_in_tree(const rp_world *world, uint32_t root, uint32_t slot, bool descend);

// Makes the slot a root.
void rp_unlink(rp_world *world, uint32_t slot);

// `parent` may be RP_NO_SLOT. These five leave the tiles whose activity changed in `toggled`.
rp_status rp_reparent(rp_world *world, uint32_t slot, uint32_t parent, bool in_place);
void rp_refresh_activity(rp_world *world, uint32_t root);
void rp_refresh_dormancy(rp_world *world, uint32_t slot); // After a change of layer or scene.
rp_status rp_move_to_layer(rp_world *world, uint32_t slot, uint32_t layer);
void rp_present_layer(rp_world *world, uint32_t layer, bool presented);

// The pose in the world's frame. With `cached` it reads and fills the cache; the bits are the same.
rp_affine rp_global_pose(rp_world *world, uint32_t slot, bool cached);

// The slot's transform for writing, or null if memory ran out.
rp_transform *rp_write_transform(rp_world *world, uint32_t slot);

// Makes the tile's own block before a pointer goes to code that may also write transforms. One
// into the blank block would miss those writes, and whether a block exists must not show.
void rp_pin_transforms(rp_world *world, uint32_t tile);

// The block of a tile whose transforms were never written.
extern const rp_transform rp_blank_transforms[64];

static inline const rp_transform *rp_transform_in(const rp_world *world, uint32_t slot) {
    const char *block =
        rp_store_page(&world->store, world->game->transform_id, slot >> 6)->blocks[slot >> 6 & 63];
    return (block ? (const rp_transform *)(const void *)block : rp_blank_transforms) + (slot & 63);
}

#endif
