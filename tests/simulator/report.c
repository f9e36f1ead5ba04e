// Failures and seeds. A failure in a seeded run always says how to run that seed alone.
#include "report.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

#if defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
enum { SEED_DIVISOR = 10 };
#elif defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
enum { SEED_DIVISOR = 5 };
#else
enum { SEED_DIVISOR = 1 };
#endif

static char context[256];
static char advice[128];

static void print_context(void) {
    print_error("%s\n%s", context, advice);
}

void report_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

void report_failure(const char *format, ...) {
    char reason[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    print_error("%s\n", reason);
    print_context();
    fail();
    abort();
}

void run_seed(uint64_t seed, void (*run)(uint64_t seed)) {
    (void)snprintf(advice, sizeof advice,
                   "To see it again, run this program with REPRISE_SEEDS=%" PRIu64
                   " REPRISE_VERBOSE=1\n",
                   seed);
    run(seed);
    advice[0] = '\0';
}

void run_seeds(uint64_t default_count, void (*run)(uint64_t seed)) {
    uint64_t first = 0;
    uint64_t last = (default_count - 1) / SEED_DIVISOR;
    const char *seeds = getenv("REPRISE_SEEDS");
    if (seeds) {
        char *end;
        first = last = strtoull(seeds, &end, 10);
        if (end[0] == '.' && end[1] == '.')
            last = strtoull(end + 2, &end, 10);
        REQUIRE(end != seeds && !*end && first <= last,
                "REPRISE_SEEDS is \"%s\"; give a seed or a range, such as 7 or 0..999", seeds);
    }
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_set_death_callback(print_context);
#endif
    for (uint64_t seed = first; seed <= last; seed++)
        run_seed(seed, run);
}

bool runs_default_seeds(void) {
    return SEED_DIVISOR == 1 && !getenv("REPRISE_SEEDS");
}

bool report_is_verbose(void) {
    return getenv("REPRISE_VERBOSE") != NULL;
}

// Not the library's generator, so that a change to that leaves each seed's run as it was.
uint32_t roll(uint64_t *dice, uint32_t bound) {
    *dice = *dice * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*dice >> 32) * bound >> 32);
}
