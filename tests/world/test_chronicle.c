// The chronicle: events with their causes, and which code last changed a field.
#include "support.h"

RP_COMPONENT(Health, RP_FIELD(int32_t, hp), RP_FIELD(int32_t, armour), RP_FIELD(rp_string, title),
             RP_FIELD(rp_actor, foe), RP_BOUNDED(int32_t, scars, 4));
RP_COMPONENT(Poison, RP_FIELD(int32_t, strength));
RP_COMPONENT(Wings, RP_FIELD(float, lift));
RP_MARKER(Nest);
RP_RESOURCE(Score, RP_FIELD(int32_t, points));
RP_EVENT(Hurt, RP_FIELD(int32_t, loss), RP_FIELD(rp_actor, by));
RP_EVENT(Died);
RP_EVENT(Hatched);
RP_EVENT(Mourned, RP_FIELD(rp_actor, whom), RP_OPTIONAL(rp_actor, heir));
RP_COMMAND(Succeed, RP_FIELD(rp_actor, king));
RP_MARKER(Hive);
RP_COMMAND(Smite, RP_FIELD(rp_actor, target), RP_FIELD(bool, rejects));

static void sting(Poison *self, rp_world *world, rp_actor actor, const rp_tick *tick UNUSED) {
    rp_require(world, actor, Health)->hp -= self->strength;
    rp_note(world, actor, Hurt, (Hurt){.loss = self->strength});
}

static void fly(Wings *self, rp_job *job UNUSED, rp_actor actor UNUSED, rp_transform *transform) {
    transform->position.y += self->lift;
}

static rp_status smite(const Smite *order, rp_world *world, uint32_t player UNUSED) {
    rp_require(world, order->target, Health)->hp -= 100;
    rp_note(world, order->target, Hurt, (Hurt){100, order->target});
    return order->rejects ? rp_reject(world, "no") : RP_OK;
}

static rp_status succeed(const Succeed *order, rp_world *world, uint32_t player UNUSED) {
    Mourned mourned = {.whom = order->king};
    mourned.heir.has_value = true;
    mourned.heir.value = rp_spawn_empty(world);
    rp_note(world, RP_NULL_ACTOR, Mourned, mourned);
    rp_despawn(world, order->king);
    return RP_OK;
}

RP_SYSTEM(swarm, RP_WITH(Hive)) {
    rp_queue_note(job, actor, Mourned, (Mourned){.whom = rp_queue_actor_spawn(job, NULL)});
}

RP_SYSTEM(reap, RP_READ(Health, health)) {
    if (health->hp > 0)
        return;
    rp_queue_note(job, actor, Died, (Died){0});
    rp_queue_because(job, actor, Hurt);
    rp_queue_despawn(job, actor);
}

RP_SYSTEM(breed, RP_WITH(Nest)) {
    rp_queue_note(job, rp_queue_actor_spawn(job, NULL), Hatched, (Hatched){0});
    rp_queue_set_field(job, actor, Health, armour, (int32_t)job->tick->number);
}

RP_SYSTEM(count, RP_WITH(Nest), RP_WRITE(Score, score)) {
    score->points++;
}

RP_DEFINE_COMPONENT(Health, .name = "health", .defaults = {.hp = 5});
RP_DEFINE_COMPONENT(Poison, .name = "poison", .defaults = {2}, .update = sting);
RP_DEFINE_COMPONENT(Wings, .name = "wings", .defaults = {1}, .parallel_update = fly);
RP_DEFINE_COMPONENT(Nest, .name = "nest");
RP_DEFINE_RESOURCE(Score, .name = "score");
RP_DEFINE_EVENT(Hurt, .name = "hurt");
RP_DEFINE_EVENT(Died, .name = "died");
RP_DEFINE_EVENT(Hatched, .name = "hatched");
RP_DEFINE_COMMAND(Smite, .name = "smite", .run = smite);
RP_DEFINE_EVENT(Mourned, .name = "mourned");
RP_DEFINE_COMMAND(Succeed, .name = "succeed", .run = succeed);
RP_DEFINE_COMPONENT(Hive, .name = "hive");
RP_DEFINE_ACTOR(Unit, .components = RP_LIST(Health));
RP_DEFINE_GAME(.update = RP_LIST(reap, breed, count, swarm));

