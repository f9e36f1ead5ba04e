// A sweep's results as one HTML page, with no script and nothing to fetch.
#include "cli/sweep/plots.h"

#include <inttypes.h>

enum { SHOWN_FAILURES = 50 };

static const char style[] =
    ":root{color-scheme:light dark;--page:#f5f6f8;--card:#fff;--ink:#1b2028;--faint:#5b6574;"
    "--line:#dde1e7;--bar:#3469d0;--good:#1d7f4c;--bad:#c4362f}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#12151a;--card:#1b2028;--ink:#e6e9ee;"
    "--faint:#9aa4b2;--line:#323a46;--bar:#6c9cf5;--good:#52c487;--bad:#f47a72}}\n"
    "body{margin:0 auto;padding:28px 16px;max-width:940px;background:var(--page);color:var(--ink);"
    "font:15px/1.5 system-ui,sans-serif}\n"
    "h1{margin:0;font-size:26px}h2{margin:0;font-size:18px}h1,h2,p{overflow-wrap:anywhere}\n"
    "p{margin:2px 0 10px;color:var(--faint)}\n"
    "section{margin-top:18px;padding:16px 20px;background:var(--card);border:1px solid var(--line);"
    "border-radius:10px}\n"
    ".scroll{overflow-x:auto}\n"
    "table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:5px 8px;text-align:right;vertical-align:top}\n"
    "th{color:var(--faint);font-size:13px;font-weight:600}td{border-top:1px solid var(--line)}\n"
    ".text{text-align:left}.message{width:70%;white-space:pre-wrap;overflow-wrap:anywhere}\n"
    ".good{color:var(--good)}.bad{color:var(--bad)}\n"
    ".share{min-width:120px;width:30%;vertical-align:middle}\n"
    ".share div{height:10px;border-radius:5px;overflow:hidden;background:var(--good)}\n"
    ".share div div{border-radius:0;background:var(--bad)}\n"
    ".plots{display:grid;gap:0 20px;grid-template-columns:repeat(auto-fill,minmax(300px,1fr))}\n"
    "figure{margin:16px 0 0}figcaption{color:var(--faint);font-size:13px;overflow-wrap:anywhere}\n"
    "figcaption b{color:var(--ink)}svg{display:block;width:100%}\n"
    "svg text{fill:var(--faint);font-size:12px}.grid{stroke:var(--line)}\n"
    ".axis,.whisker{stroke:var(--faint)}.bar,.box{fill:var(--bar)}.bar:hover{opacity:.75}\n"
    ".median{stroke:var(--ink);stroke-width:3}\n";

static void print_between(const char *before, const char *text, const char *after, FILE *out) {
    fputs(before, out);
    rp_print_escaped(text, out);
    fputs(after, out);
}

static void begin_table(const rp_variation *variation, FILE *out) {
    fputs("<div class=\"scroll\"><table>\n<tr>", out);
    if (variation->count)
        print_between("<th class=\"text\">", variation->path, "</th>", out);
}

static void begin_row(const rp_variation *variation, uint32_t variant, FILE *out) {
    fputs("</tr>\n<tr>", out);
    if (variation->count)
        print_between("<td class=\"text\">", variation->values[variant], "</td>", out);
}

static void end_table(FILE *out) {
    fputs("</tr>\n</table></div>\n", out);
}

static void print_outcomes(const rp_sweep_results *results, FILE *out) {
    const rp_sweep_plan *plan = results->plan;
    const rp_sweep_file *file = results->file;
    fprintf(out, "<section>\n<h2 class=\"%s\">%" PRIu64 " of %" PRIu64 " %s %s</h2>\n",
            file->failed ? "bad" : "good", file->failed ? file->failed : file->done, file->done,
            rp_runs_noun(plan, file->done), file->failed ? "failed" : "passed");
    if (file->done < plan->identity.run_count)
        fprintf(out, "<p>The sweep was interrupted, with %" PRIu64 " still to run.</p>\n",
                plan->identity.run_count - file->done);
    begin_table(&plan->variation, out);
    for (rp_ending ending = RP_ENDING_PASSED; ending < RP_ENDING_COUNT; ending++)
        fprintf(out, "<th>%s</th>", rp_ending_name(ending));
    fputs("<th class=\"text\">failed and passed</th>", out);
    for (uint32_t variant = 0; variant < plan->identity.variant_count; variant++) {
        const uint64_t *endings = results->tally.endings[variant];
        begin_row(&plan->variation, variant, out);
        for (rp_ending ending = RP_ENDING_PASSED; ending < RP_ENDING_COUNT; ending++)
            fprintf(out, "<td%s>%" PRIu64 "</td>",
                    ending != RP_ENDING_PASSED && endings[ending] ? " class=\"bad\"" : "",
                    endings[ending]);
        uint64_t failed = rp_tally_failed(&results->tally, variant);
        uint64_t all = failed + endings[RP_ENDING_PASSED];
        fprintf(out, "<td class=\"share\"><div><div style=\"width:%d%%\"></div></div></td>",
                failed ? (int)((100 * failed + all - 1) / all) : 0);
    }
    end_table(out);
    fputs("</section>\n", out);
}

