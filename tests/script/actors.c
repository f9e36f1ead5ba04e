// Actors, their properties, and the functions of Actors, outside systems.
#include "scripts.h"

static void properties_read_and_write_what_c_does(void **state) {
    rp_world *world = play(
        state,
        "local a, b\n"
        "Game { setup = function() a, b = Actors.spawn 'knight', Actors.spawn() end }\n"
        "ticks(function()\n"
        "  same(a.id, a, a.type, b.type, a.name, a.scene, 'e_cs0x0 e_cs0x0 knight nil  main')\n"
        "  same(a.alive, a.active, a.parent, a.layer, a.scale, 'true true nil 0 vec3(1, 1, 1)')\n"
        "  a.position = vec3(1, 2, 3) a.scale = { 2, 2, 2 } a.rotation_euler = { y = 90 } a.name = "
        "'a'\n"
        "  b.transform.position = { x = 1 } b.rotation = quat(0, 0, 0, 2)\n"
        "  b.parent = a a.layer = 3 a.active = false a.scene = 'cave'\n"
        "  same(a.transform.position, b.rotation, b.parent, a.layer, a.active,\n"
        "       'vec3(1, 2, 3) quat(0, 0, 0, 1) nil 0 true')\n"
        "end, function()\n"
        "  same(b.parent == a, a.layer, a.active, b.active, Actors.effectively_active(b),\n"
        "    b.scene,\n"
        "       'true 3 false true false cave')\n"
        "  assert(b.global_position:distance { 1, 2, 1 } < 1e-4)\n"
        "  assert(math.abs(a.rotation_euler.y - 90) < 0.1)\n"
        "  assert(b.global_rotation:distance(a.rotation) < 1e-4)\n"
        "  fails(function() a.id = 'x' end, 'can only be read')\n"
        "  fails(function() a.layer = 64 end, 'from 0 to 63')\n"
        "  fails(function() a.parent = b end, 'cycle')\n"
        "  fails(function() a.position = 1 end, 'position needs a vec3')\n"
        "  fails(function() a.rotation = quat(0, 0, 0, 0) end, 'e_cs0x0', 'rotation')\n"
        "  fails(function() a.rotation = quat(0 / 0, 0, 0, 1) end, 'e_cs0x0', 'rotation')\n"
        "  fails(function() Actors.spawn(nil, { rotation = quat(0, 0, 0, 0) }) end, 'rotation')\n"
        "  fails(function() a.health = {} end, 'Actors.put')\n"
        "  fails(function() a.health = nil end, 'Actors.remove')\n"
        "  fails(function() return a.postion end, 'did you mean \"position\"')\n"
        "  fails(function() return a['health\\0'] end, 'zero byte')\n"
        "  fails(function() return a.purse end, 'no component or property')\n"
        "end)");
    assert_near(rp_position(world, actor_named(world, "a")), 1, 2, 3);
}

static void a_component_hides_a_property_of_its_name(void **state) {
    play(state, "Component { name = 'layer', fields = { n = 4 } }\n"
                "ticks(function(me) same(me.layer, Actors.add(me, 'layer'), 'nil true') end,\n"
                "      function(me) same(me.layer.n, '4') end)");
}

static void a_spawn_has_its_values_before_awake(void **state) {
    play(state,
         "Component { name = 'a', required = { 'z' }, fields = { n = 0 },\n"
         "  awake = function(self, actor)\n"
         "  note(self.n, actor.name, actor.position.x, actor.parent and actor.parent.name, "
         "actor.health.hp)\n"
         "end }\n"
         "Component { name = 'z', required = { 'health' } }\n"
         "local function spawn(parent)\n"
         "  return Actors.spawn(nil, { a = { n = 1 }, z = {}, health = { hp = 2 }, name = 'x',\n"
         "                             position = { x = 3 }, parent = parent })\n"
         "end\n"
         "Game { setup = function() same(spawn().alive, 'true') end }\n"
         "ticks(function(me)\n"
         "  local new = spawn(me)\n"
         "  new.name = 'y' same(new.alive, 'false')\n"
         "  fails(function() return new.a end, 'since the last boundary')\n"
         "end)");
    assert_notes("1:x:3.0:nil:2 1:y:3.0:director:2");
}

