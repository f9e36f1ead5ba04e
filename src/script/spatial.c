// Spatial: finding actors and rows by where they are.
#include <reprise/spatial.h>

#include "script/values.h"

typedef struct search {
    enum { SPHERE, BOX, SEGMENT, NEAREST } shape;
    rp_vec3 from, to;
    float radius;
    rp_spatial_filter filter;
    size_t limit;
} search;

static uint64_t read_layers(lua_State *lua) {
    uint64_t layers = 0;
    if (!lua_istable(lua, -1))
        rp_vm_error(lua, "expected a list of layers, not %s", rp_vm_describe(lua, -1));
    for (int i = 1; i <= RP_LAYER_COUNT && lua_rawgeti(lua, -1, i) != LUA_TNIL;
         i++, lua_pop(lua, 1))
        layers |= UINT64_C(1) << rp_vm_check_integer(lua, -1, 0, RP_LAYER_COUNT - 1);
    return layers;
}

static void read_options(lua_State *lua, int index, search *self) {
    static const char *const known[] = {"actors", "ignore", "layers", "limit",
                                        "swarm",  "tag",    NULL};
    if (!rp_vm_check_options(lua, index, known))
        return;
    self->filter.actors =
        rp_vm_get(lua, index, "actors") != LUA_TNIL && rp_vm_check_boolean(lua, -1);
    if (rp_vm_get(lua, index, "ignore") != LUA_TNIL)
        self->filter.ignore = rp_vm_check_actor(lua, -1);
    if (rp_vm_get(lua, index, "limit") != LUA_TNIL)
        self->limit = (size_t)rp_vm_check_integer(lua, -1, 0, INT32_MAX);
    // To the world, no layers means all of them.
    if (rp_vm_get(lua, index, "layers") != LUA_TNIL && !(self->filter.layers = read_layers(lua)))
        self->limit = 0;
    if (rp_vm_get(lua, index, "swarm") != LUA_TNIL)
        self->filter.swarm = rp_vm_check_type(lua, -1, RP_STORAGE_SWARM);
    if (rp_vm_get(lua, index, "tag") != LUA_TNIL)
        self->filter.tag = rp_vm_check_text(lua, -1);
}

static size_t ask(const rp_vm *vm, const search *self, rp_hit *hits, size_t room) {
    rp_job *job = vm->call->job;
    rp_world *world = vm->world;
    const rp_spatial_filter *filter = &self->filter;
    rp_vec3 from = self->from, to = self->to;
    switch (self->shape) {
    case SPHERE:
        return job ? rp_job_find_in_sphere(job, from, self->radius, filter, hits, room)
                   : rp_find_in_sphere(world, from, self->radius, filter, hits, room);
    case BOX:
        return job ? rp_job_find_in_box(job, from, to, filter, hits, room)
                   : rp_find_in_box(world, from, to, filter, hits, room);
    case SEGMENT:
        return job ? rp_job_find_on_segment(job, from, to, self->radius, filter, hits, room)
                   : rp_find_on_segment(world, from, to, self->radius, filter, hits, room);
    default:
        return job ? rp_job_find_nearest(job, from, self->radius, filter, hits, room)
                   : rp_find_nearest(world, from, self->radius, filter, hits, room);
    }
}

static void push_hit(lua_State *lua, const rp_hit *hit) {
    lua_createtable(lua, 0, 5);
    if (hit->swarm) {
        lua_pushstring(lua, hit->swarm->name);
        lua_setfield(lua, -2, "swarm");
        lua_pushinteger(lua, hit->row);
    } else {
        rp_vm_push_actor(lua, hit->actor);
    }
    lua_setfield(lua, -2, hit->swarm ? "row" : "actor");
    rp_vm_push_vector(lua, RP_TYPE(rp_vec3), &hit->position);
    lua_setfield(lua, -2, "position");
    lua_pushnumber(lua, hit->radius);
    lua_setfield(lua, -2, "radius");
    lua_pushnumber(lua, hit->distance);
    lua_setfield(lua, -2, "distance");
}

// A script should not have to guess how many there are, so the room grows until it is enough.
static int find(lua_State *lua, search *self, int options) {
    enum { FEW = 32 };
    const rp_vm *vm = rp_vm_reader(lua);
    if (vm->call->job && rp_vm_find_term(vm, NULL, RP_ACCESSES(READ_SPATIAL)) < 0)
        rp_vm_error(lua, "system \"%s\" needs `spatial = true` for this",
                    vm->call->declaration->name);
    read_options(lua, options, self);
    rp_hit few[FEW], *hits = few;
    size_t room = self->limit < FEW ? self->limit : FEW, count;
    while ((count = ask(vm, self, hits, room)) == room && room < self->limit) {
        room = self->limit < 8 * room ? self->limit : 8 * room;
        hits = lua_newuserdatauv(lua, room * sizeof *hits, 0);
    }
    rp_sandbox_charge(lua, 100 + 30 * (int64_t)count);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_hit(lua, &hits[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int in_sphere(lua_State *lua) {
    search self = {.shape = SPHERE, .from = rp_vm_check_vec3(lua, 1), .limit = SIZE_MAX};
    self.radius = (float)rp_vm_check_number(lua, 2);
    return find(lua, &self, 3);
}

static int in_box(lua_State *lua) {
    search self = {.shape = BOX, .from = rp_vm_check_vec3(lua, 1), .limit = SIZE_MAX};
    self.to = rp_vm_check_vec3(lua, 2);
    return find(lua, &self, 3);
}

static int on_segment(lua_State *lua) {
    search self = {.shape = SEGMENT, .from = rp_vm_check_vec3(lua, 1), .limit = SIZE_MAX};
    self.to = rp_vm_check_vec3(lua, 2);
    self.radius = lua_isnoneornil(lua, 3) ? 0 : (float)rp_vm_check_number(lua, 3);
    return find(lua, &self, 4);
}

static int nearest(lua_State *lua) {
    search self = {.shape = NEAREST, .from = rp_vm_check_vec3(lua, 1), .limit = 1};
    self.radius = lua_isnoneornil(lua, 2) ? RP_ANY_DISTANCE : (float)rp_vm_check_number(lua, 2);
    return find(lua, &self, 3);
}

void rp_vm_open_spatial(lua_State *lua) {
    static const luaL_Reg functions[] = {{"in_box", in_box},
                                         {"in_sphere", in_sphere},
                                         {"nearest", nearest},
                                         {"on_segment", on_segment},
                                         {0}};
    rp_vm_define_library(lua, "Spatial", functions);
}
