// A real guest, and a host that breaks the rules or is of an earlier version.
#include "wire/checks.h"

#include "base/os.h"
#include "content/save_file.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_TICK = HARBOUR_TICK + 1 };

static member *const guest = &the_rig.members[1];

static void add_guest(void) {
    rig_add_member(stage, 1, (rp_session_options){.max_state_bytes = MEGABYTE}, 0);
}

// The guest is to be player one.
static puppet *begin(void) {
    rp_buffer save = {0};
    save_harbour(&save);
    add_guest();
    puppet *host = rig_welcome(stage, &save);
    rp_buffer_release(NULL, &save);
    assert_int_equal(guest->events[RP_SESSION_ENTERED], 1);
    return host;
}

static void expect_end(const char *words) {
    rig_run(stage, 4);
    assert_int_equal(guest->status, RP_DISCONNECTED);
    assert_says(guest->texts[RP_SESSION_ENDED], words);
    assert_true(rig_release(stage));
}

static void the_host_cannot_take_our_turns(void **state) {
    (void)state;
    puppet *host = begin();
    RIG_SAY(stage, host, RP_SAY_SEAT, 1, FIRST_TICK, 1);
    RIG_SAY(stage, host, RP_SAY_TURN, 1, 0);
    expect_end("of no other player");
}

static void each_wrong_message_ends_the_session_with_its_reason(void **state) {
    (void)state;
    RIG_SAY(stage, begin(), RP_SAY_TURN, 3, 0);
    expect_end("of no other player");
    RIG_SAY(stage, begin(), RP_SAY_SEAT, 0, HARBOUR_TICK, 1);
    expect_end("in the past");
    RIG_SAY(stage, begin(), RP_SAY_SEAT, 0, FIRST_TICK, 1, 7, 7, 7);
    expect_end("cannot take a message");
    RIG_SAY(stage, begin(), RP_SAY_ACCEPTED, 0, 0);
    expect_end("have not taken");
    RIG_SAY(stage, begin(), RP_SAY_OPEN, 0, UINT64_MAX);
    expect_end("cannot take a message");
    RIG_SAY(stage, begin(), RP_SAY_CHECKED, 0, 50);
    expect_end("cannot take a message");
    RIG_SAY(stage, begin(), RP_SAY_DESYNC, 0, FIRST_TICK);
    expect_end("cannot take a message");
    RIG_SAY(stage, begin(), RP_SAY_WELCOME, 0, 0);
    expect_end("not one that a host sends");
    puppet_pour(begin(), "\xFF\xFF\xFF\x7F", 4);
    expect_end("longer than the limit");
}

static void the_hosts_words_cannot_command_a_terminal(void **state) {
    (void)state;
    puppet *host = begin();
    rp_writer out = rig_draft(stage, RP_SAY_DISMISSAL, 0);
    rp_write_number(&out, RP_OK);
    rp_write_text(&out, "\033[2J\xC2\x9B"
                        "bye");
    rig_say(stage, host);
    expect_end(": ?[2J??bye");
}

static void a_world_over_the_limit_is_not_decompressed(void **state) {
    (void)state;
    rp_buffer save = {0};
    char *zeros = calloc(8, MEGABYTE);
    assert_true(rp_save_wrap(NULL, zeros, (size_t)8 * MEGABYTE, &save));
    free(zeros);
    add_guest();
    size_t mark = mark_memory(guest);
    rig_welcome(stage, &save);
    rp_buffer_release(NULL, &save);
    assert_grew_less(guest, mark, MEGABYTE);
    expect_end("too large");
}

static void a_flood_of_turns_waits_outside(void **state) {
    (void)state;
    puppet *host = begin();
    size_t mark = mark_memory(guest);
    RIG_SAY(stage, host, RP_SAY_SEAT, 0, FIRST_TICK, 1);
    for (int i = 0; i < 4 * MEGABYTE; i++)
        puppet_pour(host, (char[]){1, RP_SAY_TURN * RP_SEATS}, 2);
    rig_run(stage, 100);
    assert_grew_less(guest, mark, 4 * MEGABYTE);
    assert_true(rp_link_backlog(&host->link) > 6 * MEGABYTE);
}

