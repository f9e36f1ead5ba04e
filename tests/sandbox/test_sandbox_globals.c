// What scripts can read, and that they can change none of it.
#include "scripts.h"

static void writing_a_global_says_where_state_belongs(void **state) {
    assert_fails(*state, "\nscore = 1",
                 "test.lua:2: cannot write the global \"score\": lasting state belongs in a "
                 "declared field; for anything else use `local`");
    assert_fails(*state, "print = nil", "cannot write the global \"print\"");
    assert_fails(*state, "function helper() end", "use `local`");
    assert_fails(*state, "rawset(_G, 'score', 1)", "declared field");
}

static void library_tables_cannot_be_written(void **state) {
    assert_fails(*state, "math.pi = 3", "cannot write math.pi");
    assert_fails(*state, "rawset(string, 'x', 3)", "cannot write string.x");
    assert_fails(*state, "table.insert(table, 1)", "cannot write table.1");
    assert_fails(*state, "table.sort(frozen {2, 1})", "cannot write Things.1");
    assert_fails(*state, "select(2, pairs(utf8)).x = 1", "cannot write utf8.x");
}

static void an_unknown_name_gives_the_nearest(void **state) {
    assert_fails(*state, "return pritn", "unknown global \"pritn\"; did you mean \"print\"?");
    assert_fails(*state, "return math.flor", "math has no \"flor\"; did you mean \"floor\"?");
    assert_fails(*state, "return ('x'):uper()", "did you mean \"upper\"?");
    assert_fails(*state, "return frozen {ex = 1, dx = 1, cx = 1, bx = 1, ax = 1, fx = 1}.zx",
                 "did you mean \"ax\"?");
    assert_returns(*state, "return rawget(_G, 'nothing'), rawget(math, 'huge')", "nil inf");
}

static void what_is_withheld_says_why(void **state) {
    assert_fails(*state, "return os.time()", "scripts have no os: the clock");
    assert_fails(*state, "return coroutine", "rolled back");
    assert_fails(*state, "math.randomseed(1)", "the world's seed");
    assert_fails(*state, "unpack({})", "use table.unpack");
    assert_fails(*state, "return ('').dump", "bytecode");
    assert_returns(*state,
                   "for name in ('io debug load loadfile dofile package collectgarbage "
                   "warn'):gmatch('%a+') do\n"
                   "  local _, why = pcall(function() return _G[name] end)\n"
                   "  assert(why:find('scripts have no ' .. name .. ': '), why)\n"
                   "end",
                   "");
}

static void the_metatables_of_the_host_are_out_of_reach(void **state) {
    assert_returns(
        *state,
        "return getmetatable(''), getmetatable(userdata()), getmetatable(_G), getmetatable(math)",
        "nil nil false false");
    assert_fails(*state, "setmetatable(_G, nil)", "protected");
    assert_fails(*state, "setmetatable(userdata(), {})", "table expected");
    assert_returns(*state, "local meta = {} return getmetatable(setmetatable({}, meta)) == meta",
                   "true");
}

static void a_frozen_table_reads_as_the_original_does(void **state) {
    assert_returns(*state,
                   "local list, sum = frozen {1, 2, 3}, 0\n"
                   "for _, v in ipairs(list) do sum = sum + v end\n"
                   "return sum, #list, table.concat(list), frozen(list) == list",
                   "6 3 123 true");
    assert_returns(*state,
                   "local t = frozen(setmetatable({}, {__index = {x = 1}, __call = function() "
                   "return 2 end}))\n"
                   "return t.x, t(), (pcall(function() return t.y end))",
                   "1 2 false");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(writing_a_global_says_where_state_belongs),
        SANDBOX_TEST(library_tables_cannot_be_written),
        SANDBOX_TEST(an_unknown_name_gives_the_nearest),
        SANDBOX_TEST(what_is_withheld_says_why),
        SANDBOX_TEST(the_metatables_of_the_host_are_out_of_reach),
        SANDBOX_TEST(a_frozen_table_reads_as_the_original_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
