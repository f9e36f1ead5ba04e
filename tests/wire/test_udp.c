// The built-in transport, on loopback ports that the system chooses.
#include <reprise/session.h>

#include "base/os.h"
#include "net/udp_library.h"
#include "saves/game.h"

#include <arpa/inet.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

// For a loop that waits.
static void be_patient(void) {
    static uint64_t start;
    start = start ? start : rp_os_clock_nanoseconds();
    assert_in_range((rp_os_clock_nanoseconds() - start) / 1000000000, 0, 200);
}

typedef struct side {
    rp_udp *udp;
    rp_transport way;
    uint64_t from;
    char heard[RP_MAX_PACKET_BYTES];
} side;

static side side_of(rp_udp *udp) {
    assert_non_null(udp);
    return (side){.udp = udp, .way = rp_udp_transport(udp)};
}

static side listen_anywhere(void) {
    return side_of(rp_udp_listen(":0", NULL));
}

static side connect_to(const side *host) {
    return side_of(rp_udp_connect(rp_udp_address(host->udp), NULL));
}

static ENetAddress address_of(const side *host) {
    long port = strtol(strchr(rp_udp_address(host->udp), ':') + 1, NULL, 10);
    return (ENetAddress){htonl(INADDR_LOOPBACK), (uint16_t)port};
}

static size_t hear(side *self) {
    return self->way.receive(self->way.context, &self->from, self->heard, sizeof self->heard);
}

static void say(side *self, uint64_t peer, const char *text) {
    self->way.send(self->way.context, peer, text, strlen(text) + 1);
}

static const char *await_any(side *self) {
    while (!hear(self)) {
        be_patient();
        rp_udp_wait(self->udp, 1);
    }
    return self->heard;
}

static void await(side *self, const char *text) {
    while (strcmp(await_any(self), text) != 0)
        continue;
}

// Returns the host's number for the guest.
static uint64_t meet(side *host, side *guest, const char *name) {
    while (!hear(host) || strcmp(host->heard, name) != 0) {
        be_patient();
        hear(guest);
        say(guest, 0, name);
        rp_udp_wait(guest->udp, 1);
    }
    uint64_t number = host->from;
    say(host, number, "welcome");
    await(guest, "welcome");
    assert_int_equal(guest->from, 0);
    return number;
}

static void the_largest_packet_arrives_whole(void **state) {
    (void)state;
    side host = listen_anywhere(), guest = connect_to(&host);
    assert_memory_equal(rp_udp_address(host.udp), "127.0.0.1:", 10);
    uint64_t number = meet(&host, &guest, "one");
    char text[RP_MAX_PACKET_BYTES] = {0};
    for (int i = 0; i < 2000; i++) {
        memset(text, 'a' + i % 26, sizeof text - 1);
        say(&host, number, text);
        await(&guest, text);
    }
    rp_udp_close(guest.udp);
    rp_udp_close(host.udp);
}

static void a_farewell_leaves_and_a_number_is_not_used_again(void **state) {
    (void)state;
    side host = listen_anywhere(), first = connect_to(&host), second = connect_to(&host);
    uint64_t gone = meet(&host, &first, "one");
    say(&host, gone, "farewell");
    host.way.forget(host.way.context, gone);
    await(&first, "farewell");

    uint64_t number = meet(&host, &second, "two");
    assert_int_not_equal(number, gone);
    say(&host, gone, "astray");
    host.way.forget(host.way.context, gone);
    say(&host, number, "for two");
    assert_string_equal(await_any(&second), "for two");

    say(&second, 0, "farewell");
    second.way.forget(second.way.context, 0);
    rp_udp_close(second.udp);
    await(&host, "farewell");
    rp_udp_close(first.udp);
    rp_udp_close(host.udp);
}

static void a_guest_that_was_forgotten_unheard_comes_again(void **state) {
    (void)state;
    side host = listen_anywhere(), guest = connect_to(&host);
    while (!hear(&host)) {
        be_patient();
        hear(&guest);
        say(&guest, 0, "first");
        rp_udp_wait(host.udp, 1);
    }
    uint64_t number = host.from;
    host.way.forget(host.way.context, number);
    assert_int_not_equal(meet(&host, &guest, "again"), number);
    rp_udp_close(guest.udp);
    rp_udp_close(host.udp);
}

static void two_sessions_play_to_the_same_state(void **state) {
    (void)state;
    side host = listen_anywhere(), guest = connect_to(&host);
    rp_world *worlds[] = {harbour_create(NULL), harbour_create(NULL)};
    harbour_fill(worlds[0]);
    rp_session_options hosting = {
        .transport = host.way, .min_players = 2, .last_tick = 200, .timeout_milliseconds = 100000};
    rp_session_options joining = {.transport = guest.way, .timeout_milliseconds = 100000};
    rp_session *sessions[] = {rp_session_host(worlds[0], &hosting),
                              rp_session_join(worlds[1], &joining)};
    for (int over = 0; over < 2; rp_udp_wait(guest.udp, 1)) {
        be_patient();
        rp_give_input(worlds[1], 1, Helm, (Helm){(int8_t)(rp_world_tick(worlds[1])->number % 7)});
        over = 0;
        for (int i = 0; i < 2; i++) {
            assert_int_equal(rp_session_step(sessions[i]), RP_OK);
            over += rp_session_get_info(sessions[i])->stage == RP_SESSION_IS_OVER;
        }
    }
    assert_int_equal(rp_world_tick(worlds[1])->number, 200);
    assert_int_equal(rp_world_hash(worlds[1]), rp_world_hash(worlds[0]));
    for (int i = 0; i < 2; i++) {
        rp_session_destroy(sessions[i]);
        rp_world_destroy(worlds[i]);
    }
    rp_udp_close(guest.udp);
    rp_udp_close(host.udp);
}

