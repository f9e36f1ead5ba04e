// The memory of a store's history, and the copying of blocks to and from it.
#ifndef REPRISE_STORE_HISTORY_MEMORY_H
#define REPRISE_STORE_HISTORY_MEMORY_H

#include "store/history.h"

#include <string.h>

typedef struct rp_block_pool {
    rp_buffer free; // A stack of pointers, with room for all of the pool's blocks.
    size_t block_count;
    uint32_t slab_size;
} rp_block_pool;

struct rp_history {
    rp_allocator allocator;
    size_t references; // The store, and each image in use.
    struct rp_slab *slabs;
    rp_frozen_page *free_pages;
    uint32_t page_slab_size;
    rp_image *free_images;
    uint32_t column_count;
    rp_block_pool
        pools[]; // One for each column's whole blocks, and then those for its packed ones.
};

// A page with nothing in it.
extern const rp_frozen_page rp_no_frozen_page;

static inline rp_block_pool *rp_packed_pool(rp_history *history, uint32_t column, uint64_t mask) {
    return &history->pools[history->column_count + column * RP_PACKED_SIZES + rp_packed_size(mask)];
}

// These three return null if memory ran out. The store's history is made with its first image.
rp_image *rp_take_image(rp_store *store);
rp_frozen_page *rp_take_frozen_page(rp_history *history);
// The blocks are the `count` entries before the result, last first, until the pool's next use.
char **rp_take_blocks(rp_history *history, rp_block_pool *pool, size_t count, size_t block_bytes);

// Makes `heir`, which has no donor, share these tiles' blocks. If there are none, it needs no
// donor.
void rp_borrow_blocks(rp_frozen_page *heir, rp_frozen_page *donor, uint64_t tiles);

// Gives up a reference. `page` may be null.
void rp_release_frozen_page(rp_history *history, rp_frozen_page *page);

// A copy that is put off while blocks keep following each other on both sides. One long memcpy
// writes whole cache lines without first reading them from memory; one for each block does not.
typedef struct rp_copy_run {
    char *to;
    const char *from;
    size_t size_bytes;
} rp_copy_run;

static inline void rp_finish_run(const rp_copy_run *run) {
    if (run->size_bytes)
        memcpy(run->to, run->from, run->size_bytes);
}

static inline void rp_copy_in_run(rp_copy_run *run, char *to, const char *from, size_t size_bytes) {
    if (run->size_bytes && to == run->to + run->size_bytes && from == run->from + run->size_bytes) {
        run->size_bytes += size_bytes;
        return;
    }
    rp_finish_run(run);
    *run = (rp_copy_run){to, from, size_bytes};
}

#endif
