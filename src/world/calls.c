// Errors, the log, and faults.
#include "world/calls.h"

#include "base/message.h"
#include "world/attendant.h"
#include "world/job/job.h"
#include "world/profile.h"

#include <inttypes.h>
#include <stdio.h>

void rp_leave_slowly(rp_world *world, rp_caller caller) {
    uint8_t *disabled = &world->disabled[rp_code_index(world, world->origin)];
    if (world->faulted && (world->options.fault_policy != RP_FAULT_DISABLES || world->fatal)) {
        world->state.stopped = true;
        world->fatal = false;
    } else if (world->faulted && !*disabled) {
        *disabled = true;
        world->state.disabled_count++;
    }
    world->faulted = caller.faulted;
    if (world->profiling && !caller.origin)
        rp_tally(world, &world->profile.tallies, world->origin,
                 rp_os_clock_nanoseconds() - world->profile.entered);
    // A nested hook's fault also ends the loop over a tile that it was called from.
    world->store.head.interrupted =
        caller.origin &&
        (caller.faulted || !rp_may_run(world, rp_code_index(world, caller.origin)));
}

rp_origin_text rp_describe_origin(const rp_world *world, uint32_t origin) {
    static const char *const hooks[] = {"",
                                        "fixed_update",
                                        "update",
                                        "late_update",
                                        "awake",
                                        "start",
                                        "on_enable",
                                        "on_disable",
                                        "on_destroy",
                                        "on_changed",
                                        "suspend",
                                        "resume",
                                        "deinit",
                                        "on_message",
                                        "parallel_fixed_update",
                                        "parallel_update",
                                        "parallel_late_update",
                                        "integrate",
                                        "run",
                                        "init",
                                        "release",
                                        "timer",
                                        [RP_CALL_ON_COLLISION] = "on_collision",
                                        "on_animation_event",
                                        "mid_update",
                                        "on_environment_preview"};
    rp_origin_text described = {"the host"};
    uint32_t callback = origin >> 16, id = origin & 0xFFFF;
    if (callback == RP_CALL_SYSTEM)
        snprintf(described.text, sizeof described.text, "system %s",
                 world->game->systems[id].descriptor->name);
    else if (callback == RP_CALL_SAVED)
        snprintf(described.text, sizeof described.text, "code before the save");
    else if (callback == RP_CALL_TWEAK)
        snprintf(described.text, sizeof described.text, "a tweak");
    else if (callback != RP_CALL_HOST)
        snprintf(described.text, sizeof described.text, "%s.%s",
                 world->game->components[id].descriptor->name, hooks[callback]);
    return described;
}

rp_actor_label rp_describe_actor(const rp_world *world, rp_actor actor) {
    rp_actor_label label;
    const char *id = rp_id(world, actor);
    if (*id)
        snprintf(label.text, sizeof label.text, "\"%.128s\"", id);
    else
        snprintf(label.text, sizeof label.text, "actor %s", rp_actor_format(actor).text);
    return label;
}

void rp_raise(rp_world *world, rp_actor actor, const char *reason) {
    if (world->in_jobs) {
        if (rp_running_task(world))
            rp_task_raise(rp_running_task(world), actor, reason);
        return;
    }
    // A spec is no part of the game, so its fault stops nothing.
    if (world->asked) {
        if (!world->faulted)
            snprintf(world->spec_fault, sizeof world->spec_fault,
                     "tick %" PRIu64 ": spec \"%.128s\"%s", world->state.tick.number,
                     world->asked->name, reason);
        world->faulted = true;
        return;
    }
    // Nor is a frame.
    if (world->framing) {
        if (!world->frame_failed)
            rp_world_log(world, RP_LOG_ERROR, "the frame callback%s", reason);
        world->frame_failed = true;
        return;
    }
    if (world->guarded) {
        char what[400];
        snprintf(what, sizeof what, "raise a fault (the host%.320s)", reason);
        rp_refuse_write(world, what);
        return;
    }
    bool repeated = world->faulted || world->state.stopped ||
                    (world->origin && world->disabled[rp_code_index(world, world->origin)]);
    if (world->origin)
        world->faulted = world->store.head.interrupted = true;
    else
        world->state.stopped = true;
    if (repeated)
        return;
    bool named = !rp_actor_is_null(actor);
    snprintf(world->fault_report, sizeof world->fault_report, "tick %" PRIu64 ": %s%s%s%s",
             world->state.tick.number, rp_describe_origin(world, world->origin).text,
             named ? " on " : "", named ? rp_describe_actor(world, actor).text : "", reason);
    world->stats.faults++;
    rp_world_fail(world, RP_FAULT, "%s", world->fault_report);
    rp_world_log(world, RP_LOG_ERROR, "%s", world->fault_report);
}

