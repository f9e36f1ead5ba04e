// What has been written, for a tool that must not look at the values to find out.
// Taking in a page's marks clears them, so every answer also expires the access that was given.
#include "world/attendant.h"
#include "world/hierarchy.h"

// Null if the column has nothing there.
static rp_page *absorbed_page(rp_world *world, uint32_t column, uint32_t tile) {
    rp__page *page = rp_store_page(&world->store, column, tile);
    if (!page->ready)
        return NULL;
    rp_page_absorb((rp_page *)page);
    return (rp_page *)page;
}

static bool take_mark(rp_world *world, uint32_t column, uint32_t tile) {
    rp_page *page = absorbed_page(world, column, tile);
    if (!page || !(page->unwatched & rp_bit(tile)))
        return false;
    page->unwatched &= ~rp_bit(tile);
    return true;
}

bool rp_actor_was_written(rp_world *world, rp_actor actor) {
    if (!rp_alive(world, actor))
        return true;
    bool written = false;
    uint32_t poses = rp_column_of(world, RP_POSES), links = rp_column_of(world, RP_LINKS);
    for (uint32_t column = 0; column < world->first_side_column; column++)
        if (!world->store.columns[column].detached && column != poses)
            written |= take_mark(world, column, actor.index >> 6);
    for (uint32_t above = rp_links_of(world, actor.index).parent; above;
         above = rp_links_of(world, above - 1).parent) {
        written |= take_mark(world, world->game->transform_id, (above - 1) >> 6);
        written |= take_mark(world, links, (above - 1) >> 6);
    }
    rp_expire_access(world);
    return written;
}

// For the columns from `first` up to, but not including, `end`.
static uint64_t version_of(rp_world *world, uint32_t first, uint32_t end) {
    uint64_t version = 0;
    for (size_t position = 0; position < rp_store_page_count(&world->store); position++) {
        rp_page *page = rp_store_page_at(&world->store, position);
        if (page->column < first || page->column >= end)
            continue;
        rp_page_absorb(page);
        version += page->version;
    }
    rp_expire_access(world);
    return version;
}

uint64_t rp_type_version(rp_world *world, const rp_component *type) {
    const rp_component_info *info = rp_game_component_info(world->game, type);
    if (!info)
        return 0;
    uint32_t side = world->side_columns[info->id];
    return version_of(world, info->id, info->id + 1) +
           version_of(world, side, side + info->side_column_count);
}

uint64_t rp_tree_version(rp_world *world) {
    return version_of(world, rp_column_of(world, RP_STAMPS), rp_column_of(world, RP_LINKS) + 1);
}

uint64_t rp_columns_version(rp_world *world) {
    return version_of(world, 0, rp_column_of(world, RP_POSES)) +
           version_of(world, rp_column_of(world, RP_FIRST_TABLE), world->store.column_count);
}
