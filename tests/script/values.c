// Fields, proxies and vectors.
#include "scripts.h"

// Runs `body` in a hook of `me`, where `it` is another actor and `s` is its C component "sample".
#define WITH_SAMPLE(body)                                                                          \
    "Game { setup = function() Actors.spawn(nil, { name = 'it', sample = {}, socket = {} }) end }" \
    " ticks(function(me) local it = Actors.named('it')[1] local s = it.sample\n" body "\nend)"

static void a_script_writes_every_type_of_c_field(void **state) {
    rp_world *world = play(
        state,
        WITH_SAMPLE(
            "s.flag = true s.i8 = -128 s.i16 = -32768 s.i32 = -2^31 s.i64 = math.mininteger + 1\n"
            "s.u8 = 255 s.u16 = 65535 s.u32 = 0xffffffff s.u64 = -2 s.f32 = 0.1 s.f64 = 0.1\n"
            "s.fix = -1.5 s.v2 = vec2(1, 2) s.v3 = { 3, 4, 5 } s.v4 = { w = 6 }\n"
            "s.turn = quat() s.tint = color(1, 0, 0) s.mood = 'angry' s.other = me\n"
            "s.text = 'caf\\u{e9}' s.mesh = 'a.obj' s.hand.name = 'axe' s.slots[3] = 7\n"
            "s.bag[1] = { name = 'rope', count = 2 } s.friends = { me, it } s.limit = 0\n"
            "s.spare = s.bag[1] s.spare.count = 9 s.state.heat = 8"));
    const Sample *s = rp_require(world, actor_named(world, "it"), Sample);
    assert_true(s->flag && s->i8 == INT8_MIN && s->i16 == INT16_MIN && s->i32 == INT32_MIN);
    assert_true(s->i64 == INT64_MIN + 1 && s->u8 == UINT8_MAX && s->u16 == UINT16_MAX);
    assert_true(s->u32 == UINT32_MAX && s->u64 == UINT64_MAX - 1);
    assert_true(s->f32 == 0.1f && s->f64 == 0.1 && rp_fixed_to_double(s->fix) == -1.5);
    assert_true(s->v2.y == 2 && s->v3.z == 5 && s->v4.w == 6 && s->turn.w == 1 && s->tint.a == 1);
    assert_true(s->mood == MOOD_ANGRY && s->slots[2] == 7 && s->state.heat == 8);
    assert_same_actor(s->other, actor_named(world, "director"));
    assert_string_equal(rp_string_text(world, s->text), "caf\xc3\xa9");
    assert_string_equal(rp_string_text(world, s->mesh.path), "a.obj");
    assert_string_equal(rp_string_text(world, s->spare.value.name), "rope");
    assert_true(s->bag.count == 1 && s->bag.items[0].count == 2 && s->spare.value.count == 9);
    assert_true(s->friends.count == 2 && s->limit.has_value && s->spare.has_value);
    assert_notes("flag i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 fix v2 v3 v4 turn tint mood other "
                 "text mesh hand.name slots[2] bag.count bag.items[0] friends limit spare "
                 "spare.value.count state.heat");
}

