// Text without addresses, and the price of Lua's own functions on strings.
// A priced function has Lua's as its upvalue, and runs it in its own frame so that errors name it.
#include "script/sandbox/parts.h"

#include "content/json/unicode.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { PRINT_INSTRUCTIONS = 200, FORMAT_INSTRUCTIONS = 10 };

const char *rp_sandbox_push_text(lua_State *lua, int index, size_t *size_bytes) {
    int type = lua_type(lua, index);
    index = lua_absindex(lua, index);
    if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING)
        return luaL_tolstring(lua, index, size_bytes);
    if (luaL_callmeta(lua, index, "__tostring")) {
        if (!lua_isstring(lua, -1))
            luaL_error(lua, "'__tostring' must return a string");
    } else {
        int name_type = luaL_getmetafield(lua, index, "__name");
        if (name_type != LUA_TSTRING) {
            lua_pop(lua, name_type != LUA_TNIL);
            lua_pushstring(lua, lua_typename(lua, type));
        }
    }
    return lua_tolstring(lua, -1, size_bytes);
}

const char *rp_diverted_luaL_tolstring(lua_State *lua, int index, size_t *size_bytes) {
    const char *text = rp_sandbox_push_text(lua, index, size_bytes);
    rp_sandbox_spend_bytes(lua, (size_t)lua_rawlen(lua, -1));
    return text;
}

const void *rp_diverted_lua_topointer(lua_State *lua, int index) {
    (void)index;
    luaL_error(lua, "scripts have no %%p: addresses differ from run to run");
    return NULL;
}

// One write keeps the line whole when several worlds print at once.
static int print_line(lua_State *lua) {
    int count = lua_gettop(lua);
    rp_sandbox_spend(lua, PRINT_INSTRUCTIONS + count);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1)
            luaL_addchar(&line, '\t');
        rp_diverted_luaL_tolstring(lua, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_addchar(&line, '\n');
    fwrite(luaL_buffaddr(&line), 1, luaL_bufflen(&line), stdout);
    fflush(stdout);
    return 0;
}

static size_t string_bytes(lua_State *lua, int index) {
    return lua_type(lua, index) == LUA_TSTRING ? (size_t)lua_rawlen(lua, index) : 0;
}

static void spend_on_last(lua_State *lua, int count) {
    rp_sandbox_spend(lua, count);
    for (int i = 1; i <= count; i++)
        rp_sandbox_spend_bytes(lua, string_bytes(lua, -i));
}

static int priced_by_results(lua_State *lua) {
    int results = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    spend_on_last(lua, results);
    return results;
}

static int priced_by_arguments(lua_State *lua) {
    spend_on_last(lua, lua_gettop(lua));
    return priced_by_results(lua);
}

// Each byte of a format is a step of its own.
static int priced_by_format(lua_State *lua) {
    rp_sandbox_spend(lua, FORMAT_INSTRUCTIONS * (int64_t)lua_gettop(lua) +
                              (int64_t)(string_bytes(lua, 1) / 4));
    return priced_by_arguments(lua);
}

// Even copies of nothing take time.
static int priced_rep(lua_State *lua) {
    lua_Integer copies = lua_tointeger(lua, 2);
    size_t each_bytes = string_bytes(lua, 1) + string_bytes(lua, 3) + 4;
    double price = (double)copies * (double)each_bytes / RP_SANDBOX_BYTES_PER_INSTRUCTION;
    rp_sandbox_charge(lua, price < 0 ? 0 : price < 0x1p63 ? (int64_t)price : INT64_MAX);
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

// The bits of a NaN depend on the processor that made it.
static int priced_pack(lua_State *lua) {
    for (int i = lua_gettop(lua); i > 1; i--) {
        if (lua_type(lua, i) == LUA_TNUMBER && isnan(lua_tonumber(lua, i))) {
            lua_pushnumber(lua, NAN);
            lua_replace(lua, i);
        }
    }
    return priced_by_format(lua);
}

static int priced_unpack(lua_State *lua) {
    rp_sandbox_spend(lua, (int64_t)(string_bytes(lua, 1) / 4));
    // Only a `z` can read more of the data than it returns, and only if it then fails.
    if (lua_type(lua, 1) == LUA_TSTRING && memchr(lua_tostring(lua, 1), 'z', string_bytes(lua, 1)))
        rp_sandbox_spend_bytes(lua, string_bytes(lua, 2));
    return priced_by_results(lua);
}

// It pushes as it goes, and can fail at the end.
static int priced_codepoint(lua_State *lua) {
    if (!lua_isnoneornil(lua, 3))
        rp_sandbox_spend_bytes(lua, string_bytes(lua, 1));
    return priced_by_results(lua);
}

// A step skips any number of stray continuation bytes.
static int priced_code_step(lua_State *lua) {
    size_t size_bytes;
    const char *text = luaL_checklstring(lua, 1, &size_bytes);
    lua_Unsigned start = (lua_Unsigned)lua_tointeger(lua, 2), at = start;
    while (at < size_bytes && rp_utf8_continues(text[at]))
        at++;
    rp_sandbox_spend(lua, (int64_t)(at - start) / 4);
    return priced_by_results(lua);
}

static int priced_codes(lua_State *lua) {
    int results = priced_by_results(lua);
    lua_pushvalue(lua, -results);
    lua_pushcclosure(lua, priced_code_step, 1);
    lua_replace(lua, -results - 1);
    return results;
}

static void put_prices(lua_State *lua, const luaL_Reg *prices) {
    for (; prices->name; prices++) {
        lua_getfield(lua, -1, prices->name);
        lua_pushcclosure(lua, prices->func, 1);
        lua_setfield(lua, -2, prices->name);
    }
}

void rp_sandbox_adapt_base_text(lua_State *lua) {
    static const luaL_Reg prices[] = {{"tonumber", priced_by_arguments}, {NULL, NULL}};
    put_prices(lua, prices);
    lua_pushcfunction(lua, print_line);
    lua_setfield(lua, -2, "print");
}

void rp_sandbox_adapt_strings(lua_State *lua) {
    static const luaL_Reg prices[] = {{"byte", priced_by_results},  {"char", priced_by_results},
                                      {"format", priced_by_format}, {"lower", priced_by_results},
                                      {"pack", priced_pack},        {"packsize", priced_by_format},
                                      {"rep", priced_rep},          {"reverse", priced_by_results},
                                      {"sub", priced_by_results},   {"unpack", priced_unpack},
                                      {"upper", priced_by_results}, {NULL, NULL}};
    put_prices(lua, prices);
    lua_pushnil(lua);
    lua_setfield(lua, -2, "dump");
}

void rp_sandbox_adapt_utf8(lua_State *lua) {
    static const luaL_Reg prices[] = {
        {"char", priced_by_arguments}, {"codepoint", priced_codepoint}, {"codes", priced_codes},
        {"len", priced_by_arguments},  {"offset", priced_by_arguments}, {NULL, NULL}};
    put_prices(lua, prices);
}
