// reprise edit: serves the editor's page for a project until it is interrupted. Nothing that a save
// can mend ends it.
#include "cli/edit/edit.h"

#include "base/os.h"
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/console.h"

enum { IDLE_MILLISECONDS = 100, POLL_NANOSECONDS = 250000000 };

typedef struct edit_arguments {
    const char *project;
    const char *scene;
    const char *record;
    const char *bot;
    rp_number port;
    rp_number seed;
    rp_number threads;
} edit_arguments;

static void take_saved(rp_editor *self) {
    rp_taken taken = rp_saved_take(&self->saved);
    rp_ticker_mend(&self->ticker, taken.world, taken.code);
    if (taken.settings)
        rp_editor_warn(self, "reprise.json has changed, which takes effect at the next start");
    if (!taken.world)
        return;
    rp_scene_document_reload(self->document);
    rp_inspector_refresh(self->inspector);
    rp_editor_follow(self, (rp_scene_outcome){.changed = true});
}

static void serve(rp_editor *self) {
    uint64_t next_poll = 0;
    while (self->workspace.world && !rp_editor_is_asked_to_end()) {
        take_saved(self);
        uint64_t now = rp_os_clock_nanoseconds();
        if (now >= next_poll) {
            rp_editor_follow(self, rp_scene_document_poll(self->document));
            next_poll = now + POLL_NANOSECONDS;
        }
        rp_inspection_pump(self->inspection, rp_editor_tick(self, IDLE_MILLISECONDS));
    }
}

static int check(rp_workspace *workspace, const edit_arguments *arguments) {
    rp_project *project = &workspace->project;
    rp_named_path record = {"replay", arguments->record},
                  scene = {"scene", rp_workspace_scene_path(workspace, arguments->scene)};
    rp_bot bot;
    bool has_code = rp_path_is_folder(rp_path_under(&project->arena, project->root, "src"));
    if ((!has_code && rp_workspace_require_project(workspace)) || rp_check_outputs(&record, 1) ||
        rp_check_apart(record, scene) ||
        rp_bot_choose(workspace->loaded.game, arguments->bot, RP_BOT_GAME, &bot))
        return RP_EXIT_BAD_INPUT;
    if (!rp_path_exists(scene.path))
        rp_console_say("%s does not exist yet; a save makes it",
                       rp_workspace_scene_name(workspace, arguments->scene));
    return RP_EXIT_SUCCESS;
}

static bool begin(rp_editor *self, const edit_arguments *arguments) {
    rp_workspace *workspace = &self->workspace;
    self->scene = rp_workspace_scene_name(workspace, arguments->scene);
    self->saved = (rp_saved){.workspace = workspace, .recordings = &self->recordings};
    if (!rp_editor_stop(self))
        return false;
    rp_editor_guard(self);
    if (!(self->inspection = rp_inspection_open(workspace, arguments->scene, arguments->port)))
        return false;
    self->inspector = rp_inspection_inspector(self->inspection);
    rp_inspection_follow(self->inspection, &self->saved);
    rp_inspector_keep_history(self->inspector, true);
    rp_editor_extend_inspector(self);
    self->viewport = rp_inspection_viewport(self->inspection);
    if (rp_editor_open_scene(self, arguments->scene))
        return true;
    rp_console_say("out of memory");
    return false;
}

static int end(rp_editor *self) {
    bool rescued = rp_editor_rescue();
    if (self->inspection)
        rp_inspection_follow(self->inspection, NULL);
    rp_inspection_close(self->inspection);
    if (self->workspace.world)
        rp_recordings_end(&self->recordings);
    rp_saved_close(&self->saved);
    rp_editor_close_scene(self);
    return rescued ? self->recordings.status : RP_EXIT_BAD_INPUT;
}

static int run(const void *parsed) {
    const edit_arguments *arguments = parsed;
    rp_editor self = {.world_options = {.seed = arguments->seed.value,
                                        .threads = rp_thread_count(arguments->threads)},
                      .bot = arguments->bot,
                      .record = arguments->record,
                      .recordings.workspace = &self.workspace,
                      .outcome = rp_outcome_begin()};
    int status = rp_workspace_watch(&self.workspace, arguments->project);
    if (status == RP_EXIT_SUCCESS)
        status = check(&self.workspace, arguments);
    if (status == RP_EXIT_SUCCESS) {
        bool begun = begin(&self, arguments);
        if (begun)
            serve(&self);
        status = begun && self.workspace.world ? RP_EXIT_SUCCESS : RP_EXIT_BAD_INPUT;
        status = rp_first_failure(status, end(&self));
    }
    rp_workspace_close(&self.workspace);
    rp_outcome_print(&self.outcome, false);
    rp_editor_pass_on_signal();
    return status;
}

#define AT(member) offsetof(edit_arguments, member)
static const rp_option options[] = {
    RP_PROJECT_OPTION(AT(project)),
    RP_SCENE_OPTION(AT(scene)),
    RP_PORT_OPTION(AT(port)),
    RP_SEED_OPTION(AT(seed)),
    {"--record", "REPLAY", RP_OPTION_TEXT, AT(record),
     .help = "Record each play: run.replay, run.2.replay and so on"},
    {"--bot", RP_BOT_CHOICES, RP_OPTION_TEXT, AT(bot),
     .help = "Who plays (default: the game's bot, if it has one)"},
    RP_THREADS_OPTION(AT(threads)),
    {0},
};

const rp_subcommand rp_edit_command = {
    .name = "edit",
    .summary = "Edit a scene, play it and inspect it, in a web browser",
    .details =
        "It prints the page's address, and serves it until it is interrupted. Edits that are\n"
        "unsaved by then are written beside the scene.\n\n"
        "Example: reprise edit my_game --scene scenes/cave.json\n",
    .options = options,
    .arguments_size = sizeof(edit_arguments),
    .run = run,
};
