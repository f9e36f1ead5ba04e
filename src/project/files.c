// Text, lists and files for the tool.
#include "project/files.h"

#include "base/message.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const rp_allocator heap;

void *rp_take(rp_arena *arena, size_t size_bytes) {
    void *memory = rp_arena_allocate(&heap, arena, size_bytes);
    if (!memory) {
        fputs("reprise: out of memory\n", stderr);
        exit(2);
    }
    return memory;
}

char *rp_format(rp_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = rp_take(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void rp_give_back(rp_arena *arena) {
    rp_arena_release(&heap, arena);
}

void *rp_make_room(rp_arena *arena, void *items, size_t count, size_t item_bytes) {
    if (count & (count - 1))
        return items;
    void *moved = rp_take(arena, (2 * count + 2) * item_bytes);
    return count ? memcpy(moved, items, count * item_bytes) : moved;
}

void rp_words_add(rp_arena *arena, rp_words *words, const char *word) {
    words->items = rp_make_room(arena, words->items, words->count, sizeof *words->items);
    words->items[words->count++] = word;
}

void rp_words_add_all(rp_arena *arena, rp_words *words, const char *const *more) {
    for (; more && *more; more++)
        rp_words_add(arena, words, *more);
}

const char *rp_path_under(rp_arena *arena, const char *folder, const char *path) {
    size_t length = strlen(folder);
    if (path[0] == '/' || length == 0)
        return path;
    return rp_format(arena, "%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", path);
}

const char *rp_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool rp_path_has_suffix(const char *path, const char *suffix) {
    const char *own = strrchr(path, '.');
    return own && strcmp(own, suffix) == 0;
}

const char *rp_path_folder(rp_arena *arena, const char *path) {
    int length = (int)(rp_path_name(path) - path);
    return length ? rp_format(arena, "%.*s", length > 1 ? length - 1 : 1, path) : ".";
}

const char *rp_path_resolve(rp_arena *arena, const char *path) {
    char *resolved = realpath(path, NULL);
    if (!resolved)
        return NULL;
    const char *copy = rp_format(arena, "%s", resolved);
    free(resolved);
    return copy;
}

bool rp_path_lies_in(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

const char *rp_program_folder(rp_arena *arena) {
    const char *program = rp_path_resolve(arena, "/proc/self/exe");
    return program ? rp_path_folder(arena, program) : NULL;
}

bool rp_path_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool rp_path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void rp_path_make_folders(rp_arena *arena, const char *path) {
    char *copy = rp_format(arena, "%s", path);
    for (char *slash = copy; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(copy, 0777);
        *slash = '/';
    }
}

char *rp_file_text(rp_arena *arena, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    struct stat status;
    char *text = NULL;
    if (fstat(fileno(file), &status) == 0) {
        size_t size = (size_t)status.st_size;
        text = rp_take(arena, size + 1);
        if (fread(text, 1, size, file) != size)
            text = NULL;
    }
    fclose(file);
    return text;
}

bool rp_file_write(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

// The folders that the walk is inside, so that a link to one of them is not followed for ever.
typedef struct ancestor {
    struct stat status;
    const struct ancestor *parent;
} ancestor;

static bool is_visited(const ancestor *folder) {
    for (const ancestor *above = folder->parent; above; above = above->parent)
        if (above->status.st_dev == folder->status.st_dev &&
            above->status.st_ino == folder->status.st_ino)
            return true;
    return false;
}

static rp_status walk(rp_arena *arena, const char *root, const char *path, const ancestor *parent,
                      rp_words *files, rp_error *error) {
    const char *full = rp_path_under(arena, root, path);
    ancestor here = {.parent = parent};
    if (stat(full, &here.status) != 0 || S_ISREG(here.status.st_mode)) {
        rp_words_add(arena, files, path);
        return RP_OK;
    }
    if (!S_ISDIR(here.status.st_mode) || is_visited(&here))
        return RP_OK;
    DIR *folder = opendir(full);
    if (!folder)
        return rp_error_set(error, RP_IO_ERROR, "cannot read %s: %s", full, strerror(errno));
    rp_status status = RP_OK;
    for (const struct dirent *entry; status == RP_OK && (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            status = walk(arena, root, rp_format(arena, "%s/%s", path, entry->d_name), &here, files,
                          error);
    closedir(folder);
    return status;
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

rp_status rp_files_list(rp_arena *arena, const char *root, const char *folder, rp_words *files,
                        rp_error *error) {
    if (!rp_path_is_folder(rp_path_under(arena, root, folder)))
        return RP_OK;
    rp_status status = walk(arena, root, folder, NULL, files, error);
    if (files->count)
        qsort(files->items, files->count, sizeof *files->items, compare_words);
    return status;
}

const char *rp_path_as_word(rp_arena *arena, const char *path) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    if (*path == '-')
        path = rp_format(arena, "./%s", path);
    if (!path[strspn(path, plain)])
        return path;
    const char *quoted = "";
    for (const char *quote; (quote = strchr(path, '\'')); path = quote + 1)
        quoted = rp_format(arena, "%s%.*s'\\''", quoted, (int)(quote - path), path);
    return rp_format(arena, "'%s%s'", quoted, path);
}
