// Growing and sorting a step's arrays.
#include "physics/list.h"

#include <string.h>

void *rp_physics_grow(const rp_allocator *allocator, void *items, uint32_t *capacity, size_t wanted,
                      size_t item_bytes) {
    if (wanted > INT32_MAX / item_bytes)
        return items;
    size_t room = wanted + wanted / 2 + 16;
    void *moved = rp_allocate(allocator, room * item_bytes);
    if (!moved)
        return items;
    if (items)
        memcpy(moved, items, *capacity * item_bytes);
    rp_release(allocator, items, *capacity * item_bytes);
    *capacity = (uint32_t)room;
    return moved;
}

static void sort_by_byte(const uint64_t *from, uint64_t *to, uint32_t count, unsigned shift) {
    uint32_t starts[257] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[(from[i] >> shift & 255) + 1]++;
    for (uint32_t digit = 1; digit < 256; digit++)
        starts[digit] += starts[digit - 1];
    for (uint32_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & 255]++] = from[i];
}

bool rp_keys_sort(const rp_allocator *allocator, rp_keys *keys) {
    uint32_t count = keys->count;
    uint64_t varying = 0;
    bool sorted = true;
    for (uint32_t i = 1; i < count; i++) {
        varying |= keys->items[i] ^ keys->items[0];
        sorted &= keys->items[i - 1] <= keys->items[i];
    }
    if (sorted)
        return true;
    if (!rp_list_reserve(allocator, *keys, 2 * (size_t)count))
        return false;
    uint64_t *from = keys->items, *to = from + count;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if (!(varying >> shift & 255))
            continue;
        sort_by_byte(from, to, count, shift);
        uint64_t *emptied = from;
        from = to;
        to = emptied;
    }
    if (from != keys->items)
        memcpy(keys->items, from, count * sizeof *from);
    return true;
}
