// Files and the clock, for POSIX and for Windows.
// A file under its real name is always whole: new bytes go to a neighbour, which is then renamed.
#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L
#endif

#include "base/os.h"

#include "base/message.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// One call moves at most this much, which every platform's count can hold.
enum { MOST_BYTES_AT_ONCE = 1 << 30 };

static bool copy_path(char *room, size_t room_bytes, const char *path) {
    size_t size = strlen(path) + 1;
    if (size > room_bytes) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(room, path, size);
    return true;
}

#ifdef _WIN32

#include <io.h>
#include <windows.h>

static bool widen(const char *path, wchar_t wide[RP_OS_PATH_BYTES]) {
    errno = EINVAL;
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, RP_OS_PATH_BYTES) > 0;
}

static int open_path(const char *path, int flags) {
    wchar_t wide[RP_OS_PATH_BYTES];
    return widen(path, wide) ? _wopen(wide, flags | O_BINARY | O_NOINHERIT, 0666) : -1;
}

static void remove_path(const char *path) {
    wchar_t wide[RP_OS_PATH_BYTES];
    if (widen(path, wide))
        _wunlink(wide);
}

// Opens the path if it is a device or pipe, and otherwise finds the file to replace.
static bool find_target(rp_os_output *output) {
    int descriptor = open_path(output->path, O_WRONLY);
    if (descriptor < 0)
        return errno == ENOENT && copy_path(output->target, RP_OS_PATH_BYTES, output->path);
    HANDLE handle = (HANDLE)_get_osfhandle(descriptor);
    if (GetFileType(handle) != FILE_TYPE_DISK) {
        output->descriptor = descriptor;
        return true;
    }
    wchar_t wide[RP_OS_PATH_BYTES];
    DWORD length = GetFinalPathNameByHandleW(handle, wide, RP_OS_PATH_BYTES, 0);
    close(descriptor);
    return (length > 0 && length < RP_OS_PATH_BYTES &&
            WideCharToMultiByte(CP_UTF8, 0, wide, -1, output->target, RP_OS_PATH_BYTES, NULL,
                                NULL) > 0) ||
           copy_path(output->target, RP_OS_PATH_BYTES, output->path);
}

static bool flush_to_disk(const rp_os_output *output) {
    return _commit(output->descriptor) == 0;
}

