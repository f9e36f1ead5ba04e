// A real host and a real guest, beside guests that break the rules.
#include "wire/checks.h"

#include "archive/archive.h"
#include "content/save_file.h"

#include <stdio.h>

enum { ROGUE = 2 }; // Its node, and its player.

static member *const host = &the_rig.members[0], *const honest = &the_rig.members[1];

static void begin(uint32_t min_players) {
    rig_add_member(
        stage, 0,
        (rp_session_options){.max_players = 4, .max_spectators = 2, .min_players = min_players}, 0);
    rig_add_member(stage, 1, (rp_session_options){0}, 0);
    rig_run(stage, 30);
    assert_int_equal(rp_session_get_info(host->session)->present, 3);
}

static void expect_the_game_to_go_on(void) {
    uint64_t before = confirmed_by(honest);
    rig_run(stage, 60);
    assert_int_equal(host->status, RP_OK);
    assert_int_equal(honest->status, RP_OK);
    assert_true(confirmed_by(honest) > before + 30);
}

static void expect_dismissal(puppet *rogue, const char *words) {
    rig_run(stage, 8);
    assert_int_equal(rogue->heard[RP_SAY_DISMISSAL], 1);
    assert_says(host->texts[RP_SESSION_LEFT], words);
    assert_int_equal(rp_session_get_info(host->session)->present, 3);
}

static void say_hail(puppet *rogue, uint32_t player, const char *named, const char *text) {
    rp_writer out = rig_draft(stage, RP_SAY_TURN, player);
    rp_write_number(&out, 0);
    write_hail(&out, host->world, named, text);
    rig_say(stage, rogue);
}

static void say_idle_turns(puppet *rogue, int count) {
    rig_draft(stage, RP_SAY_TURN, 0);
    while (count--)
        rig_say(stage, rogue);
}

static const Logbook *logbook_of(member *who) {
    return rp_read_resource(rp_session_confirmed(who->session), Logbook);
}

// Each is new to the world.
static const char *long_words(void) {
    static char text[8000];
    static unsigned serial;
    memset(text, 'x', sizeof text - 1);
    text[snprintf(text, sizeof text, "%u", serial++)] = ' ';
    return text;
}

static void a_turn_is_its_senders_own(void **state) {
    (void)state;
    begin(0);
    puppet *rogue = rig_seat(stage, ROGUE, false);
    say_hail(rogue, 0, "ahoy", "ahoy");
    say_idle_turns(rogue, 100);
    expect_the_game_to_go_on();
    say_hail(rogue, 1, "ahoy", "ahoy");
    expect_dismissal(rogue, "it speaks for a player");
    expect_the_game_to_go_on();
    for (member *each = host; each <= honest; each++)
        assert_memory_equal(logbook_of(each)->letters, ((uint32_t[8]){[ROGUE] = 4}), 32);
}

static void a_spectator_has_no_turns(void **state) {
    (void)state;
    begin(0);
    puppet *rogue = rig_seat(stage, ROGUE, true);
    say_hail(rogue, 0, "ahoy", "ahoy");
    expect_dismissal(rogue, "no seat");
    rogue = rig_introduce(stage, ROGUE + 1, false);
    say_hail(rogue, 0, "ahoy", "ahoy");
    expect_the_game_to_go_on();
    assert_says(host->texts[RP_SESSION_REFUSED], "no seat");
    assert_memory_equal(logbook_of(host)->hails, (uint32_t[8]){0}, 32);
}

static void a_guest_cannot_speak_as_the_host(void **state) {
    (void)state;
    begin(0);
    for (int kind = 0; kind < 16; kind++) {
        if (kind == RP_SAY_TURN || kind == RP_SAY_HASHES)
            continue;
        puppet *rogue = rig_seat(stage, ROGUE + (uint32_t)kind % 14, false);
        RIG_SAY(stage, rogue, (rp_session_message)kind, 0, 1);
        expect_dismissal(rogue, "not one that a guest sends");
    }
    expect_the_game_to_go_on();
}

