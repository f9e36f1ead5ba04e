// A path is resolved, checked against the root, and then opened name by name without following any
// link. So a link that is changed in between makes the opening fail, and cannot redirect it.
#define _XOPEN_SOURCE 700

#include "content/asset/files.h"

#include "base/message.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

_Static_assert(PATH_MAX <= RP_OS_PATH_BYTES, "realpath needs this much room");

// Well over one tick of the clock that files are stamped by.
enum { RECENT_NANOSECONDS = 50 * 1000 * 1000 };

const char *rp_asset_path_parse(rp_asset_path *path, const char *text) {
    size_t size = 0;
    if (text[0] == '/' || text[0] == '\\' || (text[0] && text[1] == ':'))
        return "is absolute";
    for (size_t length; *text; text += length + (text[length] != 0)) {
        length = strcspn(text, "/\\");
        if (length == 2 && text[0] == '.' && text[1] == '.')
            return "has \"..\" in it";
        if (!length || (length == 1 && text[0] == '.'))
            continue;
        if (size + length + 1 > sizeof path->text)
            return "is longer than 1023 bytes";
        memcpy(path->text + size, text, length);
        size += length;
        path->text[size++] = '/';
    }
    path->text[size ? size - 1 : 0] = 0;
    return NULL;
}

const char *rp_asset_path_spell(rp_asset_path *room, const char *text) {
    return !text ? "" : rp_asset_path_parse(room, text) ? text : room->text;
}

static rp_status cannot_read(rp_error *error, const char *path, int number) {
    return rp_error_set(error, RP_IO_ERROR, "%.800s: cannot read: %s", path, strerror(number));
}

rp_status rp_asset_root_find(char root[RP_OS_PATH_BYTES], const char *folder, rp_error *error) {
    struct stat found;
    if (!realpath(folder, root) || stat(root, &found) != 0)
        return cannot_read(error, folder, errno);
    return S_ISDIR(found.st_mode) ? RP_OK : cannot_read(error, folder, ENOTDIR);
}

static bool join(char joined[RP_OS_PATH_BYTES], const char *root, const char *path) {
    errno = ENAMETOOLONG;
    return snprintf(joined, RP_OS_PATH_BYTES, "%s/%s", root, path) < RP_OS_PATH_BYTES;
}

static uint64_t nanoseconds_of(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

rp_file_stamp rp_asset_file_stamp(const char *root, const char *path) {
    char joined[RP_OS_PATH_BYTES];
    rp_asset_path parsed;
    struct stat file;
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    if (rp_asset_path_parse(&parsed, path) || !join(joined, root, parsed.text) ||
        stat(joined, &file) != 0)
        return (rp_file_stamp){0};
    uint64_t changed = nanoseconds_of(file.st_ctim), present = nanoseconds_of(now);
    return (rp_file_stamp){file.st_dev, file.st_ino, (uint64_t)file.st_size, changed,
                           (present > changed ? present - changed : changed - present) <
                               RECENT_NANOSECONDS};
}

// Cuts `names` up. Opening a pipe would otherwise wait for its writer.
static int open_beneath(const char *root, char *names) {
    int descriptor = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    char *rest;
    for (char *name = strtok_r(names, "/", &rest); name && descriptor >= 0;
         name = strtok_r(NULL, "/", &rest)) {
        int inner =
            openat(descriptor, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        int failure = errno;
        close(descriptor);
        errno = failure;
        descriptor = inner;
    }
    return descriptor;
}

rp_status rp_asset_file_open(rp_asset_file *file, const char *root, const char *path,
                             rp_error *error) {
    char joined[RP_OS_PATH_BYTES], real[RP_OS_PATH_BYTES];
    rp_asset_path parsed;
    *file = (rp_asset_file){.descriptor = -1};
    const char *flaw = rp_asset_path_parse(&parsed, path);
    if (flaw)
        return rp_error_set(error, RP_INVALID_ARGUMENT,
                            "%.800s: the path %s; it must lead down from the project's folder",
                            path, flaw);
    if (!join(joined, root, parsed.text) || !realpath(joined, real))
        return cannot_read(error, path, errno);
    size_t length = root[1] ? strlen(root) : 0;
    if (strncmp(real, root, length) != 0 || (real[length] && real[length] != '/'))
        return rp_error_set(error, RP_INVALID_ARGUMENT,
                            "%.800s: a symbolic link leads out of the project; copy the file in",
                            path);
    struct stat found;
    int descriptor = open_beneath(root, real + length);
    if (descriptor < 0)
        return cannot_read(error, path, errno);
    if (fstat(descriptor, &found) != 0 || !S_ISREG(found.st_mode)) {
        close(descriptor);
        return rp_error_set(error, RP_IO_ERROR, "%.800s: cannot read: it is not a regular file",
                            path);
    }
    *file = (rp_asset_file){descriptor, (uint64_t)found.st_size};
    return RP_OK;
}

static rp_status read_whole(const rp_asset_file *file, const char *path, rp_buffer *contents,
                            rp_error *error) {
    // The terminator's byte is asked for too, which shows whether the file has grown.
    while (contents->size <= file->size_bytes) {
        ssize_t count = read(file->descriptor, contents->bytes + contents->size,
                             (size_t)file->size_bytes + 1 - contents->size);
        if (count == 0)
            break;
        if (count > 0)
            contents->size += (size_t)count;
        else if (errno != EINTR)
            return cannot_read(error, path, errno);
    }
    if (contents->size != file->size_bytes)
        return rp_error_set(error, RP_IO_ERROR, "%.800s: it changed while it was read", path);
    contents->bytes[contents->size] = 0;
    return RP_OK;
}

rp_status rp_asset_file_read(const rp_allocator *allocator, const char *root, const char *path,
                             size_t max_bytes, rp_buffer *contents, rp_error *error) {
    rp_asset_file file;
    rp_status status = rp_asset_file_open(&file, root, path, error);
    if (status)
        return status;
    if (file.size_bytes > max_bytes)
        status = rp_error_set(error, RP_OVER_LIMIT, "%.800s: larger than the limit of %zu bytes",
                              path, max_bytes);
    else if (!rp_buffer_reserve(allocator, contents, (size_t)file.size_bytes + 1))
        status = rp_error_set(error, RP_OUT_OF_MEMORY, "%.800s: out of memory", path);
    else
        status = read_whole(&file, path, contents, error);
    close(file.descriptor);
    if (status)
        rp_buffer_release(allocator, contents);
    return status;
}
