// Values to JSON. Two values count as equal exactly when they would be written alike, so that a
// save of a loaded save is the same text.
#include "content/value.h"

#include "content/json/number.h"

#include <reprise/actor.h>
#include <reprise/math.h>
#include <reprise/world.h>

#include <float.h>
#include <math.h>
#include <string.h>

// A value beside the one that a reader would start from.
typedef struct pair {
    const rp_type *type;
    const char *value;
    const char *base; // Null for a blank one.
    const char *text; // What a blank string holds here, or null.
} pair;

typedef union scalar {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    int32_t i32;
    float single;
    double wide;
    rp_fixed fixed;
    rp_actor actor;
    rp_string string;
} scalar;

static scalar load(const char *bytes, size_t size_bytes) {
    scalar value = {.u64 = 0};
    if (bytes)
        memcpy(&value, bytes, size_bytes);
    return value;
}

static pair field_of(pair outer, const rp_field *field) {
    return (pair){field->type, outer.value + field->offset,
                  outer.base ? outer.base + field->offset : NULL, field->meta.text};
}

static pair element_of(pair outer, size_t index, bool has_base) {
    size_t offset = rp_element_offset(outer.type, index);
    return (pair){outer.type->element, outer.value + offset,
                  outer.base && has_base ? outer.base + offset : NULL, outer.text};
}

// An optional that holds no live actor is written as null, and so counts as empty.
static size_t element_count(const rp_world *world, const rp_type *type, const char *bytes) {
    if (type->kind == RP_KIND_ARRAY)
        return type->capacity;
    if (!bytes)
        return 0;
    if (type->kind == RP_KIND_LIST) {
        uint32_t count = load(bytes, sizeof count).u32;
        return count < type->capacity ? count : type->capacity;
    }
    return *bytes && (type->element->kind != RP_KIND_ACTOR ||
                      rp_alive(world, load(bytes + type->element_offset, sizeof(rp_actor)).actor));
}

static bool scalars_differ(const rp_world *world, pair both) {
    scalar value = load(both.value, both.type->size), base = load(both.base, both.type->size);
    switch (both.type->kind) {
    case RP_KIND_FLOAT:
        return value.u32 != base.u32 && !(isnan(value.single) && isnan(base.single));
    case RP_KIND_DOUBLE:
        return value.u64 != base.u64 && !(isnan(value.wide) && isnan(base.wide));
    case RP_KIND_ACTOR:
        return value.u64 != base.u64 &&
               (rp_alive(world, value.actor) || rp_alive(world, base.actor));
    case RP_KIND_STRING:
    case RP_KIND_ASSET:
        if (!both.base && both.text)
            return strcmp(rp_string_text(world, value.string), both.text) != 0;
        return value.u64 != base.u64;
    default:
        return value.u64 != base.u64;
    }
}

static bool differs(const rp_world *world, pair both) {
    const rp_type *type = both.type;
    if (type->kind == RP_KIND_NATIVE)
        return false;
    if (type->kind == RP_KIND_STRUCT || type->kind == RP_KIND_VECTOR) {
        for (size_t i = 0; i < type->field_count; i++)
            if (rp_field_is_authored(&type->fields[i]) &&
                differs(world, field_of(both, &type->fields[i])))
                return true;
        return false;
    }
    if (!type->element)
        return scalars_differ(world, both);
    size_t count = element_count(world, type, both.value);
    if (count != element_count(world, type, both.base))
        return true;
    for (size_t i = 0; i < count; i++)
        if (differs(world, element_of(both, i, true)))
            return true;
    return false;
}

bool rp_value_differs(const rp_world *world, const rp_type *type, const void *value,
                      const void *base) {
    return differs(world, (pair){type, value, base, NULL});
}

static float to_thousandths(double degrees) {
    return (float)((double)(int32_t)(degrees * 1000 + (degrees < 0 ? -0.5 : 0.5)) / 1000);
}

// A whole turn more of yaw negates a quaternion, which is how a yaw of 270 is told from one of -90.
bool rp_value_short_angles(const rp_world *world, rp_quat rotation, rp_vec3 *degrees) {
    rp_vec3 near = rp_quat_to_euler(rotation);
    double yaws[] = {near.y, near.y > 0 ? near.y - 360.0 : near.y + 360.0};
    for (size_t i = 0; i < sizeof yaws / sizeof *yaws; i++) {
        *degrees =
            (rp_vec3){to_thousandths(near.x), to_thousandths(yaws[i]), to_thousandths(near.z)};
        rp_quat again = rp_quat_from_euler(*degrees);
        if (!rp_value_differs(world, RP_TYPE(rp_quat), &again, &rotation))
            return true;
    }
    return false;
}

static void put_number(rp_json_writer *json, rp_number_text number, bool plain) {
    if (plain)
        rp_json_put_literal(json, number.text);
    else
        rp_json_put_string(json, number.text);
}

