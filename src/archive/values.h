// Values as archives hold them: packed, with handles as keys and strings as hashes.
// A parcel is a section of anything that holds such values, followed by the texts of its strings.
#ifndef REPRISE_ARCHIVE_VALUES_H
#define REPRISE_ARCHIVE_VALUES_H

#include "archive/catalogue.h"
#include "world/world.h"

typedef struct rp_packer {
    rp_writer out;
    const rp_world *world;
    rp_map seen;
    rp_buffer strings; // The hashes in `seen`, in the order that they were met.
    size_t start;
} rp_packer;

// Begins a parcel at the end of `out`.
void rp_packer_begin(rp_packer *packer, const rp_world *world, rp_buffer *out);

// Ends it. Returns false if memory ran out at any time.
bool rp_packer_end(rp_packer *packer);

// Writes `shape->packed_size` bytes, or that many for each of `lanes` of a block.
void rp_pack(rp_packer *packer, const rp_shape *shape, const void *value);
void rp_pack_lanes(rp_packer *packer, const rp_shape *shape, const char *block, uint64_t lanes);

// Makes sure that the parcel has this string's text.
void rp_pack_mention(rp_packer *packer, uint64_t hash);

typedef struct rp_unpacker {
    rp_reader in;
    rp_world *world;
    rp_catalogue *catalogue;
} rp_unpacker;

// Takes a parcel from `reader`, and interns its strings. `unpacker->in` is then its section.
bool rp_unpacker_begin(rp_unpacker *unpacker, rp_reader *reader, rp_world *world,
                       rp_catalogue *catalogue);

// Whether the world has this string, and it is not empty and holds no zero byte.
bool rp_is_plain_text(const rp_world *world, uint64_t hash);

// The handle in the unpacker's world that has the key's index and generation.
rp_actor rp_unpack_actor(const rp_unpacker *unpacker, uint64_t key);

// Overwrites the parts of `value` that the stored one has. `node` is linked to `shape`.
void rp_convert(rp_unpacker *unpacker, rp_stored *node, const char *packed, const rp_shape *shape,
                char *value);

// Reads one value of the type, and runs its `migrate` hook if that is due. `value` holds defaults
// already. If it is null, the stored value is counted as dropped.
bool rp_unpack(rp_unpacker *unpacker, rp_stored_type *type, void *value);

// How many elements a stored array, list or optional has in use. A count that is too high fails.
uint32_t rp_stored_count(rp_unpacker *unpacker, const rp_stored *node, const char *packed);

// A stored number of any kind.
typedef struct rp_any_number {
    bool is_integer, is_negative;
    bool is_rounded;    // It is an rp_fixed with more digits than `real` has.
    uint64_t magnitude; // Of an integer.
    double real;
} rp_any_number;

rp_any_number rp_stored_number(const rp_stored *node, const char *packed);

// Returns false if the number had to be rounded or clamped.
bool rp_store_number(rp_any_number number, rp_kind kind, size_t size_bytes, char *value);

// The name of a stored enum's value, or null.
const char *rp_stored_case(const rp_stored *node, const char *packed);

struct rp_old_value {
    rp_unpacker *unpacker;
    rp_stored_type *type;
    const char *packed;
};

#endif
