// The two ways in which `reprise play` runs: in a window by the clock, or at full speed for a
// screenshot. Each returns an exit status for its own work. How the game did is in the workspace.
#ifndef REPRISE_CLI_PLAY_LOOPS_H
#define REPRISE_CLI_PLAY_LOOPS_H

#include "cli/inspect.h"
#include "cli/play/source.h"
#include "cli/play/view.h"
#include "cli/recordings.h"

typedef struct rp_play {
    rp_workspace workspace;
    rp_outcome outcome;
    rp_play_source source;
    rp_play_view view;
    rp_recordings recordings;
    rp_inspection *inspection; // May be null.
    const char *scene;         // As for rp_workspace_start.
    rp_error refusal;          // Why the latest session that was asked for was not even tried.
    bool ends_with_session;    // The command line has asked for the one that it is in.
    const char *saves;         // Their folder, or null if there is none.
} rp_play;

// It takes what is saved if the workspace has a reloader.
int rp_play_in_window(rp_play *play);

int rp_play_for_screenshot(rp_play *play, const char *path);

#endif
