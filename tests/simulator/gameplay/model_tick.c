// The model's tick: deliveries, orders, and the callbacks of game.c in their order.
#include "model.h"

#include <string.h>

// The first slot from `slot` on that holds an actor, or SLOT_COUNT.
static uint32_t next_live(const model *world, uint32_t slot) {
    while (slot < SLOT_COUNT && world->units[slot].life != LIVE)
        slot++;
    return slot;
}

static performer on_model(model *world) {
    return (performer){deed_on_model, world};
}

static performer on_job(model *world) {
    return (performer){deed_on_model_job, world};
}

void model_begin(model *world) {
    memset(world, 0, sizeof *world);
    for (uint32_t player = 0; player < PLAYER_COUNT; player++)
        world->sticks[player].tilt = DEFAULT_TILT;
}

static void tell(model *world, uint32_t slot, uint64_t heard) {
    rp_actor actor = model_handle(world, slot);
    model_add_to_score(world, heard + rp_actor_key(actor));
    hear(on_model(world), &world->units[slot].mind, actor, heard);
}

static void deliver(model *world, const deed *post) {
    uint64_t heard =
        digest_of_message(post->whisper, post->number, post->whisper ? RP_NULL_ACTOR : post->other,
                          post->publish, post->key);
    if (!post->publish) {
        if (model_alive(world, post->target))
            tell(world, post->target.index, heard);
        else
            milestones[LETTER_FOR_THE_DEAD]++;
    } else if (!post->whisper) {
        for (uint32_t slot = 0; (slot = next_live(world, slot)) < SLOT_COUNT; slot++)
            tell(world, slot, heard);
        if (world->umpire_from_tick)
            model_add_to_score(world, heard);
    }
}

// What the hooks send goes to the queue, so the letters hold still during this.
void model_boundary(model *world) {
    model_commit(world);
    world->deferring = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->letters.count; i++) {
        waiting_deed letter = world->letters.items[i];
        if (letter.what.after_ticks)
            world->letters.items[kept++] = letter;
        else
            deliver(world, &letter.what);
    }
    world->letters.count = kept;
    world->deferring = world->ticking;
}

static void count_down(deed_list *list, bool paused) {
    for (uint32_t i = 0; i < list->count; i++) {
        deed *what = &list->items[i].what;
        if (what->kind != DEED_POST || !what->after_ticks)
            continue;
        if (paused && !what->always)
            milestones[TIMER_HELD_BY_PAUSE]++;
        else
            what->after_ticks--;
    }
}

static void count_what_is_taken_back(const model *world, const model *before) {
    bool spawned = false, posted = false, wrote = false;
    for (uint32_t i = before->queue.count; i < world->queue.count; i++) {
        spawned |= world->queue.items[i].what.kind == DEED_SPAWN;
        posted |= world->queue.items[i].what.kind == DEED_POST;
    }
    for (uint32_t slot = 0; (slot = next_live(world, slot)) < SLOT_COUNT; slot++)
        wrote |= !rp_actor_equal(world->units[slot].mind.contact, before->units[slot].mind.contact);
    milestones[REJECTED_WRITE_SPAWN_AND_POST] += spawned && posted && wrote;
    for (uint32_t index = 0; index < ROW_COUNT; index++) {
        milestones[REJECTED_ROW_SPAWN] += world->rows[index].alive != before->rows[index].alive;
        milestones[REJECTED_RETIREMENT] +=
            world->rows[index].retiring != before->rows[index].retiring;
    }
    milestones[REJECTED_SUMMONS] += world->umpire_from_tick != before->umpire_from_tick;
}

static model_order ended(model_order issued, rp_status status, const char *reason) {
    issued.status = status;
    issued.reason = reason;
    return issued;
}

