// The text of a failed call: where, why, and through which callers.
// Tracing happens while an error is being raised, so it neither allocates nor touches the stack.
#include "script/sandbox/parts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { TRACED_LEVELS = 100, SHOWN_CALLERS = 8 };

#define CALLED_FROM "\n  called from "
#define MORE "\n  ..."

static const char long_paths_key;

// Adds the whole of `line` or none of it.
static bool append(char *text, size_t size_bytes, const char *line) {
    size_t used = strlen(text), added = strlen(line);
    if (used + added >= size_bytes)
        return false;
    memcpy(text + used, line, added + 1);
    return true;
}

void rp_sandbox_trace(rp_sandbox *sandbox) {
    char place[sizeof sandbox->place], previous[sizeof place] = "", line[sizeof place + 16];
    lua_Debug frame;
    int shown = 0;
    bool skipped = false;
    sandbox->place[0] = sandbox->callers[0] = 0;
    for (int level = 0; lua_getstack(sandbox->lua, level, &frame); level++) {
        if (level == TRACED_LEVELS) {
            skipped = true;
            break;
        }
        lua_getinfo(sandbox->lua, "Sl", &frame);
        if (frame.what[0] == 'C')
            continue;
        snprintf(place, sizeof place, "%.260s:%d",
                 frame.source[0] == '@' ? frame.source + 1 : frame.short_src,
                 frame.currentline > 0 ? frame.currentline : 1);
        if (!sandbox->place[0]) {
            memcpy(sandbox->place, place, strlen(place) + 1);
        } else if (strcmp(place, previous) != 0) {
            memcpy(previous, place, strlen(place) + 1);
            snprintf(line, sizeof line, CALLED_FROM "%s", place);
            skipped = shown++ == SHOWN_CALLERS ||
                      !append(sandbox->callers, sizeof sandbox->callers - sizeof MORE, line);
            if (skipped)
                break;
        }
    }
    if (skipped)
        append(sandbox->callers, sizeof sandbox->callers, MORE);
}

void rp_sandbox_remember_path(lua_State *lua, const char *path) {
    if (strlen(path) < LUA_IDSIZE)
        return;
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &long_paths_key) != LUA_TTABLE) {
        lua_newtable(lua);
        lua_copy(lua, -1, -2);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, &long_paths_key);
    }
    lua_pushboolean(lua, true);
    lua_setfield(lua, -2, path);
    lua_pop(lua, 1);
}

// The whole path that Lua shortened at the start of the message, if only one fits.
static const char *whole_path(lua_State *lua, const char *message) {
    const size_t kept = LUA_IDSIZE - sizeof "...";
    const char *found = NULL;
    int count = 0;
    if (strncmp(message, "...", 3) != 0 || !lua_checkstack(lua, 3))
        return NULL;
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &long_paths_key) == LUA_TTABLE) {
        for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
            size_t size_bytes;
            const char *path = lua_tolstring(lua, -2, &size_bytes);
            if (strncmp(path + size_bytes - kept, message + 3, kept) == 0) {
                found = path;
                count++;
            }
        }
    }
    lua_pop(lua, 1);
    return count == 1 ? found : NULL;
}

// The length of the `file:line` that the message begins with, or zero.
static size_t place_length(const char *message) {
    for (const char *at = message; *at && *at != '\n'; at++) {
        if (*at != ':')
            continue;
        size_t digits = strspn(at + 1, "0123456789");
        if (digits && at[1 + digits] == ':')
            return at > message ? (size_t)(at - message) + 1 + digits : 0;
        // What follows is a cause, even if it quotes a place.
        if (at[1] == ' ')
            break;
    }
    return 0;
}

static int describe(lua_State *lua) {
    if (lua_type(lua, 1) == LUA_TNUMBER || luaL_getmetafield(lua, 1, "__tostring") != LUA_TNIL)
        rp_sandbox_push_text(lua, 1, NULL);
    else
        lua_pushfstring(lua, "error was given a %s value, not a message", luaL_typename(lua, 1));
    return 1;
}