// A tweak would name a component or a resource.
static void a_turn_holds_only_game_commands(void **state) {
    (void)state;
    begin(0);
    const rp_component *others[] = {RP_COMPONENT_OF(Hull), RP_COMPONENT_OF(Harbour),
                                    RP_COMPONENT_OF(Bell), RP_COMPONENT_OF(Helm)};
    for (uint32_t i = 0; i < sizeof others / sizeof(void *); i++) {
        puppet *rogue = rig_seat(stage, ROGUE + i, false);
        RIG_SAY(stage, rogue, RP_SAY_TURN, 0, 0,
                rp_game_component_info(host->world->game, others[i])->id, 0, 0, 0, 0);
        expect_dismissal(rogue, "no command");
    }
    expect_the_game_to_go_on();
}

// Else it would read as a text on the peers that happen to have one with that hash.
static void a_string_without_its_text_is_empty_for_everyone(void **state) {
    (void)state;
    begin(0);
    puppet *rogue = rig_seat(stage, ROGUE, false);
    say_hail(rogue, 0, "only here", "other");
    say_idle_turns(rogue, 200);
    for (int step = 0; step < 40; step++) {
        rp_string_intern(honest->world, "only here");
        rig_run(stage, 1);
    }
    expect_the_game_to_go_on();
    assert_int_equal(logbook_of(honest)->hails[ROGUE], 1);
    assert_int_equal(logbook_of(honest)->letters[ROGUE], 0);
}

static void huge_lengths_are_refused_unread(void **state) {
    (void)state;
    begin(0);
    size_t mark = mark_memory(host);
    puppet *rogue = rig_seat(stage, ROGUE, false);
    puppet_pour(rogue, "\xFF\xFF\xFF\xFF\x07", 5);
    say_idle_turns(rogue, MEGABYTE);
    expect_dismissal(rogue, "longer than the limit");
    rogue = rig_seat(stage, ROGUE + 1, false);
    RIG_SAY(stage, rogue, RP_SAY_TURN, 0, UINT64_C(1) << 40);
    expect_dismissal(rogue, "could not take a message");
    rogue = rig_seat(stage, ROGUE + 2, false);
    rp_writer out = rig_draft(stage, RP_SAY_TURN, 0);
    rp_write_number(&out, 0);
    for (int i = 0; i < 2; i++)
        write_hail(&out, host->world, "", long_words());
    rig_say(stage, rogue);
    expect_dismissal(rogue, "too many commands");
    expect_the_game_to_go_on();
    assert_grew_less(host, mark, 4 * MEGABYTE);
}

static void a_flood_of_turns_levels_off(void **state) {
    (void)state;
    begin(0);
    puppet *rogue = rig_seat(stage, ROGUE, false);
    size_t marks[2] = {0};
    for (int step = 0; step < 2000; step++) {
        while (rp_link_backlog(&rogue->link) < MEGABYTE) {
            const char *words = long_words();
            say_hail(rogue, 0, words, words);
        }
        rig_run(stage, 1);
        for (int i = 0; i < 2 && step == 1000; i++)
            marks[i] = stage->members[i].heap.peak_bytes;
    }
    assert_true(logbook_of(honest)->hails[ROGUE] > 1500);
    for (int i = 0; i < 2; i++) {
        assert_grew_less(&stage->members[i], marks[i], MEGABYTE);
        assert_in_range(marks[i], 0, 32 * MEGABYTE);
    }
}

static void early_turns_do_not_swamp_the_others(void **state) {
    (void)state;
    begin(4);
    puppet *rogue = rig_seat(stage, ROGUE, false);
    for (int turn = 0; turn < RP_AHEAD_TICKS; turn++)
        say_hail(rogue, 0, "", long_words());
    rig_run(stage, 100);
    assert_in_range(rp_session_get_info(honest->session)->received_bytes, 0, MEGABYTE / 8);
}

