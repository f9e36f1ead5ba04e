// The functions of Actors that make, end and change actors. In a system each is queued, and so
// is always accepted.
#include "script/actor.h"

#include <reprise/component.h>
#include <reprise/prefab.h>
#include <reprise/transform.h>

#include "script/finding.h"

// Requirements may be mutual, so their depth needs an end.
enum { DEEPEST_REQUIREMENT = 8 };

static const rp_component *check_component(lua_State *lua, int index) {
    return rp_vm_check_type(lua, index, RP_STORAGE_ATTACHABLE);
}

static rp_status put(lua_State *lua, rp_actor actor, const rp_component *type, int index,
                     const rp_actor_type *actor_type) {
    const rp_vm *vm = rp_vm_writer(lua);
    rp_vm_room room;
    const char *value = rp_vm_check_value(lua, index, &room, type, actor_type);
    if (!vm->call->job)
        return rp_component_put(vm->world, actor, type, value, type->type->size);
    rp_queue_component_put(vm->call->job, actor, type, value, type->type->size);
    return RP_OK;
}

static int requirement_depth(const rp_component *type, int most) {
    int depth = 0;
    for (const rp_component *const *required = type->required; most && required && *required;
         required++) {
        int below = 1 + requirement_depth(*required, most - 1);
        depth = below > depth ? below : depth;
    }
    return depth;
}

// A spawn cannot be taken back, so the table at index 2 is checked before it. Pushes the table's
// keys, and returns their number.
static lua_Integer check_furnishings(lua_State *lua, bool is_copy) {
    lua_Integer count = rp_sandbox_push_keys(lua, 2);
    int keys = lua_gettop(lua);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
        rp_vm_room room;
        lua_rawgeti(lua, keys, i);
        const rp_component *component = rp_push_member(lua, keys + 1);
        lua_pushvalue(lua, keys + 1);
        lua_rawget(lua, 2);
        if (component && is_copy)
            rp_vm_error(lua, "a prefab's copy takes properties, but not \"%s\"; use Actors.put",
                        component->name);
        if (component)
            rp_vm_check_value(lua, keys + 3, &room, component, NULL);
        else
            rp_check_property(lua, lua_tointeger(lua, keys + 2), keys + 3);
    }
    return count;
}

// The script never gets the handle of an actor that the world refuses part of, so it must go.
static void insist_or_despawn(lua_State *lua, rp_actor actor, rp_status status) {
    if (!status)
        return;
    if (status == RP_OUT_OF_MEMORY)
        rp_sandbox_out_of_memory(lua);
    rp_world *world = rp_vm_of(lua)->world;
    const char *why = lua_pushstring(lua, rp_world_error(world));
    if (rp_despawn(world, actor) == RP_OUT_OF_MEMORY)
        rp_sandbox_out_of_memory(lua);
    rp_vm_error(lua, "%s", why);
}

// Gives a new actor the components and properties of the table at index 2, requirements first.
// Its keys are on top of the stack.
static void furnish(lua_State *lua, rp_actor actor, const rp_actor_type *type, lua_Integer count) {
    int keys = lua_gettop(lua), deepest = 0;
    for (int round = 0; round <= deepest + 1; round++) {
        for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, keys)) {
            lua_rawgeti(lua, keys, i);
            const rp_component *component = rp_push_member(lua, keys + 1);
            lua_pushvalue(lua, keys + 1);
            lua_rawget(lua, 2);
            int depth = component ? requirement_depth(component, DEEPEST_REQUIREMENT) : 0;
            deepest = depth > deepest ? depth : deepest;
            if (component && depth == round)
                insist_or_despawn(lua, actor, put(lua, actor, component, keys + 3, type));
            else if (!component && round == deepest + 1)
                insist_or_despawn(
                    lua, actor,
                    rp_set_property(lua, actor, lua_tointeger(lua, keys + 2), keys + 3));
        }
    }
}

