// The end of a run. The save comes before `report`, which is no part of the game's future.
#include "cli/outcome.h"

#include "base/os.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "world/world.h"

#include <reprise/save.h>
#include <reprise/scene.h>
#include <reprise/snapshot.h>

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The errno that a write would meet, or zero.
static int obstacle_to(const char *path) {
    struct stat file;
    // To open a pipe and close it would end it for its reader.
    if (stat(path, &file) == 0 && !S_ISREG(file.st_mode))
        return S_ISDIR(file.st_mode) ? EISDIR : access(path, W_OK) == 0 ? 0 : errno;
    rp_os_output output;
    if (rp_os_output_begin(&output, path, NULL) == RP_OK)
        rp_os_output_abandon(&output);
    return output.failure;
}

int rp_check_output(rp_named_path output) {
    int obstacle = output.path ? obstacle_to(output.path) : 0;
    if (!obstacle)
        return RP_EXIT_SUCCESS;
    rp_console_say("cannot write the %s %s: %s", output.noun, output.path, strerror(obstacle));
    return RP_EXIT_BAD_INPUT;
}

bool rp_is_one_file(const char *first_path, const char *second_path) {
    struct stat first, second;
    if (stat(first_path, &first) == 0 && stat(second_path, &second) == 0)
        return S_ISREG(first.st_mode) && first.st_dev == second.st_dev &&
               first.st_ino == second.st_ino;
    return strcmp(first_path, second_path) == 0;
}

int rp_check_apart(rp_named_path output, rp_named_path other) {
    if (!output.path || !other.path || !rp_is_one_file(output.path, other.path))
        return RP_EXIT_SUCCESS;
    rp_console_say("the %s would overwrite the %s %s; give it another path", output.noun,
                   other.noun, other.path);
    return RP_EXIT_BAD_INPUT;
}

static int explain_output(rp_session *session, rp_status status) {
    if (status)
        rp_session_explain(session);
    return status ? RP_EXIT_BAD_INPUT : RP_EXIT_SUCCESS;
}

int rp_outcome_take(rp_outcome *outcome, rp_session *session, bool failed, const char *save,
                    const char *dump) {
    rp_world *world = session->world;
    void (*report)(rp_world *) = rp_game_rules(session->loaded.game)->report;
    int status = RP_EXIT_SUCCESS;
    rp_crash_guard_note("while it was being saved", rp_world_tick(world));
    fflush(stdout); // Either file may be going there too.
    // It could never step again, and the path may hold the save that the run began from.
    if (save && world->state.stopped)
        rp_console_say("%s is not written, since a fault has stopped the world", save);
    else if (save)
        status = explain_output(session, rp_world_save(world, save));
    rp_crash_guard_note("in its report", rp_world_tick(world));
    if (report && !failed)
        report(world);
    rp_crash_guard_note("after its last tick", rp_world_tick(world));
    fflush(stdout);
    if (dump)
        status = rp_first_failure(status, explain_output(session, rp_world_dump(world, dump)));
    outcome->known = true;
    outcome->tick = rp_world_tick(world)->number;
    outcome->hash = rp_world_hash(world);
    outcome->actors = rp_world_get_stats(world).actors;
    return status;
}

void rp_outcome_print(const rp_outcome *outcome, const char *more) {
    if (!outcome->known)
        return;
    double rate = outcome->seconds > 0 ? (double)outcome->ticks_run / outcome->seconds : 0;
    rp_console_say("tick %" PRIu64 ", %" PRIu64 " actor%s, hash %016" PRIx64
                   ", %.3f s, %.0f ticks per second",
                   outcome->tick, outcome->actors, outcome->actors == 1 ? "" : "s", outcome->hash,
                   outcome->seconds, rate);
    // The game may have left a line open, by any means of writing, so the object starts a new one.
    if (more)
        printf("\n{\"tick\": %" PRIu64 ", \"actors\": %" PRIu64 ", \"hash\": \"%016" PRIx64
               "\"%s}\n",
               outcome->tick, outcome->actors, outcome->hash, more);
}

static atomic_int interrupt;

static void note_interrupt(int number) {
    interrupt = number;
    signal(number, SIG_DFL);
}

void rp_interrupt_catch(void) {
    static const int numbers[] = {SIGINT, SIGTERM};
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART}, present;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (sigaction(numbers[i], NULL, &present) == 0 && present.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    // A limit on the size of files is then a failed write like any other.
    signal(SIGXFSZ, SIG_IGN);
}

bool rp_interrupted(void) {
    return atomic_load_explicit(&interrupt, memory_order_relaxed) != 0;
}

void rp_interrupt_pass_on(void) {
    if (!rp_interrupted())
        return;
    rp_console_say("interrupted");
    raise(interrupt);
}
