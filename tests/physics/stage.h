// What the physics tests share: a world, bodies to put in it, and a log of its collisions.
#ifndef TESTS_PHYSICS_STAGE_H
#define TESTS_PHYSICS_STAGE_H

#include <reprise/reprise.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define G 9.81
#define DT (1.0 / 60)

typedef enum reaction { WATCHES, DESPAWNS, REPARENTS, LOOKS_AROUND } reaction;

// Logs its actor's collisions, and reacts to a begin.
RP_COMPONENT(Witness, RP_FIELD(int32_t, reaction), RP_FIELD(rp_actor, parent));

typedef struct sighting {
    rp_actor actor;
    rp_collision collision;
} sighting;

enum { KEPT_SIGHTINGS = 64 };

// A world's user data.
typedef struct stage {
    rp_world *world;
    uint32_t begins, ends;
    uint64_t digest; // Of every call of the hook, in order.
    sighting first[KEPT_SIGHTINGS];
} stage;

rp_game *stage_game(void);
stage *stage_create(void);
void stage_destroy(stage *on);
int stage_set_up(void **state);
int stage_tear_down(void **state);
#define STAGED(test) cmocka_unit_test_setup_teardown(test, stage_set_up, stage_tear_down)

// The defaults with this motion and shape.
rp_physics body_of(rp_motion motion, rp_collider shape);
#define BOX body_of(RP_MOTION_DYNAMIC, RP_COLLIDER_BOX)
#define BALL body_of(RP_MOTION_DYNAMIC, RP_COLLIDER_SPHERE)
#define GROUND body_of(RP_MOTION_STATIC, RP_COLLIDER_PLANE)

// A witness with this body.
rp_actor place(rp_world *world, rp_physics body, float x, float y, float z);

// A static square of two triangles that faces up, 40 across, as the data "floor".
rp_physics mesh_floor(rp_world *world);

void run(rp_world *world, int steps);

#define physics_of(world, actor) rp_get(world, actor, rp_physics)
#define settings_of(world) rp_get_resource(world, rp_physics_settings)

#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
void check_near(double value, double expected, double tolerance, const char *text, const char *file,
                int line);

#define assert_ok(world, call)                                                                     \
    do {                                                                                           \
        if (call)                                                                                  \
            fail_msg("%s", rp_world_error(world));                                                 \
    } while (0)

#endif
