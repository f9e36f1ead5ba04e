// A job's command buffer. Nothing is checked against the world here. A call that could never
// succeed is queued as a refusal, so that it is reported in its turn.
#include <reprise/prefab.h>

#include "world/commands.h"
#include "world/fields.h"
#include "world/job/job.h"
#include "world/load.h"
#include "world/scenes.h"
#include "world/slots.h"
#include "world/trail.h"

static RP__ALWAYS_INLINE bool append(const rp_job *job, rp_command command, const void *value,
                                     const char *path) {
    size_t path_bytes = path ? strlen(path) + 1 : 0;
    command.path_bytes = path_bytes < UINT8_MAX ? (uint8_t)path_bytes : UINT8_MAX;
    return rp_task_append(job->task_, command, value, path);
}

static void refuse(const rp_job *job, rp_actor actor, const rp_component_info *info,
                   rp_status status, const char *path) {
    append(job,
           (rp_command){.operation = RP_REFUSED,
                        .id = info ? (uint16_t)info->id : RP_NO_ID,
                        .actor = actor,
                        .argument = (uint32_t)status},
           NULL, path);
}

// The scene of the actor whose row or parallel hook is running.
static inline rp_string scene_of(const rp_job *job) {
    const rp_task *task = job->task_;
    return rp_scene_in(task->world,
                       task->origin >> 16 == RP_CALL_SYSTEM ? job->row_ : task->hooked_slot);
}

// Gives the command a provisional handle. In a job without rows, each spawn counts as one.
static RP__ALWAYS_INLINE rp_actor append_spawn(rp_job *job, rp_command command, const void *value) {
    rp_task *task = job->task_;
    bool by_rows = job->row_ != RP_NO_ROW;
    if (task->spawn_row != job->row_)
        task->spawn_count = 0;
    task->spawn_row = job->row_;
    command.actor =
        (rp_actor){RP_PROVISIONAL_BIT | (by_rows ? job->row_ : task->spawn_count),
                   (task->stamp + (by_rows ? task->spawn_count : 0)) & RP__GENERATION_MASK};
    if (!append(job, command, value, NULL))
        return RP_NULL_ACTOR;
    task->spawn_count++;
    task->needs_drain = true;
    return command.actor;
}

rp_actor rp_queue_actor_spawn(rp_job *job, const rp_actor_type *type) {
    const rp_actor_info *info = rp_actor_info_in(job->task_->world, type);
    if (!info) {
        rp_job_fault(job, RP_NULL_ACTOR, "\"%s\" is not one of this game's actor types",
                     type->name ? type->name : "");
        return RP_NULL_ACTOR;
    }
    rp_string scene = scene_of(job);
    return append_spawn(job,
                        (rp_command){.operation = RP_SPAWN,
                                     .id = (uint16_t)info->id,
                                     .value_bytes = scene.hash ? sizeof scene : 0},
                        scene.hash ? &scene : NULL);
}

rp_actor rp_queue_instantiate(rp_job *job, const char *name) {
    rp_string value[2] = {rp_string_intern(job->task_->world, name), scene_of(job)};
    return append_spawn(job, (rp_command){.operation = RP_INSTANTIATE, .value_bytes = sizeof value},
                        value);
}

void rp_queue_set_paused(rp_job *job, bool paused) {
    append(job, (rp_command){.operation = RP_PAUSE, .argument = paused}, NULL, NULL);
}

void rp_queue_despawn(rp_job *job, rp_actor actor) {
    append(job, (rp_command){.operation = RP_DESPAWN, .actor = actor}, NULL, NULL);
}

void rp_queue_set_parent(rp_job *job, rp_actor child, rp_actor parent) {
    append(job,
           (rp_command){.operation = RP_SET_PARENT, .actor = child, .value_bytes = sizeof parent},
           &parent, NULL);
}

