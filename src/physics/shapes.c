// ODE's colliders, and the choice among the contacts that they find. Each test is made around one
// of its two shapes, so that it is as precise far from the origin as near it.
#include "physics/shapes.h"

#include "physics/meshes.h"

// Two boxes give up to eight. If ODE is asked for fewer, it chooses with the C library's `atan2`.
enum { MOST_FOUND = 64 };

void rp_geoms_create(rp_geoms *geoms) {
    rp_ode_lock();
    for (int side = 0; side < 2; side++) {
        geoms->boxes[side] = rp_ode.dCreateBox(NULL, 1, 1, 1);
        geoms->spheres[side] = rp_ode.dCreateSphere(NULL, 1);
        geoms->capsules[side] = rp_ode.dCreateCapsule(NULL, 1, 1);
    }
    geoms->plane = rp_ode.dCreatePlane(NULL, 0, 1, 0, 0);
    geoms->ray = rp_ode.dCreateRay(NULL, 1);
    rp_ode.dGeomRaySetClosestHit(geoms->ray, 1);
    rp_ode_unlock();
}

void rp_geoms_destroy(rp_geoms *geoms) {
    rp_ode_lock();
    for (int side = 0; side < 2; side++) {
        rp_ode.dGeomDestroy(geoms->boxes[side]);
        rp_ode.dGeomDestroy(geoms->spheres[side]);
        rp_ode.dGeomDestroy(geoms->capsules[side]);
    }
    rp_ode.dGeomDestroy(geoms->plane);
    rp_ode.dGeomDestroy(geoms->ray);
    rp_ode_unlock();
}

