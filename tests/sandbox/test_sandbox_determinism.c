// What would differ between runs of plain Lua, and does not in the sandbox.
#define _XOPEN_SOURCE 700
#include "scripts.h"

#include <reprise/math.h>

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define BOTH_WALKS(table)                                                                          \
    "local t, a, b = " table ", {}, {} "                                                           \
    "for k, v in pairs(t) do a[#a + 1] = v end "                                                   \
    "for k, v in next, t do b[#b + 1] = v end "                                                    \
    "assert(table.concat(a) == table.concat(b)) return table.concat(a)"

static void keys_come_as_booleans_numbers_strings_and_actors(void **state) {
    assert_returns(*state,
                   BOTH_WALKS("{[actor(2, 0)] = 'm', [actor(1, 7)] = 'l', [actor(1, 2)] = 'k', "
                              "['\\xe9'] = 'j', ['a\\0b'] = 'i', a = 'h', B = 'g', [10] = 'f', "
                              "[2.5] = 'e', [2] = 'd', [-0.5] = 'c', [true] = 'b', [false] = 'a'}"),
                   "abcdefghijklm");
    assert_returns(
        *state,
        BOTH_WALKS(
            "{[1/0] = 5, [2^63] = 4, [math.maxinteger] = 3, [math.mininteger] = 2, [-2^64] = 1}"),
        "12345");
    assert_returns(*state, BOTH_WALKS("{[3] = 3, [1] = 1, [2] = 2}"), "123");
    assert_returns(*state, BOTH_WALKS("frozen {b = 2, a = 1}"), "12");
    assert_returns(*state, BOTH_WALKS("{}"), "");
}

static void a_long_walk_is_ordered_and_not_quadratic(void **state) {
    assert_returns(*state,
                   "local t, last, count = {}, '', 0\n"
                   "for i = 1, 5000 do t['k' .. i] = i end\n"
                   "for k in next, t do\n"
                   "  assert(last < k) last = k\n"
                   "  for _ in next, {x = 1, y = 2} do count = count + 1 end\n"
                   "end\n"
                   "return count",
                   "10000");
}

static void entries_can_be_cleared_during_a_walk(void **state) {
    assert_returns(*state,
                   "local t, s = {a = 1, b = 2, c = 3}, ''\n"
                   "for k in pairs(t) do s = s .. k t[k] = nil t.b = nil end\n"
                   "t = {a = 1, b = 2, c = 3}\n"
                   "for k in next, t do s = s .. k t[k] = nil t.b = nil end\n"
                   "return s, next(t)",
                   "acac nil");
}

static void next_sees_keys_added_between_walks(void **state) {
    assert_returns(*state,
                   "local t = {a = 1, b = 2, d = 4}\n"
                   "next(t, 'a') t.c = 3\n"
                   "local first = next(t, (next(t, (next(t)))))\n"
                   "t.aa = 5\n"
                   "return first, (next(t, 'a')), next({7, 8}, 1.0)",
                   "c aa 2 8");
}

static void a_walk_left_by_one_call_does_not_affect_the_next(void **state) {
    rp_sandbox *sandbox = *state;
    lua_State *lua = sandbox->lua;
    luaL_loadstring(lua, "local t = {a = 1, b = 2, d = 4} next(t, 'a') t.c = 3\n"
                         "return function() return next(t, 'b') end");
    assert_int_equal(rp_sandbox_call(sandbox, 0, 1, BUDGET), RP_SANDBOX_OK);
    assert_int_equal(rp_sandbox_call(sandbox, 0, 1, BUDGET), RP_SANDBOX_OK);
    assert_string_equal(lua_tostring(lua, -1), "c");
}

static void a_table_with_unordered_keys_cannot_be_walked(void **state) {
    assert_fails(*state, "for _ in pairs {[{}] = 1, [print] = 2} do end", "has a table as a key");
    assert_fails(*state, "next {1, [print] = 2}", "has a function as a key");
    assert_fails(*state, "next({1}, {})", "invalid key");
    assert_returns(
        *state,
        "local t = setmetatable({[{}] = 1}, {__pairs = function() return ipairs {'x'} end})\n"
        "for k, v in pairs(t) do return k, v end",
        "1 x");
}

