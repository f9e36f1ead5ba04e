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

// hooks.c

// Each gives a descriptor the C functions for the hooks that its declaration has.
void rp_give_hooks(rp_declaration *declaration);
void rp_give_rules(rp_rules *rules, uint32_t hooks);

#endif
