// Holding steps, hearing of them, asking what was written, and previews.
#include "garden.h"

#include <reprise/script.h>

#define REPLAY "test_attendants.replay"

typedef struct usher {
    rp_attendant attendant;
    bool holds, steps;
    int asked, ticks, lines, ends;
} usher;

static bool answer(void *context, rp_world *world) {
    usher *self = context;
    self->asked++;
    if (self->steps)
        assert_ok(rp_world_step(world));
    return self->holds;
}

static void count_tick(void *context, rp_world *world) {
    (void)world;
    ((usher *)context)->ticks++;
}

static void count_line(void *context, rp_world *world, rp_log_level level, const char *line) {
    (void)world, (void)level;
    ((usher *)context)->lines += !strcmp(line, "rustle");
}

static void count_end(void *context, rp_world *world) {
    (void)world;
    ((usher *)context)->ends++;
}

static void attend(rp_world *world, usher *self) {
    *self = (usher){
        .attendant = {self, answer, .after_step = count_tick, .log = count_line, .end = count_end}};
    rp_add_attendant(world, &self->attendant);
}

static void attendants_hear_of_steps_lines_and_the_end(void **state) {
    rp_world *world = empty_world(*state);
    usher first, second;
    plant(world);
    attend(world, &first);
    attend(world, &second);
    tend(world, 2);
    rp_remove_attendant(world, &first.attendant);
    assert_false(rp_will_hold(world));
    tend(world, 1);
    rp_world_destroy(world);
    assert_true(first.asked == 2 && first.ticks == 2 && first.lines == 2 && first.ends == 0);
    assert_true(second.asked == 3 && second.ticks == 3 && second.lines == 3 && second.ends == 1);
}

static void a_held_step_drops_input_and_keeps_commands_and_tweaks(void **state) {
    garden *place = *state;
    rp_world *world = place->world;
    usher self;
    attend(world, &self);
    assert_ok(rp_record_begin(world, REPLAY, NULL));
    self.holds = true;
    assert_ok(rp_issue(world, 0, Pull, (Pull){place->sage}));
    assert_ok(rp_give_input(world, 0, Can, (Can){9}));
    assert_ok(tweak_pace(world, place->mint, 5));
    assert_ok(rp_world_step(world));
    assert_true(tick_of(world) == 0 && self.ticks == 0);

    self.steps = true;
    assert_ok(rp_world_step(world));
    assert_true(tick_of(world) == 1 && self.asked == 2);
    assert_int_equal(rp_read(world, place->mint, Herb)->height, 5);
    assert_false(rp_alive(world, place->sage));
    assert_ok(rp_record_end(world));
    rp_remove_attendant(world, &self.attendant);

    rp_replay *replay = rp_replay_open(place->game, REPLAY, NULL, NULL);
    assert_int_equal(rp_replay_get_info(replay)->last_tick, 1);
    attend(world, &self);
    self.holds = true;
    assert_ok(rp_replay_seek(replay, world, 0));
    assert_ok(rp_replay_step(replay, world));
    assert_int_equal(tick_of(world), 0);
    self.holds = false;
    assert_ok(rp_replay_step(replay, world));
    assert_int_equal(tick_of(world), 1);
    rp_remove_attendant(world, &self.attendant);
    rp_replay_close(replay);
    assert_int_equal(remove(REPLAY), 0);
}

static void a_plain_assignment_shows_across_hashes_and_snapshots(void **state) {
    garden *place = *state;
    rp_world *world = place->world;
    rp_actor stone = rp_spawn_empty(world);
    for (int i = 0; i < 2; i++) {
        rp_actor_was_written(world, stone);
        rp_actor_was_written(world, place->mint);
        assert_false(rp_actor_was_written(world, place->mint));
        tend(world, 1);
        rp_world_hash(world);
        rp_snapshot *snapshot = rp_world_snapshot(world);
        assert_true(rp_actor_was_written(world, place->mint));
        assert_false(rp_actor_was_written(world, stone));
        tend(world, 1);
        rp_actor_was_written(world, place->mint);
        assert_ok(rp_world_restore(world, snapshot));
        assert_true(rp_actor_was_written(world, place->mint));
        rp_snapshot_release(snapshot);
    }
}

static void resources_and_swarms_have_versions(void **state) {
    rp_world *world = ((garden *)*state)->world;
    const rp_component *weather = RP_COMPONENT_OF(Weather), *bee = RP_COMPONENT_OF(Bee);
    uint64_t skies = rp_type_version(world, weather), bees = rp_type_version(world, bee);
    tend(world, 1);
    assert_int_equal(rp_type_version(world, weather), skies);
    rp_get_resource(world, Weather)->light = 2;
    assert_int_not_equal(rp_type_version(world, weather), skies);
    assert_int_equal(rp_type_version(world, bee), bees);
    assert_ok(rp_spawn_rows(world, Bee, NULL, 3, NULL));
    assert_int_not_equal(rp_type_version(world, bee), bees);
}

static bool tree_has_changed(rp_world *world, uint64_t *version) {
    uint64_t before = *version;
    return (*version = rp_tree_version(world)) != before;
}

