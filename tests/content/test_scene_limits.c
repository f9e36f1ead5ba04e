// Large scenes, and running out of room.
#define _POSIX_C_SOURCE 200809L

#include "base/os.h"
#include "content/json/json.h"
#include "game.h"

#include <time.h>
#include <unistd.h>

typedef struct budget {
    long until_failure; // Negative for never.
    size_t held_bytes;
} budget;

static void *allocate(void *context, size_t size_bytes, size_t alignment) {
    budget *left = context;
    if (left->until_failure-- == 0)
        return NULL;
    left->held_bytes += size_bytes;
    return rp_allocate_aligned(NULL, size_bytes, alignment);
}

static void release(void *context, void *memory, size_t size_bytes) {
    ((budget *)context)->held_bytes -= size_bytes;
    rp_release(NULL, memory, size_bytes);
}

// Fails each allocation of `action` in turn, in a world that has already loaded the scene once.
static void fail_each_allocation(rp_status (*action)(rp_world *), rp_status success) {
    for (long turn = 0;; turn++) {
        budget left = {-1, 0};
        rp_world *world =
            create_world(&(rp_world_options){.allocator = {allocate, release, &left}});
        assert_int_equal(rp_scene_load(world, KEPT_SCENE, NULL), RP_OK);
        rp_get_resource(world, Round)->score = 99;
        uint64_t before = rp_world_hash(world);
        left.until_failure = turn;
        rp_status status = action(world);
        bool failed = left.until_failure < 0;
        left.until_failure = -1;
        if (status != success) {
            assert_true(failed);
            assert_int_equal(status, RP_OUT_OF_MEMORY);
            assert_int_equal(rp_world_hash(world), before);
            assert_int_equal(action(world), success);
        }
        rp_world_destroy(world);
        assert_int_equal(left.held_bytes, 0);
        if (!failed) {
            assert_true(turn > 2);
            return;
        }
    }
}

static rp_status load_again(rp_world *world) {
    return rp_scene_load(world, KEPT_SCENE, NULL);
}

static rp_status load_new_things(rp_world *world) {
    return try_load(
        world, "{'resources': {'round': {'title': 'new'}}, 'actors': [{'id': 'r', 'type': 'rock',"
               "'name': 'n', 'tags': ['t'], 'layer': 1, 'transform': {'scale': [3, 3, 3]},"
               "'components': {'kit': {'title': 'other'}}}, {'type': 'rock', 'parent': 'r'}]}");
}

static rp_status load_bad_scene(rp_world *world) {
    return try_load(world, WITH("'spon': {}, 'spon': {}"));
}

static rp_status save_file(rp_world *world) {
    (void)remove("saved.json");
    rp_status status = rp_scene_save(world, "saved.json");
    assert_int_equal(access("saved.json", F_OK) == 0, status == RP_OK);
    return status;
}

static rp_status dump_text(rp_world *world) {
    char *text;
    size_t size;
    rp_status status = rp_world_dump_text(world, &text, &size);
    assert_int_equal(text != NULL, status == RP_OK);
    rp_release(rp_world_allocator(world), text, size + 1);
    return status;
}

static void any_allocation_of_a_load_may_fail(void **state) {
    (void)state;
    fail_each_allocation(load_again, RP_OK);
    fail_each_allocation(load_new_things, RP_OK);
    fail_each_allocation(load_bad_scene, RP_BAD_INPUT);
}

static void any_allocation_of_a_save_may_fail(void **state) {
    (void)state;
    fail_each_allocation(save_file, RP_OK);
    fail_each_allocation(dump_text, RP_OK);
}

static void a_scene_that_does_not_fit_leaves_nothing(void **state) {
    (void)state;
    rp_world *world = create_world(&(rp_world_options){.max_actors = 64});
    uint64_t before = rp_world_hash(world);
    assert_int_not_equal(try_load(world, "{'actors': [{},\n{'type': 'rock'}]}"), RP_OK);
    assert_contains(rp_world_error(world), "scene:2:1: actor: ");
    assert_int_equal(rp_world_hash(world), before);
    rp_world_destroy(world);
}

static void a_file_over_the_limit_is_refused_unread(void **state) {
    FILE *file = fopen("huge.json", "w");
    assert_non_null(file);
    assert_int_equal(ftruncate(fileno(file), RP_JSON_MAX_BYTES + 1), 0);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(rp_scene_load(*state, "huge.json", NULL), RP_OVER_LIMIT);
    assert_string_equal(rp_world_error(*state), "huge.json: larger than the limit of 256 MB");
}

static void deep_nesting_is_refused(void **state) {
    static char brackets[1000000];
    memset(brackets, '[', sizeof brackets);
    assert_int_equal(rp_scene_load_text(*state, brackets, sizeof brackets, NULL), RP_OVER_LIMIT);
    assert_string_equal(rp_world_error(*state), "scene:1:129: nested more than 128 deep");
}

// One line, in which actor i has the parent and the target i + step. Returns the seconds it took.
static double load_chain(rp_world *world, const char *stem, int count, int step,
                         rp_status expected) {
    rp_buffer scene = {0};
    rp_buffer_print(NULL, &scene, "{'actors': [{'id': '%s0'}, {'id': '%s%d'},", stem, stem,
                    count + 1);
    for (int i = 1; i <= count; i++)
        rp_buffer_print(
            NULL, &scene,
            "{'id': '%s%d', 'parent': '%s%d', 'components': {'follow': {'target': '%s%d'}}},", stem,
            i, stem, i + step, stem, i + step);
    rp_buffer_print(NULL, &scene, "]}");
    clock_t start = clock();
    assert_int_equal(try_load(world, scene.bytes), expected);
    rp_buffer_release(NULL, &scene);
    if (expected == RP_OK)
        free(saved(world));
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

// Twenty times the actors would take 400 times as long if anything were quadratic.
static void assert_linear(rp_world *world, const char *stem, int step, rp_status expected) {
    rp_world *small = create_world(NULL);
    double seconds = load_chain(small, stem, 5000, step, expected);
    rp_world_destroy(small);
    assert_true(load_chain(world, stem, 100000, step, expected) < 100 * seconds);
}

static void a_long_chain_with_parents_first_takes_linear_time(void **state) {
    assert_linear(*state, "n", -1, RP_OK);
    assert_string_equal(rp_id(*state, rp_parent(*state, rp_find(*state, "n100000"))), "n99999");
}

static void a_long_chain_of_spawned_ids_with_children_first_takes_linear_time(void **state) {
    assert_linear(*state, "e_cs3x", 1, RP_OK);
    assert_int_equal(rp_world_get_stats(*state).actors, 100002);
}

static void errors_past_the_first_hundred_are_counted(void **state) {
    assert_linear(*state, "n", 200000, RP_BAD_INPUT);
    assert_contains(rp_world_error(*state), "\nscene: and 199900 more errors");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(any_allocation_of_a_load_may_fail),
        WORLD_TEST(any_allocation_of_a_save_may_fail),
        WORLD_TEST(a_scene_that_does_not_fit_leaves_nothing),
        WORLD_TEST(a_file_over_the_limit_is_refused_unread),
        WORLD_TEST(deep_nesting_is_refused),
        WORLD_TEST(a_long_chain_with_parents_first_takes_linear_time),
        WORLD_TEST(a_long_chain_of_spawned_ids_with_children_first_takes_linear_time),
        WORLD_TEST(errors_past_the_first_hundred_are_counted),
    };
    return cmocka_run_group_tests(tests, enter_temporary_folder, leave_temporary_folder);
}
