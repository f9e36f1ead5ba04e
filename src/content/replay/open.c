// Opening a replay: one pass over its chunks that builds an index. Ticks and keyframes are counted
// and never claimed, so the index is in proportion to the file.
#include "content/replay/replay.h"

#include "base/message.h"
#include "base/os.h"
#include "content/replay/file.h"
#include "world/slots.h"

#include <inttypes.h>

enum { DEFAULT_MAX_FIXED_STEPS = 1024 };

typedef struct opening {
    rp_replay *replay;
    rp_replay_tick plan;   // The next tick, but for its hash,
    bool planned;          // if this is set.
    bool begun;            // The last chunk was a plan, so its tick comes next.
    rp_replay_span intake; // The last that was written out.
} opening;

static bool append(rp_replay *replay, rp_reader *in, rp_buffer *list, const void *item,
                   size_t size_bytes) {
    return rp_reader_ok(in) &&
           (rp_buffer_append(&replay->options.allocator, list, item, size_bytes) ||
            rp_reader_out_of_memory(in));
}

static rp_replay_span take_rest(rp_reader *in) {
    rp_replay_span rest = {in->next, (size_t)(in->end - in->next)};
    in->next = in->end;
    return rest;
}

static bool read_start(rp_replay *replay, rp_reader *in) {
    rp_replay_info *info = &replay->info;
    info->first_tick = info->last_tick = rp_read_number(in, RP_MAX_TICK);
    rp_replay_tick start = {.hash = rp_read_word(in)};
    info->fault_policy = rp_read_number(in, 1) ? RP_FAULT_DISABLES : RP_FAULT_STOPS;
    info->max_actors = (uint32_t)rp_read_number(in, RP_MAX_ACTORS);
    return rp_catalogue_read(in, replay->game, &replay->options.allocator, &replay->catalogue) &&
           append(replay, in, &replay->ticks, &start, sizeof start);
}

static bool read_plan(opening *from, rp_reader *in) {
    uint64_t flags = rp_read_number(in, RP_PLAN_DURATION | RP_PLAN_SAME_INTAKE);
    if (flags & RP_PLAN_DURATION)
        from->plan.duration = (int64_t)rp_read_number(in, INT64_MAX);
    if (flags & RP_PLAN_INTAKE)
        from->intake = take_rest(in);
    from->planned = true;
    from->plan.intake = (rp_replay_span){0};
    if (!(flags & (RP_PLAN_INTAKE | RP_PLAN_SAME_INTAKE)))
        return true;
    from->plan.intake = from->intake;
    size_t size_bytes = from->intake.size;
    return rp_reader_expect(
        in, size_bytes && ((flags & RP_PLAN_INTAKE) || size_bytes <= RP_MAX_REPEATED_BYTES),
        "a tick lacks its input");
}

static bool read_tick(opening *from, rp_reader *in) {
    rp_replay *replay = from->replay;
    rp_replay_tick tick = from->plan;
    tick.hash = rp_read_word(in);
    if (!rp_reader_expect(in, from->planned, "a tick lacks its time step and input") ||
        !rp_reader_expect(in, replay->info.last_tick < RP_MAX_TICK, "it has too many ticks") ||
        !append(replay, in, &replay->ticks, &tick, sizeof tick))
        return false;
    from->planned = tick.intake.size <= RP_MAX_REPEATED_BYTES;
    replay->info.last_tick++;
    return true;
}

// A tick that repeats the plan writes nothing before it runs, so it may have begun unless the file
// was cut while something else was being written.
static void add_unfinished_tick(opening *from, rp_chunk_reader *reader) {
    rp_replay *replay = from->replay;
    replay->info.has_unfinished_tick =
        from->planned && replay->info.last_tick < RP_MAX_TICK &&
        !rp_replay_cut_in_other_chunk(reader, RP_CHUNK_TICK) &&
        append(replay, &reader->in, &replay->ticks, &from->plan, sizeof from->plan);
}

static bool read_keyframe(rp_replay *replay, rp_reader *in) {
    rp_replay_info *info = &replay->info;
    rp_replay_span keyframe = take_rest(in);
    size_t count = info->keyframe_count;
    if (!rp_reader_expect(in, !count || info->keyframes[count - 1] != info->last_tick,
                          "a tick has two keyframes") ||
        !append(replay, in, &replay->keyframes, &keyframe, sizeof keyframe) ||
        !append(replay, in, &replay->keyframe_ticks, &info->last_tick, sizeof info->last_tick))
        return false;
    info->keyframes = (const void *)replay->keyframe_ticks.bytes;
    info->keyframe_count++;
    return true;
}

static bool read_body(opening *from, rp_chunk_kind kind, rp_reader *in) {
    rp_replay *replay = from->replay;
    bool in_order = !replay->ticks.size            ? kind == RP_CHUNK_START
                    : !replay->info.keyframe_count ? kind == RP_CHUNK_KEYFRAME
                    : from->begun                  ? kind == RP_CHUNK_TICK
                                                   : kind != RP_CHUNK_START;
    if (!rp_reader_expect(in, in_order, "its parts are out of order"))
        return false;
    replay->info.cut_short = kind != RP_CHUNK_END;
    from->begun = kind == RP_CHUNK_PLAN;
    return (kind == RP_CHUNK_START      ? read_start(replay, in)
            : kind == RP_CHUNK_PLAN     ? read_plan(from, in)
            : kind == RP_CHUNK_TICK     ? read_tick(from, in)
            : kind == RP_CHUNK_KEYFRAME ? read_keyframe(replay, in)
                                        : true) &&
           rp_read_end(in);
}

