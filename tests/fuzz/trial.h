// What the fuzz targets share: a world under a memory cap, and the proof that it is sound.
#ifndef TESTS_FUZZ_TRIAL_H
#define TESTS_FUZZ_TRIAL_H

#include "saves/game.h"
#include "saves/meter.h"

typedef struct trial {
    meter heap;
    rp_world *world;
    uint64_t hash; // Before the input.
} trial;

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes);

// Makes a filled world.
void trial_begin(trial *run);

// A world that refused the input must be unchanged. One that took it is used in every way. Then it
// is destroyed, and must have leaked nothing.
void trial_end(trial *run, rp_status status);

// See meddler.c.
void add_meddler(rp_world *world);

void write_seed(const char *path, const void *bytes, size_t size_bytes);

// Ends the process, which the fuzzer reports with the input.
void insist(bool holds, const char *rule);

#endif
