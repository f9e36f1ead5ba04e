// Freezing a store. A page that was not touched is shared with the image before.
#include "store/history_memory.h"
#include "store/prefetch.h"

#include <string.h>

enum { BLOCKS_AHEAD = 4 };

// Of a constant size, which gcc would otherwise copy with a string instruction that is slow to
// start.
static RP__ALWAYS_INLINE void copy_table(void *to, const void *from, size_t size_bytes) {
#pragma GCC unroll 32
    for (size_t done = 0; done < size_bytes; done += 16)
        memcpy((char *)to + done, (const char *)from + done, 16);
}

static bool freeze_packed(rp_history *history, const rp_column *column, const rp_page *page,
                          rp_frozen_page *frozen) {
    RP_EACH_BIT (i, page->unsaved) {
        uint64_t mask = page->open.masks[i];
        if (!rp_is_packed(column, mask))
            continue;
        rp_block_pool *pool = rp_packed_pool(history, page->column, mask);
        char **top = rp_take_blocks(history, pool, 1, rp_packed_bytes(column, mask));
        if (!top)
            return false;
        frozen->blocks[i] = top[-1];
        frozen->held |= rp_bit(i);
        frozen->packed |= rp_bit(i);
        rp_pack_block(frozen->blocks[i], page->open.blocks[i], mask, column->size);
    }
    return true;
}

// A free block was last used a whole ring of snapshots ago, so even a small store's has left the
// inner caches, and copies of single blocks would wait for each in turn. A long run needs no hint,
// and a large store has prefetch_free_memory.
static RP__ALWAYS_INLINE void prefetch_for_copy(char *block, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes && done < RP_PREFETCH_MAX_BYTES;
         done += RP_CACHE_LINE_BYTES)
        __builtin_prefetch(block + done, 1);
}

static bool freeze_blocks(rp_history *history, const rp_column *column, const rp_page *page,
                          rp_frozen_page *frozen, bool large) {
    rp_block_pool *pool = &history->pools[page->column];
    size_t bytes = rp_block_bytes(column);
    bool has_native = column->layout && (column->layout->shape->holds & RP_HOLDS_NATIVE);
    if (column->bulky && !freeze_packed(history, column, page, frozen))
        return false;
    uint64_t tiles = page->unsaved & ~frozen->packed;
    size_t count = 0;
    RP_EACH_BIT (i, tiles) {
        if (RP__LIKELY(column->blank || page->open.masks[i])) {
            count++;
        } else {
            tiles ^= rp_bit(i);
            frozen->blocks[i] = NULL;
        }
    }
    if (!count)
        return true;
    char **top = rp_take_blocks(history, pool, count, bytes);
    if (!top)
        return false;
    frozen->held |= tiles;
    char **last_hint = large || count <= BLOCKS_AHEAD ? top : top - (count - BLOCKS_AHEAD);
    rp_copy_run run = {0};
    RP_EACH_BIT (i, tiles) {
        if (RP__UNLIKELY(run.size_bytes <= bytes) && top > last_hint)
            prefetch_for_copy(top[-1 - BLOCKS_AHEAD], bytes);
        rp_copy_in_run(&run, frozen->blocks[i] = *--top, page->open.blocks[i], bytes);
    }
    rp_finish_run(&run);
    RP_EACH_BIT (i, has_native ? tiles : 0)
        for (size_t offset = 0; offset < bytes; offset += column->size)
            rp_shape_clear_native(column->layout->shape, frozen->blocks[i] + offset);
    return true;
}

