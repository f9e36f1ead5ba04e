// Shrinking a seed: a run with the bots, the search, and a last run that is recorded. No replay is
// left that has not shown the failure.
#include "cli/shrink/shrink.h"

#include "base/message.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/diff_json.h"
#include "cli/outcome.h"
#include "cli/shrink/trial.h"
#include "lab/shrink/shrink.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DEFAULT_TIMEOUT_SECONDS = 10, DEFAULT_BUDGET_SECONDS = 60 };

typedef struct shrinking {
    rp_shrink_options options;
    rp_trials trials;
    rp_trial_verdict first, last;
    rp_shrink_plan original;
    uint64_t began;
    const char *obstacle; // Why there is no replay.
} shrinking;

static const rp_allocator c_library;

static bool follows(const char *start, const char *at, const char *words) {
    size_t length = strlen(words);
    return (size_t)(at - start) >= length && memcmp(at - length, words, length) == 0;
}

// The first line of a report, without the ids and numbers that change as a run shrinks. The name of
// a spec, and a script's line, stay.
static void take_gist(const char *report, char *gist) {
    for (const char *at = report; *at && *at != '\n';) {
        const char *closing =
            *at == '"' && follows(report, at, " on ") ? strchr(at + 1, '"') : NULL;
        size_t sign = *at == '-', digits = strspn(at + sign, "0123456789");
        bool in_name = at > report && (isalpha((unsigned char)at[-1]) || at[-1] == '_');
        if (closing) {
            at = closing + 1;
        } else if (strncmp(at, "e_cs", 4) == 0) {
            at += 4 + strspn(at + 4, "0123456789cx");
        } else if (!digits) {
            *gist++ = *at++;
        } else if (in_name || follows(report, at, ".lua:")) {
            memcpy(gist, at, sign + digits);
            gist += sign + digits;
            at += sign + digits;
        } else {
            at += sign + strspn(at + sign, "0123456789.e+");
        }
    }
    *gist = '\0';
}

static bool is_same_way(const rp_trial_verdict *first, const rp_trial_verdict *second) {
    const rp_why_failure *a = &first->failure, *b = &second->failure;
    if (second->status || a->kind != b->kind || first->phase != second->phase)
        return false;
    if (a->kind == RP_WHY_INVARIANT)
        return strcmp(a->name, b->name) == 0;
    char gists[2][sizeof a->message];
    take_gist(a->message, gists[0]);
    take_gist(b->message, gists[1]);
    return strcmp(gists[0], gists[1]) == 0;
}

static bool fails_again(shrinking *self, rp_trial_kind kind, const rp_shrink_plan *plan) {
    rp_trial_run(&self->trials, kind, plan, &self->last);
    return is_same_way(&self->first, &self->last);
}

// A plan is never longer than the run that was asked for.
static uint64_t judge(rp_shrinker *shrinker, const rp_shrink_plan *plan) {
    shrinking *self = shrinker->context;
    rp_shrink_plan bounded = *plan;
    bounded.ticks = plan->ticks < self->original.ticks ? plan->ticks : self->original.ticks;
    bool fails = fails_again(self, RP_TRIAL_PLAN, &bounded);
    shrinker->stopped |=
        rp_interrupted() || self->last.status ||
        (double)(rp_os_clock_nanoseconds() - self->began) * 1e-9 > self->options.budget_seconds;
    return fails ? self->last.failure.tick : 0;
}

static const rp_buffer *recapture(rp_shrinker *shrinker, const rp_shrink_plan *plan) {
    shrinking *self = shrinker->context;
    return fails_again(self, RP_TRIAL_RECAPTURE, plan) ? &self->trials.received[RP_TRIAL_STEPS]
                                                       : NULL;
}

static void search_and_record(shrinking *self, rp_shrunk *shrunk) {
    const rp_game *game = self->trials.workspace->loaded.game;
    const rp_buffer *steps = &self->original.steps;
    rp_shrinker shrinker = {game, judge, recapture, self, .best = {self->original.ticks, {0}}};
    self->began = rp_os_clock_nanoseconds();
    if (rp_buffer_append(&game->allocator, &shrinker.best.steps, steps->bytes, steps->size) &&
        fails_again(self, RP_TRIAL_PLAN, &self->original)) {
        rp_shrink_search(&shrinker);
        shrunk->written = fails_again(self, RP_TRIAL_RECORD, &shrinker.best);
        shrunk->minimal = shrunk->written && !shrinker.stopped;
    }
    shrunk->trials = shrinker.trials;
    rp_buffer_release(&game->allocator, &shrinker.best.steps);
    // A game with state outside its world can mislead the search.
    if (!shrunk->written)
        shrunk->written = fails_again(self, RP_TRIAL_RECORD, &self->original);
    if (shrunk->written)
        return;
    struct stat file;
    if (stat(self->options.replay, &file) == 0 && S_ISREG(file.st_mode))
        remove(self->options.replay);
    self->obstacle = "its input and commands alone do not fail in that way; either the bot changes "
                     "the world itself, or the game is not deterministic (try reprise check)";
}

