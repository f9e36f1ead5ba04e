// A stable merge sort, and table.sort on top of it.
#include "script/sandbox/parts.h"

#include <string.h>

static void merge(const uint32_t *from, uint32_t *to, size_t middle, size_t end,
                  rp_sandbox_before *before, void *context) {
    size_t left = 0, right = middle;
    while (left < middle && right < end)
        *to++ = before(context, from[right], from[left]) ? from[right++] : from[left++];
    memcpy(to, from + left, (middle - left) * sizeof *to);
    memcpy(to + (middle - left), from + right, (end - right) * sizeof *to);
}

uint32_t *rp_sandbox_sort(uint32_t *room, size_t count, rp_sandbox_before *before, void *context) {
    uint32_t *from = room, *to = room + count;
    for (size_t i = 0; i < count; i++)
        from[i] = (uint32_t)i;
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width) {
            size_t rest = count - start;
            merge(from + start, to + start, rest < width ? rest : width,
                  rest < 2 * width ? rest : 2 * width, before, context);
        }
        uint32_t *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

enum { LIST = 1, COMPARISON, COPY };

static bool is_less(void *context, uint32_t first, uint32_t second) {
    lua_State *lua = context;
    rp_sandbox_spend(lua, 2);
    lua_rawgeti(lua, COPY, (lua_Integer)first + 1);
    lua_rawgeti(lua, COPY, (lua_Integer)second + 1);
    bool less = lua_compare(lua, -2, -1, LUA_OPLT);
    lua_pop(lua, 2);
    return less;
}

static bool script_says_less(void *context, uint32_t first, uint32_t second) {
    lua_State *lua = context;
    rp_sandbox_spend(lua, 2);
    lua_pushvalue(lua, COMPARISON);
    lua_rawgeti(lua, COPY, (lua_Integer)first + 1);
    lua_rawgeti(lua, COPY, (lua_Integer)second + 1);
    lua_call(lua, 2, 1);
    bool less = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return less;
}

// It sorts a copy, so a comparison that fails or changes the list cannot lose an element.
static int sort_list(lua_State *lua) {
    if (lua_type(lua, LIST) != LUA_TUSERDATA)
        luaL_checktype(lua, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(lua, COMPARISON))
        luaL_checktype(lua, COMPARISON, LUA_TFUNCTION);
    lua_settop(lua, COMPARISON);
    lua_Integer count = luaL_len(lua, LIST);
    if (count < 2)
        return 0;
    rp_sandbox_spend(lua, count);
    luaL_argcheck(lua, count < INT32_MAX, LIST, "the list is too long");
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        rp_sandbox_spend(lua, 1);
        lua_geti(lua, LIST, i);
        lua_rawseti(lua, COPY, i);
    }
    uint32_t *room = lua_newuserdatauv(lua, 2 * (size_t)count * sizeof *room, 0);
    const uint32_t *order = rp_sandbox_sort(
        room, (size_t)count, lua_isnil(lua, COMPARISON) ? is_less : script_says_less, lua);
    for (lua_Integer i = 1; i <= count; i++) {
        rp_sandbox_spend(lua, 1);
        lua_rawgeti(lua, COPY, (lua_Integer)order[i - 1] + 1);
        lua_seti(lua, LIST, i);
    }
    return 0;
}

void rp_sandbox_add_sort(lua_State *lua) {
    lua_pushcfunction(lua, sort_list);
    lua_setfield(lua, -2, "sort");
}