// The arguments are a name, a table or nil, and whether the name is a prefab's.
static int make(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    rp_job *job = vm->call->job;
    bool is_copy = lua_toboolean(lua, 3);
    const char *name = is_copy || !lua_isnil(lua, 1) ? rp_vm_check_text(lua, 1) : NULL;
    const rp_actor_type *type = name && !is_copy ? rp_vm_find_actor_type(lua, name) : NULL;
    rp_actor actor = RP_NULL_ACTOR;
    if (!lua_isnil(lua, 2) && !lua_istable(lua, 2))
        rp_vm_error(lua, "expected a table of components and properties, not %s",
                    rp_vm_describe(lua, 2));
    lua_Integer count = lua_istable(lua, 2) ? check_furnishings(lua, is_copy) : 0;
    rp_sandbox_charge(lua, is_copy ? 100 : 10);
    if (job)
        actor = is_copy ? rp_queue_instantiate(job, name) : rp_queue_actor_spawn(job, type);
    else
        rp_vm_insist(lua, is_copy ? rp_instantiate(vm->world, name, &actor)
                                  : rp_actor_spawn(vm->world, type, &actor));
    if (rp_actor_is_null(actor))
        rp_sandbox_out_of_memory(lua);
    furnish(lua, actor, type, count);
    rp_vm_push_actor(lua, actor);
    return 1;
}

// In `setup` nothing is queued, so a batch is what puts the values in place before `awake`.
static int make_whole(lua_State *lua, bool is_copy) {
    const rp_vm *vm = rp_vm_writer(lua);
    lua_settop(lua, 2);
    lua_pushboolean(lua, is_copy);
    if (lua_isnil(lua, 2) ||
        (vm->call->hook != RP_HOOK_LOAD_DATA && vm->call->hook != RP_HOOK_SETUP))
        return make(lua);
    rp_vm_insist(lua, rp_batch_begin(vm->world));
    lua_pushcfunction(lua, make);
    lua_insert(lua, 1);
    bool failed = lua_pcall(lua, 3, 1, 0) != LUA_OK;
    rp_status status = rp_batch_end(vm->world);
    if (failed)
        lua_error(lua);
    rp_vm_insist(lua, status);
    return 1;
}

static int spawn(lua_State *lua) {
    return make_whole(lua, false);
}

static int instantiate(lua_State *lua) {
    return make_whole(lua, true);
}

static int despawn(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    rp_actor actor = rp_vm_check_actor(lua, 1);
    if (vm->call->job)
        rp_queue_despawn(vm->call->job, actor);
    return rp_vm_answer(lua, vm->call->job ? RP_OK : rp_despawn(vm->world, actor));
}

static int change_membership(lua_State *lua, bool adds) {
    const rp_vm *vm = rp_vm_writer(lua);
    rp_actor actor = rp_vm_check_actor(lua, 1);
    const rp_component *type = check_component(lua, 2);
    if (!vm->call->job)
        return rp_vm_answer(
            lua, (adds ? rp_component_add : rp_component_remove)(vm->world, actor, type));
    (adds ? rp_queue_component_add : rp_queue_component_remove)(vm->call->job, actor, type);
    return rp_vm_answer(lua, RP_OK);
}

static int add(lua_State *lua) {
    return change_membership(lua, true);
}

static int remove_component(lua_State *lua) {
    return change_membership(lua, false);
}

static int put_component(lua_State *lua) {
    rp_vm_writer(lua);
    rp_actor actor = rp_vm_check_actor(lua, 1);
    return rp_vm_answer(lua, put(lua, actor, check_component(lua, 2), 3, NULL));
}

typedef struct patch {
    rp_actor actor;
    const rp_component *component;
    bool checked; // A first pass sets nothing, so that a bad value changes nothing.
    rp_status status;
} patch;

