// Copying the model into the world, and keeping up the world's caches. It gets all its memory
// first, since a world with half of an update could have links that lead nowhere.
#include "net/replica/mirror.h"

#include "world/hierarchy.h"
#include "world/journal.h"
#include "world/names.h"
#include "world/scenes.h"
#include "world/slots.h"
#include "world/spatial/spatial.h"
#include "world/swarm/swarms.h"
#include "world/text.h"

uint64_t rp_mirror_suspects(rp_mirror *mirror, const rp_channel *channel, uint32_t page) {
    // Without an image, what the model has always had may be missing from the world too.
    return rp_channel_changes(mirror->world, mirror->world_image, channel, page) |
           rp_channel_changes(mirror->model, mirror->world_image ? mirror->model_image : NULL,
                              channel, page);
}

typedef struct string_import {
    rp_string_walk walk;
    rp_world *to;
} string_import;

static void import_string(rp_string_walk *walk, uint64_t hash) {
    rp_world *to = ((string_import *)walk)->to;
    size_t length;
    rp_string string;
    rp_string_bytes(to, hash, &length);
    if (length)
        return;
    const char *bytes = rp_string_bytes(walk->world, hash, &length);
    walk->failed = rp_intern_bytes(to, bytes, length, &string) != RP_OK;
}

static void import_field_string(void *walk, const rp_shape *leaf, char *value) {
    if (!((rp_string_walk *)walk)->failed)
        import_string(walk, rp_get_bits(value, leaf->size));
}

static bool prepare_tile(rp_mirror *mirror, const rp_channel *channel, uint32_t tile) {
    rp_world *world = mirror->world;
    rp_side model = rp_present_side(mirror->model);
    uint64_t lanes = rp_channel_lanes(&model, channel, tile);
    if (!lanes || channel->kind == RP_CHANNEL_STAMP)
        return true;
    if (channel->kind == RP_CHANNEL_OWNER) {
        const rp_map_entry *owner = rp_map_find(&world->game->types_by_name_hash,
                                                rp_side_mask(&model, channel->column, tile));
        return rp_prepare_tile(world, &world->game->actor_types[owner->number], tile);
    }
    string_import import = {{.world = mirror->model}, world};
    for (uint32_t i = 0; i < channel->field_count; i++) {
        const rp_channel_field *field = &channel->fields[i];
        RP_EACH_BIT (lane, field->shape->holds & RP_HOLDS_STRING ? lanes : 0)
            rp_shape_visit(field->shape, (char *)rp_side_field(&model, field, tile * 64 + lane),
                           RP_HOLDS_STRING, import_field_string, &import);
    }
    return !import.walk.failed && rp_channel_prepare(world, channel, tile);
}

static bool prepare_hidden_scenes(rp_world *world, rp_world *model) {
    string_import import = {{.world = model}, world};
    for (uint32_t row = 0; row < rp_named_count(model, RP_HIDDEN_SCENES); row++) {
        import_string(&import.walk, rp_named_at(model, RP_HIDDEN_SCENES, row).name.hash);
        if (import.walk.failed || !rp_store_grow_detached(&world->store, row / 64 + 1) ||
            !rp_store_prepare(&world->store, rp_column_of(world, RP_HIDDEN_SCENES), row / 64))
            return false;
    }
    return true;
}

bool rp_mirror_prepare(rp_mirror *mirror) {
    size_t notices = 0;
    for (uint32_t index = 0; index < mirror->channels.count; index++) {
        const rp_channel *channel = &mirror->channels.at[index];
        bool notices_changes = channel->info && channel->info->descriptor->on_changed;
        for (uint32_t page = 0; page < rp_mirror_page_count(mirror); page++) {
            RP_EACH_BIT (i, rp_mirror_suspects(mirror, channel, page)) {
                if (!prepare_tile(mirror, channel, page * 64 + i))
                    return false;
                notices += notices_changes ? 64 : 0;
            }
        }
    }
    mirror->notices.size = 0;
    return prepare_hidden_scenes(mirror->world, mirror->model) &&
           rp_buffer_reserve(rp_memory_of(mirror->world), &mirror->notices,
                             notices * sizeof(rp_notice));
}

static void set_row(rp_world *world, const rp_component_info *info, uint32_t row, bool lives) {
    rp_store_assign(&world->store, info->id, row, lives);
    for (uint32_t i = 0; i < info->swarm->field_count; i++) {
        const rp_swarm_field *field = &info->swarm->fields[i];
        uint32_t column = rp_swarm_field_column(world, info->id, i);
        rp_store_assign(&world->store, column, row, lives);
        if (lives)
            rp_copy_value(rp_store_value(&world->store, column, row),
                          info->defaults + field->offset, field->shape.size);
    }
}

// What does not travel starts as it would for a new instance.
static void set_presence(rp_world *world, const rp_channel *channel, uint32_t lane, bool present) {
    const rp_component_info *info = channel->info;
    if (channel->kind == RP_CHANNEL_SWARM) {
        set_row(world, info, lane, present);
    } else if (channel->kind == RP_CHANNEL_COMPONENT && present) {
        rp_copy_value(
            rp_store_value(&world->store, info->id, lane),
            rp_game_defaults(world->game, rp_type_in(world, lane)->descriptor, info->descriptor),
            info->size);
        rp_attach(world, info, lane);
    } else if (channel->kind == RP_CHANNEL_COMPONENT) {
        rp_detach(world, info->id, lane);
    } else {
        rp_store_assign(&world->store, channel->column, lane, present);
    }
}

