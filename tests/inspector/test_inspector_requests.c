// What a page sees of a world that a host of its own steps, and what it can do to it.
#include "support.h"

#include <poll.h>
#include <unistd.h>

#define ANN "'actor': 'ann', 'component': 'walker'"
#define HOARD "'actor': 'statue', 'component': 'hoard'"

static void step(int ticks) {
    while (ticks--)
        assert_int_equal(rp_world_step(shown), RP_OK);
}

static uint64_t tick(void) {
    return rp_world_tick(shown)->number;
}

// Returns once two rounds of notices have come, with a tick before each.
static void let_notices_come(int page) {
    for (int i = 0; i < 2; i++) {
        char clock[64];
        step(1);
        snprintf(clock, sizeof clock, "'clock', 'tick': %d,", (int)tick());
        await(page, clock);
    }
}

// The browser checks every text that it gets.
static void hidden_fields_are_never_sent(UNUSED void **state) {
    int page = open_page();
    assert_done(page, "{'request': 'history', 'on': true}");
    assert_done(page, "{'request': 'tweaks', 'on': true}");
    step(5);
    assert_answer(page, "{'request': 'schema'}", "'swarms': [{'name': 'gnat'");
    assert_answer(page, "{'request': 'get', 'actor': 'ann'}", "'gauge': 0");
    assert_answer(page, "{'request': 'get', " ANN ", 'field': 'pouch'}", "{'coins': 0}");
    assert_answer(page, "{'request': 'get', 'resource': 'realm'}", "{'tax': 0}");
    assert_answer(page, "{'request': 'query', 'read': ['walker', 'lamp']}", "'steps': 5");
    assert_answer(page, "{'request': 'watch', 'resource': 'realm'}", "{'tax': 0}");
    assert_answer(page, "{'request': 'watch', 'swarm': 'gnat', 'offset': 1, 'limit': 1}",
                  "'rows': [{'index': 1, 'value': {'buzz': 2}}]");
    assert_answer(page, "{'request': 'watch', 'actor': 'ann'}", "'steps': 5");
    assert_answer(page, "{'request': 'why', " ANN "}", "'field': 'steps'");
    assert_answer(page, "{'request': 'why', " ANN ", 'field': 'pouch'}", "since tick 0");
    assert_answer(page, "{'request': 'why', " ANN ", 'field': 'bags'}", "'tick': 1,");
    assert_answer(page, "{'request': 'why', " ANN ", 'field': 'spare'}", "'tick': 1,");
    assert_answer(page, "{'request': 'get', " ANN ", 'field': 'bags'}", "[{'coins': 0}]");
    assert_done(page, "{'request': 'why', 'actor': 'ann', 'component': 'lamp'}");
    assert_done(page, "{'request': 'tweak', " ANN ", 'field': 'pouch', 'value': {'coins': 4}}");
    assert_answer(page, "{'request': 'tweaked'}", "'value': {'coins': 4}");
    step(1);
    await(page, "'pouch': {'coins': 4}");
}

static void errors_give_no_hint_of_hidden_fields(UNUSED void **state) {
    int page = open_page();
    assert_done(page, "{'request': 'tweaks', 'on': true}");
    assert_answer(page, "{'request': 'get', " ANN ", 'field': 'secretplan'}", "has no field");
    assert_answer(page, "{'request': 'get', " ANN ", 'field': 'state'}", "has no field");
    assert_answer(page,
                  "{'request': 'tweak', " ANN ", 'field': 'pouch', 'value': {'secretkey': 1}}",
                  "has no field");
    assert_answer(page, "{'request': 'tweak', " ANN ", 'value': {}}", "needs a");
}

static void a_page_cannot_write_but_by_tweaks(UNUSED void **state) {
    int page = open_page();
    uint64_t hash = rp_world_hash(shown);
    const char *names[] = {"set", "restore", "snapshot", "fork", "diff", "input", "command"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char request[64];
        snprintf(request, sizeof request, "{'request': '%s'}", names[i]);
        assert_answer(page, request, "unknown_request");
    }
    assert_answer(page, "{'request': 'tweak', " ANN ", 'field': 'pace', 'value': 2}", "read-only");
    assert_done(page, "{'request': 'tweaks', 'on': true}");
    assert_answer(page, "{'request': 'tweak', " HOARD ", 'field': 'sealed', 'value': {}}",
                  "not_allowed");
    assert_answer(page, "{'request': 'tweak', " HOARD ", 'field': 'sealed.coins', 'value': 2}",
                  "not_allowed");
    assert_int_equal(rp_world_hash(shown), hash);
}

static void a_query_is_answered_in_parts(UNUSED void **state) {
    for (int i = 0; i < 600; i++)
        rp_spawn_empty(shown);
    const char *answer = ask(open_page(), "{'request': 'query'}");
    assert_true(has(answer, "'count': 605"));
    int listed = 0;
    for (; (answer = strstr(answer, "{\"id\"")); answer++)
        listed++;
    assert_int_equal(listed, 500);
}

