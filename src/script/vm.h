// A world's Lua machine. It holds no state of the game, only code and caches, so a restore leaves
// it alone. Every way in is a protected call, so no Lua error passes through the world's own code.
#ifndef REPRISE_SCRIPT_VM_H
#define REPRISE_SCRIPT_VM_H

#include <reprise/actor.h>
#include <reprise/job.h>
#include <reprise/world.h>

#include "script/game.h"
#include "script/sandbox/sandbox.h"

#include <string.h>

_Static_assert(sizeof(void *) == sizeof(uint64_t), "an actor is a light userdata");

enum { RP_DEFAULT_BUDGET = 10 * 1000 * 1000, RP_DEFAULT_MEGABYTES = 256 };

// What a whole level or a whole script is made in gets this many times the budget of a hook.
enum { RP_LONG_CALL = 10 };

// One call from the world into a script.
typedef struct rp_vm_call {
    struct rp_vm_call *outer;
    rp_hook_name hook;
    uint32_t draws;
    const rp_declaration *declaration; // Null for the component "script".
    const rp_component *type;          // That of `self`.
    char *self;
    rp_actor actor;
    rp_job *job;
    void *const *values;  // The row's, by term.
    const void *argument; // Whatever else the hook gets.
    uint32_t player;
    bool only_prepares; // It makes the machine and the proxy of `self`, and calls nothing.
    rp_status status;   // What the hook answered.
    uint64_t random_key;
    uint64_t serial;
} rp_vm_call;

// References into the registry, for one declaration.
typedef struct rp_vm_references {
    int hooks[RP_HOOK_COUNT];
    int proxies;
} rp_vm_references;

typedef struct rp_vm {
    rp_sandbox sandbox; // First, so that a Lua state leads here.
    const rp_script_game *game;
    rp_world *world; // Null in the machine that reads the declarations.
    rp_vm_call *call;
    const rp_script_file *files; // While they are being compiled.
    bool loaded;
    rp_vm_references *references;
    // References to tables. `declared` lists the declarations, as {kind, table, where}, and
    // `modules` has what each script returned, by path.
    int declared, modules, names, field_keys, proxy_metatable, vector_metatable;
    uint64_t step;
    uint32_t occurrences; // How many calls of that step have drawn numbers, bar tick hooks.
    uint64_t calls;
    bool has_first_listing; // See changes.c.
    rp_buffer first_listing, listing;
} rp_vm;

static inline rp_vm *rp_vm_of(lua_State *lua) {
    return (rp_vm *)rp_sandbox_of(lua);
}

static inline void rp_vm_push_reference(lua_State *lua, int reference) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, reference);
}

static inline void rp_vm_push_actor(lua_State *lua, rp_actor actor) {
    if (rp_actor_is_null(actor))
        lua_pushnil(lua);
    else // NOLINTNEXTLINE(performance-no-int-to-ptr): it is a number, and is never followed.
        lua_pushlightuserdata(lua, (void *)(uintptr_t)rp_actor_key(actor));
}

// The value must be an actor or nil.
static inline rp_actor rp_vm_to_actor(lua_State *lua, int index) {
    return rp_actor_from_key(rp_vm_of(lua)->world, (uintptr_t)lua_touserdata(lua, index));
}

// vm.c

// A machine that has run the scripts. `files` is null once the game has them compiled.
rp_vm *rp_vm_create(const rp_script_game *game, rp_world *world, const rp_script_file *files,
                    const rp_allocator *allocator, rp_error *error);
void rp_vm_destroy(void *data);

// changes.c

// An rp_binding's `find_change`.
bool rp_vm_find_change(void *data, struct rp_difference *difference);

// Each of these defines some globals, or the metatable of one kind of value.
void rp_vm_open_declarators(lua_State *lua);
void rp_vm_open_fields(lua_State *lua);
void rp_vm_open_vectors(lua_State *lua);
void rp_vm_open_proxies(lua_State *lua);
void rp_vm_open_lists(lua_State *lua);
void rp_vm_open_actor(lua_State *lua);
void rp_vm_open_actors(lua_State *lua);
void rp_vm_open_world(lua_State *lua);
void rp_vm_open_signals(lua_State *lua);
void rp_vm_open_spatial(lua_State *lua);
void rp_vm_open_swarms(lua_State *lua);
void rp_vm_open_subsystems(lua_State *lua);
void rp_vm_open_random(lua_State *lua);
void rp_vm_open_specs(lua_State *lua);

// An rp_sandbox's `draw`.
uint64_t rp_vm_draw(rp_sandbox *sandbox);

#endif
