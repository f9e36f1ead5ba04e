// One fresh process at a time is enough: if any save falls between the write of a static variable
// and a read of it, so does the latest one before that read.
#include "cli/check_fresh.h"

#include "archive/archive.h"
#include "archive/sections.h"
#include "cli/channel.h"
#include "cli/crash.h"
#include "cli/quiet.h"
#include "lab/check/checker.h"
#include "project/process.h"

#include <reprise/random.h>
#include <reprise/snapshot.h>

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

// Each of the first ticks gets a new process, and then one in so many does.
enum { EAGER_TICKS = 16, MEAN_TICKS = 4 };

// A process ends with this status to be replaced. Any other end closes the channel.
enum { EXIT_REPLACE = 75 };

// LOAD is followed by an archive, and SAVE is answered with one. STEP is answered with the hash.
enum { REQUEST_LOAD, REQUEST_STEP, REQUEST_SAVE, REQUEST_REPLACE };

// The tool's worlds use this too.
static const rp_allocator c_library;

static bool send_number(int channel, uint64_t number) {
    return rp_channel_transfer(channel, &number, sizeof number, true);
}

static bool receive_number(int channel, uint64_t *number) {
    return rp_channel_transfer(channel, number, sizeof *number, false);
}

static bool send_archive(int channel, const rp_buffer *archive) {
    return send_number(channel, archive->size) &&
           rp_channel_transfer(channel, archive->bytes, archive->size, true);
}

static bool receive_archive(int channel, rp_buffer *archive) {
    uint64_t size_bytes;
    archive->size = 0;
    return receive_number(channel, &size_bytes) && size_bytes &&
           rp_buffer_push(&c_library, archive, (size_t)size_bytes) &&
           rp_channel_transfer(channel, archive->bytes, archive->size, false);
}

// It runs no `suspend` or `resume`, which would disturb the world.
static bool write_archive(rp_world *world, rp_buffer *archive) {
    archive->size = 0;
    return rp_write_state(world, &(rp_extent){0}, archive);
}

// A load or a step that fails shows in the hash.
static bool answer(int channel, rp_world *world, rp_bot bot, uint64_t request, rp_buffer *archive) {
    if (request == REQUEST_SAVE)
        return write_archive(world, archive) && send_archive(channel, archive);
    if (request == REQUEST_LOAD) {
        if (!receive_archive(channel, archive))
            return false;
        rp_archive_read(world, archive->bytes, archive->size, &(rp_load_options){0});
        return true;
    }
    if (!rp_bot_run(world, bot))
        rp_world_step(world);
    return send_number(channel, rp_world_hash(world));
}

static _Noreturn void serve(int channel, rp_game *game, uint32_t tick_rate, rp_bot bot) {
    rp_world_options options = {.tick_rate = tick_rate};
    rp_world *world = NULL;
    rp_buffer archive = {0};
    uint64_t request;
    while (receive_number(channel, &request)) {
        if (request == REQUEST_REPLACE)
            _exit(EXIT_REPLACE);
        if (!world && !(world = rp_world_create(game, &options, NULL)))
            break;
        rp_crash_guard_note("in a new process that had loaded its save", rp_world_tick(world));
        if (!answer(channel, world, bot, request, &archive))
            break;
    }
    _exit(0);
}

static _Noreturn void supply_processes(int channel, rp_game *game, uint32_t tick_rate, rp_bot bot) {
    rp_set_quiet(NULL, true);
    for (;;) {
        pid_t process = fork();
        if (process == 0)
            serve(channel, game, tick_rate, bot);
        if (process < 0 || rp_process_exit_status(process) != EXIT_REPLACE)
            _exit(0);
    }
}

