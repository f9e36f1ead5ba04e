// The fixture of the tests of scripts.
#define _XOPEN_SOURCE 700
#include "scripts.h"

#include <ftw.h>
#include <sys/stat.h>

const char *program_path;

static const char helpers[] =
    "local function join(...)\n"
    "  local words = table.pack(...)\n"
    "  for i = 1, words.n do words[i] = tostring(words[i]) end\n"
    "  return words\n"
    "end\n"
    "local function same(...)\n"
    "  local words = join(...)\n"
    "  local got, wanted = table.concat(words, ' ', 1, words.n - 1), words[words.n]\n"
    "  if got ~= wanted then error(('got [%s], not [%s]'):format(got, wanted), 2) end\n"
    "end\n"
    "local function fails(f, ...)\n"
    "  local ok, why = pcall(f)\n"
    "  if ok then error('it did not fail', 2) end\n"
    "  if not why:find('^scripts/game.lua:%d+: ') then error('no line in: ' .. why, 2) end\n"
    "  for _, part in ipairs { ... } do\n"
    "    if not why:find(part, 1, true) then error(('no [%s] in: %s'):format(part, why), 2) end\n"
    "  end\n"
    "end\n"
    "local function note(...) Subsystems.test.note(table.concat(join(...), ':')) end\n"
    "local function ticks(...)\n"
    "  local list = { ... }\n"
    "  Component { name = 'director', always = true, fields = { left = #list },\n"
    "    update = function(self, actor)\n"
    "      if self.left == 0 then return end\n"
    "      self.left = self.left - 1\n"
    "      list[#list - self.left](actor)\n"
    "    end }\n"
    "end\n"
    "return { same, fails, note, ticks }\n";

rp_game *try_game(const char *script, const rp_script_file *more, const rp_rules *rules,
                  rp_error *error) {
    static char text[1 << 14];
    (void)snprintf(text, sizeof text,
                   "local same, fails, note, ticks = table.unpack(require 'helpers'); %s", script);
    const rp_script_file files[] = {{.path = "scripts/helpers.lua", .text = helpers},
                                    {.path = "scripts/game.lua", .text = text},
                                    more ? *more : (rp_script_file){0},
                                    {0}};
    return rp_script_game_create(&(rp_game_options){.module = RP_THIS_MODULE, .rules = rules},
                                 files, error);
}

rp_game *game_of(const char *script) {
    rp_error error;
    rp_game *game = try_game(script, NULL, NULL, &error);
    if (!game)
        fail_msg("%s", error.message);
    return game;
}

rp_world *begin(void **state, rp_game *game, rp_world_options options) {
    assert_non_null(game);
    rp_world *world = world_of(state, game, options);
    rp_game_destroy(game);
    assert_done(world, rp_data_refresh(world));
    assert_done(world, rp_world_setup(world));
    return world;
}

rp_world *scripted(void **state, const char *script) {
    return begin(state, game_of(script), (rp_world_options){0});
}

rp_world *direct(rp_world *world) {
    if (!rp_game_find_component(rp_world_game(world), "director"))
        return world;
    rp_actor director = named(world, spawn_with(world, "director"), "director");
    while (integer_of(world, director, "director", "left"))
        assert_done(world, rp_world_step(world));
    return world;
}

rp_world *play(void **state, const char *script) {
    rp_world *world = direct(scripted(state, script));
    assert_string_equal(logged(), "");
    return world;
}

void end_world(void **state) {
    rp_world_destroy(*state);
    *state = NULL;
}

rp_actor actor_named(rp_world *world, const char *name) {
    rp_actor actor = rp_find_named(world, name, RP_NULL_ACTOR);
    assert_false(rp_actor_is_null(actor));
    return actor;
}

rp_actor spawn_with(rp_world *world, const char *component) {
    rp_actor actor = rp_spawn_empty(world);
    assert_done(world, rp_add_by_name(world, actor, component));
    return actor;
}

int64_t integer_of(rp_world *world, rp_actor actor, const char *component, const char *path) {
    int64_t value = 0;
    assert_done(world, rp_get_field_by_name(world, actor, component, path, RP_TYPE(int64_t), &value,
                                            sizeof value));
    return value;
}

folder make_folder(void) {
    folder made = {"script-test-XXXXXX"};
    assert_non_null(mkdtemp(made.path));
    return made;
}

void add_file(const folder *root, const char *path, const char *text) {
    char full[256];
    (void)snprintf(full, sizeof full, "%s/%s", root->path, path);
    for (char *slash = full; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        (void)mkdir(full, 0700);
    }
    FILE *file = fopen(full, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

static int remove_one(const char *path, const struct stat *found UNUSED, int kind UNUSED,
                      struct FTW *walk UNUSED) {
    return remove(path);
}

void remove_folder(const folder *root) {
    assert_int_equal(nftw(root->path, remove_one, 8, FTW_DEPTH | FTW_PHYS), 0);
}