// Turns the error on top of the stack into a string, if that can be done.
static void make_text(rp_sandbox *sandbox) {
    lua_State *lua = sandbox->lua;
    if (lua_type(lua, -1) == LUA_TSTRING || !lua_checkstack(lua, 1))
        return;
    lua_pushcfunction(lua, describe);
    lua_insert(lua, -2);
    sandbox->catchers++;
    lua_pcall(lua, 1, 1, 0);
    sandbox->catchers--;
}

static void write_cause(rp_sandbox *sandbox, char *cause, size_t size_bytes) {
    lua_State *lua = sandbox->lua;
    if (sandbox->stop == RP_SANDBOX_OUT_OF_BUDGET) {
        snprintf(cause, size_bytes,
                 "the call ran out of its budget of %" PRId64
                 " instructions; is there an endless loop?",
                 sandbox->budget);
    } else if (sandbox->stop && !rp_sandbox_churn(sandbox, 0)) {
        snprintf(cause, size_bytes,
                 "out of memory: one call went through too much of it; is a large table being "
                 "rebuilt or scanned over and over?");
    } else if (sandbox->stop && sandbox->was_at_limit) {
        snprintf(cause, size_bytes,
                 "out of memory: scripts may use up to %zu bytes; `memory_limit_mb` in Game raises "
                 "that",
                 sandbox->max_bytes);
    } else if (sandbox->stop) {
        snprintf(cause, size_bytes, "out of memory");
    } else {
        const char *message =
            lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "an error without a message";
        const char *path = whole_path(lua, message);
        snprintf(cause, size_bytes, "%s%s", path ? path : "",
                 path ? message + LUA_IDSIZE - 1 : message);
    }
}

static bool is_place(const char *text, const char *place, size_t length) {
    return strncmp(text, place, length) == 0 && (!text[length] || text[length] == '\n');
}

// The traceback starts after the place that the cause names. If that is no part of the stack, as
// with a syntax error, it starts at the innermost frame.
static void write_callers(const rp_sandbox *sandbox, const char *cause, char *callers,
                          size_t size_bytes) {
    size_t length = place_length(cause);
    const char *rest = sandbox->callers;
    callers[0] = 0;
    // The error of an inner call, raised again, has its traceback already.
    if (!sandbox->place[0] || strstr(cause, CALLED_FROM))
        return;
    if (length && !is_place(sandbox->place, cause, length)) {
        const char *line = rest;
        while ((line = strstr(line, CALLED_FROM)) &&
               !is_place(line += strlen(CALLED_FROM), cause, length))
            continue;
        if (line) {
            rest = line + length;
        } else {
            append(callers, size_bytes, CALLED_FROM);
            append(callers, size_bytes, sandbox->place);
        }
    }
    if (!append(callers, size_bytes, rest))
        append(callers, size_bytes, MORE);
}

// Ends the text at `size_bytes` or sooner, between characters.
static void shorten(char *text, size_t size_bytes) {
    if (strlen(text) <= size_bytes)
        return;
    size_bytes -= 3;
    while (size_bytes && ((unsigned char)text[size_bytes] & 0xc0) == 0x80)
        size_bytes--;
    memcpy(text + size_bytes, "...", sizeof "...");
}

void rp_sandbox_report(rp_sandbox *sandbox) {
    char cause[sizeof sandbox->error + 4], *error = sandbox->error;
    char callers[sizeof sandbox->callers + 40];
    if (!sandbox->stop)
        make_text(sandbox);
    write_cause(sandbox, cause, sizeof cause);
    error[0] = 0;
    if (sandbox->place[0] && !place_length(cause))
        snprintf(error, sizeof sandbox->error, "%s: ", sandbox->place);
    write_callers(sandbox, cause, callers, sizeof callers);
    shorten(cause, sizeof sandbox->error - 1 - strlen(error) - strlen(callers));
    append(error, sizeof sandbox->error, cause);
    append(error, sizeof sandbox->error, callers);
}
