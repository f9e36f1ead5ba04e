// Replication over the built-in transport, on a loopback port that the system chooses.
#include "game.h"

#include "base/os.h"

typedef struct way {
    rp_transport transport;
    uint64_t peer;
    bool has_peer;
} way;

static void send_on(void *context, const void *bytes, size_t size_bytes) {
    way *self = context;
    if (self->has_peer)
        self->transport.send(self->transport.context, self->peer, bytes, size_bytes);
}

static bool receive_on(way *self, packet *next) {
    next->size = self->transport.receive(self->transport.context, &self->peer, next->bytes,
                                         sizeof next->bytes);
    self->has_peer |= next->size != 0;
    return next->size != 0;
}

// The source learns of the mirror from its first acknowledgement.
static void exchange(line *ends, way *down, way *up) {
    packet next;
    rp_mirror_acknowledge(ends->mirror);
    while (receive_on(down, &next))
        assert_ok(rp_replicator_receive(ends->replicator, next.bytes, next.size));
    assert_ok(rp_replicator_send(ends->replicator));
    while (receive_on(up, &next))
        assert_ok(rp_mirror_receive(ends->mirror, next.bytes, next.size));
}

static void a_world_of_many_packets_is_mirrored_over_udp(void **state) {
    line *ends = *state;
    rp_udp *server = rp_udp_listen(":0", NULL);
    assert_non_null(server);
    rp_udp *client = rp_udp_connect(rp_udp_address(server), NULL);
    assert_non_null(client);
    way down = {.transport = rp_udp_transport(server)};
    way up = {.transport = rp_udp_transport(client), .has_peer = true};
    rp_replicator_destroy(ends->replicator);
    rp_mirror_destroy(ends->mirror);
    ends->replicator =
        rp_replicator_create(ends->source, &(rp_replicator_options){send_on, &down, 0});
    ends->mirror = rp_mirror_create(ends->world, &(rp_mirror_options){send_on, &up, 0});

    uint64_t began = rp_os_clock_nanoseconds();
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 4000; i++)
            rp_get(ends->source, spawn(ends->source, "mule"), Pack)->coins = i;
        assert_ok(rp_despawn(ends->source, rp_find_next(ends->source, RP_NULL_ACTOR)));
        assert_ok(rp_world_step(ends->source));
        while (rp_world_tick(ends->world)->number != rp_world_tick(ends->source)->number) {
            assert_in_range((rp_os_clock_nanoseconds() - began) / 1000000000, 0, 200);
            exchange(ends, &down, &up);
            rp_udp_wait(server, 1);
        }
        assert_mirrored(ends);
    }
    rp_udp_close(client);
    rp_udp_close(server);
}

int run_udp_tests(void) {
    const struct CMUnitTest tests[] = {LINE_TEST(a_world_of_many_packets_is_mirrored_over_udp)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
