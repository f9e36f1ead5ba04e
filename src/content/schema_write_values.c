// The schema of one value. It accepts all that value_read.c does. Alternative forms are a list of
// types and never an "anyOf", so that an editor names the wrong part and not the whole value.
#include "content/schema_write.h"

#include "content/json/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// A default is there to be read in a tooltip, and a resource can hold a gigabyte.
enum { MOST_DEFAULT_BYTES = 1024 };

#define DECIMAL "([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?"
#define WHOLE_PATTERN "^\\s*[-+]?([0-9]+(\\.0*)?|\\.0+|[0-9]*\\.?[0-9]*[eE][-+]?[0-9]+)\\s*$"
#define FINITE_PATTERN "^\\s*[-+]?" DECIMAL "\\s*$"
#define REAL_PATTERN "^\\s*[-+]?(" DECIMAL "|[Nn][Aa][Nn]|[Ii][Nn][Ff]([Ii][Nn][Ii][Tt][Yy])?)\\s*$"

void rp_schema_put_types(rp_json_writer *json, const char *first, const char *second,
                         bool nullable) {
    rp_json_add_open(json, "type", '[');
    rp_json_put_string(json, first);
    if (second)
        rp_json_put_string(json, second);
    if (nullable)
        rp_json_put_string(json, "null");
    rp_json_close(json, ']');
}

static void write_integer(rp_json_writer *json, rp_schema_place place) {
    bool is_signed = place.type->kind == RP_KIND_SIGNED, ranged = rp_has_range(place.meta);
    uint64_t greatest = UINT64_MAX >> (64 - 8 * place.type->size + is_signed);
    int64_t least = is_signed ? -(int64_t)greatest - 1 : 0;
    rp_number_text low = rp_format_signed(least), high = rp_format_unsigned(greatest);
    if (ranged && place.meta->range[0] > (double)least && isfinite(place.meta->range[0]))
        low = rp_format_double(place.meta->range[0]);
    if (ranged && place.meta->range[1] < (double)greatest && isfinite(place.meta->range[1]))
        high = rp_format_double(place.meta->range[1]);
    rp_schema_put_types(json, "integer", "string", place.nullable);
    rp_json_add_string(json, "pattern", WHOLE_PATTERN);
    rp_json_add_literal(json, "minimum", low.text);
    rp_json_add_literal(json, "maximum", high.text);
}

// The loader rounds a bound to the field's type, so a file may hold it as declared or as rounded.
// This writes whichever of the two lies further out.
static void put_bound(rp_json_writer *json, rp_kind kind, double bound, bool upper) {
    if (!isfinite(bound))
        return;
    rp_number_text text = kind == RP_KIND_FLOAT   ? rp_format_float((float)bound)
                          : kind == RP_KIND_FIXED ? rp_format_fixed(rp_fixed_from_double(bound))
                                                  : rp_format_double(bound);
    rp_decimal decimal;
    double rounded;
    if (rp_decimal_parse(text.text, strlen(text.text), &decimal) &&
        rp_decimal_to_double(&decimal, &rounded) && isfinite(rounded) && (rounded > bound) == upper)
        bound = rounded;
    rp_json_add_literal(json, upper ? "maximum" : "minimum", rp_format_double(bound).text);
}

static void write_real(rp_json_writer *json, rp_schema_place place) {
    rp_kind kind = place.type->kind;
    rp_schema_put_types(json, "number", "string", place.nullable);
    rp_json_add_string(json, "pattern", kind == RP_KIND_FIXED ? FINITE_PATTERN : REAL_PATTERN);
    if (rp_has_range(place.meta)) {
        put_bound(json, kind, place.meta->range[0], false);
        put_bound(json, kind, place.meta->range[1], true);
    }
}

static void write_enum(rp_json_writer *json, rp_schema_place place) {
    rp_json_add_open(json, "enum", '[');
    for (size_t i = 0; i < place.type->case_count; i++)
        rp_json_put_string(json, place.type->cases[i].name);
    if (place.nullable)
        rp_json_put_literal(json, "null");
    rp_json_close(json, ']');
}

static void put_description(rp_json_writer *json, const rp_field *field) {
    const rp_meta *meta = &field->meta;
    char range[128] = "", text[2048];
    if (rp_has_range(meta))
        snprintf(range, sizeof range, ", from %s to %s", rp_format_double(meta->range[0]).text,
                 rp_format_double(meta->range[1]).text);
    snprintf(text, sizeof text, "%s%s%s%s%s%s", meta->tooltip ? meta->tooltip : "",
             meta->tooltip ? "\n" : "", field->type->name ? field->type->name : "value", range,
             meta->unit ? ", in " : "", meta->unit ? meta->unit : "");
    if (meta->label)
        rp_json_add_string(json, "title", meta->label);
    rp_json_add_string(json, "description", text);
}

bool rp_schema_next_former(const char **was, const char *name, rp_former_name *former) {
    while (rp_names_next(was, former))
        if (strcmp(former->text, name) != 0 && !rp_names_include(*was, former->text))
            return true;
    return false;
}