static rp_actor begin_with_a_unit(rp_world *world) {
    rp_actor unit = rp_spawn(world, Unit);
    assert_ok(rp_chronicle_begin(world));
    return unit;
}

static const char *why(rp_world *world, const char *id, size_t max_events) {
    static char text[2048];
    size_t length = rp_event_explain(rp_find_event(world, id, NULL), max_events, text, sizeof text);
    assert_int_equal(length, strlen(text));
    return text;
}

static const char *change_of(rp_world *world, rp_actor actor, const char *type, const char *path) {
    static char text[1024];
    rp_change change;
    rp_status status = rp_find_change(world, actor, type, path, &change);
    snprintf(text, sizeof text, "%d %s: %s %s>%s", (int)change.tick, change.source, change.field,
             change.values[0], change.values[1]);
    return status ? rp_status_text(status) : text;
}

static void a_death_has_the_causes_of_their_latest_tick(void **state) {
    rp_world *world = *state;
    rp_actor unit = begin_with_a_unit(world);
    rp_add(world, unit, Poison);
    step_times(world, 1);
    rp_issue(world, 3, Smite, (Smite){.target = unit});
    step_times(world, 2);
    assert_string_equal(
        why(world, "e_cs0x0", 0),
        "tick 2: despawned \"e_cs0x0\", by system reap\n"
        "  tick 2: died \"e_cs0x0\", by system reap\n"
        "    tick 2: hurt \"e_cs0x0\" {\"loss\": 2, \"by\": null}, by poison.update\n"
        "    tick 2: hurt \"e_cs0x0\" {\"loss\": 100, \"by\": \"e_cs0x0\"}, by smite.run\n"
        "      tick 2: smite {\"target\": \"e_cs0x0\", \"rejects\": false}, by player 3\n");
    assert_mentions(why(world, "e_cs0x0", 2), "died", "(2 more causes)");
    assert_string_equal(why(world, "nobody", 0), "");
}

static void a_rejected_command_leaves_no_event_or_change(void **state) {
    rp_world *world = *state;
    rp_actor unit = begin_with_a_unit(world);
    rp_issue(world, 0, Smite, (Smite){unit, true});
    step_times(world, 1);
    assert_null(rp_event_at(world, 0));
    assert_string_equal(change_of(world, unit, "health", ""), "no value");
}

static void an_event_about_a_queued_spawn_gets_its_id(void **state) {
    rp_world *world = *state;
    rp_add(world, begin_with_a_unit(world), Nest);
    step_times(world, 1);
    assert_string_equal(why(world, "e_cs1x0", 0),
                        "tick 1: spawned \"e_cs1x0\", by system breed\n"
                        "  tick 1: hatched \"e_cs1x0\", by system breed\n");
}

static void a_value_names_actors_that_are_coming_or_going(void **state) {
    rp_world *world = *state;
    rp_issue(world, 0, Succeed, (Succeed){begin_with_a_unit(world)});
    step_times(world, 1);
    assert_string_equal(rp_find_event(world, NULL, "mourned")->value,
                        "{\"whom\": \"e_cs0x0\", \"heir\": \"e_cs1c0\"}");
    rp_actor heir = rp_find(world, "e_cs1c0");
    rp_note(world, RP_NULL_ACTOR, Mourned, (Mourned){.whom = heir});
    rp_despawn(world, heir);
    assert_mentions(rp_find_event(world, NULL, "mourned")->value, "e_cs1c0");
}

static void a_value_names_a_queued_spawn(void **state) {
    rp_world *world = *state;
    rp_add(world, begin_with_a_unit(world), Hive);
    step_times(world, 1);
    assert_mentions(rp_find_event(world, NULL, "mourned")->value, "e_cs1x0");
}

