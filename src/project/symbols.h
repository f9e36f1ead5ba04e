// Puts the complaints of the linker and the loader in the words of a game's declarations.
// Both fill `error` and return its status.
#ifndef REPRISE_PROJECT_SYMBOLS_H
#define REPRISE_PROJECT_SYMBOLS_H

#include "project/files.h"

// `objects` holds the object file of each of `sources`.
rp_status rp_explain_link_failure(rp_arena *arena, const char *log, const rp_words *sources,
                                  const rp_words *objects, rp_error *error);
rp_status rp_explain_load_failure(const char *message, rp_error *error);

#endif
