// Parsing. jansson checks the grammar and decodes keys and strings; its tree is then matched, in
// the order of the text, with the scan's list of values, which know their places. The tree is
// freed on the way, while each part is still in the cache and before the caller needs memory.
#include "content/json/json.h"

#include "base/os.h"
#include "content/json/number.h"
#include "content/json/scan.h"
#include "content/json/unicode.h"

#include <jansson.h>
#include <limits.h>
#include <string.h>

enum {
    BYTES_BETWEEN_PLACES = 256,
    TOKEN_COPIES = 4, // jansson's buffer is up to twice a token's size, and a key is kept twice.
    MALLOC_SLACK_BYTES = 256 << 10
};

_Static_assert(RP_JSON_MAX_BYTES <= INT_MAX, "jansson gives a position as an int");
_Static_assert(RP_JSON_MAX_DEPTH < JSON_PARSER_MAX_DEPTH, "the scan must be first to refuse");

static rp_json_place advance(rp_json_place place, const char *at, const char *end) {
    for (; at < end; at++) {
        if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
            place = (rp_json_place){place.line + 1, 1};
        else
            place.column += !rp_utf8_continues(*at);
    }
    return place;
}

static bool index_places(rp_json_document *document) {
    size_t count = document->text.size / BYTES_BETWEEN_PLACES + 1;
    rp_json_place *places =
        rp_buffer_push(document->allocator, &document->places, count * sizeof *places);
    if (!places)
        return false;
    places[0] = (rp_json_place){1, 1};
    for (size_t i = 1; i < count; i++) {
        const char *end = document->text.bytes + i * BYTES_BETWEEN_PLACES;
        places[i] = advance(places[i - 1], end - BYTES_BETWEEN_PLACES, end);
    }
    return true;
}

rp_json_place rp_json_locate(const rp_json_document *document, uint32_t offset) {
    const rp_json_place *places = (const void *)document->places.bytes;
    const char *end = document->text.bytes + offset;
    return advance(places[offset / BYTES_BETWEEN_PLACES], end - offset % BYTES_BETWEEN_PLACES, end);
}

// Decoded text is never longer than it was in quotes, so it fits at the same offset.
static const char *keep(rp_json_document *document, uint32_t offset, const char *text,
                        size_t size_bytes) {
    return memcpy(document->strings.bytes + offset, text, size_bytes + 1);
}

// jansson takes no notice when its buffer for a token cannot grow. It tries again for each byte,
// and may then read and write past the token's end. So it is called only once all that it could ask
// for has been seen to be there.
static bool malloc_has_room(uint64_t size_bytes) {
    size_bytes += MALLOC_SLACK_BYTES;
    void *room = size_bytes < SIZE_MAX / 2 ? rp_allocate_aligned(NULL, size_bytes, 16) : NULL;
    rp_release(NULL, room, (size_t)size_bytes);
    return room != NULL;
}

static const rp_json *end_of_values(const rp_json_document *document) {
    const rp_json *values = (const void *)document->values.bytes;
    return values ? values + document->values.size / sizeof *values : NULL;
}

static size_t offset_of(const rp_json_document *document, const rp_json *value) {
    return value != end_of_values(document) ? value->offset : document->text.size;
}

// The most that jansson allocates for these values, apart from their text.
static uint64_t tree_bytes(const rp_json *value, const rp_json *end) {
    uint64_t bytes = 0;
    for (; value != end; value++)
        bytes += value->kind == RP_JSON_OBJECT   ? 224 + 128 * (uint64_t)value->size
                 : value->kind == RP_JSON_ARRAY  ? 144 + 24 * (uint64_t)value->size
                 : value->kind == RP_JSON_STRING ? 80
                                                 : 32;
    return bytes;
}

static void bind(rp_json_document *document, rp_json *value, json_t *parsed);

