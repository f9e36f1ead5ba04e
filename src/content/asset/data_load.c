// Putting data assets into a world, and taking them out.
// Removing a name from a table needs no memory, so additions come first and can always be undone.
#include "content/asset/data.h"
#include "content/asset/holds.h"
#include "content/value.h"
#include "world/calls.h"
#include "world/load.h"
#include "world/names.h"
#include "world/text.h"

#include <reprise/codec.h>

#include <stdio.h>
#include <stdlib.h>

// A data asset's rows for its strings, in the table's own order, which is the quickest to fill.
typedef struct pins {
    rp_named *rows;
    size_t count;
} pins;

typedef struct loader {
    rp_world *world;
    const char *path;
    rp_buffer blob;
    rp_buffer strings; // Those in the value, as rp_string.
    rp_status status;
} loader;

static int compare_names(const void *a, const void *b) {
    uint64_t left = ((const rp_named *)a)->name.hash, right = ((const rp_named *)b)->name.hash;
    return (left > right) - (left < right);
}

// Names the rows so that no path can be taken for one. Without `strings` they have no bodies, and
// serve for removal.
static rp_status make_pins(rp_world *world, const char *path, uint64_t id, const rp_string *strings,
                           pins *made) {
    if (!made->count)
        return RP_OK;
    if (!(made->rows = rp_allocate(rp_memory_of(world), made->count * sizeof(rp_named))))
        return rp_out_of_memory(world);
    for (size_t i = 0; i < made->count; i++) {
        char name[sizeof(rp_asset_path) + 48];
        snprintf(name, sizeof name, "/%s/%016llx/%zu", path, (unsigned long long)id, i);
        made->rows[i].name.hash = rp_asset_key(name);
        rp_status status = strings ? rp_world_intern(world, name, &made->rows[i].name) : RP_OK;
        if (status)
            return status;
        made->rows[i].body.hash = strings ? strings[i].hash : 0;
    }
    qsort(made->rows, made->count, sizeof(rp_named), compare_names);
    return RP_OK;
}

static void unpin(rp_world *world, const pins *pinned) {
    for (size_t i = pinned->count; i-- > 0;)
        rp_named_put(world, RP_DATA_ASSETS, (rp_named){.name = pinned->rows[i].name});
}

static rp_status swap(rp_world *world, rp_named entry, const pins *added, const pins *removed) {
    rp_status status = RP_OK;
    for (size_t i = 0; !status && i < added->count; i++)
        status = rp_named_put(world, RP_DATA_ASSETS, added->rows[i]);
    if (!status)
        status = rp_named_put(world, RP_DATA_ASSETS, entry);
    unpin(world, status ? added : removed);
    return status;
}

// Makes the loader's blob the data of its path. An empty one removes that.
static rp_status commit(const loader *load) {
    rp_world *world = load->world;
    rp_data_header old_head;
    rp_data old = rp_data_locate(world, load->path, &old_head);
    rp_named entry;
    rp_status status = rp_world_intern(world, load->path, &entry.name);
    if (!status)
        status = rp_intern_bytes(world, load->blob.size ? load->blob.bytes : "", load->blob.size,
                                 &entry.body);
    if (status || entry.body.hash == old.id)
        return status;
    // The old count may have come from a file.
    uint64_t most = rp_named_count(world, RP_DATA_ASSETS);
    pins removed = {.count = (size_t)(old_head.string_count < most ? old_head.string_count : most)};
    pins added = {.count = load->strings.size / sizeof(rp_string)};
    status = make_pins(world, load->path, old.id, NULL, &removed);
    if (!status)
        status = make_pins(world, load->path, entry.body.hash,
                           (const rp_string *)(const void *)load->strings.bytes, &added);
    if (!status)
        status = swap(world, entry, &added, &removed);
    rp_release(rp_memory_of(world), removed.rows, removed.count * sizeof(rp_named));
    rp_release(rp_memory_of(world), added.rows, added.count * sizeof(rp_named));
    return status;
}

// Gives the blob a zero header and content, and returns the content, or null.
static char *start_blob(loader *load, size_t size_bytes) {
    size_t total = sizeof(rp_data_header) + size_bytes;
    if (!rp_buffer_push(rp_memory_of(load->world), &load->blob, total))
        return NULL;
    memset(load->blob.bytes, 0, total);
    return load->blob.bytes + sizeof(rp_data_header);
}

