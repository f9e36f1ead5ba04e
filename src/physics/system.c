// The subsystem "physics_system": its life, and its verbs for scripts.
#include "physics/system.h"

#include "engine/describe.h"
#include "physics/meshes.h"

#include <reprise/actor.h>

static rp_status init(void *self, rp_world *world) {
    rp_physics_system *system = self;
    rp_status status = rp_ode_load(world);
    if (status)
        return status;
    system->world = world;
    system->allocator = rp_world_allocator(world);
    rp_geoms_create(&system->geoms);
    rp_solver_create(system);
    return RP_OK;
}

static void release(void *self, rp_world *world) {
    rp_physics_system *system = self;
    const rp_allocator *allocator = rp_world_allocator(world);
    rp_solver_destroy(system);
    rp_geoms_destroy(&system->geoms);
    while (system->meshes)
        rp_meshes_sweep(&system->meshes, allocator);
    rp_list_release(allocator, system->solver_bodies);
    rp_list_release(allocator, system->touch_index.keys);
    rp_list_release(allocator, system->bodies);
    rp_list_release(allocator, system->bounds);
    rp_list_release(allocator, system->spans);
    rp_list_release(allocator, system->keys);
    rp_list_release(allocator, system->old_touches);
    rp_list_release(allocator, system->stale_rows);
    rp_list_release(allocator, system->pairs);
    rp_list_release(allocator, system->contacts);
    rp_list_release(allocator, system->news);
}

typedef struct push {
    rp_actor actor;
    rp_vec3 force;
} push;

typedef struct twist {
    rp_actor actor;
    rp_vec3 torque;
} twist;

typedef struct kick {
    rp_actor actor;
    rp_vec3 impulse;
} kick;

typedef struct kick_at {
    rp_actor actor;
    rp_vec3 impulse, point;
} kick_at;

// A script lists the layers, as it does for `Spatial`.
typedef struct layer_list {
    uint32_t count;
    int32_t items[RP_LAYER_COUNT];
} layer_list;

typedef struct filter {
    struct {
        bool has_value;
        layer_list value;
    } layers;
    rp_actor ignore;
    bool triggers;
} filter;

typedef struct ray {
    rp_vec3 from, to;
    filter filter;
} ray;

typedef struct sphere {
    rp_vec3 center;
    float radius;
    filter filter;
} sphere;

typedef struct box {
    rp_vec3 center, size;
    rp_quat rotation;
    filter filter;
} box;

typedef struct overlaps {
    struct {
        uint32_t count;
        rp_actor items[256];
    } actors;
} overlaps;

static const rp_type layer_list_type = {.kind = RP_KIND_LIST,
                                        .name = "list of int32_t",
                                        .size = sizeof(layer_list),
                                        .element = RP_TYPE(int32_t),
                                        .element_offset = offsetof(layer_list, items),
                                        .capacity = RP_LAYER_COUNT};

static const rp_type layers_type = {.kind = RP_KIND_OPTIONAL,
                                    .name = "optional list of int32_t",
                                    .size = sizeof(((filter *)0)->layers),
                                    .element = &layer_list_type,
                                    .element_offset =
                                        offsetof(filter, layers.value) - offsetof(filter, layers),
                                    .capacity = 1};

// clang-format off
static RP_DESCRIBE_STRUCT(filter,
    {.name = "layers", .type = &layers_type, .offset = offsetof(filter, layers)},
    RP_MEMBER(filter, rp_actor, ignore),
    RP_MEMBER(filter, bool, triggers));

static RP_DESCRIBE_STRUCT(rp_ray_hit,
    RP_MEMBER(rp_ray_hit, rp_actor, actor),
    RP_MEMBER(rp_ray_hit, rp_vec3, point),
    RP_MEMBER(rp_ray_hit, rp_vec3, normal),
    RP_MEMBER(rp_ray_hit, float, distance));

static RP_DESCRIBE_STRUCT(push,
    RP_MEMBER(push, rp_actor, actor),
    RP_MEMBER(push, rp_vec3, force));

static RP_DESCRIBE_STRUCT(twist,
    RP_MEMBER(twist, rp_actor, actor),
    RP_MEMBER(twist, rp_vec3, torque));

static RP_DESCRIBE_STRUCT(kick,
    RP_MEMBER(kick, rp_actor, actor),
    RP_MEMBER(kick, rp_vec3, impulse));

static RP_DESCRIBE_STRUCT(kick_at,
    RP_MEMBER(kick_at, rp_actor, actor),
    RP_MEMBER(kick_at, rp_vec3, impulse),
    RP_MEMBER(kick_at, rp_vec3, point));

static RP_DESCRIBE_STRUCT(ray,
    RP_MEMBER(ray, rp_vec3, from),
    RP_MEMBER(ray, rp_vec3, to),
    RP_MEMBER(ray, filter, filter));

static RP_DESCRIBE_STRUCT(sphere,
    RP_MEMBER(sphere, rp_vec3, center),
    RP_MEMBER(sphere, float, radius),
    RP_MEMBER(sphere, filter, filter));