static void copy_fields(rp_mirror *mirror, const rp_channel *channel, uint32_t lane,
                        uint64_t fields) {
    rp_side model = rp_present_side(mirror->model);
    RP_EACH_BIT (i, fields) {
        const rp_channel_field *field = &channel->fields[i];
        const char *from = rp_side_field(&model, field, lane);
        if (channel->kind == RP_CHANNEL_STAMP)
            rp_set_stamp(mirror->world, lane, (uint32_t)rp_get_bits(from, sizeof(uint32_t)));
        else
            rp_replica_copy(
                field->shape,
                rp_store_write(&mirror->world->store, field->column, lane) + field->offset, from);
    }
}

static void review(rp_world *world, const rp_channel *channel, uint32_t tile) {
    const rp_page *page = (const rp_page *)rp_store_page(&world->store, channel->column, tile);
    if (channel->kind == RP_CHANNEL_SWITCH)
        rp_tile_set_add(&world->toggled, tile);
    else if (channel->kind <= RP_CHANNEL_ENGINE || channel->kind == RP_CHANNEL_SWARM)
        rp_review_page(world, page, rp_bit(tile));
}

static void copy_tile(rp_mirror *mirror, const rp_channel *channel, uint32_t tile, bool noticing) {
    rp_world *world = mirror->world;
    rp_side ours = rp_present_side(world), model = rp_present_side(mirror->model);
    if (channel->kind == RP_CHANNEL_OWNER) {
        uint64_t owner = rp_side_mask(&model, channel->column, tile);
        if (owner != rp_side_mask(&ours, channel->column, tile)) {
            rp_set_owner(world, tile, owner);
            rp_review_tile(world, tile);
        }
        return;
    }
    uint64_t had = rp_channel_lanes(&ours, channel, tile),
             has = rp_channel_lanes(&model, channel, tile), fields[64];
    RP_EACH_BIT (lane, had ^ has)
        set_presence(world, channel, tile * 64 + lane, has & rp_bit(lane));
    RP_EACH_BIT (lane, channel->field_count ? has & ~had : 0)
        copy_fields(mirror, channel, tile * 64 + lane, UINT64_MAX >> (64 - channel->field_count));
    uint64_t patched = rp_channel_compare(&ours, &model, channel, tile, had & has, fields);
    noticing &= channel->kind == RP_CHANNEL_COMPONENT && channel->info->descriptor->on_changed;
    RP_EACH_BIT (lane, patched) {
        rp_notice notice = {channel, tile * 64 + lane, fields[lane]};
        copy_fields(mirror, channel, notice.slot, notice.fields);
        if (noticing)
            rp_buffer_append(rp_memory_of(world), &mirror->notices, &notice, sizeof notice);
    }
    if (patched || had != has)
        review(world, channel, tile);
}

static void copy_whole_world(rp_world *world, const rp_world *model) {
    uint64_t seed = world->state.tick.seed;
    world->state.tick = model->state.tick;
    world->state.tick.seed = seed;
    world->state.time_owed = 0;
    world->state.paused_ticks = 0;
    world->state.tile_count = model->state.tile_count;
    RP_EACH_BIT (layer, world->state.hidden_layers ^ model->state.hidden_layers)
        rp_present_layer(world, layer, rp_layer_presented(model, layer));
    rp_present_scene(world, (rp_string){.hash = 0}, !model->state.main_scene_hidden);
    for (uint32_t row = rp_named_count(world, RP_HIDDEN_SCENES); row--;) {
        rp_string name = rp_named_at(world, RP_HIDDEN_SCENES, row).name;
        rp_present_scene(world, name, !rp_scene_is_hidden(model, name));
    }
    for (uint32_t row = 0; row < rp_named_count(model, RP_HIDDEN_SCENES); row++)
        rp_present_scene(world, rp_named_at(model, RP_HIDDEN_SCENES, row).name, false);
}

// Activity follows from the engine's columns, once all of them are in place.
static void refresh_activity(rp_mirror *mirror) {
    rp_world *world = mirror->world;
    for (uint32_t page = 0; page < rp_page_count(world); page++) {
        uint64_t tiles = 0;
        for (const rp_channel *channel = mirror->channels.at; !channel->info; channel++)
            tiles |= rp_channel_changes(world, mirror->world_image, channel, page);
        RP_EACH_BIT (i, tiles) {
            RP_EACH_BIT (lane, rp_engine_mask(world, RP_STAMPS, page * 64 + i)) {
                rp_refresh_activity(world, (page * 64 + i) * 64 + lane);
                rp_refresh_dormancy(world, (page * 64 + i) * 64 + lane);
            }
        }
    }
}

void rp_mirror_copy(rp_mirror *mirror, bool noticing) {
    rp_world *world = mirror->world;
    for (uint32_t index = 0; index < mirror->channels.count; index++) {
        const rp_channel *channel = &mirror->channels.at[index];
        for (uint32_t page = 0; page < rp_mirror_page_count(mirror); page++)
            RP_EACH_BIT (i, rp_mirror_suspects(mirror, channel, page))
                copy_tile(mirror, channel, page * 64 + i, noticing);
    }
    copy_whole_world(world, mirror->model);
    refresh_activity(mirror);
    world->pose_epoch++;
    rp_spatial_note(world);
    rp_expire_access(world);
}
