// Jobs: the game's code that runs with no world, and so on any thread.
// While jobs run, nothing changes but the values that they declared as written. All else that they
// do goes into command buffers, which are drained in an order that no thread has a say in.
#ifndef REPRISE_WORLD_JOB_H
#define REPRISE_WORLD_JOB_H

#include <reprise/job.h>

#include "world/commands.h"

// What stands behind an rp_job.
typedef struct rp__task {
    rp_world *world;
    const rp_system_info *system;
    rp_buffer *commands;
    rp_arena *scratch;
    rp_buffer *tallies; // Null unless the tick is being profiled.
    uint32_t origin;
    uint32_t stamp; // That of a row's first provisional handle.
    uint32_t spawn_row, spawn_count;
    uint32_t faulted_origin;
    uint32_t hooked_slot; // The actor whose parallel hook is running, or RP_NO_SLOT.
    bool needs_drain;     // Its commands hold a spawn, a cue or a fault.
} rp_task;

// The `row_` of a job that does not go by rows.
#define RP_NO_ROW UINT32_MAX

// One job, over some tiles: those of the world's actors, or of a swarm.
typedef struct rp_work {
    const rp_system_info *system;
    uint32_t origin;
    uint32_t tile_count;
    const void *context;
    // Must give the same result however the tiles are divided among calls, on whatever threads.
    void (*run)(rp_job *job, const struct rp_work *work, uint32_t first_tile, uint32_t end_tile);
    // The tiles of a page that may have rows. Null if the work cannot be divided.
    uint64_t (*tiles_in)(const rp_world *world, const struct rp_work *work, uint32_t page);
    // Makes the blocks that `run` would, so that threads need not. May be null.
    bool (*prepare)(rp_world *world, const struct rp_work *work);
} rp_work;

// Runs jobs that do not conflict, and leaves their commands in the world's queue, in order and with
// real handles. Their faults take effect at the end.
void rp_run_stage(rp_world *world, const rp_work *works, uint32_t count);

// For the systems in `ids`, those of one stage.
void rp_run_systems(rp_world *world, const uint16_t *ids, uint32_t count);

void rp_run_parallel_hooks(rp_world *world, rp_phase phase);

// Makes `task`, whose buffers are set, run part of a work on this thread.
void rp_task_run(rp_task *task, const rp_work *work, uint32_t first_tile, uint32_t end_tile);

// Says whose code the task runs from here on.
void rp_task_switch(rp_task *task, uint32_t origin);

// Appends to the job's command buffer. Returns false if memory ran out.
static RP__ALWAYS_INLINE bool rp_task_append(rp_task *task, rp_command command, const void *value,
                                             const char *path) {
    command.origin = task->origin;
    if (rp_command_append(task->world, task->commands, &command, value, path))
        return true;
    rp_fall_short(task->world);
    return false;
}

// As rp_raise.
void rp_task_raise(rp_task *task, rp_actor actor, const char *reason);

// The fault for a use that the job may not make.
void rp_task_refuse(rp_task *task, const rp_component *component, bool writes);

// The type, if the job may use it so. Otherwise null, after a fault.
static inline const rp_component_info *rp_task_permit(rp_task *task, const rp_component *component,
                                                      bool writes) {
    const rp_system_info *system = task->system;
    RP_EACH_BIT (i, writes ? system->writable_terms : system->readable_terms)
        if (system->terms[i].component == component)
            return &task->world->game->components[system->filter.ids[i]];
    rp_task_refuse(task, component, writes);
    return NULL;
}

// The type of a job's message, cue or the like, if `size_bytes` is its size. Otherwise null, after
// a fault.
const rp_component_info *rp_task_type(rp_task *task, const rp_component *type, rp_storage storage,
                                      const void *value, size_t size_bytes);

// The task that this thread is running for `world`, or null.
rp_task *rp_running_task(const rp_world *world);

// Gives the queue's commands from offset `from` on real handles, and takes out cues and faults.
void rp_drain(rp_world *world, size_t from);

// The lanes of a page that lie in a range of tiles.
static inline uint64_t rp_tiles_between(uint32_t page, uint32_t first_tile, uint32_t end_tile) {
    uint64_t from = first_tile > page * 64 ? UINT64_MAX << (first_tile & 63) : UINT64_MAX;
    return end_tile < page * 64 + 64 ? from & (rp_bit(end_tile) - 1) : from;
}

#endif
