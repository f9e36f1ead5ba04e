// Calls from a world into its scripts.
#ifndef REPRISE_SCRIPT_CALL_H
#define REPRISE_SCRIPT_CALL_H

#include "script/vm.h"

// Runs the hook that `call` describes, and returns its answer. An error in it is a fault, except
// in the hooks that fail by their status alone: `migrate`, `load_data` and `setup`.
rp_status rp_vm_run(rp_world *world, rp_vm_call *call);

// The same for a tick hook of the running component, which is what speed matters for.
void rp_vm_tick(rp_world *world, rp_hook_name hook, void *self, rp_actor actor,
                const rp_tick *tick);

// The status for a hook's two results, which are on top of the stack. One that can fail does so
// with `return false, "why"`.
rp_status rp_vm_take_answer(lua_State *lua, const rp_vm_call *call);

// migrate.c

// Calls the `migrate` that is on top of the stack.
void rp_vm_migrate(lua_State *lua, rp_vm_call *call);

// attached.c

// Pushes the table that the script of a "script" component returned, or returns false if it has
// none. A file that is missing or has a misspelt hook is an error.
bool rp_push_attached(lua_State *lua, const rp_vm_call *call);

// specs.c

// Calls the predicate on top of the stack, and fills in the call's witness.
bool rp_vm_ask_spec(lua_State *lua, const rp_vm_call *call);

// hooks.c

// Each gives a descriptor the C functions for the hooks that its declaration has.
void rp_give_hooks(rp_declaration *declaration);
void rp_give_rules(rp_rules *rules, uint32_t hooks);

#endif
