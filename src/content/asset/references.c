// Loading the data assets that fields refer to. The paths are gathered first, since loading changes
// the world's strings.
#include <reprise/asset.h>
#include <reprise/prefab.h>

#include "world/calls.h"
#include "world/names.h"

#include <stdio.h>

typedef struct reference {
    rp_status (*load)(rp_world *world, const char *path);
    const char *path, *owner;
} reference;

typedef struct search {
    rp_world *world;
    const rp_world *holder; // The world or the document that is being searched.
    const char *definition; // The document's name, or null.
    const rp_component_info *info;
    rp_actor actor;
    rp_arena texts;
    rp_map seen;
    rp_buffer references;
    bool failed;
} search;

static const char *keep(search *self, const char *text) {
    char *copy = rp_arena_allocate(rp_memory_of(self->world), &self->texts, strlen(text) + 1);
    self->failed |= !copy;
    return copy ? memcpy(copy, text, strlen(text) + 1) : "";
}

static void meet(void *context, const rp_shape *leaf, char *value) {
    search *self = context;
    const rp_allocator *memory = rp_memory_of(self->world);
    rp_string path;
    memcpy(&path, value, sizeof path);
    if (!leaf->field->meta.load || !path.hash || rp_map_find(&self->seen, path.hash))
        return;
    char owner[512];
    bool on_actor = !rp_actor_is_null(self->actor);
    snprintf(owner, sizeof owner, "%.100s.%.100s%s%s%s%.128s", self->info->descriptor->name,
             leaf->field->name, on_actor ? " of " : "",
             on_actor ? rp_describe_actor(self->holder, self->actor).text : "",
             self->definition ? " in " : "", self->definition ? self->definition : "");
    reference found = {leaf->field->meta.load, keep(self, rp_string_text(self->holder, path)),
                       keep(self, owner)};
    self->failed |= !rp_map_insert(memory, &self->seen, path.hash) ||
                    !rp_buffer_append(memory, &self->references, &found, sizeof found);
}

static bool refers_to_data(const rp_shape *shape) {
    bool found = shape->field && shape->field->meta.load;
    for (uint32_t i = 0; (shape->holds & RP_HOLDS_STRING) && i < shape->child_count && !found; i++)
        found = refers_to_data(&shape->children[i]);
    return found;
}

static void search_value(search *self, rp_actor actor, const char *value) {
    self->actor = actor;
    rp_shape_visit(&self->info->shape, (char *)value, RP_HOLDS_STRING, meet, self);
}

// Returns whether the game has any such field.
static bool search_world(search *self, const rp_world *holder) {
    bool any = false;
    self->holder = holder;
    for (uint32_t id = 0; id < holder->game->component_count; id++) {
        const rp_component_info *info = self->info = &holder->game->components[id];
        if (info->storage > RP_STORAGE_RESOURCE || !refers_to_data(&info->shape))
            continue;
        any = true;
        if (info->storage == RP_STORAGE_RESOURCE)
            search_value(self, RP_NULL_ACTOR, rp_store_value(&holder->store, id, 0));
        for (uint32_t tile = 0; rp_is_on_actors(info->storage) && tile < holder->state.tile_count;
             tile++)
            RP_EACH_BIT (lane, rp_store_mask(&holder->store, id, tile))
                search_value(self, rp_actor_in(holder, tile * 64 + lane),
                             rp_store_value(&holder->store, id, tile * 64 + lane));
    }
    return any;
}

static void search_defaults(search *self) {
    const rp_game *game = self->world->game;
    for (uint32_t id = 0; id < game->component_count; id++) {
        self->info = &game->components[id];
        if (rp_is_on_actors(self->info->storage))
            search_value(self, RP_NULL_ACTOR, self->info->defaults);
    }
    for (const rp_actor_info *type = game->actor_types; type->descriptor; type++) {
        for (uint32_t i = 0; i < type->part_count; i++) {
            self->info = &game->components[type->parts[i].id];
            search_value(self, RP_NULL_ACTOR, type->parts[i].defaults);
        }
    }
}

// Goes on from `digest`, and is never zero.
static uint64_t digest_table(const rp_world *world, rp_engine_column table, uint64_t digest) {
    for (uint32_t row = 0; row < rp_named_count(world, table); row++) {
        rp_named entry = rp_named_at(world, table, row);
        const uint64_t words[] = {digest, table, entry.name.hash, entry.body.hash};
        digest = rp_text_hash((const char *)words, sizeof words);
    }
    return digest ? digest : 1;
}

static rp_status gather(search *self, bool with_definitions) {
    rp_world *world = self->world;
    if (!search_world(self, world) || !with_definitions)
        return self->failed ? rp_out_of_memory(world) : RP_OK;
    search_defaults(self);
    for (size_t i = 0; (self->definition = rp_definition_at(world, i)); i++) {
        self->definition = keep(self, self->definition);
        rp_world *document = self->failed ? NULL : rp_document_of(world, self->definition);
        if (!document)
            return self->failed ? rp_out_of_memory(world) : RP_BAD_INPUT;
        search_world(self, document);
        rp_world_destroy(document);
    }
    return self->failed ? rp_out_of_memory(world) : RP_OK;
}

rp_status rp_data_load_referenced(rp_world *world, bool again) {
    search self = {.world = world};
    rp_status status = rp_check_changeable(world, "load a data asset");
    if (status)
        return status;
    // Reading every definition is most of the cost, so that waits until they or the data change.
    // A `load` may define more, which this call does not search.
    uint64_t searched = digest_table(world, RP_DEFINITIONS, 0);
    status = gather(&self, again || world->searched_tables !=
                                        digest_table(world, RP_DATA_ASSETS, searched));
    const reference *references = (const void *)self.references.bytes;
    for (size_t i = 0; !status && i < self.references.size / sizeof *references; i++) {
        const reference *each = &references[i];
        if ((again || !rp_data_find(world, each->path).bytes) &&
            (status = each->load(world, each->path)))
            rp_world_fail(world, status, "%s (needed by %s)", rp_world_error(world), each->owner);
    }
    if (!status)
        world->searched_tables = digest_table(world, RP_DATA_ASSETS, searched);
    rp_arena_release(rp_memory_of(world), &self.texts);
    rp_map_release(rp_memory_of(world), &self.seen);
    rp_buffer_release(rp_memory_of(world), &self.references);
    return status;
}
