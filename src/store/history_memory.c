// Who owns frozen blocks, pages and images. Whatever is released goes to a free list, so a warm
// loop of snapshots and restores does not call the allocator.
#include "store/history_memory.h"

#include "store/prefetch.h"

const rp_frozen_page rp_no_frozen_page = {0};

static size_t history_bytes(uint32_t column_count) {
    return sizeof(rp_history) + column_count * sizeof(rp_block_pool) * (1 + RP_PACKED_SIZES);
}

static void release_history(rp_history *history) {
    if (--history->references)
        return;
    rp_allocator allocator = history->allocator;
    while (history->free_images) {
        rp_image *image = history->free_images;
        history->free_images = image->next_free;
        rp_buffer_release(&allocator, &image->pages);
        rp_buffer_release(&allocator, &image->extra);
        rp_release(&allocator, image, sizeof *image);
    }
    for (size_t i = 0; i < (size_t)history->column_count * (1 + RP_PACKED_SIZES); i++)
        rp_buffer_release(&allocator, &history->pools[i].free);
    rp_slabs_release(&allocator, history->slabs);
    rp_release(&allocator, history, history_bytes(history->column_count));
}

static char **top_of(const rp_block_pool *pool) {
    return (char **)(void *)(pool->free.bytes + pool->free.size);
}

// Blocks are stacked so that they are taken in their order in memory.
static bool refill_blocks(rp_history *history, rp_block_pool *pool, size_t block_bytes) {
    uint32_t count = rp_next_slab_size(pool->slab_size, block_bytes);
    if (!rp_buffer_reserve(&history->allocator, &pool->free,
                           (pool->block_count + count) * sizeof(char *) - pool->free.size))
        return false;
    char *slab = rp_slab_allocate(&history->allocator, &history->slabs, count * block_bytes);
    if (!slab)
        return false;
    for (uint32_t i = 0; i < count; i++)
        top_of(pool)[i] = slab + (count - 1 - i) * block_bytes;
    pool->free.size += count * sizeof(char *);
    pool->block_count += count;
    pool->slab_size = count;
    return true;
}

char **rp_take_blocks(rp_history *history, rp_block_pool *pool, size_t count, size_t block_bytes) {
    while (pool->free.size < count * sizeof(char *))
        if (!refill_blocks(history, pool, block_bytes))
            return NULL;
    char **top = top_of(pool);
    pool->free.size -= count * sizeof(char *);
    return top;
}

static void free_blocks(rp_block_pool *pool, const rp_frozen_page *page, uint64_t tiles) {
    pool->free.size += rp_bit_count(tiles) * sizeof(char *);
    char **top = top_of(pool);
    RP_EACH_BIT (i, tiles)
        *--top = page->blocks[i];
}

rp_frozen_page *rp_take_frozen_page(rp_history *history) {
    if (!history->free_pages) {
        uint32_t count = rp_next_slab_size(history->page_slab_size, sizeof(rp_frozen_page));
        rp_frozen_page *pages =
            rp_slab_allocate(&history->allocator, &history->slabs, count * sizeof *pages);
        if (!pages)
            return NULL;
        for (uint32_t i = 0; i < count; i++)
            pages[i].next_free = i + 1 < count ? &pages[i + 1] : NULL;
        history->free_pages = pages;
        history->page_slab_size = count;
    }
    rp_frozen_page *page = history->free_pages;
    history->free_pages = page->next_free;
    page->references = 1;
    return page;
}

static rp_frozen_page *only_heir(const rp_frozen_page *page) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return page->heir_count == 1 ? (rp_frozen_page *)page->heirs : NULL;
}

void rp_borrow_blocks(rp_frozen_page *heir, rp_frozen_page *donor, uint64_t tiles) {
    heir->borrowed = tiles;
    heir->donor = tiles ? donor : NULL;
    if (tiles) {
        donor->heir_count++;
        donor->heirs ^= (uintptr_t)heir;
    }
}

void rp_release_frozen_page(rp_history *history, rp_frozen_page *page) {
    if (!page || --page->references)
        return;
    while (page && !page->references && page->heir_count <= 1) {
        rp_frozen_page *donor = page->donor, *heir = only_heir(page);
        uint64_t owned = page->held & ~page->borrowed & ~(heir ? heir->borrowed : 0);
        if (donor) {
            donor->heir_count--;
            donor->heirs ^= (uintptr_t)page;
        }
        if (heir)
            rp_borrow_blocks(heir, donor, donor ? heir->borrowed & page->borrowed : 0);
        RP_EACH_BIT (i, owned & page->packed)
            free_blocks(rp_packed_pool(history, page->column, page->masks[i]), page, rp_bit(i));
        if (owned & ~page->packed)
            free_blocks(&history->pools[page->column], page, owned & ~page->packed);
        page->next_free = history->free_pages;
        history->free_pages = page;
        page = donor;
    }
}

rp_image *rp_take_image(rp_store *store) {
    if (!store->history) {
        if (!(store->history = rp_allocate(&store->allocator, history_bytes(store->column_count))))
            return NULL;
        store->history->allocator = store->allocator;
        store->history->references = 1;
        store->history->column_count = store->column_count;
    }
    rp_history *history = store->history;
    rp_image *image = history->free_images;
    if (image)
        history->free_images = image->next_free;
    else if (!(image = rp_allocate(&store->allocator, sizeof *image)))
        return NULL;
    image->history = history;
    image->pages.size = image->extra.size = 0;
    history->references++;
    return image;
}

static RP__ALWAYS_INLINE void prefetch_for_release(const rp_image *image, size_t position) {
    rp_prefetch(rp_image_page_at(image, position - RP_FAR_AHEAD), 1);
    const rp_frozen_page *page = rp_image_page_at(image, position - RP_AHEAD);
    if (page->references == 1) {
        rp_prefetch(page->blocks, sizeof page->blocks);
        rp_prefetch(only_heir(page), page->heir_count == 1);
    }
}

void rp_image_release(rp_image *image) {
    rp_history *history = image->history;
    bool large = image->tile_limit >= RP_PREFETCH_MIN_TILES;
    for (size_t i = rp_image_page_count(image); i-- > 0;) {
        if (large && i >= RP_FAR_AHEAD)
            prefetch_for_release(image, i);
        rp_release_frozen_page(history, rp_image_page_at(image, i));
    }
    image->next_free = history->free_images;
    history->free_images = image;
    release_history(history);
}

void rp_history_detach(rp_store *store) {
    if (store->history)
        release_history(store->history);
}
