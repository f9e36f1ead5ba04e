// Handing cues over once. Occurrences count from zero, so two runs of a tick can be compared by how
// many cues of each type and key they had.
#include "world/cues.h"

#include <reprise/cue.h>

#include "world/calls.h"
#include "world/job/job.h"

enum { DEFAULT_HISTORY_TICKS = 256, MAX_HISTORY_TICKS = 1 << 20 };

typedef struct handed {
    uint64_t key;
    uint32_t id, occurrence;
} handed;

typedef struct past_tick {
    uint64_t number;
    rp_buffer cues; // Of `handed`.
} past_tick;

typedef struct rp_audience {
    struct rp_audience *next;
    rp_cue_listener listener;
    // By type and key: in the low half how many this run of the tick has, in the high the last run.
    // It is made in `count_room` for each tick, so that a burst of cues slows no later one.
    rp_map counts;
    rp_buffer count_room;
    rp_buffer fresh;
    past_tick history[]; // A ring.
} rp_audience;

static size_t audience_bytes(uint32_t history_ticks) {
    return sizeof(rp_audience) + history_ticks * sizeof(past_tick);
}

// Takes the audience at `link` off its list.
static void dismiss(rp_world *world, rp_audience **link) {
    rp_audience *audience = *link;
    const rp_allocator *memory = rp_memory_of(world);
    *link = audience->next;
    for (uint32_t i = 0; i < audience->listener.history_ticks; i++)
        rp_buffer_release(memory, &audience->history[i].cues);
    rp_buffer_release(memory, &audience->fresh);
    rp_buffer_release(memory, &audience->count_room);
    rp_release(memory, audience, audience_bytes(audience->listener.history_ticks));
}

void rp_cues_destroy(rp_world *world) {
    rp_buffer_release(rp_memory_of(world), &world->cues);
    while (world->audience)
        dismiss(world, &world->audience);
}

// Finds the listener's place in the list, which is the end if it has none.
static rp_status find_link(rp_world *world, const rp_cue_listener *listener, rp_audience ***link) {
    rp_status status = rp_check_idle(world, "change the listeners");
    *link = &world->audience;
    if (status)
        return status;
    if (!listener || !listener->receive) {
        rp_world_fail(world, RP_INVALID_ARGUMENT, "a listener needs a `receive`");
        return RP_INVALID_ARGUMENT;
    }
    while (**link && ((**link)->listener.receive != listener->receive ||
                      (**link)->listener.context != listener->context))
        *link = &(**link)->next;
    return RP_OK;
}

rp_status rp_world_listen(rp_world *world, const rp_cue_listener *listener) {
    rp_audience **link;
    rp_status status = find_link(world, listener, &link);
    if (status)
        return status;
    uint32_t ticks = listener->history_ticks ? listener->history_ticks : DEFAULT_HISTORY_TICKS;
    if (ticks > MAX_HISTORY_TICKS)
        return rp_world_fail(world, RP_OVER_LIMIT, "history_ticks can be at most %d",
                             MAX_HISTORY_TICKS);
    rp_audience *audience = rp_allocate(rp_memory_of(world), audience_bytes(ticks));
    if (!audience)
        return rp_out_of_memory(world);
    if (*link)
        dismiss(world, link);
    audience->listener = (rp_cue_listener){listener->receive, listener->context, ticks};
    audience->next = *link;
    *link = audience;
    return RP_OK;
}

rp_status rp_world_stop_listening(rp_world *world, const rp_cue_listener *listener) {
    rp_audience **link;
    rp_status status = find_link(world, listener, &link);
    if (status)
        return status;
    if (*link)
        dismiss(world, link);
    if (!world->audience)
        world->cues.size = 0;
    return RP_OK;
}

