// The report's plots, as SVG that the page's style sheet colours.
#ifndef REPRISE_CLI_SWEEP_PLOTS_H
#define REPRISE_CLI_SWEEP_PLOTS_H

#include "cli/sweep/output.h"

// Writes text that is safe in an element and in a quoted attribute.
void rp_print_escaped(const char *text, FILE *out);

// For both, the metric must have a value in some run.
void rp_plot_histogram(const rp_sweep_results *results, uint32_t variant, uint32_t metric,
                       FILE *out);

// A box and whiskers for each value of --vary.
void rp_plot_boxes(const rp_sweep_results *results, uint32_t metric, FILE *out);

#endif
