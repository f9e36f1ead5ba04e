// What a host program can do with a session's worlds, and what is left when memory runs out.
#include "net/rules.h"
#include "net/session.h"

#include <unistd.h>

static party *running(weather sky, uint64_t confirmed_tick) {
    party *all = party_playing(sky, 2, fidget);
    party_gather(all, 2);
    party_run_to(all, &all->members[1], confirmed_tick);
    return all;
}

static void the_confirmed_world_can_be_read_and_saved(void **state UNUSED) {
    party *all = running(FOUL, 50);
    member *guest = &all->members[1];
    for (uint64_t tick = 60; tick <= 80; tick += 10) {
        party_run_to(all, guest, tick);
        rp_world *confirmed = rp_session_confirmed(guest->session);
        assert_int_equal(tick_of(confirmed), guest->confirmed_tick);
        assert_true(tick_of(guest->world) > guest->confirmed_tick);
        void *bytes;
        size_t size_bytes;
        assert_ok(rp_world_save_bytes(confirmed, &bytes, &size_bytes));
        assert_ok(rp_world_load_bytes(party_world(all, 2), bytes, size_bytes, NULL));
        rp_release(rp_world_allocator(confirmed), bytes, size_bytes);
        assert_int_equal(rp_world_hash(party_world(all, 2)),
                         guest->ticks[guest->confirmed_tick].hash);
    }
    assert_null(rp_session_confirmed(party_enter(all, 3)->session));
    assert_says(rp_world_error(all->members[3].world), "has not arrived");
    party_destroy(all);
}

static const char *replay_path(void) {
    static char path[64];
    (void)snprintf(path, sizeof path, "net_%d.replay", (int)getpid());
    return path;
}

static void fidget_and_talk(member *self, rp_world *world, uint32_t player, uint64_t tick) {
    rp_actor target = newest_drone(world);
    const Drone *drone = rp_read(world, target, Drone);
    fidget(self, world, player, tick);
    if (tick % 7 == player)
        (void)rp_issue(world, player, Say, (Say){1, rp_string_intern(world, "well met")});
    if (tick % 11 == player && drone)
        (void)rp_issue(world, player, Poke, (Poke){target, drone->mark});
}

static void a_recording_of_the_confirmed_world_is_an_ordinary_replay(void **state UNUSED) {
    party *all = running(FOUL, 20);
    member *guest = &all->members[1];
    all->members[0].play = guest->play = fidget_and_talk;
    uint64_t first = guest->confirmed_tick;
    assert_ok(rp_record_begin(rp_session_confirmed(guest->session), replay_path(), NULL));
    party_run_to(all, guest, 150);
    party_leave(guest);
    party_require_agreement(all);

    rp_replay *replay = rp_replay_open(all->game, replay_path(), NULL, NULL);
    assert_int_equal(remove(replay_path()), 0);
    assert_non_null(replay);
    assert_false(rp_replay_get_info(replay)->cut_short);
    assert_int_equal(rp_replay_get_info(replay)->last_tick, guest->confirmed_tick);
    rp_world *world = party_world(all, 2);
    assert_ok(rp_replay_seek(replay, world, first));
    while (tick_of(world) < guest->confirmed_tick) {
        assert_ok(rp_replay_step(replay, world));
        assert_int_equal(rp_world_hash(world), guest->ticks[tick_of(world)].hash);
    }
    rp_replay_close(replay);
    party_destroy(all);
}

static void a_recording_of_a_stale_confirmed_world_stops_and_says_why(void **state UNUSED) {
    party *all = running(FAIR, 20);
    member *guest = &all->members[1];
    rp_world *confirmed = rp_session_confirmed(guest->session);
    all->members[0].play = guest->play = NULL;
    party_run_to(all, guest, 50);
    assert_ok(rp_record_begin(confirmed, replay_path(), NULL));
    party_run_to(all, guest, 60);
    assert_int_equal(remove(replay_path()), 0);
    assert_false(rp_recording(confirmed));
    assert_says(guest->last_line, "call rp_session_confirmed just before");
    party_destroy(all);
}

