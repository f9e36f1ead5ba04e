// Shared assets and packs, and the thread that loads them.
// The loader never logs: a failure waits for a caller, so reports do not cut into a host's output.
#define _XOPEN_SOURCE 700

#include "content/asset/library.h"

#include "base/message.h"

#include <signal.h>

enum { DEFAULT_MAX_ASSET_BYTES = 256 << 20 };

static const rp_allocator *memory_of(const rp_asset_library *library) {
    return &library->options.allocator;
}

static void *find(const rp_map *map, uint64_t key) {
    const rp_map_entry *found = rp_map_find(map, key);
    return found ? (void *)found->pointer : NULL;
}

static uint64_t entry_key(const rp_asset_source *source, const char *path) {
    uint64_t pair[] = {source ? rp_asset_key(source->path) : 0, rp_asset_key(path)};
    return rp_text_hash((const char *)pair, sizeof pair);
}

static void report(rp_asset_library *library, uint64_t key, const char *message) {
    rp_map_entry *last = rp_map_insert(memory_of(library), &library->reports, key);
    const rp_logger *logger = &library->options.logger;
    if (logger->write && (!last || last->number != rp_asset_key(message)))
        logger->write(logger->context, RP_LOG_WARNING, message);
    if (last)
        last->number = rp_asset_key(message);
}

// What has been mended is reported again if it breaks again.
static void forget_report(rp_asset_library *library, uint64_t key) {
    rp_map_entry *last = rp_map_find(&library->reports, key);
    if (last)
        last->number = 0;
}

void rp_asset_entry_report(rp_asset_library *library, rp_asset_entry *entry) {
    if (entry->failure.size)
        report(library, entry_key(entry->source, entry->path), entry->failure.bytes);
    rp_buffer_release(memory_of(library), &entry->failure);
}

void rp_asset_contents_drop(rp_asset_library *library, rp_asset_contents *contents) {
    if (!contents || --contents->holders)
        return;
    library->stats.size_bytes -= contents->buffer.size;
    rp_buffer_release(memory_of(library), &contents->buffer);
    rp_release(memory_of(library), contents, sizeof *contents);
}

// Leaves the source with the pack that it had if the file is refused.
static bool open_source(rp_asset_library *library, rp_asset_source *source, rp_error *error) {
    source->stamp = rp_asset_file_stamp(library->root, source->path);
    rp_zip *pack = rp_zip_open(memory_of(library), library->root, source->path,
                               library->options.max_asset_bytes, error);
    if (!pack) {
        report(library, entry_key(source, ""), error->message);
        return false;
    }
    forget_report(library, entry_key(source, ""));
    rp_zip_drop(source->pack);
    source->pack = pack;
    source->version++;
    return true;
}

rp_asset_source *rp_asset_source_hold(rp_asset_library *library, const char *path,
                                      rp_error *error) {
    rp_map_entry *place = rp_map_insert(memory_of(library), &library->sources, rp_asset_key(path));
    rp_asset_source *source = place ? (rp_asset_source *)place->pointer : NULL;
    if (source) {
        source->holders++;
        return source;
    }
    size_t length = strlen(path);
    if (!place || !(source = rp_allocate(memory_of(library), sizeof *source + length + 1))) {
        rp_error_set(error, RP_OUT_OF_MEMORY, "%.800s: out of memory", path);
        return NULL;
    }
    memcpy(source->path, path, length + 1);
    source->holders = 1;
    place->pointer = source;
    library->stats.packs++;
    if (open_source(library, source, error))
        return source;
    rp_asset_source_drop(library, source);
    return NULL;
}

void rp_asset_source_drop(rp_asset_library *library, rp_asset_source *source) {
    if (!source || --source->holders)
        return;
    rp_map_probe(&library->sources, rp_asset_key(source->path))->pointer = NULL;
    library->stats.packs--;
    rp_zip_drop(source->pack);
    rp_release(memory_of(library), source, sizeof *source + strlen(source->path) + 1);
}

rp_status rp_asset_fetch(const rp_asset_library *library, rp_zip *pack, const char *path,
                         rp_buffer *contents, rp_error *error) {
    return pack ? rp_zip_read(pack, path, contents, error)
                : rp_asset_file_read(memory_of(library), library->root, path,
                                     library->options.max_asset_bytes, contents, error);
}

