// Snapshots, restores and forks. A snapshot is the extra of an image of the store, and holds what
// is not in the store. A restore gets all the memory it needs before it changes anything.
#include "world/snapshot.h"

#include "store/history.h"
#include "world/attendant.h"
#include "world/journal.h"
#include "world/lifecycle.h"
#include "world/messages.h"
#include "world/plan.h"
#include "world/slots.h"
#include "world/subsystems.h"
#include "world/swarm/swarms.h"
#include "world/text.h"
#include "world/trail.h"

struct rp_snapshot {
    rp_image *image;
    rp_game *game;
    rp_allocator allocator;
    rp_state state;
    rp_text_log texts;
    uint64_t string_generation;
    size_t queue_bytes, intake_bytes;
    _Alignas(rp_command) char bytes[]; // The queue, the intake, and `disabled` if anything is.
};

static size_t disabled_bytes(const rp_game *game) {
    return game->component_count + (size_t)game->system_count;
}

rp_snapshot *rp_world_snapshot(rp_world *world) {
    if (rp_check_idle(world, "take a snapshot"))
        return NULL;
    size_t queue_bytes = world->queue.size, command_bytes = queue_bytes + world->intake.size;
    size_t disabled = world->state.disabled_count ? disabled_bytes(world->game) : 0;
    rp_image *image =
        rp_store_freeze(&world->store, sizeof(rp_snapshot) + command_bytes + disabled);
    rp_expire_access(world);
    if (!image) {
        rp_out_of_memory(world);
        return NULL;
    }
    rp_snapshot *snapshot = (rp_snapshot *)(void *)image->extra.bytes;
    *snapshot = (rp_snapshot){image,        world->game,        *rp_memory_of(world),
                              world->state, world->strings.log, world->string_generation,
                              queue_bytes,  world->intake.size};
    if (queue_bytes)
        memcpy(snapshot->bytes, world->queue.bytes, queue_bytes);
    if (world->intake.size)
        memcpy(snapshot->bytes + queue_bytes, world->intake.bytes, world->intake.size);
    memcpy(snapshot->bytes + command_bytes, world->disabled, disabled);
    rp_text_log_retain(snapshot->texts);
    rp_game_retain(world->game);
    return snapshot;
}

size_t rp_weigh_snapshot(rp_world *world, const rp_snapshot *earlier) {
    size_t size_bytes = rp_store_weigh(&world->store, earlier ? earlier->image : NULL);
    rp_expire_access(world);
    return size_bytes + sizeof(rp_snapshot) + world->queue.size + disabled_bytes(world->game);
}

typedef struct likeness {
    rp_encoder encoder;
    uint64_t hash;
} likeness;

static void fold_likeness(rp_encoder *encoder) {
    likeness *self = (likeness *)encoder;
    self->hash = self->hash * 3 + rp_text_hash(encoder->bytes, encoder->size);
    encoder->size = 0;
}

uint64_t rp_snapshot_likeness(const rp_world *world, const rp_snapshot *snapshot, rp_actor actor) {
    const rp_store *store = &world->store;
    const rp_image *image = snapshot->image;
    uint32_t slot = actor.index, tile = slot >> 6, stamps = rp_column_of(world, RP_STAMPS);
    if (tile >= snapshot->state.tile_count)
        return 0;
    bool alive = rp_image_mask(store, image, stamps, tile) & rp_bit(slot);
    if (!alive &&
        !(rp_image_mask(store, image, rp_column_of(world, RP_RESERVED), tile) & rp_bit(slot)))
        return 0;
    const uint32_t *stamp = rp_image_value(store, image, stamps, slot);
    if (!stamp || ((*stamp & RP__GENERATION_MASK) | world->state.tag) != actor.stamp)
        return 0;
    likeness self = {{.flush = fold_likeness, .tag = world->state.tag}, 0};
    rp_encode_number(&self.encoder,
                     rp_image_mask(store, image, rp_column_of(world, RP_OWNERS), tile));
    const uint64_t *id = rp_image_value(store, image, rp_column_of(world, RP_SCENE_IDS), slot);
    rp_encode_number(&self.encoder, id ? *id : 0);
    for (uint32_t column = 0; column < world->game->component_count; column++) {
        const rp_component_info *info = &world->game->components[column];
        bool held = rp_is_on_actors(info->storage) &&
                    (store->columns[column].blank ||
                     rp_image_mask(store, image, column, tile) & rp_bit(slot));
        const char *value = held ? rp_image_value(store, image, column, slot) : NULL;
        if (held)
            rp_encode_number(&self.encoder, column);
        if (value)
            rp_encode_value(&self.encoder, &info->shape, value);
    }
    const rp_buffer queue = {(char *)snapshot->bytes, alive ? 0 : snapshot->queue_bytes, 0};
    RP_EACH_COMMAND (command, &queue, 0)
        rp_encode_command(&self.encoder, world->game, command);
    fold_likeness(&self.encoder);
    return self.hash | 1;
}