static void a_length_depends_only_on_which_keys_are_there(void **state) {
    assert_returns(*state,
                   "local listed, grown, cut = {1, nil, 3, 4}, {}, {1, 2, 3, 4, 5, 6, 7, 8}\n"
                   "grown[4], grown[3], grown[1] = 4, 3, 1\n"
                   "for _, i in ipairs {2, 5, 6, 7, 8} do cut[i] = nil end\n"
                   "return #listed, #grown, #cut, rawlen(listed)",
                   "1 1 1 1");
    assert_returns(*state,
                   "local t = {}\n"
                   "for i = 1, 300 do t[i] = i assert(#t == i) end\n"
                   "for i = 0, 62 do t[1 << i] = 1 end\n"
                   "t[math.maxinteger] = 1\n"
                   "return #t == math.maxinteger",
                   "true");
}

static void sorting_keeps_ties_in_order(void **state) {
    assert_returns(*state,
                   "local t = {}\n"
                   "for i = 1, 333 do t[i] = {key = i * 7 % 5, i = i} end\n"
                   "table.sort(t, function(a, b) return a.key < b.key end)\n"
                   "for i = 2, #t do\n"
                   "  local a, b = t[i - 1], t[i]\n"
                   "  assert(a.key < b.key or a.key == b.key and a.i < b.i)\n"
                   "end\n"
                   "local words = {'b', 'C', 'a'} table.sort(words)\n"
                   "return #t, table.concat(words)",
                   "333 Cab");
    assert_returns(*state, "local t = {3, 2, 1, 'x'} return pcall(table.sort, t), table.concat(t)",
                   "false 321x");
}

static const uint64_t *draws;

static uint64_t draw_from_list(rp_sandbox *sandbox) {
    (void)sandbox;
    return *draws++;
}

static void random_numbers_come_from_the_owner_without_bias(void **state) {
    rp_sandbox *sandbox = *state;
    assert_fails(sandbox, "math.random()", "no random numbers");
    sandbox->draw = draw_from_list;
    draws = (const uint64_t[]){UINT64_C(1) << 63, UINT64_MAX, 8, 13, 0};
    assert_returns(sandbox,
                   "return math.random(), math.random(6), math.random(-5, 4), math.random(0) == "
                   "math.mininteger",
                   "0.5 3 -2 true");
    assert_fails(sandbox, "math.random(2, 1)", "interval is empty");
}

static void maths_gives_the_bits_that_c_gameplay_gets(void **state) {
    char expected[400];
    snprintf(expected, sizeof expected, "%a %a %a %a %a %a %a %a %a %a", rp_sin(0.7f), rp_cos(0.7f),
             rp_tan(0.7f), rp_asin(0.7f), rp_acos(0.7f), rp_atan2(0.7f, -2), rp_exp(0.7f),
             rp_log(0.7f), rp_pow(0.7f, 1.3f), rp_pow(0.7f, 1.3f));
    assert_returns(
        *state,
        "local x, m = 0.7, math\n"
        "return ('%a '):rep(10):sub(1, -2):format(m.sin(x), m.cos(x), m.tan(x), m.asin(x),\n"
        "  m.acos(x), m.atan(x, -2), m.exp(x), m.log(x), x ^ 1.3, 0.7 ^ 1.3)",
        expected);
}

static void whole_powers_and_square_roots_are_exact(void **state) {
    assert_returns(
        *state,
        "return 2^53 == 1 << 53, 10^15 == 1e15, 3^33 == 5559060566555523,\n"
        "  10^-3 == 0.001, 2^-1074 == 5e-324, 2^0.5 == math.sqrt(2), (-2)^3, 0^0, 0^-1,\n"
        "  (-8)^(1/3), (-1)^(1/0), 0^0.5",
        "true true true true true true -8.0 1.0 inf nan 1.0 0.0");
    assert_returns(*state,
                   "for n = 1, 15 do\n"
                   "  assert(math.log(10^n, 10) == n and math.log(10^n - 1, 10) < n and "
                   "math.log(8^n, 2) == 3 * n)\n"
                   "end",
                   "");
    assert_returns(*state,
                   "return ('%.4g %.4g %.4g %.4g'):format(1e300^0.1, math.log(1e300),\n"
                   "  math.exp(700), math.atan(1e300, 2e300))",
                   "1e+30 690.8 1.014e+304 0.4636");
}

