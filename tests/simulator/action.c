// Makes a recorded action on a real world, translating the model's handles into that world's.
#include "compare.h"
#include "report.h"
#include "simulation.h"

static rp_actor handle_in(rp_world *world, rp_actor handle) {
    rp_actor real = RP_NULL_ACTOR;
    REQUIRE(rp_actor_is_null(handle) ||
                rp_actor_parse(world, rp_actor_format(handle).text, &real) == RP_OK,
            "%s", rp_world_error(world));
    return real;
}

static rp_actor translate(simulation *run, rp_world *world, rp_actor handle) {
    if (!(handle.stamp & FOREIGN_MARK))
        return handle_in(world, handle);
    handle.stamp ^= FOREIGN_MARK;
    rp_actor foreign = handle_in(run->stranger, handle);
    // Two worlds can have the same tag, and then a handle from the future stands in.
    if (rp_actor_equal(foreign, handle_in(world, handle)))
        return handle_in(world, (rp_actor){handle.index, handle.stamp + 100000});
    return foreign;
}

static void check_status(rp_world *world, const char *what, rp_status real, rp_status expected) {
    REQUIRE(real == expected, "%s gives \"%s\" in the world (%s) and \"%s\" in the model", what,
            rp_status_text(real), real == RP_OK ? "" : rp_world_error(world),
            rp_status_text(expected));
}

static rp_status make_call(simulation *run, rp_world *world, const call *request,
                           const outcome *expected) {
    call translated = *request;
    translated.target = translate(run, world, request->target);
    translated.other = translate(run, world, request->other);
    outcome real = call_on_world(world, &translated);
    if (expected && (real.status != expected->status ||
                     rp_actor_key(real.actor) != rp_actor_key(expected->actor))) {
        check_status(world, describe_call(request).letters, real.status, expected->status);
        report_failure("a spawn gives %s in the world and %s in the model",
                       rp_actor_format(real.actor).text, rp_actor_format(expected->actor).text);
    }
    return real.status;
}

rp_status action_perform(simulation *run, rp_world *world, const action *deed, bool checked) {
    real_trace.count = 0;
    rp_status status;
    if (deed->kind == ACTION_CALL)
        return make_call(run, world, deed->calls, checked ? deed->outcomes : NULL);
    if (deed->kind == ACTION_BATCH) {
        check_status(world, "beginning a batch", rp_batch_begin(world), RP_OK);
        for (uint32_t i = 0; i < deed->count; i++)
            make_call(run, world, &deed->calls[i], checked ? &deed->outcomes[i] : NULL);
        status = rp_batch_end(world);
    } else if (deed->kind == ACTION_DESPAWNS) {
        rp_actor actors[MOST_CALLS];
        for (uint32_t i = 0; i < deed->count; i++)
            actors[i] = translate(run, world, deed->calls[i].target);
        status = rp_despawn_many(world, deed->count, actors);
    } else {
        status = deed->count == 1 ? rp_world_step(world)
                                  : rp_world_step_by(world, RP_TIME_PER_SECOND / 60 * deed->count);
    }
    if (checked)
        check_status(world, "the boundary", status, deed->status);
    return status;
}

action *action_begin(simulation *run, action_kind kind) {
    model_trace.count = 0;
    action *deed = &run->actions[run->action_count++];
    *deed = (action){.previous = run->history, .kind = kind};
    return deed;
}

// A refused call must leave no trace. What a step or a batch leaves out is not predicted, so the
// world is rewound instead, which shows that the failure did it no lasting harm.
static void rehearse_without_memory(simulation *run, const action *deed) {
    uint64_t hash = rp_world_hash(run->world);
    rp_snapshot *before = rp_world_snapshot(run->world);
    REQUIRE(before, "%s", rp_world_error(run->world));

    ledger_arm(&run->book, 1 + roll(&run->dice, deed->kind == ACTION_CALL ? 2 : 6),
               roll(&run->dice, 2));
    rp_status status = action_perform(run, run->world, deed, false);
    ledger_disarm(&run->book);
    if (deed->kind == ACTION_CALL && status == RP_OUT_OF_MEMORY) {
        milestones[MILESTONE_CALL_OUT_OF_MEMORY]++;
        REQUIRE(!real_trace.count, "a call that ran out of memory ran hooks");
    } else {
        check_status(run->world, "a restore", rp_world_restore(run->world, before), RP_OK);
    }
    REQUIRE(rp_world_hash(run->world) == hash, "running out of memory (%s) changed the hash",
            rp_status_text(status));
    rp_snapshot_release(before);
}

void action_finish(simulation *run, action *deed) {
    if (roll(&run->dice, 8) == 0)
        rehearse_without_memory(run, deed);
    action_perform(run, run->world, deed, true);
    compare_traces();
    run->history = deed;
}
