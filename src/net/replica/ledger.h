// What a mirror may lack: each field and membership that has changed since the update that it last
// acknowledged, whatever its value is now. An update gives the present value of them all, so it is
// right for a mirror that has applied any update since then.
#ifndef REPRISE_NET_REPLICA_LEDGER_H
#define REPRISE_NET_REPLICA_LEDGER_H

#include "net/replica/replica.h"

typedef struct rp_ledger {
    rp_channels channels;
    rp_image *image; // The world at the last update, or null.
    uint32_t tag;    // Its tag then.
    uint64_t number; // Of the last update.
    // Entries are in the order of their keys, with at most one for each field of each lane. So
    // however long a mirror is silent, there are no more than the world has had room for.
    rp_buffer entries, spare;
} rp_ledger;

// Replaces `out` with the next update, for a mirror that has update `base` or a later one. Returns
// false if memory ran out, which loses no change.
bool rp_ledger_write(rp_ledger *ledger, rp_world *world, uint64_t base, rp_buffer *out);

void rp_ledger_release(rp_ledger *ledger, const rp_allocator *memory);

#endif
