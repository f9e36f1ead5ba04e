// What a job can look at, each time against what it declared.
#include "world/job/job.h"

#include "world/fields.h"
#include "world/query.h"

#include <stdio.h>

// Only the first fault of some code is reported, so the others need not be kept.
void rp_task_raise(rp_task *task, rp_actor actor, const char *reason) {
    size_t size = strlen(reason) + 1;
    if (task->faulted_origin == task->origin)
        return;
    if (rp_actor_is_null(actor) && task->hooked_slot != RP_NO_SLOT)
        actor = rp_actor_in(task->world, task->hooked_slot);
    task->faulted_origin = task->origin;
    task->needs_drain = true;
    rp_task_append(
        task, (rp_command){.operation = RP_FAULTED, .value_bytes = (uint32_t)size, .actor = actor},
        reason, NULL);
}

static void raise_on_use(rp_task *task, const char *verb, const rp_component *component,
                         const char *advice) {
    char reason[320];
    snprintf(reason, sizeof reason, " %s \"%.128s\"%s", verb,
             component && component->name ? component->name : "", advice);
    rp_task_raise(task, RP_NULL_ACTOR, reason);
}

void rp_task_refuse(rp_task *task, const rp_component *component, bool writes) {
    const rp_system_info *system = task->system;
    bool per_row = system->per_row && component && rp_is_on_actors(component->storage);
    const char *advice = ", which it did not declare";
    for (uint32_t i = 0; component && i < system->filter.count; i++) {
        uint32_t access = system->terms[i].access;
        if (system->terms[i].component != component || system->filter.ids[i] == RP_NO_ID ||
            access == RP_ACCESS_WITH || access == RP_ACCESS_WITHOUT)
            continue;
        advice = !writes   ? " by lookup while it writes it; declare RP_LOOKUP for it too"
                 : per_row ? " by lookup, which only a once-per-tick system can"
                           : ", which it declared as read";
    }
    raise_on_use(task, writes ? "writes" : "reads", component, advice);
}

const rp_component_info *rp_task_type(rp_task *task, const rp_component *type, rp_storage storage,
                                      const void *value, size_t size_bytes) {
    const rp_component_info *info = rp_game_info_of_kind(task->world->game, type, storage);
    if (info && size_bytes == info->size && (value || !size_bytes) &&
        rp_shape_valid(&info->shape, value))
        return info;
    raise_on_use(task, "queues", type,
                 info ? " with a value of the wrong size, or with an overfull list"
                      : ", which is not one of this game's types of that kind");
    return NULL;
}

const void *rp_job_component_read(rp_job *job, rp_actor actor, const rp_component *component) {
    rp_world *world = job->task_->world;
    const rp_component_info *info = rp_task_permit(job->task_, component, false);
    bool reachable = info && rp_is_on_actors(info->storage) && rp_alive(world, actor);
    if (reachable && info->storage == RP_STORAGE_MANDATORY && job->task_->system->writes_transform)
        rp_pin_transforms(world, actor.index >> 6);
    return reachable ? rp_instance_in(world, info, actor.index) : NULL;
}

void *rp_job_component_get(rp_job *job, rp_actor actor, const rp_component *component) {
    rp_world *world = job->task_->world;
    const rp_component_info *info = rp_task_permit(job->task_, component, true);
    if (!info || !rp_is_on_actors(info->storage) || !rp_alive(world, actor))
        return NULL;
    if (info->storage != RP_STORAGE_MANDATORY)
        return rp_store_has(&world->store, info->id, actor.index)
                   ? rp_store_write(&world->store, info->id, actor.index)
                   : NULL;
    rp_transform *transform = rp_write_transform(world, actor.index);
    if (!transform)
        rp_fall_short(world);
    return transform ? transform : rp_scratch_value(world, component);
}

bool rp_job_component_has(const rp_job *job, rp_actor actor, const rp_component *component) {
    const rp_world *world = job->task_->world;
    const rp_component_info *info = rp_attached_info(world, component);
    return info && rp_alive(world, actor) &&
           (info->storage == RP_STORAGE_MANDATORY ||
            rp_store_has(&world->store, info->id, actor.index));
}

static void *open_resource(rp_task *task, const rp_component *resource, bool writes) {
    rp_store *store = &task->world->store;
    const rp_component_info *info = rp_task_permit(task, resource, writes);
    if (!info)
        return rp_scratch_value(task->world, resource);
    if (info->storage != RP_STORAGE_RESOURCE)
        return NULL;
    return writes ? rp_store_write(store, info->id, 0) : rp_store_value(store, info->id, 0);
}

const void *rp_job_resource_read(rp_job *job, const rp_component *resource) {
    return open_resource(job->task_, resource, false);
}

void *rp_job_resource_get(rp_job *job, const rp_component *resource) {
    return open_resource(job->task_, resource, true);
}

rp_status rp_job_query_begin(rp_job *job, const rp_term *terms, rp_query *query) {
    rp_world *world = job->task_->world;
    rp_filter filter;
    rp_error error;
    rp_status status = rp_query_filter(world->game, terms, &filter, &error);
    if (status)
        rp_job_fault(job, RP_NULL_ACTOR, "a query %s", error.message);
    for (uint32_t i = 0; !status && i < filter.count; i++)
        if (rp_access_has_value(terms[i].access) &&
            !rp_task_permit(job->task_, terms[i].component, rp_access_writes(terms[i].access)))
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
    if (rp_task_permit(job->task_, RP_COMPONENT_OF(rp_transform), false) && rp_alive(world, actor))
        return rp_global_pose(world, actor.index, false);
    return rp_affine_from_trs(rp_blank_transforms->position, rp_blank_transforms->rotation,
                              rp_blank_transforms->scale);
}

void *rp_job_scratch(rp_job *job, size_t size_bytes) {
    rp_world *world = job->task_->world;
    void *memory = rp_arena_allocate(rp_memory_of(world), job->task_->scratch, size_bytes);
    if (!memory)
        rp_fall_short(world);
    return memory;
}

rp_string rp_job_string_intern(rp_job *job, const char *text) {
    return rp_string_intern(job->task_->world, text);
}

const char *rp_job_string_text(rp_job *job, rp_string string) {
    return rp_string_text(job->task_->world, string);
}

void rp_job_fault(rp_job *job, rp_actor actor, const char *format, ...) {
    char reason[RP_REASON_BYTES] = ": ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason + 2, sizeof reason - 2, format, arguments);
    va_end(arguments);
    rp_task_raise(job->task_, actor, reason);
}
