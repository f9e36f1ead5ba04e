// Making a machine, and running the scripts in it: each once, in the order of their paths, unless
// another requires it earlier.
#include "script/vm.h"

#include "base/message.h"
#include "script/arguments.h"
#include "script/proxy/proxy.h"

// Pushes what the script returned. While it runs, `modules` has itself in that place.
static void push_module(lua_State *lua, size_t index) {
    rp_vm *vm = rp_vm_of(lua);
    rp_script_source *source = &vm->game->sources[index];
    rp_vm_push_reference(lua, vm->modules);
    int modules = lua_gettop(lua);
    if (lua_getfield(lua, modules, source->path) == LUA_TNIL) {
        lua_pushvalue(lua, modules);
        lua_setfield(lua, modules, source->path);
        if (vm->files) {
            rp_sandbox_compile(lua, source->path, vm->files[index].text,
                               vm->files[index].size_bytes);
            rp_sandbox_dump(lua, &vm->game->allocator, &source->compiled);
        } else {
            rp_sandbox_undump(lua, &source->compiled);
        }
        lua_call(lua, 0, 1);
        if (lua_isnil(lua, -1))
            lua_pushboolean(lua, true);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, modules, source->path);
    } else if (lua_rawequal(lua, -1, modules)) {
        rp_vm_error(lua, "%s has not finished loading: it failed, or requires this script in turn",
                    source->path);
    }
    lua_replace(lua, modules);
    lua_settop(lua, modules);
}

static int require(lua_State *lua) {
    const rp_script_game *game = rp_vm_of(lua)->game;
    rp_nearest nearest = {.wanted =
                              lua_pushfstring(lua, "scripts/%s.lua",
                                              luaL_gsub(lua, rp_vm_check_text(lua, 1), ".", "/"))};
    rp_sandbox_charge(lua, (int64_t)game->source_count);
    for (size_t i = 0; i < game->source_count; i++) {
        if (!strcmp(game->sources[i].path, nearest.wanted)) {
            push_module(lua, i);
            return 1;
        }
    }
    for (size_t i = 0; i < game->source_count; i++)
        rp_nearest_offer(&nearest, game->sources[i].path);
    rp_vm_error(lua, "there is no script %s%s", nearest.wanted, rp_nearest_hint(&nearest));
}

static int new_table(lua_State *lua) {
    lua_newtable(lua);
    return luaL_ref(lua, LUA_REGISTRYINDEX);
}

static int open_api(lua_State *lua) {
    static void (*const openers[])(lua_State *) = {
        rp_vm_open_declarators, rp_vm_open_fields, rp_vm_open_vectors,    rp_vm_open_proxies,
        rp_vm_open_actor,       rp_vm_open_actors, rp_vm_open_world,      rp_vm_open_signals,
        rp_vm_open_spatial,     rp_vm_open_swarms, rp_vm_open_subsystems, rp_vm_open_random,
        rp_vm_open_specs,       rp_vm_open_lists};
    rp_vm *vm = rp_vm_of(lua);
    vm->declared = new_table(lua);
    vm->modules = new_table(lua);
    vm->names = new_table(lua);
    for (size_t i = 0; i < sizeof openers / sizeof *openers; i++)
        openers[i](lua);
    lua_pushcfunction(lua, require);
    rp_sandbox_define(lua, "require");
    return 0;
}

static int run_script(lua_State *lua) {
    push_module(lua, (size_t)lua_tointeger(lua, 1));
    return 0;
}

static int find_hooks(lua_State *lua) {
    rp_vm *vm = rp_vm_of(lua);
    const rp_script_game *game = vm->game;
    lua_settop(lua, 0);
    vm->references = lua_newuserdatauv(lua, game->declaration_count * sizeof *vm->references, 0);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    rp_vm_push_reference(lua, vm->declared);
    for (uint32_t i = 0; i < game->declaration_count; i++, lua_settop(lua, 1)) {
        const rp_declaration *declaration = &game->declarations[i];
        if (lua_rawgeti(lua, 1, i + 1) == LUA_TNIL)
            rp_vm_error_at(lua, declaration->where, "this is not declared in every run");
        lua_rawgeti(lua, 2, 2);
        for (int hook = 0; hook < RP_HOOK_COUNT; hook++) {
            vm->references[i].hooks[hook] = LUA_NOREF;
            if (declaration->hooks >> hook & 1) {
                rp_vm_get(lua, 3, rp_hook_names[hook]);
                vm->references[i].hooks[hook] = luaL_ref(lua, LUA_REGISTRYINDEX);
            }
        }
        if (declaration->kind == RP_DECLARED_COMPONENT) {
            rp_push_proxies(lua, &declaration->type);
            vm->references[i].proxies = luaL_ref(lua, LUA_REGISTRYINDEX);
        }
    }
    return 0;
}

static rp_sandbox_result run(rp_vm *vm, lua_CFunction function, size_t argument) {
    lua_pushcfunction(vm->sandbox.lua, function);
    lua_pushinteger(vm->sandbox.lua, (lua_Integer)argument);
    return rp_sandbox_call(&vm->sandbox, 1, 0, (int64_t)RP_DEFAULT_BUDGET * RP_LONG_CALL);
}

rp_vm *rp_vm_create(const rp_script_game *game, rp_world *world, const rp_script_file *files,
                    const rp_allocator *allocator, rp_error *error) {
    rp_vm *vm = rp_allocate(allocator, sizeof *vm);
    if (vm)
        *vm = (rp_vm){
            .sandbox = {.allocator = *allocator, .max_bytes = game->max_bytes, .draw = rp_vm_draw},
            .game = game,
            .world = world,
            .files = files};
    if (!vm || !rp_sandbox_open(&vm->sandbox)) {
        rp_error_set(error, RP_OUT_OF_MEMORY, "out of memory");
        rp_vm_destroy(vm);
        return NULL;
    }
    rp_sandbox_result result = run(vm, open_api, 0);
    for (size_t i = 0; i < game->source_count && !result; i++)
        result = run(vm, run_script, i);
    vm->loaded = true;
    vm->files = NULL;
    if (!result && world)
        result = run(vm, find_hooks, 0);
    if (!result)
        return vm;
    rp_error_set(error, result == RP_SANDBOX_OUT_OF_MEMORY ? RP_OUT_OF_MEMORY : RP_BAD_INPUT, "%s",
                 vm->sandbox.error);
    rp_vm_destroy(vm);
    return NULL;
}

void rp_vm_destroy(void *data) {
    rp_vm *vm = data;
    if (!vm)
        return;
    rp_allocator allocator = vm->sandbox.allocator;
    rp_sandbox_close(&vm->sandbox);
    rp_buffer_release(&allocator, &vm->first_listing);
    rp_buffer_release(&allocator, &vm->listing);
    rp_release(&allocator, vm, sizeof *vm);
}
