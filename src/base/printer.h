// Formatting into a caller's buffer in several steps, with the result that one snprintf would give.
#ifndef REPRISE_BASE_PRINTER_H
#define REPRISE_BASE_PRINTER_H

#include <reprise/base.h>

#include <stdarg.h>
#include <stdio.h>

typedef struct rp_printer {
    char *text;
    size_t capacity;
    size_t length; // Of all that was printed, even what did not fit.
} rp_printer;

RP_PRINTF(2) static inline void rp_print(rp_printer *out, const char *format, ...) {
    size_t room = out->length < out->capacity ? out->capacity - out->length : 0;
    va_list arguments;
    va_start(arguments, format);
    out->length +=
        (size_t)vsnprintf(room ? out->text + out->length : NULL, room, format, arguments);
    va_end(arguments);
}

#endif
