// What the tests of archives share. A program holds several versions of a game, each made of a list
// of declarations. The fixture destroys the worlds, and fails a test that leaks.
#ifndef TESTS_ARCHIVE_SUPPORT_H
#define TESTS_ARCHIVE_SUPPORT_H

#include <reprise/reprise.h>

#include "archive/archive.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define UNUSED __attribute__((unused))
#define TEST(test) cmocka_unit_test_teardown(test, tear_down)
int tear_down(void **state);

#define TYPES(...) (RP_LIST(__VA_ARGS__))
#define ACTORS(...) ((const rp_actor_type *const[]){__VA_ARGS__, NULL})
#define WORLD_OF(...) world_of(TYPES(__VA_ARGS__), NULL)
#define WORLD_WITH(A) world_of(NULL, ACTORS(RP_ACTOR_TYPE_OF(A)))
rp_world *world_of(const rp_component *const *types, const rp_actor_type *const *actor_types);
rp_world *world_like(const rp_world *world, rp_world_options options);

// The bytes of the last save, and the losses of the last load, one to a line and without its name.
extern rp_buffer saved;
extern char losses[4096];
extern rp_load_options load_options;

void save(rp_world *world);
void save_part(rp_world *world, rp_actor root, const rp_component *const *resources);
rp_status load(rp_world *world);
rp_status load_part(rp_world *world, rp_actor *root);

// Saves the first and loads the second, which it returns.
rp_world *carry(rp_world *from, rp_world *to);

// The handle in `world` with the same slot and generation.
rp_actor same(const rp_world *world, rp_actor actor);

// Makes the `nth` allocation from now fail, and no other. The second says whether one did.
void fail_allocation(size_t nth);
bool allocation_failed(void);

// Adds a word to the notes. assert_notes compares all the words, and forgets them.
void note(const char *format, ...) RP_PRINTF(1);
const char *take_notes(void);

#define assert_ok(status) assert_string_equal(rp_status_text(status), rp_status_text(RP_OK))
#define assert_notes(expected) assert_string_equal(take_notes(), expected)
#define assert_losses(expected) assert_string_equal(losses, expected)
#define assert_same_actor(a, b) assert_true(rp_actor_equal(a, b))
#define assert_error(world, words) assert_non_null(strstr(rp_world_error(world), words))

#define NO_PLACE ", for which this game has no place\n"
#define NO_TYPE ", which this game does not have\n"
#define TO_FIT " to fit its new type\n"

#endif
