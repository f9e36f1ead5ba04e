// Random operations on a real world and on a naive model of it, which must never differ.
//
// REPRISE_SEEDS=7 or REPRISE_SEEDS=0..9999 chooses the seeds; REPRISE_VERBOSE=1 prints each step.
// A feature joins in with a component in game.c, a call in call.c or an operation in operations.c,
// its rule in a model file, and a check in compare.c.
// Commands, messages, cues, swarms and threads have a game and a model of their own in gameplay/.
// Definitions and scenes have theirs in scenes/, and Lua in scripted/.
#include "report.h"
#include "simulation.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void the_world_agrees_with_its_model(void **state) {
    (void)state;
    run_seeds(100, simulate);
    if (!runs_default_seeds())
        return;
    // This one reuses a slot while commands for its last actor are still queued.
    run_seed(211, simulate);
    for (size_t i = 0; i < MILESTONE_COUNT; i++)
        if (!milestones[i])
            fail_msg("the default seeds no longer reach milestone %zu of simulation.h", i);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_world_agrees_with_its_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
