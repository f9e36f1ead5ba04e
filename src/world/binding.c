// The questions of a binding to another language.
#include <reprise/binding.h>

#include "world/calls.h"
#include "world/job/job.h"

const rp_binding *rp_game_binding(const rp_game *game) {
    return &game->binding;
}

void **rp_world_binding_data(rp_world *world) {
    return &world->binding_data;
}

const rp_component *rp_running_type(const rp_world *world) {
    return world->origin && !world->in_jobs
               ? world->game->components[world->origin & 0xFFFF].descriptor
               : NULL;
}

rp_actor rp_running_actor(const rp_world *world) {
    return world->in_jobs ? RP_NULL_ACTOR : rp_hooked_actor(world);
}

const rp_system *rp_running_system(const rp_job *job) {
    return job->task_->system->descriptor;
}

uint64_t rp_running_step(const rp_world *world) {
    return world->ticking ? world->step_count : 0;
}

rp_actor rp_actor_from_key(const rp_world *world, uint64_t key) {
    return key & RP_PROVISIONAL_BIT ? (rp_actor){(uint32_t)key, (uint32_t)(key >> 32)}
                                    : rp_actor_of_key(world, key);
}

bool rp_actor_is_provisional(rp_actor actor) {
    return actor.index & RP_PROVISIONAL_BIT;
}

bool rp_job_has_faulted(const rp_job *job) {
    return job->task_->faulted_origin == job->task_->origin;
}

uint32_t rp_world_error_serial(const rp_world *world) {
    return world->error_count;
}

void rp_make_fault_fatal(rp_world *world) {
    const rp_task *task = world->in_jobs ? rp_running_task(world) : NULL;
    if (task ? task->faulted_origin == task->origin : world->faulted)
        world->fatal = true;
}

void rp_fault_in_rule(rp_world *world, const char *reason) {
    rp_seal before = rp_seal_world(world);
    rp_fault(world, "%s", reason);
    rp_unseal_world(world, before);
}
