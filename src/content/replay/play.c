// Playing a replay into a world. The world's own tick says where it is, so one replay can serve
// several worlds, and a world can be restored or forked between two steps.
#include "content/replay/replay.h"

#include <reprise/snapshot.h>

#include "archive/archive.h"
#include "archive/sections.h"
#include "content/compression.h"
#include "world/attendant.h"
#include "world/calls.h"

#include <inttypes.h>

static rp_reader reader_of(rp_replay_span span, rp_error *flaw) {
    flaw->status = RP_OK;
    return (rp_reader){span.bytes, span.bytes + span.size, flaw};
}

static rp_status fail_at(const rp_replay *replay, rp_world *world, uint64_t tick,
                         const rp_error *flaw) {
    return rp_world_fail(world, flaw->status, "%s: tick %" PRIu64 ": %s", replay->options.load.name,
                         tick, flaw->message);
}

// Appends to the world's intake. After a failure some of it may be there.
static bool read_intake(rp_replay *replay, rp_world *world, uint64_t tick, rp_error *flaw) {
    rp_replay_span intake = rp_replay_tick_at(replay, tick)->intake;
    if (!intake.size)
        return true;
    rp_reader in = reader_of(intake, flaw);
    rp_unpacker unpacker;
    return rp_unpacker_begin(&unpacker, &in, world, &replay->catalogue) && rp_read_end(&in) &&
           rp_read_commands(&unpacker, true, &world->intake) && rp_read_end(&unpacker.in);
}

// Reads every tick's intake once, so that a flaw or a loss is known before any tick has run.
static rp_status vet(rp_replay *replay, rp_world *world) {
    rp_losses losses = {world, replay->options.load.name, &replay->options.load, replay->losses};
    if (replay->vetted)
        return rp_judge_losses(&losses);
    rp_world *inert = rp_world_create_inert(world);
    if (!inert)
        return rp_out_of_memory(world);
    rp_error flaw;
    uint64_t tick = replay->info.first_tick + 1;
    uint64_t last = replay->info.last_tick + replay->info.has_unfinished_tick;
    for (; tick <= last && read_intake(replay, inert, tick, &flaw); tick++)
        inert->intake.size = 0;
    rp_world_destroy(inert);
    if (tick <= last)
        return fail_at(replay, world, tick, &flaw);
    rp_catalogue_report(&replay->catalogue, &losses);
    replay->losses = losses.count;
    replay->vetted = true;
    return rp_judge_losses(&losses);
}

static rp_status check_game(const rp_replay *replay, rp_world *world) {
    if (replay && replay->game == world->game)
        return RP_OK;
    return rp_world_fail(world, RP_INVALID_ARGUMENT, "cannot play: %s",
                         replay ? "the replay was opened for another game" : "there is no replay");
}

static rp_status prepare(rp_replay *replay, rp_world *world, uint64_t tick, uint64_t lowest) {
    rp_status status = check_game(replay, world);
    if (status)
        return status;
    const rp_replay_info *info = &replay->info;
    if (tick < info->first_tick + lowest || tick > info->last_tick)
        return rp_world_fail(world, RP_OUT_OF_BOUNDS,
                             "%s: cannot %s tick %" PRIu64 ": it starts after tick %" PRIu64
                             " and ends after tick %" PRIu64,
                             replay->options.load.name, lowest ? "play" : "seek to", tick,
                             info->first_tick, info->last_tick);
    return vet(replay, world);
}

static rp_status diverge(const rp_replay *replay, rp_world *world, uint64_t tick, uint64_t hash) {
    return rp_world_fail(world, RP_DIVERGED,
                         "%s: tick %" PRIu64 " differs: the hash is %016" PRIx64 ", and %016" PRIx64
                         " was recorded",
                         replay->options.load.name, tick, hash, rp_replay_hash(replay, tick));
}

// Both the duration and the world's own bound come from the file.
static rp_status check_duration(const rp_replay *replay, rp_world *world, int64_t duration) {
    const rp_state *state = &world->state;
    uint32_t limit = replay->options.max_fixed_steps;
    uint64_t due =
        ((uint64_t)state->time_owed + (uint64_t)duration) / (uint64_t)state->fixed_duration;
    if (due <= limit || state->max_fixed_steps <= limit)
        return RP_OK;
    return rp_world_fail(world, RP_OVER_LIMIT,
                         "%s: tick %" PRIu64 " asks for more than the limit of %u fixed steps",
                         replay->options.load.name, state->tick.number + 1, (unsigned)limit);
}

static rp_status replace_intake(rp_replay *replay, rp_world *world, uint64_t tick) {
    rp_buffer *intake = &world->intake;
    size_t waiting = intake->size;
    rp_error flaw;
    if (!read_intake(replay, world, tick, &flaw)) {
        intake->size = waiting;
        return fail_at(replay, world, tick, &flaw);
    }
    intake->size -= waiting;
    if (waiting)
        memmove(intake->bytes, intake->bytes + waiting, intake->size);
    return RP_OK;
}

