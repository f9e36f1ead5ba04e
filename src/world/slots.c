// A spawn takes the lowest free slot among its type's tiles, or else the lowest vacant tile.
#include "world/slots.h"

#include "world/calls.h"

enum { SHARED_SETS = 4 };

// A tile is searched for empty blocks at every so many components, and they are shelved only if
// there are enough. So a few components that come and go keep their short cuts.
enum { COMPONENTS_PER_SEARCH = 8, FEWEST_TO_SHELVE = 4 };

static size_t words_per_set(uint32_t tile_capacity) {
    return (tile_capacity + (size_t)63) / 64;
}

static size_t set_bytes(const rp_world *world, uint32_t tile_capacity) {
    size_t sets = world->game->actor_type_count + (size_t)1 + SHARED_SETS;
    return sets * words_per_set(tile_capacity) * sizeof(uint64_t);
}

static void move_sets(rp_world *world, uint64_t *words, uint32_t capacity) {
    rp_tile_set *shared[SHARED_SETS] = {&world->vacant, &world->waking, &world->toggled,
                                        &world->unsettled};
    for (size_t i = 0; i < world->game->actor_type_count + (size_t)1 + SHARED_SETS; i++) {
        rp_tile_set *set = i < SHARED_SETS ? shared[i] : &world->open_tiles[i - SHARED_SETS];
        if (set->count)
            memcpy(words, set->words, words_per_set(world->tile_capacity) * sizeof *words);
        set->words = words;
        words += words_per_set(capacity);
    }
}

bool rp_reserve_tiles(rp_world *world, uint32_t tile_count) {
    if (tile_count <= world->tile_capacity)
        return true;
    rp_expire_access(world);
    if (!rp_store_grow(&world->store, tile_count))
        return false;
    rp_update_open_slots(world);
    const rp_allocator *memory = rp_memory_of(world);
    uint32_t old = world->tile_capacity, capacity = world->store.tile_capacity;
    uint64_t *words = rp_allocate(memory, set_bytes(world, capacity));
    rp_tile *tiles =
        words ? rp_reallocate(memory, world->tiles, old * sizeof *tiles, capacity * sizeof *tiles)
              : NULL;
    if (!tiles) {
        rp_release(memory, words, set_bytes(world, capacity));
        return false;
    }
    move_sets(world, words, capacity);
    rp_release(memory, world->set_words, set_bytes(world, old));
    world->set_words = words;
    world->tiles = tiles;
    world->tile_capacity = capacity;
    return true;
}

void rp_release_tiles(rp_world *world) {
    rp_release(rp_memory_of(world), world->set_words, set_bytes(world, world->tile_capacity));
    rp_release(rp_memory_of(world), world->tiles, world->tile_capacity * sizeof(rp_tile));
}

// Lists the components that the tile uses a block of, bar those that its owner's births write.
static uint32_t list_added(const rp_world *world, uint32_t tile, uint16_t *ids) {
    const uint64_t *used = rp_store_tile_set(&world->store, tile);
    const uint64_t *parts = rp_type_in(world, tile * 64)->listed;
    uint32_t count = 0;
    for (uint32_t word = 0; word < world->game->set_words; word++)
        RP_EACH_BIT (bit, used[word] & world->game->attached_set[word] & ~parts[word])
            ids[count++] = (uint16_t)(word * 64 + bit);
    return count;
}

static void shelve_empty_blocks(rp_world *world, uint32_t tile, bool new_owner) {
    uint16_t ids[RP_MAX_COMPONENTS];
    uint32_t count = list_added(world, tile, ids), empty = 0;
    if (!new_owner && count % COMPONENTS_PER_SEARCH)
        return;
    for (uint32_t i = 0; i < count; i++)
        if (!rp_store_mask(&world->store, ids[i], tile))
            ids[empty++] = ids[i];
    for (uint32_t i = 0; empty >= FEWEST_TO_SHELVE && i < empty; i++) {
        uint32_t flags = world->flag_columns[ids[i]];
        rp_store_shelve(&world->store, ids[i], tile);
        for (uint32_t flag = 0; flags && flag < RP_FLAG_COUNT; flag++)
            rp_store_shelve(&world->store, flags + flag, tile);
    }
}

