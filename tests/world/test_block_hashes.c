// Every way of hashing a block gives the library's XXH3 of its canonical bytes.
#include "support.h"

#include "store/hash.h"

enum { TILES = 28, KEY = 77, BLOCK_BYTES = 64 * RP_MAX_FLAT_BYTES };

typedef enum part { WHOLE, FLOAT, UNHASHED } part;

static uint64_t next(void) {
    static uint64_t state;
    state++;
    return XXH3_64bits(&state, sizeof state);
}

// A type of `size` bytes whose fields are words, or else bytes, and take turns at these parts.
typedef struct sample {
    uint32_t size, field_size;
    const part *parts;
    uint32_t part_count;
} sample;

static part part_at(const sample *type, size_t offset) {
    return type->parts[offset % type->size / type->field_size % type->part_count];
}

static rp_layout layout_of(const sample *type, rp_arena *arena, const rp_allocator *allocator) {
    static const rp_type record = {.kind = RP_KIND_STRUCT};
    static rp_shape fields[RP_MAX_FLAT_BYTES], shape;
    shape = (rp_shape){.type = &record, .size = type->size, .uses = RP_IN_HASH, .children = fields};
    for (uint32_t offset = 0; offset < type->size; offset += type->field_size) {
        part what = part_at(type, offset);
        fields[shape.child_count++] =
            (rp_shape){.type = what == FLOAT ? RP_TYPE(float) : RP_TYPE(int32_t),
                       .offset = offset,
                       .size = type->field_size,
                       .uses = what == UNHASHED ? 0 : RP_IN_HASH};
        shape.holds |= what == FLOAT ? RP_HOLDS_FLOAT : what == UNHASHED ? RP_HOLDS_UNHASHED : 0;
    }
    rp_layout layout;
    assert_true(rp_layout_build(allocator, arena, &shape, &layout));
    return layout;
}

static void make_canonical(const sample *type, char *block) {
    static const uint32_t quiet = 0x7FC00000;
    for (size_t offset = 0; offset < (size_t)64 * type->size; offset += type->field_size) {
        uint32_t bits = 0;
        memcpy(&bits, block + offset, type->field_size);
        if (part_at(type, offset) == UNHASHED) {
            memset(block + offset, 0, type->field_size);
        } else if (part_at(type, offset) == FLOAT && (bits & 0x7FFFFFFF) > 0x7F800000) {
            memcpy(block + offset, &quiet, sizeof quiet);
        }
    }
}

// Some blocks are canonical, some have one flaw, which may be in their last field, and some many.
static void fill(const sample *type, char *block, uint32_t tile) {
    size_t size_bytes = (size_t)64 * type->size;
    for (size_t offset = 0; offset < size_bytes; offset += sizeof(uint64_t)) {
        uint64_t bits = next() & (tile % 4 == 3 ? UINT64_MAX : UINT64_C(0xBFFFFFFFBFFFFFFF));
        memcpy(block + offset, &bits, sizeof bits);
    }
    if (tile % 4 != 3) {
        make_canonical(type, block);
    }
    size_t fields = size_bytes / type->field_size;
    if (tile % 4 == 1 || tile % 4 == 2) {
        size_t field = tile % 4 == 1 ? next() % fields : fields - 1;
        memset(block + field * type->field_size, 0xFF, type->field_size);
    }
}

static uint64_t lanes_of(uint32_t tile) {
    uint64_t prefix = UINT64_MAX >> next() % 64, some = next(), others = next();
    const uint64_t kinds[] = {
        UINT64_MAX, UINT64_MAX, prefix, some, some & prefix, others << 32, some & others & next()};
    return kinds[tile / 4];
}

static uint64_t expected_share(const sample *type, const char *block, uint32_t tile,
                               uint64_t lanes) {
    static char copy[BLOCK_BYTES];
    size_t size_bytes = 0;
    memcpy(copy, block, (size_t)64 * type->size);
    make_canonical(type, copy);
    for (size_t lane = 0; lane < 64; lane++) {
        if (lanes >> lane & 1) {
            size_bytes = (lane + 1) * type->size;
        } else {
            memset(copy + lane * type->size, 0, type->size);
        }
    }
    const uint64_t parts[] = {KEY, tile, lanes, XXH3_64bits(copy, size_bytes)};
    return lanes ? XXH3_64bits(parts, sizeof parts) : 0;
}

static void check(const sample *type) {
    const rp_allocator allocator = {0};
    rp_store *store = calloc(1, sizeof *store);
    rp_arena arena = {0};
    rp_layout layout = layout_of(type, &arena, &allocator);
    assert_true(rp_store_create(store, &allocator, 2, 1) && rp_store_grow(store, TILES));
    store->columns[0] =
        (rp_column){.key = KEY, .layout = &layout, .size = type->size, .bulky = type->size >= 32};
    uint64_t expected = 0;
    for (uint32_t tile = 0; tile < TILES; tile++) {
        rp__page *page = rp_store_make_block(store, 0, tile);
        page->masks[tile] = lanes_of(tile);
        fill(type, page->blocks[tile], tile);
        expected += expected_share(type, page->blocks[tile], tile, page->masks[tile]);
    }
    assert_int_equal(rp_store_hash(store, 0), expected);
    rp_store_forget_hashes(store);
    assert_int_equal(rp_store_hash_narrow(store, 0), expected);
    rp_store_destroy(store);
    rp_arena_release(&allocator, &arena);
    free(store);
}

static void check_sizes(uint32_t field_size, const part *parts, uint32_t part_count) {
    for (uint32_t size = field_size; size <= RP_MAX_FLAT_BYTES;
         size += size < 68 ? field_size : 4) {
        check(&(sample){size, field_size, parts, part_count});
    }
}

static void whole_numbers(void **state UNUSED) {
    check_sizes(1, (const part[]){WHOLE}, 1);
}

static void floats(void **state UNUSED) {
    check_sizes(4, (const part[]){FLOAT}, 1);
}

static void floats_among_other_words(void **state UNUSED) {
    check_sizes(4, (const part[]){FLOAT, WHOLE, FLOAT, UNHASHED, WHOLE}, 5);
}

static void unhashed_bytes(void **state UNUSED) {
    check_sizes(1, (const part[]){WHOLE, UNHASHED, WHOLE}, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_numbers),
        cmocka_unit_test(floats),
        cmocka_unit_test(floats_among_other_words),
        cmocka_unit_test(unhashed_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
