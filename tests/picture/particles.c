// Emitters and bursts.
#include "easel.h"

RP_COMMAND(Puff, RP_FIELD(rp_actor, emitter));

static rp_status puff(const Puff *self, rp_world *world, uint32_t player UNUSED) {
    return rp_particle_emit(world, self->emitter, 3);
}

RP_DEFINE_COMMAND(Puff, .run = puff);

static rp_particle *place_emitter(const char *program) {
    put("p.json", program);
    rp_particle *emitter = place(rp_particle, 1, 0, 0);
    emitter->program = asset_of("p.json");
    return emitter;
}

static uint32_t count_after(int frames, float seconds) {
    while (frames--)
        rp_composer_advance(composer, &sight, seconds);
    return visible_count(compose());
}

static void a_program_of_version_1_is_read(void **state UNUSED) {
    char text[1024], texture[32];
    FILE *file = fopen(REPRISE_SOURCE_DIR "/tests/picture/version_1/sparks.json", "rb");
    size_t size_bytes = fread(text, 1, sizeof text, file);
    fclose(file);
    rp_particle_program program;
    assert_ok(
        rp_particle_program_parse("p", text, size_bytes, &program, texture, sizeof texture, NULL));
    assert_string_equal(texture, "assets/spark.png");
    assert_true(program.rate == 10 && program.bursts.items[0].count == 7 && program.additive);
    assert_true(program.gravity.y == -9.5f && program.colors.items[0].g == 0.5f);
    assert_true(rp_particle_program_parse("p", text, size_bytes, &program, texture, 16, NULL));
}

static void the_rate_holds_whatever_the_frames_last(void **state) {
    place_emitter(JSON({"rate" : 16, "lifetime" : 2}))->rate_scale = 0.5f;
    assert_int_equal(count_after(64, 1 / 64.0f), 8);
    assert_int_equal(count_after(1, 100), 16);
    assert_ok(rp_set_paused(*state, true));
    rp_get(*state, placed, rp_particle)->emitting = false;
    assert_int_equal(count_after(1, 1), 16);
    assert_ok(rp_set_paused(*state, false));
    assert_int_equal(count_after(1, 1), 8);
    rp_composer_reset(composer);
    assert_int_equal(count_after(0, 0), 0);
}

static void bursts_repeat_with_the_period(void **state UNUSED) {
    place_emitter(JSON({
        "period" : 1,
        "lifetime" : 9,
        "bursts" : [ {"time" : 0, "count" : 1}, {"time" : 0.5, "count" : 10} ]
    }));
    assert_int_equal(count_after(1, 0.25f), 1);
    assert_int_equal(count_after(2, 0.25f), 11);
    assert_int_equal(count_after(1, 2), 33);
}

static void a_particle_falls_and_changes_over_its_life(void **state) {
    place_emitter(JSON({
        "bursts" : [ {"count" : 1} ],
        "lifetime" : 2,
        "velocity" : [ 0, 2, 0 ],
        "gravity" : [ 0, -4, 0 ],
        "sizes" : [ 1, 3 ],
        "additive" : true,
        "colors" : [ [ 1, 1, 1, 1 ], [ 1, 1, 1, 0.5 ], [ 0, 0, 0, 0 ] ]
    }))
        ->tint.g = 0;
    assert_ok(rp_set_rotation_euler(*state, placed, (rp_vec3){0, 0, 90}));
    assert_int_equal(count_after(4, 0.25f), 1);
    const rp_batch *batch = compose()->batches;
    assert_int_equal(batch->blend, RP_BLEND_ADD);
    assert_near(batch->instances->matrix.origin, -1, -2, 0);
    assert_near(batch->instances->matrix.x, 2, 0, 0);
    assert_memory_equal(&batch->instances->color, (&(rp_color){1, 0, 1, 0.5f}), sizeof(rp_color));
    assert_int_equal(count_after(1, 1), 0);
}