__attribute__((noinline)) static bool freeze_page(rp_history *history, const rp_column *column,
                                                  rp_page *page, bool large) {
    rp_frozen_page *frozen = rp_take_frozen_page(history), *before = page->frozen;
    if (!frozen)
        return false;
    frozen->column = page->column;
    frozen->index = page->index;
    frozen->ready = page->open.ready;
    frozen->held = before ? before->held & ~page->unsaved : 0;
    frozen->packed = before ? before->packed & frozen->held : 0;
    frozen->heir_count = frozen->heirs = 0;
    rp_borrow_blocks(frozen, before, frozen->held);
    copy_table(frozen->masks, page->open.masks, sizeof frozen->masks);
    copy_table(frozen->blocks, (frozen->held ? before : &rp_no_frozen_page)->blocks,
               sizeof frozen->blocks);
    if (column->size && !freeze_blocks(history, column, page, frozen, large)) {
        rp_release_frozen_page(history, frozen);
        return false;
    }
    rp_release_frozen_page(history, before);
    page->frozen = frozen;
    page->unsaved = 0;
    return true;
}

static RP__ALWAYS_INLINE void prefetch_for_freeze(const rp_store *store, size_t position) {
    rp_prefetch_marks(rp_page_ahead(store, position, RP_FAR_AHEAD));
    rp_page *page = rp_page_ahead(store, position, RP_AHEAD);
    if (page && page->frozen) {
        rp_page_absorb(page);
        rp_prefetch(page->frozen, page->unsaved ? sizeof *page->frozen : 1);
        rp_prefetch(&page->open, page->unsaved ? sizeof page->open : 0);
    }
    page = rp_page_ahead(store, position, RP_JUST_AHEAD);
    RP_EACH_BIT (i, page && rp_are_scattered(page->unsaved) ? page->unsaved : 0)
        rp_prefetch_values(store, page, i);
}

// The next page to change will probably take about as much from the free lists as this one did.
static RP__ALWAYS_INLINE void prefetch_free_memory(const rp_history *history,
                                                   const rp_column *column, const rp_page *page,
                                                   uint64_t tiles) {
    if (history->free_pages)
        rp_prefetch(history->free_pages, sizeof(rp_frozen_page));
    const rp_block_pool *pool = &history->pools[page->column];
    size_t left = pool->free.size / sizeof(char *);
    for (tiles = rp_are_scattered(tiles) ? tiles : 0; left && tiles; tiles &= tiles - 1)
        rp_prefetch(((char **)(void *)pool->free.bytes)[--left], rp_block_bytes(column));
}

// An image also says which blocks exist, because a queued spawn counts on its own.
static inline bool is_frozen(const rp_page *page) {
    return !page->unsaved && page->frozen && page->frozen->ready == page->open.ready;
}

// Returns how many pages it listed, which is fewer than all if memory ran out.
static RP__ALWAYS_INLINE size_t freeze_pages(rp_store *store, rp_frozen_page **listed, bool large) {
    rp_page *const *pages = (rp_page *const *)(void *)store->pages.bytes;
    size_t count = rp_store_page_count(store);
    for (size_t i = 0; i < count; i++) {
        rp_page *page = pages[i];
        if (large)
            prefetch_for_freeze(store, i);
        rp_page_absorb(page);
        if (!is_frozen(page)) {
            const rp_column *column = &store->columns[page->column];
            uint64_t unsaved = page->unsaved;
            if (!freeze_page(store->history, column, page, large))
                return i;
            if (large && unsaved)
                prefetch_free_memory(store->history, column, page, unsaved);
        }
        (listed[i] = page->frozen)->references++;
    }
    return count;
}

rp_image *rp_store_freeze(rp_store *store, size_t extra_bytes) {
    rp_image *image = rp_take_image(store);
    if (!image)
        return NULL;
    image->tile_limit = store->tile_limit;
    if (rp_buffer_reserve(&store->allocator, &image->pages, store->pages.size) &&
        rp_buffer_push(&store->allocator, &image->extra, extra_bytes)) {
        rp_frozen_page **listed = (rp_frozen_page **)(void *)image->pages.bytes;
        size_t count = rp_worth_prefetching(store) ? freeze_pages(store, listed, true)
                                                   : freeze_pages(store, listed, false);
        image->pages.size = count * sizeof(rp_frozen_page *);
        if (count == rp_store_page_count(store))
            return image;
    }
    rp_image_release(image);
    return NULL;
}