static void free_entry(rp_asset_library *library, rp_asset_entry *entry) {
    rp_release(memory_of(library), entry, sizeof *entry + strlen(entry->path) + 1);
}

static void set_contents(rp_asset_library *library, rp_asset_entry *entry,
                         rp_asset_contents *contents) {
    rp_asset_contents_drop(library, entry->contents);
    entry->contents = contents;
    entry->state = contents ? RP_ASSET_READY : RP_ASSET_FAILED;
    entry->version = ++library->last_version;
}

static void publish_failure(rp_asset_library *library, rp_asset_entry *entry, const char *message) {
    rp_buffer_print(memory_of(library), &entry->failure, "%s", message);
    if (entry->state != RP_ASSET_FAILED)
        set_contents(library, entry, NULL);
}

// Takes the buffer, unless the asset already has the same bytes.
static void publish(rp_asset_library *library, rp_asset_entry *entry, rp_buffer *buffer) {
    const rp_buffer *old = entry->contents ? &entry->contents->buffer : NULL;
    if (old && old->size == buffer->size && memcmp(old->bytes, buffer->bytes, old->size) == 0)
        return;
    rp_asset_contents *contents = rp_allocate(memory_of(library), sizeof *contents);
    if (!contents) {
        rp_error error;
        rp_error_set(&error, RP_OUT_OF_MEMORY, "%.800s: out of memory", entry->path);
        publish_failure(library, entry, error.message);
        return;
    }
    *contents = (rp_asset_contents){1, *buffer};
    *buffer = (rp_buffer){0};
    library->stats.size_bytes += contents->buffer.size;
    forget_report(library, entry_key(entry->source, entry->path));
    set_contents(library, entry, contents);
}

// Lets go of the lock while it reads.
static void load(rp_asset_library *library, rp_asset_entry *entry) {
    rp_zip *pack = entry->source ? rp_zip_retain(entry->source->pack) : NULL;
    entry->source_version = entry->source ? entry->source->version : 0;
    pthread_mutex_unlock(&library->mutex);
    rp_buffer buffer = {0};
    rp_error error;
    rp_file_stamp stamp =
        pack ? (rp_file_stamp){0} : rp_asset_file_stamp(library->root, entry->path);
    rp_status status = rp_asset_fetch(library, pack, entry->path, &buffer, &error);
    rp_zip_drop(pack);
    pthread_mutex_lock(&library->mutex);
    entry->stamp = stamp;
    rp_buffer_release(memory_of(library), &entry->failure);
    if (entry->holders && status)
        publish_failure(library, entry, error.message);
    else if (entry->holders)
        publish(library, entry, &buffer);
    rp_buffer_release(memory_of(library), &buffer);
}

static void *run_loader(void *context) {
    rp_asset_library *library = context;
    pthread_mutex_lock(&library->mutex);
    while (library->first || !library->closing) {
        rp_asset_entry *entry = library->first;
        if (!entry) {
            pthread_cond_wait(&library->queued, &library->mutex);
            continue;
        }
        library->first = entry->next;
        if (entry->holders)
            load(library, entry);
        entry->busy = false;
        if (!entry->holders)
            free_entry(library, entry);
        pthread_cond_broadcast(&library->loaded);
    }
    pthread_mutex_unlock(&library->mutex);
    return NULL;
}

