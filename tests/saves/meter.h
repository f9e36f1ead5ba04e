// An allocator that counts, and that fails at a chosen call or above a cap.
#ifndef TESTS_SAVES_METER_H
#define TESTS_SAVES_METER_H

#include "base/memory.h"

typedef struct meter {
    size_t live_bytes, peak_bytes;
    size_t cap_bytes; // Zero means none.
    size_t countdown; // The allocation that brings this to zero fails.
    bool refused;
} meter;

static inline void *meter_allocate(void *context, size_t size_bytes, size_t alignment) {
    meter *heap = context;
    if ((heap->countdown && !--heap->countdown) ||
        (heap->cap_bytes && heap->live_bytes + size_bytes > heap->cap_bytes)) {
        heap->refused = true;
        return NULL;
    }
    heap->live_bytes += size_bytes;
    if (heap->live_bytes > heap->peak_bytes)
        heap->peak_bytes = heap->live_bytes;
    return rp_allocate_aligned(NULL, size_bytes, alignment);
}

static inline void meter_release(void *context, void *memory, size_t size_bytes) {
    ((meter *)context)->live_bytes -= size_bytes;
    rp_release(NULL, memory, size_bytes);
}

static inline rp_allocator meter_allocator(meter *heap) {
    return (rp_allocator){meter_allocate, meter_release, heap};
}

#endif
