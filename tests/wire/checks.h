// What the tests on the rig share.
#ifndef REPRISE_TESTS_WIRE_CHECKS_H
#define REPRISE_TESTS_WIRE_CHECKS_H

#include "wire/rig.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MEGABYTE = 1 << 20 };

static rig the_rig, *const stage = &the_rig;

#define assert_says(text, words)                                                                   \
    do {                                                                                           \
        if (!strstr(text, words))                                                                  \
            fail_msg("\"%s\" lacks \"%s\"", text, words);                                          \
    } while (0)

// How much more it has held at any time than it did at the mark.
#define assert_grew_less(who, mark, most_bytes)                                                    \
    assert_in_range((who)->heap.peak_bytes - (mark), 0, most_bytes)

static inline size_t mark_memory(member *who) {
    return who->heap.peak_bytes = who->heap.live_bytes;
}

static inline uint64_t confirmed_by(member *who) {
    return rp_session_get_info(who->session)->confirmed_tick;
}

static inline int strike(void **state) {
    (void)state;
    return !rig_release(stage);
}

#define RIG_TEST(name) cmocka_unit_test_teardown(name, strike)

#endif
