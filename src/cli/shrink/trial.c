// The parent's side of a trial: starting the child, listening to it, and noticing its end.
#define _DEFAULT_SOURCE // For anonymous shared memory.
#include "cli/shrink/trial.h"

#include "cli/channel.h"
#include "cli/commands.h"
#include "cli/outcome.h"
#include "project/process.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 5, LEAST_PATIENCE_NANOSECONDS = 25000000, PATIENCE_FACTOR = 20 };

static const rp_allocator *memory_of(const rp_trials *trials) {
    return &trials->workspace->loaded.game->allocator;
}

static bool start_child(rp_trials *trials) {
    if (!trials->board) {
        void *shared = mmap(NULL, sizeof *trials->board, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        trials->board = shared == MAP_FAILED ? NULL : shared;
    }
    int ends[2];
    if (!trials->board || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    trials->board->tick = 0;
    trials->board->phase = RP_TRIAL_IN_START;
    pid_t child = rp_process_fork();
    close(ends[child != 0]);
    trials->channel = ends[child == 0];
    if (child == 0)
        rp_trial_serve(trials);
    if (child < 0)
        close(trials->channel);
    trials->child = child < 0 ? 0 : child;
    return child > 0;
}

// Returns the status from waitpid.
static int end_child(rp_trials *trials) {
    int status = 0;
    if (!trials->child)
        return status;
    kill(trials->child, SIGKILL);
    while (waitpid(trials->child, &status, 0) < 0 && errno == EINTR)
        continue;
    close(trials->channel);
    trials->child = 0;
    return status;
}

RP_PRINTF(4)
static void blame(const rp_trials *trials, rp_trial_verdict *verdict, rp_why_kind kind,
                  const char *format, ...) {
    rp_why_failure *failure = &verdict->failure;
    verdict->phase = (rp_trial_phase)trials->board->phase;
    *failure = (rp_why_failure){.kind = kind, .tick = trials->board->tick};
    size_t length = (size_t)snprintf(failure->message, sizeof failure->message,
                                     "tick %" PRIu64 ": the game ", failure->tick);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message + length, sizeof failure->message - length, format, arguments);
    va_end(arguments);
}

static void give_up(rp_trials *trials, rp_trial_verdict *verdict, const char *what, int reason) {
    end_child(trials);
    verdict->status = RP_EXIT_BAD_INPUT;
    snprintf(verdict->failure.message, sizeof verdict->failure.message, "cannot %s: %s", what,
             strerror(reason));
}

static bool keep_text(rp_trials *trials, rp_buffer *message) {
    uint64_t key;
    memcpy(&key, message->bytes, sizeof key);
    size_t length = message->size - sizeof key;
    message->size = 0;
    return rp_strings_find(&trials->texts, key) ||
           rp_strings_add(memory_of(trials), &trials->texts, key, message->bytes + sizeof key,
                          length);
}

// Takes one message. Returns false once the trial is over.
static bool receive(rp_trials *trials, rp_trial_verdict *verdict) {
    uint64_t head[2];
    bool alive = rp_channel_transfer(trials->channel, head, sizeof head, false) &&
                 head[0] < RP_TRIAL_MESSAGE_COUNT;
    rp_buffer *buffer = &trials->received[alive ? head[0] : 0];
    char *room = alive ? rp_buffer_push(memory_of(trials), buffer, (size_t)head[1]) : NULL;
    if (!alive || (room && !rp_channel_transfer(trials->channel, room, (size_t)head[1], false))) {
        buffer->size -= room ? (size_t)head[1] : 0;
        int status = end_child(trials);
        if (WIFSIGNALED(status))
            blame(trials, verdict, RP_WHY_CRASH, "crashed: %s", strsignal(WTERMSIG(status)));
        else
            blame(trials, verdict, RP_WHY_CRASH, "crashed: it exited with status %d",
                  WEXITSTATUS(status));
        return false;
    }
    if (!room || (head[0] == RP_TRIAL_TEXT && !keep_text(trials, buffer))) {
        give_up(trials, verdict, "keep the run's steps", ENOMEM);
        return false;
    }
    if (head[0] == RP_TRIAL_VERDICT)
        memcpy(verdict, room, sizeof *verdict);
    return head[0] != RP_TRIAL_VERDICT;
}

static uint64_t processor_nanoseconds(pid_t process) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
}

typedef struct watchdog {
    uint64_t beats;
    uint64_t since, used; // When those were first seen, and the child's processor time by then.
} watchdog;

// A search cannot wait out each of its hangs, so there a tick that has worked far longer than any
// of the first run counts as one. Processor time does not depend on how busy the machine is.
static bool hangs(const rp_trials *trials, rp_trial_kind kind, watchdog *dog) {
    uint64_t now = rp_os_clock_nanoseconds(), used = processor_nanoseconds(trials->child);
    if (!dog->since || dog->beats != trials->board->beats)
        *dog = (watchdog){trials->board->beats, now, used};
    uint64_t patience =
        LEAST_PATIENCE_NANOSECONDS + PATIENCE_FACTOR * trials->board->slowest_tick_nanoseconds;
    return (double)(now - dog->since) * 1e-9 > trials->options->timeout_seconds ||
           ((kind == RP_TRIAL_PLAN || kind == RP_TRIAL_RECAPTURE) &&
            trials->board->phase == RP_TRIAL_IN_TICK && used > dog->used + patience);
}

static void await_verdict(rp_trials *trials, rp_trial_kind kind, rp_trial_verdict *verdict) {
    watchdog dog = {0};
    while (kind == RP_TRIAL_RECORD || !rp_interrupted()) {
        if (poll(&(struct pollfd){trials->channel, POLLIN, 0}, 1, POLL_MILLISECONDS) > 0) {
            if (!receive(trials, verdict))
                return;
        } else if (hangs(trials, kind, &dog)) {
            end_child(trials);
            blame(trials, verdict, RP_WHY_HANG, "hung: it did not get on for %g s",
                  trials->options->timeout_seconds);
            return;
        }
    }
    end_child(trials);
}

// The replay comes from a new process, which has nothing of other trials in its static variables.
void rp_trial_run(rp_trials *trials, rp_trial_kind kind, const rp_shrink_plan *plan,
                  rp_trial_verdict *verdict) {
    *verdict = (rp_trial_verdict){0};
    for (size_t i = 0; i < RP_TRIAL_MESSAGE_COUNT; i++)
        trials->received[i].size = 0;
    if (kind != RP_TRIAL_PLAN)
        end_child(trials);
    if (!trials->child && !start_child(trials)) {
        give_up(trials, verdict, "start a process for shrinking", errno);
        return;
    }
    rp_trial_request request = {kind, plan ? plan->ticks : 0, plan ? plan->steps.size : 0};
    // A child that has gone shows when its answer is due.
    if (rp_channel_transfer(trials->channel, &request, sizeof request, true) && plan)
        rp_channel_transfer(trials->channel, plan->steps.bytes, plan->steps.size, true);
    await_verdict(trials, kind, verdict);
    if (kind != RP_TRIAL_PLAN || verdict->status || verdict->phase == RP_TRIAL_IN_START)
        end_child(trials);
}

void rp_trials_close(rp_trials *trials) {
    end_child(trials);
    if (trials->board)
        munmap(trials->board, sizeof *trials->board);
    rp_strings_release(memory_of(trials), &trials->texts);
    for (size_t i = 0; i < RP_TRIAL_MESSAGE_COUNT; i++)
        rp_buffer_release(memory_of(trials), &trials->received[i]);
}
