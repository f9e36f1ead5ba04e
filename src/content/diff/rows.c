// Finding the blocks that differ, and comparing the types that are not on actors.
// Every column that has a key in the hash is compared here or in diff/actors.c.
#include "content/diff/diff.h"

#include "world/messages.h"
#include "world/swarm/swarms.h"

static const rp_page *page_of(const rp_world *world, uint32_t column, uint32_t page) {
    const rp_store *store = &world->store;
    return (const rp_page *)(page < store->page_capacity ? store->tables[column][page]
                                                         : store->no_pages[0]);
}

uint32_t rp_differ_page_count(const rp_differ *differ) {
    uint32_t first = differ->worlds[0]->store.page_capacity;
    uint32_t second = differ->worlds[1]->store.page_capacity;
    return first > second ? first : second;
}

uint64_t rp_differ_tiles(const rp_differ *differ, uint32_t column, uint32_t page) {
    const rp_layout *layout = differ->worlds[0]->store.columns[column].layout;
    const rp_page *first = page_of(differ->worlds[0], column, page);
    const rp_page *second = page_of(differ->worlds[1], column, page);
    uint64_t ready = first->open.ready | second->open.ready, tiles = 0;
    if (differ->options.unhashed && layout && (layout->shape->holds & RP_HOLDS_UNHASHED))
        return ready;
    for (uint32_t i = 0; first != second && i < 64; i++)
        tiles |= (uint64_t)(first->hashes[i] != second->hashes[i]) << i;
    return tiles;
}

rp_block_pair rp_differ_blocks(const rp_differ *differ, uint32_t column, uint32_t tile) {
    const rp_column *described = &differ->worlds[0]->store.columns[column];
    rp_block_pair pair = {.size = described->size};
    for (int side = 0; side < 2; side++) {
        const rp__page *page = &page_of(differ->worlds[side], column, tile >> 6)->open;
        pair.blocks[side] = page->ready & rp_bit(tile) ? page->blocks[tile & 63] : described->blank;
        pair.masks[side] = rp_lanes_with_values(described, page, tile & 63);
    }
    return pair;
}

bool rp_differ_bits(rp_differ *differ, const char *field, uint32_t column, uint32_t index) {
    rp_block_pair pair = rp_differ_blocks(differ, column, index >> 6);
    return rp_differ_flags(differ, field, pair.masks[0] & rp_bit(index),
                           pair.masks[1] & rp_bit(index));
}

void rp_differ_lane(rp_differ *differ, uint32_t column, uint32_t index) {
    rp_block_pair pair = rp_differ_blocks(differ, column, index >> 6);
    if (!pair.size || !(pair.masks[0] & pair.masks[1] & rp_bit(index)))
        return;
    const rp_shape *shape = differ->worlds[0]->store.columns[column].layout->shape;
    rp_differ_values(differ, shape->field ? shape->field->name : NULL, shape,
                     rp_pair_value(&pair, 0, index), rp_pair_value(&pair, 1, index));
}

rp_place rp_place_of_lane(const rp_world *world, uint32_t column, uint32_t index) {
    uint32_t id = column < world->first_side_column
                      ? column
                      : world->side_owners[column - world->first_side_column];
    const rp_component_info *info = &world->game->components[id];
    rp_subject subject = info->storage == RP_STORAGE_RESOURCE    ? RP_SUBJECT_RESOURCE
                         : info->storage == RP_STORAGE_SWARM     ? RP_SUBJECT_SWARM
                         : info->storage == RP_STORAGE_MESSAGE   ? RP_SUBJECT_TIMER
                         : info->storage == RP_STORAGE_INPUT     ? RP_SUBJECT_INPUT
                         : info->storage == RP_STORAGE_SUBSYSTEM ? RP_SUBJECT_SUBSYSTEM
                                                                 : RP_SUBJECT_ACTOR;
    return (rp_place){subject, index, info->descriptor->name, 0};
}

static void compare_timer(rp_differ *differ, uint32_t id, uint32_t row) {
    uint32_t column = differ->worlds[0]->side_columns[id] + RP_ENVELOPES;
    rp_block_pair pair = rp_differ_blocks(differ, column, row >> 6);
    const rp_envelope *first = (const void *)rp_pair_value(&pair, 0, row);
    const rp_envelope *second = (const void *)rp_pair_value(&pair, 1, row);
    differ->place.actor_key = first ? first->recipient : second ? second->recipient : 0;
    if (rp_differ_flags(differ, "(set)", first, second) || !first || !second)
        return;
    rp_differ_lane(differ, id, row);
    rp_differ_actors(differ, "(recipient)", rp_actor_of_key(differ->worlds[0], first->recipient),
                     rp_actor_of_key(differ->worlds[1], second->recipient));
    rp_differ_numbers(differ, "(key)", first->key, second->key);
    rp_differ_numbers(differ, "(due)", first->due / 2, second->due / 2);
    rp_differ_flags(differ, "(counts always)", first->due & 1, second->due & 1);
    rp_differ_numbers(differ, "(order)", first->serial, second->serial);
}

static void compare_swarm_row(rp_differ *differ, const rp_component_info *info, uint32_t row) {
    const rp_world *world = differ->worlds[0];
    if (rp_differ_bits(differ, "(alive)", info->id, row))
        return;
    for (uint32_t field = 0; field < info->swarm->field_count; field++)
        rp_differ_lane(differ, rp_swarm_field_column(world, info->id, field), row);
    rp_differ_bits(differ, "(retiring)", rp_swarm_retiring_column(world, info->id), row);
}

static void compare_tile(rp_differ *differ, const rp_component_info *info, uint32_t tile) {
    rp_block_pair pair = rp_differ_blocks(differ, info->id, tile);
    RP_EACH_BIT (lane, pair.masks[0] | pair.masks[1]) {
        uint32_t row = tile * 64 + lane;
        differ->place = rp_place_of_lane(differ->worlds[0], info->id, row);
        if (info->storage == RP_STORAGE_MESSAGE)
            compare_timer(differ, info->id, row);
        else if (info->storage == RP_STORAGE_SWARM)
            compare_swarm_row(differ, info, row);
        else
            rp_differ_lane(differ, info->id, row);
    }
}

void rp_differ_rows(rp_differ *differ, rp_storage storage) {
    const rp_world *world = differ->worlds[0];
    for (uint32_t id = 0; id < world->game->component_count; id++) {
        const rp_component_info *info = &world->game->components[id];
        uint32_t pages = info->storage == storage ? rp_differ_page_count(differ) : 0;
        for (uint32_t page = 0; page < pages; page++) {
            uint64_t tiles = rp_differ_tiles(differ, id, page);
            for (uint32_t side = 0; side < info->side_column_count; side++)
                tiles |= rp_differ_tiles(differ, world->side_columns[id] + side, page);
            RP_EACH_BIT (i, tiles)
                compare_tile(differ, info, page * 64 + i);
        }
    }
}
