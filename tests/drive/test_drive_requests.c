// What each request does.
#include "support.h"

#include <inttypes.h>

#define GET "{'request': 'get', 'actor': 'arthur', 'component': 'knight', "
#define SET "{'request': 'set', 'actor': 'arthur', 'component': 'knight', "
#define STRIKE "{'request': 'command', 'command': 'strike', "
#define STEP "{'request': 'step'}"

static void an_id_comes_back_with_an_answer_or_an_error(UNUSED void **state) {
    assert_answer("{'request': 'status', 'id': 9007199254740993}", "{'id': 9007199254740993, 'ok'");
    assert_answer("{'request': 'status', 'id': +1}", "{'id': 1, 'ok': true");
    assert_answer("{'request': 'nap', 'id': '7'}", "{'id': '7', 'ok': false");
    assert_answer("{'request': 'status', 'id': null}", "{'ok': true");
}

static void the_schema_describes_the_game(UNUSED void **state) {
    const char *schema = ask("{'request': 'schema'}");
    assert_true(has(schema, "'protocol': 1, 'requests': ['chronicle', "));
    assert_true(has(schema, "{'name': 'hp', 'type': 'int32', 'unit': 'hp', 'range': [0, 100]}"));
    assert_true(has(schema, "'type': 'enum', 'cases': ['red', 'blue']}"));
    assert_true(has(schema, "'type': 'list', 'capacity': 3, 'element': {'type': 'int32'}}"));
    assert_true(has(schema, "{'name': 'edits', 'type': 'int32'}], 'state': true}"));
    assert_true(has(schema, "{'name': 'lamp', 'fields': [{'name': 'lit', 'type': 'bool'}], "));
    assert_true(has(schema, "'input': {'name': 'reins'"));
    assert_true(has(schema, "'defaults': {'target': null, 'force': 3}}], 'cues': [{'name': 'cl"));
    assert_true(has(schema, "'actor_types': [{'name': 'rider', 'components': ['knight']}]"));
    assert_true(has(schema, "'invariants': [{'name': 'knights_live'}]"));
}

static void a_step_gives_the_tick_and_the_hash(UNUSED void **state) {
    const char *answer = ask("{'request': 'step', 'ticks': 3}");
    char expected[200];
    snprintf(expected, sizeof expected,
             "{'ok': true, 'tick': 3, 'hash': '%016" PRIx64 "', 'finished': false, 'fault': null, "
             "'broken': null, 'results': [], 'cues': []}",
             rp_world_hash(driven));
    assert_true(has(answer, expected));
}

static void input_lasts_one_tick_and_a_bot_gives_it_in_each(UNUSED void **state) {
    assert_done("{'request': 'input', 'value': {'pace': 100}}");
    assert_done("{'request': 'input', 'player': 1, 'value': {'pace': 5000}}");
    assert_done("{'request': 'step', 'ticks': 2}");
    assert_answer(GET "'field': 'state.walked'}", "'value': 101}");
    assert_done("{'request': 'step', 'ticks': 2, 'bot': 'game'}");
    assert_answer(GET "'field': 'state.walked'}", "'value': 115}");
}

static void the_random_bot_issues_commands(UNUSED void **state) {
    for (int tick = 0; !strstr(ask("{'request': 'step', 'bot': 'random'}"), "strike"); tick++)
        assert_true(tick < 200);
}

static void a_step_gives_the_results_and_cues_of_all_its_ticks(UNUSED void **state) {
    assert_done(STRIKE "'arguments': {'target': 'mordred'}, 'player': 2}");
    assert_done(STRIKE "'arguments': {'target': 'torch'}}");
    assert_answer("{'request': 'step', 'ticks': 5}",
                  "'results': ["
                  "{'tick': 1, 'command': 'strike', 'player': 2, 'ok': true, 'reason': null}, "
                  "{'tick': 1, 'command': 'strike', 'player': 0, 'ok': false, 'reason': "
                  "'no_knight'}], 'cues': [{'tick': 1, 'cue': 'clang', "
                  "'key': '18446744073709551615', 'value': {'on': 'mordred'}}]}");
}

