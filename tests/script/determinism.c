// No result depends on the process, the locale, or what a world's Lua machine has run before.
#define _XOPEN_SOURCE 700
#include "scripts.h"

#include <inttypes.h>
#include <locale.h>

static const char medley[] =
    "Component { name = 'c', fields = { text = '', n = 0 }, update = function(self, me)\n"
    "  local by_name, by_actor, list, words = {}, {}, {}, {}\n"
    "  for actor, c in Actors.each 'c' do\n"
    "    by_name[actor.id .. c.n], by_actor[actor] = actor, math.random(3)\n"
    "  end\n"
    "  for name in pairs(by_name) do words[#words + 1] = name end\n"
    "  for actor, rank in pairs(by_actor) do list[#list + 1] = { actor, rank } end\n"
    "  table.sort(list, function(a, b) return a[2] < b[2] end)\n"
    "  for _, entry in ipairs(list) do words[#words + 1] = tostring(entry[1]) end\n"
    "  local x = math.random() ^ 1.5\n"
    "  local _, why = pcall(function() self.n = x end)\n"
    "  self.text = ('%s %.3f %s %s %s %s %s'):format(table.concat(words), x, x, vec2(x, 0.5),\n"
    "    {}, self, why)\n"
    "  self.n = math.floor(tonumber(tostring(x)) * 1000)\n"
    "end }\n"
    "Game { setup = function() for _ = 1, 9 do Actors.spawn(nil, { c = {} }) end end }";

static uint64_t hash_of_medley(void) {
    rp_game *game = game_of(medley);
    rp_world *world = rp_world_create(game, NULL, NULL);
    bool failed = rp_world_setup(world) || rp_world_step(world) || rp_world_step(world);
    uint64_t hash = failed ? 0 : rp_world_hash(world);
    rp_world_destroy(world);
    rp_game_destroy(game);
    return hash;
}

int print_hash(const char *locale) {
    if (locale && !setlocale(LC_ALL, locale))
        return 1;
    printf("%016" PRIx64 " %.1f", hash_of_medley(), 0.5);
    return 0;
}

static void expect_from_process(const char *environment, const char *locale, const char *half) {
    static uint64_t hash;
    char command[1024], line[64] = "", wanted[64];
    hash = hash ? hash : hash_of_medley();
    assert_int_not_equal(hash, 0);
    (void)snprintf(wanted, sizeof wanted, "%016" PRIx64 " %s", hash, half);
    // The search for leaks takes longer than the run, and this process makes it for the same game.
    (void)snprintf(command, sizeof command, "ASAN_OPTIONS=detect_leaks=0 %s '%s' " PRINT_HASH " %s",
                   environment, program_path, locale);
    FILE *output = popen(command, "r");
    assert_non_null(fgets(line, sizeof line, output));
    assert_int_equal(pclose(output), 0);
    assert_string_equal(line, wanted);
}

static void twenty_processes_give_one_hash(void **state UNUSED) {
    for (int i = 0; i < 20; i++)
        expect_from_process("", "", "0.5");
}

static void so_does_one_with_a_decimal_comma(void **state UNUSED) {
    folder root = make_folder();
    char text[200];
    (void)snprintf(text, sizeof text, "localedef -i de_DE -f ISO-8859-1 %s/comma 2>/dev/null",
                   root.path);
    bool made = system(text) == 0;
    (void)snprintf(text, sizeof text, "LOCPATH=%s", root.path);
    if (made)
        expect_from_process(text, "comma", "0,5");
    remove_folder(&root);
    if (!made)
        skip();
}

// The first finding of two checked steps, or "".
static const char *finding_of(void **state, const char *script) {
    static char text[2048];
    end_world(state);
    rp_checker *checker = rp_checker_create(scripted(state, script), NULL);
    text[0] = '\0';
    for (int i = 0; i < 2 && !*text; i++) {
        rp_status status = rp_checker_step(checker);
        if (status == RP_CHECK_FAILED)
            rp_finding_print(rp_checker_finding(checker, 0), text, sizeof text);
        else
            assert_done(*state, status);
    }
    rp_checker_destroy(checker);
    return text;
}

static void the_checker_passes_a_script_that_keeps_its_state_in_fields(void **state) {
    assert_string_equal(finding_of(state, medley), "");
}

#define EACH_TICK(change) "\nlocal U = Subsystem { name = 'u' } function U.update() " change " end"

