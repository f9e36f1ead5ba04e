// The assets and packs that one world holds. They are a service, so they end with it.
// No call tells the simulation anything that depends on a file, a thread or the library's memory.
#include "content/asset/holds.h"

#include <reprise/service.h>

#include "base/message.h"
#include "world/calls.h"

typedef struct hold {
    rp_asset_entry *entry;
    rp_asset_contents *shown; // What the world last read.
    uint64_t shown_version;   // The entry's, at that time.
    uint64_t version;         // The world's own count, which goes on when the entry is replaced.
} hold;

typedef struct rp_asset_holds {
    rp_asset_library *library;
    rp_map assets;   // From a path to its hold, or to null.
    rp_buffer packs; // Pointers to sources, oldest first.
    uint64_t reopenings;
    uint64_t last_version;
} rp_asset_holds;

static const rp_allocator *memory_of(const rp_asset_holds *holds) {
    return &holds->library->options.allocator;
}

static hold *hold_at(const rp_asset_holds *holds, size_t index) {
    return (hold *)holds->assets.entries[index].pointer;
}

static size_t pack_count(const rp_asset_holds *holds) {
    return holds->packs.size / sizeof(rp_asset_source *);
}

static rp_asset_source **packs_of(const rp_asset_holds *holds) {
    return (rp_asset_source **)(void *)holds->packs.bytes;
}

static void drop_hold(rp_asset_holds *holds, hold *held) {
    rp_asset_contents_drop(holds->library, held->shown);
    rp_asset_entry_drop(holds->library, held->entry);
    rp_release(memory_of(holds), held, sizeof *held);
}

static void release_holds(void *service) {
    rp_asset_holds *holds = service;
    pthread_mutex_lock(&holds->library->mutex);
    for (size_t i = 0; i < holds->assets.capacity; i++)
        if (hold_at(holds, i))
            drop_hold(holds, hold_at(holds, i));
    for (size_t i = 0; i < pack_count(holds); i++)
        rp_asset_source_drop(holds->library, packs_of(holds)[i]);
    pthread_mutex_unlock(&holds->library->mutex);
    rp_map_release(memory_of(holds), &holds->assets);
    rp_buffer_release(memory_of(holds), &holds->packs);
    rp_release(memory_of(holds), holds, sizeof *holds);
}

static rp_asset_holds *create_holds(rp_world *world, rp_asset_library *library) {
    rp_asset_holds *holds = rp_allocate(&library->options.allocator, sizeof *holds);
    if (!holds)
        return NULL;
    holds->library = library;
    // What a subsystem provides would end with that subsystem.
    uint32_t origin = world->origin;
    world->origin = 0;
    rp_status status = rp_provide(world, rp_asset_holds, holds, release_holds);
    world->origin = origin;
    if (status)
        release_holds(holds);
    return status ? NULL : holds;
}

// The newest pack that has the asset, or null for the folder.
static rp_asset_source *source_of(const rp_asset_holds *holds, const char *path) {
    for (size_t i = pack_count(holds); i-- > 0;)
        if (rp_zip_has(packs_of(holds)[i]->pack, path))
            return packs_of(holds)[i];
    return NULL;
}

// Moves each asset to where it is now found. One from a released pack stays, unless a held one has
// it. If memory runs out it stays too.
static void review_sources(rp_asset_holds *holds) {
    holds->reopenings = holds->library->reopenings;
    for (size_t i = 0; i < holds->assets.capacity; i++) {
        hold *held = hold_at(holds, i);
        if (!held)
            continue;
        rp_asset_entry *old = held->entry, *moved;
        rp_asset_source *source = source_of(holds, old->path);
        if (source == old->source || (!source && rp_zip_has(old->source->pack, old->path)) ||
            !(moved = rp_asset_entry_hold(holds->library, source, old->path)))
            continue;
        held->entry = moved;
        // That it is not where it used to be sought is no longer news.
        if (old->holders == 1)
            old->failure.size = 0;
        rp_asset_entry_drop(holds->library, old);
    }
}

// The world's holds with the library locked, or null with nothing locked.
static rp_asset_holds *lock_holds(rp_world *world) {
    rp_asset_library *library = world->options.assets;
    if (rp_is_barred(world, "use an asset") || !library)
        return NULL;
    rp_asset_holds *holds = rp_service(world, rp_asset_holds);
    if (!holds && !(holds = create_holds(world, library)))
        return NULL;
    pthread_mutex_lock(&library->mutex);
    if (holds->reopenings != library->reopenings)
        review_sources(holds);
    return holds;
}

