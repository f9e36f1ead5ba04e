// Native data: built by `resume`, released by `deinit`, and never copied.
// Each buffer comes from the world's allocator, so the fixture finds a leak or a double release.
#include "support.h"

RP_COMPONENT(Sound, RP_FIELD(int32_t, pitch), RP_NATIVE(int32_t *, buffer),
             RP_FIELD(int32_t, position, .unhashed = true));

static void sound_resume(Sound *self, rp_world *world, rp_actor actor) {
    note(self->buffer ? "kept" : "built");
    if (!self->buffer) {
        self->buffer = rp_allocate(rp_world_allocator(world), sizeof *self->buffer);
        *self->buffer = self->pitch;
    }
    trace(world, actor, "sound", "resume");
}

static void sound_suspend(Sound *self) {
    self->position = *self->buffer;
}

static void sound_deinit(Sound *self, const rp_allocator *allocator) {
    note("released%d", *self->buffer);
    rp_release(allocator, self->buffer, sizeof *self->buffer);
}

static rp_status sound_awake(Sound *self UNUSED, rp_world *world, rp_actor actor,
                             const rp_scene_view *scene UNUSED) {
    return trace(world, actor, "sound", "awake");
}

static void sound_begin(Sound *self UNUSED, rp_world *world, rp_actor actor) {
    trace(world, actor, "sound", "begin");
}

RP_DEFINE_COMPONENT(Sound, .name = "sound", .defaults = {.pitch = 1}, .resume = sound_resume,
                    .suspend = sound_suspend, .deinit = sound_deinit, .awake = sound_awake,
                    .start = sound_begin, .on_enable = sound_begin);
RP_DEFINE_ACTOR(Bell, .components = RP_LIST(Sound));

// Any later `awake`, `start` or `on_enable` shows in the notes.
static rp_actor started_bell(rp_world *world) {
    rp_actor bell = rp_spawn(world, Bell);
    assert_ok(rp_world_step(world));
    watch("awake begin");
    return bell;
}

static void suspend_and_resume_keep_valid_data_and_change_no_hash(void **state) {
    rp_world *world = *state;
    rp_actor bell = started_bell(world);
    uint64_t before = rp_world_hash(world);
    assert_ok(rp_world_suspend(world));
    assert_int_equal(rp_read(world, bell, Sound)->position, 1);
    assert_ok(rp_world_resume(world));
    assert_ok(rp_world_step(world));
    assert_notes("kept");
    rp_world *unsuspended = fresh_world(world);
    started_bell(unsuspended);
    assert_int_equal(rp_world_hash(unsuspended), before);
    step_times(unsuspended, 1);
    assert_int_equal(rp_world_hash(unsuspended), rp_world_hash(world));
    rp_world_destroy(unsuspended);
}

static void an_overwrite_keeps_the_native_fields(void **state) {
    rp_world *world = *state;
    rp_actor bell = started_bell(world);
    const int32_t *buffer = rp_read(world, bell, Sound)->buffer;
    assert_ok(rp_put(world, bell, Sound, (Sound){.pitch = 2}));
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_put(world, bell, Sound, (Sound){.pitch = 3}));
    assert_ok(rp_batch_end(world));
    assert_ptr_equal(rp_read(world, bell, Sound)->buffer, buffer);
    assert_notes("");
}

static void putting_a_copy_of_an_instance_shares_no_native_data(void **state) {
    rp_world *world = *state;
    rp_actor bell = started_bell(world), copy = rp_spawn_empty(world);
    assert_ok(rp_put(world, copy, Sound, *rp_read(world, bell, Sound)));
    assert_notes("built sound.awake");
    assert_ptr_not_equal(rp_read(world, copy, Sound)->buffer, rp_read(world, bell, Sound)->buffer);
}

static void a_restore_releases_copies_and_resumes(void **state) {
    rp_world *world = *state;
    rp_actor bell = started_bell(world);
    rp_get(world, bell, Sound)->pitch = 2;
    rp_snapshot *snapshot = rp_world_snapshot(world);
    rp_get(world, bell, Sound)->pitch = 3;
    assert_ok(rp_world_restore(world, snapshot));
    rp_snapshot_release(snapshot);
    assert_ok(rp_world_step(world));
    assert_notes("released1 built");
    assert_int_equal(*rp_read(world, bell, Sound)->buffer, 2);
}

static void a_restore_leaves_an_unchanged_block_alone(void **state) {
    rp_world *world = *state;
    started_bell(world);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    assert_ok(rp_world_step(world));
    assert_ok(rp_world_restore(world, snapshot));
    rp_snapshot_release(snapshot);
    assert_notes("");
}

static void a_restore_releases_what_it_removes_and_resumes_what_it_revives(void **state) {
    rp_world *world = *state;
    rp_snapshot *without = rp_world_snapshot(world);
    rp_actor bell = started_bell(world);
    rp_snapshot *with = rp_world_snapshot(world);
    assert_ok(rp_world_restore(world, without));
    assert_notes("released1");
    assert_ok(rp_world_restore(world, with));
    assert_notes("built");
    assert_ok(rp_despawn(world, bell));
    assert_ok(rp_world_restore(world, with));
    assert_notes("released1 built");
    rp_snapshot_release(with);
    rp_snapshot_release(without);
}

static void a_fork_builds_its_own_native_data_and_hashes_the_same(void **state) {
    rp_world *world = *state;
    rp_actor bell = started_bell(world);
    rp_world *fork = rp_world_fork(world);
    assert_ptr_not_equal(rp_read(fork, bell, Sound)->buffer, rp_read(world, bell, Sound)->buffer);
    assert_int_equal(rp_world_hash(fork), rp_world_hash(world));
    step_times(fork, 1);
    rp_world_destroy(fork);
    assert_notes("built released1");
    assert_int_equal(*rp_read(world, bell, Sound)->buffer, 1);
}

static void a_failed_awake_releases_what_resume_built(void **state) {
    rp_world *world = *state;
    fail_at("sound.awake", 0);
    assert_no_actor(rp_spawn(world, Bell));
    assert_notes("built released1");
}

static void try_to_change_the_structure(rp_world *world, rp_actor actor UNUSED) {
    rp_actor spawned;
    assert_int_equal(rp_try_spawn(world, Bell, &spawned), RP_NOT_ALLOWED);
    assert_int_equal(rp_remove(world, actor, Sound), RP_NOT_ALLOWED);
    assert_int_equal(rp_despawn(world, actor), RP_NOT_ALLOWED);
}

static void resume_cannot_change_a_world_that_is_being_restored(void **state) {
    rp_world *world = *state;
    started_bell(world);
    once("sound.resume", try_to_change_the_structure);
    rp_world *fork = rp_world_fork(world);
    assert_int_equal(rp_world_hash(fork), rp_world_hash(world));
    rp_world_destroy(fork);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(suspend_and_resume_keep_valid_data_and_change_no_hash),
        WORLD_TEST(an_overwrite_keeps_the_native_fields),
        WORLD_TEST(putting_a_copy_of_an_instance_shares_no_native_data),
        WORLD_TEST(a_restore_releases_copies_and_resumes),
        WORLD_TEST(a_restore_leaves_an_unchanged_block_alone),
        WORLD_TEST(a_restore_releases_what_it_removes_and_resumes_what_it_revives),
        WORLD_TEST(a_fork_builds_its_own_native_data_and_hashes_the_same),
        WORLD_TEST(a_failed_awake_releases_what_resume_built),
        WORLD_TEST(resume_cannot_change_a_world_that_is_being_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