static void a_guest_that_acknowledges_nothing_is_dropped(void **state) {
    (void)state;
    begin(0);
    puppet *rogue = rig_seat(stage, ROGUE, true);
    rogue->deaf = true;
    size_t mark = mark_memory(host);
    for (int step = 0; step < 3000 && !host->events[RP_SESSION_LEFT]; step++) {
        rp_issue(host->world, 0, Hail, (Hail){rp_string_intern(host->world, long_words())});
        rig_run(stage, 1);
    }
    assert_says(host->texts[RP_SESSION_LEFT], "a spectator");
    assert_says(host->texts[RP_SESSION_LEFT], "too far behind");
    assert_grew_less(host, mark, 64 * MEGABYTE);
    expect_the_game_to_go_on();
}

static void strangers_are_few_and_do_not_stay(void **state) {
    (void)state;
    begin(0);
    size_t mark = mark_memory(host);
    for (uint32_t i = ROGUE; i < NETWORK_NODES; i++)
        puppet_pour(rig_add_puppet(stage, i), "\xFF\x7F", 2);
    expect_the_game_to_go_on();
    assert_int_equal(host->session->peer_count, 1 + RP_MAX_STRANGERS);
    rig_run(stage, 3 * TIMEOUT_STEPS);
    assert_int_equal(host->session->peer_count, 1);
    assert_grew_less(host, mark, MEGABYTE);
}

static void quit(uint32_t index) {
    char bytes[RP_MAX_PACKET_BYTES];
    network_send(&stage->network, index, 0, bytes,
                 rp_link_farewell(&stage->puppets[index].link, RP_OK, bytes));
    stage->puppets[index].link.closed = true;
    rig_run(stage, 2);
}

// No tick runs, and so none clears up.
static void joining_again_and_again_leaves_nothing_behind(void **state) {
    (void)state;
    begin(4);
    size_t mark = mark_memory(host);
    for (int i = 0; i < 400; i++) {
        puppet *rogue = rig_seat(stage, ROGUE, false);
        rp_writer out = rig_draft(stage, RP_SAY_TURN, 0);
        rp_write_number(&out, 0);
        write_hail(&out, host->world, "", long_words());
        rp_write_number(&out, UINT32_MAX);
        rig_say(stage, rogue);
        expect_dismissal(rogue, "could not take a message");
        quit(ROGUE);
    }
    assert_in_range(host->heap.live_bytes, 0, mark + MEGABYTE / 2);
}

static void a_guest_that_never_loads_gives_up_its_seat(void **state) {
    (void)state;
    begin(3);
    puppet *rogue = rig_introduce(stage, ROGUE, false);
    rig_run(stage, TIMEOUT_STEPS + 20);
    assert_int_equal(rogue->heard[RP_SAY_DISMISSAL], 1);
    assert_says(host->texts[RP_SESSION_REFUSED], "did not load");
}

static void a_player_who_takes_no_turns_is_dropped_at_the_timeout(void **state) {
    (void)state;
    begin(0);
    puppet *rogue = rig_seat(stage, ROGUE, false);
    rig_run(stage, TIMEOUT_STEPS);
    assert_int_equal(rogue->heard[RP_SAY_DISMISSAL], 0);
    rig_run(stage, 30);
    expect_dismissal(rogue, "it stalled");
    expect_the_game_to_go_on();
}

static void so_is_one_who_takes_each_just_in_time(void **state) {
    (void)state;
    begin(0);
    puppet *rogue = rig_seat(stage, ROGUE, false);
    for (int turn = 0; turn < 4; turn++) {
        rig_run(stage, TIMEOUT_STEPS / 2);
        say_idle_turns(rogue, 1);
    }
    expect_dismissal(rogue, "it stalled");
    expect_the_game_to_go_on();
}

static void one_who_is_only_slow_stays(void **state) {
    (void)state;
    begin(0);
    puppet *slow = rig_seat(stage, ROGUE, false);
    for (int turn = 0; turn < TIMEOUT_STEPS; turn++) {
        rig_run(stage, 8);
        say_idle_turns(slow, 1);
    }
    assert_int_equal(host->events[RP_SESSION_LEFT], 0);
}

