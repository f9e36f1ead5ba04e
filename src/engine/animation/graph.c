// Checking and finding stored graphs. What passes can be followed without further checks.
#include "engine/animation/graph.h"

#include "engine/animation/clip.h"

#include <string.h>

rp_graph rp_graph_view(const rp_tables *tables) {
    bool has_start = tables->sizes_bytes[RP_GRAPH_START] == sizeof(uint32_t);
    return (rp_graph){
        .texts = tables->rows[RP_TEXT_TABLE],
        .parameters = tables->rows[RP_GRAPH_PARAMETERS],
        .states = tables->rows[RP_GRAPH_STATES],
        .transitions = tables->rows[RP_GRAPH_TRANSITIONS],
        .conditions = tables->rows[RP_GRAPH_CONDITIONS],
        .parameter_count = RP_ROW_COUNT(tables, RP_GRAPH_PARAMETERS, rp_graph_parameter),
        .state_count = RP_ROW_COUNT(tables, RP_GRAPH_STATES, rp_graph_state),
        .transition_count = RP_ROW_COUNT(tables, RP_GRAPH_TRANSITIONS, rp_transition),
        .start = has_start ? *(const uint32_t *)tables->rows[RP_GRAPH_START] : RP_ANY_STATE};
}

static bool is_sound(const void *bytes, size_t size_bytes) {
    if (!rp_tables_are_sound(bytes, size_bytes))
        return false;
    rp_tables tables = rp_tables_view(bytes);
    rp_graph graph = rp_graph_view(&tables);
    uint32_t condition_count = RP_ROW_COUNT(&tables, RP_GRAPH_CONDITIONS, rp_condition);
    bool sound = graph.start < graph.state_count && graph.parameter_count <= RP_MOST_PARAMETERS;
    for (uint32_t i = 0; sound && i < graph.parameter_count; i++)
        sound = rp_tables_have_text(&tables, graph.parameters[i].name);
    for (uint32_t i = 0; sound && i < graph.state_count; i++) {
        const rp_graph_state *state = &graph.states[i];
        sound = rp_tables_have_text(&tables, state->name) &&
                rp_tables_have_text(&tables, state->clip) && state->speed >= -RP_FASTEST &&
                state->speed <= RP_FASTEST;
    }
    for (uint32_t i = 0; sound && i < graph.transition_count; i++) {
        const rp_transition *each = &graph.transitions[i];
        sound = each->to < graph.state_count && each->fade >= 0 && each->fade <= RP_LONGEST_CLIP &&
                rp_rows_fit(each->first_condition, each->condition_count, condition_count);
    }
    for (uint32_t i = 0; sound && i < condition_count; i++)
        sound = graph.conditions[i].parameter < graph.parameter_count;
    return sound;
}

const rp_stored_form rp_graph_form = {{{'R', 'P', 'G', 'R'}, 1}, sizeof(rp_tables_head), is_sound};

bool rp_graph_find(rp_world *world, const char *path, rp_graph *graph) {
    rp_data data = rp_stored_find(world, path, &rp_graph_form);
    if (!data.bytes)
        return false;
    rp_tables tables = rp_tables_view(data.bytes);
    *graph = rp_graph_view(&tables);
    return true;
}

const rp_graph_state *rp_graph_find_state(const rp_graph *graph, const char *name) {
    for (uint32_t i = 0; i < graph->state_count; i++)
        if (!strcmp(graph->texts + graph->states[i].name, name))
            return &graph->states[i];
    return NULL;
}

const rp_graph_parameter *rp_graph_find_parameter(const rp_graph *graph, const char *name) {
    for (uint32_t i = 0; i < graph->parameter_count; i++)
        if (!strcmp(graph->texts + graph->parameters[i].name, name))
            return &graph->parameters[i];
    return NULL;
}
