// Documents, definitions and instantiation.
#include "cast.h"

RP_COMPONENT(Label, RP_FIELD(rp_string, text));
RP_DEFINE_COMPONENT(Label, .name = "label");

// A robot called "body", with a child "arm". Each aims at the other.
static rp_world *robot_document(rp_world *world, int32_t armor) {
    rp_world *document = rp_document_create(world);
    assert_non_null(document);
    rp_actor arm = named(document, rp_spawn(document, Dummy), "arm");
    rp_actor body = named(document, rp_spawn(document, Robot), "body");
    child_of(document, body, arm);
    assert_ok(rp_put(document, body, Armor, (Armor){armor, arm}));
    assert_ok(rp_put(document, arm, Armor, (Armor){1, body}));
    assert_ok(rp_put(document, arm, Label, (Label){rp_string_intern(document, "left")}));
    return document;
}

static void define(rp_world *world, const char *name, rp_world *document) {
    assert_ok(rp_define(world, name, document));
    rp_world_destroy(document);
}

static rp_world *with_robot(rp_world *world) {
    define(world, "robot", robot_document(world, 7));
    return world;
}

static rp_actor instance(rp_world *world, const char *name) {
    rp_actor root;
    assert_ok(rp_instantiate(world, name, &root));
    return root;
}

static void assert_robot(rp_world *world, rp_actor body, int32_t armor) {
    rp_actor arm = rp_first_child(world, body);
    assert_true(rp_has(world, body, Brain) && rp_has(world, arm, Label));
    assert_int_equal(rp_read(world, body, Armor)->value, armor);
    assert_same_actor(rp_read(world, body, Armor)->target, arm);
    assert_same_actor(rp_read(world, arm, Armor)->target, body);
    assert_string_equal(rp_string_text(world, rp_read(world, arm, Label)->text), "left");
}

static void nothing_runs_in_a_document(void **state) {
    watch("awake start on_enable on_disable on_destroy update on_changed");
    rp_world *document = robot_document(*state, 7);
    assert_int_not_equal(rp_world_step(document), RP_OK);
    assert_int_equal(actor_count(document), 2);
    define(*state, "robot", document);
    assert_notes("");
    assert_int_equal(actor_count(*state), 0);
}

static void an_id_is_unique_in_its_document(void **state) {
    rp_world *document = rp_document_create(*state);
    rp_actor first = rp_spawn_empty(document), second = rp_spawn_empty(document);
    assert_ok(rp_document_set_id(document, first, "door"));
    assert_int_equal(rp_document_set_id(document, second, "door"), RP_ALREADY_PRESENT);
    assert_ok(rp_document_set_id(document, first, "gate"));
    assert_ok(rp_document_set_id(document, second, "door"));
    assert_same_actor(rp_find(document, "door"), second);
    assert_same_actor(rp_find(document, "gate"), first);
    rp_world_destroy(document);
}

static void references_stay_inside_each_copy(void **state) {
    rp_world *world = with_robot(*state);
    step_times(world, 2);
    rp_actor first = instance(world, "robot"), second = instance(world, "robot");
    assert_robot(world, first, 7);
    assert_robot(world, second, 7);
    assert_int_equal(actor_count(world), 4);
    assert_mentions(rp_id(world, second), "e_cs");
    assert_same_actor(rp_find(world, rp_id(world, second)), second);
}

static void a_copy_has_all_that_was_authored(void **state) {
    rp_world *world = *state, *document = rp_document_create(world);
    rp_actor root = rp_spawn(document, Robot);
    rp_actor late = named(document, rp_spawn(document, Guard), "late");
    rp_actor early = child_of(document, root, named(document, rp_spawn_empty(document), "early"));
    child_of(document, root, late);
    assert_ok(rp_remove(document, root, Brain));
    assert_ok(rp_add(document, root, Mark));
    assert_ok(rp_add(document, root, Lamp));
    assert_ok(rp_set_enabled(document, root, Lamp, false));
    assert_ok(rp_add_tag(document, root, "boss"));
    assert_ok(rp_set_layer(document, early, 5));
    assert_ok(rp_set_active(document, late, false));
    assert_ok(rp_set_position(document, root, (rp_vec3){1, 0, 0}));
    assert_ok(rp_set_position(document, early, (rp_vec3){0, 2, 0}));
    define(world, "boss", document);

    root = instance(world, "boss");
    early = rp_first_child(world, root);
    late = rp_next_sibling(world, early);
    assert_ptr_equal(rp_type_of(world, root), RP_ACTOR_TYPE_OF(Robot));
    assert_true(rp_has(world, root, Mark) && !rp_has(world, root, Brain));
    assert_true(rp_has(world, root, Lamp) && !rp_enabled(world, root, Lamp));
    assert_true(rp_has_tag(world, root, "boss"));
    assert_string_equal(rp_name(world, early), "early");
    assert_int_equal(rp_layer(world, early), 5);
    assert_near(rp_global_position(world, early), 1, 2, 0);
    assert_false(rp_active(world, late));
    assert_int_equal(rp_read(world, late, Armor)->value, 99);
}

