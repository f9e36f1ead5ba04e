// Recording. The file grows by whole chunks, and nothing is written after a write that
// failed, so whatever is on the disk is a replay up to its last complete tick. A tick's plan goes
// out before it runs and its hash after, so a tick that crashes can be played too.
// After a seek the file is cut back, to the end of a chunk, only when the next tick runs.
#include "content/replay/replay.h"

#include <reprise/snapshot.h>

#include "archive/archive.h"
#include "archive/sections.h"
#include "base/message.h"
#include "content/compression.h"
#include "content/replay/file.h"
#include "world/calls.h"

#include <inttypes.h>

// Work is counted in bytes of blocks written, and not by the clock, so that one run always gives
// one file. A keyframe is due when the work since the last is so many times its size.
enum { WORK_PER_KEYFRAME_BYTE = 512, TICK_WORK = 4096, KEYFRAME_OVERHEAD_BYTES = 8192 };

typedef struct recording {
    rp_recorder recorder;
    rp_os_output output;
    rp_error failure;
    rp_record_mark now;
    rp_record_mark sought; // Where the world is, while it is `astray` from the end of the file.
    bool astray;
    bool closed; // A failure has ended the output.
    bool uncompressed;
    uint64_t keyframe_ticks;
    bool planned;        // A plan has been written,
    bool planned_intake; // and the last had an intake, which is `last_intake`.
    int64_t last_duration;
    rp_buffer intake, last_intake;
    rp_buffer path, body, chunk;
} recording;

static recording *recording_of(const rp_world *world) {
    return (recording *)(void *)world->recorder;
}

static bool expect_memory(recording *record, bool enough) {
    if (!enough && !record->failure.status)
        rp_error_set(&record->failure, RP_OUT_OF_MEMORY, "%.800s: out of memory",
                     record->path.bytes);
    return !record->failure.status;
}

static rp_writer begin_chunk(const rp_world *world, recording *record) {
    record->body.size = 0;
    return (rp_writer){rp_memory_of(world), &record->body, false};
}

// Sends the chunk, after whatever is waiting in `record->chunk`, in one write.
static void end_chunk(recording *record, rp_chunk_kind kind, const rp_writer *body) {
    rp_writer out = {body->allocator, &record->chunk, body->failed};
    rp_replay_write_chunk(&out, &record->now.chain, kind, body->buffer);
    if (expect_memory(record, !out.failed) &&
        !rp_os_output_write(&record->output, record->chunk.bytes, record->chunk.size))
        rp_os_output_status(&record->output, &record->failure);
    record->now.size_bytes += record->chunk.size;
    record->chunk.size = 0;
}

static void write_start(rp_world *world, recording *record) {
    rp_writer header = {rp_memory_of(world), &record->chunk, false};
    rp_writer out = begin_chunk(world, record);
    rp_replay_write_header(&header, &record->now.chain);
    out.failed = header.failed;
    rp_write_number(&out, world->state.tick.number);
    rp_write_word(&out, rp_world_hash(world));
    record->now.stopped = world->state.stopped;
    rp_write_number(&out, world->options.fault_policy == RP_FAULT_DISABLES);
    rp_write_number(&out, world->options.max_actors);
    rp_catalogue_write(&out, world->game);
    end_chunk(record, RP_CHUNK_START, &out);
}

static void write_keyframe(rp_world *world, recording *record) {
    const rp_allocator *memory = rp_memory_of(world);
    rp_buffer archive = {0};
    rp_writer out = begin_chunk(world, record);
    out.failed = rp_archive_write(world, &archive) != RP_OK;
    rp_write_number(&out, record->uncompressed ? 0 : archive.size);
    if (record->uncompressed)
        rp_write_bytes(&out, archive.bytes, archive.size);
    else
        out.failed = out.failed || !rp_compress(memory, archive.bytes, archive.size, out.buffer);
    end_chunk(record, RP_CHUNK_KEYFRAME, &out);
    record->now.last_keyframe = world->state.tick.number;
    record->now.work = 0;
    record->now.work_due =
        ((uint64_t)archive.size + KEYFRAME_OVERHEAD_BYTES) * WORK_PER_KEYFRAME_BYTE;
    rp_buffer_release(memory, &archive);
    rp_buffer_release(memory, &record->body);
    rp_buffer_release(memory, &record->chunk);
}