// The loader blocks every signal, so that they reach the host's threads as they did before.
static bool start_loader(rp_asset_library *library) {
    if (!library->started) {
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        library->started = pthread_create(&library->loader, NULL, run_loader, library) == 0;
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    return library->started;
}

static void enqueue(rp_asset_library *library, rp_asset_entry *entry) {
    entry->busy = true;
    entry->next = NULL;
    *(library->first ? &library->last->next : &library->first) = entry;
    library->last = entry;
    pthread_cond_signal(&library->queued);
}

rp_asset_entry *rp_asset_entry_hold(rp_asset_library *library, rp_asset_source *source,
                                    const char *path) {
    uint64_t key = entry_key(source, path);
    rp_asset_entry *entry = find(&library->entries, key);
    if (!entry) {
        size_t length = strlen(path);
        rp_map_entry *place = rp_map_insert(memory_of(library), &library->entries, key);
        if (!place || !start_loader(library) ||
            !(entry = rp_allocate(memory_of(library), sizeof *entry + length + 1)))
            return NULL;
        memcpy(entry->path, path, length + 1);
        entry->source = source;
        if (source)
            source->holders++;
        place->pointer = entry;
        library->stats.assets++;
        enqueue(library, entry);
    }
    entry->holders++;
    return entry;
}

void rp_asset_entry_drop(rp_asset_library *library, rp_asset_entry *entry) {
    if (--entry->holders)
        return;
    rp_asset_entry_report(library, entry);
    rp_map_probe(&library->entries, entry_key(entry->source, entry->path))->pointer = NULL;
    library->stats.assets--;
    rp_asset_contents_drop(library, entry->contents);
    rp_asset_source_drop(library, entry->source);
    if (!entry->busy)
        free_entry(library, entry);
}

static bool has_changed(const rp_asset_library *library, const rp_asset_entry *entry) {
    return entry->source ? entry->source_version != entry->source->version
                         : !rp_file_stamp_equal(entry->stamp,
                                                rp_asset_file_stamp(library->root, entry->path));
}

size_t rp_asset_library_refresh(rp_asset_library *library) {
    size_t count = 0;
    if (!library)
        return 0;
    pthread_mutex_lock(&library->mutex);
    for (size_t i = 0; i < library->sources.capacity; i++) {
        rp_asset_source *source = (rp_asset_source *)library->sources.entries[i].pointer;
        rp_error error;
        if (source &&
            !rp_file_stamp_equal(source->stamp, rp_asset_file_stamp(library->root, source->path)))
            library->reopenings += open_source(library, source, &error);
    }
    for (size_t i = 0; i < library->entries.capacity; i++) {
        rp_asset_entry *entry = (rp_asset_entry *)library->entries.entries[i].pointer;
        if (!entry || entry->busy)
            continue;
        rp_asset_entry_report(library, entry);
        bool changed = has_changed(library, entry);
        count += changed;
        if (changed || entry->stamp.recent)
            enqueue(library, entry);
    }
    pthread_mutex_unlock(&library->mutex);
    return count;
}

rp_asset_library_stats rp_asset_library_get_stats(rp_asset_library *library) {
    rp_asset_library_stats stats = {0};
    if (library) {
        pthread_mutex_lock(&library->mutex);
        stats = library->stats;
        pthread_mutex_unlock(&library->mutex);
    }
    return stats;
}

rp_asset_library *rp_asset_library_create(const char *folder,
                                          const rp_asset_library_options *options,
                                          rp_error *error) {
    rp_asset_library_options chosen = options ? *options : (rp_asset_library_options){0};
    if (!folder || (chosen.placeholder_bytes && !chosen.placeholder)) {
        rp_error_set(error, RP_INVALID_ARGUMENT, "%s",
                     folder ? "the placeholder has a size, but is null"
                            : "an asset library needs a folder");
        return NULL;
    }
    chosen.max_asset_bytes =
        chosen.max_asset_bytes ? chosen.max_asset_bytes : DEFAULT_MAX_ASSET_BYTES;
    chosen.placeholder = chosen.placeholder ? chosen.placeholder : "";
    rp_asset_library *library = rp_allocate(&chosen.allocator, sizeof *library);
    if (!library) {
        rp_error_set(error, RP_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    *library = (rp_asset_library){.options = chosen,
                                  .mutex = PTHREAD_MUTEX_INITIALIZER,
                                  .queued = PTHREAD_COND_INITIALIZER,
                                  .loaded = PTHREAD_COND_INITIALIZER};
    if (rp_asset_root_find(library->root, folder, error)) {
        rp_asset_library_destroy(library);
        return NULL;
    }
    if (error)
        *error = (rp_error){0};
    return library;
}

void rp_asset_library_destroy(rp_asset_library *library) {
    if (!library)
        return;
    pthread_mutex_lock(&library->mutex);
    library->closing = true;
    pthread_cond_signal(&library->queued);
    pthread_mutex_unlock(&library->mutex);
    if (library->started)
        pthread_join(library->loader, NULL);
    pthread_cond_destroy(&library->queued);
    pthread_cond_destroy(&library->loaded);
    pthread_mutex_destroy(&library->mutex);
    rp_allocator memory = library->options.allocator;
    rp_map_release(&memory, &library->entries);
    rp_map_release(&memory, &library->sources);
    rp_map_release(&memory, &library->reports);
    rp_release(&memory, library, sizeof *library);
}
