// string.find, match, gmatch and gsub, on a matcher that the budget can stop.
#include "script/sandbox/pattern.h"

#include <string.h>

enum { SUBJECT = 1, PATTERN };

typedef struct search {
    rp_pattern pattern;
    bool is_anchored;
    const char *next;      // Where to try next, or null when there is nowhere left.
    const char *from, *to; // The latest match.
} search;

// Takes the subject, from the position that the argument gives if it is not zero.
static void begin(lua_State *lua, search *in, int position_argument) {
    size_t size_bytes;
    const char *subject = luaL_checklstring(lua, SUBJECT, &size_bytes);
    luaL_checkstring(lua, PATTERN);
    lua_Integer size = (lua_Integer)size_bytes;
    lua_Integer position = position_argument ? luaL_optinteger(lua, position_argument, 1) : 1;
    lua_Integer offset = position > 0                    ? position - 1
                         : position && position >= -size ? size + position
                                                         : 0;
    in->pattern.subject = subject;
    in->pattern.subject_end = subject + size;
    in->pattern.capture_count = 0;
    in->next = offset <= size ? subject + offset : NULL;
    in->from = in->to = NULL;
}

static void parse(lua_State *lua, search *in, bool may_anchor) {
    size_t size_bytes;
    const char *text = lua_tolstring(lua, PATTERN, &size_bytes);
    in->is_anchored = may_anchor && text[0] == '^';
    rp_pattern_parse(lua, &in->pattern, text + in->is_anchored, size_bytes - in->is_anchored);
}

static bool find_next(lua_State *lua, search *in) {
    while (in->next) {
        const char *from = in->next, *to = rp_pattern_match(lua, &in->pattern, from);
        // An empty match right after another does not count.
        if (to && to != in->to) {
            rp_sandbox_spend(lua, 2);
            in->from = from;
            in->to = to;
            in->next = in->is_anchored ? NULL : to;
            return true;
        }
        in->next = in->is_anchored || from == in->pattern.subject_end ? NULL : from + 1;
    }
    return false;
}

static bool find_plain(lua_State *lua, search *in, const char *wanted, size_t size_bytes) {
    const char *at = in->next, *end = in->pattern.subject_end;
    for (; at && (size_t)(end - at) >= size_bytes; at++) {
        if (size_bytes) {
            size_t places = (size_t)(end - at) - size_bytes + 1;
            const char *candidate = memchr(at, wanted[0], places);
            rp_sandbox_spend_bytes(lua, candidate ? (size_t)(candidate - at) + size_bytes : places);
            if (!candidate)
                return false;
            rp_sandbox_spend(lua, 1);
            at = candidate;
        }
        if (memcmp(at, wanted, size_bytes) == 0) {
            in->from = at;
            in->to = at + size_bytes;
            return true;
        }
    }
    return false;
}

static bool is_plain(lua_State *lua, const char *text, size_t size_bytes) {
    rp_sandbox_spend(lua, (int64_t)(size_bytes / 4));
    for (size_t i = 0; i < size_bytes; i++)
        if (text[i] && strchr("$%(*+-.?[^", text[i]))
            return false;
    return true;
}

static void push_whole(lua_State *lua, const search *in) {
    rp_sandbox_spend_bytes(lua, (size_t)(in->to - in->from));
    lua_pushlstring(lua, in->from, (size_t)(in->to - in->from));
}

// The whole match stands in for the first capture of a pattern that has none.
static void push_capture(lua_State *lua, const search *in, int capture) {
    if (in->pattern.capture_count)
        rp_pattern_push_capture(lua, &in->pattern, capture);
    else
        push_whole(lua, in);
}

static int push_captures(lua_State *lua, const search *in) {
    int count = in->pattern.capture_count ? in->pattern.capture_count : 1;
    luaL_checkstack(lua, count, NULL);
    for (int i = 0; i < count; i++)
        push_capture(lua, in, i);
    return count;
}

static int give_nil(lua_State *lua) {
    lua_pushnil(lua);
    return 1;
}

static int string_find(lua_State *lua) {
    search in;
    size_t size_bytes;
    begin(lua, &in, 3);
    const char *text = lua_tolstring(lua, PATTERN, &size_bytes);
    bool plain = lua_toboolean(lua, 4) || is_plain(lua, text, size_bytes);
    if (!plain)
        parse(lua, &in, true);
    if (!(plain ? find_plain(lua, &in, text, size_bytes) : find_next(lua, &in)))
        return give_nil(lua);
    lua_pushinteger(lua, in.from - in.pattern.subject + 1);
    lua_pushinteger(lua, in.to - in.pattern.subject);
    return 2 + (in.pattern.capture_count ? push_captures(lua, &in) : 0);
}

