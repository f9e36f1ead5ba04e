// The journal holds each block as it was before its first write. While it is open, inline access is
// shut, so that the library sees every such write coming.
#include "world/journal.h"

#include "store/block_key.h"
#include "world/lifecycle.h"
#include "world/plan.h"

// The block's bytes follow, padded to 8.
typedef struct entry {
    uint32_t column, tile;
    uint64_t mask;
    bool native; // The undo has run `deinit` on the block.
} entry;

static size_t entry_bytes(const rp_world *world, uint32_t column) {
    return sizeof(entry) + rp_round_up(rp_block_bytes(&world->store.columns[column]), 8);
}

void rp_journal_begin(rp_world *world) {
    rp_journal *journal = &world->journal;
    journal->open = true;
    journal->failed = false;
    journal->queue_bytes = world->queue.size;
    journal->cue_bytes = world->cues.size;
    journal->note_bytes = world->notes.size;
    journal->jump_bytes = world->trail.notes.size;
    journal->tile_count = world->state.tile_count;
    journal->spawn_serial = world->state.spawn_serial;
    rp_update_open_slots(world);
    rp_expire_access(world);
}

bool rp_journal_block(rp_world *world, uint32_t column, uint32_t tile) {
    rp_journal *journal = &world->journal;
    const rp_allocator *memory = rp_memory_of(world);
    rp_map_entry *seen = rp_map_insert(memory, &journal->seen, rp_block_key(column, tile));
    if (seen && seen->number)
        return true;
    entry *saved =
        seen ? rp_buffer_push(memory, &journal->entries, entry_bytes(world, column)) : NULL;
    if (!saved) {
        journal->failed = true;
        return false;
    }
    const rp__page *page = rp_store_page(&world->store, column, tile);
    size_t size = rp_block_bytes(&world->store.columns[column]);
    seen->number = 1;
    *saved = (entry){column, tile, page->masks[tile & 63], false};
    if (size)
        memcpy(saved + 1, page->blocks[tile & 63], size);
    return true;
}

static entry *entry_at(const rp_world *world, size_t offset) {
    const rp_buffer *entries = &world->journal.entries;
    return offset < entries->size ? (entry *)(void *)(entries->bytes + offset) : NULL;
}

static void for_each_entry(rp_world *world, void (*visit)(rp_world *world, entry *saved)) {
    entry *saved;
    for (size_t offset = 0; (saved = entry_at(world, offset));
         offset += entry_bytes(world, saved->column))
        visit(world, saved);
}

// Empties the map from the block's place to the next gap. So a probe that this cuts short is one
// for a key that has gone too.
static void forget(rp_world *world, entry *saved) {
    rp_map *seen = &world->journal.seen;
    size_t at =
        (size_t)(rp_map_probe(seen, rp_block_key(saved->column, saved->tile)) - seen->entries);
    for (; seen->entries[at].key; at = (at + 1) & (seen->capacity - 1)) {
        seen->entries[at] = (rp_map_entry){0};
        seen->count--;
    }
}

void rp_journal_keep(rp_world *world) {
    rp_journal *journal = &world->journal;
    journal->open = false;
    // Clearing costs the map's capacity, which one large command must not make all later ones pay.
    // It is left for the keys that got no entry for lack of memory.
    for_each_entry(world, forget);
    rp_map_clear(&journal->seen);
    journal->entries.size = 0;
    rp_update_open_slots(world);
}

// Native data was built for the values that are about to go, so it is rebuilt as after a restore.
static void release_natives(rp_world *world, entry *saved) {
    const rp_game *game = world->game;
    if (saved->column >= game->component_count || !game->components[saved->column].has_native)
        return;
    const rp_component_info *info = &game->components[saved->column];
    saved->native = memcmp(saved + 1, rp_store_value(&world->store, info->id, saved->tile * 64),
                           (size_t)info->size * 64) != 0;
    if (!saved->native)
        return;
    rp_call_block(world, info, saved->tile, RP_CALL_DEINIT);
    for (size_t lane = 0; lane < 64; lane++)
        rp_shape_clear_native(&info->shape, (char *)(saved + 1) + lane * info->size);
}

static void copy_back(rp_world *world, entry *saved) {
    rp__page *page = rp_store_page(&world->store, saved->column, saved->tile);
    size_t size = rp_block_bytes(&world->store.columns[saved->column]);
    page->masks[saved->tile & 63] = saved->mask;
    page->touched[saved->tile & 63] = true;
    if (size)
        memcpy(page->blocks[saved->tile & 63], saved + 1, size);
}

static void review(rp_world *world, entry *saved) {
    rp_review_page(world, (rp_page *)rp_store_page(&world->store, saved->column, saved->tile),
                   rp_bit(saved->tile));
}

static void resume_natives(rp_world *world, entry *saved) {
    if (saved->native)
        rp_call_block(world, &world->game->components[saved->column], saved->tile, RP_CALL_RESUME);
}

void rp_journal_undo(rp_world *world) {
    rp_journal *journal = &world->journal;
    journal->open = false;
    rp_seal seal = rp_seal_world(world);
    for_each_entry(world, release_natives);
    for_each_entry(world, copy_back);
    world->state.tile_count = journal->tile_count;
    world->state.spawn_serial = journal->spawn_serial;
    world->queue.size = journal->queue_bytes;
    world->pose_epoch++;
    rp_plan_invalidate(world);
    rp_expire_access(world);
    for_each_entry(world, review);
    for_each_entry(world, resume_natives);
    world->cues.size = journal->cue_bytes;
    world->notes.size = journal->note_bytes;
    world->trail.notes.size = journal->jump_bytes;
    rp_unseal_world(world, seal);
    rp_journal_keep(world);
}