bool rp_catch_trespass(const rp_world *world, const char *what) {
    char reason[200];
    snprintf(reason, sizeof reason,
             " calls the world%s%s, which a job cannot; use the calls that take the job",
             what ? " to " : "", what ? what : "");
    rp_raise((rp_world *)world, RP_NULL_ACTOR, reason);
    return true;
}

bool rp_refuse_write(rp_world *world, const char *what) {
    rp_check_changeable(world, what);
    rp_world_log(world, RP_LOG_ERROR, "%s%s", rp_world_error(world),
                 world->guarded ? "" : ", which can only read the world");
    return true;
}

void rp_fault(rp_world *world, const char *format, ...) {
    char reason[RP_REASON_BYTES] = ": ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason + 2, sizeof reason - 2, format, arguments);
    va_end(arguments);
    rp_raise(world, world->in_jobs ? RP_NULL_ACTOR : rp_hooked_actor(world), reason);
}

rp_status rp_report_stop(rp_world *world) {
    return rp_world_fail(world, RP_FAULT, "%s",
                         *world->fault_report ? world->fault_report
                                              : "the world was stopped by a fault");
}

static void write_line(rp_world *world, rp_log_level level, const char *line) {
    if (world->options.logger.write)
        world->options.logger.write(world->options.logger.context, level, line);
    rp_tell_log(world, level, line);
}

static void hold_line(rp_world *world, rp_log_level level, const char *line) {
    size_t size_bytes = strlen(line) + 1;
    char *room = rp_buffer_push(rp_memory_of(world), world->held_log, 1 + size_bytes);
    if (room) {
        *room = (char)level;
        memcpy(room + 1, line, size_bytes);
    }
}

void rp_world_log(rp_world *world, rp_log_level level, const char *format, ...) {
    if (rp_is_barred(world, "log") || !rp_is_logged(world))
        return;
    char message[1024];
    rp_buffer longer = {0};
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    if (vsnprintf(message, sizeof message, format, arguments) >= (int)sizeof message)
        rp_buffer_vprint(rp_memory_of(world), &longer, format, again);
    va_end(again);
    va_end(arguments);
    const char *line = longer.size ? longer.bytes : message;
    if (world->held_log)
        hold_line(world, level, line);
    else
        write_line(world, level, line);
    rp_buffer_release(rp_memory_of(world), &longer);
}

void rp_release_log(rp_world *world, const rp_buffer *held) {
    for (size_t at = 0; at < held->size; at += strlen(held->bytes + at + 1) + 2)
        write_line(world, (rp_log_level)held->bytes[at], held->bytes + at + 1);
}

// However the game copes with a lack of memory, its tick is no longer the one that other peers run.
static void note_failure(rp_world *world, rp_status status) {
    if (status == RP_OUT_OF_MEMORY && world->in_session && world->ticking)
        rp_fall_short(world);
}

// The arguments may point into the previous message, so that is replaced last.
rp_status rp_world_fail(rp_world *world, rp_status status, const char *format, ...) {
    note_failure(world, status);
    if (rp_is_barred(world, NULL))
        return status;
    char message[sizeof world->error];
    rp_buffer longer = {0};
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    if (vsnprintf(message, sizeof message, format, arguments) >= (int)sizeof message)
        rp_buffer_vprint(rp_memory_of(world), &longer, format, again);
    va_end(again);
    va_end(arguments);
    memcpy(world->error, message, strlen(message) + 1);
    rp_buffer_release(rp_memory_of(world), &world->long_error);
    world->long_error = longer;
    world->refusal.status = RP_OK;
    world->error_count++;
    return status;
}

rp_status rp_refuse(rp_world *world, rp_status status, const char *verb, rp_actor actor,
                    uint32_t component) {
    if (rp_is_barred(world, NULL))
        return status;
    world->refusal = (rp_refusal){status, verb, actor, component, RP_NO_ID};
    world->error_count++;
    return status;
}

static const char *absence_of(const rp_world *world, rp_actor actor) {
    if (rp_actor_is_null(actor))
        return "the handle is null";
    if (actor.index & RP_PROVISIONAL_BIT)
        return "a provisional handle is good only in the commands of the system that made it";
    if ((actor.stamp & ~RP__GENERATION_MASK) != world->state.tag)
        return "the handle is of another world";
    if (rp_is_reserved(world, actor))
        return "the actor is not in the world until the next boundary; rp_put can give it a value";
    return rp_alive(world, actor) ? "the actor is retiring" : "the actor is dead";
}

