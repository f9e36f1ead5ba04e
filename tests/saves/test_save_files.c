// Saves that are sound: round trips, the kept files, and running out of memory.
#include "support.h"

#include "base/os.h"

#define KEPT(name) REPRISE_SOURCE_DIR "/tests/saves/" name

static const rp_load_options lossless = {.refuse_losses = true};

static void assert_same_future(rp_world *a, rp_world *b) {
    for (int tick = 0; tick < 12; tick++) {
        assert_int_equal(rp_world_hash(a), rp_world_hash(b));
        step_times(a, 1);
        step_times(b, 1);
    }
}

static void a_loaded_file_goes_on_as_the_saved_world_does(void **state) {
    fixture *f = *state;
    assert_ok(rp_world_save(f->source, "a.save"));
    assert_ok(rp_world_load(f->target, "a.save", &lossless));
    assert_same_future(f->source, f->target);
    assert_int_equal(count_files(), 1);
}

static void a_loaded_world_saves_to_the_same_bytes(void **state) {
    fixture *f = *state;
    rp_buffer file = {0};
    assert_ok(rp_world_load_bytes(f->target, f->whole.bytes, f->whole.size, NULL));
    assert_ok(rp_world_save(f->target, "a.save"));
    assert_ok(rp_os_read_file(NULL, "a.save", 1 << 20, &file, NULL));
    assert_int_equal(file.size, f->whole.size);
    assert_memory_equal(file.bytes, f->whole.bytes, file.size);
    rp_buffer_release(NULL, &file);
}

static void a_world_larger_than_the_window_survives(void **state) {
    fixture *f = *state;
    assert_ok(rp_spawn_many(f->source, Ship, 40000, NULL));
    assert_ok(rp_world_save(f->source, "a.save"));
    assert_ok(rp_world_load(f->target, "a.save", NULL));
    assert_int_equal(rp_world_hash(f->target), rp_world_hash(f->source));
}

static void assert_is_the_ship(rp_world *world, rp_actor root) {
    assert_string_equal(rp_id(world, root), "ship");
    assert_string_equal(rp_id(world, rp_require(world, root, Cargo)->buyer.value), "quay");
    assert_string_equal(rp_id(world, rp_read_resource(world, Harbour)->flagship), "ship");
    assert_int_equal(rp_require(world, rp_first_child(world, root), Sailor)->state.watches, 1006);
}

static void a_part_file_is_added_to_another_world(void **state) {
    fixture *f = *state;
    rp_part part = harbour_part(f->source);
    rp_actor root;
    assert_ok(rp_part_save(f->source, &part, "a.part"));
    assert_ok(rp_part_load(f->target, "a.part", &lossless, &root));
    assert_is_the_ship(f->target, root);
}

// A part's possessions and delayed messages wait in the queue until the next step.
static void a_world_that_has_just_taken_a_part_can_be_saved(void **state) {
    fixture *f = *state;
    assert_ok(rp_part_load_bytes(f->target, f->part.bytes, f->part.size, NULL, NULL));
    assert_ok(rp_world_save(f->target, "a.save"));
    assert_ok(rp_world_load(f->source, "a.save", &lossless));
    assert_same_future(f->source, f->target);
}

// Neither these files nor their hashes may ever change.
static void the_kept_save_of_version_1_loads(void **state) {
    fixture *f = *state;
    assert_ok(rp_world_load(f->target, KEPT("version_1.save"), &lossless));
    assert_int_equal(rp_world_hash(f->target), UINT64_C(0x70b1be44a4eb2fb7));
    assert_same_future(f->source, f->target);
    assert_int_equal(rp_world_hash(f->target), UINT64_C(0xbe873e3fae972b59));
}

static void the_kept_part_of_version_1_loads(void **state) {
    fixture *f = *state;
    rp_actor root;
    assert_ok(rp_part_load(f->target, KEPT("version_1.part"), &lossless, &root));
    assert_is_the_ship(f->target, root);
    step_times(f->target, 12);
    assert_int_equal(rp_world_hash(f->target), UINT64_C(0x9efac942b33b3f67));
}

static void the_kept_save_of_version_2_loads(void **state) {
    fixture *f = *state;
    harbour_add_scenes(f->source);
    assert_ok(rp_world_load(f->target, KEPT("version_2.save"), &lossless));
    assert_false(rp_scene_presented(f->target, "fleet"));
    assert_same_future(f->source, f->target);
    assert_string_equal(rp_scene_of(f->target, rp_find(f->target, "3/ship")), "harbour");
    assert_ok(rp_scene_open(f->target, "harbour", "late"));
    assert_string_equal(rp_id(f->target, rp_parent(f->target, rp_find(f->target, "4/mate"))),
                        "4/ship");
    assert_int_equal(rp_world_hash(f->target), UINT64_C(0x532aab2a0be6ad0b));
}

static void the_kept_part_of_version_2_loads(void **state) {
    fixture *f = *state;
    assert_ok(rp_part_load(f->target, KEPT("version_2.part"), &lossless, NULL));
    assert_string_equal(rp_scene_of(f->target, rp_find(f->target, "2/ship")), "fleet");
    assert_string_equal(rp_scene_of(f->target, rp_find(f->target, "2/quay")), "fleet");
    step_times(f->target, 12);
    assert_int_equal(rp_world_hash(f->target), UINT64_C(0xacbd87afa5f43cde));
}

