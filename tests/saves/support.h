// The fixture of the tests of saves: a filled world with its two saves, and another world to load
// into, in an empty current folder. It fails a test that leaks.
#ifndef TESTS_SAVES_SUPPORT_H
#define TESTS_SAVES_SUPPORT_H

#include "game.h"
#include "meter.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct fixture {
    meter heap;
    rp_world *source;
    rp_world *target; // It has only the actor "quay".
    uint64_t target_hash;
    rp_buffer whole, part; // From the default allocator.
    char folder[64];
} fixture;

int set_up(void **state);
int tear_down(void **state);
#define SAVE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

void step_times(rp_world *world, int ticks);

// How many entries the current folder has, hidden ones included.
int count_files(void);

// The last call on the world gave this status, and a message that has `part`.
void assert_failure(rp_world *world, rp_status actual, rp_status expected, const char *part);

#define assert_ok(status) assert_string_equal(rp_status_text(status), rp_status_text(RP_OK))

#endif
