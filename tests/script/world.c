// The API for what is not one actor: time, signals, players, scenes, assets, space and swarms.
#include "scripts.h"

static void a_script_reads_the_tick_and_changes_the_world(void **state) {
    rp_world *world = direct(begin(
        state,
        game_of("Game { tick_rate = 4 }\n"
                "ticks(function()\n"
                "  World.set_paused(true) World.set_layer_presented(5, false) World.log 'hello'\n"
                "  Resources.purse.gold = 3\n"
                "  fails(function() Resources.purse = {} end, 'cannot be assigned')\n"
                "  fails(function() return Resources.purs end, 'did you mean \"purse\"')\n"
                "  fails(function() return Tick.numbr end, 'did you mean \"number\"')\n"
                "end, function()\n"
                "  same(Tick.number, Tick.fixed_step, Tick.dt, Tick.time, Tick.seed, Tick.paused,\n"
                "       World.layer_presented(5), World.layer_presented(0),\n"
                "         '2 2 0.25 0.5 -1 true false true')\n"
                "end)"),
        (rp_world_options){.seed = UINT64_MAX}));
    assert_string_equal(logged(), "scripts/game.lua:3: hello");
    assert_int_equal(rp_read_resource(world, Purse)->gold, 3);
}

static void messages_can_be_delayed_and_cancelled(void **state) {
    play(
        state,
        "Component { name = 'ear', subscribes = { 'ping' },\n"
        "  on_message = function(_, _, ping) note(Tick.number, ping.value) end }\n"
        "local function idle() end\n"
        "ticks(function(me)\n"
        "  local ear = Actors.spawn(nil, { ear = {} })\n"
        "  assert(Messages.publish('ping', { value = 1 }))\n"
        "  Messages.send(ear, 'ping', { value = 2 }, { after_ticks = 2, always = true, key = 7 })\n"
        "  Messages.send(ear, 'ping', { value = 3 },\n"
        "    { after_ticks = 1, always = true, key = me })\n"
        "  Messages.publish('ping', { value = 4 }, { after_ticks = 1, always = true, key = 7 })\n"
        "  Messages.publish('ping', { value = 5 }, { after_ticks = 1 })\n"
        "  assert(Messages.cancel(ear, 'ping', me) and Messages.cancel(nil, 'ping', 7))\n"
        "  fails(function() Messages.send(ear, 'ping', {}, { after = 1 }) end,\n"
        "    'no option \"after\"')\n"
        "  fails(function() Messages.send(nil, 'ping') end, 'expected an actor, not nil')\n"
        "  local gone = Actors.spawn() Actors.despawn(gone)\n"
        "  same((Messages.send(gone, 'ping')), 'false')\n"
        "  World.set_paused(true)\n"
        "end, idle, idle)");
    assert_notes("1:1 3:2");
}

static void note_cue(void *context UNUSED, rp_world *world UNUSED, const rp_cue *cue) {
    note("%s:%llx:%d", cue->type->name, (unsigned long long)cue->key,
         (int)*(const int64_t *)cue->value);
}

static void a_cue_is_keyed_by_the_running_actor_unless_it_has_a_key(void **state) {
    rp_world *world = scripted(
        state, "Cue { name = 'bang', fields = { size = 1 } }\n"
               "System { name = 's', row = function() Cues.emit('bang', { size = 3 }) end }\n"
               "Game { update = { 's' } }\n"
               "ticks(function() Cues.emit 'bang' Cues.emit('bang', { size = 2 }, 9) end)");
    assert_done(world, rp_world_listen(world, &(rp_cue_listener){.receive = note_cue}));
    direct(world);
    assert_notes("bang:100000000:1 bang:9:2 bang:100000000:3");
}

static void a_bot_gives_input_issues_commands_and_sees_how_they_went(void **state) {
    rp_world *world = scripted(
        state, "Input { name = 'pad', fields = { x = 5 } }\n"
               "Command { name = 'buy', fields = { price = 1 }, run = function(arguments, player)\n"
               "  note('buy', player, Players.input(player).x, Players.input(2).x)\n"
               "  fails(function() Players.input(0).x = 1 end, 'can only be read')\n"
               "  fails(function() Players.give_input(0) end, '`bot` or `setup`')\n"
               "  fails(function() Players.results() end, '`bot` and `report`')\n"
               "  if arguments.price > 1 then return false, 'too_dear' end\n"
               "end }\n"
               "System { name = 's', run = function() same(Players.input(1).x, '11') end }\n"
               "Game { players = 2, update = { 's' }, bot = function(player)\n"
               "  local result = Players.results()[player + 1]\n"
               "  if result then note(result.command, result.player, result.reason) end\n"
               "  Players.give_input(player, { x = 10 + player })\n"
               "  Players.issue(player, 'buy', { price = player + 1 })\n"
               "end }");
    assert_done(world, rp_world_run_bots(world));
    assert_done(world, rp_world_step(world));
    assert_done(world, rp_world_run_bots(world));
    assert_notes("buy:0:10:5 buy:1:11:5 buy:0:nil buy:1:too_dear");
}

