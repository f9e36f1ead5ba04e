// Posting messages, and delivering them.
#include "world/messages.h"

#include "world/calls.h"
#include "world/job/job.h"
#include "world/plan.h"
#include "world/subsystems.h"

// The postmark is written as a path, whose last byte is a terminator.
typedef struct letter {
    rp_command command;
    rp_postmark postmark;
} letter;

static letter write_letter(const rp_world *world, rp_operation operation, rp_delivery delivery,
                           const rp_component_info *info) {
    const rp_state *state = &world->state;
    bool posts = operation == RP_POST, delayed = posts && delivery.after_ticks;
    uint64_t now = state->tick.number - (delivery.always ? 0 : state->paused_ticks);
    uint32_t flags = (delivery.publish ? RP_PUBLISHED : 0u) | (delayed ? RP_DELAYED : 0u) |
                     (delayed && delivery.always ? RP_COUNTS_ALWAYS : 0u);
    return (letter){{.operation = (uint8_t)operation,
                     .path_bytes = sizeof(rp_postmark) + 1,
                     .id = (uint16_t)info->id,
                     .origin = world->origin,
                     .actor = delivery.publish ? RP_NULL_ACTOR : delivery.to,
                     .argument = flags,
                     .value_bytes = posts ? info->size : 0},
                    {delayed ? now + delivery.after_ticks : 0, delivery.key}};
}

static rp_status send(rp_world *world, rp_operation operation, rp_delivery delivery,
                      const rp_component_info *info, const void *value) {
    letter written = write_letter(world, operation, delivery, info);
    rp_actor to = delivery.to;
    if (world->sealed)
        return rp_check_changeable(world, "post or cancel a message");
    if (!rp_plan_refresh(world))
        return rp_out_of_memory(world);
    if (!delivery.publish &&
        (!(rp_alive(world, to) || rp_is_reserved(world, to)) || rp_is_retiring(world, to.index)))
        return rp_refuse_command(world, &written.command, RP_NOT_IN_WORLD);
    return rp_command_append(world, &world->queue, &written.command, value,
                             (const char *)&written.postmark)
               ? RP_OK
               : rp_out_of_memory(world);
}

rp_status rp_message_post(rp_world *world, rp_delivery delivery, const rp_component *type,
                          const void *value, size_t size_bytes) {
    const rp_component_info *info;
    rp_status status = rp_check_value(world, type, RP_STORAGE_MESSAGE, value, size_bytes, &info);
    return status ? status : send(world, RP_POST, delivery, info, value);
}

rp_status rp_message_cancel(rp_world *world, rp_delivery delivery, const rp_component *type) {
    const rp_component_info *info = rp_game_info_of_kind(world->game, type, RP_STORAGE_MESSAGE);
    return info ? send(world, RP_CANCEL, delivery, info, NULL)
                : rp_unknown_type(world, type, RP_STORAGE_MESSAGE);
}

static void queue(rp_task *task, rp_operation operation, rp_delivery delivery,
                  const rp_component_info *info, const void *value) {
    if (!info)
        return;
    letter written = write_letter(task->world, operation, delivery, info);
    rp_task_append(task, written.command, value, (const char *)&written.postmark);
}

void rp_queue_message_post(rp_job *job, rp_delivery delivery, const rp_component *type,
                           const void *value, size_t size_bytes) {
    queue(job->task_, RP_POST, delivery,
          rp_task_type(job->task_, type, RP_STORAGE_MESSAGE, value, size_bytes), value);
}

void rp_queue_message_cancel(rp_job *job, rp_delivery delivery, const rp_component *type) {
    const rp_component_info *info = rp_game_component_info(job->task_->world->game, type);
    queue(job->task_, RP_CANCEL, delivery,
          rp_task_type(job->task_, type, RP_STORAGE_MESSAGE, info ? info->defaults : NULL,
                       info ? info->size : 0),
          NULL);
}

rp_status rp_apply_message(rp_world *world, const rp_command *command) {
    if (command->operation == RP_CANCEL) {
        rp_cancel_timers(world, command);
        return RP_OK;
    }
    if (command->argument & RP_DELAYED)
        return rp_set_timer(world, command) ? RP_OK : rp_out_of_memory(world);
    // In the mail, `due` is the serial number of the first timer that was set after the message.
    rp_postmark postmark = {world->state.timer_serial, rp_postmark_of(command).key};
    return rp_command_append(world, &world->mail, command, rp_command_value(command),
                             (const char *)&postmark)
               ? RP_OK
               : rp_out_of_memory(world);
}

