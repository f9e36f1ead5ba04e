// A new container is put in empty and then filled, so one set of rules places every value.
#include "editor/document/layout.h"

#include "content/json/writer.h"

#include <string.h>

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static bool is_container(char byte) {
    return byte == '{' || byte == '[';
}

static size_t past_blanks(const char *text, size_t at) {
    return at + strspn(text + at, " \t\r\n");
}

static size_t before(const char *text, size_t at, const char *blanks) {
    while (at && strchr(blanks, text[at - 1]))
        at--;
    return at;
}

static bool has_line_end(const char *text, size_t start, size_t end) {
    return memchr(text + start, '\n', end - start) || memchr(text + start, '\r', end - start);
}

// Where the blanks before `at` begin, not counting those that end a line, which may be a comment's.
static size_t gap_before(const char *text, size_t at) {
    size_t start = before(text, at, " \t\r\n"), line_end = start + strspn(text + start, " \t");
    return line_end < at ? line_end : start;
}

static bool begins_line(const char *text, size_t at) {
    at = before(text, at, " \t");
    return at && is_line_end(text[at - 1]);
}

// Whether what the container holds begins on a line of its own.
static bool is_broken(const char *text, size_t bracket) {
    return has_line_end(text, bracket, rp_syntax_skip(text, bracket + 1));
}

// The text that is about to be put in.
typedef struct insertion {
    rp_draft *draft;
    rp_buffer bytes;
    size_t lead, start; // Of the new item, in `bytes`.
} insertion;

static void add(insertion *new, const char *bytes, size_t size_bytes) {
    if (size_bytes && !rp_buffer_append(new->draft->allocator, &new->bytes, bytes, size_bytes))
        new->draft->failed = true;
}

// A line end, and the indentation of the line that holds `model`.
static void add_line(insertion *new, size_t model) {
    const char *text = new->draft->text.bytes;
    size_t line = model;
    while (line && !is_line_end(text[line - 1]))
        line--;
    const char *end = line ? text + line - 1 : text + strcspn(text, "\r\n");
    bool pair =
        (end[0] == '\r' && end[1] == '\n') || (end > text && end[-1] == '\r' && *end == '\n');
    add(new, pair ? "\r\n" : *end == '\r' ? "\r" : "\n", pair ? 2 : 1);
    add(new, text + line, strspn(text + line, " \t"));
}

// One level of indentation is what the file's first indented key or value has.
static void add_level(insertion *new) {
    const char *text = new->draft->text.bytes;
    for (const char *at = text + rp_node_root(text).start; (at = strpbrk(at, "\r\n"));) {
        size_t size = strspn(++at, " \t");
        if (size && !strchr("\r\n*", at[size])) {
            add(new, at, size);
            return;
        }
    }
    add(new, "  ", 2);
}

// What lies between the file's first key and its value.
static const char *colon_of(const char *text) {
    rp_node first = rp_node_first(text, rp_node_root(text));
    const char *colon = first.found ? text + rp_syntax_end(text, first.lead) : ": ";
    if (strncmp(colon, " : ", 3) == 0)
        return " : ";
    return colon[0] == ':' && !strchr(" \t\r\n", colon[1]) ? ":" : ": ";
}

static void add_space(insertion *new) {
    add(new, " ", colon_of(new->draft->text.bytes)[1] != '\0');
}

static void add_value(insertion *new, const char *source) {
    if (is_container(*source))
        add(new, *source == '{' ? "{}" : "[]", 2);
    else
        add(new, source, rp_syntax_end(source, 0));
}

// `key` points at one in quotes.
static void add_item(insertion *new, const char *key, const char *source) {
    new->lead = new->bytes.size;
    if (key) {
        const char *colon = colon_of(new->draft->text.bytes);
        add(new, key, rp_syntax_end(key, 0));
        add(new, colon, strlen(colon));
    }
    new->start = new->bytes.size;
    add_value(new, source);
}

static bool has_comma(const char *text, rp_node item) {
    return item.found && text[rp_syntax_skip(text, rp_syntax_end(text, item.start))] == ',';
}

// What an empty container is laid out like: an object beside it, or else what holds it.
static rp_node model_for(const char *text, rp_node empty) {
    rp_node model = empty.has_outer ? rp_node_at(empty.outer) : (rp_node){0};
    rp_node other = text[empty.start] == '{' ? rp_node_first(text, model) : (rp_node){0};
    for (; other.found; other = rp_node_next(text, other))
        if (text[other.start] == '{' && rp_node_first(text, other).found)
            model = other;
    return model;
}