static void a_script_reads_every_type_of_c_field(void **state) {
    rp_world *world = scripted(
        state,
        WITH_SAMPLE(
            "for _, c in ipairs { s, copy(s) } do\n"
            "  same(c.flag, c.i8, c.i16, c.i32, c.i64, 'true -1 -2 -3 9007199254740993')\n"
            "  same(c.u8, c.u16, c.u32, c.u64, '200 60000 4000000000 -1')\n"
            "  same(c.f32, c.f64, c.fix, c.v2, c.tint,\n"
            "    '0.5 2.0 3.0 vec2(1, 2) color(0, 0, 1, 0)')\n"
            "  same(c.mood, c.other == it, c.text, c.mesh, '7 true hi ')\n"
            "  same(#c.slots, c.slots[2], c.slots[4], #c.bag, c.bag[1].count, c.bag[2], c.bag[0],\n"
            "       '3 5 nil 1 6 nil nil')\n"
            "  same(c.limit, c.spare, c.state.heat, '4 nil 9')\n"
            "end\n"
            "same(type(copy(s).bag), s.bag[1], s, copy(3), 'table sample.bag.items[0] sample 3')"));
    rp_actor it = actor_named(world, "it");
    *rp_require(world, it, Sample) = (Sample){.flag = true,
                                              .i8 = -1,
                                              .i16 = -2,
                                              .i32 = -3,
                                              .i64 = (INT64_C(1) << 53) + 1,
                                              .u8 = 200,
                                              .u16 = 60000,
                                              .u32 = 4000000000,
                                              .u64 = UINT64_MAX,
                                              .f32 = 0.5f,
                                              .f64 = 2,
                                              .fix = rp_fixed_from_int(3),
                                              .v2 = {1, 2},
                                              .tint = {0, 0, 1, 0},
                                              .mood = 7,
                                              .other = it,
                                              .text = rp_string_intern(world, "hi"),
                                              .slots = {0, 5, 0},
                                              .bag = {1, {{.count = 6}, {.count = 7}}},
                                              .limit = {true, 4},
                                              .state = {9}};
    direct(world);
}

static void a_value_that_would_not_come_back_is_refused(void **state) {
    play(
        state,
        WITH_SAMPLE(
            "for _, case in ipairs {\n"
            "  { 'i32', 1.5, 'sample.i32 needs an integer, not 1.5' },\n"
            "    { 'i64', 2^63, 'an integer' },\n"
            "  { 'i32', '3', 'not \"3\"' }, { 'i32', nil, 'not nil' }, { 'i64', 0/0, 'not nan' },\n"
            "  { 'i8', 128, 'from -128 to 127, not 128' }, { 'i32', 1 << 31, 'to 2147483647' },\n"
            "  { 'u8', -1, 'from 0 to 255' }, { 'u32', 1 << 32, 'to 4294967295' },\n"
            "  { 'fix', 1 << 39, 'sample.fix needs a number from' }, { 'fix', 0/0, 'not nan' },\n"
            "  { 'flag', 1, 'true or false' }, { 'f32', '1', 'a number' },\n"
            "    { 'text', 1, 'a string' },\n"
            "  { 'text', 'a\\0b', 'zero byte' }, { 'other', 1, 'an actor or nil' },\n"
            "  { 'mood', 'angyr', 'did you mean \"angry\"' }, { 'v3', vec2(), 'needs a vec3' },\n"
            "  { 'v3', { 1, 2 }, 'needs 3 numbers' }, { 'v3', { w = 1 }, 'no field \"w\"' },\n"
            "  { 'hand', { cuont = 1 }, 'did you mean \"count\"' },\n"
            "    { 'hand', 1, 'needs a table' },\n"
            "  { 'bag', { {}, { count = 0.5 } }, 'sample.bag[2].count needs an integer' },\n"
            "  { 'bag', { {}, {}, {}, {} }, 'room for 3' },\n"
            "    { 'slots', { x = 1 }, 'needs a list' },\n"
            "  { 'heat', 1, 'did you mean \"state.heat\"' },\n"
            "    { 'i33', 1, 'has no field \"i33\"' },\n"
            "  { 'i32\\0', 1, 'zero byte' },\n"
            "} do fails(function() s[case[1]] = case[2] end, case[3]) end\n"
            "fails(function() return s.texts end, 'did you mean \"text\"')\n"
            "fails(function() return #s end, 'only a list')"));
    assert_notes("");
}

