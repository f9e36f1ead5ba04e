// Opening a sandbox, its memory, and calling into it.
// Once `budget_left` is negative no instruction of any script runs until the outermost call ends.
#include "script/sandbox/parts.h"

#include <lualib.h>
#include <string.h>

enum { CHURN_BYTES_PER_INSTRUCTION = 256, CHURN_HEAPS = 8, CATCH_INSTRUCTIONS = 50 };

_Thread_local rp_sandbox *rp_sandbox_running;

bool rp_sandbox_churn(rp_sandbox *sandbox, size_t size_bytes) {
    sandbox->churned_bytes += size_bytes;
    return !sandbox->in_call || sandbox->churned_bytes / CHURN_HEAPS <= sandbox->max_bytes ||
           sandbox->churned_bytes / CHURN_BYTES_PER_INSTRUCTION <= (uint64_t)sandbox->budget;
}

static void *refuse(rp_sandbox *sandbox, bool at_limit) {
    sandbox->was_at_limit = at_limit;
    sandbox->was_refused = true;
    // Lua answers with a full collection.
    rp_sandbox_churn(sandbox, sandbox->used_bytes);
    return NULL;
}

static void *allocate(void *context, void *old, size_t old_bytes, size_t new_bytes) {
    rp_sandbox *sandbox = context;
    void *memory = NULL;
    old_bytes = old ? old_bytes : 0;
    if (new_bytes) {
        size_t room =
            sandbox->max_bytes > sandbox->used_bytes ? sandbox->max_bytes - sandbox->used_bytes : 0;
        if ((new_bytes > old_bytes && new_bytes - old_bytes > room) ||
            !rp_sandbox_churn(sandbox, new_bytes))
            return refuse(sandbox, true);
        sandbox->was_refused = false;
        if (new_bytes == old_bytes)
            return old;
        memory = rp_allocate_aligned(&sandbox->allocator, new_bytes, _Alignof(max_align_t));
        if (!memory)
            return refuse(sandbox, false);
        sandbox->allocations++;
        if (old)
            memcpy(memory, old, old_bytes < new_bytes ? old_bytes : new_bytes);
    }
    rp_release(&sandbox->allocator, old, old_bytes);
    sandbox->used_bytes += new_bytes - old_bytes;
    return memory;
}

// This can push one value past the frame's end, into the slots that Lua keeps spare for its errors.
void rp_sandbox_halt(lua_State *lua) {
    rp_sandbox_of(lua)->budget_left = -1;
    lua_pushnil(lua);
    lua_error(lua);
    __builtin_unreachable();
}

void rp_sandbox_out_of_memory(lua_State *lua) {
    rp_sandbox_of(lua)->was_refused = true;
    rp_sandbox_of(lua)->was_at_limit = false;
    rp_sandbox_halt(lua);
}

void rp_sandbox_charge(lua_State *lua, int64_t instructions) {
    if (rp_sandbox_of(lua)->in_call)
        rp_sandbox_spend(lua, instructions > 0 ? instructions : 0);
}

static void halt_at_instruction(lua_State *lua, lua_Debug *event) {
    (void)event;
    rp_sandbox_halt(lua);
}

// Calls the function that lies under the arguments at `index`, and passes on what must not be
// caught.
static bool call_and_catch(lua_State *lua, int index, int results) {
    rp_sandbox *sandbox = rp_sandbox_of(lua);
    sandbox->catchers++;
    int status = lua_pcall(lua, lua_gettop(lua) - index, results, 0);
    sandbox->catchers--;
    rp_sandbox_spend(lua, status == LUA_OK ? lua_gettop(lua) / 4 : CATCH_INSTRUCTIONS);
    return status == LUA_OK;
}

static int protected_call(lua_State *lua) {
    luaL_checkany(lua, 1);
    lua_pushnil(lua);
    lua_insert(lua, 1);
    bool succeeded = call_and_catch(lua, 2, LUA_MULTRET);
    luaL_checkstack(lua, 1, NULL);
    lua_pushboolean(lua, succeeded);
    lua_replace(lua, 1);
    return lua_gettop(lua);
}

// The handler runs once the stack has unwound. Where Lua would run it, it could be inside the hook
// that counts instructions, and so beyond the budget's reach.
static int handled_call(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 1);
    lua_copy(lua, 2, 1);
    lua_replace(lua, 2);
    bool succeeded = call_and_catch(lua, 2, LUA_MULTRET);
    luaL_checkstack(lua, 1, NULL);
    if (!succeeded) {
        lua_pushvalue(lua, 1);
        lua_insert(lua, 2);
        call_and_catch(lua, 2, 1);
    }
    lua_pushboolean(lua, succeeded);
    lua_replace(lua, 1);
    return lua_gettop(lua);
}

static void add_catching(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"pcall", protected_call}, {"xpcall", handled_call}, {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}

// Leaves only the named members of the table on top of the stack, so that nothing that another
// build of Lua adds can reach a script.
static void keep_only(lua_State *lua, const char *const *names, int room) {
    lua_createtable(lua, 0, room);
    for (; *names; names++) {
        lua_getfield(lua, -2, *names);
        lua_setfield(lua, -2, *names);
    }
    lua_remove(lua, -2);
}

static void push_library(lua_State *lua, lua_CFunction open) {
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 1);
}

