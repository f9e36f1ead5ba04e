// A job's calls on swarms. It changes which rows live only through its command buffer.
#include "world/job/job.h"
#include "world/swarm/rows.h"
#include "world/trail.h"

// Null, after a fault, unless the job declared that use of a swarm.
static const rp_component_info *permit(rp_job *job, const rp_component *swarm, bool writes) {
    const rp_component_info *info = rp_task_permit(job->task_, swarm, writes);
    if (!info || info->swarm)
        return info;
    rp_job_fault(job, RP_NULL_ACTOR, "\"%s\" is not a swarm", swarm->name);
    return NULL;
}

static rp_status check_row(rp_job *job, const rp_component_info *info, uint32_t index,
                           const void *row, size_t size_bytes) {
    if (!info)
        return RP_NOT_ALLOWED;
    if (!row || size_bytes != info->size)
        return RP_WRONG_TYPE;
    return rp_row_lives(job->task_->world, info->id, index) ? RP_OK : RP_NOT_PRESENT;
}

rp_status rp_job_swarm_get(rp_job *job, const rp_component *swarm, uint32_t index, void *row,
                           size_t size_bytes) {
    const rp_component_info *info = permit(job, swarm, false);
    rp_status status = check_row(job, info, index, row, size_bytes);
    if (!status)
        rp_row_read(job->task_->world, info, index, row);
    return status;
}

rp_status rp_job_swarm_set(rp_job *job, const rp_component *swarm, uint32_t index, const void *row,
                           size_t size_bytes) {
    const rp_component_info *info = permit(job, swarm, true);
    rp_status status = check_row(job, info, index, row, size_bytes);
    if (status || !rp_shape_valid(&info->shape, row))
        return status ? status : RP_OUT_OF_BOUNDS;
    return rp_row_write(job->task_->world, info, index, row) ? RP_OK : RP_OUT_OF_MEMORY;
}

static rp_status check_columns(const rp_component_info *info, void *columns, size_t field_count) {
    if (columns)
        memset(columns, 0, field_count * sizeof(void *));
    if (!info)
        return RP_NOT_ALLOWED;
    return columns && field_count == info->swarm->field_count ? RP_OK : RP_WRONG_TYPE;
}

rp_status rp_job_swarm_read_columns(rp_job *job, const rp_component *swarm, const void **columns,
                                    size_t field_count) {
    const rp_component_info *info = permit(job, swarm, false);
    rp_status status = check_columns(info, columns, field_count);
    if (!status)
        rp_rows_read_columns(job->task_->world, info, 0, info->swarm->field_count, columns);
    return status;
}

rp_status rp_job_swarm_get_columns(rp_job *job, const rp_component *swarm, void **columns,
                                   size_t field_count) {
    const rp_component_info *info = permit(job, swarm, true);
    rp_status status = check_columns(info, columns, field_count);
    if (!status &&
        !rp_rows_open_columns(job->task_->world, info, 0, info->swarm->field_count, columns))
        return RP_OUT_OF_MEMORY;
    return status;
}

uint32_t rp_job_swarm_count(const rp_job *job, const rp_component *swarm) {
    return rp_swarm_count(job->task_->world, swarm);
}

uint32_t rp_job_swarm_extent(const rp_job *job, const rp_component *swarm) {
    return rp_swarm_extent(job->task_->world, swarm);
}

bool rp_job_swarm_alive(const rp_job *job, const rp_component *swarm, uint32_t index) {
    return rp_swarm_alive(job->task_->world, swarm, index);
}

uint32_t rp_job_swarm_next(const rp_job *job, const rp_component *swarm, uint32_t from) {
    return rp_swarm_next(job->task_->world, swarm, from);
}

void rp_queue_swarm_spawn(rp_job *job, const rp_component *swarm, const void *row,
                          size_t size_bytes) {
    const rp_component_info *info =
        rp_task_type(job->task_, swarm, RP_STORAGE_SWARM, row, size_bytes);
    if (info)
        rp_task_append(job->task_,
                       (rp_command){.operation = RP_SPAWN_ROW,
                                    .id = (uint16_t)info->id,
                                    .value_bytes = info->size},
                       row, NULL);
}

// Null, after a fault, unless it is one of the game's swarms.
static const rp_component_info *known(rp_job *job, const rp_component *swarm) {
    const rp_component_info *info = rp_swarm_info_of(job->task_->world, swarm);
    return info ? info : rp_task_type(job->task_, swarm, RP_STORAGE_SWARM, NULL, 0);
}

void rp_job_swarm_teleport(rp_job *job, const rp_component *swarm, uint32_t index) {
    const rp_component_info *info = known(job, swarm);
    if (info && rp_row_lives(job->task_->world, info->id, index))
        rp_queue_jump(job, info->id, index);
}

// RP_NO_INDEX stands for every row.
static void queue_retirement(rp_job *job, const rp_component_info *info, uint32_t index) {
    rp_task_append(
        job->task_,
        (rp_command){.operation = RP_RETIRE_ROW, .id = (uint16_t)info->id, .argument = index}, NULL,
        NULL);
}

// A free index is turned away here: by the boundary, a spawn may have taken it.
void rp_queue_swarm_retire(rp_job *job, const rp_component *swarm, uint32_t index) {
    const rp_component_info *info = known(job, swarm);
    if (info && rp_row_lives(job->task_->world, info->id, index))
        queue_retirement(job, info, index);
}

void rp_queue_swarm_clear(rp_job *job, const rp_component *swarm) {
    const rp_component_info *info = known(job, swarm);
    if (info)
        queue_retirement(job, info, RP_NO_INDEX);
}
