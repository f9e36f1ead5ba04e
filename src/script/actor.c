// An actor as a Lua value. It is a light userdata that holds the handle's key, so it makes no
// garbage, and compares and indexes tables by value.
#include "script/actor.h"

#include <reprise/prefab.h>
#include <reprise/transform.h>

#include "base/message.h"
#include "math/rotation.h"

#define TRANSFORM RP_COMPONENT_OF(rp_transform)

enum {
    POSITION, // A system can set those up to PARENT, and a hook those before ALIVE.
    ROTATION,
    EULER,
    SCALE,
    ACTIVE,
    PARENT,
    NAME,
    LAYER,
    SCENE,
    ALIVE,
    ID,
    TYPE,
    GLOBAL_POSITION,
    GLOBAL_ROTATION,
    PROPERTY_COUNT
};

static const char *const names[PROPERTY_COUNT] = {
    "position", "rotation", "rotation_euler",  "scale",          "active",
    "parent",   "name",     "layer",           "scene",          "alive",
    "id",       "type",     "global_position", "global_rotation"};

static void find_member(lua_State *lua, const char *name) {
    const rp_game *game = rp_world_game(rp_vm_of(lua)->world);
    const rp_component *type = rp_game_find_component(game, name);
    if (type && type->storage <= RP_STORAGE_MANDATORY) {
        rp_push_proxies(lua, type);
        return;
    }
    rp_nearest nearest = {.wanted = name};
    for (int i = 0; i < PROPERTY_COUNT; i++) {
        if (!strcmp(names[i], name)) {
            lua_pushinteger(lua, i);
            return;
        }
        rp_nearest_offer(&nearest, names[i]);
    }
    for (uint32_t id = 0; (type = rp_game_component(game, id)); id++)
        if (type->storage <= RP_STORAGE_MANDATORY)
            rp_nearest_offer(&nearest, type->name);
    rp_vm_error(lua, "an actor has no component or property \"%s\"%s", name,
                rp_nearest_hint(&nearest));
}

const rp_component *rp_push_member(lua_State *lua, int index) {
    rp_vm_push_reference(lua, rp_vm_of(lua)->names);
    lua_pushvalue(lua, index);
    if (lua_rawget(lua, -2) == LUA_TNIL) {
        lua_pop(lua, 1);
        // A charge here would depend on what this machine has been asked before.
        find_member(lua, rp_vm_check_name(lua, index));
        lua_pushvalue(lua, index);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, -4);
    }
    lua_replace(lua, -2);
    if (!lua_istable(lua, -1))
        return NULL;
    lua_rawgeti(lua, -1, 0);
    const rp_component *type = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    return type;
}

static void push_pose(lua_State *lua, rp_actor actor, lua_Integer property) {
    const rp_transform *pose = (const void *)rp_proxy_find(lua, TRANSFORM, actor, false);
    if (property == ROTATION)
        rp_vm_push_vector(lua, RP_TYPE(rp_quat), &pose->rotation);
    else if (property == EULER)
        rp_vm_push_vector(lua, RP_TYPE(rp_vec3), (rp_vec3[]){rp_quat_to_euler(pose->rotation)});
    else
        rp_vm_push_vector(lua, RP_TYPE(rp_vec3),
                          property == SCALE ? &pose->scale : &pose->position);
}

static void push_global_pose(lua_State *lua, const rp_vm *vm, rp_actor actor, bool rotation) {
    rp_job *job = vm->call->job;
    rp_vm_check_declared(lua, TRANSFORM, false);
    if (!rotation) {
        rp_affine pose =
            job ? rp_job_global_matrix(job, actor) : rp_global_matrix(vm->world, actor);
        rp_vm_push_vector(lua, RP_TYPE(rp_vec3), &pose.origin);
        return;
    }
    rp_quat turn =
        ((const rp_transform *)(void *)rp_proxy_find(lua, TRANSFORM, actor, false))->rotation;
    while (!rp_actor_is_null(actor = rp_parent(vm->world, actor))) {
        const rp_transform *above = (const void *)rp_proxy_find(lua, TRANSFORM, actor, false);
        turn = rp_quat_mul(above->rotation, turn);
        rp_sandbox_charge(lua, 4);
    }
    rp_vm_push_vector(lua, RP_TYPE(rp_quat), (rp_quat[]){rp_quat_normalize(turn)});
}