static bool move_into_place(rp_os_output *output) {
    wchar_t from[RP_OS_PATH_BYTES], to[RP_OS_PATH_BYTES];
    if (!widen(output->temporary, from) || !widen(output->target, to))
        return false;
    errno = EACCES;
    return MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

uint64_t rp_os_clock_nanoseconds(void) {
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    uint64_t count = (uint64_t)now.QuadPart, per_second = (uint64_t)rate.QuadPart;
    return count / per_second * 1000000000 + count % per_second * 1000000000 / per_second;
}

#else

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>

static int open_path(const char *path, int flags) {
    int descriptor;
    do
        descriptor = open(path, flags | O_CLOEXEC, 0666);
    while (descriptor < 0 && errno == EINTR);
    return descriptor;
}

static void remove_path(const char *path) {
    unlink(path);
}

// Unlike realpath, this also follows a link to a file that does not exist yet.
static bool follow_links(char path[RP_OS_PATH_BYTES]) {
    for (int hops = 0; hops < 40; hops++) {
        char link[RP_OS_PATH_BYTES];
        ssize_t length = readlink(path, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = 0;
        const char *slash = strrchr(path, '/');
        size_t kept = link[0] != '/' && slash ? (size_t)(slash + 1 - path) : 0;
        if (!copy_path(path + kept, RP_OS_PATH_BYTES - kept, link))
            return false;
    }
    errno = ELOOP;
    return false;
}

// Opens the path if it is a device or pipe, and otherwise finds the file to replace.
static bool find_target(rp_os_output *output) {
    struct stat file, stream;
    if (stat(output->path, &file) == 0) {
        // Standard output may be redirected to a file, whose position must then be shared.
        for (int standard = STDOUT_FILENO; standard <= STDERR_FILENO; standard++) {
            if (fstat(standard, &stream) == 0 && stream.st_dev == file.st_dev &&
                stream.st_ino == file.st_ino) {
                output->descriptor = fcntl(standard, F_DUPFD_CLOEXEC, 0);
                return output->descriptor >= 0;
            }
        }
        if (!S_ISREG(file.st_mode) || strncmp(output->path, "/dev/fd/", 8) == 0) {
            output->descriptor = open_path(output->path, O_WRONLY | O_APPEND);
            return output->descriptor >= 0;
        }
        // A rename would get round the file's being read-only.
        if (access(output->path, W_OK) != 0)
            return false;
    }
    return copy_path(output->target, RP_OS_PATH_BYTES, output->path) &&
           follow_links(output->target);
}

// The process that a temporary file is named for, or zero for any other name.
static long writer_of(const char *name) {
    char *rest;
    long process = strncmp(name, ".reprise-", 9) == 0 ? strtol(name + 9, &rest, 10) : 0;
    if (process <= 0 || process > INT32_MAX || *rest != '-')
        return 0;
    return strcmp(rest + 1 + strspn(rest + 1, "0123456789"), ".tmp") == 0 ? process : 0;
}

// Removes what killed writers left in the folder. Process numbers are used again, so age counts
// too. A writer that is wrongly taken for dead fails to commit, which leaves its old file whole.
static void remove_orphans(const char *folder) {
    enum { ABANDONED_SECONDS = 24 * 60 * 60 };
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        long process = writer_of(entry->d_name);
        struct stat file;
        if (process && fstatat(dirfd(listing), entry->d_name, &file, AT_SYMLINK_NOFOLLOW) == 0 &&
            ((kill((pid_t)process, 0) != 0 && errno == ESRCH) ||
             time(NULL) - file.st_mtime > ABANDONED_SECONDS))
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    closedir(listing);
}

static bool flush_to_disk(const rp_os_output *output) {
    struct stat old;
    // Some file systems have no modes, which is no reason to lose the contents.
    if (stat(output->target, &old) == 0)
        (void)fchmod(output->descriptor, old.st_mode & 0777);
    return fsync(output->descriptor) == 0 || errno == EINVAL;
}

static bool move_into_place(rp_os_output *output) {
    if (rename(output->temporary, output->target) != 0)
        return false;
    // The new name survives a crash only once the folder is on the disk too.
    char *slash = strrchr(output->target, '/');
    if (slash)
        slash[1] = 0;
    int folder = open_path(slash ? output->target : ".", O_RDONLY);
    if (folder >= 0) {
        (void)fsync(folder);
        close(folder);
    }
    return true;
}

uint64_t rp_os_clock_nanoseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#endif

static rp_status fail(rp_error *error, const char *path, const char *verb, int number) {
    return rp_error_set(error, RP_IO_ERROR, "%.800s: cannot %s: %s", path, verb, strerror(number));
}

static rp_status read_all(const rp_allocator *allocator, int descriptor, size_t max_bytes,
                          rp_buffer *contents) {
    struct stat file;
    size_t expected = 0;
    if (fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode)) {
        if ((uint64_t)file.st_size > max_bytes)
            return RP_OVER_LIMIT;
        expected = (size_t)file.st_size;
    }
    for (; contents->size <= max_bytes; expected = 0) {
        if (!rp_buffer_reserve(allocator, contents, expected + 1))
            return RP_OUT_OF_MEMORY;
        size_t room = contents->capacity - contents->size;
        ssize_t count = read(descriptor, contents->bytes + contents->size,
                             room < MOST_BYTES_AT_ONCE ? (unsigned)room : MOST_BYTES_AT_ONCE);
        if (count == 0) {
            contents->bytes[contents->size] = 0;
            return RP_OK;
        }
        if (count > 0)
            contents->size += (size_t)count;
        else if (errno != EINTR)
            return RP_IO_ERROR;
    }
    return RP_OVER_LIMIT;
}

rp_status rp_os_read_file(const rp_allocator *allocator, const char *path, size_t max_bytes,
                          rp_buffer *contents, rp_error *error) {
    int descriptor = open_path(path, O_RDONLY);
    if (descriptor < 0)
        return fail(error, path, "read", errno);
    rp_status status = read_all(allocator, descriptor, max_bytes, contents);
    if (status == RP_IO_ERROR)
        fail(error, path, "read", errno);
    else if (status == RP_OVER_LIMIT)
        rp_error_set(error, status, "%.800s: larger than the limit of %lu bytes", path,
                     (unsigned long)max_bytes);
    else if (status != RP_OK)
        rp_error_set(error, status, "%.800s: out of memory", path);
    close(descriptor);
    if (status != RP_OK)
        rp_buffer_release(allocator, contents);
    return status;
}

// The name does not grow with the target's, which may already be as long as a name can be.
static bool create_temporary(rp_os_output *output) {
    size_t folder = strlen(output->target);
    while (folder && output->target[folder - 1] != '/' && output->target[folder - 1] != '\\')
        folder--;
    memcpy(output->temporary, output->target, folder);
#ifndef _WIN32
    remove_orphans(output->temporary);
#endif
    for (unsigned attempt = 0; attempt < 1000; attempt++) {
        char name[48];
        snprintf(name, sizeof name, ".reprise-%ld-%u.tmp", (long)getpid(), attempt);
        if (!copy_path(output->temporary + folder, RP_OS_PATH_BYTES - folder, name))
            return false;
        output->descriptor = open_path(output->temporary, O_WRONLY | O_CREAT | O_EXCL);
        if (output->descriptor >= 0 || errno != EEXIST)
            break;
    }
    return output->descriptor >= 0;
}

rp_status rp_os_output_begin(rp_os_output *output, const char *path, rp_error *error) {
    *output = (rp_os_output){.path = path, .descriptor = -1};
    if (!find_target(output) || (output->descriptor < 0 && !create_temporary(output)))
        output->failure = errno ? errno : EIO;
    return rp_os_output_status(output, error);
}

bool rp_os_output_write(rp_os_output *output, const void *bytes, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes && !output->failure;) {
        size_t left = size_bytes - done;
        ssize_t count = write(output->descriptor, (const char *)bytes + done,
                              left < MOST_BYTES_AT_ONCE ? (unsigned)left : MOST_BYTES_AT_ONCE);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            output->failure = count == 0 ? EIO : errno;
    }
    return !output->failure;
}

