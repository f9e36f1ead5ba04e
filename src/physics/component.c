// The component "physics" and the resource "physics_settings".
#include <reprise/reprise.h>

#include "engine/describe.h"
#include "physics/system.h"

#define SIZE .unit = "m", .range = {RP_LEAST_SIZE, RP_MOST_SIZE}
#define SPEED .unit = "m/s", .range = {0, RP_MOST_SPEED}
#define DAMPING .unit = "1/s", .range = {0, RP_MOST_DAMPING}
#define EITHER_WAY(most) .range = {-(most), (most)}

// clang-format off
static RP_DESCRIBE_ENUM(rp_motion,
    {"dynamic", RP_MOTION_DYNAMIC}, {"static", RP_MOTION_STATIC},
    {"kinematic", RP_MOTION_KINEMATIC});

static RP_DESCRIBE_ENUM(rp_collider,
    {"box", RP_COLLIDER_BOX}, {"sphere", RP_COLLIDER_SPHERE}, {"capsule", RP_COLLIDER_CAPSULE},
    {"plane", RP_COLLIDER_PLANE}, {"mesh", RP_COLLIDER_MESH});

static RP_DESCRIBE_STRUCT(rp_physics_state,
    RP_MEMBER(rp_physics_state, bool, asleep),
    RP_MEMBER(rp_physics_state, uint32_t, touches),
    RP_MEMBER(rp_physics_state, float, rest_seconds),
    RP_MEMBER(rp_physics_state, rp_vec3, rest_position),
    RP_MEMBER(rp_physics_state, rp_quat, rest_rotation),
    RP_MEMBER(rp_physics_state, rp_vec3, force),
    RP_MEMBER(rp_physics_state, rp_vec3, torque),
    RP_MEMBER(rp_physics_state, rp_vec3, position),
    RP_MEMBER(rp_physics_state, rp_quat, rotation),
    RP_MEMBER(rp_physics_state, uint64_t, signature, .hidden = true));

RP_DESCRIBE_STRUCT(rp_physics,
    RP_MEMBER(rp_physics, rp_motion, motion),
    RP_MEMBER(rp_physics, rp_collider, shape),
    RP_MEMBER(rp_physics, rp_vec3, size, SIZE),
    RP_MEMBER(rp_physics, float, radius, SIZE),
    RP_MEMBER(rp_physics, float, height, SIZE),
    RP_MEMBER(rp_physics, rp_asset, mesh, .load = rp_mesh_load),
    RP_MEMBER(rp_physics, float, mass, .unit = "kg", .range = {RP_LEAST_MASS, RP_MOST_MASS}),
    RP_MEMBER(rp_physics, float, friction, .range = {0, RP_MOST_FRICTION}),
    RP_MEMBER(rp_physics, float, bounce, .range = {0, 1}),
    RP_MEMBER(rp_physics, float, damping, DAMPING),
    RP_MEMBER(rp_physics, float, angular_damping, DAMPING),
    RP_MEMBER(rp_physics, float, gravity_scale, EITHER_WAY(RP_MOST_GRAVITY_SCALE)),
    RP_MEMBER(rp_physics, uint64_t, ignored_layers),
    RP_MEMBER(rp_physics, bool, trigger),
    RP_MEMBER(rp_physics, bool, fixed_rotation),
    RP_MEMBER(rp_physics, bool, can_sleep),
    RP_MEMBER(rp_physics, rp_vec3, velocity, .unit = "m/s", EITHER_WAY(RP_MOST_SPEED)),
    RP_MEMBER(rp_physics, rp_vec3, angular_velocity, .unit = "rad/s", EITHER_WAY(RP_MOST_SPEED)),
    RP_STATE_MEMBER(rp_physics, rp_physics_state));

RP_DESCRIBE_STRUCT(rp_physics_settings,
    RP_MEMBER(rp_physics_settings, rp_vec3, gravity, .unit = "m/s^2", EITHER_WAY(RP_MOST_GRAVITY)),
    RP_MEMBER(rp_physics_settings, bool, planar),
    RP_MEMBER(rp_physics_settings, uint32_t, iterations, .range = {1, RP_MOST_ITERATIONS}),
    RP_MEMBER(rp_physics_settings, float, sleep_speed, SPEED),
    RP_MEMBER(rp_physics_settings, float, sleep_seconds, .unit = "s", .range = {0, RP_MOST_SECONDS}),
    RP_MEMBER(rp_physics_settings, float, bounce_speed, SPEED),
    RP_MEMBER(rp_physics_settings, float, max_speed, SPEED),
    RP_MEMBER(rp_physics_settings, float, jump_distance, .unit = "m", .range = {0, RP_MOST_SIZE}));
// clang-format on

rp_component rp__declared_rp_physics_settings = {
    RP_BUILT_IN(rp_physics_settings, "physics_settings"),
    .defaults = &(const rp_physics_settings){.gravity = {0, -9.81f, 0},
                                             .iterations = 32,
                                             .sleep_speed = 0.04f,
                                             .sleep_seconds = 0.5f,
                                             .bounce_speed = 1,
                                             .max_speed = 1000,
                                             .jump_distance = 2}};

// A mesh is loaded after the scene that names it, so only a step can check that.
static rp_status awake(void *self, rp_world *world, rp_actor actor, const rp_scene_view *scene) {
    rp_body body;
    (void)scene;
    const char *flaw =
        rp_body_describe(world, actor, self, rp_read(world, actor, rp_transform), false, &body);
    if (flaw)
        return rp_body_refuse(world, actor, flaw);
    if (rp_subsystem_get(world, &rp_physics_system_type))
        return RP_OK;
    rp_status status = rp_ode_load(world);
    return status ? status : RP_OUT_OF_MEMORY;
}

// It will come back as a new body, wherever it is by then.
static void leave(void *self, rp_world *world, rp_actor actor) {
    ((rp_physics *)self)->state = (rp_physics_state){0};
    rp_touches_end(world, actor);
}

rp_component rp__declared_rp_physics = {RP_BUILT_IN(rp_physics, "physics"),
                                        .defaults = &(const rp_physics){.size = {1, 1, 1},
                                                                        .radius = 0.5f,
                                                                        .height = 2,
                                                                        .mass = 1,
                                                                        .friction = 0.5f,
                                                                        .angular_damping = 0.05f,
                                                                        .gravity_scale = 1,
                                                                        .can_sleep = true},
                                        .can_disable = true,
                                        .awake = awake,
                                        .on_disable = leave,
                                        .companions = (const rp_component *const[]){
                                            RP_COMPONENT_OF(rp_physics_settings),
                                            &rp_physics_touch_type, &rp_physics_system_type, NULL}};