static model_order run_order(model *world, model_order issued) {
    static model before;
    const Order *order = &issued.order;
    if (world->orders_disabled)
        return ended(issued, RP_FAULT, "fault");
    if (rp_actor_is_null(order->unit))
        return ended(issued, RP_REJECTED, "no_unit");
    if (!model_alive(world, order->unit)) {
        milestones[ORDER_FOR_THE_DEAD]++;
        return ended(issued, RP_NOT_IN_WORLD, "not_in_world");
    }
    before = *world;
    model_add_to_score(world, world->sticks[issued.player].tilt);
    rp_actor contact = world->units[order->unit.index].mind.contact;
    model_add_to_score(world, act(on_model(world), order->plan, order->unit, contact));
    model_add_to_score(world, act(on_model(world), ~order->plan, order->unit, contact));
    if (order->ending == SUCCEEDS) {
        model_boundary(world);
        return ended(issued, RP_OK, "");
    }
    count_what_is_taken_back(world, &before);
    *world = before;
    if (order->ending == REJECTS)
        return ended(issued, RP_REJECTED, "second_thoughts");
    milestones[FAULTED_ORDER]++;
    world->orders_disabled = true;
    return ended(issued, RP_FAULT, "fault");
}

static void run_tweak(model *world, Order tweak) {
    if (rp_actor_is_null(tweak.unit))
        world->score.digest = tweak.plan;
    else if (model_alive(world, tweak.unit))
        world->units[tweak.unit.index].mind.digest = tweak.plan;
    else
        milestones[TWEAK_FOR_THE_DEAD]++;
    model_boundary(world);
}

static void take_in(model *world) {
    for (uint32_t player = 0; player < PLAYER_COUNT; player++) {
        bool given = world->next_sticks[player].given;
        world->sticks[player] = given ? world->next_sticks[player].stick : (Stick){DEFAULT_TILT};
        world->next_sticks[player].given = false;
    }
    world->result_count = 0;
    for (uint32_t i = 0; i < world->order_count; i++) {
        if (world->orders[i].is_tweak) {
            run_tweak(world, world->orders[i].order);
            continue;
        }
        model_order result = run_order(world, world->orders[i]);
        world->results[world->result_count++] = result;
    }
    world->order_count = 0;
}

static void run_hooks(model *world) {
    for (uint32_t slot = 0; (slot = next_live(world, slot)) < SLOT_COUNT; slot++)
        flicker(on_job(world), &world->units[slot].spark, model_handle(world, slot),
                &world->units[slot].position);
    for (uint32_t slot = 0; (slot = next_live(world, slot)) < SLOT_COUNT; slot++)
        think(on_model(world), &world->units[slot].mind, model_handle(world, slot),
              world->sticks[slot % PLAYER_COUNT].tilt + world->tick);
}

static void patrol(model *world) {
    for (uint32_t slot = 0; (slot = next_live(world, slot)) < SLOT_COUNT; slot++) {
        rp_actor actor = model_handle(world, slot);
        model_unit *unit = &world->units[slot];
        uint64_t seen = is_on_the_lookout(&unit->mind) ? model_look(world, unit->position) : 0;
        think(on_job(world), &unit->mind, actor, seen + rp_actor_key(model_pawn_of(world, actor)));
    }
}

static void watch(model *world) {
    for (uint32_t player = 0; player < PLAYER_COUNT; player++)
        model_add_to_score(world, world->sticks[player].tilt);
    world->score.digest = act(on_job(world), world->score.digest, RP_NULL_ACTOR, RP_NULL_ACTOR);
}

static void run_update(model *world) {
    if (!world->paused)
        run_hooks(world);
    model_boundary(world);
    if (!world->paused)
        patrol(world);
    watch(world);
    model_boundary(world);
    for (uint32_t index = 0; index < ROW_COUNT && !world->paused; index++)
        if (world->rows[index].alive)
            drift(on_job(world), &world->rows[index].mote, index);
    model_boundary(world);
}

static void run_late_update(model *world) {
    model_boundary(world);
    if (!world->paused && world->umpire_from_tick && world->umpire_from_tick <= world->tick)
        model_add_to_score(world,
                           act(on_model(world), mix(0, world->tick), RP_NULL_ACTOR, RP_NULL_ACTOR));
    model_boundary(world);
}

void model_step(model *world) {
    world->tick++;
    world->ticking = true;
    count_down(&world->queue, world->paused);
    count_down(&world->letters, world->paused);
    model_boundary(world);
    take_in(world);
    // Those of the fixed step: after its hooks, its systems and its subsystems.
    for (int i = 0; i < 3; i++)
        model_boundary(world);
    run_update(world);
    run_late_update(world);
    world->ticking = world->deferring = false;
}
