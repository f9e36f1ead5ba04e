// The first ticks of examples/skirmish with a recording, against the same with a hash a tick.
// A pass includes beginning and ending the recording.
#define _POSIX_C_SOURCE 200809L
#include "files.h"
#include "reprise_side.h"

#include <reprise/replay.h>

#include <unistd.h>

enum { TICKS = 300 };

// Only one case is alive at a time.
static bench_file file;

static bench_state *create(const bench_plan *plan) {
    file = bench_create_file();
    return reprise_create_with(plan, (rp_game_options){.module = bench_skirmish_module()});
}

static void muster(bench_state *state) {
    rp_error error;
    rp_world_destroy(state->world);
    state->world = rp_world_create(state->game, NULL, &error);
    if (!state->world)
        bench_fail("reprise: %s", error.message);
    reprise_check(state->world, rp_scene_load(state->world, BENCH_SKIRMISH_SCENE, NULL));
}

static void run_recorded(bench_state *state) {
    reprise_check(state->world, rp_record_begin(state->world, file.path, NULL));
    for (int tick = 0; tick < TICKS; tick++)
        reprise_step(state);
    reprise_check(state->world, rp_record_end(state->world));
}

static void run_hashed(bench_state *state) {
    for (int tick = 0; tick < TICKS; tick++) {
        reprise_step(state);
        reprise_hash(state);
    }
}

static uint64_t checksum(bench_state *state) {
    return rp_world_hash(state->world);
}

static void destroy(bench_state *state) {
    unlink(file.path);
    reprise_destroy(state);
}

#define CASE(runner)                                                                               \
    {                                                                                              \
        "record", .create = create, .prepare = muster, .run = (runner), .checksum = checksum,      \
                  .destroy = destroy                                                               \
    }

const bench_case bench_record[] = {CASE(run_recorded), {0}};
const bench_case bench_record_floors[] = {CASE(run_hashed), {0}};
