// Nothing is converted that would not come back as it was, bar a float's rounding.
#include "script/values.h"

#include "base/message.h"
#include "script/proxy/proxy.h"

#include <stdio.h>

static size_t spell(const rp_vm_place *place, char *text, size_t capacity) {
    size_t length = place->outer ? spell(place->outer, text, capacity) : 0;
    int added = place->name ? snprintf(text + length, capacity - length, "%s%s", length ? "." : "",
                                       place->name)
                            : snprintf(text + length, capacity - length, "[%lld]", place->index);
    return length + (size_t)added < capacity ? length + (size_t)added : capacity - 1;
}

void rp_vm_refuse(lua_State *lua, const rp_vm_place *place, const char *format, ...) {
    char path[200], cause[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    spell(place, path, sizeof path);
    while (place->outer)
        place = place->outer;
    rp_vm_error_at(lua, place->where, "%s %s", path, cause);
}

static _Noreturn void refuse_kind(lua_State *lua, int index, const rp_vm_place *place,
                                  const char *wanted) {
    rp_vm_refuse(lua, place, "needs %s, not %s", wanted, rp_vm_describe(lua, index));
}

const rp_field *rp_vm_check_field(lua_State *lua, int index, const rp_type *type,
                                  const rp_vm_place *place) {
    if (lua_type(lua, index) != LUA_TSTRING)
        refuse_kind(lua, index, place, "the name of a field");
    rp_nearest nearest = {.wanted = rp_vm_check_text(lua, index), .list_as = "it has"};
    for (size_t i = 0; i < type->field_count; i++)
        if (!strcmp(type->fields[i].name, nearest.wanted))
            return &type->fields[i];
    for (size_t i = 0; i < type->field_count; i++) {
        const rp_field *field = &type->fields[i];
        if (field->state && rp_type_field(field->type, nearest.wanted))
            rp_vm_refuse(lua, place, "has no field \"%s\"; did you mean \"state.%s\"?",
                         nearest.wanted, nearest.wanted);
        rp_nearest_offer(&nearest, field->name);
    }
    rp_vm_refuse(lua, place, "has no field \"%s\"%s", nearest.wanted, rp_nearest_hint(&nearest));
}

uint32_t rp_vm_count(const rp_type *type, const char *value) {
    uint32_t count = type->kind == RP_KIND_OPTIONAL ? *value != 0 : (uint32_t)type->capacity;
    if (type->kind == RP_KIND_LIST)
        memcpy(&count, value, sizeof count);
    return count < type->capacity ? count : (uint32_t)type->capacity;
}

static lua_Integer read_integer(const rp_type *type, const char *value) {
    bool is_signed = type->kind != RP_KIND_UNSIGNED;
    const void *at = value;
    switch (type->size) {
    case 1:
        return is_signed ? (lua_Integer) * (const int8_t *)at : *(const uint8_t *)at;
    case 2:
        return is_signed ? (lua_Integer) * (const int16_t *)at : *(const uint16_t *)at;
    case 4:
        return is_signed ? (lua_Integer) * (const int32_t *)at : *(const uint32_t *)at;
    default:
        return *(const int64_t *)at;
    }
}

// A number that is no case stays a number, since C can store any.
static void push_case(lua_State *lua, const rp_type *type, lua_Integer value) {
    for (size_t i = 0; i < type->case_count; i++) {
        if (type->cases[i].value == value) {
            lua_pushstring(lua, type->cases[i].name);
            return;
        }
    }
    lua_pushinteger(lua, value);
}

static void push_table(lua_State *lua, const rp_type *type, const char *value) {
    uint32_t count = type->element ? rp_vm_count(type, value) : 0;
    rp_sandbox_charge(lua, 8 + 4 * (int64_t)(count + type->field_count));
    luaL_checkstack(lua, 4, NULL);
    lua_createtable(lua, (int)count, (int)type->field_count);
    for (uint32_t i = 0; i < count; i++) {
        rp_vm_push_value(lua, type->element,
                         value + type->element_offset + i * type->element->size);
        lua_rawseti(lua, -2, i + 1);
    }
    for (size_t i = 0; i < type->field_count; i++) {
        rp_vm_push_value(lua, type->fields[i].type, value + type->fields[i].offset);
        lua_setfield(lua, -2, type->fields[i].name);
    }
}

void rp_vm_push_value(lua_State *lua, const rp_type *type, const char *value) {
    const void *at = value;
    switch (type->kind) {
    case RP_KIND_BOOL:
        lua_pushboolean(lua, *value);
        break;
    case RP_KIND_SIGNED:
    case RP_KIND_UNSIGNED:
        lua_pushinteger(lua, read_integer(type, value));
        break;
    case RP_KIND_FLOAT:
        lua_pushnumber(lua, *(const float *)at);
        break;
    case RP_KIND_DOUBLE:
        lua_pushnumber(lua, *(const double *)at);
        break;
    case RP_KIND_FIXED:
        lua_pushnumber(lua, rp_fixed_to_double(*(const rp_fixed *)at));
        break;
    case RP_KIND_ENUM:
        push_case(lua, type, read_integer(type, value));
        break;
    case RP_KIND_ACTOR:
        rp_vm_push_actor(lua, *(const rp_actor *)at);
        break;
    case RP_KIND_STRING:
    case RP_KIND_ASSET:
        lua_pushstring(lua, rp_string_text(rp_vm_of(lua)->world, *(const rp_string *)at));
        rp_sandbox_charge(lua, (int64_t)(lua_rawlen(lua, -1) / 16));
        break;
    case RP_KIND_VECTOR:
        rp_vm_push_vector(lua, type, value);
        break;
    case RP_KIND_OPTIONAL:
    case RP_KIND_NATIVE:
        if (type->element && *value)
            rp_vm_push_value(lua, type->element, value + type->element_offset);
        else
            lua_pushnil(lua);
        break;
    default:
        push_table(lua, type, value);
    }
}

static lua_Number take_number(lua_State *lua, int index, const rp_vm_place *place) {
    if (lua_type(lua, index) != LUA_TNUMBER)
        refuse_kind(lua, index, place, "a number");
    return lua_tonumber(lua, index);
}

// A double holds every integer in range exactly.
static rp_fixed take_fixed(lua_State *lua, int index, const rp_vm_place *place) {
    lua_Number number = take_number(lua, index, place);
    if (!(number >= -0x1p39 && number < 0x1p39))
        refuse_kind(lua, index, place, "a number from -2^39 up to 2^39");
    return rp_fixed_from_double(number);
}

// Lua has no integer above 2^63, so a uint64_t is its bits, as it is to string.pack.
static void take_integer(lua_State *lua, int index, const rp_type *type, char *value,
                         const rp_vm_place *place) {
    int whole = 0;
    lua_Integer number =
        lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &whole) : 0;
    if (!whole)
        refuse_kind(lua, index, place, "an integer");
    if (type->size == 8) {
        memcpy(value, &number, 8);
        return;
    }
    lua_Integer span = (lua_Integer)1 << type->size * 8;
    lua_Integer least = type->kind == RP_KIND_UNSIGNED ? 0 : -span / 2;
    if (number < least || number >= least + span)
        rp_vm_refuse(lua, place, "needs an integer from %lld to %lld, not %lld", least,
                     least + span - 1, number);
    memcpy(value, &number, type->size);
}

