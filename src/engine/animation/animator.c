// What an actor plays: following its fields, beginning clips, and moving through its graph.
#include "engine/animation/animator.h"

#include "engine/describe.h"
#include "engine/verbs.h"

#include <reprise/component.h>

#include <string.h>

_Static_assert(RP_COUNT_OF(((rp_animation *)0)->state.playbacks.items) == RP_MOST_PLAYBACKS &&
                   RP_COUNT_OF(((rp_animation *)0)->parameters.items) == RP_MOST_PARAMETERS,
               "the limits are those of the component");

static rp_status refuse_data(const rp_animator *self, const char *noun, const char *path) {
    bool present = rp_data_find(self->world, path).bytes;
    return rp_world_fail(self->world, present ? RP_BAD_INPUT : RP_NOT_PRESENT,
                         "actor \"%s\" cannot play the %s \"%s\": %s",
                         rp_id(self->world, self->actor), noun, path,
                         present ? "the data of that path is damaged, or of another kind"
                                 : "it is not loaded; name it in the \"animation\" of a scene, a "
                                   "prefab or an actor type, or load it in `load_data`");
}

rp_status rp_animator_open(rp_animator *self, rp_world *world, rp_actor actor, const char *what) {
    const rp_animation *value = rp_read(world, actor, rp_animation);
    self->world = world;
    self->actor = actor;
    self->graph = (rp_graph){0};
    if (!value) {
        self->value = (rp_animation){0};
        return rp_refuse_absence(world, actor, RP_COMPONENT_OF(rp_animation), what);
    }
    memcpy(&self->value, value, sizeof *value);
    if (value->state.playbacks.count > RP_MOST_PLAYBACKS ||
        value->parameters.count > RP_MOST_PARAMETERS)
        return rp_world_fail(world, RP_OUT_OF_BOUNDS,
                             "actor \"%s\" cannot %s: a list of its \"animation\" is over capacity",
                             rp_id(world, actor), what);
    const char *graph = value->graph.path.hash ? rp_string_text(world, value->graph.path) : NULL;
    return !graph || rp_graph_find(world, graph, &self->graph) ? RP_OK
                                                               : refuse_data(self, "graph", graph);
}

rp_status rp_animator_commit(const rp_animator *self) {
    // The copy began with the same padding, and a needless write would do no harm.
    const unsigned char *stored = (const void *)rp_read(self->world, self->actor, rp_animation);
    if (stored && !memcmp(stored, (const unsigned char *)&self->value, sizeof self->value))
        return RP_OK;
    rp_animation *value = rp_get(self->world, self->actor, rp_animation);
    if (!value)
        return rp_world_fail(self->world, RP_NOT_ALLOWED,
                             "the animation of actor \"%s\" cannot be changed here",
                             rp_id(self->world, self->actor));
    memcpy(value, &self->value, sizeof *value);
    return RP_OK;
}

static const rp_graph_state *entered_state(const rp_animator *self) {
    const rp_animation *value = &self->value;
    if (!rp_string_equal(value->state.graph, value->graph.path))
        return NULL;
    return rp_graph_find_state(&self->graph, rp_string_text(self->world, value->state.graph_state));
}

const rp_graph_state *rp_animator_state(const rp_animator *self) {
    const rp_graph_state *state = entered_state(self);
    return state ? state : &self->graph.states[self->graph.start];
}

bool rp_animator_is_current(const rp_animator *self) {
    const rp_animation_state *state = &self->value.state;
    if (!state->playbacks.count)
        return false;
    rp_string clip = state->playbacks.items[state->playbacks.count - 1].clip;
    if (!self->graph.states)
        return !state->graph.hash && rp_string_equal(clip, self->value.clip.path);
    const rp_graph_state *entered = entered_state(self);
    return entered && !strcmp(self->graph.texts + entered->clip, rp_string_text(self->world, clip));
}

void rp_animator_begin(rp_animator *self, rp_string clip, int64_t fade) {
    rp_animation_state *state = &self->value.state;
    rp_animation_playback *playbacks = state->playbacks.items;
    if (!fade)
        memset(&state->playbacks, 0, sizeof state->playbacks);
    if (state->playbacks.count == RP_MOST_PLAYBACKS)
        memmove(playbacks, playbacks + 1, --state->playbacks.count * sizeof *playbacks);
    state->graph = state->graph_state = (rp_string){.hash = 0};
    state->stale = true;
    if (clip.hash)
        playbacks[state->playbacks.count++] = (rp_animation_playback){
            .clip = clip, .fade = fade, .speed = 1, .loop = self->value.loop};
}

static void take_settings(rp_animator *self, const rp_graph_state *state) {
    rp_animation_playback *current = rp_animator_current(self);
    current->loop = state ? state->loop != 0 : self->value.loop;
    current->speed = state ? state->speed : 1;
}

