// Complaints about a document. Each is one line of bounded length, whatever the file holds, and
// the cost of those past the limit is a count.
#include "content/json/json.h"

#include "content/json/unicode.h"

#include <string.h>

static rp_json_words excerpt(const char *text, size_t size_bytes, bool quoted) {
    enum { SHOWN_BYTES = sizeof(rp_json_words) - sizeof "\"...\"" };
    rp_json_words words = {"\""};
    char *out = words.text + quoted;
    size_t shown = size_bytes < SHOWN_BYTES ? size_bytes : SHOWN_BYTES;
    while (shown && shown < size_bytes && rp_utf8_continues(text[shown]))
        shown--;
    for (size_t i = 0; i < shown; i++)
        *out++ = (char)((unsigned char)text[i] < ' ' ? '?' : text[i]);
    for (int dots = shown < size_bytes ? 3 : 0; dots; dots--)
        *out++ = '.';
    *out = quoted ? '"' : 0;
    return words;
}

rp_json_words rp_json_quote(const char *text) {
    size_t size = 0;
    while (size < sizeof(rp_json_words) && text[size])
        size++;
    return excerpt(text, size, true);
}

rp_json_words rp_json_describe(const rp_json *value) {
    static const rp_json_words fixed[] = {[RP_JSON_NULL] = {"null"},
                                          [RP_JSON_FALSE] = {"false"},
                                          [RP_JSON_TRUE] = {"true"},
                                          [RP_JSON_ARRAY] = {"a list"},
                                          [RP_JSON_OBJECT] = {"an object"}};
    return value->text ? excerpt(value->text, value->size, value->kind == RP_JSON_STRING)
                       : fixed[value->kind];
}

void rp_json_complain(rp_json_document *document, uint32_t offset, const char *format, ...) {
    if (document->status == RP_OUT_OF_MEMORY)
        return;
    document->status = RP_BAD_INPUT;
    size_t index = document->complaint_count++;
    if (index >= RP_JSON_MAX_COMPLAINTS)
        return;
    for (; index && document->complaints[index - 1].offset > offset; index--)
        document->complaints[index] = document->complaints[index - 1];
    document->complaints[index] = (struct rp_json_complaint){offset, document->messages.size};

    va_list arguments;
    va_start(arguments, format);
    if (rp_buffer_vprint(document->allocator, &document->messages, format, arguments))
        document->messages.size++; // Keeps the terminator.
    else
        document->status = RP_OUT_OF_MEMORY;
    va_end(arguments);
}

static bool list_complaints(rp_json_document *document) {
    size_t count = document->complaint_count;
    size_t shown = count < RP_JSON_MAX_COMPLAINTS ? count : RP_JSON_MAX_COMPLAINTS;
    document->report.size = 0;
    for (size_t i = 0; i < shown; i++) {
        rp_json_place place = rp_json_locate(document, document->complaints[i].offset);
        if (!rp_buffer_print(document->allocator, &document->report, "%s%s:%u:%u: %s",
                             i ? "\n" : "", document->name, (unsigned)place.line,
                             (unsigned)place.column,
                             document->messages.bytes + document->complaints[i].start))
            return false;
    }
    return shown == count ||
           rp_buffer_print(document->allocator, &document->report, "\n%s: and %u more error%s",
                           document->name, (unsigned)(count - shown), count - shown > 1 ? "s" : "");
}

const char *rp_json_report(rp_json_document *document) {
    if (document->status != RP_OUT_OF_MEMORY && document->complaint_count &&
        !list_complaints(document))
        document->status = RP_OUT_OF_MEMORY;
    if (document->status == RP_OUT_OF_MEMORY) {
        document->report.size = 0;
        if (!rp_buffer_print(document->allocator, &document->report, "%s: out of memory",
                             document->name))
            return "out of memory";
    }
    return document->report.size ? document->report.bytes : "";
}
