// What the parts of reprise-bench-growth share: a clock, a counting allocator and the basic game.
#ifndef BENCH_GROWTH_H
#define BENCH_GROWTH_H

#include "bench.h"

#include <reprise/reprise.h>

RP_COMPONENT(Position, RP_FIELD(float, x), RP_FIELD(float, y), RP_FIELD(float, z));
RP_COMPONENT(Velocity, RP_FIELD(float, x), RP_FIELD(float, y), RP_FIELD(float, z));
RP_DECLARE_SYSTEM(move);

double growth_seconds(void);

// An allocator that keeps `*live_bytes` up to date.
rp_allocator growth_allocator(size_t *live_bytes);

// A random number below `count`, which is a pure function of `seed`.
static inline uint32_t growth_pick(uint64_t seed, uint32_t count) {
    return (uint32_t)((bench_mix(seed) >> 32) * count >> 32);
}

static inline void growth_check(rp_world *world, rp_status status) {
    if (status != RP_OK)
        bench_fail("%s: %s", rp_status_text(status), rp_world_error(world));
}

// Releases `*snapshot`, and takes one in its place.
static inline void growth_retake(rp_world *world, rp_snapshot **snapshot) {
    rp_snapshot_release(*snapshot);
    if (!(*snapshot = rp_world_snapshot(world)))
        bench_fail("%s", rp_world_error(world));
}

typedef enum growth_deaths { GROWTH_NONE_DIE, GROWTH_RANDOM_DIE, GROWTH_OLDEST_DIE } growth_deaths;

// One world to measure. Every actor has a position and a velocity.
typedef struct growth_case {
    const char *table;
    const char *label;
    uint32_t actors;
    uint32_t actor_types; // Each has an equal run of the actors. Zero means one.
    uint32_t components;  // More of them, with an `update` hook. Each is on an equal run.
    bool scattered;       // Each actor has one of them at random instead.
    bool in_waves;        // Each of those runs dies before the next is spawned.
    uint32_t cargo_every; // One actor in so many, at random, has a 200-byte component.
    bool cargo_by_type;   // Those actors are of a type of their own.
    growth_deaths deaths; // Nine in ten, before anything but the spawns is measured.
} growth_case;

void growth_print_heading(const char *table);

// Prints the case's row. It expects a process of its own, whose resident memory it reports.
void growth_survey(const growth_case *shape);

// Prints a table of a world's memory through long churn. Ends the run if that is not flat.
void growth_churn(void);

#endif
