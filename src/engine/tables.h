// A stored form that is a few tables of rows. The head gives each table's size, and the tables
// follow in order, each padded with zeros to a multiple of 8 bytes. Table 0 holds texts, which rows
// refer to by offset. Rows have no padding, since their bytes are hashed.
#ifndef REPRISE_ENGINE_TABLES_H
#define REPRISE_ENGINE_TABLES_H

#include "engine/stored.h"

enum { RP_TEXT_TABLE, RP_TABLE_COUNT = 8 };

typedef struct rp_tables_head {
    rp_stored_head stored;
    uint32_t sizes_bytes[RP_TABLE_COUNT];
} rp_tables_head;

typedef struct rp_tables {
    const void *rows[RP_TABLE_COUNT];
    uint32_t sizes_bytes[RP_TABLE_COUNT];
} rp_tables;

#define RP_ROW_COUNT(tables, table, T) ((uint32_t)((tables)->sizes_bytes[table] / sizeof(T)))

// Whether the tables fill the data exactly, and the texts end in a zero byte.
bool rp_tables_are_sound(const void *bytes, size_t size_bytes);
rp_tables rp_tables_view(const void *bytes);

static inline bool rp_tables_have_text(const rp_tables *tables, uint32_t offset) {
    return offset < tables->sizes_bytes[RP_TEXT_TABLE];
}

static inline bool rp_rows_fit(uint32_t first, uint32_t count, uint32_t total) {
    return first <= total && count <= total - first;
}

// Begin with {.world = world}. Rows move when their table grows. After a failure, additions do
// nothing, and `status` says why.
typedef struct rp_tables_builder {
    rp_world *world;
    rp_tables tables;
    size_t capacities_bytes[RP_TABLE_COUNT];
    rp_status status;
} rp_tables_builder;

void rp_tables_add(rp_tables_builder *builder, int table, const void *row, size_t size_bytes);

// Returns its offset.
uint32_t rp_tables_add_text(rp_tables_builder *builder, const char *text);

rp_status rp_tables_store(const rp_tables_builder *builder, const char *path,
                          const rp_stored_form *form);
void rp_tables_release(rp_tables_builder *builder);

#endif
