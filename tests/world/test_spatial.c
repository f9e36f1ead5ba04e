// Spatial queries: what each finds, in what order, and that the index never shows.
#include "world/spatial/index.h"
#include "world/support.h"

#include <math.h>

RP_SWARM(sparks, RP_FIELD(rp_vec2, at), RP_FIELD(float, size));
RP_DEFINE_SWARM(sparks, .capacity = 1000, .position = "at", .radius_field = "size", .layer = 3);
RP_SWARM(tallies, RP_FIELD(int32_t, count));
RP_DEFINE_SWARM(tallies, .capacity = 10);

// Steps aside, grows, and then must find itself.
RP_COMPONENT(walker, RP_FIELD(bool, grows));

static void walk(walker *self, rp_world *world, rp_actor actor, const rp_tick *tick UNUSED) {
    rp_vec3 at = rp_vec3_add(rp_position(world, actor), (rp_vec3){0.25f, 0, 5});
    rp_spatial *sphere = self->grows ? rp_get(world, actor, rp_spatial) : &(rp_spatial){0};
    rp_hit hit;
    rp_set_position(world, actor, at);
    for (int i = 0; i < 2; i++) {
        sphere->radius = self->grows ? sphere->radius + 0.125f : 0;
        assert_int_equal(rp_find_nearest(world, at, 0, NULL, &hit, 1), 1);
        assert_same_actor(hit.actor, actor);
        assert_true(hit.radius == sphere->radius);
    }
}

RP_DEFINE_COMPONENT(walker, .update = walk);
RP_DEFINE_ACTOR(Ball, .components = RP_LIST(rp_spatial));
RP_DEFINE_ACTOR(Walker, .components = RP_LIST(rp_spatial, walker));

static enum { OBEY, ASK_UNDECLARED, ASK_THE_WORLD, NAME_NO_SWARM } mischief;
static rp_world *trespassed;
static size_t found_by_mischief;

RP_TICK_SYSTEM(careless, RP_READ(rp_transform)) {
    rp_hit hit;
    if (mischief == ASK_UNDECLARED)
        found_by_mischief = rp_job_find_nearest(job, (rp_vec3){0}, 9, NULL, &hit, 1);
    if (mischief == ASK_THE_WORLD)
        found_by_mischief = rp_find_nearest(trespassed, (rp_vec3){0}, 9, NULL, &hit, 1);
}

RP_SYSTEM(drift, RP_WRITE(rp_transform, transform), RP_READ_SPATIAL) {
    rp_spatial_filter filter = {.swarm = mischief ? RP_COMPONENT_OF(walker) : NULL};
    rp_hit hits[4];
    size_t count = rp_job_find_in_sphere(job, transform->position, 2, &filter, hits, 4);
    transform->position.y += (float)((actor.index + job->tick->number) % 7 * count);
}

RP_COMMAND(shove, RP_FIELD(rp_actor, target));

static rp_status shove_and_regret(const shove *order, rp_world *world, uint32_t player UNUSED) {
    rp_hit hits[2];
    rp_set_position(world, order->target, (rp_vec3){50, 0, 0});
    rp_get(world, order->target, rp_spatial)->radius = 9;
    rp_spawn_row(world, sparks, NULL, (sparks){{50, 0}, 0});
    note("%zu", rp_find_in_sphere(world, (rp_vec3){50, 0, 0}, 0, NULL, hits, 2));
    return rp_reject(world, "regret");
}

RP_DEFINE_COMMAND(shove, .run = shove_and_regret);

static rp_world *world_with_system(void **state, const rp_system *system) {
    mischief = OBEY;
    return world_running(state, (const rp_system *[]){system, NULL});
}