static void scenes_prefabs_and_assets_come_from_the_project(void **state) {
    folder root = make_folder();
    add_file(&root, "lamp.json", "{\"actors\": [{\"components\": {\"glow\": {\"watts\": 40}}}]}");
    add_file(&root, "map.txt", "#.#");
    rp_asset_library *assets = rp_asset_library_create(root.path, NULL, NULL);
    direct(begin(
        state,
        game_of(
            "Component { name = 'glow', fields = { watts = 0 },\n"
            "  awake = function(self, actor) note(self.watts, actor.position.x, actor.scene) end\n"
            "  }\n"
            "System { name = 's', run = function()\n"
            "  same(Assets.data 'map.txt', '#.#')\n"
            "  if Tick.number == 1 then Actors.instantiate('lamp.json',\n"
            "    { position = { x = 3 } }) end\n"
            "end }\n"
            "Game { update = { 's' },\n"
            "  load_data = function() Scenes.define 'lamp.json' Assets.load_data 'map.txt' end,\n"
            "  setup = function()\n"
            "    Actors.instantiate('lamp.json', { position = { x = 1 } })\n"
            "    fails(function() Scenes.define 'none.json' end, 'none.json')\n"
            "    fails(function() Assets.load_data 'none.txt' end, 'none.txt')\n"
            "  end }\n"
            "ticks(function()\n"
            "  Actors.instantiate('lamp.json', { position = { x = 2 } })\n"
            "  Scenes.open('lamp.json', 'hall')\n"
            "  Scenes.set_presented('hall', false)\n"
            "  Assets.request 'map.txt' Assets.request 'lamp.json'\n"
            "  fails(function() Actors.instantiate('lamp.json', { glow = {} }) end, 'Actors.put')\n"
            "  fails(function() Actors.instantiate 'lamb.json' end, 'lamb.json')\n"
            "  fails(function() Scenes.define 'lamp.json' end, 'reads a file')\n"
            "  fails(function() Assets.load_data 'map.txt' end, 'reads a file')\n"
            "end, function()\n"
            "  same(Scenes.presented 'hall', Actors.count 'glow', Assets.data 'none',\n"
            "    'false 3 nil')\n"
            "  Scenes.close 'hall' Assets.release 'lamp.json'\n"
            "  Assets.hold_pack 'none.zip' Assets.release_pack 'none.zip'\n"
            "end, function() same(Scenes.presented 'hall', Actors.count 'glow', 'true 3') end)"),
        (rp_world_options){.assets = assets}));
    assert_done(*state, rp_assets_wait(*state));
    assert_int_equal(rp_asset_library_get_stats(assets).assets, 1);
    end_world(state);
    rp_asset_library_destroy(assets);
    remove_folder(&root);
    assert_notes("40:1.0:main 40:2.0:main 40:0.0:hall 40:3.0:main");
}

static void spatial_queries_give_every_hit_nearest_first(void **state) {
    play(state,
         "Swarm { name = 'dots', capacity = 1, position = 'at', radius = 0.5,\n"
         "  fields = { at = vec3(0, 3, 0) } }\n"
         "Game { setup = function()\n"
         "  local all = {}\n"
         "  for x = 300, 1, -1 do\n"
         "    all[x] = Actors.spawn(nil, { spatial = { radius = 0.25 }, position = { x = x }, "
         "layer = x % 3 })\n"
         "  end\n"
         "  Swarms.spawn 'dots' Actors.add_tag(all[9], 'nine')\n"
         "  local hits = Spatial.in_sphere({}, 1000, { actors = true })\n"
         "  same(#hits, hits[1].actor == all[1], hits[1].radius, hits[300].position,\n"
         "    hits[300].distance,\n"
         "       '300 true 0.25 vec3(300, 0, 0) 300.0')\n"
         "  local dot = Spatial.nearest({}, 5, { swarm = 'dots' })[1]\n"
         "  same(dot.swarm, dot.row, dot.actor, dot.radius, 'dots 0 nil 0.5')\n"
         "  local function first(options) return Spatial.nearest({}, nil,\n"
         "    options)[1].position.x end\n"
         "  same(first { ignore = all[1] }, first { tag = 'nine' }, first { layers = { 2 } },\n"
         "    '2.0 9.0 2.0')\n"
         "  same(#Spatial.nearest {}, #Spatial.nearest({}, 0.5),\n"
         "    #Spatial.nearest({}, nil, { limit = 40 }),\n"
         "       #Spatial.in_sphere({}, 9, { limit = 0 }), #Spatial.in_sphere({}, 9, { layers = {} "
         "}), '1 0 40 0 0')\n"
         "  same(#Spatial.in_box({ 1, -1, -1 }, { 4, 1, 1 }), #Spatial.on_segment({}, { y = 9 }),\n"
         "       #Spatial.on_segment({}, { y = 9 }, 1), '4 1 2')\n"
         "end }");
}

