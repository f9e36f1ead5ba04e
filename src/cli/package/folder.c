// A package is made in a hidden folder, and moved into place when it is whole. An earlier package
// is replaced only if its own list has every file that is in it.
#include "cli/package/package.h"

#include "base/message.h"
#include "cli/outcome.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIST RP_PACKAGE_GAME "/" RP_PACKAGE_LIST
#define LIST_HEADING "\"reprise package\" made these files:\n"

static rp_status cannot(rp_package *self, const char *deed, const char *path) {
    return rp_error_set(&self->error, RP_IO_ERROR, "cannot %s \"%s\": %s", deed, path,
                        strerror(errno));
}

static const char *read_list(rp_arena *arena, const char *folder) {
    const char *list = rp_file_text(arena, rp_path_under(arena, folder, LIST));
    return list && strncmp(list, LIST_HEADING, strlen(LIST_HEADING)) == 0 ? list : NULL;
}

bool rp_is_package(rp_arena *arena, const char *folder) {
    return read_list(arena, folder) != NULL;
}

// `path` is from the earlier package's root. Links are not followed, and hidden files count.
static rp_status check_listed(rp_package *self, const char *list, const char *path) {
    const char *full = rp_path_under(self->arena, self->place, path);
    struct stat status;
    if (lstat(full, &status) != 0)
        return cannot(self, "read", full);
    bool is_folder = S_ISDIR(status.st_mode);
    if (*path && !strstr(list, rp_format(self->arena, "\n%s%c", path, is_folder ? '/' : '\n')))
        return rp_error_set(&self->error, RP_BAD_INPUT,
                            "\"%s\" is not replaced, since \"%s\" has been added to it; move that "
                            "away, or name another folder with --output",
                            self->output, path);
    if (!is_folder)
        return RP_OK;
    DIR *folder = opendir(full);
    if (!folder)
        return cannot(self, "read", full);
    rp_status result = RP_OK;
    for (const struct dirent *entry; !result && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            result = check_listed(self, list, rp_path_under(self->arena, path, entry->d_name));
    closedir(folder);
    return result;
}

static rp_status check_replaceable(rp_package *self) {
    if (!rp_path_exists(self->place))
        return RP_OK;
    const char *list = read_list(self->arena, self->place);
    return list ? check_listed(self, list, "")
                : rp_error_set(&self->error, RP_BAD_INPUT,
                               "\"%s\" exists, and \"reprise package\" did not make it; name a new "
                               "folder with --output",
                               self->output);
}

rp_status rp_package_locate(rp_package *self, const char *output) {
    char *path = rp_format(self->arena, "%s", output);
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        path[--length] = '\0';
    self->output = path;
    self->place = rp_path_resolve(self->arena, path);
    if (!self->place) {
        const char *parent = rp_path_resolve(self->arena, rp_path_folder(self->arena, path));
        if (!parent)
            return cannot(self, "make", path);
        self->place = rp_path_under(self->arena, parent, rp_path_name(path));
    }
    return check_replaceable(self);
}

rp_status rp_package_begin(rp_package *self) {
    self->scratch = mkdtemp(rp_format(self->arena, "%s/.reprise-package-XXXXXX",
                                      rp_path_folder(self->arena, self->place)));
    if (!self->scratch)
        return cannot(self, "make", self->output);
    self->root = rp_path_under(self->arena, self->scratch, "new");
    self->log = rp_path_under(self->arena, self->scratch, "log");
    return RP_OK;
}

static rp_status cannot_write(rp_package *self, const char *path) {
    return cannot(self, "write", rp_path_under(self->arena, self->output, path));
}

static FILE *create(rp_package *self, const char *path, bool program) {
    const char *full = rp_path_under(self->arena, self->root, path);
    rp_path_make_folders(self->arena, full);
    int descriptor = open(full, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, program ? 0777 : 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (file) {
        rp_words_add(self->arena, &self->files, path);
        return file;
    }
    cannot_write(self, path);
    if (descriptor >= 0)
        close(descriptor);
    return NULL;
}

static rp_status put(rp_package *self, FILE *file, const char *path, const void *bytes,
                     size_t size_bytes) {
    self->size_bytes += size_bytes;
    if (rp_interrupted())
        return rp_error_set(&self->error, RP_IO_ERROR, "interrupted");
    return fwrite(bytes, 1, size_bytes, file) == size_bytes ? RP_OK : cannot_write(self, path);
}

static rp_status finish(rp_package *self, FILE *file, const char *path, rp_status status) {
    return fclose(file) != 0 && !status ? cannot_write(self, path) : status;
}

rp_status rp_package_copy(rp_package *self, const char *source, const char *path, bool program) {
    FILE *original = fopen(source, "rb");
    if (!original)
        return cannot(self, "read", source);
    FILE *file = create(self, path, program);
    rp_status status = file ? RP_OK : RP_IO_ERROR;
    char piece[1 << 16];
    for (size_t size; !status && (size = fread(piece, 1, sizeof piece, original));)
        status = put(self, file, path, piece, size);
    if (!status && ferror(original))
        status = cannot(self, "read", source);
    fclose(original);
    return file ? finish(self, file, path, status) : status;
}

rp_status rp_package_write(rp_package *self, const char *text, const char *path, bool program) {
    FILE *file = create(self, path, program);
    return file ? finish(self, file, path, put(self, file, path, text, strlen(text))) : RP_IO_ERROR;
}

rp_status rp_package_write_list(rp_package *self) {
    FILE *file = create(self, LIST, false);
    if (!file)
        return RP_IO_ERROR;
    rp_status status = put(self, file, LIST, LIST_HEADING, strlen(LIST_HEADING));
    for (size_t i = 0; !status && i < self->files.count; i++) {
        const char *line = rp_format(self->arena, "%s\n", self->files.items[i]);
        status = put(self, file, LIST, line, strlen(line));
    }
    return finish(self, file, LIST, status);
}

rp_status rp_package_commit(rp_package *self) {
    if (rp_interrupted())
        return rp_error_set(&self->error, RP_IO_ERROR, "interrupted");
    if (check_replaceable(self))
        return self->error.status;
    const char *old = rp_path_under(self->arena, self->scratch, "old");
    if (rp_path_exists(self->place) && rename(self->place, old) != 0)
        return cannot(self, "replace", self->output);
    if (rename(self->root, self->place) == 0)
        return RP_OK;
    cannot(self, "make", self->output);
    rename(old, self->place);
    return RP_IO_ERROR;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)place;
    // An earlier package may have been made read-only.
    if (kind == FTW_D)
        chmod(path, 0700);
    else
        remove(path);
    return 0;
}

void rp_package_end(rp_package *self) {
    enum { OPEN_FOLDERS = 16 };
    if (!self->scratch)
        return;
    // The first pass takes the files, and the second the folders, from the bottom up.
    nftw(self->scratch, remove_entry, OPEN_FOLDERS, FTW_PHYS);
    nftw(self->scratch, remove_entry, OPEN_FOLDERS, FTW_PHYS | FTW_DEPTH);
}
