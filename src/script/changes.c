// Finding state that a script has kept for itself. All that its hooks can reach is listed, and
// compared with the list of a machine that has only loaded the scripts.
#include <reprise/diff.h>

#include "content/json/number.h"
#include "script/values.h"

#include <stdio.h>

// The walk is breadth first, so that no chain of tables is too deep. The queue has three entries
// for each value: itself, its file and its path.
enum { LISTING = 1, SEEN, QUEUE, VALUE, FILE_NAME, PATH };

// A line of a listing is a file, a path and a value, each with its terminator.
static void list(lua_State *lua, const char *file, const char *path, const char *value) {
    if (!rp_buffer_print(&rp_vm_of(lua)->sandbox.allocator, lua_touserdata(lua, LISTING),
                         "%s%c%s%c%s%c", file, 0, path, 0, value, 0))
        rp_sandbox_out_of_memory(lua);
}

// Unlike the words for a message, these tell any two floats apart, and most functions.
static const char *describe_exactly(lua_State *lua, int index) {
    if (lua_type(lua, index) == LUA_TNUMBER && !lua_isinteger(lua, index))
        return lua_pushstring(lua, rp_format_double(lua_tonumber(lua, index)).text);
    if (!lua_isfunction(lua, index) || lua_iscfunction(lua, index))
        return rp_vm_describe(lua, index);
    lua_Debug function;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &function);
    return lua_pushfstring(lua, "the function at %s:%d", function.source + 1, function.linedefined);
}

// Lists the value on top of the stack, and queues it if it is new and has parts.
static void meet(lua_State *lua, const char *file, const char *path) {
    int value = lua_gettop(lua), type = lua_type(lua, value);
    char clipped[sizeof((rp_difference *)0)->field];
    snprintf(clipped, sizeof clipped, "%s", path);
    list(lua, file, clipped, describe_exactly(lua, value));
    lua_pushvalue(lua, value);
    if ((type == LUA_TTABLE || (type == LUA_TFUNCTION && !lua_iscfunction(lua, value))) &&
        !rp_sandbox_is_frozen(lua, value) && lua_rawget(lua, SEEN) == LUA_TNIL) {
        lua_Integer end = (lua_Integer)lua_rawlen(lua, QUEUE);
        lua_pushvalue(lua, value);
        lua_pushboolean(lua, true);
        lua_rawset(lua, SEEN);
        lua_pushvalue(lua, value);
        lua_rawseti(lua, QUEUE, end + 1);
        lua_pushstring(lua, file);
        lua_rawseti(lua, QUEUE, end + 2);
        lua_pushstring(lua, clipped);
        lua_rawseti(lua, QUEUE, end + 3);
    }
    lua_settop(lua, value - 1);
}

static void visit_function(lua_State *lua) {
    lua_Debug function;
    lua_pushvalue(lua, VALUE);
    lua_getinfo(lua, ">S", &function);
    const char *name;
    for (int i = 1; (name = lua_getupvalue(lua, VALUE, i)); i++)
        meet(lua, function.source + 1, name);
}

// Keys that have no order can only be counted.
static void visit_table(lua_State *lua) {
    const char *file = lua_tostring(lua, FILE_NAME), *path = lua_tostring(lua, PATH);
    lua_Integer unordered = 0;
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, VALUE); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) > LUA_TSTRING) {
            unordered++;
        } else {
            lua_pushvalue(lua, -2);
            lua_pushboolean(lua, true);
            lua_rawset(lua, PATH + 1);
        }
    }
    lua_Integer count = rp_sandbox_push_keys(lua, PATH + 1);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, PATH + 2)) {
        const char *inner = lua_rawgeti(lua, PATH + 2, i) == LUA_TSTRING
                                ? lua_pushfstring(lua, "%s.%s", path, lua_tostring(lua, -1))
                                : lua_pushfstring(lua, "%s[%s]", path, rp_vm_describe(lua, -1));
        lua_pushvalue(lua, PATH + 3);
        lua_rawget(lua, VALUE);
        meet(lua, file, inner);
    }
    if (unordered) {
        const char *inner = lua_pushfstring(lua, "%s (its keys that are objects)", path);
        lua_pushinteger(lua, unordered);
        meet(lua, file, inner);
    }
    const char *inner = lua_pushfstring(lua, "%s (its metatable)", path);
    if (lua_getmetatable(lua, VALUE))
        meet(lua, file, inner);
}