void rp_queue_set_active(rp_job *job, rp_actor actor, bool active) {
    append(job, (rp_command){.operation = RP_SET_ACTIVE, .actor = actor, .argument = active}, NULL,
           NULL);
}

static RP__ALWAYS_INLINE void append_for(rp_job *job, const rp_component *component,
                                         rp_command command) {
    const rp_component_info *info = rp_attached_info(job->task_->world, component);
    if (!info) {
        refuse(job, command.actor, NULL, RP_UNKNOWN_COMPONENT, NULL);
        return;
    }
    command.id = (uint16_t)info->id;
    append(job, command, NULL, NULL);
}

void rp_queue_component_add(rp_job *job, rp_actor actor, const rp_component *component) {
    append_for(job, component, (rp_command){.operation = RP_ADD, .actor = actor});
}

void rp_queue_component_remove(rp_job *job, rp_actor actor, const rp_component *component) {
    append_for(job, component, (rp_command){.operation = RP_REMOVE, .actor = actor});
}

void rp_queue_component_set_enabled(rp_job *job, rp_actor actor, const rp_component *component,
                                    bool enabled) {
    append_for(job, component,
               (rp_command){.operation = RP_SWITCH, .actor = actor, .argument = enabled});
}

void rp_queue_component_put(rp_job *job, rp_actor actor, const rp_component *component,
                            const void *value, size_t size_bytes) {
    const rp_component_info *info = rp_attached_info(job->task_->world, component);
    if (!info || size_bytes != info->size || (size_bytes && !value))
        refuse(job, actor, info, info ? RP_WRONG_TYPE : RP_UNKNOWN_COMPONENT, NULL);
    else
        append(job,
               (rp_command){.operation = RP_PUT,
                            .id = (uint16_t)info->id,
                            .actor = actor,
                            .value_bytes = info->size},
               value, NULL);
}

void rp__queue_set_field(rp_job *job, rp_actor actor, const rp__place *place, const void *value,
                         const char *text) {
    const rp_component_info *info = rp_attached_info(job->task_->world, place->component);
    rp_field_span span;
    rp_path_text spelt;
    rp_spot spot;
    rp_string string;
    rp_status status = !info                                    ? RP_UNKNOWN_COMPONENT
                       : rp_span_of(info, place, &spelt, &span) ? RP_OK
                                                                : RP_OUT_OF_BOUNDS;
    if (!status && (info->shape.holds & RP_HOLDS_NATIVE))
        status = rp_shape_locate(&info->shape, NULL, span.offset, span.size, &spot);
    if (!status && !value)
        status = rp_world_intern(job->task_->world, text, &string);
    if (status) {
        refuse(job, actor, info, status, place->path);
        return;
    }
    rp_path_text room;
    const char *path = info->descriptor->on_changed ? rp_span_path(&span, &room) : NULL;
    append(job,
           (rp_command){.operation = RP_SET,
                        .id = (uint16_t)info->id,
                        .actor = actor,
                        .argument = (uint32_t)span.offset,
                        .value_bytes = (uint32_t)span.size},
           value ? value : &string, path);
}

void rp_queue_teleport(rp_job *job, rp_actor actor, rp_vec3 position) {
    const rp_world *world = job->task_->world;
    rp_queue_set_field(job, actor, rp_transform, position, position);
    if (rp_alive(world, actor))
        rp_queue_jump(job, world->game->transform_id, actor.index);
}

void rp_queue_accessor_set(rp_job *job, rp_actor actor, const rp_accessor *accessor,
                           const rp_type *type, const void *value, size_t size_bytes) {
    rp_status status = rp_accessor_match(accessor, type, value, size_bytes);
    rp__place place = {
        accessor->component, accessor->path, accessor->offset, size_bytes, 0, 0, false};
    if (status)
        refuse(job, actor, rp_attached_info(job->task_->world, accessor->component), status,
               accessor->path);
    else
        rp__queue_set_field(job, actor, &place, value, NULL);
}
