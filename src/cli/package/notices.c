// The notices of what is built into Reprise lie beside the tool. Those of the shared libraries are
// Debian's, found by asking dpkg which package each file is from.
#include "cli/package/package.h"

#include "cli/console.h"
#include "cli/outcome.h"
#include "project/process.h"

#include <string.h>

#define NOTICES RP_PACKAGE_DATA "/notices/"
#define LICENCES "/usr/share/common-licenses/"

static bool has(const rp_package *self, const char *path) {
    return rp_path_exists(rp_path_under(self->arena, self->root, path));
}

// Debian's notices leave the text of a well-known licence to a file that they name.
static rp_status add_notice(rp_package *self, const char *source, const char *name) {
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-";
    rp_arena *arena = self->arena;
    const char *path = rp_format(arena, NOTICES "%s", name);
    if (has(self, path))
        return RP_OK;
    rp_status status = rp_package_copy(self, source, path, false);
    for (const char *at = rp_file_text(arena, source);
         !status && at && (at = strstr(at, LICENCES));) {
        at += strlen(LICENCES);
        int length = (int)strspn(at, letters);
        while (length && at[length - 1] == '.')
            length--;
        const char *licence = rp_format(arena, LICENCES "%.*s", length, at);
        if (length && rp_path_exists(licence))
            status =
                add_notice(self, licence, rp_format(arena, "common-licenses/%.*s", length, at));
    }
    return status;
}

static rp_status add_built_in(rp_package *self) {
    static const char *const names[] = {"font.txt", "lua.txt", "stb.txt", "xxhash.txt"};
    rp_arena *arena = self->arena;
    const char *found = rp_program_folder(arena), *beside = found ? found : ".";
    const char *folder = rp_path_under(arena, beside, RP_INSTALLED_DATA "/reprise/notices");
    if (!rp_path_is_folder(folder))
        folder = rp_path_under(arena, beside, "../share/reprise/notices");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *source = rp_path_under(arena, folder, names[i]);
        if (!rp_path_exists(source))
            rp_console_say("%s is missing; add that notice to " NOTICES " yourself", source);
        else if (add_notice(self, source, names[i]))
            return self->error.status;
    }
    return RP_OK;
}

// Lines such as "libode8:amd64: /usr/lib/x86_64-linux-gnu/libode.so.8.0.2".
static const char *ask_for_owners(rp_package *self, const rp_words *files) {
    rp_arena *arena = self->arena;
    const char *program = rp_program_find(arena, "dpkg-query");
    if (!program)
        return "";
    rp_words command = {0};
    rp_words_add_all(arena, &command, (const char *[]){program, "--search", NULL});
    for (size_t i = 0; i < files->count; i++) {
        rp_words_add(arena, &command, files->items[i]);
        // A package may know its file by the name that it had before /lib was merged into /usr.
        if (strncmp(files->items[i], "/usr/", 5) == 0)
            rp_words_add(arena, &command, files->items[i] + 4);
    }
    rp_process_run(&command, self->scratch, self->log); // It fails if any one is unknown.
    const char *answer = rp_file_text(arena, self->log);
    return answer ? answer : "";
}

static const char *owner_of(rp_arena *arena, const char *answer, const char *file) {
    const char *line = strstr(answer, rp_format(arena, ": %s\n", file));
    if (!line)
        return strncmp(file, "/usr/", 5) == 0 ? owner_of(arena, answer, file + 4) : NULL;
    while (line > answer && line[-1] != '\n')
        line--;
    return rp_format(arena, "%.*s", (int)strcspn(line, ":,"), line);
}

rp_status rp_package_add_notices(rp_package *self, const rp_words *libraries) {
    rp_arena *arena = self->arena;
    rp_words files = {0};
    for (size_t i = 0; i < libraries->count; i++) {
        const char *file = rp_path_resolve(arena, libraries->items[i]);
        rp_words_add(arena, &files, file ? file : libraries->items[i]);
    }
    const char *answer = ask_for_owners(self, &files), *unknown = "";
    rp_status status = add_built_in(self);
    for (size_t i = 0; !status && i < files.count; i++) {
        const char *name = rp_path_name(libraries->items[i]);
        const char *owner = owner_of(arena, answer, files.items[i]);
        const char *source = owner ? rp_format(arena, "/usr/share/doc/%s/copyright", owner) : NULL;
        if (source && rp_path_exists(source))
            status = add_notice(self, source, rp_format(arena, "%s.txt", name));
        else
            unknown = rp_format(arena, "%s %s", unknown, name);
    }
    if (!status && *unknown && !rp_interrupted())
        rp_console_say(
            "no Debian package gives the notices of these libraries, so add them to " NOTICES
            " yourself:%s",
            unknown);
    return status;
}
