// A chunk holds a reference to the one before it, and remembers how full that one was.
#include "store/strings.h"

#include "base/memory.h"

#include <string.h>

typedef struct rp_text_chunk {
    rp_text_log older;
    size_t references;
    size_t capacity;
    _Alignas(rp_text) char bytes[];
} rp_text_chunk;

enum { SMALLEST_CHUNK_BYTES = 1024, LARGEST_CHUNK_BYTES = 1 << 20 };

static size_t text_bytes(size_t length) {
    return rp_round_up(sizeof(rp_text) + length + 1, _Alignof(rp_text));
}

const rp_text *rp_strings_find(const rp_strings *strings, uint64_t hash) {
    const rp_map_entry *entry = rp_map_find(&strings->texts, hash);
    return entry ? entry->pointer : NULL;
}

static bool make_room(const rp_allocator *allocator, rp_text_log *log, size_t size_bytes) {
    if (log->newest && log->newest->capacity - log->used >= size_bytes)
        return true;
    size_t capacity = log->newest ? log->newest->capacity * 2 : SMALLEST_CHUNK_BYTES;
    capacity = capacity < LARGEST_CHUNK_BYTES ? capacity : LARGEST_CHUNK_BYTES;
    capacity = capacity > size_bytes ? capacity : size_bytes;
    rp_text_chunk *chunk = rp_allocate_aligned(allocator, sizeof *chunk + capacity, 16);
    if (!chunk)
        return false;
    *chunk = (rp_text_chunk){.older = *log, .references = 1, .capacity = capacity};
    *log = (rp_text_log){chunk, 0};
    return true;
}

static bool add(const rp_allocator *allocator, rp_strings *strings, rp_map *map, uint64_t hash,
                const char *bytes, size_t length) {
    size_t size = text_bytes(length);
    if (!rp_map_reserve(allocator, map, 1) || !make_room(allocator, &strings->log, size))
        return false;
    rp_text *text = (rp_text *)(void *)(strings->log.newest->bytes + strings->log.used);
    *text = (rp_text){hash, length};
    memcpy(text->bytes, bytes, length);
    text->bytes[length] = '\0';
    strings->log.used += size;
    strings->size_bytes += size;
    rp_map_insert(allocator, map, hash)->pointer = text;
    return true;
}

bool rp_strings_add(const rp_allocator *allocator, rp_strings *strings, uint64_t hash,
                    const char *bytes, size_t length) {
    return add(allocator, strings, &strings->texts, hash, bytes, length);
}

bool rp_strings_add_aside(const rp_allocator *allocator, rp_strings *strings, uint64_t hash,
                          const char *bytes, size_t length) {
    return add(allocator, strings, &strings->aside, hash, bytes, length);
}

bool rp_strings_merge(const rp_allocator *allocator, rp_strings *strings) {
    rp_map *aside = &strings->aside;
    bool merged = rp_map_reserve(allocator, &strings->texts, aside->count);
    for (size_t i = 0; merged && i < aside->capacity; i++)
        if (aside->entries[i].key)
            *rp_map_insert(allocator, &strings->texts, aside->entries[i].key) = aside->entries[i];
    rp_map_clear(aside);
    return merged;
}

bool rp_strings_import(const rp_allocator *allocator, rp_strings *strings, rp_text_log log,
                       const rp_map *wanted) {
    for (; wanted->count && log.newest; log = log.newest->older) {
        for (size_t offset = 0; offset < log.used;) {
            const rp_text *text = (const rp_text *)(void *)(log.newest->bytes + offset);
            offset += text_bytes(text->length);
            if (rp_map_find(wanted, text->hash) &&
                !rp_strings_add(allocator, strings, text->hash, text->bytes, text->length))
                return false;
        }
    }
    return true;
}

void rp_strings_release(const rp_allocator *allocator, rp_strings *strings) {
    rp_map_release(allocator, &strings->texts);
    rp_map_release(allocator, &strings->aside);
    rp_text_log_release(allocator, strings->log);
    *strings = (rp_strings){0};
}

void rp_text_log_retain(rp_text_log log) {
    if (log.newest)
        log.newest->references++;
}

void rp_text_log_release(const rp_allocator *allocator, rp_text_log log) {
    while (log.newest && !--log.newest->references) {
        rp_text_chunk *chunk = log.newest;
        log = chunk->older;
        rp_release(allocator, chunk, sizeof *chunk + chunk->capacity);
    }
}
