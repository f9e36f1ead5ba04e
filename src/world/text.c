// A default text belongs to the game, and any other to the world's table.
#include "world/text.h"

#include "world/calls.h"
#include "world/commands.h"
#include "world/job/crew.h"
#include "world/load.h"

#include <stdio.h>

// While threads run, new texts are put aside under a lock, and the others are read without one.
static const rp_text *find_aside(const rp_world *world, uint64_t hash) {
    rp_crew_lock(world);
    const rp_map_entry *entry = rp_map_find(&world->strings.aside, hash);
    const rp_text *text = entry ? entry->pointer : NULL;
    rp_crew_unlock(world);
    return text;
}

static bool add(rp_world *world, uint64_t hash, const char *bytes, size_t length) {
    if (!world->threaded)
        return rp_strings_add(rp_memory_of(world), &world->strings, hash, bytes, length);
    rp_crew_lock(world);
    bool added = rp_map_find(&world->strings.aside, hash) ||
                 rp_strings_add_aside(rp_memory_of(world), &world->strings, hash, bytes, length);
    rp_crew_unlock(world);
    return added;
}

static const char *find_bytes(const rp_world *world, uint64_t hash, size_t *length) {
    const rp_text *text = rp_strings_find(&world->strings, hash);
    const rp_map_entry *fixed = text ? NULL : rp_map_find(&world->game->default_texts, hash);
    if (!text && !fixed && hash && world->threaded)
        text = find_aside(world, hash);
    if (length)
        *length = text ? text->length : fixed ? strlen(fixed->pointer) : 0;
    return text ? text->bytes : fixed ? fixed->pointer : NULL;
}

const char *rp_string_bytes(const rp_world *world, uint64_t hash, size_t *length) {
    const char *bytes = find_bytes(world, hash, length);
    return bytes ? bytes : "";
}

const char *rp_string_text(const rp_world *world, rp_string string) {
    return rp_string_bytes(world, string.hash, NULL);
}

rp_status rp_intern_bytes(rp_world *world, const char *bytes, size_t length, rp_string *string) {
    uint64_t hash = rp_text_hash(bytes, length);
    size_t known_length;
    const char *known = hash ? find_bytes(world, hash, &known_length) : NULL;
    string->hash = 0;
    if (known && (known_length != length || memcmp(known, bytes, length) != 0)) {
        char reason[320];
        snprintf(reason, sizeof reason, ": the strings \"%.128s\" and \"%.*s\" have the same hash",
                 known, length < 128 ? (int)length : 128, bytes);
        rp_raise(world, world->in_jobs ? RP_NULL_ACTOR : rp_hooked_actor(world), reason);
        return RP_FAULT;
    }
    if (hash && !known && !add(world, hash, bytes, length))
        return rp_out_of_memory(world);
    string->hash = hash;
    return RP_OK;
}

rp_status rp_world_intern(rp_world *world, const char *text, rp_string *string) {
    return rp_intern_bytes(world, text ? text : "", text ? strlen(text) : 0, string);
}

rp_string rp_string_intern(rp_world *world, const char *text) {
    rp_string string;
    if (rp_world_intern(world, text, &string) == RP_OUT_OF_MEMORY)
        rp_fall_short(world);
    return string;
}

bool rp_column_holds_strings(const rp_world *world, uint32_t column) {
    const rp_layout *layout = world->store.columns[column].layout;
    uint32_t engine = column - world->engine_columns;
    return layout ? layout->shape->holds & RP_HOLDS_STRING
                  : (engine >= RP_SCENE_IDS && engine <= RP_SCENES) ||
                        (engine >= RP_FIRST_TABLE && engine < RP_ENGINE_COLUMN_COUNT);
}

static void meet_leaf(void *context, const rp_shape *leaf, char *value) {
    rp_string_walk *walk = context;
    uint64_t hash;
    (void)leaf;
    memcpy(&hash, value, sizeof hash);
    walk->met++;
    if (hash && !walk->failed)
        walk->meet(walk, hash);
}

void rp_walk_block(rp_string_walk *walk, uint32_t column, const char *block, uint64_t lanes) {
    const rp_column *described = &walk->world->store.columns[column];
    RP_EACH_BIT (lane, described->singleton ? 1 : described->blank ? UINT64_MAX : lanes) {
        char *value = (char *)block + (size_t)lane * described->size;
        if (described->layout)
            rp_shape_visit(described->layout->shape, value, RP_HOLDS_STRING, meet_leaf, walk);
        else
            for (size_t offset = 0; offset < described->size; offset += sizeof(rp_string))
                meet_leaf(walk, NULL, value + offset);
    }
}

void rp_walk_queue(rp_string_walk *walk, const rp_buffer *queue) {
    RP_EACH_COMMAND (command, queue, 0) {
        const rp_shape *shape = rp_command_shape(walk->world->game, command);
        if (shape)
            rp_shape_visit(shape, rp_command_value(command), RP_HOLDS_STRING, meet_leaf, walk);
    }
}

typedef struct collection {
    rp_string_walk walk;
    rp_strings kept;
} collection;

static void keep(rp_string_walk *walk, uint64_t hash) {
    rp_strings *kept = &((collection *)walk)->kept;
    const rp_text *text = rp_strings_find(&walk->world->strings, hash);
    if (text && !rp_strings_find(kept, hash))
        walk->failed =
            !rp_strings_add(rp_memory_of(walk->world), kept, hash, text->bytes, text->length);
}

void rp_collect_strings(rp_world *world) {
    collection found = {.walk = {.world = world, .meet = keep}};
    for (size_t position = 0; position < rp_store_page_count(&world->store); position++) {
        const rp_page *page = rp_store_page_at(&world->store, position);
        RP_EACH_BIT (i, rp_column_holds_strings(world, page->column) ? page->open.ready : 0)
            rp_walk_block(&found.walk, page->column, page->open.blocks[i], page->open.masks[i]);
    }
    rp_walk_queue(&found.walk, &world->queue);
    rp_walk_queue(&found.walk, &world->intake);
    if (found.walk.failed) {
        rp_strings_release(rp_memory_of(world), &found.kept);
        return;
    }
    rp_strings_release(rp_memory_of(world), &world->strings);
    world->strings = found.kept;
    world->string_generation++;
    world->collect_at_bytes =
        2 * found.kept.size_bytes + 2 * found.walk.met + RP_STRING_SLACK_BYTES;
}
