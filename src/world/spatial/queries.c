// The public queries. On a world they cannot fail: with no memory for the index, they try
// everything in turn and find the same.
#include <reprise/spatial.h>
#include <reprise/swarm.h>

#include "schema/swarms.h"
#include "world/job/job.h"
#include "world/spatial/index.h"
#include "world/spatial/search.h"

#include <math.h>

typedef struct request {
    rp_world *world;
    const rp_spatial_filter *filter;
    bool indexed; // The trees that it needs are settled.
} request;

static bool admits_actor(const void *context, uint32_t slot) {
    const request *asked = context;
    const rp_spatial_filter *filter = asked->filter;
    if (slot != filter->ignore.index && !filter->tag)
        return true;
    rp_actor actor = rp_actor_in(asked->world, slot);
    return !rp_actor_equal(actor, filter->ignore) &&
           (!filter->tag || rp_has_tag(asked->world, actor, filter->tag));
}

static bool admits_source(const request *asked, uint32_t source) {
    const rp_spatial_filter *filter = asked->filter;
    const rp_component_info *info = rp_source_swarm(asked->world, source);
    if (!info)
        return filter->actors || !filter->swarm;
    return (filter->swarm ? filter->swarm == info->descriptor : !filter->actors) && !filter->tag &&
           !(asked->world->state.hidden_layers & rp_bit(info->swarm->rules->layer));
}

// How many ordinals the source takes up, so that keys sort by source and then by id.
static uint32_t span_of(const request *asked, uint32_t source) {
    if (!admits_source(asked, source))
        return 0;
    return 64 * (asked->indexed ? asked->world->spatial->sources[source].tree.tile_capacity
                                : rp_source_tile_count(asked->world, source));
}

// What the hits will be made of arrives while they are sorted.
static void search_with_index(const rp_world *world, uint32_t source, rp_search *search) {
    const rp_tree *tree = &world->spatial->sources[source].tree;
    rp_search_tree(search, tree);
    for (size_t i = 0; i < search->count && i < 32; i++) {
        uint32_t ordinal = (uint32_t)search->keys[i];
        if (ordinal >= search->base)
            __builtin_prefetch(&tree->balls[ordinal - search->base]);
        if (!source)
            __builtin_prefetch(&world->store.head.stamps[ordinal]);
    }
}

static void search_without_index(rp_world *world, uint32_t source, rp_search *search) {
    rp_ball balls[64];
    uint8_t layers[64];
    for (uint32_t tile = 0; tile < rp_source_tile_count(world, source); tile++)
        RP_EACH_BIT (lane, rp_source_read(world, source, tile, UINT64_MAX, balls, layers))
            rp_search_ball(search, tile * 64 + lane, balls[lane], layers[lane]);
}

static rp_ball read_ball(rp_world *world, uint32_t source, uint32_t id) {
    rp_ball balls[64];
    uint8_t layers[64];
    rp_source_read(world, source, id >> 6, rp_bit(id), balls, layers);
    return balls[id & 63];
}

// A hit is larger than a key, so going backwards overwrites only keys that have been read.
static void write_hits(const request *asked, const rp_search *search, rp_hit *hits) {
    rp_world *world = asked->world;
    const rp_component *swarm = NULL;
    uint32_t source = 0, base = 0, span = 0;
    for (size_t i = search->count; i-- > 0;) {
        uint64_t key = search->keys[i];
        uint32_t ordinal = (uint32_t)key, bits = (uint32_t)(key >> 32);
        if (ordinal - base >= span) {
            for (source = base = 0; ordinal - base >= (span = span_of(asked, source)); source++)
                base += span;
            swarm = source ? rp_source_swarm(world, source)->descriptor : NULL;
        }
        uint32_t id = ordinal - base;
        rp_ball ball = asked->indexed ? world->spatial->sources[source].tree.balls[id]
                                      : read_ball(world, source, id);
        float distance;
        memcpy(&distance, &bits, sizeof distance);
        hits[i] = (rp_hit){.actor = swarm ? RP_NULL_ACTOR : rp_actor_in(world, id),
                           .swarm = swarm,
                           .row = swarm ? id : 0,
                           .position = {ball[0], ball[1], ball[2]},
                           .radius = ball[3],
                           .distance = distance};
    }
}

static size_t answer(const request *asked, rp_search *search, rp_hit *hits, size_t capacity) {
    const rp_spatial_filter *filter = asked->filter;
    search->layers = filter->layers ? filter->layers : UINT64_MAX;
    search->context = asked;
    search->keys = (void *)hits;
    search->capacity = capacity;
    search->limit = UINT64_MAX;
    for (uint32_t source = 0; source < rp_source_count(asked->world); source++) {
        uint32_t span = span_of(asked, source);
        search->admits =
            !source && (filter->tag || !rp_actor_is_null(filter->ignore)) ? admits_actor : NULL;
        if (span && asked->indexed)
            search_with_index(asked->world, source, search);
        else if (span)
            search_without_index(asked->world, source, search);
        search->base += span;
    }
    rp_search_finish(search);
    write_hits(asked, search, hits);
    return search->count;
}

// Null if nothing is wrong with the call.
static const char *flaw_in(const request *asked, const rp_hit *hits, size_t capacity) {
    const rp_component *swarm = asked->filter->swarm;
    if (!hits && capacity)
        return "a spatial query has a capacity, but no array for its hits";
    for (uint32_t source = 1; swarm && source < rp_source_count(asked->world); source++) {
        const rp_component_info *info = rp_source_swarm(asked->world, source);
        if (info->descriptor == swarm)
            return info->swarm->position_field != RP_NO_ID
                       ? NULL
                       : "a spatial query names a swarm that has no .position";
    }
    return swarm ? "a spatial query names a type that is not one of this game's swarms" : NULL;
}

