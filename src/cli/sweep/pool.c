// Starts, feeds, watches and replaces workers. None of the game's code runs in this process, so a
// fork of it is always a fresh start.
#define _DEFAULT_SOURCE // For anonymous mappings.
#include "cli/sweep/pool.h"

#include "base/message.h"
#include "base/os.h"
#include "cli/console.h"
#include "cli/mpi/relay.h"
#include "cli/outcome.h"
#include "cli/sweep/worker.h"
#include "project/process.h"

#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_MILLISECONDS = 50, MOST_CHUNK_RUNS = 1 << 14 };
#define CHUNK_NANOSECONDS UINT64_C(40000000)

typedef struct rp_worker {
    pid_t process; // Or zero.
    int socket;
    rp_desk *desk;
    rp_run_range owed;  // Not delivered yet.
    bool asked;         // It has yet to answer.
    size_t taken_bytes; // Of its desk.
    uint64_t chunk_runs, chunk_began_nanoseconds;
    uint64_t seen_tick, stuck_nanoseconds;
} worker;

static uint32_t metric_count(const rp_pool *pool) {
    return pool->plan->identity.metric_count;
}

static size_t desk_bytes(const rp_pool *pool) {
    return sizeof(rp_desk) + RP_BATCH_BYTES +
           rp_result_bytes(metric_count(pool), RP_SWEEP_MESSAGE_BYTES);
}

void rp_pool_start(rp_pool *pool) {
    pool->workers = rp_take(&pool->arena, pool->worker_count * sizeof *pool->workers);
    pool->sockets = rp_take(&pool->arena, (pool->worker_count + 1) * sizeof *pool->sockets);
    pool->verdict =
        rp_take(&pool->arena, rp_result_bytes(metric_count(pool), RP_SWEEP_MESSAGE_BYTES));
    pool->chunk_runs = 1;
    pool->looked_nanoseconds = rp_os_clock_nanoseconds();
}

