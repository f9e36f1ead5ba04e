// Games made of a script and the C types of types.h, in the fixture of the tests of worlds.
//
// The script is scripts/game.lua, and has these locals:
//   same(a, b, ...)     asserts that the values, as text with spaces between, are the last one
//   fails(f, text, ...) asserts that f raises an error that has its file, its line and the texts
//   note(...)           adds to the notes
//   ticks(f, ...)       declares a component whose `update` calls one function in each tick
#ifndef TESTS_SCRIPT_SCRIPTS_H
#define TESTS_SCRIPT_SCRIPTS_H

#include <reprise/script.h>

#include "types.h"
#include "world/support.h"

// `more` is another file, or null. `rules` are C's, or null. Null if the game is refused.
rp_game *try_game(const char *script, const rp_script_file *more, const rp_rules *rules,
                  rp_error *error);
rp_game *game_of(const char *script);

// A world of the game, which it lets go of. The world has been set up.
rp_world *begin(void **state, rp_game *game, rp_world_options options);
rp_world *scripted(void **state, const char *script);

// Steps through the script's `ticks`, if it has any. The actor that runs them is called "director".
rp_world *direct(rp_world *world);
rp_world *play(void **state, const char *script);

// Destroys the test's world, so that it can make another.
void end_world(void **state);

rp_actor actor_named(rp_world *world, const char *name);
rp_actor spawn_with(rp_world *world, const char *component);
int64_t integer_of(rp_world *world, rp_actor actor, const char *component, const char *path);

// A folder that the test removes, with files that it adds.
typedef struct folder {
    char path[64];
} folder;
folder make_folder(void);
void add_file(const folder *root, const char *path, const char *text);
void remove_folder(const folder *root);

// On failure these show the world's error.
#define assert_done(world, status) assert_string_equal((status) ? rp_world_error(world) : "", "")
#define assert_fault(world, ...)                                                                   \
    do {                                                                                           \
        assert_string_equal(rp_world_step(world) == RP_FAULT ? "a fault" : logged(), "a fault");   \
        assert_mentions(rp_world_error(world), __VA_ARGS__);                                       \
    } while (0)

// The program runs itself with this argument, and perhaps a locale, to get another process's hash.
#define PRINT_HASH "--print-hash"
extern const char *program_path;
int print_hash(const char *locale);

int test_declarations(void), test_hooks(void), test_values(void), test_actors(void),
    test_systems(void), test_world(void), test_faults(void), test_archives(void),
    test_determinism(void), test_specs(void), test_frames(void), test_proxies(void),
    test_annotations(void);

#endif