static const rp_spatial_filter everything;

// Each of the shapes below has a negative reach if it can find nothing.
static size_t find(rp_world *world, rp_search *search, const rp_spatial_filter *filter,
                   rp_hit *hits, size_t capacity) {
    request asked = {world, filter ? filter : &everything, true};
    if (rp_is_barred(world, "run a spatial query"))
        return 0;
    const char *flaw = flaw_in(&asked, hits, capacity);
    if (flaw) {
        // A count cannot carry the status, and the mistake must not pass for an empty space.
        rp_world_fail(world, RP_INVALID_ARGUMENT, "%s", flaw);
        if (world->origin)
            rp_fault(world, "%s", flaw);
        else
            rp_world_log(world, RP_LOG_ERROR, "%s", flaw);
    }
    if (flaw || !capacity || !(search->reach >= 0))
        return 0;
    for (uint32_t source = 0; asked.indexed && source < rp_source_count(world); source++)
        asked.indexed = !admits_source(&asked, source) || rp_source_refresh(world, source);
    return answer(&asked, search, hits, capacity);
}

static size_t find_for_job(rp_job *job, rp_search *search, const rp_spatial_filter *filter,
                           rp_hit *hits, size_t capacity) {
    request asked = {job->task_->world, filter ? filter : &everything, true};
    if (!job->task_->system->reads_spatial) {
        rp_task_raise(job->task_, RP_NULL_ACTOR,
                      " runs a spatial query, but did not declare RP_READ_SPATIAL");
        return 0;
    }
    const char *flaw = flaw_in(&asked, hits, capacity);
    if (flaw)
        rp_job_fault(job, RP_NULL_ACTOR, "%s", flaw);
    return flaw || !capacity || !(search->reach >= 0) ? 0 : answer(&asked, search, hits, capacity);
}

static bool is_finite(rp_vec3 point) {
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

static rp_search shape(rp_search_kind kind, rp_vec3 low, rp_vec3 high, float reach) {
    return (rp_search){.kind = kind,
                       .low = {low.x, low.y, low.z},
                       .high = {high.x, high.y, high.z},
                       .reach = reach};
}

static rp_search around(rp_search_kind kind, rp_vec3 point, float reach) {
    return shape(kind, point, point, is_finite(point) ? reach : -1);
}

static rp_search box(rp_vec3 low, rp_vec3 high) {
    bool ordered = low.x <= high.x && low.y <= high.y && low.z <= high.z;
    return shape(RP_SEARCH_OVERLAP, low, high, ordered ? 0 : -1);
}

static rp_search segment(rp_vec3 from, rp_vec3 to, float radius) {
    return shape(RP_SEARCH_SEGMENT, from, to, is_finite(from) && is_finite(to) ? radius : -1);
}

size_t rp_find_in_sphere(rp_world *world, rp_vec3 center, float radius,
                         const rp_spatial_filter *filter, rp_hit *hits, size_t capacity) {
    rp_search search = around(RP_SEARCH_OVERLAP, center, radius);
    return find(world, &search, filter, hits, capacity);
}

size_t rp_find_in_box(rp_world *world, rp_vec3 low, rp_vec3 high, const rp_spatial_filter *filter,
                      rp_hit *hits, size_t capacity) {
    rp_search search = box(low, high);
    return find(world, &search, filter, hits, capacity);
}

size_t rp_find_on_segment(rp_world *world, rp_vec3 from, rp_vec3 to, float radius,
                          const rp_spatial_filter *filter, rp_hit *hits, size_t capacity) {
    rp_search search = segment(from, to, radius);
    return find(world, &search, filter, hits, capacity);
}

size_t rp_find_nearest(rp_world *world, rp_vec3 point, float max_distance,
                       const rp_spatial_filter *filter, rp_hit *hits, size_t capacity) {
    rp_search search = around(RP_SEARCH_NEAREST, point, max_distance);
    return find(world, &search, filter, hits, capacity);
}

size_t rp_job_find_in_sphere(rp_job *job, rp_vec3 center, float radius,
                             const rp_spatial_filter *filter, rp_hit *hits, size_t capacity) {
    rp_search search = around(RP_SEARCH_OVERLAP, center, radius);
    return find_for_job(job, &search, filter, hits, capacity);
}

size_t rp_job_find_in_box(rp_job *job, rp_vec3 low, rp_vec3 high, const rp_spatial_filter *filter,
                          rp_hit *hits, size_t capacity) {
    rp_search search = box(low, high);
    return find_for_job(job, &search, filter, hits, capacity);
}

size_t rp_job_find_on_segment(rp_job *job, rp_vec3 from, rp_vec3 to, float radius,
                              const rp_spatial_filter *filter, rp_hit *hits, size_t capacity) {
    rp_search search = segment(from, to, radius);
    return find_for_job(job, &search, filter, hits, capacity);
}

size_t rp_job_find_nearest(rp_job *job, rp_vec3 point, float max_distance,
                           const rp_spatial_filter *filter, rp_hit *hits, size_t capacity) {
    rp_search search = around(RP_SEARCH_NEAREST, point, max_distance);
    return find_for_job(job, &search, filter, hits, capacity);
}