static void a_hook_is_as_exact_with_its_own_fields(void **state) {
    rp_world *world = scripted(
        state,
        "Component { name = 'c', fields = { big = 0, i = Field.int32, f = Field.float, d = 0.0,\n"
        "    a_name_that_is_too_long_for_lua_to_keep_only_once = 0 },\n"
        "  on_changed = function() error 'not for its own writes' end,\n"
        "  update = function(self)\n"
        "    self.big = self.big + (1 << 61) + 1 self.i = 3.0 self.f = 1 self.d = 1 / 3\n"
        "    self.a_name_that_is_too_long_for_lua_to_keep_only_once = 2\n"
        "    fails(function() self.big = 1.5 end, 'c.big needs an integer')\n"
        "    fails(function() self.i = 1 << 31 end, 'c.i needs an integer from')\n"
        "    fails(function() self.f = '1' end, 'c.f needs a number')\n"
        "    same(self.i, self.f, self.d == 1 / 3,\n"
        "         self.a_name_that_is_too_long_for_lua_to_keep_only_once, '3 1.0 true 2')\n"
        "  end }");
    rp_actor actor = spawn_with(world, "c");
    for (int i = 0; i < 3; i++)
        assert_done(world, rp_world_step(world));
    assert_int_equal(integer_of(world, actor, "c", "big"), 3 * ((INT64_C(1) << 61) + 1));
}

static void on_changed_is_called_only_for_a_change(void **state) {
    play(state,
         WITH_SAMPLE("s.i32 = 0 s.text = '' s.limit = nil s.bag = {} s.hand = { count = 1 }\n"
                     "s.i32 = 1 s.i32 = 1\n"
                     "Actors.set(it, 'sample', { i32 = 1, hand = { count = 2 }, u8 = 3 })"));
    assert_notes("i32 u8 hand.count");
}

static void on_changed_can_run_inside_a_script_and_set_more(void **state) {
    play(state, "Component { name = 'link', fields = { n = 0, next = Field.actor },\n"
                "  on_changed = function(self, actor, path)\n"
                "    if path ~= 'n' then return end\n"
                "    note(actor.name, self.n)\n"
                "    self.next.link.n = self.n + 1\n"
                "    self.n = self.n * 10\n"
                "  end }\n"
                "local a, b\n"
                "Game { setup = function()\n"
                "  a, b = Actors.spawn(nil, { name = 'a', link = {} }),\n"
                "    Actors.spawn(nil, { name = 'b', link = {} })\n"
                "  a.link.next, b.link.next = b, a\n"
                "end }\n"
                "ticks(function(me) a.link.n = 1 same(a.link.n, b.link.n, me.director.left,\n"
                "  '30 20 0') end)");
    assert_notes("a:1 b:2");
}

static void assigning_a_table_replaces_the_whole_part(void **state) {
    play(state,
         WITH_SAMPLE("s.hand = { name = 'axe', count = 5 } s.hand = { name = 'bow' }\n"
                     "s.slots = { 1, 2, 3 } s.slots = { 4 } s.bag = { { name = 'a' } }\n"
                     "same(s.hand.name, s.hand.count, s.slots[1], s.slots[2], s.bag[1].count,\n"
                     "     'bow 1 4 0 0')\n"
                     "local seen = {} for key in pairs(s.hand) do seen[#seen + 1] = key end\n"
                     "for i, n in pairs(s.slots) do seen[#seen + 1] = i .. '=' .. n end\n"
                     "same(table.concat(seen, ' '), table.concat(s.slots, ','),\n"
                     "  'name count 1=4 2=0 3=0 4,0,0')"));
}

static void a_list_works_as_a_sequence(void **state) {
    play(
        state,
        WITH_SAMPLE(
            "local bag = s.bag\n"
            "local function names()\n"
            "  local all = '' for _, item in ipairs(bag) do all = all .. item.name end return all\n"
            "end\n"
            "bag[#bag + 1] = { name = 'c' } table.insert(bag, { name = 'a' })\n"
            "table.insert(bag, 1, { name = 'b' }) same(names(), 'bca')\n"
            "fails(function() bag[4] = {} end, '3 of at most 3')\n"
            "fails(function() table.insert(bag, {}) end, 'room for 3')\n"
            "table.sort(bag, function(x, y) return x.name < y.name end) same(names(), 'abc')\n"
            "same(table.remove(bag, 1).name, names(), 'a bc')\n"
            "bag[#bag] = nil same(names(), 'b')\n"
            "fails(function() bag[3] = {} end, 'no [3]') fails(function() bag[0] = {} end,\n"
            "  'no [0]')\n"
            "fails(function() return bag.count end, 'sample.bag', '#')\n"
            "table.remove(bag) bag[#bag] = nil same(table.remove(bag), #bag, 'nil 0')"));
}

