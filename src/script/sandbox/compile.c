// From a script's text to a function, and from one sandbox to another.
// None of it is charged to the budget, so it does not matter which call happens to do it.
#include "script/sandbox/parts.h"

#include "content/json/unicode.h"

#include <stdio.h>
#include <string.h>

// Text goes to Lua a line at a time, which gives a line to the errors that come without one.
typedef struct line_reader {
    const char *at, *end;
    int line;
} line_reader;

static const char *read_line(lua_State *lua, void *context, size_t *size_bytes) {
    (void)lua;
    line_reader *reader = context;
    const char *start = reader->at;
    const char *newline = memchr(start, '\n', (size_t)(reader->end - start));
    reader->at = newline ? newline + 1 : reader->end;
    *size_bytes = (size_t)(reader->at - start);
    reader->line += *size_bytes > 0;
    return start;
}

static int load_text(lua_State *lua, const char *name, const rp_buffer *text, int *line) {
    line_reader reader = {text->bytes, text->bytes + text->size, 0};
    if (text->bytes[0] == '#')
        reader.at += strcspn(reader.at, "\r\n");
    int status = lua_load(lua, read_line, &reader, name, "t");
    *line = reader.line ? reader.line : 1;
    return status;
}

void rp_sandbox_compile(lua_State *lua, const char *path, const char *text, size_t size_bytes) {
    rp_sandbox *sandbox = rp_sandbox_of(lua);
    luaL_checkstack(lua, 6, NULL);
    rp_sandbox_remember_path(lua, path);
    const char *name = lua_pushfstring(lua, "@%s", path);
    rp_buffer source = {0};
    if ((size_bytes && !rp_buffer_append(&sandbox->allocator, &source, text, size_bytes)) ||
        !rp_unicode_normalize(&sandbox->allocator, &source)) {
        rp_buffer_release(&sandbox->allocator, &source);
        rp_sandbox_out_of_memory(lua);
    }
    int line = 1;
    bool is_bytecode = source.bytes[0] == LUA_SIGNATURE[0];
    int status = is_bytecode ? LUA_ERRSYNTAX : load_text(lua, name, &source, &line);
    rp_buffer_release(&sandbox->allocator, &source);
    if (status == LUA_OK) {
        lua_remove(lua, -2);
        return;
    }
    if (status == LUA_ERRMEM) {
        snprintf(sandbox->place, sizeof sandbox->place, "%.260s:%d", path, line);
        rp_sandbox_out_of_memory(lua);
    }
    if (is_bytecode)
        lua_pushfstring(lua, "%s:1: this is bytecode, which cannot be checked; use the source",
                        path);
    else if (status != LUA_ERRSYNTAX)
        lua_pushfstring(lua, "%s:%d: the code is nested too deeply or is too large (%s)", path,
                        line, lua_tostring(lua, -1));
    lua_error(lua);
}

typedef struct writer {
    const rp_allocator *allocator;
    rp_buffer *buffer;
} writer;

static int write_piece(lua_State *lua, const void *bytes, size_t size_bytes, void *context) {
    (void)lua;
    writer *to = context;
    return size_bytes && !rp_buffer_append(to->allocator, to->buffer, bytes, size_bytes);
}

void rp_sandbox_dump(lua_State *lua, const rp_allocator *allocator, rp_buffer *compiled) {
    size_t size_before = compiled->size;
    if (lua_dump(lua, write_piece, &(writer){allocator, compiled}, false)) {
        compiled->size = size_before;
        rp_sandbox_out_of_memory(lua);
    }
}

void rp_sandbox_undump(lua_State *lua, const rp_buffer *compiled) {
    luaL_checkstack(lua, 6, NULL);
    if (luaL_loadbufferx(lua, compiled->bytes, compiled->size, "=compiled", "b") != LUA_OK)
        lua_error(lua);
    lua_Debug function;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &function);
    rp_sandbox_remember_path(lua, function.source + 1);
}