// The type may be no part of the game, which then does not know these texts.
static void intern_default(void *context, const rp_shape *leaf, char *value) {
    loader *load = context;
    rp_string text = {.hash = 0};
    if (!load->status)
        load->status = rp_world_intern(load->world, leaf->field->meta.text, &text);
    memcpy(value, &text, sizeof text);
}

static void collect_string(void *context, const rp_shape *leaf, char *value) {
    loader *load = context;
    rp_string text;
    (void)leaf;
    memcpy(&text, value, sizeof text);
    if (text.hash && !load->status &&
        !rp_buffer_append(rp_memory_of(load->world), &load->strings, &text, sizeof text))
        load->status = rp_out_of_memory(load->world);
}

static rp_status fill_value(loader *load, rp_value_reader *reader, const rp_shape *shape) {
    char *value = start_blob(load, shape->size);
    if (!value)
        return rp_out_of_memory(load->world);
    rp_shape_visit(shape, value, RP_HOLDS_STRING, intern_default, load);
    rp_value_read(reader, reader->document->root, shape->type, value);
    rp_shape_visit(shape, value, RP_HOLDS_STRING, collect_string, load);
    rp_data_header head = {rp_data_layout(shape->type), load->strings.size / sizeof(rp_string)};
    memcpy(load->blob.bytes, &head, sizeof head);
    return load->status ? load->status : reader->status;
}

// The check comes first, so that a refused file leaves no strings in the world.
static rp_status read_json(loader *load, const rp_shape *shape, const rp_buffer *file) {
    rp_json_document document;
    rp_value_reader reader = {.document = &document,
                              .world = load->world,
                              .subject = {"struct", shape->type->name},
                              .source = "a data asset"};
    rp_status status = RP_OK;
    rp_json_parse(&document, rp_memory_of(load->world), file->bytes, file->size, load->path);
    if (document.root)
        rp_value_read(&reader, document.root, shape->type, NULL);
    if (document.root && document.status == RP_OK)
        status = fill_value(load, &reader, shape);
    if (document.status != RP_OK) {
        const char *report = rp_json_report(&document);
        status = rp_world_fail(load->world, document.status, "%s", report);
    }
    rp_json_release(&document);
    return status;
}

static rp_status read_typed(loader *load, const rp_type *type, const rp_buffer *file) {
    const rp_allocator *memory = rp_memory_of(load->world);
    // A resource is what may be of any size.
    const rp_component holder = {.name = type->name, .type = type, .storage = RP_STORAGE_RESOURCE};
    rp_arena arena = {0};
    rp_shape shape;
    rp_error error;
    rp_status status = rp_shape_build(memory, &arena, &holder, &shape, &error);
    if (type->kind != RP_KIND_STRUCT || (shape.holds & (RP_HOLDS_ACTOR | RP_HOLDS_NATIVE)))
        status = rp_world_fail(load->world, RP_WRONG_TYPE,
                               "%s: cannot be loaded as %s; data is a struct with no actors and no "
                               "native fields",
                               load->path, type->name);
    else if (status)
        rp_world_fail(load->world, status, "%s: %s", load->path, error.message);
    else
        status = read_json(load, &shape, file);
    rp_arena_release(memory, &arena);
    return status;
}

static rp_status read_raw(loader *load, const rp_buffer *file) {
    char *content = start_blob(load, file->size);
    if (!content)
        return rp_out_of_memory(load->world);
    memcpy(content, file->bytes, file->size);
    return RP_OK;
}

// A null type means raw bytes.
static rp_status load_data(rp_world *world, const rp_type *type, const char *path) {
    rp_asset_path room;
    loader load = {.world = world, .path = rp_asset_path_spell(&room, path)};
    rp_buffer file = {0};
    rp_status status = rp_check_changeable(world, "load a data asset");
    if (!status && !*load.path)
        status = rp_world_fail(world, RP_INVALID_ARGUMENT, "a data asset needs a path");
    if (status || (status = rp_asset_read_now(world, load.path, &file)))
        return status;
    status = type ? read_typed(&load, type, &file) : read_raw(&load, &file);
    rp_buffer_release(&world->options.assets->options.allocator, &file);
    if (!status)
        status = commit(&load);
    rp_buffer_release(rp_memory_of(world), &load.blob);
    rp_buffer_release(rp_memory_of(world), &load.strings);
    return status;
}