static void hand_to_lanes(rp_world *world, const uint64_t *listeners, uint32_t tile, uint64_t lanes,
                          const rp_message *message) {
    uint16_t ids[RP_MAX_COMPONENTS];
    uint32_t count = rp_tile_components(world, tile, listeners, ids);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = ids[i];
        RP_EACH_BIT (lane, lanes & rp_store_mask(&world->store, id, tile) &
                               ~rp_flag_mask(world, id, RP_ASLEEP, tile)) {
            uint32_t slot = tile * 64 + lane;
            if (!rp_may_run(world, id))
                break;
            rp_caller caller = rp_enter(world, RP_CALL_ON_MESSAGE, id, slot);
            world->game->components[id].descriptor->on_message(
                rp_store_write(&world->store, id, slot), world, rp_actor_in(world, slot), message);
            rp_leave(world, caller);
        }
    }
}

static void publish(rp_world *world, const rp_component_info *info, const rp_message *message) {
    const rp_game *game = world->game;
    uint64_t components[RP_MAX_COMPONENTS / 64];
    for (uint32_t word = 0; word < game->set_words; word++)
        components[word] = info->subscribers[word] & game->listening_set[word];
    for (uint32_t page = 0; page < rp_page_count(world); page++) {
        uint64_t tiles = 0;
        for (uint32_t word = 0; word < game->set_words; word++)
            RP_EACH_BIT (bit, components[word])
                tiles |= world->store.tables[word * 64 + bit][page]->ready;
        RP_EACH_BIT (i, tiles)
            if (rp_engine_mask(world, RP_STAMPS, page * 64 + i))
                hand_to_lanes(world, components, page * 64 + i, UINT64_MAX, message);
    }
    rp_tell_subsystems(world, info->subscribers, message);
}

// `command` says what the message is, where it goes, and who sent it.
static void deliver(rp_world *world, const rp_command *command, const void *value, uint64_t key) {
    const rp_component_info *info = &world->game->components[command->id];
    rp_message message = {info->descriptor, value, command->argument & RP_PUBLISHED, key};
    uint32_t slot = command->actor.index;
    if (message.published) {
        publish(world, info, &message);
    } else if (rp_alive(world, command->actor)) {
        hand_to_lanes(world, world->game->listening_set, slot >> 6, rp_bit(slot), &message);
    } else {
        rp_refuse_command(world, command, RP_NOT_IN_WORLD);
        rp_report_drop(world, command);
    }
}

// Delivers the due timers from `*next` on whose serial numbers are below `end`.
static void deliver_timers(rp_world *world, size_t *next, uint64_t end) {
    const rp_due_timer *due = (const void *)world->timers.due.bytes;
    for (; *next < world->timers.due.size / sizeof *due && due[*next].serial < end; ++*next) {
        uint32_t id = due[*next].id, row = due[*next].row;
        rp_envelope envelope = rp_take_timer(world, id, row);
        rp_command command = {.operation = RP_POST,
                              .id = (uint16_t)id,
                              .origin = rp_origin(RP_CALL_TIMER, id),
                              .actor = rp_actor_of_key(world, envelope.recipient),
                              .argument = envelope.recipient ? 0 : RP_PUBLISHED};
        deliver(world, &command, rp_store_value(&world->store, id, row), envelope.key);
    }
}

void rp_deliver(rp_world *world) {
    size_t next = 0;
    if ((world->chores & RP_CHORE_TIMERS) && world->state.timer_count)
        rp_find_due_timers(world);
    world->chores &= ~(uint32_t)RP_CHORE_TIMERS;
    RP_EACH_COMMAND (command, &world->mail, 0) {
        rp_postmark postmark = rp_postmark_of(command);
        deliver_timers(world, &next, postmark.due);
        deliver(world, command, rp_command_value(command), postmark.key);
    }
    deliver_timers(world, &next, UINT64_MAX);
    world->mail.size = world->timers.due.size = 0;
}
