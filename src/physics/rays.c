// Rays against shapes, in the shape's own frame. Only meshes are left to ODE, which aborts if
// rounding puts a hit at the centre of a small and distant sphere.
#include "physics/rays.h"

static bool cast_at_box(vector half, vector from, vector direction, rp_contact *hit) {
    static const vector axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double leaves = INFINITY;
    hit->depth = -INFINITY;
    for (int i = 0; i < 3; i++) {
        double start = dot(from, axes[i]), pace = dot(direction, axes[i]);
        double side = copysign(dot(half, axes[i]), pace);
        if (pace == 0) {
            if (fabs(start) > fabs(side))
                return false;
            continue;
        }
        double enters = (-side - start) / pace;
        leaves = lesser(leaves, (side - start) / pace);
        if (enters > hit->depth)
            *hit = (rp_contact){.normal = times(axes[i], pace > 0 ? -1 : 1), .depth = enters};
    }
    return hit->depth <= leaves;
}

// Where the whole line enters a sphere at the origin. It works from the point of closest approach,
// which keeps its precision at any distance.
static bool cast_at_sphere(double radius, vector from, vector direction, rp_contact *hit) {
    double square = dot(direction, direction);
    if (square < 1e-24)
        return false;
    double closest = -dot(from, direction) / square;
    vector miss = plus(from, times(direction, closest));
    double inside = radius * radius - dot(miss, miss);
    if (inside < 0)
        return false;
    double back = sqrt(inside / square);
    hit->depth = closest - back;
    hit->normal = times(minus(miss, times(direction, back)), 1 / radius);
    return true;
}

static bool cast_at_capsule(double radius, double half, vector from, vector direction,
                            rp_contact *hit) {
    if (cast_at_sphere(radius, (vector){from.x, 0, from.z}, (vector){direction.x, 0, direction.z},
                       hit) &&
        fabs(from.y + direction.y * hit->depth) <= half)
        return true;
    hit->depth = INFINITY;
    for (int sign = -1; sign <= 1; sign += 2) {
        rp_contact end;
        if (cast_at_sphere(radius, minus(from, (vector){0, sign * half, 0}), direction, &end) &&
            end.depth < hit->depth)
            *hit = end;
    }
    return isfinite(hit->depth);
}

static bool cast_at_plane(vector from, vector direction, rp_contact *hit) {
    if (direction.y >= 0)
        return false;
    *hit = (rp_contact){.normal.y = 1, .depth = -from.y / direction.y};
    return true;
}

bool rp_shape_cast(rp_geoms *geoms, const rp_shape *shape, vector from, vector direction,
                   double reach, rp_contact *hit) {
    *hit = (rp_contact){0};
    if (shape->kind == RP_COLLIDER_MESH) {
        if (!rp_mesh_cast(geoms, shape, from, direction, reach, hit))
            return false;
    } else {
        vector start = to_local(&shape->axes, minus(from, shape->position));
        vector way = to_local(&shape->axes, direction), extent = shape->extent;
        if (!(shape->kind == RP_COLLIDER_BOX ? cast_at_box(extent, start, way, hit)
              : shape->kind == RP_COLLIDER_PLANE
                  ? cast_at_plane(start, way, hit)
                  : cast_at_capsule(extent.x, extent.y, start, way, hit)))
            return false;
        hit->normal = from_local(&shape->axes, hit->normal);
    }
    hit->point = plus(from, times(direction, hit->depth));
    return hit->depth >= 0 && hit->depth <= reach;
}
