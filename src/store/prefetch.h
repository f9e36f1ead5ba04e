// Hints that fetch memory ahead of a walk. The processor foresees a run through one array, but not
// the step to another page or block, and in a large world each such step would wait for memory.
// All are forced inline, because gcc drops a call to a function that does nothing but prefetch.
#ifndef REPRISE_STORE_PREFETCH_H
#define REPRISE_STORE_PREFETCH_H

#include "store/packing.h"

enum {
    RP_CACHE_LINE_BYTES = 64,
    RP_PREFETCH_MAX_BYTES = 1280, // By then the processor has seen the run, and takes over.
    RP_PREFETCH_MIN_TILES = 512,
    // A walk over all pages fetches in stages, each reading what the one before fetched. These are
    // their distances, in pages.
    RP_FAR_AHEAD = 24,
    RP_AHEAD = 12,
    RP_JUST_AHEAD = 6,
};

// A smaller store stays in the cache, where hints are only more instructions.
static inline bool rp_worth_prefetching(const rp_store *store) {
    return store->tile_limit >= RP_PREFETCH_MIN_TILES;
}

// Into the outer caches, which can wait for many more lines at once than the first level can.
static RP__ALWAYS_INLINE void rp_prefetch(const void *start, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes && done < RP_PREFETCH_MAX_BYTES;
         done += RP_CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)start + done, 0, 1);
}

// The marks, masks and block pointers of these columns, for the page after the one with `index`.
// An id that names no column is skipped.
static RP__ALWAYS_INLINE void rp_prefetch_next_pages(const rp_store *store, const uint16_t *columns,
                                                     uint32_t count, uint32_t index) {
    if (!rp_worth_prefetching(store) || (index + 1) * 64 >= store->tile_limit)
        return;
    for (uint32_t i = 0; i < count; i++)
        if (columns[i] < store->column_count)
            rp_prefetch(store->tables[columns[i]][index + 1], sizeof(rp__page));
}

// A column's blocks mostly follow each other, whichever tiles they are for. The guess may lie past
// the slab, where a pointer may not point but a hint does no harm.
static RP__ALWAYS_INLINE void rp_prefetch_later_block(const rp_store *store, const char *block,
                                                      size_t block_bytes) {
    if (rp_worth_prefetching(store))
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        rp_prefetch((const void *)((uintptr_t)block + 4 * block_bytes), block_bytes);
}

// The page's block number `i`, without the holes if it has only a few large values.
static RP__ALWAYS_INLINE void rp_prefetch_values(const rp_store *store, const rp_page *page,
                                                 uint32_t i) {
    const rp_column *column = &store->columns[page->column];
    if (!rp_is_packed(column, page->open.masks[i]))
        rp_prefetch(page->open.blocks[i], rp_block_bytes(column));
    else
        RP_EACH_BIT (lane, page->open.masks[i])
            rp_prefetch(page->open.blocks[i] + (size_t)lane * column->size, column->size);
}

// Whether these tiles are too far apart for the processor to follow.
static inline bool rp_are_scattered(uint64_t tiles) {
    return !(tiles & tiles >> 1 & tiles >> 2);
}

// For a walk over all pages that is at `position`. Null past the last page.
static inline rp_page *rp_page_ahead(const rp_store *store, size_t position, size_t distance) {
    return position + distance < rp_store_page_count(store)
               ? rp_store_page_at(store, position + distance)
               : NULL;
}

// What tells whether a page has changed. It may be null.
static RP__ALWAYS_INLINE void rp_prefetch_marks(const rp_page *page) {
    if (!page)
        return;
    rp_prefetch(page->open.touched, 1);
    rp_prefetch(&page->open.ready, 1);
    rp_prefetch(&page->unsaved, 1);
    rp_prefetch(&page->frozen, 1);
}

#endif