rp_status rp_animator_enter(rp_animator *self, const rp_graph_state *state, int64_t fade) {
    const char *path = self->graph.texts + state->clip;
    rp_status status = rp_animator_find_clip(self, path, &(rp_clip){0});
    if (status)
        return status;
    rp_string clip = rp_string_intern(self->world, path);
    rp_string name = rp_string_intern(self->world, self->graph.texts + state->name);
    if (!clip.hash || !name.hash)
        return rp_engine_out_of_memory(self->world);
    rp_animator_begin(self, clip, fade);
    take_settings(self, state);
    self->value.state.graph = self->value.graph.path;
    self->value.state.graph_state = name;
    return RP_OK;
}

rp_status rp_animator_follow(rp_animator *self) {
    const rp_graph_state *state = self->graph.states ? rp_animator_state(self) : NULL;
    if (rp_animator_is_current(self))
        take_settings(self, state);
    else if (state)
        return rp_animator_enter(self, state, 0);
    else
        rp_animator_begin(self, self->value.clip.path, 0);
    return RP_OK;
}

// The count if it has not been set.
static uint32_t place_of(const rp_animator *self, const rp_graph_parameter *parameter) {
    uint32_t i = 0;
    while (i < self->value.parameters.count &&
           strcmp(rp_string_text(self->world, self->value.parameters.items[i].name),
                  self->graph.texts + parameter->name) != 0)
        i++;
    return i;
}

float rp_animator_parameter(const rp_animator *self, const rp_graph_parameter *parameter) {
    uint32_t place = place_of(self, parameter);
    return place < self->value.parameters.count ? self->value.parameters.items[place].value
                                                : parameter->value;
}

rp_status rp_animator_set_parameter(rp_animator *self, const rp_graph_parameter *parameter,
                                    float value) {
    const char *name = self->graph.texts + parameter->name;
    uint32_t place = place_of(self, parameter);
    if (place == RP_MOST_PARAMETERS)
        return rp_world_fail(self->world, RP_FULL,
                             "actor \"%s\" cannot set \"%s\": its \"parameters\" is full of others",
                             rp_id(self->world, self->actor), name);
    rp_animation_parameter *set = &self->value.parameters.items[place];
    if (place == self->value.parameters.count) {
        if (!(set->name = rp_string_intern(self->world, name)).hash)
            return rp_engine_out_of_memory(self->world);
        self->value.parameters.count++;
    }
    set->value = value;
    return RP_OK;
}

static bool conditions_hold(const rp_animator *self, const rp_transition *transition) {
    for (uint32_t i = 0; i < transition->condition_count; i++) {
        const rp_condition *condition = &self->graph.conditions[transition->first_condition + i];
        float value = rp_animator_parameter(self, &self->graph.parameters[condition->parameter]);
        uint32_t outcome = value < condition->value    ? RP_IF_BELOW
                           : value > condition->value  ? RP_IF_ABOVE
                           : value == condition->value ? RP_IF_EQUAL
                                                       : 0;
        if (!(condition->test & outcome))
            return false;
    }
    return true;
}

static rp_status take(rp_animator *self, const rp_transition *transition) {
    rp_status status = RP_OK;
    for (uint32_t i = 0; !status && i < transition->condition_count; i++) {
        const rp_condition *condition = &self->graph.conditions[transition->first_condition + i];
        if (self->graph.parameters[condition->parameter].is_trigger)
            status =
                rp_animator_set_parameter(self, &self->graph.parameters[condition->parameter], 0);
    }
    return status ? status
                  : rp_animator_enter(self, &self->graph.states[transition->to], transition->fade);
}

rp_status rp_animator_take_transition(rp_animator *self) {
    if (!self->graph.states)
        return RP_OK;
    uint32_t here = (uint32_t)(rp_animator_state(self) - self->graph.states);
    for (uint32_t i = 0; i < self->graph.transition_count; i++) {
        const rp_transition *each = &self->graph.transitions[i];
        if ((each->from == RP_ANY_STATE ? each->to != here : each->from == here) &&
            (!each->at_end || rp_animator_current(self)->ended) && conditions_hold(self, each))
            return take(self, each);
    }
    return RP_OK;
}

rp_status rp_animator_find_clip(const rp_animator *self, const char *path, rp_clip *clip) {
    return rp_clip_find(self->world, path, clip) ? RP_OK : refuse_data(self, "clip", path);
}

rp_status rp_animator_find_clips(rp_animator *self) {
    rp_status status = RP_OK;
    for (uint32_t i = 0; !status && i < self->value.state.playbacks.count; i++)
        status = rp_animator_find_clip(
            self, rp_string_text(self->world, self->value.state.playbacks.items[i].clip),
            &self->clips[i]);
    return status;
}

int64_t rp_playback_time(const rp_animation_playback *playback, const rp_clip *clip, float speed) {
    if (!playback->placed)
        return speed * playback->speed < 0 ? clip->duration : 0;
    return playback->time < 0                ? 0
           : playback->time > clip->duration ? clip->duration
                                             : playback->time;
}

double rp_playback_weight(const rp_animation_playback *playback) {
    if (playback->faded >= playback->fade)
        return 1;
    return playback->faded > 0 ? (double)playback->faded / (double)playback->fade : 0;
}
