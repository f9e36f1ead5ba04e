// Each byte of a chunk's length is followed by its complement. So a length is known to be sound
// before it is used, and a damaged one cannot pass for a file that was cut short.
#include "content/replay/file.h"

#include "content/compression.h"
#include "content/save_file.h"

enum { VERSION_BYTES = 4, SUM_BYTES = 4, KIND_BITS = 3, MAX_HEAD_BYTES = 18 };
enum { KIND_MASK = (1 << KIND_BITS) - 1 };

static void write_sum(rp_writer *out, uint32_t *chain, size_t start) {
    size_t size_bytes = out->buffer->size - start;
    char *room = rp_write_room(out, SUM_BYTES);
    if (!room)
        return;
    *chain ^= (uint32_t)rp_checksum(out->buffer->bytes + start, size_bytes);
    rp_put_bits(room, *chain, SUM_BYTES);
}

void rp_replay_write_header(rp_writer *out, uint32_t *chain) {
    size_t start = out->buffer->size;
    char version[VERSION_BYTES];
    rp_put_bits(version, RP_REPLAY_VERSION, sizeof version);
    rp_write_bytes(out, RP_REPLAY_MAGIC, RP_MAGIC_BYTES);
    rp_write_bytes(out, version, sizeof version);
    *chain = 0;
    write_sum(out, chain, start);
}

void rp_replay_write_chunk(rp_writer *out, uint32_t *chain, rp_chunk_kind kind,
                           const rp_buffer *body) {
    size_t start = out->buffer->size;
    uint64_t head = (uint64_t)body->size << KIND_BITS | kind;
    do {
        uint8_t byte = (uint8_t)((head & 0x7F) | (head > 0x7F ? 0x80 : 0));
        rp_write_bytes(out, (uint8_t[]){byte, (uint8_t)~byte}, 2);
    } while (head >>= 7);
    rp_write_bytes(out, body->bytes, body->size);
    write_sum(out, chain, start);
}

static bool check_sum(rp_chunk_reader *reader, const char *start, size_t size_bytes) {
    reader->in.next = start + size_bytes + SUM_BYTES;
    if (reader->unchecked)
        return true;
    reader->chain ^= (uint32_t)rp_checksum(start, size_bytes);
    return rp_reader_expect(&reader->in,
                            reader->chain == rp_get_bits(start + size_bytes, SUM_BYTES),
                            "a part of it does not match its checksum");
}

bool rp_replay_read_header(rp_chunk_reader *reader) {
    rp_reader *in = &reader->in;
    const char *start = in->next;
    size_t size_bytes = (size_t)(in->end - start);
    if (!size_bytes)
        return rp_reader_fail(in, RP_BAD_INPUT, "it is empty, and not a replay");
    if (size_bytes >= 4 && !memcmp(start, "\x89RPS", 4))
        return rp_reader_fail(in, RP_BAD_INPUT, "it is a save, and not a replay");
    if (memcmp(start, RP_REPLAY_MAGIC, size_bytes < RP_MAGIC_BYTES ? size_bytes : RP_MAGIC_BYTES) !=
        0)
        return rp_reader_fail(in, RP_BAD_INPUT, "it is not a replay");
    if (size_bytes < RP_REPLAY_HEADER_BYTES)
        return rp_reader_fail(in, RP_BAD_INPUT, "the file is truncated: it ends in its header");
    uint64_t version = rp_get_bits(start + RP_MAGIC_BYTES, VERSION_BYTES);
    if (!check_sum(reader, start, RP_MAGIC_BYTES + VERSION_BYTES) ||
        !rp_reader_expect(in, version, "it has no version"))
        return false;
    return version <= RP_REPLAY_VERSION ||
           rp_reader_fail(in, RP_NEWER_VERSION,
                          "it is a replay of version %u, and this Reprise reads only up to %d",
                          (unsigned)version, RP_REPLAY_VERSION);
}

bool rp_replay_read_chunk(rp_chunk_reader *reader, rp_chunk_kind *kind, rp_reader *body) {
    rp_reader *in = &reader->in;
    const char *start = in->next;
    size_t left = (size_t)(in->end - start), used = 0;
    uint64_t head = 0;
    for (uint8_t byte = 0x80; byte & 0x80; used += 2) {
        if (left - used < 2)
            return false;
        byte = (uint8_t)start[used];
        bool sound = reader->unchecked || (byte ^ (uint8_t)start[used + 1]) == 0xFF;
        if (!rp_reader_expect(in, sound && used < MAX_HEAD_BYTES,
                              "the length of a part of it is garbled"))
            return false;
        head |= (uint64_t)(byte & 0x7F) << used / 2 * 7;
    }
    uint64_t size_bytes = head >> KIND_BITS;
    if (size_bytes + SUM_BYTES > left - used)
        return false;
    if (!rp_reader_expect(in, (head & KIND_MASK) <= RP_CHUNK_PLAN,
                          "a part of it is of no known kind"))
        return false;
    *kind = (rp_chunk_kind)(head & KIND_MASK);
    *body = (rp_reader){start + used, start + used + size_bytes, in->error};
    return check_sum(reader, start, used + (size_t)size_bytes);
}

bool rp_replay_cut_in_other_chunk(const rp_chunk_reader *reader, rp_chunk_kind kind) {
    const rp_reader *in = &reader->in;
    return in->next < in->end && (rp_chunk_kind)((uint8_t)*in->next & KIND_MASK) != kind;
}
