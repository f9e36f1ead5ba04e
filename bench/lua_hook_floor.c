// The floor of `lua_hook`: the system's Lua, linked statically, calls the same function on a
// userdata for each actor. The call is unprotected and has no budget, and a field is told by its
// first letter.
#include "lua_hook.h"

#include <lauxlib.h>
#include <stdlib.h>

enum { HOOK = 1, SPINNERS, METATABLE };

struct bench_state {
    const bench_plan *plan;
    lua_State *lua;
};

static float *field_of(lua_State *lua) {
    bench_spinner *spinner = lua_touserdata(lua, 1);
    return *lua_tostring(lua, 2) == 'a' ? &spinner->angle : &spinner->elapsed;
}

static int get(lua_State *lua) {
    lua_pushnumber(lua, *field_of(lua));
    return 1;
}

static int set(lua_State *lua) {
    *field_of(lua) = (float)lua_tonumber(lua, 3);
    return 0;
}

static bench_state *create(const bench_plan *plan) {
    bench_state *state = bench_allocate(1, sizeof *state);
    lua_State *lua = luaL_newstate();
    if (!lua || luaL_dostring(lua, "return " BENCH_LUA_HOOK))
        bench_fail("lua: the hook does not load");
    lua_createtable(lua, (int)plan->count, 0);
    lua_newtable(lua);
    luaL_setfuncs(lua, (luaL_Reg[]){{"__index", get}, {"__newindex", set}, {0}}, 0);
    for (uint32_t i = 1; i <= plan->count; i++) {
        *(bench_spinner *)lua_newuserdatauv(lua, sizeof(bench_spinner), 0) = (bench_spinner){0};
        lua_pushvalue(lua, METATABLE);
        lua_setmetatable(lua, -2);
        lua_rawseti(lua, SPINNERS, i);
    }
    *state = (bench_state){plan, lua};
    return state;
}

static void run(bench_state *state) {
    lua_State *lua = state->lua;
    for (uint32_t i = 1; i <= state->plan->count; i++) {
        lua_pushvalue(lua, HOOK);
        lua_rawgeti(lua, SPINNERS, i);
        lua_pushinteger(lua, i);
        lua_pushnumber(lua, state->plan->dt);
        lua_call(lua, 3, 0);
    }
}

static uint64_t checksum(bench_state *state) {
    uint64_t sum = 0;
    for (uint32_t i = 1; i <= state->plan->count; i++, lua_pop(state->lua, 1)) {
        lua_rawgeti(state->lua, SPINNERS, i);
        sum = bench_fold(sum, lua_touserdata(state->lua, -1), sizeof(bench_spinner));
    }
    return sum;
}

static void destroy(bench_state *state) {
    lua_close(state->lua);
    free(state);
}

const bench_case bench_lua_hook_floor[] = {
    {"lua_hook", .create = create, .run = run, .checksum = checksum, .destroy = destroy}, {0}};
