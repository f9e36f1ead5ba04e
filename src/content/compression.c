// Nothing that a frame says of itself is trusted with more memory than one window.
#include "content/compression.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// For the two constructors that take an allocator. zstd promises these only to those who link it
// statically; the tests that refuse each allocation of a save in turn would notice a change.
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>
#include <zstd_errors.h>

enum {
    LEVEL = 1,
    WINDOW_LOG = 21,      // Part of the format: no frame may look further back than 2 MiB.
    SIZE_NOTE_BYTES = 64, // Keeps the alignment of what follows it.
    FIRST_ROOM_BYTES = 1 << 16,
    USUAL_RATIO = 8
};

// zstd does not say how large a block was when it frees it, so the size is kept in front.
static void *allocate_for_zstd(void *allocator, size_t size_bytes) {
    if (size_bytes > SIZE_MAX - SIZE_NOTE_BYTES)
        return NULL;
    size_t total = size_bytes + SIZE_NOTE_BYTES;
    char *block = rp_allocate_aligned(allocator, total, SIZE_NOTE_BYTES);
    if (!block)
        return NULL;
    memcpy(block, &total, sizeof total);
    return block + SIZE_NOTE_BYTES;
}

static void release_for_zstd(void *allocator, void *memory) {
    if (!memory)
        return;
    char *block = (char *)memory - SIZE_NOTE_BYTES;
    size_t total;
    memcpy(&total, block, sizeof total);
    rp_release(allocator, block, total);
}

static ZSTD_customMem memory_of(const rp_allocator *allocator) {
    return (ZSTD_customMem){allocate_for_zstd, release_for_zstd, (void *)allocator};
}

bool rp_compress(const rp_allocator *allocator, const void *bytes, size_t size_bytes,
                 rp_buffer *out) {
    size_t room = ZSTD_compressBound(size_bytes);
    if (ZSTD_isError(room) || !rp_buffer_reserve(allocator, out, room))
        return false;
    ZSTD_CCtx *context = ZSTD_createCCtx_advanced(memory_of(allocator));
    if (!context)
        return false;
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_windowLog, WINDOW_LOG);
    size_t written = ZSTD_compress2(context, out->bytes + out->size, room, bytes, size_bytes);
    ZSTD_freeCCtx(context);
    if (ZSTD_isError(written))
        return false;
    out->size += written;
    return true;
}

// Unlike a buffer's own doubling, this stops at `end`.
static bool make_room(const rp_allocator *allocator, rp_buffer *out, size_t frame_bytes,
                      uint64_t end) {
    uint64_t capacity =
        (uint64_t)out->size * 2 + (uint64_t)frame_bytes * USUAL_RATIO + FIRST_ROOM_BYTES;
    capacity = capacity < end ? capacity : end;
    rp_buffer larger = {0};
    if (capacity > PTRDIFF_MAX || !rp_buffer_reserve(allocator, &larger, (size_t)capacity))
        return false;
    rp_buffer_append(allocator, &larger, out->bytes, out->size);
    rp_buffer_release(allocator, out);
    *out = larger;
    return true;
}

static rp_status read_frame(const rp_allocator *allocator, ZSTD_DCtx *context, ZSTD_inBuffer *in,
                            uint64_t end, rp_buffer *out) {
    for (;;) {
        if (out->size == out->capacity && out->size < end &&
            !make_room(allocator, out, in->size, end))
            return RP_OUT_OF_MEMORY;
        ZSTD_outBuffer room = {out->bytes, out->capacity < end ? out->capacity : (size_t)end,
                               out->size};
        size_t consumed = in->pos, left = ZSTD_decompressStream(context, &room, in);
        if (ZSTD_isError(left))
            return ZSTD_getErrorCode(left) == ZSTD_error_memory_allocation ? RP_OUT_OF_MEMORY
                                                                           : RP_BAD_INPUT;
        bool stuck = room.pos == out->size && in->pos == consumed;
        out->size = room.pos;
        if (!left || stuck)
            return !left && out->size == end && in->pos == in->size ? RP_OK : RP_BAD_INPUT;
    }
}

rp_status rp_decompress(const rp_allocator *allocator, const void *frame, size_t frame_bytes,
                        uint64_t expected_bytes, rp_buffer *out) {
    // zstd may be built to read its own early formats too, whose decoders heed no limits.
    if (frame_bytes < 4 || memcmp(frame, "\x28\xB5\x2F\xFD", 4) != 0 || expected_bytes > INT64_MAX)
        return RP_BAD_INPUT;
    ZSTD_DCtx *context = ZSTD_createDCtx_advanced(memory_of(allocator));
    if (!context)
        return RP_OUT_OF_MEMORY;
    // zstd skips this limit for a frame that fits in `out` as it is, which needs no window.
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, WINDOW_LOG);
    size_t size = out->size;
    ZSTD_inBuffer in = {frame, frame_bytes, 0};
    rp_status status = read_frame(allocator, context, &in, size + expected_bytes, out);
    ZSTD_freeDCtx(context);
    out->size = status ? size : out->size;
    return status;
}

uint64_t rp_checksum(const void *bytes, size_t size_bytes) {
    return XXH3_64bits(bytes, size_bytes);
}