static void a_spawn_or_a_set_with_a_bad_value_changes_nothing(void **state) {
    rp_world *world =
        play(state,
             "local function try(knight)\n"
             "  for _, case in ipairs {\n"
             "    { { health = { hp = 0.5 } }, 'health.hp' }, { { helth = {} }, 'did you mean' },\n"
             "    { { position = 1 }, 'position' }, { { name = 1 }, 'a string' },\n"
             "      { { id = 'x' }, 'read' },\n"
             "    { { layer = -1 }, 'from 0' }, { { parent = 1 }, 'an actor' },\n"
             "      { { active = 1 }, 'true or' },\n"
             "    { { 'health' }, 'a string' }, { 1, 'a table' },\n"
             "  } do fails(function() Actors.spawn('knight', case[1]) end, case[2]) end\n"
             "  fails(function() Actors.spawn 'knigth' end, 'did you mean \"knight\"')\n"
             "  fails(function() Actors.set(knight, 'health', { hp = 1, regen = 'x' }) end,\n"
             "    'health.regen')\n"
             "  same(knight.health.hp, '30')\n"
             "end\n"
             "Game { setup = function() try(Actors.spawn 'knight') end }\n"
             "ticks(function() try(Actors.of_type('knight')[1]) end)");
    assert_int_equal(actor_count(world), 2);
}

static void a_spawn_that_the_world_refuses_part_of_leaves_no_actor(void **state) {
    rp_world *world =
        play(state, "Component { name = 'armour', required = { 'health' } }\n"
                    "local function try()\n"
                    "  local dead = Actors.spawn() Actors.despawn(dead)\n"
                    "  fails(function() Actors.spawn(nil, { armour = {} }) end, 'requires')\n"
                    "  fails(function() Actors.spawn('knight', { parent = dead }) end, 'child')\n"
                    "end\n"
                    "Game { setup = try }\n"
                    "ticks(try)");
    assert_int_equal(actor_count(world), 1);
}

static void changes_of_membership_are_queued_and_say_why_they_are_refused(void **state) {
    play(
        state,
        "Component { name = 'armour', required = { 'health' }, can_disable = true }\n"
        "Component { name = 'core', embedded = true }\n"
        "local function refused(why, ok, reason) assert(ok == false and reason:find(why),\n"
        "  reason) end\n"
        "ticks(function(me)\n"
        "  refused('requires', Actors.add(me, 'armour'))\n"
        "  refused('embedded', Actors.add(me, 'core'))\n"
        "  same(Actors.add(me, 'health'), Actors.add(me, 'armour'), Actors.has(me, 'health'),\n"
        "       Actors.has(nil, 'health'), 'true true false false')\n"
        "  refused('already', Actors.add(me, 'health'))\n"
        "  refused('not present', Actors.set(me, 'health', { hp = 1 }))\n"
        "  fails(function() Actors.add(me, 'purse') end,\n"
        "    'the resource \"purse\" is not a component')\n"
        "  fails(function() Actors.has(me, 'armor') end, 'did you mean \"armour\"')\n"
        "end, function(me)\n"
        "  same(table.concat(Actors.components(me), ' '), 'armour director health')\n"
        "  refused('required by', Actors.remove(me, 'health'))\n"
        "  same(Actors.set(me, 'health', { hp = 1 }), me.health.hp, me.health.regen,\n"
        "    'true 1 0.5')\n"
        "  same(Actors.put(me, 'health', { regen = 2 }), Actors.set_enabled(me, 'armour', false),\n"
        "       Actors.enabled(me, 'armour'), 'true true true')\n"
        "end, function(me)\n"
        "  same(me.health.hp, me.health.regen, Actors.enabled(me, 'armour'), '10 2.0 false')\n"
        "  same(Actors.remove(me, 'armour'), Actors.has(me, 'armour'), 'true true')\n"
        "  local other = Actors.spawn()\n"
        "  assert(Actors.despawn(other)) refused('cannot despawn', Actors.despawn(other))\n"
        "end, function(me) same(me.armour, 'nil') end)");
}

