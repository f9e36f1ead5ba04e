// Asking about actors, and looping over them. Lists and loops are in slot order.
#include "script/finding.h"

#include <reprise/component.h>
#include <reprise/query.h>

#include "script/proxy/proxy.h"

static int has(lua_State *lua) {
    const rp_vm *vm = rp_vm_reader(lua);
    rp_actor actor = rp_vm_optional_actor(lua, 1);
    const rp_component *type = rp_vm_check_type(lua, 2, RP_STORAGE_ATTACHABLE);
    lua_pushboolean(lua, vm->call->job ? rp_job_component_has(vm->call->job, actor, type)
                                       : rp_component_has(vm->world, actor, type));
    return 1;
}

static rp_world *world_of_hook(lua_State *lua, const char *what) {
    const rp_vm *vm = rp_vm_reader(lua);
    if (vm->call->job)
        rp_vm_error(lua, "a system cannot %s; do that in a hook", what);
    return vm->world;
}

static int enabled(lua_State *lua) {
    const rp_world *world = world_of_hook(lua, "ask whether a component is enabled");
    rp_actor actor = rp_vm_optional_actor(lua, 1);
    lua_pushboolean(
        lua, rp_component_enabled(world, actor, rp_vm_check_type(lua, 2, RP_STORAGE_ATTACHABLE)));
    return 1;
}

static int effectively_active(lua_State *lua) {
    const rp_world *world = rp_vm_reader(lua)->world;
    lua_pushboolean(lua, rp_effectively_active(world, rp_vm_optional_actor(lua, 1)));
    return 1;
}

static int has_tag(lua_State *lua) {
    const rp_world *world = rp_vm_reader(lua)->world;
    rp_actor actor = rp_vm_optional_actor(lua, 1);
    lua_pushboolean(lua, rp_has_tag(world, actor, rp_vm_check_text(lua, 2)));
    return 1;
}

static int tags(lua_State *lua) {
    const rp_world *world = rp_vm_reader(lua)->world;
    rp_actor actor = rp_vm_check_actor(lua, 1);
    const char *tag;
    lua_newtable(lua);
    for (size_t i = 0; (tag = rp_tag_at(world, actor, i)); i++) {
        lua_pushstring(lua, tag);
        rp_vm_append(lua);
    }
    return 1;
}

static int components(lua_State *lua) {
    const rp_world *world = rp_vm_reader(lua)->world;
    rp_actor actor = rp_vm_check_actor(lua, 1);
    size_t count = rp_list_components(world, actor, NULL, 0);
    const rp_component **types =
        (const rp_component **)lua_newuserdatauv(lua, count * sizeof(rp_component *), 0);
    rp_list_components(world, actor, types, count);
    lua_newtable(lua);
    for (size_t i = 0; i < count; i++) {
        lua_pushstring(lua, types[i]->name);
        rp_vm_append(lua);
    }
    return 1;
}

static int children(lua_State *lua) {
    const rp_world *world = rp_vm_reader(lua)->world;
    rp_actor child = rp_first_child(world, rp_vm_check_actor(lua, 1));
    lua_newtable(lua);
    for (; !rp_actor_is_null(child); child = rp_next_sibling(world, child)) {
        rp_vm_push_actor(lua, child);
        rp_vm_append(lua);
    }
    return 1;
}

static int pawn_of(lua_State *lua) {
    const rp_world *world = rp_vm_reader(lua)->world;
    rp_vm_push_actor(lua, rp_pawn_of(world, rp_vm_optional_actor(lua, 1)));
    return 1;
}

static int controller_of(lua_State *lua) {
    const rp_world *world = rp_vm_reader(lua)->world;
    rp_vm_push_actor(lua, rp_controller_of(world, rp_vm_optional_actor(lua, 1)));
    return 1;
}

static int find(lua_State *lua) {
    rp_world *world = world_of_hook(lua, "find an actor by its id");
    rp_vm_push_actor(lua, rp_find(world, rp_vm_check_text(lua, 1)));
    return 1;
}

// A search costs time for what it passes over too. The figure is state, so it is the same each run.
static void charge_for_search(lua_State *lua, const rp_vm *vm) {
    rp_sandbox_charge(lua, vm->call->job ? 100 : (int64_t)rp_world_get_stats(vm->world).tiles);
}

