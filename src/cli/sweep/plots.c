// Histograms and box plots. Those of one metric share their scales, so that they can be compared.
#include "cli/sweep/plots.h"

#include "content/json/unicode.h"

#include <inttypes.h>
#include <string.h>

enum { WIDE = 900, NARROW = 440, BARS_HEIGHT = 150, BOX_ROW = 30, MARGIN = 12, AXIS_HEIGHT = 26 };
enum { LETTER_WIDTH = 7, LONGEST_LABEL = 20 };

static void print_letters(const char *text, size_t most, FILE *out) {
    for (; *text && most; most--) {
        size_t length = rp_utf8_length(text);
        if (strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else if (!length || ((unsigned char)*text < ' ' && *text != '\n' && *text != '\t'))
            fputs("&#xfffd;", out);
        else
            fwrite(text, 1, length, out);
        text += length ? length : 1;
    }
    if (*text)
        fputs("&hellip;", out);
}

void rp_print_escaped(const char *text, FILE *out) {
    print_letters(text, SIZE_MAX, out);
}

// A metric's bins, laid along the page.
typedef struct axis {
    const rp_bins *bins;
    double left, bin_width;
} axis;

static int width_of(const char *text) {
    return LETTER_WIDTH * (int)strlen(text);
}

static int widest_label(const rp_bins *bins) {
    int first = width_of(rp_figure_of(rp_bin_first(bins, 0)).text),
        last = width_of(rp_figure_of(rp_bin_last(bins, bins->count - 1)).text);
    return first > last ? first : last;
}

static axis begin_plot(const char *kind, const rp_spec *metric, const rp_bins *bins, int left,
                       int width, int height, FILE *out) {
    fprintf(out, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s of ", width, height,
            kind);
    rp_print_escaped(metric->name, out);
    fputs("\">\n", out);
    int overhang = widest_label(bins) / 2;
    left = left > overhang ? left : overhang;
    return (axis){bins, left, (double)(width - left - MARGIN - overhang) / bins->count};
}

static double place_of(const axis *along, int64_t value) {
    return along->left + along->bin_width * ((double)(value - along->bins->low) + 0.5) /
                             (double)along->bins->width;
}

// With `grid_top` above `y`, each label gets a line up to there.
static void print_axis(const axis *along, int grid_top, int y, FILE *out) {
    const rp_bins *bins = along->bins;
    uint32_t stride = (uint32_t)((widest_label(bins) + MARGIN) / along->bin_width) + 1;
    for (uint32_t bin = 0; bin < bins->count; bin += stride) {
        double x = place_of(along, rp_bin_first(bins, bin));
        fprintf(out,
                "<path class=\"grid\" d=\"M%.1f %dV%d\"/><text x=\"%.1f\" y=\"%d\" "
                "text-anchor=\"middle\">%" PRId64 "</text>\n",
                x, grid_top, y + 5, x, y + 19, rp_bin_first(bins, bin));
    }
    fprintf(out, "<path class=\"axis\" d=\"M%.1f %dh%.1f\"/>\n", along->left, y,
            along->bin_width * bins->count);
}

static uint64_t tallest_bar(const rp_sweep_results *results, uint32_t metric) {
    uint64_t tallest = 1;
    for (uint32_t variant = 0; variant < results->plan->identity.variant_count; variant++) {
        const uint64_t *counts = rp_tally_series(&results->tally, variant, metric)->bins;
        for (uint32_t bin = 0; bin < RP_MAX_BINS; bin++)
            tallest = counts[bin] > tallest ? counts[bin] : tallest;
    }
    return tallest;
}

static uint64_t grid_step(uint64_t tallest) {
    uint64_t power = 1;
    while (20 * power < tallest)
        power *= 10;
    return 4 * power >= tallest ? power : 8 * power >= tallest ? 2 * power : 5 * power;
}

void rp_plot_histogram(const rp_sweep_results *results, uint32_t variant, uint32_t metric,
                       FILE *out) {
    const rp_bins *bins = &results->tally.bins[metric];
    const rp_series *series = rp_tally_series(&results->tally, variant, metric);
    uint64_t tallest = tallest_bar(results, metric), step = grid_step(tallest);
    uint64_t top = (tallest + step - 1) / step * step;
    int base = MARGIN + BARS_HEIGHT;
    axis along = begin_plot("Histogram", results->plan->metrics[metric], bins,
                            width_of(rp_figure_of(top).text) + MARGIN,
                            results->tally.pooled ? NARROW : WIDE, base + AXIS_HEIGHT, out);
    for (uint64_t count = step; count <= top; count += step) {
        double y = base - BARS_HEIGHT * (double)count / (double)top;
        fprintf(out,
                "<path class=\"grid\" d=\"M%.1f %.1fh%.1f\"/><text x=\"%.1f\" y=\"%.1f\" "
                "text-anchor=\"end\">%" PRIu64 "</text>\n",
                along.left, y, along.bin_width * bins->count, along.left - 6, y + 4, count);
    }
    for (uint32_t bin = 0; bin < bins->count; bin++) {
        double height = BARS_HEIGHT * (double)series->bins[bin] / (double)top;
        height = height < 1.5 ? 1.5 : height; // The rare case is the one that must be seen.
        if (series->bins[bin])
            fprintf(out,
                    "<rect class=\"bar\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\">"
                    "<title>%s: %" PRIu64 "</title></rect>\n",
                    along.left + along.bin_width * (bin + 0.06), base - height,
                    along.bin_width * 0.88, height, rp_bin_label(bins, bin).text,
                    series->bins[bin]);
    }
    print_axis(&along, base, base, out);
    fputs("</svg>\n", out);
}

static void print_box(const axis *along, const rp_series *series, int y, FILE *out) {
    double low = place_of(along, series->percentiles[RP_P25]),
           high = place_of(along, series->percentiles[RP_P75]);
    fprintf(out,
            "<path class=\"whisker\" d=\"M%.1f %dv10m0 -5H%.1fm0 -5v10\"/>"
            "<rect class=\"box\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"16\"/>"
            "<path class=\"median\" d=\"M%.1f %dv20\"/>\n",
            place_of(along, series->min), y - 5, place_of(along, series->max), low, y - 8,
            high - low, place_of(along, series->percentiles[RP_P50]), y - 10);
}

void rp_plot_boxes(const rp_sweep_results *results, uint32_t metric, FILE *out) {
    const rp_variation *variation = &results->plan->variation;
    int left = 0, base = BOX_ROW * (int)variation->count + 4;
    for (uint32_t i = 0; i < variation->count; i++)
        left = width_of(variation->values[i]) > left ? width_of(variation->values[i]) : left;
    left = left > (LONGEST_LABEL + 2) * LETTER_WIDTH ? (LONGEST_LABEL + 2) * LETTER_WIDTH : left;
    axis along =
        begin_plot("Box plot", results->plan->metrics[metric], &results->tally.bins[metric],
                   left + MARGIN, WIDE, base + AXIS_HEIGHT, out);
    print_axis(&along, 0, base, out);
    for (uint32_t i = 0; i < variation->count; i++) {
        const rp_series *series = rp_tally_series(&results->tally, i, metric);
        int y = BOX_ROW * (int)i + BOX_ROW / 2;
        fprintf(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"end\">", along.left - 8, y + 4);
        print_letters(variation->values[i], LONGEST_LABEL, out);
        fputs("</text>", out);
        if (series->count)
            print_box(&along, series, y, out);
    }
    fputs("</svg>\n", out);
}
