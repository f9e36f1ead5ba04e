// A set of tiles that finds its lowest member quickly. Its words belong to the world.
#ifndef REPRISE_WORLD_TILE_SET_H
#define REPRISE_WORLD_TILE_SET_H

#include "base/bits.h"

#define RP_NO_TILE UINT32_MAX

typedef struct rp_tile_set {
    uint64_t *words;
    uint32_t count;
    uint32_t floor; // No member is below this,
    uint32_t limit; // and all are below this.
} rp_tile_set;

static inline void rp_tile_set_add(rp_tile_set *set, uint32_t tile) {
    if (rp_bits_have(set->words, tile))
        return;
    rp_bits_add(set->words, tile);
    if (!set->count || tile < set->floor)
        set->floor = tile;
    if (!set->count++ || tile >= set->limit)
        set->limit = tile + 1;
}

static inline void rp_tile_set_remove(rp_tile_set *set, uint32_t tile) {
    set->count -= rp_bits_have(set->words, tile);
    set->words[tile >> 6] &= ~rp_bit(tile);
}

// The lowest member that is at least `from`, or RP_NO_TILE.
static inline uint32_t rp_tile_set_next(const rp_tile_set *set, uint32_t from) {
    for (from = from > set->floor ? from : set->floor; set->count && from < set->limit;
         from = (from | 63) + 1) {
        uint64_t rest = set->words[from >> 6] >> (from & 63);
        if (rest)
            return from + rp_lowest_bit(rest);
    }
    return RP_NO_TILE;
}

static inline uint32_t rp_tile_set_first(rp_tile_set *set) {
    uint32_t tile = rp_tile_set_next(set, 0);
    if (tile != RP_NO_TILE)
        set->floor = tile;
    return tile;
}

#define RP_EACH_TILE(tile, set)                                                                    \
    for (uint32_t tile = rp_tile_set_first(set); tile != RP_NO_TILE;                               \
         tile = rp_tile_set_next(set, tile + 1))

static inline void rp_tile_set_clear(rp_tile_set *set) {
    for (uint32_t word = set->floor >> 6; set->count && word * 64 < set->limit; word++)
        set->words[word] = 0;
    set->count = 0;
}

#endif
