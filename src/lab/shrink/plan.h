// A plan: the input and commands of a run, as plain bytes that any world of the game can play.
// It holds no handles, since those shift when a command that spawns is left out.
#ifndef REPRISE_LAB_SHRINK_PLAN_H
#define REPRISE_LAB_SHRINK_PLAN_H

#include "world/world.h"

// One player's input for a tick, one command, or one tweak. Its value follows, padded to 8 bytes,
// with zeros in all that is not in use. A tweak's ends with an rp_shrink_tweak.
typedef struct rp_shrink_step {
    uint64_t tick;
    uint16_t player;
    uint16_t id; // Of its type.
    uint32_t value_bytes;
} rp_shrink_step;

typedef struct rp_shrink_plan {
    uint64_t ticks;
    rp_buffer steps; // In the order that they are given.
} rp_shrink_plan;

typedef enum rp_shrink_origin {
    RP_SHRINK_HANDLE, // Null, or dead. `number` is its slot, and the rest its generation.
    // `number` is the key of its id among the texts. Or it is zero, and `serial` is its place among
    // the actors of its type that no tick has spawned.
    RP_SHRINK_NAMED,
    RP_SHRINK_SPAWNED,
    RP_SHRINK_COMMANDED // Spawned by a command. For both, `number` is the tick.
} rp_shrink_origin;

// What a step's value has in place of an rp_actor.
typedef struct rp_shrink_actor {
    uint32_t number;
    uint32_t serial : 16;
    uint32_t type : 14;
    uint32_t origin : 2;
} rp_shrink_actor;

typedef struct rp_shrink_tweak {
    rp_shrink_actor actor;
    uint32_t offset, size; // Of the field.
    char path[128];
} rp_shrink_tweak;

static inline size_t rp_shrink_step_bytes(const rp_shrink_step *step) {
    return sizeof *step + rp_round_up(step->value_bytes, 8);
}

static inline char *rp_shrink_value(const rp_shrink_step *step) {
    return (char *)(step + 1);
}

// Null past the end.
static inline rp_shrink_step *rp_shrink_step_at(const rp_buffer *steps, size_t offset) {
    return offset < steps->size ? (rp_shrink_step *)(void *)(steps->bytes + offset) : NULL;
}

static inline rp_shrink_step *rp_shrink_step_after(const rp_buffer *steps,
                                                   const rp_shrink_step *step) {
    return rp_shrink_step_at(steps, (size_t)((const char *)step - steps->bytes) +
                                        rp_shrink_step_bytes(step));
}

#define RP_EACH_SHRINK_STEP(step, steps)                                                           \
    for (rp_shrink_step *step = rp_shrink_step_at(steps, 0); step;                                 \
         step = rp_shrink_step_after(steps, step))

// Null if the step is no tweak.
rp_shrink_tweak *rp_shrink_tweak_of(const rp_game *game, const rp_shrink_step *step);

// That of the step's value. The count of a list has one with nothing in it.
const rp_shape *rp_shrink_shape(const rp_game *game, const rp_shrink_step *step);

// Visits each rp_shrink_actor of the step, a tweak's own too.
void rp_shrink_visit_actors(const rp_game *game, const rp_shrink_step *step,
                            rp_leaf_visitor *visitor, void *context);

size_t rp_shrink_count_steps(const rp_shrink_plan *plan);

// Is told the texts that steps refer to, some of them many times.
typedef void rp_shrink_text_note(void *context, uint64_t key, const char *bytes, size_t length);

// Appends, as steps, what waits for the world's next tick from byte `from` of its intake on.
// The buffer is of the world's allocator. Returns false if memory ran out.
bool rp_shrink_capture(rp_world *world, size_t from, rp_buffer *steps, rp_shrink_text_note *note,
                       void *context);

// Gives the step to the world, and leaves in `value` what was given. An actor that this run does
// not have is replaced by the one of its type that was spawned nearest to it.
rp_status rp_shrink_give(rp_world *world, const rp_shrink_step *step, const rp_strings *texts,
                         char *value);

#endif
