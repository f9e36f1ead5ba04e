// The default allocator, buffers and arenas.
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ANY_ALIGNMENT = 16 };

// aligned_alloc is missing on Windows and slow in glibc, so the distance back to malloc's own
// pointer is kept in the byte before the aligned one.
static void *allocate_from_libc(size_t size_bytes, size_t alignment) {
    if (size_bytes > SIZE_MAX - alignment)
        return NULL;
    unsigned char *start = malloc(size_bytes + alignment);
    if (!start)
        return NULL;
    size_t distance = alignment - (uintptr_t)start % alignment;
    start[distance - 1] = (unsigned char)distance;
    return start + distance;
}

void *rp_allocate_aligned(const rp_allocator *allocator, size_t size_bytes, size_t alignment) {
    if (size_bytes > PTRDIFF_MAX)
        return NULL;
    if (allocator && allocator->allocate)
        return allocator->allocate(allocator->context, size_bytes, alignment);
    return allocate_from_libc(size_bytes, alignment);
}

void *rp_allocate(const rp_allocator *allocator, size_t size_bytes) {
    void *memory = rp_allocate_aligned(allocator, size_bytes, ANY_ALIGNMENT);
    return memory ? memset(memory, 0, size_bytes) : NULL;
}

void rp_release(const rp_allocator *allocator, void *memory, size_t size_bytes) {
    if (!memory)
        return;
    if (!allocator || !allocator->allocate) {
        unsigned char *aligned = memory;
        free(aligned - aligned[-1]);
    } else if (allocator->release) {
        allocator->release(allocator->context, memory, size_bytes);
    }
}

void *rp_reallocate(const rp_allocator *allocator, void *memory, size_t old_bytes,
                    size_t new_bytes) {
    char *larger = rp_allocate_aligned(allocator, new_bytes, 64);
    if (!larger)
        return NULL;
    if (old_bytes)
        memcpy(larger, memory, old_bytes);
    memset(larger + old_bytes, 0, new_bytes - old_bytes);
    rp_release(allocator, memory, old_bytes);
    return larger;
}

bool rp_buffer_grow(const rp_allocator *allocator, rp_buffer *buffer, size_t extra_bytes) {
    if (extra_bytes > PTRDIFF_MAX - buffer->size)
        return false;
    size_t capacity = buffer->capacity ? buffer->capacity * 2 : 256;
    if (capacity < buffer->size + extra_bytes)
        capacity = buffer->size + extra_bytes;
    char *bytes = rp_allocate_aligned(allocator, capacity, ANY_ALIGNMENT);
    if (!bytes)
        return false;
    if (buffer->size)
        memcpy(bytes, buffer->bytes, buffer->size);
    rp_release(allocator, buffer->bytes, buffer->capacity);
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

bool rp_buffer_append(const rp_allocator *allocator, rp_buffer *buffer, const void *bytes,
                      size_t size_bytes) {
    if (!size_bytes)
        return true;
    void *end = rp_buffer_push(allocator, buffer, size_bytes);
    if (end)
        memcpy(end, bytes, size_bytes);
    return end != NULL;
}

bool rp_buffer_vprint(const rp_allocator *allocator, rp_buffer *buffer, const char *format,
                      va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0 || !rp_buffer_reserve(allocator, buffer, (size_t)length + 1))
        return false;
    vsnprintf(buffer->bytes + buffer->size, (size_t)length + 1, format, arguments);
    buffer->size += (size_t)length;
    return true;
}

bool rp_buffer_print(const rp_allocator *allocator, rp_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool printed = rp_buffer_vprint(allocator, buffer, format, arguments);
    va_end(arguments);
    return printed;
}

void rp_buffer_release(const rp_allocator *allocator, rp_buffer *buffer) {
    rp_release(allocator, buffer->bytes, buffer->capacity);
    *buffer = (rp_buffer){0};
}

typedef struct rp_arena_chunk {
    struct rp_arena_chunk *older;
    size_t capacity;
    _Alignas(ANY_ALIGNMENT) char bytes[];
} rp_arena_chunk;

void *rp_arena_allocate(const rp_allocator *allocator, rp_arena *arena, size_t size_bytes) {
    if (size_bytes > PTRDIFF_MAX / 2)
        return NULL;
    size_t size = rp_round_up(size_bytes, ANY_ALIGNMENT);
    if (!arena->chunks || arena->chunks->capacity - arena->used < size) {
        size_t capacity = arena->chunks ? arena->chunks->capacity * 2 : 4096;
        if (capacity < size)
            capacity = size;
        rp_arena_chunk *chunk =
            rp_allocate_aligned(allocator, sizeof *chunk + capacity, ANY_ALIGNMENT);
        if (!chunk)
            return NULL;
        chunk->older = arena->chunks;
        chunk->capacity = capacity;
        *arena = (rp_arena){chunk, 0};
    }
    arena->used += size;
    return memset(arena->chunks->bytes + arena->used - size, 0, size);
}

static void release_chunks(const rp_allocator *allocator, rp_arena_chunk *chunk) {
    while (chunk) {
        rp_arena_chunk *older = chunk->older;
        rp_release(allocator, chunk, sizeof *chunk + chunk->capacity);
        chunk = older;
    }
}

void rp_arena_reset(const rp_allocator *allocator, rp_arena *arena) {
    if (arena->chunks) {
        release_chunks(allocator, arena->chunks->older);
        arena->chunks->older = NULL;
    }
    arena->used = 0;
}

void rp_arena_release(const rp_allocator *allocator, rp_arena *arena) {
    release_chunks(allocator, arena->chunks);
    *arena = (rp_arena){0};
}
