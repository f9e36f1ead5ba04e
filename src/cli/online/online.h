// A workspace's world in a session over UDP. It says what happens, and checks and records the ticks
// that are confirmed.
#ifndef REPRISE_CLI_ONLINE_H
#define REPRISE_CLI_ONLINE_H

#include "cli/online/options.h"
#include "cli/outcome.h"
#include "cli/recordings.h"

#include <reprise/snapshot.h>

typedef struct rp_online {
    // These are the caller's to set.
    rp_workspace *workspace;
    rp_outcome *outcome;
    rp_recordings *recordings;
    const rp_online_arguments *arguments; // For the input delay and the timeout.
    rp_number ticks;                      // A host runs so many, and a guest leaves after that one.
    bool until_finished;
    void (*give)(void *context, rp_world *world, uint32_t player);
    void *context;

    rp_udp *udp;
    rp_session *session; // Null outside one.
    rp_snapshot *last;   // The confirmed world that we are leaving at.
    uint64_t last_tick;
    rp_buffer results;  // Of rp_command_result, for the caller to empty.
    bool entered;       // The world has had the latest session's state.
    bool host_has_left; // That is in `error` for a menu to show, but is no failure.
    bool desynced;      // In any session.
    rp_error error;     // Why the latest could not begin, or was cut off.
} rp_online;

// A failure has been said, and is in `error`.
bool rp_online_begin(rp_online *self, bool hosts, const rp_frame_session_options *request);

// Whether it is time for rp_online_end.
bool rp_online_is_over(rp_online *self);

// Leaves the session, if there is one, with the world at a confirmed tick and not being recorded.
void rp_online_end(rp_online *self);

// An exit status for the latest session.
int rp_online_status(const rp_online *self);

// Steps the session `speed` times as fast as the clock, until it is over or interrupted.
void rp_online_run(rp_online *self, uint64_t speed);

// Writes the saves of a desync into the project's .reprise/, and says how to compare them.
void rp_online_keep_desync(rp_project *project, const rp_session_event *event);

#endif
