// The loader itself says which files the tool, the player and the game need: each is opened, and
// its list of needs is followed.
#define _GNU_SOURCE // For dlinfo.
#include "cli/package/package.h"

#include "base/message.h"
#include "cli/plugin.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>
#include <string.h>

// These must be the machine's own. Its graphics and sound drivers load them too, and would get an
// older copy in place of the one that they were built for. What they need is left with them.
static const char *const left_to_the_machine[] = {
    "ld-*",          "ld64.*",         "libc.so*",       "libm.so*",      "libmvec.so*",
    "libdl.so*",     "libpthread.so*", "librt.so*",      "libresolv.so*", "libgcc_s.so*",
    "libstdc++.so*", "libz.so*",       "libzstd.so*",    "libcrypto.so*", "libGL*",
    "libEGL*",       "libOpenGL*",     "libdrm*",        "libgbm.so*",    "libX11*",
    "libxcb*",       "libXext.so*",    "libXcursor.so*", "libXi.so*",     "libXfixes.so*",
    "libXrandr.so*", "libwayland-*",   "libxkbcommon*",  "libasound.so*", "libpulse*",
    "libpipewire*",  "libjack*",       "libdbus-*",      "libudev.so*",   NULL};

static bool is_wanted(const rp_package *self, const char *name, const char *path) {
    for (const char *const *pattern = left_to_the_machine; *pattern; pattern++)
        if (fnmatch(*pattern, name, 0) == 0)
            return false;
    for (size_t i = 0; i < self->files.count; i++)
        if (strcmp(self->files.items[i], path) == 0)
            return false;
    return true;
}

// A null `file` is the tool. Nothing is closed again, since not every library survives that.
static const struct link_map *load(rp_package *self, const char *file) {
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    struct link_map *map = NULL;
    if (library && dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0)
        return map;
    rp_error_set(&self->error, RP_NOT_PRESENT, "cannot find a library to put in the package: %s",
                 dlerror());
    return NULL;
}

static const char *names_of(const struct link_map *map) {
    const ElfW(Dyn) *entry = map->l_ld;
    while (entry->d_tag != DT_STRTAB)
        entry++;
    // On some processors the loader leaves this relative to the library.
    ElfW(Addr) address = entry->d_un.d_ptr + (entry->d_un.d_ptr < map->l_addr ? map->l_addr : 0);
    return (const char *)address; // NOLINT(performance-no-int-to-ptr)
}

static rp_status add_library(rp_package *self, const char *file, rp_words *sources);

static rp_status add_needs(rp_package *self, const char *file, rp_words *sources) {
    const struct link_map *map = load(self, file);
    if (!map)
        return self->error.status;
    rp_status status = RP_OK;
    for (const ElfW(Dyn) *entry = map->l_ld; !status && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED)
            status = add_library(self, names_of(map) + entry->d_un.d_val, sources);
    return status;
}

static rp_status add_library(rp_package *self, const char *file, rp_words *sources) {
    const char *name = rp_path_name(file);
    const char *path = rp_path_under(self->arena, RP_PACKAGE_DATA "/lib", name);
    if (!is_wanted(self, name, path))
        return RP_OK;
    const struct link_map *map = load(self, file);
    if (!map || rp_package_copy(self, map->l_name, path, false))
        return self->error.status;
    rp_words_add(self->arena, sources, map->l_name);
    return add_needs(self, file, sources);
}

rp_status rp_package_add_libraries(rp_package *self, const char *module, rp_words *sources) {
    // Whether a game will have a body, a model or a session cannot be told beforehand.
    static const char *const opened[] = {RP_ODE_FOLDER RP_ODE_FILE, RP_ENET_FOLDER RP_ENET_FILE,
                                         RP_ASSIMP_FOLDER RP_ASSIMP_FILE};
    if (add_needs(self, NULL, sources) || add_needs(self, rp_plugin_path(self->arena), sources) ||
        (module && add_needs(self, module, sources)))
        return self->error.status;
    rp_status status = RP_OK;
    for (size_t i = 0; !status && i < sizeof opened / sizeof *opened; i++)
        status = add_library(self, opened[i], sources);
    return status;
}
