// Finding what has changed, and writing it as an update. Only blocks that were written are read.
#include "net/replica/ledger.h"

#include "world/names.h"

// A key is a channel, a lane and a subject, which is zero for membership or a field plus one.
typedef struct entry {
    uint64_t key;
    uint64_t update; // The first that had this change.
} entry;

enum { LANE_SHIFT = 8, CHANNEL_SHIFT = 40 };

typedef struct merger {
    rp_writer out;
    const entry *old;
    size_t old_count, next;
    uint64_t base, update;
} merger;

static void append(merger *merge, entry added) {
    char *room = rp_write_room(&merge->out, sizeof added);
    if (room)
        memcpy(room, &added, sizeof added);
}

static void keep_up_to(merger *merge, uint64_t key) {
    for (; merge->next < merge->old_count && merge->old[merge->next].key <= key; merge->next++)
        if (merge->old[merge->next].key != key && merge->old[merge->next].update > merge->base)
            append(merge, merge->old[merge->next]);
}

static void note(merger *merge, uint64_t key) {
    keep_up_to(merge, key);
    append(merge, (entry){key, merge->update});
}

static void note_tile(merger *merge, const rp_ledger *ledger, const rp_world *world, uint32_t index,
                      uint32_t tile) {
    const rp_channel *channel = &ledger->channels.at[index];
    rp_side before = {world, true, ledger->image, ledger->tag}, now = rp_present_side(world);
    uint64_t had = rp_channel_lanes(&before, channel, tile),
             has = rp_channel_lanes(&now, channel, tile), fields[64];
    uint64_t patched = rp_channel_compare(&before, &now, channel, tile, had & has, fields);
    RP_EACH_BIT (lane, patched | (had ^ has)) {
        uint64_t key = (uint64_t)index << CHANNEL_SHIFT | (tile * UINT64_C(64) + lane)
                                                              << LANE_SHIFT;
        if (patched & rp_bit(lane))
            RP_EACH_BIT (field, fields[lane])
                note(merge, key + field + 1);
        else
            note(merge, key);
    }
}

static bool take_in_changes(rp_ledger *ledger, rp_world *world, uint64_t base) {
    merger merge = {.out = {rp_memory_of(world), &ledger->spare, false},
                    .old = (const void *)ledger->entries.bytes,
                    .old_count = ledger->entries.size / sizeof(entry),
                    .base = base,
                    .update = ledger->number + 1};
    ledger->spare.size = 0;
    for (uint32_t index = 0; index < ledger->channels.count; index++)
        for (uint32_t page = 0; page < world->store.page_capacity; page++)
            RP_EACH_BIT (
                i, rp_channel_changes(world, ledger->image, &ledger->channels.at[index], page))
                note_tile(&merge, ledger, world, index, page * 64 + i);
    keep_up_to(&merge, UINT64_MAX);
    rp_image *image = merge.out.failed ? NULL : rp_store_freeze(&world->store, 1);
    rp_expire_access(world);
    if (!image)
        return false;
    if (ledger->image)
        rp_image_release(ledger->image);
    ledger->image = image;
    ledger->tag = world->state.tag;
    rp_buffer entries = ledger->spare;
    ledger->spare = ledger->entries;
    ledger->entries = entries;
    return true;
}

// The seed stays behind, since it would tell a player every random number to come.
static void write_whole_world(rp_packer *packer) {
    const rp_world *world = packer->world;
    const rp_state *state = &world->state;
    uint32_t hidden_scenes = rp_named_count(world, RP_HIDDEN_SCENES);
    const uint64_t numbers[] = {state->tick.number,
                                state->tick.fixed_step,
                                (uint64_t)state->tick.time,
                                (uint64_t)state->tick.duration,
                                state->tick.paused,
                                state->hidden_layers,
                                state->main_scene_hidden,
                                state->tile_count,
                                hidden_scenes};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        rp_write_number(&packer->out, numbers[i]);
    for (uint32_t row = 0; row < hidden_scenes; row++) {
        uint64_t name = rp_named_at(world, RP_HIDDEN_SCENES, row).name.hash;
        rp_pack_mention(packer, name);
        rp_write_word(&packer->out, name);
    }
}

