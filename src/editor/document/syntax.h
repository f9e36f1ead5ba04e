// Walking the text of JSON that has been parsed before, and so is sound and terminated.
// Nothing is kept between calls, so a walk also works on text that has just been spliced.
#ifndef REPRISE_EDITOR_DOCUMENT_SYNTAX_H
#define REPRISE_EDITOR_DOCUMENT_SYNTAX_H

#include "base/memory.h"

// Where a value lies. It stays true while the text changes only after `start`.
typedef struct rp_node {
    bool found;
    bool has_outer;
    size_t outer; // The bracket of its container.
    size_t lead;  // Its key, or else `start`.
    size_t start;
} rp_node;

static inline rp_node rp_node_at(size_t start) {
    return (rp_node){.found = true, .lead = start, .start = start};
}

static inline bool rp_node_opens(const char *text, rp_node node, char bracket) {
    return node.found && text[node.start] == bracket;
}

static inline bool rp_node_is_null(const char *text, rp_node node) {
    return node.found && text[node.start] == 'n';
}

// Past the comment that begins at `at`, but not past a line end. `at` itself if none begins there.
size_t rp_syntax_comment_end(const char *text, size_t at);

// Past blanks and comments.
size_t rp_syntax_skip(const char *text, size_t at);

// Past the value or key that begins at `at`.
size_t rp_syntax_end(const char *text, size_t at);

// The first comment from `at` on, or the terminator. The text need not be sound.
size_t rp_syntax_find_comment(const char *text, size_t at);

// Each gives a node that is not found if there is none, or if it is given such a node.
rp_node rp_node_root(const char *text);
rp_node rp_node_first(const char *text, rp_node container);
rp_node rp_node_next(const char *text, rp_node node);
rp_node rp_node_item(const char *text, rp_node container, size_t index);
rp_node rp_node_last(const char *text, rp_node container);
rp_node rp_node_get(const char *text, rp_node object, const char *key);
size_t rp_node_count(const char *text, rp_node container);

typedef struct rp_syntax_name {
    char text[256];
} rp_syntax_name;

// The member's key, or "" if that is too long to be a declared name.
rp_syntax_name rp_node_key(const char *text, rp_node member);

// Whether two numbers, strings or literals mean the same, however they are spelt.
bool rp_syntax_same(const char *text, size_t at, const char *other, size_t other_at);

#endif