static void each_field_names_the_code_that_changed_it(void **state) {
    rp_world *world = *state;
    rp_actor unit = begin_with_a_unit(world);
    rp_get(world, unit, Health)->hp = 500;
    assert_string_equal(change_of(world, unit, "health", "hp"), "0 the host: hp 5>500");
    rp_add(world, unit, Poison);
    rp_add(world, unit, Nest);
    rp_add(world, unit, Wings);
    step_times(world, 2);
    assert_string_equal(change_of(world, unit, "health", "hp"), "2 poison.update: hp 498>496");
    assert_string_equal(change_of(world, unit, "health", "armour"), "2 system breed: armour 1>2");
    assert_string_equal(change_of(world, unit, "health", ""), "2 system breed: armour 1>2");
    assert_string_equal(change_of(world, unit, "transform", "position"),
                        "2 wings.parallel_update: position.y 1>2");
    assert_string_equal(change_of(world, RP_NULL_ACTOR, "score", "points"),
                        "2 system count: points 1>2");
    assert_string_equal(change_of(world, unit, "poison", "strength"), "0 the host: strength >2");
    assert_string_equal(change_of(world, unit, "health", "title"), "no value");
    assert_string_equal(change_of(world, unit, "health", "hq"), "unknown field");

    rp_remove(world, unit, Poison);
    rp_issue(world, 0, Smite, (Smite){.target = unit});
    step_times(world, 3);
    assert_string_equal(change_of(world, unit, "health", "hp"), "3 smite.run: hp 496>396");
    assert_string_equal(change_of(world, unit, "poison", ""), "not present");
}

static void earlier_strings_and_actors_outlive_the_worlds(void **state) {
    rp_world *world = *state;
    rp_actor unit = begin_with_a_unit(world), foe = rp_spawn(world, Unit);
    rp_set_field(world, unit, Health, title, "squire");
    rp_set_field(world, unit, Health, foe, foe);
    step_times(world, 1);
    rp_despawn(world, foe);
    rp_set_field(world, unit, Health, title, "knight");
    rp_set_field(world, unit, Health, foe, RP_NULL_ACTOR);
    for (int i = 0; i < 20000; i++) {
        char text[100];
        snprintf(text, sizeof text, "%90d", i);
        rp_string_intern(world, text);
    }
    step_times(world, 2);
    assert_true(rp_world_get_stats(world).strings < 100);
    assert_string_equal(change_of(world, unit, "health", "title"),
                        "1 the host: title \"squire\">\"knight\"");
    assert_string_equal(change_of(world, unit, "health", "foe"),
                        "1 the host: foe \"e_cs0x1\">null");
}

static void a_list_changes_by_its_count_and_its_elements(void **state) {
    rp_world *world = *state;
    rp_actor unit = begin_with_a_unit(world);
    rp_get(world, unit, Health)->scars.items[1] = 9;
    assert_string_equal(change_of(world, unit, "health", "scars"), "no value");
    rp_get(world, unit, Health)->scars.count = 2;
    assert_string_equal(change_of(world, unit, "health", "scars"), "0 the host: scars.count 0>2");
    assert_string_equal(change_of(world, unit, "health", "scars.items[1]"),
                        "0 the host: scars.items[1] 0>9");
}

static void a_slots_next_actor_inherits_no_change(void **state) {
    rp_world *world = *state;
    rp_actor unit = begin_with_a_unit(world);
    rp_set_position(world, unit, (rp_vec3){1, 0, 0});
    rp_get(world, unit, Health)->hp = 9;
    step_times(world, 1);
    rp_despawn(world, unit);
    rp_actor next = rp_spawn(world, Unit);
    assert_int_equal(next.index, unit.index);
    assert_string_equal(change_of(world, next, "health", "hp"), "1 the host: hp >5");
    assert_string_equal(change_of(world, next, "transform", ""), "no value");
    assert_non_null(rp_find_event(world, "e_cs0x0", "despawned"));
}

