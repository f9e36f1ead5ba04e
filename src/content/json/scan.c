// Notes where each value lies, and hides from jansson what it would refuse or round: comments and
// trailing commas become blanks, and each number becomes a zero, to be read later from the text.
// Every byte keeps its offset. The grammar is jansson's to check, so the list of values means
// something only if jansson then accepts the text.
#include "content/json/scan.h"

#include "content/json/number.h"

#include <string.h>

typedef struct scanner {
    rp_json_document *document;
    const char *text;
    char *strict;
    uint32_t at;
    uint32_t comma;      // Of a comma that follows a value and has nothing after it yet, or zero.
    uint32_t key_offset; // Of the latest key.
    bool after_value;
    bool wants_key;
    int depth;
    struct {
        uint32_t container, last_child; // Indices of values. A child's is never zero.
    } open[RP_JSON_MAX_DEPTH];
} scanner;

static rp_json *value_at(const scanner *scan, uint32_t index) {
    return (rp_json *)(void *)scan->document->values.bytes + index;
}

static uint32_t value_count(const scanner *scan) {
    return (uint32_t)(scan->document->values.size / sizeof(rp_json));
}

static bool add_value(scanner *scan, rp_json_kind kind, uint32_t size_bytes) {
    uint32_t index = value_count(scan);
    rp_json *value =
        rp_buffer_push(scan->document->allocator, &scan->document->values, sizeof *value);
    if (!value) {
        scan->document->status = RP_OUT_OF_MEMORY;
        return false;
    }
    *value = (rp_json){.offset = scan->at, .key_offset = scan->key_offset, .kind = kind};
    if (kind == RP_JSON_NUMBER) {
        value->text = scan->text + scan->at;
        value->size = size_bytes;
    }
    if (scan->depth) {
        uint32_t *last = &scan->open[scan->depth - 1].last_child;
        if (*last)
            value_at(scan, *last)->next = (index - *last) & (RP_JSON_MAX_BYTES - 1u);
        *last = index;
        value_at(scan, scan->open[scan->depth - 1].container)->size++;
    }
    scan->at += size_bytes;
    scan->comma = 0;
    scan->after_value = true;
    return true;
}

static bool open_container(scanner *scan, rp_json_kind kind) {
    if (scan->depth == RP_JSON_MAX_DEPTH) {
        rp_json_complain(scan->document, scan->at, "nested more than %d deep", RP_JSON_MAX_DEPTH);
        if (scan->document->status == RP_BAD_INPUT)
            scan->document->status = RP_OVER_LIMIT;
        return false;
    }
    if (!add_value(scan, kind, 1))
        return false;
    scan->open[scan->depth].container = value_count(scan) - 1;
    scan->open[scan->depth++].last_child = 0;
    scan->wants_key = kind == RP_JSON_OBJECT;
    scan->after_value = false;
    return true;
}

static void close_container(scanner *scan) {
    if (scan->comma)
        scan->strict[scan->comma] = ' ';
    scan->depth -= scan->depth > 0;
    scan->at++;
    scan->comma = 0;
    scan->wants_key = false;
    scan->after_value = true;
}

static void take_comma(scanner *scan) {
    scan->comma = scan->after_value ? scan->at : 0;
    scan->at++;
    scan->after_value = false;
    scan->wants_key = scan->depth &&
                      value_at(scan, scan->open[scan->depth - 1].container)->kind == RP_JSON_OBJECT;
}

uint32_t rp_json_string_end(const rp_buffer *text, uint32_t offset) {
    for (size_t at = (size_t)offset + 1; at < text->size; at += text->bytes[at] == '\\' ? 2 : 1)
        if (text->bytes[at] == '"')
            return (uint32_t)at + 1;
    return (uint32_t)text->size;
}

static bool at_value_of(const scanner *scan, const char *quoted_key) {
    return !scan->wants_key && scan->key_offset &&
           strncmp(scan->text + scan->key_offset, quoted_key, strlen(quoted_key)) == 0;
}

// Those of reprise.json, and an actor's prefab.
static bool at_path(const scanner *scan) {
    if (scan->depth == 1)
        return at_value_of(scan, "\"main_scene\"") || at_value_of(scan, "\"sdk\"");
    return scan->depth == 3 && at_value_of(scan, "\"prefab\"") &&
           value_at(scan, scan->open[1].container)->kind == RP_JSON_ARRAY &&
           value_at(scan, scan->open[2].container)->kind == RP_JSON_OBJECT;
}