// Most readers of JSON hold every number in a double, so larger integers go in quotes.
static void write_integer(rp_json_writer *json, const rp_type *type, scalar value) {
    const uint64_t by_size[] = {[1] = value.u8, [2] = value.u16, [4] = value.u32, [8] = value.u64};
    uint64_t bits = by_size[type->size], sign = UINT64_C(1) << (8 * type->size - 1);
    if (type->kind == RP_KIND_SIGNED && bits & sign) {
        bits |= 0 - sign;
        put_number(json, rp_format_signed((int64_t)bits), 0 - bits <= UINT64_C(1) << 53);
    } else {
        put_number(json, rp_format_unsigned(bits), bits <= UINT64_C(1) << 53);
    }
}

static void write_enum(rp_json_writer *json, const rp_type *type, int32_t value) {
    for (size_t i = 0; i < type->case_count; i++) {
        if (type->cases[i].value == value) {
            rp_json_put_string(json, type->cases[i].name);
            return;
        }
    }
    put_number(json, rp_format_signed(value), true);
}

static void write_actor(const rp_value_writer *writer, rp_actor actor) {
    rp_actor_text room;
    const char *id = "";
    if (writer->id_of)
        id = writer->id_of(writer->context, actor, &room);
    else if (rp_alive(writer->world, actor))
        id = rp_actor_id(writer->world, actor, &room);
    if (*id)
        rp_json_put_string(writer->json, id);
    else
        rp_json_put_literal(writer->json, "null");
}

static void write_scalar(const rp_value_writer *writer, const rp_type *type, scalar value) {
    rp_json_writer *json = writer->json;
    switch (type->kind) {
    case RP_KIND_BOOL:
        rp_json_put_literal(json, value.u8 ? "true" : "false");
        break;
    case RP_KIND_FLOAT:
        put_number(json, rp_format_float(value.single), isfinite(value.single));
        break;
    case RP_KIND_DOUBLE:
        put_number(json, rp_format_double(value.wide), isfinite(value.wide));
        break;
    case RP_KIND_FIXED: {
        // A page would round more digits than a double has.
        rp_number_text number = rp_format_fixed(value.fixed);
        put_number(json, number, !writer->inspected || strlen(number.text) <= DBL_DIG);
        break;
    }
    case RP_KIND_ENUM:
        write_enum(json, type, value.i32);
        break;
    case RP_KIND_ACTOR:
        write_actor(writer, value.actor);
        break;
    case RP_KIND_STRING:
    case RP_KIND_ASSET:
        rp_json_put_string(json, rp_string_text(writer->world, value.string));
        break;
    default:
        write_integer(json, type, value);
    }
}

static void write_value(const rp_value_writer *writer, pair both);

void rp_value_write_fields(const rp_value_writer *writer, const rp_type *type, const void *value,
                           const void *base) {
    for (size_t i = 0; i < type->field_count; i++) {
        const rp_field *field = &type->fields[i];
        if (writer->inspected && !rp_field_is_shown(field))
            continue;
        pair inner = field_of((pair){type, value, base, NULL}, field);
        if (writer->everything ? field->type->kind != RP_KIND_NATIVE
                               : rp_field_is_authored(field) && differs(writer->world, inner)) {
            rp_json_put_key(writer->json, field->name);
            write_value(writer, inner);
        }
    }
}

static void write_value(const rp_value_writer *writer, pair both) {
    const rp_type *type = both.type;
    size_t count = type->element ? element_count(writer->world, type, both.value) : 0;
    if (type->element && type->kind == RP_KIND_OPTIONAL && writer->id_of)
        count = both.value && *both.value;
    if (type->kind == RP_KIND_STRUCT) {
        rp_json_open(writer->json, '{', false);
        rp_value_write_fields(writer, type, both.value, both.base);
        rp_json_close(writer->json, '}');
    } else if (type->kind == RP_KIND_VECTOR) {
        rp_json_open(writer->json, '[', true);
        for (size_t i = 0; i < type->field_count; i++)
            write_value(writer, field_of(both, &type->fields[i]));
        rp_json_close(writer->json, ']');
    } else if (type->kind == RP_KIND_OPTIONAL && count) {
        write_value(writer, element_of(both, 0, both.base && *both.base));
    } else if (type->kind == RP_KIND_OPTIONAL || type->kind == RP_KIND_NATIVE) {
        rp_json_put_literal(writer->json, "null");
    } else if (type->element) {
        rp_json_open(writer->json, '[', type->element->kind < RP_KIND_VECTOR);
        for (size_t i = 0; i < count; i++)
            write_value(writer, element_of(both, i, type->kind == RP_KIND_ARRAY));
        rp_json_close(writer->json, ']');
    } else {
        write_scalar(writer, type, load(both.value, type->size));
    }
}

void rp_value_write(const rp_value_writer *writer, const rp_type *type, const void *value,
                    const void *base) {
    write_value(writer, (pair){type, value, base, NULL});
}
