// Values that travel: Messages, Cues, and the input and commands of Players.
#include <reprise/cue.h>
#include <reprise/message.h>

#include "script/proxy/proxy.h"

static void read_delivery(lua_State *lua, int index, rp_delivery *delivery) {
    if (!rp_vm_check_options(lua, index, (const char *[]){"after_ticks", "always", "key", NULL}))
        return;
    if (rp_vm_get(lua, index, "after_ticks") != LUA_TNIL)
        delivery->after_ticks = (uint32_t)rp_vm_check_integer(lua, -1, 0, UINT32_MAX);
    delivery->always = rp_vm_get(lua, index, "always") != LUA_TNIL && rp_vm_check_boolean(lua, -1);
    rp_vm_get(lua, index, "key");
    delivery->key = rp_vm_check_key(lua, -1);
}

// The name, the values and the options are the arguments from `first` on.
static int post(lua_State *lua, rp_delivery delivery, int first) {
    const rp_vm *vm = rp_vm_writer(lua);
    lua_settop(lua, first + 2);
    const rp_component *type = rp_vm_check_type(lua, first, RP_STORAGE_MESSAGE);
    rp_vm_room room;
    const char *value = rp_vm_check_value(lua, first + 1, &room, type, NULL);
    read_delivery(lua, first + 2, &delivery);
    if (!vm->call->job)
        return rp_vm_answer(lua,
                            rp_message_post(vm->world, delivery, type, value, type->type->size));
    rp_queue_message_post(vm->call->job, delivery, type, value, type->type->size);
    return rp_vm_answer(lua, RP_OK);
}

static int send(lua_State *lua) {
    rp_vm_writer(lua);
    return post(lua, (rp_delivery){.to = rp_vm_check_actor(lua, 1)}, 2);
}

static int publish(lua_State *lua) {
    return post(lua, (rp_delivery){.publish = true}, 1);
}

static int cancel(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    rp_delivery delivery = {.to = rp_vm_optional_actor(lua, 1), .publish = lua_isnil(lua, 1)};
    const rp_component *type = rp_vm_check_type(lua, 2, RP_STORAGE_MESSAGE);
    delivery.key = rp_vm_check_key(lua, 3);
    if (vm->call->job)
        rp_queue_message_cancel(vm->call->job, delivery, type);
    return rp_vm_answer(lua, vm->call->job ? RP_OK : rp_message_cancel(vm->world, delivery, type));
}

static int emit(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    const rp_component *type = rp_vm_check_type(lua, 1, RP_STORAGE_CUE);
    uint64_t key =
        lua_isnoneornil(lua, 3) ? rp_actor_key(vm->call->actor) : rp_vm_check_key(lua, 3);
    rp_vm_room room;
    const char *value = rp_vm_check_value(lua, 2, &room, type, NULL);
    if (vm->call->job)
        rp_queue_cue_emit(vm->call->job, key, type, value, type->type->size);
    else
        rp_vm_insist(lua, rp_cue_emit(vm->world, key, type, value, type->type->size));
    return 0;
}

static uint32_t check_player(lua_State *lua) {
    return (uint32_t)rp_vm_check_integer(lua, 1, 0, RP_MAX_PLAYERS - 1);
}

static const rp_component *check_input(lua_State *lua, const rp_vm *vm) {
    const rp_component *type = rp_game_input(rp_world_game(vm->world));
    if (!type)
        rp_vm_error(lua, "the game declares no input");
    return type;
}

static int input(lua_State *lua) {
    const rp_component *type = check_input(lua, rp_vm_reader(lua));
    rp_push_proxy(lua, type, (rp_actor){.index = check_player(lua)});
    return 1;
}

static const rp_vm *check_between_ticks(lua_State *lua, const char *function) {
    const rp_vm *vm = rp_vm_reader(lua);
    if (vm->call->hook == RP_HOOK_FRAME)
        rp_vm_error(lua, "`frame` cannot use Players.%s; it has frame.input and frame.issue",
                    function);
    if (vm->call->hook != RP_HOOK_BOT && vm->call->hook != RP_HOOK_SETUP)
        rp_vm_error(lua, "Players.%s stands in for a player, so it belongs in `bot` or `setup`",
                    function);
    return vm;
}

static int give(lua_State *lua) {
    const rp_vm *vm = check_between_ticks(lua, "give_input");
    const rp_component *type = check_input(lua, vm);
    uint32_t player = check_player(lua);
    rp_vm_room room;
    const char *value = rp_vm_check_value(lua, 2, &room, type, NULL);
    rp_vm_insist(lua, rp_input_give(vm->world, player, type, value, type->type->size));
    return 0;
}

static int issue(lua_State *lua) {
    const rp_vm *vm = check_between_ticks(lua, "issue");
    uint32_t player = check_player(lua);
    const rp_component *type = rp_vm_check_type(lua, 2, RP_STORAGE_COMMAND);
    rp_vm_room room;
    const char *value = rp_vm_check_value(lua, 3, &room, type, NULL);
    rp_vm_insist(lua, rp_command_issue(vm->world, player, type, value, type->type->size));
    return 0;
}

void rp_vm_push_result(lua_State *lua, const rp_command_result *result) {
    lua_createtable(lua, 0, 3);
    lua_pushstring(lua, result->command->name);
    lua_setfield(lua, -2, "command");
    lua_pushinteger(lua, result->player);
    lua_setfield(lua, -2, "player");
    lua_pushstring(lua, result->status ? result->reason : NULL);
    lua_setfield(lua, -2, "reason");
}

// They are not state, so the simulation must not see them.
static int results(lua_State *lua) {
    const rp_vm *vm = rp_vm_reader(lua);
    if (vm->call->hook != RP_HOOK_BOT && vm->call->hook != RP_HOOK_REPORT)
        rp_vm_error(lua, "Players.results is for `bot` and `report`; `frame` has frame.results");
    const rp_command_result *result;
    lua_newtable(lua);
    for (size_t i = 0; (result = rp_world_result(vm->world, i)); i++) {
        rp_vm_push_result(lua, result);
        rp_vm_append(lua);
    }
    return 1;
}

void rp_vm_open_signals(lua_State *lua) {
    rp_vm_define_library(
        lua, "Messages",
        (luaL_Reg[]){{"cancel", cancel}, {"publish", publish}, {"send", send}, {0}});
    rp_vm_define_library(lua, "Cues", (luaL_Reg[]){{"emit", emit}, {0}});
    rp_vm_define_library(
        lua, "Players",
        (luaL_Reg[]){
            {"give_input", give}, {"input", input}, {"issue", issue}, {"results", results}, {0}});
}
