// Swarms. An index is used again once its row has gone, so a script gets copies and not proxies.
#include "script/values.h"

static const rp_component *check_swarm(lua_State *lua) {
    return rp_vm_check_type(lua, 1, RP_STORAGE_SWARM);
}

static uint32_t check_index(lua_State *lua) {
    return (uint32_t)rp_vm_check_integer(lua, 2, 0, UINT32_MAX);
}

static uint32_t next_index(const rp_vm *vm, const rp_component *swarm, uint32_t from) {
    return vm->call->job ? rp_job_swarm_next(vm->call->job, swarm, from)
                         : rp_swarm_next(vm->world, swarm, from);
}

// Null if no row has that index.
static char *read_row(lua_State *lua, rp_vm_room *room, const rp_component *swarm, uint32_t index) {
    const rp_vm *vm = rp_vm_of(lua);
    rp_vm_check_declared(lua, swarm, false);
    char *row = rp_vm_make_value(lua, room, swarm->type, NULL);
    rp_status status = vm->call->job
                           ? rp_job_swarm_get(vm->call->job, swarm, index, row, swarm->type->size)
                           : rp_swarm_get(vm->world, swarm, index, row, swarm->type->size);
    return status ? NULL : row;
}

static int spawn(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    const rp_component *swarm = check_swarm(lua);
    rp_vm_room room;
    const char *row = rp_vm_check_value(lua, 2, &room, swarm, NULL);
    uint32_t index;
    if (vm->call->job) {
        rp_queue_swarm_spawn(vm->call->job, swarm, row, swarm->type->size);
        return rp_vm_answer(lua, RP_OK);
    }
    rp_status status = rp_swarm_spawn(vm->world, swarm, row, swarm->type->size, 1, &index);
    if (status)
        return rp_vm_answer(lua, status);
    lua_pushinteger(lua, index);
    return 1;
}

static int retire(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    const rp_component *swarm = check_swarm(lua);
    uint32_t index = check_index(lua);
    if (vm->call->job)
        rp_queue_swarm_retire(vm->call->job, swarm, index);
    return rp_vm_answer(lua, vm->call->job ? RP_OK : rp_swarm_retire(vm->world, swarm, index));
}

static int teleport(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    const rp_component *swarm = check_swarm(lua);
    uint32_t index = check_index(lua);
    if (vm->call->job)
        rp_job_swarm_teleport(vm->call->job, swarm, index);
    return rp_vm_answer(lua, vm->call->job ? RP_OK : rp_swarm_teleport(vm->world, swarm, index));
}

static int clear(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    rp_sandbox_charge(lua, 1000);
    if (vm->call->job)
        rp_queue_swarm_clear(vm->call->job, check_swarm(lua));
    else
        rp_vm_insist(lua, rp_swarm_clear(vm->world, check_swarm(lua)));
    return 0;
}

static int get(lua_State *lua) {
    rp_vm_reader(lua);
    const rp_component *swarm = check_swarm(lua);
    rp_vm_room room;
    const char *row = read_row(lua, &room, swarm, check_index(lua));
    if (row)
        rp_vm_push_value(lua, swarm->type, row);
    else
        lua_pushnil(lua);
    return 1;
}

static int set(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    const rp_component *swarm = check_swarm(lua);
    uint32_t index = check_index(lua);
    size_t size = swarm->type->size;
    rp_vm_room room;
    lua_settop(lua, 3);
    rp_vm_check_declared(lua, swarm, true);
    char *row = read_row(lua, &room, swarm, index);
    if (!row)
        rp_vm_error(lua, "swarm \"%s\" has no row %u", swarm->name, (unsigned)index);
    rp_vm_take_value(lua, 3, swarm->type, row, &(rp_vm_place){.name = swarm->name});
    if (vm->call->job) {
        rp_vm_refuse_provisional(lua, swarm->type, row);
        rp_job_swarm_set(vm->call->job, swarm, index, row, size);
    } else {
        rp_vm_insist(lua, rp_swarm_set(vm->world, swarm, index, row, size));
    }
    return 0;
}

static int count(lua_State *lua) {
    const rp_vm *vm = rp_vm_reader(lua);
    const rp_component *swarm = check_swarm(lua);
    rp_vm_check_declared(lua, swarm, false);
    lua_pushinteger(lua, vm->call->job ? rp_job_swarm_count(vm->call->job, swarm)
                                       : rp_swarm_count(vm->world, swarm));
    return 1;
}

static int next_row(lua_State *lua) {
    const rp_vm *vm = rp_vm_reader(lua);
    const rp_component *swarm = check_swarm(lua);
    rp_vm_check_declared(lua, swarm, false);
    uint32_t index = next_index(vm, swarm, lua_isnoneornil(lua, 2) ? 0 : check_index(lua) + 1);
    rp_vm_room room;
    const char *row = index == RP_NO_INDEX ? NULL : read_row(lua, &room, swarm, index);
    if (!row)
        return 0;
    lua_pushinteger(lua, index);
    rp_vm_push_value(lua, swarm->type, row);
    return 2;
}

static int each(lua_State *lua) {
    rp_vm_reader(lua);
    check_swarm(lua);
    lua_pushcfunction(lua, next_row);
    lua_pushvalue(lua, 1);
    return 2;
}

void rp_vm_open_swarms(lua_State *lua) {
    static const luaL_Reg functions[] = {{"clear", clear}, {"count", count},       {"each", each},
                                         {"get", get},     {"retire", retire},     {"set", set},
                                         {"spawn", spawn}, {"teleport", teleport}, {0}};
    rp_vm_define_library(lua, "Swarms", functions);
}
