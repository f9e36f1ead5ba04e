// Game commands that are issued by name, with JSON for their arguments.
#include "game.h"

RP_COMMAND(Give, RP_FIELD(rp_actor, to), RP_FIELD(int64_t, amount, .range = {1, 1e18}),
           RP_FIELD(rp_string, note, .text = "no note"), RP_BOUNDED(rp_actor, witnesses, 2),
           RP_FIELD(int32_t, cache, .transient = true));
RP_COMMAND(Wave);

static Give given;
static char given_note[64];

static rp_status give(const Give *arguments, rp_world *world, uint32_t player) {
    (void)player;
    given = *arguments;
    snprintf(given_note, sizeof given_note, "%s", rp_string_text(world, arguments->note));
    return RP_OK;
}

static rp_status wave(const Wave *arguments, rp_world *world, uint32_t player) {
    (void)arguments;
    return rp_issue_json(world, player, "wave", NULL);
}

RP_DEFINE_COMMAND(Give, .name = "give", .defaults = {.amount = 5}, .run = give);
RP_DEFINE_COMMAND(Wave, .name = "wave", .run = wave);

static void assert_not_issued(rp_world *world, const char *command, const char *arguments,
                              rp_status status, const char *part) {
    uint64_t hash = rp_world_hash(world), strings = rp_world_get_stats(world).strings;
    assert_int_equal(rp_issue_json(world, 0, command, arguments), status);
    assert_contains(rp_world_error(world), part);
    assert_int_equal(rp_world_hash(world), hash);
    assert_int_equal(rp_world_get_stats(world).strings, strings);
}

static void json_gives_the_same_command_as_the_typed_call(void **state) {
    rp_world *world = *state;
    load(world, "{'actors': [{'id': 'hero'}]}");
    rp_actor hero = rp_find(world, "hero"), other = rp_spawn_empty(world);
    rp_world *twin = rp_world_fork(world);

    assert_int_equal(rp_issue_json(world, 3, "give",
                                   "{\"to\": \"hero\", \"amount\": 9007199254740993, // Exact.\n"
                                   " \"note\": \"for you\", \"witnesses\": [\"e_cs0x0\", null],}"),
                     RP_OK);
    rp_issue(twin, 3, Give,
             (Give){hero, 9007199254740993, rp_string_intern(twin, "for you"), {2, {other}}, 0});

    assert_int_equal(rp_world_hash(world), rp_world_hash(twin));
    rp_world_step(world);
    assert_int_equal(given.amount, 9007199254740993);
    assert_string_equal(given_note, "for you");
    assert_int_equal(rp_world_result(world, 0)->player, 3);
    rp_world_destroy(twin);
}

static void what_is_left_out_keeps_its_default(void **state) {
    const char *texts[] = {NULL, "", "null", "{}", "{\"to\": null}"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        given.amount = 0;
        assert_int_equal(rp_issue_json(*state, 0, "give", texts[i]), RP_OK);
        rp_world_step(*state);
        assert_int_equal(given.amount, 5);
        assert_string_equal(given_note, "no note");
    }
}

static void an_unknown_command_gets_the_nearest_name(void **state) {
    assert_not_issued(*state, "giv", "{}", RP_UNKNOWN_COMMAND,
                      "there is no command 'giv'; did you mean 'give'?");
    assert_not_issued(*state, "spin", "{}", RP_UNKNOWN_COMMAND, "there is no command 'spin'");
    assert_not_issued(*state, NULL, "{}", RP_UNKNOWN_COMMAND, "there is no command ''");
}

