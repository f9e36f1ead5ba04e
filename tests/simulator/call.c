// Makes calls on real worlds and jobs. What a call passes depends on nothing but the call.
#include "call.h"

#include "report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint32_t subject_count(call_kind kind) {
    static const uint32_t counts[CALL_COUNT] = {
        [CALL_ADD] = COMPONENT_COUNT,       [CALL_REMOVE] = COMPONENT_COUNT,
        [CALL_PUT] = COMPONENT_COUNT,       [CALL_SET_FIELD] = FIELD_COUNT,
        [CALL_SPAWN] = TYPE_COUNT,          [CALL_SET_LAYER] = LAYER_COUNT,
        [CALL_PRESENT_LAYER] = LAYER_COUNT, [CALL_SET_TAG] = TAG_COUNT};
    return counts[kind] ? counts[kind] : 1;
}

text text_of(uint64_t number) {
    text result = {""};
    if (number)
        (void)snprintf(result.letters, sizeof result.letters, "text %" PRIu64, number);
    return result;
}

uint64_t number_of_text(const char *letters) {
    if (!letters[0])
        return 0;
    REQUIRE(strncmp(letters, "text ", 5) == 0, "a text has turned into \"%.20s\"", letters);
    return strtoull(letters + 5, NULL, 10);
}

text describe_call(const call *request) {
    static const char *const names[CALL_COUNT] = {
        "despawn",    "add",          "remove",   "put",        "set field",     "set enabled",
        "set active", "set parent",   "spawn",    "set layer",  "present layer", "set name",
        "set tag",    "set position", "write hp", "write score"};
    text result;
    (void)snprintf(result.letters, sizeof result.letters, "%s %u on %.16s with %u and %.16s",
                   names[request->kind], request->subject, rp_actor_format(request->target).text,
                   request->number, rp_actor_format(request->other).text);
    return result;
}

any_value value_to_put(const call *request, rp_string label) {
    uint32_t number = request->number;
    rp_actor other = request->other;
    any_value value;
    memset(&value, 0, sizeof value);
    switch (request->subject) {
    case AGENT:
        value.agent = (Agent){.trigger = number % (IN_SYSTEM + 1),
                              .charges = 1 + number % 3,
                              .plan = number,
                              .contact = other};
        break;
    case BODY: {
        // No two calls pass the same padding, which must not reach the hash.
        static _Thread_local uint8_t padding;
        memset(&value.body, ++padding, sizeof value.body);
        value.body.shape = (uint8_t)number;
        value.body.mass = -(int64_t)number;
        break;
    }
    case FUSSY:
        value.fussy.refuses = number & 1;
        break;
    case HEALTH:
        value.health = (Health){number, label, {1, 2, (uint16_t)number}};
        break;
    case LAMP:
        value.lamp.brightness = number % 4;
        break;
    case LINK:
        value.link = (Link){other, {number & 1, other}, {number % 3, {request->target, other}}};
        break;
    case SOUND:
        value.sound.volume = number;
        break;
    default:
        break;
    }
    return value;
}

// A world and a job take the same arguments, by macros of different names.
#define SET_FIELD(set_field, set_element, result, on, request)                                     \
    switch ((request)->subject) {                                                                  \
    case FIELD_HP:                                                                                 \
        result set_field(on, (request)->target, Health, hp, (request)->number);                    \
        break;                                                                                     \
    case FIELD_LABEL:                                                                              \
        result set_field(on, (request)->target, Health, label, (const char *)label.letters);       \
        break;                                                                                     \
    case FIELD_SLOT:                                                                               \
        result set_element(on, (request)->target, Health, slots, (request)->number % 4,            \
                           (uint16_t)(request)->number);                                           \
        break;                                                                                     \
    case FIELD_MASS:                                                                               \
        result set_field(on, (request)->target, Body, mass, (request)->number);                    \
        break;                                                                                     \
    case FIELD_BRIGHTNESS:                                                                         \
        result set_field(on, (request)->target, Lamp, brightness, (request)->number % 4);          \
        break;                                                                                     \
    case FIELD_TARGET:                                                                             \
        result set_field(on, (request)->target, Link, target, (request)->other);                   \
        break;                                                                                     \
    case FIELD_ALLY:                                                                               \
        result set_field(on, (request)->target, Link, ally.value, (request)->other);               \
        break;                                                                                     \
    case FIELD_VOLUME:                                                                             \
        result set_field(on, (request)->target, Sound, volume, (request)->number);                 \
        break;                                                                                     \
    default:                                                                                       \
        result set_field(on, (request)->target, Agent, state.spawned, (request)->other);           \
    }

