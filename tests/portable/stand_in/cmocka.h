// As much of cmocka as tests/math/test_pinned_bits.c uses, for targets that do not have it.
#ifndef REPRISE_TESTS_PORTABLE_CMOCKA_H
#define REPRISE_TESTS_PORTABLE_CMOCKA_H

#include <stdio.h>

struct CMUnitTest {
    void (*run)(void **state);
};

static int failed_assertions;

#define cmocka_unit_test(function)                                                                 \
    { function }
#define assert_int_equal(a, b) note_verdict((a) == (b), __func__)
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    run_each(tests, sizeof(tests) / sizeof((tests)[0]))

static inline void note_verdict(int holds, const char *test) {
    if (!holds)
        fprintf(stderr, "%s failed\n", test);
    failed_assertions += !holds;
}

static inline int run_each(const struct CMUnitTest *tests, size_t count) {
    for (size_t i = 0; i < count; i++)
        tests[i].run(NULL);
    return failed_assertions != 0;
}

#endif