static void unlock(const rp_asset_holds *holds) {
    pthread_mutex_unlock(&holds->library->mutex);
}

// Says why lock_holds has failed the host.
static rp_status explain_absence(rp_world *world) {
    return world->options.assets
               ? rp_out_of_memory(world)
               : rp_world_fail(world, RP_NOT_PRESENT,
                               "the world has no asset library; give it one in its options");
}

// A listener has no origin either, but unlike a setup it can only read. The calling world may be
// another one, as when a hook makes a document.
static bool is_simulating(const rp_world *world) {
    const rp_world *caller = rp_calling_world;
    return world->in_jobs || world->origin || (caller && (caller->origin || !caller->read_only));
}

static rp_status check_presenting(rp_world *world, const char *what) {
    if (rp_is_barred(world, what))
        return RP_NOT_ALLOWED;
    if (!is_simulating(world))
        return RP_OK;
    return rp_world_fail(world, RP_NOT_ALLOWED,
                         "the simulation cannot %s, which may load at any time; use a data asset",
                         what);
}

static hold *request(rp_asset_holds *holds, rp_asset_source *source, const char *path) {
    rp_map_entry *place = rp_map_insert(memory_of(holds), &holds->assets, rp_asset_key(path));
    if (!place || place->pointer)
        return place ? (hold *)place->pointer : NULL;
    hold *held = rp_allocate(memory_of(holds), sizeof *held);
    if (!held || !(held->entry = rp_asset_entry_hold(holds->library, source, path))) {
        rp_release(memory_of(holds), held, sizeof *held);
        return NULL;
    }
    place->pointer = held;
    return held;
}

void rp_asset_request(rp_world *world, const char *path) {
    rp_asset_path room;
    path = rp_asset_path_spell(&room, path);
    rp_asset_holds *holds = *path ? lock_holds(world) : NULL;
    if (!holds)
        return;
    request(holds, source_of(holds, path), path);
    unlock(holds);
}

void rp_asset_release(rp_world *world, const char *path) {
    rp_asset_path room;
    rp_asset_holds *holds = lock_holds(world);
    if (!holds)
        return;
    rp_map_entry *place =
        rp_map_find(&holds->assets, rp_asset_key(rp_asset_path_spell(&room, path)));
    if (place && place->pointer) {
        drop_hold(holds, (hold *)place->pointer);
        place->pointer = NULL;
    }
    unlock(holds);
}

// The count of packs if the world does not hold it.
static size_t find_pack(const rp_asset_holds *holds, const char *path) {
    size_t index = 0;
    while (index < pack_count(holds) && strcmp(packs_of(holds)[index]->path, path) != 0)
        index++;
    return index;
}

static rp_status hold_pack(rp_asset_holds *holds, const char *path, rp_error *error) {
    if (!*path)
        return rp_error_set(error, RP_INVALID_ARGUMENT, "a pack needs a path");
    if (find_pack(holds, path) < pack_count(holds))
        return RP_OK;
    if (!rp_buffer_reserve(memory_of(holds), &holds->packs, sizeof(rp_asset_source *)))
        return rp_error_set(error, RP_OUT_OF_MEMORY, "%.800s: out of memory", path);
    rp_asset_source *source = rp_asset_source_hold(holds->library, path, error);
    if (!source)
        return error->status;
    rp_buffer_append(memory_of(holds), &holds->packs, &source, sizeof source);
    review_sources(holds);
    return RP_OK;
}

rp_status rp_pack_hold(rp_world *world, const char *path) {
    if (rp_is_barred(world, "hold a pack"))
        return RP_NOT_ALLOWED;
    rp_asset_holds *holds = lock_holds(world);
    if (!holds)
        return is_simulating(world) ? RP_OK : explain_absence(world);
    rp_asset_path room;
    rp_error error;
    rp_status status = hold_pack(holds, rp_asset_path_spell(&room, path), &error);
    unlock(holds);
    return !status || is_simulating(world) ? RP_OK
                                           : rp_world_fail(world, status, "%s", error.message);
}

