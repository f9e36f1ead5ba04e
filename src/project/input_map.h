// The "input" of reprise.json: which controls give which input field, for each local player.
// It names fields by their paths, so it holds for any build of the game.
#ifndef REPRISE_PROJECT_INPUT_MAP_H
#define REPRISE_PROJECT_INPUT_MAP_H

#include "content/json/json.h"

#include <reprise/schema.h>

typedef struct rp_input_term {
    int control;
    bool negative;
} rp_input_term;

typedef struct rp_input_binding {
    uint32_t player;
    const char *path;
    const char *place; // As file:line:column.
    rp_input_term *terms;
    size_t term_count;
} rp_input_binding;

// All-zero is an empty map.
typedef struct rp_input_map {
    rp_input_binding *bindings;
    size_t count;
    uint32_t players;
} rp_input_map;

// Mistakes become the document's complaints.
void rp_input_map_read(rp_input_map *map, rp_arena *arena, rp_json_document *document,
                       const rp_json *value);

// Whether controls can give a field of this type.
bool rp_input_can_bind(const rp_type *type);

#endif
