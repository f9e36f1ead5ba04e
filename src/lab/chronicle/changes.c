// Which code last changed each field.
#include "lab/chronicle/chronicle.h"

#include "content/value.h"
#include "store/block_key.h"
#include "world/fields.h"

#include <stdio.h>

typedef struct shadow {
    uint64_t mask;
    uint32_t stamps[64]; // Whose value each lane had.
    uint32_t births[64]; // The occasion on which it came.
    char *values;
    char *earlier;       // Each leaf before its last change. A string is a pointer to its text.
    uint32_t *occasions; // For the first byte of each leaf.
} shadow;

// Null if memory ran out.
static shadow *shadow_of(rp_chronicle *chronicle, uint32_t column, uint32_t tile) {
    const rp_world *world = chronicle->world;
    rp_map_entry *entry =
        rp_map_insert(rp_memory_of(world), &chronicle->shadows, rp_block_key(column, tile));
    chronicle->observer.incomplete |= !entry;
    if (!entry || entry->pointer)
        return entry ? (shadow *)entry->pointer : NULL;
    size_t bytes = column < world->engine_columns
                       ? rp_round_up(rp_block_bytes(&world->store.columns[column]), 8)
                       : 0;
    shadow *made = rp_chronicle_keep(chronicle, sizeof *made + bytes * (2 + sizeof(uint32_t)));
    if (made) {
        made->values = (char *)(made + 1);
        made->earlier = made->values + bytes;
        made->occasions = (uint32_t *)(void *)(made->earlier + bytes);
    }
    return (shadow *)(entry->pointer = made);
}

static uint32_t occasion_of(rp_chronicle *chronicle, uint32_t origin) {
    rp_occasion now = {chronicle->world->state.tick.number, origin};
    if (!chronicle->occasion) {
        if (rp_buffer_append(rp_memory_of(chronicle->world), &chronicle->occasions, &now,
                             sizeof now))
            chronicle->occasion = (uint32_t)(chronicle->occasions.size / sizeof now);
        else
            chronicle->observer.incomplete = true;
    }
    return chronicle->occasion;
}

typedef struct comparison {
    rp_chronicle *chronicle;
    uint32_t origin;
    bool baseline;
    shadow *past;
    const char *block;
} comparison;

static bool is_text(const rp_type *type) {
    return type->kind == RP_KIND_STRING || type->kind == RP_KIND_ASSET;
}

static void compare_leaf(const comparison *self, size_t at, size_t size, bool text) {
    shadow *past = self->past;
    if (!memcmp(past->values + at, self->block + at, size))
        return;
    memcpy(past->earlier + at, past->values + at, size);
    past->occasions[at] = occasion_of(self->chronicle, self->origin);
    if (text) {
        rp_string old;
        memcpy(&old, past->values + at, sizeof old);
        const char *kept =
            rp_chronicle_keep_text(self->chronicle, rp_string_text(self->chronicle->world, old));
        memcpy(past->earlier + at, (const void *)&kept, sizeof kept);
    }
}

static size_t counter_bytes(const rp_type *type) {
    return type->kind == RP_KIND_LIST ? sizeof(uint32_t) : type->kind == RP_KIND_OPTIONAL;
}

// An element that comes into use is compared with zeros, and not with what lay there before.
static void compare_value(const comparison *self, const rp_shape *shape, size_t at) {
    char *past = self->past->values + at;
    if (shape->type->kind == RP_KIND_NATIVE || !memcmp(past, self->block + at, shape->size))
        return;
    if (!shape->child_count)
        compare_leaf(self, at, shape->size, is_text(shape->type));
    for (uint32_t i = 0; !shape->type->element && i < shape->child_count; i++)
        compare_value(self, &shape->children[i], at + shape->children[i].offset);
    if (!shape->type->element)
        return;
    compare_leaf(self, at, counter_bytes(shape->type), false);
    uint32_t had = rp_shape_count(shape, past), count = rp_shape_count(shape, self->block + at);
    for (uint32_t i = 0; i < count; i++) {
        size_t offset = rp_element_offset(shape->type, i);
        if (i >= had) {
            memset(past + offset, 0, shape->children->size);
            memset(self->past->occasions + at + offset, 0,
                   shape->children->size * sizeof(uint32_t));
        }
        compare_value(self, shape->children, at + offset);
    }
}

static uint32_t stamp_in(const rp_world *world, const rp_component_info *info, uint32_t slot) {
    return info->storage == RP_STORAGE_RESOURCE
               ? 1
               : world->store.head.stamps[slot] & RP__GENERATION_MASK;
}

