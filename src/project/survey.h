// Notices changes to a project's files by comparing what stat says of them. That needs no help from
// the file system, and does not care how an editor goes about saving.
#ifndef REPRISE_PROJECT_SURVEY_H
#define REPRISE_PROJECT_SURVEY_H

#include "project/files.h"

#include <string.h>

typedef struct rp_surveyed_file {
    const char *path; // From the root.
    uint64_t marks[4];
    int64_t changed_nanoseconds; // By the calendar's clock.
} rp_surveyed_file;

// The files at one moment, by path. All-zero is a survey of nothing.
typedef struct rp_survey {
    rp_arena arena;
    rp_surveyed_file *files;
    size_t count;
} rp_survey;

// Replaces what `survey` held. Editors' backups and temporary files are left out.
void rp_survey_take(rp_survey *survey, const char *root);
void rp_survey_release(rp_survey *survey);

typedef void rp_survey_visitor(void *context, const rp_surveyed_file *file, bool deleted);

// Counts the files that differ, and gives each to `visit` unless that is null.
size_t rp_survey_compare(const rp_survey *before, const rp_survey *after, rp_survey_visitor *visit,
                         void *context);

static inline bool rp_is_code(const rp_surveyed_file *file) {
    return strncmp(file->path, "src/", 4) == 0 || strncmp(file->path, "scripts/", 8) == 0;
}

#endif
