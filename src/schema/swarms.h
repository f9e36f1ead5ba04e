// What a game knows about one of its swarms.
#ifndef REPRISE_SCHEMA_SWARMS_H
#define REPRISE_SCHEMA_SWARMS_H

#include "schema/registry.h"

// A top-level field, as the value of a column of its own.
typedef struct rp_swarm_field {
    rp_shape shape; // Its offset is zero.
    rp_layout layout;
    uint32_t offset; // Within a row.
    uint64_t key;    // Its column's.
} rp_swarm_field;

typedef struct rp_swarm_info {
    const rp_swarm_rules *rules;
    uint32_t field_count;
    rp_swarm_field *fields;
    uint32_t position_field, radius_field; // Or RP_NO_ID.
    uint32_t order;                        // Its place in the game's `swarms`.
    bool reads_itself;
    rp_system_info job;
} rp_swarm_info;

#endif