// The tick until which this input is held. Those that continue it are marked with a tick of zero.
static uint64_t gather_run(const rp_buffer *steps, const rp_shrink_step *first) {
    uint64_t last = first->tick;
    for (rp_shrink_step *step = rp_shrink_step_after(steps, first); step && step->tick <= last + 1;
         step = rp_shrink_step_after(steps, step)) {
        if (step->tick == last + 1 && step->id == first->id && step->player == first->player &&
            strcmp(rp_shrink_value(step), rp_shrink_value(first)) == 0) {
            step->tick = 0;
            last++;
        }
    }
    return last;
}

static void tell_steps(const shrinking *self, rp_buffer *text, rp_json_writer *json) {
    const rp_game *game = self->trials.workspace->loaded.game;
    const rp_buffer *steps = &self->trials.received[RP_TRIAL_GIVEN];
    RP_EACH_SHRINK_STEP (step, steps) {
        if (!step->tick)
            continue;
        bool input = step->id == game->input_id;
        bool tweak = !input && game->components[step->id].storage != RP_STORAGE_COMMAND;
        const char *name = game->components[step->id].descriptor->name;
        uint64_t last = input ? gather_run(steps, step) : step->tick;
        if (last == step->tick)
            rp_buffer_print(&c_library, text, "  tick %" PRIu64, last);
        else
            rp_buffer_print(&c_library, text, "  ticks %" PRIu64 " to %" PRIu64, step->tick, last);
        rp_buffer_print(&c_library, text, ": player %u %s %s %s\n", step->player,
                        input   ? "gives"
                        : tweak ? "tweaks"
                                : "issues",
                        name, rp_shrink_value(step));
        rp_json_open(json, '{', true);
        rp_line_put_number(json, "tick", step->tick);
        rp_line_put_number(json, "last_tick", last);
        rp_line_put_number(json, "player", step->player);
        rp_line_put_text(json, "kind", input ? "input" : tweak ? "tweak" : "command");
        rp_line_put_text(json, "name", name);
        rp_json_add_literal(json, "value", rp_shrink_value(step));
        rp_json_close(json, '}');
    }
}

static void tell_summary(const shrinking *self, const rp_shrunk *shrunk, rp_buffer *text,
                         rp_json_writer *json) {
    rp_buffer_print(&c_library, text,
                    "seed %" PRIu64 " fails in tick %" PRIu64 ", after %" PRIu64 " step%s\n",
                    self->options.seed, shrunk->original_tick, shrunk->original_steps,
                    rp_plural(shrunk->original_steps));
    if (shrunk->written)
        rp_buffer_print(&c_library, text,
                        "shrunk in %" PRIu64 " trial%s to %" PRIu64 " step%s and %" PRIu64
                        " tick%s%s\n",
                        shrunk->trials, rp_plural(shrunk->trials), shrunk->steps,
                        rp_plural(shrunk->steps), shrunk->tick, rp_plural(shrunk->tick),
                        shrunk->minimal ? "" : ", which may not be the least");
    rp_line_put_number(json, "seed", self->options.seed);
    rp_line_put_number(json, "original_tick", shrunk->original_tick);
    rp_line_put_number(json, "original_steps", shrunk->original_steps);
    rp_line_put_number(json, "trials", shrunk->trials);
    rp_json_add_literal(json, "minimal", shrunk->minimal ? "true" : "false");
    rp_line_put_text(json, "replay", shrunk->written ? self->options.replay : "");
}

// The text of a message from the child, which the caller frees. Null if there was none.
static char *copy_of(const rp_buffer *buffer) {
    return buffer->size ? strndup(buffer->bytes, buffer->size) : NULL;
}