// A path pasted on Windows has single backslashes, and nobody means a tab in `prefabs\tree.json`.
static void mend_path(scanner *scan, uint32_t end) {
    for (uint32_t at = scan->at; at + 1 < end; at++) {
        const char *here = scan->text + at;
        if (*here != '\\')
            continue;
        bool unicode = here[1] == 'u' && strspn(here + 2, "0123456789abcdefABCDEF") >= 4;
        if (unicode || strchr("\\/\"", here[1]))
            at++;
        else
            scan->strict[at] = '/';
    }
}

static bool take_string(scanner *scan) {
    uint32_t end = rp_json_string_end(&scan->document->text, scan->at);
    if (at_path(scan))
        mend_path(scan, end);
    if (!scan->wants_key)
        return add_value(scan, RP_JSON_STRING, end - scan->at);
    scan->key_offset = scan->at;
    scan->at = end;
    scan->comma = 0;
    scan->wants_key = false;
    return true;
}

static bool blank(scanner *scan, size_t size_bytes) {
    memset(scan->strict + scan->at, ' ', size_bytes);
    scan->at += (uint32_t)size_bytes;
    return true;
}

static bool in_word(char letter) {
    return (letter >= '0' && letter <= '9') || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') ||
           letter == '.' || letter == '-' || letter == '+' || letter == '_';
}

static bool take_word(scanner *scan) {
    const char *word = scan->text + scan->at;
    uint32_t size = 0;
    while (in_word(word[size]))
        size++;
    rp_decimal decimal;
    if (rp_decimal_parse(word, size, &decimal)) {
        memset(scan->strict + scan->at, ' ', size);
        scan->strict[scan->at] = '0';
        return add_value(scan, RP_JSON_NUMBER, size);
    }
    static const char *const literals[] = {
        [RP_JSON_NULL] = "null", [RP_JSON_FALSE] = "false", [RP_JSON_TRUE] = "true"};
    for (rp_json_kind kind = RP_JSON_NULL; kind <= RP_JSON_TRUE; kind++)
        if (strlen(literals[kind]) == size && memcmp(literals[kind], word, size) == 0)
            return add_value(scan, kind, size);
    // jansson would convert the `1.2` of `1.2.3` before refusing the rest, and in some locales
    // that aborts.
    memset(scan->strict + scan->at, 'x', size);
    return add_value(scan, RP_JSON_NULL, size);
}

static bool take_other(scanner *scan) {
    const char *here = scan->text + scan->at;
    if (in_word(*here))
        return take_word(scan);
    if (here[0] == '/' && here[1] == '/')
        return blank(scan, strcspn(here, "\r\n"));
    if (here[0] == '/' && here[1] == '*') {
        const char *end = here + 2;
        while (*end && !(end[0] == '*' && end[1] == '/'))
            end++;
        if (*end)
            return blank(scan, (size_t)(end + 2 - here));
        rp_json_complain(scan->document, scan->at, "this comment is never closed with */");
        return false;
    }
    // Text pasted from a web page is often indented with no-break spaces.
    if (here[0] == '\xc2' && here[1] == '\xa0')
        return blank(scan, 2);
    scan->at++;
    return true;
}

// Growing the list of values step by step would touch three times the memory. This is only a
// hint: commas in strings count too, and if it fails the list grows as it must.
static void reserve_values(rp_json_document *document) {
    size_t count = 1, most = document->text.size / 4;
    for (size_t at = 0; at < document->text.size; at++) {
        char letter = document->text.bytes[at];
        count += (size_t)((letter == ',') | (letter == '[') | (letter == '{'));
    }
    rp_buffer_reserve(document->allocator, &document->values,
                      (count < most ? count : most) * sizeof(rp_json));
}

bool rp_json_scan(rp_json_document *document, char *strict) {
    scanner scan = {.document = document, .text = document->text.bytes};
    scan.strict = strict;
    reserve_values(document);
    bool going = true;
    while (going && scan.at < document->text.size) {
        switch (scan.text[scan.at]) {
        case ' ':
        case '\n':
        case ':':
            scan.at++;
            break;
        case '{':
            going = open_container(&scan, RP_JSON_OBJECT);
            break;
        case '[':
            going = open_container(&scan, RP_JSON_ARRAY);
            break;
        case '}':
        case ']':
            close_container(&scan);
            break;
        case ',':
            take_comma(&scan);
            break;
        case '"':
            going = take_string(&scan);
            break;
        case 0:
            rp_json_complain(document, scan.at, "found a zero byte, so this is not JSON text");
            return false;
        default:
            going = take_other(&scan);
        }
    }
    return going;
}
