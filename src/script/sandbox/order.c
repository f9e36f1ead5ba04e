// The order of a table's keys, and `pairs` and `next`, which follow it.
// Lua's own order differs from run to run, so no result, message or charge may depend on it.
#include "script/sandbox/parts.h"

#include <math.h>
#include <string.h>

enum { FEW_KEYS = 32 };

static const char walks_key;

typedef struct key {
    enum { BOOLEAN, NUMBER, STRING, ACTOR, UNORDERED } kind;
    bool is_float;
    union {
        lua_Integer integer;
        lua_Number number;
        const char *text;
        uint64_t slot_and_generation;
    };
    size_t size_bytes;
} key;

static key key_at(lua_State *lua, int index) {
    key found = {.kind = UNORDERED};
    switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN:
        return (key){.kind = BOOLEAN, .integer = lua_toboolean(lua, index)};
    case LUA_TNUMBER:
        if (lua_isinteger(lua, index))
            return (key){.kind = NUMBER, .integer = lua_tointeger(lua, index)};
        return (key){.kind = NUMBER, .is_float = true, .number = lua_tonumber(lua, index)};
    case LUA_TSTRING:
        found.kind = STRING;
        found.text = lua_tolstring(lua, index, &found.size_bytes);
        return found;
    case LUA_TLIGHTUSERDATA: {
        uint64_t actor = (uintptr_t)lua_touserdata(lua, index);
        return (key){.kind = ACTOR, .slot_and_generation = actor << 32 | actor >> 32};
    }
    default:
        return found;
    }
}

// Converting the integer could round it. The two are never equal: Lua stores such a float key as
// an integer.
static bool integer_is_below(lua_Integer integer, lua_Number number) {
    return fabs(number) < 0x1p63 ? integer <= (lua_Integer)floor(number) : number > 0;
}

static bool comes_before(const key *first, const key *second) {
    if (first->kind != second->kind)
        return first->kind < second->kind;
    if (first->kind == ACTOR)
        return first->slot_and_generation < second->slot_and_generation;
    if (first->kind == STRING) {
        bool shorter = first->size_bytes < second->size_bytes;
        int order = memcmp(first->text, second->text, (shorter ? first : second)->size_bytes);
        return order ? order < 0 : shorter;
    }
    if (first->is_float == second->is_float)
        return first->is_float ? first->number < second->number : first->integer < second->integer;
    return first->is_float ? !integer_is_below(second->integer, first->number)
                           : integer_is_below(first->integer, second->number);
}

static bool index_comes_before(void *context, uint32_t first, uint32_t second) {
    const key *keys = context;
    return comes_before(&keys[first], &keys[second]);
}

typedef struct survey {
    lua_Integer count;
    int64_t price;    // Of comparing each key once.
    bool is_sequence; // Whether the keys are just 1 to `count`.
} survey;

// Also pushes the first key, or nil.
static survey survey_keys(lua_State *lua, int table) {
    survey found = {.is_sequence = true};
    lua_Integer greatest = 0;
    key first = {.kind = UNORDERED};
    int unordered_type = LUA_NUMTYPES;
    if (!rp_sandbox_churn(rp_sandbox_of(lua), rp_sandbox_table_bytes(lua, table)))
        rp_sandbox_out_of_memory(lua);
    lua_pushnil(lua);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        key one = key_at(lua, -2);
        found.count++;
        found.price += 1 + (int64_t)(one.size_bytes / RP_SANDBOX_BYTES_PER_INSTRUCTION);
        if (one.kind != NUMBER || one.is_float || one.integer < 1)
            found.is_sequence = false;
        else if (one.integer > greatest)
            greatest = one.integer;
        if (one.kind == UNORDERED) {
            int type = lua_type(lua, -2);
            unordered_type = type < unordered_type ? type : unordered_type;
        } else if (comes_before(&one, &first)) {
            first = one;
            lua_copy(lua, -2, -3);
        }
    }
    rp_sandbox_spend(lua, found.price);
    if (unordered_type != LUA_NUMTYPES)
        luaL_error(lua,
                   "cannot walk a table that has a %s as a key: only booleans, numbers, strings "
                   "and actors have the same order in every run; keep such keys in a list too",
                   lua_typename(lua, unordered_type));
    found.is_sequence = found.is_sequence && greatest == found.count;
    return found;
}

static void push_sorted_keys(lua_State *lua, int table, survey found) {
    size_t count = (size_t)found.count, filled = 0;
    for (size_t width = 1; width < count; width *= 2)
        rp_sandbox_spend(lua, found.price);
    lua_createtable(lua, (int)count, 0);
    int sorted = lua_gettop(lua);

    key few_keys[FEW_KEYS], *keys = few_keys;
    uint32_t few_indices[2 * FEW_KEYS], *room = few_indices;
    if (count > FEW_KEYS) {
        keys = lua_newuserdatauv(lua, count * (sizeof *keys + 2 * sizeof *room), 0);
        room = (uint32_t *)(keys + count);
    }
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        keys[filled++] = key_at(lua, -2);
    uint32_t *order = rp_sandbox_sort(room, count, index_comes_before, keys);
    uint32_t *rank = order == room ? room + count : room;
    for (size_t i = 0; i < count; i++)
        rank[order[i]] = (uint32_t)i;
    lua_pushnil(lua);
    for (size_t i = 0; i < count && lua_next(lua, table); i++) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, sorted, (lua_Integer)rank[i] + 1);
    }
    lua_settop(lua, sorted);
}

lua_Integer rp_sandbox_push_keys(lua_State *lua, int index) {
    luaL_checkstack(lua, 8, NULL);
    rp_sandbox_push_contents(lua, index);
    int table = lua_gettop(lua);
    survey found = survey_keys(lua, table);
    push_sorted_keys(lua, table, found);
    lua_replace(lua, table);
    lua_settop(lua, table);
    return found.count;
}

