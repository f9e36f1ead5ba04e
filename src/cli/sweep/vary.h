// --vary: one field, and the values that it is given in turn.
#ifndef REPRISE_CLI_SWEEP_VARY_H
#define REPRISE_CLI_SWEEP_VARY_H

#include "project/files.h"

#include <reprise/field.h>

enum { RP_MAX_VARIANTS = 16 };

// All-zero varies nothing.
typedef struct rp_variation {
    const char *path; // As the user gave it.
    const char *id;   // Null unless it is of one actor.
    rp_accessor accessor;
    uint32_t count;
    const char *values[RP_MAX_VARIANTS]; // Each as strict JSON on one line.
    size_t default_count;
    struct rp_varied_default {
        char *field;
        const char *original;
    } * defaults;
} rp_variation;

rp_status rp_variation_parse(rp_variation *variation, rp_arena *arena, const rp_game *game,
                             const char *text, rp_error *error);

// For a component wherever it occurs, makes the value its default in the world's game, so that
// actors get it that are spawned later. Only for a process in which no other world is running.
void rp_variation_set_defaults(const rp_variation *variation, uint32_t variant, rp_world *world);

// Sets the field in the world as it is. Before the setup it passes over what is not there yet.
// Returns RP_BAD_INPUT if the fault is the option's. The world's error says why it failed.
rp_status rp_variation_apply(const rp_variation *variation, uint32_t variant, rp_world *world,
                             bool after_setup);

#endif
