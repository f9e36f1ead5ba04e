// Leaving out steps and ticks. Each pass goes from the end to the start, so that a command goes
// before the one that spawned its actor, and successive trials share their beginnings.
#include "lab/shrink/shrink.h"

#include <string.h>

enum {
    MAX_TRIALS = 50000,
    MAX_PAIRED_STEPS = 24, // Pairs are tried only in a plan this short.
    MAX_SHIFT = 4,         // How many spawns of one command, or one tick, are allowed for.
    SLACK_TICKS = 64
};

static void truncate_plan(rp_shrink_plan *plan, uint64_t ticks) {
    plan->ticks = ticks;
    RP_EACH_SHRINK_STEP (step, &plan->steps)
        if (step->tick > ticks)
            plan->steps.size = (size_t)((char *)step - plan->steps.bytes);
}

bool rp_shrink_try(rp_shrinker *self) {
    rp_shrink_plan *plan = &self->candidate;
    uint64_t digest = rp_text_hash(plan->steps.bytes, plan->steps.size) + plan->ticks;
    rp_map_entry *entry = rp_map_insert(&self->game->allocator, &self->tried, digest ? digest : 1);
    self->stopped |= !entry || self->trials == MAX_TRIALS;
    if (!entry || self->stopped || entry->number++)
        return false;
    self->trials++;
    uint64_t tick = self->judge(self, plan);
    if (!tick)
        return false;
    rp_shrink_plan former = self->best;
    truncate_plan(plan, tick);
    self->best = *plan;
    self->candidate = former;
    self->successes++;
    return true;
}

static bool empty_candidate(rp_shrinker *self) {
    self->candidate.ticks = self->best.ticks;
    self->candidate.steps.size = 0;
    self->stopped |= !rp_buffer_reserve(&self->game->allocator, &self->candidate.steps,
                                        self->best.steps.size + 1);
    return !self->stopped;
}

static rp_shrink_step *keep(rp_shrinker *self, const rp_shrink_step *step) {
    size_t size_bytes = rp_shrink_step_bytes(step);
    return memcpy(rp_buffer_push(&self->game->allocator, &self->candidate.steps, size_bytes), step,
                  size_bytes);
}

bool rp_shrink_copy_best(rp_shrinker *self) {
    if (!empty_candidate(self))
        return false;
    RP_EACH_SHRINK_STEP (step, &self->best.steps)
        keep(self, step);
    return true;
}

// How the actors that steps name are to be renumbered.
typedef struct renumbering {
    // Those that commands spawned in this tick, from this serial number on, move by `shift`.
    uint64_t tick;
    uint32_t first_serial;
    int32_t shift;
    uint64_t cut_from, cut_ticks;
} renumbering;

static uint64_t after_cut(const renumbering *how, uint64_t tick) {
    return tick < how->cut_from                    ? tick
           : tick < how->cut_from + how->cut_ticks ? how->cut_from
                                                   : tick - how->cut_ticks;
}

static void renumber_actor(void *context, const rp_shape *leaf, char *value) {
    const renumbering *how = context;
    rp_shrink_actor actor;
    (void)leaf;
    memcpy(&actor, value, sizeof actor);
    if (actor.origin == RP_SHRINK_COMMANDED && actor.number == how->tick &&
        actor.serial >= how->first_serial)
        actor.serial = (uint16_t)(actor.serial + how->shift);
    if (actor.origin >= RP_SHRINK_SPAWNED)
        actor.number = (uint32_t)after_cut(how, actor.number);
    memcpy(value, &actor, sizeof actor);
}

static void keep_renumbered(rp_shrinker *self, const rp_shrink_step *step, renumbering how) {
    rp_shrink_step *kept = keep(self, step);
    kept->tick = after_cut(&how, step->tick);
    rp_shrink_visit_actors(self->game, kept, renumber_actor, &how);
}

// Steps by their places: those from `first` to before `end`, and one more unless that is SIZE_MAX.
typedef struct omission {
    size_t first, end, other;
} omission;

// With fewer steps the failure may come later, so the trial runs on for a while.
static bool try_without(rp_shrinker *self, omission omitted, renumbering how) {
    size_t place = 0;
    if (!empty_candidate(self))
        return false;
    RP_EACH_SHRINK_STEP (step, &self->best.steps) {
        if ((place < omitted.first || place >= omitted.end) && place != omitted.other)
            keep_renumbered(self, step, how);
        place++;
    }
    self->candidate.ticks = 2 * self->best.ticks + SLACK_TICKS;
    return self->candidate.steps.size < self->best.steps.size && rp_shrink_try(self);
}

