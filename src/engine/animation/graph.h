// Animation graphs as they are stored. Names are offsets into the texts, and the rest are indices.
#ifndef REPRISE_ENGINE_GRAPH_H
#define REPRISE_ENGINE_GRAPH_H

#include "engine/tables.h"

enum { RP_MOST_PARAMETERS = 16, RP_MOST_GRAPH_STATES = 256, RP_FASTEST = 100 };
#define RP_ANY_STATE UINT32_MAX

typedef enum rp_graph_table {
    RP_GRAPH_START = 1, // One uint32_t.
    RP_GRAPH_PARAMETERS,
    RP_GRAPH_STATES,
    RP_GRAPH_TRANSITIONS,
    RP_GRAPH_CONDITIONS
} rp_graph_table;

typedef struct rp_graph_parameter {
    uint32_t name;
    float value;
    uint32_t is_trigger;
} rp_graph_parameter;

typedef struct rp_graph_state {
    uint32_t name, clip;
    float speed;
    uint32_t loop;
} rp_graph_state;

typedef struct rp_transition {
    int64_t fade;
    uint32_t from, to;
    uint32_t first_condition, condition_count;
    uint64_t at_end;
} rp_transition;

// A test is the set of outcomes that pass it.
enum { RP_IF_BELOW = 1, RP_IF_EQUAL = 2, RP_IF_ABOVE = 4 };

typedef struct rp_condition {
    uint32_t parameter, test;
    float value;
} rp_condition;

typedef struct rp_graph {
    const char *texts;
    const rp_graph_parameter *parameters;
    const rp_graph_state *states;
    const rp_transition *transitions;
    const rp_condition *conditions;
    uint32_t parameter_count, state_count, transition_count, start;
} rp_graph;

extern const rp_stored_form rp_graph_form;

// The tables need not all be filled yet.
rp_graph rp_graph_view(const rp_tables *tables);

// False if the data of `path` is not a sound graph.
bool rp_graph_find(rp_world *world, const char *path, rp_graph *graph);

// Null if there is none of that name.
const rp_graph_state *rp_graph_find_state(const rp_graph *graph, const char *name);
const rp_graph_parameter *rp_graph_find_parameter(const rp_graph *graph, const char *name);

#endif
