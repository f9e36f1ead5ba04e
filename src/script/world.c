// What belongs to the world as a whole: Tick, Resources, World, Scenes and Assets.
#include <reprise/asset.h>
#include <reprise/prefab.h>
#include <reprise/scene.h>

#include "base/message.h"
#include "script/proxy/proxy.h"

static int get_tick(lua_State *lua) {
    enum { NUMBER, FIXED_STEP, SEED, DT, TIME, PAUSED, COUNT };
    static const char *const names[COUNT] = {"number", "fixed_step", "seed",
                                             "dt",     "time",       "paused"};
    const rp_tick *tick = rp_world_tick(rp_vm_reader(lua)->world);
    rp_nearest nearest = {.wanted = rp_vm_check_text(lua, 2)};
    int which = 0;
    while (which < COUNT && strcmp(names[which], nearest.wanted) != 0)
        which++;
    if (which <= SEED) {
        lua_pushinteger(lua, (lua_Integer)(which == NUMBER ? tick->number
                                           : which == SEED ? tick->seed
                                                           : tick->fixed_step));
    } else if (which <= TIME) {
        lua_pushnumber(lua, which == DT ? tick->dt : (double)tick->time / RP_TIME_PER_SECOND);
    } else if (which == PAUSED) {
        lua_pushboolean(lua, tick->paused);
    } else {
        for (int i = 0; i < COUNT; i++)
            rp_nearest_offer(&nearest, names[i]);
        rp_vm_error(lua, "Tick has no \"%s\"%s", nearest.wanted, rp_nearest_hint(&nearest));
    }
    return 1;
}

static int get_resource(lua_State *lua) {
    rp_vm_reader(lua);
    rp_push_proxy(lua, rp_vm_check_type(lua, 2, RP_STORAGE_RESOURCE), RP_NULL_ACTOR);
    return 1;
}

static int set_paused(lua_State *lua) {
    const rp_vm *vm = rp_vm_writer(lua);
    if (vm->call->job)
        rp_queue_set_paused(vm->call->job, rp_vm_check_boolean(lua, 1));
    else
        rp_vm_insist(lua, rp_set_paused(vm->world, rp_vm_check_boolean(lua, 1)));
    return 0;
}

static uint32_t check_layer(lua_State *lua) {
    return (uint32_t)rp_vm_check_integer(lua, 1, 0, RP_LAYER_COUNT - 1);
}

static int layer_presented(lua_State *lua) {
    const rp_world *world = rp_vm_reader(lua)->world;
    lua_pushboolean(lua, rp_layer_presented(world, check_layer(lua)));
    return 1;
}

static int set_layer_presented(lua_State *lua) {
    rp_world *world = rp_vm_direct_writer(lua, "present or hide a layer")->world;
    uint32_t layer = check_layer(lua);
    rp_vm_insist(lua, rp_set_layer_presented(world, layer, rp_vm_check_boolean(lua, 2)));
    return 0;
}

static int write_log(lua_State *lua) {
    const rp_vm *vm = rp_vm_reader(lua);
    if (vm->call->job)
        rp_vm_error(lua, "a system cannot log; use print");
    const char *text = rp_vm_check_text(lua, 1);
    rp_sandbox_charge(lua, 1000);
    rp_world_log(vm->world, RP_LOG_INFO, "%s: %s", rp_vm_push_where(lua), text);
    return 0;
}

// A file read in a tick could not be rolled back or replayed.
static rp_world *check_loading(lua_State *lua, const char *function) {
    const rp_vm *vm = rp_vm_writer(lua);
    if (vm->call->hook != RP_HOOK_LOAD_DATA && vm->call->hook != RP_HOOK_SETUP)
        rp_vm_error(lua, "%s reads a file, so it belongs in `load_data` or `setup`", function);
    rp_sandbox_charge(lua, 10000);
    return vm->world;
}

static int define_scene(lua_State *lua) {
    rp_world *world = check_loading(lua, "Scenes.define");
    rp_vm_insist(lua, rp_define_file(world, rp_vm_check_text(lua, 1), NULL));
    return 0;
}