// These three give the offset that the insertion's bytes have in the new text.
static size_t insert_only(insertion *new, rp_node container, const char *key, const char *source) {
    const char *text = new->draft->text.bytes;
    size_t close = rp_syntax_skip(text, container.start + 1), at = gap_before(text, close);
    rp_node model = model_for(text, container);
    bool was_broken = is_broken(text, container.start);
    if (was_broken ||
        (model.found && is_broken(text, model.start) && (key || is_container(*source)))) {
        add_line(new, container.start);
        add_level(new);
        add_item(new, key, source);
        add(new, ",", has_comma(text, rp_node_last(text, model)));
        add_line(new, container.start);
    } else {
        bool padded = key && rp_node_opens(text, model, '{') && text[model.start + 1] == ' ';
        add(new, " ", padded || at > container.start + 1);
        add_item(new, key, source);
        add(new, " ", padded);
    }
    rp_draft_splice(new->draft, at, close, new->bytes.bytes, new->bytes.size);
    return at;
}

static size_t insert_first(insertion *new, rp_node first, const char *key, const char *source) {
    add_item(new, key, source);
    add(new, ",", 1);
    if (begins_line(new->draft->text.bytes, first.lead))
        add_line(new, first.lead);
    else
        add_space(new);
    rp_draft_splice(new->draft, first.lead, first.lead, new->bytes.bytes, new->bytes.size);
    return first.lead;
}

// Past the comments that follow on the same line, if nothing else does.
static size_t past_remarks(const char *text, size_t start) {
    for (size_t at = start;;) {
        size_t next = at + strspn(text + at, " \t"), end = rp_syntax_comment_end(text, next);
        if (end == next)
            return is_line_end(text[next]) ? next : start;
        at = end;
    }
}

static size_t insert_after(insertion *new, rp_node after, const char *key, const char *source) {
    const char *text = new->draft->text.bytes;
    size_t end = rp_syntax_end(text, after.start);
    if (!begins_line(text, after.lead)) {
        add(new, ",", 1);
        add_space(new);
        add_item(new, key, source);
        rp_draft_splice(new->draft, end, end, new->bytes.bytes, new->bytes.size);
        return end;
    }
    bool comma = has_comma(text, after);
    size_t at = past_remarks(text, comma ? rp_syntax_skip(text, end) + 1 : end);
    add_line(new, after.lead);
    add_item(new, key, source);
    add(new, ",", comma);
    rp_draft_splice(new->draft, end, end, ",", !comma);
    rp_draft_splice(new->draft, at, at, new->bytes.bytes, new->bytes.size);
    return at + !comma;
}

static rp_node insert(rp_draft *draft, rp_node container, rp_node after, const char *key,
                      const char *source) {
    if (draft->failed || !container.found)
        return (rp_node){0};
    insertion new = {.draft = draft};
    rp_node first = rp_node_first(draft->text.bytes, container);
    size_t at = after.found   ? insert_after(&new, after, key, source)
                : first.found ? insert_first(&new, first, key, source)
                              : insert_only(&new, container, key, source);
    rp_draft_apply(draft);
    rp_buffer_release(draft->allocator, &new.bytes);
    rp_node node = {true, true, container.start, at + new.lead, at + new.start};
    rp_layout_assign(draft, node, source);
    return draft->failed ? (rp_node){0} : node;
}

rp_node rp_layout_insert(rp_draft *draft, rp_node container, rp_node after, const char *key,
                         const char *source) {
    rp_json_writer quoted = {.allocator = draft->allocator};
    if (key)
        rp_json_put_string(&quoted, key);
    draft->failed |= quoted.status != RP_OK;
    rp_node node = insert(draft, container, after, quoted.text.bytes, source);
    rp_buffer_release(draft->allocator, &quoted.text);
    return node;
}

static rp_node member_like(const char *text, rp_node object, const char *key) {
    rp_node member = rp_node_first(text, object);
    while (member.found && !rp_syntax_same(text, member.lead, key, 0))
        member = rp_node_next(text, member);
    return member;
}

static void assign_members(rp_draft *draft, rp_node object, const char *source) {
    for (rp_node given = rp_node_first(source, rp_node_at(0)); given.found;
         given = rp_node_next(source, given)) {
        rp_node member = member_like(draft->text.bytes, object, source + given.lead);
        if (member.found)
            rp_layout_assign(draft, member, source + given.start);
        else
            insert(draft, object, rp_node_last(draft->text.bytes, object), source + given.lead,
                   source + given.start);
    }
    for (size_t i = rp_node_count(draft->text.bytes, object); i--;) {
        rp_node member = rp_node_item(draft->text.bytes, object, i);
        if (!member_like(source, rp_node_at(0), draft->text.bytes + member.lead).found)
            rp_layout_remove_items(draft, object, i, i + 1, NULL);
    }
}