static int string_match(lua_State *lua) {
    search in;
    begin(lua, &in, 3);
    parse(lua, &in, true);
    return find_next(lua, &in) ? push_captures(lua, &in) : give_nil(lua);
}

static int continue_gmatch(lua_State *lua) {
    search *in = lua_touserdata(lua, lua_upvalueindex(3));
    return find_next(lua, in) ? push_captures(lua, in) : 0;
}

static int string_gmatch(lua_State *lua) {
    enum { SETUP_INSTRUCTIONS = 20 };
    lua_settop(lua, 3);
    rp_sandbox_spend(lua, SETUP_INSTRUCTIONS);
    search *in = lua_newuserdatauv(lua, sizeof *in, 0);
    begin(lua, in, 3);
    lua_remove(lua, 3);
    parse(lua, in, false);
    lua_pushcclosure(lua, continue_gmatch, 4);
    return 1;
}

enum { REPLACEMENT = 3, LIMIT };

static void add_text(luaL_Buffer *result, const char *from, const char *to) {
    rp_sandbox_spend_bytes(result->L, (size_t)(to - from));
    luaL_addlstring(result, from, (size_t)(to - from));
}

static void add_template(luaL_Buffer *result, const search *in) {
    lua_State *lua = result->L;
    size_t size_bytes;
    const char *at = lua_tolstring(lua, REPLACEMENT, &size_bytes), *end = at + size_bytes;
    for (const char *sign; (sign = memchr(at, '%', (size_t)(end - at))); at = sign + 2) {
        rp_sandbox_spend(lua, 2);
        add_text(result, at, sign);
        char name = sign[1];
        if (name == '%') {
            luaL_addchar(result, '%');
        } else if (name == '0') {
            add_text(result, in->from, in->to);
        } else if (name < '1' || name > '9') {
            luaL_error(lua, "a '%%' in a replacement needs a digit or another '%%' after it");
        } else if (name > '1' && name - '0' > in->pattern.capture_count) {
            luaL_error(lua, "the replacement has %%%c, but the pattern has no such capture", name);
        } else {
            push_capture(lua, in, name - '1');
            luaL_addvalue(result);
        }
    }
    add_text(result, at, end);
}

static void add_replacement(luaL_Buffer *result, const search *in) {
    lua_State *lua = result->L;
    if (lua_isstring(lua, REPLACEMENT)) {
        add_template(result, in);
        return;
    }
    if (lua_istable(lua, REPLACEMENT)) {
        push_capture(lua, in, 0);
        lua_gettable(lua, REPLACEMENT);
    } else {
        lua_pushvalue(lua, REPLACEMENT);
        lua_call(lua, push_captures(lua, in), 1);
    }
    if (lua_isstring(lua, -1)) {
        rp_sandbox_spend_bytes(lua, (size_t)lua_rawlen(lua, -1));
        luaL_addvalue(result);
    } else if (lua_toboolean(lua, -1)) {
        luaL_error(lua, "a replacement must be a string or a number, not a %s",
                   luaL_typename(lua, -1));
    } else {
        lua_pop(lua, 1);
        add_text(result, in->from, in->to);
    }
}

static int string_gsub(lua_State *lua) {
    search in;
    begin(lua, &in, 0);
    luaL_argexpected(lua,
                     lua_isstring(lua, REPLACEMENT) || lua_istable(lua, REPLACEMENT) ||
                         lua_isfunction(lua, REPLACEMENT),
                     REPLACEMENT, "string/function/table");
    lua_Integer limit = luaL_optinteger(lua, LIMIT, LUA_MAXINTEGER), count = 0;
    parse(lua, &in, true);
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    const char *copied = in.pattern.subject;
    for (; count < limit && find_next(lua, &in); count++) {
        add_text(&result, copied, in.from);
        add_replacement(&result, &in);
        copied = in.to;
    }
    add_text(&result, copied, in.pattern.subject_end);
    luaL_pushresult(&result);
    lua_pushinteger(lua, count);
    return 2;
}

void rp_sandbox_add_searching(lua_State *lua) {
    static const luaL_Reg functions[] = {{"find", string_find},
                                         {"gmatch", string_gmatch},
                                         {"gsub", string_gsub},
                                         {"match", string_match},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
