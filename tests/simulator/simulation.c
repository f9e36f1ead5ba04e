// The driver. Everything that a run does follows from its seed.
#include "simulation.h"

#include "compare.h"
#include "report.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

uint64_t milestones[MILESTONE_COUNT];

static void print_log(void *context, rp_log_level level, const char *message) {
    (void)context;
    (void)level;
    if (report_is_verbose())
        printf("    log: %s\n", message);
}

// Worlds take the thread counts in turn, so twins and restores compare those too.
rp_world *simulation_create_world(simulation *run) {
    static const uint32_t thread_counts[] = {1, 2, 8};
    rp_error error;
    rp_world_options options = {.seed = run->seed,
                                .max_actors = SLOT_COUNT,
                                .strict = run->seed % 4 == 0,
                                .allocator = ledger_allocator(&run->book),
                                .logger = {print_log, NULL},
                                .threads = thread_counts[(run->seed + run->world_count++) % 3],
                                .always_split = true};
    rp_world *world = rp_world_create(run->game, &options, &error);
    REQUIRE(world, "%s", error.message);
    return world;
}

void simulation_destroy_world(rp_world *world) {
    size_t others = voice_count(NULL) - voice_count(world);
    real_trace.count = 0;
    rp_world_destroy(world);
    REQUIRE(voice_count(NULL) == others, "destroying a world did not release just its own voices");
}

bool simulation_risk_memory(simulation *run, uint32_t within) {
    if (roll(&run->dice, 3))
        return false;
    ledger_arm(&run->book, 1 + roll(&run->dice, within), false);
    return true;
}

void simulation_check_twin(simulation *run) {
    const action *path[OPERATION_COUNT];
    size_t length = 0;
    for (const action *deed = run->history; deed; deed = deed->previous)
        path[length++] = deed;
    rp_world *twin = simulation_create_world(run);
    while (length > 0)
        action_perform(run, twin, path[--length], true);
    compare_worlds(twin, &run->expected);
    REQUIRE(rp_world_hash(twin) == rp_world_hash(run->world),
            "a twin that was never snapshotted, restored or hashed has another hash");
    simulation_destroy_world(twin);
}

static void begin(simulation *run, uint64_t seed) {
    memset(run, 0, sizeof *run);
    run->seed = seed;
    run->dice = (seed + 1) * UINT64_C(0x9E3779B97F4A7C15);
    report_context("seed %" PRIu64 ", at the start", seed);
    rp_error error;
    run->game = rp_game_create(
        &(rp_game_options){.module = RP_THIS_MODULE, .allocator = ledger_allocator(&run->book)},
        &error);
    REQUIRE(run->game, "%s", error.message);
    run->world = simulation_create_world(run);
    run->stranger = simulation_create_world(run);
}

static void end(simulation *run) {
    report_context("seed %" PRIu64 ", at the end", run->seed);
    simulation_check_twin(run);
    simulation_destroy_world(run->world);
    simulation_destroy_world(run->stranger);
    rp_game_destroy(run->game);
    for (size_t i = 0; i < SAVE_COUNT; i++)
        rp_snapshot_release(run->saves[i].snapshot);
    REQUIRE(!run->book.outstanding, "%" PRIu64 " allocations leak", run->book.outstanding);
}

void simulate(uint64_t seed) {
    static simulation run;
    begin(&run, seed);

    // Each seed has its own mix, in which some operations are absent and others abound.
    uint32_t ceilings[OPERATION_KINDS];
    uint32_t total = 0;
    for (size_t i = 0; i < OPERATION_KINDS; i++) {
        total += operations[i].weight * (roll(&run.dice, 4) + (i == 0));
        ceilings[i] = total;
    }

    for (uint32_t number = 1; number <= OPERATION_COUNT; number++) {
        uint32_t choice = roll(&run.dice, total);
        size_t kind = 0;
        while (choice >= ceilings[kind])
            kind++;
        report_context("seed %" PRIu64 ", operation %u: %s", seed, number, operations[kind].name);
        if (report_is_verbose())
            printf("%u: %s\n", number, operations[kind].name);
        operations[kind].make(&run);
        compare_worlds(run.world, &run.expected);
    }
    end(&run);
}
