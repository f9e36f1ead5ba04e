// A fuzzer's input as the moves of a puppet. Each move is a byte, and what that announces.
#ifndef TESTS_FUZZ_MOVES_H
#define TESTS_FUZZ_MOVES_H

#include "trial.h"

#include "wire/rig.h"

// A lower byte is the length of a message, which follows.
enum {
    MOVE_RUN = 240, // A byte for the number of steps.
    MOVE_RIGHT_HASH,
    MOVE_WRONG_HASH,
    MOVE_POUR, // Four bytes for the stream.
    // A message that ends with a save: a byte for the length of its start, two for that of an
    // archive, and both. The archive is compressed and sealed.
    MOVE_SAVE
};

enum { MEMBER_CAP_BYTES = 64 << 20 };

void make_moves(rig *stage, uint32_t index, const uint8_t *bytes, size_t size_bytes);

#endif
