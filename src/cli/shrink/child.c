// The child's side of a trial. It keeps snapshots along the plans that it has played, each under a
// digest of the steps before it, and begins a trial at the latest one that fits.
#include "cli/shrink/trial.h"

#include "cli/channel.h"
#include "cli/commands.h"
#include "cli/quiet.h"
#include "content/value.h"
#include "world/attendant.h"

#include <reprise/chronicle.h>
#include <reprise/random.h>
#include <reprise/replay.h>
#include <reprise/snapshot.h>

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { DEFAULT_TICKS = 600, CHECKPOINTS = 32, LEAST_STRIDE_TICKS = 8 };

typedef struct checkpoint {
    rp_snapshot *snapshot;
    uint64_t tick, digest;
} checkpoint;

typedef struct child {
    const rp_trials *trials;
    rp_workspace *workspace;
    rp_world *world;
    rp_trial_verdict verdict;
    rp_shrink_plan plan;
    rp_buffer scratch;
    rp_map sent_texts;
    checkpoint checkpoints[CHECKPOINTS]; // The first is the start.
    _Alignas(max_align_t) char value[RP_MAX_COMPONENT_BYTES];
} child;

static const rp_allocator c_library;

static void send_parts(const child *self, rp_trial_message kind, const void *first,
                       size_t first_bytes, const void *rest, size_t rest_bytes) {
    int channel = self->trials->channel;
    uint64_t head[2] = {kind, first_bytes + rest_bytes};
    if (head[1] && !(rp_channel_transfer(channel, head, sizeof head, true) &&
                     rp_channel_transfer(channel, (void *)first, first_bytes, true) &&
                     rp_channel_transfer(channel, (void *)rest, rest_bytes, true)))
        _exit(RP_EXIT_BAD_INPUT);
}

static void enter(child *self, rp_trial_phase phase, uint64_t tick) {
    rp_trial_board *board = self->trials->board;
    self->verdict.phase = phase;
    atomic_store_explicit(&board->phase, (int)phase, memory_order_relaxed);
    atomic_store_explicit(&board->tick, tick, memory_order_relaxed);
    board->beats++;
}

static uint64_t next_tick(const child *self) {
    return self->world->state.tick.number + 1;
}

// Takes in how a call on the world went. Returns whether the trial goes on.
static bool expect(child *self, rp_status status) {
    if (status == RP_OK)
        return true;
    rp_why_take_fault(&self->verdict.failure, next_tick(self) - 1, rp_world_error(self->world));
    self->verdict.status = status == RP_FAULT ? RP_EXIT_SUCCESS : RP_EXIT_BAD_INPUT;
    return false;
}

static bool expect_memory(child *self, bool enough) {
    return enough || expect(self, rp_world_fail(self->world, RP_OUT_OF_MEMORY, "out of memory"));
}

static bool is_finished(child *self) {
    bool (*finished)(rp_world *) = self->world->game->rules.finished;
    enter(self, RP_TRIAL_IN_FINISHED, next_tick(self));
    return finished && finished(self->world);
}

static bool step(child *self) {
    enter(self, RP_TRIAL_IN_TICK, next_tick(self));
    return expect(self, rp_world_step(self->world)) &&
           rp_why_check(self->world, &self->verdict.failure) == RP_OK;
}

static void send_text(void *context, uint64_t key, const char *bytes, size_t length) {
    child *self = context;
    rp_map_entry *entry = rp_map_insert(&c_library, &self->sent_texts, key);
    if (!entry || !entry->number++)
        send_parts(self, RP_TRIAL_TEXT, &key, sizeof key, bytes, length);
}

// The steps go out before their tick runs, since it may never return.
static bool send_steps(child *self, size_t from) {
    self->scratch.size = 0;
    if (!expect_memory(self, rp_shrink_capture(self->world, from, &self->scratch, send_text, self)))
        return false;
    send_parts(self, RP_TRIAL_STEPS, self->scratch.bytes, self->scratch.size, NULL, 0);
    return true;
}

static uint64_t processor_nanoseconds(void) {
    struct timespec used = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
}