static int open_scene(lua_State *lua) {
    rp_world *world = rp_vm_direct_writer(lua, "open a scene")->world;
    const char *name = rp_vm_check_text(lua, 1);
    const char *scene = lua_isnoneornil(lua, 2) ? NULL : rp_vm_check_text(lua, 2);
    rp_sandbox_charge(lua, 10000);
    rp_vm_insist(lua, rp_scene_open(world, name, scene));
    return 0;
}

static int close_scene(lua_State *lua) {
    rp_world *world = rp_vm_direct_writer(lua, "close a scene")->world;
    rp_sandbox_charge(lua, 10000);
    rp_vm_insist(lua, rp_scene_close(world, rp_vm_check_text(lua, 1)));
    return 0;
}

static int scene_presented(lua_State *lua) {
    const rp_world *world = rp_vm_reader(lua)->world;
    lua_pushboolean(lua, rp_scene_presented(world, rp_vm_check_text(lua, 1)));
    return 1;
}

static int set_scene_presented(lua_State *lua) {
    rp_world *world = rp_vm_direct_writer(lua, "present or hide a scene")->world;
    const char *scene = rp_vm_check_text(lua, 1);
    rp_vm_insist(lua, rp_set_scene_presented(world, scene, rp_vm_check_boolean(lua, 2)));
    return 0;
}

static int request_asset(lua_State *lua) {
    rp_world *world = rp_vm_direct_writer(lua, "request an asset")->world;
    rp_sandbox_charge(lua, 1000);
    rp_asset_request(world, rp_vm_check_text(lua, 1));
    return 0;
}

static int release_asset(lua_State *lua) {
    rp_world *world = rp_vm_direct_writer(lua, "release an asset")->world;
    rp_asset_release(world, rp_vm_check_text(lua, 1));
    return 0;
}

static int hold_pack(lua_State *lua) {
    rp_world *world = rp_vm_direct_writer(lua, "hold a pack")->world;
    rp_sandbox_charge(lua, 10000);
    rp_pack_hold(world, rp_vm_check_text(lua, 1));
    return 0;
}

static int release_pack(lua_State *lua) {
    rp_world *world = rp_vm_direct_writer(lua, "release a pack")->world;
    rp_pack_release(world, rp_vm_check_text(lua, 1));
    return 0;
}

static int load_data(lua_State *lua) {
    rp_world *world = check_loading(lua, "Assets.load_data");
    rp_vm_insist(lua, rp_data_load_bytes(world, rp_vm_check_text(lua, 1)));
    return 0;
}

static int read_data(lua_State *lua) {
    const rp_vm *vm = rp_vm_reader(lua);
    const char *path = rp_vm_check_text(lua, 1);
    rp_data data =
        vm->call->job ? rp_job_data_find(vm->call->job, path) : rp_data_find(vm->world, path);
    rp_sandbox_charge(lua, (int64_t)(data.size_bytes / 16));
    if (data.bytes)
        lua_pushlstring(lua, data.bytes, data.size_bytes);
    else
        lua_pushnil(lua);
    return 1;
}

void rp_vm_open_world(lua_State *lua) {
    static const luaL_Reg world[] = {{"layer_presented", layer_presented},
                                     {"log", write_log},
                                     {"set_layer_presented", set_layer_presented},
                                     {"set_paused", set_paused},
                                     {0}};
    static const luaL_Reg scenes[] = {{"close", close_scene},
                                      {"define", define_scene},
                                      {"open", open_scene},
                                      {"presented", scene_presented},
                                      {"set_presented", set_scene_presented},
                                      {0}};
    static const luaL_Reg assets[] = {{"data", read_data},
                                      {"hold_pack", hold_pack},
                                      {"load_data", load_data},
                                      {"release", release_asset},
                                      {"release_pack", release_pack},
                                      {"request", request_asset},
                                      {0}};
    rp_vm_define_lookup(lua, "Tick", get_tick);
    rp_vm_define_lookup(lua, "Resources", get_resource);
    rp_vm_define_library(lua, "World", world);
    rp_vm_define_library(lua, "Scenes", scenes);
    rp_vm_define_library(lua, "Assets", assets);
}
