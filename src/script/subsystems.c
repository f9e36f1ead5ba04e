// Subsystems.name.verb(...): the fields of a verb's arguments and results, in order, are those of
// the Lua function.
#include "base/message.h"
#include "script/values.h"

// Which subsystems exist is state, so code that only reads the world cannot make one.
static void *reach(lua_State *lua, rp_world *world, const rp_component *subsystem) {
    bool may_make = rp_vm_may_write(rp_vm_of(lua));
    void *self =
        may_make ? rp_subsystem_get(world, subsystem) : rp_subsystem_find(world, subsystem);
    if (!self && !may_make)
        rp_vm_error(
            lua,
            "subsystem \"%s\" does not exist, and `%s` cannot make it; use it first in `setup`",
            subsystem->name, rp_hook_names[rp_vm_of(lua)->call->hook]);
    rp_vm_insist(lua, self ? RP_OK : RP_NOT_PRESENT);
    return self;
}

// The upvalues are the subsystem and the verb.
static int call_verb(lua_State *lua) {
    static const rp_type nothing = {.kind = RP_KIND_STRUCT};
    rp_world *world = rp_vm_reader(lua)->world;
    const rp_component *subsystem = lua_touserdata(lua, lua_upvalueindex(1));
    const rp_verb *verb = lua_touserdata(lua, lua_upvalueindex(2));
    const rp_type *takes = verb->arguments ? verb->arguments : &nothing;
    const rp_type *gives = verb->results ? verb->results : &nothing;
    rp_vm_place place = {.outer = &(rp_vm_place){.name = subsystem->name}, .name = verb->name};
    int given = lua_gettop(lua);
    if (rp_vm_of(lua)->call->job)
        rp_vm_error(lua, "a system cannot use a subsystem; do that in a hook");
    if ((size_t)given > takes->field_count)
        rp_vm_refuse(lua, &place, "takes %zu argument%s, not %d", takes->field_count,
                     rp_plural(takes->field_count), given);
    rp_vm_room rooms[2];
    char *arguments = rp_vm_make_value(lua, &rooms[0], takes, verb->defaults);
    char *results = rp_vm_make_value(lua, &rooms[1], gives, NULL);
    for (int i = 0; i < given; i++) {
        const rp_field *field = &takes->fields[i];
        if (!lua_isnil(lua, i + 1))
            rp_vm_take_value(lua, i + 1, field->type, arguments + field->offset,
                             &(rp_vm_place){.outer = &place, .name = field->name});
    }
    void *self = reach(lua, world, subsystem);
    rp_sandbox_charge(lua, 100);
    uint32_t serial = rp_world_error_serial(world);
    rp_status status = verb->call(self, world, arguments, results);
    if (status == RP_OUT_OF_MEMORY)
        rp_vm_insist(lua, status);
    if (status)
        rp_vm_refuse(lua, &place, "failed: %s",
                     serial != rp_world_error_serial(world) ? rp_world_error(world)
                                                            : rp_status_text(status));
    luaL_checkstack(lua, (int)gives->field_count + 4, NULL);
    for (size_t i = 0; i < gives->field_count; i++)
        rp_vm_push_value(lua, gives->fields[i].type, results + gives->fields[i].offset);
    return (int)gives->field_count;
}

static int get_subsystem(lua_State *lua) {
    rp_vm_reader(lua);
    const rp_component *subsystem = rp_vm_check_type(lua, 2, RP_STORAGE_SUBSYSTEM);
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, subsystem) != LUA_TNIL)
        return 1;
    lua_newtable(lua);
    for (const rp_verb *verb = subsystem->subsystem->verbs; verb && verb->name; verb++) {
        lua_pushlightuserdata(lua, (void *)subsystem);
        lua_pushlightuserdata(lua, (void *)verb);
        lua_pushcclosure(lua, call_verb, 2);
        lua_setfield(lua, -2, verb->name);
    }
    rp_sandbox_freeze(lua, subsystem->name);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, subsystem);
    return 1;
}

void rp_vm_open_subsystems(lua_State *lua) {
    rp_vm_define_lookup(lua, "Subsystems", get_subsystem);
}
