// Values of field types, copied to and from Lua.
#ifndef REPRISE_SCRIPT_VALUES_H
#define REPRISE_SCRIPT_VALUES_H

#include <reprise/command.h>
#include <reprise/math.h>

#include "script/arguments.h"

// Names a part of a value, for errors. Each is a field of the one outside it, or else an element.
typedef struct rp_vm_place {
    const struct rp_vm_place *outer;
    const char *name;
    lua_Integer index;
    const char *where; // Of the outermost: the declaration that is being read, or null.
} rp_vm_place;

// Raises `place: cause`.
_Noreturn void rp_vm_refuse(lua_State *lua, const rp_vm_place *place, const char *format, ...)
    RP_PRINTF(3);

// The field of a struct that the key at `index` names.
const rp_field *rp_vm_check_field(lua_State *lua, int index, const rp_type *type,
                                  const rp_vm_place *place);

// How many elements of an array, a list or an optional are in use.
uint32_t rp_vm_count(const rp_type *type, const char *value);

// Pushes a copy. Structs, arrays and lists become tables.
void rp_vm_push_value(lua_State *lua, const rp_type *type, const char *value);

// Writes the Lua value over `value`. What a table leaves out of a struct stays as it is.
void rp_vm_take_value(lua_State *lua, int index, const rp_type *type, char *value,
                      const rp_vm_place *place);

// Raises an error if the value holds an actor that the running system has spawned. Only a queued
// command turns such a handle into a real one.
void rp_vm_refuse_provisional(lua_State *lua, const rp_type *type, const char *value);

// Room for a value, on the C stack if it is small.
typedef struct rp_vm_room {
    _Alignas(16) char bytes[256];
} rp_vm_room;

// A copy of `initial`, or zeros if that is null. It may push a value that owns the memory.
char *rp_vm_make_value(lua_State *lua, rp_vm_room *room, const rp_type *type, const void *initial);

// A value of a declared type: its defaults, on an actor of `actor_type` if that is not null, with
// what the optional table at `index` gives.
char *rp_vm_check_value(lua_State *lua, int index, rp_vm_room *room, const rp_component *type,
                        const rp_actor_type *actor_type);

// A field that a table gives a value for. The value is on top of the stack.
typedef struct rp_vm_given {
    const char *path;
    const rp_type *type;
    size_t offset;
    const rp_vm_place *place;
} rp_vm_given;

// Visits those in the order of the struct, going into each struct that is given as a table.
void rp_vm_each_given(lua_State *lua, int index, const rp_vm_given *whole,
                      void (*visit)(lua_State *lua, const rp_vm_given *given, void *context),
                      void *context);

// Pops a value, and adds it to the end of the array below it.
static inline void rp_vm_append(lua_State *lua) {
    rp_sandbox_charge(lua, 4);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

// signals.c

// Pushes a table of the command's name, its player and, if it failed, the reason.
void rp_vm_push_result(lua_State *lua, const rp_command_result *result);

// vectors.c

// A vector, a quaternion or a colour. Scripts cannot change one, so it can be shared.
typedef struct rp_vm_vector {
    const rp_type *type;
    union {
        float parts[4];
        rp_vec2 vec2;
        rp_vec3 vec3;
        rp_quat quat;
    };
} rp_vm_vector;

void rp_vm_push_vector(lua_State *lua, const rp_type *type, const void *parts);

static inline const rp_vm_vector *rp_vm_test_vector(lua_State *lua, int index) {
    return rp_vm_test_userdata(lua, index, rp_vm_of(lua)->vector_metatable);
}

// Takes a vector of that type, or a table of its parts.
rp_vm_vector rp_vm_check_vector(lua_State *lua, int index, const rp_type *type);

static inline rp_vec3 rp_vm_check_vec3(lua_State *lua, int index) {
    return rp_vm_check_vector(lua, index, RP_TYPE(rp_vec3)).vec3;
}

#endif