static void discover(child *self) {
    const rp_shrink_options *options = self->trials->options;
    rp_trial_board *board = self->trials->board;
    rp_world *world = self->world;
    uint64_t last = options->ticks.given          ? options->ticks.value
                    : world->game->rules.finished ? UINT64_MAX
                                                  : DEFAULT_TICKS;
    while (next_tick(self) <= last && !is_finished(self)) {
        size_t waiting = world->intake.size;
        enter(self, RP_TRIAL_IN_BOT, next_tick(self));
        rp_status status = rp_bot_run(world, options->bot);
        if (!expect(self, !status && world->state.stopped ? rp_world_step(world) : status) ||
            !send_steps(self, waiting))
            return;
        uint64_t began = processor_nanoseconds();
        if (!step(self))
            return;
        uint64_t took = processor_nanoseconds() - began;
        if (took > board->slowest_tick_nanoseconds)
            board->slowest_tick_nanoseconds = took;
    }
}

// Nothing waits if its actor was missing.
static void write_tweak(child *self, rp_value_writer *writer, size_t from, const rp_type *type) {
    rp_waiting_tweak tweak;
    rp_json_open(writer->json, '{', true);
    if (rp_next_tweak(self->world, &from, &tweak)) {
        rp_json_put_key(writer->json, "actor");
        rp_value_write(writer, RP_TYPE(rp_actor), &tweak.actor, NULL);
        rp_json_add_string(writer->json, "field", tweak.path);
        rp_json_put_key(writer->json, "value");
        rp_value_write(writer, type, tweak.value, NULL);
    }
    rp_json_close(writer->json, '}');
}

// `from` is where the step lies in the intake.
static void send_given(child *self, const rp_shrink_step *given, size_t from) {
    rp_shrink_step step = *given;
    const rp_type *type = rp_shrink_shape(self->world->game, given)->type;
    rp_json_writer json = {.allocator = &c_library};
    rp_value_writer writer = {&json, self->world, .everything = true};
    rp_json_open(&json, '[', true);
    if (rp_shrink_tweak_of(self->world->game, given))
        write_tweak(self, &writer, from, type);
    else
        rp_value_write(&writer, type, self->value, NULL);
    if (!json.status && rp_buffer_append(&c_library, &json.text, (char[8]){0}, 8)) {
        step.value_bytes = (uint32_t)(json.text.size - 1) / 8 * 8;
        send_parts(self, RP_TRIAL_GIVEN, &step, sizeof step, json.text.bytes + 1, step.value_bytes);
    }
    rp_buffer_release(&c_library, &json.text);
}

// A place in the plan.
typedef struct cursor {
    const rp_shrink_step *step;
    uint64_t digest; // Of the steps before it.
} cursor;

static void pass_step(const child *self, cursor *at) {
    uint64_t own = rp_text_hash((const char *)at->step, rp_shrink_step_bytes(at->step));
    at->digest = rp_random(&(rp_tick){.seed = at->digest}, own, 0);
    at->step = rp_shrink_step_after(&self->plan.steps, at->step);
}

static bool play_tick(child *self, cursor *at, rp_trial_kind kind) {
    size_t waiting = self->world->intake.size;
    if (is_finished(self))
        return false;
    for (; at->step && at->step->tick == next_tick(self); pass_step(self, at)) {
        size_t from = self->world->intake.size;
        if (!expect(self, rp_shrink_give(self->world, at->step, &self->trials->texts, self->value)))
            return false;
        if (kind == RP_TRIAL_RECORD)
            send_given(self, at->step, from);
    }
    return (kind != RP_TRIAL_RECAPTURE || send_steps(self, waiting)) && step(self);
}

static void keep_checkpoint(child *self, size_t index, uint64_t digest) {
    checkpoint *kept = &self->checkpoints[index];
    rp_snapshot_release(kept->snapshot);
    *kept = (checkpoint){rp_world_snapshot(self->world), next_tick(self) - 1, digest};
}

static bool resume(child *self, cursor *start) {
    const checkpoint *best = &self->checkpoints[0];
    cursor at = *start;
    for (const checkpoint *each = best + 1; each < self->checkpoints + CHECKPOINTS; each++) {
        if (!each->snapshot || each->tick >= self->plan.ticks || each->tick <= best->tick)
            continue;
        cursor there = at;
        while (there.step && there.step->tick <= each->tick)
            pass_step(self, &there);
        if (there.digest == each->digest) {
            best = each;
            at = there;
        }
    }
    *start = at;
    return expect_memory(self, best->snapshot != NULL) &&
           expect(self, rp_world_restore(self->world, best->snapshot));
}

