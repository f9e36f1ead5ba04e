// Where a ray enters a shape.
#ifndef REPRISE_PHYSICS_RAYS_H
#define REPRISE_PHYSICS_RAYS_H

#include "physics/shapes.h"

// `direction` has a length of one. The hit's `depth` is its distance, which is at most `reach`.
bool rp_shape_cast(rp_geoms *geoms, const rp_shape *shape, vector from, vector direction,
                   double reach, rp_contact *hit);

#endif
