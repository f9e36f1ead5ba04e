// The built-in component that plays clips: keys over the fields of components, skeletons from glTF,
// and events. Its timing is state, and the posed skeleton is not. These need Reprise::engine.
#ifndef REPRISE_ANIMATION_H
#define REPRISE_ANIMATION_H

#include <reprise/detail/built_in.h>
#include <reprise/math.h>

RP_BEGIN_DECLARATIONS

/// A value that the conditions of a graph test.
typedef struct rp_animation_parameter {
    rp_string name;
    float value;
} rp_animation_parameter;

/// A clip that is playing or fading. Times are in units of RP_TIME_PER_SECOND.
typedef struct rp_animation_playback {
    rp_string clip;
    int64_t time;
    int64_t fade, faded; ///< How long it takes to fade in, and how much of that has passed.
    float speed;         ///< That of its graph state, or 1.
    bool loop;
    bool placed; ///< `time` has been chosen.
    bool moved;  ///< It has moved since, so the events at `time` are behind it.
    bool ended;  ///< Its last move reached an end of the clip.
} rp_animation_playback;

/// The `state` of an rp_animation. Read it through rp_animation_get_progress.
typedef struct rp_animation_state {
    rp_string graph, graph_state;
    uint64_t added_in; ///< The tick that added the component, until it first plays.
    bool stale;        ///< The fields must be set even if the time stands still.
    struct {
        uint32_t count;
        rp_animation_playback items[4]; ///< The current one is last.
    } playbacks;
} rp_animation_state;

/// The component "animation". It first plays in the tick after the one that added it.
typedef struct rp_animation {
    rp_asset clip;  ///< A JSON clip, or one of a model: "assets/hero.glb#Walk". A new one starts.
    rp_asset graph; ///< With one, `clip` and `loop` are ignored.
    bool playing;   ///< It stays set after a clip has ended. Setting it again resumes.
    bool loop;
    float speed; ///< Negative plays backward.
    struct {
        uint32_t count;
        rp_asset items[8];
    } clips; ///< More clips to load, for rp_animation_play.
    struct {
        uint32_t count;
        rp_animation_parameter items[16];
    } parameters; ///< Those of the graph that have been set.
    rp_animation_state state;
} rp_animation;

RP__BUILT_IN(rp_animation, ATTACHABLE);

/// These load a clip, and a graph with its clips, where rp_data_load is allowed.
/// rp_data_load_referenced calls them for what the component's fields name.
RP_API rp_status rp_animation_load_clip(rp_world *world, const char *path);
RP_API rp_status rp_animation_load_graph(rp_world *world, const char *path);

/// Starts `name` from its beginning. That is a loaded clip's path or, with a graph, one of its
/// states. Null or "" means the current one. Returns RP_NOT_PRESENT if there is no such thing.
RP_API rp_status rp_animation_play(rp_world *world, rp_actor actor, const char *name);

/// The same, but it takes over from what was playing in the course of `seconds`.
RP_API rp_status rp_animation_cross_fade(rp_world *world, rp_actor actor, const char *name,
                                         float seconds);

/// Clears `playing`, which holds everything where it is.
RP_API rp_status rp_animation_stop(rp_world *world, rp_actor actor);

/// Jumps to that time of the current clip, or to its nearer end, past any events on the way. The
/// fields follow when animation next runs, even if it is stopped.
RP_API rp_status rp_animation_seek(rp_world *world, rp_actor actor, float seconds);

/// These set and get a parameter of the actor's graph. A flag or a trigger is 0 or 1. Both return
/// RP_NOT_PRESENT if the graph has no such parameter.
RP_API rp_status rp_animation_set_parameter(rp_world *world, rp_actor actor, const char *name,
                                            float value);
RP_API rp_status rp_animation_get_parameter(rp_world *world, rp_actor actor, const char *name,
                                            float *value);

/// How far an actor's current clip has got.
typedef struct rp_animation_progress {
    const char *clip, *graph_state; ///< "" for none. They last as rp_string_text does.
    float time, duration;           ///< In seconds.
    bool ended;                     ///< For a loop, only in the tick in which it came round.
    bool fading;                    ///< It is still taking over from an earlier clip.
} rp_animation_progress;

/// Fills in `*progress` for an actor that has the component.
RP_API rp_status rp_animation_get_progress(rp_world *world, rp_actor actor,
                                           rp_animation_progress *progress);

/// A node of a model, as it is posed.
typedef struct rp_joint {
    const char *name; ///< It lasts as rp_string_text does.
    int32_t parent;   ///< The index of an earlier joint, or -1.
    rp_vec3 position; ///< These three are relative to the parent,
    rp_quat rotation;
    rp_vec3 scale;
    rp_affine matrix; ///< and this is relative to the actor.
} rp_joint;

/// Poses the skeleton of the actor's current clip, for a renderer. Writes at most `capacity`
/// joints, and returns how many there are: zero if there is no skeleton. It changes no state, and
/// sets no error.
RP_API size_t rp_animation_pose(rp_world *world, rp_actor actor, rp_joint *joints, size_t capacity);

RP_END_DECLARATIONS

#endif