static void every_error_is_reported_with_its_place(void **state) {
    load(*state, "{'actors': [{'id': 'hero'}]}");
    assert_not_issued(
        *state, "give",
        "{\"note\": \"never kept\", \"to\": \"heor\", \"amont\": 1,\n\"amount\": 0, \"cache\": 1}",
        RP_BAD_INPUT,
        "arguments:1:30: command 'give': field 'to' refers to 'heor', but no actor has that id; "
        "did you mean 'hero'?\n"
        "arguments:1:38: command 'give' has no field 'amont'; did you mean 'amount'?\n"
        "arguments:2:11: command 'give': field 'amount' is out of range: 0 is not from 1 to ");
    assert_contains(rp_world_error(*state), "'cache' is transient, so JSON cannot give it");
}

static void malformed_arguments_are_refused(void **state) {
    assert_not_issued(*state, "give", "{\"amount\": ", RP_BAD_INPUT, "arguments:1:12: ");
    assert_not_issued(*state, "give", "[1]", RP_BAD_INPUT, "must be an object, not a list");
    assert_not_issued(*state, "give", "{\"to\": 3}", RP_BAD_INPUT, "must be an actor's id");
    assert_not_issued(*state, "give", "{\"amount\": 1, \"amount\": 2}", RP_BAD_INPUT, "duplicate");
    assert_not_issued(*state, "wave", "{\"high\": true}", RP_BAD_INPUT, "has no field 'high'");
}

static void a_dead_actors_id_is_refused_with_the_nearest_living_one(void **state) {
    rp_actor actors[30];
    rp_actor_spawn_many(*state, NULL, 30, actors);
    rp_despawn(*state, actors[3]);
    assert_not_issued(*state, "give", "{\"to\": \"e_cs0x3\"}", RP_BAD_INPUT, "no actor has");
    assert_not_issued(*state, "give", "{\"to\": \"e_cs0y17\"}", RP_BAD_INPUT, "mean 'e_cs0x17'?");
}

static void only_the_host_issues_and_only_for_a_player(void **state) {
    assert_int_equal(rp_issue_json(*state, RP_MAX_PLAYERS, "wave", NULL), RP_OUT_OF_BOUNDS);
    assert_int_equal(rp_issue_json(*state, 0, "wave", "{}"), RP_OK);
    rp_world_step(*state);
    assert_int_equal(rp_world_result(*state, 0)->status, RP_NOT_ALLOWED);
    assert_null(rp_world_result(*state, 1));
}

static void *allocate_a_few(void *context, size_t size_bytes, size_t alignment) {
    int *left = context;
    (void)alignment;
    return (*left)-- == 0 ? NULL : aligned_alloc(64, (size_bytes + 63) / 64 * 64);
}

static void release(void *context, void *memory, size_t size_bytes) {
    (void)context;
    (void)size_bytes;
    free(memory);
}

static void running_out_of_memory_issues_nothing(void **state) {
    (void)state;
    int left = -1, failures = 0;
    rp_allocator allocator = {.allocate = allocate_a_few, .release = release, .context = &left};
    for (bool failed = true; failed; failures += failed) {
        rp_world *world = create_world(&(rp_world_options){.allocator = allocator});
        uint64_t hash = rp_world_hash(world);
        left = failures;
        rp_status status = rp_issue_json(world, 0, "give", "{\"note\": \"new\"}");
        failed = left < 0;
        left = -1;
        // Some memory is only wanted for speed.
        assert_true(status == RP_OK || (failed && status == RP_OUT_OF_MEMORY));
        assert_int_equal(rp_world_hash(world) == hash, status != RP_OK);
        rp_world_destroy(world);
    }
    assert_true(failures > 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(json_gives_the_same_command_as_the_typed_call),
        WORLD_TEST(what_is_left_out_keeps_its_default),
        WORLD_TEST(an_unknown_command_gets_the_nearest_name),
        WORLD_TEST(every_error_is_reported_with_its_place),
        WORLD_TEST(malformed_arguments_are_refused),
        WORLD_TEST(a_dead_actors_id_is_refused_with_the_nearest_living_one),
        WORLD_TEST(only_the_host_issues_and_only_for_a_player),
        cmocka_unit_test(running_out_of_memory_issues_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
