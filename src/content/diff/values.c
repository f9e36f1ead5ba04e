// Comparing values as the hash sees them, and writing them as text.
// Two values that differ never get the same text.
#include "content/diff/diff.h"

#include "content/json/number.h"
#include "schema/parts.h"
#include "world/text.h"

#include <inttypes.h>
#include <stdio.h>

enum { VALUE_BYTES = sizeof((rp_difference *)NULL)->values[0], CONTEXT_BYTES = 16 };

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static void copy_text(char *to, size_t capacity, const char *text) {
    size_t length = strlen(text);
    bool cut = length >= capacity;
    if (cut)
        for (length = capacity - sizeof "..."; length && continues_character(text[length]);)
            length--;
    snprintf(to, capacity, "%.*s%s", (int)length, text, cut ? "..." : "");
}

static const char *id_at(const rp_world *world, const rp_place *place, rp_actor_text *room) {
    if (place->subject != RP_SUBJECT_ACTOR)
        return rp_actor_id(world, rp_actor_of_key(world, place->actor_key), room);
    bool lives = place->index < world->state.tile_count * 64 &&
                 rp_engine_has(world, RP_STAMPS, place->index);
    return lives ? rp_actor_id(world, rp_actor_in(world, place->index), room) : "";
}

// Counts a difference at the current place. Returns its record for the values to be written to, or
// null if there is no room for it.
static rp_difference *add_difference(rp_differ *differ, const char *field) {
    if (differ->count++ >= differ->options.capacity)
        return NULL;
    const rp_place *place = &differ->place;
    rp_difference *added = &differ->options.differences[differ->count - 1];
    *added = (rp_difference){.tick = differ->worlds[0]->state.tick.number,
                             .subject = place->subject,
                             .index = place->index};
    rp_actor_text room;
    for (int side = 0; side < 2 && !*added->actor; side++)
        copy_text(added->actor, sizeof added->actor, id_at(differ->worlds[side], place, &room));
    copy_text(added->component, sizeof added->component, place->component ? place->component : "");
    copy_text(added->field, sizeof added->field, field);
    return added;
}

// Quotes as much as fits of the bytes from `from` on. Tags are separated by zero bytes.
static void quote(char *text, const char *bytes, size_t length, size_t from) {
    size_t size = (size_t)snprintf(text, VALUE_BYTES, "%s\"", from ? "..." : "");
    for (; from < length && size < VALUE_BYTES - (continues_character(bytes[from]) ? 9 : 12);
         from++) {
        unsigned char byte = (unsigned char)bytes[from];
        if (byte < ' ' || byte == 0x7F)
            size += (size_t)snprintf(text + size, VALUE_BYTES - size, "\\x%02x", byte);
        else
            size += (size_t)snprintf(text + size, VALUE_BYTES - size, "%s%c",
                                     byte == '"' || byte == '\\' ? "\\" : "", byte);
    }
    snprintf(text + size, VALUE_BYTES - size, "\"%s", from < length ? "..." : "");
}

// Long strings are shown from a little before the first byte that differs.
static void write_strings(const rp_differ *differ, rp_difference *to, const uint64_t hashes[2]) {
    size_t lengths[2], same = 0;
    const char *bytes[2] = {rp_string_bytes(differ->worlds[0], hashes[0], &lengths[0]),
                            rp_string_bytes(differ->worlds[1], hashes[1], &lengths[1])};
    while (same < lengths[0] && same < lengths[1] && bytes[0][same] == bytes[1][same])
        same++;
    size_t from = same > 2 * (size_t)CONTEXT_BYTES ? same - CONTEXT_BYTES : 0;
    while (from < same && continues_character(bytes[0][from]))
        from++;
    for (int side = 0; side < 2; side++) {
        if (hashes[side] && !lengths[side])
            snprintf(to->values[side], VALUE_BYTES, "unknown string %016" PRIx64, hashes[side]);
        else
            quote(to->values[side], bytes[side], lengths[side], from);
    }
}