static void report_failure(rp_world *world, const recording *record) {
    if (record->failure.status)
        rp_world_log(world, RP_LOG_ERROR, "tick %" PRIu64 ": the recording has stopped: %s",
                     world->state.tick.number, record->failure.message);
}

static bool pack_intake(rp_world *world, recording *record) {
    record->intake.size = 0;
    if (!world->intake.size)
        return true;
    rp_packer packer;
    rp_packer_begin(&packer, world, &record->intake);
    rp_write_commands(&packer, &world->intake);
    return expect_memory(record, rp_packer_end(&packer));
}

static uint32_t plan_flags(const recording *record, int64_t duration) {
    const rp_buffer *intake = &record->intake;
    uint32_t flags = duration != record->last_duration ? RP_PLAN_DURATION : 0;
    if (!intake->size)
        return flags;
    bool same = intake->size == record->last_intake.size && intake->size <= RP_MAX_REPEATED_BYTES &&
                !memcmp(intake->bytes, record->last_intake.bytes, intake->size);
    return flags | (same ? RP_PLAN_SAME_INTAKE : RP_PLAN_INTAKE);
}

// Writes nothing if the last plan holds for this tick too.
static void write_plan(rp_world *world, recording *record, int64_t duration) {
    uint32_t flags = plan_flags(record, duration);
    if (record->planned && flags == (record->planned_intake ? RP_PLAN_SAME_INTAKE : 0))
        return;
    record->planned = true;
    record->planned_intake = record->intake.size != 0;
    record->last_duration = duration;
    rp_writer out = begin_chunk(world, record);
    rp_write_number(&out, flags);
    if (flags & RP_PLAN_DURATION)
        rp_write_number(&out, (uint64_t)duration);
    if (flags & RP_PLAN_INTAKE) {
        rp_buffer written = record->intake;
        rp_write_bytes(&out, written.bytes, written.size);
        record->intake = record->last_intake;
        record->last_intake = written;
    }
    end_chunk(record, RP_CHUNK_PLAN, &out);
}

// The path keeps its old contents until the start is whole.
static bool open_file(rp_world *world, recording *record) {
    if (rp_os_output_begin(&record->output, record->path.bytes, &record->failure))
        return false;
    record->now = (rp_record_mark){.edition = ++world->editions};
    write_start(world, record);
    if (!record->failure.status)
        write_keyframe(world, record);
    if (!record->failure.status)
        return !rp_os_output_publish(&record->output, &record->failure);
    rp_os_output_abandon(&record->output);
    return false;
}

static rp_record_mark mark_of(const rp_world *world) {
    const recording *record = recording_of(world);
    return record->astray ? record->sought : record->now;
}

static void rewind_to(rp_world *world, const rp_record_mark *mark) {
    recording *record = recording_of(world);
    record->sought = *mark;
    record->astray =
        mark->edition != record->now.edition || mark->size_bytes != record->now.size_bytes;
}

// If the file does not have the tick that the world is at, a new one takes its place.
static void cut_back(rp_world *world, recording *record) {
    bool has_tick = record->sought.edition == record->now.edition;
    record->astray = record->planned = false;
    record->last_duration = -1;
    record->last_intake.size = 0;
    if (!rp_os_output_cut(&record->output, (has_tick ? record->sought : record->now).size_bytes)) {
        rp_os_output_status(&record->output, &record->failure);
    } else if (has_tick) {
        record->now = record->sought;
    } else {
        record->closed =
            rp_os_output_commit(&record->output, &record->failure) || !open_file(world, record);
    }
}

static void before_tick(rp_world *world, int64_t duration) {
    recording *record = recording_of(world);
    if (record->failure.status)
        return;
    if (record->astray)
        cut_back(world, record);
    if (!record->failure.status && pack_intake(world, record))
        write_plan(world, record, duration);
    report_failure(world, record);
}

static void write_tick(rp_world *world, recording *record) {
    rp_writer out = begin_chunk(world, record);
    rp_write_word(&out, rp_world_hash(world));
    record->now.stopped = world->state.stopped;
    end_chunk(record, RP_CHUNK_TICK, &out);
}

