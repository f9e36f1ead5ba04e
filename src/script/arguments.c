// Checks of arguments, and errors.
#include "script/arguments.h"

#include "base/message.h"
#include "schema/shape.h"

#include <stdio.h>
#include <stdlib.h>

const char *rp_vm_push_where(lua_State *lua) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "Sl", &frame) && frame.currentline > 0)
            return lua_pushfstring(lua, "%s:%d", frame.source + 1, frame.currentline);
    return lua_pushliteral(lua, "");
}

void rp_vm_error_at(lua_State *lua, const char *where, const char *format, ...) {
    char cause[640];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    luaL_checkstack(lua, 2, NULL);
    where = where ? where : rp_vm_push_where(lua);
    lua_pushfstring(lua, "%s%s%s", where, *where ? ": " : "", cause);
    lua_error(lua);
    __builtin_unreachable();
}

const char *rp_vm_describe(lua_State *lua, int index) {
    int type = lua_type(lua, index);
    index = lua_absindex(lua, index);
    luaL_checkstack(lua, 4, NULL);
    if (type == LUA_TNONE)
        return lua_pushliteral(lua, "nothing");
    if (type == LUA_TSTRING)
        return lua_pushfstring(lua, "\"%s\"", lua_tostring(lua, index));
    if (type == LUA_TTABLE || type == LUA_TFUNCTION)
        return lua_pushfstring(lua, "a %s", lua_typename(lua, type));
    return rp_sandbox_push_text(lua, index, &(size_t){0});
}

const char *rp_vm_describe_actor(lua_State *lua, rp_actor actor) {
    rp_actor_text room;
    const char *id = rp_actor_id(rp_vm_of(lua)->world, actor, &room);
    if (*id)
        return lua_pushfstring(lua, "actor \"%s\"", id);
    return lua_pushfstring(lua, "actor %s", rp_actor_format(actor).text);
}

rp_vm *rp_vm_reader(lua_State *lua) {
    rp_vm *vm = rp_vm_of(lua);
    if (!vm->call)
        rp_vm_error(lua, "there is no world while scripts load; do this in a hook, or in `setup`");
    if (vm->call->hook == RP_HOOK_MIGRATE)
        rp_vm_error(lua, "`migrate` has only its own value, and no world");
    return vm;
}

bool rp_vm_may_write(const rp_vm *vm) {
    const uint32_t readers = RP_HOOK_BIT(BOT) | RP_HOOK_BIT(FINISHED) | RP_HOOK_BIT(REPORT) |
                             RP_HOOK_BIT(SUSPEND) | RP_HOOK_BIT(DEINIT) | RP_HOOK_BIT(HOLDS) |
                             RP_HOOK_BIT(FIRST_TICK) | RP_HOOK_BIT(MEASURE) | RP_HOOK_BIT(FRAME);
    return !(readers >> vm->call->hook & 1);
}

rp_vm *rp_vm_writer(lua_State *lua) {
    rp_vm *vm = rp_vm_reader(lua);
    rp_hook_name hook = vm->call->hook;
    if (hook == RP_HOOK_SUSPEND || hook == RP_HOOK_DEINIT)
        rp_vm_error(lua, "`%s` can change only its own `self`", rp_hook_names[hook]);
    if (!rp_vm_may_write(vm))
        rp_vm_error(lua, "`%s` can only read the world%s", rp_hook_names[hook],
                    hook == RP_HOOK_BOT || hook == RP_HOOK_FRAME ? ", give input and issue commands"
                                                                 : "");
    return vm;
}

rp_vm *rp_vm_direct_writer(lua_State *lua, const char *what) {
    rp_vm *vm = rp_vm_writer(lua);
    if (vm->call->job)
        rp_vm_error(lua, "a system cannot %s; do that in a hook", what);
    return vm;
}

static _Noreturn void expected(lua_State *lua, int index, const char *what) {
    rp_vm_error(lua, "expected %s, not %s", what, rp_vm_describe(lua, index));
}

rp_actor rp_vm_check_actor(lua_State *lua, int index) {
    if (!lua_islightuserdata(lua, index))
        expected(lua, index, "an actor");
    return rp_vm_to_actor(lua, index);
}

