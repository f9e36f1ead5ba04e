// The `frame` rule of a game's scripts.
#ifndef REPRISE_SCRIPT_FRAME_H
#define REPRISE_SCRIPT_FRAME_H

#include "script/vm.h"

#include <reprise/frame.h>

// frame.c

// Runs the rule in the frame's own machine. An error in it fails the frame.
void rp_vm_run_frame(rp_frame *frame, rp_world *world);

// frame_calls.c

// Pushes the rule's argument. `state` is the index of its table of that name.
void rp_vm_push_frame(lua_State *lua, int state);

// For a running call whose hook is RP_HOOK_FRAME.
static inline rp_frame *rp_vm_frame_of(const rp_vm *vm) {
    return (rp_frame *)vm->call->argument;
}

#endif
