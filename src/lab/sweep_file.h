// A sweep's checkpoint: a table with a row for each run, and then the failures' messages.
// Results go here as they come and are read back in order, so no memory grows with the seeds.
// A run is one seed with one value of --vary, and its number is seed index * values + value index.
#ifndef REPRISE_LAB_SWEEP_FILE_H
#define REPRISE_LAB_SWEEP_FILE_H

#include "base/memory.h"

#define RP_SWEEP_MAX_RUNS (UINT64_C(1) << 32)
enum { RP_SWEEP_MESSAGE_BYTES = 2048 }; // With the terminator.

// The numbers are those of the file.
typedef enum rp_ending {
    RP_ENDING_NONE, // It has not run.
    RP_ENDING_PASSED,
    RP_ENDING_INVARIANT,
    RP_ENDING_FAULT,
    RP_ENDING_CRASH,
    RP_ENDING_HANG,
    RP_ENDING_KILLED,
    RP_ENDING_COUNT,
    RP_ENDING_REFUSED = RP_ENDING_COUNT // The input is wrong for any seed. It is never stored.
} rp_ending;

const char *rp_ending_name(rp_ending ending);

typedef struct rp_sweep_row {
    uint32_t checksum;
    uint16_t ending;
    uint16_t message_bytes;
    uint64_t tick;
    uint64_t message_offset;
    uint64_t words[]; // Each metric's value, and then a bit for each that is not "never".
} rp_sweep_row;

static inline size_t rp_row_bytes(uint32_t metric_count) {
    return sizeof(rp_sweep_row) + sizeof(uint64_t) * (metric_count + (metric_count + 63) / 64);
}

static inline bool rp_row_has(const rp_sweep_row *row, uint32_t metric_count, uint32_t metric) {
    return row->words[metric_count + metric / 64] >> metric % 64 & 1;
}

static inline void rp_row_set(rp_sweep_row *row, uint32_t metric_count, uint32_t metric,
                              int64_t value) {
    row->words[metric] = (uint64_t)value;
    row->words[metric_count + metric / 64] |= UINT64_C(1) << metric % 64;
}

// A result on its way to the file is its run's number as a word, its row, and its message, padded
// to a whole word. A batch is results of consecutive runs.
static inline size_t rp_result_bytes(uint32_t metric_count, size_t message_bytes) {
    return sizeof(uint64_t) + rp_row_bytes(metric_count) + rp_round_up(message_bytes, 8);
}

static inline rp_sweep_row *rp_result_row(const void *result) {
    return (rp_sweep_row *)((const uint64_t *)result + 1);
}

static inline char *rp_result_message(const void *result, uint32_t metric_count) {
    return (char *)rp_result_row(result) + rp_row_bytes(metric_count);
}

// Makes `result`, which has room for any message, a failure with no metrics.
void rp_result_fail(void *result, uint32_t metric_count, rp_ending ending, uint64_t tick,
                    const char *message);

// What a file must agree on to be resumed.
typedef struct rp_sweep_identity {
    uint64_t game_hash;
    uint64_t options_hash;
    uint64_t first_seed;
    uint64_t run_count;
    uint32_t variant_count;
    uint32_t metric_count;
} rp_sweep_identity;

typedef struct rp_run_range {
    uint64_t first, count;
} rp_run_range;

typedef struct rp_sweep_file {
    const char *path; // For messages.
    int descriptor;
    rp_sweep_identity identity;
    uint64_t done, failed;
    uint64_t run_limit;    // No run from here on has a row.
    uint64_t end_offset;   // Where the next message goes.
    uint64_t next_missing; // All before this have run or have been handed out.
    rp_run_range cached;
    rp_buffer cache, rows, messages;
    rp_error error; // The first failure, after which nothing is read or written.
} rp_sweep_file;

// Takes over a file that is open for reading and writing, and begins it if it is empty. Otherwise
// it forgets the rows that are damaged, and those of killed workers. Close it in either case.
rp_status rp_sweep_file_open(rp_sweep_file *file, int descriptor, const char *path,
                             const rp_sweep_identity *identity);
void rp_sweep_file_close(rp_sweep_file *file);

// Hands out at most `most` consecutive runs that have no row. The count is zero if none is left.
rp_run_range rp_sweep_file_take_missing(rp_sweep_file *file, uint64_t most);

rp_status rp_sweep_file_add(rp_sweep_file *file, const char *batch, size_t size_bytes);

// Finds the first row from `*run` on. It lasts until the next call. Null at the end, or on failure.
const rp_sweep_row *rp_sweep_file_next(rp_sweep_file *file, uint64_t *run);

// Returns `text`, which has room for RP_SWEEP_MESSAGE_BYTES.
const char *rp_sweep_file_message(rp_sweep_file *file, const rp_sweep_row *row, char *text);

#endif
