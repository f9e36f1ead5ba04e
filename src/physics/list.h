// The arrays that a step works in. They keep their memory, so a warm step allocates nothing.
#ifndef REPRISE_PHYSICS_LIST_H
#define REPRISE_PHYSICS_LIST_H

#include <reprise/base.h>

#define RP_LIST_OF(T)                                                                              \
    struct {                                                                                       \
        T *items;                                                                                  \
        uint32_t count, capacity;                                                                  \
    }

// Makes room for `wanted` items in all. False if memory ran out.
#define rp_list_reserve(allocator, list, wanted)                                                   \
    ((wanted) <= (list).capacity ||                                                                \
     ((list).items = rp_physics_grow(allocator, (list).items, &(list).capacity, wanted,            \
                                     sizeof(__typeof__(*(list).items))),                           \
      (wanted) <= (list).capacity))

#define rp_list_append(allocator, list, ...)                                                       \
    (rp_list_reserve(allocator, list, (size_t)(list).count + 1) &&                                 \
     ((list).items[(list).count++] = (__VA_ARGS__), true))

#define rp_list_release(allocator, list)                                                           \
    rp_release(allocator, (list).items, (list).capacity * sizeof(__typeof__(*(list).items)))

// Returns the items at their new place, or where they were if memory ran out.
void *rp_physics_grow(const rp_allocator *allocator, void *items, uint32_t *capacity, size_t wanted,
                      size_t item_bytes);

typedef RP_LIST_OF(uint64_t) rp_keys;

// Sorts in ascending order. False if memory ran out.
bool rp_keys_sort(const rp_allocator *allocator, rp_keys *keys);

#endif
