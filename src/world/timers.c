// Delayed messages. Each takes the lowest free row of its type's columns, so a snapshot copies only
// the blocks in which timers came or went, and a restore has no heap to rebuild.
#include "world/messages.h"

// The rows of timers with one recipient, type and key are chained, once something cancels any.
// A chain may hold rows that have since been freed or reused, so each is checked.
typedef struct link {
    uint32_t row;
    uint32_t next; // A position plus one.
} link;

static uint32_t side_column(const rp_world *world, uint32_t id, uint32_t side) {
    return world->side_columns[id] + side;
}

static const rp_envelope *envelope_at(const rp_world *world, uint32_t id, uint32_t row) {
    return (const void *)rp_store_value(&world->store, side_column(world, id, RP_ENVELOPES), row);
}

// A column's blocks are made in order, so the first that is missing is the end.
static bool has_block(const rp_world *world, uint32_t id, uint32_t tile) {
    return tile < world->store.page_capacity * 64 && rp_store_ready(&world->store, id, tile);
}

// The complement of the bound, so that a tile without timers has zero.
static uint64_t soonest(const rp_world *world, uint32_t id, uint32_t tile, bool always) {
    return rp_store_mask(&world->store, side_column(world, id, RP_SOONEST + always), tile);
}

static void set_soonest(rp_world *world, uint32_t id, uint32_t tile, bool always, uint64_t bound) {
    rp__page *page =
        rp_store_page(&world->store, side_column(world, id, RP_SOONEST + always), tile);
    page->masks[tile & 63] = bound;
    page->touched[tile & 63] = true;
}

static uint64_t chain_key(uint32_t id, uint64_t recipient, uint64_t key) {
    uint64_t parts[] = {id, recipient, key};
    return rp_text_hash((const char *)parts, sizeof parts);
}

static bool chain(rp_world *world, uint32_t id, uint32_t row) {
    rp_timers *timers = &world->timers;
    const rp_envelope *envelope = envelope_at(world, id, row);
    rp_map_entry *head = rp_map_insert(rp_memory_of(world), &timers->chains,
                                       chain_key(id, envelope->recipient, envelope->key));
    link *added = head ? rp_buffer_push(rp_memory_of(world), &timers->links, sizeof *added) : NULL;
    if (!added)
        return false;
    *added = (link){row, (uint32_t)head->number};
    head->number = timers->links.size / sizeof *added;
    return true;
}

// Chains that are mostly stale are given up, for the next cancel to build afresh.
static void keep_chained(rp_world *world, uint32_t id, uint32_t row) {
    rp_timers *timers = &world->timers;
    timers->chained = timers->chained &&
                      timers->links.size / sizeof(link) < 2 * world->state.timer_count + 1024 &&
                      chain(world, id, row);
}

void rp_review_timers(rp_world *world, uint32_t id, const rp_page *page, uint64_t tiles) {
    if (page->column != side_column(world, id, RP_ENVELOPES))
        return;
    RP_EACH_BIT (i, tiles) {
        uint32_t tile = page->index * 64 + i;
        if (tile < world->open_rows[id])
            world->open_rows[id] = tile;
        RP_EACH_BIT (lane, world->timers.chained ? page->open.masks[i] : 0)
            keep_chained(world, id, tile * 64 + lane);
    }
}

static bool chain_all(rp_world *world) {
    const rp_id_list *types = &world->game->messages;
    rp_map_clear(&world->timers.chains);
    world->timers.links.size = 0;
    for (uint32_t i = 0; i < types->count; i++)
        for (uint32_t tile = 0; has_block(world, types->ids[i], tile); tile++)
            RP_EACH_BIT (lane, rp_store_mask(&world->store, types->ids[i], tile))
                if (!chain(world, types->ids[i], tile * 64 + lane))
                    return false;
    return true;
}

// The type's own block comes last, since it stands for the others.
bool rp_prepare_timers(rp_world *world, uint32_t id, uint32_t tile) {
    bool made = rp_store_grow_detached(&world->store, tile + 1);
    for (uint32_t side = 0; made && side < RP_TIMER_COLUMN_COUNT; side++)
        made = rp_store_prepare(&world->store, side_column(world, id, side), tile);
    return made && rp_store_prepare(&world->store, id, tile);
}

static uint64_t recipient_of(const rp_command *command) {
    return command->argument & RP_PUBLISHED ? 0 : rp_actor_key(command->actor);
}

char *rp_place_timer(rp_world *world, uint32_t id, uint32_t row, rp_envelope envelope) {
    rp_store *store = &world->store;
    uint32_t envelopes = side_column(world, id, RP_ENVELOPES);
    bool always = envelope.due & 1;
    rp_store_set(store, id, row);
    rp_store_set(store, envelopes, row);
    *(rp_envelope *)(void *)rp_store_value(store, envelopes, row) = envelope;
    if (~(envelope.due / 2) > soonest(world, id, row >> 6, always))
        set_soonest(world, id, row >> 6, always, ~(envelope.due / 2));
    world->state.timer_count++;
    keep_chained(world, id, row);
    return rp_store_value(store, id, row);
}

