// How the model queues and applies calls.
#include "model.h"

#include "report.h"

#include <string.h>

static rp_status set_field(model *world, const call *request) {
    static const uint32_t owners[FIELD_COUNT] = {HEALTH, HEALTH, HEALTH, BODY, LAMP,
                                                 LINK,   LINK,   SOUND,  AGENT};
    if (request->subject == FIELD_SLOT && request->number % 4 == 3)
        return RP_OUT_OF_BOUNDS;
    model_actor *actor = model_alive(world, request->target);
    if (!actor)
        return RP_NOT_IN_WORLD;
    instance *own = &actor->instances[owners[request->subject]];
    if (!own->present)
        return RP_NOT_PRESENT;
    uint32_t number = request->number;
    switch (request->subject) {
    case FIELD_HP:
        own->value.health.hp = number;
        break;
    case FIELD_LABEL:
        own->value.health.label.hash = number;
        break;
    case FIELD_SLOT:
        own->value.health.slots[number % 4] = (uint16_t)number;
        break;
    case FIELD_MASS:
        own->value.body.mass = number;
        break;
    case FIELD_BRIGHTNESS:
        if (own->value.lamp.brightness != number % 4) {
            own->value.lamp.brightness = number % 4;
            if (own->awake && !actor->dying)
                model_hook(world, request->target.index, LAMP, ON_CHANGED);
        }
        break;
    case FIELD_TARGET:
        own->value.link.target = request->other;
        break;
    case FIELD_ALLY:
        own->value.link.ally.has_value = true;
        own->value.link.ally.value = request->other;
        break;
    case FIELD_VOLUME:
        own->value.sound.volume = number;
        break;
    default:
        own->value.agent.state.spawned = request->other;
    }
    return RP_OK;
}

static void put(model *world, const call *request) {
    instance *own = &world->actors[request->target.index].instances[request->subject];
    own->present = true;
    own->value = request->kind == CALL_ADD
                     ? model_defaults(EMPTY, request->subject)
                     : value_to_put(request, (rp_string){.hash = request->number});
    if (own->awake)
        model_hook(world, request->target.index, request->subject, ON_CHANGED);
}

static void set_attribute(model_actor *actor, const call *request) {
    uint32_t tag = 1u << request->subject;
    if (request->kind == CALL_SET_NAME)
        actor->name = request->number;
    else if (request->kind == CALL_SET_TAG)
        actor->tags = request->number & 1 ? actor->tags | tag : actor->tags & ~tag;
    else
        actor->position = (rp_vec3){(float)(request->number % 8), 0, 0};
}

static void set_activity(model *world, const call *request) {
    bool flag = request->number & 1;
    model_actor *actor = model_alive(world, request->target);
    if (request->kind == CALL_PRESENT_LAYER) {
        world->hidden_layers[request->subject] = !flag;
    } else if (request->kind == CALL_SET_ENABLED) {
        actor->instances[LAMP].disabled = !flag;
    } else if (request->kind == CALL_SET_ACTIVE) {
        actor->inactive = !flag;
    } else if (request->kind == CALL_SET_LAYER) {
        actor->layer = request->subject;
    } else if (!rp_actor_equal(actor->parent, request->other)) {
        actor->parent = request->other;
        actor->attached_at = ++world->clock;
    }
    model_disable_inactive(world);
}

static rp_status bring_to_life(model *world, const command *order) {
    model_actor *actor = model_reserved(world, order->request.target);
    if (!actor)
        return RP_OVER_LIMIT;
    actor->life = LIVE;
    actor->litter = order->litter;
    actor->position.y = actor->type == TORCH ? 1 : 0;
    for (uint32_t i = 0; i < COMPONENT_COUNT; i++)
        if (model_type_lists(actor->type, i))
            actor->instances[i] =
                (instance){.present = true, .value = model_defaults(actor->type, i)};
    return RP_OK;
}

// Checks a command afresh and applies it, with no `awake`.
static rp_status apply(model *world, const command *order) {
    const call *request = &order->request;
    if (request->kind == CALL_SPAWN)
        return bring_to_life(world, order);
    rp_status status = model_check(world, request, false);
    if (status != RP_OK)
        return status;
    switch (request->kind) {
    case CALL_DESPAWN:
        model_despawn(world, request->target.index);
        break;
    case CALL_ADD:
    case CALL_PUT:
        put(world, request);
        break;
    case CALL_REMOVE:
        model_remove(world, request->target.index, request->subject);
        break;
    case CALL_SET_FIELD:
        return set_field(world, request);
    case CALL_SET_NAME:
    case CALL_SET_TAG:
    case CALL_SET_POSITION:
        set_attribute(&world->actors[request->target.index], request);
        break;
    default:
        set_activity(world, request);
    }
    return RP_OK;
}

