// What the tests of worlds share: a fixture, a counting allocator, a log, and notes of what ran.
// The fixture fails a test that leaks, or that arranged a reaction which never happened.
#ifndef TESTS_WORLD_SUPPORT_H
#define TESTS_WORLD_SUPPORT_H

#include <reprise/reprise.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define UNUSED __attribute__((unused))

// A WORLD_TEST gets an empty world of its file's game as its state. A BARE_TEST gets none.
#define WORLD_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_world, tear_down)
#define BARE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_bare, tear_down)
int set_up_world(void **state);
int set_up_bare(void **state);
int tear_down(void **state);

// These make a world that logs to logged() and allocates from the counted heap. The fixture
// destroys it, unless `state` is null.
rp_world *world_of(void **state, rp_game *game, rp_world_options options);
rp_world *world_from(void **state, rp_game_options declarations, rp_world_options options);
rp_world *world_with(void **state, rp_world_options options);
// A world of this file's components whose update phase is `systems`.
rp_world *world_running(void **state, const rp_system *const *systems);
// Another world of the same game, for the test to destroy.
rp_world *fresh_world(const rp_world *world);

rp_actor named(rp_world *world, rp_actor actor, const char *name);
rp_actor child_of(rp_world *world, rp_actor parent, rp_actor child);
void step_times(rp_world *world, int ticks);
uint64_t actor_count(const rp_world *world);

typedef struct heap_usage {
    size_t calls; // Allocations and releases.
    size_t allocated_bytes;
    size_t live_bytes;
    bool exhausted; // While this is set, every allocation fails.
} heap_usage;

extern heap_usage heap;

// Everything that the test's worlds have logged, one message to a line.
const char *logged(void);

// Adds a word to the notes. assert_notes compares all the words, and forgets them.
void note(const char *format, ...) RP_PRINTF(1);
const char *take_notes(void);

// A hook's report of itself, as "component.hook", after "name:" if the actor has a name. It is
// noted if the hook is watched, and runs the reactions to it. `world` may be null.
rp_status trace(rp_world *world, rp_actor actor, const char *component, const char *hook);

// Forgets the notes, and from now on notes only these hooks, which are separated by spaces.
void watch(const char *hooks);

// Runs `react` inside the next, or every, hook that reports `event`. The name may be left out.
typedef void reaction(rp_world *world, rp_actor actor);
void once(const char *event, reaction *react);
void always(const char *event, reaction *react);

// Makes trace return AWAKE_ERROR for one `event`, after it has let `passes` of them through.
enum { AWAKE_ERROR = RP_USER_ERROR + 7 };
void fail_at(const char *event, int passes);

#define assert_ok(status) assert_string_equal(rp_status_text(status), rp_status_text(RP_OK))
#define assert_notes(expected) assert_string_equal(take_notes(), expected)
#define assert_same_actor(a, b) assert_int_equal(bits_of(a), bits_of(b))
#define assert_no_actor(actor) assert_int_equal(bits_of(actor), 0)
#define assert_mentions(text, ...) assert_true(mentions(text, (const char *[]){__VA_ARGS__, NULL}))
#define assert_near(vector, ...) assert_true(is_near(vector, (rp_vec3){__VA_ARGS__}))
uint64_t bits_of(rp_actor actor);
bool mentions(const char *text, const char *const *parts);
bool is_near(rp_vec3 actual, rp_vec3 expected);

#endif