static void take_case(lua_State *lua, int index, const rp_type *type, char *value,
                      const rp_vm_place *place) {
    if (lua_isinteger(lua, index)) {
        take_integer(lua, index, type, value, place);
        return;
    }
    if (lua_type(lua, index) != LUA_TSTRING)
        refuse_kind(lua, index, place, "the name of a case");
    rp_nearest nearest = {.wanted = rp_vm_check_text(lua, index), .list_as = "it has"};
    for (size_t i = 0; i < type->case_count; i++) {
        if (!strcmp(type->cases[i].name, nearest.wanted)) {
            memcpy(value, &type->cases[i].value, sizeof(int32_t));
            return;
        }
    }
    for (size_t i = 0; i < type->case_count; i++)
        rp_nearest_offer(&nearest, type->cases[i].name);
    rp_vm_refuse(lua, place, "has no case \"%s\"%s", nearest.wanted, rp_nearest_hint(&nearest));
}

static void take_text(lua_State *lua, int index, char *value, const rp_vm_place *place) {
    rp_world *world = rp_vm_of(lua)->world;
    if (lua_type(lua, index) != LUA_TSTRING)
        refuse_kind(lua, index, place, "a string");
    const char *text = rp_vm_check_text(lua, index);
    if (!world && *text)
        rp_vm_refuse(lua, place, "can have a default text only as the `default` of its own field");
    rp_string string = world ? rp_string_intern(world, text) : (rp_string){.hash = 0};
    if (*text && !string.hash)
        rp_sandbox_out_of_memory(lua);
    memcpy(value, &string, sizeof string);
}

// Tables are counted and not walked, since the order of a walk would show in the first error.
static lua_Integer count_entries(lua_State *lua, int index) {
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1))
        count++;
    rp_sandbox_charge(lua, 4 * count);
    return count;
}

static void check_keys(lua_State *lua, int index, const rp_type *type, lua_Integer known,
                       const rp_vm_place *place) {
    lua_Integer count = count_entries(lua, index) == known ? 0 : rp_sandbox_push_keys(lua, index);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, -1, i);
        rp_vm_check_field(lua, -1, type, place);
        lua_pop(lua, 1);
    }
}

