// Building tables, and finding them again in stored data.
#include "engine/tables.h"

#include <string.h>

enum { MOST_TABLE_BYTES = 1 << 27 };

static uint64_t padded(uint64_t size_bytes) {
    return (size_bytes + 7) / 8 * 8;
}

static uint64_t whole_size(const uint32_t *sizes_bytes) {
    uint64_t total = sizeof(rp_tables_head);
    for (int i = 0; i < RP_TABLE_COUNT; i++)
        total += padded(sizes_bytes[i]);
    return total;
}

bool rp_tables_are_sound(const void *bytes, size_t size_bytes) {
    const rp_tables_head *head = bytes;
    uint32_t text_bytes = head->sizes_bytes[RP_TEXT_TABLE];
    return whole_size(head->sizes_bytes) == size_bytes &&
           (!text_bytes || !((const char *)(head + 1))[text_bytes - 1]);
}

rp_tables rp_tables_view(const void *bytes) {
    const rp_tables_head *head = bytes;
    const char *next = (const char *)(head + 1);
    rp_tables tables;
    for (int i = 0; i < RP_TABLE_COUNT; i++) {
        tables.rows[i] = next;
        tables.sizes_bytes[i] = head->sizes_bytes[i];
        next += padded(head->sizes_bytes[i]);
    }
    return tables;
}

static rp_status grow(rp_tables_builder *builder, int table, size_t needed_bytes) {
    const rp_allocator *memory = rp_world_allocator(builder->world);
    if (needed_bytes > MOST_TABLE_BYTES)
        return rp_world_fail(builder->world, RP_OVER_LIMIT, "it has more than %d MiB of keys",
                             MOST_TABLE_BYTES >> 20);
    void *old = (void *)builder->tables.rows[table], *rows = rp_allocate(memory, needed_bytes * 2);
    if (!rows)
        return rp_engine_out_of_memory(builder->world);
    if (old)
        memcpy(rows, old, builder->tables.sizes_bytes[table]);
    rp_release(memory, old, builder->capacities_bytes[table]);
    builder->tables.rows[table] = rows;
    builder->capacities_bytes[table] = needed_bytes * 2;
    return RP_OK;
}

void rp_tables_add(rp_tables_builder *builder, int table, const void *row, size_t size_bytes) {
    size_t used = builder->tables.sizes_bytes[table];
    if (!builder->status && used + size_bytes > builder->capacities_bytes[table])
        builder->status = grow(builder, table, used + size_bytes);
    if (builder->status)
        return;
    memcpy((char *)builder->tables.rows[table] + used, row, size_bytes);
    builder->tables.sizes_bytes[table] += (uint32_t)size_bytes;
}

uint32_t rp_tables_add_text(rp_tables_builder *builder, const char *text) {
    uint32_t offset = builder->tables.sizes_bytes[RP_TEXT_TABLE];
    rp_tables_add(builder, RP_TEXT_TABLE, text, strlen(text) + 1);
    return offset;
}

rp_status rp_tables_store(const rp_tables_builder *builder, const char *path,
                          const rp_stored_form *form) {
    const rp_tables *tables = &builder->tables;
    if (builder->status)
        return builder->status;
    size_t size_bytes = (size_t)whole_size(tables->sizes_bytes);
    rp_tables_head *head = rp_allocate(rp_world_allocator(builder->world), size_bytes);
    if (!head)
        return rp_engine_out_of_memory(builder->world);
    head->stored = form->head;
    memcpy(head->sizes_bytes, tables->sizes_bytes, sizeof head->sizes_bytes);
    rp_tables stored = rp_tables_view(head);
    for (int i = 0; i < RP_TABLE_COUNT; i++)
        if (tables->sizes_bytes[i])
            memcpy((void *)stored.rows[i], tables->rows[i], tables->sizes_bytes[i]);
    rp_status status = rp_data_store(builder->world, path, head, size_bytes);
    rp_release(rp_world_allocator(builder->world), head, size_bytes);
    return status;
}

void rp_tables_release(rp_tables_builder *builder) {
    for (int i = 0; i < RP_TABLE_COUNT; i++)
        rp_release(rp_world_allocator(builder->world), (void *)builder->tables.rows[i],
                   builder->capacities_bytes[i]);
    *builder = (rp_tables_builder){.world = builder->world};
}
