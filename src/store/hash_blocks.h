// The hash of a store's blocks. It is compiled once for each instruction set, under the name
// RP_HASH_STORE, and every version gives the same result.
// The store's hash is the sum of its blocks' shares, so a change costs only the blocks concerned.
// An empty or blank block has no share, and so equals one that was never made.
#include "store/hash_stripes.h"
#include "store/prefetch.h"

#include <string.h>

static inline rp_upkeep upkeep_of(const rp_column *column) {
    return column->layout ? column->layout->upkeep : RP_UPKEEP_NONE;
}

static inline bool is_flat(const rp_column *column) {
    return !column->layout || (column->layout->flat && !column->singleton);
}

static inline bool has_actors(const rp_column *column) {
    return column->layout && column->layout->actor_count;
}

static inline rp_words canonical_words(rp_words words, const rp_layout *layout, size_t phase) {
    rp_words nans = (words & RP_WORDS_AT(layout->floats + phase)) > RP_INFINITY_BITS;
    return (words & RP_WORDS_AT(layout->kept + phase) & ~nans) | (nans & RP_NAN_BITS);
}

// For values made of words. Eight of them fill whole vectors, so a vector's words belong to the
// same lanes of every eight, and the holes are zeroed with no branch.
static RP__ALWAYS_INLINE void copy_words(const rp_layout *layout, uint32_t size, const char *block,
                                         uint64_t lanes, bool has_upkeep, char *restrict copy) {
    static const int32_t steps[8] = {0, 4, 8, 12, 16, 20, 24, 28};
    size_t eight_bytes = 8 * (size_t)size, phase = 0;
    int32_t reciprocal = (int32_t)((1u << 24) / size + 1);
    for (size_t start = 0; start < eight_bytes; start += RP_VECTOR_BYTES) {
        // Each word's lane among the eight is its offset divided by the size.
        rp_words bits = 1 << ((RP_WORDS_AT(steps) + (int32_t)start) * reciprocal >> 24);
        size_t offset = start;
        for (uint64_t rest = lanes; rest; rest >>= 32) {
            rp_words present = (rp_words){0} + (int32_t)(uint32_t)rest;
            for (int eight = 0; eight < 4; eight++, offset += eight_bytes, present >>= 8) {
                rp_words words = RP_WORDS_AT(block + offset) & ((present & bits) == bits);
                *(rp_words *)(void *)(copy + offset) =
                    has_upkeep ? canonical_words(words, layout, phase) : words;
            }
        }
        phase = has_upkeep ? rp_next_phase(layout, phase, RP_VECTOR_BYTES) : 0;
    }
}

// For any values. `copy` may be `block`.
static void copy_bytes(const rp_column *column, const char *block, uint64_t lanes, char *copy) {
    uint32_t last = rp_highest_bit(lanes);
    size_t size_bytes = (size_t)(last + 1) * column->size, phase = 0;
    for (size_t offset = 0; offset < size_bytes; offset += RP_VECTOR_BYTES) {
        rp_words words = RP_WORDS_AT(block + offset);
        if (upkeep_of(column)) {
            words = canonical_words(words, column->layout, phase);
            phase = rp_next_phase(column->layout, phase, RP_VECTOR_BYTES);
        }
        *(rp_words *)(void *)(copy + offset) = words;
    }
    RP_EACH_BIT (lane, ~lanes & (rp_bit(last) - 1))
        memset(copy + (size_t)lane * column->size, 0, column->size);
}

