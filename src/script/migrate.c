// A script's `migrate`, and the old value that it reads.
#include "script/call.h"

#include <reprise/save.h>

#include "script/values.h"

static int read_old(lua_State *lua) {
    const rp_vm_call *call = rp_vm_of(lua)->call;
    if (call->hook != RP_HOOK_MIGRATE)
        rp_vm_error(lua, "an old value lasts only as long as its `migrate`");
    const rp_old_value *old = call->argument;
    const char *path = rp_vm_check_text(lua, 1);
    rp_kind kind = rp_old_kind(old, path);
    if (!kind)
        lua_pushnil(lua);
    else if (kind == RP_KIND_BOOL)
        lua_pushboolean(lua, rp_old_integer(old, path) != 0);
    else if (kind <= RP_KIND_UNSIGNED)
        lua_pushinteger(lua, rp_old_integer(old, path));
    else if (kind <= RP_KIND_FIXED)
        lua_pushnumber(lua, rp_old_number(old, path));
    else if (kind == RP_KIND_ACTOR)
        rp_vm_push_actor(lua, rp_old_actor(old, path));
    else if (kind <= RP_KIND_ASSET)
        lua_pushstring(lua, rp_old_text(old, path));
    else
        rp_vm_error(lua, "\"%s\" has parts; read them one by one", path);
    return 1;
}

// The value belongs to no actor yet, so the hook works on a table.
void rp_vm_migrate(lua_State *lua, rp_vm_call *call) {
    const rp_component *type = &call->declaration->type;
    rp_vm_push_value(lua, type->type, call->self);
    lua_insert(lua, -2);
    lua_pushvalue(lua, -2);
    lua_pushcfunction(lua, read_old);
    lua_pushinteger(lua, rp_old_version(call->argument));
    lua_call(lua, 3, 2);
    if ((call->status = rp_vm_take_answer(lua, call)))
        return;
    lua_pop(lua, 2);
    memset(call->self, 0, type->type->size);
    rp_vm_take_value(lua, -1, type->type, call->self,
                     &(rp_vm_place){.name = type->name, .where = call->declaration->where});
}
