// Opening a library at run time, so that a program which never uses it does not need it.
// A macro lists its functions, and makes both a struct of pointers to them and their names.
// This has no source file, since the core also builds for systems that have no dlopen.
#ifndef REPRISE_BASE_SHARED_LIBRARY_H
#define REPRISE_BASE_SHARED_LIBRARY_H

#include <dlfcn.h>
#include <string.h>

#define RP_FUNCTION_POINTER(name) __typeof__(name) *(name);
#define RP_FUNCTION_NAME(name) #name,

// Opens the file at `path`, or else one of its name on the system's search path, and never closes
// it. `names` ends with null, and `functions` has a pointer for each. Returns what is wrong, or
// null.
static inline const char *rp_shared_library_open(const char *path, const char *const *names,
                                                 void *functions) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const char *slash = strrchr(path, '/');
    if (!library && !(slash && (library = dlopen(slash + 1, RTLD_LAZY | RTLD_LOCAL))))
        return dlerror();
    for (size_t i = 0; names[i]; i++) {
        void *address = dlsym(library, names[i]);
        if (!address)
            return dlerror();
        memcpy((char *)functions + i * sizeof address, (const void *)&address, sizeof address);
    }
    return NULL;
}

#endif
