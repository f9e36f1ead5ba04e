// A timeline is a list of chapters, each of which begins at the tick that the one before ends at.
// Room for a snapshot is made before it is taken, because a store keeps what snapshots release.
#include "lab/timeline.h"

#include <reprise/chronicle.h>

#include "lab/timeline_chapter.h"
#include "world/attendant.h"
#include "world/calls.h"
#include "world/cues.h"
#include "world/trail.h"

#include <inttypes.h>

// Chapters are short, so that seeking is quick, unless the budget would then hold few ticks.
enum { SHORTEST_CHAPTER_TICKS = 32, LONGEST_CHAPTER_TICKS = 512, WANTED_TICKS = 1024 };

// Retelling is bounded by work, which is counted in bytes written, so that it is repeatable.
enum { RETOLD_WORK = 1 << 27, TICK_WORK = 1 << 14, FEWEST_RETOLD_TICKS = 128 };

// Enough of a world to tell whether the host has written to it.
typedef struct impression {
    uint64_t columns;
    size_t queue_bytes;
    rp_state state;
} impression;

struct rp_timeline {
    rp_attendant attendant;
    rp_world *world;
    size_t budget_bytes, size_bytes;
    rp_chapter *oldest, *newest; // Null while the world does not fit.
    uint64_t next_chapter_tick;
    impression left; // After the last tick or seek.
};

static size_t bytes_of(const rp_chapter *chapter) {
    return (chapter->earlier ? chapter->added_bytes : chapter->whole_bytes) +
           rp_chapter_log_bytes(chapter);
}

// It is the oldest or the newest.
static void drop(rp_timeline *timeline, rp_chapter *chapter) {
    rp_chapter *earlier = chapter->earlier, *later = chapter->later;
    timeline->size_bytes -= bytes_of(chapter) + (later ? bytes_of(later) : 0);
    *(earlier ? &earlier->later : &timeline->oldest) = later;
    *(later ? &later->earlier : &timeline->newest) = earlier;
    timeline->size_bytes += later ? bytes_of(later) : 0;
    rp_chapter_destroy(rp_memory_of(timeline->world), chapter);
}

static void drop_all(rp_timeline *timeline) {
    while (timeline->oldest)
        drop(timeline, timeline->oldest);
}

static uint64_t ticks_for(const rp_timeline *timeline, const rp_chapter *plan) {
    size_t budget = timeline->budget_bytes;
    size_t count =
        budget > plan->whole_bytes ? (budget - plan->whole_bytes) / plan->added_bytes : 0;
    uint64_t ticks = count ? WANTED_TICKS / count : LONGEST_CHAPTER_TICKS;
    return ticks < SHORTEST_CHAPTER_TICKS  ? SHORTEST_CHAPTER_TICKS
           : ticks > LONGEST_CHAPTER_TICKS ? LONGEST_CHAPTER_TICKS
                                           : ticks;
}

// The world is at the newest chapter's last tick, if there is a chapter.
static void begin_chapter(rp_timeline *timeline, bool breaks) {
    rp_world *world = timeline->world;
    rp_record_mark mark = world->recorder ? world->recorder->mark(world) : (rp_record_mark){0};
    if (timeline->newest && timeline->newest->first == timeline->newest->last)
        drop(timeline, timeline->newest);
    rp_chapter plan = rp_chapter_plan(world, timeline->newest);
    timeline->next_chapter_tick = plan.first + ticks_for(timeline, &plan);
    while (timeline->oldest && timeline->size_bytes + plan.added_bytes > timeline->budget_bytes)
        drop(timeline, timeline->oldest);
    plan.breaks = breaks;
    plan.earlier = timeline->newest;
    rp_chapter *chapter =
        plan.whole_bytes <= timeline->budget_bytes ? rp_chapter_create(world, &plan) : NULL;
    if (!chapter) {
        drop_all(timeline);
        return;
    }
    *rp_chapter_mark(chapter, chapter->first) = mark;
    *(timeline->newest ? &timeline->newest->later : &timeline->oldest) = chapter;
    timeline->newest = chapter;
    timeline->size_bytes += bytes_of(chapter);
}

static void trim(rp_timeline *timeline) {
    while (timeline->oldest && timeline->size_bytes > timeline->budget_bytes) {
        // A lone chapter whose log has outgrown the budget is begun again at once.
        if (timeline->oldest == timeline->newest &&
            timeline->oldest->first < timeline->oldest->last)
            timeline->next_chapter_tick = 0;
        drop(timeline, timeline->oldest);
    }
}

static void take_impression(rp_timeline *timeline) {
    rp_world *world = timeline->world;
    timeline->left.columns = rp_columns_version(world);
    timeline->left.queue_bytes = world->queue.size;
    memcpy(&timeline->left.state, &world->state, sizeof world->state);
}

