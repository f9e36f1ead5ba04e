// Open addressing with linear probing, at most half full.
#include "base/map.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

bool rp_map_reserve(const rp_allocator *allocator, rp_map *map, size_t extra) {
    size_t needed = map->count + extra;
    if (needed <= map->capacity / 2)
        return true;
    if (needed > SIZE_MAX / 4 / sizeof(rp_map_entry))
        return false;
    rp_map larger = {.capacity = 16, .count = map->count};
    while (larger.capacity / 2 < needed)
        larger.capacity *= 2;
    larger.entries = rp_allocate(allocator, larger.capacity * sizeof(rp_map_entry));
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            *rp_map_probe(&larger, map->entries[i].key) = map->entries[i];
    rp_map_release(allocator, map);
    *map = larger;
    return true;
}

rp_map_entry *rp_map_insert(const rp_allocator *allocator, rp_map *map, uint64_t key) {
    rp_map_entry *entry = rp_map_find(map, key);
    if (entry || !rp_map_reserve(allocator, map, 1))
        return entry;
    entry = rp_map_probe(map, key);
    entry->key = key;
    map->count++;
    return entry;
}

void rp_map_clear(rp_map *map) {
    if (map->count)
        memset(map->entries, 0, map->capacity * sizeof(rp_map_entry));
    map->count = 0;
}

void rp_map_release(const rp_allocator *allocator, rp_map *map) {
    rp_release(allocator, map->entries, map->capacity * sizeof(rp_map_entry));
    *map = (rp_map){0};
}

uint64_t rp_text_hash(const char *text, size_t length) {
    if (!length)
        return 0;
    uint64_t hash = XXH3_64bits(text, length);
    return hash ? hash : 1;
}
