// Comparing a real world with the model. A difference fails the test.
#ifndef SIMULATOR_COMPARE_H
#define SIMULATOR_COMPARE_H

#include "model.h"

// A value as a list of numbers, without padding, addresses or a world's tag.
typedef struct flat_value {
    size_t count;
    uint64_t numbers[16];
} flat_value;

// A null `world` means that the value is the model's.
flat_value flatten(const rp_world *world, const rp_type *type, const void *value);
bool flat_equal(const flat_value *a, const flat_value *b);

// Everything that the API can read, and the order of queries.
void compare_worlds(rp_world *world, const model *expected);

// real_trace against model_trace.
void compare_traces(void);

#endif
