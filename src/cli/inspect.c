// A build's log is what the reloader has added to its own since the build before.
#include "cli/inspect.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "project/reloader.h"

#include <string.h>

enum { LONGEST_LOG_BYTES = 64 << 10 };

static const rp_allocator heap;

struct rp_inspection {
    rp_workspace *workspace;
    rp_inspector *inspector;
    rp_viewport *viewport;
    rp_inspector_extension extension;
    rp_saved *saved;
    rp_ticker *ticker;
    const char *scene;
    const char *build_state, *build_log;
    rp_arena build_arena, scratch;
    size_t log_bytes; // Of the reloader's, that earlier builds have.
    bool follows_world, has_sought;
};

static void list_files(rp_request *request, const char *folder, const char *suffix) {
    const rp_inspection *self = rp_request_context(request);
    rp_arena arena = {0};
    rp_words files = {0};
    rp_files_list(&arena, self->workspace->project.root, folder, &files, &(rp_error){0});
    rp_json_add_open(request->answer, folder, '[');
    for (size_t i = 0; i < files.count; i++)
        if (!suffix || rp_path_has_suffix(files.items[i], suffix))
            rp_json_put_string(request->answer, files.items[i]);
    rp_json_close(request->answer, ']');
    rp_give_back(&arena);
}

static void run_assets(rp_request *request) {
    list_files(request, "assets", NULL);
    list_files(request, "prefabs", ".json");
    list_files(request, "scenes", ".json");
}

static void run_rebuild(rp_request *request) {
    rp_inspection *self = rp_request_context(request);
    if (!self->saved) {
        rp_request_refuse(request, RP_CODE_NOT_ALLOWED, NULL, "this run cannot take new code");
        return;
    }
    self->build_state = "building";
    rp_reloader_rebuild(self->workspace->reloader);
}

static const rp_request_type *const requests[] = {
    &(const rp_request_type){"assets", run_assets, NULL},
    &(const rp_request_type){"rebuild", run_rebuild, NULL}, NULL};

static const char *take_log(rp_inspection *self) {
    rp_arena *arena = &self->build_arena;
    rp_give_back(arena);
    const char *text =
        rp_file_text(arena, rp_path_under(arena, self->workspace->project.root, RP_RELOAD_LOG));
    size_t earlier = self->log_bytes;
    self->log_bytes = text ? strlen(text) : 0;
    return text ? text + (earlier <= self->log_bytes ? earlier : 0) : "";
}

// Tells pages of a build. `failure` is null for a success.
static void note_build(void *context, const char *failure) {
    rp_inspection *self = context;
    const char *log = take_log(self);
    bool has_reason = !failure || (strlen(log) <= LONGEST_LOG_BYTES && strstr(log, failure));
    self->build_state = failure ? "failed" : "ok";
    self->build_log =
        rp_format(&self->build_arena, "%.*s%s", LONGEST_LOG_BYTES, log, has_reason ? "" : failure);
}

static void describe(void *context, rp_inspector_session *told) {
    rp_inspection *self = context;
    rp_world *world = self->workspace->world;
    rp_arena_reset(&heap, &self->scratch);
    told->scene = self->scene;
    told->can_rebuild = self->saved != NULL;
    told->build_state = self->build_state;
    told->build_log = self->build_log;
    if (self->saved && self->saved->recordings && world && rp_recording(world))
        told->recording = rp_recordings_path(self->saved->recordings, &self->scratch);
    if (self->ticker && self->ticker->held && !told->fault)
        told->fault = self->ticker->reason;
}

static void note_seek(void *context) {
    rp_inspection *self = context;
    self->has_sought = true;
    if (self->ticker)
        rp_ticker_mend(self->ticker, true, true);
}

bool rp_inspection_take_seek(rp_inspection *self) {
    bool has_sought = self->has_sought;
    self->has_sought = false;
    return has_sought;
}