static void an_inserted_element_takes_nothing_from_the_one_that_it_moves(void **state) {
    play(state, WITH_SAMPLE("s.bag = { { name = 'a', count = 7 } }\n"
                            "table.insert(s.bag, 1, { name = 'b' })\n"
                            "same(s.bag[1].count, s.bag[2].count, '0 7')"));
}

static void a_list_with_nil_in_it_keeps_its_elements_when_they_move(void **state) {
    play(state,
         WITH_SAMPLE(
             "local friends = s.friends\n"
             "s.friends = { me, me, it } friends[2] = nil\n"
             "table.insert(friends, me)\n"
             "same(#friends, friends[2], friends[3] == it, friends[4] == me, '4 nil true true')\n"
             "table.remove(friends) table.remove(friends)\n"
             "same(#friends, friends[1] == me, '2 true')\n"
             "table.remove(friends, 1) same(#friends, friends[1], '1 nil')"));
}

static void native_fields_are_out_of_reach(void **state) {
    rp_world *world =
        play(state,
             WITH_SAMPLE(
                 "it.socket.number = 3\n"
                 "fails(function() return it.socket.handle end, 'native')\n"
                 "fails(function() it.socket.handle = nil end, 'native')\n"
                 "fails(function() Actors.put(it, 'socket', { handle = 1 }) end, 'native')\n"
                 "for key in pairs(it.socket) do same(key, 'number') end\n"
                 "same(copy(it.socket).handle, Actors.put(me, 'socket', it.socket), 'nil true')"));
    const Socket *copy = rp_require(world, actor_named(world, "director"), Socket);
    assert_int_equal(copy->number, 3);
    assert_ptr_not_equal(copy->handle, rp_require(world, actor_named(world, "it"), Socket)->handle);
}

static void a_proxy_of_a_dead_actor_never_reaches_the_next_in_its_slot(void **state) {
    rp_world *world = play(
        state,
        "local old, health, new\n"
        "Game { setup = function() old = Actors.spawn 'knight' health = old.health end }\n"
        "local function stale()\n"
        "  fails(function() return health.hp end, '\"health\"', 'dead')\n"
        "  fails(function() health.hp = 1 end, 'dead') fails(function() copy(health) end, 'dead')\n"
        "  fails(function() for _ in pairs(health) do end end, 'dead')\n"
        "  fails(function() return old.health end, 'dead')\n"
        "  fails(function() return old.position end, 'dead')\n"
        "  fails(function() old.name = 'x' end, 'dead')\n"
        "  same(old.alive, old, 'false 0v1')\n"
        "end\n"
        "ticks(function() Actors.despawn(old) same(health.hp, '30') end,\n"
        "      function() stale() new = Actors.spawn('knight', { name = 'new' }) end,\n"
        "      function() new.health.hp = 5 stale() same(new == old, new.health.hp, 'false 5')\n"
        "      end)");
    assert_int_equal(actor_named(world, "new").index, 0);
}

static void a_kept_self_is_stale_in_the_hook_of_the_next_actor_in_its_slot(void **state) {
    rp_world *world =
        scripted(state, "local kept\n"
                        "Component { name = 'c', fields = { n = 0 }, update = function(self)\n"
                        "  if kept then fails(function() kept.n = 1 end, 'dead') note(self.n) end\n"
                        "  kept = self\n"
                        "end }");
    for (int i = 0; i < 2; i++) {
        rp_actor actor = spawn_with(world, "c");
        assert_done(world, rp_world_step(world));
        assert_done(world, rp_despawn(world, actor));
    }
    assert_notes("0");
}

