// Frozen copies of blocks and pages, shared between the images of one store.
// Nothing frozen changes but who shares it, and only its own store and images touch that.
// So another store, on any thread, can restore from an image by reading it.
#ifndef REPRISE_STORE_HISTORY_H
#define REPRISE_STORE_HISTORY_H

#include "store/packing.h"

struct rp_frozen_page {
    union {
        size_t references;
        rp_frozen_page *next_free;
    };
    uint32_t column;
    uint32_t index;
    uint64_t ready;
    uint64_t held;   // The tiles that have a block here. The others are empty, or blank.
    uint64_t packed; // Those of them whose block is packed.
    // A page borrows the blocks that it shares with the page it was made from, its donor, and owns
    // the rest. So no block has a count, and freezing costs nothing for one that did not change.
    uint64_t borrowed;
    rp_frozen_page *donor;
    // After a restore history branches, and a page has several heirs. It outlives its references
    // until only one is left to inherit, so such pages are always fewer than those in use.
    size_t heir_count;
    uintptr_t heirs; // The exclusive or of their addresses.
    uint64_t masks[64];
    char *blocks[64];
};

// All of a store's columns at one moment, and whatever its user adds in `extra`.
typedef struct rp_image {
    rp_history *history;
    struct rp_image *next_free;
    uint32_t tile_limit;
    rp_buffer pages; // Pointers to frozen pages.
    rp_buffer extra;
} rp_image;

static inline size_t rp_image_page_count(const rp_image *image) {
    return image->pages.size / sizeof(rp_frozen_page *);
}

static inline rp_frozen_page *rp_image_page_at(const rp_image *image, size_t position) {
    return ((rp_frozen_page **)(void *)image->pages.bytes)[position];
}

// The page that held `tile` in an image of this store, or null if there was none, or no image.
static inline const rp_frozen_page *rp_image_page(const rp_store *store, const rp_image *image,
                                                  uint32_t column, uint32_t tile) {
    const rp__page *page = rp_store_page(store, column, tile);
    if (!image || !page->ready)
        return NULL;
    size_t position = ((const rp_page *)page)->position;
    return position < rp_image_page_count(image) ? rp_image_page_at(image, position) : NULL;
}

static inline uint64_t rp_image_mask(const rp_store *store, const rp_image *image, uint32_t column,
                                     uint32_t tile) {
    const rp_frozen_page *page = rp_image_page(store, image, column, tile);
    return page ? page->masks[tile & 63] : 0;
}

// The tile's block in a frozen page of the column, or else its blank. `page` may be null.
static inline rp_block_view rp_frozen_view(const rp_column *column, const rp_frozen_page *page,
                                           uint32_t tile) {
    const char *block = page ? page->blocks[tile & 63] : NULL;
    if (!block)
        return (rp_block_view){column->blank, 0};
    return (rp_block_view){block, page->packed & rp_bit(tile) ? page->masks[tile & 63] : 0};
}

// The lane's value there, or null if it had none.
static inline const void *rp_image_value(const rp_store *store, const rp_image *image,
                                         uint32_t column, uint32_t lane) {
    const rp_column *described = &store->columns[column];
    const rp_frozen_page *page = rp_image_page(store, image, column, lane >> 6);
    rp_block_view block = rp_frozen_view(described, page, lane >> 6);
    if (!described->blank && !(block.bytes && page->masks[lane >> 6 & 63] & rp_bit(lane)))
        return NULL;
    return rp_block_value(block, lane, described->size);
}

// An image with `extra_bytes` of uninitialised extra. Null if memory ran out.
rp_image *rp_store_freeze(rp_store *store, size_t extra_bytes);
void rp_image_release(rp_image *image);

// The memory that an image made now would hold and `earlier`, an image of this store or null, does
// not. It takes in the `touched` marks.
size_t rp_store_weigh(rp_store *store, const rp_image *earlier);

// The tiles of a page that may differ from `earlier`, an image of this store or null. It takes in
// the `touched` marks.
uint64_t rp_page_changes(rp_page *page, const rp_image *earlier);

// The first half of a restore: makes every block that is needed, and sets each page's `target` and
// `restored`. It changes no state, so a failure is harmless.
bool rp_store_plan_restore(rp_store *store, const rp_image *image);

// The second half, which copies.
void rp_store_restore(rp_store *store, const rp_image *image);

// Lets go of the store's history, which lives on while it has images.
void rp_history_detach(rp_store *store);

#endif
