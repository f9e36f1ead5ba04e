// The host's side of reloading: it loads what the watcher has built, and unloads a generation once
// nothing holds its game. So no world or snapshot ever points into a module that is gone.
#include "project/reloader.h"

#include "base/message.h"
#include "base/os.h"
#include "project/watcher.h"

#include <reprise/binding.h>

#include <stdio.h>
#include <stdlib.h>

struct rp_reloader {
    rp_project project;
    rp_logger logger;
    const char *log_path;
    rp_watcher watcher;
    rp_news *loaded; // The news of each generation that is loaded, the newest first.
    uint32_t number;
    rp_news *told; // Any other news that the host may be reading.
};

// The file is opened each time, since .reprise/ may have been deleted.
void rp_reloader_note(rp_reloader *reloader, const char *line) {
    FILE *file = fopen(reloader->log_path, "a");
    if (!file)
        return;
    fprintf(file, "%s\n", line);
    fclose(file);
}

static bool load(rp_reloader *reloader, rp_news *news) {
    rp_loaded_game *loaded = &news->generation.loaded;
    if (news->event.kind == RP_RELOAD_FAILED)
        return false;
    // More likely a checkout that is half done than a wish to drop every component.
    if (!loaded->build.module && reloader->loaded && reloader->loaded->generation.path) {
        rp_error_set(&news->error, RP_BAD_INPUT, "the build failed: src/ has no C files");
        return false;
    }
    if (rp_game_open(&reloader->project, loaded, &news->error) != RP_OK)
        return false;
    if (reloader->loaded && rp_game_binding(rp_reloader_game(reloader))->context &&
        !rp_game_binding(loaded->game)->context)
        return !rp_error_set(&news->error, RP_BAD_INPUT, "scripts/ has no Lua files");
    return true;
}

static bool accept_build(rp_reloader *reloader, rp_news *news) {
    for (size_t i = 0; i < news->log.count; i++) {
        rp_reloader_note(reloader, news->log.items[i]);
        if (reloader->logger.write)
            reloader->logger.write(reloader->logger.context, RP_LOG_WARNING, news->log.items[i]);
    }
    if (!load(reloader, news)) {
        rp_generation_release(&news->generation);
        news->event.kind = RP_RELOAD_FAILED;
        news->event.text = news->error.message;
        rp_reloader_note(reloader, news->event.text);
        return false;
    }
    news->next = reloader->loaded;
    reloader->loaded = news;
    atomic_store(&reloader->watcher.next_number, ++reloader->number + 1);
    rp_reloader_note(
        reloader, rp_format(&news->arena, "generation %u is loaded", (unsigned)reloader->number));
    return true;
}

// Every later build uses these headers, whatever is installed or set in the meantime.
static rp_status choose_sdk(rp_project *project, const char *sdk, rp_error *error) {
    if (sdk && !project->sdk) {
        project->sdk = rp_path_resolve(&project->arena, sdk);
        if (!project->sdk || !rp_is_sdk(&project->arena, project->sdk))
            return rp_error_set(error, RP_BAD_INPUT,
                                "the SDK \"%s\" does not hold include/reprise/reprise.h", sdk);
    }
    // A game in Lua alone needs none, so their absence is left for a build of C to report.
    project->headers = rp_project_headers(project, &(rp_error){0});
    return RP_OK;
}

static rp_status begin(rp_reloader *reloader, const char *path, rp_reloader_options options,
                       rp_error *error) {
    rp_project *project = &reloader->project;
    if (rp_project_open(project, path, error) || choose_sdk(project, options.sdk, error))
        return error->status;
    project->path = project->root;
    reloader->logger = options.logger;
    reloader->log_path = rp_path_under(&project->arena, project->root, RP_RELOAD_LOG);
    remove(reloader->log_path);
    rp_project_make_generated_folder(project, &(rp_error){0}); // A run can do without its log.
    rp_watcher_open(&reloader->watcher, project, options.manual);
    rp_news *news = rp_watcher_build(&reloader->watcher);
    if (!accept_build(reloader, news)) {
        reloader->told = news;
        *error = news->error;
        return error->status;
    }
    return rp_watcher_start(&reloader->watcher)
               ? RP_OK
               : rp_error_set(error, RP_OUT_OF_MEMORY,
                              "cannot start a thread to watch the project");
}

rp_reloader *rp_reloader_create(const char *path, const rp_reloader_options *options,
                                rp_error *error) {
    rp_error unwanted;
    error = error ? error : &unwanted;
    rp_error_set(error, RP_OK, "%s", "");
    rp_reloader *reloader = path ? calloc(1, sizeof *reloader) : NULL;
    if (!reloader) {
        rp_error_set(error, path ? RP_OUT_OF_MEMORY : RP_INVALID_ARGUMENT, "%s",
                     path ? "out of memory" : "the project's path is null");
        return NULL;
    }
    if (begin(reloader, path, options ? *options : (rp_reloader_options){0}, error) == RP_OK)
        return reloader;
    rp_reloader_destroy(reloader);
    return NULL;
}

static void release_generations(rp_news **link, bool used_too) {
    while (*link) {
        rp_news *news = *link;
        if (used_too || !rp_generation_is_used(&news->generation)) {
            *link = news->next;
            rp_news_release(news);
        } else {
            link = &news->next;
        }
    }
}

void rp_reloader_destroy(rp_reloader *reloader) {
    if (!reloader)
        return;
    rp_watcher_close(&reloader->watcher);
    release_generations(&reloader->loaded, true);
    rp_news_release(reloader->told);
    rp_project_close(&reloader->project);
    free(reloader);
}

rp_game *rp_reloader_game(const rp_reloader *reloader) {
    return reloader->loaded->generation.loaded.game;
}

uint32_t rp_reloader_generation(const rp_reloader *reloader) {
    return reloader->number;
}

void rp_reloader_rebuild(rp_reloader *reloader) {
    rp_watcher_ask(&reloader->watcher);
}

bool rp_reloader_poll(rp_reloader *reloader, rp_reload_event *event) {
    release_generations(&reloader->loaded->next, false);
    rp_news_release(reloader->told);
    rp_news *news = reloader->told = rp_watcher_take(&reloader->watcher);
    if (!news)
        return false;
    if (news->event.kind == RP_RELOAD_BUILT || news->event.kind == RP_RELOAD_FAILED) {
        if (accept_build(reloader, news))
            reloader->told = NULL;
        news->event.elapsed_seconds =
            (double)(rp_os_clock_nanoseconds() - news->began_nanoseconds) / 1e9;
    }
    *event = news->event;
    return true;
}
