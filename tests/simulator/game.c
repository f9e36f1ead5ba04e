// The game's hooks and systems. model_tick.c and model_lifecycle.c mirror what they do.
#include "game.h"

#include "call.h"
#include "report.h"

trace real_trace;

void trace_add(trace *events, event_kind kind, uint32_t component, rp_actor actor) {
    REQUIRE(events->count < sizeof events->events / sizeof(event), "hooks run without end");
    events->events[events->count++] = (event){kind, component, rp_actor_key(actor)};
}

bool has_hook(uint32_t component, event_kind kind) {
    const rp_component *hooks = components[component];
    const bool given[] = {
        [ON_AWAKE] = hooks->awake != NULL,        [ON_START] = hooks->start != NULL,
        [ON_DESTROY] = hooks->on_destroy != NULL, [ON_FIXED_UPDATE] = hooks->fixed_update != NULL,
        [ON_UPDATE] = hooks->update != NULL,      [ON_LATE_UPDATE] = hooks->late_update != NULL,
        [ON_ENABLE] = hooks->on_enable != NULL,   [ON_DISABLE] = hooks->on_disable != NULL,
        [ON_CHANGED] = hooks->on_changed != NULL};
    return given[kind];
}

static rp_status react(void *self, rp_world *world, rp_actor actor, uint32_t component,
                       event_kind kind) {
    trace_add(&real_trace, kind, component, actor);
    if (component == AGENT)
        agent_act(self, actor, kind, call_on_world, world);
    if (component == LAMP && kind == ON_UPDATE)
        ((Lamp *)self)->state.updates++;
    bool refuses = component == FUSSY && kind == ON_AWAKE && ((Fussy *)self)->refuses;
    return refuses ? FUSSY_REFUSAL : RP_OK;
}

#define HOOK(T, component, hook, kind)                                                             \
    static void T##_##hook(T *self, rp_world *world, rp_actor actor) {                             \
        react(self, world, actor, component, kind);                                                \
    }
#define HOOK_WITH(Extra, T, component, hook, kind)                                                 \
    static void T##_##hook(T *self, rp_world *world, rp_actor actor, const Extra *extra) {         \
        (void)extra;                                                                               \
        react(self, world, actor, component, kind);                                                \
    }
#define LIFE_HOOKS(T, component)                                                                   \
    static rp_status T##_awake(T *self, rp_world *world, rp_actor actor,                           \
                               const rp_scene_view *scene) {                                       \
        (void)scene;                                                                               \
        return react(self, world, actor, component, ON_AWAKE);                                     \
    }                                                                                              \
    HOOK(T, component, on_destroy, ON_DESTROY)

LIFE_HOOKS(Agent, AGENT)
HOOK(Agent, AGENT, start, ON_START)
HOOK_WITH(rp_tick, Agent, AGENT, fixed_update, ON_FIXED_UPDATE)
HOOK_WITH(rp_tick, Agent, AGENT, update, ON_UPDATE)
HOOK_WITH(rp_tick, Agent, AGENT, late_update, ON_LATE_UPDATE)
LIFE_HOOKS(Fussy, FUSSY)
LIFE_HOOKS(Lamp, LAMP)
HOOK(Lamp, LAMP, start, ON_START)
HOOK(Lamp, LAMP, on_enable, ON_ENABLE)
HOOK(Lamp, LAMP, on_disable, ON_DISABLE)
HOOK_WITH(rp_tick, Lamp, LAMP, update, ON_UPDATE)
HOOK_WITH(char, Lamp, LAMP, on_changed, ON_CHANGED)
LIFE_HOOKS(Sound, SOUND)
HOOK(Sound, SOUND, on_enable, ON_ENABLE)
HOOK(Sound, SOUND, on_disable, ON_DISABLE)

// Voices are handed out in rotation, so a released one stays free long enough to catch a second
// release.
enum { VOICE_COUNT = 1 << 13 };
static struct voice {
    const rp_world *world;
    uint64_t actor_key;
} voices[VOICE_COUNT];

static void sound_resume(Sound *self, rp_world *world, rp_actor actor) {
    static size_t next;
    if (self->voice) {
        REQUIRE(voice_belongs_to(self->voice, world, actor),
                "resume on %s got a native pointer that is stale or another's",
                rp_actor_format(actor).text);
        return;
    }
    for (size_t tries = 0; voices[next % VOICE_COUNT].world; tries++, next++)
        REQUIRE(tries < VOICE_COUNT, "native resources leak");
    self->voice = &voices[next++ % VOICE_COUNT];
    *self->voice = (struct voice){world, rp_actor_key(actor)};
}

static void sound_deinit(Sound *self, const rp_allocator *allocator) {
    (void)allocator;
    REQUIRE(self->voice, "deinit ran on an instance that had no resume");
    REQUIRE(self->voice->world, "a native resource was released twice");
    self->voice->world = NULL;
}