static int tell(const shrinking *self, rp_shrunk *shrunk) {
    const rp_buffer *received = self->trials.received;
    const rp_why_failure *failure = shrunk->written ? &self->last.failure : &self->first.failure;
    char *causes = shrunk->written ? copy_of(&received[RP_TRIAL_CAUSES]) : NULL;
    char *causes_json = shrunk->written ? copy_of(&received[RP_TRIAL_CAUSES_JSON]) : NULL;
    rp_buffer text = {0};
    rp_json_writer json = rp_line_begin();
    if (shrunk->written) {
        shrunk->tick = failure->tick;
        shrunk->steps = rp_shrink_count_steps(&(rp_shrink_plan){0, received[RP_TRIAL_GIVEN]});
    }
    tell_summary(self, shrunk, &text, &json);
    rp_json_add_open(&json, "steps", '[');
    if (shrunk->written)
        tell_steps(self, &text, &json);
    rp_json_close(&json, ']');
    rp_why_put_failure(&json, failure);
    rp_json_add_literal(&json, "causes", causes_json ? causes_json : "[]");
    rp_json_close(&json, '}');
    rp_buffer_print(&c_library, &text, "%s\n%s%s %s\n", failure->message, causes ? causes : "",
                    shrunk->written ? "the replay is" : "there is no replay:",
                    shrunk->written ? self->options.replay : self->obstacle);
    shrunk->text = copy_of(&text);
    shrunk->json = json.status ? NULL : copy_of(&json.text);
    free(causes);
    free(causes_json);
    rp_buffer_release(&c_library, &text);
    rp_buffer_release(&c_library, &json.text);
    if (shrunk->text && shrunk->json)
        return RP_EXIT_SUCCESS;
    rp_console_say("out of memory");
    return RP_EXIT_BAD_INPUT;
}

// What keeps a world from starting has been said to nobody, so it is tried again aloud.
static int explain(shrinking *self, const rp_trial_verdict *verdict) {
    if (*verdict->failure.message) {
        rp_console_say("%s", verdict->failure.message);
    } else {
        self->trials.loud = true;
        rp_trial_run(&self->trials, RP_TRIAL_PLAN, &(rp_shrink_plan){0}, &(rp_trial_verdict){0});
    }
    return verdict->status;
}

static int shrink(shrinking *self, rp_shrunk *shrunk) {
    static const char *const obstacles[] = {
        [RP_TRIAL_IN_START] = "the failure is in the game's scene or setup, before any tick",
        [RP_TRIAL_IN_FINISHED] = "the failure is in the game's `finished`, which no replay runs",
        [RP_TRIAL_IN_BOT] = "the failure is in the game's bot, which no replay runs",
        [RP_TRIAL_IN_TICK] = NULL};
    rp_trial_run(&self->trials, RP_TRIAL_DISCOVER, NULL, &self->first);
    if (self->first.status)
        return explain(self, &self->first);
    if (!self->first.failure.kind)
        return RP_EXIT_SUCCESS;
    self->original =
        (rp_shrink_plan){self->first.failure.tick, self->trials.received[RP_TRIAL_STEPS]};
    self->trials.received[RP_TRIAL_STEPS] = (rp_buffer){0};
    shrunk->failed = true;
    shrunk->original_tick = self->original.ticks;
    shrunk->original_steps = rp_shrink_count_steps(&self->original);
    if (!(self->obstacle = obstacles[self->first.phase]))
        search_and_record(self, shrunk);
    return rp_first_failure(self->last.status ? explain(self, &self->last) : RP_EXIT_SUCCESS,
                            tell(self, shrunk));
}

int rp_shrink_seed(rp_workspace *workspace, const rp_shrink_options *options, rp_shrunk *shrunk) {
    shrinking self = {.options = *options,
                      .trials = {.workspace = workspace, .options = &self.options}};
    *shrunk = (rp_shrunk){0};
    if (!(options->timeout_seconds > 0))
        self.options.timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    if (!(options->budget_seconds > 0))
        self.options.budget_seconds = DEFAULT_BUDGET_SECONDS;
    int status = rp_check_output((rp_named_path){"replay", options->replay});
    if (status == RP_EXIT_SUCCESS)
        status = shrink(&self, shrunk);
    rp_trials_close(&self.trials);
    rp_buffer_release(&workspace->loaded.game->allocator, &self.original.steps);
    return status;
}

void rp_shrunk_release(rp_shrunk *shrunk) {
    free(shrunk->text);
    free(shrunk->json);
    *shrunk = (rp_shrunk){0};
}
