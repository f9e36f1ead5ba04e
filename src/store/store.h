// Columns of blocks: where all of a world's per-actor state lives.
// A column has one block and one mask for each tile, grouped into pages of 64 tiles. A page or a
// block, once made, stays where it is until the store is destroyed. Whoever writes to a block or a
// mask marks it `touched`, and snapshots and the hash look at nothing else.
// An empty block can be shelved, so that walks over its tile pass it by. No bit of its mask may be
// set until it is in use again. Whether a block is shelved is no part of the state.
#ifndef REPRISE_STORE_STORE_H
#define REPRISE_STORE_STORE_H

#include <reprise/component.h>

#include "base/bits.h"
#include "schema/layout.h"

typedef struct rp_frozen_page rp_frozen_page;
typedef struct rp_history rp_history;

typedef struct rp_page {
    rp__page open; // What inline code sees.
    uint32_t column;
    uint32_t index;
    size_t position; // Among the store's pages, and so among those of its images.
    // These hold the tiles that were touched since the last snapshot, since the last hash, since
    // the column's index (of space, or of ids) last looked, since a chronicle did, and since an
    // inspector did.
    uint64_t unsaved;
    uint64_t unhashed;
    uint64_t unindexed;
    uint64_t unchronicled;
    uint64_t unwatched;
    uint64_t version;          // Rises whenever marks are taken in, or a restore changes the page.
    uint64_t lent, loan_epoch; // See rp_spatial_lend.
    rp_frozen_page *frozen;    // Equal to this page in every tile that is not unsaved or touched.
    const rp_frozen_page *target; // What the latest restore made of this page, or null for nothing.
    uint64_t restored;            // The tiles that the latest restore changed.
    uint64_t hashes[64];          // Each block's share of the store's hash.
} rp_page;

typedef struct rp_column {
    uint64_t key;            // Stands for the column in the hash. Zero leaves it out.
    const rp_layout *layout; // Null if its bytes are canonical as they stand.
    // With a blank block, every lane has a value whatever the mask says, and a block that was never
    // made reads as the blank. Without one, a lane outside the mask holds garbage.
    const char *blank;
    uint32_t size;  // Of one lane's value. A column of size zero is only masks.
    bool singleton; // It has one block, of one lane.
    // Its values are large and have no blank, so lanes outside the mask are neither cleared nor
    // always copied. See packing.h.
    bool bulky;
    bool unlisted; // It is left out of the tiles' sets of columns.
    // Its lanes are rows of its own and not slots, so it grows apart from the world's tiles.
    bool detached;
    // If this is not zero, it has at most so many blocks, which lie in one array at `slab`. That is
    // allocated with the first of them, and no part of it is written before its block is made.
    uint32_t array_blocks;
    bool has_pages;
    bool has_blocks;
    rp__cell *cell; // Kept pointing at its table, if it has one.
    uint64_t blank_hash;
    char *slab;
    uint32_t slab_left; // In blocks, like the next.
    uint32_t slab_size;
} rp_column;

typedef struct rp_store {
    rp__head head;
    rp_allocator allocator;
    rp_column *columns;
    rp__page ***tables; // By column, then by page.
    uint32_t column_count;
    // This column's blocks lie in one array, head.stamps, which moves when the store grows.
    uint32_t stamp_column;
    uint32_t tile_capacity;
    uint32_t tile_limit; // No page or block has been made for a tile at or above this.
    uint32_t page_capacity;
    rp__page **no_pages; // The table of every column that has none: all entries are the empty page.
    // For each tile, the set of columns whose block is in use, in `tile_set_words` words.
    uint64_t *tile_sets;
    uint32_t tile_set_words;
    bool wide;
    rp_buffer pages; // Pointers to all pages, oldest first.
    struct rp_slab *slabs;
    uint64_t hash; // The sum of all pages' hashes.
    rp_history *history;
} rp_store;

// `store` is all zero. Leaves the columns for the caller to describe. On failure the store can be
// destroyed.
bool rp_store_create(rp_store *store, const rp_allocator *allocator, uint32_t column_count,
                     uint32_t stamp_column);
void rp_store_destroy(rp_store *store);

// Makes room for at least this many tiles.
bool rp_store_grow(rp_store *store, uint32_t tile_count);

// The same for detached columns alone.
bool rp_store_grow_detached(rp_store *store, uint32_t tile_count);

// The page with this index, made if it is missing. Null if memory ran out.
rp_page *rp_store_make_page(rp_store *store, uint32_t column, uint32_t index);

// Makes the tile's block, or takes it off the shelf. It cannot fail if the block exists, nor for a
// column of size zero whose page exists.
rp__page *rp_store_make_block(rp_store *store, uint32_t column, uint32_t tile);

// Shelves the tile's block, if that is in use and empty. The column has no blank.
void rp_store_shelve(rp_store *store, uint32_t column, uint32_t tile);

// A hash of all hashed columns. `tag` is the world's.
uint64_t rp_store_hash(rp_store *store, uint32_t tag);

// Makes the next hash read every block.
void rp_store_forget_hashes(rp_store *store);

// Memory that is aligned to 64 bytes and joins a list, for release all at once.
void *rp_slab_allocate(const rp_allocator *allocator, struct rp_slab **slabs, size_t size_bytes);
void rp_slabs_release(const rp_allocator *allocator, struct rp_slab *slabs);

// How many blocks the slab after one of `previous` blocks has.
uint32_t rp_next_slab_size(uint32_t previous, size_t block_bytes);

