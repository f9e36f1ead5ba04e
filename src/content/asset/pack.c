// The sizes that a pack states are checked against its file when it is opened, and no more than
// the stated size is ever unpacked. So neither a lie nor a bomb costs much time or memory.
#define _XOPEN_SOURCE 700

#include "content/asset/pack.h"

#include "base/map.h"
#include "base/message.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

enum {
    EMPTY_ZIP_BYTES = 22,
    MOST_DEFLATE_RATIO = 1032, // Two bits can stand for 258 bytes.
    // A pack is taken for a bomb if it unpacks to more than both of these allow.
    MOST_RATIO = 200,
    HARMLESS_BYTES = 64 << 20,
    UNIX_KIND_MASK = 0170000,
    UNIX_LINK = 0120000
};

struct rp_zip {
    atomic_uint references;
    const rp_allocator *allocator;
    rp_map entries;        // From the hash of a name to its index.
    pthread_mutex_t mutex; // All the entries are read through one stream.
    zip_t *zip;
    char path[256]; // For messages.
};

typedef struct survey {
    uint64_t file_bytes, max_entry_bytes;
    uint64_t packed_bytes, unpacked_bytes; // Of the entries so far.
    rp_error *error;
} survey;

static uint64_t key_of(const char *name) {
    return rp_text_hash(name, strlen(name));
}

static rp_status refuse_entry(const rp_zip *pack, rp_error *error, rp_status status,
                              const char *name, const char *flaw) {
    return rp_error_set(error, status, "%s: the entry \"%.400s\" %s", pack->path, name, flaw);
}

static bool is_link(zip_t *zip, uint64_t index) {
    zip_uint8_t system;
    zip_uint32_t attributes;
    return zip_file_get_external_attributes(zip, index, 0, &system, &attributes) == 0 &&
           system == ZIP_OPSYS_UNIX && (attributes >> 16 & UNIX_KIND_MASK) == UNIX_LINK;
}

static const char *flaw_of(const rp_zip *pack, const survey *seen, const zip_stat_t *entry) {
    if (is_link(pack->zip, entry->index))
        return "is a symbolic link; pack the file itself";
    if (entry->encryption_method != ZIP_EM_NONE)
        return "is encrypted";
    if (entry->comp_method != ZIP_CM_STORE && entry->comp_method != ZIP_CM_DEFLATE)
        return "is neither stored nor deflated; pack it with one of those methods";
    if (entry->comp_size > seen->file_bytes - seen->packed_bytes)
        return "claims more bytes than the pack has left for it";
    if (entry->comp_method == ZIP_CM_STORE ? entry->size != entry->comp_size
                                           : entry->size / MOST_DEFLATE_RATIO > entry->comp_size)
        return "states a size that it cannot have";
    return NULL;
}

static rp_status add_entry(rp_zip *pack, survey *seen, uint64_t index) {
    zip_stat_t entry;
    rp_asset_path name;
    if (zip_stat_index(pack->zip, index, 0, &entry) != 0)
        return rp_error_set(seen->error, RP_BAD_INPUT, "%s: the pack is damaged: %s", pack->path,
                            zip_strerror(pack->zip));
    const char *flaw = rp_asset_path_parse(&name, entry.name);
    if (flaw || (flaw = flaw_of(pack, seen, &entry)))
        return refuse_entry(pack, seen->error, RP_BAD_INPUT, entry.name, flaw);
    if (entry.size > seen->max_entry_bytes)
        return rp_error_set(seen->error, RP_OVER_LIMIT,
                            "%s: the entry \"%.400s\" is larger than the limit of %llu bytes",
                            pack->path, entry.name, (unsigned long long)seen->max_entry_bytes);
    seen->packed_bytes += entry.comp_size;
    seen->unpacked_bytes += entry.size;
    if (seen->unpacked_bytes > HARMLESS_BYTES &&
        seen->unpacked_bytes / MOST_RATIO > seen->file_bytes)
        return refuse_entry(pack, seen->error, RP_OVER_LIMIT, entry.name,
                            "makes the pack unpack to over 200 times its size, as a zip bomb "
                            "does; store it uncompressed");
    bool is_folder = !name.text[0] || strchr("/\\", entry.name[strlen(entry.name) - 1]);
    if (is_folder)
        return RP_OK;
    if (rp_zip_has(pack, name.text))
        return refuse_entry(pack, seen->error, RP_BAD_INPUT, entry.name, "is there twice");
    rp_map_entry *added = rp_map_insert(pack->allocator, &pack->entries, key_of(name.text));
    if (!added)
        return rp_error_set(seen->error, RP_OUT_OF_MEMORY, "%s: out of memory", pack->path);
    added->number = index;
    return RP_OK;
}

