// The insides of a diff. A comparison names its place cheaply as it goes, and makes text only for
// the differences that the caller has room for.
#ifndef REPRISE_CONTENT_DIFF_H
#define REPRISE_CONTENT_DIFF_H

#include <reprise/diff.h>

#include "world/commands.h"

typedef struct rp_place {
    rp_subject subject;
    uint32_t index;
    const char *component; // May be null.
    uint64_t actor_key;    // Of the actor that a timer or a command is for, or zero.
} rp_place;

typedef struct rp_differ {
    const rp_world *worlds[2];
    rp_diff_options options;
    uint64_t count;
    rp_place place;
} rp_differ;

// The place of one lane of a declared type's column, or of one of its side columns.
rp_place rp_place_of_lane(const rp_world *world, uint32_t column, uint32_t index);
rp_place rp_place_of_command(const rp_world *world, rp_subject subject, uint32_t index,
                             const rp_command *command);

// Such as `actor "lamp": spin.state.angle`.
enum { RP_PLACE_BYTES = 448 };
void rp_print_place(const rp_difference *difference, char *text, size_t capacity);

// Counts a difference at the current place, with `value` as both values. It is the leaf at `offset`
// in a value of the shape `root`.
void rp_differ_add_leaf(rp_differ *differ, const rp_shape *root, size_t offset,
                        const rp_shape *leaf, const char *value);

// Each compares what the two worlds have at the current place, and returns whether that differs.
bool rp_differ_flags(rp_differ *differ, const char *field, bool first, bool second);
bool rp_differ_numbers(rp_differ *differ, const char *field, uint64_t first, uint64_t second);
bool rp_differ_names(rp_differ *differ, const char *field, const char *first, const char *second);
bool rp_differ_strings(rp_differ *differ, const char *field, uint64_t first, uint64_t second);
bool rp_differ_actors(rp_differ *differ, const char *field, rp_actor first, rp_actor second);

// Compares two values leaf by leaf. `prefix` is the path of the whole, and may be null.
void rp_differ_values(rp_differ *differ, const char *prefix, const rp_shape *shape,
                      const char *first, const char *second);

void rp_differ_queues(rp_differ *differ, rp_subject subject, const rp_buffer *first,
                      const rp_buffer *second);

// Each compares the parts of the store that are of that subject. Both hashes are up to date.
void rp_differ_slots(rp_differ *differ, rp_subject subject);
void rp_differ_rows(rp_differ *differ, rp_storage storage);

// One tile of a column in both worlds. A block is null if it does not exist and has no blank.
typedef struct rp_block_pair {
    uint64_t masks[2];
    const char *blocks[2];
    size_t size;
} rp_block_pair;

rp_block_pair rp_differ_blocks(const rp_differ *differ, uint32_t column, uint32_t tile);

// The lane's value in one world, or null if it has none.
static inline const char *rp_pair_value(const rp_block_pair *pair, int side, uint32_t index) {
    return pair->masks[side] & rp_bit(index) ? pair->blocks[side] + (index & 63) * pair->size
                                             : NULL;
}

// The tiles of a page of the column that may differ.
uint64_t rp_differ_tiles(const rp_differ *differ, uint32_t column, uint32_t page);
uint32_t rp_differ_page_count(const rp_differ *differ);

// Compares whether the worlds have the lane, which `field` stands for.
bool rp_differ_bits(rp_differ *differ, const char *field, uint32_t column, uint32_t index);

// Compares the lane of a column that has a layout, if both worlds have it.
void rp_differ_lane(rp_differ *differ, uint32_t column, uint32_t index);

#endif
