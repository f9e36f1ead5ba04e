// Telling encodings apart, and checking UTF-8.
#ifndef REPRISE_CONTENT_UNICODE_H
#define REPRISE_CONTENT_UNICODE_H

#include "base/memory.h"

// Turns UTF-8, UTF-16 or UTF-32 of either byte order into UTF-8 with no byte-order mark and with a
// terminator. A broken unit becomes a byte that is not UTF-8, so that it is reported in its place.
// Without a mark, the text must begin with an ASCII character. False if memory ran out.
bool rp_unicode_normalize(const rp_allocator *allocator, rp_buffer *text);

// How a text is stored.
typedef struct rp_unicode_form {
    size_t unit_bytes;
    bool big_endian;
    size_t marks; // How many byte-order marks it begins with.
} rp_unicode_form;

rp_unicode_form rp_unicode_form_of(const rp_buffer *text);

// The way back: appends the terminated UTF-8 `text` to `stored` in that form.
bool rp_unicode_restore(const rp_allocator *allocator, const rp_buffer *text, rp_unicode_form form,
                        rp_buffer *stored);

// The bytes of the character that begins the terminated `text`, or zero if it is not UTF-8.
size_t rp_utf8_length(const char *text);

static inline bool rp_utf8_continues(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

#endif
