// The header has a checksum of its own, so that a truncated or newer file can be told from a
// damaged one.
#include "content/save_file.h"

#include "archive/wire.h"
#include "base/message.h"
#include "content/compression.h"

// Every version keeps the first and the last of these where they are.
enum {
    VERSION_AT = 8,
    ARCHIVE_SIZE_AT = 12,
    FRAME_SIZE_AT = 20,
    FRAME_SUM_AT = 28,
    HEADER_SUM_AT = 36
};

bool rp_save_wrap(const rp_allocator *allocator, const void *archive, size_t size_bytes,
                  rp_buffer *file) {
    if (!rp_buffer_push(allocator, file, RP_SAVE_HEADER_BYTES) ||
        !rp_compress(allocator, archive, size_bytes, file))
        return false;
    char *header = file->bytes;
    size_t frame_bytes = file->size - RP_SAVE_HEADER_BYTES;
    rp_put_bits(header, rp_get_bits(RP_SAVE_MAGIC, RP_MAGIC_BYTES), RP_MAGIC_BYTES);
    rp_put_bits(header + VERSION_AT, RP_SAVE_VERSION, 4);
    rp_put_bits(header + ARCHIVE_SIZE_AT, size_bytes, 8);
    rp_put_bits(header + FRAME_SIZE_AT, frame_bytes, 8);
    rp_put_bits(header + FRAME_SUM_AT, rp_checksum(header + RP_SAVE_HEADER_BYTES, frame_bytes), 8);
    rp_put_bits(header + HEADER_SUM_AT, rp_checksum(header, HEADER_SUM_AT), 4);
    return true;
}

static bool begins_with(const char *bytes, size_t size_bytes, const char *start) {
    return size_bytes >= strlen(start) && !memcmp(bytes, start, strlen(start));
}

// Conversions change the line ends, or else the first byte, and may put a byte-order mark first.
static bool was_treated_as_text(const char *bytes, size_t size_bytes) {
    for (size_t i = 0; i < size_bytes && i < RP_MAGIC_BYTES; i++)
        if (begins_with(bytes + i, size_bytes - i, "RPS\r") ||
            begins_with(bytes + i, size_bytes - i, "RPS\n"))
            return true;
    return false;
}

static const char *what_it_is_instead(const char *bytes, size_t size_bytes) {
    if (begins_with(bytes, size_bytes, "\x89RPR"))
        return "it is a replay, and not a save";
    if (was_treated_as_text(bytes, size_bytes))
        return "the file is damaged: it seems to have been converted as text; copy it as binary";
    size_t i = begins_with(bytes, size_bytes, "\xEF\xBB\xBF") ? 3 : 0;
    while (i < size_bytes && bytes[i] && strchr(" \t\r\n", bytes[i]))
        i++;
    if (i < size_bytes && bytes[i] == '{')
        return "it is JSON, such as a scene, and not a save";
    return "it is not a save";
}

static rp_status check_header(const char *bytes, size_t size_bytes, rp_error *error) {
    if (!size_bytes)
        return rp_error_set(error, RP_BAD_INPUT, "it is empty, and not a save");
    size_t compared = size_bytes < RP_MAGIC_BYTES ? size_bytes : RP_MAGIC_BYTES;
    if (memcmp(bytes, RP_SAVE_MAGIC, compared) != 0)
        return rp_error_set(error, RP_BAD_INPUT, "%s", what_it_is_instead(bytes, size_bytes));
    if (size_bytes < RP_SAVE_HEADER_BYTES)
        return rp_error_set(error, RP_BAD_INPUT, "the file is truncated: it ends in its header");
    uint64_t version = rp_get_bits(bytes + VERSION_AT, 4);
    if (rp_get_bits(bytes + HEADER_SUM_AT, 4) != (uint32_t)rp_checksum(bytes, HEADER_SUM_AT))
        return rp_error_set(error, RP_BAD_INPUT,
                            "the file is damaged: its header does not match its checksum");
    if (!version)
        return rp_error_set(error, RP_BAD_INPUT, "the file is damaged: it has no version");
    if (version > RP_SAVE_VERSION)
        return rp_error_set(error, RP_NEWER_VERSION,
                            "it is a save of version %u, and this Reprise reads only up to %d",
                            (unsigned)version, RP_SAVE_VERSION);
    return RP_OK;
}

static rp_status check_frame(const char *bytes, size_t size_bytes, rp_error *error) {
    unsigned long long present = size_bytes - RP_SAVE_HEADER_BYTES;
    unsigned long long promised = rp_get_bits(bytes + FRAME_SIZE_AT, 8);
    if (present < promised)
        return rp_error_set(error, RP_BAD_INPUT,
                            "the file is truncated: it lacks its last %llu byte%s",
                            promised - present, rp_plural(promised - present));
    if (present > promised)
        return rp_error_set(error, RP_BAD_INPUT, "the file is damaged: it has %llu byte%s too many",
                            present - promised, rp_plural(present - promised));
    if (rp_get_bits(bytes + FRAME_SUM_AT, 8) !=
        rp_checksum(bytes + RP_SAVE_HEADER_BYTES, (size_t)present))
        return rp_error_set(error, RP_BAD_INPUT,
                            "the file is damaged: its contents do not match their checksum");
    return RP_OK;
}

rp_status rp_save_unwrap(const rp_allocator *allocator, const void *file, size_t size_bytes,
                         uint64_t max_bytes, rp_buffer *archive, rp_error *error) {
    const char *bytes = file;
    rp_status status = check_header(bytes, size_bytes, error);
    if (status || (status = check_frame(bytes, size_bytes, error)))
        return status;
    uint64_t expected = rp_get_bits(bytes + ARCHIVE_SIZE_AT, 8);
    if (expected > max_bytes)
        return rp_error_set(error, RP_OVER_LIMIT,
                            "it is too large: %llu bytes once decompressed, and the limit is %llu",
                            (unsigned long long)expected, (unsigned long long)max_bytes);
    status = rp_decompress(allocator, bytes + RP_SAVE_HEADER_BYTES,
                           size_bytes - RP_SAVE_HEADER_BYTES, expected, archive);
    if (status == RP_BAD_INPUT)
        return rp_error_set(error, status,
                            "the file is damaged: it does not decompress as its header says");
    return status ? rp_error_set(error, status, "out of memory") : RP_OK;
}
