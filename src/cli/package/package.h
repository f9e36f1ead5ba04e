// A package while it is being put together, and the parts that go into it. It has this layout:
//
//     NAME                      the launcher
//     data/bin/reprise          the tool, which plays the game beside it and does nothing else
//     data/lib/                 the shared libraries, and reprise/player.so
//     data/game/                the project without its C
//     data/notices/             of the works of others
#ifndef REPRISE_CLI_PACKAGE_PACKAGE_H
#define REPRISE_CLI_PACKAGE_PACKAGE_H

#include "project/project.h"

#define RP_PACKAGE_DATA "data"
#define RP_PACKAGE_GAME RP_PACKAGE_DATA "/game"

typedef struct rp_package {
    rp_arena *arena;
    const char *output;  // As the user gave it.
    const char *place;   // The same, absolute and with no links.
    const char *scratch; // A hidden folder beside that. Null until it is made.
    const char *root;    // In that, the package so far.
    const char *log;     // In that too, for what other programs print.
    rp_words files;      // From the root.
    uint64_t size_bytes;
    rp_error error;
} rp_package;

// folder.c. Nothing at `place` changes before rp_package_commit. Always call rp_package_end.
rp_status rp_package_locate(rp_package *self, const char *output);
rp_status rp_package_begin(rp_package *self);
rp_status rp_package_copy(rp_package *self, const char *source, const char *path, bool program);
rp_status rp_package_write(rp_package *self, const char *text, const char *path, bool program);
rp_status rp_package_write_list(rp_package *self);
rp_status rp_package_commit(rp_package *self);
void rp_package_end(rp_package *self);
bool rp_is_package(rp_arena *arena, const char *folder);

// content.c. `taken` gets the names of what was taken from the top of the project.
rp_status rp_package_add_content(rp_package *self, const rp_project *project, rp_words *taken);

// libraries.c. `module` is the game's, or null. `sources` gets the path of each that was copied.
rp_status rp_package_add_libraries(rp_package *self, const char *module, rp_words *sources);

// notices.c. It warns of those that it cannot find.
rp_status rp_package_add_notices(rp_package *self, const rp_words *libraries);

#endif
