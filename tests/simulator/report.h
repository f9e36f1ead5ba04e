// How a run says that it went wrong, and which seeds it runs.
#ifndef SIMULATOR_REPORT_H
#define SIMULATOR_REPORT_H

#include <reprise/base.h>

// Sets the words that precede every later failure: the seed and operation, or the allocation.
void report_context(const char *format, ...) RP_PRINTF(1);

// Prints the context and the reason, and fails the test.
_Noreturn void report_failure(const char *format, ...) RP_PRINTF(1);

#define REQUIRE(condition, ...) ((condition) ? (void)0 : report_failure(__VA_ARGS__))

// Calls `run` for each seed in REPRISE_SEEDS, such as 7 or 0..999, or else for the first few.
void run_seeds(uint64_t default_count, void (*run)(uint64_t seed));
void run_seed(uint64_t seed, void (*run)(uint64_t seed));

// Whether those are all the default seeds. Sanitizers are slow, and get only some.
bool runs_default_seeds(void);

// Whether REPRISE_VERBOSE asks for each operation to be printed.
bool report_is_verbose(void);

// The next number below `bound` of the sequence whose state this is.
uint32_t roll(uint64_t *dice, uint32_t bound);

#endif