bool rp_os_output_cut(rp_os_output *output, uint64_t size_bytes) {
    if (!output->failure && (ftruncate(output->descriptor, (off_t)size_bytes) != 0 ||
                             lseek(output->descriptor, (off_t)size_bytes, SEEK_SET) < 0))
        output->failure = errno;
    return !output->failure;
}

rp_status rp_os_output_commit(rp_os_output *output, rp_error *error) {
    bool replacing = output->temporary[0] != 0;
    if (replacing && !output->failure && !flush_to_disk(output))
        output->failure = errno;
    if (close(output->descriptor) != 0 && !output->failure)
        output->failure = errno;
    if (replacing && !output->failure && !move_into_place(output))
        output->failure = errno;
    if (!output->failure)
        return RP_OK;
    if (replacing)
        remove_path(output->temporary);
    return fail(error, output->path, "write", output->failure);
}

rp_status rp_os_output_publish(rp_os_output *output, rp_error *error) {
    if (!output->temporary[0] && !output->failure)
        return RP_OK;
    // Windows cannot rename a file that is open.
    rp_status status = rp_os_output_commit(output, error);
    if (status)
        return status;
    output->temporary[0] = 0;
    output->descriptor = open_path(output->path, O_WRONLY | O_APPEND);
    return output->descriptor < 0 ? fail(error, output->path, "write", errno) : RP_OK;
}

rp_status rp_os_output_status(const rp_os_output *output, rp_error *error) {
    return output->failure ? fail(error, output->path, "write", output->failure) : RP_OK;
}

void rp_os_output_abandon(rp_os_output *output) {
    close(output->descriptor);
    if (output->temporary[0])
        remove_path(output->temporary);
}
