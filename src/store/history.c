// Freezing and restoring. Whatever is released goes to a free list, so a warm loop of snapshots
// and restores does not call the allocator.
#include "store/history.h"

#include "store/prefetch.h"

#include <string.h>

typedef struct block_pool {
    rp_frozen_block *first_free;
    uint32_t slab_size;
} block_pool;

struct rp_history {
    rp_allocator allocator;
    size_t references; // The store, and each image in use.
    struct rp_slab *slabs;
    rp_frozen_page *free_pages;
    uint32_t page_slab_size;
    rp_image *free_images;
    uint32_t column_count;
    block_pool pools[]; // One for each column's whole blocks, and then those for its packed ones.
};

static size_t history_bytes(uint32_t column_count) {
    return sizeof(rp_history) + column_count * sizeof(block_pool) * (1 + RP_PACKED_SIZES);
}

static block_pool *packed_pool(rp_history *history, uint32_t column, uint64_t mask) {
    return &history->pools[history->column_count + column * RP_PACKED_SIZES + rp_packed_size(mask)];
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
    rp_slabs_release(&allocator, history->slabs);
    rp_release(&allocator, history, history_bytes(history->column_count));
}

static bool refill_blocks(rp_history *history, block_pool *pool, size_t block_bytes) {
    uint32_t count = rp_next_slab_size(pool->slab_size, block_bytes);
    size_t header_bytes = rp_round_up(count * sizeof(rp_frozen_block), 64);
    rp_frozen_block *blocks =
        rp_slab_allocate(&history->allocator, &history->slabs, header_bytes + count * block_bytes);
    if (!blocks)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        blocks[i].next_free = i + 1 < count ? &blocks[i + 1] : NULL;
        blocks[i].bytes = (char *)blocks + header_bytes + i * block_bytes;
    }
    *pool = (block_pool){blocks, count};
    return true;
}