// A birth sets its parts' bits without asking whether their blocks are in use.
static void unshelve_parts(rp_world *world, uint32_t tile) {
    const rp_actor_info *type = rp_type_in(world, tile * 64);
    for (uint32_t i = 0; i < type->part_count; i++)
        rp_store_unshelve(&world->store, type->parts[i].id, tile);
}

static bool prepare_blocks(rp_world *world, const rp_component_info *info, uint32_t tile) {
    uint32_t flags = world->flag_columns[info->id];
    for (uint32_t flag = 0; flags && flag < RP_FLAG_COUNT; flag++)
        if (!rp_store_ready(&world->store, flags + flag, tile) &&
            !rp_store_make_page(&world->store, flags + flag, tile >> 6))
            return false;
    return rp_store_prepare(&world->store, info->id, tile);
}

bool rp_prepare_instance(rp_world *world, const rp_component_info *info, uint32_t tile) {
    if (!(rp_store_page(&world->store, info->id, tile)->in_use & rp_bit(tile)))
        shelve_empty_blocks(world, tile, false);
    return prepare_blocks(world, info, tile);
}

bool rp_prepare_tile(rp_world *world, const rp_actor_info *type, uint32_t tile) {
    rp_store *store = &world->store;
    bool made = rp_reserve_tiles(world, tile + 1) &&
                rp_store_prepare(store, rp_column_of(world, RP_STAMPS), tile) &&
                rp_store_prepare(store, rp_column_of(world, RP_SPAWN_IDS), tile) &&
                (!type->transform || rp_store_prepare(store, world->game->transform_id, tile));
    for (rp_engine_column column = RP_OWNERS; made && column <= RP_DORMANT; column++)
        made = rp_store_make_page(store, rp_column_of(world, column), tile >> 6);
    for (uint32_t i = 0; made && i < type->part_count; i++)
        made = prepare_blocks(world, &world->game->components[type->parts[i].id], tile);
    return made;
}

static size_t less_free_slots(size_t count, uint64_t free) {
    return count > rp_bit_count(free) ? count - rp_bit_count(free) : 0;
}

rp_status rp_prepare_slots(rp_world *world, const rp_actor_info *type, size_t count) {
    // Half the serial numbers are kept for skipping those that scenes have used.
    if (count > RP_MAX_SERIAL / 2 + 1 || world->state.spawn_serial + count > RP_MAX_SERIAL / 2 + 1)
        return rp_world_fail(world, RP_OVER_LIMIT, "cannot spawn more than %u actors in one tick",
                             RP_MAX_SERIAL / 2 + 1);
    rp_tile_set *open = &world->open_tiles[type->id];
    for (uint32_t tile = rp_tile_set_first(open); count && tile != RP_NO_TILE;
         tile = rp_tile_set_next(open, tile + 1))
        count = less_free_slots(count, world->tiles[tile].free);
    for (uint32_t tile = rp_tile_set_first(&world->vacant); count && tile != RP_NO_TILE;
         tile = rp_tile_set_next(&world->vacant, tile + 1)) {
        if (world->tiles[tile].type == type->id)
            continue;
        if (!rp_prepare_tile(world, type, tile))
            return rp_out_of_memory(world);
        count = less_free_slots(count, world->tiles[tile].free);
    }
    uint32_t end = world->state.tile_count + (uint32_t)((count + 63) / 64);
    if (count && end > (world->options.max_actors + 63) / 64)
        return rp_world_fail(world, RP_OVER_LIMIT,
                             "cannot spawn: the world's limit of %u actor slots is reached",
                             (unsigned)rp_round_up(world->options.max_actors, 64));
    bool made = rp_reserve_tiles(world, end);
    for (uint32_t tile = world->state.tile_count; made && tile < end; tile++)
        made = rp_prepare_tile(world, type, tile);
    return made ? RP_OK : rp_out_of_memory(world);
}

