// Reading a JSON graph, and the clips of its states. Nothing is stored until all of them are read.
#include <reprise/animation.h>

#include "engine/animation/clip.h"
#include "engine/animation/graph.h"
#include "engine/reading.h"

#include <string.h>

typedef struct reader {
    rp_tables_builder graph;
    rp_tables_builder clips[RP_MOST_GRAPH_STATES]; // By state. Only a clip's first state has it.
} reader;

static bool is_flag(rp_scene_value json) {
    const char *text = rp_scene_value_text(json);
    return rp_scene_value_kind(json) == RP_SCENE_BOOL ||
           (text && (!strcmp(text, "true") || !strcmp(text, "false")));
}

static float read_number_or_flag(rp_scene_value json) {
    const rp_field number = {.name = rp_scene_value_key(json), .type = RP_TYPE(float)};
    float value = 0;
    bool flag = false;
    if (is_flag(json))
        rp_scene_value_read(json, RP_TYPE(bool), &flag);
    else
        rp_scene_value_read_field(json, &number, &value);
    if (!rp_is_finite(value))
        rp_scene_value_fail(json, "\"%s\" must be finite", number.name);
    return flag ? 1 : value;
}

static void read_parameters(reader *self, rp_scene_value parameters) {
    if (rp_scene_value_count(parameters) > RP_MOST_PARAMETERS)
        rp_scene_value_fail(parameters, "there can be at most %d parameters", RP_MOST_PARAMETERS);
    RP_EACH_VALUE (each, parameters) {
        const char *name = rp_scene_value_key(each), *text = rp_scene_value_text(each);
        rp_graph_parameter parameter = {.name = rp_tables_add_text(&self->graph, name),
                                        .is_trigger = text && !strcmp(text, "trigger")};
        if (!*name)
            rp_scene_value_fail(each, "a parameter needs a name");
        if (!parameter.is_trigger && text && !strpbrk(text, "0123456789") && !is_flag(each))
            rp_scene_value_fail(
                each, "parameter \"%s\" must be a number, true, false or \"trigger\"", name);
        else if (!parameter.is_trigger)
            parameter.value = read_number_or_flag(each);
        rp_tables_add(&self->graph, RP_GRAPH_PARAMETERS, &parameter, sizeof parameter);
    }
}

static void read_clip(reader *self, rp_scene_value json, const char *path) {
    rp_graph graph = rp_graph_view(&self->graph.tables);
    for (uint32_t i = 0; i < graph.state_count; i++)
        if (!strcmp(graph.texts + graph.states[i].clip, path))
            return;
    rp_tables_builder *clip = &self->clips[graph.state_count];
    clip->world = self->graph.world;
    rp_status status = rp_clip_read(clip, path);
    if (status == RP_OUT_OF_MEMORY)
        self->graph.status = status;
    if (!status)
        return;
    // A report is one line, so each of the clip's becomes one of the graph's.
    for (const char *line = rp_world_error(clip->world); *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        rp_scene_value_fail(rp_scene_value_member(json, "clip"), "%.*s", length, line);
        line += length;
    }
}

static void read_state(reader *self, rp_scene_value json) {
    static const rp_field loop_field = {.name = "loop", .type = RP_TYPE(bool)};
    static const rp_field speed_field = {"speed", RP_TYPE(float),
                                         .meta.range = {-RP_FASTEST, RP_FASTEST}};
    rp_graph_state state = {.name = rp_tables_add_text(&self->graph, rp_scene_value_key(json)),
                            .speed = 1};
    bool loop = false;
    const char *clip = NULL;
    if (!*rp_scene_value_key(json))
        rp_scene_value_fail(json, "a state needs a name");
    if (rp_take_object(json, RP_KEYS("clip", "loop", "speed")))
        clip = rp_take_text(json, "clip", true);
    if (clip && !self->graph.status)
        read_clip(self, json, clip);
    rp_take_member(json, &loop_field, false, &loop);
    rp_take_member(json, &speed_field, false, &state.speed);
    state.loop = loop;
    state.clip = rp_tables_add_text(&self->graph, clip ? clip : "");
    rp_tables_add(&self->graph, RP_GRAPH_STATES, &state, sizeof state);
}

static uint32_t read_state_name(reader *self, rp_scene_value json, const char *key, bool required) {
    rp_graph graph = rp_graph_view(&self->graph.tables);
    const char *name = rp_take_text(json, key, required);
    const rp_graph_state *state = name ? rp_graph_find_state(&graph, name) : NULL;
    if (name && !state)
        rp_scene_value_fail(rp_scene_value_member(json, key), "\"states\" has no \"%s\"", name);
    return state ? (uint32_t)(state - graph.states) : RP_ANY_STATE;
}

