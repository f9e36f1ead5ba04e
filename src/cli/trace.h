// A world's timings as a file in Chrome's Trace Event Format.
// A trace that is all zero is closed, and writing or closing it does nothing.
#ifndef REPRISE_CLI_TRACE_H
#define REPRISE_CLI_TRACE_H

#include "content/json/writer.h"

#include <reprise/profile.h>

#include <stdio.h>

typedef struct rp_trace {
    const char *path;
    FILE *file;
    int failure; // The errno of the first thing that went wrong.
    rp_json_writer json;
    rp_buffer spans, names; // Those that are not yet written.
    uint64_t origin_nanoseconds;
    uint32_t named_threads;
} rp_trace;

// This and rp_trace_close say what went wrong on standard error, and return an exit status.
// Until the trace is closed, a crash of the game closes it.
int rp_trace_open(rp_trace *trace, const char *path, const char *title);

// The profiler, whose context is a trace. It only keeps the timing, so as to add little to a tick.
void rp_trace_note(void *context, const rp_timing *timing);

// Writes the timings that have been kept.
void rp_trace_write(rp_trace *trace);

int rp_trace_close(rp_trace *trace);

#endif
