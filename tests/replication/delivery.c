// Loss, size, bad packets and failed allocations.
#include "game.h"

#include "archive/wire.h"
#include "content/compression.h"

static void a_change_that_is_undone_before_any_acknowledgement_is_undone(void **state) {
    line *ends = *state;
    rp_actor mule = spawn(ends->source, "mule");
    synchronise(ends);
    rp_get(ends->source, mule, Pack)->coins = 6;
    rp_actor mayfly = spawn(ends->source, "ship");
    rp_replicator_send(ends->replicator);
    assert_ok(deliver(ends));
    rp_get(ends->source, mule, Pack)->coins = 5;
    rp_despawn(ends->source, mayfly);
    rp_replicator_send(ends->replicator);
    ends->down.size = 0;
    synchronise(ends);
}

static void an_update_is_as_large_as_what_changed(void **state) {
    line *ends = *state;
    rp_actor mules[1000];
    for (int i = 0; i < 1000; i++)
        mules[i] = spawn(ends->source, "mule");
    synchronise(ends);
    size_t idle = synchronise(ends);
    assert_in_range(idle, 1, 48);
    for (int i = 0; i < 1000; i++)
        rp_get(ends->source, mules[i], Pack)->coins += i == 500;
    assert_in_range(synchronise(ends), idle + 4, idle + 10);
    assert_int_equal(synchronise(ends), idle);
}

static void lose_every_fifth_packet(line *ends, size_t *count) {
    for (size_t i = count_of(&ends->down); i--;)
        if (++*count % 5 == 0)
            take(&ends->down, i);
}

static void a_late_joiner_catches_up_through_loss_a_few_packets_at_a_time(void **state) {
    line *early = *state, late;
    for (int i = 0; i < 2000; i++)
        spawn(early->source, "mule");
    size_t whole = synchronise(early), count = 0;
    line_open(&late, early->source, 4);
    for (int round = 0; round < 100 && rp_mirror_update_number(late.mirror) < 2; round++) {
        spawn(late.source, "ship");
        assert_ok(rp_replicator_send(late.replicator));
        assert_in_range(count_of(&late.down), 1, 4);
        lose_every_fifth_packet(&late, &count);
        assert_ok(deliver(&late));
        acknowledge(&late);
    }
    assert_in_range(late.sent.size, whole, whole * 3 / 2);
    synchronise(&late);
    synchronise(early);
    line_close(&late);
}

static void updates_that_never_arrive_whole_are_completed(void **state) {
    line *ends = *state;
    size_t count = 0;
    for (int i = 0; i < 1000; i++)
        spawn(ends->source, "mule");
    for (int round = 0; round < 10; round++) {
        assert_ok(rp_replicator_send(ends->replicator));
        lose_every_fifth_packet(ends, &count);
        assert_ok(deliver(ends));
        acknowledge(ends);
    }
    assert_mirrored(ends);
}

static void a_silent_mirror_costs_the_source_no_more_and_more(void **state) {
    meter heap = {0};
    line ends;
    (void)state;
    line_open(&ends, create_source(&heap), 0);
    size_t warm = 0;
    for (int tick = 0; tick < 2000; tick++) {
        rp_actor mule = spawn(ends.source, "mule");
        rp_get(ends.source, mule, Pack)->coins = tick;
        assert_ok(rp_replicator_send(ends.replicator));
        rp_despawn(ends.source, mule);
        assert_ok(rp_replicator_send(ends.replicator));
        ends.down.size = 0;
        warm = tick == 10 ? heap.live_bytes : warm;
    }
    assert_int_equal(heap.live_bytes, warm);
    synchronise(&ends);
    line_close(&ends);
    rp_world_destroy(ends.source);
}

static rp_world *world_of_one_field(bool transient, int32_t usual) {
    static rp_field fields[3];
    static rp_type types[3];
    static rp_component components[3];
    static int32_t defaults[3];
    int i = transient ? 2 : usual;
    defaults[i] = usual;
    fields[i] = (rp_field){"hp", RP_TYPE(int32_t), .meta = {.transient = transient}};
    types[i] = (rp_type){RP_KIND_STRUCT, "Health", 4, &fields[i], .field_count = 1};
    components[i] = (rp_component){"health", &types[i], .defaults = &defaults[i]};
    rp_game *game = rp_game_create(
        &(rp_game_options){.components = (const rp_component *[]){&components[i], NULL}}, NULL);
    rp_world *world = rp_world_create(game, NULL, NULL);
    rp_game_destroy(game);
    return world;
}

static void another_schema_is_refused(void **state) {
    line ends;
    line_open(&ends, world_of_one_field(false, 0), 0);
    rp_replicator_send(ends.replicator);
    packet update = take(&ends.down, 0);
    rp_world *others[] = {world_of_one_field(true, 0), world_of_one_field(false, 1),
                          create_source(NULL)};
    for (size_t i = 0; i < 3; i++) {
        rp_mirror *mirror = rp_mirror_create(others[i], &(rp_mirror_options){post, state, 0});
        assert_int_equal(rp_mirror_receive(mirror, update.bytes, update.size), RP_INCOMPATIBLE);
        assert_non_null(strstr(rp_world_error(others[i]), "update 1 was refused: the schemas"));
        rp_mirror_destroy(mirror);
        rp_world_destroy(others[i]);
    }
    line_close(&ends);
    rp_world_destroy(ends.source);
}

static void reseal(packet *changed) {
    rp_put_bits(changed->bytes, rp_checksum(changed->bytes + 4, changed->size - 4), 4);
}

