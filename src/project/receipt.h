// Receipts decide what is out of date. A step of the build that succeeds leaves one, which holds
// a hash of its command and of each file that it read or wrote. The step is current while all of
// those hold. Contents decide, never times, so a quick edit or an older file cannot be missed.
#ifndef REPRISE_PROJECT_RECEIPT_H
#define REPRISE_PROJECT_RECEIPT_H

#include "project/files.h"

#include <time.h>

// What one build knows of the files. Relative paths are from `root`.
typedef struct rp_ledger {
    rp_arena *arena;
    const char *root;
    const char *clock;     // A file of ours, touched to read the file system's own time.
    rp_words source_files; // All that are under src/, since a new one can hide a header.
    struct rp_known_file *known;
    size_t known_count;
    struct timespec began;
} rp_ledger;

// A hash of `words`, in order, on top of `seed`.
uint64_t rp_hash_words(uint64_t seed, const char *const *words);

bool rp_receipt_holds(rp_ledger *ledger, const char *receipt, uint64_t command_hash);

// Call this before running steps: a file that changes from now on may have been read half way.
void rp_ledger_begin(rp_ledger *ledger);

// Writes a receipt, unless an input cannot be read or has changed since rp_ledger_begin. The step
// then simply runs again next time.
void rp_receipt_write(rp_ledger *ledger, const char *receipt, uint64_t command_hash,
                      const rp_words *inputs, const char *output);

// The files that a compiler's dependency list, which is a rule for make, names after its target.
rp_words rp_dependencies_parse(rp_arena *arena, const char *rule);

#endif
