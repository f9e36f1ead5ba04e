// The calls that are diverted inside Lua's virtual machine: counting instructions, charging for
// those that can take long, and making lengths and the depth of calls the same in every run.
// No charge may depend on an address, a hash or the collector.
#define _XOPEN_SOURCE 700
#include "script/sandbox/parts.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

// Only functions that nobody calls use these. Debian's Lua refers to the C library's in a way that
// cannot be linked into a shared library.
FILE *const rp_diverted_stdin, *const rp_diverted_stdout, *const rp_diverted_stderr;

enum { MAX_FRAMES = 10000, VALUES_PER_INSTRUCTION = 4 };

_Static_assert(LUA_VERSION_RELEASE_NUM >= 50404 && LUA_VERSION_RELEASE_NUM <= 50408,
               "compare these structs, tags and functions with the source of this release of Lua");
_Static_assert(sizeof(lua_Integer) == 8 && sizeof(lua_Number) == 8, "Lua's numbers need 64 bits");

// How Lua 5.4's objects begin. Its installed headers do not say.
typedef struct tagged_value {
    union {
        const void *object;
        lua_CFunction function;
        lua_Integer integer;
    };
    unsigned char tag;
} tagged_value;

typedef struct long_string {
    const void *next;
    unsigned char marks[4];
    unsigned hash;
    size_t size_bytes;
} long_string;

typedef struct table_head {
    const void *next;
    unsigned char marks[3];
    unsigned char log2_nodes;
    unsigned array_limit; // No more than the size of `array`.
    const tagged_value *array;
} table_head;

typedef struct frame_head {
    const tagged_value *function, *top;
    const void *previous, *next;
    const uint32_t *saved_instruction;
} frame_head;

typedef struct state_head {
    const void *next;
    unsigned char marks[6];
    const tagged_value *top;
    const void *shared;
    frame_head *frame;
} state_head;

enum { TYPE_BITS = 0x0f, LONG_STRING_TAG = 0x50 | LUA_TSTRING, NODE_BYTES = 24 };
enum {
    INTEGER_TAG = LUA_TNUMBER,
    REAL_TAG = 0x10 | LUA_TNUMBER,
    C_FUNCTION_TAG = 0x10 | LUA_TFUNCTION,
    SHORT_STRING_TAG = 0x40 | LUA_TSTRING,
    USERDATA_TAG = 0x40 | LUA_TUSERDATA
};

int luaD_growstack(lua_State *lua, int slots, int raise);
void luaD_poscall(lua_State *lua, void *frame, int results);
void *luaE_extendCI(lua_State *lua);
_Noreturn void luaG_runerror(lua_State *lua, const char *format, ...);
int luaG_traceexec(lua_State *lua, const uint32_t *instruction);
const tagged_value *luaH_get(void *table, const tagged_value *key);
const tagged_value *luaH_getint(void *table, lua_Integer key);
unsigned luaH_realasize(const void *table);
size_t luaO_str2num(const char *text, tagged_value *number);
void *luaS_createlngstrobj(lua_State *lua, size_t size_bytes);
int luaS_eqlngstr(const long_string *first, const long_string *second);
void luaT_callTM(lua_State *lua, const tagged_value *method, const tagged_value *object,
                 const tagged_value *key, const tagged_value *value);
void luaT_callTMres(lua_State *lua, const tagged_value *method, const tagged_value *object,
                    const tagged_value *key, tagged_value *result);
const tagged_value *luaT_gettm(void *metatable, int event, void *name);
const tagged_value *luaT_gettmbyobj(lua_State *lua, const tagged_value *value, int event);
void luaT_getvarargs(lua_State *lua, void *frame, void *destination, int wanted);

// For places where Lua is not ready for an error: the next instruction raises it. Returns whether
// there was budget before, since a C function could come back here many times until then.
static bool owe(size_t instructions) {
    rp_sandbox *sandbox = rp_sandbox_running;
    if (!sandbox)
        return true;
    if (sandbox->budget_left < 0)
        return false;
    sandbox->budget_left -= (int64_t)instructions;
    return true;
}

// Some instructions rely on the tracing to note where they are before they fail.
int rp_diverted_luaG_traceexec(lua_State *lua, const uint32_t *instruction) {
    ((state_head *)lua)->frame->saved_instruction = instruction + 1;
    return --rp_sandbox_of(lua)->budget_left >= 0 ? 1 : luaG_traceexec(lua, instruction);
}

