// An inspector on a session: its address, `rebuild`, the build's state and log, and `assets`.
#ifndef REPRISE_CLI_INSPECT_H
#define REPRISE_CLI_INSPECT_H

#include "cli/saved.h"
#include "editor/inspector.h"

typedef struct rp_inspection rp_inspection;

// Listens, and prints the address on standard output. `scene` is as for rp_session_start. The
// inspector has no world yet. Null on failure, which it has explained.
rp_inspection *rp_inspection_open(rp_session *session, const char *scene, rp_number port);

// Before the session is closed. Null is ignored.
void rp_inspection_close(rp_inspection *self);

rp_inspector *rp_inspection_inspector(const rp_inspection *self);

// Lets pages rebuild, and tells them of builds, reloads' errors and the recording. While a reload
// replaces the session's world, the inspector follows it if that is the world that it shows.
// Null ends this, and must come before rp_saved_close.
void rp_inspection_follow(rp_inspection *self, rp_saved *saved);

#endif