// jansson keeps only the last value of a repeated key, so each key is decoded again on its own.
static bool bind_repeated_key(rp_json_document *document, rp_json *object, rp_json *member,
                              json_t *seen) {
    uint32_t end = rp_json_string_end(&document->text, member->key_offset);
    if (!malloc_has_room(TOKEN_COPIES * (uint64_t)(end - member->key_offset)))
        return false;
    json_t *key = json_loadb(document->text.bytes + member->key_offset, end - member->key_offset,
                             JSON_DECODE_ANY, NULL);
    if (!key)
        return false;
    member->key =
        keep(document, member->key_offset, json_string_value(key), json_string_length(key));
    json_decref(key);
    json_t *earlier = json_object_get(seen, member->key);
    if (earlier) {
        rp_json *replaced = object + json_integer_value(earlier);
        replaced->replaced = true;
        rp_json_complain(document, member->key_offset, "duplicate key %s; it is also on line %u",
                         rp_json_quote(member->key).text,
                         (unsigned)rp_json_locate(document, replaced->key_offset).line);
    }
    return json_object_set_new(seen, member->key, json_integer(member - object)) == 0;
}

static void bind_with_repeats(rp_json_document *document, rp_json *object, json_t *parsed) {
    json_t *seen = json_object();
    rp_json *member = object + 1;
    for (uint32_t i = 0; i < object->size; i++, member += member->next) {
        if (!seen || !bind_repeated_key(document, object, member, seen)) {
            document->status = RP_OUT_OF_MEMORY;
            json_decref(seen);
            return;
        }
    }
    json_decref(seen);
    member = object + 1;
    for (uint32_t i = 0; i < object->size; i++, member += member->next)
        if (!member->replaced)
            bind(document, member, json_object_get(parsed, member->key));
    object->size = (uint32_t)json_object_size(parsed);
}

static void bind(rp_json_document *document, rp_json *value, json_t *parsed) {
    rp_json *inner = value + 1;
    if (value->kind == RP_JSON_STRING) {
        value->size = (uint32_t)json_string_length(parsed);
        value->text = keep(document, value->offset, json_string_value(parsed), value->size);
    } else if (value->kind == RP_JSON_ARRAY) {
        size_t bound = value->size - json_array_size(parsed); // By bind_leading_items.
        for (size_t i = 0; i < value->size; i++, inner += inner->next) {
            if (i >= bound && inner->kind >= RP_JSON_STRING) {
                bind(document, inner, json_array_get(parsed, i - bound));
                json_array_set_new(parsed, i - bound, json_null());
            }
        }
    } else if (value->kind == RP_JSON_OBJECT && value->size != json_object_size(parsed)) {
        bind_with_repeats(document, value, parsed);
    } else if (value->kind == RP_JSON_OBJECT) {
        for (void *member = json_object_iter(parsed); member;
             member = json_object_iter_next(parsed, member), inner += inner->next) {
            const char *key = json_object_iter_key(member);
            inner->key = keep(document, inner->key_offset, key, strlen(key));
            bind(document, inner, json_object_iter_value(member));
        }
    }
}

// jansson reports where it stopped reading, which is at the end of the token that it refused.
static uint32_t token_start(const rp_json_document *document, const char *strict, uint32_t end) {
    uint32_t start = 0;
    bool in_word = false;
    for (uint32_t at = 0; at < end; at++) {
        bool separator = strchr(" \t\r\n{}[]:,\"", strict[at]) != NULL;
        if (!in_word || separator)
            start = at;
        in_word = !separator;
        if (strict[at] == '"')
            at = rp_json_string_end(&document->text, at) - 1;
    }
    return start;
}

