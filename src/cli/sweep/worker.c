// A worker runs seeds only while it is as good as a new process, and leaves when it is not.
#include "cli/sweep/worker.h"

#include "cli/mpi/relay.h"
#include "cli/sweep/run.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

// So that what a game leaks cannot add up.
enum { MOST_RUNS = 8192 };

static void withdraw(pid_t parent) {
    static const int plain[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGTERM};
    for (size_t i = 0; i < sizeof plain / sizeof *plain; i++)
        signal(plain[i], SIG_DFL);
    signal(SIGINT, SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() != parent)
        _exit(0);
    int nowhere = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(nowhere, stream);
}

void rp_worker_serve(const rp_sweep_plan *plan, rp_desk *desk, int socket, pid_t parent) {
    withdraw(parent);
    rp_runner runner = {.plan = plan, .tick = &desk->tick};
    rp_run_range range;
    for (uint32_t runs = 0; rp_socket_receive(socket, &range, sizeof range);) {
        for (size_t size = 0; range.count && size < RP_BATCH_BYTES; range.count--) {
            void *result = (char *)desk->results + size;
            rp_runner_run(&runner, range.first++, result);
            size +=
                rp_result_bytes(plan->identity.metric_count, rp_result_row(result)->message_bytes);
            atomic_store_explicit(&desk->tick, 0, memory_order_relaxed);
            atomic_store_explicit(&desk->size_bytes, size, memory_order_release);
            if (++runs == MOST_RUNS || rp_statics_may_have_changed(&plan->statics)) {
                desk->retired = true;
                _exit(0);
            }
        }
        rp_socket_send(socket, "", 1);
    }
    _exit(0);
}
