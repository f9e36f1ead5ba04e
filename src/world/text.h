// A world's strings: interning them, and reclaiming those that nothing refers to.
#ifndef REPRISE_WORLD_TEXT_H
#define REPRISE_WORLD_TEXT_H

#include "world/world.h"

// The bytes may hold zeros.
rp_status rp_intern_bytes(rp_world *world, const char *bytes, size_t length, rp_string *string);

// Never null. `length` may be.
const char *rp_string_bytes(const rp_world *world, uint64_t hash, size_t *length);

// A walk that meets every string in some blocks and queues.
typedef struct rp_string_walk {
    rp_world *world;
    void (*meet)(struct rp_string_walk *walk, uint64_t hash);
    bool failed;
    size_t met;
} rp_string_walk;

bool rp_column_holds_strings(const rp_world *world, uint32_t column);
void rp_walk_block(rp_string_walk *walk, uint32_t column, const char *block, uint64_t lanes);
void rp_walk_queue(rp_string_walk *walk, const rp_buffer *queue);

// Moves the strings in use to a new log. If memory runs out, the old one stays.
void rp_collect_strings(rp_world *world);

// Collecting waits until the garbage could be as large as its own work, and at least this large.
enum { RP_STRING_SLACK_BYTES = 64 * 1024 };

#endif