static int list_matches(lua_State *lua,
                        rp_actor (*next)(const rp_world *, const char *, rp_actor)) {
    const rp_vm *vm = rp_vm_reader(lua);
    const char *text = rp_vm_check_text(lua, 1);
    const rp_actor_type *type = next ? NULL : rp_vm_find_actor_type(lua, text);
    charge_for_search(lua, vm);
    lua_newtable(lua);
    for (rp_actor actor = RP_NULL_ACTOR;;) {
        actor = next ? next(vm->world, text, actor) : rp_find_of_type(vm->world, type, actor);
        if (rp_actor_is_null(actor))
            return 1;
        rp_vm_push_actor(lua, actor);
        rp_vm_append(lua);
    }
}

static int named(lua_State *lua) {
    return list_matches(lua, rp_find_named);
}

static int tagged(lua_State *lua) {
    return list_matches(lua, rp_find_tagged);
}

static int of_type(lua_State *lua) {
    return list_matches(lua, NULL);
}

// The query only chooses the rows. Values are reached through proxies, with their own checks.
typedef struct loop {
    rp_query query;
    uint64_t call; // The serial number of the one that began it.
    int value_count;
    const rp_component *values[RP_MAX_QUERY_TERMS];
} loop;

static void begin(lua_State *lua, int count, loop *self) {
    const rp_vm *vm = rp_vm_reader(lua);
    rp_term terms[RP_MAX_QUERY_TERMS + 1] = {{0}};
    size_t used = 0;
    if (count > RP_MAX_QUERY_TERMS)
        rp_vm_error(lua, "a query can have at most %d terms", RP_MAX_QUERY_TERMS);
    self->call = vm->call->serial;
    self->value_count = 0;
    for (int i = 1; i <= count; i++) {
        const char *name = rp_vm_check_text(lua, i);
        bool excluded = *name == '!', optional = *name == '?';
        const rp_component *type =
            rp_vm_find_type(lua, name + (excluded || optional), RP_STORAGE_ATTACHABLE);
        for (size_t j = 0; j < used; j++)
            if (terms[j].component == type)
                rp_vm_error(lua, "a query has two terms for \"%s\"", type->name);
        if (excluded && type->storage == RP_STORAGE_MANDATORY)
            rp_vm_error(lua, "every actor has \"%s\"", type->name);
        if (!excluded)
            self->values[self->value_count++] = type;
        if (!optional)
            terms[used++] = (rp_term){type, excluded ? RP_ACCESS_WITHOUT : RP_ACCESS_WITH};
    }
    charge_for_search(lua, vm);
    if (vm->call->job)
        rp_job_query_begin(vm->call->job, terms, &self->query);
    else
        rp_vm_insist(lua, rp_query_begin(vm->world, terms, &self->query));
}

static int next_row(lua_State *lua) {
    const rp_vm *vm = rp_vm_reader(lua);
    loop *self = lua_touserdata(lua, lua_upvalueindex(1));
    if (self->call != vm->call->serial)
        rp_vm_error(lua, "a loop over actors lasts only as long as the call that began it");
    if (!rp_query_next(&self->query))
        return 0;
    rp_actor actor = self->query.actor;
    luaL_checkstack(lua, self->value_count + 8, NULL);
    rp_vm_push_actor(lua, actor);
    for (int i = 0; i < self->value_count; i++) {
        const rp_component *type = self->values[i];
        if (vm->call->job ? rp_job_component_has(vm->call->job, actor, type)
                          : rp_component_has(vm->world, actor, type))
            rp_push_proxy(lua, type, actor);
        else
            lua_pushnil(lua);
    }
    return 1 + self->value_count;
}

static int each(lua_State *lua) {
    int count = lua_gettop(lua);
    begin(lua, count, lua_newuserdatauv(lua, sizeof(loop), 0));
    lua_pushcclosure(lua, next_row, 1);
    return 1;
}

static int count(lua_State *lua) {
    loop self;
    lua_Integer rows = 0;
    for (begin(lua, lua_gettop(lua), &self); rp_query_next(&self.query);)
        rows++;
    rp_sandbox_charge(lua, rows / 2);
    lua_pushinteger(lua, rows);
    return 1;
}

const luaL_Reg rp_finding_functions[] = {{"children", children},
                                         {"components", components},
                                         {"controller_of", controller_of},
                                         {"count", count},
                                         {"each", each},
                                         {"effectively_active", effectively_active},
                                         {"enabled", enabled},
                                         {"find", find},
                                         {"has", has},
                                         {"has_tag", has_tag},
                                         {"named", named},
                                         {"of_type", of_type},
                                         {"pawn_of", pawn_of},
                                         {"tagged", tagged},
                                         {"tags", tags},
                                         {0}};
