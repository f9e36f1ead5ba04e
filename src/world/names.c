#include "world/names.h"

#include "world/calls.h"
#include "world/journal.h"
#include "world/load.h"
#include "world/text.h"

uint32_t rp_named_count(const rp_world *world, rp_engine_column table) {
    uint32_t count = 0;
    for (uint32_t tile = 0; count == tile * 64 && tile < world->store.page_capacity * 64; tile++)
        count += rp_bit_count(rp_engine_mask(world, table, tile));
    return count;
}

static rp_named *row_in(const rp_world *world, rp_engine_column table, uint32_t row) {
    return (rp_named *)(void *)rp_store_value(&world->store, rp_column_of(world, table), row);
}

rp_named rp_named_at(const rp_world *world, rp_engine_column table, uint32_t row) {
    return *row_in(world, table, row);
}

// The name's row, or the one that it belongs before.
static uint32_t row_for(const rp_world *world, rp_engine_column table, uint32_t count,
                        rp_string name) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (row_in(world, table, middle)->name.hash < name.hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rp_string rp_named_find(const rp_world *world, rp_engine_column table, rp_string name) {
    uint32_t count = rp_named_count(world, table), row = row_for(world, table, count, name);
    return row < count && row_in(world, table, row)->name.hash == name.hash
               ? row_in(world, table, row)->body
               : (rp_string){.hash = 0};
}

rp_string rp_named_get(const rp_world *world, rp_engine_column table, const char *name) {
    return rp_named_find(world, table,
                         (rp_string){.hash = name ? rp_text_hash(name, strlen(name)) : 0});
}

static bool open_rows(rp_world *world, uint32_t column, uint32_t first, uint32_t last) {
    if (!rp_store_grow_detached(&world->store, last / 64 + 1))
        return false;
    for (uint32_t tile = first / 64; tile <= last / 64; tile++) {
        rp__page *page = rp_store_prepare(&world->store, column, tile);
        if (!page || !rp_journal_note(world, column, tile))
            return false;
        rp__touch(page, tile * 64);
    }
    return true;
}

// Moves the rows from `first` on up by one, a block at a time.
static void make_gap(rp_world *world, rp_engine_column table, uint32_t first, uint32_t count) {
    for (uint32_t to = count; to > first;) {
        uint32_t from = to % 64 ? to - to % 64 : to - 1;
        from = from > first ? from : first;
        memmove(row_in(world, table, from + 1), row_in(world, table, from),
                (to - from) * sizeof(rp_named));
        to = from;
    }
}

rp_status rp_named_put(rp_world *world, rp_engine_column table, rp_named entry) {
    uint32_t column = rp_column_of(world, table), count = rp_named_count(world, table);
    uint32_t row = row_for(world, table, count, entry.name);
    bool present = row < count && row_in(world, table, row)->name.hash == entry.name.hash;
    if (!present && !entry.body.hash)
        return RP_OK;
    if (!present && count == RP_MAX_NAMED)
        return rp_world_fail(world, RP_OVER_LIMIT,
                             "cannot keep \"%s\": a world holds at most %d of its kind",
                             rp_string_text(world, entry.name), RP_MAX_NAMED);
    if (!open_rows(world, column, row, !present ? count : entry.body.hash ? row : count - 1))
        return rp_out_of_memory(world);
    if (!entry.body.hash) {
        for (; row + 1 < count; row++)
            *row_in(world, table, row) = *row_in(world, table, row + 1);
        rp_store_clear(&world->store, column, row);
        return RP_OK;
    }
    if (!present) {
        rp_store_set(&world->store, column, count);
        make_gap(world, table, row, count);
    }
    *row_in(world, table, row) = entry;
    return RP_OK;
}

rp_status rp_named_set(rp_world *world, rp_engine_column table, const char *name, const char *bytes,
                       size_t size_bytes) {
    rp_named entry;
    rp_status status = rp_world_intern(world, name, &entry.name);
    if (!status)
        status = rp_intern_bytes(world, size_bytes ? bytes : "", size_bytes, &entry.body);
    return status ? status : rp_named_put(world, table, entry);
}
