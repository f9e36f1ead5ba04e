// Bad values are refused with the actor's id, however they arrive, and extreme ones are survived.
#include "stage.h"

#include <stdio.h>

static void assert_names(rp_world *world, const char *id, const char *word) {
    const char *error = rp_world_error(world);
    if (!strstr(error, id) || !strstr(error, word))
        fail_msg("\"%s\" does not mention %s and %s", error, id, word);
}

static rp_status load(rp_world *world, const char *fields, const char *transform) {
    char text[512];
    int size = snprintf(text, sizeof text,
                        "{\"actors\": [{\"id\": \"anvil\", \"transform\": {%s},"
                        " \"components\": {\"physics\": {%s}}}]}",
                        transform, fields);
    return rp_scene_load_text(world, text, (size_t)size, NULL);
}

static void a_scene_with_a_bad_body_is_refused_whole(void **state) {
    rp_world *world = *state;
    static const char *const cases[][3] = {{"\"mass\": 0", "", "mass"},
                                           {"\"size\": [1, 0, 1]", "", "size"},
                                           {"\"velocity\": [1e30, 0, 0]", "", "velocity"},
                                           {"\"shape\": \"plane\"", "", "dynamic"},
                                           {"", "\"scale\": [1, -1, 1]", "scale"},
                                           {"", "\"scale\": [0, 0, 0]", "scale"},
                                           {"", "\"position\": [1e30, 0, 0]", "position"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_not_equal(load(world, cases[i][0], cases[i][1]), RP_OK);
        assert_names(world, "anvil", cases[i][2]);
        assert_int_equal(rp_world_get_stats(world).actors, 0);
    }
    assert_ok(world, load(world, "\"mass\": 0.0001, \"radius\": 0.001", ""));
    run(world, 1);
}

static void a_bad_body_cannot_be_added(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    rp_physics weightless = BOX;
    weightless.mass = 0;
    assert_int_equal(rp_put(world, actor, rp_physics, weightless), RP_INVALID_ARGUMENT);
    assert_names(world, rp_id(world, actor), "mass");
    assert_false(rp_has(world, actor, rp_physics));
}

static void a_setter_refuses_what_is_no_rotation(void **state) {
    rp_world *world = *state;
    assert_ok(world, load(world, "", "\"rotation\": [0, 90, 0]"));
    rp_actor anvil = rp_find(world, "anvil");
    uint64_t hash = rp_world_hash(world);
    assert_int_equal(rp_set_rotation(world, anvil, (rp_quat){0}), RP_INVALID_ARGUMENT);
    assert_names(world, "anvil", "rotation");
    assert_int_equal(rp_set_rotation(world, anvil, (rp_quat){0, NAN, 0, 1}), RP_INVALID_ARGUMENT);
    assert_int_equal(rp_world_hash(world), hash);
}

// A world in which "anvil" has a parent, and is in the solver.
static stage *smithy(rp_actor *anvil) {
    stage *on = stage_create();
    assert_ok(on->world, load(on->world, "", ""));
    *anvil = rp_find(on->world, "anvil");
    rp_set_parent(on->world, *anvil, rp_spawn_empty(on->world));
    place(on->world, GROUND, 0, -0.49f, 0);
    run(on->world, 2);
    return on;
}

// Both in this world, and in one that loads a save of it.
static void assert_step_refuses(stage *on, const char *id, const char *word) {
    stage *copy = stage_create();
    void *bytes;
    size_t size;
    assert_ok(on->world, rp_world_save_bytes(on->world, &bytes, &size));
    if (!rp_world_load_bytes(copy->world, bytes, size, NULL)) {
        assert_int_equal(rp_world_step(copy->world), RP_FAULT);
        assert_names(copy->world, id, word);
    }
    rp_release(rp_world_allocator(on->world), bytes, size);
    rp_actor found;
    rp_physics_overlap_sphere(on->world, (rp_vec3){0}, 1, NULL, &found, 1);
    assert_int_equal(rp_world_step(on->world), RP_FAULT);
    assert_names(on->world, id, word);
    stage_destroy(copy);
    stage_destroy(on);
}

static const float bad_numbers[] = {NAN, INFINITY, -3e38f};

static void a_step_refuses_a_bad_number_in_any_field(void **state) {
    (void)state;
    const rp_type *type = RP_TYPE(rp_physics);
    rp_actor anvil;
    for (const rp_field *field = type->fields; field < type->fields + type->field_count; field++) {
        for (int i = 0; i < 3 && (field->type == RP_TYPE(float) || field->type == RP_TYPE(rp_vec3));
             i++) {
            stage *on = smithy(&anvil);
            char *value = (char *)physics_of(on->world, anvil) + field->offset;
            memcpy(value + (size_t)i * 4 % field->type->size, &bad_numbers[i], sizeof(float));
            assert_step_refuses(on, "anvil", field->name);
        }
    }
    stage *on = smithy(&anvil);
    assert_ok(on->world, rp_set_field(on->world, anvil, rp_physics, mass, 0));
    assert_step_refuses(on, "anvil", "mass");
    on = smithy(&anvil);
    physics_of(on->world, anvil)->state.force.x = NAN;
    assert_step_refuses(on, "anvil", "force");
    on = smithy(&anvil);
    physics_of(on->world, anvil)->shape = (rp_collider)77;
    assert_int_equal(rp_world_step(on->world), RP_FAULT);
    assert_names(on->world, "anvil", "shape");
    stage_destroy(on);
    on = smithy(&anvil);
    settings_of(on->world)->gravity.y = NAN;
    assert_step_refuses(on, "physics_settings", "gravity");
}

static void a_step_refuses_a_bad_transform_of_the_actor_or_its_parent(void **state) {
    (void)state;
    const rp_quat level = {0, 0, 0, 1};
    const rp_vec3 zero = {0}, one = {1, 1, 1};
    const struct {
        rp_transform pose;
        const char *word;
    } cases[] = {
        {{{NAN, 0, 0}, level, one}, "position"},     {{{0, 3e38f, 0}, level, one}, "position"},
        {{zero, {0, 0, 0, 0}, one}, "rotation"},     {{zero, {NAN, 0, 0, 1}, one}, "rotation"},
        {{zero, {3e38f, 0, 0, 1}, one}, "rotation"}, {{zero, level, {1, 0, 1}}, "scale"},
        {{zero, level, {-1, -1, 1}}, "scale"},       {{zero, level, {1, 1, INFINITY}}, "scale"},
        {{zero, level, {1e-5f, 1, 1}}, "scale"}};
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        rp_actor anvil;
        stage *on = smithy(&anvil);
        rp_put(on->world, i % 2 ? rp_parent(on->world, anvil) : anvil, rp_transform,
               cases[i / 2].pose);
        assert_step_refuses(on, "anvil", cases[i / 2].word);
    }
}