static void write_actor(const rp_world *world, char *text, rp_actor actor, bool with_handle) {
    rp_actor_text room, handle = rp_actor_format(actor);
    const char *id = rp_actor_id(world, actor, &room);
    if (*id) {
        copy_text(text, VALUE_BYTES - 32, id);
        if (with_handle)
            snprintf(text + strlen(text), 32, " (%.24s)", handle.text);
    } else if (rp_actor_is_null(actor)) {
        snprintf(text, VALUE_BYTES, "null");
    } else if (actor.index & RP_PROVISIONAL_BIT) {
        snprintf(text, VALUE_BYTES, "provisional");
        if (with_handle)
            snprintf(text, VALUE_BYTES, "provisional (%016" PRIx64 ")",
                     rp_canonical_actor(actor, world->state.tag));
    } else if (rp_canonical_actor(actor, world->state.tag) == UINT64_MAX) {
        snprintf(text, VALUE_BYTES, "of another world");
    } else {
        snprintf(text, VALUE_BYTES, "%s (%s)", rp_alive(world, actor) ? "no id" : "dead",
                 handle.text);
    }
}

static void write_actors(const rp_differ *differ, rp_difference *to, const rp_actor actors[2]) {
    for (int side = 0; side < 2; side++)
        write_actor(differ->worlds[side], to->values[side], actors[side], false);
    if (!strcmp(to->values[0], to->values[1]) && !rp_actor_equal(actors[0], actors[1]))
        for (int side = 0; side < 2; side++)
            write_actor(differ->worlds[side], to->values[side], actors[side], true);
}

static void write_number(char *text, const rp_shape *leaf, const char *value) {
    rp_leaf_number number = rp_leaf_number_of(leaf, value);
    rp_kind kind = leaf->type->kind;
    rp_number_text digits = kind == RP_KIND_FLOAT      ? rp_format_float(number.single)
                            : kind == RP_KIND_DOUBLE   ? rp_format_double(number.wide)
                            : kind == RP_KIND_FIXED    ? rp_format_fixed(number.fixed)
                            : kind == RP_KIND_UNSIGNED ? rp_format_unsigned(number.bits)
                                                       : rp_format_signed(number.integer);
    const char *name = digits.text;
    if (kind == RP_KIND_BOOL && number.bits <= 1)
        name = number.bits ? "true" : "false";
    for (size_t i = kind == RP_KIND_ENUM ? leaf->type->case_count : 0; i-- > 0;)
        if (leaf->type->cases[i].value == number.integer)
            name = leaf->type->cases[i].name;
    copy_text(text, VALUE_BYTES, name);
}

static void write_leaves(const rp_differ *differ, rp_difference *to, const rp_shape *leaf,
                         const char *first, const char *second) {
    if (leaf->holds & RP_HOLDS_ACTOR) {
        rp_actor actors[2];
        memcpy(&actors[0], first, sizeof *actors);
        memcpy(&actors[1], second, sizeof *actors);
        write_actors(differ, to, actors);
    } else if (leaf->holds & RP_HOLDS_STRING) {
        uint64_t hashes[2];
        memcpy(&hashes[0], first, sizeof *hashes);
        memcpy(&hashes[1], second, sizeof *hashes);
        write_strings(differ, to, hashes);
    } else {
        write_number(to->values[0], leaf, first);
        write_number(to->values[1], leaf, second);
    }
}

bool rp_differ_names(rp_differ *differ, const char *field, const char *first, const char *second) {
    if (!strcmp(first, second))
        return false;
    rp_difference *added = add_difference(differ, field);
    if (added) {
        copy_text(added->values[0], VALUE_BYTES, first);
        copy_text(added->values[1], VALUE_BYTES, second);
    }
    return true;
}

bool rp_differ_flags(rp_differ *differ, const char *field, bool first, bool second) {
    return first != second &&
           rp_differ_names(differ, field, first ? "true" : "false", second ? "true" : "false");
}

bool rp_differ_numbers(rp_differ *differ, const char *field, uint64_t first, uint64_t second) {
    return first != second && rp_differ_names(differ, field, rp_format_unsigned(first).text,
                                              rp_format_unsigned(second).text);
}

bool rp_differ_strings(rp_differ *differ, const char *field, uint64_t first, uint64_t second) {
    rp_difference *added = first != second ? add_difference(differ, field) : NULL;
    if (added)
        write_strings(differ, added, (const uint64_t[]){first, second});
    return first != second;
}

