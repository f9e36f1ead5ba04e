// The source's end: cutting updates into packets, and choosing between a new update and the rest of
// the last. An update counts only once all of it has arrived, so one of many packets is held, and
// its lost pieces sent again, if it is too large for one call or if those before it kept failing.
#include "net/replica/ledger.h"

#include "world/calls.h"

enum { DEFAULT_MAX_PACKETS = 128, FAILURES_BEFORE_HOLDING = 3 };

struct rp_replicator {
    rp_world *world;
    rp_replicator_options options;
    rp_ledger ledger;
    rp_buffer update;
    bool holding;
    uint64_t next_piece;
    // What the mirror has said: the last update that it applied, the last that it has seen a piece
    // of, and which pieces of that it has. It has all those before `first_missing`.
    uint64_t applied, seen, first_missing;
    uint8_t arrived[RP_RECEIPT_PIECES / 8];
};

rp_replicator *rp_replicator_create(rp_world *source, const rp_replicator_options *options) {
    if (rp_check_idle(source, "create a replicator"))
        return NULL;
    if (!options || !options->send) {
        rp_world_fail(source, RP_INVALID_ARGUMENT, "a replicator's options need `send`");
        return NULL;
    }
    rp_replicator *replicator = rp_allocate(rp_memory_of(source), sizeof *replicator);
    if (replicator) {
        replicator->world = source;
        replicator->options = *options;
        if (!options->max_packets)
            replicator->options.max_packets = DEFAULT_MAX_PACKETS;
        replicator->ledger.tag = source->state.tag;
        if (rp_channels_build(source, &replicator->ledger.channels))
            return replicator;
    }
    rp_replicator_destroy(replicator);
    rp_out_of_memory(source);
    return NULL;
}

void rp_replicator_destroy(rp_replicator *replicator) {
    if (!replicator)
        return;
    const rp_allocator *memory = rp_memory_of(replicator->world);
    rp_ledger_release(&replicator->ledger, memory);
    rp_buffer_release(memory, &replicator->update);
    rp_release(memory, replicator, sizeof *replicator);
}

static bool has_arrived(const rp_replicator *replicator, uint64_t piece) {
    uint64_t bit = piece - replicator->first_missing;
    return replicator->seen == replicator->ledger.number &&
           (piece < replicator->first_missing ||
            (bit < RP_RECEIPT_PIECES && replicator->arrived[bit / 8] >> bit % 8 & 1));
}

static void send_piece(const rp_replicator *replicator, uint64_t piece) {
    const rp_buffer *update = &replicator->update;
    size_t start = (size_t)piece * RP_PIECE_BYTES, left = update->size - start;
    rp_replica_packet packet;
    rp_replica_packet_begin(&packet, RP_PIECE_PACKET);
    rp_write_word(&packet.out, replicator->ledger.channels.schema);
    rp_write_number(&packet.out, replicator->ledger.number);
    rp_write_number(&packet.out, update->size);
    rp_write_number(&packet.out, piece);
    rp_write_bytes(&packet.out, update->bytes + start,
                   left < RP_PIECE_BYTES ? left : RP_PIECE_BYTES);
    rp_replica_packet_send(&packet, replicator->options.send, replicator->options.context);
}

static bool begin_update(rp_replicator *replicator) {
    replicator->holding = false;
    if (!rp_ledger_write(&replicator->ledger, replicator->world, replicator->applied,
                         &replicator->update))
        return false;
    uint64_t pieces = rp_piece_count(replicator->update.size);
    bool failing = replicator->seen - replicator->applied >= FAILURES_BEFORE_HOLDING;
    replicator->holding = pieces > replicator->options.max_packets || (pieces > 1 && failing);
    replicator->next_piece = 0;
    return true;
}

rp_status rp_replicator_send(rp_replicator *replicator) {
    rp_status status = rp_check_idle(replicator->world, "send an update");
    if (status)
        return status;
    if ((!replicator->holding || replicator->applied == replicator->ledger.number) &&
        !begin_update(replicator))
        return rp_out_of_memory(replicator->world);
    uint64_t pieces = rp_piece_count(replicator->update.size);
    uint32_t budget = replicator->options.max_packets;
    for (uint64_t tried = 0; budget && tried < pieces; tried++) {
        uint64_t piece = replicator->next_piece++ % pieces;
        if (!has_arrived(replicator, piece)) {
            send_piece(replicator, piece);
            budget--;
        }
    }
    return RP_OK;
}

rp_status rp_replicator_receive(rp_replicator *replicator, const void *bytes, size_t size_bytes) {
    rp_error error = {RP_OK, ""};
    rp_reader in = rp_replica_packet_open(bytes, size_bytes, RP_RECEIPT_PACKET, &error);
    uint64_t seen = rp_read_number(&in, UINT64_MAX), applied = rp_read_number(&in, seen),
             first_missing = rp_read_number(&in, UINT32_MAX);
    size_t map_bytes = (size_t)rp_read_number(&in, sizeof replicator->arrived);
    const char *map = rp_read_bytes(&in, map_bytes);
    if (rp_read_end(&in) && seen > replicator->ledger.number)
        rp_reader_fail(
            &in, RP_BAD_INPUT,
            "it is for an update that was never sent; a new replicator needs a new mirror");
    if (error.status)
        return rp_replica_refuse(replicator->world, "an acknowledgement", &error);
    if (applied > replicator->applied)
        replicator->applied = applied;
    // This replaces what was known, since a mirror that refuses an update forgets its pieces.
    if (seen >= replicator->seen) {
        replicator->seen = seen;
        replicator->first_missing = first_missing;
        memset(replicator->arrived, 0, sizeof replicator->arrived);
        memcpy(replicator->arrived, map, map_bytes);
    }
    return RP_OK;
}