// The file is closed, or belongs to the pack, whatever this returns.
static rp_status open_zip(rp_zip *pack, rp_asset_file file, rp_error *error) {
    zip_error_t failure;
    // libzip would take an empty file for an empty archive.
    zip_error_init_with_code(&failure,
                             file.size_bytes < EMPTY_ZIP_BYTES ? ZIP_ER_NOZIP : ZIP_ER_MEMORY);
    FILE *stream = file.size_bytes < EMPTY_ZIP_BYTES ? NULL : fdopen(file.descriptor, "rb");
    zip_source_t *source = stream ? zip_source_filep_create(stream, 0, -1, &failure) : NULL;
    if (!stream)
        close(file.descriptor);
    else if (!source)
        fclose(stream);
    else if (!(pack->zip = zip_open_from_source(source, ZIP_RDONLY, &failure)))
        zip_source_free(source);
    rp_status status = RP_OK;
    if (!pack->zip && zip_error_code_zip(&failure) == ZIP_ER_MEMORY)
        status = rp_error_set(error, RP_OUT_OF_MEMORY, "%s: out of memory", pack->path);
    else if (!pack->zip)
        status = rp_error_set(error, RP_BAD_INPUT, "%s: the pack is damaged: %s", pack->path,
                              zip_error_strerror(&failure));
    zip_error_fini(&failure);
    return status;
}

rp_zip *rp_zip_open(const rp_allocator *allocator, const char *root, const char *path,
                    size_t max_entry_bytes, rp_error *error) {
    rp_zip *pack = rp_allocate(allocator, sizeof *pack);
    if (!pack || pthread_mutex_init(&pack->mutex, NULL) != 0) {
        rp_release(allocator, pack, sizeof *pack);
        rp_error_set(error, RP_OUT_OF_MEMORY, "%.800s: out of memory", path);
        return NULL;
    }
    atomic_init(&pack->references, 1);
    pack->allocator = allocator;
    snprintf(pack->path, sizeof pack->path, "%s", path);
    rp_asset_file file;
    rp_status status = rp_asset_file_open(&file, root, path, error);
    if (!status)
        status = open_zip(pack, file, error);
    survey seen = {
        .file_bytes = file.size_bytes, .max_entry_bytes = max_entry_bytes, .error = error};
    for (zip_int64_t i = 0; !status && i < zip_get_num_entries(pack->zip, 0); i++)
        status = add_entry(pack, &seen, (uint64_t)i);
    if (!status)
        return pack;
    rp_zip_drop(pack);
    return NULL;
}

rp_zip *rp_zip_retain(rp_zip *pack) {
    if (pack)
        atomic_fetch_add(&pack->references, 1);
    return pack;
}

void rp_zip_drop(rp_zip *pack) {
    if (!pack || atomic_fetch_sub(&pack->references, 1) != 1)
        return;
    if (pack->zip)
        zip_discard(pack->zip);
    pthread_mutex_destroy(&pack->mutex);
    rp_map_release(pack->allocator, &pack->entries);
    rp_release(pack->allocator, pack, sizeof *pack);
}

bool rp_zip_has(const rp_zip *pack, const char *name) {
    return rp_map_find(&pack->entries, key_of(name)) != NULL;
}

// Null, or what is wrong. Asking for one byte too many finds an entry that is longer than it says,
// and takes libzip to the end of any other, where it compares the checksum.
static const char *unpack(zip_file_t *file, size_t size_bytes, rp_buffer *contents) {
    while (contents->size <= size_bytes) {
        zip_int64_t count =
            zip_fread(file, contents->bytes + contents->size, size_bytes + 1 - contents->size);
        if (count < 0)
            return zip_file_strerror(file);
        if (count == 0)
            break;
        contents->size += (size_t)count;
    }
    contents->bytes[size_bytes] = 0;
    return contents->size == size_bytes ? NULL : "it does not have the size that it states";
}

static rp_status read_entry(rp_zip *pack, uint64_t index, const char *name, rp_buffer *contents,
                            rp_error *error) {
    zip_stat_t entry;
    zip_file_t *file = NULL;
    const char *flaw = NULL;
    rp_status status = RP_OK;
    if (zip_stat_index(pack->zip, index, 0, &entry) != 0 ||
        !(file = zip_fopen_index(pack->zip, index, 0)))
        flaw = zip_strerror(pack->zip);
    else if (!rp_buffer_reserve(pack->allocator, contents, (size_t)entry.size + 1))
        status = refuse_entry(pack, error, RP_OUT_OF_MEMORY, name, "does not fit in memory");
    else
        flaw = unpack(file, (size_t)entry.size, contents);
    if (flaw)
        status = rp_error_set(error, RP_BAD_INPUT, "%s: the entry \"%.400s\" is damaged: %s",
                              pack->path, name, flaw);
    if (file)
        zip_fclose(file);
    return status;
}

rp_status rp_zip_read(rp_zip *pack, const char *name, rp_buffer *contents, rp_error *error) {
    const rp_map_entry *found = rp_map_find(&pack->entries, key_of(name));
    if (!found)
        return refuse_entry(pack, error, RP_IO_ERROR, name, "is missing");
    pthread_mutex_lock(&pack->mutex);
    rp_status status = read_entry(pack, found->number, name, contents, error);
    pthread_mutex_unlock(&pack->mutex);
    if (status)
        rp_buffer_release(pack->allocator, contents);
    return status;
}
