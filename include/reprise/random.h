// Random numbers with no cursor.
// Each is a pure function of the tick's seed, number and fixed step, a key and a stream, so the
// order of calls never matters and there is nothing to save. They are not for cryptography.
#ifndef REPRISE_RANDOM_H
#define REPRISE_RANDOM_H

#include <reprise/base.h>
#include <reprise/fixed.h>
#include <reprise/tick.h>

RP_BEGIN_DECLARATIONS

/// 64 random bits. `key` says who is asking, such as an actor or a row, and `stream` says what for.
/// The same arguments give the same number, and the functions below derive theirs from it, so give
/// each independent draw in a tick its own key or stream.
RP_API uint64_t rp_random(const rp_tick *tick, uint64_t key, uint32_t stream);

/// A whole number from `min` to `max`, both included, each equally likely. Bounds in the wrong
/// order are swapped.
RP_API int64_t rp_random_range(const rp_tick *tick, uint64_t key, uint32_t stream, int64_t min,
                               int64_t max);

/// One of the 2^24 evenly spaced floats in [0, 1).
RP_API float rp_random_float(const rp_tick *tick, uint64_t key, uint32_t stream);

/// The same number as rp_random_float, in fixed point.
RP_API rp_fixed rp_random_fixed(const rp_tick *tick, uint64_t key, uint32_t stream);

RP_END_DECLARATIONS

#endif