static void after_tick(rp_world *world) {
    recording *record = recording_of(world);
    if (record->failure.status)
        return;
    record->now.work += TICK_WORK + rp_unhashed_bytes(world);
    write_tick(world, record);
    bool due = record->keyframe_ticks
                   ? world->state.tick.number - record->now.last_keyframe >= record->keyframe_ticks
                   : record->now.work >= record->now.work_due;
    if (due && !record->failure.status)
        write_keyframe(world, record);
    report_failure(world, record);
}

// With a keyframe at the end, every tick that may come to differ has a state to be compared with.
// A world that was sought back cannot give that one, and the file keeps its later ticks without it.
static void write_end(rp_world *world, recording *record) {
    if (record->keyframe_ticks != UINT64_MAX && !record->astray &&
        record->now.last_keyframe != world->state.tick.number) {
        // What has been given since the last tick is in no recorded hash, nor is a bot's fault.
        size_t waiting = world->intake.size;
        bool stopped = world->state.stopped;
        world->intake.size = 0;
        world->state.stopped = record->now.stopped;
        write_keyframe(world, record);
        world->state.stopped = stopped;
        world->intake.size = waiting;
    }
    rp_writer out = begin_chunk(world, record);
    end_chunk(record, RP_CHUNK_END, &out);
}

static void release(const rp_allocator *memory, recording *record) {
    rp_buffer_release(memory, &record->intake);
    rp_buffer_release(memory, &record->last_intake);
    rp_buffer_release(memory, &record->path);
    rp_buffer_release(memory, &record->body);
    rp_buffer_release(memory, &record->chunk);
    rp_release(memory, record, sizeof *record);
}

static rp_status status_of(rp_world *world, const recording *record) {
    const rp_error *failure = &record->failure;
    return failure->status ? rp_world_fail(world, failure->status, "%s", failure->message) : RP_OK;
}

static rp_status finish(rp_world *world, bool logs) {
    recording *record = recording_of(world);
    bool sound = !record->failure.status;
    if (sound)
        write_end(world, record);
    if (!record->closed)
        rp_os_output_commit(&record->output, record->failure.status ? NULL : &record->failure);
    rp_set_recorder(world, NULL);
    if (sound && logs)
        report_failure(world, record);
    rp_status status = status_of(world, record);
    release(rp_memory_of(world), record);
    return status;
}

static void end_with_world(rp_world *world) {
    finish(world, true);
}

static rp_status begin(rp_world *world, const char *path, const rp_record_options *options,
                       bool uncompressed) {
    const rp_allocator *memory = rp_memory_of(world);
    rp_status status = rp_check_idle(world, "begin a recording");
    if (status)
        return status;
    if (world->in_session)
        return rp_world_fail(world, RP_NOT_ALLOWED,
                             "cannot record a world that is in a session, whose ticks may run "
                             "again; record that of rp_session_confirmed");
    if (world->recorder)
        return rp_world_fail(world, RP_NOT_ALLOWED, "the world is already being recorded, to %s",
                             recording_of(world)->path.bytes);
    if (!path)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "the replay's path is null");
    recording *record = rp_allocate(memory, sizeof *record);
    if (!record)
        return rp_out_of_memory(world);
    record->recorder = (rp_recorder){before_tick, after_tick, end_with_world, mark_of, rewind_to};
    record->keyframe_ticks = options ? options->keyframe_ticks : 0;
    record->uncompressed = uncompressed;
    if (!rp_buffer_print(memory, &record->path, "%s", path))
        status = rp_out_of_memory(world);
    else if (!open_file(world, record))
        status = status_of(world, record);
    if (status)
        release(memory, record);
    else
        rp_set_recorder(world, &record->recorder);
    return status;
}

rp_status rp_record_begin(rp_world *world, const char *path, const rp_record_options *options) {
    return begin(world, path, options, false);
}

rp_status rp_record_begin_uncompressed(rp_world *world, const char *path,
                                       const rp_record_options *options) {
    return begin(world, path, options, true);
}

rp_status rp_record_end(rp_world *world) {
    rp_status status = rp_check_idle(world, "end a recording");
    if (status)
        return status;
    return world->recorder ? finish(world, false)
                           : rp_world_fail(world, RP_NOT_ALLOWED, "there is no recording to end");
}

bool rp_recording(const rp_world *world) {
    return world->recorder != NULL;
}

rp_status rp_record_status(rp_world *world) {
    return world->recorder ? status_of(world, recording_of(world)) : RP_OK;
}
