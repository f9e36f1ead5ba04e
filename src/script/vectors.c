// Vectors, quaternions and colours. They compute in floats, with the same bits as in C.
#include "script/values.h"

#include "base/message.h"
#include "content/json/number.h"

#define VEC2 RP_TYPE(rp_vec2)
#define VEC3 RP_TYPE(rp_vec3)
#define QUAT RP_TYPE(rp_quat)

static const char *name_of(const rp_type *type) {
    return type->name + strlen("rp_");
}

void rp_vm_push_vector(lua_State *lua, const rp_type *type, const void *parts) {
    rp_vm_vector vector = {.type = type};
    memcpy(vector.parts, parts,
           type->size < sizeof vector.parts ? type->size : sizeof vector.parts);
    *(rp_vm_vector *)lua_newuserdatauv(lua, sizeof vector, 0) = vector;
    rp_vm_push_reference(lua, rp_vm_of(lua)->vector_metatable);
    lua_setmetatable(lua, -2);
}

rp_vm_vector rp_vm_check_vector(lua_State *lua, int index, const rp_type *type) {
    const rp_vm_vector *given = rp_vm_test_vector(lua, index);
    rp_vm_vector vector = {.type = type};
    if (given && given->type == type)
        return *given;
    rp_vm_take_value(lua, index, type, (char *)vector.parts, &(rp_vm_place){.name = "this"});
    return vector;
}

static int give(lua_State *lua, rp_vm_vector vector) {
    rp_vm_push_vector(lua, vector.type, vector.parts);
    return 1;
}

static int give_number(lua_State *lua, float number) {
    lua_pushnumber(lua, number);
    return 1;
}

static rp_vm_vector check_any(lua_State *lua, int index) {
    const rp_vm_vector *vector = rp_vm_test_vector(lua, index);
    if (!vector)
        rp_vm_error(lua, "expected a vector, not %s", rp_vm_describe(lua, index));
    return *vector;
}

static float check_float(lua_State *lua, int index) {
    return (float)rp_vm_check_number(lua, index);
}

// A number stands for a vector of it, but only as a factor or a divisor.
static rp_vm_vector check_operand(lua_State *lua, int index, const rp_type *type, int operation) {
    if (lua_type(lua, index) != LUA_TNUMBER || operation == LUA_OPADD || operation == LUA_OPSUB)
        return rp_vm_check_vector(lua, index, type);
    float number = check_float(lua, index);
    return (rp_vm_vector){type, {{number, number, number, number}}};
}

static rp_vm_vector combine(lua_State *lua, int operation) {
    const rp_type *type = check_any(lua, rp_vm_test_vector(lua, 1) ? 1 : 2).type;
    rp_vm_vector a = check_operand(lua, 1, type, operation);
    rp_vm_vector b = check_operand(lua, 2, type, operation);
    for (size_t i = 0; i < type->field_count; i++)
        a.parts[i] = operation == LUA_OPADD   ? a.parts[i] + b.parts[i]
                     : operation == LUA_OPSUB ? a.parts[i] - b.parts[i]
                     : operation == LUA_OPMUL ? a.parts[i] * b.parts[i]
                                              : a.parts[i] / b.parts[i];
    return a;
}

static int add(lua_State *lua) {
    return give(lua, combine(lua, LUA_OPADD));
}

static int subtract(lua_State *lua) {
    return give(lua, combine(lua, LUA_OPSUB));
}

static int divide(lua_State *lua) {
    return give(lua, combine(lua, LUA_OPDIV));
}

static int multiply(lua_State *lua) {
    const rp_vm_vector *a = rp_vm_test_vector(lua, 1), *b = rp_vm_test_vector(lua, 2);
    if (!a || a->type != QUAT)
        return give(lua, combine(lua, LUA_OPMUL));
    if (b && b->type == QUAT)
        return give(lua, (rp_vm_vector){QUAT, .quat = rp_quat_mul(a->quat, b->quat)});
    return give(lua,
                (rp_vm_vector){VEC3, .vec3 = rp_quat_rotate(a->quat, rp_vm_check_vec3(lua, 2))});
}

static int negate(lua_State *lua) {
    rp_vm_vector vector = check_any(lua, 1);
    for (size_t i = 0; i < vector.type->field_count; i++)
        vector.parts[i] = -vector.parts[i];
    return give(lua, vector);
}