static void see_a_whole_robot(rp_world *world, rp_actor body) {
    assert_robot(world, body, 7);
}

static void a_copy_is_whole_before_any_awake(void **state) {
    rp_world *world = with_robot(*state);
    once("body:brain.awake", see_a_whole_robot);
    watch("awake start on_enable on_changed");
    instance(world, "robot");
    step_times(world, 1);
    const char *notes = take_notes(), *start = strstr(notes, ".start");
    assert_mentions(notes, "arm:armor.awake", "arm:armor.start", "arm:armor.on_enable");
    assert_null(strstr(start, ".awake"));
    assert_null(strstr(strstr(start, ".on_enable"), ".start"));
    assert_null(strstr(notes, ".on_changed"));
}

static void a_definition_is_a_copy_that_can_be_replaced_or_removed(void **state) {
    rp_world *world = *state, *document = robot_document(world, 7);
    assert_ok(rp_define(world, "robot", document));
    rp_get(document, rp_find_named(document, "body", RP_NULL_ACTOR), Armor)->value = 8;
    rp_actor old = instance(world, "robot");
    define(world, "robot", document);
    assert_robot(world, instance(world, "robot"), 8);
    assert_string_equal(rp_definition_at(world, 0), "robot");
    assert_null(rp_definition_at(world, 1));

    assert_ok(rp_define(world, "robot", NULL));
    assert_false(rp_defined(world, "robot"));
    assert_null(rp_definition_at(world, 0));
    assert_int_not_equal(rp_instantiate(world, "robot", NULL), RP_OK);
    assert_robot(world, old, 7);
}

static void a_definition_can_be_opened_as_a_document(void **state) {
    rp_world *world = with_robot(*state), *document = rp_document_of(world, "robot");
    rp_actor body = rp_find_named(document, "body", RP_NULL_ACTOR);
    assert_robot(document, body, 7);
    rp_get(document, body, Armor)->value = 9;
    define(world, "heavy", document);
    assert_robot(world, instance(world, "heavy"), 9);
    assert_robot(world, instance(world, "robot"), 7);
    assert_null(rp_document_of(world, "nothing"));
    assert_mentions(rp_world_error(world), "nothing");
}

static void only_a_definition_with_one_root_is_instantiated(void **state) {
    rp_world *world = with_robot(*state), *document = robot_document(world, 7);
    rp_spawn_empty(document);
    define(world, "pair", document);
    define(world, "void", rp_document_create(world));
    rp_actor other = rp_spawn_empty(world);
    uint64_t hash = rp_world_hash(world);
    for (const char *const *name = (const char *[]){"pair", "void", "robto", NULL}; *name; name++) {
        rp_actor root = other;
        assert_int_not_equal(rp_instantiate(world, *name, &root), RP_OK);
        assert_mentions(rp_world_error(world), *name);
        assert_no_actor(root);
    }
    assert_int_not_equal(rp_instantiate(world, NULL, NULL), RP_OK);
    assert_int_equal(rp_world_hash(world), hash);
}

static void definitions_are_state(void **state) {
    rp_world *world = with_robot(*state);
    uint64_t hash = rp_world_hash(world);
    rp_snapshot *before = rp_world_snapshot(world);
    instance(world, "robot");
    define(world, "robot", robot_document(world, 8));
    instance(world, "robot");
    assert_ok(rp_world_restore(world, before));
    assert_int_equal(rp_world_hash(world), hash);
    assert_robot(world, instance(world, "robot"), 7);

    assert_ok(rp_world_restore(world, before));
    define(world, "robot", robot_document(world, 8));
    assert_int_not_equal(rp_world_hash(world), hash);
    rp_world *other = fresh_world(world);
    assert_ok(rp_world_restore(other, before));
    step_times(other, 3);
    assert_robot(other, instance(other, "robot"), 7);
    rp_world_destroy(other);
    rp_snapshot_release(before);
}