static void a_part_has_a_root_or_a_scene(void **state) {
    rp_world *world = ((fixture *)*state)->source;
    rp_part part = {.root = rp_find(world, "ship"), .scene = "fleet"};
    assert_failure(world, rp_part_save(world, &part, "a.part"), RP_INVALID_ARGUMENT, "both");
}

static void null_arguments_are_refused(void **state) {
    rp_world *world = ((fixture *)*state)->source;
    void *bytes = &bytes;
    size_t size = 1;
    rp_actor root = {1, 1};
    assert_failure(world, rp_world_save(world, NULL), RP_INVALID_ARGUMENT, "path");
    assert_failure(world, rp_part_load(world, NULL, NULL, &root), RP_INVALID_ARGUMENT, "path");
    assert_failure(world, rp_part_save(world, NULL, "a"), RP_INVALID_ARGUMENT, "part");
    assert_failure(world, rp_world_save_bytes(world, NULL, &size), RP_INVALID_ARGUMENT, "bytes");
    assert_failure(world, rp_world_load_bytes(world, NULL, 1, NULL), RP_INVALID_ARGUMENT, "bytes");
    assert_failure(world, rp_part_save_bytes(world, NULL, &bytes, &size), RP_INVALID_ARGUMENT,
                   "part");
    assert_true(!bytes && !size && rp_actor_is_null(root) && !count_files());
}

static rp_status save_whole(rp_world *world) {
    void *bytes;
    size_t size;
    rp_status status = rp_world_save_bytes(world, &bytes, &size);
    assert_int_equal(!bytes, status != RP_OK);
    rp_release(rp_world_allocator(world), bytes, size);
    return status;
}

static rp_status save_part(rp_world *world) {
    rp_part part = harbour_part(world);
    return rp_part_save(world, &part, "a.part");
}

static rp_status load_whole(rp_world *world) {
    return rp_world_load(world, KEPT("version_1.save"), NULL);
}

static rp_status load_part(rp_world *world) {
    return rp_part_load(world, KEPT("version_1.part"), NULL, NULL);
}

// Each attempt has a new world, since one that has tried before keeps memory and allocates less.
static void fail_each_allocation(fixture *f, rp_status (*attempt)(rp_world *world)) {
    size_t failures = 0;
    for (size_t nth = 1; nth == 1 || f->heap.refused; nth++) {
        rp_world *world =
            harbour_create(&(rp_world_options){.allocator = meter_allocator(&f->heap)});
        harbour_fill(world);
        step_times(world, 1);
        uint64_t before = rp_world_hash(world);
        int files = count_files();
        f->heap.refused = false;
        f->heap.countdown = nth;
        rp_status status = attempt(world);
        f->heap.countdown = 0;
        if (status) {
            assert_failure(world, status, RP_OUT_OF_MEMORY, "memory");
            assert_int_equal(rp_world_hash(world), before);
            assert_int_equal(count_files(), files);
            assert_ok(attempt(world));
            failures++;
        }
        step_times(world, 1);
        rp_world_destroy(world);
    }
    assert_true(failures > 5);
}

static void a_save_survives_each_failed_allocation(void **state) {
    fail_each_allocation(*state, save_whole);
    fail_each_allocation(*state, save_part);
}

static void a_load_survives_each_failed_allocation(void **state) {
    fail_each_allocation(*state, load_whole);
}

static void a_load_of_a_part_survives_each_failed_allocation(void **state) {
    fail_each_allocation(*state, load_part);
}

static void a_dump_shows_the_live_rows_of_swarms(void **state) {
    rp_world *world = ((fixture *)*state)->source;
    char *text;
    size_t size;
    assert_ok(rp_world_dump_text(world, &text, &size));
    assert_non_null(strstr(text, "\"swarms\": {\n    \"gull\": {\n      \"0\": {"));
    assert_non_null(
        strstr(text, "\"3\": {\n        \"place\": [3.75, 1],\n        \"cry\": \"kee"));
    assert_null(strstr(text, "\"1\": {"));
    rp_release(rp_world_allocator(world), text, size + 1);
    assert_ok(rp_scene_save_text(world, &text, &size));
    assert_null(strstr(text, "swarms"));
    rp_release(rp_world_allocator(world), text, size + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SAVE_TEST(a_loaded_file_goes_on_as_the_saved_world_does),
        SAVE_TEST(a_loaded_world_saves_to_the_same_bytes),
        SAVE_TEST(a_world_larger_than_the_window_survives),
        SAVE_TEST(a_part_file_is_added_to_another_world),
        SAVE_TEST(a_world_that_has_just_taken_a_part_can_be_saved),
        SAVE_TEST(the_kept_save_of_version_1_loads),
        SAVE_TEST(the_kept_part_of_version_1_loads),
        SAVE_TEST(the_kept_save_of_version_2_loads),
        SAVE_TEST(the_kept_part_of_version_2_loads),
        SAVE_TEST(a_part_has_a_root_or_a_scene),
        SAVE_TEST(null_arguments_are_refused),
        SAVE_TEST(a_save_survives_each_failed_allocation),
        SAVE_TEST(a_load_survives_each_failed_allocation),
        SAVE_TEST(a_load_of_a_part_survives_each_failed_allocation),
        SAVE_TEST(a_dump_shows_the_live_rows_of_swarms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