static void note_failure(rp_sandbox *sandbox) {
    if (sandbox && !sandbox->stop) {
        if (sandbox->was_refused || sandbox->budget_left < 0) {
            sandbox->stop =
                sandbox->was_refused ? RP_SANDBOX_OUT_OF_MEMORY : RP_SANDBOX_OUT_OF_BUDGET;
            sandbox->budget_left = -1;
        }
        if (sandbox->stop || !sandbox->catchers)
            rp_sandbox_trace(sandbox);
    }
}

// Lua's libraries would turn a stack with no memory into an error that scripts can catch.
int rp_diverted_luaD_growstack(lua_State *lua, int slots, int raise) {
    int grew = luaD_growstack(lua, slots, raise);
    if (!grew && rp_sandbox_of(lua)->was_refused)
        note_failure(rp_sandbox_running);
    return grew;
}

// Every error passes here while its stack is still whole, running out of memory included. A
// message handler would miss that one, and would cost every call some time.
_Noreturn void rp_diverted_longjmp(jmp_buf target, int value) {
    note_failure(rp_sandbox_running);
    _longjmp(target, value);
}

_Noreturn void rp_diverted_longjmp_chk(jmp_buf target, int value) {
    rp_diverted_longjmp(target, value);
}

// Frames are never given back, so one is made only when the stack is deeper than ever before.
// Lua's own limit is so far off that endless recursion could run out of memory first.
void *rp_diverted_luaE_extendCI(lua_State *lua) {
    rp_sandbox *sandbox = rp_sandbox_of(lua);
    if (sandbox->frames == MAX_FRAMES)
        luaG_runerror(lua, "stack overflow: calls are nested %d deep", MAX_FRAMES);
    void *frame = luaE_extendCI(lua);
    sandbox->frames++;
    return frame;
}

void rp_diverted_luaE_shrinkCI(lua_State *lua) {
    (void)lua;
}

void rp_diverted_luaD_poscall(lua_State *lua, void *frame, int results) {
    rp_sandbox_spend(lua, (unsigned)results / VALUES_PER_INSTRUCTION);
    luaD_poscall(lua, frame, results);
}

void rp_diverted_luaT_getvarargs(lua_State *lua, void *frame, void *destination, int wanted) {
    luaT_getvarargs(lua, frame, destination, wanted);
    if (wanted == LUA_MULTRET)
        owe((size_t)lua_gettop(lua) / VALUES_PER_INSTRUCTION);
}

// One instruction can follow a chain of 2,000 __index tables. A miss is free, because Lua remembers
// misses and so does not always ask.
const tagged_value *rp_diverted_luaT_gettm(void *metatable, int event, void *name) {
    const tagged_value *method = luaT_gettm(metatable, event, name);
    if (method)
        owe(1);
    return method;
}

// Each link of a chain of __call moves all the arguments, and the chain may be a ring.
const tagged_value *rp_diverted_luaT_gettmbyobj(lua_State *lua, const tagged_value *value,
                                                int event) {
    rp_sandbox_spend(lua, 1 + lua_gettop(lua) / VALUES_PER_INSTRUCTION);
    return luaT_gettmbyobj(lua, value, event);
}

void rp_sandbox_set_shortcut(lua_State *lua, rp_sandbox_shortcut shortcut) {
    const char *object = ((state_head *)lua)->top[-1].object;
    shortcut.memory_offset = (const char *)lua_touserdata(lua, -1) - object;
    rp_sandbox_of(lua)->shortcut = shortcut;
}

static inline bool is_shortcut(lua_CFunction function, const tagged_value *method,
                               const tagged_value *object, const tagged_value *key) {
    return method->tag == C_FUNCTION_TAG && method->function == function &&
           object->tag == USERDATA_TAG && key->tag == SHORT_STRING_TAG;
}

void rp_diverted_luaT_callTMres(lua_State *lua, const tagged_value *method,
                                const tagged_value *object, const tagged_value *key,
                                tagged_value *result) {
    rp_sandbox *sandbox = rp_sandbox_of(lua);
    const rp_sandbox_shortcut *shortcut = &sandbox->shortcut;
    rp_sandbox_number number;
    if (is_shortcut(shortcut->index, method, object, key) &&
        shortcut->read(sandbox, (const char *)object->object + shortcut->memory_offset, key->object,
                       &number)) {
        result->integer = number.integer;
        result->tag = number.is_integer ? INTEGER_TAG : REAL_TAG;
    } else {
        luaT_callTMres(lua, method, object, key, result);
    }
}

