// A lost packet must not cost a round trip, so each one repeats the pieces of the few before it.
// Only what all of those have failed to bring is sent again by the clock.
#include "net/link.h"

#include "archive/wire.h"

enum {
    REPEATS = 4,
    REPEAT_MILLISECONDS = 12,
    RECEIPT_MILLISECONDS = 12,
    HEARTBEAT_MILLISECONDS = 100,
    FIRST_PATIENCE_MILLISECONDS = 200,
    LONGEST_ROUND_TRIP_MILLISECONDS = 5000,
    MAX_LENGTH_BYTES = 10,
    KEPT_BYTES = 4 * RP_LINK_WINDOW_BYTES
};

void rp_link_release(rp_link *link) {
    rp_buffer_release(link->memory, &link->out);
    rp_buffer_release(link->memory, &link->in);
}

void rp_link_post(rp_link *link, const void *message, size_t size_bytes) {
    size_t before = link->out.size;
    rp_writer out = {link->memory, &link->out, link->failed};
    rp_write_number(&out, size_bytes);
    rp_write_bytes(&out, message, size_bytes);
    link->failed = out.failed;
    if (out.failed)
        link->out.size = before;
}

static rp_piece *piece_at(rp_link *link, uint32_t index) {
    return &link->pieces[(link->first_piece + index) % RP_LINK_PIECES];
}

static uint64_t acknowledged(const rp_link *link) {
    return link->piece_count ? link->pieces[link->first_piece].range.start : link->sent;
}

uint64_t rp_link_backlog(const rp_link *link) {
    return link->out_start + link->out.size - acknowledged(link);
}

// Drops the bytes before `done` once they are half of the buffer, so that the moves stay cheap.
static void compact(const rp_allocator *memory, rp_buffer *buffer, uint64_t *start, uint64_t done) {
    size_t dropped = (size_t)(done - *start);
    if (!dropped || dropped < buffer->size / 2)
        return;
    buffer->size -= dropped;
    memmove(buffer->bytes, buffer->bytes + dropped, buffer->size);
    *start = done;
    if (!buffer->size && buffer->capacity > KEPT_BYTES)
        rp_buffer_release(memory, buffer);
}

static void take_receipt(rp_link *link, const rp_packet *packet) {
    for (; link->piece_count && piece_at(link, 0)->range.end <= packet->received;
         link->piece_count--)
        link->first_piece = (link->first_piece + 1) % RP_LINK_PIECES;
    const rp_range *range = packet->ranges, *end = range + packet->range_count;
    for (uint32_t i = 0; i < link->piece_count; i++) {
        rp_piece *piece = piece_at(link, i);
        while (range < end && range->end < piece->range.end)
            range++;
        if (range == end)
            break;
        piece->arrived |= range->start <= piece->range.start;
    }
    compact(link->memory, &link->out, &link->out_start, acknowledged(link));
}

static void time_round_trip(rp_link *link, uint16_t milliseconds) {
    if (milliseconds > LONGEST_ROUND_TRIP_MILLISECONDS)
        return;
    float error = (float)milliseconds - link->round_trip;
    link->round_trip += link->has_round_trip ? error / 16 : error;
    link->spread += ((error < 0 ? -error : error) - link->spread) / 8;
    link->has_round_trip = true;
}

// With no room for another gap the range is forgotten, and so it is sent again.
static void note_arrival(rp_link *link, rp_range arrived) {
    uint32_t first = 0;
    while (first < link->range_count && link->ranges[first].end < arrived.start)
        first++;
    uint32_t last = first;
    for (; last < link->range_count && link->ranges[last].start <= arrived.end; last++) {
        const rp_range *met = &link->ranges[last];
        arrived.start = met->start < arrived.start ? met->start : arrived.start;
        arrived.end = met->end > arrived.end ? met->end : arrived.end;
    }
    bool leaves_gap = arrived.start > link->received;
    uint32_t count = link->range_count - (last - first) + leaves_gap;
    if (count > RP_LINK_RANGES)
        return;
    memmove(link->ranges + first + leaves_gap, link->ranges + last,
            (link->range_count - last) * sizeof arrived);
    link->range_count = count;
    if (leaves_gap)
        link->ranges[first] = arrived;
    else
        link->received = arrived.end;
}

// What there is no room for is as good as lost.
static void take_data(rp_link *link, const rp_packet *packet) {
    rp_range range = {packet->offset, packet->offset + packet->data_bytes};
    link->owes_receipt |= packet->data_bytes != 0;
    if (range.end <= link->received || range.end > link->received + RP_LINK_WINDOW_BYTES ||
        range.end - link->taken > (uint64_t)link->max_message_bytes + RP_LINK_WINDOW_BYTES)
        return;
    compact(link->memory, &link->in, &link->in_start, link->taken);
    size_t needed = (size_t)(range.end - link->in_start);
    if (needed > link->in.size && !rp_buffer_push(link->memory, &link->in, needed - link->in.size))
        return;
    range.start = range.start < link->received ? link->received : range.start;
    memcpy(link->in.bytes + (range.start - link->in_start),
           packet->data + (range.start - packet->offset), (size_t)(range.end - range.start));
    note_arrival(link, range);
}

