// JSON to values. Checking and storing are one walk, so what passed the check cannot fail to store.
#include "content/value.h"

#include "base/message.h"
#include "content/json/number.h"
#include "world/load.h"

#include <reprise/math.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

// The value that is being read, and the way to it.
typedef struct target {
    const struct target *outer;
    const rp_field *field; // The innermost named one. Null at the top.
    const rp_meta *meta;   // That field's, or for a part of a vector the vector's.
    size_t index;          // Among the elements of `outer`, or NOT_AN_ELEMENT.
    const rp_type *type;
    char *bytes; // Null while only checking.
} target;

#define NOT_AN_ELEMENT SIZE_MAX

typedef struct phrase {
    char text[512];
    size_t size;
} phrase;

static void extend(phrase *words, const char *format, ...) RP_PRINTF(2);
static void extend(phrase *words, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words->text + words->size, sizeof words->text - words->size, format, arguments);
    va_end(arguments);
    words->size = strlen(words->text);
}

static void extend_with_subject(phrase *words, rp_topic subject) {
    extend(words, "%s", subject.noun);
    if (subject.name)
        extend(words, " %s", rp_json_quote(subject.name).text);
}

static void extend_with_path(phrase *words, const target *at) {
    if (!at->outer)
        return;
    extend_with_path(words, at->outer);
    if (at->index == NOT_AN_ELEMENT)
        extend(words, "%s%s", at->outer->outer ? "." : "", at->field->name);
    else if (at->outer->type->kind != RP_KIND_OPTIONAL)
        extend(words, "[%u]", (unsigned)at->index);
}

static void complain_about(rp_value_reader *reader, uint32_t offset, const target *at,
                           const char *format, va_list arguments) {
    phrase words = {0};
    char cause[768] = "";
    if (rp_json_listening(reader->document)) {
        if (reader->owner.noun) {
            extend_with_subject(&words, reader->owner);
            extend(&words, ": ");
        }
        if (at) {
            extend_with_subject(&words, reader->subject);
            extend(&words, "%s", at->outer ? ": field \"" : " ");
            extend_with_path(&words, at);
            extend(&words, "%s", at->outer ? "\" " : "");
        }
        vsnprintf(cause, sizeof cause, format, arguments);
    }
    rp_json_complain(reader->document, offset, "%s%s", words.text, cause);
}

void rp_value_complain(rp_value_reader *reader, uint32_t offset, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain_about(reader, offset, NULL, format, arguments);
    va_end(arguments);
}

static void complain(rp_value_reader *reader, uint32_t offset, const target *at, const char *format,
                     ...) RP_PRINTF(4);
static void complain(rp_value_reader *reader, uint32_t offset, const target *at, const char *format,
                     ...) {
    va_list arguments;
    va_start(arguments, format);
    complain_about(reader, offset, at, format, arguments);
    va_end(arguments);
}

static void expected(rp_value_reader *reader, const rp_json *json, const target *at,
                     const char *what) {
    complain(reader, json->offset, at, "must be %s, not %s", what, rp_json_describe(json).text);
}

static target field_of(const target *outer, const rp_field *field) {
    bool shares_meta = outer->type->kind == RP_KIND_VECTOR;
    return (target){
        outer,          field,       shares_meta ? outer->meta : &field->meta,
        NOT_AN_ELEMENT, field->type, outer->bytes ? outer->bytes + field->offset : NULL};
}

static target element_of(const target *outer, size_t index) {
    char *bytes = outer->bytes ? outer->bytes + rp_element_offset(outer->type, index) : NULL;
    return (target){outer, outer->field, outer->meta, index, outer->type->element, bytes};
}

static void store(const target *at, const void *value, size_t size_bytes) {
    if (at->bytes)
        memcpy(at->bytes, value, size_bytes);
}

static void store_text(rp_value_reader *reader, const target *at, const char *text) {
    rp_string string = {.hash = 0};
    if (at->bytes && text && *text && reader->status == RP_OK)
        reader->status = rp_world_intern(reader->world, text, &string);
    store(at, &string, sizeof string);
}

// Without `texts` the value becomes plain zero, as the unused room of a list or optional is.
static void make_blank(rp_value_reader *reader, const target *at, bool texts) {
    const rp_type *type = at->type;
    if (!at->bytes)
        return;
    if (type->kind == RP_KIND_STRUCT) {
        for (size_t i = 0; i < type->field_count; i++) {
            target inner = field_of(at, &type->fields[i]);
            if (inner.type->kind != RP_KIND_NATIVE)
                make_blank(reader, &inner, texts);
        }
    } else if (type->element) {
        memset(at->bytes, 0, type->element_offset);
        for (size_t i = 0; i < type->capacity; i++) {
            target inner = element_of(at, i);
            make_blank(reader, &inner, texts && type->kind == RP_KIND_ARRAY);
        }
    } else if (texts && (type->kind == RP_KIND_STRING || type->kind == RP_KIND_ASSET)) {
        store_text(reader, at, at->meta->text);
    } else if (type->kind != RP_KIND_NATIVE) {
        memset(at->bytes, 0, type->size);
    }
}

