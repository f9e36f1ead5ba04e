// The texts of a world's strings, in a log that is only appended to.
// A snapshot keeps its texts by holding the log's end. Garbage goes by copying what is still in
// use to a new log; the old one is freed with its last snapshot.
#ifndef REPRISE_STORE_STRINGS_H
#define REPRISE_STORE_STRINGS_H

#include "base/map.h"

typedef struct rp_text {
    uint64_t hash;
    size_t length;
    char bytes[]; // With a terminator, and possibly with zero bytes inside.
} rp_text;

// A log as it was at one moment.
typedef struct rp_text_log {
    struct rp_text_chunk *newest;
    size_t used; // Of the newest chunk.
} rp_text_log;

// All-zero is an empty table.
typedef struct rp_strings {
    rp_map texts;
    rp_map aside; // Texts that were added while other threads were reading `texts`.
    rp_text_log log;
    size_t size_bytes;
} rp_strings;

// Null if the table does not have it.
const rp_text *rp_strings_find(const rp_strings *strings, uint64_t hash);

// Adds a text that the table does not have. Returns false if memory ran out.
bool rp_strings_add(const rp_allocator *allocator, rp_strings *strings, uint64_t hash,
                    const char *bytes, size_t length);

// The same, but it leaves alone all that rp_strings_find reads.
bool rp_strings_add_aside(const rp_allocator *allocator, rp_strings *strings, uint64_t hash,
                          const char *bytes, size_t length);

// Lets rp_strings_find see those. Returns false, and loses them, if memory ran out.
bool rp_strings_merge(const rp_allocator *allocator, rp_strings *strings);

// Adds the texts of `log` whose hashes are keys of `wanted`. It only reads the log.
bool rp_strings_import(const rp_allocator *allocator, rp_strings *strings, rp_text_log log,
                       const rp_map *wanted);

void rp_strings_release(const rp_allocator *allocator, rp_strings *strings);

void rp_text_log_retain(rp_text_log log);
void rp_text_log_release(const rp_allocator *allocator, rp_text_log log);

#endif
