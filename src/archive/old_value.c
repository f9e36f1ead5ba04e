// What a `migrate` hook can ask of a stored value.
#include "archive/values.h"

#include "world/load.h"

#include <stdlib.h>

// A part of the value. The counter of a list or an optional is a node of its own.
typedef struct part {
    rp_stored *node;
    const char *packed;
    rp_stored counter;
    rp_stored *counted;
} part;

static bool is_word(const char *path, size_t length, const char *word) {
    return strlen(word) == length && !memcmp(path, word, length);
}

static bool enter_element(const rp_old_value *old, part *at, unsigned long index) {
    if (!at->node->capacity || index >= rp_stored_count(old->unpacker, at->node, at->packed))
        return false;
    at->node = at->node->children;
    at->packed += at->node->offset + index * at->node->size;
    return true;
}

static bool enter_field(const rp_old_value *old, part *at, const char *name, size_t length) {
    rp_stored *node = at->node;
    bool list = node->kind == RP_KIND_LIST;
    if (list || node->kind == RP_KIND_OPTIONAL) {
        if (!is_word(name, length, list ? "count" : "has_value"))
            return list ? is_word(name, length, "items") && name[length] == '['
                        : is_word(name, length, "value") && enter_element(old, at, 0);
        at->counter = (rp_stored){.kind = RP_KIND_UNSIGNED, .size = rp_counter_bytes(node->kind)};
        at->node = &at->counter;
        at->counted = node;
        return true;
    }
    for (uint32_t i = 0; rp_has_fields(node->kind) && i < node->child_count; i++) {
        if (is_word(name, length, node->children[i].name)) {
            at->node = &node->children[i];
            at->packed += at->node->offset;
            return true;
        }
    }
    return false;
}

static bool find(const rp_old_value *old, const char *path, part *at) {
    *at = (part){.node = &old->type->root, .packed = old->packed};
    while (path && *path) {
        char *end;
        size_t length = strcspn(path, ".[");
        if (*path == '[') {
            unsigned long index = strtoul(path + 1, &end, 10);
            if (end == path + 1 || *end != ']' || !enter_element(old, at, index))
                return false;
            length = (size_t)(end + 1 - path);
        } else if (!enter_field(old, at, path, length)) {
            return false;
        }
        path += length + (path[length] == '.');
    }
    return path != NULL;
}

static bool open_part(const rp_old_value *old, const char *path, bool (*fits)(rp_kind),
                      const char *noun, part *at) {
    bool found = find(old, path, at);
    if (found && fits(at->node->kind))
        return (at->counted ? at->counted : at->node)->consulted = true;
    return rp_reader_fail(&old->unpacker->in, found ? RP_WRONG_TYPE : RP_UNKNOWN_FIELD,
                          "%s.migrate reads \"%.128s\", which %s%s in this value of version %u",
                          old->type->info->descriptor->name, path ? path : "",
                          found ? "is not " : "is missing", found ? noun : "",
                          (unsigned)old->type->version);
}

uint32_t rp_old_version(const rp_old_value *old) {
    return old->type->version;
}

bool rp_old_has(const rp_old_value *old, const char *path) {
    part at;
    return find(old, path, &at);
}

rp_kind rp_old_kind(const rp_old_value *old, const char *path) {
    part at;
    return find(old, path, &at) ? at.node->kind : 0;
}

const rp_component *rp_old_type(const rp_old_value *old) {
    return old->type->info->descriptor;
}

rp_world *rp_old_world(const rp_old_value *old) {
    return old->unpacker->world;
}

static rp_any_number number_at(const rp_old_value *old, const char *path) {
    part at;
    return open_part(old, path, rp_is_numeric, "a number", &at)
               ? rp_stored_number(at.node, at.packed)
               : (rp_any_number){0};
}

int64_t rp_old_integer(const rp_old_value *old, const char *path) {
    rp_any_number number = number_at(old, path);
    int64_t integer;
    // An unsigned one keeps its bits.
    bool is_signed = !number.is_integer || number.is_negative;
    rp_store_number(number, is_signed ? RP_KIND_SIGNED : RP_KIND_UNSIGNED, sizeof integer,
                    (char *)&integer);
    return integer;
}

double rp_old_number(const rp_old_value *old, const char *path) {
    return number_at(old, path).real;
}

static bool has_text(rp_kind kind) {
    return rp_is_textual(kind) || kind == RP_KIND_ENUM;
}

const char *rp_old_text(const rp_old_value *old, const char *path) {
    part at;
    rp_string string;
    if (!open_part(old, path, has_text, "a string or an enum", &at))
        return "";
    if (at.node->kind == RP_KIND_ENUM)
        return rp_stored_case(at.node, at.packed) ? rp_stored_case(at.node, at.packed) : "";
    memcpy(&string, at.packed, sizeof string);
    return rp_string_text(old->unpacker->world, string);
}

static bool is_actor(rp_kind kind) {
    return kind == RP_KIND_ACTOR;
}

rp_actor rp_old_actor(const rp_old_value *old, const char *path) {
    part at;
    uint64_t key;
    if (!open_part(old, path, is_actor, "an actor", &at))
        return RP_NULL_ACTOR;
    memcpy(&key, at.packed, sizeof key);
    return rp_unpack_actor(old->unpacker, key);
}

rp_string rp_old_intern(const rp_old_value *old, const char *text) {
    rp_string string;
    if (rp_world_intern(old->unpacker->world, text, &string))
        rp_reader_out_of_memory(&old->unpacker->in);
    return string;
}