static void complain_of_range(rp_value_reader *reader, const rp_json *json, const target *at,
                              rp_number_text least, rp_number_text greatest) {
    complain(reader, json->offset, at, "is out of range: %s is not from %s to %s",
             rp_json_describe(json).text, least.text, greatest.text);
}

static void check_range(rp_value_reader *reader, const rp_json *json, const target *at,
                        bool inside) {
    if (rp_has_range(at->meta) && !inside)
        complain_of_range(reader, json, at, rp_format_double(at->meta->range[0]),
                          rp_format_double(at->meta->range[1]));
}

// The sign of `integer - bound`, which a conversion to double would get wrong beyond 2^53.
static int compare_exactly(bool negative, uint64_t magnitude, double bound) {
    double limit = negative ? -bound : bound;
    int sign;
    if (limit < 0 || !(limit < 0x1p64))
        sign = limit < 0 ? 1 : -1;
    else if (magnitude != (uint64_t)limit)
        sign = magnitude > (uint64_t)limit ? 1 : -1;
    else
        sign = (double)magnitude < limit ? -1 : 0;
    return negative ? -sign : sign;
}

static void store_integer(const target *at, uint64_t bits) {
    uint8_t bits8 = (uint8_t)bits;
    uint16_t bits16 = (uint16_t)bits;
    uint32_t bits32 = (uint32_t)bits;
    const void *by_size[] = {[1] = &bits8, [2] = &bits16, [4] = &bits32, [8] = &bits};
    store(at, by_size[at->type->size], at->type->size);
}

static void read_integer(rp_value_reader *reader, const rp_json *json, const target *at) {
    rp_decimal decimal;
    if (!json->text || !rp_decimal_parse(json->text, json->size, &decimal) ||
        !rp_decimal_is_whole(&decimal)) {
        expected(reader, json, at, "a whole number");
        return;
    }
    bool is_signed = at->type->kind == RP_KIND_SIGNED, negative = decimal.negative;
    uint64_t greatest = UINT64_MAX >> (64 - 8 * at->type->size + is_signed), magnitude;
    uint64_t below_zero = is_signed ? greatest + 1 : 0;
    decimal.negative = false;
    if (!rp_decimal_to_unsigned(&decimal, &magnitude) ||
        magnitude > (negative ? below_zero : greatest)) {
        if (rp_has_range(at->meta))
            check_range(reader, json, at, false);
        else
            complain_of_range(reader, json, at, rp_format_signed((int64_t)(0 - below_zero)),
                              rp_format_unsigned(greatest));
        return;
    }
    check_range(reader, json, at,
                compare_exactly(negative, magnitude, at->meta->range[0]) >= 0 &&
                    compare_exactly(negative, magnitude, at->meta->range[1]) <= 0);
    store_integer(at, negative ? 0 - magnitude : magnitude);
}

// A bound is rounded as the value is, so that 0.1 lies in a range that ends at 0.1.
static void read_real(rp_value_reader *reader, const rp_json *json, const target *at) {
    rp_decimal decimal;
    if (!json->text || !rp_decimal_parse(json->text, json->size, &decimal)) {
        expected(reader, json, at, "a number");
        return;
    }
    const double *range = at->meta->range;
    float single;
    double wide;
    rp_fixed fixed;
    if (at->type->kind == RP_KIND_FLOAT && rp_decimal_to_float(&decimal, &single)) {
        check_range(reader, json, at, single >= (float)range[0] && single <= (float)range[1]);
        store(at, &single, sizeof single);
    } else if (at->type->kind == RP_KIND_DOUBLE && rp_decimal_to_double(&decimal, &wide)) {
        check_range(reader, json, at, wide >= range[0] && wide <= range[1]);
        store(at, &wide, sizeof wide);
    } else if (at->type->kind == RP_KIND_FIXED && rp_decimal_to_fixed(&decimal, &fixed)) {
        check_range(reader, json, at,
                    fixed.raw >= rp_fixed_from_double(range[0]).raw &&
                        fixed.raw <= rp_fixed_from_double(range[1]).raw);
        store(at, &fixed, sizeof fixed);
    } else {
        complain(reader, json->offset, at, "is out of range: %s does not fit in %s",
                 rp_json_describe(json).text, at->type->name);
    }
}