static void push_property(lua_State *lua, const rp_vm *vm, rp_actor actor, lua_Integer property) {
    const rp_world *world = vm->world;
    if (property != ALIVE && !rp_alive(world, actor))
        rp_vm_error(lua,
                    "cannot read `%s` of %s: it is dead, or was spawned since the last boundary",
                    names[property], rp_vm_describe_actor(lua, actor));
    switch (property) {
    case ALIVE:
    case ACTIVE:
        lua_pushboolean(lua, property == ALIVE ? rp_alive(world, actor) : rp_active(world, actor));
        break;
    case PARENT:
        rp_vm_push_actor(lua, rp_parent(world, actor));
        break;
    case LAYER:
        lua_pushinteger(lua, rp_layer(world, actor));
        break;
    case NAME:
    case SCENE:
        lua_pushstring(lua, property == NAME ? rp_name(world, actor) : rp_scene_of(world, actor));
        break;
    case ID:
        lua_pushstring(lua, rp_id(world, actor));
        break;
    case TYPE:
        lua_pushstring(lua, rp_type_of(world, actor) ? rp_type_of(world, actor)->name : NULL);
        break;
    case GLOBAL_POSITION:
    case GLOBAL_ROTATION:
        push_global_pose(lua, vm, actor, property == GLOBAL_ROTATION);
        break;
    default:
        push_pose(lua, actor, property);
    }
}

static int get(lua_State *lua) {
    const rp_vm *vm = rp_vm_reader(lua);
    rp_actor actor = rp_vm_to_actor(lua, 1);
    const rp_component *type = rp_push_member(lua, 2);
    if (!type)
        push_property(lua, vm, actor, lua_tointeger(lua, -1));
    else if (vm->call->job && rp_alive(vm->world, actor)
                 ? rp_job_component_has(vm->call->job, actor, type)
                 : rp_proxy_find(lua, type, actor, false) != NULL)
        rp_choose_proxy(lua, type, actor);
    else
        lua_pushnil(lua);
    return 1;
}

static void check_writable(lua_State *lua, lua_Integer property) {
    if (property >= ALIVE)
        rp_vm_error(lua, "an actor's `%s` can only be read", names[property]);
    if (property > PARENT)
        rp_vm_direct_writer(lua, "set an actor's name, layer or scene");
}

// Gives a rotation as a unit quaternion. `actor` is for the message, and may be null.
static rp_vm_vector check_pose(lua_State *lua, rp_actor actor, lua_Integer property, int index) {
    rp_vm_vector value = {.type = property == ROTATION ? RP_TYPE(rp_quat) : RP_TYPE(rp_vec3)};
    rp_vm_take_value(lua, index, value.type, (char *)value.parts,
                     &(rp_vm_place){.name = names[property]});
    if (property != ROTATION && property != EULER)
        return value;
    rp_quat rotation = property == EULER ? rp_quat_from_euler(value.vec3) : value.quat;
    if (!rp_can_normalize(rotation)) {
        rp_actor_text room;
        const char *id = rp_actor_id(rp_vm_of(lua)->world, actor, &room);
        rp_vm_error(lua, "the rotation of %s%s%s must be finite, and not zero",
                    *id ? "actor \"" : "an actor", id, *id ? "\"" : "");
    }
    value.quat = rp_quat_normalize(rotation);
    return value;
}

