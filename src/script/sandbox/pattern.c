// Parsing and matching patterns.
// A pattern has no alternatives or repeated groups, so it is a flat list of items. Each remembers
// what it has taken, and going back needs no stack and no undoing of captures.
#include "script/sandbox/pattern.h"

#include <string.h>

enum { LITERAL, ANY, CLASS, SET, FRONTIER, BALANCE, REPETITION, MARK, END };

static bool is_within(unsigned char byte, unsigned char first, unsigned char last) {
    return byte >= first && byte <= last;
}

// What follows a `%`. The classes are those of ASCII.
static bool escape_accepts(unsigned char name, unsigned char byte) {
    bool letter = is_within(byte | 0x20, 'a', 'z'), digit = is_within(byte, '0', '9'), member;
    switch (is_within(name, 'A', 'Z') ? name | 0x20 : name) {
    case 'a':
        member = letter;
        break;
    case 'c':
        member = byte < ' ' || byte == 0x7f;
        break;
    case 'd':
        member = digit;
        break;
    case 'g':
        member = is_within(byte, '!', '~');
        break;
    case 'l':
        member = is_within(byte, 'a', 'z');
        break;
    case 'p':
        member = is_within(byte, '!', '~') && !letter && !digit;
        break;
    case 's':
        member = byte == ' ' || is_within(byte, '\t', '\r');
        break;
    case 'u':
        member = is_within(byte, 'A', 'Z');
        break;
    case 'w':
        member = letter || digit;
        break;
    case 'x':
        member = digit || is_within(byte | 0x20, 'a', 'f');
        break;
    case 'z':
        member = byte == 0;
        break;
    default:
        return name == byte;
    }
    return member == (name >= 'a');
}

// The item's text is what stands between the brackets.
static bool set_accepts(const rp_pattern_item *item, unsigned char byte) {
    const unsigned char *at = (const unsigned char *)item->text, *end = at + item->size_bytes;
    bool inverted = *at == '^', member = false;
    for (at += inverted; at < end && !member;) {
        if (*at == '%') {
            member = escape_accepts(at[1], byte);
            at += 2;
        } else if (end - at > 2 && at[1] == '-') {
            member = is_within(byte, at[0], at[2]);
            at += 3;
        } else {
            member = *at++ == byte;
        }
    }
    return member != inverted;
}

typedef struct parser {
    lua_State *lua;
    rp_pattern *pattern;
    const char *at, *end;
} parser;

#define STILL_OPEN SIZE_MAX

static void parse_set(parser *in, rp_pattern_item *item) {
    item->text = ++in->at;
    in->at += in->at < in->end && *in->at == '^';
    // A `]` that comes first is a member.
    for (const char *first = in->at; in->at < in->end && (in->at == first || *in->at != ']');)
        in->at += *in->at == '%' && in->at + 1 < in->end ? 2 : 1;
    if (in->at == in->end)
        luaL_error(in->lua, "the pattern has a '[' with no ']'");
    item->size_bytes = (size_t)(in->at++ - item->text);
}

static void parse_bracket(parser *in) {
    rp_pattern *pattern = in->pattern;
    int capture = pattern->capture_count;
    if (*in->at++ == '(') {
        if (capture == RP_PATTERN_CAPTURES)
            luaL_error(in->lua, "the pattern has more than %d captures", RP_PATTERN_CAPTURES);
        bool is_position = in->at < in->end && *in->at == ')';
        in->at += is_position;
        pattern->captures[capture].opening = pattern->count;
        pattern->captures[capture].closing = is_position ? pattern->count : STILL_OPEN;
        pattern->capture_count++;
        return;
    }
    while (capture-- > 0) {
        if (pattern->captures[capture].closing == STILL_OPEN) {
            pattern->captures[capture].closing = pattern->count;
            return;
        }
    }
    luaL_error(in->lua, "the pattern has a ')' with no '('; write %%) for the character");
}

static void parse_escape(parser *in, rp_pattern_item *item) {
    if (++in->at == in->end)
        luaL_error(in->lua, "the pattern ends with '%%'; write %%%% for the character");
    item->text = in->at;
    char name = *in->at++;
    if (name == 'b') {
        if (in->end - in->at < 2)
            luaL_error(in->lua, "%%b in a pattern needs two characters after it");
        *item = (rp_pattern_item){.kind = BALANCE, .text = in->at};
        in->at += 2;
    } else if (name == 'f') {
        if (in->at == in->end || *in->at != '[')
            luaL_error(in->lua, "%%f in a pattern needs a set in [] after it");
        item->kind = FRONTIER;
        parse_set(in, item);
    } else if (name >= '0' && name <= '9') {
        int capture = name - '1';
        if (capture < 0 || capture >= in->pattern->capture_count ||
            in->pattern->captures[capture].closing == STILL_OPEN)
            luaL_error(in->lua, "%%%c in the pattern is not a capture that ends before it", name);
        item->kind = REPETITION;
    } else {
        item->kind = CLASS;
    }
}

static rp_pattern_item parse_item(parser *in) {
    rp_pattern_item item = {.kind = LITERAL, .text = in->at};
    char first = *in->at;
    if (first == '(' || first == ')') {
        item.kind = MARK;
        parse_bracket(in);
    } else if (first == '%') {
        parse_escape(in, &item);
    } else if (first == '[') {
        item.kind = SET;
        parse_set(in, &item);
    } else {
        in->at++;
        item.kind = first == '.' ? ANY : first == '$' && in->at == in->end ? END : LITERAL;
    }
    if (item.kind <= SET && in->at < in->end && *in->at && strchr("*+-?", *in->at))
        item.repeat = *in->at++;
    return item;
}

