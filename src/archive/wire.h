// The bytes that archives are made of: numbers of varying length, little-endian words, and texts.
// A failure is remembered, so that a run of calls needs one check at its end.
#ifndef REPRISE_ARCHIVE_WIRE_H
#define REPRISE_ARCHIVE_WIRE_H

#include "base/memory.h"

#include <string.h>

// The low bytes of a number, of which there are at most eight.
static inline uint64_t rp_get_bits(const char *bytes, size_t size_bytes) {
    uint64_t bits = 0;
    if (size_bytes == sizeof bits)
        memcpy(&bits, bytes, sizeof bits);
    else
        for (size_t i = 0; i < size_bytes; i++)
            bits |= (uint64_t)(uint8_t)bytes[i] << 8 * i;
    return bits;
}

static inline void rp_put_bits(char *bytes, uint64_t bits, size_t size_bytes) {
    if (size_bytes == sizeof bits)
        memcpy(bytes, &bits, sizeof bits);
    else
        for (size_t i = 0; i < size_bytes; i++)
            bytes[i] = (char)(bits >> 8 * i);
}

typedef struct rp_writer {
    const rp_allocator *allocator;
    rp_buffer *buffer;
    bool failed; // Memory ran out.
} rp_writer;

// Room for `size_bytes` more, or null.
char *rp_write_room(rp_writer *writer, size_t size_bytes);
void rp_write_bytes(rp_writer *writer, const void *bytes, size_t size_bytes);

// Seven bits to a byte, lowest first.
void rp_write_number(rp_writer *writer, uint64_t number);
void rp_write_word(rp_writer *writer, uint64_t word);

// The length, the bytes, and a terminator.
void rp_write_text(rp_writer *writer, const char *text);
void rp_write_long_text(rp_writer *writer, const char *bytes, size_t length);

// A section is its length as a word, and then its contents. Give the end what the beginning gave.
size_t rp_write_section_begin(rp_writer *writer);
void rp_write_section_end(rp_writer *writer, size_t start);

// After a failure every reader that shares `error` is at its end, and reads zeros.
typedef struct rp_reader {
    const char *next, *end;
    rp_error *error;
} rp_reader;

static inline bool rp_reader_ok(const rp_reader *reader) {
    return reader->error->status == RP_OK;
}

static inline bool rp_reader_has_more(const rp_reader *reader) {
    return rp_reader_ok(reader) && reader->next != reader->end;
}

// Keeps only the first failure. Each returns false.
bool rp_reader_fail(const rp_reader *reader, rp_status status, const char *format, ...)
    RP_PRINTF(3);
bool rp_reader_out_of_memory(const rp_reader *reader);

// Unless `holds`, fails with "the file is damaged: " and `flaw`. Returns whether all is well.
bool rp_reader_expect(const rp_reader *reader, bool holds, const char *flaw);

// Null on failure.
const char *rp_read_bytes(rp_reader *reader, uint64_t size_bytes);

// Fails for a number above `limit`.
uint64_t rp_read_number(rp_reader *reader, uint64_t limit);
uint64_t rp_read_word(rp_reader *reader);

// A number of things that each take at least `bytes_each` of what is left, and so can be trusted
// with an allocation.
uint32_t rp_read_count(rp_reader *reader, uint32_t limit, size_t bytes_each);

// Both point into the reader's bytes, and are "" on failure. Only the second allows zero bytes.
const char *rp_read_text(rp_reader *reader);
const char *rp_read_long_text(rp_reader *reader, size_t *length);

rp_reader rp_read_section(rp_reader *reader);

// Fails if anything is left.
bool rp_read_end(const rp_reader *reader);

#endif
