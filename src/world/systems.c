// Running one system, and turning the handles of its spawns into real ones.
#include <reprise/declare.h>

#include "store/prefetch.h"
#include "world/calls.h"
#include "world/commands.h"
#include "world/job.h"
#include "world/plan.h"
#include "world/query.h"
#include "world/slots.h"

static void run_rows_singly(rp_job *job, const rp__rows *rows) {
    const rp_world *world = job->task_->world;
    const rp_system_info *system = job->task_->system;
    const rp_filter *filter = &system->filter;
    void *values[RP_MAX_SYSTEM_TERMS] = {0};
    RP_EACH_BIT (tile, rows->tiles) {
        RP_EACH_BIT (lane, rows->lanes[tile]) {
            uint32_t slot = rows->first_slot + tile * 64 + lane;
            for (uint32_t i = 0; i < filter->count; i++) {
                if (!rp_access_has_value(filter->accesses[i]))
                    continue;
                const rp_column *column = &world->store.columns[filter->ids[i]];
                values[i] =
                    column->blank || rp__present(rows->pages[i], slot)
                        ? rp__value(rows->pages[i], column->singleton ? 0 : slot, column->size)
                        : NULL;
            }
            system->descriptor->row(job, rp_actor_in(world, slot), values);
        }
    }
}

static void run_rows(rp_job *job) {
    rp_world *world = job->task_->world;
    const rp_system_info *system = job->task_->system;
    rp__rows rows;
    for (uint32_t page = 0; page < rp_page_count(world); page++) {
        rp_prefetch_next_pages(&world->store, system->filter.ids, system->filter.count, page);
        if (!rp_match_page(world, &system->filter, page, &rows))
            world->shortfall = true;
        else if (rows.tiles && system->descriptor->rows_ && !system->looks_up_what_it_writes)
            system->descriptor->rows_(job, &rows);
        else if (rows.tiles)
            run_rows_singly(job, &rows);
    }
}

// The real handles of the spawns that a task has made so far.
typedef struct translation {
    uint32_t stamp;
    uint32_t count;
    rp_actor *actors;
} translation;

static void translate(void *context, const rp_shape *leaf, char *value) {
    const translation *table = context;
    rp_actor actor;
    (void)leaf;
    memcpy(&actor, value, sizeof actor);
    if (actor.stamp == table->stamp && (actor.index ^ RP_PROVISIONAL_BIT) < table->count)
        memcpy(value, &table->actors[actor.index ^ RP_PROVISIONAL_BIT], sizeof actor);
}

static rp_actor reserve(rp_world *world, const rp_command *command) {
    const rp_actor_info *type = &world->game->actor_types[command->id];
    rp_status status = rp_has_open_slot(world, type) ? RP_OK : rp_prepare_slots(world, type, 1);
    if (!status)
        return rp_reserve(world, type);
    rp_report_failure(world, status, command->origin);
    return RP_NULL_ACTOR;
}

// A command can only mention spawns that came before it, so one pass is enough.
static void assign_handles(const rp_task *task, size_t from) {
    rp_world *world = task->world;
    translation table = {task->stamp, 0, (rp_actor *)(void *)world->job_spawns.bytes};
    RP_EACH_COMMAND (command, task->commands, from) {
        if (command->operation == RP_SPAWN) {
            command->actor = table.actors[table.count++] = reserve(world, command);
            continue;
        }
        translate(&table, NULL, (char *)&command->actor);
        const rp_shape *shape = rp_command_shape(world->game, command);
        if (shape)
            rp_shape_visit(shape, rp_command_value(command), RP_HOLDS_ACTOR, translate, &table);
    }
}

void rp_run_system(rp_world *world, const rp_system_info *system) {
    const rp_tick *tick = &world->state.tick;
    rp_caller caller = rp_enter(world, RP_CALL_SYSTEM, system->id, RP_NO_SLOT);
    // The stamp tells this run's provisional handles from any that escaped from another.
    uint64_t run = system->name_hash + tick->number * 4099 + tick->fixed_step;
    rp_task task = {.world = world,
                    .system = system,
                    .commands = &world->queue,
                    .origin = world->origin,
                    .stamp = (uint32_t)run & RP__GENERATION_MASK};
    rp_job job = {tick->dt, tick, &task};
    size_t from = world->queue.size;
    world->job_spawns.size = 0;
    if (system->descriptor->run)
        system->descriptor->run(&job);
    else
        run_rows(&job);
    rp_leave(world, caller);
    if (task.spawn_count)
        assign_handles(&task, from);
    if (world->queue.size != from)
        rp_plan_invalidate(world);
    if (world->job_scratch.used)
        rp_arena_reset(rp_memory_of(world), &world->job_scratch);
}
