// When the model's instances get their hooks.
#include "model.h"

rp_status model_hook(model *world, uint32_t slot, uint32_t component, event_kind kind) {
    if (!has_hook(component, kind))
        return RP_OK;
    any_value *value = &world->actors[slot].instances[component].value;
    trace_add(&model_trace, kind, component, model_handle(world, slot));
    if (component == AGENT) {
        world->deferring++;
        agent_act(&value->agent, model_handle(world, slot), kind, call_on_model, world);
        world->deferring--;
    }
    if (component == LAMP && kind == ON_UPDATE)
        value->lamp.state.updates++;
    return component == FUSSY && kind == ON_AWAKE && value->fussy.refuses ? FUSSY_REFUSAL : RP_OK;
}

void model_each_instance(model *world, model_visitor *visit, void *context) {
    for (uint32_t tile = 0; tile < TILE_COUNT; tile++) {
        const hook_order *order = model_hook_order(world->tile_types[tile]);
        for (uint32_t i = 0; i < COMPONENT_COUNT; i++)
            for (uint32_t slot = tile * 64; slot < tile * 64 + 64; slot++)
                if (world->actors[slot].instances[order->components[i]].present)
                    visit(world, slot, order->components[i], context);
    }
}

static void disable(model *world, uint32_t slot, uint32_t component) {
    instance *own = &world->actors[slot].instances[component];
    if (own->running)
        model_hook(world, slot, component, ON_DISABLE);
    own->running = false;
}

void model_disable_inactive(model *world) {
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const uint32_t *order = model_hook_order(world->actors[slot].type)->components;
        for (uint32_t i = COMPONENT_COUNT; i-- > 0;)
            if (!model_is_row(world, slot, order[i]))
                disable(world, slot, order[i]);
    }
}

static void enable(model *world, uint32_t slot, uint32_t component, void *context) {
    (void)context;
    instance *own = &world->actors[slot].instances[component];
    if (own->started && !own->running && model_is_row(world, slot, component)) {
        own->running = true;
        model_hook(world, slot, component, ON_ENABLE);
    }
}

void model_enable_started(model *world) {
    model_each_instance(world, enable, NULL);
}

static void start(model *world, uint32_t slot, uint32_t component, void *context) {
    (void)context;
    instance *own = &world->actors[slot].instances[component];
    if (!own->started && model_is_row(world, slot, component)) {
        own->started = true;
        model_hook(world, slot, component, ON_START);
    }
}

void model_start(model *world) {
    model_each_instance(world, start, NULL);
    model_enable_started(world);
}

// The first child that was attached later than `after`, or null.
static model_actor *next_child(model *world, uint32_t parent, const model_actor *after) {
    model_actor *found = NULL;
    for (model_actor *actor = world->actors; actor < world->actors + SLOT_COUNT; actor++)
        if (rp_actor_equal(actor->parent, model_handle(world, parent)) &&
            (!after || actor->attached_at > after->attached_at) &&
            (!found || actor->attached_at < found->attached_at))
            found = actor;
    return found;
}

// Siblings keep their slots until the hooks of all of them have run.
static void tear_down(model *world, uint32_t slot) {
    for (model_actor *child = NULL; (child = next_child(world, slot, child));)
        tear_down(world, (uint32_t)(child - world->actors));
    for (model_actor *child; (child = next_child(world, slot, NULL));)
        model_free(child);
    model_actor *actor = &world->actors[slot];
    const uint32_t *order = model_hook_order(actor->type)->components;
    for (uint32_t i = COMPONENT_COUNT; i-- > 0;)
        disable(world, slot, order[i]);
    for (uint32_t i = COMPONENT_COUNT; i-- > 0;)
        if (actor->instances[order[i]].awake)
            model_hook(world, slot, order[i], ON_DESTROY);
}

void model_despawn(model *world, uint32_t slot) {
    for (uint32_t other = 0; other < SLOT_COUNT; other++)
        if (model_descends_from(world, model_handle(world, other), model_handle(world, slot)))
            world->actors[other].dying = true;
    tear_down(world, slot);
    model_free(&world->actors[slot]);
}

void model_remove(model *world, uint32_t slot, uint32_t component) {
    instance *own = &world->actors[slot].instances[component];
    disable(world, slot, component);
    if (own->awake)
        model_hook(world, slot, component, ON_DESTROY);
    *own = (instance){0};
}

// Descendants that were spawned in the same commit go too, and older ones become roots.
static void spare_elders(model *world, uint32_t slot) {
    for (model_actor *child = NULL; (child = next_child(world, slot, child));) {
        if (child->litter)
            spare_elders(world, (uint32_t)(child - world->actors));
        else
            child->parent = RP_NULL_ACTOR;
    }
}

static void unspawn(model *world, uint32_t slot) {
    spare_elders(world, slot);
    model_despawn(world, slot);
    model_disable_inactive(world);
}

void model_awaken_instance(model *world, uint32_t slot, uint32_t component) {
    model_actor *actor = &world->actors[slot];
    instance *own = &actor->instances[component];
    if (!own->present || own->awake)
        return;
    rp_status status = model_hook(world, slot, component, ON_AWAKE);
    own->awake = status == RP_OK;
    if (own->awake)
        return;
    *own = (instance){0};
    if (world->first_failure == RP_OK)
        world->first_failure = status;

    uint64_t litter = actor->litter;
    if (!litter || !model_type_lists(actor->type, component)) {
        model_remove(world, slot, CHARM);
        return;
    }
    if (world->committing)
        unspawn(world, slot);
    for (uint32_t other = 0; other < SLOT_COUNT; other++)
        if (world->actors[other].litter == litter)
            unspawn(world, other);
}

bool model_awaken_tree(model *world, uint32_t slot) {
    const uint32_t *order = model_hook_order(world->actors[slot].type)->components;
    for (uint32_t i = 0; i < COMPONENT_COUNT; i++)
        model_awaken_instance(world, slot, order[i]);
    if (world->actors[slot].life != LIVE)
        return false;
    for (model_actor *child = NULL; (child = next_child(world, slot, child));)
        if (!model_awaken_tree(world, (uint32_t)(child - world->actors)))
            return false;
    return true;
}

static void awaken(model *world, uint32_t slot, uint32_t component, void *context) {
    (void)context;
    model_awaken_instance(world, slot, component);
}

void model_awaken(model *world) {
    model_each_instance(world, awaken, NULL);
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++)
        world->actors[slot].litter = 0;
}
