// How peers come, keep pace and go.
#include "net/rules.h"
#include "net/session.h"

static party *running(uint32_t count) {
    party *all = party_playing(FAIR, count, fidget);
    party_gather(all, count);
    party_run_to(all, all->members, 60);
    return all;
}

static void the_first_tick_waits_for_the_players(void **state UNUSED) {
    party *all = party_playing(FAIR, 2, fidget);
    member *host = all->members;
    host->options.min_players = 2;
    party_enter(all, 0);
    party_run(all, 20000);
    assert_int_equal(rp_session_get_info(host->session)->stage, RP_SESSION_IS_WAITING);
    assert_int_equal(tick_of(host->world), 0);
    party_run_to(all, party_enter(all, 1), 30);
    assert_int_equal(the_only(host, RP_SESSION_JOINED)->tick, 1);
    assert_int_equal(rp_session_get_info(host->session)->present, 3);
    party_destroy(all);
}

static void a_late_joiner_holds_nobody_up(void **state UNUSED) {
    party *all = running(2);
    member *host = all->members, *late = &all->members[2];
    uint64_t before = tick_of(host->world);
    late->play = fidget;
    party_enter(all, 2);
    party_run(all, 3000);
    assert_in_range(tick_of(host->world) - before, 179, 181);
    assert_true(late->first_tick >= 60);
    assert_true(board_of(host)->places[2] > 100);
    party_require_agreement(all);
    party_destroy(all);
}

static void a_stall_is_told_and_the_game_resumes(void **state UNUSED) {
    party *all = running(3);
    member *sleeper = &all->members[2];
    sleeper->frozen = true;
    party_run(all, 3000);
    for (member *each = all->members; each < sleeper; each++) {
        assert_int_equal(the_only(each, RP_SESSION_STALLED)->player, sleeper->player);
        assert_true(rp_session_get_info(each->session)->is_stalled);
        assert_int_equal(tick_of(each->world), each->confirmed_tick + 16);
    }
    sleeper->frozen = false;
    party_run_to(all, sleeper, 200);
    for (member *each = all->members; each < sleeper; each++) {
        the_only(each, RP_SESSION_RESUMED);
        assert_false(rp_session_get_info(each->session)->is_stalled);
    }
    party_require_agreement(all);
    party_destroy(all);
}

static void a_silent_guest_is_dropped_and_the_rest_go_on(void **state UNUSED) {
    party *all = running(3);
    all->network.nodes[2].cut_off = true;
    party_run(all, 9000);
    assert_int_equal(count_notices(all->members, RP_SESSION_LEFT), 0);
    party_run_to(all, &all->members[1], 200);
    assert_says(the_only(all->members, RP_SESSION_LEFT)->text, "it timed out");
    assert_int_equal(the_only(all->members, RP_SESSION_LEFT)->tick,
                     the_only(&all->members[1], RP_SESSION_LEFT)->tick);
    assert_ended(&all->members[2], RP_DISCONNECTED, "the host has timed out");
    party_require_agreement(all);
    party_destroy(all);
}

static void send_at_first(void *context, uint64_t peer, const void *bytes, size_t size_bytes) {
    network *net = ((node *)context)->network;
    if (net->now < 2000)
        network_send(net, 1, (uint32_t)peer, bytes, size_bytes);
}

static void a_guest_that_is_not_heard_confirms_nothing_that_the_host_lacks(void **state UNUSED) {
    party *all = party_playing(FAIR, 2, fidget);
    all->members[1].options.transport.send = send_at_first;
    party_gather(all, 2);
    party_run_to(all, all->members, 300);
    // The host takes one more turn for it, with `player_left`.
    assert_int_equal(assert_ended(&all->members[1], RP_DISCONNECTED, "it timed out")->tick + 1,
                     the_only(all->members, RP_SESSION_LEFT)->tick);
    party_require_agreement(all);
    party_destroy(all);
}

static void a_guest_that_only_polls_is_dropped(void **state UNUSED) {
    party *all = running(3);
    member *idler = &all->members[2];
    idler->frozen = true;
    for (int i = 0; i < 1000 && !idler->ended; i++) {
        party_run(all, 20);
        idler->status = rp_session_poll(idler->session);
    }
    assert_ended(idler, RP_DISCONNECTED, "it stalled");
    party_run_to(all, &all->members[1], 200);
    party_destroy(all);
}

