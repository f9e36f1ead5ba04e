// Which controller possesses which pawn. Each side holds the other's key, and a key of an actor
// that has died reads as none, so a despawn has nothing to do here.
#include "world/calls.h"
#include "world/job/job.h"
#include "world/journal.h"

static rp_actor partner(const rp_world *world, rp_engine_column column, rp_actor actor) {
    uint64_t key = rp_alive(world, actor) ? rp_engine_number(world, column, actor.index) : 0;
    rp_actor other = rp_actor_of_key(world, key);
    return rp_alive(world, other) ? other : RP_NULL_ACTOR;
}

rp_actor rp_pawn_of(const rp_world *world, rp_actor controller) {
    return partner(world, RP_PAWNS, controller);
}

rp_actor rp_controller_of(const rp_world *world, rp_actor pawn) {
    return partner(world, RP_CONTROLLERS, pawn);
}

rp_actor rp_job_pawn_of(const rp_job *job, rp_actor controller) {
    return rp_pawn_of(job->task_->world, controller);
}

rp_actor rp_job_controller_of(const rp_job *job, rp_actor pawn) {
    return rp_controller_of(job->task_->world, pawn);
}

static bool make_room(rp_world *world, rp_engine_column column, rp_actor actor) {
    uint32_t index = rp_column_of(world, column);
    return rp_actor_is_null(actor) || (rp_store_prepare(&world->store, index, actor.index >> 6) &&
                                       rp_journal_note(world, index, actor.index >> 6));
}

rp_status rp_apply_possession(rp_world *world, rp_actor controller, rp_actor pawn) {
    rp_actor former = rp_pawn_of(world, controller);
    if (rp_actor_equal(former, pawn))
        return RP_OK;
    if (rp_actor_equal(controller, pawn))
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "%s cannot possess itself",
                             rp_describe_actor(world, pawn).text);
    if (!rp_actor_is_null(rp_controller_of(world, pawn)))
        return rp_world_fail(world, RP_ALREADY_POSSESSED, "%s cannot possess %s: %s does",
                             rp_describe_actor(world, controller).text,
                             rp_describe_actor(world, pawn).text,
                             rp_describe_actor(world, rp_controller_of(world, pawn)).text);
    if (!make_room(world, RP_PAWNS, controller) || !make_room(world, RP_CONTROLLERS, pawn) ||
        !make_room(world, RP_CONTROLLERS, former))
        return rp_out_of_memory(world);
    if (!rp_actor_is_null(former))
        rp_engine_set_number(world, RP_CONTROLLERS, former.index, 0);
    if (!rp_actor_is_null(pawn))
        rp_engine_set_number(world, RP_CONTROLLERS, pawn.index, rp_actor_key(controller));
    rp_engine_set_number(world, RP_PAWNS, controller.index, rp_actor_key(pawn));
    return RP_OK;
}

static rp_command possession(rp_actor controller) {
    return (rp_command){
        .operation = RP_POSSESS, .actor = controller, .value_bytes = sizeof controller};
}

rp_status rp_possess(rp_world *world, rp_actor controller, rp_actor pawn) {
    rp_command command = possession(controller);
    if (!world->sealed && rp_alive(world, controller) &&
        (rp_actor_is_null(pawn) || rp_alive(world, pawn)))
        return rp_apply_possession(world, controller, pawn);
    return rp_submit(world, &command, &pawn);
}

void rp_queue_possess(rp_job *job, rp_actor controller, rp_actor pawn) {
    rp_task_append(job->task_, possession(controller), &pawn, NULL);
}