// For a few large values: it reads nothing of the holes between them.
static void copy_few(const rp_column *column, const char *block, uint64_t lanes, char *copy) {
    uint32_t last = rp_highest_bit(lanes);
    size_t size = column->size;
    memset(copy, 0, rp_round_up((last + 1) * size, RP_VECTOR_BYTES));
    RP_EACH_BIT (lane, lanes)
        memcpy(copy + lane * size, block + lane * size, size);
    if (upkeep_of(column))
        copy_bytes(column, copy, UINT64_MAX >> (63 - last), copy);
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
__attribute__((noinline, flatten)) static uint64_t
hash_flat(const rp_column *column, const char *block, uint64_t lanes, uint32_t tag) {
    size_t size_bytes = (size_t)(rp_highest_bit(lanes) + 1) * column->size;
    if (!(lanes & (lanes + 1)) && !upkeep_of(column) && !has_actors(column))
        return rp_hash_bytes(block, size_bytes);
    _Alignas(64) char copy[64 * RP_MAX_FLAT_BYTES];
    // Floats are seldom NaN, and to look for one costs less than to make each canonical.
    if (upkeep_of(column) == RP_UPKEEP_FLOATS && size_bytes > RP_SHORT_INPUT_BYTES &&
        !rp_is_packed(column, lanes)) {
        uint64_t hash;
        copy_words(NULL, column->size, block, lanes, false, copy);
        if (rp_hash_stripes(copy, size_bytes, column->layout, RP_UPKEEP_FLOATS, &hash))
            return hash;
    }
    if (rp_is_packed(column, lanes))
        copy_few(column, block, lanes, copy);
    else if (column->size % sizeof(int32_t))
        copy_bytes(column, block, lanes, copy);
    else if (upkeep_of(column))
        copy_words(column->layout, column->size, block, lanes, true, copy);
    else if (column->size == sizeof(int32_t))
        copy_words(NULL, sizeof(int32_t), block, lanes, false, copy);
    else
        copy_words(NULL, column->size, block, lanes, false, copy);
    if (has_actors(column))
        untag_actors(column->layout, copy, lanes, tag);
    return rp_hash_bytes(copy, size_bytes);
}

__attribute__((noinline)) static uint64_t hash_by_walk(const rp_column *column, const char *block,
                                                       uint64_t lanes, uint32_t tag) {
    rp_hasher hasher;
    rp_hasher_begin(&hasher, tag);
    RP_EACH_BIT (lane, lanes)
        rp_encode_value(&hasher.encoder, column->layout->shape,
                        block + (size_t)lane * column->size);
    return rp_hasher_end(&hasher);
}

static inline uint64_t hash_values(const rp_column *column, const char *block, uint64_t lanes,
                                   uint32_t tag) {
    if (!column->size || !lanes)
        return 0;
    return is_flat(column) ? hash_flat(column, block, lanes, tag)
                           : hash_by_walk(column, block, lanes, tag);
}

// The usual blocks are full, and canonical as they stand. They have a loop of their own, whose
// branches go the same way each time. Returns the tiles that were such.
static RP__ALWAYS_INLINE uint64_t hash_full_blocks(const rp_column *column, const rp_page *page,
                                                   rp_upkeep upkeep, uint64_t values[64]) {
    size_t size_bytes = (size_t)column->size * 64;
    uint64_t full = 0;
    RP_EACH_BIT (i, page->unhashed)
        full |= (uint64_t)(rp_lanes_with_values(column, &page->open, i) == UINT64_MAX) << i;
    RP_EACH_BIT (i, full)
        if (!rp_hash_stripes(page->open.blocks[i], size_bytes, column->layout, upkeep, &values[i]))
            full ^= rp_bit(i);
    return full;
}

// Returns by how much the page's shares grew.
__attribute__((flatten)) static uint64_t hash_page(rp_column *column, rp_page *page, uint32_t tag) {
    uint64_t values[64], done = 0, growth = 0;
    if (column->blank && !column->blank_hash)
        column->blank_hash =
            hash_values(column, column->blank, rp_lanes_with_values(column, &page->open, 0), tag);
    if (is_flat(column) && !has_actors(column) && rp_block_bytes(column) > RP_SHORT_INPUT_BYTES) {
        rp_upkeep upkeep = upkeep_of(column);
        done = upkeep == RP_UPKEEP_NONE ? hash_full_blocks(column, page, RP_UPKEEP_NONE, values)
               : upkeep == RP_UPKEEP_FLOATS
                   ? hash_full_blocks(column, page, RP_UPKEEP_FLOATS, values)
                   : hash_full_blocks(column, page, RP_UPKEEP_PATTERNS, values);
    }
    RP_EACH_BIT (i, page->unhashed & ~done) {
        uint64_t lanes = rp_lanes_with_values(column, &page->open, i);
        values[i] = hash_values(column, page->open.blocks[i], lanes, tag);
    }
    RP_EACH_BIT (i, page->unhashed) {
        uint64_t lanes = rp_lanes_with_values(column, &page->open, i);
        uint64_t parts[4] = {column->key, page->index * UINT64_C(64) + i, lanes, values[i]};
        bool has_share = lanes && !(column->blank && values[i] == column->blank_hash);
        uint64_t share = has_share ? XXH3_64bits(parts, sizeof parts) : 0;
        growth += share - page->hashes[i];
        page->hashes[i] = share;
    }
    return growth;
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
        rp_prefetch_values(store, page, i);
    }
}

uint64_t RP_HASH_STORE(rp_store *store, uint32_t tag) {
    bool large = rp_worth_prefetching(store);
    for (size_t position = 0, count = rp_store_page_count(store); position < count; position++) {
        rp_page *page = rp_store_page_at(store, position);
        if (large)
            prefetch_for_hash(store, position);
        rp_page_absorb(page);
        if (!page->unhashed)
            continue;
        rp_column *column = &store->columns[page->column];
        if (column->key)
            store->hash += hash_page(column, page, tag);
        page->unhashed = 0;
    }
    return store->hash;
}