static void take_fields(lua_State *lua, int index, const rp_type *type, char *value,
                        const rp_vm_place *place) {
    lua_Integer known = 0;
    for (size_t i = 0; i < type->field_count; i++) {
        const rp_field *field = &type->fields[i];
        if (rp_vm_get(lua, index, field->name) != LUA_TNIL) {
            known++;
            rp_vm_take_value(lua, -1, field->type, value + field->offset,
                             &(rp_vm_place){.outer = place, .name = field->name});
        }
        lua_pop(lua, 1);
    }
    check_keys(lua, index, type, known, place);
}

// Goes by the keys and not by the length, since an element that is nil leaves a hole.
static lua_Integer highest_index(lua_State *lua, int index, const rp_vm_place *place) {
    lua_Integer highest = 0;
    bool sequence = true;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        lua_Integer key = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        sequence &= key > 0;
        highest = key > highest ? key : highest;
    }
    rp_sandbox_charge(lua, count_entries(lua, index));
    if (!sequence)
        rp_vm_refuse(lua, place, "needs a list, whose keys count from 1");
    return highest;
}

static void take_elements(lua_State *lua, int index, const rp_type *type, char *value,
                          const rp_vm_place *place) {
    lua_Integer count = highest_index(lua, index, place);
    if (count > (lua_Integer)type->capacity)
        rp_vm_refuse(lua, place, "has room for %zu element%s, not %lld", type->capacity,
                     rp_plural(type->capacity), count);
    rp_sandbox_charge(lua, count + (int64_t)(type->size / 64));
    memset(value, 0, type->size);
    if (type->kind == RP_KIND_LIST)
        memcpy(value, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, index, i);
        rp_vm_take_value(lua, -1, type->element,
                         value + type->element_offset + (size_t)(i - 1) * type->element->size,
                         &(rp_vm_place){.outer = place, .index = i});
        lua_pop(lua, 1);
    }
}

static void take_vector(lua_State *lua, int index, const rp_type *type, char *value,
                        const rp_vm_place *place) {
    const rp_vm_vector *vector = rp_vm_test_vector(lua, index);
    if (vector && vector->type->size == type->size && !strcmp(vector->type->name, type->name)) {
        memcpy(value, vector->parts, type->size);
    } else if (!lua_istable(lua, index)) {
        rp_vm_refuse(lua, place, "needs a %s, not %s", type->name + strlen("rp_"),
                     rp_vm_describe(lua, index));
    } else if (lua_rawgeti(lua, index, 1) == LUA_TNIL) {
        take_fields(lua, index, type, value, place);
    } else {
        lua_Integer count = highest_index(lua, index, place);
        if (count != (lua_Integer)type->field_count)
            rp_vm_refuse(lua, place, "needs %zu numbers, not %lld", type->field_count, count);
        for (size_t i = 0; i < type->field_count; i++) {
            lua_rawgeti(lua, index, (lua_Integer)i + 1);
            rp_vm_take_value(lua, -1, type->fields[i].type, value + type->fields[i].offset,
                             &(rp_vm_place){.outer = place, .name = type->fields[i].name});
        }
    }
}

static void take_composite(lua_State *lua, int index, const rp_type *type, char *value,
                           const rp_vm_place *place) {
    int top = lua_gettop(lua);
    luaL_checkstack(lua, 12, NULL);
    rp_proxy *proxy = rp_test_proxy(lua, index);
    if (type->kind == RP_KIND_VECTOR) {
        take_vector(lua, index, type, value, place);
    } else if (proxy && proxy->replaced && !proxy->gone) {
        rp_vm_refuse(lua, place,
                     "is given a part of \"%s\" that has been replaced since it was read; keep its "
                     "value with copy()",
                     proxy->owner->name);
    } else if (proxy && proxy->type == type) {
        rp_sandbox_charge(lua, (int64_t)(type->size / 64));
        memcpy(value, rp_proxy_read(lua, proxy), type->size);
    } else if (proxy) {
        rp_vm_push_value(lua, proxy->type, rp_proxy_read(lua, proxy));
        take_composite(lua, top + 1, type, value, place);
    } else if (!lua_istable(lua, index)) {
        refuse_kind(lua, index, place, "a table");
    } else if (type->element) {
        take_elements(lua, index, type, value, place);
    } else {
        take_fields(lua, index, type, value, place);
    }
    lua_settop(lua, top);
}

