// What a prediction may and may not cause: commands, faults, cues and the end of the game.
#include "net/rules.h"

static void say(rp_world *world, uint32_t player, uint32_t digit) {
    assert_ok(rp_issue(world, player, Say, (Say){digit, rp_string_intern(world, "hello")}));
}

static void chatter(member *self UNUSED, rp_world *world, uint32_t player, uint64_t tick) {
    if (tick == 30) {
        say(world, player, 2 * player + 1);
        say(world, player, 0);
        say(world, player, 2 * player + 2);
        say(world, (player + 1) % 3, 9);
    }
    if (tick == 32 - player / 2 * 3)
        say(world, player, 7 + player);
}

static void commands_run_by_tick_player_and_sequence(void **state UNUSED) {
    party *all = party_played(FOUL, 3, 60, chatter);
    for (member *each = all->members; each < all->members + 3; each++) {
        assert_int_equal(board_of(each)->digits, 912345678);
        assert_string_equal(rp_string_text(each->world, board_of(each)->said), "hello");
    }
    party_destroy(all);
}

static void require_confirmed(member *self, const rp_session_event *event) {
    if (event->kind != RP_SESSION_RESULT)
        return;
    assert_int_equal(rp_session_get_info(self->session)->confirmed_tick, event->tick);
    assert_ptr_equal(event->result->command, RP_COMPONENT_OF(Say));
}

static void only_the_issuer_gets_a_result_and_once_it_is_confirmed(void **state UNUSED) {
    party *all = party_playing(FOUL, 3, chatter);
    all->members[0].options.last_tick = 60;
    all->members[2].options.spectate = true;
    all->members[0].hear = all->members[1].hear = require_confirmed;
    party_gather(all, 3);
    party_run_to_end(all);
    for (member *each = all->members; each < all->members + 2; each++) {
        assert_int_equal(count_notices(each, RP_SESSION_RESULT), 4);
        for (size_t i = 0; i < 4; i++) {
            const notice *result = notice_of(each, RP_SESSION_RESULT, i);
            assert_int_equal(result->player, each->player);
            assert_int_equal(result->sequence, i);
            assert_int_equal(result->tick, i < 3 ? 30 : 32);
            assert_int_equal(result->status, i == 1 ? RP_REJECTED : RP_OK);
            assert_string_equal(result->text, i == 1 ? "silent" : "");
        }
    }
    assert_int_equal(count_notices(&all->members[2], RP_SESSION_RESULT), 0);
    party_destroy(all);
}

static void input_may_be_given_before_the_step(void **state UNUSED) {
    party *all = party_create(1, FAIR);
    member *host = all->members;
    host->options.give = NULL;
    host->options.input_delay_ticks = 2;
    assert_ok(rp_give_input(party_world(all, 0), 0, Pad, (Pad){.move = 3}));
    say(host->world, 0, 4);
    party_enter(all, 0);
    for (int tick = 1; tick <= 5; tick++) {
        assert_ok(rp_session_poll(host->session));
        assert_ok(rp_session_step(host->session));
        assert_int_equal(board_of(host)->places[0], tick < 3 ? 0 : 3);
        assert_int_equal(board_of(host)->digits, tick < 3 ? 0 : 4);
    }
    party_destroy(all);
}

static Pad hosts_pad;
static rp_actor aimed_at;

// The guest aims at its drone of tick 30 before it can know what the host did in that tick.
static void aim(member *self, rp_world *world, uint32_t player, uint64_t tick) {
    if (tick == 30)
        assert_ok(rp_give_input(world, player, Pad, player ? (Pad){.fire = true} : hosts_pad));
    if (tick != 31 || !player)
        return;
    assert_true(self->confirmed_tick < 30);
    aimed_at = newest_drone(world);
    assert_ok(rp_issue(world, 1, Poke, (Poke){aimed_at, rp_read(world, aimed_at, Drone)->mark}));
    say(world, 1, 5);
}

static void a_command_at_a_spawn_that_was_replaced_is_rejected(void **state UNUSED) {
    hosts_pad = (Pad){.fire = true};
    party *all = party_played(FAIR, 2, 60, aim);
    member *guest = &all->members[1];
    assert_int_equal(rp_read(guest->world, aimed_at, Drone)->owner, 0);
    assert_int_equal(notice_of(guest, RP_SESSION_RESULT, 0)->status, RP_REJECTED);
    assert_string_equal(notice_of(guest, RP_SESSION_RESULT, 0)->text, "mispredicted");
    assert_int_equal(notice_of(guest, RP_SESSION_RESULT, 1)->sequence, 1);
    assert_int_equal(board_of(guest)->strays, 0);
    assert_int_equal(board_of(guest)->digits, 5);
    party_destroy(all);
}