// The key follows the value. `argument` says that no tick was running, so no rollback repeats it.
static rp_command cue_command(const rp_world *world, const rp_component_info *info) {
    return (rp_command){.operation = RP_EMIT,
                        .path_bytes = sizeof(uint64_t) + 1,
                        .id = (uint16_t)info->id,
                        .argument = !world->ticking,
                        .value_bytes = info->size};
}

static const char *key_bytes(const rp_command *command) {
    return rp_command_value(command) + command->value_bytes;
}

rp_status rp_cue_emit(rp_world *world, uint64_t key, const rp_component *type, const void *value,
                      size_t size_bytes) {
    const rp_component_info *info;
    rp_status status = rp_is_barred(world, "emit a cue")
                           ? RP_NOT_ALLOWED
                           : rp_check_value(world, type, RP_STORAGE_CUE, value, size_bytes, &info);
    if (status || !world->audience || (world->sealed && !world->guarded))
        return status;
    rp_command command = cue_command(world, info);
    if (!rp_command_append(world, &world->cues, &command, value, (const char *)&key))
        rp_fall_short(world);
    return RP_OK;
}

void rp_queue_cue_emit(rp_job *job, uint64_t key, const rp_component *type, const void *value,
                       size_t size_bytes) {
    rp_task *task = job->task_;
    const rp_component_info *info = rp_task_type(task, type, RP_STORAGE_CUE, value, size_bytes);
    if (info && task->world->audience)
        task->needs_drain |=
            rp_task_append(task, cue_command(task->world, info), value, (const char *)&key);
}

void rp_keep_cue(rp_world *world, const rp_command *command) {
    if (!rp_buffer_append(rp_memory_of(world), &world->cues, command, rp_command_bytes(command)))
        rp_fall_short(world);
}

static bool begin_counts(rp_world *world, rp_audience *audience, size_t most_keys) {
    size_t capacity = 2;
    while (capacity / 2 < most_keys)
        capacity *= 2;
    audience->count_room.size = 0;
    rp_map_entry *entries =
        rp_buffer_push(rp_memory_of(world), &audience->count_room, capacity * sizeof *entries);
    if (entries)
        audience->counts = (rp_map){memset(entries, 0, capacity * sizeof *entries), capacity, 0};
    return entries != NULL;
}

// The map has room, so it never grows.
static uint64_t *counts_of(rp_world *world, rp_audience *audience, uint32_t id, uint64_t key,
                           bool in_tick) {
    uint64_t parts[] = {key, id * UINT64_C(2) + in_tick};
    return &rp_map_insert(rp_memory_of(world), &audience->counts,
                          rp_text_hash((const char *)parts, sizeof parts))
                ->number;
}

static void tell(rp_world *world, rp_audience *audience, handed which, rp_cue cue) {
    const rp_cue_listener *listener = &audience->listener;
    cue.type = world->game->components[which.id].descriptor;
    cue.key = which.key;
    cue.occurrence = which.occurrence;
    listener->receive(listener->context, world, &cue);
}

// Numbers the waiting cues into `fresh`, and counts those of the last run too.
static bool count_cues(rp_world *world, rp_audience *audience, const handed *old,
                       size_t old_count) {
    const rp_allocator *memory = rp_memory_of(world);
    size_t count = 0;
    RP_EACH_COMMAND (command, &world->cues, 0)
        count++;
    if (!begin_counts(world, audience, count + old_count) ||
        !rp_buffer_reserve(memory, &audience->fresh, count * sizeof(handed)))
        return false;
    for (size_t i = 0; i < old_count; i++)
        *counts_of(world, audience, old[i].id, old[i].key, true) += UINT64_C(1) << 32;
    RP_EACH_COMMAND (command, &world->cues, 0) {
        handed next = {.id = command->id};
        memcpy(&next.key, key_bytes(command), sizeof next.key);
        next.occurrence =
            (uint32_t)(*counts_of(world, audience, next.id, next.key, !command->argument))++;
        rp_buffer_append(memory, &audience->fresh, &next, sizeof next);
    }
    return true;
}