static bool actors_differ(const rp_differ *differ, rp_actor first, rp_actor second) {
    return rp_canonical_actor(first, differ->worlds[0]->state.tag) !=
           rp_canonical_actor(second, differ->worlds[1]->state.tag);
}

bool rp_differ_actors(rp_differ *differ, const char *field, rp_actor first, rp_actor second) {
    bool different = actors_differ(differ, first, second);
    rp_difference *added = different ? add_difference(differ, field) : NULL;
    if (added)
        write_actors(differ, added, (const rp_actor[]){first, second});
    return different;
}

typedef struct walk {
    rp_differ *differ;
    const char *prefix;
    const rp_shape *root;
    const char *values[2];
    bool bytes_decide; // Equal bytes are equal handles too.
} walk;

static void add_leaves(const walk *walking, size_t offset, const rp_shape *leaf, const char *first,
                       const char *second) {
    rp_differ *differ = walking->differ;
    if (differ->count >= differ->options.capacity) {
        differ->count++;
        return;
    }
    char path[256];
    copy_text(path, sizeof path, walking->prefix ? walking->prefix : "");
    rp_append_path(walking->root, offset, NULL, path, sizeof path);
    write_leaves(differ, add_difference(differ, *path ? path : "(value)"), leaf, first, second);
}

void rp_differ_add_leaf(rp_differ *differ, const rp_shape *root, size_t offset,
                        const rp_shape *leaf, const char *value) {
    walk walking = {
        .differ = differ, .prefix = root->field ? root->field->name : NULL, .root = root};
    add_leaves(&walking, offset, leaf, value, value);
}

static bool leaves_differ(const rp_differ *differ, const rp_shape *leaf, const char *first,
                          const char *second) {
    if (leaf->type->kind != RP_KIND_ACTOR)
        return !rp_shape_equal(leaf, first, second);
    rp_actor actors[2];
    memcpy(&actors[0], first, sizeof *actors);
    memcpy(&actors[1], second, sizeof *actors);
    return actors_differ(differ, actors[0], actors[1]);
}

// Returns how many elements both have.
static uint32_t compare_counts(const walk *walking, const rp_shape *shape, size_t offset) {
    static const rp_shape count = {.type = RP_TYPE(uint32_t), .size = sizeof(uint32_t)};
    static const rp_shape flag = {.type = RP_TYPE(bool), .size = sizeof(bool)};
    const char *first = walking->values[0] + offset, *second = walking->values[1] + offset;
    uint32_t counts[2] = {rp_shape_count(shape, first), rp_shape_count(shape, second)};
    if (shape->type->kind == RP_KIND_LIST && memcmp(first, second, count.size) != 0)
        add_leaves(walking, offset, &count, first, second);
    if (shape->type->kind == RP_KIND_OPTIONAL && counts[0] != counts[1])
        add_leaves(walking, offset, &flag, first, second);
    return counts[0] < counts[1] ? counts[0] : counts[1];
}

static void compare(const walk *walking, const rp_shape *shape, size_t offset) {
    const char *first = walking->values[0] + offset, *second = walking->values[1] + offset;
    if (!(shape->uses & RP_IN_HASH) && !walking->differ->options.unhashed)
        return;
    if ((walking->bytes_decide || !(shape->holds & RP_HOLDS_ACTOR)) &&
        !memcmp(first, second, shape->size))
        return;
    if (!shape->child_count) {
        if (leaves_differ(walking->differ, shape, first, second))
            add_leaves(walking, offset, shape, first, second);
    } else if (shape->type->element) {
        const rp_shape *element = shape->children;
        for (size_t i = 0, count = compare_counts(walking, shape, offset); i < count; i++)
            compare(walking, element, offset + element->offset + i * element->size);
    } else {
        for (uint32_t i = 0; i < shape->child_count; i++)
            compare(walking, &shape->children[i], offset + shape->children[i].offset);
    }
}

void rp_differ_values(rp_differ *differ, const char *prefix, const rp_shape *shape,
                      const char *first, const char *second) {
    bool same_tag = differ->worlds[0]->state.tag == differ->worlds[1]->state.tag;
    if (shape->size)
        compare(&(walk){differ, prefix, shape, {first, second}, same_tag}, shape, 0);
}
