// The budget and the limit on memory, which nothing in a script can get round.
#include "scripts.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void assert_runs_out(rp_sandbox *sandbox, const char *text) {
    assert_stops(sandbox, text, RP_SANDBOX_OUT_OF_BUDGET, "budget of 1000000 instructions");
    assert_returns(sandbox, "return 1", "1");
}

static void an_endless_loop_gives_its_line_and_callers(void **state) {
    rp_sandbox *sandbox = *state;
    assert_runs_out(sandbox, "local function spin()\n  while true do end\nend\nspin()");
    assert_string_equal(sandbox->error,
                        "test.lua:2: the call ran out of its budget of 1000000 instructions; is "
                        "there an endless loop?\n  called from test.lua:4");
}

static void running_out_cannot_be_caught_or_outlasted(void **state) {
    assert_runs_out(*state, "while true do pcall(function() while true do end end) end");
    assert_runs_out(*state, "return pcall(function() while true do end end)");
    assert_runs_out(*state, "local function spin() while true do end end xpcall(spin, spin)");
    assert_runs_out(*state, "return xpcall(error, function() while true do end end)");
    assert_runs_out(*state, "local function spin() while true do end end\n"
                            "local _ <close> = setmetatable({}, {__close = spin})\n"
                            "spin()");
    assert_runs_out(*state,
                    "error(setmetatable({}, {__tostring = function() while true do end end}))");
    assert_runs_out(*state, "return inside(function() while true do end end)");
    assert_runs_out(*state, "return pcall(string.rep, '', 1e15)");
}

static void ordinary_errors_can_be_caught(void **state) {
    assert_returns(*state, "return pcall(select, 2, 'a', 'b', 'c')", "true b c");
    assert_returns(*state, "return pcall(error, 'not enough memory', 0)",
                   "false not enough memory");
    assert_returns(*state, "return xpcall(select, error, 2, 'a', 'b')", "true b");
    assert_returns(*state, "return xpcall(error, string.upper, 'no')", "false NO");
}

static int64_t cost_of(rp_sandbox *sandbox, const char *text) {
    int64_t too_little = 0, enough = 1 << 16;
    assert_int_equal(run(sandbox, text, enough), RP_SANDBOX_OK);
    while (enough - too_little > 1) {
        int64_t middle = (too_little + enough) / 2;
        *(run(sandbox, text, middle) == RP_SANDBOX_OK ? &enough : &too_little) = middle;
    }
    return enough;
}

static void the_budget_counts_single_instructions(void **state) {
    assert_int_equal(
        cost_of(*state, "for i = 1, 1001 do end") - cost_of(*state, "for i = 1, 1000 do end"), 1);
}

static void the_cost_is_the_same_whatever_ran_before(void **state) {
    const char *text = "local t, meta = {}, {__index = {}}\n"
                       "for i = 1, 60 do t[('k'):rep(50) .. i] = setmetatable({i}, meta) end\n"
                       "for k, v in pairs(t) do v.x = v.y or k:gsub('%d', '%0%0') end\n"
                       "for k in next, t do t[k] = nil end\n"
                       "return pcall(function() return unknown end)";
    int64_t cost = cost_of(*state, text);
    for (int i = 0; i < 8; i++) {
        void *other;
        assert_int_equal(open_sandbox(&other), 0);
        run(other, "local t = {} for i = 1, 1e9 do t[i] = next({a = 1, b = 2}, 'a') .. i end",
            1000 * i);
        assert_int_equal(run(other, text, cost - 1), RP_SANDBOX_OUT_OF_BUDGET);
        assert_int_equal(run(other, text, cost), RP_SANDBOX_OK);
        close_sandbox(&other);
    }
}

static void a_function_that_would_take_for_ever_is_stopped(void **state) {
    assert_runs_out(*state, "return ('a'):rep(50):find(('a*'):rep(50) .. 'b')");
    assert_runs_out(*state, "return ('a'):rep(50):gsub(('.-'):rep(50) .. 'b', '')");
    assert_runs_out(*state, "return ('('):rep(1e6):match('%b()')");
    assert_runs_out(*state, "return ('a'):rep(1e6):find(('a'):rep(5e5) .. 'b', 1, true)");
    assert_runs_out(*state, "return table.move({}, 1, 1e15, 2)");
    assert_runs_out(*state, "local t = {} return setmetatable(t, {__call = t})()");
#define LIAR "local t = setmetatable({}, {__len = function() return 1e15 end, __index = type}) "
    assert_runs_out(*state, LIAR "getmetatable(t).__newindex = type table.insert(t, 1, 1)");
    assert_runs_out(*state, LIAR "table.sort(t)");
    assert_runs_out(*state, LIAR "return table.concat(t)");
    assert_runs_out(*state, LIAR "getmetatable(t).__newindex = type table.remove(t, 1)");
}

