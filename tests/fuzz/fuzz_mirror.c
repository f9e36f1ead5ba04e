// A mirror's reader. The input is a run of sections, each of which is an update, taken past the
// packets. Each is then also a packet with a good checksum, for either end.
#include "trial.h"

#include "net/replica/mirror.h"

static void discard(void *context, const void *bytes, size_t size_bytes) {
    (void)context, (void)bytes, (void)size_bytes;
}

static void to_mirror(void *mirror, const void *bytes, size_t size_bytes) {
    rp_mirror_receive(mirror, bytes, size_bytes);
    rp_mirror_acknowledge(mirror);
}

static void to_source(void *replicator, const void *bytes, size_t size_bytes) {
    rp_replicator_receive(replicator, bytes, size_bytes);
    rp_replicator_send(replicator);
}

static void send_as_packets(rp_mirror *mirror, rp_replicator *replicator, rp_reader section) {
    size_t size_bytes = (size_t)(section.end - section.next);
    rp_replica_packet packet;
    if (size_bytes > RP_MAX_PACKET_BYTES - RP_PACKET_HEAD_BYTES - sizeof(uint64_t))
        return;
    rp_replica_packet_begin(&packet, RP_PIECE_PACKET);
    rp_write_word(&packet.out, mirror->channels.schema);
    rp_write_bytes(&packet.out, section.next, size_bytes);
    rp_replica_packet_send(&packet, to_mirror, mirror);
    rp_replica_packet_begin(&packet, RP_RECEIPT_PACKET);
    rp_write_bytes(&packet.out, section.next, size_bytes);
    rp_replica_packet_send(&packet, to_source, replicator);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    trial run;
    trial_begin(&run);
    rp_mirror *mirror = rp_mirror_create(
        run.world, &(rp_mirror_options){.send = discard, .max_update_bytes = 1 << 20});
    rp_replicator *replicator =
        rp_replicator_create(run.world, &(rp_replicator_options){.send = discard});
    rp_replicator_send(replicator);
    rp_error error = {RP_OK, ""};
    rp_reader in = {(const char *)bytes, (const char *)bytes + size_bytes, &error};
    for (int count = 0; count < 8 && rp_reader_has_more(&in); count++) {
        rp_reader section = rp_read_section(&in);
        uint64_t hash = rp_world_hash(run.world);
        rp_status status = rp_mirror_apply(mirror, mirror->applied + 1, section.next,
                                           (size_t)(section.end - section.next));
        insist(!status || status == RP_FAULT || rp_world_hash(run.world) == hash,
               "a refused update changes nothing");
        send_as_packets(mirror, replicator, section);
    }
    rp_status status = mirror->applied ? RP_OK : RP_BAD_INPUT;
    rp_replicator_destroy(replicator);
    rp_mirror_destroy(mirror);
    trial_end(&run, status);
    return 0;
}