static void integers_of_64_bits_come_back_exactly(UNUSED void **state) {
    int page = open_page();
    assert_done(page, "{'request': 'tweaks', 'on': true}");
    assert_done(page, "{'request': 'watch', 'actor': 'statue'}");
    assert_done(page, "{'request': 'tweak', " HOARD
                      ", 'field': 'gold', 'value': '18446744073709551615'}");
    assert_done(page,
                "{'request': 'tweak', " HOARD ", 'field': 'debt', 'value': -9007199254740993}");
    await(page, "'pending': ['gold', 'debt']");
    step(1);
    await(page, "{'gold': '18446744073709551615', 'debt': '-9007199254740993', "
                "'sealed': {'coins': 0}}, "
                "'runtime': false, 'pending': []");
}

static void plain_assignments_and_late_components_show_on_every_page(UNUSED void **state) {
    int pages[] = {open_page(), open_page()};
    for (size_t i = 0; i < 2; i++)
        assert_done(pages[i], "{'request': 'watch', 'actor': 'ann'}");
    step(1);
    for (size_t i = 0; i < 2; i++)
        await(pages[i], "'steps': 1,");
    step(3);
    await(pages[1], "'lamp', 'value': {'lit': false}, 'runtime': true");
    assert_int_equal(rp_despawn(shown, rp_find(shown, "ann")), RP_OK);
    await(pages[0], "'selection', 'gone': true");
}

static void an_idle_selection_is_neither_sent_nor_read(UNUSED void **state) {
    int page = open_page();
    step(4);
    mark_gold();
    counted = "'selection'";
    assert_done(page, "{'request': 'watch', 'actor': 'statue'}");
    let_notices_come(page);
    assign_unmarked_gold();
    let_notices_come(page);
    assert_int_equal(heard, 0);
    mark_gold();
    await(page, "'gold': 1");
}

static void the_tree_opens_searches_and_reveals(UNUSED void **state) {
    int page = open_page();
    assert_answer(page, "{'request': 'tree'}", "'count': 2,");
    assert_answer(page, "{'request': 'tree', 'open': ['ann', 'nobody']}",
                  "{'id': 'hat', 'name': '<b>Hat</b>', 'type': null, 'depth': 1, 'children': 1, "
                  "'active': true}, {'id': 'boot'");
    assert_answer(page, "{'request': 'tree', 'reveal': 'pin'}", "'ancestors': ['hat', 'ann']");
    assert_answer(page, "{'request': 'tree', 'reveal': 'pin'}", "'count': 5,");
    const char *searches[][2] = {{"hero", "'ann'"},
                                 {"<B>", "'hat'"},
                                 {"monu", "'statue'"},
                                 {"hoard", "'statue'"},
                                 {"OOT", "'boot'"}};
    for (size_t i = 0; i < 5; i++) {
        char request[64];
        snprintf(request, sizeof request, "{'request': 'tree', 'search': '%s'}", searches[i][0]);
        const char *answer = ask(page, request);
        assert_true(has(answer, "'count': 1,") && has(answer, searches[i][1]));
    }
    assert_answer(page, "{'request': 'tree'}", "'count': 2,");
    rp_spawn_empty(shown);
    await(page, "{'notice': 'tree'}");
    assert_answer(page, "{'request': 'tree'}", "'count': 3,");
    assert_answer(page, "{'request': 'tree', 'search': 'E_cs0x'}", "'count': 1,");
}

static void a_chain_of_100000_actors_is_listed(UNUSED void **state) {
    rp_actor top = rp_find(shown, "statue");
    for (int i = 0; i < 100000; i++) {
        rp_actor parent = rp_spawn_empty(shown);
        assert_int_equal(rp_set_parent(shown, top, parent), RP_OK);
        top = parent;
    }
    int page = open_page();
    const char *answer = ask(page, "{'request': 'tree', 'reveal': 'statue', 'offset': 100001}");
    assert_non_null(strstr(answer, "\"count\": 100002,"));
    assert_non_null(strstr(answer, "\"monument\", \"depth\": 100000,"));
}

static void a_pause_holds_the_hosts_steps(UNUSED void **state) {
    int page = open_page();
    assert_done(page, "{'request': 'pause', 'on': true}");
    step(3);
    assert_true(rp_inspector_serve(shown) && tick() == 0);
    assert_done(page, "{'request': 'step'}");
    assert_false(rp_inspector_serve(shown));
    step(3);
    assert_int_equal(tick(), 1);
    assert_done(page, "{'request': 'pause', 'on': false}");
    step(3);
    assert_int_equal(tick(), 4);
}

static void a_pause_outlasts_a_reload_but_not_a_dead_browser(UNUSED void **state) {
    assert_done(open_page(), "{'request': 'pause', 'on': true}");
    hang_up_all();
    assert_true(has(await(open_page(), "'session'"), "'paused': true"));
    hang_up_all();
    for (int naps = 0; !tick(); naps++) {
        assert_true(naps < 3000);
        poll(NULL, 0, 20);
        step(1);
    }
}