void rp_pack_release(rp_world *world, const char *path) {
    rp_asset_path room;
    rp_asset_holds *holds = lock_holds(world);
    if (!holds)
        return;
    size_t index = find_pack(holds, rp_asset_path_spell(&room, path));
    if (index < pack_count(holds)) {
        rp_asset_source **place = packs_of(holds) + index;
        rp_asset_source_drop(holds->library, *place);
        holds->packs.size -= sizeof *place;
        memmove(place, place + 1, (pack_count(holds) - index) * sizeof *place);
    }
    unlock(holds);
}

static bool inherit(rp_asset_holds *holds, const rp_asset_holds *from) {
    rp_error error;
    for (size_t i = 0; i < pack_count(from); i++)
        if (hold_pack(holds, packs_of(from)[i]->path, &error))
            return false;
    for (size_t i = 0; i < from->assets.capacity; i++) {
        const hold *held = hold_at(from, i);
        if (held && !request(holds, held->entry->source, held->entry->path))
            return false;
    }
    review_sources(holds);
    holds->last_version += from->last_version;
    return true;
}

rp_status rp_assets_inherit(rp_world *world, rp_world *other) {
    rp_status status = check_presenting(world, "inherit an asset");
    if (status)
        return status;
    if (!other || other->options.assets != world->options.assets)
        return rp_world_fail(world, RP_INVALID_ARGUMENT,
                             "assets can be inherited only from a world of the same library");
    const rp_asset_holds *from = other == world ? NULL : rp_service(other, rp_asset_holds);
    if (!from)
        return RP_OK;
    rp_asset_holds *holds = lock_holds(world);
    if (!holds)
        return explain_absence(world);
    bool whole = inherit(holds, from);
    unlock(holds);
    return whole ? RP_OK : rp_out_of_memory(world);
}

static void show(rp_asset_holds *holds, hold *held, rp_asset_view *view) {
    rp_asset_entry *entry = held->entry;
    rp_asset_entry_report(holds->library, entry);
    if (held->shown_version != entry->version) {
        rp_asset_contents_drop(holds->library, held->shown);
        held->shown = entry->contents;
        if (held->shown)
            held->shown->holders++;
        held->shown_version = entry->version;
        held->version = ++holds->last_version;
    }
    view->state = entry->state;
    view->version = held->version;
    if (held->shown) {
        view->bytes = held->shown->buffer.bytes;
        view->size_bytes = held->shown->buffer.size;
    }
}

rp_status rp_asset_read(rp_world *world, const char *path, rp_asset_view *view) {
    if (view)
        *view = (rp_asset_view){0};
    rp_status status = check_presenting(world, "read an asset");
    if (status)
        return status;
    if (!view)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "the view cannot be null");
    rp_asset_holds *holds = lock_holds(world);
    if (!holds)
        return explain_absence(world);
    const rp_asset_library_options *options = &holds->library->options;
    *view = (rp_asset_view){RP_ASSET_FAILED, options->placeholder, options->placeholder_bytes, 0};
    rp_asset_path room;
    path = rp_asset_path_spell(&room, path);
    hold *held = *path ? request(holds, source_of(holds, path), path) : NULL;
    if (held)
        show(holds, held, view);
    unlock(holds);
    return held || !*path ? RP_OK : rp_out_of_memory(world);
}

rp_status rp_assets_wait(rp_world *world) {
    rp_status status = check_presenting(world, "wait for an asset");
    rp_asset_holds *holds = status || !rp_service(world, rp_asset_holds) ? NULL : lock_holds(world);
    if (!holds)
        return status;
    for (size_t i = 0; i < holds->assets.capacity; i++) {
        const hold *held = hold_at(holds, i);
        while (held && held->entry->busy)
            pthread_cond_wait(&holds->library->loaded, &holds->library->mutex);
        if (held)
            rp_asset_entry_report(holds->library, held->entry);
    }
    unlock(holds);
    return RP_OK;
}

rp_status rp_asset_read_now(rp_world *world, const char *path, rp_buffer *contents) {
    rp_asset_holds *holds = lock_holds(world);
    if (!holds)
        return explain_absence(world);
    const rp_asset_source *source = source_of(holds, path);
    rp_zip *pack = source ? rp_zip_retain(source->pack) : NULL;
    unlock(holds);
    rp_error error;
    rp_status status = rp_asset_fetch(holds->library, pack, path, contents, &error);
    rp_zip_drop(pack);
    return status ? rp_world_fail(world, status, "%s", error.message) : RP_OK;
}
