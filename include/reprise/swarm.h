// Swarms: populations with one schema, stored as one array per field. Rows are not actors.
#ifndef REPRISE_SWARM_H
#define REPRISE_SWARM_H

#include <reprise/detail/access.h>
#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// What a declaration with RP_STORAGE_SWARM has beside the type of a row.
typedef struct rp_swarm_rules {
    uint32_t capacity;
    const rp_term *uses; ///< What its update reads and writes beside its own rows.
    /// The name of an rp_vec2 or rp_vec3 field. It puts the rows into the spatial index.
    const char *position;
    const char *radius_field; ///< The name of a float field. If it is null, all have `radius`.
    float radius;
    uint32_t layer;
} rp_swarm_rules;

RP_END_DECLARATIONS

#endif
