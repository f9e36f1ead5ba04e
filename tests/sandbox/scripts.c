// Running pieces of Lua in a sandbox.
#include "scripts.h"

#include <stdio.h>
#include <stdlib.h>

char returned[1024];

typedef struct script {
    const char *path, *text;
    size_t size_bytes;
} script;

static int compile_and_call(lua_State *lua) {
    const script *source = lua_touserdata(lua, 1);
    rp_sandbox_compile(lua, source->path, source->text, source->size_bytes);
    lua_call(lua, 0, LUA_MULTRET);
    luaL_checkstack(lua, 4, NULL);
    for (int i = 2; i <= lua_gettop(lua); i++) {
        size_t used = strlen(returned);
        snprintf(returned + used, sizeof returned - used, "%s%s", i > 2 ? " " : "",
                 rp_sandbox_push_text(lua, i, NULL));
        lua_pop(lua, 1);
    }
    return 0;
}

rp_sandbox_result run_text(rp_sandbox *sandbox, const char *path, const char *text,
                           size_t size_bytes, int64_t budget) {
    returned[0] = 0;
    lua_pushcfunction(sandbox->lua, compile_and_call);
    lua_pushlightuserdata(sandbox->lua, &(script){path, text, size_bytes});
    rp_sandbox_result result = rp_sandbox_call(sandbox, 1, 0, budget);
    assert_int_equal(lua_gettop(sandbox->lua), 0);
    return result;
}

rp_sandbox_result run(rp_sandbox *sandbox, const char *text, int64_t budget) {
    return run_text(sandbox, "test.lua", text, strlen(text), budget);
}

void assert_returns(rp_sandbox *sandbox, const char *text, const char *expected) {
    if (run(sandbox, text, BUDGET) != RP_SANDBOX_OK)
        fail_msg("%s\nfailed with: %s", text, sandbox->error);
    if (strcmp(returned, expected) != 0)
        fail_msg("%s\nreturned: %s\nand not:  %s", text, returned, expected);
}

void assert_stops(rp_sandbox *sandbox, const char *text, rp_sandbox_result result,
                  const char *part) {
    rp_sandbox_result actual = run(sandbox, text, BUDGET);
    if (actual == RP_SANDBOX_OK)
        fail_msg("%s\nreturned: %s", text, returned);
    if (actual != result || strncmp(sandbox->error, "test.lua:", 9) != 0 ||
        !strstr(sandbox->error, part))
        fail_msg("%s\nfailed with: %s\nand not with: %s", text, sandbox->error, part);
}

void assert_fails(rp_sandbox *sandbox, const char *text, const char *part) {
    assert_stops(sandbox, text, RP_SANDBOX_ERROR, part);
}

static int make_actor(lua_State *lua) {
    uintptr_t key = (uintptr_t)lua_tointeger(lua, 2) << 32 | (uintptr_t)lua_tointeger(lua, 1);
    lua_pushlightuserdata(lua, (void *)key); // NOLINT(performance-no-int-to-ptr)
    return 1;
}

static int make_userdata(lua_State *lua) {
    lua_newuserdatauv(lua, 1, 0);
    luaL_newmetatable(lua, "thing");
    lua_setmetatable(lua, -2);
    return 1;
}

static int make_frozen(lua_State *lua) {
    rp_sandbox_freeze(lua, "Things");
    return 1;
}

static int compile(lua_State *lua) {
    rp_sandbox_compile(lua, lua_tostring(lua, 1), lua_tostring(lua, 2), lua_rawlen(lua, 2));
    return 1;
}

static int call_inside(lua_State *lua) {
    lua_pushinteger(lua, rp_sandbox_call(rp_sandbox_of(lua), 0, 0, INT64_MAX));
    lua_pushstring(lua, rp_sandbox_of(lua)->error);
    return 2;
}

static int define_helpers(lua_State *lua) {
    static const luaL_Reg helpers[] = {{"actor", make_actor},
                                       {"userdata", make_userdata},
                                       {"frozen", make_frozen},
                                       {"compile", compile},
                                       {"inside", call_inside}};
    for (size_t i = 0; i < sizeof helpers / sizeof *helpers; i++) {
        lua_pushcfunction(lua, helpers[i].func);
        rp_sandbox_define(lua, helpers[i].name);
    }
    return 0;
}

int open_sandbox(void **state) {
    rp_sandbox *sandbox = *state = calloc(1, sizeof *sandbox);
    sandbox->max_bytes = MAX_BYTES;
    assert_true(rp_sandbox_open(sandbox));
    lua_pushcfunction(sandbox->lua, define_helpers);
    return (int)rp_sandbox_call(sandbox, 0, 0, BUDGET);
}

int close_sandbox(void **state) {
    rp_sandbox *sandbox = *state;
    rp_sandbox_close(sandbox);
    assert_int_equal(sandbox->used_bytes, 0);
    free(sandbox);
    return 0;
}
