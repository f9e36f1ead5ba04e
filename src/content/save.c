// Saves of worlds and of parts, as files and as bytes. No file is opened until its bytes are ready.
#include <reprise/save.h>
#include <reprise/world.h>

#include "archive/archive.h"
#include "base/os.h"
#include "content/save_file.h"

#include <string.h>

#define DEFAULT_MAX_BYTES ((uint64_t)2 << 30)

static rp_status refuse_null(rp_world *world, const char *what) {
    return rp_world_fail(world, RP_INVALID_ARGUMENT, "%s is null", what);
}

// A null `part` is the whole world.
static rp_status pack(rp_world *world, const rp_part *part, rp_buffer *file) {
    const rp_allocator *allocator = rp_world_allocator(world);
    rp_buffer archive = {0};
    rp_status status =
        part ? rp_archive_write_part(world, part, &archive) : rp_archive_write(world, &archive);
    if (!status && !rp_save_wrap(allocator, archive.bytes, archive.size, file))
        status = rp_world_fail(world, RP_OUT_OF_MEMORY, "out of memory");
    if (!status && archive.size > DEFAULT_MAX_BYTES)
        rp_world_log(world, RP_LOG_WARNING,
                     "the save is %llu bytes once decompressed, so only a program that raises "
                     "`max_bytes` from %llu can load it",
                     (unsigned long long)archive.size, (unsigned long long)DEFAULT_MAX_BYTES);
    rp_buffer_release(allocator, &archive);
    return status;
}

static rp_status write_file(rp_world *world, const char *path, const rp_buffer *file) {
    rp_os_output output;
    rp_error error;
    if (rp_os_output_begin(&output, path, &error) == RP_OK) {
        rp_os_output_write(&output, file->bytes, file->size);
        if (rp_os_output_commit(&output, &error) == RP_OK)
            return RP_OK;
    }
    return rp_world_fail(world, error.status, "%s", error.message);
}

static rp_status save_file(rp_world *world, const rp_part *part, const char *path) {
    if (!path)
        return refuse_null(world, "the save's path");
    rp_buffer file = {0};
    rp_status status = pack(world, part, &file);
    if (!status)
        status = write_file(world, path, &file);
    else if (status == RP_OUT_OF_MEMORY)
        rp_world_fail(world, status, "%s is not written: out of memory", path);
    rp_buffer_release(rp_world_allocator(world), &file);
    return status;
}

static bool clear_results(void **bytes, size_t *size_bytes) {
    if (bytes)
        *bytes = NULL;
    if (size_bytes)
        *size_bytes = 0;
    return bytes && size_bytes;
}

static rp_status save_bytes(rp_world *world, const rp_part *part, void **bytes,
                            size_t *size_bytes) {
    if (!clear_results(bytes, size_bytes))
        return refuse_null(world, "the place for the bytes");
    const rp_allocator *allocator = rp_world_allocator(world);
    rp_buffer file = {0};
    rp_status status = pack(world, part, &file);
    // The caller releases by size, so the allocation must be exact.
    if (!status && (*bytes = rp_allocate_aligned(allocator, file.size, 16))) {
        memcpy(*bytes, file.bytes, file.size);
        *size_bytes = file.size;
    } else if (!status) {
        status = rp_world_fail(world, RP_OUT_OF_MEMORY, "out of memory");
    }
    rp_buffer_release(allocator, &file);
    return status;
}

typedef struct loading {
    rp_world *world;
    rp_load_options options; // With the defaults filled in.
    bool is_part;
    rp_actor *root;
} loading;

static loading begin_loading(rp_world *world, const rp_load_options *options, const char *name,
                             bool is_part, rp_actor *root) {
    loading load = {world, options ? *options : (rp_load_options){0}, is_part, root};
    if (!load.options.name)
        load.options.name = name;
    if (!load.options.max_bytes)
        load.options.max_bytes = DEFAULT_MAX_BYTES;
    if (root)
        *root = (rp_actor){0};
    return load;
}

static rp_status load_bytes(loading load, const void *bytes, size_t size_bytes) {
    rp_world *world = load.world;
    if (!bytes && size_bytes)
        return refuse_null(world, "the pointer to the save's bytes");
    const rp_allocator *allocator = rp_world_allocator(world);
    rp_buffer archive = {0};
    rp_error error;
    rp_status status =
        rp_save_unwrap(allocator, bytes, size_bytes, load.options.max_bytes, &archive, &error);
    if (status)
        rp_world_fail(world, status, "%s: %s", load.options.name, error.message);
    else if (load.is_part)
        status = rp_archive_read_part(world, archive.bytes, archive.size, &load.options, load.root);
    else
        status = rp_archive_read(world, archive.bytes, archive.size, &load.options);
    rp_buffer_release(allocator, &archive);
    return status;
}

// What cannot be compressed grows a little, so a file may be somewhat larger than its archive.
static size_t largest_file(uint64_t max_bytes) {
    return max_bytes > SIZE_MAX / 2 ? SIZE_MAX / 2 : (size_t)(max_bytes + max_bytes / 128 + 1024);
}

static rp_status load_file(loading load, const char *path) {
    if (!path)
        return refuse_null(load.world, "the save's path");
    const rp_allocator *allocator = rp_world_allocator(load.world);
    rp_buffer file = {0};
    rp_error error;
    rp_status status =
        rp_os_read_file(allocator, path, largest_file(load.options.max_bytes), &file, &error);
    if (status == RP_OVER_LIMIT)
        return rp_world_fail(load.world, status, "%s: it is too large: the limit is %llu bytes",
                             load.options.name, (unsigned long long)load.options.max_bytes);
    if (status)
        return rp_world_fail(load.world, status, "%s", error.message);
    status = load_bytes(load, file.bytes, file.size);
    rp_buffer_release(allocator, &file);
    return status;
}

rp_status rp_world_save(rp_world *world, const char *path) {
    return save_file(world, NULL, path);
}

rp_status rp_world_save_bytes(rp_world *world, void **bytes, size_t *size_bytes) {
    return save_bytes(world, NULL, bytes, size_bytes);
}

rp_status rp_part_save(rp_world *world, const rp_part *part, const char *path) {
    return part ? save_file(world, part, path) : refuse_null(world, "the part");
}

rp_status rp_part_save_bytes(rp_world *world, const rp_part *part, void **bytes,
                             size_t *size_bytes) {
    clear_results(bytes, size_bytes);
    return part ? save_bytes(world, part, bytes, size_bytes) : refuse_null(world, "the part");
}

rp_status rp_world_load(rp_world *world, const char *path, const rp_load_options *options) {
    return load_file(begin_loading(world, options, path, false, NULL), path);
}

rp_status rp_world_load_bytes(rp_world *world, const void *bytes, size_t size_bytes,
                              const rp_load_options *options) {
    return load_bytes(begin_loading(world, options, "save", false, NULL), bytes, size_bytes);
}

rp_status rp_part_load(rp_world *world, const char *path, const rp_load_options *options,
                       rp_actor *root) {
    return load_file(begin_loading(world, options, path, true, root), path);
}

rp_status rp_part_load_bytes(rp_world *world, const void *bytes, size_t size_bytes,
                             const rp_load_options *options, rp_actor *root) {
    return load_bytes(begin_loading(world, options, "save", true, root), bytes, size_bytes);
}
