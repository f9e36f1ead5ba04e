// Comparing a store with an image, and restoring it.
// Two frozen pages that point at the same block hold the same bytes there.
#include "store/history_memory.h"

// The tiles in which two frozen pages differ. Null stands for a page with nothing in it.
static uint64_t differences(const rp_frozen_page *a, const rp_frozen_page *b) {
    uint64_t tiles = 0;
    if (a == b)
        return 0;
    a = a ? a : &rp_no_frozen_page;
    b = b ? b : &rp_no_frozen_page;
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
                size_bytes += sizeof(char *) + rp_packed_bytes(column, page->open.masks[tile]);
            else if (column->blank || page->open.masks[tile])
                size_bytes += sizeof(char *) + rp_block_bytes(column);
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
        rp_unpack_block(page->open.blocks[i], target->blocks[i], target->masks[i], column->size);
    }
    rp_copy_run run = {0};
    RP_EACH_BIT (i, page->restored & ~packed) {
        page->open.masks[i] = target ? target->masks[i] : 0;
        const char *from = target && target->blocks[i] ? target->blocks[i] : column->blank;
        if (from)
            rp_copy_in_run(&run, page->open.blocks[i], from, bytes);
    }
    rp_finish_run(&run);
}

void rp_store_restore(rp_store *store, const rp_image *image) {
    bool own = image->history == store->history;
    for (size_t i = 0, count = rp_store_page_count(store); i < count; i++) {
        rp_page *page = rp_store_page_at(store, i);
        if (!page->restored && own && page->frozen == page->target)
            continue;
        copy_page(&store->columns[page->column], page);
        RP_EACH_BIT (tile, page->restored & ~page->open.in_use)
            if (page->open.masks[tile])
                rp_store_unshelve(store, page->column, page->index * 64 + tile);
        rp_frozen_page *frozen = own ? (rp_frozen_page *)page->target : NULL;
        if (frozen)
            frozen->references++;
        rp_release_frozen_page(store->history, page->frozen);
        page->frozen = frozen;
        page->unhashed |= page->restored;
        page->unindexed |= page->restored;
        page->unwatched |= page->restored;
        page->version += page->restored != 0;
        page->unsaved = own ? 0 : page->open.ready;
    }
}