static void a_proxy_of_a_removed_component_or_element_is_an_error(void **state) {
    play(state,
         "local s, item, spare\n"
         "ticks(function(me) Actors.put(me, 'sample', { bag = { {}, {} }, spare = {} }) end,\n"
         "  function(me)\n"
         "    s = me.sample item, spare = s.bag[2], s.spare\n"
         "    table.remove(s.bag) s.spare = nil\n"
         "    for _, part in ipairs { item, spare } do\n"
         "      fails(function() return part.count end, 'has been removed')\n"
         "      fails(function() part.count = 1 end, 'has been removed')\n"
         "    end\n"
         "    Actors.remove(me, 'sample')\n"
         "  end, function(me)\n"
         "    fails(function() return s.i32 end, 'no longer has \"sample\"')\n"
         "    fails(function() s.i32 = 1 end, 'no longer has \"sample\"')\n"
         "    fails(function() return item.count end, 'no longer has \"sample\"')\n"
         "    same(me.sample, 'nil')\n"
         "  end)");
}

static void a_proxy_follows_a_restore(void **state) {
    rp_world *world = scripted(
        state,
        "local early, late\n"
        "Game { setup = function() early = Actors.spawn('knight').health end,\n"
        "  report = function() note(early.hp) fails(function() return late.hp end, 'dead') end }\n"
        "local actor\n"
        "ticks(function() early.hp = 1 actor = Actors.spawn 'knight' end,\n"
        "      function() late = actor.health end)");
    rp_snapshot *snapshot = rp_world_snapshot(world);
    assert_done(world, rp_world_restore(direct(world), snapshot));
    rp_snapshot_release(snapshot);
    rp_game_rules(rp_world_game(world))->report(world);
    assert_string_equal(logged(), "");
    assert_notes("30");
}

static void vectors_are_values_with_operators(void **state) {
    play(state,
         "local a, b = vec3(1, 2, 2), vec3(0, 4, 0)\n"
         "same(a + b, a - { 1, 1, 1 }, -a, 'vec3(1, 6, 2) vec3(0, 1, 1) vec3(-1, -2, -2)')\n"
         "same(a * b, 2 * a, a / 2, 'vec3(0, 8, 0) vec3(2, 4, 4) vec3(0.5, 1, 1)')\n"
         "same(a == vec3(1, 2, 2), a == b, vec4() == quat(0, 0, 0, 0), 'true false false')\n"
         "same(a:length(), a:distance(b), a:dot(b), a:cross(b), '3.0 3.0 8.0 vec3(-8, 0, 4)')\n"
         "same(b:normalize(), vec4():normalize(), vec2(1, 0):cross { 0, 2 },\n"
         "     'vec3(0, 1, 0) vec4(0, 0, 0, 0) 2.0')\n"
         "same(a:lerp(b, 0.5), a:with { y = 7 }, a.y, 'vec3(0.5, 3, 1) vec3(1, 7, 2) 2.0')\n"
         "same(color(), color(1, 0, 0).a, quat(), select('#', vec2():unpack()),\n"
         "     'color(0, 0, 0, 1) 1.0 quat(0, 0, 0, 1) 2')\n"
         "local function near(u, v) assert(u:distance(v) < 1e-3) end\n"
         "local q = quat_from_euler { y = 90 }\n"
         "near(q, quat_from_axis_angle({ 0, 1, 0 }, math.pi / 2)) near(q * vec3(1, 0, 0), { z = -1 "
         "})\n"
         "near(q * q:inverse(), quat()) near(quat():slerp(q, 0.5):to_euler(), { y = 45 })\n"
         "fails(function() return q:lerp(q, 0) end, 'slerp')\n"
         "fails(function() a.y = 3 end, 'v:with{ y = 1 }')\n"
         "fails(function() return a.w end, 'no field \"w\"')\n"
         "fails(function() return a:lenght() end, 'did you mean \"length\"')\n"
         "fails(function() return a + 1 end, 'needs a vec3, not 1')\n"
         "fails(function() return a + vec2() end, 'not vec2(0, 0)')\n"
         "fails(function() return a:dot() end, 'needs a vec3, not nothing')\n"
         "fails(function() return vec3(1, 2) end, 'takes 3 numbers')\n"
         "ticks(function() end)");
}

