// Events, the answers of specs, and the built-in Predicates.
#include <reprise/event.h>
#include <reprise/spec.h>

#include "script/call.h"
#include "script/values.h"
#include "world/predicates.h"

// The value is converted with or without a chronicle, so that an error or the budget cannot tell.
static int note(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    rp_actor subject = rp_vm_optional_actor(lua, 1);
    const rp_component *type = rp_vm_check_type(lua, 2, RP_STORAGE_EVENT);
    rp_vm_room room;
    const char *value = rp_vm_check_value(lua, 3, &room, type, NULL);
    if (vm->call->job)
        rp_queue_event_note(vm->call->job, subject, type, value, type->type->size);
    else
        rp_event_note(vm->world, subject, type, value, type->type->size);
    return 0;
}

static int because(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    rp_actor subject = rp_vm_optional_actor(lua, 1);
    const rp_component *type = rp_vm_check_type(lua, 2, RP_STORAGE_EVENT);
    if (vm->call->job)
        rp_queue_event_because(vm->call->job, subject, type);
    else
        rp_event_because(vm->world, subject, type);
    return 0;
}

bool rp_vm_ask_spec(lua_State *lua, const rp_vm_call *call) {
    rp_witness *witness = (rp_witness *)call->argument;
    const char *where = call->declaration->where;
    int first = lua_gettop(lua), whole = 0;
    lua_call(lua, 0, LUA_MULTRET);
    if (lua_isnone(lua, first) && call->hook == RP_HOOK_HOLDS)
        rp_vm_error_at(lua, where, "`holds` returned nothing; end it with `return true`");
    if (lua_isnoneornil(lua, first) && call->hook == RP_HOOK_MEASURE)
        return false;
    if (call->hook == RP_HOOK_MEASURE) {
        witness->value =
            lua_type(lua, first) == LUA_TNUMBER ? lua_tointegerx(lua, first, &whole) : 0;
        if (!whole)
            rp_vm_error_at(lua, where, "`measure` must return an integer or nil, not %s",
                           rp_vm_describe(lua, first));
        return true;
    }
    // Lua takes 0 and "it is broken" for true.
    if (lua_type(lua, first) == LUA_TNUMBER || lua_type(lua, first) == LUA_TSTRING)
        rp_vm_error_at(lua, where, "a predicate must first return true or false, not %s",
                       rp_vm_describe(lua, first));
    for (int i = first + 1; i <= lua_gettop(lua); i++) {
        if (lua_type(lua, i) == LUA_TSTRING)
            rp_refute(witness, RP_NULL_ACTOR, "%s", lua_tostring(lua, i));
        else
            rp_witness_add(witness,
                           lua_islightuserdata(lua, i) ? rp_vm_to_actor(lua, i) : RP_NULL_ACTOR);
    }
    return lua_toboolean(lua, first);
}

static rp_world *check_asker(lua_State *lua) {
    const rp_vm *vm = rp_vm_reader(lua);
    if (vm->call->job)
        rp_vm_error(lua, "a system cannot ask a predicate; do that in a spec");
    rp_sandbox_charge(lua, 100 + (int64_t)rp_world_get_stats(vm->world).actors);
    return vm->world;
}

static int testify(lua_State *lua, bool holds, const rp_witness *witness) {
    lua_pushboolean(lua, holds);
    if (holds)
        return 1;
    lua_pushstring(lua, witness->text);
    for (uint32_t i = 0; i < witness->actor_count; i++)
        rp_vm_push_actor(lua, witness->actors[i]);
    return 2 + (int)witness->actor_count;
}

static const rp_component *check_holder(lua_State *lua, const rp_world *world) {
    const char *name = rp_vm_check_text(lua, 1);
    const rp_component *type = rp_game_find_component(rp_world_game(world), name);
    return type && type->storage == RP_STORAGE_RESOURCE
               ? type
               : rp_vm_find_type(lua, name, RP_STORAGE_ATTACHABLE);
}

static int all_in_range(lua_State *lua) {
    rp_witness witness = {0};
    return testify(lua, rp_all_in_range(check_asker(lua), &witness), &witness);
}

static int all_within(lua_State *lua) {
    rp_world *world = check_asker(lua);
    rp_witness witness = {0};
    const rp_component *type = check_holder(lua, world);
    const char *path = rp_vm_check_text(lua, 2);
    double least = rp_vm_check_number(lua, 3), most = rp_vm_check_number(lua, 4);
    rp_accessor field;
    rp_error error;
    if (!rp_bind_numbers(world, type, path, &field, &error))
        rp_vm_error(lua, "%s", error.message);
    return testify(lua, rp_all_within(world, &witness, type, path, least, most), &witness);
}

static int all_inside(lua_State *lua) {
    rp_world *world = check_asker(lua);
    rp_witness witness = {0};
    const rp_component *type =
        lua_isnoneornil(lua, 1) ? NULL : rp_vm_check_type(lua, 1, RP_STORAGE_ATTACHABLE);
    rp_vec3 low = rp_vm_check_vec3(lua, 2), high = rp_vm_check_vec3(lua, 3);
    return testify(lua, rp_all_inside(world, &witness, type, low, high), &witness);
}

static int id_alive(lua_State *lua) {
    rp_world *world = check_asker(lua);
    rp_witness witness = {0};
    return testify(lua, rp_id_alive(world, &witness, rp_vm_check_text(lua, 1)), &witness);
}

static int references_alive(lua_State *lua) {
    rp_world *world = check_asker(lua);
    rp_witness witness = {0};
    const rp_component *type = lua_isnoneornil(lua, 1) ? NULL : check_holder(lua, world);
    return testify(lua, rp_references_alive(world, &witness, type), &witness);
}

void rp_vm_open_specs(lua_State *lua) {
    static const luaL_Reg predicates[] = {{"all_in_range", all_in_range},
                                          {"all_inside", all_inside},
                                          {"all_within", all_within},
                                          {"id_alive", id_alive},
                                          {"references_alive", references_alive},
                                          {0}};
    rp_vm_define_library(lua, "Events", (luaL_Reg[]){{"because", because}, {"note", note}, {0}});
    rp_vm_define_library(lua, "Predicates", predicates);
}
