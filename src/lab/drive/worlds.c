// The requests that treat a world as a value: snapshot, restore, fork, release and diff.
#include "lab/drive/drive.h"

#include <reprise/diff.h>
#include <reprise/snapshot.h>

#include "world/world.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_DIFFERENCES = 100, MAX_DIFFERENCES = 100000 };

typedef struct entry {
    int64_t number;
    void *thing;
} entry;

static entry *entries_of(const rp_shelf *shelf) {
    return (entry *)(void *)shelf->entries.bytes;
}

static size_t count_of(const rp_shelf *shelf) {
    return shelf->entries.size / sizeof(entry);
}

static int compare_numbers(const void *first, const void *second) {
    int64_t a = ((const entry *)first)->number, b = ((const entry *)second)->number;
    return (a > b) - (a < b);
}

static entry *find(rp_request *request, const rp_shelf *shelf, const char *member) {
    entry wanted = {rp_request_number(request, member, 0), NULL};
    entry *found = count_of(shelf) ? bsearch(&wanted, entries_of(shelf), count_of(shelf),
                                             sizeof wanted, compare_numbers)
                                   : NULL;
    if (!found)
        rp_request_refuse(
            request, RP_CODE_NOT_FOUND, rp_request_member(request, member),
            "there is no %s %" PRId64 "%s", shelf == &request->drive->forks ? "world" : "snapshot",
            wanted.number,
            wanted.number && wanted.number <= shelf->last_number ? "; it has been released" : "");
    return found;
}

static bool make_room(rp_request *request, rp_shelf *shelf) {
    bool reserved = rp_buffer_reserve(request->drive->allocator, &shelf->entries, sizeof(entry));
    return rp_request_check(request, reserved ? RP_OK : RP_OUT_OF_MEMORY);
}

static void shelve(rp_request *request, rp_shelf *shelf, const char *key, void *thing) {
    entries_of(shelf)[count_of(shelf)] = (entry){++shelf->last_number, thing};
    shelf->entries.size += sizeof(entry);
    rp_answer_number(request->answer, key, (uint64_t)shelf->last_number);
}

static void *take_off(rp_shelf *shelf, entry *taken) {
    void *thing = taken->thing;
    shelf->entries.size -= sizeof(entry);
    memmove(taken, taken + 1,
            (size_t)(entries_of(shelf) + count_of(shelf) - taken) * sizeof *taken);
    return thing;
}

rp_world *rp_request_world(rp_request *request, const char *member) {
    if (!rp_request_number(request, member, 0))
        return request->drive->world;
    const entry *found = find(request, &request->drive->forks, member);
    return found ? found->thing : NULL;
}

void rp_drive_clear_shelves(rp_drive *drive) {
    for (size_t i = 0; i < count_of(&drive->snapshots); i++)
        rp_snapshot_release(entries_of(&drive->snapshots)[i].thing);
    for (size_t i = 0; i < count_of(&drive->forks); i++)
        rp_world_destroy(entries_of(&drive->forks)[i].thing);
    rp_buffer_release(drive->allocator, &drive->snapshots.entries);
    rp_buffer_release(drive->allocator, &drive->forks.entries);
}

static void run_snapshot(rp_request *request) {
    rp_shelf *shelf = &request->drive->snapshots;
    rp_snapshot *snapshot = make_room(request, shelf) ? rp_world_snapshot(request->world) : NULL;
    if (rp_request_check(request, snapshot ? RP_OK : RP_OUT_OF_MEMORY))
        shelve(request, shelf, "snapshot", snapshot);
}

static void run_restore(rp_request *request) {
    const entry *found = find(request, &request->drive->snapshots, "snapshot");
    if (!found)
        return;
    rp_status status = rp_world_restore(request->world, found->thing);
    // A subsystem that fails to start does so in the restored world.
    if (status == RP_FAULT || rp_request_check(request, status))
        rp_answer_status(request);
}

// rp_world_fork in its parts, since it gives no status to tell a lack of memory from a fault by.
static void run_fork(rp_request *request) {
    rp_drive *drive = request->drive;
    rp_world *world = request->world;
    rp_snapshot *snapshot = make_room(request, &drive->forks) ? rp_world_snapshot(world) : NULL;
    rp_error error = {.status = RP_OUT_OF_MEMORY};
    rp_world *fork = snapshot ? rp_world_create(world->game, &world->options, &error) : NULL;
    rp_status status = fork ? rp_world_restore(fork, snapshot) : error.status;
    rp_snapshot_release(snapshot);
    if (fork && !status)
        status = rp_drive_listen(drive, fork);
    if (fork && !status) {
        memcpy(fork->fault_report, world->fault_report, sizeof fork->fault_report);
        shelve(request, &drive->forks, "world", fork);
        return;
    }
    rp_request_check(request, rp_world_fail(world, status, "cannot fork: %s",
                                            fork ? rp_world_error(fork) : error.message));
    rp_world_destroy(fork);
}

