// The scripts in a project's folder.
#define _XOPEN_SOURCE 700

#include <reprise/script.h>

#include "base/message.h"
#include "content/asset/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_SCRIPT_BYTES = 64 << 20, MAX_FOLDER_DEPTH = 32 };

typedef struct collection {
    rp_allocator allocator;
    char root[RP_OS_PATH_BYTES];
    rp_arena texts;
    rp_buffer files;
    rp_error *error;
} collection;

static rp_status add_file(collection *self, const char *path) {
    rp_buffer text = {0};
    rp_status status = rp_asset_file_read(&self->allocator, self->root, path, MAX_SCRIPT_BYTES,
                                          &text, self->error);
    if (status)
        return status;
    size_t path_bytes = strlen(path) + 1;
    char *copy = rp_arena_allocate(&self->allocator, &self->texts, path_bytes + text.size + 1);
    rp_script_file *file =
        copy ? rp_buffer_push(&self->allocator, &self->files, sizeof *file) : NULL;
    if (file)
        *file = (rp_script_file){memcpy(copy, path, path_bytes),
                                 memcpy(copy + path_bytes, text.bytes, text.size), text.size};
    rp_buffer_release(&self->allocator, &text);
    return file ? RP_OK : rp_error_set(self->error, RP_OUT_OF_MEMORY, "out of memory");
}

static bool is_script(const char *name) {
    const char *suffix = strrchr(name, '.');
    return suffix && !strcmp(suffix, ".lua");
}

// Names that begin with a dot are left out, as editors keep their scraps under those.
static rp_status add_folder(collection *self, const char *path, int depth) {
    char full[RP_OS_PATH_BYTES + sizeof(rp_asset_path)];
    snprintf(full, sizeof full, "%s/%s", self->root, path);
    DIR *folder = opendir(full);
    if (!folder && !depth && (errno == ENOENT || errno == ENOTDIR))
        return RP_OK;
    if (!folder)
        return rp_error_set(self->error, RP_IO_ERROR, "%s: cannot read: %s", path, strerror(errno));
    rp_status status = RP_OK;
    for (const struct dirent *entry; !status && (entry = readdir(folder));) {
        rp_asset_path inner;
        struct stat found;
        if (*entry->d_name == '.')
            continue;
        if (snprintf(inner.text, sizeof inner.text, "%s/%s", path, entry->d_name) >=
                (int)sizeof inner.text ||
            depth == MAX_FOLDER_DEPTH)
            status = rp_error_set(self->error, RP_OVER_LIMIT,
                                  "%s: the folders go too deep; is one a link to another?", path);
        else if (!fstatat(dirfd(folder), entry->d_name, &found, 0) && S_ISDIR(found.st_mode))
            status = add_folder(self, inner.text, depth + 1);
        else if (is_script(entry->d_name))
            status = add_file(self, inner.text);
    }
    closedir(folder);
    return status;
}

rp_game *rp_script_game_load(const rp_game_options *options, const char *project, rp_error *error) {
    collection self = {.allocator = options ? options->allocator : (rp_allocator){0},
                       .error = error};
    rp_status status = project ? rp_asset_root_find(self.root, project, error)
                               : rp_error_set(error, RP_INVALID_ARGUMENT, "the project is null");
    if (!status)
        status = add_folder(&self, "scripts", 0);
    if (!status && !rp_buffer_append(&self.allocator, &self.files, &(rp_script_file){0},
                                     sizeof(rp_script_file)))
        status = rp_error_set(error, RP_OUT_OF_MEMORY, "out of memory");
    rp_game *game =
        status ? NULL : rp_script_game_create(options, (const void *)self.files.bytes, error);
    rp_buffer_release(&self.allocator, &self.files);
    rp_arena_release(&self.allocator, &self.texts);
    return game;
}
