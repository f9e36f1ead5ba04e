// Changing JSON in a draft, in the style of the text round the change.
// Each call leaves sound JSON, and does nothing with a node that is not found. The nodes that begin
// before a change stay true.
#ifndef REPRISE_EDITOR_DOCUMENT_LAYOUT_H
#define REPRISE_EDITOR_DOCUMENT_LAYOUT_H

#include "editor/document/splices.h"
#include "editor/document/syntax.h"

// Puts the JSON `source` into a container: after `after`, or first if that is not found. `key` is
// null in a list.
rp_node rp_layout_insert(rp_draft *draft, rp_node container, rp_node after, const char *key,
                         const char *source);

// Makes a value mean what `source` does, and leaves alone each part that already does.
void rp_layout_assign(rp_draft *draft, rp_node node, const char *source);

// Assigns to the object's member, or adds one at its end.
rp_node rp_layout_put(rp_draft *draft, rp_node object, const char *key, const char *source);

// Removes the items from `first` up to `end` or, given `doomed`, those of them that it marks.
// Comments before and after them stay.
void rp_layout_remove_items(rp_draft *draft, rp_node container, size_t first, size_t end,
                            const bool *doomed);
void rp_layout_remove(rp_draft *draft, rp_node node);

// Removes an object that has nothing in it, not even a comment. False if it stays.
bool rp_layout_prune(rp_draft *draft, rp_node node);

#endif
