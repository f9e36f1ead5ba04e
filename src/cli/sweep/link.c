// Starts reprise-mpi under a launcher, and talks to it.
#include "cli/sweep/link.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/outcome.h"
#include "project/process.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RELAY "reprise-mpi"

static const rp_allocator heap;

// As MPICH and its kin, Open MPI, and Slurm with PMIx announce it.
static unsigned long launched_ranks(void) {
    const char *count = getenv("PMI_SIZE");
    if (!count)
        count = getenv("OMPI_COMM_WORLD_SIZE");
    if (!count && getenv("PMIX_RANK"))
        count = getenv("SLURM_STEP_NUM_TASKS");
    return count ? strtoul(count, NULL, 10) : 1;
}

static const char *find_relay(rp_arena *arena) {
    const char *named = getenv("REPRISE_MPI"), *folder = rp_program_folder(arena);
    if (named && *named)
        return rp_program_find(arena, named);
    return folder ? rp_program_find(arena, rp_path_under(arena, folder, RELAY)) : NULL;
}

static bool start_relay(rp_link *link, const char *program) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    link->relay = rp_process_fork();
    if (link->relay == 0) {
        // Standard output is for the results alone, and MPI libraries print warnings there.
        if (dup2(ends[1], STDIN_FILENO) >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
            execl(program, program, (char *)NULL);
        _exit(RP_EXIT_BAD_INPUT);
    }
    close(ends[1]);
    link->socket = ends[0];
    rp_frame first;
    if (link->relay < 0 || !rp_socket_receive(link->socket, &first, sizeof first))
        return false;
    link->rank = first.rank;
    link->rank_count = first.tag;
    return true;
}

int rp_link_open(rp_link *link) {
    *link = (rp_link){.socket = -1, .rank_count = 1};
    unsigned long launched = launched_ranks();
    if (launched < 2)
        return RP_EXIT_SUCCESS;
    // A rank that an interrupt ended while it loaded would take the others' results with it.
    rp_interrupt_catch();
    rp_arena arena = {0};
    const char *program = find_relay(&arena);
    if (!program)
        rp_console_say("reprise sweep: under MPI it needs " RELAY ", beside the tool or named by "
                       "REPRISE_MPI; build Reprise where MPI's headers are installed");
    else if (!start_relay(link, program))
        rp_console_say("reprise sweep: %s could not start MPI", program);
    else if (link->rank_count != launched)
        rp_console_say("reprise sweep: %lu ranks were launched, but MPI counts %u; build %s with "
                       "the launcher's own MPI",
                       launched, (unsigned)link->rank_count, program);
    rp_give_back(&arena);
    return link->rank_count == launched ? RP_EXIT_SUCCESS : RP_EXIT_BAD_INPUT;
}

void rp_link_close(rp_link *link) {
    if (link->socket < 0)
        return;
    rp_link_send(link, 0, RP_TAG_FINALIZE, NULL, 0);
    close(link->socket);
    link->socket = -1;
    if (link->relay > 0)
        rp_process_exit_status(link->relay);
    rp_buffer_release(&heap, &link->body);
}

void rp_link_send(rp_link *link, uint32_t rank, uint32_t tag, const void *body, size_t size_bytes) {
    rp_frame frame = {rank, tag, size_bytes};
    link->broken = link->broken || !rp_socket_send(link->socket, &frame, sizeof frame) ||
                   !rp_socket_send(link->socket, body, size_bytes);
}

bool rp_link_receive(rp_link *link, rp_frame *frame, int wait_milliseconds) {
    struct pollfd wanted = {.fd = link->socket, .events = POLLIN};
    if (link->socket < 0 || link->broken ||
        (wait_milliseconds >= 0 && poll(&wanted, 1, wait_milliseconds) <= 0))
        return false;
    link->body.size = 0;
    link->broken = !rp_socket_receive(link->socket, frame, sizeof *frame) ||
                   !rp_buffer_reserve(&heap, &link->body, frame->size_bytes + 1) ||
                   !rp_socket_receive(link->socket, link->body.bytes, frame->size_bytes);
    return !link->broken;
}
