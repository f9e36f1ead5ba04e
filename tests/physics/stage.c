// The world that the physics tests play in.
#include "stage.h"

static void fold(stage *on, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        on->digest = (on->digest ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
}

static void note(stage *on, rp_world *world, rp_actor actor, const rp_collision *hit) {
    const uint64_t who[] = {rp_world_tick(world)->number, rp_actor_key(actor),
                            rp_actor_key(hit->other), hit->begins, hit->trigger};
    const rp_vec3 where[] = {hit->point, hit->normal, {hit->speed, 0, 0}};
    fold(on, who, sizeof who);
    fold(on, where, sizeof where);
    if (on->begins + on->ends < KEPT_SIGHTINGS)
        on->first[on->begins + on->ends] = (sighting){actor, *hit};
    ++*(hit->begins ? &on->begins : &on->ends);
}

static void witness(Witness *self, rp_world *world, rp_actor actor, const rp_collision *hit) {
    note(rp_world_user_data(world), world, actor, hit);
    if (hit->begins && self->reaction == DESPAWNS)
        rp_despawn(world, actor);
    if (hit->begins && self->reaction == REPARENTS)
        rp_set_parent_in_place(world, actor, self->parent);
    if (hit->begins && self->reaction == LOOKS_AROUND)
        rp_physics_overlap_sphere(world, hit->point, 0.2f, &(rp_physics_filter){.ignore = actor},
                                  &self->parent, 1);
}

RP_DEFINE_COMPONENT(Witness, .name = "witness", .on_collision = witness);

rp_game *stage_game(void) {
    rp_error error;
    rp_game *game = rp_game_create(
        &(rp_game_options){.module = RP_THIS_MODULE, .offered = RP_LIST(rp_physics)}, &error);
    if (!game)
        fail_msg("%s", error.message);
    return game;
}

stage *stage_create(void) {
    stage *on = calloc(1, sizeof *on);
    rp_game *game = stage_game();
    on->world = rp_world_create(game, &(rp_world_options){.user_data = on}, NULL);
    rp_game_destroy(game);
    assert_non_null(on->world);
    return on;
}

void stage_destroy(stage *on) {
    rp_world_destroy(on->world);
    free(on);
}

int stage_set_up(void **state) {
    *state = stage_create()->world;
    return 0;
}

int stage_tear_down(void **state) {
    stage_destroy(rp_world_user_data(*state));
    return 0;
}

rp_physics body_of(rp_motion motion, rp_collider shape) {
    rp_physics body = rp_defaults(rp_physics);
    body.motion = motion;
    body.shape = shape;
    return body;
}

rp_actor place(rp_world *world, rp_physics body, float x, float y, float z) {
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(world, rp_set_position(world, actor, (rp_vec3){x, y, z}));
    assert_ok(world, rp_add(world, actor, Witness));
    assert_ok(world, rp_put(world, actor, rp_physics, body));
    return actor;
}

rp_physics mesh_floor(rp_world *world) {
    static const rp_vec3 corners[] = {{-20, 0, -20}, {-20, 0, 20}, {20, 0, 20}, {20, 0, -20}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    assert_ok(world, rp_mesh_store(world, "floor", &(rp_mesh){corners, indices, 4, 2, 0}));
    rp_physics floor = body_of(RP_MOTION_STATIC, RP_COLLIDER_MESH);
    floor.mesh.path = rp_string_intern(world, "floor");
    return floor;
}

void run(rp_world *world, int steps) {
    while (steps--)
        assert_ok(world, rp_world_step(world));
}

void check_near(double value, double expected, double tolerance, const char *text, const char *file,
                int line) {
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("%s:%d: %s is %.7g, and not within %g of %.7g", file, line, text, value, tolerance,
                 expected);
}
