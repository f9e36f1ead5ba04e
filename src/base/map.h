// A hash map from 64-bit keys, which are never zero, to 64-bit values. It only grows.
#ifndef REPRISE_BASE_MAP_H
#define REPRISE_BASE_MAP_H

#include <reprise/base.h>

typedef struct rp_map_entry {
    uint64_t key;
    union {
        uint64_t number;
        const void *pointer;
    };
} rp_map_entry;

// All-zero is an empty map.
typedef struct rp_map {
    rp_map_entry *entries;
    size_t capacity; // Zero or a power of two.
    size_t count;
} rp_map;

// The entry for `key`, or the empty one where it belongs.
static inline rp_map_entry *rp_map_probe(const rp_map *map, uint64_t key) {
    size_t index = (size_t)((key ^ key >> 29) * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; index++) {
        rp_map_entry *entry = &map->entries[index & (map->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

// The entry for `key`, or null.
static inline rp_map_entry *rp_map_find(const rp_map *map, uint64_t key) {
    rp_map_entry *entry = map->count ? rp_map_probe(map, key) : NULL;
    return entry && entry->key ? entry : NULL;
}

// Makes sure that the next `extra` insertions cannot fail.
bool rp_map_reserve(const rp_allocator *allocator, rp_map *map, size_t extra);

// The entry for `key`, made with a zero value if it is new. Null if memory ran out.
rp_map_entry *rp_map_insert(const rp_allocator *allocator, rp_map *map, uint64_t key);

void rp_map_clear(rp_map *map);
void rp_map_release(const rp_allocator *allocator, rp_map *map);

// The hash that names a text. It is zero exactly for the empty one.
uint64_t rp_text_hash(const char *text, size_t length);

#endif