static void a_spectator_holds_nobody_up(void **state UNUSED) {
    party *all = party_playing(FAIR, 3, fidget);
    member *watcher = &all->members[2];
    watcher->options.spectate = true;
    party_gather(all, 3);
    party_run_to(all, watcher, 30);
    watcher->frozen = true;
    party_run(all, 6000);
    watcher->frozen = false;
    party_run(all, 3000);
    assert_int_equal(count_notices(all->members, RP_SESSION_STALLED), 0);
    assert_true(watcher->confirmed_tick + 20 > all->members[0].confirmed_tick);
    assert_int_equal(rp_session_get_info(watcher->session)->rollbacks, 0);
    party_require_agreement(all);
    party_destroy(all);
}

static void guests_end_when_the_host_leaves(void **state UNUSED) {
    party *all = running(3);
    party_leave(all->members);
    party_run(all, 500);
    assert_ended(&all->members[1], RP_DISCONNECTED, "the host has left");
    assert_ended(&all->members[2], RP_DISCONNECTED, "the host has left");
    assert_true(all->members[1].session->host_has_left);
    party_enter(all, 3);
    party_run_to_end(all);
    assert_ended(&all->members[3], RP_DISCONNECTED, "the host does not answer");
    party_require_agreement(all);
    party_destroy(all);
}

static bool only_farewells;

static void send_little(void *context, uint64_t peer, const void *bytes, size_t size_bytes) {
    rp_packet packet;
    assert_true(rp_packet_read(&packet, bytes, size_bytes));
    if (packet.closes || !only_farewells)
        network_send(((node *)context)->network, 0, (uint32_t)peer, bytes, size_bytes);
}

static void a_guest_that_misses_its_dismissal_still_hears_that_it_was_dropped(void **state UNUSED) {
    party *all = party_playing(FAIR, 2, fidget);
    member *host = all->members, *guest = &all->members[1];
    host->options.transport.send = send_little;
    host->options.timeout_milliseconds = 1000;
    party_gather(all, 2);
    party_run_to(all, host, 60);
    only_farewells = true;
    party_run(all, 8000);
    assert_ended(guest, RP_DISCONNECTED, "the host has dropped this peer");
    assert_false(guest->session->host_has_left);
    party_destroy(all);
}

static void a_full_session_refuses_until_a_seat_is_free(void **state UNUSED) {
    party *all = party_playing(FAIR, 5, fidget);
    all->members[0].options.max_players = 2;
    all->members[0].options.max_spectators = 0;
    all->members[3].options.spectate = true;
    party_gather(all, 2);
    party_run_to(all, all->members, 30);
    party_enter(all, 2);
    party_enter(all, 3);
    party_run(all, 1000);
    assert_ended(&all->members[2], RP_FULL, "no room for another player");
    assert_ended(&all->members[3], RP_FULL, "no room for another spectator");
    assert_int_equal(count_notices(all->members, RP_SESSION_REFUSED), 2);
    party_leave(&all->members[1]);
    party_run_to(all, party_enter(all, 4), 200);
    assert_says(the_only(all->members, RP_SESSION_LEFT)->text, "it quit");
    assert_int_equal(all->members[4].player, 1);
    party_require_agreement(all);
    party_destroy(all);
}

static int32_t presence_at(const member *who, uint32_t player) {
    return rp_read_resource(rp_session_confirmed(who->session), Board)->present[player];
}

static void the_game_hears_who_comes_and_goes(void **state UNUSED) {
    party *all = running(2);
    member *host = all->members, *heir = &all->members[2];
    assert_true(presence_at(host, 0) == 1 && presence_at(host, 1) == 1);
    party_leave(&all->members[1]);
    party_run_to(all, host, 120);
    assert_true(presence_at(host, 0) == 1 && presence_at(host, 1) == 0);
    heir->options.input_delay_ticks = 5;
    party_run_to(all, party_enter(all, 2), 240);
    assert_true(presence_at(heir, 0) == 1 && presence_at(heir, 1) == 1);
    assert_int_equal(count_notices(heir, RP_SESSION_RESULT), 0);
    party_require_agreement(all);
    party_destroy(all);
}