static void enqueue(model *world, command order) {
    REQUIRE(world->queued < QUEUE_CAPACITY, "the model's queue is too small");
    world->queue[world->queued++] = order;
}

// What is destroyed in the commit that made it gets `awake` first, except a part of a new actor.
static void awaken_if_doomed(model *world, const call *request) {
    const model_actor *actor = model_alive(world, request->target);
    if (actor && request->kind == CALL_REMOVE && !actor->litter)
        model_awaken_instance(world, request->target.index, request->subject);
    // A failed `awake` changes the tree, and then the walk begins again.
    while (request->kind == CALL_DESPAWN && model_alive(world, request->target))
        if (model_awaken_tree(world, request->target.index))
            break;
}

rp_status model_boundary(model *world) {
    world->first_failure = RP_OK;
    world->committing = true;
    for (uint32_t count = world->queued; world->applied < count;) {
        command order = world->queue[world->applied++];
        if (order.cancelled)
            continue;
        awaken_if_doomed(world, &order.request);
        rp_status status = apply(world, &order);
        if (world->first_failure == RP_OK && status != RP_NOT_IN_WORLD)
            world->first_failure = status;
    }
    model_awaken(world);
    world->committing = false;
    world->queued -= world->applied;
    memmove(world->queue, world->queue + world->applied, world->queued * sizeof(command));
    world->applied = 0;
    model_start(world);
    return world->first_failure;
}

static void cancel_spawns(model *world, uint32_t from) {
    for (command *order = world->queue + from; order < world->queue + world->queued; order++) {
        if (order->request.kind == CALL_SPAWN) {
            model_free(&world->actors[order->request.target.index]);
            order->cancelled = true;
        }
    }
}

static rp_status finish_at_once(model *world) {
    world->first_failure = RP_OK;
    model_enable_started(world);
    uint32_t queued_before = world->queued;
    model_awaken(world);
    if (world->first_failure != RP_OK)
        cancel_spawns(world, queued_before);
    return world->first_failure;
}

static outcome spawn(model *world, const call *request) {
    if (model_room(world, request->subject) < request->number)
        return (outcome){.status = RP_OVER_LIMIT};
    command order = {.request = *request, .litter = ++world->clock};
    for (uint32_t i = 0; i < request->number; i++) {
        order.request.target = model_reserve(world, request->subject);
        if (world->deferring)
            enqueue(world, order);
        else
            apply(world, &order);
    }
    rp_status status = world->deferring ? RP_OK : finish_at_once(world);
    return (outcome){status, status == RP_OK ? order.request.target : RP_NULL_ACTOR};
}

// These take effect at once on an actor that exists, in a callback too.
static bool write_at_once(model *world, const call *request, rp_status *status) {
    model_actor *actor = model_alive(world, request->target);
    *status = RP_OK;
    switch (request->kind) {
    case CALL_SET_FIELD:
        *status = set_field(world, request);
        return true;
    case CALL_WRITE_HP:
        if (actor && actor->instances[HEALTH].present)
            actor->instances[HEALTH].value.health.hp = request->number;
        else
            *status = RP_NOT_PRESENT;
        return true;
    case CALL_WRITE_SCORE:
        world->score.motto.hash = request->number;
        world->score.champion = request->other;
        return true;
    case CALL_SET_NAME:
    case CALL_SET_TAG:
    case CALL_SET_POSITION:
        if (actor)
            set_attribute(actor, request);
        return actor != NULL;
    default:
        return false;
    }
}

static bool is_unborn(model *world, rp_actor handle) {
    return model_reserved(world, handle) && !model_alive(world, handle);
}

// Even the host's call waits if it concerns a spawn that is still queued.
static rp_status submit(model *world, const call *request) {
    rp_actor target = request->kind == CALL_PRESENT_LAYER ? RP_NULL_ACTOR : request->target;
    rp_actor parent = request->kind == CALL_SET_PARENT ? request->other : RP_NULL_ACTOR;
    if (model_is_retiring(world, target) || model_is_retiring(world, parent))
        return RP_NOT_IN_WORLD;
    command order = {.request = *request};
    if (!world->deferring && !is_unborn(world, target) && !is_unborn(world, parent)) {
        rp_status status = apply(world, &order);
        return status == RP_OK ? finish_at_once(world) : status;
    }
    rp_status status = model_check(world, request, true);
    if (status == RP_OK)
        enqueue(world, order);
    return status;
}

outcome call_on_model(void *context, const call *request) {
    if (request->kind == CALL_SPAWN)
        return spawn(context, request);
    rp_status status;
    if (!write_at_once(context, request, &status))
        status = submit(context, request);
    return (outcome){.status = status};
}