static rp_status set_field(rp_world *world, const call *request) {
    text label = text_of(request->number);
    rp_status status;
    SET_FIELD(rp_set_field, rp_set_element, status =, world, request)
    return status;
}

static void queue_set_field(rp_job *job, const call *request) {
    text label = text_of(request->number);
    SET_FIELD(rp_queue_set_field, rp_queue_set_element, , job, request)
}

static bool intern(rp_world *world, uint32_t number, rp_string *string) {
    *string = rp_string_intern(world, text_of(number).letters);
    return !number || string->hash;
}

static rp_status put(rp_world *world, const call *request) {
    rp_string label = {0};
    if (request->subject == HEALTH && !intern(world, request->number, &label))
        return RP_OUT_OF_MEMORY;
    any_value value = value_to_put(request, label);
    // The typed form has an inline path of its own.
    if (request->subject == LINK)
        return rp_put(world, request->target, Link, value.link);
    if (request->subject == HEALTH)
        return rp_put(world, request->target, Health, value.health);
    if (request->subject == SOUND)
        return rp_put(world, request->target, Sound, value.sound);
    const rp_component *component = components[request->subject];
    return rp_put_by_name(world, request->target, component->name, &value, component->type->size);
}

static rp_status write_hp(rp_world *world, const call *request) {
    Health *health = rp_get(world, request->target, Health);
    if (!health)
        return RP_NOT_PRESENT;
    health->hp = request->number;
    return RP_OK;
}

static rp_status write_score(rp_world *world, const call *request) {
    rp_string motto;
    if (!intern(world, request->number, &motto))
        return RP_OUT_OF_MEMORY;
    Score *score = rp_get_resource(world, Score);
    score->motto = motto;
    score->champion = request->other;
    return RP_OK;
}

static outcome spawn(rp_world *world, const call *request) {
    rp_actor actors[MOST_SPAWNED];
    const rp_actor_type *type = actor_type(request->subject);
    rp_status status = request->number == 1
                           ? rp_actor_spawn(world, type, actors)
                           : rp_actor_spawn_many(world, type, request->number, actors);
    return (outcome){status, status == RP_OK ? actors[request->number - 1] : RP_NULL_ACTOR};
}

static rp_status change_world(rp_world *world, const call *request) {
    rp_actor target = request->target;
    bool flag = request->number & 1;
    switch (request->kind) {
    case CALL_DESPAWN:
        return rp_despawn(world, target);
    case CALL_ADD:
        return rp_component_add(world, target, components[request->subject]);
    case CALL_REMOVE:
        return rp_component_remove(world, target, components[request->subject]);
    case CALL_PUT:
        return put(world, request);
    case CALL_SET_FIELD:
        return set_field(world, request);
    case CALL_SET_ENABLED:
        return rp_set_enabled(world, target, Lamp, flag);
    case CALL_SET_ACTIVE:
        return rp_set_active(world, target, flag);
    case CALL_SET_PARENT:
        return rp_set_parent(world, target, request->other);
    case CALL_SET_LAYER:
        return rp_set_layer(world, target, request->subject);
    case CALL_PRESENT_LAYER:
        return rp_set_layer_presented(world, request->subject, flag);
    case CALL_SET_NAME:
        return rp_set_name(world, target, text_of(request->number).letters);
    case CALL_SET_TAG:
        return (flag ? rp_add_tag : rp_remove_tag)(world, target,
                                                   text_of(request->subject + 1).letters);
    case CALL_SET_POSITION:
        return rp_set_position(world, target, (rp_vec3){(float)(request->number % 8), 0, 0});
    case CALL_WRITE_HP:
        return write_hp(world, request);
    default:
        return write_score(world, request);
    }
}