bool rp_fresh_open(rp_fresh *fresh, rp_game *game, uint32_t tick_rate, uint64_t seed, rp_bot bot) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    pid_t origin = rp_process_fork();
    if (origin == 0) {
        close(ends[0]);
        supply_processes(ends[1], game, tick_rate, bot);
    }
    close(ends[1]);
    if (origin < 0)
        close(ends[0]);
    else
        *fresh = (rp_fresh){.origin = origin, .channel = ends[0], .seed = seed};
    return origin > 0;
}

void rp_fresh_close(rp_fresh *fresh) {
    if (!fresh->origin)
        return;
    close(fresh->channel);
    rp_process_exit_status(fresh->origin);
    rp_buffer_release(&c_library, &fresh->archive);
    rp_world_destroy(fresh->holder);
}

static rp_status found(rp_fresh *fresh, const rp_world *world, rp_finding_kind kind) {
    snprintf(fresh->advice, sizeof fresh->advice,
             "A new process went on from a save of tick %" PRIu64 ", without what the game had put "
             "in static variables by then. Keep values in a component or a resource, and keep "
             "handles, not pointers.",
             fresh->saved_tick);
    fresh->finding.kind = kind;
    fresh->finding.advice = fresh->advice;
    fresh->finding.difference.tick = world->state.tick.number;
    return RP_CHECK_FAILED;
}

static rp_status found_crash(rp_fresh *fresh, const rp_world *world) {
    fresh->finding = (rp_finding){
        .difference = {.field = "(process)", .values = {"running", "crashed"}}, .count = 1};
    return found(fresh, world, RP_FINDING_SAVE);
}

static rp_status cannot_check(const rp_fresh *fresh, rp_world *world, rp_status status) {
    return rp_world_fail(world, status, "the check could not be made: %s",
                         rp_world_error(fresh->holder));
}

// Takes the process's answer, and names the field if that is not the world's hash.
static rp_status compare(rp_fresh *fresh, rp_world *world) {
    rp_buffer *archive = &fresh->archive;
    uint64_t hash;
    if (!receive_number(fresh->channel, &hash))
        return found_crash(fresh, world);
    if (hash == rp_world_hash(world))
        return RP_OK;
    if (!send_number(fresh->channel, REQUEST_SAVE) || !receive_archive(fresh->channel, archive))
        return found_crash(fresh, world);
    if (!(fresh->holder = rp_world_create_inert(world)))
        return rp_out_of_memory(world);
    rp_status status =
        rp_archive_read(fresh->holder, archive->bytes, archive->size, &(rp_load_options){0});
    if (status)
        return cannot_check(fresh, world, status);
    rp_finding *finding = &fresh->finding;
    rp_diff_options options = {.differences = &finding->difference, .capacity = 1};
    if ((status = rp_world_diff(world, fresh->holder, &options, &finding->count)))
        return status;
    if (!finding->count)
        rp_finding_of_hashes(finding, rp_world_hash(world), hash);
    return found(fresh, world, RP_FINDING_STATIC_VARIABLE);
}

// A process that has gone shows when its answer is due, so the sends need no check. It steps only
// after the checker has passed the tick, which keeps its crash out of the checker's report.
rp_status rp_fresh_begin_tick(rp_fresh *fresh, rp_world *world) {
    uint64_t step = fresh->steps++;
    uint64_t chance = rp_random(&(rp_tick){.seed = fresh->seed, .number = step}, 0, 0);
    if (step >= EAGER_TICKS && chance % MEAN_TICKS)
        return RP_OK;
    if (!write_archive(world, &fresh->archive))
        return rp_out_of_memory(world);
    fresh->saved_tick = world->state.tick.number;
    if (step)
        send_number(fresh->channel, REQUEST_REPLACE);
    send_number(fresh->channel, REQUEST_LOAD);
    send_archive(fresh->channel, &fresh->archive);
    return RP_OK;
}

rp_status rp_fresh_end_tick(rp_fresh *fresh, rp_world *world) {
    send_number(fresh->channel, REQUEST_STEP);
    return compare(fresh, world);
}
