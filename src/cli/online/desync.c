// The evidence of a desync. A file's name has its checksum, so none replaces another's, and two
// peers that share a project write the same two.
#include "cli/online/online.h"

#include "base/os.h"
#include "cli/console.h"
#include "cli/play/saves.h"
#include "content/compression.h"

#include <inttypes.h>

// A packaged game may be read-only, so its evidence goes beside its saves.
static const char *make_place(rp_project *project, const char *name, rp_error *error) {
    rp_arena *arena = &project->arena;
    const char *saves =
        rp_project_is_packaged(project->root) ? rp_saves_usual_folder(project) : NULL;
    if (!saves)
        return rp_project_make_generated_folder(project, error) == RP_OK
                   ? rp_path_under(arena, project->path, rp_format(arena, ".reprise/%s", name))
                   : NULL;
    const char *path = rp_path_under(arena, saves, name);
    rp_path_make_folders(arena, path);
    return path;
}

// Returns its path, or null.
static const char *write_save(rp_project *project, const rp_session_event *event, int side) {
    const void *bytes = event->saves[side];
    if (!bytes)
        return NULL;
    const char *name =
        rp_format(&project->arena, "desync-%" PRIu64 "-%s-%08" PRIx32 ".save", event->tick,
                  side ? "guest" : "host", (uint32_t)rp_checksum(bytes, event->save_bytes[side]));
    rp_os_output file;
    rp_error error = {0};
    const char *path = make_place(project, name, &error);
    rp_status status = path ? rp_os_output_begin(&file, path, &error) : error.status;
    if (!status) {
        rp_os_output_write(&file, bytes, event->save_bytes[side]);
        status = rp_os_output_commit(&file, &error);
    }
    if (status)
        rp_console_say("%s", error.message);
    return status ? NULL : path;
}

void rp_online_keep_desync(rp_project *project, const rp_session_event *event) {
    rp_arena *arena = &project->arena;
    const char *host = write_save(project, event, 0), *guest = write_save(project, event, 1);
    if (host && guest)
        rp_console_say("to compare the two worlds: reprise diff %s %s %s",
                       rp_path_as_word(arena, project->path), rp_path_as_word(arena, host),
                       rp_path_as_word(arena, guest));
    else if (host || guest)
        rp_console_say("only the %s's world could be kept, as %s", host ? "host" : "guest",
                       host ? host : guest);
}