static void instantiate_and_adjust(rp_world *world, rp_actor maker) {
    rp_actor root = instance(world, "robot");
    assert_false(rp_alive(world, root));
    assert_ok(rp_put(world, root, Brain, (Brain){50}));
    assert_ok(rp_set_parent(world, root, maker));
    // What was queued is a copy of the definition as it was.
    define(world, "robot", robot_document(world, 8));
}

static void see_the_adjustment(rp_world *world, rp_actor body) {
    assert_robot(world, body, 7);
    assert_int_equal(rp_read(world, body, Brain)->value, 50);
}

static void a_hook_queues_a_copy_and_adjusts_it_before_awake(void **state) {
    rp_world *world = with_robot(*state);
    rp_actor maker = rp_spawn(world, Reactor);
    once("core.update", instantiate_and_adjust);
    once("body:brain.awake", see_the_adjustment);
    step_times(world, 1);
    assert_robot(world, rp_first_child(world, maker), 7);
    assert_robot(world, instance(world, "robot"), 8);
}

static void a_failed_awake_takes_the_whole_copy(void **state) {
    rp_world *world = with_robot(*state);
    rp_actor root, kept = instance(world, "robot");
    fail_at("arm:armor.awake", 0);
    watch("start");
    assert_int_equal(rp_instantiate(world, "robot", &root), AWAKE_ERROR);
    assert_no_actor(root);
    assert_notes("");
    assert_int_equal(actor_count(world), 2);
    assert_robot(world, kept, 7);
}

static void a_failed_awake_spares_the_other_copies_of_its_batch(void **state) {
    rp_world *world = with_robot(*state);
    fail_at("arm:armor.awake", 1);
    assert_ok(rp_batch_begin(world));
    rp_actor roots[] = {instance(world, "robot"), instance(world, "robot"),
                        instance(world, "robot")};
    assert_int_equal(rp_batch_end(world), AWAKE_ERROR);
    assert_false(rp_alive(world, roots[1]));
    assert_int_equal(actor_count(world), 4);
    assert_robot(world, roots[0], 7);
    assert_robot(world, roots[2], 7);
}

static void a_copy_that_does_not_fit_leaves_no_part_behind(void **state) {
    rp_world *world = world_with(state, (rp_world_options){.max_actors = 64});
    rp_world *document = rp_document_create(world);
    child_of(document, rp_spawn(document, Dummy), rp_spawn(document, Dummy));
    define(world, "pair", document);
    assert_ok(rp_spawn_many(world, Dummy, 63, NULL));
    assert_int_not_equal(rp_instantiate(world, "pair", NULL), RP_OK);
    assert_int_equal(actor_count(world), 63);
    assert_true(rp_alive(world, rp_spawn(world, Dummy)));
}

RP_COMMAND(Build, RP_FIELD(bool, act), RP_FIELD(bool, reject));

static rp_status build(const Build *order, rp_world *world, uint32_t player UNUSED) {
    if (order->act) {
        define(world, "robot", robot_document(world, 8));
        define(world, "extra", robot_document(world, 9));
        instance(world, "robot");
        instance(world, "extra");
    }
    return order->reject ? rp_reject(world, "no") : RP_OK;
}

RP_DEFINE_COMMAND(Build, .run = build);

static void a_rejected_command_takes_back_its_definitions_and_copies(void **state) {
    rp_world *world = with_robot(*state), *idle = rp_world_fork(world);
    assert_ok(rp_issue(world, 0, Build, (Build){.act = true, .reject = true}));
    assert_ok(rp_issue(idle, 0, Build, (Build){.reject = true}));
    step_times(world, 1);
    step_times(idle, 1);
    assert_false(rp_defined(world, "extra"));
    assert_robot(world, instance(world, "robot"), 7);
    instance(idle, "robot");
    assert_int_equal(rp_world_hash(world), rp_world_hash(idle));
    rp_world_destroy(idle);

    assert_ok(rp_issue(world, 0, Build, (Build){.act = true}));
    step_times(world, 1);
    assert_int_equal(actor_count(world), 6);
    assert_robot(world, instance(world, "extra"), 9);
}

