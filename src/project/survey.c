// Surveys of a project's files.
#include "project/survey.h"

#include <fnmatch.h>
#include <sys/stat.h>

static bool is_passed_over(const char *path) {
    if (strncmp(path, "scripts/", 8) == 0)
        return !rp_path_has_suffix(path, ".lua");
    // The number is the file with which Vim tries a folder.
    static const char *const patterns[] = {"*~",    "#*#",  "*.tmp",  "*.tmp.*",    "*.swp",
                                           "*.bak", "4913", "*.orig", "*___jb_*___"};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        if (fnmatch(patterns[i], rp_path_name(path), 0) == 0)
            return true;
    return false;
}

static int64_t nanoseconds_of(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

void rp_survey_take(rp_survey *survey, const char *root) {
    static const char *const folders[] = {"assets", "prefabs", "scenes", "scripts", "src"};
    rp_survey_release(survey);
    rp_arena *arena = &survey->arena;
    rp_words paths = {0};
    rp_words_add(arena, &paths, "reprise.json");
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        rp_files_list(arena, root, folders[i], &paths, NULL);
    survey->files = rp_take(arena, paths.count * sizeof *survey->files);
    for (size_t i = 0; i < paths.count; i++) {
        struct stat file;
        if (is_passed_over(paths.items[i]) ||
            stat(rp_path_under(arena, root, paths.items[i]), &file))
            continue;
        int64_t changed = nanoseconds_of(file.st_ctim);
        survey->files[survey->count++] =
            (rp_surveyed_file){paths.items[i],
                               {file.st_ino, (uint64_t)file.st_size,
                                (uint64_t)nanoseconds_of(file.st_mtim), (uint64_t)changed},
                               changed};
    }
}

void rp_survey_release(rp_survey *survey) {
    rp_give_back(&survey->arena);
    *survey = (rp_survey){0};
}

size_t rp_survey_compare(const rp_survey *before, const rp_survey *after, rp_survey_visitor *visit,
                         void *context) {
    size_t differences = 0;
    for (size_t i = 0, j = 0; i < before->count || j < after->count;) {
        int order = i == before->count  ? 1
                    : j == after->count ? -1
                                        : strcmp(before->files[i].path, after->files[j].path);
        if (order || memcmp(before->files[i].marks, after->files[j].marks,
                            sizeof after->files[j].marks) != 0) {
            differences++;
            if (visit)
                visit(context, order < 0 ? &before->files[i] : &after->files[j], order < 0);
        }
        i += order <= 0;
        j += order >= 0;
    }
    return differences;
}
