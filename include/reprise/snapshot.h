// The world as a value: its hash, snapshots of it, and forks.
// These are for the host, between ticks. Inside a callback or a batch they are refused.
#ifndef REPRISE_SNAPSHOT_H
#define REPRISE_SNAPSHOT_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// All of a world's state at one moment. Snapshots of one world share what did not change.
typedef struct rp_snapshot rp_snapshot;

/// A hash of everything that can affect the future, and of nothing else. It is the same on every
/// platform. Costs in proportion to what was written since the last call. Zero if refused.
RP_API uint64_t rp_world_hash(rp_world *world);

/// Takes a snapshot, at a cost in proportion to what was written since the last. Null on failure.
RP_API rp_snapshot *rp_world_snapshot(rp_world *world);

/// Puts the world into the snapshot's state, which may come from any world of the same game, on
/// any thread. No hook runs but `deinit` and `resume`, and `release` and `init` of the subsystems
/// that go or come. Handles that were made after the snapshot will be given out again. On failure
/// the world is unchanged, unless such an `init` fails: that stops it, and gives RP_FAULT.
RP_API rp_status rp_world_restore(rp_world *world, const rp_snapshot *snapshot);

/// Frees a snapshot. It may outlive its world, but counts as a use of that world and of its other
/// snapshots' release: do not call this while another thread does either. Null is ignored.
RP_API void rp_snapshot_release(rp_snapshot *snapshot);

/// An independent world with the same state and options, in which the same handles work.
/// Null on failure.
RP_API rp_world *rp_world_fork(rp_world *world);

RP_END_DECLARATIONS

#endif