void rp_pattern_parse(lua_State *lua, rp_pattern *pattern, const char *text, size_t size_bytes) {
    rp_sandbox_spend(lua, (int64_t)size_bytes);
    pattern->items = pattern->few_items;
    if (size_bytes > RP_PATTERN_FEW_ITEMS)
        pattern->items = lua_newuserdatauv(lua, size_bytes * sizeof *pattern->items, 0);
    else
        lua_pushnil(lua);
    pattern->count = 0;
    pattern->capture_count = 0;
    for (parser in = {lua, pattern, text, text + size_bytes}; in.at < in.end; pattern->count++)
        pattern->items[pattern->count] = parse_item(&in);
    for (int i = 0; i < pattern->capture_count; i++)
        if (pattern->captures[i].closing == STILL_OPEN)
            luaL_error(lua, "the pattern has a '(' with no ')'; write %%( for the character");
}

static bool accepts(lua_State *lua, const rp_pattern *pattern, const rp_pattern_item *item,
                    const char *at) {
    rp_sandbox_spend(lua, 1 + (int64_t)(item->size_bytes / 8));
    if (at == pattern->subject_end)
        return false;
    switch (item->kind) {
    case LITERAL:
        return *at == *item->text;
    case CLASS:
        return escape_accepts((unsigned char)*item->text, (unsigned char)*at);
    case SET:
        return set_accepts(item, (unsigned char)*at);
    default:
        return true;
    }
}

static const char *take_balanced(lua_State *lua, const char *pair, const char *at,
                                 const char *end) {
    if (at == end || *at != pair[0])
        return NULL;
    for (size_t depth = 1; ++at < end;) {
        rp_sandbox_spend(lua, 1);
        if (*at != pair[1])
            depth += *at == pair[0];
        else if (--depth == 0)
            return at + 1;
    }
    return NULL;
}

static const char *take_repetition(lua_State *lua, const rp_pattern *pattern, int capture,
                                   const char *at) {
    const rp_pattern_item *opening = &pattern->items[pattern->captures[capture].opening];
    const rp_pattern_item *closing = &pattern->items[pattern->captures[capture].closing];
    size_t size_bytes = (size_t)(closing->from - opening->from);
    if (opening == closing || size_bytes > (size_t)(pattern->subject_end - at))
        return NULL;
    rp_sandbox_spend_bytes(lua, size_bytes);
    return memcmp(opening->from, at, size_bytes) == 0 ? at + size_bytes : NULL;
}

static const char *take_bytes(lua_State *lua, const rp_pattern *pattern,
                              const rp_pattern_item *item, const char *at) {
    if (item->repeat == '-')
        return at;
    if (!accepts(lua, pattern, item, at))
        return item->repeat == '*' || item->repeat == '?' ? at : NULL;
    do
        at++;
    while ((item->repeat == '*' || item->repeat == '+') && accepts(lua, pattern, item, at));
    return at;
}

// Where the item's first choice ends, or null.
static const char *take(lua_State *lua, const rp_pattern *pattern, const rp_pattern_item *item,
                        const char *at) {
    const char *end = pattern->subject_end;
    switch (item->kind) {
    case MARK:
        return at;
    case END:
        return at == end ? at : NULL;
    case BALANCE:
        return take_balanced(lua, item->text, at, end);
    case REPETITION:
        return take_repetition(lua, pattern, *item->text - '1', at);
    case FRONTIER:
        rp_sandbox_spend(lua, (int64_t)(item->size_bytes / 4));
        return !set_accepts(item, at > pattern->subject ? (unsigned char)at[-1] : 0) &&
                       set_accepts(item, at < end ? (unsigned char)*at : 0)
                   ? at
                   : NULL;
    default:
        return take_bytes(lua, pattern, item, at);
    }
}

// Where the item's next choice ends, or null.
static const char *take_otherwise(lua_State *lua, const rp_pattern *pattern,
                                  const rp_pattern_item *item) {
    if (item->repeat == '-')
        return accepts(lua, pattern, item, item->to) ? item->to + 1 : NULL;
    return item->repeat && item->to - item->from > (item->repeat == '+') ? item->to - 1 : NULL;
}

const char *rp_pattern_match(lua_State *lua, rp_pattern *pattern, const char *start) {
    const char *at = start;
    for (rp_pattern_item *item = pattern->items; item < pattern->items + pattern->count; item++) {
        rp_sandbox_spend(lua, 1);
        item->from = at;
        for (at = take(lua, pattern, item, at); !at; at = take_otherwise(lua, pattern, --item))
            if (item == pattern->items)
                return NULL;
        item->to = at;
    }
    return at;
}

void rp_pattern_push_capture(lua_State *lua, const rp_pattern *pattern, int capture) {
    const rp_pattern_item *opening = &pattern->items[pattern->captures[capture].opening];
    const rp_pattern_item *closing = &pattern->items[pattern->captures[capture].closing];
    size_t size_bytes = (size_t)(closing->from - opening->from);
    rp_sandbox_spend_bytes(lua, size_bytes);
    if (opening == closing)
        lua_pushinteger(lua, opening->from - pattern->subject + 1);
    else
        lua_pushlstring(lua, opening->from, size_bytes);
}