bool rp_link_hear(rp_link *link, const rp_packet *packet, uint64_t now) {
    if (packet->token != link->token || packet->received > link->sent)
        return false;
    if (packet->closes) {
        link->closed = true;
        link->cause = (rp_status)packet->time;
        return true;
    }
    link->heard_at = now;
    link->their_time = packet->time;
    link->has_heard = true;
    if (packet->echoes)
        time_round_trip(link, (uint16_t)(now - packet->echo));
    take_receipt(link, packet);
    if (packet->data_bytes)
        take_data(link, packet);
    return true;
}

const char *rp_link_peek(rp_link *link, size_t *size_bytes) {
    uint64_t ready = link->received - link->taken, length = 0;
    const char *start = ready ? link->in.bytes + (link->taken - link->in_start) : NULL;
    for (uint32_t used = 0; used < ready && !link->oversized;) {
        uint8_t byte = (uint8_t)start[used];
        length |= (uint64_t)(byte & 0x7F) << 7 * used;
        link->oversized = ++used == MAX_LENGTH_BYTES || length > link->max_message_bytes;
        if (byte & 0x80 || link->oversized)
            continue;
        *size_bytes = (size_t)length;
        return length <= ready - used ? start + used : NULL;
    }
    return NULL;
}

void rp_link_take(rp_link *link) {
    size_t size_bytes;
    const char *message = rp_link_peek(link, &size_bytes);
    if (message)
        link->taken = link->in_start + (uint64_t)(message - link->in.bytes) + size_bytes;
}

static bool fits(uint64_t start, uint64_t end) {
    return end - start <= RP_PACKET_DATA_BYTES;
}

// The latest piece, and as many of the few before it as fit.
static rp_range tail_of(rp_link *link) {
    rp_range range = piece_at(link, link->piece_count - 1)->range;
    for (uint32_t back = 2; back <= link->piece_count && back <= REPEATS + 1; back++) {
        const rp_piece *piece = piece_at(link, link->piece_count - back);
        if (!fits(piece->range.start, range.end))
            break;
        range.start = piece->range.start;
    }
    return range;
}

static bool find_overdue(rp_link *link, uint64_t now, rp_range *range) {
    uint64_t patience = link->has_round_trip ? (uint64_t)(link->round_trip + 2 * link->spread) +
                                                   UINT64_C(3) * RECEIPT_MILLISECONDS
                                             : FIRST_PATIENCE_MILLISECONDS;
    uint32_t i = 0;
    while (i < link->piece_count &&
           (piece_at(link, i)->arrived || now - piece_at(link, i)->sent_at < patience))
        i++;
    if (i == link->piece_count)
        return false;
    *range = piece_at(link, i)->range;
    for (; i < link->piece_count && !piece_at(link, i)->arrived &&
           fits(range->start, piece_at(link, i)->range.end);
         i++) {
        range->end = piece_at(link, i)->range.end;
        piece_at(link, i)->sent_at = now;
    }
    return true;
}

static bool cut_piece(rp_link *link, uint64_t now) {
    uint64_t end = link->out_start + link->out.size;
    end = fits(link->sent, end) ? end : link->sent + RP_PACKET_DATA_BYTES;
    if (end == link->sent || link->piece_count == RP_LINK_PIECES ||
        end - acknowledged(link) > RP_LINK_WINDOW_BYTES)
        return false;
    *piece_at(link, link->piece_count++) = (rp_piece){{link->sent, end}, now, false};
    link->sent = end;
    link->repeats = REPEATS;
    return true;
}

// An empty range makes a packet that is only a receipt.
static bool choose_range(rp_link *link, uint64_t now, rp_range *range) {
    uint64_t silence = now - link->spoke_at;
    if (find_overdue(link, now, range))
        return true;
    bool fresh = cut_piece(link, now);
    if (fresh || (link->piece_count && link->repeats && silence >= REPEAT_MILLISECONDS)) {
        link->repeats -= !fresh;
        *range = tail_of(link);
        return true;
    }
    return !link->has_spoken ||
           silence >= (link->owes_receipt ? RECEIPT_MILLISECONDS : HEARTBEAT_MILLISECONDS);
}

size_t rp_link_speak(rp_link *link, uint64_t now, char *bytes) {
    rp_range range = {0, 0};
    if (!choose_range(link, now, &range))
        return 0;
    rp_packet packet = {
        .token = link->token,
        .echoes = link->has_heard,
        .time = (uint16_t)now,
        .echo = (uint16_t)(link->their_time + (now - link->heard_at)),
        .received = link->received,
        .range_count = link->range_count < RP_PACKET_RANGES ? link->range_count : RP_PACKET_RANGES,
        .offset = range.start,
        .data = range.end ? link->out.bytes + (range.start - link->out_start) : NULL,
        .data_bytes = (size_t)(range.end - range.start)};
    memcpy(packet.ranges, link->ranges, packet.range_count * sizeof(rp_range));
    link->spoke_at = now;
    link->has_spoken = true;
    link->owes_receipt = false;
    return rp_packet_write(&packet, bytes);
}

size_t rp_link_farewell(const rp_link *link, rp_status cause, char *bytes) {
    return rp_packet_write(
        &(rp_packet){.token = link->token, .closes = true, .time = (uint16_t)cause}, bytes);
}