static void a_guest_that_fills_the_ring_and_leaves_blocks_nobody(void **state UNUSED) {
    party *all = running(3);
    member *slow = &all->members[1], *hasty = &all->members[2];
    slow->frozen = hasty->frozen = true;
    for (int i = 0; i < RP_AHEAD_TICKS + 20; i++)
        rp_send_turn(hasty->session, hasty->player, &(rp_buffer){0}, &(rp_buffer){0});
    rp_session_poll(hasty->session);
    party_run(all, 1000);
    party_leave(hasty);
    party_run(all, 1000);
    slow->frozen = false;
    party_run_to(all, slow, 400);
    assert_int_equal(presence_at(slow, hasty->player), 0);
    party_require_agreement(all);
    party_destroy(all);
}

// Over five seconds the host loses no tick, and both run about three again in each rollback.
static void assert_settles(party *all) {
    party_run(all, 4000);
    rp_session_info before[2];
    double lengths[2];
    uint64_t tick = tick_of(all->members[0].world);
    for (int i = 0; i < 2; i++)
        before[i] = *rp_session_get_info(all->members[i].session);
    party_run(all, 5000);
    for (int i = 0; i < 2; i++) {
        const rp_session_info *info = rp_session_get_info(all->members[i].session);
        lengths[i] = (double)(info->repeated_ticks - before[i].repeated_ticks) /
                     (double)(info->rollbacks - before[i].rollbacks);
    }
    REQUIRE(lengths[0] - lengths[1] < 2.1 && lengths[1] - lengths[0] < 2.1,
            "rollbacks have %.2f ticks on the host and %.2f on the guest", lengths[0], lengths[1]);
    assert_in_range(tick_of(all->members[0].world) - tick, 299, 301);
}

static void a_guest_that_is_ahead_behind_fast_or_slow_settles(void **state UNUSED) {
    party *all = running(2);
    assert_settles(all);
    for (int i = 0; i < 2; i++) {
        all->members[i].frozen = true;
        party_run(all, 200);
        all->members[i].frozen = false;
        assert_settles(all);
    }
    all->members[1].step_microseconds = TICK_MICROSECONDS * 98 / 100;
    assert_settles(all);
    all->members[1].step_microseconds = TICK_MICROSECONDS * 102 / 100;
    assert_settles(all);
    assert_int_equal(count_notices(all->members, RP_SESSION_STALLED), 0);
    assert_int_equal(count_notices(&all->members[1], RP_SESSION_STALLED), 0);
    party_destroy(all);
}

// At the same rate, a tick that is skipped or doubled would be seen for nothing.
static void a_settled_guest_runs_one_tick_in_each_step(void **state UNUSED) {
    party *all = party_playing((weather){50, 10, 5, 0}, 4, fidget);
    party_gather(all, 4);
    party_run(all, 4000);
    member *guest = &all->members[1];
    int uneven = 0;
    for (int step = 0; step < 600; step++) {
        uint64_t tick = tick_of(guest->world);
        for (uint64_t due = guest->due_microseconds; due == guest->due_microseconds;)
            party_run(all, 4);
        uneven += tick_of(guest->world) != tick + 1;
    }
    assert_in_range(uneven, 0, 2);
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_tick_waits_for_the_players),
        cmocka_unit_test(a_late_joiner_holds_nobody_up),
        cmocka_unit_test(a_stall_is_told_and_the_game_resumes),
        cmocka_unit_test(a_silent_guest_is_dropped_and_the_rest_go_on),
        cmocka_unit_test(a_guest_that_is_not_heard_confirms_nothing_that_the_host_lacks),
        cmocka_unit_test(a_guest_that_only_polls_is_dropped),
        cmocka_unit_test(a_spectator_holds_nobody_up),
        cmocka_unit_test(guests_end_when_the_host_leaves),
        cmocka_unit_test(a_guest_that_misses_its_dismissal_still_hears_that_it_was_dropped),
        cmocka_unit_test(a_full_session_refuses_until_a_seat_is_free),
        cmocka_unit_test(the_game_hears_who_comes_and_goes),
        cmocka_unit_test(a_guest_that_fills_the_ring_and_leaves_blocks_nobody),
        cmocka_unit_test(a_guest_that_is_ahead_behind_fast_or_slow_settles),
        cmocka_unit_test(a_settled_guest_runs_one_tick_in_each_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