static void the_list_of_tweaks_follows_the_history(UNUSED void **state) {
    int page = open_page();
    assert_done(page, "{'request': 'history', 'on': true}");
    assert_done(page, "{'request': 'tweaks', 'on': true}");
    step(10);
    assert_done(page, "{'request': 'tweak', " ANN ", 'field': 'pace', 'value': 4}");
    step(10);
    assert_done(page, "{'request': 'seek', 'tick': 3}");
    assert_answer(page, "{'request': 'tweaked'}", "'tweaks': []");
    assert_done(page, "{'request': 'tweak', " ANN ", 'field': 'pace', 'value': 5}");
    assert_answer(page, "{'request': 'tweaked'}",
                  "[{" ANN ", 'field': 'pace', 'value': 5, 'tick': 4}]");
    assert_done(page, "{'request': 'seek', 'tick': 20}");
    assert_answer(page, "{'request': 'get', " ANN ", 'field': 'pace'}", "'value': 4");
    assert_answer(page, "{'request': 'tweaked'}",
                  "[{" ANN ", 'field': 'pace', 'value': 4, 'tick': 11}]");
}

static void a_run_that_was_rewound_and_tweaked_replays(UNUSED void **state) {
    char path[64];
    snprintf(path, sizeof path, "inspected-%d.replay", (int)getpid());
    int page = open_page();
    assert_int_equal(rp_record_begin(shown, path, NULL), RP_OK);
    assert_answer(page, "{'request': 'seek', 'tick': 0}", "the history is off");
    assert_done(page, "{'request': 'history', 'on': true}");
    assert_done(page, "{'request': 'tweaks', 'on': true}");
    step(100);
    assert_done(page, "{'request': 'tweak', 'resource': 'realm', 'field': 'tax', 'value': 9}");
    step(20);
    assert_answer(page, "{'request': 'seek', 'tick': 121}", "'ok': false");
    assert_done(page, "{'request': 'seek', 'tick': 20}");
    assert_answer(page, "{'request': 'why', " ANN ", 'field': 'steps'}", "from 19 to 20");
    assert_done(page, "{'request': 'tweak', " ANN ", 'field': 'pace', 'value': 5}");
    assert_done(page, "{'request': 'pause', 'on': false}");
    step(100);
    assert_answer(page, "{'request': 'get', " ANN ", 'field': 'steps'}", "'value': 520");
    assert_answer(page, "{'request': 'tweaked'}",
                  "[{" ANN ", 'field': 'pace', 'value': 5, 'tick': 21}]");
    assert_int_equal(rp_record_end(shown), RP_OK);

    rp_world *again = create_world(rp_world_game(shown));
    rp_replay *replay = rp_replay_open(rp_world_game(shown), path, NULL, NULL);
    remove(path);
    assert_int_equal(rp_replay_seek(replay, again, 120), RP_OK);
    assert_int_equal(rp_world_hash(again), rp_world_hash(shown));
    rp_replay_close(replay);
    rp_world_destroy(again);
}

static void the_log_keeps_its_last_lines(UNUSED void **state) {
    for (int i = 0; i < 502; i++)
        rp_world_log(shown, RP_LOG_WARNING, "line %d", i);
    const char *log = await(open_page(), "'log', 'lines'");
    assert_true(has(log, "[{'level': 'warning', 'tick': 0, 'text': 'line 2'}"));
    assert_true(has(log, "'line 501'}], 'dropped': 2"));
}

static void count_span(void *context, UNUSED const rp_timing *timing) {
    ++*(int *)context;
}

static void timings_leave_the_hosts_profiler_at_work(UNUSED void **state) {
    int spans = 0, page = open_page();
    rp_world_set_profiler(shown, count_span, &spans);
    step(1);
    int per_tick = spans;
    assert_done(page, "{'request': 'timings', 'on': true}");
    step(1);
    await(page, "'category': 'hook', 'name': 'walker.update'");
    assert_int_equal(spans, 2 * per_tick);
    assert_done(page, "{'request': 'timings', 'on': false}");
    step(1);
    assert_true(spans > 2 * per_tick);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        INSPECTOR_TEST(hidden_fields_are_never_sent),
        INSPECTOR_TEST(errors_give_no_hint_of_hidden_fields),
        INSPECTOR_TEST(a_page_cannot_write_but_by_tweaks),
        INSPECTOR_TEST(a_query_is_answered_in_parts),
        INSPECTOR_TEST(integers_of_64_bits_come_back_exactly),
        INSPECTOR_TEST(plain_assignments_and_late_components_show_on_every_page),
        INSPECTOR_TEST(an_idle_selection_is_neither_sent_nor_read),
        INSPECTOR_TEST(the_tree_opens_searches_and_reveals),
        INSPECTOR_TEST(a_chain_of_100000_actors_is_listed),
        INSPECTOR_TEST(a_pause_holds_the_hosts_steps),
        INSPECTOR_TEST(a_pause_outlasts_a_reload_but_not_a_dead_browser),
        INSPECTOR_TEST(the_list_of_tweaks_follows_the_history),
        INSPECTOR_TEST(a_run_that_was_rewound_and_tweaked_replays),
        INSPECTOR_TEST(the_log_keeps_its_last_lines),
        INSPECTOR_TEST(timings_leave_the_hosts_profiler_at_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