static vector magnitudes(vector v) {
    return (vector){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static vector reach_of_box(const basis *axes, vector half) {
    basis spread = {magnitudes(axes->x), magnitudes(axes->y), magnitudes(axes->z)};
    return from_local(&spread, half);
}

rp_bounds rp_shape_bounds(const rp_shape *shape) {
    vector center = shape->position, extent = shape->extent, reach = {INFINITY, INFINITY, INFINITY};
    if (shape->kind == RP_COLLIDER_BOX) {
        reach = reach_of_box(&shape->axes, extent);
    } else if (shape->kind == RP_COLLIDER_MESH) {
        rp_bounds own = shape->mesh->bounds;
        center = plus(center, from_local(&shape->axes, times(plus(own.low, own.high), 0.5)));
        reach = reach_of_box(&shape->axes, times(minus(own.high, own.low), 0.5));
    } else if (shape->kind != RP_COLLIDER_PLANE) {
        reach = plus(times(magnitudes(shape->axes.y), extent.y),
                     (vector){extent.x, extent.x, extent.x});
    }
    return (rp_bounds){minus(center, reach), plus(center, reach)};
}

static dGeomID pose(dGeomID geom, vector at, vector x, vector y, vector z) {
    const dMatrix3 rows = {x.x, y.x, z.x, 0, x.y, y.y, z.y, 0, x.z, y.z, z.z, 0};
    rp_ode.dGeomSetPosition(geom, at.x, at.y, at.z);
    rp_ode.dGeomSetRotation(geom, rows);
    return geom;
}

static dGeomID geom_for(rp_geoms *geoms, int side, const rp_shape *shape, vector origin) {
    vector at = minus(shape->position, origin), extent = shape->extent;
    const basis *axes = &shape->axes;
    if (shape->kind == RP_COLLIDER_BOX) {
        rp_ode.dGeomBoxSetLengths(geoms->boxes[side], 2 * extent.x, 2 * extent.y, 2 * extent.z);
        return pose(geoms->boxes[side], at, axes->x, axes->y, axes->z);
    }
    if (shape->kind == RP_COLLIDER_MESH)
        return pose(shape->mesh->geom, at, axes->x, axes->y, axes->z);
    if (shape->kind == RP_COLLIDER_PLANE) {
        rp_ode.dGeomPlaneSetParams(geoms->plane, axes->y.x, axes->y.y, axes->y.z, dot(axes->y, at));
        return geoms->plane;
    }
    if (extent.y > 0) { // ODE's capsules lie along Z.
        rp_ode.dGeomCapsuleSetParams(geoms->capsules[side], extent.x, 2 * extent.y);
        return pose(geoms->capsules[side], at, axes->z, axes->x, axes->y);
    }
    rp_ode.dGeomSphereSetRadius(geoms->spheres[side], extent.x);
    rp_ode.dGeomSetPosition(geoms->spheres[side], at.x, at.y, at.z);
    return geoms->spheres[side];
}

static bool flatten(rp_contact *contact) {
    contact->point.z = contact->normal.z = 0;
    double share = length(contact->normal);
    if (share < 0.1)
        return false;
    contact->normal = times(contact->normal, 1 / share);
    return true;
}

static bool is_ball(const rp_shape *shape) {
    return shape->kind == RP_COLLIDER_SPHERE ||
           (shape->kind == RP_COLLIDER_CAPSULE && shape->extent.y == 0);
}

// ODE's test of this pair aborts if the centre of the ball is on a face, to within rounding.
static bool ball_meets_box(const rp_shape *ball, const rp_shape *box, rp_contact *contact) {
    vector center = to_local(&box->axes, minus(ball->position, box->position));
    vector beyond = minus(magnitudes(center), box->extent);
    vector out = {greater(beyond.x, 0), greater(beyond.y, 0), greater(beyond.z, 0)};
    double distance = length(out);
    if (distance > 1e-9) {
        out = times(out, 1 / distance);
    } else {
        distance = greater(beyond.x, greater(beyond.y, beyond.z));
        out = distance == beyond.y   ? (vector){0, 1, 0}
              : distance == beyond.x ? (vector){1, 0, 0}
                                     : (vector){0, 0, 1};
    }
    out = (vector){copysign(out.x, center.x), copysign(out.y, center.y), copysign(out.z, center.z)};
    contact->normal = from_local(&box->axes, out);
    contact->point = minus(ball->position, times(contact->normal, greater(distance, 0)));
    contact->depth = ball->extent.x - distance;
    return contact->depth >= 0;
}

// `a` is no plane or mesh. Contacts that are not sound are left out.
static uint32_t find(rp_geoms *geoms, const rp_shape *a, const rp_shape *b, bool planar,
                     rp_contact *contacts, uint32_t room) {
    if (is_ball(a) && b->kind == RP_COLLIDER_BOX)
        return ball_meets_box(a, b, contacts) && (!planar || flatten(contacts));
    dContactGeom found[MOST_FOUND];
    bool shared = b->kind == RP_COLLIDER_MESH;
    if (shared)
        rp_ode_lock();
    int count =
        rp_ode.dCollide(geom_for(geoms, 0, a, a->position), geom_for(geoms, 1, b, a->position),
                        (int)room, found, sizeof *found);
    if (shared)
        rp_ode_unlock();
    uint32_t kept = 0;
    for (int i = 0; i < count; i++) {
        vector point = vector_of(found[i].pos), normal = vector_of(found[i].normal);
        contacts[kept] = (rp_contact){plus(point, a->position), normal, found[i].depth};
        kept += is_within(point, 8 * RP_MOST_SIZE) && fabs(dot(normal, normal) - 1) < 0.01 &&
                isfinite(found[i].depth) && (!planar || flatten(&contacts[kept]));
    }
    return kept;
}

// ODE gives a capsule one contact with a box, on which it would rock for ever.
static uint32_t find_at_ends(rp_geoms *geoms, const rp_shape *capsule, const rp_shape *box,
                             bool planar, rp_contact *contacts) {
    uint32_t count = 0;
    rp_shape end = {.kind = RP_COLLIDER_SPHERE, .extent.x = capsule->extent.x};
    for (int sign = -1; sign <= 1; sign += 2) {
        end.position = plus(capsule->position, times(capsule->axes.y, sign * capsule->extent.y));
        count += find(geoms, &end, box, planar, contacts + count, 1);
    }
    return count;
}

static double separation(const rp_contact *a, const rp_contact *b) {
    vector apart = minus(a->point, b->point), turn = minus(a->normal, b->normal);
    return dot(apart, apart) + dot(turn, turn);
}

// Takes the deepest, and then each time the one that is least like those taken.
static uint32_t choose(const rp_contact *found, uint32_t count, rp_contact *chosen, uint32_t most) {
    double nearest[MOST_FOUND];
    uint32_t best = 0, taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        nearest[i] = INFINITY;
        if (found[i].depth > found[best].depth)
            best = i;
    }
    while (count && nearest[best] > 1e-10) {
        chosen[taken++] = found[best];
        if (taken == most)
            break;
        for (uint32_t i = 0; i < count; i++)
            nearest[i] = lesser(nearest[i], separation(&found[i], &chosen[taken - 1]));
        for (uint32_t i = 0; i < count; i++)
            if (nearest[i] > nearest[best])
                best = i;
    }
    return taken;
}

// Planes and meshes go second, and so does a box that meets a round shape.
static bool goes_second(const rp_shape *a, const rp_shape *b) {
    return a->kind >= RP_COLLIDER_PLANE ||
           (a->kind == RP_COLLIDER_BOX &&
            (b->kind == RP_COLLIDER_SPHERE || b->kind == RP_COLLIDER_CAPSULE));
}

uint32_t rp_shapes_collide(rp_geoms *geoms, const rp_shape *a, const rp_shape *b, bool planar,
                           rp_contact *contacts) {
    bool swapped = goes_second(a, b);
    const rp_shape *first = swapped ? b : a, *second = swapped ? a : b;
    if (first->kind >= RP_COLLIDER_PLANE)
        return 0;
    rp_contact found[MOST_FOUND];
    uint32_t count = find(geoms, first, second, planar, found, MOST_FOUND - 2);
    if (count && first->kind == RP_COLLIDER_CAPSULE && second->kind == RP_COLLIDER_BOX)
        count += find_at_ends(geoms, first, second, planar, found + count);
    uint32_t most = second->kind == RP_COLLIDER_MESH ? RP_MOST_CONTACTS : planar ? 2 : 4;
    count = choose(found, count, contacts, most);
    for (uint32_t i = 0; swapped && i < count; i++)
        contacts[i].normal = times(contacts[i].normal, -1);
    return count;
}

bool rp_shapes_are_near(rp_geoms *geoms, const rp_shape *a, const rp_shape *b, bool planar,
                        double margin) {
    bool swapped = goes_second(a, b);
    rp_shape grown = swapped ? *b : *a;
    rp_contact contacts[RP_MOST_CONTACTS];
    grown.extent.x += margin;
    if (grown.kind == RP_COLLIDER_BOX)
        grown.extent = plus(grown.extent, (vector){0, margin, margin});
    return rp_shapes_collide(geoms, &grown, swapped ? a : b, planar, contacts) != 0;
}

bool rp_mesh_cast(rp_geoms *geoms, const rp_shape *mesh, vector from, vector direction,
                  double reach, rp_contact *hit) {
    dContactGeom found;
    rp_ode_lock();
    rp_ode.dGeomRaySet(geoms->ray, 0, 0, 0, direction.x, direction.y, direction.z);
    rp_ode.dGeomRaySetLength(geoms->ray, reach);
    int count =
        rp_ode.dCollide(geom_for(geoms, 0, mesh, from), geoms->ray, 1, &found, sizeof found);
    rp_ode_unlock();
    if (!count)
        return false;
    vector normal = vector_of(found.normal);
    hit->normal = times(normal, dot(normal, direction) > 0 ? -1 : 1);
    hit->depth = found.depth;
    return true;
}