rp_actor rp_vm_optional_actor(lua_State *lua, int index) {
    return lua_isnoneornil(lua, index) ? RP_NULL_ACTOR : rp_vm_check_actor(lua, index);
}

const char *rp_vm_check_name(lua_State *lua, int index) {
    size_t size;
    if (lua_type(lua, index) != LUA_TSTRING)
        expected(lua, index, "a string");
    const char *text = lua_tolstring(lua, index, &size);
    if (strlen(text) != size)
        rp_vm_error(lua, "a string that the world keeps cannot have a zero byte in it");
    return text;
}

const char *rp_vm_check_text(lua_State *lua, int index) {
    if (lua_type(lua, index) == LUA_TSTRING)
        rp_sandbox_charge(lua, (int64_t)(lua_rawlen(lua, index) / 16));
    return rp_vm_check_name(lua, index);
}

bool rp_vm_check_boolean(lua_State *lua, int index) {
    if (!lua_isboolean(lua, index))
        expected(lua, index, "true or false");
    return lua_toboolean(lua, index);
}

lua_Integer rp_vm_check_integer(lua_State *lua, int index, lua_Integer least, lua_Integer most) {
    int whole = 0;
    lua_Integer value =
        lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &whole) : 0;
    if (!whole)
        expected(lua, index, "an integer");
    if (value < least || value > most)
        rp_vm_error(lua, "expected an integer from %lld to %lld, not %lld", least, most, value);
    return value;
}

lua_Number rp_vm_check_number(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TNUMBER)
        expected(lua, index, "a number");
    return lua_tonumber(lua, index);
}

uint64_t rp_vm_check_key(lua_State *lua, int index) {
    if (lua_isnoneornil(lua, index) || lua_islightuserdata(lua, index))
        return (uintptr_t)lua_touserdata(lua, index);
    return (uint64_t)rp_vm_check_integer(lua, index, LUA_MININTEGER, LUA_MAXINTEGER);
}

static bool is_of_kind(const rp_component *type, rp_storage storage) {
    return storage == RP_STORAGE_ATTACHABLE ? type->storage <= RP_STORAGE_MANDATORY
                                            : type->storage == storage;
}

const rp_component *rp_vm_find_type(lua_State *lua, const char *name, rp_storage storage) {
    const rp_game *game = rp_world_game(rp_vm_of(lua)->world);
    const rp_component *type = rp_game_find_component(game, name);
    if (type && is_of_kind(type, storage))
        return type;
    if (type)
        rp_vm_error(lua, "the %s \"%s\" is not a %s", rp_storage_noun(type->storage), name,
                    rp_storage_noun(storage));
    rp_nearest nearest = {.wanted = name};
    for (uint32_t id = 0; (type = rp_game_component(game, id)); id++)
        if (is_of_kind(type, storage))
            rp_nearest_offer(&nearest, type->name);
    rp_vm_error(lua, "there is no %s \"%s\"%s", rp_storage_noun(storage), name,
                rp_nearest_hint(&nearest));
}

const rp_actor_type *rp_vm_find_actor_type(lua_State *lua, const char *name) {
    const rp_game *game = rp_world_game(rp_vm_of(lua)->world);
    const rp_actor_type *type = rp_game_find_actor_type(game, name);
    if (type)
        return type;
    rp_nearest nearest = {.wanted = name};
    for (uint32_t id = 0; (type = rp_game_actor_type(game, id)); id++)
        rp_nearest_offer(&nearest, type->name);
    rp_vm_error(lua, "there is no actor type \"%s\"%s", name, rp_nearest_hint(&nearest));
}

bool rp_vm_check_options(lua_State *lua, int index, const char *const *known) {
    if (lua_isnoneornil(lua, index))
        return false;
    if (!lua_istable(lua, index))
        expected(lua, index, "a table of options");
    lua_Integer count = rp_sandbox_push_keys(lua, index);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, -1, i);
        rp_nearest nearest = {.wanted = rp_vm_check_text(lua, -1)};
        const char *const *name = known;
        for (; *name && strcmp(*name, nearest.wanted) != 0; name++)
            rp_nearest_offer(&nearest, *name);
        if (!*name)
            rp_vm_error(lua, "there is no option \"%s\"%s", nearest.wanted,
                        rp_nearest_hint(&nearest));
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return true;
}

