// What each deed does to the model, and when.
#include "model.h"

#include "simulator/report.h"

uint64_t milestones[MILESTONE_COUNT];

rp_actor model_handle(const model *world, uint32_t slot) {
    return (rp_actor){slot, world->units[slot].generation};
}

static bool is_known(const model *world, rp_actor actor) {
    const model_unit *unit = &world->units[actor.index];
    return unit->life != FREE && unit->generation == actor.stamp;
}

bool model_alive(const model *world, rp_actor actor) {
    return is_known(world, actor) && world->units[actor.index].life == LIVE;
}

// Whether the actor will be there once the queue has committed.
static bool is_staying(const model *world, rp_actor actor) {
    for (uint32_t i = 0; i < world->queue.count; i++) {
        const deed *what = &world->queue.items[i].what;
        if (what->kind == DEED_DESPAWN && rp_actor_equal(what->target, actor))
            return false;
    }
    return is_known(world, actor);
}

rp_actor model_pawn_of(const model *world, rp_actor controller) {
    rp_actor pawn = world->units[controller.index].pawn;
    return model_alive(world, controller) && model_alive(world, pawn) ? pawn : RP_NULL_ACTOR;
}

rp_actor model_controller_of(const model *world, rp_actor pawn) {
    for (uint32_t slot = 0; slot < SLOT_COUNT && model_alive(world, pawn); slot++)
        if (world->units[slot].life == LIVE && rp_actor_equal(world->units[slot].pawn, pawn))
            return model_handle(world, slot);
    return RP_NULL_ACTOR;
}

void model_add_to_score(model *world, uint64_t number) {
    world->score.digest = mix(world->score.digest, number);
}

void deed_list_add(deed_list *list, waiting_deed item) {
    REQUIRE(list->count < MOST_DEEDS, "a list of the model is too small");
    list->items[list->count++] = item;
}

static rp_status enqueue(model *world, const deed *what) {
    deed_list_add(&world->queue, (waiting_deed){*what, what->after_ticks > 0});
    return RP_OK;
}

static outcome spawn(model *world, bool queued) {
    uint32_t slot = 0;
    while (slot < SLOT_COUNT && world->units[slot].life != FREE)
        slot++;
    if (slot == SLOT_COUNT) {
        milestones[FULL_WORLD]++;
        return (outcome){.status = RP_OVER_LIMIT};
    }
    world->units[slot] = (model_unit){.life = queued ? RESERVED : LIVE,
                                      .generation = world->units[slot].generation + 1,
                                      .mind = {.digest = FIRST_DIGEST}};
    if (queued)
        enqueue(world, &(deed){.kind = DEED_SPAWN, .target = model_handle(world, slot)});
    return (outcome){.spawned = model_handle(world, slot)};
}

static rp_status possess(model *world, rp_actor controller, rp_actor pawn) {
    if (!rp_actor_is_null(pawn) && !model_alive(world, pawn))
        return RP_NOT_IN_WORLD;
    if (rp_actor_equal(controller, pawn))
        return RP_INVALID_ARGUMENT;
    rp_actor holder = model_controller_of(world, pawn);
    if (!rp_actor_is_null(holder) && !rp_actor_equal(holder, controller)) {
        milestones[SECOND_CLAIMANT]++;
        return RP_ALREADY_POSSESSED;
    }
    world->units[controller.index].pawn = pawn;
    return RP_OK;
}

static void cancel(model *world, const deed *what) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->letters.count; i++) {
        waiting_deed letter = world->letters.items[i];
        if (letter.delayed && letter.what.whisper == what->whisper &&
            letter.what.key == what->key && letter.what.publish == what->publish &&
            (what->publish || rp_actor_equal(letter.what.target, what->target)))
            milestones[CANCELLED_TIMER]++;
        else
            world->letters.items[kept++] = letter;
    }
    world->letters.count = kept;
}

static rp_status emit(model *world, const deed *what) {
    REQUIRE(world->cue_count < MOST_CUES, "the model has too little room for cues");
    world->cues[world->cue_count++] = (model_cue){what->key, what->number, world->ticking};
    return RP_OK;
}

static bool needs_target(const deed *what) {
    if (what->kind == DEED_POST || what->kind == DEED_CANCEL)
        return !what->publish;
    return what->kind == DEED_DESPAWN || what->kind == DEED_INTRODUCE || what->kind == DEED_POSSESS;
}

static rp_status apply(model *world, waiting_deed item) {
    const deed *what = &item.what;
    model_unit *target = &world->units[what->target.index];
    if (needs_target(what) && !model_alive(world, what->target))
        return RP_NOT_IN_WORLD;
    switch (what->kind) {
    case DEED_SPAWN:
        target->life = LIVE;
        break;
    case DEED_DESPAWN:
        target->life = FREE;
        break;
    case DEED_INTRODUCE:
        target->mind.contact = what->other;
        break;
    case DEED_POST:
        deed_list_add(&world->letters, item);
        break;
    case DEED_CANCEL:
        cancel(world, what);
        break;
    case DEED_PAUSE:
        world->paused = what->number;
        break;
    case DEED_POSSESS:
        return possess(world, what->target, what->other);
    case DEED_EMIT:
        return emit(world, what);
    case DEED_SCORE:
        model_add_to_score(world, what->number);
        break;
    case DEED_SUMMON:
        if (!world->umpire_from_tick) {
            world->umpire_from_tick = world->tick + 1;
            model_add_to_score(world, 1);
        }
        break;
    default:
        return model_swarm_deed(world, what, true).status;
    }
    return RP_OK;
}

void model_commit(model *world) {
    for (uint32_t i = 0; i < world->queue.count; i++)
        apply(world, world->queue.items[i]);
    world->queue.count = 0;
    model_end_retiring_rows(world);
}

static bool must_wait(const model *world, const deed *what) {
    switch (what->kind) {
    case DEED_POST:
    case DEED_CANCEL:
        return true;
    case DEED_PAUSE:
        return world->deferring;
    case DEED_DESPAWN:
        return world->deferring || !model_alive(world, what->target) ||
               !is_staying(world, what->target);
    case DEED_POSSESS:
        return !model_alive(world, what->target) ||
               !(rp_actor_is_null(what->other) || model_alive(world, what->other));
    default:
        return false;
    }
}

static rp_status submit(model *world, const deed *what) {
    if (!must_wait(world, what))
        return apply(world, (waiting_deed){*what, false});
    if (needs_target(what) && !is_staying(world, what->target))
        return RP_NOT_IN_WORLD;
    if (what->kind == DEED_POSSESS && !rp_actor_is_null(what->other) &&
        !is_staying(world, what->other))
        return RP_NOT_IN_WORLD;
    return enqueue(world, what);
}

outcome deed_on_model(void *context, const deed *what) {
    model *world = context;
    if (what->kind == DEED_SPAWN)
        return spawn(world, world->deferring);
    if (what->kind >= DEED_SPAWN_ROW && what->kind <= DEED_LOOK)
        return model_swarm_deed(world, what, world->deferring);
    return (outcome){.status = submit(world, what)};
}

// The model runs rows in the order of the drain, so a spawn can have its real handle at once.
outcome deed_on_model_job(void *context, const deed *what) {
    model *world = context;
    if (what->kind == DEED_SPAWN)
        return (outcome){.spawned = spawn(world, true).spawned};
    if (what->kind == DEED_RETIRE_ROW && !world->rows[what->number % ROW_COUNT].alive)
        return (outcome){0};
    if (what->kind == DEED_EMIT)
        emit(world, what);
    else if (what->kind < DEED_SET_ROW)
        enqueue(world, what);
    return (outcome){0};
}
