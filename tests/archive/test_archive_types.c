// Types, actor types and hooks come and go between a save and a load.
#include "support.h"

#include "world/commands.h"

RP_COMPONENT(Health, RP_FIELD(int, hp));
RP_DEFINE_COMPONENT(Health, .name = "health", .defaults = {10}, .can_disable = true);
RP_COMPONENT(Life, RP_FIELD(int, armour), RP_FIELD(int64_t, points, .was = "hp"));
RP_DEFINE_COMPONENT(Life, .name = "life", .was = "health", .defaults = {3, 20});
RP_EMBEDDED(Core, RP_FIELD(int, hp));
RP_DEFINE_COMPONENT(Core, .name = "health", .defaults = {30});
RP_MARKER(Angry);
RP_DEFINE_COMPONENT(Angry, .name = "angry");

RP_DEFINE_ACTOR(Orc, .name = "orc", .components = RP_LIST(Health));
RP_DEFINE_ACTOR(Goblin, .name = "goblin", .was = "orc", .components = RP_LIST(Life),
                .defaults = {RP_DEFAULT(Life, armour, 4)});
RP_DEFINE_ACTOR(SolidOrc, .name = "orc", .components = RP_LIST(Core));
RP_DEFINE_ACTOR(BareOrc, .name = "orc");

RP_COMPONENT(Lamp, RP_NATIVE(void *, bulb), RP_FIELD(int, hp));

static rp_status awake(Lamp *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED,
                       const rp_scene_view *scene UNUSED) {
    note("awake");
    return RP_OK;
}

