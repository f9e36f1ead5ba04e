// Rays and overlaps. They read the components and not a step's arrays, so they are current, and
// can be made from `on_collision`. A body that the next step would refuse is not found.
#include <reprise/component.h>
#include <reprise/query.h>

#include "physics/meshes.h"
#include "physics/rays.h"
#include "physics/system.h"

typedef struct search {
    rp_world *world;
    rp_physics_system *system;
    rp_physics_filter filter;
    bool planar;
    vector from, direction; // All that it can find is within `radius` of this segment.
    double reach, radius;
} search;

static bool open_search(rp_world *world, const rp_physics_filter *filter, search *looking) {
    *looking =
        (search){.world = world, .system = rp_subsystem_find(world, &rp_physics_system_type)};
    if (!looking->system)
        return false;
    if (filter)
        looking->filter = *filter;
    looking->planar = rp_read_resource(world, rp_physics_settings)->planar;
    return true;
}

// A cheap test that spares most bodies the full description. It holds for an actor with no parent.
static bool is_far(const search *looking, const rp_physics *physics, const rp_transform *local) {
    if (physics->shape >= RP_COLLIDER_PLANE)
        return false;
    vector size = widen(physics->size), away = minus(widen(local->position), looking->from);
    double reach = physics->shape == RP_COLLIDER_BOX      ? (size.x + size.y + size.z) / 2
                   : physics->shape == RP_COLLIDER_SPHERE ? physics->radius
                                                          : physics->radius + physics->height / 2.0;
    reach = reach * 1.001 * greater(local->scale.x, greater(local->scale.y, local->scale.z)) +
            looking->radius;
    if (looking->planar)
        away.z = 0;
    double along = greater(0, lesser(dot(away, looking->direction), looking->reach));
    away = minus(away, times(looking->direction, along));
    return dot(away, away) > reach * reach;
}

static bool admit(const search *looking, rp_actor actor, const rp_physics *physics,
                  const rp_transform *local, rp_body *body) {
    const rp_physics_filter *filter = &looking->filter;
    rp_world *world = looking->world;
    if ((physics->trigger && !filter->triggers) || rp_actor_equal(actor, filter->ignore) ||
        (is_far(looking, physics, local) && rp_actor_is_null(rp_parent(world, actor))) ||
        (filter->layers && !(filter->layers >> rp_layer(world, actor) & 1)))
        return false;
    return !rp_body_describe(world, actor, physics, local, looking->planar, body) &&
           !rp_meshes_attach(&looking->system->meshes, world, body);
}

static size_t insert_hit(rp_ray_hit hit, rp_ray_hit *hits, size_t count, size_t capacity) {
    size_t place = count;
    for (; place && hits[place - 1].distance > hit.distance; place--)
        if (place < capacity)
            hits[place] = hits[place - 1];
    if (place < capacity)
        hits[place] = hit;
    return count + (count < capacity);
}

size_t rp_physics_raycast(rp_world *world, rp_vec3 from, rp_vec3 to,
                          const rp_physics_filter *filter, rp_ray_hit *hits, size_t capacity) {
    search looking;
    if (!hits || !is_within(widen(from), RP_MOST_DISTANCE) ||
        !is_within(widen(to), RP_MOST_DISTANCE) || !open_search(world, filter, &looking))
        return 0;
    if (looking.planar)
        from.z = to.z = 0;
    looking.from = widen(from);
    looking.reach = length(minus(widen(to), looking.from));
    if (looking.reach == 0)
        return 0;
    looking.direction = times(minus(widen(to), looking.from), 1 / looking.reach);
    size_t count = 0;
    RP_FOR_EACH (world, actor, RP_READ(rp_physics, physics), RP_READ(rp_transform, local)) {
        rp_body body;
        rp_contact hit;
        if (admit(&looking, actor, physics, local, &body) &&
            rp_shape_cast(&looking.system->geoms, &body.shape, looking.from, looking.direction,
                          looking.reach, &hit))
            count = insert_hit(
                (rp_ray_hit){actor, narrow(hit.point), narrow(hit.normal), (float)hit.depth}, hits,
                count, capacity);
    }
    return count;
}

static size_t overlap(rp_world *world, rp_shape shape, rp_vec3 center, rp_quat rotation,
                      const rp_physics_filter *filter, rp_actor *actors, size_t capacity) {
    search looking;
    if (!actors || !is_within(widen(center), RP_MOST_DISTANCE) || !rp_is_rotation(rotation) ||
        !open_search(world, filter, &looking))
        return 0;
    rp_body probe = {.shape = shape};
    rp_body_place(&probe, center, rotation, looking.planar);
    looking.from = probe.shape.position;
    looking.radius = length(shape.extent);
    if (looking.planar)
        rp_shape_deepen(&probe.shape);
    size_t count = 0;
    RP_FOR_EACH (world, actor, RP_READ(rp_physics, physics), RP_READ(rp_transform, local)) {
        rp_body body;
        rp_contact contacts[RP_MOST_CONTACTS];
        if (count == capacity)
            break;
        if (admit(&looking, actor, physics, local, &body) &&
            rp_shapes_collide(&looking.system->geoms, &probe.shape, &body.shape, looking.planar,
                              contacts))
            actors[count++] = actor;
    }
    return count;
}

size_t rp_physics_overlap_sphere(rp_world *world, rp_vec3 center, float radius,
                                 const rp_physics_filter *filter, rp_actor *actors,
                                 size_t capacity) {
    if (!rp_is_size((vector){radius, radius, radius}))
        return 0;
    rp_shape sphere = {.kind = RP_COLLIDER_SPHERE, .extent.x = radius};
    return overlap(world, sphere, center, (rp_quat){0, 0, 0, 1}, filter, actors, capacity);
}

size_t rp_physics_overlap_box(rp_world *world, rp_vec3 center, rp_vec3 size, rp_quat rotation,
                              const rp_physics_filter *filter, rp_actor *actors, size_t capacity) {
    if (!rp_is_size(widen(size)))
        return 0;
    rp_shape box = {.kind = RP_COLLIDER_BOX, .extent = times(widen(size), 0.5)};
    return overlap(world, box, center, rotation, filter, actors, capacity);
}
