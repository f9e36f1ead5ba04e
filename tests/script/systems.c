// Systems: what they see, what they may touch, and their place in the schedule.
#include "scripts.h"

// Knights "a" and "b", of which the second is frozen, and a system with these options.
#define KNIGHTS_AND(options)                                                                       \
    "local a, b\n"                                                                                 \
    "Game { update = { 's' }, setup = function()\n"                                                \
    "  a = Actors.spawn('knight', { name = 'a', spatial = {} })\n"                                 \
    "  b = Actors.spawn('knight', { name = 'b', frozen = {}, sample = {} })\n"                     \
    "end }\n"                                                                                      \
    "System { name = 's', " options " }\n"

static int64_t gold_after_a_step(void **state, const char *script) {
    end_world(state);
    rp_world *world = scripted(state, script);
    assert_done(world, rp_world_step(world));
    assert_string_equal(logged(), "");
    return rp_read_resource(world, Purse)->gold;
}

// The purse gets a digit for each row: 1 for "a", and 2 for "b".
#define ROWS(options)                                                                              \
    KNIGHTS_AND(                                                                                   \
        "writes = { 'purse' }, " options ", row = function(actor)\n"                               \
        "  Resources.purse.gold = Resources.purse.gold * 10 + (actor == a and 1 or 2) end")
#define AFTER_SETUP(change) "Subsystem { name = 'u', fixed_update = function() " change " end }"

static void rows_are_the_actors_that_match_the_terms(void **state) {
    assert_int_equal(gold_after_a_step(state, ROWS("reads = { 'health' }")), 12);
    assert_int_equal(gold_after_a_step(state, ROWS("with = { 'frozen' }")), 2);
    assert_int_equal(gold_after_a_step(state, ROWS("without = { 'frozen' }")), 1);
    assert_int_equal(gold_after_a_step(state, ROWS("optional_reads = { 'sample' }")), 12);
    assert_int_equal(gold_after_a_step(state, ROWS("lookups = { 'sample' }")), 12);
    assert_int_equal(
        gold_after_a_step(state, ROWS("always = false") AFTER_SETUP("a.active = false")), 2);
    assert_int_equal(
        gold_after_a_step(state, ROWS("include_inactive = true") AFTER_SETUP("a.active = false")),
        12);
    assert_int_equal(
        gold_after_a_step(state, ROWS("always = false") AFTER_SETUP("World.set_paused(true)")), 0);
    assert_int_equal(
        gold_after_a_step(state, ROWS("always = true") AFTER_SETUP("World.set_paused(true)")), 12);
}

static void a_row_writes_its_own_values_at_once_and_calls_no_on_changed(void **state) {
    gold_after_a_step(
        state,
        KNIGHTS_AND("writes = { 'health', 'transform' }, optional_writes = { 'sample' },\n"
                    "row = function(actor, dt)\n"
                    "  actor.health.hp = actor.health.hp + 1 actor.position = { x = dt * 60 }\n"
                    "  same(actor.sample ~= nil, actor.frozen ~= nil,\n"
                    "    actor == a and 'false false' or 'true true')\n"
                    "  if actor.sample then table.insert(actor.sample.bag, { name = 'new' }) end\n"
                    "end"));
    rp_world *world = *state;
    rp_actor b = actor_named(world, "b");
    assert_int_equal(rp_require(world, b, Health)->hp, 31);
    assert_near(rp_position(world, b), 1, 0, 0);
    assert_string_equal(rp_string_text(world, rp_require(world, b, Sample)->bag.items[0].name),
                        "new");
    assert_notes("");
}

