// Reports why OpenGL could not be started or could not draw.
#ifndef REPRISE_PLAYER_FAILURE_H
#define REPRISE_PLAYER_FAILURE_H

#include <reprise/base.h>

#include <stdarg.h>
#include <stdio.h>

// Fills `error` unless it is null, and returns false.
RP_PRINTF(3)
static inline bool rp_gl_fail(rp_error *error, rp_status status, const char *format, ...) {
    if (!error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

static inline bool rp_gl_out_of_memory(rp_error *error) {
    return rp_gl_fail(error, RP_OUT_OF_MEMORY, "cannot draw: out of memory");
}

#endif
