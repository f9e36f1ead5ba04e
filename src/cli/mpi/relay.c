// reprise-mpi: carries one rank's messages between the tool and MPI, and knows nothing of sweeps.
// As a program of its own it keeps MPI out of the tool, which forks and runs code that may crash.
// It needs no other file but its header, so any cluster's mpicc can build it.
#define _POSIX_C_SOURCE 200809L
#include "relay.h"

#include <mpi.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TOOL = 0, SHORTEST_NAP_NANOSECONDS = 20000, LONGEST_NAP_NANOSECONDS = 500000 };

static void require(bool holds) {
    if (holds)
        return;
    fputs("reprise-mpi: the tool has gone, or memory has run out\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 2);
    exit(2);
}

// Returns false after the tool's last frame.
static bool pass_outward(void) {
    rp_frame frame;
    require(rp_socket_receive(TOOL, &frame, sizeof frame));
    if (frame.tag == RP_TAG_FINALIZE)
        return false;
    char *body = malloc(frame.size_bytes + 1);
    require(body && rp_socket_receive(TOOL, body, frame.size_bytes));
    MPI_Send(body, (int)frame.size_bytes, MPI_BYTE, (int)frame.rank, (int)frame.tag,
             MPI_COMM_WORLD);
    free(body);
    return true;
}

// Returns whether a message had come.
static bool pass_inward(void) {
    int arrived, size_bytes;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
    if (!arrived)
        return false;
    MPI_Get_count(&status, MPI_BYTE, &size_bytes);
    rp_frame frame = {(uint32_t)status.MPI_SOURCE, (uint32_t)status.MPI_TAG, (uint64_t)size_bytes};
    char *body = malloc(frame.size_bytes + 1);
    require(body != NULL);
    MPI_Recv(body, size_bytes, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
             &status);
    require(rp_socket_send(TOOL, &frame, sizeof frame) &&
            rp_socket_send(TOOL, body, frame.size_bytes));
    free(body);
    return true;
}

// MPI's own waits spin, which would take a processor from the workers.
static void relay(void) {
    for (long nap = SHORTEST_NAP_NANOSECONDS;;) {
        bool outward = poll(&(struct pollfd){.fd = TOOL, .events = POLLIN}, 1, 0) > 0;
        if (outward && !pass_outward())
            return;
        if (outward || pass_inward()) {
            nap = SHORTEST_NAP_NANOSECONDS;
            continue;
        }
        nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
        nap = nap < LONGEST_NAP_NANOSECONDS ? 2 * nap : nap;
    }
}

int main(int count, char **words) {
    int type;
    if (getsockopt(TOOL, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) != 0) {
        fputs("reprise-mpi is started by the tool: mpirun reprise sweep ...\n", stderr);
        return 2;
    }
    // The tool gets these too, and has its last results to send.
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    int rank, rank_count;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    rp_frame first = {(uint32_t)rank, (uint32_t)rank_count, 0};
    require(rp_socket_send(TOOL, &first, sizeof first));
    relay();
    MPI_Finalize();
    return 0;
}