// Pushes the first entry after `position` that has not been cleared, and returns its position, or
// zero at the end. Where `keys` is nil, each position is its own key.
static lua_Integer push_entry_after(lua_State *lua, int table, int keys, lua_Integer position,
                                    lua_Integer count) {
    while (position++ < count) {
        rp_sandbox_spend(lua, 1);
        if (lua_isnil(lua, keys))
            lua_pushinteger(lua, position);
        else
            lua_rawgeti(lua, keys, position);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, table) != LUA_TNIL)
            return position;
        lua_pop(lua, 2);
    }
    return 0;
}

static int continue_pairs(lua_State *lua) {
    enum { WALKED = 1, ORDER, COUNT, POSITION };
    lua_Integer count = lua_tointeger(lua, lua_upvalueindex(COUNT));
    // A loop begins with nil, and may use an iterator that another loop has used.
    lua_Integer position = lua_isnil(lua, 2) ? 0 : lua_tointeger(lua, lua_upvalueindex(POSITION));
    position =
        push_entry_after(lua, lua_upvalueindex(WALKED), lua_upvalueindex(ORDER), position, count);
    lua_pushinteger(lua, position ? position : count);
    lua_replace(lua, lua_upvalueindex(POSITION));
    if (!position)
        lua_pushnil(lua);
    return position ? 2 : 1;
}

static int begin_pairs(lua_State *lua) {
    lua_settop(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_insert(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    rp_sandbox_push_contents(lua, 1);
    survey found = survey_keys(lua, 2);
    lua_pop(lua, 1);
    if (found.is_sequence)
        lua_pushnil(lua);
    else
        push_sorted_keys(lua, 2, found);
    lua_pushinteger(lua, found.count);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, continue_pairs, 4);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

// `next` puts aside the sorted keys of each table that it is part of the way through, with its
// position and their number. They last for one outermost call, so that earlier calls have no effect
// on what it returns or costs.
enum { TABLE = 1, PREVIOUS, WALKS, KEYS };
enum { POSITION_SLOT = 0, COUNT_SLOT = -1 };

static void push_walks(lua_State *lua) {
    rp_sandbox *sandbox = rp_sandbox_of(lua);
    if (!sandbox->has_walks) {
        lua_newtable(lua);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, &walks_key);
        sandbox->has_walks = true;
    }
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &walks_key);
}

static void forget_walk(lua_State *lua) {
    lua_pushvalue(lua, TABLE);
    lua_pushnil(lua);
    lua_rawset(lua, WALKS);
}

static lua_Integer get_slot(lua_State *lua, lua_Integer slot) {
    lua_rawgeti(lua, KEYS, slot);
    lua_Integer value = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return value;
}

static void set_slot(lua_State *lua, lua_Integer slot, lua_Integer value) {
    lua_pushinteger(lua, value);
    lua_rawseti(lua, KEYS, slot);
}

// Pushes the keys of a walk that has just passed the previous key, which need not be there still.
static void push_new_walk(lua_State *lua) {
    lua_Integer whole;
    if (lua_type(lua, PREVIOUS) == LUA_TNUMBER &&
        ((whole = lua_tointeger(lua, PREVIOUS)) || lua_tonumber(lua, PREVIOUS) == 0)) {
        lua_pushinteger(lua, whole);
        lua_replace(lua, PREVIOUS);
    }
    key previous = key_at(lua, PREVIOUS);
    lua_Integer count = rp_sandbox_push_keys(lua, TABLE), passed = 0;
    if (previous.kind == UNORDERED || (previous.is_float && isnan(previous.number)))
        luaL_error(lua, "invalid key to 'next'");
    for (; passed < count; passed++) {
        lua_rawgeti(lua, KEYS, passed + 1);
        key one = key_at(lua, -1);
        lua_pop(lua, 1);
        if (comes_before(&previous, &one))
            break;
    }
    set_slot(lua, POSITION_SLOT, passed);
    set_slot(lua, COUNT_SLOT, count);
    lua_pushvalue(lua, TABLE);
    lua_pushvalue(lua, KEYS);
    lua_rawset(lua, WALKS);
}

static bool push_walk_under_way(lua_State *lua) {
    lua_pushvalue(lua, TABLE);
    if (lua_rawget(lua, WALKS) == LUA_TTABLE) {
        lua_rawgeti(lua, KEYS, get_slot(lua, POSITION_SLOT));
        if (lua_rawequal(lua, -1, PREVIOUS))
            return true;
    }
    lua_settop(lua, WALKS);
    return false;
}

static int next_entry(lua_State *lua) {
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, PREVIOUS);
    rp_sandbox_push_contents(lua, TABLE);
    lua_replace(lua, TABLE);
    if (lua_isnil(lua, PREVIOUS)) {
        if (rp_sandbox_of(lua)->has_walks) {
            push_walks(lua);
            forget_walk(lua);
        }
        if (!survey_keys(lua, TABLE).count)
            return 1;
        lua_pushvalue(lua, -1);
        lua_rawget(lua, TABLE);
        return 2;
    }
    push_walks(lua);
    if (!push_walk_under_way(lua))
        push_new_walk(lua);
    lua_Integer position =
        push_entry_after(lua, TABLE, KEYS, get_slot(lua, POSITION_SLOT), get_slot(lua, COUNT_SLOT));
    if (position) {
        set_slot(lua, POSITION_SLOT, position);
        return 2;
    }
    forget_walk(lua);
    lua_pushnil(lua);
    return 1;
}

void rp_sandbox_add_walking(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"pairs", begin_pairs}, {"next", next_entry}, {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