static void a_tick_that_runs_again_gives_its_cues_again(UNUSED void **state) {
    assert_done(STRIKE "'arguments': {'target': 'mordred'}}");
    assert_done("{'request': 'snapshot'}");
    assert_done("{'request': 'fork'}");
    assert_answer(STEP, "'cue': 'clang'");
    assert_done("{'request': 'restore', 'snapshot': 1}");
    assert_answer(STEP, "'cue': 'clang'");
    assert_answer("{'request': 'step', 'world': 1}", "'cue': 'clang'");
}

static void a_step_ends_where_the_game_does(UNUSED void **state) {
    assert_done("{'request': 'set', 'resource': 'realm', 'value': {'last_tick': 4}}");
    assert_answer("{'request': 'step', 'ticks': 100}", "'finished': true");
    assert_answer("{'request': 'status'}", "'finished': true");
    assert_int_equal(rp_world_tick(driven)->number, 4);
}

static void a_step_ends_where_an_invariant_breaks(UNUSED void **state) {
    assert_done(SET "'value': {'drain': 4}}");
    assert_answer("{'request': 'step', 'ticks': 100}",
                  "'fault': null, 'broken': {'invariant': 'knights_live', 'actors': ['arthur'], "
                  "'text': 'it has -2 hp'}");
    assert_int_equal(rp_world_tick(driven)->number, 3);
}

static void a_faulted_world_can_be_asked_and_restored(UNUSED void **state) {
    assert_done("{'request': 'set', 'resource': 'realm', 'field': 'doomsday', 'value': 3}");
    assert_done("{'request': 'snapshot'}");
    assert_done("{'request': 'chronicle', 'on': true}");
    assert_answer("{'request': 'step', 'ticks': 9}", "'fault': 'tick 3: knight.update on ");
    assert_refused(STEP, "faulted", "doom");
    assert_answer("{'request': 'status'}", ": doom'}");
    assert_answer("{'request': 'query', 'with': ['knight']}", "'count': 2");
    assert_answer(GET "'field': 'state.walked'}", "'value': 3");
    assert_answer("{'request': 'why', 'actor': 'arthur', 'component': 'knight'}", "'tick': 3");
    assert_answer("{'request': 'diff', 'snapshot': 1}", "'state.walked'");
    assert_done("{'request': 'fork'}");
    assert_answer("{'request': 'status', 'world': 1}", ": doom'}");
    assert_answer("{'request': 'restore', 'snapshot': 1}", "'fault': null");
    assert_answer(STEP, "'tick': 1,");
}

static void a_query_filters_and_pages(UNUSED void **state) {
#define QUERY "{'request': 'query', "
    assert_answer(QUERY "'with': ['knight'], 'without': ['sworn']}",
                  "'actors': [{'id': 'mordred', 'type': 'rider'}], 'count': 1}");
    assert_answer(QUERY "'type': 'rider', 'include_inactive': true, 'offset': 2}",
                  "'actors': [{'id': 'merlin', 'type': 'rider', 'active': false}], 'count': 3}");
    assert_answer(QUERY "'type': 'rider', 'limit': 1}", "['king']}], 'count': 2}");
    assert_answer(QUERY "'limit': 0}", "'actors': [], 'count': 3}");
    assert_answer(QUERY "'tag': 'king', 'read': ['sworn', 'lamp', 'sworn']}",
                  "'components': {'sworn': {}}}], 'count': 1}");
}

static void get_gives_an_actor_as_a_scene_would(UNUSED void **state) {
    assert_answer("{'request': 'get', 'actor': 'torch'}",
                  "'value': {'id': 'torch', 'name': 'Torch', 'parent': 'arthur', 'layer': 2, "
                  "'transform': {'position': [0, 0, 0], 'rotation': [0, 0, 0, 1], 'scale': "
                  "[1, 1, 1]}, 'components': {'lamp': {'enabled': false, 'lit': false}}}}");
    assert_answer("{'request': 'get', 'actor': 'mordred', 'component': 'knight'}",
                  "'side': 'red', 'rival': 'arthur', 'motto': '', 'aim': [0, 0], 'scars': [], "
                  "'rank': null, 'glow': 0, 'state': {'walked': 0, 'edits': 0}}}");
    assert_answer("{'request': 'get', 'actor': 'arthur', 'component': 'sworn'}", "'value': {}}");
    assert_answer(GET "'field': 'rank.value'}", "'value': null}");
}

