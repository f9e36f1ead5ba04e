// Every supported platform is little-endian, so a word is copied as it stands.
#include "archive/wire.h"

#include <stdio.h>
#include <string.h>

char *rp_write_room(rp_writer *writer, size_t size_bytes) {
    writer->failed =
        writer->failed || !rp_buffer_reserve(writer->allocator, writer->buffer, size_bytes + 1);
    if (writer->failed)
        return NULL;
    writer->buffer->size += size_bytes;
    return writer->buffer->bytes + writer->buffer->size - size_bytes;
}

void rp_write_bytes(rp_writer *writer, const void *bytes, size_t size_bytes) {
    char *room = size_bytes ? rp_write_room(writer, size_bytes) : NULL;
    if (room)
        memcpy(room, bytes, size_bytes);
}

void rp_write_number(rp_writer *writer, uint64_t number) {
    uint8_t bytes[10];
    size_t size = 0;
    for (; number > 0x7F; number >>= 7)
        bytes[size++] = (uint8_t)(number | 0x80);
    bytes[size++] = (uint8_t)number;
    rp_write_bytes(writer, bytes, size);
}

void rp_write_word(rp_writer *writer, uint64_t word) {
    rp_write_bytes(writer, &word, sizeof word);
}

void rp_write_long_text(rp_writer *writer, const char *bytes, size_t length) {
    rp_write_number(writer, length);
    rp_write_bytes(writer, bytes, length);
    rp_write_bytes(writer, "", 1);
}

void rp_write_text(rp_writer *writer, const char *text) {
    rp_write_long_text(writer, text, strlen(text));
}

size_t rp_write_section_begin(rp_writer *writer) {
    rp_write_word(writer, 0);
    return writer->buffer->size;
}

void rp_write_section_end(rp_writer *writer, size_t start) {
    uint64_t length = writer->buffer->size - start;
    if (!writer->failed)
        memcpy(writer->buffer->bytes + start - sizeof length, &length, sizeof length);
}

bool rp_reader_fail(const rp_reader *reader, rp_status status, const char *format, ...) {
    if (!rp_reader_ok(reader))
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->error->message, sizeof reader->error->message, format, arguments);
    va_end(arguments);
    reader->error->status = status;
    return false;
}

bool rp_reader_out_of_memory(const rp_reader *reader) {
    return rp_reader_fail(reader, RP_OUT_OF_MEMORY, "out of memory");
}

bool rp_reader_expect(const rp_reader *reader, bool holds, const char *flaw) {
    return holds ? rp_reader_ok(reader)
                 : rp_reader_fail(reader, RP_BAD_INPUT, "the file is damaged: %s", flaw);
}

const char *rp_read_bytes(rp_reader *reader, uint64_t size_bytes) {
    if (!rp_reader_expect(reader, size_bytes <= (size_t)(reader->end - reader->next),
                          "a part of it is longer than what holds it"))
        return NULL;
    reader->next += size_bytes;
    return reader->next - size_bytes;
}

uint64_t rp_read_number(rp_reader *reader, uint64_t limit) {
    uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        const char *byte = rp_read_bytes(reader, 1);
        if (!byte)
            return 0;
        number |= (uint64_t)(*byte & 0x7F) << shift;
        if (!(*byte & 0x80))
            return rp_reader_expect(reader, number <= limit, "a number is out of range") ? number
                                                                                         : 0;
    }
    return rp_reader_expect(reader, false, "a number has no end");
}

uint64_t rp_read_word(rp_reader *reader) {
    uint64_t word = 0;
    const char *bytes = rp_read_bytes(reader, sizeof word);
    if (bytes)
        memcpy(&word, bytes, sizeof word);
    return word;
}

uint32_t rp_read_count(rp_reader *reader, uint32_t limit, size_t bytes_each) {
    uint32_t count = (uint32_t)rp_read_number(reader, limit);
    return rp_reader_expect(reader, count <= (size_t)(reader->end - reader->next) / bytes_each,
                            "it claims to hold more than it does")
               ? count
               : 0;
}

const char *rp_read_long_text(rp_reader *reader, size_t *length) {
    *length = (size_t)rp_read_number(reader, INT32_MAX);
    const char *bytes = rp_read_bytes(reader, *length + UINT64_C(1));
    if (bytes && rp_reader_expect(reader, !bytes[*length], "a text has no end"))
        return bytes;
    *length = 0;
    return "";
}

const char *rp_read_text(rp_reader *reader) {
    size_t length;
    const char *text = rp_read_long_text(reader, &length);
    return rp_reader_expect(reader, strlen(text) == length, "a name holds a zero byte") ? text : "";
}

rp_reader rp_read_section(rp_reader *reader) {
    uint64_t length = rp_read_word(reader);
    const char *bytes = rp_read_bytes(reader, length);
    return bytes ? (rp_reader){bytes, bytes + length, reader->error}
                 : (rp_reader){reader->end, reader->end, reader->error};
}

bool rp_read_end(const rp_reader *reader) {
    return rp_reader_expect(reader, reader->next == reader->end,
                            "a part of it has bytes left over");
}