static void a_command_at_a_spawn_that_held_through_a_rollback_runs(void **state UNUSED) {
    hosts_pad = (Pad){.move = 1};
    party *all = party_played(FAIR, 2, 60, aim);
    member *guest = &all->members[1];
    assert_true(rp_session_get_info(guest->session)->rollbacks);
    assert_ok(notice_of(guest, RP_SESSION_RESULT, 0)->status);
    assert_int_equal(rp_read(guest->world, aimed_at, Drone)->pokes, 1);
    party_destroy(all);
}

static void aim_early(member *self UNUSED, rp_world *world, uint32_t player, uint64_t tick) {
    if (tick == 30)
        assert_ok(rp_give_input(world, player, Pad, player ? (Pad){.lay = true} : hosts_pad));
    if (tick != 31 || !player)
        return;
    aimed_at = rp_read_resource(world, Board)->newest_egg;
    assert_false(rp_actor_is_null(aimed_at) || rp_alive(world, aimed_at));
    assert_ok(rp_issue(world, 1, Poke, (Poke){aimed_at, 0}));
}

static void the_same_holds_for_a_spawn_that_is_still_queued(void **state UNUSED) {
    for (int replaced = 0; replaced < 2; replaced++) {
        hosts_pad = (Pad){.move = 1, .shield = replaced};
        party *all = party_played(FAIR, 2, 60, aim_early);
        assert_string_equal(the_only(&all->members[1], RP_SESSION_RESULT)->text,
                            replaced ? "mispredicted" : "");
        party_destroy(all);
    }
}

static void overreach(member *self UNUSED, rp_world *world, uint32_t player, uint64_t tick) {
    static char speech[9000];
    assert_ok(rp_give_input(world, player, Pad, (Pad){.fire = tick == 1}));
    if (tick == 2)
        aimed_at = newest_drone(world);
    if (tick != 60)
        return;
    memset(speech, 'a', sizeof speech - 1);
    assert_ok(rp_issue(world, player, Poke, (Poke){aimed_at, 0}));
    assert_ok(rp_issue(world, player, Say, (Say){1, rp_string_intern(world, speech)}));
    for (uint32_t digit = 2; digit <= 4; digit++)
        assert_ok(
            rp_issue(world, player, Say, (Say){digit, rp_string_intern(world, speech + 3000)}));
}

static void commands_that_cannot_be_sent_are_answered_and_large_ones_queue(void **state UNUSED) {
    party *all = party_played(FAIR, 1, 70, overreach);
    const member *host = all->members;
    assert_string_equal(notice_of(host, RP_SESSION_RESULT, 0)->text, "not_in_world");
    assert_string_equal(notice_of(host, RP_SESSION_RESULT, 1)->text, "over_limit");
    assert_int_equal(notice_of(host, RP_SESSION_RESULT, 4)->tick, 62);
    assert_int_equal(board_of(host)->digits, 234);
    party_destroy(all);
}

static Pad pads_at_30[2];
static bool saw_the_end;

static void stumble(member *self UNUSED, rp_world *world, uint32_t player, uint64_t tick) {
    if (tick == 30 && player < 2)
        assert_ok(rp_give_input(world, player, Pad, pads_at_30[player]));
    if (tick > 30 && pads_at_30[player % 2].fire)
        assert_ok(rp_give_input(world, player, Pad, (Pad){.fire = true}));
}

// The guest does something in tick 30 that ends the game, and the host shields against it.
static party *shielded(Pad guests_pad) {
    pads_at_30[0] = (Pad){.shield = true};
    pads_at_30[1] = guests_pad;
    party *all = party_playing(FAIR, 2, stumble);
    member *guest = &all->members[1];
    all->members[0].options.until_finished = true;
    party_gather(all, 2);
    while (!guest->entered || tick_of(guest->world) < 30)
        party_run(all, 4);
    rp_world *fork = rp_world_fork(guest->world);
    saw_the_end = rp_world_step(fork) == RP_FAULT || rp_read_resource(fork, Board)->finished;
    rp_world_destroy(fork);
    party_run_to(all, guest, 60);
    party_require_agreement(all);
    return all;
}

