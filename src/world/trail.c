// Jumps are noted in a list, which a rejected game command can cut short, and are sorted into a map
// only when a pacer asks.
#include "world/trail.h"

#include "store/block_key.h"
#include "world/job/job.h"

typedef struct jump {
    uint64_t key, lanes;
} jump;

void rp_trail_forget(rp_world *world) {
    rp_trail *trail = &world->trail;
    if (trail->before)
        rp_image_release(trail->before);
    trail->before = NULL;
    trail->notes.size = 0;
    trail->incomplete = false;
    rp_map_clear(&trail->jumps);
}

void rp_trail_release(rp_world *world) {
    rp_trail_forget(world);
    rp_buffer_release(rp_memory_of(world), &world->trail.notes);
    rp_map_release(rp_memory_of(world), &world->trail.jumps);
}

void rp_trail_begin_tick(rp_world *world) {
    rp_trail_forget(world);
    if (world->trail.hurried)
        return;
    world->trail.before = rp_store_freeze(&world->store, 1);
    world->trail.number++;
    rp_expire_access(world);
}

void rp_trail_add(rp_world *world, uint32_t id, uint32_t tile, uint64_t lanes) {
    jump noted = {rp_block_key(id, tile), lanes};
    if (!rp_buffer_append(rp_memory_of(world), &world->trail.notes, &noted, sizeof noted))
        world->trail.incomplete = true;
}

// A failure must not make the tick fall short, so this does not go through rp_task_append.
void rp_queue_jump(rp_job *job, uint32_t id, uint32_t lane) {
    rp_task *task = job->task_;
    rp_command command = {
        .operation = RP_JUMP, .id = (uint16_t)id, .origin = task->origin, .argument = lane};
    if (task->world->trail.before)
        task->needs_drain |= rp_command_append(task->world, task->commands, &command, NULL, NULL);
}

void rp_keep_jump(rp_world *world, const rp_command *command) {
    rp_note_jump(world, command->id, command->argument >> 6, rp_bit(command->argument));
}

static void sort_notes(rp_world *world) {
    rp_trail *trail = &world->trail;
    const jump *notes = (const void *)trail->notes.bytes;
    for (size_t i = 0; i < trail->notes.size / sizeof *notes && !trail->incomplete; i++) {
        rp_map_entry *entry = rp_map_insert(rp_memory_of(world), &trail->jumps, notes[i].key);
        if (entry)
            entry->number |= notes[i].lanes;
        else
            trail->incomplete = true;
    }
    trail->notes.size = 0;
}

uint64_t rp_trail_find(rp_world *world, uint32_t id, uint32_t tile) {
    // An open journal may still take its notes back.
    if (world->trail.notes.size && !world->journal.open)
        sort_notes(world);
    const rp_map_entry *entry = rp_map_find(&world->trail.jumps, rp_block_key(id, tile));
    return world->trail.incomplete ? UINT64_MAX : entry ? entry->number : 0;
}
