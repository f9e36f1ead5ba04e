// Silencing what a game prints while the tool runs its code for ends of its own.
#ifndef REPRISE_CLI_QUIET_H
#define REPRISE_CLI_QUIET_H

#include <stdbool.h>

// It has the form of rp_checker_options.set_quiet, and ignores `context`. If the streams cannot be
// turned aside, they stay as they are.
void rp_set_quiet(void *context, bool quiet);

#endif
