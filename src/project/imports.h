// The calls that a game's module makes to the C library, and that differ between machines or runs.
#ifndef REPRISE_PROJECT_IMPORTS_H
#define REPRISE_PROJECT_IMPORTS_H

#include "project/files.h"

// Adds their names to `functions`, in order, and a line for each to `advice`.
rp_status rp_find_unportable_imports(rp_arena *arena, const char *module, rp_words *functions,
                                     rp_words *advice, rp_error *error);

#endif
