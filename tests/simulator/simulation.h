// One seeded run: a real world and the model, and the operations that are made on both.
#ifndef SIMULATOR_SIMULATION_H
#define SIMULATOR_SIMULATION_H

#include "ledger.h"
#include "model.h"

enum { OPERATION_COUNT = 250, MOST_CALLS = 12, SAVE_COUNT = 4, RECENT_COUNT = 6 };

typedef enum action_kind { ACTION_CALL, ACTION_BATCH, ACTION_DESPAWNS, ACTION_STEP } action_kind;

// What the host does to change a world, with the model's handles and the model's answers.
typedef struct action {
    const struct action *previous; // Restores make a tree of these; each path is one history.
    action_kind kind;
    uint32_t count; // Of calls, or of fixed steps.
    call calls[MOST_CALLS];
    outcome outcomes[MOST_CALLS];
    rp_status status; // Of the step, or of the batch's end.
} action;

typedef struct save {
    rp_snapshot *snapshot;
    uint64_t hash;
    const action *history;
    model expected;
} save;

typedef struct simulation {
    uint64_t seed;
    uint64_t dice;
    ledger book;
    rp_game *game;
    rp_world *world;
    rp_world *stranger; // The source of foreign handles.
    uint32_t world_count;
    model expected;
    const action *history;
    uint32_t action_count;
    action actions[OPERATION_COUNT];
    save saves[SAVE_COUNT];
    rp_actor recent[RECENT_COUNT]; // Calls favour these, so that they meet on the same actors.
} simulation;

// The rare situations that runs have reached. A feature adds those that it must not miss.
typedef enum milestone {
    MILESTONE_SNAPSHOT_OF_PENDING_COMMANDS,
    MILESTONE_FAILED_AWAKE,
    MILESTONE_FULL_WORLD,
    MILESTONE_CYCLE,
    MILESTONE_TILE_CHANGED_TYPE,
    MILESTONE_RECLAIMED_STRINGS,
    MILESTONE_CALL_OUT_OF_MEMORY,
    MILESTONE_RESTORE_OUT_OF_MEMORY,
    MILESTONE_ARCHIVE_OF_PENDING_COMMANDS,
    MILESTONE_ARCHIVE_OF_PENDING_SPAWN,
    MILESTONE_LOAD_OUT_OF_MEMORY,
    MILESTONE_DRAWN_BETWEEN_STEPS,
    MILESTONE_COUNT
} milestone;

extern uint64_t milestones[MILESTONE_COUNT];

// ---- simulation.c

void simulate(uint64_t seed);
rp_world *simulation_create_world(simulation *run);

// Destroys the world, and checks that its native resources go with it.
void simulation_destroy_world(rp_world *world);

// Replays the history on a world that nobody has looked at, and compares the two hashes.
void simulation_check_twin(simulation *run);

// Sometimes arms the ledger to fail one of the next `within` allocations, and says whether it did.
bool simulation_risk_memory(simulation *run, uint32_t within);

// ---- action.c

// Begins the next action, which the caller then makes on the model and records.
action *action_begin(simulation *run, action_kind kind);

// Makes the action on the run's world, perhaps first with too little memory, and compares.
void action_finish(simulation *run, action *deed);

// Makes the action on any world. With `checked`, an answer that is not the model's is a failure.
rp_status action_perform(simulation *run, rp_world *world, const action *deed, bool checked);

// ---- paced.c

// These go around a step, and the first before the model's. The second destroys the pacer.
rp_pacer *pacing_begin(simulation *run);
void pacing_end(simulation *run, rp_pacer *pacer);

// ---- operations.c

typedef struct operation {
    const char *name;
    uint32_t weight;
    void (*make)(simulation *run);
} operation;

enum { OPERATION_KINDS = 17 };
extern const operation operations[OPERATION_KINDS];

#endif