static rp_frozen_page *take_page(rp_history *history) {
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

static void release_packed(rp_history *history, const rp_frozen_page *page, uint64_t tiles) {
    RP_EACH_BIT (i, tiles) {
        rp_frozen_block *block = page->blocks[i];
        block_pool *pool = packed_pool(history, page->column, page->masks[i]);
        if (!--block->references) {
            block->next_free = pool->first_free;
            pool->first_free = block;
        }
    }
}

static void release_page(rp_history *history, rp_frozen_page *page) {
    if (!page || --page->references)
        return;
    uint64_t owned = page->held & ~page->borrowed;
    if (page->donor)
        page->donor->heir = page->heir;
    if (page->heir) {
        owned &= ~page->heir->borrowed;
        page->heir->borrowed &= page->borrowed;
        page->heir->donor = page->donor;
    }
    release_packed(history, page, owned & page->packed);
    owned &= ~page->packed;
    // Blocks go back highest first, so that they are taken again in their order in memory.
    rp_frozen_block *first_free = history->pools[page->column].first_free;
    while (owned) {
        uint32_t i = rp_highest_bit(owned);
        rp_frozen_block *block = page->blocks[i];
        owned ^= rp_bit(i);
        if (!--block->references) {
            block->next_free = first_free;
            first_free = block;
        }
    }
    history->pools[page->column].first_free = first_free;
    page->next_free = history->free_pages;
    history->free_pages = page;
}

// A copy that is put off while blocks keep following each other on both sides. One long memcpy
// writes whole cache lines without first reading them from memory; one for each block does not.
typedef struct copy_run {
    char *to;
    const char *from;
    size_t size_bytes;
} copy_run;

static inline void finish_run(const copy_run *run) {
    if (run->size_bytes)
        memcpy(run->to, run->from, run->size_bytes);
}

static inline void copy_in_run(copy_run *run, char *to, const char *from, size_t size_bytes) {
    if (run->size_bytes && to == run->to + run->size_bytes && from == run->from + run->size_bytes) {
        run->size_bytes += size_bytes;
        return;
    }
    finish_run(run);
    *run = (copy_run){to, from, size_bytes};
}

static bool freeze_packed(rp_history *history, const rp_column *column, const rp_page *page,
                          rp_frozen_page *frozen) {
    RP_EACH_BIT (i, page->unsaved) {
        uint64_t mask = page->open.masks[i];
        if (!rp_is_packed(column, mask))
            continue;
        block_pool *pool = packed_pool(history, page->column, mask);
        if (!pool->first_free && !refill_blocks(history, pool, rp_packed_bytes(column, mask)))
            return false;
        rp_frozen_block *block = frozen->blocks[i] = pool->first_free;
        pool->first_free = block->next_free;
        block->references = 1;
        frozen->held |= rp_bit(i);
        frozen->packed |= rp_bit(i);
        rp_pack_block(block->bytes, page->open.blocks[i], mask, column->size);
    }
    return true;
}

static bool freeze_blocks(rp_history *history, const rp_column *column, const rp_page *page,
                          rp_frozen_page *frozen) {
    block_pool *pool = &history->pools[page->column];
    size_t bytes = rp_block_bytes(column);
    bool has_native = column->layout && (column->layout->shape->holds & RP_HOLDS_NATIVE);
    copy_run run = {0};
    if (column->bulky && !freeze_packed(history, column, page, frozen))
        return false;
    RP_EACH_BIT (i, page->unsaved & ~frozen->packed) {
        if (!column->blank && !page->open.masks[i])
            continue;
        if (!pool->first_free && !refill_blocks(history, pool, bytes))
            return false;
        rp_frozen_block *block = frozen->blocks[i] = pool->first_free;
        pool->first_free = block->next_free;
        block->references = 1;
        frozen->held |= rp_bit(i);
        copy_in_run(&run, block->bytes, page->open.blocks[i], bytes);
    }
    finish_run(&run);
    RP_EACH_BIT (i, has_native ? page->unsaved & frozen->held : 0)
        for (size_t offset = 0; offset < bytes; offset += column->size)
            rp_shape_clear_native(column->layout->shape, frozen->blocks[i]->bytes + offset);
    return true;
}

static void share_blocks(rp_frozen_page *frozen, rp_frozen_page *before) {
    frozen->borrowed = 0;
    frozen->donor = frozen->heir = NULL;
    if (!before || !frozen->held) {
        memset(frozen->blocks, 0, sizeof frozen->blocks);
        return;
    }
    memcpy(frozen->blocks, before->blocks, sizeof frozen->blocks);
    RP_EACH_BIT (i, before->held & ~frozen->held)
        frozen->blocks[i] = NULL;
    // After a restore, history branches, and only one branch can inherit.
    if (before->heir) {
        RP_EACH_BIT (i, frozen->held)
            frozen->blocks[i]->references++;
        return;
    }
    frozen->borrowed = frozen->held;
    frozen->donor = before;
    before->heir = frozen;
}

static bool freeze_page(rp_history *history, const rp_column *column, rp_page *page) {
    rp_frozen_page *frozen = take_page(history), *before = page->frozen;
    if (!frozen)
        return false;
    frozen->column = page->column;
    frozen->index = page->index;
    frozen->ready = page->open.ready;
    frozen->held = before ? before->held & ~page->unsaved : 0;
    frozen->packed = before ? before->packed & frozen->held : 0;
    memcpy(frozen->masks, page->open.masks, sizeof frozen->masks);
    share_blocks(frozen, before);
    if (column->size && !freeze_blocks(history, column, page, frozen)) {
        release_page(history, frozen);
        return false;
    }
    release_page(history, before);
    page->frozen = frozen;
    page->unsaved = 0;
    return true;
}

static rp_image *take_image(rp_store *store) {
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
        rp_prefetch(page->open.blocks[i], rp_block_bytes(&store->columns[page->column]));
}

// The next page to change will probably take about as much from the free lists as this one did.
static RP__ALWAYS_INLINE void prefetch_free_memory(const rp_history *history,
                                                   const rp_column *column, const rp_page *page,
                                                   uint64_t tiles) {
    if (history->free_pages)
        rp_prefetch(history->free_pages, sizeof(rp_frozen_page));
    const rp_frozen_block *block = history->pools[page->column].first_free;
    for (tiles = rp_are_scattered(tiles) ? tiles : 0; block && tiles; tiles &= tiles - 1) {
        rp_prefetch(block->bytes, rp_block_bytes(column));
        block = block->next_free;
    }
}

rp_image *rp_store_freeze(rp_store *store, size_t extra_bytes) {
    rp_image *image = take_image(store);
    if (!image)
        return NULL;
    image->tile_limit = store->tile_limit;
    bool frozen = rp_buffer_reserve(&store->allocator, &image->pages, store->pages.size) &&
                  rp_buffer_push(&store->allocator, &image->extra, extra_bytes);
    rp_frozen_page **pages = (rp_frozen_page **)(void *)image->pages.bytes;
    bool large = rp_worth_prefetching(store);
    for (size_t i = 0, count = rp_store_page_count(store); frozen && i < count; i++) {
        rp_page *page = rp_store_page_at(store, i);
        if (large)
            prefetch_for_freeze(store, i);
        rp_page_absorb(page);
        uint64_t unsaved = page->unsaved;
        // An image also says which blocks exist, because a queued spawn counts on its own.
        if (page->unsaved || !page->frozen || page->frozen->ready != page->open.ready)
            frozen = freeze_page(store->history, &store->columns[page->column], page);
        if (large && unsaved)
            prefetch_free_memory(store->history, &store->columns[page->column], page, unsaved);
        if (frozen) {
            (pages[i] = page->frozen)->references++;
            image->pages.size += sizeof(rp_frozen_page *);
        }
    }
    if (!frozen)
        rp_image_release(image);
    return frozen ? image : NULL;
}

static RP__ALWAYS_INLINE void prefetch_for_release(const rp_image *image, size_t position) {
    rp_prefetch(rp_image_page_at(image, position - RP_FAR_AHEAD), 1);
    const rp_frozen_page *page = rp_image_page_at(image, position - RP_AHEAD);
    if (page->references == 1) {
        rp_prefetch(page->blocks, sizeof page->blocks);
        rp_prefetch(page->heir, page->heir != NULL);
    }
}

void rp_image_release(rp_image *image) {
    rp_history *history = image->history;
    for (size_t i = rp_image_page_count(image); i-- > 0;) {
        if (i >= RP_FAR_AHEAD)
            prefetch_for_release(image, i);
        release_page(history, rp_image_page_at(image, i));
    }
    image->next_free = history->free_images;
    history->free_images = image;
    release_history(history);
}

void rp_history_detach(rp_store *store) {
    if (store->history)
        release_history(store->history);
}

// The tiles in which two frozen pages differ. Null stands for a page with nothing in it.
static uint64_t differences(const rp_frozen_page *a, const rp_frozen_page *b) {
    static const rp_frozen_page nothing;
    uint64_t tiles = 0;
    if (a == b)
        return 0;
    a = a ? a : &nothing;
    b = b ? b : &nothing;
    RP_EACH_BIT (i, a->ready | b->ready)
        tiles |= (uint64_t)((a->blocks[i] != b->blocks[i]) | (a->masks[i] != b->masks[i])) << i;
    return tiles;
}

uint64_t rp_page_changes(rp_page *page, const rp_image *earlier) {
    bool listed = earlier && page->position < rp_image_page_count(earlier);
    rp_page_absorb(page);
    return page->unsaved |
           differences(page->frozen, listed ? rp_image_page_at(earlier, page->position) : NULL);
}

size_t rp_store_weigh(rp_store *store, const rp_image *earlier) {
    size_t size_bytes = sizeof(rp_image) + 2 * store->pages.size;
    for (size_t i = 0, count = rp_store_page_count(store); i < count; i++) {
        rp_page *page = rp_store_page_at(store, i);
        const rp_column *column = &store->columns[page->column];
        const rp_frozen_page *old =
            earlier && i < rp_image_page_count(earlier) ? rp_image_page_at(earlier, i) : NULL;
        rp_page_absorb(page);
        if (old && old == page->frozen && !page->unsaved && old->ready == page->open.ready)
            continue;
        size_bytes += sizeof(rp_frozen_page);
        RP_EACH_BIT (tile, column->size ? page->unsaved | differences(page->frozen, old) : 0)
            if (rp_is_packed(column, page->open.masks[tile]))
                size_bytes +=
                    sizeof(rp_frozen_block) + rp_packed_bytes(column, page->open.masks[tile]);
            else if (column->blank || page->open.masks[tile])
                size_bytes += sizeof(rp_frozen_block) + rp_block_bytes(column);
    }
    return size_bytes;
}

static bool plan_foreign_restore(rp_store *store, const rp_image *image) {
    if (!rp_store_grow(store, image->tile_limit))
        return false;
    for (size_t i = 0; i < rp_store_page_count(store); i++)
        rp_store_page_at(store, i)->target = NULL;
    for (size_t i = 0; i < rp_image_page_count(image); i++) {
        const rp_frozen_page *frozen = rp_image_page_at(image, i);
        rp_page *page = rp_store_grow_detached(store, (frozen->index + 1) * 64)
                            ? rp_store_make_page(store, frozen->column, frozen->index)
                            : NULL;
        if (!page)
            return false;
        page->target = frozen;
        RP_EACH_BIT (tile, frozen->ready & ~page->open.ready)
            if (!rp_store_make_block(store, frozen->column, frozen->index * 64 + tile))
                return false;
    }
    for (size_t i = 0; i < rp_store_page_count(store); i++)
        rp_store_page_at(store, i)->restored = rp_store_page_at(store, i)->open.ready;
    return true;
}

bool rp_store_plan_restore(rp_store *store, const rp_image *image) {
    if (image->history != store->history)
        return plan_foreign_restore(store, image);
    // An image of this store lists its oldest pages, in the same order.
    for (size_t i = 0, count = rp_store_page_count(store); i < count; i++) {
        rp_page *page = rp_store_page_at(store, i);
        page->target = i < rp_image_page_count(image) ? rp_image_page_at(image, i) : NULL;
        rp_page_absorb(page);
        page->restored = page->unsaved | differences(page->frozen, page->target);
    }
    return true;
}

static void copy_page(const rp_column *column, rp_page *page) {
    const rp_frozen_page *target = page->target;
    size_t bytes = rp_block_bytes(column);
    uint64_t packed = target ? page->restored & target->packed : 0;
    RP_EACH_BIT (i, packed) {
        page->open.masks[i] = target->masks[i];
        rp_unpack_block(page->open.blocks[i], target->blocks[i]->bytes, target->masks[i],
                        column->size);
    }
    copy_run run = {0};
    RP_EACH_BIT (i, page->restored & ~packed) {
        page->open.masks[i] = target ? target->masks[i] : 0;
        const char *from = target && target->blocks[i] ? target->blocks[i]->bytes : column->blank;
        if (from)
            copy_in_run(&run, page->open.blocks[i], from, bytes);
    }
    finish_run(&run);
}

void rp_store_restore(rp_store *store, const rp_image *image) {
    bool own = image->history == store->history;
    for (size_t i = 0, count = rp_store_page_count(store); i < count; i++) {
        rp_page *page = rp_store_page_at(store, i);
        if (!page->restored && own && page->frozen == page->target)
            continue;
        copy_page(&store->columns[page->column], page);
        rp_frozen_page *frozen = own ? (rp_frozen_page *)page->target : NULL;
        if (frozen)
            frozen->references++;
        release_page(store->history, page->frozen);
        page->frozen = frozen;
        page->unhashed |= page->restored;
        page->unindexed |= page->restored;
        page->unwatched |= page->restored;
        page->version += page->restored != 0;
        page->unsaved = own ? 0 : page->open.ready;
    }
}