static void assert_writes_are_refused(rp_world *world) {
    rp_actor actor, referee = rp_find(world, "referee");
    uint64_t hash = rp_world_hash(world);
    assert_int_equal(rp_actor_spawn(world, NULL, &actor), RP_NOT_ALLOWED);
    assert_says(rp_world_error(world), "in a session");
    assert_int_equal(rp_despawn(world, referee), RP_NOT_ALLOWED);
    rp_get(world, referee, Referee)->alarms++;
    assert_says(rp_world_error(world), "cannot write a value");
    assert_int_equal(rp_world_step(world), RP_NOT_ALLOWED);
    assert_says(rp_world_error(world), "rp_session_step");
    assert_int_equal(rp_record_begin(world, replay_path(), NULL), RP_NOT_ALLOWED);
    assert_says(rp_world_error(world), "rp_session_confirmed");
    rp_snapshot *snapshot = rp_world_snapshot(world);
    assert_int_equal(rp_world_restore(world, snapshot), RP_NOT_ALLOWED);
    rp_snapshot_release(snapshot);
    rp_world_destroy(world);
    assert_says(rp_world_error(world), "before its session");
    assert_int_equal(rp_world_hash(world), hash);
}

static void meddle(member *self, rp_world *world, uint32_t player UNUSED, uint64_t tick UNUSED) {
    assert_writes_are_refused(world);
    assert_int_equal(rp_session_step(self->session), RP_NOT_ALLOWED);
    assert_int_equal(rp_session_poll(self->session), RP_NOT_ALLOWED);
    rp_session_destroy(self->session);
    assert_says(self->last_line, "cannot destroy a session from inside");
}

static void meddle_on_hearing(member *self, const rp_session_event *event UNUSED) {
    meddle(self, self->world, 0, 0);
}

static void input_and_commands_are_the_only_ways_in(void **state UNUSED) {
    party *all = running(FAIR, 20);
    for (member *each = all->members; each < all->members + 2; each++) {
        assert_writes_are_refused(each->world);
        assert_null(rp_session_host(each->world, &each->options));
        each->play = meddle;
        each->hear = meddle_on_hearing;
    }
    party_run_to(all, &all->members[1], 60);
    assert_int_equal(all->members[0].ticks[50].hash, all->members[1].ticks[50].hash);
    party_destroy(all);
}

static void a_world_goes_on_alone_from_the_confirmed_tick(void **state UNUSED) {
    party *all = running(FAIR, 50);
    member *guest = &all->members[1];
    assert_true(tick_of(guest->world) > guest->confirmed_tick);
    party_leave(guest);
    assert_int_equal(rp_world_hash(guest->world), guest->ticks[guest->confirmed_tick].hash);
    assert_false(rp_actor_is_null(rp_spawn_empty(guest->world)));
    assert_ok(rp_give_input(guest->world, 5, Pad, (Pad){.fire = true}));
    assert_ok(rp_world_step(guest->world));
    assert_says(guest->last_line, "player 5 fires");
    party_destroy(all);
}

static rp_status step_session(void *context, rp_world *world UNUSED) {
    return rp_session_step(((member *)context)->session);
}

static void a_pacer_has_the_previous_step_through_rollbacks(void **state UNUSED) {
    party *all = running(FAIR, 50);
    member *guest = &all->members[1];
    guest->pacer = rp_pacer_create(guest->world, &(rp_pacer_options){step_session, guest, 0});
    guest->step_microseconds = 7000;
    uint64_t rollbacks = rp_session_get_info(guest->session)->rollbacks;
    party_run(all, 100);
    while (guest->confirmed_tick < 200) {
        party_run(all, 7);
        assert_ok(guest->status);
        RP_FOR_EACH (guest->world, actor, RP_READ(Drone, drone)) {
            const Drone *before = rp_previous(guest->pacer, actor, Drone);
            if (drone->born == tick_of(guest->world))
                continue;
            assert_non_null(before);
            assert_int_equal(drone->place - before->place,
                             rp_input(guest->world, drone->owner, Pad)->move);
        }
    }
    assert_true(rp_session_get_info(guest->session)->rollbacks > rollbacks + 100);
    party_require_agreement(all);
    party_destroy(all);
}