static uint64_t unusual_fields(const rp_side *now, const rp_channel *channel, uint32_t lane) {
    uint64_t fields = 0;
    for (uint32_t i = 0; i < channel->field_count; i++) {
        const rp_channel_field *field = &channel->fields[i];
        if (!rp_replica_equal(field->shape, rp_side_field(now, field, lane), now->tag,
                              field->defaults, now->tag))
            fields |= rp_bit(i);
    }
    return fields;
}

static void write_lane(rp_packer *packer, const rp_channel *channel, uint32_t lane, uint32_t gap,
                       bool whole, uint64_t fields) {
    rp_side now = rp_present_side(packer->world);
    bool present = rp_channel_lanes(&now, channel, lane >> 6) & rp_bit(lane);
    rp_lane_change change = !present ? RP_LANE_REMOVED : whole ? RP_LANE_GIVEN : RP_LANE_PATCHED;
    rp_write_number(&packer->out, (uint64_t)gap * RP_LANE_CHANGE_COUNT + change + 1);
    if (!present || !channel->field_count)
        return;
    fields = whole ? unusual_fields(&now, channel, lane) : fields;
    rp_write_number(&packer->out, fields);
    RP_EACH_BIT (i, fields)
        rp_replica_write(packer, channel->fields[i].shape,
                         rp_side_field(&now, &channel->fields[i], lane));
}

// Writes the channel of entry `at`, and returns the first entry of the next.
static size_t write_channel(rp_packer *packer, const rp_ledger *ledger, size_t at) {
    const entry *entries = (const void *)ledger->entries.bytes;
    size_t count = ledger->entries.size / sizeof *entries;
    uint64_t index = entries[at].key >> CHANNEL_SHIFT;
    const rp_channel *channel = &ledger->channels.at[index];
    rp_write_number(&packer->out, index + 1);
    for (uint32_t next = 0; at < count && entries[at].key >> CHANNEL_SHIFT == index;) {
        uint64_t place = entries[at].key >> LANE_SHIFT, fields = 0;
        bool whole = !(uint8_t)entries[at].key;
        for (at += whole; at < count && entries[at].key >> LANE_SHIFT == place; at++)
            fields |= rp_bit((uint8_t)entries[at].key - 1u);
        uint32_t lane = (uint32_t)place;
        // The mirror empties the tiles that a restore has taken away.
        if (channel->kind < RP_CHANNEL_SWARM && lane >> 6 >= packer->world->state.tile_count)
            continue;
        write_lane(packer, channel, lane, lane - next, whole, fields);
        next = lane + 1;
    }
    rp_write_number(&packer->out, 0);
    return at;
}

bool rp_ledger_write(rp_ledger *ledger, rp_world *world, uint64_t base, rp_buffer *out) {
    if (!take_in_changes(ledger, world, base))
        return false;
    rp_packer packer;
    out->size = 0;
    rp_packer_begin(&packer, world, out);
    rp_write_number(&packer.out, base);
    write_whole_world(&packer);
    for (size_t at = 0; at < ledger->entries.size / sizeof(entry);)
        at = write_channel(&packer, ledger, at);
    rp_write_number(&packer.out, 0);
    bool written = rp_packer_end(&packer);
    ledger->number += written;
    return written;
}

void rp_ledger_release(rp_ledger *ledger, const rp_allocator *memory) {
    if (ledger->image)
        rp_image_release(ledger->image);
    rp_buffer_release(memory, &ledger->entries);
    rp_buffer_release(memory, &ledger->spare);
    rp_arena_release(memory, &ledger->channels.arena);
}
