// A grid of one team's soldiers, which finds a near one in constant time. It lives in a system's
// scratch memory and is built afresh each tick, so it is not state.
#ifndef GRID_H
#define GRID_H

#include "units.h"

/// The field reaches this far from the origin. Whatever is outside counts as on its edge.
#define FIELD_RADIUS_METRES 128.0f

typedef struct Grid Grid;

/// The grid of the team's soldiers who still fight. The job must have declared that it reads Side
/// and rp_transform. Null if there are none, or if memory runs out, which raises a fault.
const Grid *grid_build(rp_job *job, Team team);

/// One of the soldiers in the occupied cell nearest to `position`. `choice` says which.
rp_actor grid_pick_near(const Grid *grid, rp_vec3 position, uint64_t choice);

#endif
