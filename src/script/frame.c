// A frame has a machine of its own, which runs no hook of the simulation. So nothing that it keeps,
// not even in a script's locals, and no memory that it uses can reach a tick.
#include "script/frame.h"

#include "script/values.h"
#include "view/frame_parts.h"

enum { DEEPEST_STATE = 100 };

static const char state_key;

// The machine holds its game, so that no other can be mistaken for it.
typedef struct frame_machine {
    rp_allocator allocator;
    rp_vm *vm;
    rp_game *game;
} frame_machine;

static void release_machine(void *data) {
    frame_machine *machine = data;
    rp_allocator allocator = machine->allocator;
    rp_vm_destroy(machine->vm);
    rp_game_destroy(machine->game);
    rp_release(&allocator, machine, sizeof *machine);
}

static void push_copy(lua_State *lua, lua_State *old, int index, int depth);

// The table at index 1 has each copy by its original's address, so that sharing and cycles stay.
static void push_table_copy(lua_State *lua, lua_State *old, int index, int depth) {
    if (lua_rawgetp(lua, 1, lua_topointer(old, index)) != LUA_TNIL)
        return;
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, 1, lua_topointer(old, index));
    for (lua_pushnil(old); lua_next(old, index); lua_pop(old, 1)) {
        push_copy(lua, old, lua_gettop(old) - 1, depth + 1);
        push_copy(lua, old, lua_gettop(old), depth + 1);
        if (lua_isnil(lua, -2))
            lua_pop(lua, 2);
        else
            lua_rawset(lua, -3);
    }
}

// Functions and proxies belong to the old game, and become nil. Nothing here can raise an error in
// `old`, which is in no protected call.
static void push_copy(lua_State *lua, lua_State *old, int index, int depth) {
    if (!lua_checkstack(old, 4) || !lua_checkstack(lua, 8))
        rp_sandbox_out_of_memory(lua);
    const rp_vm_vector *vector = rp_vm_test_vector(old, index);
    int type = lua_type(old, index);
    if (type == LUA_TTABLE && depth < DEEPEST_STATE)
        push_table_copy(lua, old, index, depth);
    else if (vector)
        rp_vm_push_vector(lua, vector->type, vector->parts);
    else if (type == LUA_TSTRING)
        lua_pushlstring(lua, lua_tostring(old, index), (size_t)lua_rawlen(old, index));
    else if (type == LUA_TBOOLEAN)
        lua_pushboolean(lua, lua_toboolean(old, index));
    else if (lua_isinteger(old, index))
        lua_pushinteger(lua, lua_tointeger(old, index));
    else if (type == LUA_TNUMBER)
        lua_pushnumber(lua, lua_tonumber(old, index));
    else if (type == LUA_TLIGHTUSERDATA)
        lua_pushlightuserdata(lua, lua_touserdata(old, index));
    else
        lua_pushnil(lua);
}

// The argument is the machine of the game before a reload, or null.
static int make_state(lua_State *lua) {
    const rp_vm *before = lua_touserdata(lua, 1);
    lua_settop(lua, 0);
    lua_newtable(lua);
    if (before) {
        lua_State *old = before->sandbox.lua;
        lua_settop(old, 0);
        lua_rawgetp(old, LUA_REGISTRYINDEX, &state_key);
        push_copy(lua, old, 1, 0);
    }
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &state_key);
    return 0;
}

// On failure the old machine stays, with its state, for the next frame to try again.
static bool renew(frame_machine *machine, rp_world *world) {
    rp_error error;
    rp_vm *vm =
        rp_vm_create(rp_script_game_of(world->game), world, NULL, &machine->allocator, &error);
    if (!vm) {
        rp_fault(world, "%s", error.message);
        return false;
    }
    lua_pushcfunction(vm->sandbox.lua, make_state);
    lua_pushlightuserdata(vm->sandbox.lua, machine->vm);
    if (rp_sandbox_call(&vm->sandbox, 1, 0, INT64_MAX)) {
        rp_fault(world, "%s", vm->sandbox.error);
        rp_vm_destroy(vm);
        return false;
    }
    rp_vm_destroy(machine->vm);
    rp_game_destroy(machine->game);
    rp_game_retain(world->game);
    machine->vm = vm;
    machine->game = world->game;
    return true;
}

static rp_vm *machine_for(rp_frame *frame, rp_world *world) {
    frame_machine *machine = frame->binding_data;
    if (!machine) {
        if (!(machine = rp_allocate(&frame->allocator, sizeof *machine))) {
            rp_fault(world, "out of memory");
            return NULL;
        }
        machine->allocator = frame->allocator;
        frame->binding_data = machine;
        frame->release_data = release_machine;
    }
    return machine->game == world->game || renew(machine, world) ? machine->vm : NULL;
}

static int dispatch(lua_State *lua) {
    const rp_vm *vm = rp_vm_of(lua);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &state_key);
    rp_vm_push_reference(lua, vm->references[vm->call->declaration->index].hooks[RP_HOOK_FRAME]);
    rp_vm_push_frame(lua, 1);
    lua_call(lua, 1, 0);
    return 0;
}

void rp_vm_run_frame(rp_frame *frame, rp_world *world) {
    rp_vm *vm = machine_for(frame, world);
    if (!vm)
        return;
    rp_vm_call call = {.hook = RP_HOOK_FRAME,
                       .declaration = vm->game->game_declaration,
                       .argument = frame,
                       .serial = ++vm->calls};
    vm->world = world;
    vm->call = &call;
    lua_pushcfunction(vm->sandbox.lua, dispatch);
    if (rp_sandbox_call(&vm->sandbox, 0, 0, vm->game->budget))
        rp_fault(world, "%s", vm->sandbox.error);
    vm->call = NULL;
}
