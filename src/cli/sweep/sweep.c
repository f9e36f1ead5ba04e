// reprise sweep: runs a range of seeds, and reports their failures and their metrics.
#include "base/os.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/console.h"
#include "cli/outcome.h"
#include "cli/sweep/checkpoint.h"
#include "cli/sweep/pool.h"
#include "cli/sweep/share.h"
#include "cli/sweep/shrink.h"
#include "project/process.h"

#include <string.h>
#include <unistd.h>

enum { EXIT_INTERRUPTED = 130 };

typedef struct sweep_arguments {
    const char *project;
    rp_sweep_options plan;
    const char *csv;
    const char *report;
    const char *checkpoint;
    const char *replays;
    rp_number jobs;
    rp_number shrink;
    bool resume;
    bool json;
} sweep_arguments;

// Under MPI the launcher has already put a rank on each processor.
static uint32_t count_jobs(const sweep_arguments *arguments, const rp_link *link) {
    uint64_t jobs = arguments->jobs.given  ? arguments->jobs.value
                    : link->rank_count > 1 ? 1
                                           : rp_processor_count();
    return jobs < RP_MAX_JOBS ? (uint32_t)jobs : RP_MAX_JOBS;
}

static int check_paths(const sweep_arguments *arguments, const rp_sweep_plan *plan) {
    rp_named_path outputs[] = {{"checkpoint", arguments->checkpoint},
                               {"CSV", arguments->csv},
                               {"report", arguments->report}};
    bool wrong = false;
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs && !wrong; i++) {
        wrong = rp_check_output(outputs[i]) ||
                rp_check_apart(outputs[i], (rp_named_path){"scene", plan->scene_path});
        for (size_t j = 0; j < i && !wrong; j++)
            wrong = rp_check_apart(outputs[i], outputs[j]);
    }
    const char *folder = arguments->replays;
    if (!wrong && folder && !rp_path_is_folder(folder)) {
        wrong = rp_path_exists(folder);
        if (wrong)
            rp_console_say("reprise sweep: --replays takes a folder, and %s is none", folder);
    }
    return wrong ? RP_EXIT_BAD_INPUT : RP_EXIT_SUCCESS;
}

static int write_file(const rp_sweep_results *results, const char *path, rp_sweep_printer *print) {
    rp_os_output output;
    rp_error error;
    if (!path)
        return RP_EXIT_SUCCESS;
    rp_status status = rp_os_output_begin(&output, path, &error);
    if (status == RP_OK) {
        FILE *stream = fdopen(dup(output.descriptor), "w");
        if (stream)
            print(results, stream);
        if (!stream || (ferror(stream) | fclose(stream)) || results->file->error.status)
            output.failure = errno ? errno : EIO;
        status = rp_os_output_commit(&output, &error);
    }
    if (status != RP_OK)
        rp_console_say("%s", error.message);
    return status ? RP_EXIT_BAD_INPUT : RP_EXIT_SUCCESS;
}

// Sets `*settled` if nothing is left that the checkpoint could be wanted for.
static int conclude(const sweep_arguments *arguments, const rp_sweep_plan *plan,
                    rp_sweep_file *file, bool *settled) {
    rp_sweep_results results = {.plan = plan, .file = file};
    bool complete = file->done == plan->identity.run_count;
    bool written = rp_tally_make(&results.tally, file) == RP_OK;
    if (written) {
        written = !(write_file(&results, arguments->csv, rp_sweep_print_csv) |
                    write_file(&results, arguments->report, rp_sweep_print_report));
        (arguments->json ? rp_sweep_print_json : rp_sweep_print_text)(&results, stdout);
        written = fflush(stdout) == 0 && written && !file->error.status;
        *settled =
            complete && written && !results.tally.endings[results.tally.pooled][RP_ENDING_KILLED];
    }
    if (written && complete)
        rp_sweep_shrink(&results, arguments->shrink.given ? arguments->shrink.value : 1,
                        arguments->replays);
    rp_tally_release(&results.tally);
    return !written       ? RP_EXIT_BAD_INPUT
           : !complete    ? EXIT_INTERRUPTED
           : file->failed ? RP_EXIT_GAME_FAILED
                          : RP_EXIT_SUCCESS;
}

// `plan` is null if it could not be made.
static int lead(const sweep_arguments *arguments, const rp_sweep_plan *plan, rp_link *link) {
    rp_checkpoint checkpoint = {0};
    bool ready = plan && !check_paths(arguments, plan) &&
                 !rp_checkpoint_open(&checkpoint, plan, arguments->checkpoint, arguments->resume);
    int status =
        rp_sweep_lead(ready ? plan : NULL, &checkpoint.file, link, count_jobs(arguments, link));
    rp_link_close(link);
    bool settled = false;
    if (ready && status == RP_EXIT_SUCCESS)
        status = conclude(arguments, plan, &checkpoint.file, &settled);
    rp_checkpoint_close(&checkpoint, plan, !settled);
    return status;
}

