// A small game with a drive on it. In requests and in what is expected, ' stands for ".
#ifndef TESTS_DRIVE_SUPPORT_H
#define TESTS_DRIVE_SUPPORT_H

#include <reprise/reprise.h>

#include "saves/meter.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define UNUSED __attribute__((unused))

extern meter heap;
extern rp_world *driven;
extern rp_drive *drive;

// The second fails a test that has leaked.
int set_up(void **state);
int tear_down(void **state);
#define DRIVE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

// Checks that the answer is one line of JSON, and returns it.
const char *ask(const char *request);
const char *ask_bytes(const char *request, size_t size_bytes);

// Whether the answer has `part`, which it prints if not.
bool has(const char *answer, const char *part);

// Whether the request gets this error and leaves the hash alone.
bool is_refused(const char *request, const char *code, const char *message);

#define assert_answer(request, part) assert_true(has(ask(request), part))
#define assert_done(request) assert_answer(request, "'ok': true")
#define assert_refused(request, code, message) assert_true(is_refused(request, code, message))

#endif
