// Tables that scripts cannot write, the globals among them, and the functions that could otherwise
// get round that.
// A view is an empty table. Its metatable leads to the contents, and scripts cannot get at either.
#include "script/sandbox/parts.h"

#include "base/message.h"

#include <string.h>

enum { INSTRUCTIONS_PER_SUGGESTION = 20 };

static const char contents_key, globals_key;

#define NO_LOADING "all code comes from the game's script files; use require"

static const struct {
    const char *name, *reason;
} withheld[] = {
    {"collectgarbage", "the memory in use differs from run to run"},
    {"coroutine", "a suspended coroutine could not be saved or rolled back; keep its progress in a "
                  "declared field"},
    {"debug", "it could undo what keeps scripts deterministic"},
    {"dofile", NO_LOADING},
    {"io", "files differ between machines and do not roll back; use an asset, or print"},
    {"load", NO_LOADING},
    {"loadfile", NO_LOADING},
    {"loadstring", NO_LOADING},
    {"math.randomseed", "math.random follows the world's seed, so that it replays and rolls back"},
    {"os", "the clock and the machine differ from run to run; count ticks instead"},
    {"package", NO_LOADING},
    {"string.dump", "bytecode cannot be checked, and so cannot be loaded"},
    {"unpack", "use table.unpack"},
    {"warn", "use print"},
};

// Lua's own order must not settle a tie.
static void offer(rp_nearest *best, const char *key) {
    rp_nearest one = {.wanted = best->wanted};
    rp_nearest_offer(&one, key);
    if (!best->best || one.distance < best->distance ||
        (one.distance == best->distance && strcmp(one.best, best->best) < 0))
        *best = one;
}

static void push_hint(lua_State *lua, int contents, const char *const *optional,
                      const char *wanted) {
    rp_nearest best = {.wanted = wanted};
    int64_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, contents); lua_pop(lua, 1), count++)
        if (lua_type(lua, -2) == LUA_TSTRING)
            offer(&best, lua_tostring(lua, -2));
    for (; optional && *optional; optional++)
        offer(&best, *optional);
    rp_sandbox_spend(lua, count * INSTRUCTIONS_PER_SUGGESTION);
    lua_pushstring(lua, rp_nearest_hint(&best));
}

// In these metamethods the first upvalue is the table's name, or nil for the globals.
static const char *table_name(lua_State *lua) {
    return lua_tostring(lua, lua_upvalueindex(1));
}

static const char *push_key_text(lua_State *lua) {
    size_t size_bytes;
    const char *key = rp_sandbox_push_text(lua, 2, &size_bytes);
    return size_bytes > 100 ? lua_pushlstring(lua, key, 100) : key;
}

// The second upvalue is the list of optional keys.
static int refuse_reading(lua_State *lua) {
    // ipairs finds the end of a list this way.
    if (lua_isinteger(lua, 2))
        return 0;
    const char *name = table_name(lua), *key = push_key_text(lua);
    const char *const *optional = (const char *const *)lua_touserdata(lua, lua_upvalueindex(2));
    for (size_t i = 0; optional && optional[i]; i++)
        if (strcmp(key, optional[i]) == 0)
            return 0;
    const char *whole = name ? lua_pushfstring(lua, "%s.%s", name, key) : key;
    for (size_t i = 0; i < sizeof withheld / sizeof *withheld; i++)
        if (strcmp(whole, withheld[i].name) == 0)
            return luaL_error(lua, "scripts have no %s: %s", whole, withheld[i].reason);
    push_hint(lua, 1, optional, key);
    if (name)
        return luaL_error(lua, "%s has no \"%s\"%s", name, key, lua_tostring(lua, -1));
    return luaL_error(lua, "unknown global \"%s\"%s", key, lua_tostring(lua, -1));
}

static int refuse_writing(lua_State *lua) {
    const char *name = table_name(lua), *key = push_key_text(lua);
    return luaL_error(lua,
                      "cannot write %s%s%s%s: lasting state belongs in a declared field; for "
                      "anything else use `local`",
                      name ? name : "the global \"", name ? "." : "", key, name ? "" : "\"");
}

// For contents that came with a metatable.
static int read_through(lua_State *lua) {
    rp_sandbox_push_contents(lua, 1);
    lua_replace(lua, 1);
    lua_pushvalue(lua, 2);
    return lua_gettable(lua, 1) != LUA_TNIL ? 1 : refuse_reading(lua);
}

static int raw_length(lua_State *lua) {
    luaL_argexpected(lua, lua_istable(lua, 1) || lua_type(lua, 1) == LUA_TSTRING, 1,
                     "table or string");
    rp_sandbox_push_contents(lua, 1);
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, -1));
    return 1;
}

