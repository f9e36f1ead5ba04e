// Reloading: a project's game, rebuilt as its files are saved, and worlds that move to the new
// code. These calls are for the host, between ticks, and are in Reprise::reload.
#ifndef REPRISE_RELOAD_H
#define REPRISE_RELOAD_H

#include <reprise/save.h>

RP_BEGIN_DECLARATIONS

/// Watches a project and builds it, on a thread of its own. One thread at a time may use it.
typedef struct rp_reloader rp_reloader;

/// For rp_reloader_create.
typedef struct rp_reloader_options {
    /// A folder that holds include/reprise, for a project that names no SDK. By default the headers
    /// installed beside the program, else the source tree's. The choice is made once.
    const char *sdk;
    rp_logger logger; ///< Gets what the compiler prints, during the calls below.
    bool manual;      ///< Watch nothing, and build only for rp_reloader_rebuild.
} rp_reloader_options;

/// Builds the project in the folder `path`, and loads its game as generation 1. Null on failure.
/// `options` and `error` may be null.
RP_API rp_reloader *rp_reloader_create(const char *path, const rp_reloader_options *options,
                                       rp_error *error);

/// Waits for a running build, and unloads every generation. One that a world or a snapshot still
/// uses stays loaded for good. Null is ignored.
RP_API void rp_reloader_destroy(rp_reloader *reloader);

/// The newest game that has loaded, and its number. Once there is a newer one, a game lasts as
/// long as its worlds and snapshots, and the next poll after that unloads it.
RP_API rp_game *rp_reloader_game(const rp_reloader *reloader);
RP_API uint32_t rp_reloader_generation(const rp_reloader *reloader);

/// Asks for a new generation even though no file has changed, and returns at once.
RP_API void rp_reloader_rebuild(rp_reloader *reloader);

/// What a reloader can report.
typedef enum rp_reload_kind {
    RP_RELOAD_BUILT,   ///< rp_reloader_game is a new one.
    RP_RELOAD_FAILED,  ///< A rebuild gave no game, and `text` says why.
    RP_RELOAD_SAVED,   ///< A file that is not code is new or has changed, and `text` is its path.
    RP_RELOAD_DELETED, ///< Such a file is gone.
} rp_reload_kind;

/// What rp_reloader_poll gives.
typedef struct rp_reload_event {
    rp_reload_kind kind;
    const char *text;        ///< It lasts until the next poll. A path is relative to the project.
    double elapsed_seconds;  ///< Of a rebuild: since the save or the request,
    double compiler_seconds; ///< and how much of that went on compiling and linking.
} rp_reload_event;

/// Takes the next event, or returns false if there is none. It never waits for the compiler, but
/// it loads the scripts of a new generation, which takes as long as their top level does.
RP_API bool rp_reloader_poll(rp_reloader *reloader, rp_reload_event *event);

/// Replaces `*world` with a world of `game` that has its options and its state, migrated as a save
/// is. Handles and assets hold, and what faults had stopped or disabled runs again. A recording
/// ends. The new world gets `init` and `resume`, and then the old one `deinit` and `release`. Like
/// a fork, it has no listeners, profiler or references, and only its subsystems' services. On
/// failure `*world` goes on as it was, and has the error. `options` may be null.
RP_API rp_status rp_world_reload(rp_world **world, rp_game *game, const rp_load_options *options);

RP_END_DECLARATIONS

#endif
