// The text need not be sound JSON: only its strings and brackets are followed.
#include "engine/model_depth.h"

#include "base/memory.h"
#include "base/message.h"

#include <stdlib.h>
#include <string.h>

enum { IN_FILE = 1, IN_NODES, IN_NODE, IN_CHILDREN }; // How many brackets are open.

typedef struct family {
    const char *text, *end;
    size_t *parents; // Each node's, plus one. Null while the nodes are being counted.
    size_t count;
    bool too_deep, has_shared_child;
} family;

static const char *closing_quote(const char *at, const char *end) {
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\' && at + 1 < end;
    return at;
}

static bool says(const char *string, const char *wanted) {
    return !strncmp(string, wanted, strlen(wanted));
}

static void adopt(family *self, size_t parent, unsigned long long child) {
    if (!self->parents || child >= self->count)
        return;
    self->has_shared_child |= self->parents[child] && self->parents[child] != parent;
    self->parents[child] = parent;
}

// Returns the number of nodes.
static size_t scan(family *self) {
    size_t depth = 0, nodes = 0;
    bool in_nodes = false, in_children = false;
    for (const char *at = self->text; at < self->end; at++) {
        if (*at == '"') {
            in_nodes = depth == IN_FILE ? says(at, "\"nodes\"") : in_nodes;
            in_children = depth == IN_NODE ? says(at, "\"children\"") : in_children;
            if ((at = closing_quote(at, self->end)) == self->end)
                break;
        } else if (*at == '{' || *at == '[') {
            nodes += in_nodes && depth == IN_NODES;
            self->too_deep |= ++depth > RP_MODEL_MAX_DEPTH;
        } else if (*at == '}' || *at == ']') {
            depth -= depth > 0;
        } else if (in_nodes && in_children && depth == IN_CHILDREN && *at >= '0' && *at <= '9') {
            char *after;
            adopt(self, nodes, strtoull(at, &after, 10));
            at = after - 1;
        }
    }
    return nodes;
}

// A cycle counts as too deep.
static bool has_deep_node(const family *self) {
    for (size_t i = 0; i < self->count; i++) {
        size_t depth = 1;
        for (size_t above = self->parents[i]; above; above = self->parents[above - 1])
            if (++depth > RP_MODEL_MAX_DEPTH)
                return true;
    }
    return false;
}

rp_status rp_model_check_depth(const rp_allocator *allocator, const char *path, const char *text,
                               const char *end, rp_error *error) {
    family self = {.text = text, .end = end};
    self.count = scan(&self);
    if (self.too_deep)
        return rp_error_set(error, RP_BAD_INPUT, "%s: its JSON nests more than %d deep", path,
                            RP_MODEL_MAX_DEPTH);
    if (!self.count)
        return RP_OK;
    if (!(self.parents = rp_allocate(allocator, self.count * sizeof *self.parents)))
        return rp_error_set(error, RP_OUT_OF_MEMORY, "%s: out of memory", path);
    scan(&self);
    self.too_deep = has_deep_node(&self);
    rp_release(allocator, self.parents, self.count * sizeof *self.parents);
    if (self.has_shared_child)
        return rp_error_set(error, RP_BAD_INPUT,
                            "%s: it is not a sound glTF file: a node has two parents", path);
    return self.too_deep ? rp_error_set(error, RP_BAD_INPUT,
                                        "%s: its nodes form a cycle, or nest more than %d deep",
                                        path, RP_MODEL_MAX_DEPTH)
                         : RP_OK;
}