void rp_schema_put_renaming(rp_json_writer *json, const char *key, const char *name) {
    if (strcmp(key, name) == 0)
        return;
    char message[256];
    snprintf(message, sizeof message, "This is now called \"%s\".", name);
    rp_json_add_literal(json, "deprecated", "true");
    rp_json_add_string(json, "deprecationMessage", message);
}

static void write_field(const rp_value_writer *writer, rp_schema_place outer, const rp_field *field,
                        const char *key) {
    rp_json_writer *json = writer->json;
    rp_schema_place place = {.type = field->type,
                             .meta = outer.type->kind == RP_KIND_VECTOR ? outer.meta : &field->meta,
                             .initial = outer.initial ? outer.initial + field->offset : NULL};
    rp_schema_open(json, key);
    put_description(json, field);
    rp_schema_put_renaming(json, key, field->name);
    if (place.initial && place.type->kind != RP_KIND_STRUCT &&
        place.type->size <= MOST_DEFAULT_BYTES) {
        rp_json_put_key(json, "default");
        rp_value_write(writer, place.type, place.initial, NULL);
    }
    rp_schema_write_value(writer, place);
    rp_json_close(json, '}');
}

static void write_former_names(const rp_value_writer *writer, rp_schema_place outer,
                               const rp_field *field) {
    rp_former_name former;
    for (const char *was = field->meta.was; rp_schema_next_former(&was, field->name, &former);)
        write_field(writer, outer, field, former.text);
}

static void write_properties(const rp_value_writer *writer, rp_schema_place place) {
    rp_json_writer *json = writer->json;
    rp_schema_open(json, "properties");
    for (size_t i = 0; i < place.type->field_count; i++) {
        const rp_field *field = &place.type->fields[i];
        if (rp_field_is_authored(field)) {
            write_field(writer, place, field, field->name);
            write_former_names(writer, place, field);
        }
    }
    if (place.switch_key) {
        const rp_field as_field = {place.switch_key, RP_TYPE(bool),
                                   .meta.tooltip = "Whether the component is switched on."};
        place.initial = (const char *)&(const bool){true};
        write_field(writer, place, &as_field, as_field.name);
    }
    rp_schema_close_properties(json);
}

static void write_items(const rp_value_writer *writer, rp_schema_place item, size_t least,
                        size_t most) {
    rp_json_add_literal(writer->json, "minItems", rp_format_unsigned(least).text);
    rp_json_add_literal(writer->json, "maxItems", rp_format_unsigned(most).text);
    rp_schema_open(writer->json, "items");
    rp_schema_write_value(writer, item);
    rp_json_close(writer->json, '}');
}

static void write_vector(const rp_value_writer *writer, rp_schema_place place) {
    const rp_type *type = place.type;
    bool may_be_three = type == RP_TYPE(rp_color) || type == RP_TYPE(rp_quat);
    rp_schema_put_types(writer->json, "array", "object", place.nullable);
    write_items(writer, (rp_schema_place){.type = type->fields[0].type, .meta = place.meta},
                may_be_three ? 3 : type->field_count, type->field_count);
    place.initial = NULL;
    write_properties(writer, place);
}

void rp_schema_write_value(const rp_value_writer *writer, rp_schema_place place) {
    rp_json_writer *json = writer->json;
    const rp_type *type = place.type;
    rp_schema_place element = {.type = type->element, .meta = place.meta};
    switch (type->kind) {
    case RP_KIND_BOOL:
        rp_schema_put_types(json, "boolean", "string", place.nullable);
        rp_json_add_string(json, "pattern", "^(true|false)$");
        break;
    case RP_KIND_SIGNED:
    case RP_KIND_UNSIGNED:
        write_integer(json, place);
        break;
    case RP_KIND_FLOAT:
    case RP_KIND_DOUBLE:
    case RP_KIND_FIXED:
        write_real(json, place);
        break;
    case RP_KIND_ENUM:
        write_enum(json, place);
        break;
    case RP_KIND_ACTOR:
    case RP_KIND_STRING:
    case RP_KIND_ASSET:
        rp_schema_put_types(json, "string", NULL, true);
        break;
    case RP_KIND_VECTOR:
        write_vector(writer, place);
        break;
    case RP_KIND_STRUCT:
        rp_schema_put_types(json, "object", NULL, place.nullable);
        write_properties(writer, place);
        break;
    case RP_KIND_ARRAY:
    case RP_KIND_LIST:
        rp_schema_put_types(json, "array", NULL, place.nullable);
        write_items(writer, element, type->kind == RP_KIND_ARRAY ? type->capacity : 0,
                    type->capacity);
        break;
    case RP_KIND_OPTIONAL:
        element.nullable = true;
        rp_schema_write_value(writer, element);
        break;
    case RP_KIND_NATIVE:
        rp_json_add_literal(json, "not", place.nullable ? "{\"not\": {\"type\": \"null\"}}" : "{}");
        break;
    }
}
