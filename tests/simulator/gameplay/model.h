// A naive model of the gameplay rules. It is one plain value: a snapshot is a copy of it, and so is
// the way back from a rejected command. Its handles have no world's tag.
#ifndef GAMEPLAY_MODEL_H
#define GAMEPLAY_MODEL_H

#include "deed.h"

enum { MOST_DEEDS = 512, MOST_ORDERS = 8, MOST_CUES = 256 };

typedef struct model_unit {
    enum { FREE, RESERVED, LIVE } life;
    uint32_t generation;
    Mind mind;
    Spark spark;
    rp_vec3 position;
    rp_actor pawn;
} model_unit;

typedef struct model_row {
    bool alive, retiring;
    Mote mote;
} model_row;

// A post's `after_ticks` counts down, wherever it waits.
typedef struct waiting_deed {
    deed what;
    bool delayed;
} waiting_deed;

typedef struct deed_list {
    uint32_t count;
    waiting_deed items[MOST_DEEDS];
} deed_list;

typedef struct model_order {
    uint32_t player;
    Order order;
    rp_status status;
    const char *reason;
    bool is_tweak; // It sets the digest of its unit, or with none the score's, to its plan.
} model_order;

typedef struct model_cue {
    uint64_t key;
    uint32_t number;
    bool in_tick;
} model_cue;

typedef struct model {
    uint64_t tick;
    bool paused, ticking, deferring, orders_disabled;
    uint64_t umpire_from_tick; // Zero while there is none.
    Score score;
    model_unit units[SLOT_COUNT];
    model_row rows[ROW_COUNT];
    Stick sticks[PLAYER_COUNT];
    struct {
        bool given;
        Stick stick;
    } next_sticks[PLAYER_COUNT];
    uint32_t order_count, result_count;
    model_order orders[MOST_ORDERS], results[MOST_ORDERS];
    deed_list queue;
    deed_list letters; // Committed posts, in the order sent.
    uint32_t cue_count;
    model_cue cues[MOST_CUES];
} model;

// The rare situations that the default seeds must reach.
#define MILESTONES(X)                                                                              \
    X(RESTORED_PENDING_MESSAGE)                                                                    \
    X(RESTORED_TIMER)                                                                              \
    X(RESTORED_ORDER_THAT_REJECTS)                                                                 \
    X(RESTORED_AFTER_REJECTION)                                                                    \
    X(RESTORED_RETIRING_ROW)                                                                       \
    X(RESTORED_PAUSE)                                                                              \
    X(RESTORE_RELEASED_UMPIRE)                                                                     \
    X(RESTORE_REVIVED_UMPIRE)                                                                      \
    X(ARCHIVED_COMMAND)                                                                            \
    X(ARCHIVED_MESSAGE)                                                                            \
    X(ARCHIVED_TIMER)                                                                              \
    X(ARCHIVED_RETIRING_ROW)                                                                       \
    X(ARCHIVED_INPUT)                                                                              \
    X(ARCHIVED_ORDER)                                                                              \
    X(ARCHIVED_PAUSE)                                                                              \
    X(ARCHIVED_DISABLED_TYPE)                                                                      \
    X(LOAD_OUT_OF_MEMORY)                                                                          \
    X(REJECTED_WRITE_SPAWN_AND_POST)                                                               \
    X(REJECTED_SUMMONS)                                                                            \
    X(REJECTED_ROW_SPAWN)                                                                          \
    X(REJECTED_RETIREMENT)                                                                         \
    X(FAULTED_ORDER)                                                                               \
    X(ORDER_FOR_THE_DEAD)                                                                          \
    X(TWEAK_FOR_THE_DEAD)                                                                          \
    X(ARCHIVED_TWEAK)                                                                              \
    X(SOUGHT_FORWARD)                                                                              \
    X(CANCELLED_TIMER)                                                                             \
    X(TIMER_HELD_BY_PAUSE)                                                                         \
    X(LETTER_FOR_THE_DEAD)                                                                         \
    X(SECOND_CLAIMANT)                                                                             \
    X(FULL_WORLD)                                                                                  \
    X(FULL_SWARM)                                                                                  \
    X(CLEARED_SWARM)                                                                               \
    X(FOUND_UNITS_AND_ROWS)                                                                        \
    X(FOUND_TOO_MANY)                                                                              \
    X(CUE_NOT_REPEATED)                                                                            \
    X(CUE_LATE)                                                                                    \
    X(CUE_CANCELLED)                                                                               \
    X(DEED_OUT_OF_MEMORY)                                                                          \
    X(STEP_OUT_OF_MEMORY)                                                                          \
    X(RESTORE_OUT_OF_MEMORY)                                                                       \
    X(STEP_SPLIT_MANY_WAYS)

#define AS_CONSTANT(name) name,
enum { MILESTONES(AS_CONSTANT) MILESTONE_COUNT };
extern uint64_t milestones[MILESTONE_COUNT];

// ---- model.c

rp_actor model_handle(const model *world, uint32_t slot);
bool model_alive(const model *world, rp_actor actor);
rp_actor model_pawn_of(const model *world, rp_actor controller);
rp_actor model_controller_of(const model *world, rp_actor pawn);
void model_add_to_score(model *world, uint64_t number);
void deed_list_add(deed_list *list, waiting_deed item);

// A deed as the host, a hook or a command makes it, and as a job does.
outcome deed_on_model(void *context, const deed *what);
outcome deed_on_model_job(void *context, const deed *what);

// Applies the queue, and leaves its posts among the letters.
void model_commit(model *world);

// ---- model_swarm.c

// The deeds from DEED_SPAWN_ROW to DEED_LOOK. With `deferred`, a clear only retires.
outcome model_swarm_deed(model *world, const deed *what, bool deferred);
void model_end_retiring_rows(model *world);

// A digest of what lies around `center`, by brute force.
uint64_t model_look(const model *world, rp_vec3 center);

// ---- model_tick.c

void model_begin(model *world);
void model_boundary(model *world);
void model_step(model *world);

// ---- compare.c

void compare_with_model(rp_world *world, const model *expected);
void compare_results(const rp_world *world, const model *expected);

// The model's handle with the world's tag.
rp_actor handle_in(rp_world *world, rp_actor actor);

#endif
