// Taking slots, and writing what actors are born with: one at a time, or a tile at a time.
#include <reprise/declare.h>

#include "store/prefetch.h"
#include "world/identity.h"
#include "world/slots.h"

// So many births in a row are taken as a sign of more, which makes a nursery worth its cost.
enum { BIRTHS_BEFORE_NURSERY = 4 };

static inline uint32_t next_tile(rp_world *world, const rp_actor_info *type) {
    rp_tile_set *open = &world->open_tiles[type->id];
    return RP__LIKELY(open->count) ? rp_tile_set_first(open) : rp_claim_tile(world, type);
}

static inline void take_lanes(rp_world *world, const rp_actor_info *type, uint32_t tile,
                              uint64_t lanes) {
    rp_tile *record = &world->tiles[tile];
    rp_tile_set *open = &world->open_tiles[type->id];
    if (RP__UNLIKELY(record->free == ~record->exhausted))
        rp_tile_set_remove(&world->vacant, tile);
    // Among scattered holes this is a toss-up, so it is not a branch.
    uint32_t full = !(record->free &= ~lanes);
    open->words[tile >> 6] ^= (uint64_t)full << (tile & 63);
    open->count -= full;
}

// Sets the lanes in a prepared block's mask, and returns the block for writing.
static inline char *occupy(rp_world *world, uint32_t column, uint32_t tile, uint64_t lanes) {
    rp__page *page = rp_store_page(&world->store, column, tile);
    char *block = page->blocks[tile & 63];
    page->masks[tile & 63] |= lanes;
    page->touched[tile & 63] = true;
    return block;
}

static inline uint32_t *occupy_stamps(rp_world *world, uint32_t tile, uint64_t lanes) {
    occupy(world, rp_column_of(world, RP_STAMPS), tile, lanes);
    return (uint32_t *)world->store.head.stamps + (size_t)tile * 64;
}

static inline uint64_t *occupy_ids(rp_world *world, uint32_t tile, uint64_t lanes) {
    world->spawn_ids.complete = false;
    return (void *)occupy(world, rp_column_of(world, RP_SPAWN_IDS), tile, lanes);
}

static inline bool ids_are_borrowed(const rp_world *world) {
    return world->state.tick.number < world->state.borrowed_until;
}

static inline uint64_t next_id(rp_world *world) {
    if (RP__UNLIKELY(ids_are_borrowed(world)))
        rp_skip_borrowed_ids(world);
    return rp_spawn_id(world->state.tick.number, world->state.spawn_serial++ | world->spawn_kind);
}

static RP__ALWAYS_INLINE uint32_t take_lane(rp_world *world, const rp_actor_info *type,
                                            uint32_t tile, bool with_id) {
    uint32_t lane = rp_lowest_bit(world->tiles[tile].free);
    take_lanes(world, type, tile, rp_bit(lane));
    if (with_id) {
        uint64_t id = next_id(world);
        occupy_ids(world, tile, rp_bit(lane))[lane] = id;
    }
    return lane;
}

static inline void prefetch_value(const rp_store *store, uint32_t column, uint32_t slot,
                                  size_t size) {
    __builtin_prefetch(rp__value(rp_store_page(store, column, slot >> 6), slot, size), 1);
}

// In a large world, a birth in a hole misses the cache in every column, and a run of them would
// wait for each in turn.
static RP__ALWAYS_INLINE void prefetch_next_birth(rp_world *world, const rp_actor_info *type) {
    if (!rp_worth_prefetching(&world->store))
        return;
    uint32_t tile = rp_tile_set_first(&world->open_tiles[type->id]);
    if (tile == RP_NO_TILE)
        return;
    uint32_t slot = tile * 64 + rp_lowest_bit(world->tiles[tile].free);
    __builtin_prefetch(world->store.head.stamps + slot, 1);
    prefetch_value(&world->store, rp_column_of(world, RP_SPAWN_IDS), slot, sizeof(uint64_t));
    for (uint32_t i = 0; i < type->part_count; i++)
        prefetch_value(&world->store, type->parts[i].id, slot, type->parts[i].size);
}