bool voice_belongs_to(const struct voice *voice, const rp_world *world, rp_actor actor) {
    return voice && voice->world == world && voice->actor_key == rp_actor_key(actor);
}

size_t voice_count(const rp_world *world) {
    size_t count = 0;
    for (size_t i = 0; i < VOICE_COUNT; i++)
        count += world ? voices[i].world == world : voices[i].world != NULL;
    return count;
}

RP_DEFINE_COMPONENT(Agent, .name = "agent", .awake = Agent_awake, .start = Agent_start,
                    .on_destroy = Agent_on_destroy, .fixed_update = Agent_fixed_update,
                    .update = Agent_update, .late_update = Agent_late_update);
RP_DEFINE_COMPONENT(Body, .name = "body", .defaults = {.mass = 5});
RP_DEFINE_COMPONENT(Charm, .name = "charm", .required = RP_LIST(Fussy));
RP_DEFINE_COMPONENT(Frozen, .name = "frozen");
RP_DEFINE_COMPONENT(Fussy, .name = "fussy", .awake = Fussy_awake, .on_destroy = Fussy_on_destroy);
RP_DEFINE_COMPONENT(Health, .name = "health", .defaults = {.hp = 10});
RP_DEFINE_COMPONENT(Lamp, .name = "lamp", .defaults = {.brightness = 2},
                    .required = RP_LIST(Health), .can_disable = true, .awake = Lamp_awake,
                    .start = Lamp_start, .on_enable = Lamp_on_enable, .on_disable = Lamp_on_disable,
                    .on_destroy = Lamp_on_destroy, .update = Lamp_update,
                    .on_changed = Lamp_on_changed);
RP_DEFINE_COMPONENT(Link, .name = "link");
RP_DEFINE_COMPONENT(Sound, .name = "sound", .awake = Sound_awake, .on_enable = Sound_on_enable,
                    .on_disable = Sound_on_disable, .on_destroy = Sound_on_destroy,
                    .resume = sound_resume, .deinit = sound_deinit);
RP_DEFINE_RESOURCE(Score, .name = "score");

RP_DEFINE_ACTOR(Rock, .name = "rock", .components = RP_LIST(Health, Body));
RP_DEFINE_ACTOR(Torch, .name = "torch", .components = RP_LIST(Sound, Lamp, Health),
                .defaults = {RP_DEFAULT(Health, hp, 7), RP_DEFAULT_TEXT(Health, label, "text 2"),
                             RP_DEFAULT(rp_transform, position, {0, 1, 0})});
// Its `awake` queues a spawn, which a host's own spawn leaves pending.
RP_DEFINE_ACTOR(Nest, .name = "nest", .components = RP_LIST(Link, Agent),
                .defaults = {RP_DEFAULT(Agent, charges, 1), RP_DEFAULT(Agent, plan, NEST_PLAN)});
RP_DEFINE_ACTOR(Picky, .name = "picky", .components = RP_LIST(Fussy, Frozen, Sound));
RP_DEFINE_ACTOR(Doomed, .name = "doomed", .components = RP_LIST(Sound, Fussy, Lamp, Health),
                .defaults = {RP_DEFAULT(Fussy, refuses, true)});

const rp_component *const components[COMPONENT_COUNT] = {
    RP_COMPONENT_OF(Agent),  RP_COMPONENT_OF(Body),  RP_COMPONENT_OF(Charm),
    RP_COMPONENT_OF(Frozen), RP_COMPONENT_OF(Fussy), RP_COMPONENT_OF(Health),
    RP_COMPONENT_OF(Lamp),   RP_COMPONENT_OF(Link),  RP_COMPONENT_OF(Sound)};

const rp_actor_type *actor_type(uint32_t type) {
    const rp_actor_type *types[TYPE_COUNT] = {NULL,
                                              RP_ACTOR_TYPE_OF(Rock),
                                              RP_ACTOR_TYPE_OF(Torch),
                                              RP_ACTOR_TYPE_OF(Nest),
                                              RP_ACTOR_TYPE_OF(Picky),
                                              RP_ACTOR_TYPE_OF(Doomed)};
    return types[type];
}

RP_SYSTEM(heal, RP_WRITE(Health, health), RP_READ_OPTIONAL(Lamp, lamp), RP_WITHOUT(Frozen)) {
    health->hp += lamp ? lamp->brightness : 1;
}

RP_SYSTEM(command, RP_WRITE(Agent, agent)) {
    agent_act(agent, actor, IN_SYSTEM, call_on_job, job);
}

// The sum depends on the order of the rows.
RP_TICK_SYSTEM(count, RP_READ(Health), RP_WRITE(Score)) {
    Score *score = rp_job_get_resource(job, Score);
    RP_FOR_EACH (job, actor, RP_READ(Health, health))
        score->census = score->census * 31 + rp_actor_key(actor) + health->hp;
}

RP_DEFINE_GAME(.fixed_update = RP_LIST(heal), .update = RP_LIST(command, rp_sync, count));