static void a_system_that_runs_once_can_loop_and_write_any_actor(void **state) {
    assert_int_equal(
        gold_after_a_step(
            state,
            KNIGHTS_AND(
                "writes = { 'health', 'purse', 'transform' }, spatial = true, run = function(dt)\n"
                "  for _, health in Actors.each 'health' do\n"
                "    b.health.hp = b.health.hp + health.hp end\n"
                "  b.rotation_euler = { y = 90 } b.scale = { 2, 2, 2 } b.position = { z = 4 }\n"
                "  same(b.global_position, b.global_rotation == b.rotation,\n"
                "    Actors.count 'frozen',\n"
                "       Actors.has(a, 'frozen'), Actors.named('a')[1].id, #Actors.components(a),\n"
                "       'vec3(0, 0, 4) true 1 false e_cs0x0 2')\n"
                "  same(Spatial.nearest({})[1].actor == a, #Spatial.in_sphere({}, 1),\n"
                "    #Spatial.in_box({}, {}),\n"
                "       #Spatial.on_segment({}, { x = 1 }), dt == Tick.dt, 'true 1 1 1 true')\n"
                "  Resources.purse.gold = b.health.hp\n"
                "end")),
        120);
}

static void touching_what_is_not_declared_says_what_to_declare(void **state) {
    gold_after_a_step(
        state,
        "Swarm { name = 'sparks', capacity = 4, fields = { n = 0 } }\n" KNIGHTS_AND(
            "writes = { 'health' }, with = { 'frozen' }, row = function(actor)\n"
            "  fails(function() return actor.sample.i32 end, 'reads \"sample\"', '`reads`')\n"
            "  fails(function() actor.sample.i32 = 1 end, 'writes \"sample\"', '`writes`')\n"
            "  fails(function() return actor.position end, 'reads \"transform\"')\n"
            "  fails(function() return actor.global_position end, 'reads \"transform\"')\n"
            "  fails(function() actor.position = {} end, 'writes \"transform\"')\n"
            "  fails(function() return a.health.hp end, '`lookups`')\n"
            "  fails(function() a.health.hp = 1 end, 'Actors.set')\n"
            "  fails(function() return Resources.purse.gold end, 'reads \"purse\"')\n"
            "  fails(function() Spatial.nearest {} end, 'spatial = true')\n"
            "  fails(function() Swarms.get('sparks', 0) end, 'reads \"sparks\"')\n"
            "  fails(function() Swarms.count 'sparks' end, 'reads \"sparks\"')\n"
            "  fails(function() for _ in Swarms.each 'sparks' do end end, 'reads \"sparks\"')\n"
            "  fails(function() Swarms.set('sparks', 0, {}) end, 'writes \"sparks\"')\n"
            "  for _, call in ipairs {\n"
            "    function() actor.name = 'x' end, function() Actors.add_tag(a, 'x') end,\n"
            "    function() Actors.find 'x' end, function() Actors.enabled(a, 'health') end,\n"
            "    function() Actors.set_parent_in_place(a, b) end,\n"
            "    function() World.log 'x' end, function() World.set_layer_presented(1, false)\n"
            "    end,\n"
            "    function() Scenes.open 'x' end, function() Assets.request 'x' end,\n"
            "    function() Subsystems.test.share(1, 1) end,\n"
            "  } do fails(call, 'a system cannot') end\n"
            "end"));
    gold_after_a_step(state, KNIGHTS_AND("reads = { 'health' }, row = function(actor)\n"
                                         "  fails(function() actor.health.hp = 1 end, '`writes`')\n"
                                         "end"));
}

static void a_system_queues_its_changes(void **state) {
    play(
        state,
        "Component { name = 'ear', on_message = function(_, _, ping) note('heard', ping.value)\n"
        "  end }\n" KNIGHTS_AND(
            "reads = { 'health' }, with = { 'frozen' }, row = function(actor)\n"
            "  local new = Actors.spawn('knight', { ear = {}, position = { x = 2 }, parent = a })\n"
            "  assert(Actors.set(actor, 'sample', { other = new })\n"
            "    and Actors.set(a, 'health', { hp = 1 }))\n"
            "  assert(Actors.remove(actor, 'frozen') and Actors.add(a, 'twin')\n"
            "    and Actors.possess(a, new))\n"
            "  assert(Actors.set_enabled(a, 'twin', false)\n"
            "    and Actors.put(new, 'health', { hp = 2 }))\n"
            "  assert(Messages.send(new, 'ping', { value = 3 })\n"
            "    and Actors.despawn(Actors.spawn()))\n"
            "  actor.parent = new actor.active = false World.set_paused(true)\n"
            "  same(a.health.hp, new.alive, '30 false')\n"
            "end") "ticks(function() end, function()\n"
                   "  local new = b.sample.other\n"
                   "  same(new.position.x, new.health.hp, new.parent == a,\n"
                   "    Actors.pawn_of(a) == new,\n"
                   "       '2.0 2 true true')\n"
                   "  same(a.health.hp, Actors.enabled(a, 'twin'), b.frozen, b.active,\n"
                   "    b.parent == new,\n"
                   "       Tick.paused, Actors.count(), '1 false nil false true true 3')\n"
                   "end)");
    assert_mentions(take_notes(), "other", "heard:3");
}

