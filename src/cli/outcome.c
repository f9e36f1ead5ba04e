// The end of a run. The save comes before `report`, which is no part of the game's future.
#include "cli/outcome.h"

#include "base/message.h"
#include "base/os.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "cli/diff_json.h"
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

int rp_check_all_apart(const rp_named_path *outputs, size_t count, rp_named_path other) {
    for (size_t i = 0; i < count; i++)
        if (rp_check_apart(outputs[i], other))
            return RP_EXIT_BAD_INPUT;
    return RP_EXIT_SUCCESS;
}

int rp_check_outputs(const rp_named_path *outputs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (rp_check_output(outputs[i]))
            return RP_EXIT_BAD_INPUT;
        for (size_t j = 0; j < i; j++)
            if (rp_check_apart(outputs[i], outputs[j]))
                return RP_EXIT_BAD_INPUT;
    }
    return RP_EXIT_SUCCESS;
}

rp_outcome rp_outcome_begin(void) {
    return (rp_outcome){.more = rp_line_begin()};
}

static uint64_t key_of(const rp_spec *spec) {
    return rp_text_hash(spec->name, strlen(spec->name));
}

static rp_status ask(rp_outcome *outcome, rp_world *world, const rp_spec *spec, bool *holds,
                     rp_witness *witness) {
    rp_status status = rp_spec_evaluate(world, spec, holds, witness);
    if (status)
        rp_why_take_fault(&outcome->failure, world->state.tick.number, rp_world_error(world));
    return status;
}

static rp_status judge(rp_outcome *outcome, rp_world *world) {
    const rp_spec *spec;
    for (size_t i = 0; (spec = rp_game_spec(world->game, i)); i++) {
        if (spec->kind != RP_SPEC_FIRST_TICK || rp_map_find(&outcome->first_ticks, key_of(spec)))
            continue;
        bool holds;
        rp_status status = ask(outcome, world, spec, &holds, NULL);
        if (status)
            return status;
        if (!holds)
            continue;
        rp_map_entry *entry =
            rp_map_insert(outcome->more.allocator, &outcome->first_ticks, key_of(spec));
        if (!entry)
            return rp_world_fail(world, RP_OUT_OF_MEMORY, "out of memory");
        entry->number = world->state.tick.number;
    }
    return world->game->spec_count ? rp_why_check(world, &outcome->failure) : RP_OK;
}

rp_status rp_outcome_judge(rp_outcome *outcome, rp_world *world) {
    rp_status status = judge(outcome, world);
    outcome->broken = status != RP_OK;
    return status;
}

// A world that a fault has stopped is partway through a tick, so it is asked nothing more.
void rp_outcome_measure(rp_outcome *outcome, rp_workspace *workspace) {
    rp_world *world = workspace->world;
    const rp_spec *spec;
    rp_crash_guard_note("in a metric", rp_world_tick(world));
    size_t first_metric = 0;
    while ((spec = rp_game_spec(world->game, first_metric)) && spec->kind == RP_SPEC_INVARIANT)
        first_metric++;
    if (!spec)
        return;
    rp_json_add_open(&outcome->more, "metrics", '{');
    for (size_t i = 0; (spec = rp_game_spec(world->game, i)); i++) {
        if (spec->kind == RP_SPEC_INVARIANT ||
            (spec->kind == RP_SPEC_METRIC && world->state.stopped))
            continue;
        const rp_map_entry *first = rp_map_find(&outcome->first_ticks, key_of(spec));
        rp_witness witness = {.value = first ? (int64_t)first->number : 0};
        bool holds = first != NULL;
        if (spec->kind == RP_SPEC_METRIC && ask(outcome, world, spec, &holds, &witness)) {
            rp_workspace_explain(workspace);
            continue;
        }
        char value[24];
        snprintf(value, sizeof value, "%" PRId64, witness.value);
        rp_console_say("metric %s: %s", spec->name, holds ? value : "never");
        rp_json_add_literal(&outcome->more, spec->name, holds ? value : "null");
    }
    rp_json_close(&outcome->more, '}');
}

