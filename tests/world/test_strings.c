// Interned strings: what keeps one alive, and that the rest are reclaimed.
#include "support.h"

RP_COMPONENT(Sign, RP_FIELD(rp_string, text, .text = "blank"), RP_FIELD(rp_asset, picture),
             RP_BOUNDED(rp_string, lines, 2), RP_FIELD(rp_string, glitter, .unhashed = true));
RP_RESOURCE(Banner, RP_FIELD(rp_string, text));
RP_MARKER(Clock);
RP_MARKER(Will);

RP_DEFINE_COMPONENT(Sign);
RP_DEFINE_RESOURCE(Banner);
RP_DEFINE_COMPONENT(Clock);
RP_DEFINE_ACTOR(Post, .components = RP_LIST(Sign));
RP_DEFINE_ACTOR(Tower, .components = RP_LIST(Sign, Clock));

RP_SYSTEM(show_time, RP_WRITE(Sign, sign), RP_WITH(Clock)) {
    char text[64];
    (void)snprintf(text, sizeof text, "tick %d", (int)job->tick->number);
    sign->text = rp_job_string_intern(job, text);
    assert_string_equal(rp_job_string_text(job, sign->text), text);
    rp_queue_set_field(job, actor, Sign, picture, text);
    text[0] = '?';
}
RP_SYSTEM(pass_away, RP_WITH(Will)) {
    rp_queue_despawn(job, actor);
}
RP_DEFINE_GAME(.update = RP_LIST(show_time), .late_update = RP_LIST(pass_away));

enum { GARBAGE = 20000 };

// Makes and drops enough strings for them to be reclaimed, and checks that they were.
static void churn(rp_world *world) {
    for (int i = 0; i < GARBAGE; i++) {
        char text[32];
        (void)snprintf(text, sizeof text, "garbage %d", i);
        rp_string_intern(world, text);
        if (i % 100 == 0) {
            assert_ok(rp_world_step(world));
        }
    }
    assert_true(rp_world_get_stats(world).strings < GARBAGE / 2);
}

static const char *text_of(rp_world *world, rp_actor actor) {
    return rp_string_text(world, rp_read(world, actor, Sign)->text);
}

static void a_set_copies_the_text(void **state) {
    rp_world *world = *state;
    rp_actor post = rp_spawn(world, Post);
    char text[] = "north";
    assert_ok(rp_set_field(world, post, Sign, text, text));
    text[0] = 'f';
    assert_string_equal(text_of(world, post), "north");
    assert_true(
        rp_string_equal(rp_read(world, post, Sign)->text, rp_string_intern(world, "north")));
    assert_int_equal(rp_string_intern(world, "").hash, 0);
}

static void a_job_interns_strings_too(void **state) {
    rp_world *world = *state;
    rp_actor tower = rp_spawn(world, Tower);
    assert_ok(rp_world_step(world));
    assert_string_equal(text_of(world, tower), "tick 1");
    assert_string_equal(rp_string_text(world, rp_read(world, tower, Sign)->picture.path), "tick 1");
}

static void a_new_string_every_tick_runs_in_bounded_memory(void **state) {
    rp_world *world = *state;
    rp_actor tower = rp_spawn(world, Tower);
    step_times(world, 10000);
    size_t early_bytes = heap.live_bytes;
    step_times(world, 90000);
    assert_true(heap.live_bytes < 3 * early_bytes);
    assert_string_equal(text_of(world, tower), "tick 100000");
}

static void every_kind_of_holder_keeps_its_string(void **state) {
    rp_world *world = *state;
    rp_actor post = named(world, rp_spawn(world, Post), "name");
    assert_ok(rp_add_tag(world, post, "tag"));
    assert_ok(rp_set_active(world, post, false));
    assert_ok(rp_put(world, post, Sign,
                     (Sign){.picture = {rp_string_intern(world, "picture")},
                            .lines = {1, {rp_string_intern(world, "line")}},
                            .glitter = rp_string_intern(world, "glitter")}));
    rp_get_resource(world, Banner)->text = rp_string_intern(world, "banner");
    churn(world);
    const Sign *sign = rp_read(world, post, Sign);
    note("%s %s %s", rp_string_text(world, sign->picture.path),
         rp_string_text(world, sign->lines.items[0]), rp_string_text(world, sign->glitter));
    note("%s %s %s", rp_name(world, post), rp_tag_at(world, post, 0),
         rp_string_text(world, rp_read_resource(world, Banner)->text));
    assert_notes("picture line glitter name tag banner");
    assert_string_equal(text_of(world, rp_spawn(world, Post)), "blank");
}