static void assign_items(rp_draft *draft, rp_node list, const char *source) {
    rp_node item = rp_node_first(draft->text.bytes, list), last = {0};
    size_t count = 0;
    for (rp_node given = rp_node_first(source, rp_node_at(0)); given.found;
         given = rp_node_next(source, given), count++) {
        rp_layout_assign(draft, item, source + given.start);
        last = item.found ? item : insert(draft, list, last, NULL, source + given.start);
        item = rp_node_next(draft->text.bytes, last);
    }
    if (item.found)
        rp_layout_remove_items(draft, list, count, SIZE_MAX, NULL);
}

void rp_layout_assign(rp_draft *draft, rp_node node, const char *source) {
    const char *text = draft->text.bytes;
    if (draft->failed || !node.found)
        return;
    if (is_container(*source) ? text[node.start] != *source
                              : !rp_syntax_same(text, node.start, source, 0)) {
        insertion new = {.draft = draft};
        add_value(&new, source);
        rp_draft_splice(draft, node.start, rp_syntax_end(text, node.start), new.bytes.bytes,
                        new.bytes.size);
        rp_draft_apply(draft);
        rp_buffer_release(draft->allocator, &new.bytes);
    }
    if (*source == '{' && !draft->failed)
        assign_members(draft, node, source);
    else if (*source == '[' && !draft->failed)
        assign_items(draft, node, source);
}

rp_node rp_layout_put(rp_draft *draft, rp_node object, const char *key, const char *source) {
    rp_node member = rp_node_get(draft->text.bytes, object, key);
    if (!member.found)
        return rp_layout_insert(draft, object, rp_node_last(draft->text.bytes, object), key,
                                source);
    rp_layout_assign(draft, member, source);
    return member;
}

// Of the blanks on the two sides of the run, those stay which suit what follows it.
static void remove_run(rp_draft *draft, rp_node previous, rp_node first, rp_node last) {
    const char *text = draft->text.bytes;
    size_t opener =
        previous.found ? rp_syntax_skip(text, rp_syntax_end(text, previous.start)) : first.outer;
    size_t end = rp_syntax_end(text, last.start);
    if (has_comma(text, last))
        end = rp_syntax_skip(text, end) + 1;
    else if (previous.found)
        rp_draft_splice(draft, opener, opener + 1, NULL, 0);
    size_t left = gap_before(text, first.lead), right = past_blanks(text, end);
    bool closes = text[right] == '}' || text[right] == ']';
    bool remark_before = past_blanks(text, opener + 1) != first.lead;
    bool line_before = has_line_end(text, left, first.lead);
    bool line_after = has_line_end(text, end, right);
    bool keep_left = closes ? remark_before && !line_after
                            : line_before || !line_after || !(previous.found || remark_before);
    bool emptied = closes && !previous.found && !remark_before;
    rp_draft_splice(draft, keep_left ? first.lead : left, keep_left || emptied ? right : end, NULL,
                    0);
}

void rp_layout_remove_items(rp_draft *draft, rp_node container, size_t first, size_t end,
                            const bool *doomed) {
    const char *text = draft->text.bytes;
    rp_node previous = {0}, run = {0}, last = {0};
    size_t index = 0;
    for (rp_node item = rp_node_first(text, container); item.found && index < end;
         item = rp_node_next(text, item), index++) {
        if (index >= first && (!doomed || doomed[index])) {
            run = run.found ? run : item;
            last = item;
            continue;
        }
        if (run.found)
            remove_run(draft, previous, run, last);
        run.found = false;
        previous = item;
    }
    if (run.found)
        remove_run(draft, previous, run, last);
    rp_draft_apply(draft);
}

void rp_layout_remove(rp_draft *draft, rp_node node) {
    if (!node.has_outer || draft->failed)
        return;
    const char *text = draft->text.bytes;
    rp_node previous = {0};
    for (rp_node item = rp_node_first(text, rp_node_at(node.outer));
         item.found && item.start < node.start; item = rp_node_next(text, item))
        previous = item;
    remove_run(draft, previous, node, node);
    rp_draft_apply(draft);
}

bool rp_layout_prune(rp_draft *draft, rp_node node) {
    const char *text = draft->text.bytes;
    if (!node.has_outer || text[node.start] != '{' ||
        text[past_blanks(text, node.start + 1)] != '}')
        return false;
    rp_layout_remove(draft, node);
    return true;
}
