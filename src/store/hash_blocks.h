// The hash of a store's blocks. It is compiled once for each instruction set, under the name
// RP_HASH_STORE, and every version gives the same result.
// The store's hash is the sum of its blocks' shares, so a change costs only the blocks concerned.
// An empty or blank block has no share, and so equals one that was never made.
#include "store/hash.h"
#include "store/prefetch.h"

#include <string.h>

typedef int32_t words __attribute__((vector_size(RP_PATTERN_BYTES), aligned(1), may_alias));

typedef uint32_t unsigned_words __attribute__((vector_size(RP_PATTERN_BYTES)));

#define WORDS(bytes, index) (((const words *)(const void *)(bytes))[index])
#define INFINITY_BITS 0x7F800000
#define NAN_BITS 0x7FC00000

// A block is a whole number of pattern groups, so reading to the end of the last one is safe.
static bool is_canonical(const rp_layout *layout, const char *block, size_t size_bytes) {
    unsigned_words nans = {0}, stray = {0};
    size_t count = (size_bytes + RP_PATTERN_BYTES - 1) / RP_PATTERN_BYTES;
    for (size_t phase = 0; phase < layout->period; phase++) {
        words floats = WORDS(layout->floats, phase), seen = {0};
        // Only a magnitude above infinity's carries into the top bit.
#pragma GCC unroll 4
        for (size_t i = phase; i < count; i += layout->period) {
            nans |= (unsigned_words)(WORDS(block, i) & floats) + (0x7FFFFFFF - INFINITY_BITS);
            seen |= WORDS(block, i);
        }
        stray |= (unsigned_words)(seen & ~WORDS(layout->kept, phase));
    }
    uint64_t flaws[4];
    stray |= nans >> 31;
    memcpy(flaws, &stray, sizeof flaws);
    return !(flaws[0] | flaws[1] | flaws[2] | flaws[3]);
}

static void copy_canonical(const rp_layout *layout, const char *block, size_t size_bytes,
                           char *copy) {
    size_t count = (size_bytes + RP_PATTERN_BYTES - 1) / RP_PATTERN_BYTES;
    for (size_t phase = 0; phase < layout->period; phase++) {
        words kept = WORDS(layout->kept, phase), floats = WORDS(layout->floats, phase);
        for (size_t i = phase; i < count; i += layout->period) {
            words nans = (WORDS(block, i) & floats) > INFINITY_BITS;
            ((words *)(void *)copy)[i] = (WORDS(block, i) & kept & ~nans) | (nans & NAN_BITS);
        }
    }
}

static void untag_actors(const rp_layout *layout, char *copy, uint64_t lanes, uint32_t tag) {
    for (uint32_t i = 0; i < layout->actor_count; i++) {
        RP_EACH_BIT (lane, lanes) {
            char *field = copy + (size_t)lane * layout->shape->size + layout->actor_offsets[i];
            rp_actor actor;
            memcpy(&actor, field, sizeof actor);
            uint64_t canonical = rp_canonical_actor(actor, tag);
            memcpy(field, &canonical, sizeof canonical);
        }
    }
}

// The values up to the last lane in use, with zeros for the lanes that are not.
static uint64_t hash_flat(const rp_column *column, const char *block, uint64_t lanes,
                          uint32_t tag) {
    const rp_layout *layout = column->layout && column->layout->kept ? column->layout : NULL;
    uint32_t last = rp_highest_bit(lanes);
    size_t size_bytes = (size_t)(last + 1) * column->size;
    uint64_t holes = ~lanes & (rp_bit(last) - 1);
    if (!holes && (!layout || (!layout->actor_count && is_canonical(layout, block, size_bytes))))
        return XXH3_64bits(block, size_bytes);
    _Alignas(64) char copy[64 * RP_MAX_FLAT_BYTES];
    if (layout) {
        copy_canonical(layout, block, size_bytes, copy);
        untag_actors(layout, copy, lanes, tag);
    } else {
        memcpy(copy, block, size_bytes);
    }
    RP_EACH_BIT (lane, holes)
        memset(copy + (size_t)lane * column->size, 0, column->size);
    return XXH3_64bits(copy, size_bytes);
}

static uint64_t hash_values(const rp_column *column, const char *block, uint64_t lanes,
                            uint32_t tag) {
    if (!column->size)
        return 0;
    if (!column->layout || (column->layout->flat && !column->singleton))
        return hash_flat(column, block, lanes, tag);
    rp_hasher hasher;
    rp_hasher_begin(&hasher, tag);
    RP_EACH_BIT (lane, lanes)
        rp_encode_value(&hasher.encoder, column->layout->shape,
                        block + (size_t)lane * column->size);
    return rp_hasher_end(&hasher);
}

static uint64_t share_of(rp_column *column, const rp_page *page, uint32_t i, uint32_t tag) {
    uint64_t lanes = rp_lanes_with_values(column, &page->open, i);
    if (!lanes)
        return 0;
    uint64_t values = hash_values(column, page->open.blocks[i], lanes, tag);
    if (column->blank && !column->blank_hash)
        column->blank_hash = hash_values(column, column->blank, lanes, tag);
    if (column->blank && values == column->blank_hash)
        return 0;
    uint64_t parts[4] = {column->key, page->index * UINT64_C(64) + i, lanes, values};
    return XXH3_64bits(parts, sizeof parts);
}

static RP__ALWAYS_INLINE void prefetch_for_hash(const rp_store *store, size_t position) {
    rp_prefetch_marks(rp_page_ahead(store, position, RP_FAR_AHEAD));
    rp_page *page = rp_page_ahead(store, position, RP_JUST_AHEAD);
    if (!page)
        return;
    rp_page_absorb(page);
    RP_EACH_BIT (i, rp_are_scattered(page->unhashed) ? page->unhashed : 0) {
        rp_prefetch(&page->hashes[i], 1);
        rp_prefetch(&page->open.masks[i], 1);
        rp_prefetch(page->open.blocks[i], rp_block_bytes(&store->columns[page->column]));
    }
}

uint64_t RP_HASH_STORE(rp_store *store, uint32_t tag) {
    for (size_t position = 0, count = rp_store_page_count(store); position < count; position++) {
        rp_page *page = rp_store_page_at(store, position);
        if (rp_worth_prefetching(store))
            prefetch_for_hash(store, position);
        rp_page_absorb(page);
        if (!page->unhashed)
            continue;
        rp_column *column = &store->columns[page->column];
        RP_EACH_BIT (i, column->key ? page->unhashed : 0) {
            uint64_t share = share_of(column, page, i, tag);
            store->hash += share - page->hashes[i];
            page->hashes[i] = share;
        }
        page->unhashed = 0;
    }
    return store->hash;
}