static void a_snapshot_keeps_its_strings_for_any_world(void **state) {
    rp_world *world = *state;
    rp_actor post = rp_spawn(world, Post);
    assert_ok(rp_set_field(world, post, Sign, text, "remembered"));
    rp_snapshot *snapshot = rp_world_snapshot(world);
    assert_ok(rp_despawn(world, post));
    churn(world);
    rp_world *elsewhere = fresh_world(world);
    assert_ok(rp_world_restore(elsewhere, snapshot));
    assert_ok(rp_world_restore(world, snapshot));
    rp_snapshot_release(snapshot);
    churn(elsewhere);
    assert_string_equal(text_of(world, post), "remembered");
    assert_string_equal(text_of(elsewhere, post), "remembered");
    rp_world_destroy(elsewhere);
}

static void strings_stay_bounded_under_a_ring_of_snapshots(void **state) {
    rp_world *world = *state;
    enum { RING = 8 };
    rp_actor tower = rp_spawn(world, Tower);
    rp_snapshot *ring[RING] = {0};
    for (int i = 0; i < GARBAGE; i++) {
        assert_ok(rp_world_step(world));
        rp_snapshot_release(ring[i % RING]);
        ring[i % RING] = rp_world_snapshot(world);
    }
    assert_true(rp_world_get_stats(world).strings < GARBAGE / 2);
    assert_ok(rp_world_restore(world, ring[0]));
    assert_string_equal(text_of(world, tower), "tick 19993");
    for (int i = 0; i < RING; i++) {
        rp_snapshot_release(ring[i]);
    }
}

static void the_order_of_interning_reaches_no_hash(void **state) {
    rp_world *world = *state;
    rp_world *elsewhere = fresh_world(world);
    rp_string_intern(elsewhere, "unused");
    assert_ok(rp_set_field(world, rp_spawn(world, Post), Sign, text, "same"));
    assert_ok(rp_set_field(elsewhere, rp_spawn(elsewhere, Post), Sign, text, "same"));
    assert_int_equal(rp_world_hash(world), rp_world_hash(elsewhere));
    rp_world_destroy(elsewhere);
}

static rp_string loose;

static void read_the_loose_string(rp_job *job) {
    char text[32];
    (void)snprintf(text, sizeof text, "for %d", (int)job->tick->number);
    assert_string_equal(rp_job_string_text(job, loose), text);
}

static void a_string_that_nothing_holds_lasts_until_a_tick_ends(void **state) {
    static const rp_system reader = {.name = "reader", .run = read_the_loose_string};
    rp_world *world = world_running(state, (const rp_system *[]){&reader, NULL});
    for (int tick = 1; tick <= GARBAGE; tick++) {
        char text[32];
        (void)snprintf(text, sizeof text, "for %d", tick);
        loose = rp_string_intern(world, text);
        assert_ok(rp_world_step(world));
    }
    assert_true(rp_world_get_stats(world).strings < GARBAGE / 2);
}

// This runs in a tick's last commit, so its commands are pending when strings are reclaimed.
static void leave_a_post(Will *self UNUSED, rp_world *world, rp_actor actor UNUSED) {
    rp_actor post = named(world, rp_spawn(world, Post), "heir");
    assert_ok(rp_put(world, post, Sign, (Sign){.text = rp_string_intern(world, "bequest")}));
    for (int i = 0; i < GARBAGE; i++) {
        char text[32];
        (void)snprintf(text, sizeof text, "garbage %d", i);
        rp_string_intern(world, text);
    }
}

RP_DEFINE_COMPONENT(Will, .on_destroy = leave_a_post);

static void a_pending_command_keeps_its_strings(void **state) {
    rp_world *world = *state;
    assert_ok(rp_add(world, rp_spawn_empty(world), Will));
    assert_ok(rp_world_step(world));
    assert_int_equal(actor_count(world), 0);
    assert_true(rp_world_get_stats(world).strings < GARBAGE / 2);
    assert_ok(rp_world_step(world));
    assert_string_equal(text_of(world, rp_find_named(world, "heir", RP_NULL_ACTOR)), "bequest");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_set_copies_the_text),
        WORLD_TEST(a_job_interns_strings_too),
        WORLD_TEST(a_new_string_every_tick_runs_in_bounded_memory),
        WORLD_TEST(every_kind_of_holder_keeps_its_string),
        WORLD_TEST(a_snapshot_keeps_its_strings_for_any_world),
        WORLD_TEST(strings_stay_bounded_under_a_ring_of_snapshots),
        WORLD_TEST(the_order_of_interning_reaches_no_hash),
        BARE_TEST(a_string_that_nothing_holds_lasts_until_a_tick_ends),
        WORLD_TEST(a_pending_command_keeps_its_strings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
