// Lua's patterns, matched within the budget. Lua's own matcher cannot be interrupted.
#ifndef REPRISE_SCRIPT_SANDBOX_PATTERN_H
#define REPRISE_SCRIPT_SANDBOX_PATTERN_H

#include "script/sandbox/parts.h"

enum { RP_PATTERN_CAPTURES = 32, RP_PATTERN_FEW_ITEMS = 32 };

typedef struct rp_pattern_item {
    unsigned char kind;
    char repeat;      // One of `*+-?`, or zero.
    const char *text; // What it tests for, inside the pattern.
    size_t size_bytes;
    const char *from, *to; // What it has taken of the subject.
} rp_pattern_item;

// It points into the pattern's text and into itself, so neither may move.
typedef struct rp_pattern {
    rp_pattern_item *items;
    size_t count;
    int capture_count;
    struct {
        size_t opening, closing; // Items. They are the same for a position.
    } captures[RP_PATTERN_CAPTURES];
    const char *subject, *subject_end; // The caller sets these.
    rp_pattern_item few_items[RP_PATTERN_FEW_ITEMS];
} rp_pattern;

// Raises an error if the pattern is malformed. A leading `^` is the caller's business. Pushes one
// value, which must stay alive as long as the pattern.
void rp_pattern_parse(lua_State *lua, rp_pattern *pattern, const char *text, size_t size_bytes);

// The end of a match that begins at `start`, or null.
const char *rp_pattern_match(lua_State *lua, rp_pattern *pattern, const char *start);

// Pushes a capture of the latest match, counting from zero.
void rp_pattern_push_capture(lua_State *lua, const rp_pattern *pattern, int capture);

#endif