static void print_plots(const rp_sweep_results *results, uint32_t metric, FILE *out) {
    const rp_variation *variation = &results->plan->variation;
    if (results->tally.pooled) {
        fputs("<figure><figcaption>Minimum, quartiles and maximum for each value</figcaption>\n",
              out);
        rp_plot_boxes(results, metric, out);
        fputs("</figure>\n", out);
    }
    fputs(results->tally.pooled ? "<div class=\"plots\">\n" : "<div>\n", out);
    for (uint32_t variant = 0; variant < results->plan->identity.variant_count; variant++) {
        const rp_series *series = rp_tally_series(&results->tally, variant, metric);
        fputs("<figure><figcaption>", out);
        if (variation->count) {
            print_between("<b>", variation->path, " = ", out);
            print_between("", variation->values[variant], "</b><br>", out);
        }
        fprintf(out, "%" PRIu64 " with a value, %" PRIu64 " never</figcaption>\n", series->count,
                series->never);
        rp_plot_histogram(results, variant, metric, out);
        fputs("</figure>\n", out);
    }
    fputs("</div>\n", out);
}

static void print_metric(const rp_sweep_results *results, uint32_t metric, FILE *out) {
    const rp_sweep_plan *plan = results->plan;
    print_between("<section>\n<h2>", plan->metrics[metric]->name, "</h2>\n", out);
    fprintf(out, "<p>%s, over the seeds that passed.</p>\n",
            plan->metrics[metric]->kind == RP_SPEC_METRIC ? "Its value at the end"
                                                          : "The first tick after which it holds");
    begin_table(&plan->variation, out);
    for (int column = 0; column < RP_COLUMN_COUNT; column++)
        fprintf(out, "<th>%s</th>", rp_column_names[column]);
    for (uint32_t variant = 0; variant < plan->identity.variant_count; variant++) {
        begin_row(&plan->variation, variant, out);
        for (int column = 0; column < RP_COLUMN_COUNT; column++)
            fprintf(out, "<td>%s</td>",
                    rp_series_cell(rp_tally_series(&results->tally, variant, metric), column).text);
    }
    end_table(out);
    if (results->tally.bins[metric].count)
        print_plots(results, metric, out);
    fputs("</section>\n", out);
}

static void print_failures(const rp_sweep_results *results, FILE *out) {
    const rp_variation *variation = &results->plan->variation;
    fputs("<section>\n<h2>Failures</h2>\n", out);
    if (results->file->failed > SHOWN_FAILURES)
        fprintf(out, "<p>The first %d of %" PRIu64 ". The JSON and the CSV list them all.</p>\n",
                SHOWN_FAILURES, results->file->failed);
    begin_table(variation, out);
    fputs("<th>seed</th><th>tick</th><th class=\"text\">kind</th><th class=\"text\">message</th>",
          out);
    rp_sweep_failure failure = {0};
    for (int shown = 0; shown < SHOWN_FAILURES && rp_sweep_next_failure(results, &failure);
         shown++) {
        begin_row(variation, failure.variant, out);
        fprintf(out, "<td>%" PRIu64 "</td><td>%" PRIu64 "</td><td class=\"text\">%s</td>",
                failure.seed, failure.tick, rp_ending_name(failure.ending));
        print_between("<td class=\"text message\">", failure.message, "</td>", out);
    }
    end_table(out);
    fputs("</section>\n", out);
}

void rp_sweep_print_report(const rp_sweep_results *results, FILE *out) {
    const rp_sweep_plan *plan = results->plan;
    const char *name = plan->workspace->project.name;
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          out);
    print_between("<title>Sweep of ", name, "</title>\n", out);
    fprintf(out, "<style>\n%s</style>\n</head>\n<body>\n", style);
    print_between("<h1>Sweep of ", name, "</h1>\n", out);
    print_between("<p>", rp_sweep_describe(plan), "</p>\n", out);
    print_outcomes(results, out);
    for (uint32_t metric = 0; metric < plan->identity.metric_count; metric++)
        print_metric(results, metric, out);
    if (results->file->failed)
        print_failures(results, out);
    fputs("</body>\n</html>\n", out);
}
