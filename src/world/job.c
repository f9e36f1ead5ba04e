// What a system can look at, each time against what it declared.
#include "world/job.h"

#include "world/fields.h"
#include "world/query.h"

#include <stdio.h>

static void raise_on_use(const rp_task *task, const char *verb, const rp_component *component,
                         const char *advice) {
    char reason[320];
    snprintf(reason, sizeof reason, " %s \"%.128s\"%s", verb,
             component && component->name ? component->name : "", advice);
    rp_raise(task->world, RP_NULL_ACTOR, reason);
}

// The component, if the system may use it so. Otherwise null, after a fault.
static const rp_component_info *permit(const rp_task *task, const rp_component *component,
                                       bool writes) {
    const rp_system_info *system = task->system;
    const rp_term *terms = system->descriptor->terms;
    bool per_row =
        system->descriptor->row && component && component->storage != RP_STORAGE_RESOURCE;
    const char *advice = ", which it did not declare";
    for (uint32_t i = 0; i < system->filter.count; i++) {
        uint32_t access = terms[i].access;
        if (terms[i].component != component ||
            (!rp_access_has_value(access) && access != RP_ACCESS_LOOKUP))
            continue;
        if (writes && per_row)
            advice = " by lookup, which only a once-per-tick system can";
        else if (writes && !rp_access_writes(access))
            advice = ", which it declared as read";
        else if (per_row && rp_access_writes(access))
            advice = " by lookup while it writes it; declare RP_LOOKUP for it too";
        else
            return &task->world->game->components[system->filter.ids[i]];
    }
    raise_on_use(task, writes ? "writes" : "reads", component, advice);
    return NULL;
}

const void *rp_job_component_read(rp_job *job, rp_actor actor, const rp_component *component) {
    rp_world *world = job->task_->world;
    const rp_component_info *info = permit(job->task_, component, false);
    bool reachable = info && info->storage != RP_STORAGE_RESOURCE && rp_alive(world, actor);
    if (reachable && info->storage == RP_STORAGE_MANDATORY && job->task_->system->writes_transform)
        rp_pin_transforms(world, actor.index >> 6);
    return reachable ? rp_instance_in(world, info, actor.index) : NULL;
}

void *rp_job_component_get(rp_job *job, rp_actor actor, const rp_component *component) {
    rp_world *world = job->task_->world;
    const rp_component_info *info = permit(job->task_, component, true);
    if (!info || !rp_alive(world, actor))
        return NULL;
    if (info->storage != RP_STORAGE_MANDATORY)
        return rp_store_has(&world->store, info->id, actor.index)
                   ? rp_store_write(&world->store, info->id, actor.index)
                   : NULL;
    rp_transform *transform = rp_write_transform(world, actor.index);
    world->shortfall |= !transform;
    return transform ? transform : rp_scratch_value(world, component);
}

bool rp_job_component_has(const rp_job *job, rp_actor actor, const rp_component *component) {
    return rp_component_has(job->task_->world, actor, component);
}

const void *rp_job_resource_read(rp_job *job, const rp_component *resource) {
    rp_world *world = job->task_->world;
    return permit(job->task_, resource, false) ? rp_resource_read(world, resource)
                                               : rp_scratch_value(world, resource);
}

void *rp_job_resource_get(rp_job *job, const rp_component *resource) {
    rp_world *world = job->task_->world;
    return permit(job->task_, resource, true) ? rp_resource_get(world, resource)
                                              : rp_scratch_value(world, resource);
}

rp_status rp_job_query_begin(rp_job *job, const rp_term *terms, rp_query *query) {
    rp_world *world = job->task_->world;
    rp_filter filter;
    rp_status status = rp_query_filter(world, terms, &filter);
    if (status)
        rp_job_fault(job, RP_NULL_ACTOR, "%s", rp_world_error(world));
    for (uint32_t i = 0; !status && i < filter.count; i++)
        if (rp_access_has_value(terms[i].access) &&
            !permit(job->task_, terms[i].component, rp_access_writes(terms[i].access)))
            status = RP_NOT_ALLOWED;
    rp_cursor_begin(world, status ? NULL : &filter, query);
    query->cursor_.pins_transforms = job->task_->system->writes_transform;
    return status;
}

bool rp_job_alive(const rp_job *job, rp_actor actor) {
    return rp_alive(job->task_->world, actor);
}

rp_actor rp_job_parent(const rp_job *job, rp_actor actor) {
    return rp_parent(job->task_->world, actor);
}

rp_affine rp_job_global_matrix(rp_job *job, rp_actor actor) {
    rp_world *world = job->task_->world;
    if (permit(job->task_, RP_COMPONENT_OF(rp_transform), false) && rp_alive(world, actor))
        return rp_global_pose(world, actor.index, false);
    return rp_global_matrix(world, RP_NULL_ACTOR);
}

void *rp_job_scratch(rp_job *job, size_t size_bytes) {
    rp_world *world = job->task_->world;
    void *memory = rp_arena_allocate(rp_memory_of(world), &world->job_scratch, size_bytes);
    world->shortfall |= !memory;
    return memory;
}

rp_string rp_job_intern(rp_job *job, const char *text) {
    return rp_string_intern(job->task_->world, text);
}

const char *rp_job_text(rp_job *job, rp_string string) {
    return rp_string_text(job->task_->world, string);
}

void rp_job_fault(rp_job *job, rp_actor actor, const char *format, ...) {
    char reason[320] = ": ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason + 2, sizeof reason - 2, format, arguments);
    va_end(arguments);
    rp_raise(job->task_->world, actor, reason);
}
