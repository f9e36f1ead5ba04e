// Allocation through an rp_allocator, and a growable run of bytes.
// Every function that can fail leaves its arguments as they were.
#ifndef REPRISE_BASE_MEMORY_H
#define REPRISE_BASE_MEMORY_H

#include <reprise/base.h>

#include <stdarg.h>

// Uninitialised memory, or null. Give it back with rp_release.
void *rp_allocate_aligned(const rp_allocator *allocator, size_t size_bytes, size_t alignment);

// A larger copy of `memory`, zero past the old size, which is released. Null on failure.
void *rp_reallocate(const rp_allocator *allocator, void *memory, size_t old_bytes,
                    size_t new_bytes);

// All-zero is an empty buffer. Its bytes are aligned for any type.
typedef struct rp_buffer {
    char *bytes;
    size_t size;
    size_t capacity;
} rp_buffer;

bool rp_buffer_grow(const rp_allocator *allocator, rp_buffer *buffer, size_t extra_bytes);

// Makes room for `extra_bytes` more.
static inline bool rp_buffer_reserve(const rp_allocator *allocator, rp_buffer *buffer,
                                     size_t extra_bytes) {
    return buffer->capacity - buffer->size >= extra_bytes ||
           rp_buffer_grow(allocator, buffer, extra_bytes);
}

// Adds `size_bytes`, which is not zero, of uninitialised bytes and returns them, or null.
static inline void *rp_buffer_push(const rp_allocator *allocator, rp_buffer *buffer,
                                   size_t size_bytes) {
    if (!rp_buffer_reserve(allocator, buffer, size_bytes))
        return NULL;
    buffer->size += size_bytes;
    return buffer->bytes + buffer->size - size_bytes;
}

bool rp_buffer_append(const rp_allocator *allocator, rp_buffer *buffer, const void *bytes,
                      size_t size_bytes);

// Appends text, and keeps a terminator after it that `size` does not count.
bool rp_buffer_print(const rp_allocator *allocator, rp_buffer *buffer, const char *format, ...)
    RP_PRINTF(3);
bool rp_buffer_vprint(const rp_allocator *allocator, rp_buffer *buffer, const char *format,
                      va_list arguments);

void rp_buffer_release(const rp_allocator *allocator, rp_buffer *buffer);

// Memory that is released all at once. All-zero is an empty arena.
typedef struct rp_arena {
    struct rp_arena_chunk *chunks;
    size_t used; // Of the newest chunk.
} rp_arena;

// Zeroed memory that is aligned for any type, or null.
void *rp_arena_allocate(const rp_allocator *allocator, rp_arena *arena, size_t size_bytes);

// Forgets every allocation but keeps the largest chunk, so that a repeated use stops allocating.
void rp_arena_reset(const rp_allocator *allocator, rp_arena *arena);
void rp_arena_release(const rp_allocator *allocator, rp_arena *arena);

static inline size_t rp_round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

#endif