static void set_patches_and_calls_the_hook_once(UNUSED void **state) {
    assert_done(SET "'value': {'side': 'blue', 'rival': 'mordred', 'scars': [4, 5]}}");
    assert_done(SET "'field': 'scars.items[1]', 'value': 6}");
    assert_done(SET "'field': 'rank.value', 'value': 2}");
    assert_done(SET "'field': 'motto', 'value': 'one\\nline'}");
    assert_answer(GET "'field': null}",
                  "{'hp': 10, 'drain': 0, 'gold': 0, 'side': 'blue', 'rival': 'mordred', 'motto': "
                  "'one\\nline', 'aim': [0, 0], 'scars': [4, 6], 'rank': 2, 'glow': 0, "
                  "'state': {'walked': 0, 'edits': 4}}");
    assert_done(SET "'field': 'rank', 'value': null}");
    assert_answer(GET "'field': 'rank'}", "'value': null}");
    assert_answer(SET "'field': 'drain', 'value': 13}", "unlucky");
}

static void set_reaches_transforms_markers_and_resources(UNUSED void **state) {
#define MOVE "{'request': 'set', 'actor': 'arthur', 'component': 'transform', "
    assert_done(MOVE "'value': {'position': [1, 2, 3]}}");
    assert_done(MOVE "'field': 'position.y', 'value': 5}");
    rp_vec3 torch = rp_global_position(driven, rp_find(driven, "torch"));
    assert_true(torch.x == 1 && torch.y == 5);
    assert_done("{'request': 'set', 'actor': 'arthur', 'component': 'sworn', 'value': {}}");
    assert_done("{'request': 'set', 'resource': 'realm', 'field': 'tax.value', 'value': 3}");
    assert_answer("{'request': 'get', 'resource': 'realm'}", "'tax': 3");
}

static void large_integers_are_exact(UNUSED void **state) {
    assert_done(SET "'field': 'gold', 'value': 18446744073709551615}");
    assert_answer(GET "'field': 'gold'}", "'value': '18446744073709551615'}");
    assert_done("{'request': 'set', 'resource': 'realm', 'value': {'debt': '-9007199254740993'}}");
    assert_answer("{'request': 'get', 'resource': 'realm'}", "'debt': '-9007199254740993'");
}

static void a_fork_goes_its_own_way(UNUSED void **state) {
    uint64_t hash = rp_world_hash(driven);
    assert_answer("{'request': 'fork'}", "'world': 1}");
    assert_answer("{'request': 'diff', 'other_world': 1}", "'differences': [], 'count': 0}");
    assert_done(SET "'world': 1, 'value': {'hp': 4, 'glow': 1}}");
    assert_int_equal(rp_world_hash(driven), hash);
    assert_answer("{'request': 'diff', 'world': 1, 'other_world': 0, 'limit': 1}",
                  "'actor': 'arthur', 'component': 'knight', 'field': 'hp', "
                  "'values': ['4', '10']}], 'count': 2}");
    assert_answer("{'request': 'diff', 'other_world': 1, 'include_unhashed': true}", "'glow'");
    assert_done("{'request': 'snapshot', 'world': 1}");
    assert_done("{'request': 'release', 'world': 1}");
    assert_done("{'request': 'restore', 'snapshot': 1}");
    assert_answer(GET "'field': 'hp'}", "'value': 4}");
}

static void a_released_number_is_not_given_out_again(UNUSED void **state) {
    for (int i = 0; i < 3; i++) {
        assert_done("{'request': 'snapshot'}");
        assert_done(STEP);
    }
    assert_done("{'request': 'release', 'snapshot': 2}");
    assert_answer("{'request': 'snapshot'}", "'snapshot': 4}");
    assert_refused("{'request': 'restore', 'snapshot': 2}", "not_found", "has been released");
    assert_answer("{'request': 'restore', 'snapshot': 3}", "'tick': 2,");
    assert_answer("{'request': 'diff', 'snapshot': 3}", "'count': 0}");
}

static void a_client_that_releases_stays_the_same_size(UNUSED void **state) {
    size_t settled_bytes = 0;
    for (int round = 1; round <= 60; round++) {
        char request[80];
        assert_done("{'request': 'chronicle', 'on': true}");
        assert_done("{'request': 'snapshot'}");
        assert_done("{'request': 'fork'}");
        assert_done(STEP);
        assert_done("{'request': 'chronicle', 'on': false}");
        for (int fork = 0; fork < 2; fork++) {
            snprintf(request, sizeof request, "{'request': 'release', '%s': %d}",
                     fork ? "world" : "snapshot", round);
            assert_done(request);
        }
        settled_bytes = round == 20 ? heap.live_bytes : settled_bytes;
    }
    assert_int_equal(heap.live_bytes, settled_bytes);
}