static void the_checker_names_the_variable_that_a_script_has_changed(void **state) {
    static const char *const cases[][2] = {
        {"local count = 0" EACH_TICK("count = count + 1"), "scripts/game.lua: count is 1, not 0"},
        {"local x = 0.1" EACH_TICK("x = x + 2^-55"), "scripts/game.lua: x is 0.10000000000000003"},
        {"local t = { a = { 5 } }" EACH_TICK("t.a[1] = nil"), "t.a[1] is nil, not 5"},
        {"local seen = {}" EACH_TICK("seen[{}] = true"), "seen (its keys that are objects) is 1"},
        {"local kept" EACH_TICK("kept = Resources.purse"), "kept is purse, not nil"},
        {"local function f() end\nlocal function g() end\nlocal mode = f" EACH_TICK("mode = g"),
         "mode is the function at scripts/game.lua:2, not the function at scripts/game.lua:1"},
        {EACH_TICK("U.count = 1"), "U.count is 1, not nil"},
        {EACH_TICK("require('helpers').hits = 'x'"),
         "scripts/helpers.lua: (module).hits is \"x\""}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_mentions(finding_of(state, cases[i][0]), "tick 1: state in a script's own",
                        cases[i][1]);
}

// A first tick fills every cache. The second must go the same way in a machine that has none.
static void expect_the_same_when_cold(void **state, const char *body) {
    char script[2048], error[2048];
    (void)snprintf(script, sizeof script,
                   "local LONG = ('long'):rep(20)\n"
                   "Component { name = LONG, fields = { [LONG] = LONG,\n"
                   "  part = Field.struct { fields = { n = 0 } } } }\n"
                   "Component { name = 'c', fields = { n = 0 }, update = function(self, me)\n"
                   "  local it = me[LONG]\n"
                   "  it.part.n = #it[LONG] + Resources.purse.gold + Subsystems.test.share(4, 2) + "
                   "me.position.x\n"
                   "  for _ in next, copy(it) do it[LONG] = LONG .. Tick.number end\n"
                   "  Actors.set(me, LONG, { part = { n = Actors.count(LONG) } }) %s\n"
                   "end }\n"
                   "Game { instruction_budget = 200000,\n"
                   "  setup = function() Actors.spawn(nil, { c = {}, [LONG] = {} }) end }",
                   body);
    end_world(state);
    rp_world *warm = scripted(state, script);
    assert_done(warm, rp_world_step(warm));
    rp_world *cold = rp_world_fork(warm);
    rp_status status = rp_world_step(warm);
    (void)snprintf(error, sizeof error, "%s", status ? rp_world_error(warm) : "");
    assert_int_equal(rp_world_step(cold), status);
    assert_string_equal(status ? rp_world_error(cold) : "", error);
    rp_actor actor = rp_find_next(warm, RP_NULL_ACTOR);
    assert_true(integer_of(warm, actor, "c", "n") > 0);
    assert_int_equal(integer_of(cold, actor, "c", "n"), integer_of(warm, actor, "c", "n"));
    rp_world_destroy(cold);
}

static void the_budget_trips_at_the_same_instruction_in_a_new_machine(void **state) {
    // Each turn of the loop takes a few instructions, so each remainder is tried.
    for (int pad = 0; pad < 4; pad++) {
        char body[200];
        (void)snprintf(body, sizeof body,
                       "for _ = 1, %d do end\n"
                       "if Tick.number == 2 then for i = 1, 1 << 40 do self.n = i end end",
                       pad);
        expect_the_same_when_cold(state, body);
    }
}

static void calls_nest_to_the_same_depth_in_a_new_machine(void **state) {
    expect_the_same_when_cold(state,
                              "local function dive(n) self.n = n dive(n + 1) end pcall(dive, 1)");
    expect_the_same_when_cold(state,
                              "local function dive(n) self.n = n pcall(dive, n + 1) end dive(1)");
}

static const char dice[] =
    "local function roll() return math.random(1 << 40) end\n"
    "Component { name = 'c', fields = { greedy = false, first = 0 },\n"
    "  fixed_update = function() note(roll()) end, late_update = function() note(roll()) end,\n"
    "  on_message = function() note(roll()) end,\n"
    "  update = function(self, me)\n"
    "    self.first = roll() note(self.first) note(roll())\n"
    "    if self.greedy then roll() end\n"
    "    Messages.send(me, 'ping') Messages.send(me, 'ping')\n"
    "  end }";

static void no_two_draws_of_a_run_are_the_same(void **state) {
    rp_game *game = game_of(dice);
    for (uint64_t seed = 0; seed < 2; seed++, end_world(state)) {
        rp_world *world = world_of(state, game, (rp_world_options){.seed = seed});
        spawn_with(world, "c");
        spawn_with(world, "c");
        for (int i = 0; i < 2; i++)
            assert_done(world, rp_world_step_by(world, RP_TIME_PER_SECOND / 30));
    }
    rp_game_destroy(game);
    long long draws[2 * 2 * 2 * 7];
    char *text = (char *)take_notes();
    for (size_t i = 0; i < sizeof draws / sizeof *draws; i++) {
        assert_true(draws[i] = strtoll(text, &text, 10));
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(draws[i], draws[j]);
    }
}

static void a_draw_in_one_actors_update_shifts_no_others(void **state) {
    rp_world *world = scripted(state, dice);
    rp_actor first = spawn_with(world, "c"), second = spawn_with(world, "c");
    rp_world *fork = rp_world_fork(world);
    assert_done(fork, rp_set_field_by_name(fork, first, "c", "greedy", RP_TYPE(bool), &(bool){true},
                                           sizeof(bool)));
    step_times(world, 1);
    step_times(fork, 1);
    assert_int_equal(integer_of(fork, second, "c", "first"),
                     integer_of(world, second, "c", "first"));
    rp_world_destroy(fork);
}

int test_determinism(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(twenty_processes_give_one_hash),
        BARE_TEST(so_does_one_with_a_decimal_comma),
        BARE_TEST(the_checker_passes_a_script_that_keeps_its_state_in_fields),
        BARE_TEST(the_checker_names_the_variable_that_a_script_has_changed),
        BARE_TEST(the_budget_trips_at_the_same_instruction_in_a_new_machine),
        BARE_TEST(calls_nest_to_the_same_depth_in_a_new_machine),
        BARE_TEST(no_two_draws_of_a_run_are_the_same),
        BARE_TEST(a_draw_in_one_actors_update_shifts_no_others)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
