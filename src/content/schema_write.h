// A JSON Schema (draft 7) for the scenes and prefabs of a game.
#ifndef REPRISE_CONTENT_SCHEMA_WRITE_H
#define REPRISE_CONTENT_SCHEMA_WRITE_H

#include "content/value.h"
#include "schema/shape.h"

// Writes the schema for the world's game as one value. The world only supplies default texts.
void rp_schema_write(rp_json_writer *json, const rp_world *world);

// A place for a value in a file.
typedef struct rp_schema_place {
    const rp_type *type;
    const rp_meta *meta;    // Gives the range. May be null.
    const char *initial;    // The default, or null if it is not known.
    const char *switch_key; // A further key of a struct, which takes a bool. May be null.
    bool nullable;
} rp_schema_place;

// Writes the keywords that the value must meet, into an object that the caller has opened.
void rp_schema_write_value(const rp_value_writer *writer, rp_schema_place place);

// Writes "type" with these names, of which the second may be null.
void rp_schema_put_types(rp_json_writer *json, const char *first, const char *second,
                         bool nullable);

static inline void rp_schema_open(rp_json_writer *json, const char *key) {
    rp_json_put_key(json, key);
    rp_json_open(json, '{', false);
}

// Ends "properties", and refuses all other keys.
static inline void rp_schema_close_properties(rp_json_writer *json) {
    rp_json_close(json, '}');
    rp_json_add_literal(json, "additionalProperties", "false");
}

// As rp_names_next, but it passes over repeats and the present `name`.
bool rp_schema_next_former(const char **was, const char *name, rp_former_name *former);

// Marks the schema of `key` as deprecated, unless that is the present `name`.
void rp_schema_put_renaming(rp_json_writer *json, const char *key, const char *name);

#endif