static void run_release(rp_request *request) {
    rp_drive *drive = request->drive;
    const rp_json *which = rp_request_either(request, "snapshot", "world");
    if (!which)
        return;
    bool is_snapshot = strcmp(which->key, "snapshot") == 0;
    if (!is_snapshot && request->world == drive->world) {
        rp_request_refuse(request, RP_CODE_NOT_ALLOWED, which,
                          "world 0 cannot be released; only a fork can");
        return;
    }
    rp_shelf *shelf = is_snapshot ? &drive->snapshots : &drive->forks;
    entry *found = find(request, shelf, which->key);
    if (found && is_snapshot)
        rp_snapshot_release(take_off(shelf, found));
    else if (found)
        rp_world_destroy(take_off(shelf, found));
}

static void write_difference(rp_json_writer *json, const rp_difference *difference) {
    rp_json_open(json, '{', true);
    rp_json_add_string(json, "subject", rp_subject_name(difference->subject));
    rp_answer_number(json, "index", difference->index);
    rp_json_add_string(json, "actor", *difference->actor ? difference->actor : NULL);
    rp_json_add_string(json, "component", *difference->component ? difference->component : NULL);
    rp_json_add_string(json, "field", *difference->field ? difference->field : NULL);
    rp_json_add_open(json, "values", '[');
    rp_json_put_string(json, difference->values[0]);
    rp_json_put_string(json, difference->values[1]);
    rp_json_close(json, ']');
    rp_json_close(json, '}');
}

static void write_diff(rp_request *request, rp_world *other) {
    size_t limit = (size_t)rp_request_number(request, "limit", DEFAULT_DIFFERENCES);
    size_t size_bytes = (limit + 1) * sizeof(rp_difference);
    rp_diff_options options = {rp_allocate(request->drive->allocator, size_bytes), limit,
                               rp_request_flag(request, "include_unhashed")};
    uint64_t count = 0;
    if (!options.differences) {
        rp_request_check(request, RP_OUT_OF_MEMORY);
    } else if (rp_request_check(request, rp_world_diff(request->world, other, &options, &count))) {
        rp_json_add_open(request->answer, "differences", '[');
        for (size_t i = 0; i < limit && i < count; i++)
            write_difference(request->answer, &options.differences[i]);
        rp_json_close(request->answer, ']');
        rp_answer_number(request->answer, "count", count);
    }
    rp_release(request->drive->allocator, options.differences, size_bytes);
}

static void run_diff(rp_request *request) {
    const rp_json *which = rp_request_either(request, "snapshot", "other_world");
    if (which && strcmp(which->key, "other_world") == 0) {
        rp_world *other = rp_request_world(request, which->key);
        if (other)
            write_diff(request, other);
        return;
    }
    const entry *found = which ? find(request, &request->drive->snapshots, which->key) : NULL;
    if (!found)
        return;
    rp_world *past = rp_world_create_inert(request->world);
    if (rp_request_check(request, past ? rp_world_restore(past, found->thing) : RP_OUT_OF_MEMORY))
        write_diff(request, past);
    rp_world_destroy(past);
}

const rp_request_type rp_snapshot_request = {"snapshot", run_snapshot, NULL};

const rp_request_type rp_restore_request = {
    "restore", run_restore,
    (const rp_member[]){{"snapshot", RP_MEMBER_NUMBER, .required = true}, {0}}};

const rp_request_type rp_fork_request = {"fork", run_fork, NULL};

const rp_request_type rp_release_request = {
    "release", run_release, (const rp_member[]){{"snapshot", .kind = RP_MEMBER_NUMBER}, {0}}};

const rp_request_type rp_diff_request = {
    "diff", run_diff,
    (const rp_member[]){{"snapshot", .kind = RP_MEMBER_NUMBER},
                        {"other_world", .kind = RP_MEMBER_NUMBER},
                        {"include_unhashed", .kind = RP_MEMBER_FLAG},
                        {"limit", RP_MEMBER_NUMBER, .most = MAX_DIFFERENCES},
                        {0}}};