// A worker inherits no other's desk, so a wild write in the game cannot reach their results.
static bool start_worker(rp_pool *pool, worker *self) {
    int ends[2];
    pid_t parent = getpid();
    if (!self->desk) {
        void *desk =
            mmap(NULL, desk_bytes(pool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        self->desk = desk == MAP_FAILED ? NULL : desk;
    }
    if (!self->desk || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    self->desk->retired = false;
    madvise(self->desk, desk_bytes(pool), MADV_DOFORK);
    pid_t process = rp_process_fork();
    if (process == 0) {
        close(ends[0]);
        rp_worker_serve(pool->plan, self->desk, ends[1], parent);
    }
    int failure = errno;
    madvise(self->desk, desk_bytes(pool), MADV_DONTFORK);
    close(ends[1]);
    if (process < 0)
        close(ends[0]);
    self->process = process < 0 ? 0 : process;
    self->socket = ends[0];
    errno = failure;
    return process > 0;
}

// Returns how it ended, as waitpid does.
static int end_worker(worker *self) {
    int status = 0;
    kill(self->process, SIGKILL);
    while (waitpid(self->process, &status, 0) < 0 && errno == EINTR)
        continue;
    close(self->socket);
    self->process = 0;
    return status;
}

static void ask(rp_pool *pool, worker *self) {
    if (pool->error.status)
        return;
    if (!self->process && !start_worker(pool, self)) {
        rp_error_set(&pool->error, RP_IO_ERROR, "cannot start a worker: %s; try fewer --jobs",
                     strerror(errno));
        return;
    }
    self->desk->size_bytes = self->desk->tick = 0;
    self->taken_bytes = self->stuck_nanoseconds = 0;
    // If it has died meanwhile, the next look finds its socket closed.
    self->asked = rp_socket_send(self->socket, &self->owed, sizeof self->owed);
}

static bool is_busy(const worker *self) {
    return self->owed.count || self->asked;
}

uint32_t rp_pool_busy_workers(const rp_pool *pool) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pool->worker_count; i++)
        count += is_busy(&pool->workers[i]);
    return count;
}

void rp_pool_assign(rp_pool *pool, rp_run_range range) {
    worker *self = pool->workers;
    while (is_busy(self))
        self++;
    self->owed = range;
    self->chunk_runs = range.count;
    self->chunk_began_nanoseconds = rp_os_clock_nanoseconds();
    ask(pool, self);
}

// Chunks grow by degrees, since one quick seed says little about the next.
static void count_delivered(rp_pool *pool, worker *self, uint64_t runs) {
    self->owed.first += runs;
    self->owed.count -= runs;
    self->stuck_nanoseconds = 0;
    if (self->owed.count)
        return;
    uint64_t took = rp_os_clock_nanoseconds() - self->chunk_began_nanoseconds + 1;
    uint64_t fitting = self->chunk_runs * CHUNK_NANOSECONDS / took + 1;
    uint64_t most = 4 * self->chunk_runs < MOST_CHUNK_RUNS ? 4 * self->chunk_runs : MOST_CHUNK_RUNS;
    pool->chunk_runs = fitting < most ? fitting : most;
}

// The desk lies in the game's address space, so nothing on it is trusted.
static void collect(rp_pool *pool, worker *self) {
    const char *results = (const char *)self->desk->results;
    size_t end = atomic_load_explicit(&self->desk->size_bytes, memory_order_acquire);
    size_t at = self->taken_bytes;
    uint64_t runs = 0;
    for (; at < end && at < RP_BATCH_BYTES && runs < self->owed.count; runs++) {
        const rp_sweep_row *row = rp_result_row(results + at);
        if (*(const uint64_t *)(const void *)(results + at) != self->owed.first + runs ||
            !row->ending || row->ending > RP_ENDING_REFUSED ||
            row->message_bytes >= RP_SWEEP_MESSAGE_BYTES)
            break;
        if (row->ending == RP_ENDING_REFUSED) {
            rp_error_set(&pool->error, RP_BAD_INPUT, "%.*s", (int)row->message_bytes,
                         rp_result_message(results + at, metric_count(pool)));
            break;
        }
        at += rp_result_bytes(metric_count(pool), row->message_bytes);
    }
    if (!runs)
        return;
    pool->deliver(pool->context, results + self->taken_bytes, at - self->taken_bytes);
    self->taken_bytes = at;
    count_delivered(pool, self, runs);
}

// Gives the result of the run that the worker was in.
static void condemn(rp_pool *pool, worker *self, rp_ending ending, const char *message) {
    *(uint64_t *)pool->verdict = self->owed.first;
    rp_result_fail(pool->verdict, metric_count(pool), ending, self->desk->tick, message);
    pool->deliver(pool->context, pool->verdict,
                  rp_result_bytes(metric_count(pool), strlen(message)));
    count_delivered(pool, self, 1);
}

static rp_ending explain_death(int status, char *text, size_t capacity) {
    static const char *const crashes[] = {
        [SIGSEGV] = "segmentation fault", [SIGBUS] = "bus error", [SIGFPE] = "arithmetic error",
        [SIGILL] = "illegal instruction", [SIGABRT] = "aborted",  [SIGTRAP] = "trap"};
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    bool crashed = (size_t)number < sizeof crashes / sizeof *crashes && crashes[number];
    if (crashed)
        snprintf(text, capacity, "the game crashed: %s", crashes[number]);
    else if (number)
        snprintf(text, capacity, "the worker was killed by signal %d%s", number,
                 number == SIGKILL ? ", by hand or for lack of memory" : "");
    else
        snprintf(text, capacity, "the game called exit with status %d", WEXITSTATUS(status));
    return crashed || !number ? RP_ENDING_CRASH : RP_ENDING_KILLED;
}

static void bury(rp_pool *pool, worker *self) {
    char text[128];
    rp_ending ending = explain_death(end_worker(self), text, sizeof text);
    collect(pool, self);
    bool in_run = self->asked && self->owed.count && self->taken_bytes < RP_BATCH_BYTES;
    self->asked = false;
    if (self->desk->retired || pool->error.status || rp_interrupted())
        return;
    if (in_run)
        condemn(pool, self, ending, text);
    else
        rp_console_say("between two seeds, %s; another takes its place", text);
}

static void watch(rp_pool *pool, worker *self, uint64_t passed_nanoseconds) {
    uint64_t tick = self->desk->tick, run = self->owed.first;
    self->stuck_nanoseconds =
        tick == self->seen_tick ? self->stuck_nanoseconds + passed_nanoseconds : 0;
    self->seen_tick = tick;
    if ((double)self->stuck_nanoseconds * 1e-9 < pool->plan->timeout_seconds)
        return;
    end_worker(self);
    self->asked = false;
    collect(pool, self);
    char text[128];
    snprintf(text, sizeof text, "the game hung: no tick ended within %g s (--timeout)",
             pool->plan->timeout_seconds);
    if (self->owed.count && self->owed.first == run && !pool->error.status)
        condemn(pool, self, RP_ENDING_HANG, text);
}

static void take_answer(rp_pool *pool, worker *self) {
    char answer;
    if (!rp_socket_receive(self->socket, &answer, 1)) {
        bury(pool, self);
        return;
    }
    collect(pool, self);
    self->asked = false;
    if (self->owed.count && self->taken_bytes < RP_BATCH_BYTES && !pool->error.status) {
        end_worker(self);
        condemn(pool, self, RP_ENDING_CRASH, "the game wrote over memory that is not its own");
    }
}

// Time counts for little while this process does not run either, as after Ctrl-Z.
static uint64_t time_to_look(rp_pool *pool) {
    uint64_t interval = LOOK_MILLISECONDS * UINT64_C(1000000), now = rp_os_clock_nanoseconds();
    uint64_t passed = now - pool->looked_nanoseconds;
    if (passed < interval)
        return 0;
    pool->looked_nanoseconds = now;
    return passed < 2 * interval ? passed : interval;
}

void rp_pool_tend(rp_pool *pool, int other) {
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        const worker *self = &pool->workers[i];
        pool->sockets[i] = (struct pollfd){self->process ? self->socket : -1, POLLIN, 0};
    }
    pool->sockets[pool->worker_count] = (struct pollfd){other, POLLIN, 0};
    poll(pool->sockets, pool->worker_count + 1, LOOK_MILLISECONDS);
    uint64_t passed_nanoseconds = time_to_look(pool);
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        worker *self = &pool->workers[i];
        uint64_t run = self->owed.first;
        if (pool->sockets[i].revents) {
            take_answer(pool, self);
        } else if (self->asked && passed_nanoseconds) {
            collect(pool, self);
            // Its runs may have begun only just now.
            bool is_new =
                self->owed.first != run ||
                self->chunk_began_nanoseconds + passed_nanoseconds > pool->looked_nanoseconds;
            watch(pool, self, is_new ? 0 : passed_nanoseconds);
        }
        if (self->owed.count && !self->asked && !rp_interrupted())
            ask(pool, self);
    }
}

void rp_pool_stop(rp_pool *pool) {
    for (worker *self = pool->workers; self < pool->workers + pool->worker_count; self++) {
        if (self->process) {
            end_worker(self);
            collect(pool, self);
        }
        if (self->desk)
            munmap(self->desk, desk_bytes(pool));
    }
    pool->worker_count = 0;
    rp_give_back(&pool->arena);
}
