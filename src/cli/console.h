// Standard error: messages, and a progress line that gives way to them.
#ifndef REPRISE_CLI_CONSOLE_H
#define REPRISE_CLI_CONSOLE_H

#include <reprise/base.h>

// Writes a line.
void rp_console_say(const char *format, ...) RP_PRINTF(1);

// Writes each message as a line.
extern const rp_logger rp_console_logger;

typedef struct rp_progress {
    bool wanted; // Only a terminal gets a progress line.
    uint64_t total_ticks;
    double began_seconds;
    double next_seconds;
} rp_progress;

// `total_ticks` is zero if it is not known.
rp_progress rp_progress_begin(uint64_t total_ticks);
void rp_progress_update(rp_progress *progress, uint64_t ticks);

// The same as a bar with an estimate, for things other than ticks. `earlier` of those that are
// `done` were so before the beginning.
void rp_progress_bar(rp_progress *progress, uint64_t done, uint64_t earlier, uint64_t failed,
                     const char *noun);

// Erases the line, and returns the seconds since the beginning.
double rp_progress_end(const rp_progress *progress);

#endif
