// Holds the annotations against the tables that hooks and `frame` are given, and the options that
// a frame takes. tests/tool/drift does the same for all that `setup` can reach.
#include "scripts.h"

#include "view/frame.h"

// Adds a file of the project to a script, as a string.
static void quote(char *script, size_t room, const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = strlen(script);
    size += (size_t)snprintf(script + size, room - size, "[====[");
    size += fread(script + size, 1, room - size - 16, file);
    assert_true(feof(file) && !fclose(file));
    (void)snprintf(script + size, room - size, "]====],");
}

static const char game[] =
    "local annotations, source = table.unpack((require 'files'))\n"
    "local function add_fields(class, names)\n"
    "  local parents, body = annotations:match('@class rp%.' .. class .. "
    "'%f[:\\n](.-)\\n(.-\\n)\\n')\n"
    "  for name in body:gmatch '@field ([%w_]+)' do names[name] = true end\n"
    "  for parent in parents:gmatch 'rp%.(%w+)' do add_fields(parent, names) end\n"
    "  return names\n"
    "end\n"
    "local function listed(names)\n"
    "  local all = '' for name in pairs(names) do all = all .. ' ' .. name end return all\n"
    "end\n"
    "local function shaped(class, ...)\n"
    "  local names = {}\n"
    "  for _, value in ipairs { ... } do for name in pairs(value) do names[name] = true end end\n"
    "  same(listed(names), listed(add_fields(class, {}))) note(class)\n"
    "end\n"
    "local function takes(class, call)\n"
    "  local known = {}\n"
    "  for word in source:gmatch '\"([%w_]+)\"' do\n"
    "    local _, why = pcall(call, { [word] = print })\n"
    "    known[word] = not (why or ''):find 'there is no option' or nil\n"
    "  end\n"
    "  same(listed(known), listed(add_fields(class, {})))\n"
    "end\n"
    "Command { name = 'no', run = function() return false, 'no' end }\n"
    "Swarm { name = 'dots', capacity = 1, position = 'at', fields = { at = vec3() } }\n"
    "Component { name = 'ear', update = function() Subsystems.test.touch() end,\n"
    "  on_collision = function(_, _, collision) shaped('Collision', collision) end,\n"
    "  on_animation_event = function(_, _, event) shaped('AnimationEvent', event) end }\n"
    "Game { setup = function()\n"
    "    Actors.spawn(nil, { ear = {}, spatial = {} }) Swarms.spawn 'dots'\n"
    "    Players.issue(0, 'no')\n"
    "  end,\n"
    "  frame = function(f)\n"
    "    shaped('Hit', table.unpack(Spatial.in_sphere({}, 1)))\n"
    "    shaped('Frame', f) shaped('Session', f.session) shaped('CommandResult', f.results[1])\n"
    "    takes('ScreenText', function(options) f.text('', options) end)\n"
    "    takes('ScreenSprite', f.sprite) takes('HostOptions', f.host) takes('JoinOptions', "
    "f.join)\n"
    "  end }";

static void what_a_script_is_given_has_the_annotated_names(void **state) {
    static char files[1 << 17];
    strcpy(files, "return {");
    quote(files, sizeof files, REPRISE_SOURCE_DIR "/src/cli/annotations/reprise.lua");
    quote(files, sizeof files, REPRISE_SOURCE_DIR "/src/script/frame_calls.c");
    files[strlen(files) - 1] = '}';
    rp_error error;
    rp_game *made =
        try_game(game, &(rp_script_file){.path = "scripts/files.lua", .text = files}, NULL, &error);
    assert_string_equal(made ? "" : error.message, "");
    rp_world *world = begin(state, made, (rp_world_options){0});
    assert_done(world, rp_world_step(world));
    rp_frame *frame = rp_frame_create(NULL);
    const rp_frame_info info = {.status = RP_BAD_INPUT,
                                .error = "gone",
                                .session_error = "cut off",
                                .session = &(rp_session_info){0},
                                .session_address = "here",
                                .results = rp_world_result(world, 0),
                                .result_count = 1};
    rp_frame_run(frame, world, &info, NULL, NULL);
    rp_frame_destroy(frame);
    assert_string_equal(logged(), "");
    assert_notes("Collision AnimationEvent Hit Frame Session CommandResult");
}

int test_annotations(void) {
    const struct CMUnitTest tests[] = {BARE_TEST(what_a_script_is_given_has_the_annotated_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
