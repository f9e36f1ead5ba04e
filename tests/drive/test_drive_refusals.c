// Bad requests, and a lack of memory: each gets an error, and the world lives on.
#include "support.h"

#define GET "{'request': 'get', 'actor': 'arthur', 'component': 'knight', "
#define SET "{'request': 'set', 'actor': 'arthur', 'component': 'knight', "

static void a_bad_request_says_where_and_why(UNUSED void **state) {
    static const char *const cases[][3] = {
        {"", "bad_json", "expected an object"},
        {"{'request': 'step'", "bad_json", "request:1:19: the text ends too early"},
        {"{'request': 'step'} {'request': 'step'}", "bad_json", "request:1:21: "},
        {"{'request': 'step', 'ticks': 1, 'ticks': 2}", "bad_json", "duplicate key"},
        {"{'request': 'st\xe9p'}", "bad_json", "byte 16, which is 0xE9"},
        {"{'request': 'step'}\xe2\x82", "bad_json", "byte 20"},
        {"['step']", "bad_request", "a request is an object"},
        {"{'request': 3}", "bad_request", "request:1:13: a request is an object"},
        {"{'request': 'setp'}", "unknown_request", "1:13: there is no request 'setp'; did you"},
        {"{'request': 'warp', 'protocol': 2}", "newer_protocol", "up to 1"},
        {"{'request': 'step', 'protocol': 0}", "bad_request", "from 1 up, not 0"},
        {"{'request': 'step', 'id': [1]}", "bad_request", "'id' must be"},
        {"{'request': 'step', 'id': NaN}", "bad_request", "'id' must be"},
        {"{'request': 'step', 'tick': 2}", "bad_request",
         "1:21: 'step' has no member 'tick'; did you mean 'ticks'?"},
        {"{'request': 'step', 'ticks': 1.5}", "bad_request", "from 1 to 1000000, not 1.5"},
        {"{'request': 'step', 'bot': true}", "bad_request", "must be text in quotes"},
        {"{'request': 'step', 'bot': 'mine'}", "bad_request", "'game', 'random' or 'none'"},
        {"{'request': 'step', 'world': 3}", "not_found", "there is no world 3"},
        {"{'request': 'chronicle', 'on': 1}", "bad_request", "must be true or false"},
        {"{'request': 'input'}", "bad_request", "needs the member 'value'"},
        {"{'request': 'input', 'value': {}, 'player': 64}", "bad_request", "from 0 to 63"},
        {"{'request': 'input', 'value': {'pase': 1}}", "bad_value", "did you mean 'pace'?"},
        {"{'request': 'command', 'command': null}", "bad_request", "not null"},
        {"{'request': 'command', 'command': 'strik'}", "not_found", "did you mean 'strike'?"},
        {"{'request': 'command', 'command': 'strike', 'arguments': {'target': 'artur'}}",
         "bad_value", "did you mean 'arthur'?"},
        {"{'request': 'query', 'with': 'knight'}", "bad_request", "a list of names"},
        {"{'request': 'query', 'with': [1]}", "bad_request", "names in quotes"},
        {"{'request': 'query', 'read': ['realm']}", "not_found", "resource"},
        {"{'request': 'query', 'type': 'ryder'}", "not_found", "did you mean 'rider'?"},
        {"{'request': 'get'}", "bad_request", "either 'actor' or 'resource'"},
        {"{'request': 'get', 'actor': 'artur'}", "not_found", "did you mean 'arthur'?"},
        {"{'request': 'get', 'actor': ''}", "not_found", "no actor has the id"},
        {"{'request': 'get', 'actor': 'arthur', 'field': 'hp'}", "bad_request", "'component'"},
        {"{'request': 'get', 'resource': 'realm', 'component': 'x'}", "bad_request", "not both"},
        {"{'request': 'get', 'actor': 'torch', 'component': 'lamp', 'field': 'handle'}",
         "not_allowed", "native"},
        {GET "'field': 'gild'}", "not_found", "did you mean 'gold'?"},
        {GET "'field': 'scars.items[1]'}", "not_found", "past the end"},
        {"{'request': 'set', 'actor': 'torch', 'component': 'knight', 'value': {}}", "not_found",
         "actor 'torch' has no component 'knight'"},
        {SET "'value': {'gold': 5, 'motto': 'new', 'hp': 101}}", "bad_value", "from 0 to 100"},
        {SET "'value': {'gold': 5, 'state': {'walked': 1}}}", "bad_value", "the simulation"},
        {SET "'field': 'state.walked', 'value': 1}", "not_allowed", "the simulation"},
        {SET "'field': 'hp', 'value': 101}", "bad_value", "field 'hp' is out of range"},
        {SET "'field': 'aim.x', 'value': 2}", "bad_value", "from -1 to 1"},
        {SET "'field': 'scars.count', 'value': 2}", "not_allowed", "the whole list"},
        {"{'request': 'restore', 'snapshot': 1}", "not_found", "there is no snapshot 1"},
        {"{'request': 'release', 'world': 0}", "not_allowed", "only a fork"},
        {"{'request': 'diff'}", "bad_request", "either 'snapshot' or 'other_world'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (!is_refused(cases[i][0], cases[i][1], cases[i][2]))
            fail_msg("%s", cases[i][0]);
    assert_answer("{'request': 'step'}", "'tick': 1,");
}

static void requests_as_people_write_them_are_taken(UNUSED void **state) {
    assert_answer("\xef\xbb\xbf{'ticks': '2', 'request': 'step',} // two\r", "'tick': 2,");
    assert_answer("{\n'request': 'step',\n'ticks': 3.0, 'protocol': 1}", "'tick': 5,");
}

static void a_zero_byte_does_not_end_a_request(UNUSED void **state) {
    static const char request[] = "{\"request\": \"step\"}\0x";
    assert_true(has(ask_bytes(request, sizeof request - 1), "byte 20, which is 0x00"));
}

static void an_enormous_or_deep_request_is_refused(UNUSED void **state) {
    char *request = malloc(RP_DRIVE_MAX_REQUEST_BYTES + 1);
    assert_non_null(request);
    memset(request, '[', RP_DRIVE_MAX_REQUEST_BYTES + 1);
    assert_true(has(ask_bytes(request, RP_DRIVE_MAX_REQUEST_BYTES + 1), "'code': 'too_large'"));
    assert_true(has(ask_bytes(request, 100000), "'code': 'bad_json'"));
    free(request);
}

static void a_world_that_is_busy_or_recorded_refuses_a_set(UNUSED void **state) {
    rp_batch_begin(driven);
    assert_answer(SET "'field': 'hp', 'value': 1}", "'code': 'not_allowed'");
    rp_batch_end(driven);
    assert_int_equal(rp_record_begin(driven, "test_drive.replay", NULL), RP_OK);
    assert_refused(SET "'field': 'hp', 'value': 1}", "not_allowed", "record");
    assert_refused(SET "'value': {'hp': 1}}", "not_allowed", "record");
    assert_refused("{'request': 'set', 'resource': 'realm', 'value': {}}", "not_allowed", "record");
    assert_done("{'request': 'step'}");
    assert_int_equal(rp_record_end(driven), RP_OK);
    remove("test_drive.replay");
}

static const char *const tour[] = {
    "{'request': 'schema'}",
    "{'request': 'snapshot'}",
    "{'request': 'fork'}",
    "{'request': 'set', 'actor': 'arthur', 'component': 'knight', 'value': {'motto': 'onward'}}",
    "{'request': 'set', 'resource': 'realm', 'field': 'title', 'value': 'Albion'}",
    "{'request': 'set', 'actor': 'torch', 'component': 'transform', 'value': {'scale': [2, 2, 2]}}",
    "{'request': 'chronicle', 'on': true}",
    "{'request': 'input', 'value': {'pace': 2}}",
    "{'request': 'command', 'command': 'strike', 'arguments': {'target': 'mordred', 'force': 50}}",
    "{'request': 'step', 'ticks': 2}",
    "{'request': 'query', 'read': ['knight']}",
    "{'request': 'get', 'actor': 'arthur'}",
    "{'request': 'get', 'actor': 'artur'}",
    "{'request': 'why', 'actor': 'mordred'}",
    "{'request': 'why', 'actor': 'arthur', 'component': 'knight'}",
    "{'request': 'diff', 'snapshot': 1}",
    "{'request': 'diff', 'other_world': 1}",
    "{'request': 'restore', 'snapshot': 1}",
    "{'request': 'release', 'world': 1}"};

// The answer to request `last` of the tour, of whose allocations one fails unless `failing` is
// zero. Returns whether one did.
static bool take_tour(size_t last, size_t failing, char *usual, size_t capacity) {
    set_up(NULL);
    for (size_t i = 0; i < last; i++)
        ask(tour[i]);
    uint64_t hash = rp_world_hash(driven);
    heap.countdown = failing;
    const char *answer = ask(tour[last]);
    heap.countdown = 0;
    if (!failing) {
        assert_true(snprintf(usual, capacity, "%s", answer) < (int)capacity);
    } else if (strcmp(answer, usual) != 0) {
        assert_true(has(answer, "'code': 'out_of_memory'"));
        if (!strstr(tour[last], "'step'")) {
            assert_int_equal(rp_world_hash(driven), hash);
            assert_string_equal(ask(tour[last]), usual);
        }
    }
    assert_done("{'request': 'step'}");
    bool refused = heap.refused;
    assert_int_equal(tear_down(NULL), 0);
    return refused;
}

static void each_allocation_can_fail(UNUSED void **state) {
    static char usual[8192];
    for (size_t last = 0; last < sizeof tour / sizeof *tour; last++) {
        take_tour(last, 0, usual, sizeof usual);
        size_t failing = 1;
        while (take_tour(last, failing, usual, sizeof usual))
            failing++;
        assert_true(failing > 1);
    }
}

static void a_drive_may_fail_to_be_created(UNUSED void **state) {
    rp_drive_destroy(drive);
    drive = NULL;
    for (size_t failing = 1; !drive; failing++) {
        heap.countdown = failing;
        drive = rp_drive_create(driven);
    }
    heap.countdown = 0;
    assert_true(heap.refused);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DRIVE_TEST(a_bad_request_says_where_and_why),
        DRIVE_TEST(requests_as_people_write_them_are_taken),
        DRIVE_TEST(a_zero_byte_does_not_end_a_request),
        DRIVE_TEST(an_enormous_or_deep_request_is_refused),
        DRIVE_TEST(a_world_that_is_busy_or_recorded_refuses_a_set),
        cmocka_unit_test(each_allocation_can_fail),
        DRIVE_TEST(a_drive_may_fail_to_be_created),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
