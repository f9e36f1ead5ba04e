// What a keeper of many snapshots needs to stay within a budget.
#ifndef REPRISE_WORLD_SNAPSHOT_H
#define REPRISE_WORLD_SNAPSHOT_H

#include <reprise/snapshot.h>

// The memory, strings aside, that a snapshot taken now would hold and `earlier` does not. That is
// one of this world, or null.
size_t rp_weigh_snapshot(rp_world *world, const rp_snapshot *earlier);

#endif