// Upvalues come first, so that a table goes by the name of its local.
static void meet_hooks(lua_State *lua, const rp_vm *vm) {
    const rp_script_game *game = vm->game;
    for (uint32_t i = 0; i < game->declaration_count; i++) {
        for (int hook = 0; hook < RP_HOOK_COUNT; hook++, lua_settop(lua, QUEUE)) {
            if (game->declarations[i].hooks >> hook & 1) {
                rp_vm_push_reference(lua, vm->references[i].hooks[hook]);
                meet(lua, game->declarations[i].where, rp_hook_names[hook]);
            }
        }
    }
}

static void meet_modules(lua_State *lua, const rp_vm *vm) {
    const rp_script_game *game = vm->game;
    for (size_t i = 0; i < game->source_count; i++, lua_settop(lua, QUEUE)) {
        rp_vm_push_reference(lua, vm->modules);
        lua_getfield(lua, -1, game->sources[i].path);
        meet(lua, game->sources[i].path, "(module)");
    }
}

static int make_listing(lua_State *lua) {
    lua_newtable(lua);
    lua_newtable(lua);
    lua_Integer next = 1;
    for (int round = 0; round < 2; round++) {
        (round ? meet_modules : meet_hooks)(lua, rp_vm_of(lua));
        for (; lua_rawgeti(lua, QUEUE, next) != LUA_TNIL; next += 3, lua_settop(lua, QUEUE)) {
            lua_rawgeti(lua, QUEUE, next + 1);
            lua_rawgeti(lua, QUEUE, next + 2);
            (lua_istable(lua, VALUE) ? visit_table : visit_function)(lua);
        }
        lua_settop(lua, QUEUE);
    }
    return 0;
}

static bool take_listing(rp_vm *vm, rp_buffer *listing) {
    lua_pushcfunction(vm->sandbox.lua, make_listing);
    lua_pushlightuserdata(vm->sandbox.lua, listing);
    listing->size = 0;
    return rp_sandbox_call(&vm->sandbox, 1, 0, INT64_MAX / 2) == RP_SANDBOX_OK;
}

typedef struct line {
    const char *file, *path, *value, *next;
} line;

// All null past the last.
static line line_at(const rp_buffer *listing, const char *at) {
    if (!listing->size || at == listing->bytes + listing->size)
        return (line){0};
    line found = {.file = at, .path = at + strlen(at) + 1};
    found.value = found.path + strlen(found.path) + 1;
    found.next = found.value + strlen(found.value) + 1;
    return found;
}

static bool is_same_place(line a, line b) {
    return a.file && b.file && !strcmp(a.file, b.file) && !strcmp(a.path, b.path);
}

static bool comes_later(const rp_buffer *listing, line from, line wanted) {
    while (from.file && !is_same_place(from, wanted))
        from = line_at(listing, from.next);
    return from.file != NULL;
}

static bool compare(const rp_buffer *before, const rp_buffer *after, rp_difference *difference) {
    line old = line_at(before, before->bytes), now = line_at(after, after->bytes);
    while (is_same_place(old, now) && !strcmp(old.value, now.value)) {
        old = line_at(before, old.next);
        now = line_at(after, now.next);
    }
    if (!is_same_place(old, now) && now.file && !comes_later(before, old, now))
        old = (line){now.file, now.path, "nil", NULL};
    else if (!is_same_place(old, now))
        now.value = "nil";
    if (!old.file)
        return false;
    snprintf(difference->component, sizeof difference->component, "%s", old.file);
    snprintf(difference->field, sizeof difference->field, "%s", old.path);
    snprintf(difference->values[0], sizeof difference->values[0], "%s", old.value);
    snprintf(difference->values[1], sizeof difference->values[1], "%s", now.value);
    return true;
}

// Without the memory for this, the checker's trials still find what the change does.
bool rp_vm_find_change(void *data, rp_difference *difference) {
    rp_vm *vm = data;
    if (!vm->has_first_listing) {
        rp_vm *fresh = rp_vm_create(vm->game, vm->world, NULL, &vm->sandbox.allocator, NULL);
        vm->has_first_listing = fresh && take_listing(fresh, &vm->first_listing);
        rp_vm_destroy(fresh);
    }
    return vm->has_first_listing && take_listing(vm, &vm->listing) &&
           compare(&vm->first_listing, &vm->listing, difference);
}
