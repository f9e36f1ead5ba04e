// Events wait in `world->notes`, as commands, until the observer next catches up. A rejected game
// command takes its own back.
#include <reprise/event.h>

#include "world/calls.h"
#include "world/job/job.h"
#include "world/observer.h"

void rp_set_observer(rp_world *world, rp_observer *observer) {
    world->observer = observer;
    world->store.head.chronicled = observer != NULL;
    world->notes.size = 0;
    world->writer = 0;
}

void rp_change_writer(rp_world *world, uint32_t origin) {
    world->observer->catch_up(world);
    world->writer = origin;
}

void rp_keep_note(rp_world *world, const rp_command *command) {
    if (!rp_buffer_append(rp_memory_of(world), &world->notes, command, rp_command_bytes(command)))
        world->observer->incomplete = true;
}

// Returns false, after logging, if the note cannot be made.
static bool write_note(rp_world *world, rp_command *note, const rp_component *type,
                       const void *value, size_t size_bytes) {
    const rp_component_info *info = rp_game_info_of_kind(world->game, type, RP_STORAGE_EVENT);
    bool is_cause = note->argument == RP_NOTE_CAUSE;
    if (!info || (!is_cause && (size_bytes != info->size || (size_bytes && !value) ||
                                !rp_shape_valid(&info->shape, value)))) {
        rp_logger logger = world->options.logger;
        if (logger.write)
            logger.write(logger.context, RP_LOG_WARNING,
                         "an event is left out: its type is not one of this game's events, or its "
                         "value is not of that type");
        return false;
    }
    note->operation = RP_NOTE;
    note->id = (uint16_t)info->id;
    note->value_bytes = is_cause ? 0 : info->size;
    return true;
}

// Code that runs under a seal, such as `resume`, is no part of the story.
static void note_on_world(rp_world *world, rp_command note, const rp_component *type,
                          const void *value, size_t size_bytes) {
    if (!world->observer || (world->sealed && !world->guarded) ||
        !write_note(world, &note, type, value, size_bytes))
        return;
    note.origin = world->origin;
    if (!rp_command_append(world, &world->notes, &note, value, NULL))
        world->observer->incomplete = true;
}

static void note_on_job(rp_task *task, rp_command note, const rp_component *type, const void *value,
                        size_t size_bytes) {
    rp_world *world = task->world;
    if (!world->observer || !write_note(world, &note, type, value, size_bytes))
        return;
    note.origin = task->origin;
    task->needs_drain = true;
    if (!rp_command_append(world, task->commands, &note, value, NULL))
        world->observer->incomplete = true;
}

void rp_event_note(rp_world *world, rp_actor subject, const rp_component *type, const void *value,
                   size_t size_bytes) {
    note_on_world(world, (rp_command){.actor = subject}, type, value, size_bytes);
}

void rp_event_because(rp_world *world, rp_actor subject, const rp_component *type) {
    note_on_world(world, (rp_command){.actor = subject, .argument = RP_NOTE_CAUSE}, type, NULL, 0);
}

void rp_queue_event_note(rp_job *job, rp_actor subject, const rp_component *type, const void *value,
                         size_t size_bytes) {
    note_on_job(job->task_, (rp_command){.actor = subject}, type, value, size_bytes);
}

void rp_queue_event_because(rp_job *job, rp_actor subject, const rp_component *type) {
    note_on_job(job->task_, (rp_command){.actor = subject, .argument = RP_NOTE_CAUSE}, type, NULL,
                0);
}