static void actors_are_found_by_id_name_tag_type_and_relation(void **state) {
    play(
        state,
        "local function names(list)\n"
        "  for i, actor in ipairs(list) do list[i] = actor.name end return table.concat(list)\n"
        "end\n"
        "Game { setup = function()\n"
        "  local a = Actors.spawn('knight', { name = 'a', position = { x = 5 } })\n"
        "  local b, c = Actors.spawn('knight', { name = 'b' }), Actors.spawn(nil, { name = 'b' })\n"
        "  assert(Actors.add_tag(b, 'z') and Actors.add_tag(b, 'y') and Actors.add_tag(a, 'z'))\n"
        "  same(table.concat(Actors.tags(b)), names(Actors.tagged 'z'), names(Actors.named 'b'),\n"
        "       names(Actors.of_type 'knight'), 'yz ab bb ab')\n"
        "  same(Actors.remove_tag(b, 'z'), Actors.has_tag(b, 'z'), Actors.has_tag(a, 'z'),\n"
        "    'true false true')\n"
        "  same(Actors.find(b.id) == b, Actors.find 'nobody', 'true nil')\n"
        "  assert(Actors.set_parent_in_place(c, a)) b.parent = a\n"
        "  same(Actors.children(a)[1] == c, c.position.x, b.global_position.x, 'true -5.0 5.0')\n"
        "  same(Actors.set_parent_in_place(a, b) == false, 'true')\n"
        "  b.parent = nil same(b.parent, 'nil')\n"
        "  same(Actors.possess(a, b), Actors.possess(c, b) == false, Actors.pawn_of(a) == b,\n"
        "       Actors.controller_of(b) == a, Actors.pawn_of(b), 'true true true true nil')\n"
        "end }");
}

static void a_query_gives_the_active_actors_that_match_in_slot_order(void **state) {
    play(
        state,
        "local kept\n"
        "Game { setup = function()\n"
        "  for _, values in ipairs { { name = 'a', socket = {} }, { name = 'b' },\n"
        "    { frozen = {} },\n"
        "                            { active = false } } do Actors.spawn('knight', values) end\n"
        "end }\n"
        "ticks(function()\n"
        "  for actor, health, socket in Actors.each('health', '?socket', '!frozen') do\n"
        "    health.hp = 1 note(actor.name, actor.health.hp, socket)\n"
        "  end\n"
        "  same(Actors.count 'health', Actors.count('health', 'frozen'), Actors.count(), '3 1 4')\n"
        "  fails(function() Actors.each('health', '!health') end, 'two terms')\n"
        "  fails(function() Actors.count '!transform' end, 'every actor has')\n"
        "  kept = Actors.each 'health'\n"
        "end, function() fails(function() kept() end, 'only as long as the call') end)");
    assert_notes("a:1:socket b:1:nil");
}

static void setup_can_despawn_and_spawn_inside_a_query(void **state) {
    play(state, "Game { setup = function()\n"
                "  local all = {} for i = 1, 70 do all[i] = Actors.spawn 'knight' end\n"
                "  local seen = 0\n"
                "  for actor, health in Actors.each 'health' do\n"
                "    seen = seen + health.hp // 30\n"
                "    Actors.despawn(all[2 * seen]) Actors.despawn(actor) Actors.spawn()\n"
                "  end\n"
                "  same(seen, Actors.count 'health', '35 0')\n"
                "end }");
}

int test_actors(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(properties_read_and_write_what_c_does),
        BARE_TEST(a_component_hides_a_property_of_its_name),
        BARE_TEST(a_spawn_has_its_values_before_awake),
        BARE_TEST(a_spawn_or_a_set_with_a_bad_value_changes_nothing),
        BARE_TEST(a_spawn_that_the_world_refuses_part_of_leaves_no_actor),
        BARE_TEST(changes_of_membership_are_queued_and_say_why_they_are_refused),
        BARE_TEST(actors_are_found_by_id_name_tag_type_and_relation),
        BARE_TEST(a_query_gives_the_active_actors_that_match_in_slot_order),
        BARE_TEST(setup_can_despawn_and_spawn_inside_a_query)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
