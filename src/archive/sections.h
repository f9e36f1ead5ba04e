// The sections of an archive, each with its writer and its reader, in the order that they are
// stored. The readers fill in a world that is new and inert. They check all that the rest of the
// library takes for granted, and work out whatever follows from the rest.
#ifndef REPRISE_ARCHIVE_SECTIONS_H
#define REPRISE_ARCHIVE_SECTIONS_H

#include "archive/values.h"
#include "world/commands.h"

// What an archive holds.
typedef struct rp_extent {
    bool is_part;
    uint32_t version; // Of an archive that is read.
    // For a part: the slots of its trees' roots, as uint32_t. All other actors are stand-ins.
    rp_buffer roots;
    const uint64_t *resources; // For writing a part: the set of those in it.
} rp_extent;

// Returns false, with `out` as it was, if memory ran out.
bool rp_write_state(const rp_world *world, const rp_extent *extent, rp_buffer *out);

// An archive that has been read and checked, on its way into a world.
typedef struct rp_reading {
    rp_world *inert;
    rp_extent extent;
    rp_catalogue catalogue;
    rp_losses losses;
    bool asleep; // See rp_complete_actors.
} rp_reading;

// Reports the losses, and on failure sets the world's error. End it in either case.
rp_status rp_reading_begin(rp_reading *reading, rp_world *world, const void *bytes,
                           size_t size_bytes, const rp_load_options *options, bool is_part);

// The same in two steps, for a caller that makes `inert` itself, which may have failed.
rp_reading rp_reading_for(rp_world *world, const rp_load_options *options, bool is_part);
rp_status rp_reading_fill(rp_reading *reading, const void *bytes, size_t size_bytes);

void rp_reading_end(rp_reading *reading);

// Tiles, and the engine's own data about actors.
void rp_write_actors(rp_packer *packer);
// `owners` gets each tile's place among the catalogue's actor types, as a uint16_t.
bool rp_read_actors(rp_unpacker *unpacker, rp_buffer *owners);

// The scene of each actor, and then, unless it is a part, the tables. Version 1 has none of it.
void rp_write_scenes(rp_packer *packer, bool is_part);
bool rp_read_scenes(rp_unpacker *unpacker, bool is_part);

// Whether an actor can have this in one of the engine's columns that hold a number.
bool rp_is_fit(const rp_world *world, rp_engine_column column, uint64_t number);

// Whether the actor's pawn and its controller, if it has them, name it in turn.
bool rp_is_mutual(const rp_world *world, uint32_t slot);

// Whether this is how the name of some scene is stored.
bool rp_is_scene_key(const rp_world *world, uint64_t key);

// All instances of one component.
void rp_write_instances(rp_packer *packer, const rp_component_info *info);
bool rp_read_instances(rp_unpacker *unpacker, rp_stored_type *type);

// Which instances were added after their actors' spawns. With none it is left out, so it comes
// last.
void rp_write_latecomers(rp_packer *packer);
bool rp_read_latecomers(rp_unpacker *unpacker);

// Gives actors the components that the game has come to list or require since. `*asleep` is set if
// any instance awaits `awake`, without which its tick hooks must not run.
bool rp_complete_actors(rp_unpacker *unpacker, const rp_buffer *owners, bool *asleep);

// All values of one type that is not a component.
void rp_write_rows(rp_packer *packer, const rp_component_info *info);
bool rp_read_rows(rp_unpacker *unpacker, rp_stored_type *type);

// The queue, or with `intake` the input, game commands and tweaks. The reader appends to
// `commands`. A spawn is left for the caller to reserve.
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
