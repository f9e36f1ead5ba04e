// Whether a run has changed the game's static variables, and so could affect the next one.
#ifndef REPRISE_CLI_SWEEP_STATICS_H
#define REPRISE_CLI_SWEEP_STATICS_H

#include "project/files.h"

enum { RP_MAX_WRITABLE_SEGMENTS = 4 };

typedef struct rp_statics {
    bool unknowable; // They are per thread, or so large that a new process costs less than a look.
    size_t count;
    struct rp_segment {
        const uint64_t *live;
        uint64_t *copy;
        size_t word_count;
    } segments[RP_MAX_WRITABLE_SEGMENTS];
} rp_statics;

// Copies them. `library` is null for a game with no C.
void rp_statics_note(rp_statics *statics, rp_arena *arena, void *library);

bool rp_statics_may_have_changed(const rp_statics *statics);

#endif