RP_COMPONENT(Factory, RP_FIELD(rp_actor, product));
RP_DEFINE_COMPONENT(Factory);
RP_DEFINE_ACTOR(Plant, .components = RP_LIST(Factory));

RP_SYSTEM(produce, RP_WITH(Factory)) {
    rp_actor root = rp_queue_instantiate(job, "robot");
    rp_queue_set_field(job, root, Armor, value, (int32_t)actor.index);
    rp_queue_set_field(job, actor, Factory, product, root);
}

RP_DEFINE_GAME(.update = RP_LIST(produce));

// These worlds use the default allocator, since the fixture's is for one thread.
static void jobs_instantiate_alike_on_any_number_of_threads(void **state) {
    rp_game *game = rp_world_game(*state);
    uint64_t hashes[2];
    for (int run = 0; run < 2; run++) {
        rp_world_options options = {.threads = run ? 8 : 1, .always_split = run};
        rp_world *world = with_robot(rp_world_create(game, &options, NULL));
        assert_ok(rp_spawn_many(world, Plant, 600, NULL));
        step_times(world, 2);
        assert_int_equal(actor_count(world), 600 * 5);
        RP_FOR_EACH (world, actor, RP_READ(Factory, factory)) {
            assert_robot(world, factory->product, (int32_t)actor.index);
        }
        hashes[run] = rp_world_hash(world);
        rp_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_job_learns_of_an_unknown_name_from_the_log(void **state) {
    rp_world *world = *state;
    rp_actor plant = rp_spawn(world, Plant);
    step_times(world, 1);
    assert_mentions(logged(), "robot");
    assert_int_equal(actor_count(world), 1);
    assert_false(rp_alive(world, rp_read(world, plant, Factory)->product));
}

static void *allocate_while_allowed(void *context, size_t size_bytes, size_t alignment) {
    int *allowed = context;
    return (*allowed)-- == 0 ? NULL
                             : aligned_alloc(alignment, (size_bytes / alignment + 1) * alignment);
}

static void release(void *context UNUSED, void *memory, size_t size_bytes UNUSED) {
    free(memory);
}

static void each_allocation_may_fail(void **state) {
    rp_world *document = robot_document(*state, 7);
    bool failed = true;
    for (int turn = 0; failed; turn++) {
        int allowed = -1;
        rp_world_options options = {.allocator = {.allocate = allocate_while_allowed,
                                                  .release = release,
                                                  .context = &allowed}};
        rp_world *world = rp_world_create(rp_world_game(*state), &options, NULL);
        allowed = turn;
        rp_actor root = RP_NULL_ACTOR;
        rp_status status = rp_define(world, "robot", document);
        assert_int_equal(rp_defined(world, "robot"), status == RP_OK);
        if (status == RP_OK)
            status = rp_instantiate(world, "robot", &root);
        failed = allowed < 0;
        allowed = -1;
        if (status != RP_OK) {
            assert_int_equal(status, RP_OUT_OF_MEMORY);
            assert_int_equal(actor_count(world), 0);
            root = instance(with_robot(world), "robot");
        }
        assert_robot(world, root, 7);
        assert_string_equal(rp_name(world, root), "body");
        rp_world_destroy(world);
    }
    rp_world_destroy(document);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(nothing_runs_in_a_document),
        WORLD_TEST(an_id_is_unique_in_its_document),
        WORLD_TEST(references_stay_inside_each_copy),
        WORLD_TEST(a_copy_has_all_that_was_authored),
        WORLD_TEST(a_copy_is_whole_before_any_awake),
        WORLD_TEST(a_definition_is_a_copy_that_can_be_replaced_or_removed),
        WORLD_TEST(a_definition_can_be_opened_as_a_document),
        WORLD_TEST(only_a_definition_with_one_root_is_instantiated),
        WORLD_TEST(definitions_are_state),
        WORLD_TEST(a_hook_queues_a_copy_and_adjusts_it_before_awake),
        WORLD_TEST(a_failed_awake_takes_the_whole_copy),
        WORLD_TEST(a_failed_awake_spares_the_other_copies_of_its_batch),
        BARE_TEST(a_copy_that_does_not_fit_leaves_no_part_behind),
        WORLD_TEST(a_rejected_command_takes_back_its_definitions_and_copies),
        WORLD_TEST(jobs_instantiate_alike_on_any_number_of_threads),
        WORLD_TEST(a_job_learns_of_an_unknown_name_from_the_log),
        WORLD_TEST(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