// A thousand rounds of any of these are a few thousand instructions, and would fit if they were
// free.
static void work_on_large_values_is_charged(void **state) {
    static const char *const steps[] = {"_ = a == b",
                                        "_ = a < b",
                                        "_ = a .. b",
                                        "_ = keyed[b]",
                                        "rawget(keyed, b)",
                                        "rawset(keyed, b, 1)",
                                        "_ = zeros + 0",
                                        "tonumber(zeros, 2)",
                                        "a:upper()",
                                        "a:lower()",
                                        "a:reverse()",
                                        "a:sub(2)",
                                        "a:rep(2)",
                                        "a:byte(1, 5000)",
                                        "a:find('b', 1, true)",
                                        "a:gsub('^a', '')",
                                        "('%.1s'):format(a)",
                                        "('c50000'):pack('')",
                                        "('c50000'):unpack(a)",
                                        "pcall(string.unpack, 'z', a)",
                                        "utf8.len(a)",
                                        "utf8.offset(a, 40000)",
                                        "utf8.codepoint(a, 1, 5000)",
                                        "utf8.codes('')(stray, 0)",
                                        "table.concat {a}",
                                        "table.concat({1, 2}, a)",
                                        "table.unpack(list)",
                                        "table.sort(list)",
                                        "next(list)",
                                        "pairs(list)",
                                        "select('#', ...)",
                                        "_ = chain.x"};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        char text[600];
        for (int rounds = 1; rounds <= 1000; rounds += 999) {
            snprintf(text, sizeof text,
                     "local a, b, zeros = ('a'):rep(5e4), ('a'):rep(5e4), ('0'):rep(5e4)\n"
                     "local stray, keyed, list, chain, _ = ('\\x80'):rep(5e4), {[a] = 1}, "
                     "{a:byte(1, 5000)}, {}\n"
                     "for i = 1, 1500 do chain = setmetatable({}, {__index = chain}) end\n"
                     "(function(...) for i = 1, %d do %s end end)(a:byte(1, 5000))",
                     rounds, steps[i]);
            if (run(*state, text, BUDGET) !=
                (rounds == 1 ? RP_SANDBOX_OK : RP_SANDBOX_OUT_OF_BUDGET))
                fail_msg("%d of %s: %s", rounds, steps[i], ((rp_sandbox *)*state)->error);
        }
    }
}

static void returning_many_values_through_many_calls_is_charged(void **state) {
    assert_runs_out(*state, "local function f(n)\n"
                            "  if n == 0 then return table.unpack({}, 1, 1e4) end\n"
                            "  return 1, f(n - 1)\n"
                            "end\n"
                            "f(1000)");
}

static void endless_recursion_is_an_error_at_one_depth(void **state) {
    rp_sandbox *sandbox = *state;
    const char *text =
        "local depth = 0 local function f() depth = depth + 1 f() end pcall(f) return depth";
    assert_returns(sandbox, text, "9997");
    assert_fails(sandbox, "local function f()\n  f()\nend\nf()", "overflow");
    assert_string_equal(
        sandbox->error,
        "test.lua:2: stack overflow: calls are nested 10000 deep\n  called from test.lua:2\n  ...");
    assert_returns(sandbox, text, "9997");
    assert_fails(sandbox, "local function f() ('x'):gsub('.', f) end f()", "stack overflow");
}

static void runaway_memory_gives_its_line_and_cannot_be_caught(void **state) {
    static const char *const texts[] = {
        "local t\npcall(function() while true do\nt = {t}\nend end)",
        "\n\npcall(string.rep, 'x', 1e6)", "\n\npcall(table.unpack, {}, 1, 1e5)",
        "local _ <close> = setmetatable({}, {__close = function() error('mine') end})\nlocal s = "
        "'x'\nwhile true do s = s .. s end",
        "\n\nlocal function f() local a, b, c, d, e, g, h, i, j, k, l, m, n, o, p, q f() end "
        "pcall(f)"};
    rp_sandbox *sandbox = *state;
    sandbox->max_bytes = 500000;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        assert_stops(sandbox, texts[i], RP_SANDBOX_OUT_OF_MEMORY,
                     "test.lua:3: out of memory: scripts may use up to 500000 bytes; "
                     "`memory_limit_mb` in Game raises that");
        assert_returns(sandbox, "return #('x'):rep(1e5)", "100000");
    }
}

static void garbage_does_not_count_against_the_limit(void **state) {
    rp_sandbox *sandbox = *state;
    sandbox->max_bytes = 200000;
    assert_returns(sandbox, "for i = 1, 1e5 do local _ = {i} end", "");
}