static const char *reason_for(rp_status status) {
    switch (status) {
    case RP_UNKNOWN_COMPONENT:
        return "it is not one of this game's components";
    case RP_NOT_ATTACHABLE:
        return "it is embedded, so its membership is fixed";
    case RP_MANDATORY_COMPONENT:
        return "every actor has it, and only its setters and systems write it";
    case RP_ALREADY_PRESENT:
        return "it is already present; a put overwrites";
    case RP_NOT_PRESENT:
        return "it is not present";
    case RP_DEPENDENCY_MISSING:
        return "it requires ";
    case RP_REQUIRED_BY_OTHER:
        return "it is required by ";
    case RP_CYCLE:
        return "that would make a cycle of parents";
    case RP_OUT_OF_BOUNDS:
        return "an index or a count is out of bounds";
    case RP_NATIVE_FIELD:
        return "the field is native, or holds a native field";
    case RP_NO_VALUE:
        return "the optional field has no value";
    default:
        return rp_status_text(status);
    }
}

static const char *name_or_nothing(const rp_world *world, uint32_t id) {
    return id == RP_NO_ID ? "" : world->game->components[id].descriptor->name;
}

const char *rp_world_error(rp_world *world) {
    if (rp_is_barred(world, "ask for its error"))
        return "a job cannot call the world";
    rp_refusal refusal = world->refusal;
    if (refusal.status) {
        bool named = refusal.component != RP_NO_ID;
        const char *quote = refusal.other == RP_NO_ID ? "" : "\"";
        rp_world_fail(world, refusal.status, "cannot %s %s%s%s%s: %s%s%s%s", refusal.verb,
                      named ? "\"" : "", name_or_nothing(world, refusal.component),
                      named ? "\" on " : "", rp_describe_actor(world, refusal.actor).text,
                      refusal.status == RP_NOT_IN_WORLD ? absence_of(world, refusal.actor)
                                                        : reason_for(refusal.status),
                      quote, name_or_nothing(world, refusal.other), quote);
    }
    return world->long_error.size ? world->long_error.bytes : world->error;
}

rp_status rp_out_of_memory(rp_world *world) {
    note_failure(world, RP_OUT_OF_MEMORY);
    if (world->in_jobs)
        return RP_OUT_OF_MEMORY;
    // A game command that ignores the status must not commit half of its work.
    world->journal.failed = true;
    return rp_world_fail(world, RP_OUT_OF_MEMORY, "out of memory");
}

rp_status rp_check_idle(rp_world *world, const char *what) {
    return world->guarded ? RP_OK : rp_check_changeable(world, what);
}

rp_status rp_check_changeable(rp_world *world, const char *what) {
    if (!world->deferring && !world->loading)
        return RP_OK;
    if (world->guarded)
        return rp_world_fail(world, RP_NOT_ALLOWED,
                             "cannot %s while the world is %s; issue a game command instead", what,
                             world->in_session ? "in a session" : "being recorded");
    if (rp_is_barred(world, what))
        return RP_NOT_ALLOWED;
    return rp_world_fail(world, RP_NOT_ALLOWED, "cannot %s from inside %s", what,
                         world->origin    ? rp_describe_origin(world, world->origin).text
                         : world->asked   ? "a spec"
                         : world->framing ? "the frame callback"
                         : world->sealed  ? "a listener"
                                          : "a batch");
}

rp_status rp_unknown_type(rp_world *world, const rp_component *type, rp_storage storage) {
    return rp_world_fail(world,
                         storage == RP_STORAGE_COMMAND ? RP_UNKNOWN_COMMAND : RP_UNKNOWN_COMPONENT,
                         "\"%s\" is not one of this game's %ss",
                         type && type->name ? type->name : "", rp_storage_noun(storage));
}

rp_status rp_check_value(rp_world *world, const rp_component *type, rp_storage storage,
                         const void *value, size_t size_bytes, const rp_component_info **info) {
    if (!(*info = rp_game_info_of_kind(world->game, type, storage))) {
        rp_unknown_type(world, type, storage);
        return storage == RP_STORAGE_COMMAND ? RP_UNKNOWN_COMMAND : RP_UNKNOWN_COMPONENT;
    }
    if (size_bytes != (*info)->size || (size_bytes && !value))
        return rp_world_fail(world, RP_WRONG_TYPE, "%s \"%s\" needs a value of %u byte%s",
                             rp_storage_noun(storage), type->name, (unsigned)(*info)->size,
                             rp_plural((*info)->size));
    if (!rp_shape_valid(&(*info)->shape, value))
        return rp_world_fail(world, RP_OUT_OF_BOUNDS,
                             "%s \"%s\" has a list whose count is above its capacity",
                             rp_storage_noun(storage), type->name);
    return RP_OK;
}

rp_status rp_unknown_component(rp_world *world, const char *name) {
    rp_nearest nearest = {.wanted = name ? name : ""};
    for (uint32_t id = 0; id < world->game->component_count; id++)
        if (rp_is_on_actors(world->game->components[id].storage))
            rp_nearest_offer(&nearest, name_or_nothing(world, id));
    return rp_world_fail(world, RP_UNKNOWN_COMPONENT, "there is no component \"%s\"%s",
                         nearest.wanted, rp_nearest_hint(&nearest));
}