static void omit_types(rp_shrinker *self) {
    for (uint32_t id = 0; id < self->game->component_count; id++) {
        rp_storage storage = self->game->components[id].storage;
        if ((storage != RP_STORAGE_INPUT && storage != RP_STORAGE_COMMAND) ||
            !empty_candidate(self))
            continue;
        RP_EACH_SHRINK_STEP (step, &self->best.steps)
            if (step->id != id)
                keep(self, step);
        if (self->candidate.steps.size < self->best.steps.size)
            rp_shrink_try(self);
    }
}

static void omit_runs(rp_shrinker *self) {
    for (size_t run = rp_shrink_count_steps(&self->best); run; run /= 2) {
        for (size_t end = rp_shrink_count_steps(&self->best); end && !self->stopped;) {
            size_t first = end > run ? end - run : 0;
            try_without(self, (omission){first, end, SIZE_MAX}, (renumbering){0});
            end = first;
        }
    }
}

// If the step spawned anything, the later spawns of its tick get lower numbers without it.
static void omit_spawner(rp_shrinker *self, size_t place) {
    const rp_shrink_step *step = rp_shrink_step_at(&self->best.steps, 0);
    for (size_t i = 0; step && i < place; i++)
        step = rp_shrink_step_after(&self->best.steps, step);
    for (uint32_t first = 1; step && first <= 4 * MAX_SHIFT; first++)
        for (int32_t shift = 1; shift <= MAX_SHIFT && shift <= (int32_t)first; shift++)
            if (try_without(self, (omission){place, place + 1, SIZE_MAX},
                            (renumbering){step->tick, first, -shift, 0, 0}))
                return;
}

// These find what omit_runs cannot, such as a switch that is turned on and off again.
static void omit_with_care(rp_shrinker *self) {
    size_t count = rp_shrink_count_steps(&self->best);
    for (size_t place = count; place-- && !self->stopped;) {
        omit_spawner(self, place);
        for (size_t other = place; count <= MAX_PAIRED_STEPS && other--;)
            if (try_without(self, (omission){place, place + 1, other}, (renumbering){0}))
                return;
    }
}

// With `merges`, the commands of the ticks that go, and the input of the last, join the next tick.
static bool try_cut(rp_shrinker *self, renumbering how, bool merges) {
    uint64_t end = how.cut_from + how.cut_ticks;
    if (end > self->best.ticks || !empty_candidate(self))
        return false;
    RP_EACH_SHRINK_STEP (step, &self->best.steps) {
        bool moves = merges && (step->id != self->game->input_id || step->tick + 1 == end);
        if (step->tick < how.cut_from || step->tick >= end || moves)
            keep_renumbered(self, step, how);
    }
    self->candidate.ticks -= how.cut_ticks;
    return rp_shrink_try(self);
}

static void cut_ticks(rp_shrinker *self) {
    for (uint64_t run = self->best.ticks - 1; run; run /= 2) {
        for (uint64_t end = self->best.ticks; end > 1 && !self->stopped;) {
            uint64_t first = end > run ? end - run : 1;
            renumbering how = {.tick = end, .cut_from = first, .cut_ticks = end - first};
            bool cut = try_cut(self, how, false) || try_cut(self, how, true);
            // The spawns of the commands that have joined a tick come before its own.
            while (!cut && run == 1 && ++how.shift <= MAX_SHIFT)
                cut = try_cut(self, how, true);
            end = first < self->best.ticks ? first : self->best.ticks;
        }
    }
}

void rp_shrink_search(rp_shrinker *self) {
    for (uint64_t before = UINT64_MAX; before != self->successes && !self->stopped;) {
        before = self->successes;
        omit_types(self);
        omit_runs(self);
        rp_shrink_settle_actors(self);
        cut_ticks(self);
        rp_shrink_settle_actors(self);
        rp_shrink_values(self);
        if (before == self->successes)
            omit_with_care(self);
        if (before == self->successes)
            rp_shrink_bypass(self);
    }
    rp_buffer_release(&self->game->allocator, &self->candidate.steps);
    rp_map_release(&self->game->allocator, &self->tried);
}
