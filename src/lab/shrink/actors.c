// The moves of the search that concern which actors its steps name.
#include "lab/shrink/shrink.h"

#include <string.h>

enum { MAX_ACTORS = 4, MAX_BYPASSED_STEPS = 64 };

typedef struct settling {
    const char *steps;
    const rp_buffer *recaptured; // Null while it only counts.
    size_t count;
} settling;

static void settle_actor(void *context, const rp_shape *leaf, char *value) {
    settling *self = context;
    rp_shrink_actor actor;
    memcpy(&actor, value, sizeof actor);
    if (actor.origin < RP_SHRINK_SPAWNED)
        return;
    self->count++;
    if (self->recaptured)
        memcpy(value, self->recaptured->bytes + (value - self->steps), leaf->size);
}

// Where stand-ins have been found for missing actors, two names may mean one actor, and then no
// move would change them together.
void rp_shrink_settle_actors(rp_shrinker *shrinker) {
    const rp_buffer *steps = &shrinker->best.steps;
    settling self = {.steps = steps->bytes};
    RP_EACH_SHRINK_STEP (step, steps)
        rp_shrink_visit_actors(shrinker->game, step, settle_actor, &self);
    if (!self.count || shrinker->stopped)
        return;
    self.recaptured = shrinker->recapture(shrinker, &shrinker->best);
    if (!self.recaptured || self.recaptured->size != steps->size)
        return;
    RP_EACH_SHRINK_STEP (step, steps)
        rp_shrink_visit_actors(shrinker->game, step, settle_actor, &self);
}

typedef struct cast {
    uint64_t actors[MAX_ACTORS];
    size_t count;
} cast;

static void gather_actor(void *context, const rp_shape *leaf, char *value) {
    cast *self = context;
    if (self->count < MAX_ACTORS)
        memcpy(&self->actors[self->count++], value, leaf->size);
}

static void exchange_actor(void *context, const rp_shape *leaf, char *value) {
    const uint64_t *pair = context;
    if (memcmp(value, &pair[0], leaf->size) == 0)
        memcpy(value, &pair[1], leaf->size);
    else if (memcmp(value, &pair[1], leaf->size) == 0)
        memcpy(value, &pair[0], leaf->size);
}

// Leaves out the step at this offset, and exchanges the two actors in all steps before it.
static bool try_exchange(rp_shrinker *shrinker, size_t at, uint64_t first, uint64_t second) {
    rp_buffer *steps = &shrinker->candidate.steps;
    if (first == second || !rp_shrink_copy_best(shrinker))
        return false;
    rp_shrink_step *gone = rp_shrink_step_at(steps, at);
    RP_EACH_SHRINK_STEP (step, steps)
        if (step < gone)
            rp_shrink_visit_actors(shrinker->game, step, exchange_actor,
                                   (uint64_t[]){first, second});
    size_t size_bytes = rp_shrink_step_bytes(gone);
    steps->size -= size_bytes;
    memmove(gone, steps->bytes + at + size_bytes, steps->size - at);
    return rp_shrink_try(shrinker);
}

void rp_shrink_bypass(rp_shrinker *shrinker) {
    const rp_buffer *steps = &shrinker->best.steps;
    if (rp_shrink_count_steps(&shrinker->best) > MAX_BYPASSED_STEPS)
        return;
    RP_EACH_SHRINK_STEP (step, steps) {
        cast own = {0};
        rp_shrink_visit_actors(shrinker->game, step, gather_actor, &own);
        for (size_t i = 0; i < own.count; i++)
            for (size_t j = 0; j < i; j++)
                if (try_exchange(shrinker, (size_t)((char *)step - steps->bytes), own.actors[i],
                                 own.actors[j]))
                    return;
    }
}
