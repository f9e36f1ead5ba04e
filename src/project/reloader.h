// What the tool needs of a reloader beyond the public API.
#ifndef REPRISE_PROJECT_RELOADER_H
#define REPRISE_PROJECT_RELOADER_H

#include <reprise/reload.h>

#define RP_RELOAD_LOG ".reprise/reload.log"

// Adds a line to that file.
void rp_reloader_note(rp_reloader *reloader, const char *line);

#endif
