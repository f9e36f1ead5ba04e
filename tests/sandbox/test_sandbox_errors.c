// Loading the text of scripts, and the messages of those that fail.
#include "scripts.h"

#include <stdio.h>

static void assert_error(rp_sandbox *sandbox, const char *text, const char *expected) {
    assert_int_equal(run(sandbox, text, BUDGET), RP_SANDBOX_ERROR);
    assert_string_equal(sandbox->error, expected);
}

static void an_error_lists_its_callers_in_scripts_only(void **state) {
    assert_error(*state,
                 "local function f()\n  error('no')\nend\nlocal function g()\n  ('x'):gsub('.', "
                 "f)\nend\ng()",
                 "test.lua:2: no\n  called from test.lua:5\n  called from test.lua:7");
    assert_error(*state,
                 "local function f()\n  error('no', 2)\nend\nlocal function g()\n  f()\nend\ng()",
                 "test.lua:5: no\n  called from test.lua:7");
    assert_error(*state, "\ncompile('other.lua', '\\n\\nx x')",
                 "other.lua:3: syntax error near 'x'\n  called from test.lua:2");
}

static void every_error_gets_a_place(void **state) {
    assert_error(*state, "\nerror('plain', 0)", "test.lua:2: plain");
    assert_error(*state, "\nassert(false)", "test.lua:2: assertion failed!");
    assert_error(*state, "\nerror(1.5)", "test.lua:2: 1.5");
    assert_error(*state, "\nerror {}", "test.lua:2: error was given a table value, not a message");
    assert_error(*state, "\nerror(setmetatable({}, {__tostring = function() return 'mine' end}))",
                 "test.lua:2: mine");
    assert_error(*state, "local zero = tonumber('0')\n\nreturn 1 // zero",
                 "test.lua:3: attempt to divide by zero");
    assert_error(*state, "local zero = tonumber('0')\n\nreturn 1 % zero",
                 "test.lua:3: attempt to perform 'n%0'");
}

static void an_inner_call_reports_its_own_error(void **state) {
    assert_returns(*state, "return pcall(inside, function()\nerror('no', 0) end)",
                   "true 1 test.lua:2: no\n  called from test.lua:1");
}

static void a_long_message_leaves_room_for_the_traceback(void **state) {
    assert_fails(*state, "local function f() error(('é'):rep(999)) end\nf()",
                 "é...\n  called from test.lua:2");
}

static void a_long_path_is_given_whole(void **state) {
    rp_sandbox *sandbox = *state;
    for (int length = 55; length < 200; length += length < 65 ? 1 : 60) {
        char path[256], expected[300];
        snprintf(path, sizeof path, "%0*d.lua", length - 4, length);
        snprintf(expected, sizeof expected, "%s:1: no", path);
        assert_int_equal(run_text(sandbox, path, "error('no')", 11, BUDGET), RP_SANDBOX_ERROR);
        assert_string_equal(sandbox->error, expected);
    }
}

static void text_loads_as_editors_save_it(void **state) {
    static const char little[] = "\xff\xfer\0e\0t\0u\0r\0n\0'\0\xe9\0'\0";
    static const char big[] = "\xfe\xff\0r\0e\0t\0u\0r\0n\0'\0\xe9\0'";
    assert_int_equal(run_text(*state, "a.lua", little, sizeof little - 1, BUDGET), RP_SANDBOX_OK);
    assert_string_equal(returned, "é");
    assert_int_equal(run_text(*state, "a.lua", big, sizeof big - 1, BUDGET), RP_SANDBOX_OK);
    assert_string_equal(returned, "é");
    assert_returns(*state, "return #[[a\r\nb]]\r\n", "3");
    assert_error(*state, "\xef\xbb\xbf#!/usr/bin/lua\r\n\r\nerror('no')", "test.lua:3: no");
    assert_returns(*state, "#!", "");
    assert_returns(*state, "", "");
}

static void bytecode_is_refused(void **state) {
    assert_fails(*state, LUA_SIGNATURE "T", "test.lua:1: this is bytecode");
}

static void code_that_is_nested_too_deeply_gives_its_line(void **state) {
    char text[1000] = "\nreturn ";
    memset(text + strlen(text), '(', 900);
    assert_fails(*state, text, "test.lua:2: the code is nested too deeply");
}

static int dump_script(lua_State *lua) {
    const char text[] = "\nreturn defined_later .. nil";
    rp_sandbox_compile(lua, "moved.lua", text, sizeof text - 1);
    rp_sandbox_dump(lua, NULL, lua_touserdata(lua, 1));
    return 0;
}

static int call_dumped(lua_State *lua) {
    lua_pushliteral(lua, "x");
    rp_sandbox_define(lua, "defined_later");
    rp_sandbox_undump(lua, lua_touserdata(lua, 1));
    lua_call(lua, 0, 0);
    return 0;
}

static rp_sandbox_result call_with(rp_sandbox *sandbox, lua_CFunction function, void *argument) {
    lua_pushcfunction(sandbox->lua, function);
    lua_pushlightuserdata(sandbox->lua, argument);
    return rp_sandbox_call(sandbox, 1, 0, BUDGET);
}

static void a_moved_function_keeps_its_lines_and_sees_the_new_globals(void **state) {
    rp_buffer compiled = {0};
    void *other;
    assert_int_equal(open_sandbox(&other), 0);
    assert_int_equal(call_with(*state, dump_script, &compiled), RP_SANDBOX_OK);
    assert_int_equal(call_with(other, call_dumped, &compiled), RP_SANDBOX_ERROR);
    assert_string_equal(((rp_sandbox *)other)->error,
                        "moved.lua:2: attempt to concatenate a nil value");
    close_sandbox(&other);
    rp_buffer_release(NULL, &compiled);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(an_error_lists_its_callers_in_scripts_only),
        SANDBOX_TEST(every_error_gets_a_place),
        SANDBOX_TEST(an_inner_call_reports_its_own_error),
        SANDBOX_TEST(a_long_message_leaves_room_for_the_traceback),
        SANDBOX_TEST(a_long_path_is_given_whole),
        SANDBOX_TEST(text_loads_as_editors_save_it),
        SANDBOX_TEST(bytecode_is_refused),
        SANDBOX_TEST(code_that_is_nested_too_deeply_gives_its_line),
        SANDBOX_TEST(a_moved_function_keeps_its_lines_and_sees_the_new_globals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