static int sweep(const sweep_arguments *arguments, rp_sweep_plan *plan, rp_link *link) {
    rp_workspace workspace;
    bool ready = !rp_workspace_open(&workspace, arguments->project) &&
                 !rp_workspace_require_project(&workspace) &&
                 !rp_sweep_plan_finish(plan, &arguments->plan, &workspace);
    rp_interrupt_catch();
    int status = RP_EXIT_SUCCESS;
    if (link->rank == 0)
        status = lead(arguments, ready ? plan : NULL, link);
    else
        rp_sweep_follow(ready ? plan : NULL, link, count_jobs(arguments, link));
    rp_workspace_close(&workspace);
    plan->workspace = NULL;
    return status;
}

static int run(const void *parsed) {
    const sweep_arguments *arguments = parsed;
    rp_sweep_plan plan;
    rp_link link;
    if (rp_sweep_plan_begin(&plan, &arguments->plan) != RP_EXIT_SUCCESS)
        return RP_EXIT_BAD_INPUT;
    int status = rp_link_open(&link);
    if (status == RP_EXIT_SUCCESS)
        status = sweep(arguments, &plan, &link);
    rp_link_close(&link);
    // A launcher takes a rank that ends by a signal for a crash.
    if (link.rank_count == 1)
        rp_interrupt_pass_on();
    return status;
}

#define AT(member) offsetof(sweep_arguments, member)
static const rp_option options[] = {
    RP_PROJECT_OPTION(AT(project)),
    {"--seeds", "FIRST..LAST", RP_OPTION_TEXT, AT(plan.seeds),
     .help = "The seeds to run, both ends included (required)"},
    RP_SCENE_OPTION(AT(plan.scene)),
    {"--ticks", "N", RP_OPTION_NUMBER, AT(plan.ticks),
     .help = "Run each seed for at most N ticks (default: until the\ngame has finished, or 600 if "
             "it has no such rule)"},
    {"--bot", RP_BOT_CHOICES, RP_OPTION_TEXT, AT(plan.bot),
     .help = "Who plays (default: the game's bot, or the random one\nif the game has input or "
             "commands and no bot)"},
    {"--vary", "PATH=V1,V2,...", RP_OPTION_TEXT, AT(plan.vary),
     .help = "Run every seed with each JSON value of RESOURCE.FIELD,\nCOMPONENT.FIELD or "
             "ID.COMPONENT.FIELD"},
    {"--jobs", "N", RP_OPTION_NUMBER, AT(jobs), .least = 1, .most = RP_MAX_JOBS,
     .help = "Use N worker processes, which changes no result\n(default: one for each processor, "
             "or for each rank)"},
    {"--timeout", "SECONDS", RP_OPTION_TEXT, AT(plan.timeout),
     .help = "A seed hangs if one tick lasts longer (default: 10)"},
    {"--isolate", NULL, RP_OPTION_FLAG, AT(plan.isolate),
     .help = "Run each seed in a new process, for a game that keeps\nstate in another library"},
    {"--json", NULL, RP_OPTION_FLAG, AT(json),
     .help = "Print a line of JSON in place of the tables"},
    {"--csv", "FILE", RP_OPTION_TEXT, AT(csv), .help = "Write a line for each seed"},
    {"--report", "FILE", RP_OPTION_TEXT, AT(report), .help = "Write an HTML page with plots"},
    {"--shrink", "N", RP_OPTION_NUMBER, AT(shrink),
     .help = "Shrink the first N failures to replays (default: 1)"},
    {"--replays", "FOLDER", RP_OPTION_TEXT, AT(replays),
     .help = "Where those go (default: the project's\n.reprise/replays)"},
    {"--resume", NULL, RP_OPTION_FLAG, AT(resume),
     .help = "Go on from where the same sweep was interrupted"},
    {"--checkpoint", "FILE", RP_OPTION_TEXT, AT(checkpoint),
     .help = "Keep the results for that in FILE (default: under the\nproject's .reprise, until the "
             "sweep is complete)"},
    {0},
};

const rp_subcommand rp_sweep_command = {
    .name = "sweep",
    .summary = "Run many seeds, and report their failures and metrics",
    .details = "The exit status is 1 if a seed broke an invariant, had a fault, crashed or hung.\n"
               "Under mpirun, the same command spreads over the ranks.\n\n"
               "Example: reprise sweep my_game --seeds 0..9999 --report sweep.html\n",
    .options = options,
    .arguments_size = sizeof(sweep_arguments),
    .run = run,
};
