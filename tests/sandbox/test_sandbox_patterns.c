// The sandbox's matcher against that of a plain Lua, which a host is free to link beside it.
#include "scripts.h"

#include <stdio.h>

// The headers give these names to the sandbox's copy.
#undef lua_close
#undef lua_pcallk
#undef lua_tolstring
#undef luaL_loadstring
#undef luaL_newstate
#undef luaL_openlibs
void lua_close(lua_State *lua);
int lua_pcallk(lua_State *lua, int arguments, int results, int handler, lua_KContext context,
               lua_KFunction continuation);
const char *lua_tolstring(lua_State *lua, int index, size_t *size_bytes);
int luaL_loadstring(lua_State *lua, const char *text);
lua_State *luaL_newstate(void);
void luaL_openlibs(lua_State *lua);

#define DIGEST                                                                                     \
    "local hash = 0 "                                                                              \
    "local function note(...) "                                                                    \
    "  for _, value in ipairs {select('#', ...), ...} do "                                         \
    "    for _, byte in ipairs {(type(value) .. tostring(value)):byte(1, -1)} do "                 \
    "      hash = hash * 31 + byte end end end "

static void assert_agrees(rp_sandbox *sandbox, const char *text) {
    lua_State *plain = luaL_newstate();
    luaL_openlibs(plain);
    if (luaL_loadstring(plain, text) != LUA_OK || lua_pcall(plain, 0, 1, 0) != LUA_OK)
        fail_msg("%s", lua_tostring(plain, -1));
    if (run(sandbox, text, INT64_MAX) != RP_SANDBOX_OK)
        fail_msg("%s", sandbox->error);
    assert_string_equal(returned, lua_tostring(plain, -1));
    lua_close(plain);
}

static void random_patterns_match_as_in_plain_lua(void **state) {
    assert_agrees(
        *state, DIGEST
        "local seed = 1\n"
        "local function pick(list)\n"
        "  seed = seed * 6364136223846793005 + 1442695040888963407\n"
        "  return list[(seed >> 33) % #list + 1]\n"
        "end\n"
        "local singles = {'a', 'b', '.', '%a', '%S', '%(', '[ab]', '[^a]', '[]a]', '[^]]', "
        "'[a-c-]',\n"
        "  '[%d%]]', '[a-]', '\\0', ']', '%z', 'a^', '$a'}\n"
        "local function piece(depth)\n"
        "  local kind = pick {1, 1, 1, 1, 2, 3}\n"
        "  if kind == 2 and depth < 2 then return '(' .. piece(depth + 1) .. piece(depth + 1) .. "
        "')' end\n"
        "  if kind == 3 then return pick {'()', '%b()', '%baa', '%f[%w]', '%f[^a]', ''} end\n"
        "  return pick(singles) .. pick {'', '', '*', '+', '-', '?'}\n"
        "end\n"
        "for _ = 1, 6000 do\n"
        "  local s, p = '', piece(0) .. piece(0)\n"
        "  for _ = 1, pick {0, 1, 3, 6, 12} do\n"
        "    s = s .. pick {'a', 'a', 'b', ' ', '(', ')', '1', ']', '-', '\\0', '^', '$'}\n"
        "  end\n"
        "  p = pick {'', '', '^'} .. pick {p, p, '(' .. p .. ')%1'} .. pick {'', '', '$'}\n"
        "  local from = pick {1, 1, 0, 2, -2, -99, 7, 99}\n"
        "  note(s:find(p, from)) note(s:match(p, from)) note(s:find(s:sub(3, 4), from, true))\n"
        "  for a, b in s:gmatch(p, from) do note(a, b) end\n"
        "  note(s:gsub(p, pick {'', '<%0%%%1>', 7, {a = 'X', b = false}, function(_, b) return b "
        "end},\n"
        "    pick {99, 99, 1, 0}))\n"
        "end\n"
        "return hash");
}

static void classes_hold_the_same_bytes_as_in_plain_lua(void **state) {
    assert_agrees(*state, DIGEST
                  "local all = ''\n"
                  "for byte = 0, 255 do all = all .. string.char(byte) end\n"
                  "for name in all:gmatch('[^bf%d]') do note(all:gsub('%' .. name, '')) end\n"
                  "return hash");
}

static void a_malformed_pattern_says_what_is_wrong(void **state) {
    assert_fails(*state, "('x'):find('%')", "ends with '%'");
    assert_fails(*state, "('x'):find('[a%]')", "'[' with no ']'");
    assert_fails(*state, "('x'):find('[^')", "'[' with no ']'");
    assert_fails(*state, "('x'):find('(a')", "'(' with no ')'");
    assert_fails(*state, "('x'):match('a)')", "')' with no '('");
    assert_fails(*state, "('x'):find('%b(')", "two characters");
    assert_fails(*state, "('x'):find('%fa')", "needs a set");
    assert_fails(*state, "('x'):find('(a%1)')", "%1 in the pattern");
    assert_fails(*state, "('x'):find(('()'):rep(33))", "more than 32 captures");
    assert_fails(*state, "('x'):gsub('x', '%2')", "no such capture");
    assert_fails(*state, "('x'):gsub('x', '%')", "needs a digit");
    assert_fails(*state, "('x'):gsub('x', {x = {}})", "not a table");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(random_patterns_match_as_in_plain_lua),
        SANDBOX_TEST(classes_hold_the_same_bytes_as_in_plain_lua),
        SANDBOX_TEST(a_malformed_pattern_says_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
