// Building a project's C files into a module.
#ifndef REPRISE_PROJECT_BUILD_H
#define REPRISE_PROJECT_BUILD_H

#include "project/project.h"

// The symbol by which a module exports its declarations, as a `const rp_module *`.
#define RP_MODULE_SYMBOL "rp_game_module"

typedef struct rp_build {
    const char *module; // The path of the shared library, or null if the project has no C.
    size_t source_count;
    size_t compiled_count;
    bool linked;
    uint64_t compiler_nanoseconds; // Spent waiting for it to compile and link.
    int lock; // Keeps other builds from replacing the module until rp_build_release.
} rp_build;

// Brings the module up to date. What the compiler prints goes to `logger`, a file at a time.
// Call rp_build_release whether or not this succeeds.
rp_status rp_project_build(rp_project *project, const rp_logger *logger, rp_build *build,
                           rp_error *error);
void rp_build_release(rp_build *build);

#endif