static void an_actor_that_a_system_has_just_spawned_cannot_be_assigned_to_a_field(void **state) {
    gold_after_a_step(
        state,
        "Swarm { name = 'sparks', capacity = 1, fields = { by = Field.actor } }\n"
        "Subsystem { name = 'u', start = function() Swarms.spawn 'sparks' end }\n" KNIGHTS_AND(
            "writes = { 'sample', 'sparks' }, row = function(actor)\n"
            "  local new = Actors.spawn()\n"
            "  fails(function() actor.sample.other = new end, 'Actors.set')\n"
            "  fails(function() table.insert(actor.sample.friends, new) end, 'Actors.set')\n"
            "  fails(function() Swarms.set('sparks', 0, { by = new }) end, 'Actors.set')\n"
            "  actor.sample.friends = { a }\n"
            "end"));
}

static void do_nothing(rp_job *job UNUSED) {}

static const rp_system first = {.name = "first", .run = do_nothing};
static const rp_system second = {.name = "second", .run = do_nothing};
static const rp_rules with_systems = {.update = (const rp_system *const[]){&first, &second, NULL}};

static const char *schedule_of(const char *list) {
    char script[200];
    static rp_error error;
    (void)snprintf(script, sizeof script,
                   "System { name = 's', run = print } Game { update = { %s } }", list);
    rp_game *game = try_game(script, NULL, &with_systems, &error);
    if (!game)
        return error.message;
    for (const rp_system *const *system = rp_game_rules(game)->update; *system; system++)
        note("%s", *system == RP_SYNC_POINT ? "|" : (*system)->name);
    rp_game_destroy(game);
    return take_notes();
}

static void the_systems_of_c_come_first_unless_the_script_places_them_all(void **state UNUSED) {
    assert_string_equal(schedule_of("'sync', 's'"), "first second | s");
    assert_string_equal(schedule_of("'second', 's', 'first'"), "second s first");
    rp_error error;
    assert_null(try_game("System { name = 'first', run = print }", NULL, &with_systems, &error));
    assert_mentions(error.message, "game.lua:1: ", "here and in C");
    assert_mentions(schedule_of("'s', 'first'"), "game.lua:1: ", "but not \"second\"");
}

static void each_phase_runs_its_list_and_a_sync_point_commits(void **state) {
    assert_int_equal(
        gold_after_a_step(
            state, "for digit, name in ipairs { 'fixed', 'early', 'synced', 'late' } do\n"
                   "  System { name = name, writes = { 'purse' }, run = function()\n"
                   "    local purse = Resources.purse\n"
                   "    purse.gold = purse.gold * 100 + digit * 10 + Actors.count()\n"
                   "    Actors.spawn()\n"
                   "  end }\n"
                   "end\n"
                   "Game { late_update = { 'late' }, update = { 'early', 'sync', 'synced' },\n"
                   "       fixed_update = { 'fixed' } }"),
        10213243);
}

int test_systems(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(rows_are_the_actors_that_match_the_terms),
        BARE_TEST(a_row_writes_its_own_values_at_once_and_calls_no_on_changed),
        BARE_TEST(a_system_that_runs_once_can_loop_and_write_any_actor),
        BARE_TEST(touching_what_is_not_declared_says_what_to_declare),
        BARE_TEST(a_system_queues_its_changes),
        BARE_TEST(an_actor_that_a_system_has_just_spawned_cannot_be_assigned_to_a_field),
        BARE_TEST(the_systems_of_c_come_first_unless_the_script_places_them_all),
        BARE_TEST(each_phase_runs_its_list_and_a_sync_point_commits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
