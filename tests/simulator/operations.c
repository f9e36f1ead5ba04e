// The random operations. A new feature adds a function and a row to the table at the end.
#include "archived.h"
#include "compare.h"
#include "report.h"
#include "simulation.h"

#include <stdio.h>
#include <string.h>

// Usually an actor that exists or soon will, and otherwise a stale handle or null.
static rp_actor pick_actor(simulation *run) {
    uint32_t choice = roll(&run->dice, 20);
    rp_actor *recent = &run->recent[roll(&run->dice, RECENT_COUNT)];
    if (choice == 0)
        return RP_NULL_ACTOR;
    if (choice < 6 && run->expected.queued) {
        rp_actor awaited =
            run->expected.queue[roll(&run->dice, run->expected.queued)].request.target;
        return *recent = (rp_actor){awaited.index, awaited.stamp & ~(uint32_t)FOREIGN_MARK};
    }
    if (choice == 1 || (choice < 16 && model_reserved(&run->expected, *recent)))
        return *recent;
    uint32_t slot = roll(&run->dice, SLOT_COUNT);
    for (uint32_t tries = 0; tries < SLOT_COUNT && run->expected.actors[slot].life == FREE; tries++)
        slot = (slot + 1) % SLOT_COUNT;
    rp_actor actor = model_handle(&run->expected, slot);
    if (choice == 16 && actor.stamp > 1)
        return (rp_actor){slot, actor.stamp - 1};
    return *recent = actor;
}

static call pick_call(simulation *run) {
    static const call_kind favourites[] = {CALL_SPAWN,     CALL_ADD,       CALL_PUT,
                                           CALL_PUT,       CALL_PUT,       CALL_REMOVE,
                                           CALL_SET_FIELD, CALL_SET_PARENT};
    uint64_t *dice = &run->dice;
    call request = {.kind = roll(dice, 2) ? favourites[roll(dice, 8)] : roll(dice, CALL_COUNT)};
    if (!run->expected.used_tiles)
        request.kind = CALL_SPAWN;
    request.subject = roll(dice, subject_count(request.kind));
    if (request.kind == CALL_PUT && roll(dice, 4) == 0)
        request.subject = AGENT;
    request.number = roll(dice, roll(dice, 2) ? 4 : 1 << 20);
    if (request.kind == CALL_SPAWN)
        request.number = roll(dice, 4) ? 1 : 1 + roll(dice, roll(dice, 3) ? 4 : MOST_SPAWNED);
    // Mostly on, or little would ever be running.
    if (request.kind == CALL_PRESENT_LAYER || request.kind == CALL_SET_ACTIVE)
        request.number = roll(dice, 3) > 0;
    request.target = pick_actor(run);
    request.other = pick_actor(run);
    if (roll(dice, 40) == 0 && !rp_actor_is_null(request.target))
        request.target.stamp |= FOREIGN_MARK;
    return request;
}

static void add_call(simulation *run, action *deed, call request) {
    if (report_is_verbose())
        printf("    %s\n", describe_call(&request).letters);
    model *expected = &run->expected;
    uint32_t tile_types[TILE_COUNT];
    memcpy(tile_types, expected->tile_types, sizeof tile_types);

    outcome result = call_on_model(expected, &request);
    deed->calls[deed->count] = request;
    deed->outcomes[deed->count++] = result;
    if (!rp_actor_is_null(result.actor)) {
        run->recent[roll(&run->dice, RECENT_COUNT)] = result.actor;
        milestones[MILESTONE_TILE_CHANGED_TYPE] +=
            result.actor.stamp > 1 && tile_types[result.actor.index / 64] != request.subject;
    }
    milestones[MILESTONE_FAILED_AWAKE] += result.status == FUSSY_REFUSAL;
    milestones[MILESTONE_FULL_WORLD] += result.status == RP_OVER_LIMIT;
    milestones[MILESTONE_CYCLE] += result.status == RP_CYCLE;
}

static void make_call(simulation *run) {
    action *deed = action_begin(run, ACTION_CALL);
    add_call(run, deed, pick_call(run));
    action_finish(run, deed);
}

// Gives an actor an agent that acts as it wakes or dies, so that commits raise commands of their
// own.
static void plant_agent(simulation *run) {
    uint32_t number =
        RELAY_STRIDE * (1 + roll(&run->dice, roll(&run->dice, 4) ? 100000 : LONGEST_RELAY));
    number += roll(&run->dice, 2) ? ON_AWAKE : ON_DESTROY;
    rp_actor target = pick_actor(run);
    action *deed = action_begin(run, ACTION_CALL);
    add_call(run, deed, (call){CALL_PUT, AGENT, number, target, pick_actor(run)});
    action_finish(run, deed);
}