// A guest plays out what a host that has left had opened.
static void ticks_cannot_be_opened_without_end(void **state) {
    (void)state;
    puppet *host = begin();
    for (int i = 0; i < 100; i++)
        RIG_SAY(stage, host, RP_SAY_OPEN, 0, RP_AHEAD_TICKS);
    expect_end("too far ahead");
}

static void a_host_that_acknowledges_nothing_is_left(void **state) {
    (void)state;
    static char words[8000];
    memset(words, 'x', sizeof words - 1);
    puppet *host = begin();
    host->deaf = true;
    RIG_SAY(stage, host, RP_SAY_SEAT, 1, FIRST_TICK, 1);
    const rp_session *session = guest->session;
    for (int step = 0; step < 3000 && !guest->status; step++) {
        RIG_SAY(stage, host, RP_SAY_OPEN, 0, 1);
        rig_draft(stage, RP_SAY_ACCEPTED, 0);
        for (uint64_t tick = session->accepted; step % 4 == 0 && tick < session->seats[1].next;
             tick++)
            rig_say(stage, host);
        rp_issue(guest->world, 1, Hail, (Hail){rp_string_intern(guest->world, words)});
        rig_run(stage, 1);
    }
    assert_in_range(guest->heap.peak_bytes, 0, 48 * MEGABYTE);
    expect_end("does not take what we send");
}

static void a_host_that_sends_no_world_is_left_at_the_timeout(void **state) {
    (void)state;
    add_guest();
    rig_welcome(stage, NULL);
    rig_run(stage, TIMEOUT_STEPS - 10);
    assert_int_equal(guest->status, RP_OK);
    rig_run(stage, 20);
    expect_end("its world");
}

static void a_desync_ends_though_the_host_never_takes_our_world(void **state) {
    (void)state;
    puppet *host = begin();
    host->deaf = true;
    RIG_SAY(stage, host, RP_SAY_DESYNC, 0, HARBOUR_TICK);
    rig_run(stage, 2 * TIMEOUT_STEPS + 10);
    assert_int_equal(guest->status, RP_DIVERGED);
}

// All that a host said to a spectator, while a second player joined, played and left.
static void a_transcript_of_version_1_plays_to_its_state(void **state) {
    (void)state;
    rp_buffer stream = {0};
    assert_false(rp_os_read_file(NULL, REPRISE_SOURCE_DIR "/tests/wire/version_1.stream", MEGABYTE,
                                 &stream, NULL));
    rig_add_member(stage, 1, (rp_session_options){.spectate = true}, 0);
    puppet_pour(rig_add_puppet(stage, 0), stream.bytes, stream.size);
    rp_buffer_release(NULL, &stream);
    rig_run(stage, 100);
    rp_world *world = rp_session_confirmed(guest->session);
    assert_says(guest->texts[RP_SESSION_LEFT], "player 1 has left");
    assert_int_equal(rp_read_resource(world, Logbook)->letters[1], 4);
    assert_int_equal(confirmed_by(guest), 62);
    assert_int_equal(rp_world_hash(world), UINT64_C(0xBB78E3A598996792));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_host_cannot_take_our_turns),
        RIG_TEST(each_wrong_message_ends_the_session_with_its_reason),
        RIG_TEST(the_hosts_words_cannot_command_a_terminal),
        RIG_TEST(a_world_over_the_limit_is_not_decompressed),
        RIG_TEST(a_flood_of_turns_waits_outside),
        RIG_TEST(ticks_cannot_be_opened_without_end),
        RIG_TEST(a_host_that_acknowledges_nothing_is_left),
        RIG_TEST(a_host_that_sends_no_world_is_left_at_the_timeout),
        RIG_TEST(a_desync_ends_though_the_host_never_takes_our_world),
        RIG_TEST(a_transcript_of_version_1_plays_to_its_state)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
