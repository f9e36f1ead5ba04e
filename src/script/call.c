// What each hook gets, what it may answer, and what comes of an error in it.
#include "script/call.h"

#include <reprise/hooks.h>
#include <reprise/message.h>

#include "script/proxy/proxy.h"

// Returns false if there is nothing to call.
static bool push_hook(lua_State *lua, const rp_vm *vm, const rp_vm_call *call) {
    if (call->declaration)
        rp_vm_push_reference(lua, vm->references[call->declaration->index].hooks[call->hook]);
    else if (rp_push_attached(lua, call))
        rp_vm_get(lua, -1, rp_hook_names[call->hook]);
    else
        return false;
    if (call->hook == RP_HOOK_ON_MESSAGE && lua_istable(lua, -1))
        rp_vm_get(lua, -1, ((const rp_message *)call->argument)->type->name);
    return !lua_isnil(lua, -1);
}

static void push_collision(lua_State *lua, const rp_collision *collision) {
    lua_createtable(lua, 0, 6);
    rp_vm_push_actor(lua, collision->other);
    lua_setfield(lua, -2, "other");
    lua_pushboolean(lua, collision->begins);
    lua_setfield(lua, -2, "begins");
    lua_pushboolean(lua, collision->trigger);
    lua_setfield(lua, -2, "trigger");
    rp_vm_push_vector(lua, RP_TYPE(rp_vec3), &collision->point);
    lua_setfield(lua, -2, "point");
    rp_vm_push_vector(lua, RP_TYPE(rp_vec3), &collision->normal);
    lua_setfield(lua, -2, "normal");
    lua_pushnumber(lua, collision->speed);
    lua_setfield(lua, -2, "speed");
}

static void push_animation_event(lua_State *lua, const rp_animation_event *event) {
    lua_createtable(lua, 0, 3);
    lua_pushstring(lua, event->name);
    lua_setfield(lua, -2, "name");
    lua_pushstring(lua, event->clip);
    lua_setfield(lua, -2, "clip");
    lua_pushnumber(lua, event->time);
    lua_setfield(lua, -2, "time");
}

static void push_arguments(lua_State *lua, const rp_vm *vm, const rp_vm_call *call) {
    const rp_message *message = call->argument;
    if (call->type)
        rp_push_proxy(lua, call->type, call->actor);
    if (call->hook == RP_HOOK_ROW ||
        (call->type && call->hook != RP_HOOK_SUSPEND && call->hook != RP_HOOK_DEINIT))
        rp_vm_push_actor(lua, call->actor);
    if (call->job || call->hook == RP_HOOK_MID_UPDATE ||
        (call->hook >= RP_HOOK_FIXED_UPDATE && call->hook <= RP_HOOK_LATE_UPDATE)) {
        lua_pushnumber(lua, rp_world_tick(vm->world)->dt);
    } else if (call->hook == RP_HOOK_ON_CHANGED) {
        lua_pushstring(lua, call->argument);
    } else if (call->hook == RP_HOOK_ON_COLLISION) {
        push_collision(lua, call->argument);
    } else if (call->hook == RP_HOOK_ON_ANIMATION_EVENT) {
        push_animation_event(lua, call->argument);
    } else if (call->hook == RP_HOOK_ON_MESSAGE) {
        rp_vm_push_value(lua, message->type->type, message->value);
        lua_pushstring(lua, message->type->name);
    } else if (call->hook == RP_HOOK_RUN || call->hook == RP_HOOK_BOT) {
        if (call->hook == RP_HOOK_RUN)
            rp_vm_push_value(lua, call->declaration->type.type, call->argument);
        lua_pushinteger(lua, call->player);
    }
}

rp_status rp_vm_take_answer(lua_State *lua, const rp_vm_call *call) {
    const rp_vm *vm = rp_vm_of(lua);
    rp_hook_name hook = call->hook;
    if (hook == RP_HOOK_FINISHED)
        return lua_toboolean(lua, -2) ? RP_REJECTED : RP_OK;
    const char *why = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
    if (lua_toboolean(lua, -2) || (lua_isnil(lua, -2) && !why))
        return RP_OK;
    if (hook == RP_HOOK_RUN && !call->job)
        return rp_reject(vm->world, why);
    if (hook == RP_HOOK_AWAKE || hook == RP_HOOK_SETUP || hook == RP_HOOK_LOAD_DATA ||
        hook == RP_HOOK_MIGRATE)
        return rp_world_fail(vm->world, RP_USER_ERROR, "%s", why ? why : "it returned false");
    return RP_OK;
}

static int dispatch(lua_State *lua) {
    rp_vm *vm = rp_vm_of(lua);
    rp_vm_call *call = vm->call;
    if (call->only_prepares)
        rp_push_proxy(lua, call->type, call->actor);
    if (call->only_prepares || !push_hook(lua, vm, call))
        return 0;
    if (call->hook == RP_HOOK_MIGRATE) {
        rp_vm_migrate(lua, call);
        return 0;
    }
    if (call->hook >= RP_HOOK_HOLDS) {
        call->status = rp_vm_ask_spec(lua, call) ? RP_OK : RP_REJECTED;
        return 0;
    }
    int function = lua_gettop(lua);
    push_arguments(lua, vm, call);
    lua_call(lua, lua_gettop(lua) - function, 2);
    call->status = rp_vm_take_answer(lua, call);
    return 0;
}