void rp_vm_take_value(lua_State *lua, int index, const rp_type *type, char *value,
                      const rp_vm_place *place) {
    void *at = value;
    switch (type->kind) {
    case RP_KIND_BOOL:
        if (!lua_isboolean(lua, index))
            refuse_kind(lua, index, place, "true or false");
        *(bool *)at = lua_toboolean(lua, index);
        break;
    case RP_KIND_SIGNED:
    case RP_KIND_UNSIGNED:
        take_integer(lua, index, type, value, place);
        break;
    case RP_KIND_FLOAT:
        *(float *)at = (float)take_number(lua, index, place);
        break;
    case RP_KIND_DOUBLE:
        *(double *)at = take_number(lua, index, place);
        break;
    case RP_KIND_FIXED:
        *(rp_fixed *)at = take_fixed(lua, index, place);
        break;
    case RP_KIND_ENUM:
        take_case(lua, index, type, value, place);
        break;
    case RP_KIND_ACTOR:
        if (!lua_isnoneornil(lua, index) && !lua_islightuserdata(lua, index))
            refuse_kind(lua, index, place, "an actor or nil");
        *(rp_actor *)at = rp_vm_optional_actor(lua, index);
        break;
    case RP_KIND_STRING:
    case RP_KIND_ASSET:
        take_text(lua, index, value, place);
        break;
    case RP_KIND_OPTIONAL:
        memset(value, 0, type->size);
        if ((*(bool *)at = !lua_isnoneornil(lua, index)))
            rp_vm_take_value(lua, index, type->element, value + type->element_offset, place);
        break;
    case RP_KIND_NATIVE:
        rp_vm_refuse(lua, place, "is native, so only C can reach it");
    default:
        take_composite(lua, lua_absindex(lua, index), type, value, place);
    }
}

void rp_vm_refuse_provisional(lua_State *lua, const rp_type *type, const char *value) {
    if (type->kind == RP_KIND_ACTOR &&
        rp_actor_is_provisional(*(const rp_actor *)(const void *)value))
        rp_vm_error(lua, "an actor that a system spawns can be stored only by a queued call, such "
                         "as Actors.set or Swarms.spawn");
    for (size_t i = 0; type->kind == RP_KIND_STRUCT && i < type->field_count; i++)
        rp_vm_refuse_provisional(lua, type->fields[i].type, value + type->fields[i].offset);
    for (size_t i = type->element ? rp_vm_count(type, value) : 0; i-- > 0;)
        rp_vm_refuse_provisional(lua, type->element,
                                 value + type->element_offset + i * type->element->size);
}

char *rp_vm_make_value(lua_State *lua, rp_vm_room *room, const rp_type *type, const void *initial) {
    char *value = room->bytes;
    if (type->size > sizeof room->bytes) {
        rp_sandbox_charge(lua, (int64_t)(type->size / 64));
        luaL_checkstack(lua, 4, NULL);
        value = lua_newuserdatauv(lua, type->size, 0);
    }
    return initial ? memcpy(value, initial, type->size) : memset(value, 0, type->size);
}

char *rp_vm_check_value(lua_State *lua, int index, rp_vm_room *room, const rp_component *type,
                        const rp_actor_type *actor_type) {
    const rp_game *game = rp_world_game(rp_vm_of(lua)->world);
    bool given = !lua_isnoneornil(lua, index);
    index = lua_absindex(lua, index);
    char *value = rp_vm_make_value(lua, room, type->type, rp_game_defaults(game, actor_type, type));
    if (given)
        rp_vm_take_value(lua, index, type->type, value, &(rp_vm_place){.name = type->name});
    return value;
}

void rp_vm_each_given(lua_State *lua, int index, const rp_vm_given *whole,
                      void (*visit)(lua_State *lua, const rp_vm_given *given, void *context),
                      void *context) {
    const rp_type *type = whole->type;
    int top = lua_gettop(lua);
    lua_Integer known = 0;
    index = lua_absindex(lua, index);
    if (!lua_istable(lua, index))
        refuse_kind(lua, index, whole->place, "a table");
    for (size_t i = 0; i < type->field_count; i++, lua_pop(lua, 1))
        known += rp_vm_get(lua, index, type->fields[i].name) != LUA_TNIL;
    check_keys(lua, index, type, known, whole->place);
    for (size_t i = 0; i < type->field_count; i++, lua_settop(lua, top)) {
        const rp_field *field = &type->fields[i];
        if (rp_vm_get(lua, index, field->name) == LUA_TNIL)
            continue;
        rp_vm_given given = {
            lua_pushfstring(lua, "%s%s%s", whole->path, *whole->path ? "." : "", field->name),
            field->type, whole->offset + field->offset,
            &(rp_vm_place){.outer = whole->place, .name = field->name}};
        lua_insert(lua, -2);
        if (field->type->kind == RP_KIND_STRUCT && lua_istable(lua, -1))
            rp_vm_each_given(lua, -1, &given, visit, context);
        else
            visit(lua, &given, context);
    }
}