static int equal(lua_State *lua) {
    const rp_vm_vector *a = rp_vm_test_vector(lua, 1), *b = rp_vm_test_vector(lua, 2);
    bool same = a && b && a->type == b->type;
    for (size_t i = 0; same && i < a->type->field_count; i++)
        same = a->parts[i] == b->parts[i];
    lua_pushboolean(lua, same);
    return 1;
}

static int to_text(lua_State *lua) {
    rp_vm_vector vector = check_any(lua, 1);
    int count = (int)vector.type->field_count;
    rp_sandbox_charge(lua, 100);
    lua_pushfstring(lua, "%s(", name_of(vector.type));
    for (int i = 0; i < count; i++)
        lua_pushfstring(lua, "%s%s", rp_format_float(vector.parts[i]).text,
                        i + 1 < count ? ", " : ")");
    lua_concat(lua, count + 1);
    return 1;
}

static float dot_of(rp_vm_vector a, rp_vm_vector b) {
    float sum = a.parts[0] * b.parts[0];
    for (size_t i = 1; i < a.type->field_count; i++)
        sum += a.parts[i] * b.parts[i];
    return sum;
}

static float length_of(rp_vm_vector vector) {
    return vector.type == VEC3   ? rp_vec3_length(vector.vec3)
           : vector.type == VEC2 ? rp_vec2_length(vector.vec2)
                                 : rp_sqrt(dot_of(vector, vector));
}

static int length(lua_State *lua) {
    return give_number(lua, length_of(check_any(lua, 1)));
}

static int distance(lua_State *lua) {
    return give_number(lua, length_of(combine(lua, LUA_OPSUB)));
}

static int dot(lua_State *lua) {
    rp_vm_vector a = check_any(lua, 1);
    return give_number(lua, dot_of(a, rp_vm_check_vector(lua, 2, a.type)));
}

static int cross(lua_State *lua) {
    if (check_any(lua, 1).type == VEC2)
        return give_number(
            lua, rp_vec2_cross(check_any(lua, 1).vec2, rp_vm_check_vector(lua, 2, VEC2).vec2));
    rp_vec3 a = rp_vm_check_vec3(lua, 1), b = rp_vm_check_vec3(lua, 2);
    return give(lua, (rp_vm_vector){VEC3, .vec3 = rp_vec3_cross(a, b)});
}

static int normalize(lua_State *lua) {
    rp_vm_vector vector = check_any(lua, 1);
    float size = length_of(vector);
    if (vector.type == VEC2)
        vector.vec2 = rp_vec2_normalize(vector.vec2);
    else if (vector.type == VEC3)
        vector.vec3 = rp_vec3_normalize(vector.vec3);
    else if (vector.type == QUAT)
        vector.quat = rp_quat_normalize(vector.quat);
    else
        for (size_t i = 0; size > 0 && i < vector.type->field_count; i++)
            vector.parts[i] /= size;
    return give(lua, vector);
}

static int lerp(lua_State *lua) {
    rp_vm_vector a = check_any(lua, 1), b = rp_vm_check_vector(lua, 2, a.type);
    float share = check_float(lua, 3);
    if (a.type == QUAT)
        rp_vm_error(lua, "a quat has no \"lerp\"; did you mean \"slerp\"?");
    for (size_t i = 0; i < a.type->field_count; i++)
        a.parts[i] = rp_vec2_lerp((rp_vec2){a.parts[i], 0}, (rp_vec2){b.parts[i], 0}, share).x;
    return give(lua, a);
}

static int slerp(lua_State *lua) {
    rp_quat a = rp_vm_check_vector(lua, 1, QUAT).quat, b = rp_vm_check_vector(lua, 2, QUAT).quat;
    return give(lua, (rp_vm_vector){QUAT, .quat = rp_quat_slerp(a, b, check_float(lua, 3))});
}

static int with(lua_State *lua) {
    rp_vm_vector vector = check_any(lua, 1);
    rp_vm_take_value(lua, 2, vector.type, (char *)vector.parts,
                     &(rp_vm_place){.name = name_of(vector.type)});
    return give(lua, vector);
}

static int unpack(lua_State *lua) {
    rp_vm_vector vector = check_any(lua, 1);
    for (size_t i = 0; i < vector.type->field_count; i++)
        lua_pushnumber(lua, vector.parts[i]);
    return (int)vector.type->field_count;
}

static int inverse(lua_State *lua) {
    return give(
        lua, (rp_vm_vector){QUAT, .quat = rp_quat_inverse(rp_vm_check_vector(lua, 1, QUAT).quat)});
}