static void set_given(lua_State *lua, const rp_vm_given *given, void *context) {
    const rp_vm *vm = rp_vm_of(lua);
    patch *self = context;
    const rp_type *type = given->type;
    int index = lua_gettop(lua);
    rp_vm_room room;
    rp_accessor accessor;
    const char *defaults = rp_game_defaults(rp_world_game(vm->world), NULL, self->component);
    char *value = rp_vm_make_value(lua, &room, type, defaults + given->offset);
    rp_vm_take_value(lua, index, type, value, given->place);
    if (!self->checked)
        return;
    rp_make_accessor(&accessor, self->component, given->offset, type);
    if (vm->call->job)
        rp_queue_accessor_set(vm->call->job, self->actor, &accessor, type, value, type->size);
    else if (!self->status)
        self->status = rp_accessor_set(vm->world, self->actor, &accessor, type, value, type->size);
}

static int set_fields(lua_State *lua) {
    rp_vm_writer(lua);
    patch self = {.actor = rp_vm_check_actor(lua, 1)};
    self.component = check_component(lua, 2);
    rp_vm_place place = {.name = self.component->name};
    lua_settop(lua, 3);
    const rp_vm_given whole = {"", self.component->type, 0, &place};
    rp_vm_each_given(lua, 3, &whole, set_given, &self);
    self.checked = true;
    rp_vm_each_given(lua, 3, &whole, set_given, &self);
    return rp_vm_answer(lua, self.status);
}

static int set_enabled(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    rp_actor actor = rp_vm_check_actor(lua, 1);
    const rp_component *type = check_component(lua, 2);
    bool enabled = rp_vm_check_boolean(lua, 3);
    if (!vm->call->job)
        return rp_vm_answer(lua, rp_component_set_enabled(vm->world, actor, type, enabled));
    rp_queue_component_set_enabled(vm->call->job, actor, type, enabled);
    return rp_vm_answer(lua, RP_OK);
}

static int change_tag(lua_State *lua, bool adds) {
    rp_world *world = rp_vm_direct_writer(lua, "change an actor's tags")->world;
    rp_actor actor = rp_vm_check_actor(lua, 1);
    return rp_vm_answer(
        lua, (adds ? rp_add_tag : rp_remove_tag)(world, actor, rp_vm_check_text(lua, 2)));
}

static int add_tag(lua_State *lua) {
    return change_tag(lua, true);
}

static int remove_tag(lua_State *lua) {
    return change_tag(lua, false);
}

static int set_parent_in_place(lua_State *lua) {
    rp_world *world = rp_vm_direct_writer(lua, "reparent in place")->world;
    rp_actor child = rp_vm_check_actor(lua, 1), parent = rp_vm_optional_actor(lua, 2);
    return rp_vm_answer(lua, rp_set_parent_in_place(world, child, parent));
}

static int possess(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    rp_actor controller = rp_vm_check_actor(lua, 1), pawn = rp_vm_optional_actor(lua, 2);
    if (vm->call->job)
        rp_queue_possess(vm->call->job, controller, pawn);
    return rp_vm_answer(lua, vm->call->job ? RP_OK : rp_possess(vm->world, controller, pawn));
}

static int teleport(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    rp_actor actor = rp_vm_check_actor(lua, 1);
    rp_vec3 position = rp_vm_check_vec3(lua, 2);
    if (vm->call->job)
        rp_queue_teleport(vm->call->job, actor, position);
    return rp_vm_answer(lua, vm->call->job ? RP_OK : rp_teleport(vm->world, actor, position));
}

void rp_vm_open_actors(lua_State *lua) {
    static const luaL_Reg functions[] = {{"add", add},
                                         {"add_tag", add_tag},
                                         {"despawn", despawn},
                                         {"instantiate", instantiate},
                                         {"possess", possess},
                                         {"put", put_component},
                                         {"remove", remove_component},
                                         {"remove_tag", remove_tag},
                                         {"set", set_fields},
                                         {"set_enabled", set_enabled},
                                         {"set_parent_in_place", set_parent_in_place},
                                         {"spawn", spawn},
                                         {"teleport", teleport},
                                         {0}};
    lua_createtable(lua, 0, 32);
    luaL_setfuncs(lua, functions, 0);
    luaL_setfuncs(lua, rp_finding_functions, 0);
    rp_sandbox_freeze(lua, "Actors");
    rp_sandbox_define(lua, "Actors");
}
