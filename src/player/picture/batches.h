// Gathering instances into batches. The same calls measure or pick, if that is the pass's purpose.
#ifndef REPRISE_PLAYER_BATCHES_H
#define REPRISE_PLAYER_BATCHES_H

#include "player/picture/state.h"

// Among blended things of one order, an earlier rank is drawn first.
typedef enum rp_rank { RP_RANK_BY_DEPTH, RP_RANK_BACKDROP = -1, RP_RANK_LAST = 1 } rp_rank;

// The places of a swarm's rows.
typedef struct rp_rows {
    const rp_vec3 *positions;
    uint32_t count;
    rp_box box;
} rp_rows;

// How to draw an instance.
typedef struct rp_look {
    const rp_geometry *geometry;
    const rp_image *image;
    rp_blend blend;
    bool unlit, casts_shadows, skinned, two_sided;

    // These do not keep instances out of one batch.
    int32_t order;
    rp_rank rank;
    const rp_box *box;     // Around it, in its own frame.
    const rp_vec3 *anchor; // Where it is when it is sorted. Null means its middle.
    const rp_rows *rows;   // Null unless it is drawn at each of them.
} rp_look;

static inline rp_look rp_look_of(const rp_shape_mesh *mesh) {
    return (rp_look){.geometry = &mesh->geometry, .box = &mesh->box};
}

// Finds the rows that have a sane position, and returns whether there are any. They last as long
// as the pass does, or its picture.
bool rp_rows_find(rp_pass *pass, const rp_component *swarm, rp_rows *rows);
void rp_places_release(rp_places *places);

void rp_batches_begin(rp_composer *composer);
void rp_draw(rp_pass *pass, const rp_look *look, const rp_instance *instance);

// Gives the picture its batches, joints and bounds.
void rp_batches_end(rp_pass *pass);
void rp_batches_release(rp_composer *composer);

// pick.c
void rp_pick_instance(rp_pass *pass, const rp_look *look, const rp_instance *instance);

#endif