static int to_euler(lua_State *lua) {
    return give(
        lua, (rp_vm_vector){VEC3, .vec3 = rp_quat_to_euler(rp_vm_check_vector(lua, 1, QUAT).quat)});
}

static const luaL_Reg methods[] = {
    {"cross", cross},         {"distance", distance}, {"dot", dot},
    {"inverse", inverse},     {"length", length},     {"lerp", lerp},
    {"normalize", normalize}, {"slerp", slerp},       {"to_euler", to_euler},
    {"unpack", unpack},       {"with", with},         {0}};

// The upvalue is a table of the methods.
static int get(lua_State *lua) {
    const rp_vm_vector *vector = lua_touserdata(lua, 1);
    size_t size = 0;
    const char *key = lua_type(lua, 2) == LUA_TSTRING ? lua_tolstring(lua, 2, &size) : "";
    for (size_t i = 0; size == 1 && i < vector->type->field_count; i++)
        if (*key == *vector->type->fields[i].name)
            return give_number(lua, vector->parts[i]);
    if (size <= 1)
        rp_vm_check_field(lua, 2, vector->type, &(rp_vm_place){.name = name_of(vector->type)});
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL)
        return 1;
    rp_nearest nearest = {.wanted = key};
    for (const luaL_Reg *method = methods; method->name; method++)
        rp_nearest_offer(&nearest, method->name);
    rp_vm_error(lua, "a %s has no \"%s\"%s", name_of(vector->type), key, rp_nearest_hint(&nearest));
}

static int refuse_write(lua_State *lua) {
    const char *key = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "x";
    rp_vm_error(lua,
                "a %s is a value, like a number; assign a new one, as in `v = v:with{ %s = 1 }`",
                name_of(check_any(lua, 1).type), key);
}

// With no arguments it is zero, or the identity. A colour's opacity is 1 unless it is given.
static int construct(lua_State *lua) {
    rp_vm_vector vector = {.type = lua_touserdata(lua, lua_upvalueindex(1))};
    size_t given = (size_t)lua_gettop(lua), count = vector.type->field_count;
    bool colour = vector.type == RP_TYPE(rp_color);
    if (given && given != count && !(colour && given == 3))
        rp_vm_error(lua, "%s takes %zu numbers, not %zu", name_of(vector.type), count, given);
    vector.parts[3] = colour || vector.type == QUAT ? 1 : 0;
    for (size_t i = 0; i < given; i++)
        vector.parts[i] = check_float(lua, (int)i + 1);
    return give(lua, vector);
}

static int from_euler(lua_State *lua) {
    return give(lua, (rp_vm_vector){QUAT, .quat = rp_quat_from_euler(rp_vm_check_vec3(lua, 1))});
}

static int from_axis_angle(lua_State *lua) {
    rp_vec3 axis = rp_vm_check_vec3(lua, 1);
    return give(lua,
                (rp_vm_vector){QUAT, .quat = rp_quat_from_axis_angle(axis, check_float(lua, 2))});
}

void rp_vm_open_vectors(lua_State *lua) {
    static const luaL_Reg operators[] = {{"__add", add},
                                         {"__sub", subtract},
                                         {"__mul", multiply},
                                         {"__div", divide},
                                         {"__unm", negate},
                                         {"__eq", equal},
                                         {"__tostring", to_text},
                                         {"__newindex", refuse_write},
                                         {0}};
    static const rp_type *const types[] = {VEC2, VEC3, RP_TYPE(rp_vec4), QUAT, RP_TYPE(rp_color),
                                           NULL};
    rp_vm_push_metatable(lua, "vector", operators);
    luaL_newlib(lua, methods);
    lua_pushcclosure(lua, get, 1);
    lua_setfield(lua, -2, "__index");
    rp_vm_of(lua)->vector_metatable = luaL_ref(lua, LUA_REGISTRYINDEX);
    for (const rp_type *const *type = types; *type; type++) {
        lua_pushlightuserdata(lua, (void *)*type);
        lua_pushcclosure(lua, construct, 1);
        rp_sandbox_define(lua, name_of(*type));
    }
    lua_pushcfunction(lua, from_euler);
    rp_sandbox_define(lua, "quat_from_euler");
    lua_pushcfunction(lua, from_axis_angle);
    rp_sandbox_define(lua, "quat_from_axis_angle");
}
