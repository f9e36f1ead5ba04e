// Opening a sandbox, and calling into it.
#include "script/sandbox.h"

#include <lualib.h>
#include <stdio.h>
#include <string.h>

static void *allocate(void *context, void *old, size_t old_bytes, size_t new_bytes) {
    rp_sandbox *sandbox = context;
    void *memory = NULL;
    old_bytes = old ? old_bytes : 0;
    if (new_bytes) {
        if (sandbox->used_bytes - old_bytes + new_bytes > sandbox->max_bytes ||
            !(memory = rp_allocate_aligned(&sandbox->allocator, new_bytes, 16)))
            return NULL;
        sandbox->allocations++;
        if (old)
            memcpy(memory, old, old_bytes < new_bytes ? old_bytes : new_bytes);
    }
    rp_release(&sandbox->allocator, old, old_bytes);
    sandbox->used_bytes += new_bytes - old_bytes;
    return memory;
}

static int open_libraries(lua_State *lua) {
    luaL_requiref(lua, "_G", luaopen_base, 1);
    luaL_requiref(lua, "string", luaopen_string, 1);
    luaL_requiref(lua, "table", luaopen_table, 1);
    luaL_requiref(lua, "math", luaopen_math, 1);
    return 0;
}

bool rp_sandbox_open(rp_sandbox *sandbox) {
    sandbox->lua = lua_newstate(allocate, sandbox);
    if (!sandbox->lua)
        return false;
    *(rp_sandbox **)lua_getextraspace(sandbox->lua) = sandbox;
    lua_pushcfunction(sandbox->lua, open_libraries);
    return rp_sandbox_call(sandbox, 0, 0, INT32_MAX) == RP_SANDBOX_OK;
}

void rp_sandbox_close(rp_sandbox *sandbox) {
    if (sandbox->lua)
        lua_close(sandbox->lua);
    sandbox->lua = NULL;
}

rp_sandbox_result rp_sandbox_call(rp_sandbox *sandbox, int arguments, int results, int64_t budget) {
    (void)budget;
    int status = lua_pcall(sandbox->lua, arguments, results, 0);
    if (status == LUA_OK)
        return RP_SANDBOX_OK;
    snprintf(sandbox->error, sizeof sandbox->error, "%s",
             lua_type(sandbox->lua, -1) == LUA_TSTRING ? lua_tostring(sandbox->lua, -1) : "error");
    lua_pop(sandbox->lua, 1);
    return status == LUA_ERRMEM ? RP_SANDBOX_OUT_OF_MEMORY : RP_SANDBOX_ERROR;
}

void rp_sandbox_compile(lua_State *lua, const char *path, const char *text, size_t size_bytes) {
    if (luaL_loadbufferx(lua, text, size_bytes, lua_pushfstring(lua, "@%s", path), "t"))
        lua_error(lua);
    lua_remove(lua, -2);
}

typedef struct writer {
    const rp_allocator *allocator;
    rp_buffer *buffer;
} writer;

static int write_piece(lua_State *lua, const void *bytes, size_t size, void *context) {
    (void)lua;
    writer *to = context;
    return !rp_buffer_append(to->allocator, to->buffer, bytes, size);
}

void rp_sandbox_dump(lua_State *lua, const rp_allocator *allocator, rp_buffer *compiled) {
    if (lua_dump(lua, write_piece, &(writer){allocator, compiled}, 0))
        luaL_error(lua, "out of memory");
}

void rp_sandbox_undump(lua_State *lua, const rp_buffer *compiled) {
    if (luaL_loadbufferx(lua, compiled->bytes, compiled->size, "", "b"))
        lua_error(lua);
}

void rp_sandbox_define(lua_State *lua, const char *name) {
    lua_setglobal(lua, name);
}

void rp_sandbox_freeze(lua_State *lua, const char *name) {
    (void)lua, (void)name;
}

bool rp_sandbox_is_frozen(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    lua_pushglobaltable(lua);
    bool frozen = lua_rawequal(lua, index, -1);
    lua_pop(lua, 1);
    return frozen;
}

void rp_sandbox_charge(lua_State *lua, int64_t instructions) {
    (void)lua, (void)instructions;
}

lua_Integer rp_sandbox_push_keys(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    lua_Integer count = 0;
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, index);) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, -3, ++count);
    }
    lua_getglobal(lua, "table");
    lua_getfield(lua, -1, "sort");
    lua_pushvalue(lua, -3);
    lua_pop(lua, 1 + (lua_pcall(lua, 1, 0, 0) != LUA_OK));
    return count;
}

const char *rp_sandbox_push_text(lua_State *lua, int index, size_t *size_bytes) {
    return luaL_tolstring(lua, index, size_bytes);
}
