// The parts of an archive, each with its writer and its reader, in the order that they are stored.
// The readers fill in a world that is new and inert. They check all that the rest of the library
// takes for granted, and work out whatever follows from the rest.
#ifndef REPRISE_ARCHIVE_PARTS_H
#define REPRISE_ARCHIVE_PARTS_H

#include "archive/values.h"
#include "world/commands.h"

// Tiles, and the engine's own data about actors.
void rp_write_actors(rp_packer *packer);
// `owners` gets each tile's place among the catalogue's actor types, as a uint16_t.
bool rp_read_actors(rp_unpacker *unpacker, rp_buffer *owners);

// All instances of one component.
void rp_write_instances(rp_packer *packer, const rp_component_info *info);
bool rp_read_instances(rp_unpacker *unpacker, rp_stored_type *type);

// Gives actors the components that the game has come to list or require since. `*asleep` is set if
// any of those awaits `awake`.
bool rp_complete_actors(rp_unpacker *unpacker, const rp_buffer *owners, bool *asleep);

// All values of one type that is not a component.
void rp_write_rows(rp_packer *packer, const rp_component_info *info);
bool rp_read_rows(rp_unpacker *unpacker, rp_stored_type *type);

// The queue, or with `intake` the input and game commands. The reader appends to `commands`. A
// spawn is left for the caller to reserve.
void rp_write_commands(rp_packer *packer, const rp_buffer *commands);
bool rp_read_commands(rp_unpacker *unpacker, bool intake, rp_buffer *commands);

// A run of blocks is, for each, a tile's distance from the one before plus one, its mask, and its
// values; and then a zero. `*next` is the tile after the last, and begins at zero.
static inline void rp_write_block_head(rp_writer *out, uint32_t *next, uint32_t tile,
                                       uint64_t lanes) {
    rp_write_number(out, tile - *next + 1);
    rp_write_word(out, lanes);
    *next = tile + 1;
}

// Returns false at the end. The tile is `*next - 1`, and below `tile_count`.
static inline bool rp_read_block_head(rp_reader *in, uint32_t *next, uint32_t tile_count,
                                      uint64_t *lanes) {
    uint32_t distance = (uint32_t)rp_read_number(in, tile_count - *next);
    *next += distance;
    *lanes = distance ? rp_read_word(in) : 0;
    return distance && rp_reader_ok(in);
}

#endif
