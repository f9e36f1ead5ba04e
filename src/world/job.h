// Running a system.
#ifndef REPRISE_WORLD_JOB_H
#define REPRISE_WORLD_JOB_H

#include <reprise/job.h>

#include "world/world.h"

// What stands behind an rp_job.
typedef struct rp__task {
    rp_world *world;
    const rp_system_info *system;
    rp_buffer *commands;
    uint32_t origin;
    uint32_t stamp; // Of its provisional handles.
    uint32_t spawn_count;
} rp_task;

// Runs the system, and leaves its commands in the world's queue with real handles.
void rp_run_system(rp_world *world, const rp_system_info *system);

#endif