static void read_bool(rp_value_reader *reader, const rp_json *json, const target *at) {
    bool quoted = json->kind == RP_JSON_STRING;
    bool value = json->kind == RP_JSON_TRUE || (quoted && strcmp(json->text, "true") == 0);
    if (value || json->kind == RP_JSON_FALSE || (quoted && strcmp(json->text, "false") == 0))
        store(at, &value, sizeof value);
    else
        expected(reader, json, at, "true or false");
}

static void read_enum(rp_value_reader *reader, const rp_json *json, const target *at) {
    const rp_type *type = at->type;
    if (json->kind != RP_JSON_STRING) {
        complain(reader, json->offset, at, "must be a name such as \"%s\", not %s",
                 type->case_count ? type->cases[0].name : "", rp_json_describe(json).text);
        return;
    }
    for (size_t i = 0; i < type->case_count; i++) {
        if (strcmp(type->cases[i].name, json->text) == 0) {
            store(at, &type->cases[i].value, sizeof type->cases[i].value);
            return;
        }
    }
    rp_nearest nearest = {.wanted = json->text, .list_as = "it can be"};
    for (size_t i = 0; i < type->case_count && rp_json_listening(reader->document); i++)
        rp_nearest_offer(&nearest, type->cases[i].name);
    complain(reader, json->offset, at, "cannot be %s%s", rp_json_describe(json).text,
             rp_nearest_hint(&nearest));
}

static void read_actor(rp_value_reader *reader, const rp_json *json, const target *at) {
    rp_actor actor = {0, 0};
    if (json->kind == RP_JSON_NULL ||
        (json->kind == RP_JSON_STRING && reader->find_actor(reader->context, json->text, &actor))) {
        store(at, &actor, sizeof actor);
    } else if (json->kind == RP_JSON_STRING) {
        rp_nearest nearest = {.best = reader->suggest(reader->context, json->text)};
        complain(reader, json->offset, at, "refers to %s, but no actor has that id%s",
                 rp_json_describe(json).text, rp_nearest_hint(&nearest));
    } else {
        expected(reader, json, at, "an actor's id or null");
    }
}

static void read_value(rp_value_reader *reader, const rp_json *json, const target *at);

static void complain_of_field(rp_value_reader *reader, const rp_json *member, const target *at,
                              const rp_field *field) {
    if (field) {
        target inner = field_of(at, field);
        complain(reader, member->key_offset, &inner, "%s, so %s cannot give it",
                 field->state                          ? "belongs to the simulation"
                 : field->type->kind == RP_KIND_NATIVE ? "is native"
                                                       : "is transient",
                 reader->source);
        return;
    }
    rp_nearest nearest = {.wanted = member->key, .list_as = "it has"};
    phrase remark = {0};
    for (size_t i = 0; i < at->type->field_count && rp_json_listening(reader->document); i++) {
        field = &at->type->fields[i];
        if (reader->inspected && !rp_field_is_shown(field))
            continue;
        if (rp_field_is_authored(field))
            rp_nearest_offer(&nearest, field->name);
        else if (field->state && rp_type_field(field->type, member->key))
            extend(&remark, " that %s can give: it is inside \"state\"", reader->source);
    }
    complain(reader, member->key_offset, at, "has no field %s%s", rp_json_quote(member->key).text,
             remark.size ? remark.text : rp_nearest_hint(&nearest));
}

static void read_struct(rp_value_reader *reader, const rp_json *json, const target *at) {
    if (json->kind != RP_JSON_OBJECT) {
        expected(reader, json, at, at->type->field_count ? "an object" : "{}");
        return;
    }
    bool given[RP_MAX_FIELDS + 1] = {false};
    for (const rp_json *member = rp_json_first(json); member; member = rp_json_next(member)) {
        if (!at->outer && reader->ignored_key && strcmp(member->key, reader->ignored_key) == 0)
            continue;
        const rp_field *field = rp_type_field(at->type, member->key);
        if (field && reader->inspected && !rp_field_is_shown(field))
            field = NULL;
        if (!field || !rp_field_is_authored(field)) {
            complain_of_field(reader, member, at, field);
            continue;
        }
        target inner = field_of(at, field);
        if (given[field - at->type->fields])
            complain(reader, member->key_offset, &inner, "is given twice, once by a former name");
        given[field - at->type->fields] = true;
        read_value(reader, member, &inner);
    }
}

