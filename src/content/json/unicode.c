// Conversion of whatever an editor saved to UTF-8. No character is dropped or guessed.
#include "content/json/unicode.h"

#include <string.h>

enum { BYTE_ORDER_MARK = 0xfeff, LAST_CHARACTER = 0x10ffff, NOT_UTF8 = 0xff };

typedef rp_unicode_form encoding;

static uint32_t unit_at(const char *bytes, encoding form) {
    uint32_t unit = 0;
    for (size_t i = 0; i < form.unit_bytes; i++)
        unit = unit << 8 | (unsigned char)bytes[form.big_endian ? i : form.unit_bytes - 1 - i];
    return unit;
}

static encoding detect(const rp_buffer *text) {
    static const encoding wide[] = {{4, false, 0}, {4, true, 0}, {2, false, 0}, {2, true, 0}};
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++) {
        uint32_t first = text->size >= wide[i].unit_bytes ? unit_at(text->bytes, wide[i]) : 0;
        if (first == BYTE_ORDER_MARK || (first > 0 && first < 0x80))
            return wide[i];
    }
    return (encoding){1, false, 0};
}

static bool is_surrogate(uint32_t unit) {
    return unit >= 0xd800 && unit < 0xe000;
}

static char *put_utf8(char *at, uint32_t character) {
    if (character < 0x80 || is_surrogate(character) || character > LAST_CHARACTER) {
        *at = (char)(character < 0x80 ? character : NOT_UTF8);
        return at + 1;
    }
    int following = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    *at++ = (char)(0xff80u >> following | character >> 6 * following);
    while (following--)
        *at++ = (char)(0x80 | (character >> 6 * following & 0x3f));
    return at;
}

static bool narrow(const rp_allocator *allocator, rp_buffer *text, encoding form) {
    rp_buffer result = {0};
    char *out = rp_buffer_push(allocator, &result, text->size / 2 * 3 + 2);
    if (!out)
        return false;
    size_t at = 0;
    while (text->size - at >= form.unit_bytes) {
        uint32_t character = unit_at(text->bytes + at, form);
        at += form.unit_bytes;
        if (form.unit_bytes == 2 && character >> 10 == 0xd800 >> 10 && text->size - at >= 2) {
            uint32_t low = unit_at(text->bytes + at, form);
            if (low >> 10 == 0xdc00 >> 10) {
                character = 0x10000 + ((character & 0x3ff) << 10 | (low & 0x3ff));
                at += 2;
            }
        }
        out = put_utf8(out, character);
    }
    if (at < text->size)
        *out++ = (char)NOT_UTF8;
    result.size = (size_t)(out - result.bytes);
    rp_buffer_release(allocator, text);
    *text = result;
    return true;
}

bool rp_unicode_normalize(const rp_allocator *allocator, rp_buffer *text) {
    encoding form = detect(text);
    if ((form.unit_bytes > 1 && !narrow(allocator, text, form)) ||
        !rp_buffer_reserve(allocator, text, 1))
        return false;
    size_t marks = 0;
    while (text->size - marks >= 3 && memcmp(text->bytes + marks, "\xef\xbb\xbf", 3) == 0)
        marks += 3;
    text->size -= marks;
    if (marks)
        memmove(text->bytes, text->bytes + marks, text->size);
    text->bytes[text->size] = 0;
    return true;
}

rp_unicode_form rp_unicode_form_of(const rp_buffer *text) {
    encoding form = detect(text);
    size_t size = form.unit_bytes > 1 ? form.unit_bytes : 3;
    for (size_t at = 0; text->size - at >= size; at += size, form.marks++)
        if (form.unit_bytes > 1 ? unit_at(text->bytes + at, form) != BYTE_ORDER_MARK
                                : memcmp(text->bytes + at, "\xef\xbb\xbf", 3) != 0)
            break;
    return form;
}

static char *put_unit(char *at, uint32_t unit, encoding form) {
    for (size_t i = 0; i < form.unit_bytes; i++)
        at[form.big_endian ? form.unit_bytes - 1 - i : i] = (char)(unit >> 8 * i);
    return at + form.unit_bytes;
}

static char *put_character(char *at, uint32_t character, encoding form) {
    if (form.unit_bytes == 1)
        return put_utf8(at, character);
    if (form.unit_bytes == 4 || character < 0x10000)
        return put_unit(at, character, form);
    at = put_unit(at, 0xd800 | (character - 0x10000) >> 10, form);
    return put_unit(at, 0xdc00 | (character & 0x3ff), form);
}

bool rp_unicode_restore(const rp_allocator *allocator, const rp_buffer *text, rp_unicode_form form,
                        rp_buffer *stored) {
    char *out =
        rp_buffer_push(allocator, stored, text->size * form.unit_bytes + form.marks * 4 + 1);
    if (!out)
        return false;
    for (size_t i = 0; i < form.marks; i++)
        out = put_character(out, BYTE_ORDER_MARK, form);
    if (form.unit_bytes == 1)
        out = (char *)memcpy(out, text->bytes, text->size) + text->size;
    for (size_t at = 0, length; form.unit_bytes > 1 && at < text->size; at += length ? length : 1) {
        length = rp_utf8_length(text->bytes + at);
        uint32_t character = (unsigned char)text->bytes[at] & (length > 1 ? 0x7fu >> length : 0x7f);
        for (size_t i = 1; i < length; i++)
            character = character << 6 | ((unsigned char)text->bytes[at + i] & 0x3f);
        out = put_character(out, length ? character : 0xfffd, form);
    }
    stored->size = (size_t)(out - stored->bytes);
    return true;
}

size_t rp_utf8_length(const char *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char first = (unsigned char)text[0];
    if (first < 0x80)
        return 1;
    if (first < 0xc0 || first >= 0xf8)
        return 0;
    size_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    uint32_t character = first & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if (!rp_utf8_continues(text[i]))
            return 0;
        character = character << 6 | ((unsigned char)text[i] & 0x3f);
    }
    bool valid =
        character >= least[length] && character <= LAST_CHARACTER && !is_surrogate(character);
    return valid ? length : 0;
}
