// Making findings, and putting them into words.
#include "lab/check/checker.h"

#include "content/diff/diff.h"

#include <inttypes.h>
#include <stdio.h>

static const struct {
    const char *name, *headline, *advice;
} kinds[RP_FINDING_KIND_COUNT] = {
    [RP_FINDING_STATIC_VARIABLE] = {"static_variable",
                                    "a static variable, or other state outside the world",
                                    "The tick came out differently when it ran again. Keep what "
                                    "lasts from tick to tick in a component or a resource."},
    [RP_FINDING_STRAY_WRITE] = {"stray_write", "a write through a stale or read-only pointer",
                                "Write only through a pointer from rp_get or RP_WRITE, and get it "
                                "again in each callback: keep the handle, not the pointer."},
    [RP_FINDING_SUSPEND] = {"clobbering_suspend", "`suspend` changes a hashed field",
                            "`suspend` may write only native and unhashed fields."},
    [RP_FINDING_RESUME] = {"clobbering_resume", "`resume` or `deinit` changes the state",
                           "`resume` runs after any load or rollback, so it and `deinit` may write "
                           "only native and unhashed fields. Set first values in `awake`."},
    [RP_FINDING_UNHASHED] = {"unhashed_dependence", "dependence on an unhashed field",
                             "Do not read an unhashed field in the simulation, or take `.unhashed` "
                             "off it."},
    [RP_FINDING_THREADS] = {"thread_dependence", "dependence on the thread count",
                            "Rows and systems run in any order and at once, so they must share no "
                            "static variable. Gather results in a once-per-tick system."},
    [RP_FINDING_PROVISIONAL] = {"provisional_handle", "an escaped provisional handle",
                                "A handle from rp_queue_spawn is good only in that system's "
                                "commands. Store it with rp_queue_set_field or rp_queue_put."},
    [RP_FINDING_NAN] = {"nan", "a NaN",
                        "Look for 0 / 0, the root of a negative number, or infinity less "
                        "infinity. A NaN spreads, and its bits are not portable."},
    [RP_FINDING_SAVE] = {"save", "the world differs after a save and a load",
                         "Whatever the game keeps outside the world must follow from the world "
                         "alone, also after a load."},
    [RP_FINDING_SCRIPT_STATE] = {"script_state", "state in a script's own variables",
                                 "Locals and tables of a script are not rolled back or saved. Keep "
                                 "what lasts from call to call in a declared field."}};

bool rp_checker_note(rp_checker *checker, rp_status status) {
    if (status && !checker->status) {
        checker->status = status;
        snprintf(checker->reason, sizeof checker->reason, "%s", rp_world_error(checker->world));
    }
    return !status;
}

void rp_finding_of_hashes(rp_finding *finding, uint64_t expected, uint64_t actual) {
    rp_difference *difference = &finding->difference;
    *finding = (rp_finding){.difference = {.field = "(hash)"}, .count = 1};
    snprintf(difference->values[0], sizeof *difference->values, "%016" PRIx64, expected);
    snprintf(difference->values[1], sizeof *difference->values, "%016" PRIx64, actual);
}

bool rp_checker_compare(rp_checker *checker, const rp_moment *expected, rp_finding *finding) {
    *finding = (rp_finding){0};
    if (!checker->holder && !(checker->holder = rp_world_create_inert(checker->world)))
        return rp_checker_note(checker, rp_out_of_memory(checker->world));
    rp_diff_options options = {.differences = &finding->difference, .capacity = 1};
    rp_status status = rp_world_restore(checker->holder, expected->snapshot);
    if (!status)
        status = rp_world_diff(checker->holder, checker->world, &options, &finding->count);
    if (status)
        rp_world_fail(checker->world, status, "%s", rp_world_error(checker->holder));
    else if (!finding->count)
        rp_finding_of_hashes(finding, expected->hash, rp_world_hash(checker->world));
    return rp_checker_note(checker, status);
}

void rp_checker_add(rp_checker *checker, rp_finding_kind kind, const rp_finding *finding) {
    for (size_t i = 0; i < checker->finding_count; i++)
        if (checker->findings[i].kind == kind)
            return;
    rp_finding *added = &checker->findings[checker->finding_count++];
    *added = *finding;
    added->kind = kind;
    added->difference.tick = checker->tick;
    added->advice = finding->advice ? finding->advice : kinds[kind].advice;
}

bool rp_checker_expect(rp_checker *checker, const rp_moment *expected, rp_finding_kind kind) {
    if (rp_world_hash(checker->world) == expected->hash)
        return true;
    rp_finding finding;
    if (rp_checker_compare(checker, expected, &finding))
        rp_checker_add(checker, kind, &finding);
    return false;
}

const rp_finding *rp_checker_finding(const rp_checker *checker, size_t index) {
    return index < checker->finding_count ? &checker->findings[index] : NULL;
}

const char *rp_finding_name(rp_finding_kind kind) {
    return (size_t)kind < RP_FINDING_KIND_COUNT ? kinds[kind].name : "unknown";
}

size_t rp_finding_print(const rp_finding *finding, char *text, size_t capacity) {
    const rp_difference *difference = &finding->difference;
    bool known = (size_t)finding->kind < RP_FINDING_KIND_COUNT;
    bool compared = finding->kind != RP_FINDING_NAN && finding->kind != RP_FINDING_PROVISIONAL;
    char place[RP_PLACE_BYTES], more[48] = "";
    if (finding->kind == RP_FINDING_SCRIPT_STATE)
        snprintf(place, sizeof place, "%s: %s", difference->component, difference->field);
    else
        rp_print_place(difference, place, sizeof place);
    if (finding->count > 1)
        snprintf(more, sizeof more, " (and %" PRIu64 " more)", finding->count - 1);
    return (size_t)snprintf(text, capacity, "tick %" PRIu64 ": %s%s%s: %s is %s%s%s%s",
                            difference->tick, known ? kinds[finding->kind].headline : "unknown",
                            *finding->cause ? ", " : "", finding->cause, place,
                            difference->values[1], compared ? ", not " : "",
                            compared ? difference->values[0] : "", more);
}
