// A Lua state in which a script gives the same result everywhere, and can neither hang nor exhaust
// its host. It knows nothing of worlds. No table in it is weak, not even one made from C.
#ifndef REPRISE_SCRIPT_SANDBOX_H
#define REPRISE_SCRIPT_SANDBOX_H

#include "base/memory.h"

#include <lauxlib.h>
#include <lua.h>

typedef enum rp_sandbox_result {
    RP_SANDBOX_OK,
    RP_SANDBOX_ERROR,
    RP_SANDBOX_OUT_OF_BUDGET,
    RP_SANDBOX_OUT_OF_MEMORY
} rp_sandbox_result;

typedef struct rp_sandbox rp_sandbox;

typedef struct rp_sandbox_number {
    bool is_integer;
    union {
        lua_Integer integer;
        lua_Number real;
    };
} rp_sandbox_number;

// Reads and writes numbers in one kind of userdata, in place of its two metamethods, since calling
// those is most of the cost of a small hook. `key` is what lua_topointer gives for a string. Each
// function returns false to leave the access to the metamethod, and must not touch the state.
typedef struct rp_sandbox_shortcut {
    lua_CFunction index, newindex;
    ptrdiff_t memory_offset; // From the object to its memory.
    bool (*read)(rp_sandbox *sandbox, const void *memory, const void *key,
                 rp_sandbox_number *value);
    bool (*write)(rp_sandbox *sandbox, const void *memory, const void *key,
                  const rp_sandbox_number *value);
} rp_sandbox_shortcut;

// Its owner sets the first three members and zeroes the rest. It must not move while it is open.
struct rp_sandbox {
    rp_allocator allocator;
    size_t max_bytes;
    // 64 fresh random bits for math.random. It may raise a Lua error.
    uint64_t (*draw)(rp_sandbox *sandbox);

    lua_State *lua;
    size_t used_bytes;
    uint64_t allocations; // How many there have been.
    // After a failure: `file:line: cause`, and then a line of traceback for each caller.
    char error[900];
    rp_sandbox_shortcut shortcut;

    // The rest is the sandbox's own. Down to `has_walks`, it describes the outermost call.
    int64_t budget;
    int64_t budget_left;    // Negative once the call must stop, for whichever reason.
    uint64_t churned_bytes; // See rp_sandbox_churn.
    rp_sandbox_result stop; // What ran out, once that has been noticed.
    bool in_call;
    bool has_walks;    // Whether `next` has put keys aside.
    bool was_refused;  // Whether the latest allocation failed.
    bool was_at_limit; // Whether the latest failure was for `max_bytes`, and not by the allocator.
    int catchers;      // The pcalls under way in the innermost call.
    int frames;        // How many call frames Lua has allocated.
    char place[280];   // `file:line` of the latest error that no script will catch, or empty.
    char callers[440]; // Its traceback.
};

static inline rp_sandbox *rp_sandbox_of(lua_State *lua) {
    return *(rp_sandbox **)lua_getextraspace(lua);
}

// Makes the state, with the standard library as scripts get it. Returns false if memory ran out.
// Close it either way.
bool rp_sandbox_open(rp_sandbox *sandbox);
void rp_sandbox_close(rp_sandbox *sandbox);

// As lua_pcall, but leaves nothing on the stack after a failure. A call from inside another shares
// that one's budget. Running out of budget or memory fails the outer calls too.
rp_sandbox_result rp_sandbox_call(rp_sandbox *sandbox, int arguments, int results, int64_t budget);

// The rest raise Lua errors, and so are for use inside such a call.

// Pushes the function of a script's text, whose messages will begin `path:line:`.
void rp_sandbox_compile(lua_State *lua, const char *path, const char *text, size_t size_bytes);

// These move such a function to another sandbox, which saves compiling it again.
void rp_sandbox_dump(lua_State *lua, const rp_allocator *allocator, rp_buffer *compiled);
void rp_sandbox_undump(lua_State *lua, const rp_buffer *compiled);

// Pops a value, and makes it a global.
void rp_sandbox_define(lua_State *lua, const char *name);

// Replaces the table on top of the stack with a view that scripts cannot write. Reading a key that
// it lacks is an error that gives the nearest one, unless the key is an integer. `name` is for
// messages. The table gets a metatable if it has none, and else the view shares its __index, __call
// and __tostring.
void rp_sandbox_freeze(lua_State *lua, const char *name);

// The same, but the keys in `optional` read as nil where the table lacks them. The list ends with
// null, and must outlast the view.
void rp_sandbox_freeze_with_optional(lua_State *lua, const char *name, const char *const *optional);

// Whether the value is such a view, or the table of globals.
bool rp_sandbox_is_frozen(lua_State *lua, int index);

// Takes work that a C function does out of the budget, in instructions.
void rp_sandbox_charge(lua_State *lua, int64_t instructions);

// Stops the call as if Lua's own memory had run out.
_Noreturn void rp_sandbox_out_of_memory(lua_State *lua);

// Pushes a sequence of the table's keys in the order of `pairs`, and returns their number.
// A light userdata is an actor, as its rp_actor_key, and sorts by slot and then by generation.
lua_Integer rp_sandbox_push_keys(lua_State *lua, int index);

// Sets the shortcut, for userdata with as many user values as the one on top of the stack.
void rp_sandbox_set_shortcut(lua_State *lua, rp_sandbox_shortcut shortcut);

// As luaL_tolstring, but with no address in the text.
const char *rp_sandbox_push_text(lua_State *lua, int index, size_t *size_bytes);

#endif