static RP_DESCRIBE_STRUCT(box,
    RP_MEMBER(box, rp_vec3, center),
    RP_MEMBER(box, rp_vec3, size),
    RP_MEMBER(box, rp_quat, rotation),
    RP_MEMBER(box, filter, filter));

static RP_DESCRIBE_STRUCT(overlaps, RP_LIST_MEMBER(overlaps, rp_actor, actors));
// clang-format on

static rp_status apply_force(void *self, rp_world *world, const void *arguments, void *results) {
    const push *given = arguments;
    (void)self, (void)results;
    return rp_physics_apply_force(world, given->actor, given->force);
}

static rp_status apply_torque(void *self, rp_world *world, const void *arguments, void *results) {
    const twist *given = arguments;
    (void)self, (void)results;
    return rp_physics_apply_torque(world, given->actor, given->torque);
}

static rp_status apply_impulse(void *self, rp_world *world, const void *arguments, void *results) {
    const kick *given = arguments;
    (void)self, (void)results;
    return rp_physics_apply_impulse(world, given->actor, given->impulse);
}

static rp_status apply_impulse_at(void *self, rp_world *world, const void *arguments,
                                  void *results) {
    const kick_at *given = arguments;
    (void)self, (void)results;
    return rp_physics_apply_impulse_at(world, given->actor, given->impulse, given->point);
}

static rp_status read_filter(rp_world *world, const filter *given, rp_physics_filter *made) {
    const layer_list *layers = &given->layers.value;
    *made = (rp_physics_filter){.ignore = given->ignore, .triggers = given->triggers};
    for (uint32_t i = 0; given->layers.has_value && i < layers->count; i++) {
        if (layers->items[i] < 0 || layers->items[i] >= RP_LAYER_COUNT)
            return rp_world_fail(world, RP_INVALID_ARGUMENT,
                                 "filter.layers[%u] needs an integer from 0 to %d, not %d",
                                 (unsigned)i + 1, RP_LAYER_COUNT - 1, (int)layers->items[i]);
        made->layers |= UINT64_C(1) << layers->items[i];
    }
    return RP_OK;
}

// To a query, no layers would mean all of them.
static bool admits_none(const filter *given) {
    return given->layers.has_value && !given->layers.value.count;
}

static rp_status raycast(void *self, rp_world *world, const void *arguments, void *results) {
    const ray *given = arguments;
    rp_physics_filter admitted;
    (void)self;
    rp_status status = read_filter(world, &given->filter, &admitted);
    if (status || admits_none(&given->filter))
        return status;
    rp_physics_raycast(world, given->from, given->to, &admitted, results, 1);
    return RP_OK;
}

static rp_status overlap_sphere(void *self, rp_world *world, const void *arguments, void *results) {
    const sphere *given = arguments;
    overlaps *found = results;
    rp_physics_filter admitted;
    (void)self;
    rp_status status = read_filter(world, &given->filter, &admitted);
    if (status || admits_none(&given->filter))
        return status;
    found->actors.count =
        (uint32_t)rp_physics_overlap_sphere(world, given->center, given->radius, &admitted,
                                            found->actors.items, RP_COUNT_OF(found->actors.items));
    return RP_OK;
}

static rp_status overlap_box(void *self, rp_world *world, const void *arguments, void *results) {
    const box *given = arguments;
    overlaps *found = results;
    rp_physics_filter admitted;
    (void)self;
    rp_status status = read_filter(world, &given->filter, &admitted);
    if (status || admits_none(&given->filter))
        return status;
    found->actors.count = (uint32_t)rp_physics_overlap_box(
        world, given->center, given->size, given->rotation, &admitted, found->actors.items,
        RP_COUNT_OF(found->actors.items));
    return RP_OK;
}

static const rp_verb verbs[] = {
    {"apply_force", RP_TYPE(push), .call = apply_force},
    {"apply_torque", RP_TYPE(twist), .call = apply_torque},
    {"apply_impulse", RP_TYPE(kick), .call = apply_impulse},
    {"apply_impulse_at", RP_TYPE(kick_at), .call = apply_impulse_at},
    {"raycast", RP_TYPE(ray), RP_TYPE(rp_ray_hit), .call = raycast},
    {"overlap_sphere", RP_TYPE(sphere), RP_TYPE(overlaps), .call = overlap_sphere},
    {"overlap_box", RP_TYPE(box), RP_TYPE(overlaps), overlap_box, &(const box){.rotation.w = 1}},
    {0}};

const rp_component rp_physics_system_type = {
    .name = "physics_system",
    .storage = RP_STORAGE_SUBSYSTEM,
    .built_in = true,
    .file = "the engine",
    .subsystem = &(const rp_subsystem_rules){.size_bytes = sizeof(rp_physics_system),
                                             .lazy = true,
                                             .init = init,
                                             .fixed_update = rp_physics_step,
                                             .release = release,
                                             .verbs = verbs}};