static void read_vector(rp_value_reader *reader, const rp_json *json, const target *at) {
    const rp_type *type = at->type;
    bool opaque = type == RP_TYPE(rp_color) && json->size == 3 && !rp_json_get(json, "a");
    if (json->kind == RP_JSON_OBJECT) {
        read_struct(reader, json, at);
    } else if (json->kind == RP_JSON_ARRAY && (opaque || json->size == type->field_count)) {
        const rp_field *field = type->fields;
        for (const rp_json *item = rp_json_first(json); item; item = rp_json_next(item)) {
            target inner = field_of(at, field++);
            read_value(reader, item, &inner);
        }
    } else {
        bool list = json->kind == RP_JSON_ARRAY;
        complain(reader, json->offset, at, "must be a list of %s%u numbers, not %s",
                 type == RP_TYPE(rp_color) || type == RP_TYPE(rp_quat) ? "3 or " : "",
                 (unsigned)type->field_count,
                 list ? rp_format_unsigned(json->size).text : rp_json_describe(json).text);
    }
    if (opaque && at->bytes)
        memcpy(at->bytes + offsetof(rp_color, a), &(float){1}, sizeof(float));
}

static void read_rotation(rp_value_reader *reader, const rp_json *json, const target *at) {
    if (!rp_value_is_euler(json)) {
        read_vector(reader, json, at);
        return;
    }
    rp_vec3 degrees = {0, 0, 0};
    target angles = *at;
    angles.type = RP_TYPE(rp_vec3);
    angles.bytes = (char *)&degrees;
    read_vector(reader, json, &angles);
    if (!isfinite(degrees.x) || !isfinite(degrees.y) || !isfinite(degrees.z))
        complain(reader, json->offset, at, "must have finite angles");
    if (at->bytes) {
        rp_quat rotation = rp_quat_from_euler(degrees);
        store(at, &rotation, sizeof rotation);
    }
}

static void read_elements(rp_value_reader *reader, const rp_json *json, const target *at) {
    if (json->kind != RP_JSON_ARRAY) {
        expected(reader, json, at, "a list");
        return;
    }
    bool list = at->type->kind == RP_KIND_LIST;
    if (json->size > at->type->capacity || (!list && json->size < at->type->capacity))
        complain(reader, json->offset, at, "must have %s %u item%s, not %u",
                 list ? "at most" : "exactly", (unsigned)at->type->capacity,
                 rp_plural(at->type->capacity), (unsigned)json->size);
    if (list) {
        make_blank(reader, at, false);
        uint32_t count =
            json->size < at->type->capacity ? json->size : (uint32_t)at->type->capacity;
        store(at, &count, sizeof count);
    }
    size_t index = 0;
    for (const rp_json *item = rp_json_first(json); item && index < at->type->capacity;
         item = rp_json_next(item)) {
        target inner = element_of(at, index++);
        if (list)
            make_blank(reader, &inner, true);
        read_value(reader, item, &inner);
    }
}

static void read_optional(rp_value_reader *reader, const rp_json *json, const target *at) {
    target inner = element_of(at, 0);
    bool has_value = json->kind != RP_JSON_NULL;
    if (at->bytes && !(has_value && *at->bytes))
        make_blank(reader, &inner, has_value);
    store(at, &has_value, sizeof has_value);
    if (has_value)
        read_value(reader, json, &inner);
}

static void read_text(rp_value_reader *reader, const rp_json *json, const target *at) {
    if (json->kind == RP_JSON_STRING || json->kind == RP_JSON_NULL)
        store_text(reader, at, json->text);
    else
        expected(reader, json, at, "text in quotes");
}

static void read_value(rp_value_reader *reader, const rp_json *json, const target *at) {
    static void (*const readers[])(rp_value_reader *, const rp_json *, const target *) = {
        [RP_KIND_BOOL] = read_bool,        [RP_KIND_SIGNED] = read_integer,
        [RP_KIND_UNSIGNED] = read_integer, [RP_KIND_FLOAT] = read_real,
        [RP_KIND_DOUBLE] = read_real,      [RP_KIND_FIXED] = read_real,
        [RP_KIND_ENUM] = read_enum,        [RP_KIND_ACTOR] = read_actor,
        [RP_KIND_STRING] = read_text,      [RP_KIND_ASSET] = read_text,
        [RP_KIND_VECTOR] = read_vector,    [RP_KIND_STRUCT] = read_struct,
        [RP_KIND_ARRAY] = read_elements,   [RP_KIND_LIST] = read_elements,
        [RP_KIND_OPTIONAL] = read_optional};
    if (at->type->kind == RP_KIND_NATIVE)
        complain(reader, json->offset, at, "is native, so %s cannot give it", reader->source);
    else if (at->type == RP_TYPE(rp_quat))
        read_rotation(reader, json, at);
    else
        readers[at->type->kind](reader, json, at);
}

void rp_value_read(rp_value_reader *reader, const rp_json *json, const rp_type *type, void *value) {
    static const rp_meta none = {0};
    read_value(reader, json, &(target){.meta = &none, .type = type, .bytes = value});
}

void rp_value_read_field(rp_value_reader *reader, const rp_json *json, const rp_field *field,
                         void *value) {
    const target whole = {0};
    read_value(reader, json,
               &(target){&whole, field, &field->meta, NOT_AN_ELEMENT, field->type, value});
}
