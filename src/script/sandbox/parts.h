// What the files of the sandbox share.
// A function named rp_diverted_<name> is what Lua calls in place of <name>: cmake/RepriseLua.cmake
// lists which of Lua's files do.
#ifndef REPRISE_SCRIPT_SANDBOX_PARTS_H
#define REPRISE_SCRIPT_SANDBOX_PARTS_H

#include "script/sandbox/sandbox.h"

// How much text can be copied or searched for the price of one instruction.
enum { RP_SANDBOX_BYTES_PER_INSTRUCTION = 16 };

// The sandbox whose call is innermost on this thread, for diverted calls that are given no state.
extern _Thread_local rp_sandbox *rp_sandbox_running;

// Raises the error that no script can catch.
_Noreturn void rp_sandbox_halt(lua_State *lua);

// rp_sandbox_charge, for inner loops and for amounts that are not negative.
static inline void rp_sandbox_spend(lua_State *lua, int64_t instructions) {
    rp_sandbox *sandbox = rp_sandbox_of(lua);
    if (instructions > sandbox->budget_left)
        rp_sandbox_halt(lua);
    sandbox->budget_left -= instructions;
}

static inline void rp_sandbox_spend_bytes(lua_State *lua, size_t size_bytes) {
    rp_sandbox_spend(lua, (int64_t)(size_bytes / RP_SANDBOX_BYTES_PER_INSTRUCTION));
}

// Counts memory that was allocated or scanned. How much of that a script causes depends on the
// layout of its tables, so it cannot come out of the budget. Returns false once the call has gone
// through far more than its budget could explain, which counts as running out of memory.
bool rp_sandbox_churn(rp_sandbox *sandbox, size_t size_bytes);

// The bytes of the table's slots, full or empty.
size_t rp_sandbox_table_bytes(lua_State *lua, int index);

// Fills `place` and `callers` from the stack as it is now.
void rp_sandbox_trace(rp_sandbox *sandbox);

// Fills `error` from `stop`, or if nothing ran out from the error on top of the stack.
void rp_sandbox_report(rp_sandbox *sandbox);

// Lua cuts long paths short in its messages. This lets a report put the whole one back.
void rp_sandbox_remember_path(lua_State *lua, const char *path);

// Pushes the table that the frozen view at `index` shows, or else the value itself.
void rp_sandbox_push_contents(lua_State *lua, int index);

// Makes the table on top of the stack the globals, and pops it.
void rp_sandbox_set_globals(lua_State *lua);

// Each adds to, or replaces functions in, the library table on top of the stack.
void rp_sandbox_add_guards(lua_State *lua);
void rp_sandbox_add_walking(lua_State *lua);
void rp_sandbox_add_sort(lua_State *lua);
void rp_sandbox_add_maths(lua_State *lua);
void rp_sandbox_add_searching(lua_State *lua);
void rp_sandbox_adapt_base_text(lua_State *lua);
void rp_sandbox_adapt_strings(lua_State *lua);
void rp_sandbox_adapt_utf8(lua_State *lua);

typedef bool rp_sandbox_before(void *context, uint32_t first, uint32_t second);

// Sorts the numbers below `count`, keeping ties in order. `room` holds twice that many, and the
// result is one of its halves.
uint32_t *rp_sandbox_sort(uint32_t *room, size_t count, rp_sandbox_before *before, void *context);

#endif