static void define_library(lua_State *lua, const char *name) {
    rp_sandbox_freeze(lua, name);
    rp_sandbox_define(lua, name);
}

// Lua makes the metatable of its long buffers on first use. Running out of memory then would leave
// it half made for good.
static int use_long_buffer(lua_State *lua) {
    luaL_Buffer buffer;
    luaL_buffinitsize(lua, &buffer, (size_t)LUAL_BUFFERSIZE + 1);
    luaL_pushresult(&buffer);
    return 0;
}

static int open_libraries(lua_State *lua) {
    static const char *const base[] = {"assert",   "error",    "ipairs", "rawequal", "select",
                                       "tonumber", "tostring", "type",   "_VERSION", NULL};
    static const char *const maths[] = {"abs",  "ceil",       "deg",  "floor", "fmod",       "huge",
                                        "max",  "maxinteger", "min",  "modf",  "pi",         "rad",
                                        "sqrt", "tointeger",  "type", "ult",   "mininteger", NULL};
    push_library(lua, luaopen_base);
    keep_only(lua, base, 64);
    add_catching(lua);
    rp_sandbox_add_guards(lua);
    rp_sandbox_add_walking(lua);
    rp_sandbox_adapt_base_text(lua);
    rp_sandbox_set_globals(lua);

    push_library(lua, luaopen_math);
    keep_only(lua, maths, 32);
    rp_sandbox_add_maths(lua);
    define_library(lua, "math");

    push_library(lua, luaopen_string);
    rp_sandbox_add_searching(lua);
    rp_sandbox_adapt_strings(lua);
    define_library(lua, "string");

    push_library(lua, luaopen_table);
    rp_sandbox_add_sort(lua);
    define_library(lua, "table");

    push_library(lua, luaopen_utf8);
    rp_sandbox_adapt_utf8(lua);
    define_library(lua, "utf8");
    return use_long_buffer(lua);
}

bool rp_sandbox_open(rp_sandbox *sandbox) {
    // A state that is being made cannot say yet whose it is.
    rp_sandbox *outer = rp_sandbox_running;
    rp_sandbox_running = NULL;
    lua_State *lua = sandbox->lua = lua_newstate(allocate, sandbox);
    rp_sandbox_running = outer;
    if (!lua)
        return false;
    *(rp_sandbox **)lua_getextraspace(lua) = sandbox;
    // Lua gets as far as the hook only when rp_diverted_luaG_traceexec finds the budget spent.
    lua_sethook(lua, halt_at_instruction, LUA_MASKCOUNT, 1);
    lua_pushcfunction(lua, open_libraries);
    return rp_sandbox_call(sandbox, 0, 0, INT64_MAX) == RP_SANDBOX_OK;
}

void rp_sandbox_close(rp_sandbox *sandbox) {
    if (sandbox->lua)
        lua_close(sandbox->lua);
    sandbox->lua = NULL;
    sandbox->frames = 0;
}

__attribute__((cold)) static rp_sandbox_result fail(rp_sandbox *sandbox, int leftovers) {
    if (sandbox->budget_left < 0 && !sandbox->stop) {
        sandbox->stop = RP_SANDBOX_OUT_OF_BUDGET;
        rp_sandbox_trace(sandbox);
    }
    rp_sandbox_report(sandbox);
    lua_pop(sandbox->lua, leftovers);
    return sandbox->stop ? sandbox->stop : RP_SANDBOX_ERROR;
}

static inline rp_sandbox_result run(rp_sandbox *sandbox, int arguments, int results) {
    lua_State *lua = sandbox->lua;
    int base = results == LUA_MULTRET ? lua_gettop(lua) - arguments - 1 : 0;
    rp_sandbox *outer = rp_sandbox_running;
    rp_sandbox_running = sandbox;
    rp_sandbox_result result = RP_SANDBOX_OK;
    if (lua_pcall(lua, arguments, results, 0) != LUA_OK)
        result = fail(sandbox, 1);
    else if (sandbox->budget_left < 0)
        result = fail(sandbox, results == LUA_MULTRET ? lua_gettop(lua) - base : results);
    rp_sandbox_running = outer;
    return result;
}

__attribute__((noinline)) static rp_sandbox_result run_inside(rp_sandbox *sandbox, int arguments,
                                                              int results) {
    int catchers = sandbox->catchers;
    sandbox->catchers = 0;
    rp_sandbox_result result = run(sandbox, arguments, results);
    sandbox->catchers = catchers;
    return result;
}

rp_sandbox_result rp_sandbox_call(rp_sandbox *sandbox, int arguments, int results, int64_t budget) {
    if (sandbox->in_call)
        return run_inside(sandbox, arguments, results);
    sandbox->budget = sandbox->budget_left = budget;
    sandbox->churned_bytes = 0;
    sandbox->stop = RP_SANDBOX_OK;
    sandbox->in_call = true;
    sandbox->has_walks = sandbox->was_refused = false;
    rp_sandbox_result result = run(sandbox, arguments, results);
    sandbox->in_call = false;
    sandbox->budget_left = INT64_MAX;
    // Lua's string buffers would not collect what the call left before they gave up.
    if (result == RP_SANDBOX_OUT_OF_MEMORY)
        lua_gc(sandbox->lua, LUA_GCCOLLECT);
    return result;
}
