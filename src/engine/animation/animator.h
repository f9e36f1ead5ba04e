// One actor's animation while a step or a call works on it. The work is done on a copy, so a
// refusal changes nothing, and an animation that stands still leaves its block untouched.
#ifndef REPRISE_ENGINE_ANIMATOR_H
#define REPRISE_ENGINE_ANIMATOR_H

#include <reprise/animation.h>
#include <reprise/field.h>

#include "engine/animation/clip.h"
#include "engine/animation/graph.h"

enum { RP_MOST_PLAYBACKS = 4, RP_BOUND_FIELDS = 128 };

typedef struct rp_animator {
    rp_world *world;
    rp_actor actor;
    rp_animation value;
    rp_graph graph;                   // All zero if it has none.
    rp_clip clips[RP_MOST_PLAYBACKS]; // Those of the playbacks, after rp_animator_find_clips.
} rp_animator;

// Copies the component, and finds its graph. `what` is for messages, such as "play a clip".
rp_status rp_animator_open(rp_animator *self, rp_world *world, rp_actor actor, const char *what);

// Writes the copy back, if it differs.
rp_status rp_animator_commit(const rp_animator *self);

// Whether the current playback is what `clip`, or the graph and its state, call for.
bool rp_animator_is_current(const rp_animator *self);

// Makes that so, and gives the playback its `loop` and speed.
rp_status rp_animator_follow(rp_animator *self);

// The state that the graph is in, or else starts in.
const rp_graph_state *rp_animator_state(const rp_animator *self);

// These add a playback that fades in over the others, or replaces them if `fade` is zero.
void rp_animator_begin(rp_animator *self, rp_string clip, int64_t fade);
rp_status rp_animator_enter(rp_animator *self, const rp_graph_state *state, int64_t fade);

// Takes the first transition whose conditions hold, if any does.
rp_status rp_animator_take_transition(rp_animator *self);

float rp_animator_parameter(const rp_animator *self, const rp_graph_parameter *parameter);
rp_status rp_animator_set_parameter(rp_animator *self, const rp_graph_parameter *parameter,
                                    float value);

rp_status rp_animator_find_clip(const rp_animator *self, const char *path, rp_clip *clip);
rp_status rp_animator_find_clips(rp_animator *self);

// Null if there is none.
static inline rp_animation_playback *rp_animator_current(rp_animator *self) {
    uint32_t count = self->value.state.playbacks.count;
    return count ? &self->value.state.playbacks.items[count - 1] : NULL;
}

// Where the playback is, or will start. It lies in the clip whatever the state holds.
int64_t rp_playback_time(const rp_animation_playback *playback, const rp_clip *clip, float speed);

// How much of it shows over the older ones, from 0 to 1.
double rp_playback_weight(const rp_animation_playback *playback);

// The subsystem "animation_system". All that it holds is a cache.
typedef struct rp_animation_system {
    struct rp_bound_field {
        uint64_t id;
        rp_accessor accessor;
    } * fields; // RP_BOUND_FIELDS of them, or null.
} rp_animation_system;

void rp_animation_system_update(void *system, rp_world *world, const rp_tick *tick);

// Sets the fields that the clips have tracks for. `before` has the playbacks as the step found
// them.
rp_status rp_animator_set_fields(const rp_animator *self, rp_animation_system *system,
                                 const rp_animation_playback *before);

#endif
