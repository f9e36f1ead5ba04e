// What the machines of a session must have in common. The hash is a sum of a share for each file,
// so no order matters.
#include "project/project.h"

#include "base/message.h"
#include "content/compression.h"
#include "world/names.h"

#include <reprise/asset.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

// It changes the bytes.
static uint64_t share_of(const char *path, char *bytes, size_t size_bytes) {
    size_t kept = 0;
    for (size_t i = 0; i < size_bytes; i++)
        if (bytes[i] != '\r' || i + 1 == size_bytes || bytes[i + 1] != '\n')
            bytes[kept++] = bytes[i];
    char parts[40];
    int length = snprintf(parts, sizeof parts, "%llx %llx",
                          (unsigned long long)rp_checksum(path, strlen(path)),
                          (unsigned long long)rp_checksum(bytes, kept));
    return rp_checksum(parts, (size_t)length);
}

static rp_status add_folder(const char *root, const char *folder, const char *suffix,
                            uint64_t *hash, rp_error *error) {
    rp_arena arena = {0};
    rp_words files = {0};
    rp_status status = rp_files_list(&arena, root, folder, &files, error);
    for (size_t i = 0; !status && i < files.count; i++) {
        const char *path = files.items[i];
        if (!rp_path_has_suffix(path, suffix))
            continue;
        char *text = rp_file_text(&arena, rp_path_under(&arena, root, path));
        if (text)
            *hash += share_of(path, text, strlen(text));
        else
            status = rp_error_set(error, RP_IO_ERROR, "cannot read %s: %s", path, strerror(errno));
    }
    rp_give_back(&arena);
    return status;
}

// The world's own copy will not do, since a struct's layout is in it. Data that was stored under a
// name which is no file's was made from what is hashed already, or by code.
static void add_data(rp_world *world, uint64_t *hash) {
    for (uint32_t row = 0; row < rp_named_count(world, RP_DATA_ASSETS); row++) {
        const char *path = rp_string_text(world, rp_named_at(world, RP_DATA_ASSETS, row).name);
        void *bytes;
        size_t size_bytes;
        if (rp_data_read_file(world, path, &bytes, &size_bytes) != RP_OK)
            continue;
        *hash += share_of(path, bytes, size_bytes);
        rp_release(rp_world_allocator(world), bytes, size_bytes + 1);
    }
}

rp_status rp_project_hash_content(const rp_project *project, rp_world *world, uint64_t *hash,
                                  rp_error *error) {
    static const char *const kinds[][2] = {
        {"scripts", ".lua"}, {"scenes", ".json"}, {"prefabs", ".json"}};
    rp_status status = RP_OK;
    *hash = 0;
    for (size_t i = 0; !status && i < sizeof kinds / sizeof *kinds; i++)
        status = add_folder(project->root, kinds[i][0], kinds[i][1], hash, error);
    add_data(world, hash);
    return status;
}
