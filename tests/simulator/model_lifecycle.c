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

// The child that was attached first, or SLOT_COUNT.
static uint32_t first_child(const model *world, uint32_t parent) {
    uint32_t found = SLOT_COUNT;
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const model_actor *actor = &world->actors[slot];
        if (rp_actor_equal(actor->parent, model_handle(world, parent)) &&

            (found == SLOT_COUNT || actor->attached_at < world->actors[found].attached_at))
            found = slot;
    }
    return found;
}

static void tear_down(model *world, uint32_t slot) {
    for (uint32_t child; (child = first_child(world, slot)) != SLOT_COUNT;)
        tear_down(world, child);
    model_actor *actor = &world->actors[slot];
    const uint32_t *order = model_hook_order(actor->type)->components;
    for (uint32_t i = COMPONENT_COUNT; i-- > 0;)
        disable(world, slot, order[i]);
    for (uint32_t i = COMPONENT_COUNT; i-- > 0;)
        if (actor->instances[order[i]].awake)
            model_hook(world, slot, order[i], ON_DESTROY);
    model_free(actor);
}

void model_despawn(model *world, uint32_t slot) {
    for (uint32_t other = 0; other < SLOT_COUNT; other++)
        if (model_descends_from(world, model_handle(world, other), model_handle(world, slot)))
            world->actors[other].dying = true;
    tear_down(world, slot);
}

void model_remove(model *world, uint32_t slot, uint32_t component) {
    instance *own = &world->actors[slot].instances[component];
    disable(world, slot, component);
    if (own->awake)
        model_hook(world, slot, component, ON_DESTROY);
    *own = (instance){0};
}

static void awaken(model *world, uint32_t slot, uint32_t component, void *first_failure) {
    model_actor *actor = &world->actors[slot];
    if (actor->instances[component].awake)
        return;
    rp_status status = model_hook(world, slot, component, ON_AWAKE);
    actor->instances[component].awake = status == RP_OK;
    if (status == RP_OK)
        return;
    *(rp_status *)first_failure = status;
    if (actor->litter && model_type_lists(actor->type, component)) {
        uint64_t litter = actor->litter;
        for (uint32_t other = 0; other < SLOT_COUNT; other++)
            if (world->actors[other].litter == litter)
                model_despawn(world, other);
    } else {
        model_remove(world, slot, CHARM);
        model_remove(world, slot, component);
    }
}

rp_status model_awaken(model *world) {
    rp_status status = RP_OK;
    model_each_instance(world, awaken, &status);
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++)
        world->actors[slot].litter = 0;
    return status;
}
