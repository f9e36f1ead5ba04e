// What scripts need of the built-in predicates, to report a mistake at its line.
#ifndef REPRISE_WORLD_PREDICATES_H
#define REPRISE_WORLD_PREDICATES_H

#include "world/fields.h"

// Finds the path that rp_all_within would search in one of the game's types, or gives a message.
bool rp_bind_numbers(const rp_world *world, const rp_component *type, const char *path,
                     rp_accessor *field, rp_error *error);

#endif