static void vectors_compute_the_bits_that_c_does(void **state) {
    rp_world *world =
        play(state, WITH_SAMPLE("local a, b = vec3(0.1, 0.7, -3.3), vec3(5.9, 1e-3, 2.2)\n"
                                "s.v3 = quat_from_euler(b) * a:cross(b):normalize():lerp(b, 0.3)\n"
                                "s.v2 = { a:dot(b), a:distance(b) }"));
    rp_vec3 a = {0.1f, 0.7f, -3.3f}, b = {5.9f, 1e-3f, 2.2f};
    rp_vec3 v3 = rp_quat_rotate(rp_quat_from_euler(b),
                                rp_vec3_lerp(rp_vec3_normalize(rp_vec3_cross(a, b)), b, 0.3f));
    rp_vec2 v2 = {rp_vec3_dot(a, b), rp_vec3_distance(a, b)};
    const Sample *s = rp_require(world, actor_named(world, "it"), Sample);
    assert_memory_equal(&s->v3, &v3, sizeof v3);
    assert_memory_equal(&s->v2, &v2, sizeof v2);
}

static void a_steady_tick_of_numbers_never_calls_the_allocator(void **state) {
    rp_world *world = scripted(
        state,
        "Resource { name = 'sum', fields = { n = 0 } }\n"
        "Component { name = 'echo', fields = { n = 0 }, on_changed = function() end }\n"
        "Component { name = 'c', state = { t = Field.float }, fields = { n = 0, u = Field.uint8,\n"
        "    row = Field.array { of = 0.0, count = 2 }, peer = Field.actor },\n"
        "  fixed_update = function(self, actor) self.peer = actor end,\n"
        "  update = function(self, actor, dt)\n"
        "    self.n = self.n + math.random(3) self.u = self.n % 256 self.row[2] = self.row[2] + "
        "dt\n"
        "    self.state.t = self.state.t + dt self.peer.health.hp = actor.health.hp + 1\n"
        "    actor.echo.n = Tick.number Resources.purse.gold = Resources.purse.gold + 1\n"
        "  end }\n"
        "System { name = 's', reads = { 'c' }, writes = { 'health', 'sum' },\n"
        "  row = function(actor)\n"
        "  actor.health.regen = actor.c.state.t Resources.sum.n = Resources.sum.n + 1\n"
        "end }\n"
        "Game { update = { 's' }, setup = function() for _ = 1, 100 do\n"
        "  Actors.spawn('knight',\n"
        "    { c = {}, echo = {}, script = { source = 'scripts/game.lua' } })\n"
        "end end }\n"
        "return { update = function(_, actor) actor.health.hp = actor.health.hp - 1 end }");
    step_times(world, 3);
    size_t calls = heap.calls;
    step_times(world, 20);
    assert_int_equal(heap.calls, calls);
    assert_int_equal(rp_read_resource(world, Purse)->gold, 2300);
}

int test_values(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(a_script_writes_every_type_of_c_field),
        BARE_TEST(a_script_reads_every_type_of_c_field),
        BARE_TEST(a_value_that_would_not_come_back_is_refused),
        BARE_TEST(a_hook_is_as_exact_with_its_own_fields),
        BARE_TEST(on_changed_is_called_only_for_a_change),
        BARE_TEST(on_changed_can_run_inside_a_script_and_set_more),
        BARE_TEST(assigning_a_table_replaces_the_whole_part),
        BARE_TEST(a_list_works_as_a_sequence),
        BARE_TEST(an_inserted_element_takes_nothing_from_the_one_that_it_moves),
        BARE_TEST(a_list_with_nil_in_it_keeps_its_elements_when_they_move),
        BARE_TEST(native_fields_are_out_of_reach),
        BARE_TEST(a_proxy_of_a_dead_actor_never_reaches_the_next_in_its_slot),
        BARE_TEST(a_kept_self_is_stale_in_the_hook_of_the_next_actor_in_its_slot),
        BARE_TEST(a_proxy_of_a_removed_component_or_element_is_an_error),
        BARE_TEST(a_proxy_follows_a_restore),
        BARE_TEST(vectors_are_values_with_operators),
        BARE_TEST(vectors_compute_the_bits_that_c_does),
        BARE_TEST(a_steady_tick_of_numbers_never_calls_the_allocator)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