int rp_outcome_answer(rp_outcome *outcome, rp_world *world, const char *question) {
    if (!question)
        return RP_EXIT_SUCCESS;
    rp_buffer text = {0};
    rp_json_put_key(&outcome->more, "why");
    int status = rp_why_answer(world, question, &text, &outcome->more);
    if (text.size)
        fputs(text.bytes, stdout);
    rp_buffer_release(outcome->more.allocator, &text);
    return status;
}

void rp_outcome_tell_causes(rp_outcome *outcome, rp_world *world) {
    rp_buffer text = {0};
    rp_json_put_key(&outcome->more, "causes");
    rp_why_tell_causes(world, &outcome->failure, &text, &outcome->more);
    if (text.size)
        rp_console_say("%.*s", (int)text.size - 1, text.bytes);
    rp_buffer_release(outcome->more.allocator, &text);
}

void rp_outcome_note_fault(rp_outcome *outcome, const rp_workspace *workspace) {
    if (!outcome->failure.kind && workspace->faults)
        rp_why_take_fault(&outcome->failure, workspace->world->state.tick.number,
                          workspace->last_fault);
}

void rp_outcome_note_difference(rp_outcome *outcome, rp_number first_tick) {
    char tick[24] = "null";
    if (first_tick.given)
        snprintf(tick, sizeof tick, "%" PRIu64, first_tick.value);
    rp_json_add_literal(&outcome->more, "first_difference", tick);
}

static int explain_output(rp_workspace *workspace, rp_status status) {
    if (status)
        rp_workspace_explain(workspace);
    return status ? RP_EXIT_BAD_INPUT : RP_EXIT_SUCCESS;
}

int rp_outcome_take(rp_outcome *outcome, rp_workspace *workspace, bool failed, const char *save,
                    const char *dump) {
    rp_world *world = workspace->world;
    void (*report)(rp_world *) = rp_game_rules(workspace->loaded.game)->report;
    int status = RP_EXIT_SUCCESS;
    rp_crash_guard_note("while it was being saved", rp_world_tick(world));
    fflush(stdout); // Either file may be going there too.
    // It could never step again, and the path may hold the save that the run began from.
    if (save && world->state.stopped)
        rp_console_say("%s is not written, since a fault has stopped the world", save);
    else if (save)
        status = explain_output(workspace, rp_world_save(world, save));
    rp_crash_guard_note("in its report", rp_world_tick(world));
    if (report && !failed)
        report(world);
    rp_crash_guard_note("after its last tick", rp_world_tick(world));
    fflush(stdout);
    if (dump)
        status = rp_first_failure(status, explain_output(workspace, rp_world_dump(world, dump)));
    rp_outcome_note_fault(outcome, workspace);
    outcome->known = true;
    outcome->tick = rp_world_tick(world)->number;
    outcome->hash = rp_world_hash(world);
    outcome->actors = rp_world_get_stats(world).actors;
    return status;
}

static void print_known(rp_outcome *outcome, bool json) {
    rp_json_writer *more = &outcome->more;
    double rate = outcome->seconds > 0 ? (double)outcome->ticks_run / outcome->seconds : 0;
    rp_console_say("tick %" PRIu64 ", %" PRIu64 " actor%s, hash %016" PRIx64
                   ", %.3f s, %.0f ticks per second",
                   outcome->tick, outcome->actors, rp_plural(outcome->actors), outcome->hash,
                   outcome->seconds, rate);
    rp_why_put_failure(more, &outcome->failure);
    if (json && more->status)
        rp_console_say("cannot write the JSON: %s", rp_status_text(more->status));
    // The game may have left a line open, by any means of writing, so the object starts a new one.
    if (json && !more->status)
        printf("\n{\"tick\": %" PRIu64 ", \"actors\": %" PRIu64 ", \"hash\": \"%016" PRIx64
               "\"%s%.*s}\n",
               outcome->tick, outcome->actors, outcome->hash, more->empty ? "" : ", ",
               (int)more->text.size - 1, more->text.bytes + 1);
}

void rp_outcome_print(rp_outcome *outcome, bool json) {
    if (outcome->known)
        print_known(outcome, json);
    rp_map_release(outcome->more.allocator, &outcome->first_ticks);
    rp_buffer_release(outcome->more.allocator, &outcome->more.text);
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