static void set_reader(lua_State *lua, lua_CFunction reader, const char *name,
                       const char *const *optional) {
    lua_pushstring(lua, name);
    lua_pushlightuserdata(lua, (void *)optional);
    lua_pushcclosure(lua, reader, 2);
    lua_setfield(lua, -2, "__index");
}

static void push_locked_metatable(lua_State *lua, int room) {
    lua_createtable(lua, 0, room);
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
}

void rp_sandbox_freeze(lua_State *lua, const char *name) {
    rp_sandbox_freeze_with_optional(lua, name, NULL);
}

void rp_sandbox_freeze_with_optional(lua_State *lua, const char *name,
                                     const char *const *optional) {
    luaL_checkstack(lua, 6, NULL);
    if (rp_sandbox_is_frozen(lua, -1))
        return;
    int contents = lua_gettop(lua);
    lua_newtable(lua);
    push_locked_metatable(lua, 5);
    lua_pushvalue(lua, contents);
    lua_rawsetp(lua, -2, &contents_key);
    lua_pushstring(lua, name);
    lua_pushcclosure(lua, refuse_writing, 1);
    lua_setfield(lua, -2, "__newindex");
    lua_pushcfunction(lua, raw_length);
    lua_setfield(lua, -2, "__len");
    if (lua_getmetatable(lua, contents)) {
        lua_pop(lua, 1);
        set_reader(lua, read_through, name, optional);
        if (luaL_getmetafield(lua, contents, "__call") != LUA_TNIL)
            lua_setfield(lua, -2, "__call");
        if (luaL_getmetafield(lua, contents, "__tostring") != LUA_TNIL)
            lua_setfield(lua, -2, "__tostring");
    } else {
        // This way a read that succeeds calls no C function.
        push_locked_metatable(lua, 2);
        set_reader(lua, refuse_reading, name, optional);
        lua_setmetatable(lua, contents);
        lua_pushvalue(lua, contents);
        lua_setfield(lua, -2, "__index");
    }
    lua_setmetatable(lua, -2);
    lua_remove(lua, contents);
}

bool rp_sandbox_is_frozen(lua_State *lua, int index) {
    if (!lua_istable(lua, index) || !lua_getmetatable(lua, index))
        return false;
    bool frozen = lua_rawgetp(lua, -1, &contents_key) != LUA_TNIL;
    lua_pop(lua, 2);
    return frozen;
}

void rp_sandbox_push_contents(lua_State *lua, int index) {
    if (rp_sandbox_is_frozen(lua, index)) {
        lua_getmetatable(lua, index);
        lua_rawgetp(lua, -1, &contents_key);
        lua_remove(lua, -2);
    } else {
        lua_pushvalue(lua, index);
    }
}

void rp_sandbox_set_globals(lua_State *lua) {
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &globals_key);
    rp_sandbox_freeze(lua, NULL);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    rp_sandbox_define(lua, "_G");
}

void rp_sandbox_define(lua_State *lua, const char *name) {
    luaL_checkstack(lua, 2, NULL);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &globals_key);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

static int raw_get(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checkany(lua, 2);
    rp_sandbox_push_contents(lua, 1);
    lua_pushvalue(lua, 2);
    lua_rawget(lua, -2);
    return 1;
}

static int raw_set(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checkany(lua, 3);
    lua_settop(lua, 3);
    if (lua_type(lua, 2) == LUA_TSTRING)
        rp_sandbox_spend_bytes(lua, (size_t)lua_rawlen(lua, 2));
    if (rp_sandbox_is_frozen(lua, 1))
        lua_settable(lua, 1);
    else
        lua_rawset(lua, 1);
    return 1;
}

static int get_metatable(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (!lua_istable(lua, 1) || !lua_getmetatable(lua, 1))
        lua_pushnil(lua);
    else
        luaL_getmetafield(lua, 1, "__metatable");
    return 1;
}

static bool has_field(lua_State *lua, int index, const char *name) {
    lua_pushstring(lua, name);
    bool found = lua_rawget(lua, index) != LUA_TNIL;
    lua_pop(lua, 1);
    return found;
}

static int set_metatable(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL)
        return luaL_error(lua, "cannot change a protected metatable");
    lua_settop(lua, 2);
    if (lua_istable(lua, 2) && (has_field(lua, 2, "__gc") || has_field(lua, 2, "__mode")))
        return luaL_error(lua,
                          "scripts have no %s: when the collector acts differs from run to run",
                          has_field(lua, 2, "__gc") ? "finalisers (__gc)" : "weak tables (__mode)");
    lua_setmetatable(lua, 1);
    return 1;
}

void rp_sandbox_add_guards(lua_State *lua) {
    static const luaL_Reg functions[] = {{"getmetatable", get_metatable},
                                         {"setmetatable", set_metatable},
                                         {"rawget", raw_get},
                                         {"rawlen", raw_length},
                                         {"rawset", raw_set},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
