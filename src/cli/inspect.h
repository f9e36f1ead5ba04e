// What the tool adds to an inspector: `assets`, `rebuild`, the build's log and the viewport.
#ifndef REPRISE_CLI_INSPECT_H
#define REPRISE_CLI_INSPECT_H

#include "cli/saved.h"
#include "cli/ticker.h"
#include "cli/viewport/viewport.h"

#define RP_PORT_OPTION(at)                                                                         \
    {                                                                                              \
        "--port", "N", RP_OPTION_NUMBER, at, .most = UINT16_MAX,                                   \
                                             .help = "The page's port (default: any that is free)" \
    }

typedef struct rp_inspection rp_inspection;

// Listens, and prints the address on standard output. `scene` is as for rp_workspace_start. The
// inspector has no world yet. Null on failure, which it has explained.
rp_inspection *rp_inspection_open(rp_workspace *workspace, const char *scene, rp_number port);

// Before the workspace is closed. Null is ignored.
void rp_inspection_close(rp_inspection *self);

rp_inspector *rp_inspection_inspector(const rp_inspection *self);
rp_viewport *rp_inspection_viewport(const rp_inspection *self);

// As rp_inspector_pump, but it does not wait for longer than a picture takes.
void rp_inspection_pump(rp_inspection *self, uint32_t wait_milliseconds);

// Lets pages rebuild, and tells them of builds, reloads' errors and the recording. While a reload
// replaces the workspace's world, the inspector follows it if that is the world that it shows.
// Null ends this, and must come before rp_saved_close.
void rp_inspection_follow(rp_inspection *self, rp_saved *saved);

// Refuses --port without --inspect, and returns an exit status.
int rp_inspection_check(const char *command, bool inspect, rp_number port);

// For `run` and `play`, before the world is started: as rp_inspection_open, but pages also get the
// log of the game's setup. Null on failure.
rp_inspection *rp_inspection_open_live(rp_workspace *workspace, const char *scene, rp_number port);

// Whether a page has sought another tick since this was last asked.
bool rp_inspection_take_seek(rp_inspection *self);

// Shows the workspace's world in play mode. Pages are told why the ticker has stopped, and a seek
// lets it go on.
void rp_inspection_attend(rp_inspection *self, rp_ticker *ticker);

// Lets go of the world, the ticker and what is followed.
void rp_inspection_leave(rp_inspection *self);

#endif
