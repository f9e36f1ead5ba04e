// The mirror's end. An update is read into the model, an inert world that holds only what has
// travelled, and is checked there. Then the real world is made to agree with the model wherever
// either has changed. So a bad update changes nothing, and no hook can make the mirror drift.
#ifndef REPRISE_NET_MIRROR_H
#define REPRISE_NET_MIRROR_H

#include "net/replica/replica.h"

struct rp_mirror {
    rp_world *world, *model;
    rp_mirror_options options;
    rp_channels channels;
    // The two when they last agreed. Without the world's, all of it is compared.
    rp_image *world_image, *model_image;
    uint64_t applied;

    // The update that is arriving: its bytes, and then a flag for each piece.
    uint64_t seen;
    size_t update_bytes;
    uint64_t missing;
    rp_buffer update;

    rp_map reshaped; // Scratch: each tile, plus one, whose actors or membership an update changed.
    rp_map marks;    // Scratch, for checking trees.
    rp_buffer notices; // Scratch: the `on_changed` calls that are due.
};

// Applies a whole update. The error is also given for RP_FAULT.
rp_status rp_mirror_apply(rp_mirror *mirror, uint64_t number, const char *bytes, size_t size_bytes);

// Reads an update into the model. After a failure the caller must put that back.
bool rp_mirror_read(rp_mirror *mirror, rp_reader *in);

// Checks what the rest of the library takes for granted, in the tiles that are `reshaped`.
bool rp_mirror_check(rp_mirror *mirror, const rp_reader *in);

// The tiles of a page in which the world and the model may disagree.
uint64_t rp_mirror_suspects(rp_mirror *mirror, const rp_channel *channel, uint32_t page);

static inline uint32_t rp_mirror_page_count(const rp_mirror *mirror) {
    uint32_t ours = mirror->world->store.page_capacity, theirs = mirror->model->store.page_capacity;
    return ours > theirs ? ours : theirs;
}

// Gets all the memory that copying needs, and changes no state.
bool rp_mirror_prepare(rp_mirror *mirror);

// Makes the world agree with the model, short of removing an actor or an instance that has hooks.
// No hook runs. With `noticing` it fills `notices`.
void rp_mirror_copy(rp_mirror *mirror, bool noticing);

typedef struct rp_notice {
    const rp_channel *channel;
    uint32_t slot;
    uint64_t fields;
} rp_notice;

// The same, with the hooks that are due.
void rp_mirror_conform(rp_mirror *mirror);

// Writes a stamp, with the masks that follow from it. The tile is prepared.
void rp_set_stamp(rp_world *world, uint32_t slot, uint32_t stamp);

#endif
