// The game that the simulator plays: one component for each way that the library treats one.
#ifndef SIMULATOR_GAME_H
#define SIMULATOR_GAME_H

#include <reprise/reprise.h>

// Makes calls from a hook or a system. See agent_act.
RP_COMPONENT(Agent, RP_FIELD(uint32_t, trigger), RP_FIELD(uint32_t, charges),
             RP_FIELD(uint32_t, plan), RP_FIELD(rp_actor, contact),
             RP_STATE(RP_FIELD(int32_t, status), RP_FIELD(rp_actor, spawned)));
// Has padding.
RP_EMBEDDED(Body, RP_FIELD(uint8_t, shape), RP_FIELD(int64_t, mass));
// Requires a component whose `awake` can fail.
RP_MARKER(Charm);
RP_MARKER(Frozen);
// Fails its `awake` if it refuses.
RP_COMPONENT(Fussy, RP_FIELD(bool, refuses));
// Has no hooks, and is required by Lamp.
RP_COMPONENT(Health, RP_FIELD(uint32_t, hp), RP_FIELD(rp_string, label, .text = "text 1"),
             RP_ARRAY(uint16_t, slots, 3));
// Can be disabled, and has every hook.
RP_COMPONENT(Lamp, RP_FIELD(uint32_t, brightness), RP_STATE(RP_FIELD(uint32_t, updates)));
// Takes the fastest paths, and holds handles.
RP_COMPONENT(Link, RP_FIELD(rp_actor, target), RP_OPTIONAL(rp_actor, ally),
             RP_BOUNDED(rp_actor, crowd, 2));
// Owns a native resource.
RP_COMPONENT(Sound, RP_FIELD(uint32_t, volume), RP_NATIVE(struct voice *, voice));
RP_RESOURCE(Score, RP_FIELD(uint64_t, census), RP_FIELD(rp_string, motto),
            RP_FIELD(rp_actor, champion));

// In the order of their names.
enum { AGENT, BODY, CHARM, FROZEN, FUSSY, HEALTH, LAMP, LINK, SOUND, COMPONENT_COUNT };
enum { EMPTY, ROCK, TORCH, NEST, PICKY, DOOMED, TYPE_COUNT };

typedef union any_value {
    Agent agent;
    Body body;
    Fussy fussy;
    Health health;
    Lamp lamp;
    Link link;
    Sound sound;
} any_value;

extern const rp_component *const components[COMPONENT_COUNT];

// Null for EMPTY.
const rp_actor_type *actor_type(uint32_t type);

enum { FUSSY_REFUSAL = RP_USER_ERROR + 1 };

// What a hook was called for. An agent's trigger is one of those up to IN_SYSTEM.
typedef enum event_kind {
    ON_AWAKE,
    ON_START,
    ON_DESTROY,
    ON_FIXED_UPDATE,
    ON_UPDATE,
    ON_LATE_UPDATE,
    IN_SYSTEM,
    ON_ENABLE,
    ON_DISABLE,
    ON_CHANGED
} event_kind;

typedef struct event {
    event_kind kind;
    uint32_t component;
    uint64_t actor_key;
} event;

typedef struct trace {
    size_t count;
    event events[1 << 15];
} trace;

void trace_add(trace *events, event_kind kind, uint32_t component, rp_actor actor);

// The hooks that have run in any real world. Whoever reads it empties it first.
extern trace real_trace;

// Whether `component` has the hook, which then adds to the trace.
bool has_hook(uint32_t component, event_kind kind);

// Whether the native resource is live and was made for this very instance.
bool voice_belongs_to(const struct voice *voice, const rp_world *world, rp_actor actor);

// How many native resources of `world`, or of all worlds if that is null, have not been released.
size_t voice_count(const rp_world *world);

#endif
