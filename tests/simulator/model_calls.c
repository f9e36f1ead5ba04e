// How the model checks, queues and applies calls.
#include "model.h"

#include "report.h"

#include <string.h>

// What a command is checked against: an actor as it is, or as the queue will leave it.
typedef struct view {
    bool exists;
    bool has[COMPONENT_COUNT];
} view;

static view committed_view(model *world, rp_actor handle) {
    const model_actor *actor = model_alive(world, handle);
    view result = {.exists = actor && !actor->dying};
    for (uint32_t i = 0; result.exists && i < COMPONENT_COUNT; i++)
        result.has[i] = actor->instances[i].present;
    return result;
}

static view projected_view(model *world, rp_actor handle) {
    const model_actor *actor = model_reserved(world, handle);
    view result = {.exists = actor && !actor->dying};
    for (uint32_t i = 0; result.exists && i < COMPONENT_COUNT; i++)
        result.has[i] = actor->life == RESERVED ? model_type_lists(actor->type, i)
                                                : actor->instances[i].present;
    for (uint32_t i = 0; i < world->queued; i++) {
        const call *queued = &world->queue[i].request;
        if (!rp_actor_equal(queued->target, handle))
            continue;
        if (queued->kind == CALL_DESPAWN)
            result.exists = false;
        if (queued->kind == CALL_ADD || queued->kind == CALL_PUT || queued->kind == CALL_REMOVE)
            result.has[queued->subject] = queued->kind != CALL_REMOVE;
    }
    return result;
}

static bool requires(uint32_t component, uint32_t other) {
    return (component == LAMP && other == HEALTH) || (component == CHARM && other == FUSSY);
}

static rp_status check_membership(const view *actor, call_kind kind, uint32_t component) {
    if (kind == CALL_PUT && actor->has[component])
        return RP_OK;
    if (component == BODY)
        return RP_NOT_ATTACHABLE;
    if (kind == CALL_REMOVE ? !actor->has[component] : actor->has[component])
        return kind == CALL_REMOVE ? RP_NOT_PRESENT : RP_ALREADY_PRESENT;
    for (uint32_t other = 0; other < COMPONENT_COUNT; other++) {
        if (kind == CALL_REMOVE && actor->has[other] && requires(other, component))
            return RP_REQUIRED_BY_OTHER;
        if (kind != CALL_REMOVE && !actor->has[other] && requires(component, other))
            return RP_DEPENDENCY_MISSING;
    }
    return RP_OK;
}

static rp_status check(model *world, const call *request, view (*look)(model *, rp_actor)) {
    if (request->kind == CALL_PRESENT_LAYER || request->kind == CALL_WRITE_SCORE)
        return RP_OK;
    view target = look(world, request->target);
    if (!target.exists)
        return RP_NOT_IN_WORLD;
    switch (request->kind) {
    case CALL_ADD:
    case CALL_REMOVE:
    case CALL_PUT:
        return check_membership(&target, request->kind, request->subject);
    case CALL_SET_ENABLED:
        return target.has[LAMP] ? RP_OK : RP_NOT_PRESENT;
    case CALL_SET_PARENT:
        if (rp_actor_is_null(request->other))
            return RP_OK;
        if (!look(world, request->other).exists)
            return RP_NOT_IN_WORLD;
        return model_descends_from(world, request->other, request->target) ? RP_CYCLE : RP_OK;
    default:
        return RP_OK;
    }
}

static rp_status set_field(model *world, const call *request) {
    static const uint32_t owners[FIELD_COUNT] = {HEALTH, HEALTH, HEALTH, BODY, LAMP,
                                                 LINK,   LINK,   SOUND,  AGENT};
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
        if (number % 4 == 3)
            return RP_OUT_OF_BOUNDS;
        own->value.health.slots[number % 4] = (uint16_t)number;
        break;
    case FIELD_MASS:
        own->value.body.mass = number;
        break;
    case FIELD_BRIGHTNESS:
        if (own->value.lamp.brightness != number % 4) {
            own->value.lamp.brightness = number % 4;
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

rp_status model_apply(model *world, const command *order) {
    const call *request = &order->request;
    if (request->kind == CALL_SPAWN)
        return bring_to_life(world, order);
    rp_status status = check(world, request, committed_view);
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

rp_status model_boundary(model *world) {
    static command orders[QUEUE_CAPACITY];
    uint32_t count = world->queued;
    memcpy(orders, world->queue, count * sizeof(command));
    world->queued = 0;

    rp_status first = RP_OK;
    for (uint32_t i = 0; i < count; i++) {
        rp_status status = model_apply(world, &orders[i]);
        if (first == RP_OK && status != RP_NOT_IN_WORLD)
            first = status;
    }
    rp_status status = model_awaken(world);
    model_start(world);
    return first != RP_OK ? first : status;
}

static outcome spawn(model *world, const call *request) {
    rp_actor actors[MOST_SPAWNED] = {0};
    for (uint32_t i = 0; i < request->number; i++) {
        actors[i] = model_reserve(world, request->subject);
        if (rp_actor_is_null(actors[i])) {
            while (i-- > 0)
                world->actors[actors[i].index].life = FREE;
            return (outcome){.status = RP_OVER_LIMIT};
        }
    }
    command order = {*request, ++world->clock};
    for (uint32_t i = 0; i < request->number; i++) {
        order.request.target = actors[i];
        if (world->deferring)
            enqueue(world, order);
        else
            model_apply(world, &order);
    }
    rp_status status = world->deferring ? RP_OK : model_awaken(world);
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

outcome call_on_model(void *context, const call *request) {
    model *world = context;
    if (request->kind == CALL_SPAWN)
        return spawn(world, request);
    rp_status status;
    if (write_at_once(world, request, &status))
        return (outcome){.status = status};

    command order = {.request = *request};
    if (world->deferring) {
        status = check(world, request, projected_view);
        if (status == RP_OK)
            enqueue(world, order);
        return (outcome){.status = status};
    }
    status = model_apply(world, &order);
    if (status == RP_OK)
        status = model_awaken(world);
    model_enable_started(world);
    return (outcome){.status = status};
}