void rp_snapshot_release(rp_snapshot *snapshot) {
    if (!snapshot)
        return;
    rp_text_log_release(&snapshot->allocator, snapshot->texts);
    rp_game_destroy(snapshot->game);
    rp_image_release(snapshot->image);
}

typedef struct string_search {
    rp_string_walk walk;
    rp_map missing;
} string_search;

static void note_if_missing(rp_string_walk *walk, uint64_t hash) {
    const rp_world *world = walk->world;
    if (!rp_strings_find(&world->strings, hash) && !rp_map_find(&world->game->default_texts, hash))
        walk->failed = !rp_map_insert(rp_memory_of(world), &((string_search *)walk)->missing, hash);
}

// Brings in the texts that the restored blocks and queue refer to, and that this world has since
// reclaimed or never had.
static bool import_strings(rp_world *world, const rp_snapshot *snapshot) {
    if (!snapshot->texts.newest || (snapshot->image->history == world->store.history &&
                                    snapshot->string_generation == world->string_generation))
        return true;
    string_search search = {.walk = {.world = world, .meet = note_if_missing}};
    for (size_t position = 0; position < rp_store_page_count(&world->store); position++) {
        const rp_page *page = rp_store_page_at(&world->store, position);
        if (!page->target || !rp_column_holds_strings(world, page->column))
            continue;
        RP_EACH_BIT (i, page->restored & page->target->held) {
            rp_block_view block =
                rp_frozen_view(&world->store.columns[page->column], page->target, i);
            rp_walk_block(&search.walk, page->column, block.bytes,
                          rp_block_places(block, page->target->masks[i]));
        }
    }
    size_t command_bytes = snapshot->queue_bytes + snapshot->intake_bytes;
    rp_walk_queue(&search.walk,
                  &(rp_buffer){(char *)snapshot->bytes, command_bytes, command_bytes});
    bool imported = !search.walk.failed && rp_strings_import(rp_memory_of(world), &world->strings,
                                                             snapshot->texts, &search.missing);
    rp_map_release(rp_memory_of(world), &search.missing);
    return imported;
}

// Runs `deinit` or `resume` on the blocks that the restore changes.
static void call_native_hooks(rp_world *world, rp_callback callback) {
    const rp_game *game = world->game;
    rp_tile_set *tiles = &world->toggled;
    for (size_t position = 0; position < rp_store_page_count(&world->store); position++) {
        const rp_page *page = rp_store_page_at(&world->store, position);
        if (page->column < game->component_count && game->components[page->column].has_native)
            RP_EACH_BIT (i, page->restored)
                rp_tile_set_add(tiles, page->index * 64 + i);
    }
    uint16_t ids[RP_MAX_COMPONENTS];
    world->sealed = true;
    RP_EACH_TILE (tile, tiles) {
        uint32_t count = rp_tile_components(world, tile, game->lifecycle_set, ids);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t id = ids[callback == RP_CALL_DEINIT ? count - 1 - i : i];
            const rp_page *page = (const rp_page *)rp_store_page(&world->store, id, tile);
            if (game->components[id].has_native && (page->restored & rp_bit(tile)))
                rp_call_block(world, &game->components[id], tile, callback);
        }
    }
    world->sealed = false;
    rp_tile_set_clear(tiles);
}

static void review_rows(rp_world *world, uint32_t id, const rp_page *page, uint64_t tiles) {
    rp_storage storage = world->game->components[id].storage;
    if (storage == RP_STORAGE_SWARM) {
        rp_swarm_review(world, id, page, tiles);
    } else if (storage == RP_STORAGE_MESSAGE) {
        rp_review_timers(world, id, page, tiles);
    }
}

