// A path is judged twice: by its text, alike on every system, and by where its links lead.
#ifndef _WIN32
#define _XOPEN_SOURCE 700
#endif

#include "content/scene/prefab_path.h"

#include <stdio.h>
#include <string.h>

#ifdef _WIN32

#include <windows.h>

static bool resolve(const char *path, char real[RP_OS_PATH_BYTES], bool *is_file) {
    wchar_t wide[RP_OS_PATH_BYTES];
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, RP_OS_PATH_BYTES) <= 0)
        return false;
    HANDLE handle = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    *is_file = GetFileType(handle) == FILE_TYPE_DISK &&
               !(GetFileAttributesW(wide) & FILE_ATTRIBUTE_DIRECTORY);
    DWORD length = GetFinalPathNameByHandleW(handle, wide, RP_OS_PATH_BYTES, 0);
    CloseHandle(handle);
    return length > 0 && length < RP_OS_PATH_BYTES &&
           WideCharToMultiByte(CP_UTF8, 0, wide, -1, real, RP_OS_PATH_BYTES, NULL, NULL) > 0;
}

enum { SEPARATOR = '\\' };

#else

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

_Static_assert(PATH_MAX <= RP_OS_PATH_BYTES, "realpath needs more room");

static bool resolve(const char *path, char real[RP_OS_PATH_BYTES], bool *is_file) {
    struct stat facts;
    if (!realpath(path, real) || stat(real, &facts) != 0)
        return false;
    *is_file = S_ISREG(facts.st_mode);
    return true;
}

enum { SEPARATOR = '/' };

#endif

const char *rp_prefab_path_tidy(rp_prefab_path *path, const char *text) {
    if (*text == '/' || *text == '\\' || (*text && text[1] == ':'))
        return "is an absolute path; give it relative to the project";
    if (strlen(text) >= sizeof path->name)
        return "is too long a path";
    size_t size = 0;
    while (*text) {
        size_t length = strcspn(text, "/\\");
        if (length == 2 && text[0] == '.' && text[1] == '.') {
            if (!size)
                return "leads out of the project; a path is relative to the project's folder";
            while (size && path->name[--size] != '/')
                continue;
        } else if (length > 1 || (length && *text != '.')) {
            if (size)
                path->name[size++] = '/';
            memcpy(path->name + size, text, length);
            size += length;
        }
        text += length + (text[length] != 0);
    }
    path->name[size] = 0;
    return size ? NULL : "names no file";
}

const char *rp_prefab_path_find(rp_prefab_path *path, const char *root) {
    char joined[RP_OS_PATH_BYTES];
    bool is_file;
    root = root && *root ? root : ".";
    if (snprintf(joined, sizeof joined, "%s/%s", root, path->name) >= (int)sizeof joined)
        return "is too long a path";
    if (!resolve(joined, path->real, &is_file))
        return "cannot be found; a path is relative to the project's folder";
    bool is_regular = is_file;
    size_t size = resolve(root, joined, &is_file) ? strlen(joined) : 0;
    if (!size || strncmp(joined, path->real, size) != 0 ||
        (joined[size - 1] != SEPARATOR && path->real[size] && path->real[size] != SEPARATOR))
        return "leads out of the project through a symbolic link";
    return is_regular ? NULL : "is not a file";
}

bool rp_prefab_path_is(const rp_prefab_path *path, const char *other) {
    char real[RP_OS_PATH_BYTES];
    bool is_file;
    return resolve(other, real, &is_file) && strcmp(real, path->real) == 0;
}
