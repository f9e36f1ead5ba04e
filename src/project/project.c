// Opening a project, and finding its SDK.
#include "project/project.h"

#include "base/message.h"
#include "project/settings.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

rp_status rp_project_open(rp_project *project, const char *path, rp_error *error) {
    *project = (rp_project){.path = path};
    project->root = rp_path_resolve(&project->arena, path);
    if (!project->root)
        return rp_error_set(error, RP_IO_ERROR, "cannot open the project \"%s\": %s", path,
                            strerror(errno));
    if (!rp_path_is_folder(project->root))
        return rp_error_set(
            error, RP_BAD_INPUT,
            "\"%s\" is a file; a project is the folder that holds scenes/, and src/ "
            "or scripts/",
            path);
    project->name = rp_path_name(project->root);
    return rp_settings_read(project, error);
}

void rp_project_close(rp_project *project) {
    rp_give_back(&project->arena);
}

bool rp_project_is_packaged(const char *path) {
    rp_arena arena = {0};
    bool packaged = rp_path_exists(rp_path_under(&arena, path, RP_PACKAGE_LIST));
    rp_give_back(&arena);
    return packaged;
}

size_t rp_project_count_scripts(rp_project *project) {
    rp_words files = {0};
    rp_files_list(&project->arena, project->root, "scripts", &files, NULL);
    size_t count = 0;
    for (size_t i = 0; i < files.count; i++)
        count += rp_path_has_suffix(files.items[i], ".lua");
    return count;
}

rp_status rp_project_make_generated_folder(rp_project *project, rp_error *error) {
    const char *folder = rp_path_under(&project->arena, project->root, ".reprise");
    const char *ignore = rp_path_under(&project->arena, folder, ".gitignore");
    if (mkdir(folder, 0777) == 0 ? rp_file_write(ignore, "*\n") : errno == EEXIST)
        return RP_OK;
    return rp_error_set(error, RP_IO_ERROR, "cannot write %s: %s", folder, strerror(errno));
}

static bool holds_headers(rp_arena *arena, const char *folder) {
    return rp_path_exists(rp_path_under(arena, folder, "reprise/reprise.h"));
}

bool rp_is_sdk(rp_arena *arena, const char *sdk) {
    return holds_headers(arena, rp_path_under(arena, sdk, "include"));
}

const char *rp_project_headers(rp_project *project, rp_error *error) {
    rp_arena *arena = &project->arena;
    if (project->headers)
        return project->headers;
    if (project->sdk)
        return rp_path_under(arena, project->sdk, "include");
    const char *folder = rp_program_folder(arena);
    if (folder) {
        const char *beside =
            rp_path_resolve(arena, rp_path_under(arena, folder, RP_INSTALLED_HEADERS));
        if (beside && holds_headers(arena, beside))
            return beside;
    }
    if (holds_headers(arena, RP_SOURCE_HEADERS))
        return RP_SOURCE_HEADERS;
    rp_error_set(error, RP_IO_ERROR,
                 "Reprise's headers are neither beside the tool nor in %s; install Reprise again, "
                 "or set \"sdk\" in reprise.json",
                 RP_SOURCE_HEADERS);
    return NULL;
}
