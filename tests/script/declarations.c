// What scripts declare, and what is refused.
#include "scripts.h"

static const rp_component *type_of(rp_world *world, const char *name) {
    const rp_component *type = rp_game_find_component(rp_world_game(world), name);
    assert_non_null(type);
    return type;
}

static void each_declarator_makes_its_kind_of_type_with_its_options(void **state) {
    rp_world *world = scripted(
        state,
        "Component { name = 'a', embedded = true, required = { 'health', 'b' }, always = true,\n"
        "  subscribes = { 'ping', 'm' }, can_disable = true, runtime_only = true, was = 'z',\n"
        "  version = 3, on_message = function() end }\n"
        "Component { name = 'b' } Resource { name = 'r', fields = { n = 1 } }\n"
        "Message { name = 'm' } Cue { name = 'c' } Input { name = 'i', fields = { x = 0 } }\n"
        "Command { name = 'd', fields = { who = Field.actor, whom = Field.actor },\n"
        "  required = { who = 'b', whom = { 'health', 'dead' } }, run = function() end }\n"
        "Swarm { name = 's', capacity = 9, position = 'at', radius = 2, layer = 5,\n"
        "  fields = { at = vec2() } }\n"
        "Swarm { name = 't', capacity = 1, position = 'at', radius = 'r',\n"
        "  fields = { at = vec3(), r = Field.float } }\n"
        "Subsystem { name = 'u', always = true }\n"
        "ActorType { name = 'k', components = { 'b', 'health', 'a' }, was = 'j' }\n"
        "Game { tick_rate = 25, players = 3 }");
    const rp_component *a = type_of(world, "a");
    assert_int_equal(a->storage, RP_STORAGE_EMBEDDED);
    assert_true(a->always && a->can_disable && a->runtime_only && a->version == 3);
    assert_string_equal(a->was, "z");
    assert_string_equal(a->file, "scripts/game.lua:1");
    assert_true(a->required[0] == RP_COMPONENT_OF(Health) && a->required[1] == type_of(world, "b"));
    assert_true(a->subscribes[1] == type_of(world, "m") && !a->subscribes[2]);

    const rp_component *b = type_of(world, "b");
    assert_false(b->storage || b->always || b->can_disable || b->runtime_only || b->type->size);
    assert_int_equal(type_of(world, "r")->storage, RP_STORAGE_RESOURCE);
    assert_int_equal(type_of(world, "m")->storage, RP_STORAGE_MESSAGE);
    assert_int_equal(type_of(world, "c")->storage, RP_STORAGE_CUE);
    assert_ptr_equal(type_of(world, "i"), rp_game_input(rp_world_game(world)));
    assert_true(type_of(world, "u")->subsystem && type_of(world, "u")->always);

    const rp_requirement *required = type_of(world, "d")->command->required;
    assert_true(required[0].component == b && !required[0].reason && !required[2].path);
    assert_string_equal(required[1].reason, "dead");
    const rp_swarm_rules *swarm = type_of(world, "s")->swarm;
    assert_true(swarm->capacity == 9 && swarm->radius == 2 && swarm->layer == 5);
    assert_string_equal(swarm->position, "at");
    assert_string_equal(type_of(world, "t")->swarm->radius_field, "r");

    const rp_actor_type *k = rp_game_find_actor_type(rp_world_game(world), "k");
    assert_true(k->components[0] == b && k->components[2] == a);
    assert_string_equal(k->was, "j");
    assert_int_equal(rp_game_rules(rp_world_game(world))->tick_rate, 25);
    assert_int_equal(rp_game_rules(rp_world_game(world))->players, 3);
}

static void fields_have_their_kinds_in_the_order_of_their_names(void **state) {
    rp_world *world = scripted(
        state, "local fields = { a = 1, b = 4.0, c = true, d = '', e = vec2(), f = color() }\n"
               "for kind in ('bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 '\n"
               "    .. 'float double fixed vec2 vec3 vec4 quat color actor string "
               "asset'):gmatch('%S+') do\n"
               "  fields['x_' .. kind] = Field[kind]\n"
               "end\n"
               "Component { name = 'all', fields = fields, state = { n = 0 } }");
    const rp_type *type = type_of(world, "all")->type;
    for (size_t i = 0; i < type->field_count; i++)
        note("%s", type->fields[i].type->name);
    assert_notes("int64_t double bool rp_string rp_vec2 rp_color rp_actor rp_asset bool rp_color "
                 "double rp_fixed float int16_t int32_t int64_t int8_t rp_quat rp_string uint16_t "
                 "uint32_t uint64_t uint8_t rp_vec2 rp_vec3 rp_vec4 state");
    assert_true(type->fields[type->field_count - 1].state);
}

