// Help with error messages.
#ifndef REPRISE_BASE_MESSAGE_H
#define REPRISE_BASE_MESSAGE_H

#include <reprise/base.h>

// Fills `error` unless it is null, and returns `status`.
rp_status rp_error_set(rp_error *error, rp_status status, const char *format, ...) RP_PRINTF(3);

// The ending of a regular noun that follows this count.
static inline const char *rp_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

// The search for the valid name that is nearest to a wrong one. Begin with {.wanted = name}.
typedef struct rp_nearest {
    const char *wanted;
    const char *list_as; // Words such as "it has". With them, a hint may list every name.
    const char *best;    // Null until a name has been offered. It may be far from `wanted`.
    size_t distance;     // Less is nearer, and is comparable between searches for one name.
    size_t listed_bytes;
    char hint[256];
} rp_nearest;

void rp_nearest_offer(rp_nearest *nearest, const char *name);

// `best` if it is near enough to be what was meant, or else null.
const char *rp_nearest_name(const rp_nearest *nearest);

// `; did you mean "best"?` if that is near. Otherwise `; it has a, b, c` if there is a `list_as`
// and all the names fit, or else "".
const char *rp_nearest_hint(rp_nearest *nearest);

#endif