static void a_mispredicted_fault_stops_nothing_and_logs_nothing(void **state UNUSED) {
    party *all = shielded((Pad){.trip = true});
    assert_true(saw_the_end);
    assert_int_equal(all->members[1].log_lines, 0);
    assert_int_equal(rp_world_get_stats(all->members[1].world).faults, 0);
    party_destroy(all);
}

static void a_mispredicted_finish_ends_nothing(void **state UNUSED) {
    party_destroy(shielded((Pad){.resign = true}));
    assert_true(saw_the_end);
}

static void a_confirmed_fault_ends_every_peer(void **state UNUSED) {
    pads_at_30[0] = (Pad){0};
    pads_at_30[1] = (Pad){.trip = true};
    party *all = party_played(FOUL, 3, 0, stumble);
    for (member *each = all->members; each < all->members + 3; each++) {
        assert_int_equal(assert_ended(each, RP_FAULT, "someone has tripped")->tick, 30);
        assert_int_equal(each->log_lines, 1);
        assert_int_equal(rp_world_get_stats(each->world).faults, 1);
    }
    party_destroy(all);
}

static void the_hosts_fault_policy_holds_for_all(void **state UNUSED) {
    pads_at_30[0] = (Pad){.trip = true};
    pads_at_30[1] = (Pad){0};
    party *all = party_playing(FAIR, 2, stumble);
    all->members[0].world_options.fault_policy = RP_FAULT_DISABLES;
    party_gather(all, 2);
    party_run_to(all, &all->members[1], 60);
    party_require_agreement(all);
    assert_int_equal(all->members[1].log_lines, 1);
    party_destroy(all);
}

static void assert_no_cue_stands_after(const member *who, uint64_t last_tick) {
    assert_true(who->cancelled_cues);
    for (uint64_t tick = last_tick + 1; tick < last_tick + 100; tick++)
        assert_int_equal(who->ticks[tick].cues, 0);
}

static void a_finish_ends_every_peer_and_cancels_the_cues_after_it(void **state UNUSED) {
    pads_at_30[0] = (Pad){.fire = true};
    pads_at_30[1] = (Pad){.resign = true};
    party *all = party_played(FAIR, 3, 0, stumble);
    for (member *each = all->members; each < all->members + 3; each++)
        assert_int_equal(assert_ended(each, RP_OK, "after tick 30")->tick, 30);
    assert_no_cue_stands_after(all->members, 30);
    party_destroy(all);
}

static void losing_the_host_cancels_the_cues_that_were_only_predicted(void **state UNUSED) {
    pads_at_30[0] = pads_at_30[1] = (Pad){.fire = true};
    party *all = party_playing(FAIR, 2, stumble);
    party_gather(all, 2);
    party_run_to(all, all->members, 40);
    party_leave(all->members);
    party_run_to_end(all);
    assert_no_cue_stands_after(&all->members[0], all->members[0].confirmed_tick);
    assert_no_cue_stands_after(&all->members[1], all->members[1].confirmed_tick);
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_run_by_tick_player_and_sequence),
        cmocka_unit_test(only_the_issuer_gets_a_result_and_once_it_is_confirmed),
        cmocka_unit_test(input_may_be_given_before_the_step),
        cmocka_unit_test(a_command_at_a_spawn_that_was_replaced_is_rejected),
        cmocka_unit_test(a_command_at_a_spawn_that_held_through_a_rollback_runs),
        cmocka_unit_test(the_same_holds_for_a_spawn_that_is_still_queued),
        cmocka_unit_test(commands_that_cannot_be_sent_are_answered_and_large_ones_queue),
        cmocka_unit_test(a_mispredicted_fault_stops_nothing_and_logs_nothing),
        cmocka_unit_test(a_mispredicted_finish_ends_nothing),
        cmocka_unit_test(a_confirmed_fault_ends_every_peer),
        cmocka_unit_test(the_hosts_fault_policy_holds_for_all),
        cmocka_unit_test(a_finish_ends_every_peer_and_cancels_the_cues_after_it),
        cmocka_unit_test(losing_the_host_cancels_the_cues_that_were_only_predicted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