static void fidget_early(member *self, rp_world *world, uint32_t player, uint64_t tick) {
    // A refused call would be this test's own loss of input, and no business of the session.
    size_t countdown = self->heap.countdown;
    self->heap.countdown = 0;
    fidget_and_talk(self, world, player, tick);
    if (tick == 5 + player)
        assert_ok(rp_give_input(world, player, Pad, (Pad){.warp = true}));
    self->heap.countdown = countdown;
}

static size_t failures_heard;

// A peer that has failed must not seem to the other to have chosen to go.
static void require_no_polite_leave(party *all, const member *other) {
    party_run(all, 100);
    const notice *news = notice_of(other, other->index ? RP_SESSION_ENDED : RP_SESSION_LEFT, 0);
    const char *text = news ? news->text : "";
    REQUIRE(!strstr(text, "the host has left") && !strstr(text, "it quit"), "%s", text);
    REQUIRE(!other->session->host_has_left, "the tool would exit with 0");
    failures_heard += strstr(text, "failed: out of memory") != NULL;
}

// Returns whether the allocation was reached.
static bool survive(uint32_t victim, size_t allocation, uint64_t glitch_tick) {
    report_context("member %u, allocation %zu", (unsigned)victim, allocation);
    party *all = party_playing((weather){.delay_milliseconds = 20}, 2, fidget_early);
    member *who = &all->members[victim];
    all->members[0].options.last_tick = 14;
    all->members[1].glitch_tick = glitch_tick;
    all->members[0].options.timeout_milliseconds = all->members[1].options.timeout_milliseconds =
        500;
    party_world(all, victim);
    who->heap.countdown = allocation;
    party_gather(all, 2);
    for (int i = 0; i < 100 && who->session && !who->ended; i++) {
        party_run(all, 40);
        (void)rp_session_confirmed(who->session);
    }
    if (who->status == RP_OUT_OF_MEMORY)
        require_no_polite_leave(all, &all->members[!victim]);
    party_leave(who);
    who->heap.countdown = 0;
    party_leave(&all->members[!victim]);
    if (!glitch_tick) {
        const notice *desync = notice_of(all->members, RP_SESSION_DESYNC, 0);
        REQUIRE(!desync, "%s", desync->text);
        for (uint64_t tick = 1; tick <= all->members[0].confirmed_tick; tick++)
            assert_true(tick > all->members[1].confirmed_tick ||
                        all->members[0].ticks[tick].hash == all->members[1].ticks[tick].hash);
    }
    if (who->confirmed_tick)
        assert_int_equal(rp_world_hash(who->world), who->ticks[who->confirmed_tick].hash);
    assert_ok(rp_world_step(who->world));
    bool reached = who->heap.refused;
    party_destroy(all);
    return reached;
}

static void any_allocation_may_fail(void **state UNUSED) {
    for (uint32_t victim = 0; victim < 2; victim++) {
        for (uint64_t glitch_tick = 0; glitch_tick <= 1; glitch_tick++) {
            size_t allocation = 1;
            failures_heard = 0;
            while (survive(victim, allocation, glitch_tick))
                allocation += SANITIZED ? 3 : 1;
            assert_true(allocation > 100 && failures_heard);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_confirmed_world_can_be_read_and_saved),
        cmocka_unit_test(a_recording_of_the_confirmed_world_is_an_ordinary_replay),
        cmocka_unit_test(a_recording_of_a_stale_confirmed_world_stops_and_says_why),
        cmocka_unit_test(input_and_commands_are_the_only_ways_in),
        cmocka_unit_test(a_world_goes_on_alone_from_the_confirmed_tick),
        cmocka_unit_test(a_pacer_has_the_previous_step_through_rollbacks),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
