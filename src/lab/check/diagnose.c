// Finding out why a trial came out different. One trial makes many changes at once, which is cheap
// while the game is sound. Here each is tried alone, and gets the blame only if the difference
// comes and goes with it: a static variable makes any trial differ.
#include "lab/check/checker.h"

#include "content/diff/diff.h"

#include <stdio.h>

enum { PLAIN_TRIALS = 4, RACE_TRIALS = 32, STREAM_RACE = 0 };

static const char lost_native_advice[] =
    "The tick came out differently once native data was rebuilt. `resume` must rebuild it from "
    "the fields alone, so keep what changes in a field, and not there or in a static variable.";

// A trial that differs also fills `finding`.
static rp_verdict attempt(rp_checker *checker, rp_trial trial, rp_finding *finding) {
    rp_verdict verdict = rp_run_trial(checker, trial);
    return verdict != RP_DIFFERENT || rp_checker_compare(checker, &checker->after, finding)
               ? verdict
               : RP_SETTLED;
}

static bool concerns_native_data(const rp_checker *checker, const rp_finding *finding) {
    const rp_game *game = checker->world->game;
    const rp_component *component = rp_game_find_component(game, finding->difference.component);
    return component && rp_game_component_info(game, component)->has_native;
}

// Returns whether a rollback alone settles the matter. It rebuilds native data too, and is known by
// that if every run after it agrees with the others but not with the first.
static bool blame_rollback(rp_checker *checker) {
    rp_finding first, later;
    uint64_t first_hash = 0;
    uint32_t different = 0, alike = 0;
    for (uint32_t i = 0; i < PLAIN_TRIALS; i++) {
        rp_verdict verdict = attempt(checker, (rp_trial){0}, different ? &later : &first);
        if (verdict == RP_SETTLED)
            return true;
        if (verdict == RP_DIFFERENT && !different++)
            first_hash = rp_world_hash(checker->world);
        alike += different && rp_world_hash(checker->world) == first_hash;
    }
    if (!different)
        return false;
    bool lost_native = alike == PLAIN_TRIALS && concerns_native_data(checker, &first);
    first.advice = lost_native ? lost_native_advice : NULL;
    rp_checker_add(checker, lost_native ? RP_FINDING_RESUME : RP_FINDING_STATIC_VARIABLE, &first);
    return true;
}

static bool follows(rp_checker *checker, rp_trial trial, rp_finding *finding) {
    return attempt(checker, trial, finding) == RP_DIFFERENT &&
           rp_run_trial(checker, trial) == RP_DIFFERENT &&
           rp_run_trial(checker, (rp_trial){0}) == RP_SAME;
}

// Scrambles each unhashed field at or below `shape` alone, until one makes a difference.
static bool find_cause(rp_checker *checker, uint32_t column, const rp_shape *shape, size_t offset,
                       rp_finding *finding) {
    if (!(shape->holds & RP_HOLDS_UNHASHED) || shape->type->kind == RP_KIND_NATIVE)
        return false;
    if (shape->uses & RP_IN_HASH) {
        for (const rp_shape *child = shape->children; child < shape->children + shape->child_count;
             child++)
            if (find_cause(checker, column, child, offset + child->offset, finding))
                return true;
        return false;
    }
    if (attempt(checker, (rp_trial){RP_TRY_SCRAMBLE, shape}, finding) != RP_DIFFERENT)
        return false;
    const rp_shape *root = checker->world->store.columns[column].layout->shape;
    snprintf(finding->cause, sizeof finding->cause, "%s%s%s",
             rp_place_of_lane(checker->world, column, 0).component, root->field ? "." : "",
             root->field ? root->field->name : "");
    rp_append_path(root, offset, shape, finding->cause, sizeof finding->cause);
    return true;
}

static void blame_scrambling(rp_checker *checker) {
    const rp_store *store = &checker->world->store;
    rp_finding finding;
    if (!follows(checker, (rp_trial){.changes = RP_TRY_SCRAMBLE}, &finding))
        return;
    for (uint32_t i = 0; i < store->column_count; i++)
        if (store->columns[i].layout && store->columns[i].has_blocks &&
            find_cause(checker, i, store->columns[i].layout->shape, 0, &finding))
            break;
    rp_checker_add(checker, RP_FINDING_UNHASHED, &finding);
}

static void blame_changes(rp_checker *checker, uint32_t changes) {
    uint32_t suspension = changes & RP_TRY_SAVE ? RP_TRY_SUSPEND_ALL : changes & RP_TRY_SUSPEND;
    rp_finding finding;
    if (suspension && follows(checker, (rp_trial){.changes = suspension}, &finding)) {
        finding.advice = lost_native_advice;
        rp_checker_add(checker, RP_FINDING_RESUME, &finding);
    } else if ((changes & RP_TRY_SAVE) &&
               follows(checker, (rp_trial){.changes = RP_TRY_SAVE}, &finding)) {
        rp_checker_add(checker, RP_FINDING_SAVE, &finding);
    }
    if (changes & RP_TRY_SCRAMBLE)
        blame_scrambling(checker);
    if ((changes & RP_TRY_BACKWARDS) &&
        follows(checker, (rp_trial){.changes = RP_TRY_BACKWARDS}, &finding))
        rp_checker_add(checker, RP_FINDING_THREADS, &finding);
}

// A race need not show again. So the threads keep the blame unless one thread alone differs too,
// in trials that are mixed at random lest a static counter keep step with them.
static bool is_race(rp_checker *checker) {
    for (uint32_t i = 0; i < RACE_TRIALS; i++) {
        bool threaded = rp_checker_random(checker, ~(uint64_t)i, STREAM_RACE) & 1;
        if (rp_run_trial(checker, (rp_trial){.changes = threaded ? RP_TRY_THREADS : 0}) !=
                RP_SAME &&
            !threaded)
            return false;
    }
    return true;
}

void rp_diagnose(rp_checker *checker, uint32_t changes) {
    bool may_have_raced = (changes & RP_TRY_THREADS) && checker->shared;
    size_t found_before = checker->finding_count;
    rp_finding first;
    if (!rp_checker_compare(checker, &checker->after, &first) || blame_rollback(checker))
        return;
    blame_changes(checker, changes);
    if (checker->finding_count != found_before)
        return;
    bool raced = may_have_raced && is_race(checker);
    if (!checker->status)
        rp_checker_add(checker, raced ? RP_FINDING_THREADS : RP_FINDING_STATIC_VARIABLE, &first);
}