rp_inspection *rp_inspection_open(rp_workspace *workspace, const char *scene, rp_number port) {
    char error[256] = "out of memory";
    rp_inspector_options options = {(uint16_t)port.value, workspace->project.name};
    rp_inspection *self = rp_allocate(&heap, sizeof *self);
    rp_inspector *inspector = self ? rp_inspector_create(&options, error, sizeof error) : NULL;
    if (!inspector) {
        rp_console_say("%s", error);
        rp_release(&heap, self, sizeof *self);
        return NULL;
    }
    *self = (rp_inspection){.workspace = workspace,
                            .inspector = inspector,
                            .scene = rp_workspace_scene_name(workspace, scene),
                            .extension = {.context = self,
                                          .worldless_requests = requests,
                                          .describe = describe,
                                          .sought = note_seek}};
    rp_inspector_extend(inspector, &self->extension);
    if (!(self->viewport = rp_viewport_open(inspector))) {
        rp_console_say("out of memory");
        rp_inspection_close(self);
        return NULL;
    }
    if (workspace->reloader)
        note_build(self, NULL);
    printf("%s\n", rp_inspector_address(inspector));
    fflush(stdout);
    return self;
}

void rp_inspection_close(rp_inspection *self) {
    if (!self)
        return;
    rp_inspector_destroy(self->inspector);
    rp_viewport_close(self->viewport);
    rp_give_back(&self->build_arena);
    rp_give_back(&self->scratch);
    rp_release(&heap, self, sizeof *self);
}

rp_inspector *rp_inspection_inspector(const rp_inspection *self) {
    return self->inspector;
}

rp_viewport *rp_inspection_viewport(const rp_inspection *self) {
    return self->viewport;
}

void rp_inspection_pump(rp_inspection *self, uint32_t wait_milliseconds) {
    if (self->saved && self->saved->taken.assets)
        rp_viewport_touch(self->viewport);
    rp_inspector_pump(self->inspector, rp_viewport_limit_wait(self->viewport, wait_milliseconds));
}

static void show(rp_inspection *self, rp_world *world) {
    rp_inspector_set_world(self->inspector, world, rp_inspector_get_mode(self->inspector));
}

static void leave_world(void *context) {
    rp_inspection *self = context;
    self->follows_world = rp_inspector_world(self->inspector) == self->workspace->world;
    if (self->follows_world)
        show(self, NULL);
}

static void enter_world(void *context, bool replaced) {
    (void)replaced;
    rp_inspection *self = context;
    if (self->follows_world && !rp_inspector_world(self->inspector))
        show(self, self->workspace->world);
}

void rp_inspection_follow(rp_inspection *self, rp_saved *saved) {
    if (self->saved)
        self->saved->follower = (rp_saved_follower){0};
    self->saved = saved;
    if (saved)
        saved->follower = (rp_saved_follower){{leave_world, enter_world, self}, note_build};
}

int rp_inspection_check(const char *command, bool inspect, rp_number port) {
    if (inspect || !port.given)
        return RP_EXIT_SUCCESS;
    rp_console_say("reprise %s: --port goes only with --inspect", command);
    return RP_EXIT_BAD_INPUT;
}

static void hear_setup(rp_world *world, void *context) {
    show(context, world);
}

rp_inspection *rp_inspection_open_live(rp_workspace *workspace, const char *scene, rp_number port) {
    rp_inspection *self = rp_inspection_open(workspace, scene, port);
    if (!self)
        return NULL;
    workspace->before_setup = hear_setup;
    workspace->before_setup_context = self;
    return self;
}

void rp_inspection_attend(rp_inspection *self, rp_ticker *ticker) {
    self->ticker = ticker;
    rp_inspector_set_world(self->inspector, self->workspace->world, RP_INSPECTOR_PLAY);
}

void rp_inspection_leave(rp_inspection *self) {
    rp_inspection_follow(self, NULL);
    self->ticker = NULL;
    show(self, NULL);
}