static rp_status play_tick(rp_replay *replay, rp_world *world, uint64_t tick) {
    if (world->state.stopped)
        return rp_report_stop(world);
    int64_t duration = rp_replay_tick_at(replay, tick)->duration;
    rp_status status = check_duration(replay, world, duration);
    if (status || (status = replace_intake(replay, world, tick)))
        return status;
    return rp_step_unheld(world, duration);
}

static rp_status play_and_compare(rp_replay *replay, rp_world *world) {
    uint64_t tick = world->state.tick.number + 1;
    rp_status status = prepare(replay, world, tick, 1);
    if (status)
        return status;
    status = play_tick(replay, world, tick);
    if (status && (status != RP_FAULT || world->state.tick.number != tick))
        return status;
    uint64_t hash = rp_world_hash(world);
    return hash == rp_replay_hash(replay, tick) ? status : diverge(replay, world, tick, hash);
}

// An attendant may seek before it answers, so it is asked before the world's tick is read.
rp_status rp_replay_step(rp_replay *replay, rp_world *world) {
    rp_status status = rp_check_idle(world, "play a replay");
    return status || rp_hold_step(world) ? status : play_and_compare(replay, world);
}

rp_status rp_replay_step_unfinished(rp_replay *replay, rp_world *world) {
    rp_status status = rp_check_idle(world, "play a replay");
    if (status || rp_hold_step(world) || (status = check_game(replay, world)))
        return status;
    const char *name = replay->options.load.name;
    uint64_t last = replay->info.last_tick;
    if (!replay->info.has_unfinished_tick)
        return rp_world_fail(world, RP_OUT_OF_BOUNDS, "%s: it has no unfinished tick", name);
    if (world->state.tick.number != last)
        return rp_world_fail(world, RP_OUT_OF_BOUNDS,
                             "%s: its unfinished tick follows tick %" PRIu64
                             ", and the world is at tick %" PRIu64,
                             name, last, world->state.tick.number);
    status = vet(replay, world);
    return status ? status : play_tick(replay, world, last + 1);
}

static bool unpack_keyframe(rp_reader *in, const rp_allocator *memory, uint64_t max_bytes,
                            rp_buffer *room) {
    uint64_t size_bytes = rp_read_number(in, UINT64_MAX);
    if (!size_bytes)
        return rp_reader_ok(in);
    if (size_bytes > max_bytes)
        return rp_reader_fail(in, RP_OVER_LIMIT,
                              "its keyframe is too large: %" PRIu64
                              " bytes once decompressed, and the limit is %" PRIu64,
                              size_bytes, max_bytes);
    rp_status status =
        rp_decompress(memory, in->next, (size_t)(in->end - in->next), size_bytes, room);
    if (status == RP_OUT_OF_MEMORY)
        return rp_reader_out_of_memory(in);
    if (!rp_reader_expect(in, !status, "a keyframe does not decompress as it says"))
        return false;
    in->next = room->bytes;
    in->end = room->bytes + room->size;
    return true;
}

static rp_status load_keyframe(const rp_replay *replay, rp_world *world, size_t index) {
    const rp_replay_span *keyframes = (const void *)replay->keyframes.bytes;
    const rp_load_options *options = &replay->options.load;
    uint64_t tick = replay->info.keyframes[index];
    rp_error flaw;
    rp_reader in = reader_of(keyframes[index], &flaw);
    rp_buffer room = {0};
    rp_status status = RP_OK;
    if (unpack_keyframe(&in, rp_memory_of(world), options->max_bytes, &room))
        status = rp_archive_read(world, in.next, (size_t)(in.end - in.next), options);
    rp_buffer_release(rp_memory_of(world), &room);
    if (status ||
        rp_reader_expect(&in, world->state.tick.number == tick, "a keyframe is of another tick"))
        return status;
    return fail_at(replay, world, tick, &flaw);
}

static size_t keyframe_for(const rp_replay_info *info, uint64_t tick) {
    size_t low = 0, high = info->keyframe_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(info->keyframes[middle] <= tick ? &low : &high) = middle;
    }
    return low;
}

rp_status rp_replay_seek(rp_replay *replay, rp_world *world, uint64_t tick) {
    rp_status status = rp_check_changeable(world, "seek in a replay");
    if (status || (status = prepare(replay, world, tick, 0)) ||
        (status = load_keyframe(replay, world, keyframe_for(&replay->info, tick))))
        return status;
    // These stay at the first tick that differs.
    uint64_t checked = world->state.tick.number, hash = rp_world_hash(world);
    bool same = hash == rp_replay_hash(replay, checked);
    while (world->state.tick.number < tick) {
        if (world->state.stopped)
            return rp_report_stop(world);
        status = play_and_compare(replay, world);
        if (status && status != RP_DIVERGED && status != RP_FAULT)
            return status;
        if (same && status == RP_DIVERGED) {
            same = false;
            checked = world->state.tick.number;
            hash = rp_world_hash(world);
        }
    }
    return same ? RP_OK : diverge(replay, world, checked, hash);
}