static void rows_of_a_swarm_are_copies(void **state) {
    play(state,
         "Swarm { name = 'sparks', capacity = 2, fields = { life = 3, at = vec2() } }\n"
         "System { name = 's', writes = { 'sparks' }, run = function()\n"
         "  for index, row in Swarms.each 'sparks' do\n"
         "    Swarms.set('sparks', index, { life = row.life - 1 }) end\n"
         "  if Tick.number == 2 then\n"
         "    assert(Swarms.retire('sparks', 1) and Swarms.count 'sparks' == 1) end\n"
         "  if Tick.number == 3 then assert(Swarms.spawn('sparks', { life = 9 }) == true) end\n"
         "  if Tick.number == 4 then Swarms.clear 'sparks' end\n"
         "end }\n"
         "Game { update = { 's' } }\n"
         "ticks(function()\n"
         "  same(Swarms.spawn 'sparks', Swarms.spawn('sparks', { at = { 1, 2 } }), '0 1')\n"
         "  local index,\n"
         "    why = Swarms.spawn 'sparks' assert(index == false and why:find 'sparks', why)\n"
         "  Swarms.get('sparks', 1).life = 0\n"
         "  same(Swarms.retire('sparks', 0), Swarms.get('sparks', 2), 'true nil')\n"
         "  fails(function() Swarms.set('sparks', 2, {}) end, 'no row 2')\n"
         "end, function()\n"
         "  local row = Swarms.get('sparks', 1)\n"
         "  same(row.life, row.at, Swarms.get('sparks', 0), '2 vec2(1, 2) nil')\n"
         "end, function() same(Swarms.count 'sparks', '0') end,\n"
         "function() same(Swarms.get('sparks', 0).life, '9') end,\n"
         "function() same(Swarms.count 'sparks', '0')\n"
         "Swarms.spawn 'sparks' Swarms.clear 'sparks' end,\n"
         "function() same(Swarms.count 'sparks', '0') end)");
}

static void a_verb_takes_and_gives_the_fields_of_its_structs(void **state) {
    play(state, "ticks(function()\n"
                "  local each, left = Subsystems.lazy.share(17, 5) same(each, left, '3 2')\n"
                "  local share = Subsystems.test.share\n"
                "  fails(function() share(1) end, 'test.share failed: nobody to share with')\n"
                "  fails(function() share(1, -1) end, 'test.share failed: out of bounds')\n"
                "  fails(function() share(1, 0.5) end, 'test.share.divisor needs an integer')\n"
                "  fails(function() share(1, 2, 3) end, 'takes 2 arguments, not 3')\n"
                "  fails(function() Subsystems.test.shar() end, 'did you mean \"share\"')\n"
                "  fails(function() return Subsystems.tset end, 'did you mean \"test\"')\n"
                "end)");
}

static void keyed_random_numbers_are_those_of_c(void **state) {
    rp_world *world = play(
        state, "ticks(function(me)\n"
               "  note(Random.range(me, 2, -5, 1 << 40), ('%.9f'):format(Random.float(7, 3)))\n"
               "end)");
    const rp_tick *tick = rp_world_tick(world);
    char wanted[64];
    (void)snprintf(wanted, sizeof wanted, "%lld:%.9f",
                   (long long)rp_random_range(tick, rp_actor_key(actor_named(world, "director")), 2,
                                              -5, INT64_C(1) << 40),
                   rp_random_float(tick, 7, 3));
    assert_notes(wanted);
}

int test_world(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(a_script_reads_the_tick_and_changes_the_world),
        BARE_TEST(messages_can_be_delayed_and_cancelled),
        BARE_TEST(a_cue_is_keyed_by_the_running_actor_unless_it_has_a_key),
        BARE_TEST(a_bot_gives_input_issues_commands_and_sees_how_they_went),
        BARE_TEST(scenes_prefabs_and_assets_come_from_the_project),
        BARE_TEST(spatial_queries_give_every_hit_nearest_first),
        BARE_TEST(rows_of_a_swarm_are_copies),
        BARE_TEST(a_verb_takes_and_gives_the_fields_of_its_structs),
        BARE_TEST(keyed_random_numbers_are_those_of_c)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