// Padding can only make it say yes, and that costs no more than a snapshot.
static bool host_has_written(const rp_timeline *timeline) {
    rp_world *world = timeline->world;
    const impression *left = &timeline->left;
    return left->columns != rp_columns_version(world) || left->queue_bytes != world->queue.size ||
           memcmp((const char *)&left->state, (const char *)&world->state, sizeof left->state) != 0;
}

// The newest that has the tick. There is one.
static rp_chapter *chapter_of(const rp_timeline *timeline, uint64_t tick) {
    rp_chapter *chapter = timeline->newest;
    while (chapter->first > tick)
        chapter = chapter->earlier;
    return chapter;
}

// Begins a chapter with a state that no tick has led to.
static void break_off(rp_timeline *timeline) {
    begin_chapter(timeline, true);
    trim(timeline);
    take_impression(timeline);
}

// The world is about to leave its tick, which is to be found again as it is now.
static void keep_present(rp_timeline *timeline) {
    rp_world *world = timeline->world;
    uint64_t tick = world->state.tick.number;
    if (!timeline->newest)
        return;
    if (timeline->newest->last == tick && host_has_written(timeline))
        break_off(timeline);
    else if (world->recorder)
        *rp_chapter_mark(chapter_of(timeline, tick), tick) = world->recorder->mark(world);
}

static void before_tick(void *context, rp_world *world, int64_t duration) {
    rp_timeline *timeline = context;
    uint64_t tick = world->state.tick.number;
    while (timeline->newest && timeline->newest->first > tick)
        drop(timeline, timeline->newest);
    if (timeline->newest && timeline->newest->last > tick) {
        rp_chapter_cut(timeline->newest, tick);
        timeline->next_chapter_tick =
            timeline->newest->first + ticks_for(timeline, timeline->newest);
    }
    keep_present(timeline);
    rp_chapter *chapter = timeline->newest;
    if (!chapter)
        return;
    timeline->size_bytes -= bytes_of(chapter);
    bool kept = rp_chapter_extend(chapter, world, duration);
    timeline->size_bytes += bytes_of(chapter);
    if (!kept)
        drop_all(timeline);
}

// A tick that ran short of memory would not run the same way again. One that stopped the world is
// left to be run again, since that is what brings the fault's report back.
static void after_step(void *context, rp_world *world) {
    rp_timeline *timeline = context;
    if (timeline->newest)
        timeline->newest->last++;
    trim(timeline);
    if (world->shortfall ||
        (world->state.tick.number >= timeline->next_chapter_tick && !world->state.stopped)) {
        begin_chapter(timeline, world->shortfall);
        trim(timeline);
    }
    if (timeline->newest)
        take_impression(timeline);
}

static void begin_again(void *context, rp_world *world) {
    rp_timeline *timeline = context;
    (void)world;
    drop_all(timeline);
    break_off(timeline);
}

rp_timeline *rp_timeline_create(rp_world *world, size_t budget_bytes) {
    if (rp_check_idle(world, "begin a history"))
        return NULL;
    rp_timeline *timeline = rp_allocate(rp_memory_of(world), sizeof *timeline);
    if (!timeline) {
        rp_out_of_memory(world);
        return NULL;
    }
    timeline->world = world;
    timeline->budget_bytes = budget_bytes;
    timeline->attendant = (rp_attendant){.context = timeline,
                                         .before_tick = before_tick,
                                         .after_step = after_step,
                                         .restored = begin_again};
    rp_add_attendant(world, &timeline->attendant);
    begin_again(timeline, world);
    return timeline;
}

void rp_timeline_destroy(rp_timeline *timeline) {
    if (!timeline)
        return;
    drop_all(timeline);
    rp_remove_attendant(timeline->world, &timeline->attendant);
    rp_release(rp_memory_of(timeline->world), timeline, sizeof *timeline);
}

rp_timeline_span rp_timeline_get_span(const rp_timeline *timeline) {
    uint64_t tick = timeline->world->state.tick.number;
    return (rp_timeline_span){timeline->oldest ? timeline->oldest->first : tick,
                              timeline->newest ? timeline->newest->last : tick,
                              timeline->size_bytes, timeline->budget_bytes};
}

// All who would notice that ticks run.
typedef struct onlookers {
    struct rp_attendant *attendants;
    struct rp_audience *audience;
    rp_recorder *recorder;
    rp_profiler *profiler;
    rp_logger logger;
    rp_world_stats stats;
    bool hurried;
} onlookers;

