// The calls on an actor's animation. Each takes effect at once, and the fields that it animates
// follow when animation next runs.
#include <reprise/actor.h>
#include <reprise/component.h>

#include "engine/animation/animator.h"
#include "engine/verbs.h"

#include <math.h>

static rp_status refuse(const rp_animator *self, rp_status status, const char *what,
                        const char *cause) {
    return rp_world_fail(self->world, status, "actor \"%s\" cannot %s: %s",
                         rp_id(self->world, self->actor), what, cause);
}

static rp_status refuse_name(const rp_animator *self, const char *noun, const char *name) {
    return rp_world_fail(self->world, RP_NOT_PRESENT,
                         "the graph \"%s\" of actor \"%s\" has no %s \"%s\"",
                         rp_string_text(self->world, self->value.graph.path),
                         rp_id(self->world, self->actor), noun, name);
}

static rp_status begin_state(rp_animator *self, const char *name, int64_t fade) {
    const rp_graph_state *state =
        *name ? rp_graph_find_state(&self->graph, name) : rp_animator_state(self);
    return state ? rp_animator_enter(self, state, fade) : refuse_name(self, "state", name);
}

static rp_status begin_clip(rp_animator *self, const char *path, int64_t fade) {
    if (!*path && !*(path = rp_string_text(self->world, self->value.clip.path)))
        return refuse(self, RP_NOT_PRESENT, "play a clip", "it has none, and none was named");
    rp_status status = rp_animator_find_clip(self, path, &(rp_clip){0});
    if (status)
        return status;
    if (!(self->value.clip.path = rp_string_intern(self->world, path)).hash)
        return rp_engine_out_of_memory(self->world);
    rp_animator_begin(self, self->value.clip.path, fade);
    return RP_OK;
}

rp_status rp_animation_cross_fade(rp_world *world, rp_actor actor, const char *name,
                                  float seconds) {
    rp_animator self;
    rp_status status = rp_animator_open(&self, world, actor, "play a clip");
    if (status)
        return status;
    if (!(seconds >= 0 && seconds <= RP_LONGEST_CLIP_SECONDS))
        return refuse(&self, RP_INVALID_ARGUMENT, "cross-fade",
                      "the time must be from 0 to a million seconds");
    status = (self.graph.states ? begin_state : begin_clip)(&self, name ? name : "",
                                                            rp_time_of_float(seconds));
    self.value.playing = true;
    return status ? status : rp_animator_commit(&self);
}

rp_status rp_animation_play(rp_world *world, rp_actor actor, const char *name) {
    return rp_animation_cross_fade(world, actor, name, 0);
}

rp_status rp_animation_stop(rp_world *world, rp_actor actor) {
    if (!rp_has(world, actor, rp_animation))
        return rp_refuse_absence(world, actor, RP_COMPONENT_OF(rp_animation), "stop its animation");
    return rp_set_field(world, actor, rp_animation, playing, false);
}

rp_status rp_animation_seek(rp_world *world, rp_actor actor, float seconds) {
    rp_animator self;
    rp_status status = rp_animator_open(&self, world, actor, "seek");
    if (status || (status = rp_animator_follow(&self)) || (status = rp_animator_find_clips(&self)))
        return status;
    rp_animation_playback *current = rp_animator_current(&self);
    if (!current)
        return refuse(&self, RP_NOT_PRESENT, "seek", "it has no clip");
    if (isnan(seconds))
        return refuse(&self, RP_INVALID_ARGUMENT, "seek", "the time is not a number");
    int64_t end = self.clips[self.value.state.playbacks.count - 1].duration;
    int64_t time = seconds <= 0                         ? 0
                   : seconds >= RP_LONGEST_CLIP_SECONDS ? end
                                                        : rp_time_of_float(seconds);
    current->time = time < end ? time : end;
    current->placed = self.value.state.stale = true;
    current->moved = current->ended = false;
    return rp_animator_commit(&self);
}

static rp_status open_parameter(rp_animator *self, rp_world *world, rp_actor actor,
                                const char *name, const rp_graph_parameter **parameter) {
    rp_status status = rp_animator_open(self, world, actor, "use a parameter");
    if (status)
        return status;
    if (!self->graph.states)
        return refuse(self, RP_NOT_PRESENT, "use a parameter", "its animation has no graph");
    *parameter = rp_graph_find_parameter(&self->graph, name ? name : "");
    return *parameter ? RP_OK : refuse_name(self, "parameter", name ? name : "");
}

rp_status rp_animation_set_parameter(rp_world *world, rp_actor actor, const char *name,
                                     float value) {
    rp_animator self;
    const rp_graph_parameter *parameter = NULL;
    rp_status status = open_parameter(&self, world, actor, name, &parameter);
    if (status)
        return status;
    if (!rp_is_finite(value))
        return refuse(&self, RP_INVALID_ARGUMENT, "set a parameter", "the value is not finite");
    status = rp_animator_set_parameter(&self, parameter, value);
    return status ? status : rp_animator_commit(&self);
}

rp_status rp_animation_get_parameter(rp_world *world, rp_actor actor, const char *name,
                                     float *value) {
    rp_animator self;
    const rp_graph_parameter *parameter = NULL;
    rp_status status = open_parameter(&self, world, actor, name, &parameter);
    if (!status)
        *value = rp_animator_parameter(&self, parameter);
    return status;
}

rp_status rp_animation_get_progress(rp_world *world, rp_actor actor,
                                    rp_animation_progress *progress) {
    rp_animator self;
    rp_status status = rp_animator_open(&self, world, actor, "tell its progress");
    if (status)
        return status;
    const rp_graph_state *state = self.graph.states ? rp_animator_state(&self) : NULL;
    const char *path =
        state ? self.graph.texts + state->clip : rp_string_text(world, self.value.clip.path);
    rp_clip clip = {0};
    if (*path && (status = rp_animator_find_clip(&self, path, &clip)))
        return status;
    rp_animation_playback playback = {.speed = state ? state->speed : 1};
    if (rp_animator_is_current(&self))
        playback = *rp_animator_current(&self);
    *progress = (rp_animation_progress){
        .clip = path,
        .graph_state = state ? self.graph.texts + state->name : "",
        .time = rp_seconds_of(rp_playback_time(&playback, &clip, self.value.speed)),
        .duration = rp_seconds_of(clip.duration),
        .ended = playback.ended,
        .fading = rp_playback_weight(&playback) < 1};
    return RP_OK;
}
