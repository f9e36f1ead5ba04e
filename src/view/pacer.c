// Turning real time into fixed steps. The clock counts in the world's own units, so it never
// drifts.
#include "view/pacer.h"

#include "world/calls.h"

enum { DEFAULT_MAX_STEPS = 8, LONGEST_SECONDS = 1 << 24 };

rp_pacer *rp_pacer_create(rp_world *world, const rp_pacer_options *options) {
    if (!world || rp_check_idle(world, "create a pacer"))
        return NULL;
    rp_pacer *pacer = rp_allocate(rp_memory_of(world), sizeof *pacer);
    if (!pacer) {
        rp_out_of_memory(world);
        return NULL;
    }
    pacer->world = world;
    pacer->fraction = 1;
    if (options)
        pacer->options = *options;
    if (!pacer->options.max_steps)
        pacer->options.max_steps = DEFAULT_MAX_STEPS;
    world->trail.pacers++;
    return pacer;
}

void rp_pacer_destroy(rp_pacer *pacer) {
    if (!pacer)
        return;
    rp_world *world = pacer->world;
    if (!--world->trail.pacers)
        rp_trail_release(world);
    rp_release(rp_memory_of(world), pacer, sizeof *pacer);
}

static rp_status run_steps(rp_pacer *pacer, int64_t count) {
    rp_world *world = pacer->world;
    const rp_pacer_options *options = &pacer->options;
    rp_status status = RP_OK;
    while (!status && count--) {
        uint64_t before = world->step_count;
        world->trail.hurried = count > 0;
        status = options->step ? options->step(options->context, world) : rp_world_step(world);
        pacer->stalled = status || world->step_count == before;
    }
    world->trail.hurried = false;
    return status;
}

static rp_status let_pass(rp_pacer *pacer, double seconds) {
    rp_world *world = pacer->world;
    rp_status status = rp_check_idle(world, "advance a pacer");
    if (status)
        return status;
    if (!(seconds >= 0))
        return rp_world_fail(world, RP_INVALID_ARGUMENT,
                             "cannot advance a pacer: the seconds must be zero or more");
    int64_t duration = world->state.fixed_duration;
    seconds = seconds < LONGEST_SECONDS ? seconds : LONGEST_SECONDS;
    pacer->owed += (int64_t)(seconds * (double)RP_TIME_PER_SECOND + 0.5);
    int64_t due = pacer->owed / duration;
    pacer->owed %= duration;
    status = run_steps(pacer, due < pacer->options.max_steps ? due : pacer->options.max_steps);
    pacer->fraction = pacer->stalled ? 1 : (float)((double)pacer->owed / (double)duration);
    return status;
}

rp_status rp_pacer_advance(rp_pacer *pacer, double seconds, float *fraction) {
    rp_status status = let_pass(pacer, seconds);
    if (fraction)
        *fraction = pacer->fraction;
    return status;
}

void rp_pacer_reset(rp_pacer *pacer) {
    if (!rp_check_idle(pacer->world, "reset a pacer"))
        rp_trail_forget(pacer->world);
}
