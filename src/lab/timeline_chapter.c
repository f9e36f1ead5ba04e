// A world may reclaim a string between two snapshots, so each intake is kept with its own texts.
#include "lab/timeline_chapter.h"

#include "world/attendant.h"
#include "world/calls.h"
#include "world/snapshot.h"
#include "world/text.h"

// A tick, and the way to it from the one before.
typedef struct moment {
    rp_record_mark mark;
    int64_t duration;
    size_t intake_bytes;
    size_t end; // In `given`.
} moment;

static moment *moment_at(const rp_chapter *chapter, uint64_t tick) {
    return (moment *)(void *)chapter->moments.bytes + (tick - chapter->first);
}

rp_record_mark *rp_chapter_mark(const rp_chapter *chapter, uint64_t tick) {
    return &moment_at(chapter, tick)->mark;
}

rp_chapter rp_chapter_plan(rp_world *world, const rp_chapter *earlier) {
    size_t strings = world->strings.size_bytes;
    rp_chapter plan = {.first = world->state.tick.number,
                       .last = world->state.tick.number,
                       .whole_bytes = rp_weigh_snapshot(world, NULL) + strings,
                       .string_generation = world->string_generation,
                       .string_bytes = strings};
    if (earlier && earlier->string_generation == plan.string_generation &&
        earlier->string_bytes <= strings)
        strings -= earlier->string_bytes;
    plan.added_bytes =
        earlier ? rp_weigh_snapshot(world, earlier->snapshot) + strings : plan.whole_bytes;
    return plan;
}

rp_chapter *rp_chapter_create(rp_world *world, const rp_chapter *plan) {
    const rp_allocator *memory = rp_memory_of(world);
    rp_chapter *chapter = rp_allocate(memory, sizeof *chapter);
    if (!chapter)
        return NULL;
    *chapter = *plan;
    size_t waiting = world->intake.size;
    world->intake.size = 0;
    chapter->snapshot = rp_world_snapshot(world);
    world->intake.size = waiting;
    if (chapter->snapshot &&
        rp_buffer_append(memory, &chapter->moments, &(moment){.end = 0}, sizeof(moment)))
        return chapter;
    rp_chapter_destroy(memory, chapter);
    return NULL;
}

void rp_chapter_destroy(const rp_allocator *memory, rp_chapter *chapter) {
    rp_snapshot_release(chapter->snapshot);
    rp_buffer_release(memory, &chapter->moments);
    rp_buffer_release(memory, &chapter->given);
    rp_release(memory, chapter, sizeof *chapter);
}

size_t rp_chapter_log_bytes(const rp_chapter *chapter) {
    return sizeof *chapter + chapter->moments.capacity + chapter->given.capacity;
}

typedef struct text_keeper {
    rp_string_walk walk;
    rp_buffer *given;
} text_keeper;

static void keep_text(rp_string_walk *walk, uint64_t hash) {
    const rp_allocator *memory = rp_memory_of(walk->world);
    rp_buffer *given = ((text_keeper *)walk)->given;
    const rp_text *text = rp_strings_find(&walk->world->strings, hash);
    if (text)
        walk->failed |= !rp_buffer_append(memory, given, &text->length, sizeof text->length) ||
                        !rp_buffer_append(memory, given, text->bytes, text->length);
}

bool rp_chapter_extend(rp_chapter *chapter, rp_world *world, int64_t duration) {
    const rp_allocator *memory = rp_memory_of(world);
    const rp_buffer *intake = &world->intake;
    text_keeper keeper = {{.world = world, .meet = keep_text}, &chapter->given};
    if (intake->size && !rp_buffer_append(memory, &chapter->given, intake->bytes, intake->size))
        return false;
    rp_walk_queue(&keeper.walk, intake);
    moment next = {.duration = duration, .intake_bytes = intake->size, .end = chapter->given.size};
    return !keeper.walk.failed && rp_buffer_append(memory, &chapter->moments, &next, sizeof next);
}

void rp_chapter_cut(rp_chapter *chapter, uint64_t tick) {
    chapter->last = tick;
    chapter->moments.size = (size_t)(tick - chapter->first + 1) * sizeof(moment);
    chapter->given.size = moment_at(chapter, tick)->end;
}

static rp_status give(const rp_chapter *chapter, rp_world *world, const moment *next) {
    const char *given = chapter->given.bytes;
    size_t start = next[-1].end, length;
    rp_status status = RP_OK;
    world->intake.size = 0;
    if (next->intake_bytes &&
        !rp_buffer_append(rp_memory_of(world), &world->intake, given + start, next->intake_bytes))
        return rp_out_of_memory(world);
    for (size_t at = start + next->intake_bytes; !status && at < next->end; at += length) {
        rp_string string;
        memcpy(&length, given + at, sizeof length);
        at += sizeof length;
        status = rp_intern_bytes(world, given + at, length, &string);
    }
    return status;
}

rp_status rp_chapter_run(const rp_chapter *chapter, rp_world *world, uint64_t tick) {
    rp_status status = RP_OK;
    while (!status && world->state.tick.number < tick) {
        const moment *next = moment_at(chapter, world->state.tick.number + 1);
        if (!(status = give(chapter, world, next)))
            status = rp_step_unheld(world, next->duration);
    }
    world->intake.size = 0;
    return status == RP_FAULT && world->state.tick.number == tick ? RP_OK : status;
}