static void read_condition(reader *self, rp_scene_value json) {
    static const char *const names[] = {"below", "is", "at_most", "above", "not", "at_least", NULL};
    _Static_assert(RP_IF_BELOW == 1 && RP_IF_EQUAL == 2 && RP_IF_ABOVE == 4, "names are by test");
    rp_graph graph = rp_graph_view(&self->graph.tables);
    const rp_graph_parameter *parameter = rp_graph_find_parameter(&graph, rp_scene_value_key(json));
    if (!parameter) {
        rp_scene_value_fail(json, "\"parameters\" has no \"%s\"", rp_scene_value_key(json));
        return;
    }
    rp_condition condition = {(uint32_t)(parameter - graph.parameters), RP_IF_EQUAL, 0};
    if (rp_scene_value_kind(json) != RP_SCENE_OBJECT) {
        condition.value = read_number_or_flag(json);
        rp_tables_add(&self->graph, RP_GRAPH_CONDITIONS, &condition, sizeof condition);
        return;
    }
    if (!rp_scene_value_check_keys(json, names) && !rp_scene_value_count(json))
        rp_scene_value_fail(json, "a condition needs a test, such as \"above\"");
    for (uint32_t i = 0; names[i]; i++) {
        rp_scene_value bound = rp_scene_value_member(json, names[i]);
        if (!rp_is_given(bound))
            continue;
        condition.test = i + 1;
        condition.value = read_number_or_flag(bound);
        rp_tables_add(&self->graph, RP_GRAPH_CONDITIONS, &condition, sizeof condition);
    }
}

static void read_transition(reader *self, rp_scene_value json) {
    static const rp_field at_end_field = {.name = "at_end", .type = RP_TYPE(bool)};
    if (!rp_take_object(json, RP_KEYS("from", "to", "when", "at_end", "fade")))
        return;
    const rp_tables *tables = &self->graph.tables;
    rp_transition transition = {.first_condition =
                                    RP_ROW_COUNT(tables, RP_GRAPH_CONDITIONS, rp_condition)};
    bool at_end = false;
    transition.from = read_state_name(self, json, "from", false);
    transition.to = read_state_name(self, json, "to", true);
    rp_take_time(json, "fade", false, &transition.fade);
    rp_take_member(json, &at_end_field, false, &at_end);
    transition.at_end = at_end;
    RP_EACH_VALUE (each, rp_take_container(json, "when", RP_SCENE_OBJECT))
        read_condition(self, each);
    transition.condition_count =
        RP_ROW_COUNT(tables, RP_GRAPH_CONDITIONS, rp_condition) - transition.first_condition;
    rp_tables_add(&self->graph, RP_GRAPH_TRANSITIONS, &transition, sizeof transition);
}

static rp_status read_graph(void *context, rp_scene_value root) {
    reader *self = context;
    rp_status status = rp_take_root(
        root, RP_KEYS("version", "parameters", "start", "states", "transitions", "$schema"));
    if (status)
        return status;
    read_parameters(self, rp_take_container(root, "parameters", RP_SCENE_OBJECT));
    rp_scene_value states = rp_take_container(root, "states", RP_SCENE_OBJECT);
    if (!rp_scene_value_count(states) || rp_scene_value_count(states) > RP_MOST_GRAPH_STATES)
        return rp_scene_value_fail(states, "\"states\" must have from 1 to %d states",
                                   RP_MOST_GRAPH_STATES);
    RP_EACH_VALUE (each, states)
        read_state(self, each);
    uint32_t start = read_state_name(self, root, "start", true);
    rp_tables_add(&self->graph, RP_GRAPH_START, &start, sizeof start);
    RP_EACH_VALUE (each, rp_take_container(root, "transitions", RP_SCENE_LIST))
        read_transition(self, each);
    return self->graph.status;
}

rp_status rp_animation_load_graph(rp_world *world, const char *path) {
    if (!path || !*path)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "a graph needs a path");
    reader *self = rp_allocate(rp_world_allocator(world), sizeof *self);
    if (!self)
        return rp_engine_out_of_memory(world);
    self->graph.world = world;
    rp_status status = rp_data_parse(world, path, "graph", read_graph, self);
    rp_graph graph = rp_graph_view(&self->graph.tables);
    for (uint32_t i = 0; i < RP_MOST_GRAPH_STATES; i++) {
        if (!self->clips[i].world)
            continue;
        if (!status)
            status =
                rp_tables_store(&self->clips[i], graph.texts + graph.states[i].clip, &rp_clip_form);
        rp_tables_release(&self->clips[i]);
    }
    if (!status)
        status = rp_tables_store(&self->graph, path, &rp_graph_form);
    rp_tables_release(&self->graph);
    rp_release(rp_world_allocator(world), self, sizeof *self);
    return status;
}