static void scanning_or_rebuilding_a_large_table_for_ever_is_stopped(void **state) {
    rp_sandbox *sandbox = *state;
    sandbox->max_bytes = 2 << 20;
#define LARGE "local t = {} for i = 1, 3e4 do t[i] = i end "
    assert_stops(sandbox, LARGE "t[0] = 1 for i = 1, 1e9 do t[-i] = 1 t[-i] = nil end",
                 RP_SANDBOX_OUT_OF_MEMORY, "over and over");
    assert_stops(sandbox, LARGE "for i = 1, 3e4 do t[i] = nil end while not next(t) do end",
                 RP_SANDBOX_OUT_OF_MEMORY, "over and over");
}

// In one chain, these keys would take many seconds.
static void float_keys_that_lie_close_together_are_quick(void **state) {
    clock_t start = clock();
    assert_returns(
        *state, "local t = {} for i = 1, 1e5 do t[1 + i * 2^-52] = i end return t[1 + 2^-51]", "2");
    assert_true(clock() - start < 3 * CLOCKS_PER_SEC);
}

typedef struct rationing {
    int left, failures;
    size_t held_bytes;
} rationing;

static void *allocate_rationed(void *context, size_t size_bytes, size_t alignment) {
    (void)alignment;
    rationing *ration = context;
    if (ration->left-- <= 0 && ration->failures-- > 0)
        return NULL;
    ration->held_bytes += size_bytes;
    return malloc(size_bytes);
}

static void release_rationed(void *context, void *memory, size_t size_bytes) {
    ((rationing *)context)->held_bytes -= size_bytes;
    free(memory);
}

// Lua tries again after a failure, so one, two and endless failures take different paths.
static void any_allocation_may_fail(void **state) {
    (void)state;
    const char *text =
        "local t = {}\n"
        "for i = 1, 40 do t['k' .. i] = i end\n"
        "local list = {}\n"
        "for k in next, t do list[#list + 1] = k end\n"
        "for word in ('a b'):gmatch(('%s*'):rep(12) .. '%a') do list[#list + 1] = word end\n"
        "table.sort(list)\n"
        "local _, why = pcall(function() return unknown end)\n"
        "return #table.concat(list):rep(20):gsub('k', 'kk'), #why, select('#', table.unpack({}, 1, "
        "200))";
    static const int failures[] = {1, 2, INT32_MAX};
    for (size_t i = 0; i < sizeof failures / sizeof *failures; i++) {
        for (int allowed = 0, left = -1; left < 0; allowed++) {
            rationing ration = {allowed, failures[i], 0};
            rp_sandbox sandbox = {.allocator = {allocate_rationed, release_rationed, &ration},
                                  .max_bytes = MAX_BYTES};
            if (rp_sandbox_open(&sandbox)) {
                if (run(&sandbox, text, BUDGET) != RP_SANDBOX_OUT_OF_MEMORY)
                    assert_string_equal(returned, "3080 36 200");
                else
                    assert_null(strstr(sandbox.error, "memory_limit_mb"));
                left = ration.left;
                ration.failures = 0;
                assert_returns(&sandbox, text, "3080 36 200");
            }
            rp_sandbox_close(&sandbox);
            assert_int_equal(ration.held_bytes, 0);
        }
    }
}

static void a_call_allocates_nothing(void **state) {
    rp_sandbox *sandbox = *state;
    assert_int_equal(luaL_loadstring(sandbox->lua, "return math.sin(1) + #'x'"), LUA_OK);
    uint64_t before = 0;
    for (int i = 0; i < 3; i++) {
        before = sandbox->allocations;
        lua_pushvalue(sandbox->lua, 1);
        assert_int_equal(rp_sandbox_call(sandbox, 0, 0, BUDGET), RP_SANDBOX_OK);
    }
    assert_int_equal(sandbox->allocations, before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(an_endless_loop_gives_its_line_and_callers),
        SANDBOX_TEST(running_out_cannot_be_caught_or_outlasted),
        SANDBOX_TEST(ordinary_errors_can_be_caught),
        SANDBOX_TEST(the_budget_counts_single_instructions),
        SANDBOX_TEST(the_cost_is_the_same_whatever_ran_before),
        SANDBOX_TEST(a_function_that_would_take_for_ever_is_stopped),
        SANDBOX_TEST(work_on_large_values_is_charged),
        SANDBOX_TEST(returning_many_values_through_many_calls_is_charged),
        SANDBOX_TEST(endless_recursion_is_an_error_at_one_depth),
        SANDBOX_TEST(runaway_memory_gives_its_line_and_cannot_be_caught),
        SANDBOX_TEST(garbage_does_not_count_against_the_limit),
        SANDBOX_TEST(scanning_or_rebuilding_a_large_table_for_ever_is_stopped),
        SANDBOX_TEST(float_keys_that_lie_close_together_are_quick),
        SANDBOX_TEST(any_allocation_may_fail),
        SANDBOX_TEST(a_call_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