static void the_tree_has_a_version_that_values_leave_alone(void **state) {
    garden *place = *state;
    rp_world *world = place->world;
    rp_snapshot *snapshot = rp_world_snapshot(world);
    uint64_t version = rp_tree_version(world);
    tend(world, 2);
    assert_false(tree_has_changed(world, &version));
    for (int i = 0; i < 3; i++) {
        plant(world);
        assert_true(tree_has_changed(world, &version));
    }
    assert_ok(rp_set_name(world, place->mint, "Mint"));
    assert_true(tree_has_changed(world, &version));
    assert_ok(rp_add_tag(world, place->mint, "green"));
    assert_true(tree_has_changed(world, &version));
    assert_ok(rp_set_active(world, place->mint, false));
    assert_true(tree_has_changed(world, &version));
    assert_ok(rp_set_parent(world, place->mint, place->sage));
    assert_true(tree_has_changed(world, &version));
    assert_ok(rp_despawn(world, place->mint));
    assert_true(tree_has_changed(world, &version));
    assert_ok(rp_world_restore(world, snapshot));
    assert_true(tree_has_changed(world, &version));
    rp_snapshot_release(snapshot);
}

static void assert_only_the_lamp_is_late(rp_world *world, rp_actor actor) {
    assert_true(rp_has(world, actor, Bloom));
    assert_false(rp_was_added_later(world, actor, RP_COMPONENT_OF(rp_transform)));
    assert_false(rp_was_added_later(world, actor, RP_COMPONENT_OF(Herb)));
    assert_false(rp_was_added_later(world, actor, RP_COMPONENT_OF(Bloom)));
    assert_true(rp_was_added_later(world, actor, RP_COMPONENT_OF(Lamp)));
}

static void what_no_type_or_entry_gave_was_added_later(void **state) {
    static const char scene[] =
        "{\"actors\": [{\"id\": \"rose\", \"type\": \"plot\", \"components\": {\"bloom\": {}}}]}";
    rp_world *world = ((garden *)*state)->world, *document = rp_document_create(world);
    assert_ok(rp_scene_load_text(world, scene, sizeof scene - 1, NULL));
    assert_ok(rp_add(document, plant(document), Bloom));
    assert_ok(rp_define(world, "rose", document));
    rp_world_destroy(document);
    rp_actor roses[2] = {rp_find(world, "rose")};
    assert_ok(rp_instantiate(world, "rose", &roses[1]));
    for (int i = 0; i < 2; i++)
        assert_ok(rp_add(world, roses[i], Lamp));

    rp_world *fork = rp_world_fork(world);
    assert_ok(rp_world_save(world, "test_attendants.save"));
    assert_ok(rp_world_load(world, "test_attendants.save", NULL));
    assert_int_equal(remove("test_attendants.save"), 0);
    for (int i = 0; i < 2; i++) {
        assert_only_the_lamp_is_late(world, roses[i]);
        assert_only_the_lamp_is_late(fork, roses[i]);
    }
    rp_world_destroy(fork);

    assert_ok(rp_despawn(world, roses[0]));
    rp_actor successor = plant(world);
    assert_int_equal(successor.index, roses[0].index);
    assert_ok(rp_add(world, successor, Bloom));
    assert_true(rp_was_added_later(world, successor, RP_COMPONENT_OF(Bloom)));
}

static void a_preview_runs_the_hook_and_commits(void **state) {
    garden *place = *state;
    rp_world *world = place->world;
    assert_ok(rp_put(world, place->mint, Lamp, (Lamp){7}));
    assert_ok(rp_put(world, place->sage, Lamp, (Lamp){-1}));
    tend(world, 1);
    assert_int_equal(rp_get_resource(world, Weather)->light, 0);
    assert_ok(rp_notify_environment_preview(world, place->mint));
    assert_int_equal(rp_get_resource(world, Weather)->light, 7);
    assert_true(rp_has(world, place->mint, Bloom));
    assert_int_equal(rp_notify_environment_preview(world, RP_NULL_ACTOR), RP_NOT_IN_WORLD);
    assert_int_equal(rp_notify_environment_preview(world, place->sage), RP_FAULT);
    assert_non_null(strstr(rp_world_error(world), "lamp.on_environment_preview"));
}

static void a_script_gets_the_preview_too(void **state) {
    static const char script[] = "local Fog = Component { name = 'fog' }\n"
                                 "function Fog:on_environment_preview(actor)\n"
                                 "  actor.name = 'misty'\n"
                                 "end\n";
    (void)state;
    rp_game *game = rp_script_game_create(
        &(rp_game_options){0},
        (rp_script_file[]){{"scripts/game.lua", script, sizeof script - 1}, {0}}, NULL);
    rp_world *world = rp_world_create(game, NULL, NULL);
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_add_by_name(world, actor, "fog"));
    assert_ok(rp_notify_environment_preview(world, actor));
    assert_string_equal(rp_name(world, actor), "misty");
    rp_world_destroy(world);
    rp_game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GARDEN_TEST(attendants_hear_of_steps_lines_and_the_end),
        GARDEN_TEST(a_held_step_drops_input_and_keeps_commands_and_tweaks),
        GARDEN_TEST(a_plain_assignment_shows_across_hashes_and_snapshots),
        GARDEN_TEST(resources_and_swarms_have_versions),
        GARDEN_TEST(the_tree_has_a_version_that_values_leave_alone),
        GARDEN_TEST(what_no_type_or_entry_gave_was_added_later),
        GARDEN_TEST(a_preview_runs_the_hook_and_commits),
        GARDEN_TEST(a_script_gets_the_preview_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