outcome call_on_world(void *context, const call *request) {
    if (request->kind == CALL_SPAWN)
        return spawn(context, request);
    return (outcome){.status = change_world(context, request)};
}

outcome call_on_job(void *context, const call *request) {
    rp_job *job = context;
    rp_actor target = request->target;
    switch (request->kind) {
    case CALL_SPAWN:
        return (outcome){RP_OK, rp_queue_actor_spawn(job, actor_type(request->subject))};
    case CALL_DESPAWN:
        rp_queue_despawn(job, target);
        break;
    case CALL_ADD:
        rp_queue_component_add(job, target, components[request->subject]);
        break;
    case CALL_REMOVE:
        rp_queue_component_remove(job, target, components[request->subject]);
        break;
    case CALL_PUT: {
        const rp_component *component = components[request->subject];
        any_value value =
            value_to_put(request, rp_job_string_intern(job, text_of(request->number).letters));
        rp_queue_component_put(job, target, component, &value, component->type->size);
        break;
    }
    case CALL_SET_FIELD:
        queue_set_field(job, request);
        break;
    case CALL_SET_ENABLED:
        rp_queue_set_enabled(job, target, Lamp, request->number & 1);
        break;
    case CALL_SET_ACTIVE:
        rp_queue_set_active(job, target, request->number & 1);
        break;
    default:
        rp_queue_set_parent(job, target, request->other);
    }
    return (outcome){.status = RP_OK};
}

static void pass_baton(const Agent *agent, rp_actor actor, caller *make, void *context) {
    rp_actor next = make(context, &(call){.kind = CALL_SPAWN, .subject = EMPTY, .number = 1}).actor;
    make(context, &(call){CALL_PUT, AGENT, agent->plan - RELAY_STRIDE, next, actor});
    make(context, &(call){.kind = CALL_DESPAWN, .target = actor});
}

// Spawns an actor or not, and then makes a few calls about itself, its contact and that actor.
void agent_act(Agent *agent, rp_actor actor, event_kind kind, caller *make, void *context) {
    if (agent->trigger != kind || !agent->charges)
        return;
    agent->charges--;
    uint64_t dice = (uint64_t)agent->plan << 8 | agent->charges;
    bool nests = agent->plan == NEST_PLAN;
    rp_actor cast[] = {actor, agent->contact, agent->state.spawned};

    if (!nests && kind == ON_AWAKE && agent->plan <= RELAY_STRIDE * LONGEST_RELAY) {
        pass_baton(agent, actor, make, context);
        return;
    }
    if (nests || roll(&dice, 2)) {
        call birth = {.kind = CALL_SPAWN, .number = 1};
        birth.subject = nests ? ROCK : roll(&dice, TYPE_COUNT);
        cast[2] = make(context, &birth).actor;
        make(context, &(call){CALL_SET_FIELD, FIELD_SPAWNED, 0, actor, cast[2]});
    }
    if (nests) {
        agent->state.status = make(context, &(call){CALL_SET_PARENT, 0, 0, cast[2], actor}).status;
        return;
    }
    for (uint32_t calls = 1 + roll(&dice, 3); calls > 0; calls--) {
        call request = {.kind = roll(&dice, kind == IN_SYSTEM ? JOB_CALL_COUNT : CALL_COUNT)};
        request.subject = roll(&dice, subject_count(request.kind));
        request.number = request.kind == CALL_SPAWN ? 1 : roll(&dice, 1 << 20);
        request.target = cast[roll(&dice, 3)];
        request.other = cast[roll(&dice, 3)];
        rp_status status = make(context, &request).status;
        agent->state.status = agent->state.status % 1000 * 1009 + status;
    }
}