static void a_step_refuses_a_mesh_that_is_missing_or_degenerate(void **state) {
    (void)state;
    static const rp_vec3 corners[] = {{0, 0, 0}, {0.1f, 0, 0}, {0, 0, 0.1f}};
    static const uint32_t indices[] = {0, 1, 2};
    for (int way = 0; way < 3; way++) {
        stage *on = stage_create();
        rp_world *world = on->world;
        if (way == 1)
            assert_ok(world, rp_data_store(world, "hill", corners, sizeof corners));
        if (way == 2)
            assert_ok(world, rp_mesh_store(world, "hill", &(rp_mesh){corners, indices, 3, 1, 0}));
        assert_ok(world,
                  load(world, "\"motion\": \"static\", \"shape\": \"mesh\", \"mesh\": \"hill\"",
                       "\"scale\": [1, 1, 2e-6]"));
        assert_step_refuses(on, "anvil", way == 2 ? "degenerate" : "no such mesh");
    }
}

static void a_bad_force_or_query_changes_nothing(void **state) {
    rp_world *world = *state;
    assert_ok(world, load(world, "", ""));
    rp_actor anvil = rp_find(world, "anvil"), ground = place(world, GROUND, 0, 0, 0), found;
    rp_actor empty = rp_spawn_empty(world);
    const rp_vec3 one = {1, 1, 1};
    const rp_quat level = {0, 0, 0, 1};
    rp_ray_hit hit;
    uint64_t hash = rp_world_hash(world);
    for (int i = 0; i < 3; i++) {
        rp_vec3 bad = {0, bad_numbers[i], 0};
        assert_int_equal(rp_physics_apply_force(world, anvil, bad), RP_INVALID_ARGUMENT);
        assert_int_equal(rp_physics_apply_torque(world, anvil, bad), RP_INVALID_ARGUMENT);
        assert_int_equal(rp_physics_apply_impulse(world, anvil, bad), RP_INVALID_ARGUMENT);
        assert_int_equal(rp_physics_apply_impulse_at(world, anvil, one, bad), RP_INVALID_ARGUMENT);
        assert_names(world, "anvil", "impulse");
        assert_int_equal(rp_physics_raycast(world, one, bad, NULL, &hit, 1), 0);
        assert_int_equal(rp_physics_overlap_sphere(world, one, bad.y, NULL, &found, 1), 0);
        assert_int_equal(rp_physics_overlap_box(world, bad, one, level, NULL, &found, 1), 0);
    }
    assert_int_equal(rp_physics_raycast(world, one, one, NULL, &hit, 1), 0);
    assert_int_equal(rp_physics_overlap_box(world, one, one, (rp_quat){0}, NULL, &found, 1), 0);
    assert_int_equal(rp_physics_apply_force(world, ground, one), RP_INVALID_ARGUMENT);
    assert_int_equal(rp_physics_apply_force(world, empty, one), RP_NOT_PRESENT);
    assert_int_equal(rp_physics_apply_force(world, RP_NULL_ACTOR, one), RP_NOT_IN_WORLD);
    assert_int_equal(rp_world_hash(world), hash);
}