static ENetHost *open_bare(size_t peers) {
    ENetHost *bare =
        rp_enet.enet_host_create(&(ENetAddress){htonl(INADDR_LOOPBACK), 0}, peers, 1, 0, 0);
    assert_non_null(bare);
    return bare;
}

static ENetPeer *connect_bare(ENetHost *bare, side *host) {
    ENetAddress address = address_of(host);
    ENetPeer *peer = rp_enet.enet_host_connect(bare, &address, 1, 0);
    for (int round = 0; peer->state != ENET_PEER_STATE_CONNECTED; round++) {
        be_patient();
        rp_enet.enet_host_service(bare, &(ENetEvent){0}, round > 8);
        assert_int_equal(hear(host), 0);
    }
    rp_enet.enet_host_flush(bare);
    return peer;
}

static void send_bare(ENetPeer *peer, const char *text, size_t size_bytes, uint32_t flags) {
    assert_false(
        rp_enet.enet_peer_send(peer, 0, rp_enet.enet_packet_create(text, size_bytes, flags)));
    rp_enet.enet_host_flush(peer->host);
}

static void what_is_no_bare_packet_is_dropped(void **state) {
    (void)state;
    static char noise[6000] = "noise";
    side host = listen_anywhere();
    ENetHost *bare = open_bare(1);
    ENetPeer *peer = connect_bare(bare, &host);
    struct sockaddr_in to = {.sin_family = AF_INET,
                             .sin_port = htons(address_of(&host).port),
                             .sin_addr = {htonl(INADDR_LOOPBACK)}};
    for (size_t size_bytes = 0; size_bytes < sizeof noise; size_bytes = 2 * size_bytes + 2)
        sendto(bare->socket, noise, size_bytes, 0, (struct sockaddr *)&to, sizeof to);
    sendto(bare->socket, noise, sizeof noise, 0, (struct sockaddr *)&to, sizeof to);
    send_bare(peer, noise, 6, 0);
    send_bare(peer, noise, 6, ENET_PACKET_FLAG_RELIABLE);
    send_bare(peer, noise, 0, ENET_PACKET_FLAG_UNSEQUENCED);
    send_bare(peer, noise, RP_MAX_PACKET_BYTES + 1, ENET_PACKET_FLAG_UNSEQUENCED);
    send_bare(peer, noise, sizeof noise, ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
    send_bare(peer, "sound", 6, ENET_PACKET_FLAG_UNSEQUENCED);
    assert_string_equal(await_any(&host), "sound");
    rp_enet.enet_host_destroy(bare);
    rp_udp_close(host.udp);
}

static void silent_peers_make_way_and_an_answered_one_stays(void **state) {
    (void)state;
    enum { SILENT = 127 };
    side host = listen_anywhere(), early = connect_to(&host), late = connect_to(&host);
    uint64_t number = meet(&host, &early, "early");
    while (hear(&host))
        continue;
    ENetHost *bare = open_bare(SILENT);
    for (int i = 0; i < SILENT; i++)
        connect_bare(bare, &host);
    meet(&host, &late, "late");
    say(&host, number, "still there");
    await(&early, "still there");
    rp_enet.enet_host_destroy(bare);
    rp_udp_close(late.udp);
    rp_udp_close(early.udp);
    rp_udp_close(host.udp);
}

static void expect_refusal(rp_udp *(*open)(const char *, rp_error *), const char *address,
                           rp_status status, const char *words) {
    rp_error error;
    assert_null(open(address, NULL));
    assert_null(open(address, &error));
    assert_int_equal(error.status, status);
    if (!strstr(error.message, address) || !strstr(error.message, words))
        fail_msg("%s", error.message);
}

static void a_bad_address_is_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {":", "the port"},        {":65536", "the port"},    {":-1", "the port"},
        {":80x", "the port"},     {"::1", "IPv6"},           {"127.0.0.256", "four numbers"},
        {"7667", "four numbers"}, {"two words:1", "letters"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_refusal(rp_udp_listen, cases[i][0], RP_INVALID_ARGUMENT, cases[i][1]);
        expect_refusal(rp_udp_connect, cases[i][0], RP_INVALID_ARGUMENT, cases[i][1]);
    }
    expect_refusal(rp_udp_connect, ":0", RP_INVALID_ARGUMENT, "from 1");
    side host = listen_anywhere();
    expect_refusal(rp_udp_listen, rp_udp_address(host.udp), RP_IO_ERROR, "in use");
    rp_udp_close(host.udp);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_largest_packet_arrives_whole),
        cmocka_unit_test(a_farewell_leaves_and_a_number_is_not_used_again),
        cmocka_unit_test(a_guest_that_was_forgotten_unheard_comes_again),
        cmocka_unit_test(two_sessions_play_to_the_same_state),
        cmocka_unit_test(what_is_no_bare_packet_is_dropped),
        cmocka_unit_test(silent_peers_make_way_and_an_answered_one_stays),
        cmocka_unit_test(a_bad_address_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