rp_actor rp_take_slot(rp_world *world, const rp_actor_info *type, bool with_id) {
    uint32_t tile = next_tile(world, type), lane = take_lane(world, type, tile, with_id);
    if (!(world->tiles[tile].free >> lane & 2))
        prefetch_next_birth(world, type);
    return (rp_actor){tile * 64 + lane, ++occupy_stamps(world, tile, 0)[lane] | world->state.tag};
}

// A birth is on the first layer and in the main scene.
static inline bool births_are_dormant(const rp_world *world) {
    return (world->state.hidden_layers & 1) | world->state.main_scene_hidden;
}

static inline bool births_are_unusual(const rp_world *world, const rp_actor_info *type) {
    return type->has_lifecycle || type->transform || births_are_dormant(world);
}

static void finish_unusual_births(rp_world *world, const rp_actor_info *type, uint32_t tile,
                                  uint64_t lanes) {
    RP_EACH_BIT (lane, lanes) {
        uint32_t slot = tile * 64 + lane;
        if (births_are_dormant(world))
            rp_store_set(&world->store, rp_column_of(world, RP_DORMANT), slot);
        if (type->transform)
            memcpy(rp_store_write(&world->store, world->game->transform_id, slot), type->transform,
                   sizeof(rp_transform));
        for (uint32_t i = 0; type->has_lifecycle && i < type->part_count; i++)
            rp_attach(world, &world->game->components[type->parts[i].id], slot);
    }
}

// `step` is one if the generation is still to be advanced. Returns the slot's stamp.
static RP__ALWAYS_INLINE uint32_t bear(rp_world *world, const rp_actor_info *type, uint32_t tile,
                                       uint32_t lane, uint32_t step) {
    uint64_t bit = rp_bit(lane);
    uint32_t stamp = occupy_stamps(world, tile, bit)[lane] += RP__LIVE_BIT + step;
    world->state.actor_count++;
    world->store.head.version = 0;
    const rp_actor_part *part = type->parts;
    for (uint32_t left = type->part_count; left; left--, part++)
        rp_copy_value(occupy(world, part->id, tile, bit) + (size_t)lane * part->size,
                      part->defaults, part->size);
    if (RP__UNLIKELY(births_are_unusual(world, type)))
        finish_unusual_births(world, type, tile, bit);
    return stamp;
}

void rp_give_birth(rp_world *world, const rp_actor_info *type, uint32_t slot) {
    bear(world, type, slot >> 6, slot & 63, 0);
}

// With a constant `count`, the compiler makes this a few wide stores.
static RP__ALWAYS_INLINE void repeat_words(char *block, const char *value, size_t count) {
    uint32_t words[4];
    memcpy(words, value, count * sizeof *words);
    for (size_t lane = 0; lane < 64; lane++)
        for (size_t i = 0; i < count; i++)
            memcpy(block + (lane * count + i) * sizeof *words, &words[i], sizeof *words);
}

static RP__ALWAYS_INLINE void repeat_defaults(char *block, const rp_actor_part *part) {
    size_t size = part->size;
    if (size == 4) {
        repeat_words(block, part->defaults, 1);
    } else if (size == 8) {
        repeat_words(block, part->defaults, 2);
    } else if (size == 12) {
        repeat_words(block, part->defaults, 3);
    } else if (size) {
        for (size_t lane = 0; lane < 16; lane++)
            rp_copy_value(block + lane * size, part->defaults, size);
        for (size_t lanes = 16; lanes < 64; lanes *= 2)
            memcpy(block + lanes * size, block, lanes * size);
    }
}

RP__WIDE static void fill_block_wide(char *block, const rp_actor_part *part) {
    repeat_defaults(block, part);
}

static void fill_block(const rp_world *world, char *block, const rp_actor_part *part) {
    if (world->store.wide)
        fill_block_wide(block, part);
    else
        repeat_defaults(block, part);
}

static uint64_t *mask_in(rp_world *world, uint32_t column, uint32_t tile) {
    return &rp_store_page(&world->store, column, tile)->masks[tile & 63];
}