void rp_check_property(lua_State *lua, lua_Integer property, int index) {
    check_writable(lua, property);
    if (property <= SCALE)
        check_pose(lua, RP_NULL_ACTOR, property, index);
    else if (property == ACTIVE)
        rp_vm_check_boolean(lua, index);
    else if (property == PARENT)
        rp_vm_optional_actor(lua, index);
    else if (property == LAYER)
        rp_vm_check_integer(lua, index, 0, RP_LAYER_COUNT - 1);
    else
        rp_vm_check_text(lua, index);
}

static rp_status set_pose(lua_State *lua, const rp_vm *vm, rp_actor actor, lua_Integer property,
                          int index) {
    const rp_field *field = &TRANSFORM->type->fields[property == SCALE ? 2 : property != POSITION];
    rp_vm_vector value = check_pose(lua, actor, property, index);
    rp_job *job = vm->call->job;
    if (!job)
        return property == POSITION ? rp_set_position(vm->world, actor, value.vec3)
               : property == SCALE  ? rp_set_scale(vm->world, actor, value.vec3)
                                    : rp_set_rotation(vm->world, actor, value.quat);
    if (rp_actor_is_provisional(actor)) {
        rp_accessor accessor;
        rp_make_accessor(&accessor, TRANSFORM, field->offset, field->type);
        rp_queue_accessor_set(job, actor, &accessor, field->type, value.parts, field->type->size);
    } else {
        memcpy(rp_proxy_find(lua, TRANSFORM, actor, true) + field->offset, value.parts,
               field->type->size);
    }
    return RP_OK;
}

rp_status rp_set_property(lua_State *lua, rp_actor actor, lua_Integer property, int index) {
    const rp_vm *vm = rp_vm_writer(lua);
    rp_world *world = vm->world;
    rp_job *job = vm->call->job;
    rp_status status = RP_OK;
    check_writable(lua, property);
    if (property <= SCALE)
        return set_pose(lua, vm, actor, property, index);
    if (property == ACTIVE && job)
        rp_queue_set_active(job, actor, rp_vm_check_boolean(lua, index));
    else if (property == ACTIVE)
        status = rp_set_active(world, actor, rp_vm_check_boolean(lua, index));
    else if (property == PARENT && job)
        rp_queue_set_parent(job, actor, rp_vm_optional_actor(lua, index));
    else if (property == PARENT)
        status = rp_set_parent(world, actor, rp_vm_optional_actor(lua, index));
    else if (property == NAME)
        status = rp_set_name(world, actor, rp_vm_check_text(lua, index));
    else if (property == SCENE)
        status = rp_set_scene(world, actor, rp_vm_check_text(lua, index));
    else
        status = rp_set_layer(world, actor,
                              (uint32_t)rp_vm_check_integer(lua, index, 0, RP_LAYER_COUNT - 1));
    // One that is only retiring can still be read, so a script has no way to tell.
    return status == RP_NOT_IN_WORLD && rp_alive(world, actor) && property != PARENT ? RP_OK
                                                                                     : status;
}

static int set(lua_State *lua) {
    rp_vm_writer(lua);
    const rp_component *type = rp_push_member(lua, 2);
    if (type)
        rp_vm_error(lua, "a whole component cannot be assigned; use Actors.%s(actor, \"%s\"%s)",
                    lua_isnil(lua, 3) ? "remove" : "put", type->name,
                    lua_isnil(lua, 3) ? "" : ", values");
    rp_vm_insist(lua, rp_set_property(lua, rp_vm_to_actor(lua, 1), lua_tointeger(lua, -1), 3));
    return 0;
}

static int to_text(lua_State *lua) {
    rp_actor actor = rp_vm_to_actor(lua, 1);
    rp_actor_text room;
    const char *id = rp_actor_id(rp_vm_of(lua)->world, actor, &room);
    lua_pushstring(lua, *id ? id : rp_actor_format(actor).text);
    return 1;
}

void rp_vm_open_actor(lua_State *lua) {
    lua_pushlightuserdata(lua, NULL);
    rp_vm_push_metatable(
        lua, "actor",
        (luaL_Reg[]){{"__index", get}, {"__newindex", set}, {"__tostring", to_text}, {0}});
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