// The last case rewords jansson's own message, whose form only the tests of scene errors pin.
static void complain_of_syntax(rp_json_document *document, const char *strict,
                               const json_error_t *error) {
    uint32_t end = (uint32_t)error->position;
    enum json_error_code code = json_error_code(error);
    if (!error->text[0] || code == json_error_out_of_memory) {
        document->status = RP_OUT_OF_MEMORY;
    } else if (code == json_error_invalid_utf8) {
        rp_json_complain(document, end, "this is not UTF-8 or UTF-16 text; save the file as UTF-8");
    } else if (!document->values.size && code == json_error_premature_end_of_input) {
        rp_json_complain(document, 0, "the file is empty");
    } else if (code == json_error_premature_end_of_input) {
        rp_json_complain(document, end, "the text ends too early: a \", ] or } is missing");
    } else if (code == json_error_null_character || code == json_error_null_byte_in_key) {
        rp_json_complain(document, token_start(document, strict, end), "text cannot hold \\u0000");
    } else {
        uint32_t start = token_start(document, strict, end);
        rp_json token = {.text = document->text.bytes + start, .kind = RP_JSON_NUMBER};
        token.size =
            strict[start] == '0' ? (uint32_t)strspn(token.text, "0123456789+-.eE") : end - start;
        const char *near = strstr(error->text, " near ");
        // Where jansson wants a container closed, a forgotten comma is the likelier cause.
        bool unclosed =
            strncmp(error->text, "'}' ", 4) == 0 || strncmp(error->text, "']' ", 4) == 0;
        rp_json_complain(document, start, "%s%.*s near '%s'", unclosed ? "',' or " : "",
                         (int)(near ? (size_t)(near - error->text) : strlen(error->text)),
                         error->text, rp_json_describe(&token).text);
    }
}

// The text for jansson, less the bytes from `gap_start` to `gap_end`.
typedef struct gapped_text {
    const char *bytes;
    size_t size, at, gap_start, gap_end;
    uint64_t gap_tree_bytes;
    const rp_json *unread; // A syntax error, or the end, keeps jansson from this value on.
} gapped_text;

static size_t read_around_gap(void *buffer, size_t capacity, void *context) {
    gapped_text *text = context;
    if (text->at == text->gap_start)
        text->at = text->gap_end;
    size_t left = (text->at < text->gap_start ? text->gap_start : text->size) - text->at;
    size_t size = left < capacity ? left : capacity;
    memcpy(buffer, text->bytes + text->at, size);
    text->at += size;
    return size;
}

static rp_json *longest_list(const rp_json_document *document) {
    rp_json *root = (void *)document->values.bytes, *longest = NULL;
    if (!document->values.size || root->kind != RP_JSON_OBJECT)
        return NULL;
    rp_json *member = root + 1;
    for (uint32_t i = 0; i < root->size; i++, member += member->next)
        if (member->kind == RP_JSON_ARRAY && member->size > (longest ? longest->size : 1))
            longest = member;
    return longest;
}

static const char *past_blanks(const char *at) {
    return at + strspn(at, " \t\r\n");
}

// Parses the objects of the root's longest list one at a time, so that jansson's tree stays in the
// cache, and makes a gap of them. The last one, and all from a bad one on, are left in the text.
static void bind_leading_items(rp_json_document *document, gapped_text *text) {
    rp_json *list = longest_list(document);
    if (!list)
        return;
    rp_json *item = list + 1;
    text->gap_start = text->gap_end = item->offset;
    for (uint64_t room = 0; item->next && item->kind == RP_JSON_OBJECT; item += item->next) {
        uint64_t bytes = tree_bytes(item, item + item->next);
        uint64_t needed = bytes + TOKEN_COPIES * (uint64_t)(item[item->next].offset - item->offset);
        if (needed > room && !malloc_has_room(room = needed))
            return;
        json_error_t end = {0};
        const char *start = text->bytes + item->offset;
        json_t *tree = json_loadb(start, text->size - item->offset, JSON_DISABLE_EOF_CHECK, &end);
        const char *comma = tree ? past_blanks(start + end.position) : start;
        bool sound =
            *comma == ',' && past_blanks(comma + 1) == text->bytes + item[item->next].offset;
        if (sound)
            bind(document, item, tree);
        json_decref(tree);
        if (!sound) {
            text->unread = item + item->next + 1;
            return;
        }
        text->gap_end = item[item->next].offset;
        text->gap_tree_bytes += bytes;
    }
}

static bool has_room_for_rest(const rp_json_document *document, const gapped_text *rest) {
    uint64_t text_bytes = offset_of(document, rest->unread) - (rest->gap_end - rest->gap_start);
    return malloc_has_room(tree_bytes((const void *)document->values.bytes, rest->unread) -
                           rest->gap_tree_bytes + TOKEN_COPIES * text_bytes);
}

