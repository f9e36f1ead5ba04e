// The model's tick: its phases, boundaries and systems.
#include "model.h"

#include "report.h"

bool model_is_row(const model *world, uint32_t slot, uint32_t component) {
    const model_actor *actor = &world->actors[slot];
    const instance *own = &actor->instances[component];
    return own->present && !own->disabled && model_effectively_active(world, actor);
}

static void tick_instance(model *world, uint32_t slot, uint32_t component, void *kind) {
    if (model_is_row(world, slot, component))
        model_hook(world, slot, component, *(event_kind *)kind);
}

static void run_hooks(model *world, event_kind kind) {
    model_each_instance(world, tick_instance, &kind);
    model_boundary(world);
}

static void heal(model *world) {
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++) {
        instance *own = world->actors[slot].instances;
        if (model_is_row(world, slot, HEALTH) && !own[FROZEN].present)
            own[HEALTH].value.health.hp += own[LAMP].present ? own[LAMP].value.lamp.brightness : 1;
    }
}

static void count(model *world) {
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++)
        if (model_is_row(world, slot, HEALTH))
            world->score.census = world->score.census * 31 +
                                  rp_actor_key(model_handle(world, slot)) +
                                  world->actors[slot].instances[HEALTH].value.health.hp;
}

typedef struct job {
    uint32_t count;
    call calls[QUEUE_CAPACITY];
} job;

// A provisional handle names its spawn's place in the job's list.
static outcome call_on_model_job(void *context, const call *request) {
    job *buffer = context;
    REQUIRE(buffer->count < QUEUE_CAPACITY, "the model's job is too small");
    buffer->calls[buffer->count] = *request;
    return (outcome){RP_OK, {buffer->count++, PROVISIONAL_MARK}};
}

static rp_actor real_handle(const job *buffer, rp_actor handle) {
    return handle.stamp == PROVISIONAL_MARK ? buffer->calls[handle.index].target : handle;
}

static void drain(model *world, job *buffer) {
    for (uint32_t i = 0; i < buffer->count; i++) {
        call *request = &buffer->calls[i];
        request->target = request->kind == CALL_SPAWN ? model_reserve(world, request->subject)
                                                      : real_handle(buffer, request->target);
        request->other = real_handle(buffer, request->other);
        REQUIRE(world->queued < QUEUE_CAPACITY, "the model's queue is too small");
        world->queue[world->queued++] = (command){.request = *request, .litter = ++world->clock};
    }
}

static void command_agents(model *world) {
    static job buffer;
    buffer.count = 0;
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++)
        if (model_is_row(world, slot, AGENT))
            agent_act(&world->actors[slot].instances[AGENT].value.agent, model_handle(world, slot),
                      IN_SYSTEM, call_on_model_job, &buffer);
    drain(world, &buffer);
}

void model_step(model *world, uint32_t fixed_steps) {
    world->ticks++;
    model_boundary(world);
    for (uint32_t step = 0; step < fixed_steps; step++) {
        run_hooks(world, ON_FIXED_UPDATE);
        heal(world);
        model_boundary(world);
        model_boundary(world); // The one after physics.
    }

    run_hooks(world, ON_UPDATE);
    command_agents(world);
    model_boundary(world);
    count(world);
    model_boundary(world);
    model_boundary(world); // The one after swarms and animation.

    run_hooks(world, ON_LATE_UPDATE);
    model_boundary(world);
}