static void a_field_keeps_its_metadata(void **state) {
    rp_world *world = scripted(
        state, "Component { name = 'c', fields = {\n"
               "  a = Field.float { label = 'L', tooltip = 'T', unit = 'kg', widget = 'slider',\n"
               "    was = 'old', range = { 0, 2.5 }, hidden = true, unhashed = true },\n"
               "  b = Field.list { of = Field.int8 { range = { 1, 3 } }, capacity = 2,\n"
               "    read_only = true, transient = true } } }");
    const rp_field *fields = type_of(world, "c")->type->fields;
    rp_meta a = fields[0].meta, b = fields[1].meta;
    note("%s %s %s %s %s %g %g", a.label, a.tooltip, a.unit, a.widget, a.was, a.range[0],
         a.range[1]);
    assert_notes("L T kg slider old 0 2.5");
    assert_true(a.hidden && a.unhashed && !a.read_only && !a.transient);
    assert_true(!b.hidden && !b.unhashed && b.read_only && b.transient && b.range[1] == 3);
}

static void defaults_come_from_the_field_and_then_the_actor_type(void **state) {
    play(state,
         "Component { name = 'c', state = { n = 7 }, fields = {\n"
         "  text = 'hi', mesh = Field.asset { default = 'a.obj' }, turn = Field.quat,\n"
         "  big = math.maxinteger, fix = Field.fixed { default = 0.25 },\n"
         "  mode = Field.enum { cases = { 'a', 'b' }, default = 'b' },\n"
         "  pair = Field.struct { fields = { x = 1, y = 2, tag = 'in' }, default = { y = 5 } },\n"
         "  row = Field.array { of = 3, count = 2 },\n"
         "  maybe = Field.optional { of = 0, default = 4 },\n"
         "  names = Field.array { of = 'anon', count = 2 },\n"
         "  list = Field.list { of = Field.vec2, capacity = 3, default = { { 1, 2 } } } } }\n"
         "ActorType { name = 't', components = { 'c', 'health' }, defaults = {\n"
         "  c = { text = 'ho', pair = { x = 9, tag = 'out' }, list = {}, state = { n = 8 } },\n"
         "  health = { hp = 2 }, transform = { position = { y = 3 } } } }\n"
         "Game { setup = function()\n"
         "  local c = Actors.spawn(nil, { c = {} }).c\n"
         "  same(c.text, c.mesh, c.turn, c.big, c.fix, c.mode,\n"
         "       'hi a.obj quat(0, 0, 0, 1) 9223372036854775807 0.25 b')\n"
         "  same(c.pair.x, c.pair.y, c.pair.tag, c.row[2], c.maybe, c.list[1], c.state.n,\n"
         "       c.names[2], '1 5 in 3 4 vec2(1, 2) 7 anon')\n"
         "  local t = Actors.spawn('t', { health = { regen = 1 } })\n"
         "  same(t.c.text, t.c.pair.x, t.c.pair.y, t.c.pair.tag, #t.c.list, t.c.state.n,\n"
         "       t.health.hp, t.position, 'ho 9 5 out 0 8 2 vec3(0, 3, 0)')\n"
         "end }");
}

#define FIELDS(fields) "Component { name = 'c', fields = { " fields " } }"
#define SYSTEM(options) "System { name = 's', " options " } Game { update = { 's' } }"

