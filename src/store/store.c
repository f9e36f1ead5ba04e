// Making tables, pages and blocks. A failure leaves the store valid, with spare room at worst.
#include "store/store.h"

#include "store/history.h"

#include <string.h>

static const rp_page empty_page;

// What a column of size zero gives as a value, so that a present marker is not null.
static const char no_value[64];

typedef struct rp_slab {
    struct rp_slab *older;
    size_t size_bytes;
} rp_slab;

enum { SLAB_HEADER_BYTES = 64, SLAB_BYTES = 256 * 1024 };

void *rp_slab_allocate(const rp_allocator *allocator, rp_slab **slabs, size_t size_bytes) {
    rp_slab *slab = rp_allocate_aligned(allocator, SLAB_HEADER_BYTES + size_bytes, 64);
    if (!slab)
        return NULL;
    *slab = (rp_slab){*slabs, SLAB_HEADER_BYTES + size_bytes};
    *slabs = slab;
    return (char *)slab + SLAB_HEADER_BYTES;
}

void rp_slabs_release(const rp_allocator *allocator, rp_slab *slabs) {
    while (slabs) {
        rp_slab *older = slabs->older;
        rp_release(allocator, slabs, slabs->size_bytes);
        slabs = older;
    }
}

// Slabs double, so that a small world stays small and a large column is nearly one array.
uint32_t rp_next_slab_size(uint32_t previous, size_t block_bytes) {
    return !previous ? 1 : block_bytes * previous * 2 <= SLAB_BYTES ? previous * 2 : previous;
}

bool rp_store_create(rp_store *store, const rp_allocator *allocator, uint32_t column_count,
                     uint32_t stamp_column) {
    store->allocator = *allocator;
    store->column_count = column_count;
    store->stamp_column = stamp_column;
    store->tile_set_words = (column_count + 63) / 64;
    store->wide = rp_has_wide_vectors();
    store->columns = rp_allocate(allocator, column_count * sizeof(rp_column));
    store->tables = rp_allocate(allocator, column_count * sizeof(rp__page **));
    return store->columns && store->tables && rp_store_grow(store, 4);
}

static void release_tables(rp_store *store, rp__page ***tables, rp__page **no_pages,
                           uint32_t capacity) {
    for (uint32_t column = 0; tables && column < store->column_count; column++)
        if (tables[column] != no_pages)
            rp_release(&store->allocator, tables[column], capacity * sizeof(rp__page *));
    rp_release(&store->allocator, no_pages, capacity * sizeof(rp__page *));
    rp_release(&store->allocator, tables, store->column_count * sizeof(rp__page **));
}

static size_t stamp_bytes(uint32_t tile_capacity) {
    return (size_t)tile_capacity * 64 * sizeof(uint32_t);
}

static size_t tile_set_bytes(const rp_store *store, uint32_t tile_capacity) {
    return (size_t)tile_capacity * store->tile_set_words * sizeof(uint64_t);
}

void rp_store_destroy(rp_store *store) {
    const rp_allocator *allocator = &store->allocator;
    rp_history_detach(store);
    for (size_t i = 0; i < rp_store_page_count(store); i++)
        rp_release(allocator, rp_store_page_at(store, i), sizeof(rp_page));
    rp_buffer_release(allocator, &store->pages);
    rp_slabs_release(allocator, store->slabs);
    release_tables(store, store->tables, store->no_pages, store->page_capacity);
    rp_release(allocator, (void *)store->head.stamps, stamp_bytes(store->tile_capacity));
    rp_release(allocator, store->tile_sets, tile_set_bytes(store, store->tile_capacity));
    rp_release(allocator, store->columns, store->column_count * sizeof(rp_column));
}

static rp__page **make_table(rp_store *store, rp__page *const *old, uint32_t capacity) {
    rp__page **table = rp_allocate_aligned(&store->allocator, capacity * sizeof(rp__page *), 16);
    for (uint32_t i = 0; table && i < capacity; i++)
        table[i] = old && i < store->page_capacity ? old[i] : (rp__page *)&empty_page.open;
    return table;
}

static bool grow_tables(rp_store *store, uint32_t capacity) {
    rp__page ***tables = rp_allocate(&store->allocator, store->column_count * sizeof(rp__page **));
    rp__page **no_pages = make_table(store, NULL, capacity);
    bool made = tables && no_pages;
    for (uint32_t column = 0; made && column < store->column_count; column++) {
        tables[column] = store->columns[column].has_pages
                             ? make_table(store, store->tables[column], capacity)
                             : no_pages;
        made = tables[column] != NULL;
    }
    if (!made) {
        release_tables(store, tables, no_pages, capacity);
        return false;
    }
    release_tables(store, store->tables, store->no_pages, store->page_capacity);
    store->tables = tables;
    store->no_pages = no_pages;
    store->page_capacity = capacity;
    for (uint32_t column = 0; column < store->column_count; column++)
        if (store->columns[column].cell)
            store->columns[column].cell->pages = tables[column];
    return true;
}

bool rp_store_grow_detached(rp_store *store, uint32_t tile_count) {
    return tile_count <= store->page_capacity * 64 || grow_tables(store, tile_count / 32 + 1);
}

static char *stamp_block(const rp_store *store, uint32_t tile) {
    return (char *)store->head.stamps + stamp_bytes(tile);
}

