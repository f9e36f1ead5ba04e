// A text, and the record of what was taken out of it and put in.
// The text's room never shrinks, so playing a record either way needs no memory and cannot fail.
#ifndef REPRISE_EDITOR_DOCUMENT_SPLICES_H
#define REPRISE_EDITOR_DOCUMENT_SPLICES_H

#include "base/memory.h"

// Batches of splices. One batch takes one pass over the text, however many it has.
typedef struct rp_splices {
    rp_buffer list;
    rp_buffer bytes; // For each splice, what it takes out and then what it puts in.
} rp_splices;

typedef struct rp_draft {
    const rp_allocator *allocator;
    rp_buffer text;  // Terminated.
    rp_buffer marks; // Ascending size_t offsets, which follow the text as it moves.
    rp_splices made; // Since it was last emptied.
    size_t applied;  // How many of those are in the text.
    bool failed;     // Memory ran out, and the calls do nothing.
} rp_draft;

// Adds to the open batch, whose splices must ascend and not overlap. The text stays as it is.
void rp_draft_splice(rp_draft *draft, size_t start, size_t end, const char *bytes,
                     size_t size_bytes);

// Ends the batch, and changes the text.
void rp_draft_apply(rp_draft *draft);

// Takes back all that was made, and any failure.
void rp_draft_abandon(rp_draft *draft);

// Hands over all that was made.
rp_splices rp_draft_take(rp_draft *draft);

// The text must be as it was before the record was made or, for `backwards`, after.
void rp_draft_play(rp_draft *draft, const rp_splices *record, bool backwards);

// Joining cannot fail once room has been made.
bool rp_splices_make_room(const rp_allocator *allocator, rp_splices *record,
                          const rp_splices *later);
void rp_splices_join(const rp_allocator *allocator, rp_splices *record, const rp_splices *later);
void rp_splices_release(const rp_allocator *allocator, rp_splices *record);

#endif
