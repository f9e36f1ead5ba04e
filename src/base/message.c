// The words for statuses, and suggestions for misspelt names.
#include "base/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *rp_status_text(rp_status status) {
    static const char *const texts[] = {
        [RP_OK] = "ok",
        [RP_NOT_IN_WORLD] = "actor not in world",
        [RP_UNKNOWN_COMPONENT] = "unknown component",
        [RP_NOT_ATTACHABLE] = "not attachable",
        [RP_MANDATORY_COMPONENT] = "mandatory component",
        [RP_ALREADY_PRESENT] = "already present",
        [RP_NOT_PRESENT] = "not present",
        [RP_DEPENDENCY_MISSING] = "dependency missing",
        [RP_REQUIRED_BY_OTHER] = "required by other",
        [RP_OUT_OF_MEMORY] = "out of memory",
        [RP_CYCLE] = "cycle",
        [RP_OUT_OF_BOUNDS] = "out of bounds",
        [RP_FULL] = "full",
        [RP_OVER_LIMIT] = "over a limit",
        [RP_UNKNOWN_ACTOR_TYPE] = "unknown actor type",
        [RP_UNKNOWN_FIELD] = "unknown field",
        [RP_WRONG_TYPE] = "wrong type",
        [RP_NO_VALUE] = "no value",
        [RP_NATIVE_FIELD] = "native field",
        [RP_INVALID_ARGUMENT] = "invalid argument",
        [RP_NOT_ALLOWED] = "not allowed here",
        [RP_FAULT] = "fault",
        [RP_BAD_DECLARATION] = "bad declaration",
        [RP_ABI_MISMATCH] = "ABI mismatch",
        [RP_BAD_INPUT] = "bad input",
        [RP_IO_ERROR] = "input or output error",
        [RP_UNKNOWN_COMMAND] = "unknown command",
        [RP_REJECTED] = "rejected",
        [RP_ALREADY_POSSESSED] = "already possessed",
        [RP_NEWER_VERSION] = "newer version",
        [RP_WOULD_LOSE_DATA] = "would lose data",
        [RP_INEXACT_ARITHMETIC] = "inexact arithmetic",
        [RP_DIVERGED] = "diverged",
        [RP_CHECK_FAILED] = "check failed",
        [RP_UNKNOWN_DEFINITION] = "unknown definition",
        [RP_BROKEN_INVARIANT] = "broken invariant",
        [RP_DISCONNECTED] = "disconnected",
        [RP_INCOMPATIBLE] = "incompatible",
    };
    if (status >= RP_USER_ERROR)
        return "the game's own error";
    return status >= 0 && (size_t)status < sizeof texts / sizeof *texts ? texts[status]
                                                                        : "unknown status";
}

rp_status rp_error_set(rp_error *error, rp_status status, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
        error->status = status;
    }
    return status;
}

// Only this much of a name is compared, which bounds the cost of a suggestion.
enum { COMPARED_BYTES = 64 };

static size_t compared_length(const char *name) {
    size_t length = 0;
    while (length < COMPARED_BYTES && name[length])
        length++;
    return length;
}

static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static size_t edit_distance(const char *from, const char *to) {
    size_t from_length = compared_length(from), to_length = compared_length(to);
    size_t row[COMPARED_BYTES + 1];
    for (size_t j = 0; j <= to_length; j++)
        row[j] = j;
    for (size_t i = 1; i <= from_length; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= to_length; j++) {
            size_t replaced = diagonal + (folded(from[i - 1]) != folded(to[j - 1]));
            size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[to_length];
}

void rp_nearest_offer(rp_nearest *nearest, const char *name) {
    size_t distance = edit_distance(nearest->wanted, name);
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = name;
        nearest->distance = distance;
    }
}

const char *rp_nearest_hint(rp_nearest *nearest) {
    if (!nearest->best)
        return "";
    snprintf(nearest->hint, sizeof nearest->hint, "; did you mean \"%.128s\"?", nearest->best);
    return nearest->hint;
}