// Leaves in `fresh` only the cues of this tick.
static void tell_fresh(rp_world *world, rp_audience *audience, bool repeated) {
    rp_buffer *fresh = &audience->fresh;
    handed *next = (void *)fresh->bytes;
    uint64_t tick = world->state.tick.number;
    size_t taken = 0, kept = 0;
    RP_EACH_COMMAND (command, &world->cues, 0) {
        handed which = next[taken++];
        bool in_tick = !command->argument;
        if (in_tick)
            next[kept++] = which;
        if (which.occurrence >= *counts_of(world, audience, which.id, which.key, in_tick) >> 32)
            tell(world, audience, which,
                 (rp_cue){.value = rp_command_value(command),
                          .tick = tick - !in_tick,
                          .late = repeated && in_tick});
    }
    fresh->size = kept * sizeof *next;
}

// A tick that is older than the history must not take the place of one that is in it.
static void remember_fresh(rp_world *world, rp_audience *audience, past_tick *past) {
    const rp_buffer *fresh = &audience->fresh;
    if (past->number > world->state.tick.number)
        return;
    past->number = world->state.tick.number;
    past->cues.size = 0;
    if (!rp_buffer_append(rp_memory_of(world), &past->cues, fresh->bytes, fresh->size))
        rp_fall_short(world);
}

static void tell_all(rp_world *world, rp_audience *audience, const handed *old, size_t old_count,
                     bool late) {
    rp_seal seal = rp_seal_for_reading(world);
    rp_world *outer = rp_calling_world;
    rp_calling_world = world;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].occurrence >= (uint32_t)*counts_of(world, audience, old[i].id, old[i].key, true))
            tell(world, audience, old[i],
                 (rp_cue){.tick = world->state.tick.number, .cancelled = true});
    tell_fresh(world, audience, late);
    rp_calling_world = outer;
    rp_unseal_world(world, seal);
}

static void hand_over(rp_world *world, rp_audience *audience) {
    uint64_t tick = world->state.tick.number;
    past_tick *past = &audience->history[tick % audience->listener.history_ticks];
    const handed *old = (const void *)past->cues.bytes;
    size_t old_count = past->number == tick ? past->cues.size / sizeof *old : 0;
    audience->fresh.size = 0;
    if (!old_count && !world->cues.size) {
        remember_fresh(world, audience, past);
    } else if (count_cues(world, audience, old, old_count)) {
        tell_all(world, audience, old, old_count, past->number >= tick);
        remember_fresh(world, audience, past);
    } else {
        rp_fall_short(world);
    }
}

void rp_hand_over_cues(rp_world *world) {
    for (rp_audience *audience = world->audience; audience; audience = audience->next)
        hand_over(world, audience);
    world->cues.size = 0;
}

void rp_forget_later_cues(rp_world *world) {
    for (rp_audience *audience = world->audience; audience; audience = audience->next)
        for (uint32_t i = 0; i < audience->listener.history_ticks; i++)
            if (audience->history[i].number > world->state.tick.number)
                audience->history[i].number = audience->history[i].cues.size = 0;
}

void rp_cancel_later_cues(rp_world *world) {
    rp_seal seal = rp_seal_for_reading(world);
    rp_world *outer = rp_calling_world;
    rp_calling_world = world;
    for (rp_audience *audience = world->audience; audience; audience = audience->next) {
        uint64_t present = world->state.tick.number, ticks = audience->listener.history_ticks;
        for (uint64_t tick = present + 1; tick <= present + ticks; tick++) {
            const past_tick *past = &audience->history[tick % ticks];
            const handed *old = (const void *)past->cues.bytes;
            for (size_t i = 0; past->number > present && i < past->cues.size / sizeof *old; i++)
                tell(world, audience, old[i], (rp_cue){.tick = past->number, .cancelled = true});
        }
    }
    rp_calling_world = outer;
    rp_unseal_world(world, seal);
    rp_forget_later_cues(world);
}