static void why_gives_the_chain_behind_a_death(UNUSED void **state) {
#define WHY "{'request': 'why', 'actor': 'mordred'"
    assert_refused(WHY "}", "not_allowed", "'request': 'chronicle'");
    assert_done("{'request': 'chronicle', 'on': true}");
    assert_answer(WHY "}", "'events': [], ");
    assert_done(STRIKE "'arguments': {'target': 'mordred', 'force': 50}}");
    assert_done(STEP);
    const char *answer = ask(WHY "}");
    assert_true(has(answer,
                    "'event': 'despawned', 'actor': 'mordred', 'source': 'strike.run', "
                    "'value': {}, 'causes': [1]}, {'number': 1, 'tick': 1, 'event': 'hurt'"));
    assert_true(has(answer, "'source': 'player 0', 'value': {'target': 'mordred', 'force': 50}"));
    assert_true(has(answer, "'text': 'tick 1: despawned \\'mordred\\', by strike.run\\n  tick 1"));
    assert_answer(WHY ", 'event': 'hurt', 'limit': 1}", "{'loss': 50}, 'causes': [0]}], 'text'");
    assert_refused("{'request': 'why', 'actor': 'mordrid'}", "not_found", "mean 'mordred'?");
    assert_refused(WHY ", 'event': 'hert'}", "not_found", "mean 'hurt'?");
    assert_refused(WHY ", 'event': 'hurt', 'field': 'hp'}", "bad_request", "cannot go with");
    assert_done("{'request': 'chronicle', 'on': false}");
    assert_refused(WHY "}", "not_allowed", "no chronicle");
}

static void why_gives_the_last_change_of_a_field(UNUSED void **state) {
#define WHY_FIELD "{'request': 'why', 'actor': 'arthur', 'component': 'knight', 'field': "
    assert_done("{'request': 'chronicle', 'on': true}");
    assert_done("{'request': 'step', 'ticks': 2}");
    assert_answer(WHY_FIELD "'hp'}", "'change': null");
    assert_answer(WHY_FIELD "'state'}",
                  "'change': {'tick': 2, 'source': 'knight.update', 'field': 'state.walked', "
                  "'before': 1, 'after': 2}, 'text': 'tick 2: knight.state.walked went from 1 to "
                  "2, by knight.update'}");
    char request[512];
    snprintf(request, sizeof request, SET "'field': 'motto', 'value': '%0300d'}", 0);
    assert_done(request);
    assert_answer(WHY_FIELD "'motto'}", "'source': 'the host', 'field': 'motto', 'before': ''}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DRIVE_TEST(an_id_comes_back_with_an_answer_or_an_error),
        DRIVE_TEST(the_schema_describes_the_game),
        DRIVE_TEST(a_step_gives_the_tick_and_the_hash),
        DRIVE_TEST(input_lasts_one_tick_and_a_bot_gives_it_in_each),
        DRIVE_TEST(the_random_bot_issues_commands),
        DRIVE_TEST(a_step_gives_the_results_and_cues_of_all_its_ticks),
        DRIVE_TEST(a_tick_that_runs_again_gives_its_cues_again),
        DRIVE_TEST(a_step_ends_where_the_game_does),
        DRIVE_TEST(a_step_ends_where_an_invariant_breaks),
        DRIVE_TEST(a_faulted_world_can_be_asked_and_restored),
        DRIVE_TEST(a_query_filters_and_pages),
        DRIVE_TEST(get_gives_an_actor_as_a_scene_would),
        DRIVE_TEST(set_patches_and_calls_the_hook_once),
        DRIVE_TEST(set_reaches_transforms_markers_and_resources),
        DRIVE_TEST(large_integers_are_exact),
        DRIVE_TEST(a_fork_goes_its_own_way),
        DRIVE_TEST(a_released_number_is_not_given_out_again),
        DRIVE_TEST(a_client_that_releases_stays_the_same_size),
        DRIVE_TEST(why_gives_the_chain_behind_a_death),
        DRIVE_TEST(why_gives_the_last_change_of_a_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
