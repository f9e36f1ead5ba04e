// Messages between the ranks of an MPI job. Without a launcher there is one rank, and no link.
#ifndef REPRISE_CLI_SWEEP_LINK_H
#define REPRISE_CLI_SWEEP_LINK_H

#include "base/memory.h"
#include "cli/mpi/relay.h"

typedef struct rp_link {
    int socket; // Or -1.
    pid_t relay;
    uint32_t rank, rank_count;
    bool broken;
    rp_buffer body; // Of the latest frame that was received.
} rp_link;

// Joins the job, if a launcher has started several ranks. Returns an exit status.
int rp_link_open(rp_link *link);

// Every rank must come here, once its last message has been sent. It may be called again.
void rp_link_close(rp_link *link);

void rp_link_send(rp_link *link, uint32_t rank, uint32_t tag, const void *body, size_t size_bytes);

// Returns false if nothing came in that time, or the link is broken. A negative time has no end.
bool rp_link_receive(rp_link *link, rp_frame *frame, int wait_milliseconds);

#endif