// Where memory runs out differs from run to run, so no state that follows could be trusted.
static rp_status fail(rp_world *world, const rp_vm_call *call, bool out_of_memory,
                      const char *cause) {
    rp_status status = out_of_memory ? RP_OUT_OF_MEMORY : RP_USER_ERROR;
    if (call->hook == RP_HOOK_MIGRATE || call->hook == RP_HOOK_LOAD_DATA ||
        call->hook == RP_HOOK_SETUP)
        return rp_world_fail(world, status, "%s", cause);
    if (call->job)
        rp_job_fault(call->job, call->actor, "%s", cause);
    else if (call->hook == RP_HOOK_BOT || call->hook == RP_HOOK_FINISHED ||
             call->hook == RP_HOOK_REPORT)
        rp_fault_in_rule(world, cause);
    else
        rp_fault(world, "%s", cause);
    if (out_of_memory)
        rp_make_fault_fatal(world);
    return RP_OK;
}

static RP__ALWAYS_INLINE rp_status enter(rp_vm *vm, rp_vm_call *call, int arguments,
                                         int64_t budget) {
    call->outer = vm->call;
    call->serial = ++vm->calls;
    vm->call = call;
    rp_sandbox_result result = rp_sandbox_call(&vm->sandbox, arguments, 0, budget);
    vm->call = call->outer;
    return RP__LIKELY(!result)
               ? call->status
               : fail(vm->world, call, result == RP_SANDBOX_OUT_OF_MEMORY, vm->sandbox.error);
}

rp_status rp_vm_run(rp_world *world, rp_vm_call *call) {
    const rp_script_game *game = rp_script_game_of(rp_world_game(world));
    void **data = rp_world_binding_data(world);
    rp_error error;
    if (!game && call->hook != RP_HOOK_AWAKE)
        return RP_OK;
    if (!game)
        return rp_world_fail(world, RP_NOT_PRESENT, "the game has no scripts");
    if (!*data && !(*data = rp_vm_create(game, world, NULL, rp_world_allocator(world), &error)))
        return fail(world, call, true, error.message);
    rp_vm *vm = *data;
    if (!lua_checkstack(vm->sandbox.lua, 4))
        return fail(world, call, true, "out of memory");
    // A command that leaves no trace must not shift the numbers that later hooks draw.
    uint32_t occurrences = vm->step == rp_running_step(world) ? vm->occurrences : 0;
    bool is_command = call->hook == RP_HOOK_RUN && !call->job;
    uint64_t faults = is_command ? rp_world_get_stats(world).faults : 0;
    bool is_long = call->hook == RP_HOOK_SETUP || call->hook == RP_HOOK_LOAD_DATA;
    lua_pushcfunction(vm->sandbox.lua, dispatch);
    rp_status status = enter(vm, call, 0, game->budget * (is_long ? RP_LONG_CALL : 1));
    if (is_command && (status || faults != rp_world_get_stats(world).faults))
        vm->occurrences = occurrences;
    return status;
}

// Nothing here allocates, so it needs no protection of its own.
static RP__ALWAYS_INLINE bool tick_with_kept_proxy(rp_vm *vm, rp_vm_call *call, float dt) {
    lua_State *lua = vm->sandbox.lua;
    const rp_vm_references *references = &vm->references[call->declaration->index];
    rp_vm_push_reference(lua, references->proxies);
    rp_vm_push_reference(lua, references->hooks[call->hook]);
    lua_rawgeti(lua, -2, (lua_Integer)call->actor.index + 1);
    const rp_proxy *proxy = lua_touserdata(lua, -1);
    bool kept = proxy && proxy->actor.stamp == call->actor.stamp;
    if (kept) {
        rp_vm_push_actor(lua, call->actor);
        lua_pushnumber(lua, dt);
        enter(vm, call, 3, vm->game->budget);
    }
    lua_pop(lua, kept ? 1 : 3);
    return kept;
}

// A first call takes the same way in as later ones, or it could not nest as deep as they can.
__attribute__((noinline)) static void tick_slowly(rp_world *world, rp_vm_call *call, float dt) {
    call->only_prepares = call->declaration != NULL;
    rp_vm_run(world, call);
    rp_vm *vm = *rp_world_binding_data(world);
    if (call->only_prepares && vm)
        tick_with_kept_proxy(vm, call, dt);
}

void rp_vm_tick(rp_world *world, rp_hook_name hook, void *self, rp_actor actor,
                const rp_tick *tick) {
    const rp_component *type = rp_running_type(world);
    void *const *vm = rp_world_binding_data(world);
    rp_vm_call call = {.hook = hook,
                       .declaration = rp_declaration_of(type),
                       .type = type,
                       .self = self,
                       .actor = actor};
    if (!call.declaration || !*vm || !tick_with_kept_proxy(*vm, &call, tick->dt))
        tick_slowly(world, &call, tick->dt);
}
