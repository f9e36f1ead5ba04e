// Help with error messages.
#ifndef REPRISE_BASE_MESSAGE_H
#define REPRISE_BASE_MESSAGE_H

#include <reprise/base.h>

// Fills `error` unless it is null, and returns `status`.
rp_status rp_error_set(rp_error *error, rp_status status, const char *format, ...) RP_PRINTF(3);

// The search for the valid name that is nearest to a wrong one. Begin with {.wanted = name}.
typedef struct rp_nearest {
    const char *wanted;
    const char *best; // Null until a name has been offered.
    size_t distance;
    char hint[160];
} rp_nearest;

void rp_nearest_offer(rp_nearest *nearest, const char *name);

// `; did you mean "best"?`, or "" if no name was offered.
const char *rp_nearest_hint(rp_nearest *nearest);

#endif
