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

static bool same_letter(char a, char b) {
    return folded(a) == folded(b);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// An edit adds, drops or replaces a letter, or swaps two neighbours.
static size_t edit_distance(const char *from, const char *to) {
    size_t from_length = compared_length(from), to_length = compared_length(to);
    uint8_t rows[3][COMPARED_BYTES + 1] = {{0}};
    for (size_t j = 0; j <= to_length; j++)
        rows[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= from_length; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = (uint8_t)i;
        for (size_t j = 1; j <= to_length; j++) {
            row[j] = (uint8_t)least(above[j - 1] + !same_letter(from[i - 1], to[j - 1]),
                                    least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(from[i - 1], to[j - 2]) &&
                same_letter(from[i - 2], to[j - 1]))
                row[j] = (uint8_t)least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[from_length % 3][to_length];
}

static bool ends_word(char letter) {
    return letter && strchr("/.-_ ", letter);
}

// As "vel" begins a word of "angular_velocity". Fewer than three letters say too little.
static bool begins_a_word(const char *part, const char *whole) {
    size_t part_length = compared_length(part), whole_length = compared_length(whole);
    for (size_t start = 0; part_length >= 3 && start + part_length <= whole_length; start++) {
        size_t same = 0;
        while (same < part_length && same_letter(part[same], whole[start + same]))
            same++;
        if (same == part_length && (start == 0 || ends_word(whole[start - 1])))
            return true;
    }
    return false;
}

// About a third of the letters may be wrong. A shared folder or "--" makes no two names alike.
static bool is_misspelling(const char *a, const char *b, size_t edits) {
    size_t a_length = compared_length(a), b_length = compared_length(b), shared = 0;
    size_t longer = a_length > b_length ? a_length : b_length;
    for (size_t i = 0; i < least(a_length, b_length) && a[i] == b[i]; i++)
        if (ends_word(a[i]))
            shared = i + 1;
    return edits < longer && (edits <= 1 || edits <= (longer - shared + 1) / 3);
}

// Added to the distance of a name that is not near, so that any near one comes before it.
enum { FAR_AWAY = COMPARED_BYTES + 1 };

static void list_name(rp_nearest *nearest, const char *name) {
    size_t used = nearest->listed_bytes;
    if (used >= sizeof nearest->hint)
        return;
    char *end = nearest->hint + used;
    size_t room = sizeof nearest->hint - used;
    nearest->listed_bytes +=
        (size_t)(used ? snprintf(end, room, ", %s", name)
                      : snprintf(end, room, "; %s %s", nearest->list_as, name));
}

void rp_nearest_offer(rp_nearest *nearest, const char *name) {
    const char *wanted = nearest->wanted;
    size_t distance = edit_distance(wanted, name);
    if (!is_misspelling(wanted, name, distance) && !begins_a_word(wanted, name) &&
        !begins_a_word(name, wanted))
        distance += FAR_AWAY;
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = name;
        nearest->distance = distance;
    }
    if (nearest->list_as)
        list_name(nearest, name);
}

const char *rp_nearest_name(const rp_nearest *nearest) {
    return nearest->distance < FAR_AWAY ? nearest->best : NULL;
}

const char *rp_nearest_hint(rp_nearest *nearest) {
    if (!nearest->best)
        return "";
    if (rp_nearest_name(nearest))
        snprintf(nearest->hint, sizeof nearest->hint, "; did you mean \"%.128s\"?", nearest->best);
    else if (!nearest->listed_bytes || nearest->listed_bytes >= sizeof nearest->hint)
        return "";
    return nearest->hint;
}