static rp_status parse(rp_json_document *document) {
    const rp_allocator *allocator = document->allocator;
    if (!rp_unicode_normalize(allocator, &document->text) || !index_places(document) ||
        !rp_buffer_append(allocator, &document->strings, document->text.bytes,
                          document->text.size + 1))
        return document->status = RP_OUT_OF_MEMORY;
    char *strict = document->strings.bytes;
    if (!rp_json_scan(document, strict))
        return document->status;
    json_error_t error = {0};
    gapped_text rest = {
        .bytes = strict, .size = document->text.size, .unread = end_of_values(document)};
    bind_leading_items(document, &rest);
    if (!has_room_for_rest(document, &rest))
        return document->status = RP_OUT_OF_MEMORY;
    json_t *tree = json_load_callback(read_around_gap, &rest, JSON_DECODE_ANY, &error);
    if (!tree) {
        memset(strict + rest.gap_start, ' ', rest.gap_end - rest.gap_start);
        if ((size_t)error.position > rest.gap_start)
            error.position += (int)(rest.gap_end - rest.gap_start);
        complain_of_syntax(document, strict, &error);
        return document->status;
    }
    rp_json *root = (void *)document->values.bytes;
    bind(document, root, tree);
    json_decref(tree);
    if (document->status == RP_OUT_OF_MEMORY)
        return RP_OUT_OF_MEMORY;
    document->root = root;
    return RP_OK;
}

// For a failure that has no place in the text.
static rp_status refuse(rp_json_document *document, rp_status status, const char *message) {
    bool printed = status == RP_OVER_LIMIT
                       ? rp_buffer_print(document->allocator, &document->report,
                                         "%s: larger than the limit of %d MB", document->name,
                                         RP_JSON_MAX_BYTES >> 20)
                       : rp_buffer_print(document->allocator, &document->report, "%s", message);
    return document->status = printed ? status : RP_OUT_OF_MEMORY;
}

rp_status rp_json_load(rp_json_document *document, const rp_allocator *allocator, const char *path,
                       const char *name) {
    *document = (rp_json_document){.allocator = allocator, .name = name};
    rp_error error;
    rp_status status = rp_os_read_file(allocator, path, RP_JSON_MAX_BYTES, &document->text, &error);
    return status == RP_OK ? parse(document) : refuse(document, status, error.message);
}

rp_status rp_json_parse(rp_json_document *document, const rp_allocator *allocator, const char *text,
                        size_t size_bytes, const char *name) {
    *document = (rp_json_document){.allocator = allocator, .name = name};
    if (size_bytes > RP_JSON_MAX_BYTES)
        return refuse(document, RP_OVER_LIMIT, "");
    if (!rp_buffer_reserve(allocator, &document->text, size_bytes + 1) ||
        !rp_buffer_append(allocator, &document->text, text, size_bytes))
        return document->status = RP_OUT_OF_MEMORY;
    return parse(document);
}

void rp_json_release(rp_json_document *document) {
    document->root = NULL;
    rp_buffer_release(document->allocator, &document->text);
    rp_buffer_release(document->allocator, &document->strings);
    rp_buffer_release(document->allocator, &document->values);
    rp_buffer_release(document->allocator, &document->places);
    rp_buffer_release(document->allocator, &document->messages);
    rp_buffer_release(document->allocator, &document->report);
}

const rp_json *rp_json_get(const rp_json *object, const char *key) {
    for (const rp_json *member = rp_json_first(object); member && member->key;
         member = rp_json_next(member))
        if (strcmp(member->key, key) == 0)
            return member;
    return NULL;
}

bool rp_json_integer(const rp_json *value, int64_t least, int64_t greatest, int64_t *integer) {
    rp_decimal decimal;
    int64_t read;
    if (!value || !value->text || !rp_decimal_parse(value->text, value->size, &decimal) ||
        !rp_decimal_to_signed(&decimal, &read) || read < least || read > greatest)
        return false;
    *integer = read;
    return true;
}
