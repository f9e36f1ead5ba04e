// The part of a world that `get`, `set` and `why` name.
#ifndef REPRISE_LAB_DRIVE_FIELDS_H
#define REPRISE_LAB_DRIVE_FIELDS_H

#include "lab/drive/drive.h"
#include "schema/shape.h"

// It lasts until the world changes.
typedef struct rp_address {
    rp_actor actor; // Null for a resource.
    const rp_shape *shape;
    const char *whole;
    rp_accessor part; // Its path is empty for the whole.
} rp_address;

#define RP_ADDRESS_MEMBERS                                                                         \
    {"actor", .kind = RP_MEMBER_TEXT}, {"component", .kind = RP_MEMBER_TEXT},                      \
        {"resource", .kind = RP_MEMBER_TEXT}, {                                                    \
        "field", .kind = RP_MEMBER_TEXT                                                            \
    }

// Whether the request names more than an actor.
bool rp_request_has_address(const rp_request *request);

// Finds an actor's component or a resource, and any field of it. Returns false with a refusal.
bool rp_request_address(rp_request *request, rp_address *address);

// Unless it refuses the request, gives `take` a copy of the addressed part, patched with `value`.
typedef void rp_patch_taker(rp_request *request, const rp_address *address, char *value);
void rp_request_patch(rp_request *request, const rp_address *address, rp_patch_taker *take);

// Writes what `why` answers about a field, for a world that has a chronicle. `unchanged` is the
// text if there has been no change, or null for the usual one.
void rp_answer_change(rp_request *request, const char *unchanged);

#endif