static void compare_block(const comparison *self, const rp_component_info *info, uint32_t tile) {
    const rp_world *world = self->chronicle->world;
    shadow *past = self->past;
    bool always_there = info->storage >= RP_STORAGE_MANDATORY;
    uint64_t lanes = info->storage == RP_STORAGE_RESOURCE ? 1
                     : always_there                       ? rp_engine_mask(world, RP_STAMPS, tile)
                                    : rp_store_mask(&world->store, info->id, tile);
    RP_EACH_BIT (lane, lanes) {
        size_t at = (size_t)lane * info->size;
        uint32_t stamp = stamp_in(world, info, tile * 64 + lane);
        bool is_new = !(past->mask & rp_bit(lane)) || past->stamps[lane] != stamp;
        if (is_new) {
            past->stamps[lane] = stamp;
            past->births[lane] =
                self->baseline || always_there ? 0 : occasion_of(self->chronicle, self->origin);
            memset(past->occasions + at, 0, info->size * sizeof(uint32_t));
            memcpy(past->values + at, info->defaults, info->size);
        }
        if (info->size && !self->baseline && (!is_new || always_there))
            compare_value(self, &info->shape, at);
        if (info->size)
            memcpy(past->values + at, self->block + at, info->size);
    }
    past->mask = lanes;
}

static void compare_actors(const comparison *self, uint32_t tile) {
    rp_chronicle *chronicle = self->chronicle;
    const rp_world *world = chronicle->world;
    shadow *past = self->past;
    uint64_t lanes = rp_engine_mask(world, RP_STAMPS, tile);
    RP_EACH_BIT (lane, lanes | past->mask) {
        uint32_t slot = tile * 64 + lane;
        uint32_t stamp =
            lanes & rp_bit(lane) ? world->store.head.stamps[slot] & RP__GENERATION_MASK : 0;
        if (past->stamps[lane] && past->stamps[lane] != stamp)
            rp_chronicle_part(chronicle, (rp_actor){slot, past->stamps[lane] | world->state.tag},
                              self->origin);
        if (stamp && (past->stamps[lane] != stamp || self->origin == RP_RESTORED))
            rp_chronicle_meet(chronicle, rp_actor_in(world, slot), self->origin);
        past->stamps[lane] = stamp;
    }
    past->mask = lanes;
}

void rp_chronicle_compare(rp_chronicle *chronicle, uint32_t origin, bool baseline) {
    const rp_world *world = chronicle->world;
    chronicle->occasion = 0;
    for (size_t position = 0; position < rp_store_page_count(&world->store); position++) {
        rp_page *page = rp_store_page_at(&world->store, position);
        const rp_component_info *info =
            page->column < world->engine_columns ? &world->game->components[page->column] : NULL;
        if (info ? info->storage > RP_STORAGE_RESOURCE
                 : page->column != rp_column_of(world, RP_STAMPS))
            continue;
        rp_page_absorb(page);
        uint64_t tiles = baseline
                             ? UINT64_MAX
                             : page->unchronicled | (origin == RP_RESTORED ? page->restored : 0);
        page->unchronicled = 0;
        RP_EACH_BIT (i, tiles & page->open.ready) {
            uint32_t tile = page->index * 64 + i;
            comparison self = {chronicle, origin, baseline,
                               shadow_of(chronicle, page->column, tile), page->open.blocks[i]};
            if (self.past && info)
                compare_block(&self, info, tile);
            else if (self.past)
                compare_actors(&self, tile);
        }
    }
}

// The leaf that begins at `offset`, or the list or optional whose counter does.
static const rp_shape *shape_at(const rp_shape *shape, size_t offset) {
    while (shape->child_count && !(shape->type->element && offset < shape->children->offset)) {
        const rp_shape *child = shape->children;
        while (!shape->type->element && offset - child->offset >= child->size)
            child++;
        offset = (offset - child->offset) % child->size;
        shape = child;
    }
    return shape;
}

static const rp_type *leaf_at(const rp_shape *shape, size_t offset) {
    const rp_type *type = shape_at(shape, offset)->type;
    return !type->element ? type : type->kind == RP_KIND_LIST ? RP_TYPE(uint32_t) : RP_TYPE(bool);
}