#define NOTING(hook)                                                                               \
    static void hook(Lamp *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED) {           \
        note(#hook);                                                                               \
    }
NOTING(start)
NOTING(on_enable)
NOTING(on_disable)
NOTING(on_destroy)

static void suspend(Lamp *self UNUSED) {
    note("suspend");
}

static void resume(Lamp *self, rp_world *world, rp_actor actor UNUSED) {
    note(self->bulb ? "keep" : "build");
    self->bulb = self->bulb ? self->bulb : rp_allocate(rp_world_allocator(world), 1);
}

static void deinit(Lamp *self, const rp_allocator *allocator) {
    note("deinit");
    rp_release(allocator, self->bulb, 1);
}

RP_DEFINE_COMPONENT(Lamp, .name = "lamp", .was = "health", .awake = awake, .start = start,
                    .on_enable = on_enable, .on_disable = on_disable, .on_destroy = on_destroy,
                    .suspend = suspend, .resume = resume, .deinit = deinit);
RP_DEFINE_ACTOR(LitOrc, .name = "orc", .components = RP_LIST(Lamp));

static rp_actor orc;

static rp_world *world_with_an_orc(void) {
    rp_world *world = world_of(TYPES(Angry), ACTORS(RP_ACTOR_TYPE_OF(Orc)));
    orc = rp_spawn(world, Orc);
    rp_get(world, orc, Health)->hp = 5;
    return world;
}

static void an_unchanged_game_loses_nothing(void **state UNUSED) {
    rp_world *old = world_with_an_orc();
    assert_ok(rp_add(old, orc, Angry));
    assert_ok(rp_set_enabled(old, orc, Health, false));
    assert_ok(rp_remove(old, rp_spawn(old, Orc), Health));
    rp_world *world = carry(old, world_like(old, (rp_world_options){.seed = 9}));
    assert_losses("");
    assert_int_equal(rp_world_hash(world), rp_world_hash(old));
}

static void
renamed_types_keep_their_values_and_new_fields_get_the_actors_defaults(void **state UNUSED) {
    rp_world *world = carry(world_with_an_orc(), WORLD_WITH(Goblin));
    assert_ptr_equal(rp_type_of(world, same(world, orc)), RP_ACTOR_TYPE_OF(Goblin));
    const Life *life = rp_read(world, same(world, orc), Life);
    assert_true(life->points == 5 && life->armour == 4);
    assert_losses("");
}

static void a_removed_component_is_reported_once(void **state UNUSED) {
    rp_world *old = world_with_an_orc();
    assert_ok(rp_spawn_many(old, Orc, 99, NULL));
    assert_ok(rp_add(old, orc, Angry));
    carry(old, WORLD_WITH(BareOrc));
    assert_losses("dropped 1 value of the component \"angry\"" NO_TYPE
                  "dropped 100 values of the component \"health\"" NO_TYPE);
}

static void an_actor_outlives_its_type(void **state UNUSED) {
    rp_world *world = carry(world_with_an_orc(), WORLD_OF(Health));
    assert_null(rp_type_of(world, same(world, orc)));
    assert_int_equal(rp_read(world, same(world, orc), Health)->hp, 5);
    assert_losses("this game has no actor type \"orc\", so 1 actor has no type\n");
}

static void an_embedded_component_is_on_exactly_the_actors_that_list_it(void **state UNUSED) {
    rp_world *old = world_with_an_orc();
    rp_actor stripped = rp_spawn(old, Orc), empty = rp_spawn_empty(old);
    assert_ok(rp_remove(old, stripped, Health));
    assert_ok(rp_add(old, empty, Health));
    assert_ok(rp_set_enabled(old, orc, Health, false));
    rp_world *world = carry(old, WORLD_WITH(SolidOrc));
    assert_int_equal(rp_read(world, same(world, orc), Core)->hp, 5);
    assert_int_equal(rp_read(world, same(world, stripped), Core)->hp, 30);
    assert_false(rp_has(world, same(world, empty), Core));
    assert_losses("dropped 1 value of the component \"health\", which is embedded, on actors whose "
                  "type does not list it\n"
                  "enabled 1 instance of \"health\", which can no longer be disabled\n");
    carry(world, old);
    assert_ok(rp_remove(old, stripped, Health));
    assert_losses("");
}

static void a_newly_listed_component_begins_its_life(void **state UNUSED) {
    rp_world *old = WORLD_WITH(BareOrc);
    rp_spawn(old, BareOrc);
    rp_world *world = carry(old, WORLD_WITH(LitOrc));
    assert_notes("build awake");
    assert_ok(rp_world_step(world));
    assert_notes("start on_enable");
}

RP_MARKER(Needy);
RP_DEFINE_COMPONENT(Needy, .name = "angry", .required = RP_LIST(Life));
RP_MARKER(Picky);
RP_DEFINE_COMPONENT(Picky, .name = "angry", .required = RP_LIST(Core));

static void a_new_requirement_is_met_or_else_its_dependent_goes(void **state UNUSED) {
    rp_world *old = WORLD_OF(Angry);
    rp_actor actor = rp_spawn_empty(old);
    assert_ok(rp_add(old, actor, Angry));
    rp_world *world = carry(old, WORLD_OF(Needy));
    assert_int_equal(rp_read(world, same(world, actor), Life)->points, 20);
    assert_losses("");
    world = carry(old, WORLD_OF(Picky));
    assert_false(rp_has(world, same(world, actor), Picky));
    assert_losses("dropped 1 value of the component \"angry\"" NO_PLACE);
}

static void a_component_that_gains_hooks_counts_as_started(void **state UNUSED) {
    rp_world *world = carry(world_with_an_orc(), WORLD_WITH(LitOrc));
    assert_ok(rp_world_step(world));
    assert_int_equal(rp_read(world, same(world, orc), Lamp)->hp, 5);
    assert_notes("build");
    assert_ok(rp_despawn(world, same(world, orc)));
    assert_notes("on_disable on_destroy deinit");
}

static void saving_and_loading_run_only_the_hooks_for_native_data(void **state UNUSED) {
    rp_world *world = WORLD_WITH(LitOrc);
    rp_spawn(world, LitOrc);
    assert_ok(rp_world_step(world));
    take_notes();
    save(world);
    assert_notes("suspend keep");
    assert_ok(load(world));
    assert_ok(rp_world_step(world));
    assert_notes("deinit build");
    assert_ok(load(world_like(world, (rp_world_options){0})));
    assert_notes("build");
    assert_losses("");
}

static void an_instance_that_never_woke_does_so_before_it_can_tick(void **state UNUSED) {
    rp_world *old = WORLD_WITH(LitOrc);
    uint32_t id = rp_game_component_info(old->game, RP_COMPONENT_OF(Lamp))->id;
    old->disabled[id] = true;
    rp_spawn(old, LitOrc);
    old->disabled[id] = false;
    carry(old, WORLD_WITH(LitOrc));
    assert_notes("build awake");
}

static void a_disabled_type_stays_so_under_its_new_name(void **state UNUSED) {
    rp_world *old = world_with_an_orc();
    old->disabled[rp_game_component_info(old->game, RP_COMPONENT_OF(Health))->id] = true;
    old->state.disabled_count = 1;
    rp_world *world = carry(old, WORLD_WITH(Goblin));
    assert_true(world->disabled[rp_game_component_info(world->game, RP_COMPONENT_OF(Life))->id]);
    assert_int_equal(carry(old, WORLD_WITH(BareOrc))->state.disabled_count, 0);
}

// Only a fault leaves a job's set in the queue between ticks.
static void queue_set(rp_world *world, rp_actor actor, const rp_component *type, size_t offset,
                      int value) {
    rp_command command = {.operation = RP_SET,
                          .id = (uint16_t)rp_game_component_info(world->game, type)->id,
                          .actor = actor,
                          .argument = (uint32_t)offset,
                          .value_bytes = sizeof value};
    assert_true(rp_command_append(world, &world->queue, &command, &value, NULL));
}

static void queued_changes_are_converted_or_reported(void **state UNUSED) {
    rp_world *old = world_with_an_orc();
    rp_defer(old);
    rp_actor unborn = rp_spawn(old, Orc);
    assert_ok(rp_put(old, unborn, Health, (Health){6}));
    assert_ok(rp_add(old, orc, Angry));
    queue_set(old, orc, RP_COMPONENT_OF(Health), 0, -7);
    old->deferring = false;
    rp_world *world = carry(old, WORLD_WITH(Goblin));
    assert_losses("dropped 1 queued change to the component \"angry\"" NO_TYPE);
    assert_ok(rp_world_step(world));
    assert_int_equal(rp_read(world, same(world, unborn), Life)->points, 6);
    assert_true(rp_read(world, same(world, orc), Life)->points == -7);
}

RP_STRUCT(Socket, RP_NATIVE(void *, handle), RP_FIELD(int, port));
RP_COMPONENT(Radio, RP_FIELD(Socket, socket), RP_BOUNDED(int, bands, 3));
RP_DEFINE_COMPONENT(Radio, .name = "radio");

static void every_kind_of_queued_change_survives(void **state UNUSED) {
    rp_world *old = world_of(TYPES(Angry, Radio), ACTORS(RP_ACTOR_TYPE_OF(Orc)));
    rp_actor other = rp_spawn(old, Orc);
    rp_defer(old);
    rp_actor unborn = rp_spawn(old, Orc);
    assert_ok(rp_add(old, unborn, Radio));
    assert_ok(rp_put(old, unborn, Angry, (Angry){0}));
    assert_ok(rp_remove(old, other, Health));
    assert_ok(rp_set_enabled(old, unborn, Health, false));
    assert_ok(rp_set_parent_in_place(old, unborn, other));
    assert_ok(rp_set_active(old, other, false));
    assert_ok(rp_set_layer(old, other, 3));
    assert_ok(rp_set_layer_presented(old, 3, false));
    assert_ok(rp_set_name(old, unborn, "Ann"));
    assert_ok(rp_add_tag(old, unborn, "a"));
    assert_ok(rp_remove_tag(old, unborn, "b"));
    assert_ok(rp_possess(old, other, unborn));
    assert_ok(rp_set_paused(old, true));
    assert_ok(rp_despawn(old, rp_spawn_empty(old)));
    queue_set(old, unborn, RP_COMPONENT_OF(Radio), offsetof(Radio, socket.port), 80);
    queue_set(old, unborn, RP_COMPONENT_OF(Radio), offsetof(Radio, bands.count), 2);
    queue_set(old, unborn, RP_COMPONENT_OF(Radio), offsetof(Radio, bands.items[1]), 4);
    queue_set(old, unborn, RP_COMPONENT_OF(rp_transform), sizeof(float), 0);
    old->deferring = false;
    rp_world *world = carry(old, world_like(old, (rp_world_options){0}));
    assert_losses("");
    assert_int_equal(rp_world_hash(world), rp_world_hash(old));
    assert_ok(rp_world_step(world));
    assert_ok(rp_world_step(old));
    assert_int_equal(rp_world_hash(world), rp_world_hash(old));
    assert_string_equal(rp_name(world, same(world, unborn)), "Ann");
    assert_int_equal(rp_read(world, same(world, unborn), Radio)->socket.port, 80);
}

RP_COMPONENT(Percent, RP_FIELD(int, hp));

static rp_status to_percent(Percent *self, const rp_old_value *old UNUSED) {
    self->hp *= 10;
    return RP_OK;
}

RP_DEFINE_COMPONENT(Percent, .name = "health", .version = 1, .migrate = to_percent);

static void a_queued_value_is_migrated_and_a_queued_field_cannot_be(void **state UNUSED) {
    rp_world *old = WORLD_OF(Health);
    rp_actor actor = rp_spawn_empty(old);
    rp_defer(old);
    assert_ok(rp_put(old, actor, Health, (Health){6}));
    queue_set(old, actor, RP_COMPONENT_OF(Health), 0, 7);
    old->deferring = false;
    rp_world *world = carry(old, WORLD_OF(Percent));
    assert_losses("dropped 1 queued change to the component \"health\"" NO_PLACE);
    assert_ok(rp_world_step(world));
    assert_int_equal(rp_read(world, same(world, actor), Percent)->hp, 60);
}

static void a_full_tile_is_migrated_like_any_other(void **state UNUSED) {
    rp_world *old = world_with_an_orc();
    assert_ok(rp_spawn_many(old, Orc, 63, NULL));
    rp_world *world = carry(old, WORLD_OF(Percent));
    assert_int_equal(rp_read(world, same(world, orc), Percent)->hp, 50);
    assert_int_equal(rp_world_hash(carry(old, WORLD_WITH(Orc))), rp_world_hash(old));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_unchanged_game_loses_nothing),
        TEST(renamed_types_keep_their_values_and_new_fields_get_the_actors_defaults),
        TEST(a_removed_component_is_reported_once),
        TEST(an_actor_outlives_its_type),
        TEST(an_embedded_component_is_on_exactly_the_actors_that_list_it),
        TEST(a_newly_listed_component_begins_its_life),
        TEST(a_new_requirement_is_met_or_else_its_dependent_goes),
        TEST(a_component_that_gains_hooks_counts_as_started),
        TEST(saving_and_loading_run_only_the_hooks_for_native_data),
        TEST(an_instance_that_never_woke_does_so_before_it_can_tick),
        TEST(a_disabled_type_stays_so_under_its_new_name),
        TEST(queued_changes_are_converted_or_reported),
        TEST(every_kind_of_queued_change_survives),
        TEST(a_full_tile_is_migrated_like_any_other),
        TEST(a_queued_value_is_migrated_and_a_queued_field_cannot_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