static void packets_that_do_not_belong_are_refused(void **state) {
    line *ends = *state, other;
    synchronise(ends);
    rp_replicator_send(ends->replicator);
    packet update = take(&ends->down, 0);
    line_open(&other, ends->source, 0);
    assert_int_equal(rp_mirror_receive(other.mirror, update.bytes, update.size), RP_BAD_INPUT);
    assert_non_null(strstr(rp_world_error(other.world), "needs a new replicator"));
    rp_mirror_acknowledge(ends->mirror);
    packet receipt = take(&ends->up, 0);
    assert_int_equal(rp_replicator_receive(other.replicator, receipt.bytes, receipt.size),
                     RP_BAD_INPUT);
    line_close(&other);

    rp_mirror *small = rp_mirror_create(ends->world, &(rp_mirror_options){post, state, 8});
    assert_int_equal(rp_mirror_receive(small, update.bytes, update.size), RP_OVER_LIMIT);
    rp_mirror_destroy(small);
    assert_int_equal(rp_mirror_receive(ends->mirror, NULL, 0), RP_BAD_INPUT);
    assert_int_equal(rp_mirror_receive(ends->mirror, receipt.bytes, receipt.size), RP_BAD_INPUT);
    assert_int_equal(rp_mirror_receive(ends->mirror, update.bytes, update.size - 1), RP_BAD_INPUT);
    update.bytes[4]++;
    reseal(&update);
    assert_int_equal(rp_mirror_receive(ends->mirror, update.bytes, update.size), RP_NEWER_VERSION);
    synchronise(ends);
}

static void furnish(rp_world *world) {
    rp_actor mule = spawn(world, "mule"), ship = spawn(world, "ship"), tree = spawn(world, "tree");
    rp_put(world, mule, Pack,
           (Pack){.owner = ship, .items = {1, {{.label = rp_string_intern(world, "tea")}}}});
    rp_add(world, mule, Strap);
    rp_set_parent(world, ship, mule);
    rp_set_parent(world, tree, mule);
    rp_possess(world, mule, ship);
    rp_set_scene(world, ship, "sea");
    rp_set_scene_presented(world, "sea", false);
    rp_world_step(world);
}

static void a_malformed_update_changes_nothing(void **state) {
    line *ends = *state;
    furnish(ends->source);
    rp_replicator_send(ends->replicator);
    packet good = take(&ends->down, 0);
    size_t refused = 0;
    for (size_t change = 0; change < (good.size - 4) * 3; change++) {
        line trial;
        line_open(&trial, ends->source, 0);
        uint64_t hash = rp_world_hash(trial.world);
        packet bad = good;
        bad.bytes[4 + change / 3] ^= "\x01\x02\x80"[change % 3];
        reseal(&bad);
        rp_status status = rp_mirror_receive(trial.mirror, bad.bytes, bad.size);
        if (status && status != RP_FAULT) {
            refused++;
            assert_int_equal(rp_world_hash(trial.world), hash);
            // A refused update may have claimed a later number than the next true one.
            for (int lost = 0; lost < 3; lost++, trial.down.size = 0)
                rp_replicator_send(trial.replicator);
            synchronise(&trial);
        }
        line_close(&trial);
    }
    assert_true(refused > good.size);
}

// Returns whether an allocation failed.
static bool survives_a_failed_allocation(bool at_source, size_t countdown) {
    meter source_heap = {0};
    line ends;
    line_open(&ends, create_source(&source_heap), 0);
    meter *heap = at_source ? &source_heap : &ends.heap;
    spawn(ends.source, "ship");
    synchronise(&ends);
    rp_despawn(ends.source, rp_find_next(ends.source, RP_NULL_ACTOR));
    furnish(ends.source);
    uint64_t hash = rp_world_hash(ends.world);
    heap->countdown = countdown;
    rp_status status = rp_replicator_send(ends.replicator);
    status = status ? status : deliver(&ends);
    if (status) {
        assert_int_equal(status, RP_OUT_OF_MEMORY);
        assert_int_equal(rp_world_hash(ends.world), hash);
    }
    rp_replicator_destroy(
        rp_replicator_create(ends.source, &(rp_replicator_options){.send = post}));
    rp_mirror_destroy(rp_mirror_create(ends.world, &(rp_mirror_options){.send = post}));
    heap->countdown = 0;
    if (!status)
        assert_mirrored(&ends);
    acknowledge(&ends);
    synchronise(&ends);
    line_close(&ends);
    rp_world_destroy(ends.source);
    assert_int_equal(source_heap.live_bytes, 0);
    return heap->refused;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    for (int at_source = 0; at_source < 2; at_source++) {
        size_t countdown = 1;
        while (survives_a_failed_allocation(at_source, countdown))
            countdown++;
        assert_true(countdown > 10);
    }
}

int run_delivery_tests(void) {
    const struct CMUnitTest tests[] = {
        LINE_TEST(a_change_that_is_undone_before_any_acknowledgement_is_undone),
        LINE_TEST(an_update_is_as_large_as_what_changed),
        LINE_TEST(a_late_joiner_catches_up_through_loss_a_few_packets_at_a_time),
        LINE_TEST(updates_that_never_arrive_whole_are_completed),
        cmocka_unit_test(a_silent_mirror_costs_the_source_no_more_and_more),
        cmocka_unit_test(another_schema_is_refused),
        LINE_TEST(packets_that_do_not_belong_are_refused),
        LINE_TEST(a_malformed_update_changes_nothing),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