static void a_restore_drops_later_events(void **state) {
    rp_world *world = *state;
    rp_actor unit = begin_with_a_unit(world);
    rp_add(world, unit, Poison);
    step_times(world, 1);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    step_times(world, 1);
    assert_ok(rp_world_restore(world, snapshot));
    assert_string_equal(change_of(world, unit, "health", "hp"), "1 a restore: hp 1>3");
    step_times(world, 5);
    assert_ok(rp_world_restore(world, snapshot));
    rp_snapshot_release(snapshot);
    step_times(world, 5);
    for (size_t i = 0; rp_event_at(world, i); i++)
        note("%d:%s", (int)rp_event_at(world, i)->tick, rp_event_at(world, i)->name);
    assert_notes("1:hurt 2:hurt 3:hurt 3:died 3:despawned");
}

static void play(rp_world *world, int ticks) {
    for (int i = 0; i < 200; i++) {
        rp_actor unit = rp_spawn(world, Unit);
        rp_put(world, unit, Poison, (Poison){i % 3});
        rp_add_by_name(world, unit, i % 2 ? "nest" : "wings");
    }
    step_times(world, ticks);
}

static void a_chronicle_changes_no_hash(void **state) {
    rp_world *world = world_with(state, (rp_world_options){.threads = 4, .always_split = true});
    rp_world *plain = fresh_world(world);
    assert_ok(rp_chronicle_begin(world));
    play(world, 6);
    play(plain, 6);
    assert_int_equal(rp_world_hash(world), rp_world_hash(plain));
    assert_non_null(rp_find_event(world, NULL, "died"));
    assert_null(rp_find_event(plain, NULL, NULL));
    assert_string_equal(change_of(plain, RP_NULL_ACTOR, "score", ""), "not allowed here");
    rp_world_destroy(plain);
    assert_ok(rp_chronicle_end(world));
    assert_null(rp_event_at(world, 0));
}

static void a_chronicle_without_memory_says_so_and_the_game_goes_on(void **state) {
    rp_world *world = *state;
    rp_actor unit = rp_spawn(world, Unit);
    rp_put(world, unit, Poison, (Poison){0});
    step_times(world, 1);
    heap.exhausted = true;
    assert_int_equal(rp_chronicle_begin(world), RP_OUT_OF_MEMORY);
    heap.exhausted = false;
    assert_ok(rp_chronicle_begin(world));
    heap.exhausted = true;
    step_times(world, 3);
    heap.exhausted = false;
    assert_int_equal(rp_chronicle_end(world), RP_OUT_OF_MEMORY);
}

static void an_event_of_the_wrong_type_is_only_logged(void **state) {
    rp_world *world = *state;
    rp_actor unit = begin_with_a_unit(world);
    rp_event_note(world, unit, RP_COMPONENT_OF(Poison), &(Poison){0}, sizeof(Poison));
    rp_event_note(world, unit, RP_COMPONENT_OF(Hurt), NULL, 0);
    rp_because(world, unit, Hurt);
    assert_null(rp_event_at(world, 0));
    assert_mentions(logged(), "an event is left out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_death_has_the_causes_of_their_latest_tick),
        WORLD_TEST(a_rejected_command_leaves_no_event_or_change),
        WORLD_TEST(an_event_about_a_queued_spawn_gets_its_id),
        WORLD_TEST(a_value_names_actors_that_are_coming_or_going),
        WORLD_TEST(a_value_names_a_queued_spawn),
        WORLD_TEST(each_field_names_the_code_that_changed_it),
        WORLD_TEST(earlier_strings_and_actors_outlive_the_worlds),
        WORLD_TEST(a_list_changes_by_its_count_and_its_elements),
        WORLD_TEST(a_slots_next_actor_inherits_no_change),
        WORLD_TEST(a_restore_drops_later_events),
        BARE_TEST(a_chronicle_changes_no_hash),
        WORLD_TEST(a_chronicle_without_memory_says_so_and_the_game_goes_on),
        WORLD_TEST(an_event_of_the_wrong_type_is_only_logged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
