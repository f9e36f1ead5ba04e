// A hook may take less time than the clock does, and runs for thousands of tiles in turn with
// others. So its times are added up, and reported once for a pass.
#include "world/profile.h"

#include "world/calls.h"

typedef struct tally {
    uint32_t origin;
    uint64_t nanoseconds;
} tally;

rp_status rp_world_set_profiler(rp_world *world, rp_profiler *profiler, void *context) {
    rp_status status = rp_check_idle(world, "set the profiler");
    if (!status) {
        world->profile.profiler = profiler;
        world->profile.context = context;
    }
    return status;
}

void rp_tally(const rp_world *world, rp_buffer *tallies, uint32_t origin, uint64_t nanoseconds) {
    tally *entries = (void *)tallies->bytes;
    for (size_t i = tallies->size / sizeof *entries; i-- > 0;) {
        if (entries[i].origin == origin) {
            entries[i].nanoseconds += nanoseconds;
            return;
        }
    }
    rp_buffer_append(rp_memory_of(world), tallies, &(tally){origin, nanoseconds}, sizeof(tally));
}

static void report(rp_world *world, const char *category, const char *name, rp_span span) {
    rp_timing timing = {category,   name,          world->state.tick.number,
                        span.start, span.duration, span.thread};
    rp_seal seal = rp_seal_world(world);
    world->profile.profiler(world->profile.context, &timing);
    rp_unseal_world(world, seal);
}

static void report_code(rp_world *world, uint32_t origin, rp_span span) {
    if (origin >> 16 == RP_CALL_SYSTEM)
        report(world, "system", world->game->systems[origin & 0xFFFF].descriptor->name, span);
    else
        report(world, "hook", rp_describe_origin(world, origin).text, span);
}

static void report_tallies(rp_world *world, rp_buffer *tallies, rp_span span) {
    const tally *entries = (const void *)tallies->bytes;
    for (size_t i = 0; i < tallies->size / sizeof *entries; i++) {
        span.duration = entries[i].nanoseconds;
        report_code(world, entries[i].origin, span);
        span.start += span.duration;
    }
    tallies->size = 0;
}

void rp_profile_job(rp_world *world, uint32_t origin, rp_buffer *tallies, rp_span span) {
    if (tallies->size)
        report_tallies(world, tallies, span);
    else if ((origin >> 16) - RP_CALL_PARALLEL_FIXED_UPDATE >= RP_PHASE_COUNT)
        report_code(world, origin, span);
}

void rp_profile_report(rp_world *world, const char *name, uint64_t start) {
    rp_span span = {start, rp_os_clock_nanoseconds() - start, 0};
    report_tallies(world, &world->profile.tallies, span);
    if (name)
        report(world, name, name, span);
}