static onlookers swap_onlookers(rp_world *world, onlookers next) {
    onlookers before = {world->attendants,       world->audience,       world->recorder,
                        world->profile.profiler, world->options.logger, world->stats,
                        world->trail.hurried};
    world->attendants = next.attendants;
    world->audience = next.audience;
    rp_set_recorder(world, next.recorder);
    world->profile.profiler = next.profiler;
    world->options.logger = next.logger;
    world->stats = next.stats;
    world->trail.hurried = next.hurried;
    return before;
}

static rp_status travel(rp_timeline *timeline, const rp_chapter *chapter, uint64_t tick) {
    rp_world *world = timeline->world;
    uint64_t from = world->state.tick.number;
    bool on_the_way = from >= chapter->first && from <= tick && !host_has_written(timeline);
    onlookers away = swap_onlookers(world, (onlookers){.stats = world->stats, .hurried = true});
    rp_status status = on_the_way ? RP_OK : rp_world_restore(world, chapter->snapshot);
    if (!status)
        status = rp_chapter_run(chapter, world, tick);
    swap_onlookers(world, away);
    world->cues.size = world->results.size = 0;
    rp_forget_later_cues(world);
    rp_trail_forget(world);
    return status;
}

static rp_status check_tick(const rp_timeline *timeline, uint64_t tick) {
    rp_timeline_span span = rp_timeline_get_span(timeline);
    if (tick >= span.first && tick <= span.last)
        return RP_OK;
    return rp_world_fail(timeline->world, RP_OUT_OF_BOUNDS,
                         "cannot go to tick %" PRIu64 ": the history has ticks %" PRIu64
                         " to %" PRIu64,
                         tick, span.first, span.last);
}

rp_status rp_timeline_seek(rp_timeline *timeline, uint64_t tick) {
    rp_world *world = timeline->world;
    rp_status status = rp_check_idle(world, "seek");
    if (status)
        return status;
    keep_present(timeline);
    if ((status = check_tick(timeline, tick)) || !timeline->newest)
        return status;
    const rp_chapter *chapter = chapter_of(timeline, tick);
    status = travel(timeline, chapter, tick);
    // After a failure the world may be anywhere, so the history and the recording go on from there.
    if (world->recorder)
        world->recorder->rewind(world,
                                status ? &(rp_record_mark){0} : rp_chapter_mark(chapter, tick));
    timeline->attendant.restored = status ? begin_again : NULL;
    rp_tell_restored(world);
    timeline->attendant.restored = begin_again;
    take_impression(timeline);
    return status;
}

// There is a chapter.
static const rp_chapter *first_retold(const rp_timeline *timeline) {
    uint64_t tick = timeline->world->state.tick.number, work = 0;
    const rp_chapter *chapter = chapter_of(timeline, tick);
    for (const rp_chapter *earlier; (earlier = chapter->earlier); chapter = earlier) {
        work += (earlier->last - earlier->first) * (TICK_WORK + (uint64_t)chapter->added_bytes);
        if (work > RETOLD_WORK && tick - chapter->first >= FEWEST_RETOLD_TICKS)
            break;
    }
    return chapter;
}

uint64_t rp_timeline_retold_from(const rp_timeline *timeline) {
    return timeline->newest ? first_retold(timeline)->first : timeline->world->state.tick.number;
}

static rp_status retell_into(rp_world *fork, const rp_chapter *chapter, uint64_t tick) {
    rp_status status = rp_world_restore(fork, chapter->snapshot);
    if (status || (status = rp_chronicle_begin(fork)))
        return status;
    for (;;) {
        status = rp_chapter_run(chapter, fork, chapter->last < tick ? chapter->last : tick);
        chapter = chapter->later;
        if (status || !chapter || chapter->first > tick ||
            (chapter->breaks && (status = rp_world_restore(fork, chapter->snapshot))))
            return status;
    }
}

rp_world *rp_timeline_retell(rp_timeline *timeline) {
    rp_world *world = timeline->world;
    if (rp_check_idle(world, "retell the history"))
        return NULL;
    keep_present(timeline);
    if (!timeline->newest) {
        rp_world_fail(world, RP_OVER_LIMIT,
                      "the history is empty: its budget of %zu bytes does not hold this world",
                      timeline->budget_bytes);
        return NULL;
    }
    rp_error error;
    rp_world_options options = world->options;
    options.logger = (rp_logger){0};
    rp_world *fork = rp_world_create(world->game, &options, &error);
    rp_status status =
        fork ? retell_into(fork, first_retold(timeline), world->state.tick.number) : error.status;
    if (!status)
        return fork;
    rp_world_fail(world, status, "%s", fork ? rp_world_error(fork) : error.message);
    rp_world_destroy(fork);
    return NULL;
}