static void every_refusal_names_the_file_and_the_line(void **state UNUSED) {
    static const char *const refusals[][2] = {
        {"x = = 1", "unexpected symbol"},
        {"error('no')", "no"},
        {"count = 1", "count"},
        {"require 'helper'", "did you mean \"scripts/helpers.lua\""},
        {"require 'game'", "has not finished loading"},
        {"Actors.spawn()", "no world while scripts load"},
        {"math.random()", "no world while scripts load"},
        {"Component 'c'", "takes one table"},
        {"Component {}", "needs a `name`"},
        {"Component { name = 3 }", "needs a string as `name`, not 3"},
        {"Component { name = 'a\\0b' }", "zero byte"},
        {"Component { 'c' }", "with no name"},
        {"Component { name = 'c', feilds = {} }", "did you mean \"fields\""},
        {"Component { name = 'c', udpate = function() end }", "did you mean \"update\""},
        {"Component { name = 'c', update = 3 }", "needs a function as `update`"},
        {"Component { name = 'c', always = 1 }", "needs a boolean"},
        {"Component { name = 'c', version = 1.5 }", "not 1.5"},
        {"Component { name = 'c', required = 'health' }", "needs a table"},
        {"Component { name = 'c', required = { 'helth' } }", "did you mean \"health\""},
        {"Component { name = 'c', required = { health = true } }", "list of names"},
        {"Component { name = 'c', required = { 'purse' } }", "purse"},
        {"Component { name = 'c', subscribes = { 'health' } }", "health"},
        {"Component { name = 'c', on_message = { pnig = print } }", "did you mean \"ping\""},
        {"Component { name = 'c', on_message = { purse = print } }", "not a message"},
        {"Component { name = 'c', on_message = { ping = 1 } }", "a function for each name"},
        {"Component { name = 'health' }", "types.c"},
        {"Component { name = 'script' }", "script"},
        {"Component { name = 'transform' }", "transform"},
        {"Component { name = 'c' } Resource { name = 'c', fields = { n = 0 } }", "\"c\""},
        {"Resource { name = 'r', update = print }", "has no hook \"update\""},
        {"Message { name = 'm', state = { n = 0 } }", "has no option \"state\""},
        {"Input { name = 'a', fields = { n = 0 } } Input { name = 'b', fields = { n = 0 } }",
         "\"b\""},
        {"Command { name = 'd' }", "run"},
        {"Command { name = 'd', run = print, required = { 'health' } }", "argument = "},
        {"Command { name = 'd', run = print, required = { who = 'health' } }", "who"},
        {"Command { name = 'd', run = print, required = { who = {} } }", "perhaps a reason"},
        {"Swarm { name = 's', fields = { n = 0 } }", "capacity"},
        {"Swarm { name = 's', capacity = 1, fields = { n = 0 }, position = 'at' }", "at"},
        {"Swarm { name = 's', capacity = 1, fields = { n = 0 }, layer = 64 }", "0 to 63"},
        {"ActorType { name = 'knight' }", "knight"},
        {"ActorType { name = 't', components = { 'purse' } }", "purse"},
        {"ActorType { name = 't', components = { 'health', 'health' } }", "health"},
        {"ActorType { name = 't', defaults = { health = { hp = 1 } } }", "health"},
        {"ActorType { name = 't', defaults = { purse = {} } }", "not a component"},
        {"ActorType { name = 't', defaults = { health = { hq = 1 } } }", "did you mean \"hp\""},
        {"ActorType { name = 't', defaults = { health = { hp = 1.5 } } }", "health.hp needs an"},
        {"ActorType { name = 't', defaults = { socket = { handle = 1 } } }", "native"},
        {"Component { name = 'c', required = { 'health' } } "
         "ActorType { name = 't', components = { 'c' } }",
         "health"},
        {"System { name = 's', run = print }", "is in no list"},
        {SYSTEM(""), "run"},
        {SYSTEM("run = print, row = print"), "run"},
        {SYSTEM("run = print, reads = { 'ping' }"), "ping"},
        {SYSTEM("row = print, reads = { 'health' }, writes = { 'health' }"), "health"},
        {"System { name = 'sync', run = print } Game { update = { 'sync' } }", "sync point"},
        {"System { name = 's', run = print } " SYSTEM("run = print"), "declared twice"},
        {"Game { update = { 's' } }", "not a system"},
        {"Game {} Game {}", "declared twice"},
        {"Game { name = 'g' }", "the game has no option \"name\""},
        {"Game { name = 1 }", "the game has no option \"name\""},
        {"Component { name = 'c', hurt = function() end }", "A helper must be a `local`"},
        {"setmetatable(Component { name = 'c' }, { __index = { start = print } })", "inherit"},
        {"Game { players = 65 }", "players"},
        {"Game { integer_only = true } " FIELDS("x = 0.5"), "integer_only"},
        {FIELDS("1"), "field with no name"},
        {FIELDS("['a.b'] = 1"), "not a plain name"},
        {FIELDS("['a\\0b'] = 1"), "zero byte"},
        {FIELDS("state = 1"), "beside `fields`"},
        {FIELDS("x = {}"), "such as Field.list"},
        {FIELDS("x = 'a\\0b'"), "zero byte"},
        {FIELDS("x = Field.int"), "did you mean"},
        {FIELDS("x = Field.int8(3)"), "table of options"},
        {FIELDS("x = Field.int8 { default = 128 }"), "from -128 to 127"},
        {FIELDS("x = Field.int8 { defualt = 1 }"), "did you mean \"default\""},
        {FIELDS("x = Field.int8 { range = { 1 } }"), "two numbers"},
        {FIELDS("x = Field.int8 { range = { 3, 1 } }"), "range"},
        {FIELDS("x = Field.actor { default = 1 }"), "an actor or nil"},
        {FIELDS("x = Field.enum"), "cases"},
        {FIELDS("x = Field.enum { cases = { 'a', 'a' } }"), "two cases"},
        {FIELDS("x = Field.enum { cases = { 'on' }, default = 'no' }"), "has no case"},
        {FIELDS("x = Field.struct"), "fields"},
        {FIELDS("x = Field.list { of = Field.struct, capacity = 2 }"), "fields"},
        {FIELDS("x = Field.list { of = 0 }"), "needs `capacity`"},
        {FIELDS("x = Field.array { count = 2 }"), "needs `of`"},
        {FIELDS("x = Field.list { of = 0, capacity = 1, default = { 1, 2 } }"), "room for 1"},
        {FIELDS("x = Field.array { of = 0, count = 1 << 27 }"), "65536"},
        {"Resource { name = 'r', fields = { x = Field.array { of = 0, count = 1 << 28 } } }",
         "larger than"},
        {"local f = {} for i = 1, 65 do f['f' .. i] = 0 end Component { name = 'c', fields = f }",
         "more than 64"},
        {"local o = {} o.of = Field.optional(o) " FIELDS("x = o.of"), "nested"}};
    int wrong = 0;
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        char script[512];
        rp_error error = {0};
        (void)snprintf(script, sizeof script, "\n\n%s", refusals[i][0]);
        rp_game *game = try_game(script, NULL, NULL, &error);
        rp_game_destroy(game);
        if (game || !error.status ||
            !mentions(error.message,
                      (const char *[]){"scripts/game.lua:3", refusals[i][1], NULL})) {
            print_error("  that was for: %s\n", refusals[i][0]);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

static void a_misspelt_hook_or_a_bad_field_is_refused_at_its_own_line(void **state UNUSED) {
    rp_error error;
    assert_null(try_game("local C = Component { name = 'c' }\n\nfunction C:strat() end", NULL, NULL,
                         &error));
    assert_mentions(error.message, "game.lua:3: component \"c\" has no hook \"strat\"");
    assert_null(try_game(FIELDS("\nx = Field.bool { default = 1 }"), NULL, NULL, &error));
    assert_mentions(error.message, "game.lua:2: ", "\"x\"", "true or false");
}

static void a_name_can_be_used_in_any_file_and_nothing_is_declared_later(void **state) {
    const rp_script_file late = {.path = "scripts/z/late.lua",
                                 .text = "Component { name = 'late' } return { n = 3 }"};
    direct(begin(
        state,
        try_game("ActorType { name = 't', components = { 'late' } }\n"
                 "ticks(function()\n"
                 "  same(require('z.late').n, require 'z.late' == require 'z/late', '3 true')\n"
                 "  fails(function() Cue { name = 'c' } end, 'only while scripts load')\n"
                 "end)",
                 &late, NULL, NULL),
        (rp_world_options){0}));
}

static void bad_lists_of_files_are_refused_and_no_files_make_a_plain_game(void **state UNUSED) {
    rp_error error;
    assert_null(try_game("", &(rp_script_file){"scripts/game.lua", "", 0}, NULL, &error));
    assert_string_equal(error.message, "scripts/game.lua is given twice");
    assert_null(try_game("", &(rp_script_file){"scripts/a.lua", NULL, 0}, NULL, &error));
    assert_string_equal(error.message, "scripts/a.lua has no text");
    assert_null(try_game("error()", NULL, NULL, NULL));

    rp_game *plain = rp_script_game_create(NULL, NULL, NULL);
    assert_null(rp_game_find_component(plain, "script"));
    rp_game_destroy(plain);
}

static void a_project_gives_every_script_under_its_folder_but_hidden_ones(void **state UNUSED) {
    folder root = make_folder();
    add_file(&root, "scripts/a.lua", "Component { name = require 'deep.name' }");
    add_file(&root, "scripts/deep/name.lua", "return 'found'");
    add_file(&root, "scripts/empty.lua", "");
    add_file(&root, "scripts/.scrap.lua", "not Lua");
    add_file(&root, "scripts/notes.txt", "not Lua");
    rp_error error = {0};
    rp_game *game = rp_script_game_load(NULL, root.path, &error);
    remove_folder(&root);
    assert_string_equal(error.message, "");
    assert_non_null(rp_game_find_component(game, "found"));
    rp_game_destroy(game);
    assert_null(rp_script_game_load(NULL, root.path, NULL));
    assert_null(rp_script_game_load(NULL, NULL, NULL));
}

int test_declarations(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(each_declarator_makes_its_kind_of_type_with_its_options),
        BARE_TEST(fields_have_their_kinds_in_the_order_of_their_names),
        BARE_TEST(a_field_keeps_its_metadata),
        BARE_TEST(defaults_come_from_the_field_and_then_the_actor_type),
        BARE_TEST(every_refusal_names_the_file_and_the_line),
        BARE_TEST(a_misspelt_hook_or_a_bad_field_is_refused_at_its_own_line),
        BARE_TEST(a_name_can_be_used_in_any_file_and_nothing_is_declared_later),
        BARE_TEST(bad_lists_of_files_are_refused_and_no_files_make_a_plain_game),
        BARE_TEST(a_project_gives_every_script_under_its_folder_but_hidden_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