static void a_cue_waits_for_its_program_and_can_be_cancelled(void **state) {
    place_emitter(JSON({"lifetime" : 5}))->emitting = false;
    assert_ok(rp_particle_emit(*state, placed, 3));
    step_times(*state, 1);
    rp_particle_burst burst = {asset_of("p.json"), 20, .tint = {1, 1, 1, 1}};
    rp_cue cue = {RP_COMPONENT_OF(rp_particle_burst), &burst, .tick = 9};
    rp_composer_cue(composer, *state, &cue);
    still_loading = true;
    assert_int_equal(count_after(1, 0.1f), 0);
    still_loading = false;
    assert_int_equal(count_after(1, 0.1f), 23);
    rp_composer_cue(composer, *state, &(rp_cue){cue.type, .tick = 9, .cancelled = true});
    assert_int_equal(count_after(0, 0), 3);
}

static uint32_t count_after_rollback(rp_world *world, const rp_snapshot *before, int bursts) {
    assert_ok(rp_world_restore(world, before));
    while (bursts--)
        assert_ok(rp_issue(world, 0, Puff, (Puff){placed}));
    step_times(world, 90);
    return count_after(1, 0.1f);
}

static void a_late_burst_shows_whole_and_once_and_can_be_cancelled(void **state) {
    place_emitter(JSON({"lifetime" : 1}))->emitting = false;
    step_times(*state, 1);
    rp_snapshot *before = rp_world_snapshot(*state);
    assert_int_equal(count_after_rollback(*state, before, 0), 0);
    assert_int_equal(count_after_rollback(*state, before, 2), 6);
    assert_int_equal(count_after_rollback(*state, before, 2), 6);
    assert_int_equal(count_after_rollback(*state, before, 1), 3);
    assert_int_equal(count_after_rollback(*state, before, 0), 0);
    rp_snapshot_release(before);
}

static void particles_scatter_the_same_way_each_time(void **state UNUSED) {
    place_emitter(JSON({"rate" : 8, "velocity_spread" : [ 2, 2, 2 ]}));
    count_after(1, 0.5f);
    rp_vec3 first = compose()->batches->instances->matrix.origin;
    assert_true(first.x != 1 && first.y != 0);
    rp_composer_reset(composer);
    count_after(1, 0.5f);
    assert_true(is_near(compose()->batches->instances->matrix.origin, first));
}

static void the_largest_program_stays_within_bounds(void **state UNUSED) {
    place_emitter(JSON({
        "rate" : 100000,
        "lifetime" : 3600,
        "period" : 1e-30,
        "additive" : true,
        "bursts" : [ {"count" : 100000} ]
    }))
        ->rate_scale = INFINITY;
    assert_int_equal(count_after(2, 1000), 65536);
    assert_int_equal(compose()->batch_count, 1);
}

static void a_broken_program_is_one_message_and_magenta_until_mended(void **state UNUSED) {
    place_emitter(JSON({"rat" : 5}));
    assert_true(count_after(3, 0.25f) > 0);
    assert_about(compose()->batches->instances->color.g, 0);
    assert_mentions(logged(), "p.json:1:2:", "\"rate\"");
    put("p.json", JSON({"rate" : 5}));
    reload();
    assert_about(compose()->batches->instances->color.g, 1);
    assert_int_equal(message_count(), 1);
}

int run_particle_tests(void) {
    const struct CMUnitTest particles[] = {
        EASEL_TEST(a_program_of_version_1_is_read),
        EASEL_TEST(the_rate_holds_whatever_the_frames_last),
        EASEL_TEST(bursts_repeat_with_the_period),
        EASEL_TEST(a_particle_falls_and_changes_over_its_life),
        EASEL_TEST(a_cue_waits_for_its_program_and_can_be_cancelled),
        EASEL_TEST(a_late_burst_shows_whole_and_once_and_can_be_cancelled),
        EASEL_TEST(particles_scatter_the_same_way_each_time),
        EASEL_TEST(the_largest_program_stays_within_bounds),
        EASEL_TEST(a_broken_program_is_one_message_and_magenta_until_mended),
    };
    return cmocka_run_group_tests(particles, NULL, NULL);
}