bool rp_set_timer(rp_world *world, const rp_command *command) {
    uint32_t id = command->id, *tile = &world->open_rows[id];
    while (has_block(world, id, *tile) && rp_store_mask(&world->store, id, *tile) == UINT64_MAX)
        ++*tile;
    if (*tile == RP_MAX_ACTORS / 64 || !rp_prepare_timers(world, id, *tile))
        return false;
    uint32_t row = *tile * 64 + rp_lowest_bit(~rp_store_mask(&world->store, id, *tile));
    bool always = command->argument & RP_COUNTS_ALWAYS;
    rp_postmark postmark = rp_postmark_of(command);
    rp_envelope envelope = {recipient_of(command), postmark.key, postmark.due * 2 + always,
                            world->state.timer_serial++};
    rp_copy_value(rp_place_timer(world, id, row, envelope), rp_command_value(command),
                  command->value_bytes);
    return true;
}

rp_envelope rp_take_timer(rp_world *world, uint32_t id, uint32_t row) {
    rp_store_clear(&world->store, id, row);
    rp_store_clear(&world->store, side_column(world, id, RP_ENVELOPES), row);
    if (row >> 6 < world->open_rows[id])
        world->open_rows[id] = row >> 6;
    world->state.timer_count--;
    return *envelope_at(world, id, row);
}

static void cancel_if_meant(rp_world *world, const rp_command *command, uint32_t row) {
    const rp_envelope *envelope = envelope_at(world, command->id, row);
    if (rp_store_has(&world->store, command->id, row) &&
        envelope->recipient == recipient_of(command) &&
        envelope->key == rp_postmark_of(command).key)
        rp_take_timer(world, command->id, row);
}

void rp_cancel_timers(rp_world *world, const rp_command *command) {
    rp_timers *timers = &world->timers;
    uint32_t id = command->id;
    if (!timers->chained && !(timers->chained = chain_all(world))) {
        for (uint32_t row = 0; has_block(world, id, row >> 6); row++)
            cancel_if_meant(world, command, row);
        return;
    }
    rp_map_entry *head = rp_map_find(
        &timers->chains, chain_key(id, recipient_of(command), rp_postmark_of(command).key));
    while (head && head->number) {
        const link *next = (const link *)(void *)timers->links.bytes + head->number - 1;
        head->number = next->next;
        cancel_if_meant(world, command, next->row);
    }
}

static void find_in_tile(rp_world *world, uint32_t id, uint32_t tile, bool always, uint64_t now) {
    uint64_t bound = 0;
    if (!rp_buffer_reserve(rp_memory_of(world), &world->timers.due, 64 * sizeof(rp_due_timer))) {
        rp_fall_short(world);
        return;
    }
    RP_EACH_BIT (lane, rp_store_mask(&world->store, id, tile)) {
        const rp_envelope *envelope = envelope_at(world, id, tile * 64 + lane);
        rp_due_timer due = {envelope->serial, id, tile * 64 + lane};
        if ((envelope->due & 1) != always)
            continue;
        if (envelope->due / 2 <= now)
            rp_buffer_append(rp_memory_of(world), &world->timers.due, &due, sizeof due);
        else if (~(envelope->due / 2) > bound)
            bound = ~(envelope->due / 2);
    }
    set_soonest(world, id, tile, always, bound);
}

static void sift_down(rp_due_timer *heap, size_t count, size_t at) {
    rp_due_timer moved = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].serial > heap[child].serial;
        if (heap[child].serial < moved.serial)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

// A heap sort, since qsort may call malloc.
static void sort_by_serial(rp_due_timer *due, size_t count) {
    size_t sorted = 1;
    while (sorted < count && due[sorted - 1].serial < due[sorted].serial)
        sorted++;
    if (sorted >= count)
        return;
    for (size_t at = count / 2; at-- > 0;)
        sift_down(due, count, at);
    while (--count) {
        rp_due_timer last = due[0];
        due[0] = due[count];
        due[count] = last;
        sift_down(due, count, 0);
    }
}

void rp_find_due_timers(rp_world *world) {
    const rp_id_list *types = &world->game->messages;
    uint64_t number = world->state.tick.number,
             now[] = {number - world->state.paused_ticks, number};
    for (uint32_t i = 0; i < types->count; i++)
        for (uint32_t tile = 0; has_block(world, types->ids[i], tile); tile++)
            for (int always = 0; always < 2; always++)
                if (~soonest(world, types->ids[i], tile, always) <= now[always])
                    find_in_tile(world, types->ids[i], tile, always, now[always]);
    rp_buffer *due = &world->timers.due;
    sort_by_serial((void *)due->bytes, due->size / sizeof(rp_due_timer));
}
