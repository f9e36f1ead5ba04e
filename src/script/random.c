// Random numbers. Those of math.random have no cursor that outlasts a call: they are keyed by who
// is asking, and counted from the start of the call.
#include <reprise/random.h>

#include "script/arguments.h"

// Tick hooks and rows run once for each actor and step, and the others here are no part of a tick
// that a rollback repeats. The rest may run many times in a step, and each time needs its own
// numbers.
static bool may_recur(rp_hook_name hook) {
    return hook <= RP_HOOK_ON_DESTROY || hook == RP_HOOK_ON_CHANGED || hook == RP_HOOK_ON_MESSAGE ||
           hook == RP_HOOK_RUN || hook == RP_HOOK_ON_COLLISION ||
           hook == RP_HOOK_ON_ANIMATION_EVENT;
}

static uint64_t mix(uint64_t key, uint32_t more) {
    return rp_random(&(rp_tick){0}, key, more);
}

static uint64_t key_of(rp_vm *vm, const rp_vm_call *call) {
    uint64_t key = mix(mix(rp_actor_key(call->actor), call->hook), call->player);
    for (const char *name = call->declaration ? call->declaration->name : call->type->name; *name;
         name++)
        key = (key ^ (unsigned char)*name) * UINT64_C(0x9E3779B97F4A7C15);
    if (call->hook == RP_HOOK_FRAME)
        return mix(key, (uint32_t)call->serial);
    uint64_t step = rp_running_step(vm->world);
    if (step && may_recur(call->hook)) {
        vm->occurrences = vm->step == step ? vm->occurrences + 1 : 1;
        vm->step = step;
        return mix(key, vm->occurrences);
    }
    return mix(key, 0);
}

uint64_t rp_vm_draw(rp_sandbox *sandbox) {
    rp_vm *vm = rp_vm_reader(sandbox->lua);
    rp_vm_call *call = vm->call;
    if (!call->draws)
        call->random_key = key_of(vm, call);
    return rp_random(rp_world_tick(vm->world), call->random_key, call->draws++);
}

static uint32_t check_stream(lua_State *lua) {
    return (uint32_t)rp_vm_check_integer(lua, 2, 0, UINT32_MAX);
}

static int draw_integer(lua_State *lua) {
    const rp_tick *tick = rp_world_tick(rp_vm_reader(lua)->world);
    uint64_t key = rp_vm_check_key(lua, 1);
    uint32_t stream = check_stream(lua);
    lua_Integer least = rp_vm_check_integer(lua, 3, LUA_MININTEGER, LUA_MAXINTEGER);
    lua_Integer most = rp_vm_check_integer(lua, 4, LUA_MININTEGER, LUA_MAXINTEGER);
    lua_pushinteger(lua, rp_random_range(tick, key, stream, least, most));
    return 1;
}

static int draw_float(lua_State *lua) {
    const rp_tick *tick = rp_world_tick(rp_vm_reader(lua)->world);
    uint64_t key = rp_vm_check_key(lua, 1);
    lua_pushnumber(lua, rp_random_float(tick, key, check_stream(lua)));
    return 1;
}

void rp_vm_open_random(lua_State *lua) {
    rp_vm_define_library(lua, "Random",
                         (luaL_Reg[]){{"float", draw_float}, {"range", draw_integer}, {0}});
}
