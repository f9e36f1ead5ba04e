// A library is whole if all that its tables of sections and segments describe lies in the file.
// Linkers put the sections' table last, so it is missing or blank in a file that was cut short.
#include "project/library.h"

#include "base/message.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_at(int file, uint64_t offset, void *item, size_t size_bytes) {
    return pread(file, item, size_bytes, (off_t)offset) == (ssize_t)size_bytes;
}

static bool fits(uint64_t offset, uint64_t size_bytes, const struct stat *file) {
    return offset <= (uint64_t)file->st_size && size_bytes <= (uint64_t)file->st_size - offset;
}

static bool is_whole(int file) {
    struct stat status;
    ElfW(Ehdr) header;
    if (fstat(file, &status) != 0 || !read_at(file, 0, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return false;
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        if (!read_at(file, header.e_phoff + i * sizeof segment, &segment, sizeof segment) ||
            !fits(segment.p_offset, segment.p_filesz, &status))
            return false;
    }
    for (size_t i = 1; i < header.e_shnum; i++) {
        ElfW(Shdr) section;
        if (!read_at(file, header.e_shoff + i * sizeof section, &section, sizeof section) ||
            section.sh_type == SHT_NULL ||
            (section.sh_type != SHT_NOBITS && !fits(section.sh_offset, section.sh_size, &status)))
            return false;
    }
    return true;
}

rp_status rp_library_check(const char *path, rp_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool whole = file >= 0 && is_whole(file);
    if (file >= 0)
        close(file);
    return whole ? RP_OK
                 : rp_error_set(error, RP_BAD_INPUT,
                                "cannot load the game: %s is not a whole library", path);
}
