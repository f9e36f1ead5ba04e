// What all functions that scripts call have in common: checking their arguments and the moment, and
// saying what is wrong. Each of these may raise a Lua error.
#ifndef REPRISE_SCRIPT_ARGUMENTS_H
#define REPRISE_SCRIPT_ARGUMENTS_H

#include "script/vm.h"

// Pushes `file:line` of the innermost script that is running.
const char *rp_vm_push_where(lua_State *lua);

// Raises an error at `where`, or if that is null at the line that is running.
_Noreturn void rp_vm_error_at(lua_State *lua, const char *where, const char *format, ...)
    RP_PRINTF(3);
#define rp_vm_error(lua, ...) rp_vm_error_at(lua, NULL, __VA_ARGS__)

// Words for a value in a message, such as `nil`, `1.5` or `a table`. It pushes them.
const char *rp_vm_describe(lua_State *lua, int index);

// The actor's id in quotes, or its handle. It pushes that.
const char *rp_vm_describe_actor(lua_State *lua, rp_actor actor);

// The machine, if the running code may read the world; change it; or change it outside a system.
rp_vm *rp_vm_reader(lua_State *lua);
rp_vm *rp_vm_writer(lua_State *lua);
rp_vm *rp_vm_direct_writer(lua_State *lua, const char *what);

// Whether rp_vm_writer would give the machine, which rp_vm_reader has given.
bool rp_vm_may_write(const rp_vm *vm);

// Each checks one argument. Nothing is converted, so a number is no text.
rp_actor rp_vm_check_actor(lua_State *lua, int index);
rp_actor rp_vm_optional_actor(lua_State *lua, int index);
const char *rp_vm_check_text(lua_State *lua, int index);
bool rp_vm_check_boolean(lua_State *lua, int index);
lua_Integer rp_vm_check_integer(lua_State *lua, int index, lua_Integer least, lua_Integer most);
lua_Number rp_vm_check_number(lua_State *lua, int index);

// As rp_vm_check_text, but it costs no budget.
const char *rp_vm_check_name(lua_State *lua, int index);

// A key for a cue, a timer or a random number: an integer, an actor, or nil for zero.
uint64_t rp_vm_check_key(lua_State *lua, int index);

// The type with this name and kind. RP_STORAGE_ATTACHABLE stands for all that is on actors.
const rp_component *rp_vm_find_type(lua_State *lua, const char *name, rp_storage storage);
const rp_actor_type *rp_vm_find_actor_type(lua_State *lua, const char *name);

static inline const rp_component *rp_vm_check_type(lua_State *lua, int index, rp_storage storage) {
    return rp_vm_find_type(lua, rp_vm_check_text(lua, index), storage);
}

// Whether the argument is a table, all of whose keys are among `known`. It may be nil.
bool rp_vm_check_options(lua_State *lua, int index, const char *const *known);

// Pushes `table[key]` with no metamethod, and returns its type.
int rp_vm_get(lua_State *lua, int table, const char *key);

// The running system's first term for the type that has one of the accesses, which are bits by
// rp_access. -1 if there is none.
int rp_vm_find_term(const rp_vm *vm, const rp_component *type, uint32_t accesses);

#define RP_ACCESSES(access) (UINT32_C(1) << RP_ACCESS_##access)
#define RP_WRITING (RP_ACCESSES(WRITE) | RP_ACCESSES(WRITE_OPTIONAL) | RP_ACCESSES(WRITE_SWARM))
#define RP_READING (RP_ACCESSES(READ) | RP_ACCESSES(READ_OPTIONAL) | RP_ACCESSES(READ_SWARM))

// Raises an error if a system is running that did not declare this use of the type.
void rp_vm_check_declared(lua_State *lua, const rp_component *type, bool writes);

// Raises the world's error unless the status is RP_OK.
void rp_vm_insist(lua_State *lua, rp_status status);

// Pushes `true`, or `false` and the world's error, and returns how many values that is.
int rp_vm_answer(lua_State *lua, rp_status status);

// Defines a global table of functions that scripts cannot change.
void rp_vm_define_library(lua_State *lua, const char *name, const luaL_Reg *functions);

// Pushes a metatable that scripts cannot reach.
void rp_vm_push_metatable(lua_State *lua, const char *name, const luaL_Reg *functions);

// Defines a global whose keys `index` looks up, and which cannot be written.
void rp_vm_define_lookup(lua_State *lua, const char *name, lua_CFunction index);

// The userdata at `index` if it has the metatable of this reference, and otherwise null.
void *rp_vm_test_userdata(lua_State *lua, int index, int metatable);

#endif