void rp_review_page(rp_world *world, const rp_page *page, uint64_t tiles) {
    uint32_t engine = page->column - world->engine_columns;
    if (page->column < world->engine_columns || page->column >= world->first_side_column) {
        review_rows(world,
                    page->column < world->engine_columns
                        ? page->column
                        : world->side_owners[page->column - world->first_side_column],
                    page, tiles);
        return;
    }
    world->scene_ids.complete &= engine != RP_SCENE_IDS;
    world->spawn_ids.complete &= engine != RP_SPAWN_IDS;
    RP_EACH_BIT (i, tiles) {
        if (engine <= RP_EXHAUSTED)
            rp_review_tile(world, page->index * 64 + i);
        else if (engine >= RP_ENGINE_COLUMN_COUNT ||
                 (engine == RP_DORMANT && world->game->has_lifecycle))
            rp_tile_set_add(&world->unsettled, page->index * 64 + i);
    }
}

static void restore_state(rp_world *world, const rp_snapshot *snapshot) {
    // While hooks are held back, their tiles leave the unsettled set with their work undone.
    bool held_back = world->state.stopped || world->state.disabled_count;
    if (snapshot->state.disabled_count)
        memcpy(world->disabled, snapshot->bytes + snapshot->queue_bytes + snapshot->intake_bytes,
               disabled_bytes(world->game));
    else if (held_back)
        memset(world->disabled, 0, disabled_bytes(world->game));
    if (!snapshot->state.stopped || snapshot->image->history != world->store.history)
        world->fault_report[0] = '\0';
    world->state = snapshot->state;
    rp_world_set_tag(world, snapshot->state.tag);
    world->queue.size = world->intake.size = world->cues.size = world->results.size = 0;
    rp_buffer_append(rp_memory_of(world), &world->intake, snapshot->bytes + snapshot->queue_bytes,
                     snapshot->intake_bytes);
    rp_buffer_append(rp_memory_of(world), &world->queue, snapshot->bytes, snapshot->queue_bytes);
    rp_plan_invalidate(world);
    world->pose_epoch++;
    for (size_t position = 0; position < rp_store_page_count(&world->store); position++) {
        const rp_page *page = rp_store_page_at(&world->store, position);
        if (page->restored)
            rp_review_page(world, page, page->restored);
    }
    for (uint32_t tile = 0; held_back && tile < world->state.tile_count; tile++)
        rp_tile_set_add(&world->unsettled, tile);
}

static bool make_room(rp_world *world, rp_buffer *buffer, size_t size_bytes) {
    return size_bytes <= buffer->size ||
           rp_buffer_reserve(rp_memory_of(world), buffer, size_bytes - buffer->size);
}

rp_status rp_world_restore(rp_world *world, const rp_snapshot *snapshot) {
    rp_status status = rp_check_changeable(world, "restore a snapshot");
    if (status)
        return status;
    if (!snapshot || snapshot->game != world->game)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "cannot restore: %s",
                             snapshot ? "the snapshot is of another game" : "there is no snapshot");
    if (world->observer)
        world->observer->catch_up(world);
    rp_expire_access(world);
    if (!rp_reserve_tiles(world, snapshot->image->tile_limit) ||
        !make_room(world, &world->queue, snapshot->queue_bytes) ||
        !make_room(world, &world->intake, snapshot->intake_bytes) ||
        !rp_store_plan_restore(&world->store, snapshot->image) || !import_strings(world, snapshot))
        return rp_out_of_memory(world);
    bool hooked = world->game->has_lifecycle && !world->inert;
    if (hooked)
        call_native_hooks(world, RP_CALL_DEINIT);
    rp_store_restore(&world->store, snapshot->image);
    restore_state(world, snapshot);
    rp_trail_forget(world);
    if (world->game->subsystems.count && !world->inert)
        status = rp_reconcile_subsystems(world);
    if (hooked)
        call_native_hooks(world, RP_CALL_RESUME);
    if (world->observer)
        world->observer->restored(world);
    rp_tell_restored(world);
    return status;
}

rp_world *rp_world_fork(rp_world *world) {
    rp_snapshot *snapshot = rp_world_snapshot(world);
    if (!snapshot)
        return NULL;
    rp_error error;
    rp_world *fork = rp_world_create(world->game, &world->options, &error);
    rp_status status = fork ? rp_world_restore(fork, snapshot) : error.status;
    if (status) {
        rp_world_fail(world, status, "%s", fork ? rp_world_error(fork) : error.message);
        rp_world_destroy(fork);
        fork = NULL;
    }
    rp_snapshot_release(snapshot);
    return fork;
}