static action *begin_batch(simulation *run) {
    run->expected.deferring++;
    return action_begin(run, ACTION_BATCH);
}

static void end_batch(simulation *run, action *deed) {
    run->expected.deferring--;
    deed->status = model_boundary(&run->expected);
    action_finish(run, deed);
}

static void make_batch(simulation *run) {
    action *deed = begin_batch(run);
    for (uint32_t calls = roll(&run->dice, MOST_CALLS + 1); calls > 0; calls--)
        add_call(run, deed, pick_call(run));
    end_batch(run, deed);
}

// Despawns the start of one tile, so that tiles become empty and pass to other types.
static void clear_tile(simulation *run) {
    action *deed = begin_batch(run);
    uint32_t first = roll(&run->dice, TILE_COUNT / 2) * 64;
    for (uint32_t slot = first; slot < first + 64 && deed->count < MOST_CALLS; slot++)
        if (run->expected.actors[slot].life == LIVE)
            add_call(run, deed,
                     (call){.kind = CALL_DESPAWN, .target = model_handle(&run->expected, slot)});
    end_batch(run, deed);
}

// To the model it is one despawn after another.
static void despawn_many(simulation *run) {
    action *deed = action_begin(run, ACTION_DESPAWNS);
    for (uint32_t calls = roll(&run->dice, MOST_CALLS + 1); calls > 0; calls--)
        add_call(run, deed, (call){.kind = CALL_DESPAWN, .target = pick_actor(run)});
    action_finish(run, deed);
}

static void step(simulation *run) {
    action *deed = action_begin(run, ACTION_STEP);
    deed->count = roll(&run->dice, 3) ? 1 : roll(&run->dice, 3);
    rp_pacer *pacer = run->action_count % 2 ? pacing_begin(run) : NULL;
    model_step(&run->expected, deed->count);
    uint64_t strings = rp_world_get_stats(run->world).strings;
    action_finish(run, deed);
    if (pacer)
        pacing_end(run, pacer);
    milestones[MILESTONE_RECLAIMED_STRINGS] += rp_world_get_stats(run->world).strings < strings;
}

// The operations from here on are no part of the history: none may change what happens next.

static void take_snapshot(simulation *run) {
    save *slot = &run->saves[roll(&run->dice, SAVE_COUNT)];
    rp_snapshot_release(slot->snapshot);
    simulation_risk_memory(run, 8);
    slot->snapshot = rp_world_snapshot(run->world);
    if (ledger_disarm(&run->book) && !slot->snapshot)
        slot->snapshot = rp_world_snapshot(run->world);
    REQUIRE(slot->snapshot, "%s", rp_world_error(run->world));
    // Sometimes left out, since a snapshot must not depend on hashes being up to date.
    slot->hash = roll(&run->dice, 4) ? rp_world_hash(run->world) : 0;
    slot->history = run->history;
    slot->expected = run->expected;
    milestones[MILESTONE_SNAPSHOT_OF_PENDING_COMMANDS] += run->expected.queued > 0;
}

static void restore_into(simulation *run, rp_world *world, const save *slot) {
    real_trace.count = 0;
    uint64_t hash = simulation_risk_memory(run, 8) ? rp_world_hash(world) : 0;
    rp_status status = rp_world_restore(world, slot->snapshot);
    if (ledger_disarm(&run->book) && status == RP_OUT_OF_MEMORY) {
        milestones[MILESTONE_RESTORE_OUT_OF_MEMORY]++;
        REQUIRE(rp_world_hash(world) == hash, "a restore that failed changed the hash");
        if (world == run->world)
            compare_worlds(world, &run->expected);
        status = rp_world_restore(world, slot->snapshot);
    }
    REQUIRE(status == RP_OK, "%s", rp_world_error(world));
    REQUIRE(!real_trace.count, "a restore ran a lifecycle hook");
    REQUIRE(!slot->hash || rp_world_hash(world) == slot->hash, "a restore gives another hash");
    run->history = slot->history;
    run->expected = slot->expected;
    compare_worlds(world, &run->expected);
}

static void restore(simulation *run) {
    const save *slot = &run->saves[roll(&run->dice, SAVE_COUNT)];
    if (slot->snapshot)
        restore_into(run, run->world, slot);
}

