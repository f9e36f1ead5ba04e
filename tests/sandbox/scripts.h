// Running pieces of Lua in a sandbox, as the file "test.lua".
#ifndef TESTS_SANDBOX_SCRIPTS_H
#define TESTS_SANDBOX_SCRIPTS_H

#include "script/sandbox/sandbox.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum { BUDGET = 1000000, MAX_BYTES = 16 << 20 };

// A sandbox with `actor(slot, generation)`, `userdata()`, `frozen(table)`, `compile(path, text)`,
// and `inside(f)`, which makes an inner call and returns its result and its error.
int open_sandbox(void **state);
int close_sandbox(void **state);
#define SANDBOX_TEST(test) cmocka_unit_test_setup_teardown(test, open_sandbox, close_sandbox)

// What the script returned is left in `returned`, with spaces between the values.
extern char returned[1024];
rp_sandbox_result run_text(rp_sandbox *sandbox, const char *path, const char *text,
                           size_t size_bytes, int64_t budget);
rp_sandbox_result run(rp_sandbox *sandbox, const char *text, int64_t budget);

void assert_returns(rp_sandbox *sandbox, const char *text, const char *expected);

// The error must begin with "test.lua:" and hold `part`.
void assert_stops(rp_sandbox *sandbox, const char *text, rp_sandbox_result result,
                  const char *part);
void assert_fails(rp_sandbox *sandbox, const char *text, const char *part);

#endif