rp_status rp_data_value_load(rp_world *world, const rp_type *type, const char *path) {
    if (rp_is_barred(world, "load a data asset"))
        return RP_NOT_ALLOWED;
    return type ? load_data(world, type, path)
                : rp_world_fail(world, RP_INVALID_ARGUMENT, "a data asset's type cannot be null");
}

rp_status rp_data_load_bytes(rp_world *world, const char *path) {
    return load_data(world, NULL, path);
}

rp_status rp_data_read_file(rp_world *world, const char *path, void **bytes, size_t *size_bytes) {
    rp_asset_path room;
    rp_buffer file = {0};
    *bytes = NULL;
    *size_bytes = 0;
    rp_status status = rp_check_changeable(world, "load a data asset");
    if (status || (status = rp_asset_read_now(world, rp_asset_path_spell(&room, path), &file)))
        return status;
    if ((*bytes = rp_allocate(rp_memory_of(world), file.size + 1)))
        memcpy(*bytes, file.bytes, *size_bytes = file.size);
    rp_buffer_release(&world->options.assets->options.allocator, &file);
    return *bytes ? RP_OK : rp_out_of_memory(world);
}

rp_status rp_data_parse(rp_world *world, const char *path, const char *noun,
                        rp_status (*read)(void *context, rp_scene_value root), void *context) {
    void *bytes;
    size_t size_bytes;
    rp_status status = rp_data_read_file(world, path, &bytes, &size_bytes);
    if (status)
        return status;
    rp_json_document document;
    rp_id_search actors = {.world = world};
    rp_value_reader reader = {.document = &document,
                              .world = world,
                              .subject = {noun, NULL},
                              .source = "a data asset",
                              .find_actor = rp_id_search_find,
                              .suggest = rp_id_search_suggest,
                              .context = &actors};
    if (rp_json_parse(&document, rp_memory_of(world), bytes, size_bytes, path) == RP_OK)
        status = read(context, (rp_scene_value){.reader_ = &reader, .json_ = document.root});
    if (document.status != RP_OK && status != RP_OUT_OF_MEMORY) {
        const char *report = rp_json_report(&document);
        status = rp_world_fail(world, status ? status : document.status, "%s", report);
    }
    rp_json_release(&document);
    rp_release(rp_memory_of(world), bytes, size_bytes + 1);
    return status;
}

rp_status rp_data_store(rp_world *world, const char *path, const void *bytes, size_t size_bytes) {
    rp_asset_path room;
    loader load = {.world = world, .path = rp_asset_path_spell(&room, path)};
    rp_status status = rp_check_changeable(world, "load a data asset");
    if (!status && (!*load.path || !bytes || rp_asset_path_parse(&(rp_asset_path){0}, load.path)))
        return rp_world_fail(world, RP_INVALID_ARGUMENT,
                             "a data asset needs bytes, and a path inside the project");
    if (!status)
        status = read_raw(&load, &(rp_buffer){(char *)bytes, size_bytes, size_bytes});
    if (!status)
        status = commit(&load);
    rp_buffer_release(rp_memory_of(world), &load.blob);
    return status;
}

rp_status rp_data_unload(rp_world *world, const char *path) {
    rp_asset_path room;
    loader load = {.world = world, .path = rp_asset_path_spell(&room, path)};
    rp_status status = rp_check_changeable(world, "unload a data asset");
    if (!status && !rp_data_find(world, path).bytes)
        status = rp_world_fail(world, RP_NOT_PRESENT, "the world has no data \"%s\"", load.path);
    return status ? status : commit(&load);
}

rp_status rp_data_refresh(rp_world *world) {
    rp_status status = rp_check_changeable(world, "load a data asset");
    if (status || !world->game->rules.load_data)
        return status;
    uint32_t errors = world->error_count;
    rp_world *outer = rp_calling_world;
    rp_calling_world = world;
    status = world->game->rules.load_data(world);
    rp_calling_world = outer;
    if (status && errors == world->error_count)
        rp_world_fail(world, status, "the game's load_data failed: %s", rp_status_text(status));
    return status;
}
