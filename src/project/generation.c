// Copies are made and swept while the build's lock is held, so none is ever seen before its own.
#define _GNU_SOURCE // For mkostemps.
#include "project/generation.h"

#include "base/message.h"
#include "schema/registry.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define GENERATIONS ".reprise/generations"

static void sweep_abandoned(rp_project *project) {
    rp_words files = {0};
    rp_files_list(&project->arena, project->root, GENERATIONS, &files, NULL);
    for (size_t i = 0; i < files.count; i++) {
        const char *path = rp_path_under(&project->arena, project->root, files.items[i]);
        int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            continue;
        if (flock(file, LOCK_EX | LOCK_NB) == 0)
            unlink(path);
        close(file);
    }
}

static bool copy_bytes(const char *path, int copy) {
    int original = open(path, O_RDONLY | O_CLOEXEC);
    if (original < 0)
        return false;
    char piece[16384];
    ssize_t size;
    errno = ENOSPC; // A short write sets none.
    do
        size = read(original, piece, sizeof piece);
    while (size > 0 && write(copy, piece, (size_t)size) == size);
    close(original);
    return size == 0;
}

static rp_status copy_module(rp_generation *generation, rp_project *project, uint32_t number,
                             rp_error *error) {
    const char *folder = rp_path_under(&project->arena, project->root, GENERATIONS);
    mkdir(folder, 0777);
    sweep_abandoned(project);
    char *path = strdup(rp_format(&project->arena, "%s/%u-XXXXXX.so", folder, (unsigned)number));
    generation->lock = path ? mkostemps(path, sizeof ".so" - 1, O_CLOEXEC) : -1;
    if (generation->lock < 0)
        free(path);
    else
        generation->path = path;
    if (!generation->path || flock(generation->lock, LOCK_EX) != 0 ||
        !copy_bytes(generation->loaded.build.module, generation->lock))
        return rp_error_set(error, RP_IO_ERROR, "cannot copy the game into %s: %s", folder,
                            strerror(errno));
    return RP_OK;
}

rp_status rp_generation_build(rp_generation *generation, rp_project *project, uint32_t number,
                              const rp_logger *logger, rp_error *error) {
    *generation = (rp_generation){0};
    rp_build *build = &generation->loaded.build;
    rp_status status = rp_project_build(project, logger, build, error);
    if (status == RP_OK && build->module)
        status = copy_module(generation, project, number, error);
    rp_build_release(build);
    build->module = generation->path;
    return status;
}

bool rp_generation_is_used(const rp_generation *generation) {
    return generation->loaded.game && atomic_load(&generation->loaded.game->references) > 1;
}

void rp_generation_release(rp_generation *generation) {
    if (rp_generation_is_used(generation))
        generation->loaded.library = NULL;
    rp_game_unload(&generation->loaded);
    if (generation->path) {
        unlink(generation->path);
        close(generation->lock);
    }
    free(generation->path);
    *generation = (rp_generation){0};
}
