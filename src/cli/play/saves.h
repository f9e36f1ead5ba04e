// The named saves that a game's frame callback asks for.
#ifndef REPRISE_CLI_PLAY_SAVES_H
#define REPRISE_CLI_PLAY_SAVES_H

#include "cli/recordings.h"

// The project's folder among the user's data. Null if the environment names no home.
const char *rp_saves_usual_folder(rp_project *project);

// `folder` may be null, and is made if it is missing. Each sets `result`, also on success, and says
// a failure on standard error. A load that fails changes neither the world nor its recording.
void rp_saves_write(rp_world *world, const char *folder, const char *name, rp_error *result);
void rp_saves_load(rp_recordings *recordings, const char *folder, const char *name,
                   rp_error *result);

#endif