// A dead actor keeps its id here, and a string that the world has since reclaimed its text.
static bool spell(rp_chronicle *chronicle, const rp_type *type, const char *value, bool earlier,
                  char *text, size_t capacity) {
    rp_json_writer json = {.allocator = rp_memory_of(chronicle->world)};
    const char *kept = NULL;
    if (type->kind == RP_KIND_ACTOR)
        kept = rp_chronicle_id(chronicle, *(const rp_actor *)(const void *)value);
    else if (earlier && is_text(type))
        memcpy((void *)&kept, value, sizeof kept);
    if (kept && (*kept || is_text(type)))
        rp_json_put_string(&json, kept);
    else
        rp_value_write(&(rp_value_writer){&json, chronicle->world, .everything = true}, type, value,
                       NULL);
    snprintf(text, capacity, "%.*s", (int)json.text.size, json.text.size ? json.text.bytes : "");
    rp_buffer_release(json.allocator, &json.text);
    return json.status == RP_OK;
}

static rp_status find_change(rp_chronicle *chronicle, const rp_component_info *info, uint32_t slot,
                             const rp_accessor *field, rp_change *change) {
    rp_world *world = chronicle->world;
    const rp_map_entry *entry = rp_map_find(&chronicle->shadows, rp_block_key(info->id, slot >> 6));
    const shadow *past = entry ? entry->pointer : NULL;
    size_t whole = (size_t)(slot & 63) * info->size, leaf = field->offset;
    uint32_t latest = 0, birth = 0;
    if (past && (past->mask & rp_bit(slot)) &&
        past->stamps[slot & 63] == stamp_in(world, info, slot)) {
        birth = past->births[slot & 63];
        for (size_t i = field->offset; i < field->offset + field->type->size; i++) {
            if (past->occasions[whole + i] <= latest ||
                (chronicle->inspected && !(shape_at(&info->shape, i)->uses & RP_IN_INSPECTOR)))
                continue;
            leaf = i;
            latest = past->occasions[whole + i];
        }
    }
    if (!latest && !birth)
        return rp_world_fail(world, RP_NO_VALUE, "%s%s%s has not changed since the chronicle began",
                             info->descriptor->name, *field->path ? "." : "", field->path);
    const rp_occasion *occasion = (const rp_occasion *)(const void *)chronicle->occasions.bytes +
                                  (latest ? latest : birth) - 1;
    const rp_type *type = latest ? leaf_at(&info->shape, leaf) : field->type;
    change->tick = occasion->tick;
    snprintf(change->source, sizeof change->source, "%s",
             rp_chronicle_source(chronicle, occasion->origin));
    if (!latest) {
        snprintf(change->field, sizeof change->field, "%s", field->path);
        snprintf(change->values[1], sizeof change->values[1], "%s",
                 rp_chronicle_json(chronicle, type, past->values + whole + leaf));
        return RP_OK;
    }
    rp_append_path(&info->shape, leaf, NULL, change->field, sizeof change->field);
    bool spelt = spell(chronicle, type, past->earlier + whole + leaf, true, change->values[0],
                       sizeof change->values[0]) &&
                 spell(chronicle, type, past->values + whole + leaf, false, change->values[1],
                       sizeof change->values[1]);
    return spelt ? RP_OK : rp_out_of_memory(world);
}

rp_status rp_find_change(rp_world *world, rp_actor actor, const char *component, const char *path,
                         rp_change *change) {
    *change = (rp_change){0};
    rp_status status = rp_check_idle(world, "read a chronicle");
    rp_chronicle *chronicle = status ? NULL : rp_chronicle_of(world);
    if (!chronicle)
        return status ? status : rp_world_fail(world, RP_NOT_ALLOWED, "the world has no chronicle");
    const rp_component_info *info =
        rp_game_component_info(world->game, rp_game_find_component(world->game, component));
    if (!info || info->storage > RP_STORAGE_RESOURCE)
        return rp_unknown_component(world, component);
    bool on_actor = info->storage != RP_STORAGE_RESOURCE;
    if (on_actor && !rp_find_instance(world, actor, info->descriptor))
        return rp_refuse(world, rp_alive(world, actor) ? RP_NOT_PRESENT : RP_NOT_IN_WORLD,
                         "ask about", actor, info->id);
    rp_accessor field = {.type = info->descriptor->type};
    rp_error error;
    if (path && *path && rp_shape_bind(&info->shape, component, path, &field, &error))
        return rp_world_fail(world, error.status, "%s", error.message);
    return find_change(chronicle, info, on_actor ? actor.index : 0, &field, change);
}
