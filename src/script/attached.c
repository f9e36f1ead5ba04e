// The hooks of a "script" component. Its source can change without a hook hearing of it, by a
// direct write or a reload, so the file is checked each time that a hook is wanted from it.
#include "script/call.h"

#include "base/message.h"
#include "script/declare/declare.h"

static bool is_hook(lua_State *lua) {
    if (lua_type(lua, -2) != LUA_TSTRING)
        return false;
    const char *name = lua_tostring(lua, -2);
    for (int hook = 0; RP_COMPONENT_HOOKS >> hook; hook++)
        if (!strcmp(rp_hook_names[hook], name))
            return lua_isfunction(lua, -1) || (hook == RP_HOOK_ON_MESSAGE && lua_istable(lua, -1));
    return false;
}

// Unlike the whole check, this makes no garbage.
static bool has_only_hooks(lua_State *lua) {
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (!is_hook(lua)) {
            lua_pop(lua, 2);
            return false;
        }
    }
    return true;
}

static _Noreturn void refuse_path(lua_State *lua, const char *path) {
    const rp_script_game *game = rp_vm_of(lua)->game;
    rp_nearest nearest = {.wanted = path};
    for (size_t i = 0; i < game->source_count; i++)
        rp_nearest_offer(&nearest, game->sources[i].path);
    rp_vm_error(lua, "there is no script \"%s\"%s", path, rp_nearest_hint(&nearest));
}

bool rp_push_attached(lua_State *lua, const rp_vm_call *call) {
    const rp_vm *vm = rp_vm_of(lua);
    rp_hook_name hook = call->hook;
    const char *path =
        rp_string_text(vm->world, ((const rp_script *)(void *)call->self)->source.path);
    rp_vm_push_reference(lua, vm->modules);
    int type = lua_getfield(lua, -1, path);
    lua_remove(lua, -2);
    // A save or a fork runs these, and must not raise a fault that the run would not.
    if (hook == RP_HOOK_SUSPEND || hook == RP_HOOK_RESUME || hook == RP_HOOK_DEINIT)
        return type == LUA_TTABLE && has_only_hooks(lua);
    if (type == LUA_TNIL && *path)
        refuse_path(lua, path);
    if (type != LUA_TNIL && type != LUA_TTABLE)
        rp_vm_error(lua, "%s returns no table of hooks", path);
    bool ticks = hook >= RP_HOOK_FIXED_UPDATE && hook <= RP_HOOK_LATE_UPDATE;
    if (type == LUA_TTABLE && !(ticks && has_only_hooks(lua)))
        rp_check_attachable(lua, path);
    return type == LUA_TTABLE;
}
