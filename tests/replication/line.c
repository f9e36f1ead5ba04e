// Definitions for line.h.
#include "line.h"

void post(void *queue, const void *bytes, size_t size_bytes) {
    assert_in_range(size_bytes, 1, RP_MAX_PACKET_BYTES);
    packet *posted = rp_buffer_push(NULL, queue, sizeof *posted);
    posted->size = size_bytes;
    memcpy(posted->bytes, bytes, size_bytes);
}

static void post_down(void *context, const void *bytes, size_t size_bytes) {
    line *ends = context;
    post(&ends->down, bytes, size_bytes);
    rp_buffer_append(NULL, &ends->sent, bytes, size_bytes);
}

void line_open(line *ends, rp_world *source, uint32_t max_packets) {
    *ends = (line){.source = source};
    ends->world = rp_world_create(
        rp_world_game(source),
        &(rp_world_options){.allocator = meter_allocator(&ends->heap), .user_data = ends}, NULL);
    ends->replicator =
        rp_replicator_create(source, &(rp_replicator_options){post_down, ends, max_packets});
    ends->mirror = rp_mirror_create(ends->world, &(rp_mirror_options){post, &ends->up, 0});
    assert_true(ends->replicator && ends->mirror);
}

void line_close(line *ends) {
    rp_replicator_destroy(ends->replicator);
    rp_mirror_destroy(ends->mirror);
    rp_world_destroy(ends->world);
    rp_buffer_release(NULL, &ends->down);
    rp_buffer_release(NULL, &ends->up);
    rp_buffer_release(NULL, &ends->sent);
    assert_int_equal(ends->heap.live_bytes, 0);
}

packet take(rp_buffer *queue, size_t index) {
    packet *packets = (void *)queue->bytes, taken = packets[index];
    queue->size -= sizeof taken;
    memmove(packets + index, packets + index + 1, queue->size - index * sizeof taken);
    return taken;
}

rp_status deliver(line *ends) {
    rp_status failure = RP_OK;
    while (ends->down.size) {
        packet next = take(&ends->down, 0);
        rp_status status = rp_mirror_receive(ends->mirror, next.bytes, next.size);
        failure = status ? status : failure;
    }
    return failure;
}

void acknowledge(line *ends) {
    rp_mirror_acknowledge(ends->mirror);
    packet receipt = take(&ends->up, count_of(&ends->up) - 1);
    assert_ok(rp_replicator_receive(ends->replicator, receipt.bytes, receipt.size));
}

size_t synchronise(line *ends) {
    size_t before = ends->sent.size;
    assert_ok(rp_replicator_send(ends->replicator));
    if (deliver(ends))
        fail_msg("%s", rp_world_error(ends->world));
    acknowledge(ends);
    assert_mirrored(ends);
    return ends->sent.size - before;
}

bool contains(const rp_buffer *bytes, const void *pattern, size_t size_bytes) {
    for (size_t at = 0; at + size_bytes <= bytes->size; at++)
        if (!memcmp(bytes->bytes + at, pattern, size_bytes))
            return true;
    return false;
}
