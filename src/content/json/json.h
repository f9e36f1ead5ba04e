// JSON as people save it, with the place of every value, and the list of what is wrong with it.
//
//     rp_json_document document;
//     if (rp_json_load(&document, allocator, path, path) == RP_OK)
//         for (const rp_json *member = rp_json_first(document.root); member;
//              member = rp_json_next(member))
//             ... rp_json_complain(&document, member->key_offset, "unknown key") ...
//     if (document.status != RP_OK)
//         show(rp_json_report(&document));
//     rp_json_release(&document);
#ifndef REPRISE_CONTENT_JSON_H
#define REPRISE_CONTENT_JSON_H

#include "base/memory.h"

enum {
    RP_JSON_MAX_BYTES = 256 << 20,
    RP_JSON_MAX_DEPTH = 128,
    RP_JSON_MAX_COMPLAINTS = 100 // Further ones are only counted.
};

typedef enum rp_json_kind {
    RP_JSON_NULL,
    RP_JSON_FALSE,
    RP_JSON_TRUE,
    RP_JSON_NUMBER,
    RP_JSON_STRING,
    RP_JSON_ARRAY,
    RP_JSON_OBJECT
} rp_json_kind;

// A value. It lasts as long as its document. Offsets count bytes of the text as UTF-8.
typedef struct rp_json {
    const char *key;  // Null unless it is a member of an object.
    const char *text; // A string, terminated; or a number as it was written, not terminated.
    uint32_t size;    // The bytes of `text`, or how many values an array or object holds.
    uint32_t offset;
    uint32_t key_offset;
    uint32_t next : 28; // How far on the next value of the same container lies, or zero.
    uint32_t kind : 3;
    uint32_t replaced : 1; // A later member has the same key.
} rp_json;

typedef struct rp_json_place {
    uint32_t line, column; // From 1. Columns count characters.
} rp_json_place;

typedef struct rp_json_document {
    const rp_json *root; // Null if the text could not be parsed.
    const char *name;
    rp_status status; // RP_OK until there is something to report.

    const rp_allocator *allocator;
    rp_buffer text;
    rp_buffer strings; // First what jansson reads, then the decoded keys and strings.
    rp_buffer values;
    rp_buffer places; // That of every few hundredth byte.
    size_t complaint_count;
    struct rp_json_complaint {
        uint32_t offset;
        size_t start; // In `messages`.
    } complaints[RP_JSON_MAX_COMPLAINTS];
    rp_buffer messages;
    rp_buffer report;
} rp_json_document;

// These accept UTF-8 and UTF-16, comments and trailing commas. They return RP_OK if there is a
// root, even if they complained of duplicate keys, so check `status` once all has been read.
// `name` is for messages, and must outlive the document. Release it whatever they return.
rp_status rp_json_load(rp_json_document *document, const rp_allocator *allocator, const char *path,
                       const char *name);
rp_status rp_json_parse(rp_json_document *document, const rp_allocator *allocator, const char *text,
                        size_t size_bytes, const char *name);
void rp_json_release(rp_json_document *document);

static inline const rp_json *rp_json_next(const rp_json *value) {
    do
        value = value->next ? value + value->next : NULL;
    while (value && value->replaced);
    return value;
}

// The first value inside an array or object. Null for anything else, and for null.
static inline const rp_json *rp_json_first(const rp_json *container) {
    if (!container || container->kind < RP_JSON_ARRAY || !container->size)
        return NULL;
    return container[1].replaced ? rp_json_next(container + 1) : container + 1;
}

// The member called `key`, by a linear search. Null if there is none, or no such object.
const rp_json *rp_json_get(const rp_json *object, const char *key);

// Reads a whole number from `least` to `greatest`, written as 3, 3.0, 3e0 or "3".
bool rp_json_integer(const rp_json *value, int64_t least, int64_t greatest, int64_t *integer);

typedef struct rp_json_words {
    char text[96];
} rp_json_words;

// The value for a message: `12`, `"text"` (cut short if long), `null`, `a list`, `an object`.
rp_json_words rp_json_describe(const rp_json *value);

// `text` in quotes, on one line and cut short if long.
rp_json_words rp_json_quote(const char *text);

// Takes constant time.
rp_json_place rp_json_locate(const rp_json_document *document, uint32_t offset);

// Records an error at `offset`, and sets the status to RP_BAD_INPUT.
void rp_json_complain(rp_json_document *document, uint32_t offset, const char *format, ...)
    RP_PRINTF(3);

// Whether the next complaint will be shown, and so is worth the search for a suggestion.
static inline bool rp_json_listening(const rp_json_document *document) {
    return document->complaint_count < RP_JSON_MAX_COMPLAINTS;
}

// Every complaint as `name:line:column: message`, one to a line in the order of the text, with no
// final newline. Never null. May change the status to RP_OUT_OF_MEMORY.
const char *rp_json_report(rp_json_document *document);

#endif