static void answer_a_desync_with(const rp_buffer *archive) {
    rp_buffer save = {0};
    assert_true(rp_save_wrap(NULL, archive->bytes, archive->size, &save));
    begin(0);
    puppet *rogue = rig_introduce(stage, ROGUE, false);
    size_t mark = mark_memory(host);
    rig_send_hash(stage, ROGUE, 1);
    rig_run(stage, 4);
    assert_int_equal(rogue->heard[RP_SAY_DESYNC], 1);
    rp_writer out = rig_draft(stage, RP_SAY_DESYNC, 0);
    rp_write_bytes(&out, save.bytes, save.size);
    rig_say(stage, rogue);
    expect_the_game_to_go_on();
    assert_says(host->texts[RP_SESSION_DESYNC], "could not be compared");
    assert_grew_less(host, mark, 4 * MEGABYTE);
    rp_buffer_release(NULL, &save);
}

static void a_desyncs_save_cannot_decompress_hugely(void **state) {
    (void)state;
    rp_buffer archive = {0};
    memset(rp_buffer_push(NULL, &archive, 16 * MEGABYTE), 0, 16 * MEGABYTE);
    answer_a_desync_with(&archive);
    rp_buffer_release(NULL, &archive);
}

// An empty slot takes four bytes in an archive, and far more in a world.
static void nor_load_hugely(void **state) {
    (void)state;
    enum { SHIPS = 100000 };
    static rp_actor ships[SHIPS];
    rp_buffer archive = {0};
    rp_world *world = harbour_create(NULL);
    for (int i = 0; i < SHIPS; i++)
        ships[i] = rp_spawn(world, Ship);
    for (int i = 0; i < SHIPS; i++)
        rp_despawn(world, ships[i]);
    assert_int_equal(rp_archive_write(world, &archive), RP_OK);
    assert_in_range(archive.size, 0, MEGABYTE / 2);
    answer_a_desync_with(&archive);
    rp_buffer_release(NULL, &archive);
    rp_world_destroy(world);
}

static void malformed_packets_are_counted_and_dropped(void **state) {
    (void)state;
    begin(0);
    char bytes[2 * RP_MAX_PACKET_BYTES] = {0};
    for (size_t size_bytes = 1; size_bytes <= sizeof bytes; size_bytes++) {
        bytes[size_bytes - 1] = (char)network_random(&stage->network, 256);
        network_send(&stage->network, 1, 0, bytes, size_bytes);
    }
    expect_the_game_to_go_on();
    assert_int_equal(rp_session_get_info(host->session)->dropped_packets, sizeof bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_turn_is_its_senders_own),
        RIG_TEST(a_spectator_has_no_turns),
        RIG_TEST(a_guest_cannot_speak_as_the_host),
        RIG_TEST(a_turn_holds_only_game_commands),
        RIG_TEST(a_string_without_its_text_is_empty_for_everyone),
        RIG_TEST(huge_lengths_are_refused_unread),
        RIG_TEST(a_flood_of_turns_levels_off),
        RIG_TEST(early_turns_do_not_swamp_the_others),
        RIG_TEST(a_guest_that_acknowledges_nothing_is_dropped),
        RIG_TEST(strangers_are_few_and_do_not_stay),
        RIG_TEST(joining_again_and_again_leaves_nothing_behind),
        RIG_TEST(a_guest_that_never_loads_gives_up_its_seat),
        RIG_TEST(a_player_who_takes_no_turns_is_dropped_at_the_timeout),
        RIG_TEST(so_is_one_who_takes_each_just_in_time),
        RIG_TEST(one_who_is_only_slow_stays),
        RIG_TEST(a_desyncs_save_cannot_decompress_hugely),
        RIG_TEST(nor_load_hugely),
        RIG_TEST(malformed_packets_are_counted_and_dropped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
