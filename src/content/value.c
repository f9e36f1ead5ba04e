// Questions about the authored part of a value that need no reader or writer.
#include "content/value.h"

#include <stdlib.h>
#include <string.h>

static const rp_json *item_at(const rp_json *list, size_t index) {
    const rp_json *item = rp_json_first(list);
    for (; item && index; index--)
        item = rp_json_next(item);
    return item;
}

static const rp_json *member_for(const rp_json *json, const rp_type *type, const rp_field *field) {
    if (json->kind == RP_JSON_ARRAY)
        return item_at(json, (size_t)(field - type->fields));
    const rp_json *member = rp_json_first(json);
    while (member && rp_type_field(type, member->key) != field)
        member = rp_json_next(member);
    return member;
}

const rp_json *rp_value_part(const rp_json *json, const rp_type *type, size_t index) {
    return type->element ? item_at(json, index) : member_for(json, type, &type->fields[index]);
}

bool rp_value_gives(const rp_json *json, const rp_type *type, const char *path) {
    if (!json || !*path)
        return json != NULL;
    if (*path == '[') {
        char *end;
        size_t index = strtoul(path + 1, &end, 10);
        return type->element && end > path + 1 && *end == ']' &&
               rp_value_gives(item_at(json, index), type->element, end + 1);
    }
    path += *path == '.';
    char name[128] = "";
    size_t length = strcspn(path, ".[");
    if (length >= sizeof name)
        return false;
    memcpy(name, path, length);
    const char *rest = path + length;
    if (type->kind == RP_KIND_LIST)
        return (strcmp(name, "items") == 0 || strcmp(name, "count") == 0) &&
               rp_value_gives(json, type, rest);
    if (type->kind == RP_KIND_OPTIONAL && strcmp(name, "value") == 0)
        return json->kind != RP_JSON_NULL && rp_value_gives(json, type->element, rest);
    if (type->kind == RP_KIND_OPTIONAL)
        return strcmp(name, "has_value") == 0 && !*rest;
    const rp_field *field = type->field_count ? rp_type_field(type, name) : NULL;
    return field && rp_value_gives(member_for(json, type, field), field->type, rest);
}
