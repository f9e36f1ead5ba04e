// The component "animation", and its subsystem with the verbs that scripts get.
#include <reprise/reprise.h>

#include "engine/animation/animator.h"
#include "engine/describe.h"

// clang-format off
static RP_DESCRIBE_STRUCT(rp_animation_parameter,
    RP_MEMBER(rp_animation_parameter, rp_string, name),
    RP_MEMBER(rp_animation_parameter, float, value));

static RP_DESCRIBE_STRUCT(rp_animation_playback,
    RP_MEMBER(rp_animation_playback, rp_string, clip),
    RP_MEMBER(rp_animation_playback, int64_t, time),
    RP_MEMBER(rp_animation_playback, int64_t, fade),
    RP_MEMBER(rp_animation_playback, int64_t, faded),
    RP_MEMBER(rp_animation_playback, float, speed),
    RP_MEMBER(rp_animation_playback, bool, loop),
    RP_MEMBER(rp_animation_playback, bool, placed),
    RP_MEMBER(rp_animation_playback, bool, moved),
    RP_MEMBER(rp_animation_playback, bool, ended));

static RP_DESCRIBE_STRUCT(rp_animation_state,
    RP_MEMBER(rp_animation_state, rp_string, graph),
    RP_MEMBER(rp_animation_state, rp_string, graph_state),
    RP_MEMBER(rp_animation_state, uint64_t, added_in),
    RP_MEMBER(rp_animation_state, bool, stale),
    RP_LIST_MEMBER(rp_animation_state, rp_animation_playback, playbacks));

RP_DESCRIBE_STRUCT(rp_animation,
    RP_MEMBER(rp_animation, rp_asset, clip, .load = rp_animation_load_clip),
    RP_MEMBER(rp_animation, rp_asset, graph, .load = rp_animation_load_graph),
    RP_MEMBER(rp_animation, bool, playing),
    RP_MEMBER(rp_animation, bool, loop),
    RP_MEMBER(rp_animation, float, speed, .range = {-RP_FASTEST, RP_FASTEST}),
    RP_LIST_MEMBER(rp_animation, rp_asset, clips, .load = rp_animation_load_clip),
    RP_LIST_MEMBER(rp_animation, rp_animation_parameter, parameters),
    RP_STATE_MEMBER(rp_animation, rp_animation_state));
// clang-format on

// Each verb takes some of these.
typedef struct request {
    rp_actor actor;
    rp_string name;
    float seconds, value;
} request;

typedef struct reply {
    float value, time, duration;
    bool ended, fading;
    rp_string graph_state;
} reply;

#define FIELDS(T, ...)                                                                             \
    &(const rp_type) {                                                                             \
        .kind = RP_KIND_STRUCT, .name = #T, .size = sizeof(T),                                     \
        .fields = (const rp_field[]){__VA_ARGS__},                                                 \
        .field_count = sizeof((rp_field[]){__VA_ARGS__}) / sizeof(rp_field)                        \
    }
#define ACTOR RP_MEMBER(request, rp_actor, actor)
#define NAME RP_MEMBER(request, rp_string, name)
#define SECONDS RP_MEMBER(request, float, seconds)

static rp_status cross_fade(void *self, rp_world *world, const void *arguments, void *results) {
    const request *asked = arguments;
    (void)self, (void)results;
    return rp_animation_cross_fade(world, asked->actor, rp_string_text(world, asked->name),
                                   asked->seconds);
}

static rp_status stop(void *self, rp_world *world, const void *arguments, void *results) {
    (void)self, (void)results;
    return rp_animation_stop(world, ((const request *)arguments)->actor);
}

static rp_status seek(void *self, rp_world *world, const void *arguments, void *results) {
    const request *asked = arguments;
    (void)self, (void)results;
    return rp_animation_seek(world, asked->actor, asked->seconds);
}

static rp_status set_parameter(void *self, rp_world *world, const void *arguments, void *results) {
    const request *asked = arguments;
    (void)self, (void)results;
    return rp_animation_set_parameter(world, asked->actor, rp_string_text(world, asked->name),
                                      asked->value);
}

static rp_status get_parameter(void *self, rp_world *world, const void *arguments, void *results) {
    const request *asked = arguments;
    (void)self;
    return rp_animation_get_parameter(world, asked->actor, rp_string_text(world, asked->name),
                                      &((reply *)results)->value);
}

static rp_status get_progress(void *self, rp_world *world, const void *arguments, void *results) {
    rp_animation_progress progress;
    (void)self;
    rp_status status =
        rp_animation_get_progress(world, ((const request *)arguments)->actor, &progress);
    if (!status)
        *(reply *)results = (reply){.time = progress.time,
                                    .duration = progress.duration,
                                    .ended = progress.ended,
                                    .fading = progress.fading,
                                    .graph_state = rp_string_intern(world, progress.graph_state)};
    return status;
}

// clang-format off
static const rp_verb verbs[] = {
    {"play", FIELDS(request, ACTOR, NAME), .call = cross_fade},
    {"cross_fade", FIELDS(request, ACTOR, NAME, SECONDS), .call = cross_fade,
     .defaults = &(const request){.seconds = 0.25f}},
    {"stop", FIELDS(request, ACTOR), .call = stop},
    {"seek", FIELDS(request, ACTOR, SECONDS), .call = seek},
    {"set_parameter", FIELDS(request, ACTOR, NAME, RP_MEMBER(request, float, value)),
     .call = set_parameter, .defaults = &(const request){.value = 1}},
    {"get_parameter", FIELDS(request, ACTOR, NAME), FIELDS(reply, RP_MEMBER(reply, float, value)),
     .call = get_parameter},
    {"get_progress", FIELDS(request, ACTOR),
     FIELDS(reply, RP_MEMBER(reply, float, time), RP_MEMBER(reply, float, duration),
            RP_MEMBER(reply, bool, ended), RP_MEMBER(reply, bool, fading),
            RP_MEMBER(reply, rp_string, graph_state)),
     .call = get_progress},
    {0}};
// clang-format on

static void release(void *self, rp_world *world) {
    rp_animation_system *system = self;
    rp_release(rp_world_allocator(world), system->fields, RP_BOUND_FIELDS * sizeof *system->fields);
}

static const rp_component animation_system = {
    .name = "animation_system",
    .storage = RP_STORAGE_SUBSYSTEM,
    .built_in = true,
    .file = "the engine",
    .subsystem = &(const rp_subsystem_rules){.size_bytes = sizeof(rp_animation_system),
                                             .lazy = true,
                                             .mid_update = rp_animation_system_update,
                                             .release = release,
                                             .verbs = verbs}};

static rp_status awake(void *self, rp_world *world, rp_actor actor, const rp_scene_view *scene) {
    (void)actor, (void)scene;
    ((rp_animation *)self)->state.added_in = rp_world_tick(world)->number;
    return rp_subsystem_get(world, &animation_system) ? RP_OK : RP_OUT_OF_MEMORY;
}

rp_component rp__declared_rp_animation = {
    RP_BUILT_IN(rp_animation, "animation"),
    .defaults = &(const rp_animation){.playing = true, .speed = 1}, .awake = awake,
    .companions = (const rp_component *const[]){&animation_system, NULL}};