bool rp_store_grow(rp_store *store, uint32_t tile_count) {
    uint32_t old = store->tile_capacity;
    if (tile_count <= old)
        return true;
    uint32_t capacity = tile_count > old + old / 2 ? tile_count : old + old / 2;
    if (!rp_store_grow_detached(store, capacity))
        return false;
    uint64_t *sets = rp_allocate(&store->allocator, tile_set_bytes(store, capacity));
    const uint32_t *stamps = sets ? rp_reallocate(&store->allocator, (void *)store->head.stamps,
                                                  stamp_bytes(old), stamp_bytes(capacity))
                                  : NULL;
    if (!stamps) {
        rp_release(&store->allocator, sets, tile_set_bytes(store, capacity));
        return false;
    }
    if (old)
        memcpy(sets, store->tile_sets, tile_set_bytes(store, old));
    rp_release(&store->allocator, store->tile_sets, tile_set_bytes(store, old));
    store->tile_sets = sets;
    store->tile_capacity = capacity;
    store->head.stamps = stamps;
    store->head.slot_count = capacity * 64;
    for (uint32_t tile = 0; tile < old; tile++)
        if (rp_store_ready(store, store->stamp_column, tile))
            rp_store_page(store, store->stamp_column, tile)->blocks[tile & 63] =
                stamp_block(store, tile);
    return true;
}

static void reach(rp_store *store, const rp_column *column, uint32_t tile) {
    if (!column->detached && tile >= store->tile_limit)
        store->tile_limit = tile + 1;
}

rp_page *rp_store_make_page(rp_store *store, uint32_t column, uint32_t index) {
    rp_column *described = &store->columns[column];
    if (store->tables[column][index] != &empty_page.open)
        return (rp_page *)store->tables[column][index];
    if (!described->has_pages) {
        rp__page **table = make_table(store, NULL, store->page_capacity);
        if (!table)
            return NULL;
        store->tables[column] = table;
        described->has_pages = true;
        if (described->cell)
            described->cell->pages = table;
    }
    rp_page *page = rp_buffer_reserve(&store->allocator, &store->pages, sizeof(rp_page *))
                        ? rp_allocate(&store->allocator, sizeof *page)
                        : NULL;
    if (!page)
        return NULL;
    reach(store, described, index * 64);
    page->column = column;
    page->index = index;
    page->position = rp_store_page_count(store);
    for (int i = 0; described->blank && i < 64; i++)
        page->open.blocks[i] = (char *)described->blank;
    rp_buffer_append(&store->allocator, &store->pages, &page, sizeof(rp_page *));
    store->tables[column][index] = &page->open;
    return page;
}

static char *take_block(rp_store *store, rp_column *column) {
    size_t bytes = rp_block_bytes(column);
    if (!column->slab_left) {
        uint32_t count = rp_next_slab_size(column->slab_size, bytes);
        if (!(column->slab = rp_slab_allocate(&store->allocator, &store->slabs, count * bytes)))
            return NULL;
        column->slab_left = column->slab_size = count;
    }
    char *block = column->slab;
    column->slab += bytes;
    column->slab_left--;
    if (column->bulky)
        return block;
    return column->blank ? memcpy(block, column->blank, bytes) : memset(block, 0, bytes);
}

static char *array_block(rp_store *store, rp_column *column, uint32_t tile) {
    size_t bytes = rp_block_bytes(column);
    if (!column->slab && column->array_blocks <= SIZE_MAX / 2 / bytes)
        column->slab =
            rp_slab_allocate(&store->allocator, &store->slabs, column->array_blocks * bytes);
    return column->slab ? memset(column->slab + tile * bytes, 0, bytes) : NULL;
}

static uint64_t *tile_set(rp_store *store, uint32_t tile) {
    return store->tile_sets + (size_t)tile * store->tile_set_words;
}

static rp__page *put_in_use(rp_store *store, rp_page *page, uint32_t tile) {
    const rp_column *described = &store->columns[page->column];
    page->open.in_use |= rp_bit(tile);
    page->open.usable[tile & 63] = true;
    if (!described->unlisted && !described->detached)
        rp_bits_add(tile_set(store, tile), page->column);
    return &page->open;
}

void rp_store_shelve(rp_store *store, uint32_t column, uint32_t tile) {
    rp__page *page = rp_store_page(store, column, tile);
    if (!(page->in_use & rp_bit(tile)) || page->masks[tile & 63])
        return;
    page->in_use &= ~rp_bit(tile);
    page->usable[tile & 63] = false;
    tile_set(store, tile)[column / 64] &= ~rp_bit(column);
}

rp__page *rp_store_make_block(rp_store *store, uint32_t column, uint32_t tile) {
    rp_column *described = &store->columns[column];
    rp_page *page = rp_store_make_page(store, column, tile >> 6);
    if (!page)
        return NULL;
    if (page->open.ready & rp_bit(tile))
        return put_in_use(store, page, tile);
    char *block = !described->size                ? (char *)no_value
                  : column == store->stamp_column ? stamp_block(store, tile)
                  : described->array_blocks       ? array_block(store, described, tile)
                                                  : take_block(store, described);
    if (!block)
        return NULL;
    page->open.blocks[tile & 63] = block;
    described->has_blocks = true;
    if ((tile & 63) && (page->open.ready & rp_bit(tile - 1)) &&
        page->open.blocks[(tile - 1) & 63] + rp_block_bytes(described) == block)
        page->open.adjacent |= rp_bit(tile);
    reach(store, described, tile);
    page->open.ready |= rp_bit(tile);
    page->open.touched[tile & 63] = true;
    return put_in_use(store, page, tile);
}

void rp_store_forget_hashes(rp_store *store) {
    for (size_t i = 0; i < rp_store_page_count(store); i++)
        rp_store_page_at(store, i)->unhashed |= rp_store_page_at(store, i)->open.ready;
}
