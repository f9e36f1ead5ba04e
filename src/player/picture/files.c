// The cache of decoded assets. Versions belong to one world, and worlds get replaced, so a version
// only says when to look: the hash of the bytes says whether they have changed.
#include "player/picture/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT_PICTURES = 1024 };

typedef struct source {
    char *path;
    rp_asset_view seen; // Its bytes are only compared, as an address.
    uint64_t hash;
} source;

static void complain(const rp_composer *composer, const char *message) {
    if (composer->logger.write)
        composer->logger.write(composer->logger.context, RP_LOG_WARNING, message);
}

void rp_complain_once(rp_composer *composer, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    rp_map_entry *said =
        rp_map_insert(&rp_heap, &composer->complaints, rp_text_hash(message, strlen(message)));
    if (said && !said->number++)
        complain(composer, message);
}

// A refused read sets the world's error, which is then put back.
static rp_asset_view read_asset(rp_pass *pass, const char *path, bool wait) {
    rp_buffer *saved = &pass->composer->saved_error;
    const char *error = rp_world_error(pass->world);
    rp_asset_view view;
    saved->size = 0;
    if (!rp_buffer_append(&rp_heap, saved, error, strlen(error) + 1))
        return (rp_asset_view){.state = RP_ASSET_LOADING};
    rp_status status = rp_asset_read(pass->world, path, &view);
    if (!status && wait && !(status = rp_assets_wait(pass->world)))
        status = rp_asset_read(pass->world, path, &view);
    if (!status)
        return view;
    rp_complain_once(pass->composer, "%s: %s", path, rp_world_error(pass->world));
    rp_world_fail(pass->world, RP_OK, "%s", saved->bytes);
    return (rp_asset_view){.state = RP_ASSET_FAILED};
}

static uint64_t hash_of(const rp_asset_view *view) {
    return view->state == RP_ASSET_READY ? rp_text_hash(view->bytes, view->size_bytes) | 1 : 0;
}

static bool include(rp_composer *composer, rp_decoded *file, const char *path,
                    const rp_asset_view *view) {
    char *copy = rp_composer_allocate(composer, strlen(path) + 1);
    source *added = copy ? RP_PUSH(composer, file->sources, source) : NULL;
    if (added)
        *added = (source){memcpy(copy, path, strlen(path) + 1), *view, hash_of(view)};
    else
        free(copy);
    return added && view->state == RP_ASSET_READY;
}

bool rp_decoded_include(rp_pass *pass, rp_decoded *file, const char *path, rp_asset_view *view) {
    *view = read_asset(pass, path, true);
    return include(pass->composer, file, path, view);
}

static bool has_changed(rp_pass *pass, source *each) {
    rp_asset_view view = read_asset(pass, each->path, pass->sight->wait);
    if (view.state == RP_ASSET_LOADING ||
        (view.version == each->seen.version && view.bytes == each->seen.bytes &&
         view.size_bytes == each->seen.size_bytes))
        return false;
    if (hash_of(&view) != each->hash)
        return true;
    each->seen = view;
    return false;
}

static void forget(rp_decoded *file) {
    if (file->content)
        file->decoder->release(file->content);
    for (size_t i = 0; i < RP_ITEM_COUNT(file->sources, source); i++)
        free(RP_ITEMS(file->sources, source)[i].path);
    rp_buffer_release(&rp_heap, &file->sources);
    file->content = NULL;
    file->broken = false;
}

void rp_decoded_update(rp_pass *pass, rp_decoded *file) {
    rp_composer *composer = pass->composer;
    if (file->visit == composer->visit)
        return;
    file->visit = composer->visit;
    file->picture = composer->pictures;
    bool stale = !file->sources.size;
    if (!stale && !pass->composing && !file->decoder->unseen)
        return;
    for (size_t i = 0; !stale && i < RP_ITEM_COUNT(file->sources, source); i++)
        stale = has_changed(pass, &RP_ITEMS(file->sources, source)[i]);
    if (!stale)
        return;
    rp_asset_view view = read_asset(pass, file->path, pass->sight->wait);
    if (view.state == RP_ASSET_LOADING)
        return;
    rp_error error = {0};
    forget(file);
    if (include(composer, file, file->path, &view))
        file->content = file->decoder->decode(pass, file, &view, &error);
    file->broken = !file->content;
    if (composer->short_of_memory)
        forget(file);
    else if (file->broken && *error.message)
        complain(composer, error.message);
}

// A string's hash is that of its text, so a path from a field and one from a file agree.
static uint64_t key_of(const rp_decoder *decoder, uint64_t path_hash) {
    uint64_t key = path_hash + decoder->number;
    return key ? key : 1;
}

rp_decoded *rp_decoded_find(rp_composer *composer, const rp_decoder *decoder, const char *path) {
    size_t length = strlen(path);
    rp_map_entry *entry =
        rp_map_insert(&rp_heap, &composer->files, key_of(decoder, rp_text_hash(path, length)));
    if (!entry) {
        composer->short_of_memory = true;
        return NULL;
    }
    if (!entry->pointer) {
        rp_decoded *file = rp_composer_allocate(composer, sizeof *file + length + 1);
        if (!file)
            return NULL;
        file->decoder = decoder;
        memcpy(file->path, path, length + 1);
        entry->pointer = file;
    }
    return (rp_decoded *)entry->pointer;
}

const rp_decoded *rp_decoded_at(rp_pass *pass, const rp_decoder *decoder, const char *path) {
    static const rp_decoded nothing;
    rp_decoded *file = rp_decoded_find(pass->composer, decoder, path);
    if (!file)
        return &nothing;
    rp_decoded_update(pass, file);
    return file;
}

const rp_decoded *rp_decoded_of(rp_pass *pass, const rp_decoder *decoder, rp_asset asset) {
    const rp_map_entry *entry =
        rp_map_find(&pass->composer->files, key_of(decoder, asset.path.hash));
    const rp_decoded *file = entry ? entry->pointer : NULL;
    if (file && file->visit == pass->composer->visit)
        return file;
    return rp_decoded_at(pass, decoder, rp_string_text(pass->world, asset.path));
}

void rp_files_sweep(rp_composer *composer) {
    if (++composer->pictures % KEPT_PICTURES)
        return;
    for (size_t i = 0; i < composer->files.capacity; i++) {
        rp_decoded *file = (rp_decoded *)composer->files.entries[i].pointer;
        if (file && file->content && composer->pictures - file->picture > KEPT_PICTURES)
            forget(file);
    }
}

void rp_files_release(rp_composer *composer) {
    for (size_t i = 0; i < composer->files.capacity; i++) {
        rp_decoded *file = (rp_decoded *)composer->files.entries[i].pointer;
        if (file)
            forget(file);
        free(file);
    }
    rp_map_release(&rp_heap, &composer->files);
    rp_map_release(&rp_heap, &composer->complaints);
}