void rp_diverted_luaT_callTM(lua_State *lua, const tagged_value *method, const tagged_value *object,
                             const tagged_value *key, const tagged_value *value) {
    rp_sandbox *sandbox = rp_sandbox_of(lua);
    const rp_sandbox_shortcut *shortcut = &sandbox->shortcut;
    if (!is_shortcut(shortcut->newindex, method, object, key) ||
        (value->tag & TYPE_BITS) != LUA_TNUMBER ||
        !shortcut->write(sandbox, (const char *)object->object + shortcut->memory_offset,
                         key->object,
                         &(rp_sandbox_number){value->tag == INTEGER_TAG, {value->integer}}))
        luaT_callTM(lua, method, object, key, value);
}

void *rp_diverted_luaS_createlngstrobj(lua_State *lua, size_t size_bytes) {
    rp_sandbox_spend_bytes(lua, size_bytes);
    return luaS_createlngstrobj(lua, size_bytes);
}

// Whether two equal strings are one object depends on Lua's caches, so the price is the same.
int rp_diverted_luaS_eqlngstr(const long_string *first, const long_string *second) {
    if (first->size_bytes == second->size_bytes)
        owe(first->size_bytes / RP_SANDBOX_BYTES_PER_INSTRUCTION);
    return luaS_eqlngstr(first, second);
}

const tagged_value *rp_diverted_luaH_get(void *table, const tagged_value *key) {
    if (key->tag == LONG_STRING_TAG)
        owe(((const long_string *)key->object)->size_bytes / RP_SANDBOX_BYTES_PER_INSTRUCTION);
    return luaH_get(table, key);
}

size_t rp_diverted_luaO_str2num(const char *text, tagged_value *number) {
    return owe(0) && owe(strlen(text) / 4) ? luaO_str2num(text, number) : 0;
}

// Lua calls this for each run of bytes between zeros.
int rp_diverted_strcoll(const char *first, const char *second) {
    size_t same = 0;
    if (!owe(0))
        return 1;
    while (first[same] && first[same] == second[same])
        same++;
    owe(1 + same / 8);
    return (unsigned char)first[same] - (unsigned char)second[same];
}

// The collector looks for 'k' and 'v' in __mode, which a script can set at any time.
char *rp_diverted_strchr(const char *mode, int letter) {
    (void)mode;
    (void)letter;
    return NULL;
}

// Lua hashes a float key by its exponent and the first 31 bits of what this returns, so floats that
// lie close together would make one long chain, which no budget counts.
double rp_diverted_frexp(double key, int *exponent) {
    uint64_t bits;
    memcpy(&bits, &key, sizeof bits);
    *exponent = 0;
    return (double)((bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 33) * 0x1p-31;
}

static inline bool holds(table_head *table, lua_Unsigned key) {
    const tagged_value *value =
        key <= table->array_limit ? &table->array[key - 1] : luaH_getint(table, (lua_Integer)key);
    return (value->tag & TYPE_BITS) != LUA_TNIL;
}

// Lua's own search starts from the size of the array part, which depends on when the table last
// grew. This one asks only which keys are there, and so always finds the same border.
lua_Unsigned rp_diverted_luaH_getn(table_head *table) {
    const lua_Unsigned last = LUA_MAXINTEGER;
    lua_Unsigned present = 0, absent = 1;
    while (holds(table, absent)) {
        if (absent == last)
            return last;
        present = absent;
        absent = absent > last / 2 ? last : absent * 2;
    }
    while (absent - present > 1) {
        lua_Unsigned middle = present + (absent - present) / 2;
        if (holds(table, middle))
            present = middle;
        else
            absent = middle;
    }
    return present;
}

size_t rp_sandbox_table_bytes(lua_State *lua, int index) {
    const table_head *table = lua_topointer(lua, index);
    return luaH_realasize(table) * sizeof(tagged_value) + ((size_t)NODE_BYTES << table->log2_nodes);
}

// Every loop of the table library reads an element each time round.
int rp_diverted_lua_geti(lua_State *lua, int index, lua_Integer key) {
    rp_sandbox_spend(lua, 1);
    return lua_geti(lua, index, key);
}

void rp_diverted_luaL_addlstring(luaL_Buffer *buffer, const char *text, size_t size_bytes) {
    rp_sandbox_spend_bytes(buffer->L, size_bytes);
    luaL_addlstring(buffer, text, size_bytes);
}

void rp_diverted_luaL_addvalue(luaL_Buffer *buffer) {
    rp_sandbox_spend_bytes(buffer->L, (size_t)lua_rawlen(buffer->L, -1));
    luaL_addvalue(buffer);
}