// The tile's only actor has just been born, so all its lanes can be given the defaults.
__attribute__((noinline)) static void open_nursery(rp_world *world, const rp_actor_info *type,
                                                   uint32_t tile) {
    rp_nursery *nursery = &world->nurseries[type->id];
    // All nurseries together cannot take the serial number from a quarter of its range to half.
    if (nursery->streak < BIRTHS_BEFORE_NURSERY || births_are_unusual(world, type) ||
        ids_are_borrowed(world) || world->state.spawn_serial > RP_MAX_SERIAL / 4)
        return;
    *nursery = (rp_nursery){.epoch = world->touch_epoch,
                            .streak = BIRTHS_BEFORE_NURSERY,
                            .first_slot = tile * 64,
                            .free = &world->tiles[tile].free,
                            .live = mask_in(world, rp_column_of(world, RP_STAMPS), tile),
                            .named = mask_in(world, rp_column_of(world, RP_SPAWN_IDS), tile),
                            .stamps = occupy_stamps(world, tile, 0),
                            .ids = occupy_ids(world, tile, 0),
                            .masks = nursery->masks,
                            .end = nursery->masks + type->part_count};
    for (uint32_t i = 0; i < type->part_count; i++) {
        nursery->masks[i] = mask_in(world, type->parts[i].id, tile);
        fill_block(world, occupy(world, type->parts[i].id, tile, 0), &type->parts[i]);
    }
}

rp__birth rp_give_one_birth(rp_world *world, const rp_actor_info *type) {
    uint32_t tile = next_tile(world, type), lane = take_lane(world, type, tile, true);
    uint32_t stamp = bear(world, type, tile, lane, 1) ^ world->store.head.stamp_key;
    uint64_t free = world->tiles[tile].free;
    world->nurseries[type->id].streak++;
    if (!(free >> lane & 2))
        prefetch_next_birth(world, type);
    else if (free == UINT64_MAX << 1)
        open_nursery(world, type, tile);
    return (rp__birth){tile * 64 + lane, stamp, RP_OK};
}

// Gives all of a tile's slots their ids and their next generations.
static RP__ALWAYS_INLINE void name_tile(rp_world *world, uint32_t tile, rp_actor *restrict actors) {
    uint64_t *ids = occupy_ids(world, tile, UINT64_MAX);
    uint64_t id = rp_spawn_id(world->state.tick.number, world->state.spawn_serial);
    for (size_t lane = 0; lane < 64; lane++)
        ids[lane] = id++;
    uint32_t *stamps = occupy_stamps(world, tile, UINT64_MAX), key = world->store.head.stamp_key;
    for (size_t lane = 0; lane < 64; lane++)
        stamps[lane] += RP__LIVE_BIT + 1;
    for (uint32_t lane = 0; actors && lane < 64; lane++)
        actors[lane] = (rp_actor){tile * 64 + lane, stamps[lane] ^ key};
}

RP__WIDE static void name_tile_wide(rp_world *world, uint32_t tile, rp_actor *restrict actors) {
    name_tile(world, tile, actors);
}

static void fill_tile(rp_world *world, const rp_actor_info *type, uint32_t tile, rp_actor *actors) {
    take_lanes(world, type, tile, UINT64_MAX);
    if (world->store.wide)
        name_tile_wide(world, tile, actors);
    else
        name_tile(world, tile, actors);
    for (uint32_t i = 0; i < type->part_count; i++)
        fill_block(world, occupy(world, type->parts[i].id, tile, UINT64_MAX), &type->parts[i]);
    world->state.spawn_serial += 64;
    world->state.actor_count += 64;
    world->store.head.version = 0;
    if (births_are_unusual(world, type))
        finish_unusual_births(world, type, tile, UINT64_MAX);
}

void rp_give_births(rp_world *world, const rp_actor_info *type, size_t count, rp_actor *actors) {
    for (size_t done = 0; done < count;) {
        uint32_t tile = next_tile(world, type);
        rp_tile *record = &world->tiles[tile];
        uint64_t free = record->free;
        if (free == UINT64_MAX && count - done >= 64 && !ids_are_borrowed(world)) {
            fill_tile(world, type, tile, actors ? actors + done : NULL);
            done += 64;
        }
        for (; record->free && done < count; done++) {
            uint32_t lane = take_lane(world, type, tile, true);
            uint32_t stamp = bear(world, type, tile, lane, 1);
            if (actors)
                actors[done] = (rp_actor){tile * 64 + lane, stamp ^ world->store.head.stamp_key};
        }
        if (type->has_lifecycle)
            record->newborn |= free & ~record->free;
    }
}
