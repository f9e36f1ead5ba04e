// Printing results, as a table or as JSON lines.
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "measure.h"

void bench_print_heading(void);

// With `verbose`, every set-up gets a line, and not only each side's best.
void bench_print_row(const bench_result *result, bool verbose);

void bench_print_json(const bench_result *result, bool verbose);

#endif