int rp_vm_get(lua_State *lua, int table, const char *key) {
    table = lua_absindex(lua, table);
    luaL_checkstack(lua, 4, NULL);
    lua_pushstring(lua, key);
    return lua_rawget(lua, table);
}

int rp_vm_find_term(const rp_vm *vm, const rp_component *type, uint32_t accesses) {
    const rp_term *terms = vm->call->declaration->system.terms;
    for (int i = 0; terms[i].access; i++)
        if (terms[i].component == type && (accesses >> terms[i].access & 1))
            return i;
    return -1;
}

void rp_vm_check_declared(lua_State *lua, const rp_component *type, bool writes) {
    const rp_vm *vm = rp_vm_of(lua);
    if (!vm->call->job)
        return;
    const char *system = vm->call->declaration->name;
    bool of_other_row = vm->call->hook == RP_HOOK_ROW && type->storage <= RP_STORAGE_MANDATORY;
    bool written = rp_vm_find_term(vm, type, RP_WRITING) >= 0;
    if (writes && !written)
        rp_vm_error(lua, "system \"%s\" writes \"%s\", which is not among its `writes`", system,
                    type->name);
    if (writes && of_other_row)
        rp_vm_error(lua,
                    "system \"%s\" writes \"%s\" of another actor than its row's; queue that with "
                    "Actors.set, or use `run`",
                    system, type->name);
    if ((!written || of_other_row) &&
        rp_vm_find_term(vm, type, RP_READING | RP_ACCESSES(LOOKUP)) < 0)
        rp_vm_error(lua, "system \"%s\" reads \"%s\"%s, which is not among its `%s`", system,
                    type->name, written ? " of another actor" : "", written ? "lookups" : "reads");
}

void rp_vm_insist(lua_State *lua, rp_status status) {
    // A script that went on after running out of memory would differ from machine to machine.
    if (status == RP_OUT_OF_MEMORY)
        rp_sandbox_out_of_memory(lua);
    if (status)
        rp_vm_error(lua, "%s", rp_world_error(rp_vm_of(lua)->world));
}

int rp_vm_answer(lua_State *lua, rp_status status) {
    if (status == RP_OUT_OF_MEMORY)
        rp_vm_insist(lua, status);
    lua_pushboolean(lua, !status);
    if (!status)
        return 1;
    lua_pushstring(lua, rp_world_error(rp_vm_of(lua)->world));
    return 2;
}

void rp_vm_define_library(lua_State *lua, const char *name, const luaL_Reg *functions) {
    int count = 0;
    while (functions[count].name)
        count++;
    lua_createtable(lua, 0, count);
    luaL_setfuncs(lua, functions, 0);
    rp_sandbox_freeze(lua, name);
    rp_sandbox_define(lua, name);
}

void rp_vm_push_metatable(lua_State *lua, const char *name, const luaL_Reg *functions) {
    lua_createtable(lua, 0, 8);
    luaL_setfuncs(lua, functions, 0);
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, "__name");
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, "__metatable");
}

static int refuse_write(lua_State *lua) {
    luaL_getmetafield(lua, 1, "__name");
    rp_vm_error(lua, "%s cannot be assigned to", lua_tostring(lua, -1));
}

void rp_vm_define_lookup(lua_State *lua, const char *name, lua_CFunction index) {
    lua_newuserdatauv(lua, 0, 0);
    rp_vm_push_metatable(lua, name,
                         (luaL_Reg[]){{"__index", index}, {"__newindex", refuse_write}, {0}});
    lua_setmetatable(lua, -2);
    rp_sandbox_define(lua, name);
}

void *rp_vm_test_userdata(lua_State *lua, int index, int metatable) {
    if (lua_type(lua, index) != LUA_TUSERDATA || !lua_getmetatable(lua, index))
        return NULL;
    rp_vm_push_reference(lua, metatable);
    bool same = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 2);
    return same ? lua_touserdata(lua, index) : NULL;
}