static int set_up(void **state) {
    set_up_bare(state);
    world_with_system(state, NULL);
    return 0;
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

static const rp_vec3 origin;
static rp_hit hits[16];

static rp_actor ball(rp_world *world, const char *name, float x, float y, float radius) {
    rp_actor actor = named(world, rp_spawn(world, Ball), name);
    assert_ok(rp_set_position(world, actor, (rp_vec3){x, y, 0}));
    assert_ok(rp_put(world, actor, rp_spatial, (rp_spatial){radius}));
    return actor;
}

static void crowd(rp_world *world, const rp_actor_type *type, int count) {
    for (int i = 0; i < count; i++) {
        rp_actor actor;
        int row = i / 100;
        assert_ok(rp_actor_spawn(world, type, &actor));
        rp_set_position(world, actor, (rp_vec3){(float)(i % 100), 0, (float)row});
    }
}

// The hits, as "name:distance".
static const char *listed(rp_world *world, size_t count) {
    for (const rp_hit *hit = hits; hit < hits + count; hit++)
        if (hit->swarm)
            note("%s[%u]:%g", hit->swarm->name, (unsigned)hit->row, hit->distance);
        else
            note("%s:%g", rp_name(world, hit->actor), hit->distance);
    return take_notes();
}

#define assert_found(count, expected) assert_string_equal(listed(world, count), expected)
#define assert_within(radius, filter, expected)                                                    \
    assert_found(rp_find_in_sphere(world, origin, radius, filter, hits, 16), expected)

static void a_sphere_finds_what_it_touches_nearest_first(void **state) {
    rp_world *world = *state;
    assert_within(9, NULL, "");
    ball(world, "touching", 3, 4, 3);
    ball(world, "clear", 0, 2.5f, 0.25f);
    ball(world, "inside", -1, 0, 0);
    rp_spawn_empty(world);
    assert_within(2, NULL, "inside:1 touching:5");
    assert_near(hits[1].position, 3, 4, 0);
    assert_true(hits[1].radius == 3);
}

static void a_box_has_round_corners_and_may_be_endless(void **state) {
    rp_world *world = *state;
    ball(world, "corner", 4, 5, 4.9f);
    ball(world, "side", 3, 0, 2);
    ball(world, "inside", 1, 1, 0);
    assert_found(rp_find_in_box(world, origin, (rp_vec3){1, 1, 0}, NULL, hits, 16),
                 "inside:0 side:2");
    assert_found(rp_find_in_box(world, (rp_vec3){2, -INFINITY, -INFINITY},
                                (rp_vec3){INFINITY, INFINITY, INFINITY}, NULL, hits, 16),
                 "corner:0 side:0");
}

static void a_segment_goes_by_first_touch(void **state) {
    rp_world *world = *state;
    rp_vec3 end = {10, 0, 0};
    ball(world, "small", 5, 0, 1);
    ball(world, "large", 8, 0, 6);
    ball(world, "beside", 3, 2, 1);
    ball(world, "behind", -2, 0, 1);
    ball(world, "beyond", 12, 0, 2);
    assert_found(rp_find_on_segment(world, origin, end, 0, NULL, hits, 16),
                 "large:2 small:4 beyond:10");
    assert_found(rp_find_on_segment(world, origin, end, 1, NULL, hits, 16),
                 "behind:0 large:1 small:3 beside:3 beyond:9");
    assert_found(rp_find_on_segment(world, end, end, 0, NULL, hits, 16), "large:0 beyond:0");
}

static void nearest_goes_by_centres(void **state) {
    rp_world *world = *state;
    ball(world, "huge", 9, 0, 100);
    ball(world, "near", 1, 0, 0);
    ball(world, "next", 0, 2, 0);
    assert_found(rp_find_nearest(world, origin, RP_ANY_DISTANCE, NULL, hits, 2), "near:1 next:2");
    assert_found(rp_find_nearest(world, origin, 2, NULL, hits, 16), "near:1 next:2");
}

static void ties_go_by_identity_and_a_small_array_keeps_the_first(void **state) {
    rp_world *world = *state;
    rp_spawn_rows(world, sparks, NULL, 2, NULL);
    ball(world, "far", 1, 0, 0);
    ball(world, "a", 0, 0, 0);
    ball(world, "b", 0, 0, 0);
    assert_within(1, NULL, "a:0 b:0 sparks[0]:0 sparks[1]:0 far:1");
    hits[3].row = 77;
    assert_found(rp_find_in_sphere(world, origin, 1, NULL, hits, 3), "a:0 b:0 sparks[0]:0");
    assert_no_actor(hits[2].actor);
    assert_int_equal(hits[3].row, 77);
    assert_found(rp_find_in_sphere(world, origin, 1, NULL, NULL, 0), "");
}

static void filters_narrow_a_query(void **state) {
    rp_world *world = *state;
    rp_actor a = ball(world, "a", 1, 0, 0), b = ball(world, "b", 2, 0, 0);
    const rp_component *swarm = RP_COMPONENT_OF(sparks);
    rp_spawn_row(world, sparks, NULL, (sparks){{3, 0}, 0});
    rp_set_layer(world, a, 63);
    rp_add_tag(world, b, "red");
    assert_within(9, &(rp_spatial_filter){.layers = UINT64_C(1) << 63 | 8}, "a:1 sparks[0]:3");
    assert_within(9, &(rp_spatial_filter){.tag = "red"}, "b:2");
    assert_within(9, &(rp_spatial_filter){.ignore = a}, "b:2 sparks[0]:3");
    assert_within(9, &(rp_spatial_filter){.actors = true}, "a:1 b:2");
    assert_within(9, &(rp_spatial_filter){.swarm = swarm}, "sparks[0]:3");
    rp_spatial_filter both = {.actors = true, .swarm = swarm, .ignore = a};
    rp_despawn(world, a);
    assert_int_equal(ball(world, "heir", 1, 0, 0).index, a.index);
    assert_within(9, &both, "heir:1 b:2 sparks[0]:3");
}

static void only_what_is_active_and_presented_is_found(void **state) {
    rp_world *world = *state;
    rp_actor parent = rp_spawn_empty(world);
    child_of(world, parent, ball(world, "child", 1, 0, 0));
    rp_spawn_rows(world, sparks, NULL, 1, NULL);
    assert_within(9, NULL, "sparks[0]:0 child:1");
    rp_set_active(world, parent, false);
    assert_within(9, NULL, "sparks[0]:0");
    rp_set_layer_presented(world, 3, false);
    assert_within(9, NULL, "");
}

static void a_child_is_found_where_its_ancestors_put_it(void **state) {
    rp_world *world = *state;
    rp_actor root = rp_spawn_empty(world);
    crowd(world, NULL, 5000);
    child_of(world, child_of(world, root, rp_spawn_empty(world)), ball(world, "child", 1, 0, 1));
    assert_within(9, NULL, "child:1");
    rp_set_scale(world, root, (rp_vec3){3, 3, 3});
    assert_within(9, NULL, "child:3");
    assert_true(hits[0].radius == 1);
    rp_set_position(world, root, (rp_vec3){2, 0, 0});
    rp_world_hash(world);
    assert_within(9, NULL, "child:5");
}

static void odd_numbers_have_defined_results(void **state) {
    rp_world *world = *state;
    rp_vec3 nowhere = {NAN, 0, 0};
    ball(world, "nan", NAN, 0, INFINITY);
    ball(world, "infinite", 0, INFINITY, INFINITY);
    ball(world, "negative", 1, 0, -5);
    ball(world, "no_radius", 2, 0, NAN);
    ball(world, "everywhere", 1e30f, 0, INFINITY);
    assert_within(2, NULL, "negative:1 no_radius:2 everywhere:inf");
    assert_within(-1, NULL, "");
    assert_within(NAN, NULL, "");
    assert_found(rp_find_nearest(world, nowhere, RP_ANY_DISTANCE, NULL, hits, 16), "");
    assert_found(rp_find_on_segment(world, origin, nowhere, 1, NULL, hits, 16), "");
    assert_found(rp_find_in_box(world, (rp_vec3){1, 0, 0}, origin, NULL, hits, 16), "");
}

static void a_write_through_a_pointer_that_is_still_held_is_seen(void **state) {
    rp_world *world = *state;
    rp_spatial *sphere = rp_get(world, ball(world, "a", 5, 0, 0), rp_spatial);
    rp_spawn_row(world, sparks, NULL, (sparks){{6, 0}, 0});
    sparks_columns spark = rp_get_columns(world, sparks);
    assert_within(1, NULL, "");
    assert_within(1, NULL, "");
    sphere->radius = 4;
    spark.at[0].x = 1;
    assert_within(1, NULL, "sparks[0]:1 a:5");
    // The last writes before the pointers expire count too.
    sphere->radius = spark.at[0].x = 3;
    step_times(world, 1);
    assert_within(1, NULL, "");
    RP_FOR_EACH (world, actor, RP_WRITE(rp_spatial, own)) {
        assert_within(1, NULL, "");
        own->radius = 4;
        assert_within(1, NULL, "a:5");
    }
}

static void a_rejected_command_leaves_nothing_to_find(void **state) {
    rp_world *world = *state;
    assert_ok(rp_issue(world, 0, shove, (shove){ball(world, "a", 1, 0, 0)}));
    step_times(world, 1);
    assert_notes("2");
    assert_within(99, NULL, "a:1");
    assert_true(hits[0].radius == 0);
}

static void a_hook_that_moves_and_asks_causes_no_rebuild(void **state) {
    rp_world *world = *state;
    crowd(world, RP_ACTOR_TYPE_OF(Ball), 5000);
    crowd(world, RP_ACTOR_TYPE_OF(Walker), 500);
    rp_find_nearest(world, origin, 1, NULL, hits, 1);
    const rp_tree *tree = &world->spatial->sources[0].tree;
    uint32_t slack = tree->slack;
    step_times(world, 1);
    // A rebuild would have given it all its slack back.
    assert_in_range(slack - tree->slack, 100, 500);
}

static void a_hooks_pointers_are_watched_only_while_it_runs(void **state) {
    rp_world *world = *state;
    crowd(world, RP_ACTOR_TYPE_OF(Walker), 500);
    RP_FOR_EACH (world, actor, RP_WRITE(walker, self))
        self->grows = true;
    step_times(world, 1);
    const rp_page *page = (rp_page *)rp_store_page(&world->store, world->game->spatial_id, 0);
    assert_int_equal(rp_bit_count(page->unindexed), 1);
    rp_find_nearest(world, origin, 1, NULL, hits, 1);
    assert_true(world->spatial->sources[0].reviewed);
}

static void a_game_that_never_asks_has_no_index_and_the_same_hash(void **state) {
    rp_world *world = *state, *blind = fresh_world(world);
    for (int i = 0; i < 200; i++) {
        rp_actor seen = rp_spawn(world, Ball), unseen = rp_spawn(blind, Ball);
        assert_int_equal(rp_find_nearest(world, origin, 0, NULL, hits, 16), i < 16 ? i + 1 : 16);
        if (i > 16 && i % 3) {
            rp_set_parent(world, seen, rp_find_next(world, RP_NULL_ACTOR));
            rp_set_parent(blind, unseen, rp_find_next(blind, RP_NULL_ACTOR));
        }
    }
    assert_int_equal(rp_world_hash(world), rp_world_hash(blind));
    assert_null(blind->spatial);
    rp_world_destroy(blind);
}

static void a_warm_loop_allocates_nothing(void **state) {
    rp_world *world = world_with_system(state, &rp__declared_drift);
    crowd(world, RP_ACTOR_TYPE_OF(Ball), 3000);
    size_t calls = 0;
    for (int i = 0; i < 20; i++) {
        calls = i == 4 ? heap.calls : calls;
        rp_snapshot *snapshot = rp_world_snapshot(world);
        step_times(world, 2);
        assert_ok(rp_world_restore(world, snapshot));
        assert_int_equal(rp_find_nearest(world, origin, RP_ANY_DISTANCE, NULL, hits, 16), 16);
        step_times(world, 1);
        rp_snapshot_release(snapshot);
    }
    assert_int_equal(heap.calls, calls);
}

static void a_step_with_no_memory_for_the_index_says_so(void **state) {
    rp_world *world = world_with_system(state, &rp__declared_drift);
    ball(world, "a", 1, 0, 0);
    heap.exhausted = true;
    assert_int_equal(rp_world_step(world), RP_OUT_OF_MEMORY);
    heap.exhausted = false;
    assert_within(9, NULL, "a:1");
}

static void a_job_that_asks_wrongly_faults(void **state UNUSED) {
    static const char *const reports[] = {NULL, "did not declare RP_READ_SPATIAL", "spatial query",
                                          "not one of this game's swarms"};
    for (unsigned i = ASK_UNDECLARED; i <= NAME_NO_SWARM; i++) {
        rp_world *world = trespassed = world_with_system(
            NULL, i == NAME_NO_SWARM ? &rp__declared_drift : &rp__declared_careless);
        ball(world, "a", 1, 0, 0);
        mischief = i;
        assert_int_equal(rp_world_step(world), RP_FAULT);
        assert_mentions(rp_world_error(world), reports[i]);
        assert_int_equal(found_by_mischief, 0);
        rp_world_destroy(world);
    }
}

static void a_mistaken_query_is_logged(void **state) {
    rp_world *world = *state;
    ball(world, "a", 1, 0, 0);
    rp_spatial_filter filter = {.actors = true, .swarm = RP_COMPONENT_OF(tallies)};
    assert_within(9, &filter, "");
    assert_mentions(logged(), "a swarm that has no .position");
    assert_int_equal(rp_find_in_sphere(world, origin, 9, NULL, NULL, 1), 0);
    assert_mentions(rp_world_error(world), "no array");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_sphere_finds_what_it_touches_nearest_first),
        TEST(a_box_has_round_corners_and_may_be_endless),
        TEST(a_segment_goes_by_first_touch),
        TEST(nearest_goes_by_centres),
        TEST(ties_go_by_identity_and_a_small_array_keeps_the_first),
        TEST(filters_narrow_a_query),
        TEST(only_what_is_active_and_presented_is_found),
        TEST(a_child_is_found_where_its_ancestors_put_it),
        TEST(odd_numbers_have_defined_results),
        TEST(a_write_through_a_pointer_that_is_still_held_is_seen),
        TEST(a_rejected_command_leaves_nothing_to_find),
        TEST(a_hook_that_moves_and_asks_causes_no_rebuild),
        TEST(a_hooks_pointers_are_watched_only_while_it_runs),
        TEST(a_game_that_never_asks_has_no_index_and_the_same_hash),
        BARE_TEST(a_warm_loop_allocates_nothing),
        BARE_TEST(a_step_with_no_memory_for_the_index_says_so),
        BARE_TEST(a_job_that_asks_wrongly_faults),
        TEST(a_mistaken_query_is_logged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