// By default, ODE aborts on the second.
static void a_ball_may_be_centred_on_a_face_or_wedged_between_triangles(void **state) {
    rp_world *world = *state;
    static const rp_vec3 corners[] = {{-9, -0.25f, -9}, {0, -0.25f, 9}, {9, -0.25f, -9},
                                      {-9, 0.25f, -9},  {9, 0.25f, -9}, {0, 0.25f, 9}};
    static const uint32_t indices[] = {0, 1, 2, 3, 4, 5};
    rp_physics vice = mesh_floor(world);
    assert_ok(world, rp_mesh_store(world, "floor", &(rp_mesh){corners, indices, 6, 2, 0}));
    place(world, vice, 0, 20, 0);
    rp_actor found, box = place(world, body_of(RP_MOTION_STATIC, RP_COLLIDER_BOX), 0, 0, 0);
    assert_int_equal(rp_physics_overlap_sphere(world, (rp_vec3){0, 20, 0}, 1, NULL, &found, 1), 1);
    for (int i = 0; i < 4 * 4 * 4 * 27; i++) {
        rp_vec3 quarters = {(float)(i & 3), (float)(i >> 2 & 3), (float)(i >> 4 & 3)};
        int spot = i >> 6, row = spot / 3 % 3, level = spot / 9;
        rp_vec3 at = {(float)(spot % 3 - 1), (float)(row - 1), (float)(level - 1)};
        rp_set_rotation_euler(world, box, rp_vec3_scale(quarters, 90));
        assert_int_equal(
            rp_physics_overlap_sphere(world, rp_vec3_scale(at, 0.5f), 0.1f, NULL, &found, 1), 1);
    }
}

static float one_of(uint64_t *dice, float a, float b, float c) {
    *dice = *dice * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (float[]){a, b, c}[(*dice >> 33) % 3];
}

static rp_vec3 three_of(uint64_t *dice, float a, float b, float c) {
    float x = one_of(dice, a, b, c), y = one_of(dice, a, b, c);
    return (rp_vec3){x, y, one_of(dice, a, b, c)};
}

static void add_extreme(rp_world *world, uint64_t *dice, rp_physics body, float origin) {
    body.size = three_of(dice, 1e-3f, 1, 1e6f);
    body.radius = one_of(dice, 1e-3f, 0.5f, 1e6f);
    body.height = one_of(dice, 1e-3f, 2, 1e6f);
    body.mass = one_of(dice, 1e-4f, 1, 1e9f);
    body.friction = one_of(dice, 0, 1, 10);
    body.bounce = one_of(dice, 0, 0.5f, 1);
    body.gravity_scale = one_of(dice, -1e3f, 1, 1e3f);
    body.fixed_rotation = one_of(dice, 0, 0, 1) > 0;
    body.velocity = three_of(dice, 0, 0, 1e6f);
    body.angular_velocity = three_of(dice, 0, 1e-30f, -1e6f);
    rp_vec3 at = three_of(dice, 0, 0, 0.5f);
    rp_actor actor = place(world, body, origin + at.x, at.y, at.z);
    rp_set_rotation_euler(world, actor, three_of(dice, 0, 90, 33));
    rp_physics_apply_force(world, actor, three_of(dice, 0, 0, 4e14f));
    rp_physics_apply_torque(world, actor, three_of(dice, 0, 0, -4e14f));
}

static void bodies_at_the_limits_in_one_place_neither_abort_nor_fault(void **state) {
    (void)state;
    const char *given = getenv("REPRISE_EXTREMES");
    const uint64_t first = 4456; // This one aborts ODE's own test of a ball against a box.
    for (uint64_t seed = first; seed < first + (given ? strtoull(given, NULL, 10) : 100); seed++) {
        uint64_t dice = seed;
        stage *on = stage_create();
        rp_world *world = on->world;
        rp_physics_settings *settings = settings_of(world);
        settings->planar = seed % 4 == 0;
        settings->gravity = three_of(&dice, 0, -10, 1e6f);
        settings->iterations = (uint32_t)one_of(&dice, 1, 32, 200);
        settings->max_speed = one_of(&dice, 0, 1, 1e6f);
        float origin = one_of(&dice, 0, 0, 1e9f);
        add_extreme(world, &dice, mesh_floor(world), origin);
        add_extreme(world, &dice, GROUND, origin);
        for (int i = 0; i < 7; i++)
            add_extreme(world, &dice,
                        body_of(i ? RP_MOTION_DYNAMIC : RP_MOTION_KINEMATIC,
                                (rp_collider)one_of(&dice, 0, 1, 2)),
                        origin);
        run(world, 5);
        stage_destroy(on);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_scene_with_a_bad_body_is_refused_whole),
        STAGED(a_bad_body_cannot_be_added),
        STAGED(a_setter_refuses_what_is_no_rotation),
        STAGED(a_step_refuses_a_bad_number_in_any_field),
        STAGED(a_step_refuses_a_bad_transform_of_the_actor_or_its_parent),
        STAGED(a_step_refuses_a_mesh_that_is_missing_or_degenerate),
        STAGED(a_bad_force_or_query_changes_nothing),
        STAGED(a_ball_may_be_centred_on_a_face_or_wedged_between_triangles),
        STAGED(bodies_at_the_limits_in_one_place_neither_abort_nor_fault)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
