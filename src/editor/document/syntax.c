// Only a string with an escape goes to the parser; all else is compared where it lies.
#include "editor/document/syntax.h"

#include "content/json/json.h"
#include "content/json/number.h"

#include <string.h>

size_t rp_syntax_comment_end(const char *text, size_t at) {
    if (text[at] != '/')
        return at;
    if (text[at + 1] == '/')
        return at + strcspn(text + at, "\r\n");
    if (text[at + 1] != '*')
        return at;
    for (at += 2; text[at]; at++)
        if (text[at] == '*' && text[at + 1] == '/')
            return at + 2;
    return at;
}

size_t rp_syntax_skip(const char *text, size_t at) {
    for (;;) {
        at += strspn(text + at, " \t\r\n");
        size_t end = rp_syntax_comment_end(text, at);
        if (end == at)
            return at;
        at = end;
    }
}

static size_t string_end(const char *text, size_t at) {
    for (at++; text[at] && text[at] != '"'; at++)
        at += text[at] == '\\' && text[at + 1];
    return at + (text[at] != '\0');
}

size_t rp_syntax_end(const char *text, size_t at) {
    if (text[at] == '"')
        return string_end(text, at);
    if (text[at] != '{' && text[at] != '[')
        return at + strcspn(text + at, " \t\r\n,]}/");
    size_t depth = 0;
    do {
        char byte = text[at];
        size_t end = byte == '"'   ? string_end(text, at)
                     : byte == '/' ? rp_syntax_comment_end(text, at)
                                   : at;
        depth += byte == '{' || byte == '[';
        depth -= byte == '}' || byte == ']';
        at = end > at ? end : at + 1;
    } while (depth && text[at]);
    return at;
}

size_t rp_syntax_find_comment(const char *text, size_t at) {
    while (text[at] && rp_syntax_comment_end(text, at) == at)
        at = text[at] == '"' ? string_end(text, at) : at + 1;
    return at;
}

rp_node rp_node_root(const char *text) {
    return rp_node_at(rp_syntax_skip(text, 0));
}

static rp_node node_from(const char *text, size_t outer, size_t at) {
    at = rp_syntax_skip(text, at);
    if (text[at] == '}' || text[at] == ']' || !text[at])
        return (rp_node){0};
    rp_node node = {true, true, outer, at, at};
    if (text[outer] == '{')
        node.start = rp_syntax_skip(text, rp_syntax_skip(text, string_end(text, at)) + 1);
    return node;
}

rp_node rp_node_first(const char *text, rp_node container) {
    bool holds = rp_node_opens(text, container, '{') || rp_node_opens(text, container, '[');
    return holds ? node_from(text, container.start, container.start + 1) : (rp_node){0};
}

rp_node rp_node_next(const char *text, rp_node node) {
    if (!node.has_outer)
        return (rp_node){0};
    size_t at = rp_syntax_skip(text, rp_syntax_end(text, node.start));
    return text[at] == ',' ? node_from(text, node.outer, at + 1) : (rp_node){0};
}

rp_node rp_node_item(const char *text, rp_node container, size_t index) {
    rp_node item = rp_node_first(text, container);
    for (; item.found && index; index--)
        item = rp_node_next(text, item);
    return item;
}

rp_node rp_node_last(const char *text, rp_node container) {
    rp_node last = {0};
    for (rp_node item = rp_node_first(text, container); item.found; item = rp_node_next(text, item))
        last = item;
    return last;
}

size_t rp_node_count(const char *text, rp_node container) {
    size_t count = 0;
    for (rp_node item = rp_node_first(text, container); item.found; item = rp_node_next(text, item))
        count++;
    return count;
}

typedef struct decoded {
    const char *bytes;
    size_t size;
    rp_json_document parsed;
} decoded;

static void decode(decoded *string, const char *text, size_t at) {
    string->bytes = text + at + 1;
    string->size = string_end(text, at) - at - 2;
    string->parsed.name = NULL;
    if (memchr(string->bytes, '\\', string->size) &&
        rp_json_parse(&string->parsed, NULL, text + at, string->size + 2, "") == RP_OK) {
        string->bytes = string->parsed.root->text;
        string->size = string->parsed.root->size;
    }
}

static void forget(decoded *string) {
    if (string->parsed.name)
        rp_json_release(&string->parsed);
}

static bool decodes_to(const char *text, size_t at, const char *wanted, size_t size_bytes) {
    decoded string;
    decode(&string, text, at);
    bool same = string.size == size_bytes && memcmp(string.bytes, wanted, size_bytes) == 0;
    forget(&string);
    return same;
}

rp_node rp_node_get(const char *text, rp_node object, const char *key) {
    rp_node member = rp_node_opens(text, object, '{') ? rp_node_first(text, object) : (rp_node){0};
    while (member.found && !decodes_to(text, member.lead, key, strlen(key)))
        member = rp_node_next(text, member);
    return member;
}

rp_syntax_name rp_node_key(const char *text, rp_node member) {
    rp_syntax_name name = {""};
    decoded string;
    decode(&string, text, member.lead);
    if (string.size < sizeof name.text)
        memcpy(name.text, string.bytes, string.size);
    forget(&string);
    return name;
}

bool rp_syntax_same(const char *text, size_t at, const char *other, size_t other_at) {
    size_t size = rp_syntax_end(text, at) - at;
    size_t other_size = rp_syntax_end(other, other_at) - other_at;
    if (size == other_size && memcmp(text + at, other + other_at, size) == 0)
        return true;
    if (text[at] == '"' && other[other_at] == '"') {
        decoded string;
        decode(&string, other, other_at);
        bool same = decodes_to(text, at, string.bytes, string.size);
        forget(&string);
        return same;
    }
    rp_decimal one, two;
    return rp_decimal_parse(text + at, size, &one) &&
           rp_decimal_parse(other + other_at, other_size, &two) && one.negative == two.negative &&
           one.count == two.count && (!one.count || one.exponent == two.exponent) &&
           memcmp(one.digits, two.digits, (size_t)one.count) == 0;
}