static rp_status read_index(rp_replay *replay, bool unchecked, rp_error *error) {
    rp_error flaw = {RP_OK, ""};
    const char *start = replay->file.size ? replay->file.bytes : "";
    rp_chunk_reader reader = {{start, start + replay->file.size, &flaw}, 0, unchecked};
    opening from = {.replay = replay};
    rp_chunk_kind kind;
    rp_reader body;
    replay->info.cut_short = true;
    bool going = rp_replay_read_header(&reader);
    while (going && replay->info.cut_short)
        going = rp_replay_read_chunk(&reader, &kind, &body) && read_body(&from, kind, &body);
    const char *name = replay->options.load.name;
    if (!replay->info.keyframe_count) {
        rp_reader_fail(&reader.in, RP_BAD_INPUT, "the file is truncated: its start is not whole");
        return rp_error_set(error, flaw.status, "%.400s: %s", name, flaw.message);
    }
    if (replay->info.cut_short)
        add_unfinished_tick(&from, &reader);
    else
        rp_reader_expect(&reader.in, !rp_reader_has_more(&reader.in), "it goes on past its end");
    return flaw.status ? rp_error_set(error, flaw.status, "%.400s: after tick %" PRIu64 ": %s",
                                      name, replay->info.last_tick, flaw.message)
                       : RP_OK;
}

static rp_replay *create(rp_game *game, const rp_replay_options *options, const char *name,
                         rp_error *error) {
    rp_replay_options chosen = options ? *options : (rp_replay_options){0};
    if (!game || !name) {
        rp_error_set(error, RP_INVALID_ARGUMENT, "a replay needs a game, and a path or bytes");
        return NULL;
    }
    rp_replay *replay = rp_allocate(&chosen.allocator, sizeof *replay);
    if (!replay || !rp_buffer_print(&chosen.allocator, &replay->name, "%s",
                                    chosen.load.name ? chosen.load.name : name)) {
        rp_release(&chosen.allocator, replay, sizeof *replay);
        rp_error_set(error, RP_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    chosen.load.name = replay->name.bytes;
    if (!chosen.load.max_bytes)
        chosen.load.max_bytes = (uint64_t)2 << 30;
    if (!chosen.max_fixed_steps)
        chosen.max_fixed_steps = DEFAULT_MAX_FIXED_STEPS;
    rp_game_retain(game);
    replay->game = game;
    replay->options = chosen;
    replay->catalogue.allocator = &replay->options.allocator;
    return replay;
}

// `status` is that of getting the file's bytes.
static rp_replay *complete(rp_replay *replay, rp_status status, bool unchecked, rp_error *error) {
    if (status || read_index(replay, unchecked, error)) {
        rp_replay_close(replay);
        return NULL;
    }
    rp_error_set(error, RP_OK, "%s", "");
    return replay;
}

rp_replay *rp_replay_open(rp_game *game, const char *path, const rp_replay_options *options,
                          rp_error *error) {
    rp_replay *replay = create(game, options, path, error);
    if (!replay)
        return NULL;
    uint64_t limit = replay->options.load.max_bytes;
    rp_status status =
        rp_os_read_file(&replay->options.allocator, path,
                        limit < SIZE_MAX / 2 ? (size_t)limit : SIZE_MAX / 2, &replay->file, error);
    return complete(replay, status, false, error);
}

static rp_replay *open_bytes(rp_game *game, const void *bytes, size_t size_bytes,
                             const rp_replay_options *options, bool unchecked, rp_error *error) {
    rp_replay *replay = create(game, options, bytes || !size_bytes ? "replay" : NULL, error);
    if (!replay)
        return NULL;
    const rp_load_options *load = &replay->options.load;
    rp_status status = RP_OK;
    if (size_bytes > load->max_bytes)
        status =
            rp_error_set(error, RP_OVER_LIMIT, "%.400s: larger than the limit of %" PRIu64 " bytes",
                         load->name, load->max_bytes);
    else if (size_bytes &&
             !rp_buffer_append(&replay->options.allocator, &replay->file, bytes, size_bytes))
        status = rp_error_set(error, RP_OUT_OF_MEMORY, "out of memory");
    return complete(replay, status, unchecked, error);
}

rp_replay *rp_replay_open_bytes(rp_game *game, const void *bytes, size_t size_bytes,
                                const rp_replay_options *options, rp_error *error) {
    return open_bytes(game, bytes, size_bytes, options, false, error);
}

rp_replay *rp_replay_open_unchecked(rp_game *game, const void *bytes, size_t size_bytes,
                                    const rp_replay_options *options, rp_error *error) {
    return open_bytes(game, bytes, size_bytes, options, true, error);
}

void rp_replay_close(rp_replay *replay) {
    if (!replay)
        return;
    rp_allocator memory = replay->options.allocator;
    rp_catalogue_release(&replay->catalogue);
    rp_buffer_release(&memory, &replay->name);
    rp_buffer_release(&memory, &replay->file);
    rp_buffer_release(&memory, &replay->ticks);
    rp_buffer_release(&memory, &replay->keyframes);
    rp_buffer_release(&memory, &replay->keyframe_ticks);
    rp_game_destroy(replay->game);
    rp_release(&memory, replay, sizeof *replay);
}

const rp_replay_info *rp_replay_get_info(const rp_replay *replay) {
    return &replay->info;
}

uint64_t rp_replay_hash(const rp_replay *replay, uint64_t tick) {
    return tick >= replay->info.first_tick && tick <= replay->info.last_tick
               ? rp_replay_tick_at(replay, tick)->hash
               : 0;
}