// Copies a value, which is usually too small to be worth a call. The last piece may overlap the
// one before it.
static inline void rp_copy_value(char *to, const char *from, size_t size) {
    if (size > 16) {
        for (size_t done = 0; done + 16 < size; done += 16)
            memcpy(to + done, from + done, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

static inline size_t rp_block_bytes(const rp_column *column) {
    return (size_t)column->size * (column->singleton ? 1 : 64);
}

// The lanes of the page's block number `i` that hold values.
static inline uint64_t rp_lanes_with_values(const rp_column *column, const rp__page *page,
                                            uint32_t i) {
    return !column->blank ? page->masks[i] : column->singleton ? 1 : UINT64_MAX;
}

static inline size_t rp_store_page_count(const rp_store *store) {
    return store->pages.size / sizeof(rp_page *);
}

static inline rp_page *rp_store_page_at(const rp_store *store, size_t position) {
    return ((rp_page **)(void *)store->pages.bytes)[position];
}

// The page that holds `tile`. It may be the shared empty one, which must not be written.
static inline rp__page *rp_store_page(const rp_store *store, uint32_t column, uint32_t tile) {
    return store->tables[column][tile >> 6];
}

static inline uint64_t rp_store_mask(const rp_store *store, uint32_t column, uint32_t tile) {
    return rp_store_page(store, column, tile)->masks[tile & 63];
}

static inline bool rp_store_has(const rp_store *store, uint32_t column, uint32_t slot) {
    return rp__present(rp_store_page(store, column, slot >> 6), slot);
}

// The slot's value, whose block must exist.
static inline char *rp_store_value(const rp_store *store, uint32_t column, uint32_t slot) {
    return rp__value(rp_store_page(store, column, slot >> 6), slot, store->columns[column].size);
}

// The same, for writing.
static inline char *rp_store_write(rp_store *store, uint32_t column, uint32_t slot) {
    rp__touch(rp_store_page(store, column, slot >> 6), slot);
    return rp_store_value(store, column, slot);
}

static inline bool rp_store_ready(const rp_store *store, uint32_t column, uint32_t tile) {
    return rp_store_page(store, column, tile)->ready & rp_bit(tile);
}

// The tile's page, with its block in use. Null if memory ran out.
static inline rp__page *rp_store_prepare(rp_store *store, uint32_t column, uint32_t tile) {
    rp__page *page = rp_store_page(store, column, tile);
    return RP__LIKELY(page->in_use & rp_bit(tile)) ? page
                                                   : rp_store_make_block(store, column, tile);
}

// Puts the tile's block back in use, if it exists.
static inline void rp_store_unshelve(rp_store *store, uint32_t column, uint32_t tile) {
    const rp__page *page = rp_store_page(store, column, tile);
    if (RP__UNLIKELY(page->ready & ~page->in_use & rp_bit(tile)))
        rp_store_make_block(store, column, tile);
}

static inline void rp_page_set(rp__page *page, uint32_t slot) {
    page->masks[slot >> 6 & 63] |= rp_bit(slot);
    rp__touch(page, slot);
}

// Sets the slot's bit, for which preparing the block must be unable to fail.
static inline void rp_store_set(rp_store *store, uint32_t column, uint32_t slot) {
    rp_page_set(rp_store_prepare(store, column, slot >> 6), slot);
}

static inline void rp_store_clear(rp_store *store, uint32_t column, uint32_t slot) {
    rp__page *page = rp_store_page(store, column, slot >> 6);
    if (rp__present(page, slot)) {
        page->masks[slot >> 6 & 63] &= ~rp_bit(slot);
        rp__touch(page, slot);
    }
}

// Returns whether the bit changed.
static inline bool rp_store_assign(rp_store *store, uint32_t column, uint32_t slot, bool set) {
    if (rp_store_has(store, column, slot) == set)
        return false;
    if (set)
        rp_store_set(store, column, slot);
    else
        rp_store_clear(store, column, slot);
    return true;
}

static inline const uint64_t *rp_store_tile_set(const rp_store *store, uint32_t tile) {
    return store->tile_sets + (size_t)tile * store->tile_set_words;
}

// Hands the page's `touched` marks to all of their readers.
static inline void rp_page_absorb(rp_page *page) {
    uint64_t words[8], tiles = 0;
    if (!page->open.ready)
        return;
    memcpy(words, page->open.touched, sizeof words);
    if (!(words[0] | words[1] | words[2] | words[3] | words[4] | words[5] | words[6] | words[7]))
        return;
    // The product gathers the low bits of eight bytes in its top byte.
    for (int i = 0; i < 8; i++)
        tiles |= words[i] * UINT64_C(0x0102040810204080) >> 56 << 8 * i;
    page->unsaved |= tiles;
    page->unhashed |= tiles;
    page->unindexed |= tiles;
    page->unchronicled |= tiles;
    page->unwatched |= tiles;
    page->version++;
    memset(page->open.touched, 0, sizeof page->open.touched);
}

static inline void rp_page_touch_tiles(rp__page *page, uint64_t tiles) {
    uint64_t first = tiles & (0 - tiles);
    if (tiles && !((tiles + first) & tiles))
        memset(page->touched + rp_lowest_bit(tiles), true,
               rp_highest_bit(tiles) - rp_lowest_bit(tiles) + 1);
    else
        RP_EACH_BIT (i, tiles)
            page->touched[i] = true;
}

#endif