void rp_set_owner(rp_world *world, uint32_t tile, uint64_t name_hash) {
    rp__page *owners = rp_store_prepare(&world->store, rp_column_of(world, RP_OWNERS), tile);
    owners->masks[tile & 63] = name_hash;
    owners->touched[tile & 63] = true;
}

uint32_t rp_claim_tile(rp_world *world, const rp_actor_info *type) {
    uint32_t tile = rp_tile_set_first(&world->vacant);
    if (tile == RP_NO_TILE) {
        tile = world->state.tile_count++;
        world->tiles[tile] = (rp_tile){.free = UINT64_MAX};
    } else {
        rp_tile_set_remove(&world->open_tiles[world->tiles[tile].type], tile);
    }
    world->tiles[tile].type = type->id;
    rp_tile_set_add(&world->open_tiles[type->id], tile);
    rp_set_owner(world, tile, type->name_hash);
    shelve_empty_blocks(world, tile, true);
    unshelve_parts(world, tile);
    return tile;
}

void rp_attach(rp_world *world, const rp_component_info *info, uint32_t slot) {
    rp_store_set(&world->store, info->id, slot);
    world->store.head.version = 0;
    if (info->has_lifecycle) {
        rp_store_set(&world->store, world->flag_columns[info->id] + RP_ASLEEP, slot);
        rp_store_set(&world->store, world->flag_columns[info->id] + RP_UNSTARTED, slot);
        rp_tile_set_add(&world->waking, slot >> 6);
    }
}

void rp_detach(rp_world *world, uint32_t id, uint32_t slot) {
    rp_store_clear(&world->store, id, slot);
    world->store.head.version = 0;
    for (uint32_t flag = 0; world->flag_columns[id] && flag < RP_FLAG_COUNT; flag++)
        rp_store_clear(&world->store, world->flag_columns[id] + flag, slot);
}

void rp_cancel_reservation(rp_world *world, uint32_t slot) {
    rp_store_clear(&world->store, rp_column_of(world, RP_RESERVED), slot);
    rp_give_birth(world, &world->game->actor_types[world->game->actor_type_count], slot);
    rp_free_slot(world, slot);
}

void rp_review_tile(rp_world *world, uint32_t tile) {
    rp_tile *record = &world->tiles[tile];
    rp_tile_set_remove(&world->open_tiles[record->type], tile);
    rp_tile_set_remove(&world->vacant, tile);
    const rp_map_entry *owner =
        rp_map_find(&world->game->types_by_name_hash, rp_engine_mask(world, RP_OWNERS, tile));
    *record = (rp_tile){0};
    if (!owner)
        return;
    record->type = (uint32_t)owner->number;
    unshelve_parts(world, tile);
    record->exhausted = rp_engine_mask(world, RP_EXHAUSTED, tile);
    record->free = ~(rp_engine_mask(world, RP_STAMPS, tile) |
                     rp_engine_mask(world, RP_RESERVED, tile) | record->exhausted);
    if (record->free)
        rp_tile_set_add(&world->open_tiles[record->type], tile);
    if (record->free && record->free == ~record->exhausted)
        rp_tile_set_add(&world->vacant, tile);
}

uint32_t rp_tile_components(const rp_world *world, uint32_t tile, const uint64_t *wanted,
                            uint16_t *ids) {
    const rp_actor_info *type = rp_type_in(world, tile * 64);
    const uint64_t *present = rp_store_tile_set(&world->store, tile);
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->part_count; i++)
        if (rp_bits_have(wanted, type->parts[i].id))
            ids[count++] = (uint16_t)type->parts[i].id;
    for (uint32_t word = 0; word < world->game->set_words; word++)
        RP_EACH_BIT (bit, present[word] & wanted[word] & ~type->listed[word])
            ids[count++] = (uint16_t)(word * 64 + bit);
    return count;
}