static void play_plan(child *self) {
    cursor at = {rp_shrink_step_at(&self->plan.steps, 0), 0};
    uint64_t stride = LEAST_STRIDE_TICKS;
    while (self->plan.ticks / stride >= CHECKPOINTS)
        stride *= 2;
    enter(self, RP_TRIAL_IN_SNAPSHOT, 0);
    if (!self->checkpoints[0].snapshot)
        keep_checkpoint(self, 0, 0);
    if (!resume(self, &at))
        return;
    for (uint64_t tick;
         (tick = next_tick(self)) <= self->plan.ticks && play_tick(self, &at, RP_TRIAL_PLAN);) {
        if (tick % stride == 0) {
            enter(self, RP_TRIAL_IN_SNAPSHOT, tick);
            keep_checkpoint(self, (size_t)(tick / stride), at.digest);
        }
    }
}

static void recapture_plan(child *self) {
    cursor at = {rp_shrink_step_at(&self->plan.steps, 0), 0};
    while (next_tick(self) <= self->plan.ticks && play_tick(self, &at, RP_TRIAL_RECAPTURE))
        continue;
}

// After a crash or a hang, the replay ends with an unfinished tick, which is what shows it.
static void record_plan(child *self) {
    cursor at = {rp_shrink_step_at(&self->plan.steps, 0), 0};
    if (!expect(self, rp_chronicle_begin(self->world)) ||
        !expect(self, rp_record_begin(self->world, self->trials->options->replay, NULL)))
        return;
    while (next_tick(self) <= self->plan.ticks && play_tick(self, &at, RP_TRIAL_RECORD))
        continue;
    if (!expect(self, rp_record_end(self->world)))
        return;
    rp_buffer text = {0};
    rp_json_writer json = {.allocator = &c_library};
    rp_why_tell_causes(self->world, &self->verdict.failure, &text, &json);
    send_parts(self, RP_TRIAL_CAUSES, text.bytes, text.size, NULL, 0);
    send_parts(self, RP_TRIAL_CAUSES_JSON, json.text.bytes, json.status ? 0 : json.text.size, NULL,
               0);
    rp_buffer_release(&c_library, &text);
    rp_buffer_release(&c_library, &json.text);
}

// The parent's world and asset library may count on threads that a fork does not have.
static bool start(child *self) {
    const rp_shrink_options *options = self->trials->options;
    rp_workspace *workspace = self->workspace;
    workspace->world = NULL;
    workspace->assets = NULL;
    workspace->faults = workspace->earlier_faults = 0;
    int status =
        rp_workspace_start(workspace, options->scene, (rp_world_options){.seed = options->seed});
    self->world = workspace->world;
    if (status == RP_EXIT_GAME_FAILED) {
        rp_why_take_fault(&self->verdict.failure, 0, rp_world_error(self->world));
        return false;
    }
    if (status == RP_EXIT_SUCCESS && options->prepare)
        status = options->prepare(self->world, options->context);
    self->verdict.status = status;
    return status == RP_EXIT_SUCCESS;
}

// The parent must see the signal of a crash, and decides alone what an interrupt means.
static void detach(bool loud) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        signal(fatal[i], SIG_DFL);
    signal(SIGINT, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (!loud) {
        rp_set_quiet(NULL, true);
        dup2(STDOUT_FILENO, STDERR_FILENO);
    }
}

static bool receive_request(child *self, rp_trial_request *request) {
    int channel = self->trials->channel;
    rp_buffer *steps = &self->plan.steps;
    steps->size = 0;
    if (!rp_channel_transfer(channel, request, sizeof *request, false) ||
        !rp_buffer_reserve(&c_library, steps, (size_t)request->size_bytes))
        return false;
    self->plan.ticks = request->ticks;
    steps->size = (size_t)request->size_bytes;
    return rp_channel_transfer(channel, steps->bytes, steps->size, false);
}

_Noreturn void rp_trial_serve(rp_trials *trials) {
    static void (*const plays[])(child *) = {[RP_TRIAL_DISCOVER] = discover,
                                             [RP_TRIAL_PLAN] = play_plan,
                                             [RP_TRIAL_RECAPTURE] = recapture_plan,
                                             [RP_TRIAL_RECORD] = record_plan};
    static child self;
    self.trials = trials;
    self.workspace = trials->workspace;
    detach(trials->loud);
    for (rp_trial_request request; receive_request(&self, &request);) {
        self.verdict = (rp_trial_verdict){0};
        if (self.world || start(&self))
            plays[request.kind](&self);
        send_parts(&self, RP_TRIAL_VERDICT, &self.verdict, sizeof self.verdict, NULL, 0);
    }
    _exit(RP_EXIT_SUCCESS);
}