static void text_holds_no_address_and_no_sign_of_nan(void **state) {
    assert_returns(
        *state, "return tostring({}), ('%s|%7s'):format(print, userdata()), tostring(actor(1, 1))",
        "table function|  thing userdata");
    assert_returns(*state,
                   "return tostring(setmetatable({}, {__tostring = function() return 'me' end}))",
                   "me");
    assert_fails(*state, "return ('%p'):format({})", "addresses differ");
    assert_returns(*state,
                   "local a = 0/0 local b = -a\n"
                   "return a, b .. '', ('%f %f'):format(a, b), ('d'):pack(a) == ('d'):pack(b)",
                   "nan nan nan nan true");
}

static void the_collector_cannot_be_observed(void **state) {
    assert_fails(*state, "setmetatable({}, {__gc = true})", "no finalisers");
    assert_fails(*state, "setmetatable({}, {__mode = 'v'})", "no weak tables");
    assert_returns(*state,
                   "local meta, finalised = {}, false\n"
                   "local t = setmetatable({{}}, meta)\n"
                   "setmetatable({}, meta)\n"
                   "meta.__mode, meta.__gc = 'v', function() finalised = true end\n"
                   "for i = 1, 20000 do local _ = {} end\n"
                   "return t[1], finalised",
                   "table false");
}

static void the_locale_changes_nothing(void **state) {
    char folder[] = "/tmp/reprise-locale-XXXXXX", command[200];
    assert_non_null(mkdtemp(folder));
    snprintf(command, sizeof command, "localedef -i tr_TR -f ISO-8859-9 %s/dotless 2>/dev/null",
             folder);
    assert_int_not_equal(system(command), -1);
    assert_int_equal(setenv("LOCPATH", folder, 1), 0);
    bool found = setlocale(LC_ALL, "dotless");
    snprintf(command, sizeof command, "rm -r %s", folder);
    assert_int_equal(system(command), 0);
    if (!found)
        skip();
    rp_sandbox_result result =
        run(*state,
            "return 1.5, 2.0, ('%.1f %q'):format(0.5, 1.5), tonumber('0.25'), tonumber('0,25'),\n"
            "  'a' < 'B', ('i'):upper(), ('I'):lower(), ('\\xe7'):find('%a'), tonumber('i', 36),\n"
            "  #('%q'):format('\\x85')",
            BUDGET);
    snprintf(command, sizeof command, "%.1f", 0.5);
    assert_non_null(setlocale(LC_ALL, "C"));
    assert_int_equal(result, RP_SANDBOX_OK);
    assert_string_equal(returned, "1.5 2.0 0.5 0x1.8p+0 0.25 nil false I i nil 18 3");
    assert_string_equal(command, "0,5");
}

static void print_writes_a_line_to_standard_output(void **state) {
    char line[40] = "";
    FILE *capture = tmpfile();
    int output = dup(STDOUT_FILENO);
    fflush(stdout);
    dup2(fileno(capture), STDOUT_FILENO);
    run(*state, "print(1, {}, nil)", BUDGET);
    dup2(output, STDOUT_FILENO);
    close(output);
    rewind(capture);
    assert_non_null(fgets(line, sizeof line, capture));
    fclose(capture);
    assert_string_equal(line, "1\ttable\tnil\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(keys_come_as_booleans_numbers_strings_and_actors),
        SANDBOX_TEST(a_long_walk_is_ordered_and_not_quadratic),
        SANDBOX_TEST(entries_can_be_cleared_during_a_walk),
        SANDBOX_TEST(next_sees_keys_added_between_walks),
        SANDBOX_TEST(a_walk_left_by_one_call_does_not_affect_the_next),
        SANDBOX_TEST(a_table_with_unordered_keys_cannot_be_walked),
        SANDBOX_TEST(a_length_depends_only_on_which_keys_are_there),
        SANDBOX_TEST(sorting_keeps_ties_in_order),
        SANDBOX_TEST(random_numbers_come_from_the_owner_without_bias),
        SANDBOX_TEST(maths_gives_the_bits_that_c_gameplay_gets),
        SANDBOX_TEST(whole_powers_and_square_roots_are_exact),
        SANDBOX_TEST(text_holds_no_address_and_no_sign_of_nan),
        SANDBOX_TEST(the_collector_cannot_be_observed),
        SANDBOX_TEST(the_locale_changes_nothing),
        SANDBOX_TEST(print_writes_a_line_to_standard_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