// The run goes on in the new world, so older snapshots become foreign and outlive their own.
static void restore_into_fresh_world(simulation *run) {
    const save *slot = &run->saves[roll(&run->dice, SAVE_COUNT)];
    if (!slot->snapshot)
        return;
    rp_world *fresh = simulation_create_world(run);
    restore_into(run, fresh, slot);
    simulation_destroy_world(run->world);
    run->world = fresh;
}

static void load_into(simulation *run, rp_world *world) {
    real_trace.count = 0;
    milestones[MILESTONE_LOAD_OUT_OF_MEMORY] +=
        pass_through_archive(run->world, world, &run->book, &run->dice);
    REQUIRE(!real_trace.count, "a load ran a lifecycle hook");
    compare_worlds(world, &run->expected);
    milestones[MILESTONE_ARCHIVE_OF_PENDING_COMMANDS] += run->expected.queued > 0;
    for (uint32_t i = 0; i < run->expected.queued; i++)
        milestones[MILESTONE_ARCHIVE_OF_PENDING_SPAWN] +=
            run->expected.queue[i].request.kind == CALL_SPAWN;
}

static void save_and_load(simulation *run) {
    load_into(run, run->world);
}

static void load_into_fresh_world(simulation *run) {
    rp_world *fresh = simulation_create_world(run);
    load_into(run, fresh);
    simulation_destroy_world(run->world);
    run->world = fresh;
}

static rp_world *checked_fork(simulation *run) {
    real_trace.count = 0;
    simulation_risk_memory(run, 40);
    rp_world *fork = rp_world_fork(run->world);
    if (ledger_disarm(&run->book) && !fork)
        fork = rp_world_fork(run->world);
    REQUIRE(fork, "%s", rp_world_error(run->world));
    REQUIRE(!real_trace.count, "a fork ran a lifecycle hook");
    REQUIRE(rp_world_hash(fork) == rp_world_hash(run->world), "a fork has another hash");
    compare_worlds(fork, &run->expected);
    return fork;
}

static void move_to_fork(simulation *run) {
    rp_world *fork = checked_fork(run);
    simulation_destroy_world(run->world);
    run->world = fork;
}

static void discard_fork(simulation *run) {
    rp_world *fork = checked_fork(run);
    REQUIRE(rp_world_step(fork) == RP_OK, "%s", rp_world_error(fork));
    REQUIRE(rp_world_hash(fork) != rp_world_hash(run->world), "a step left the hash as it was");
    simulation_destroy_world(fork);
}

// A fork may inherit cached hashes, but a replay has none to inherit.
static void hash(simulation *run) {
    if (roll(&run->dice, 16) == 0)
        simulation_check_twin(run);
    else
        REQUIRE(rp_world_hash(run->world), "the hash is refused");
}

static void litter_strings(simulation *run) {
    for (uint32_t count = roll(&run->dice, 3000); count > 0; count--)
        rp_string_intern(run->world, text_of(roll(&run->dice, 1 << 20)).letters);
}

static void ask_for_writable_access(simulation *run) {
    RP_FOR_EACH (run->world, actor, RP_WRITE(Health, health), RP_WRITE_OPTIONAL(Sound, sound))
        REQUIRE(rp_get(run->world, actor, Health) == health, "a query and rp_get disagree");
}

static void suspend_and_resume(simulation *run) {
    REQUIRE(rp_world_suspend(run->world) == RP_OK && rp_world_resume(run->world) == RP_OK, "%s",
            rp_world_error(run->world));
}

const operation operations[OPERATION_KINDS] = {
    {"call", 100, make_call},
    {"plant an agent", 20, plant_agent},
    {"batch", 25, make_batch},
    {"clear a tile", 3, clear_tile},
    {"despawn many", 3, despawn_many},
    {"step", 20, step},
    {"snapshot", 12, take_snapshot},
    {"restore", 4, restore},
    {"restore into a fresh world", 1, restore_into_fresh_world},
    {"save and load", 3, save_and_load},
    {"load into a fresh world", 2, load_into_fresh_world},
    {"move to a fork", 1, move_to_fork},
    {"discard a fork", 1, discard_fork},
    {"hash", 12, hash},
    {"litter strings", 1, litter_strings},
    {"ask for writable access", 1, ask_for_writable_access},
    {"suspend and resume", 1, suspend_and_resume}};
