// Handles and ids as text, and finding actors by id.
// A spawn writes its id to a column and nowhere else. Every id is in the index over that column, or
// else in a tile that is marked `unindexed`. Those are scanned, and are taken in only once searches
// have cost about as much as that does.
#include "world/identity.h"

#include "world/calls.h"
#include "world/slots.h"
#include "world/text.h"

#include <inttypes.h>
#include <stdio.h>

enum { SCANS_BEFORE_INDEXING = 8 };

rp_actor_text rp_actor_format(rp_actor actor) {
    rp_actor_text formatted = {"null"};
    if (actor.index & RP_PROVISIONAL_BIT)
        snprintf(formatted.text, sizeof formatted.text, "provisional");
    else if (!rp_actor_is_null(actor))
        snprintf(formatted.text, sizeof formatted.text, "%" PRIu32 "v%" PRIu32, actor.index,
                 actor.stamp & RP__GENERATION_MASK);
    return formatted;
}

// Reads a number in its shortest form, and then the character `end`.
static bool take_number(const char **text, uint64_t limit, char end, uint64_t *number) {
    size_t digits = strspn(*text, "0123456789");
    if (!digits || digits > 12 || (digits > 1 && **text == '0') || (*text)[digits] != end)
        return false;
    for (*number = 0; digits--; ++*text)
        *number = *number * 10 + (uint64_t)(**text - '0');
    ++*text;
    return *number <= limit;
}

rp_status rp_actor_parse(rp_world *world, const char *text, rp_actor *actor) {
    const char *rest = text = text ? text : "";
    uint64_t index, generation;
    *actor = RP_NULL_ACTOR;
    if (!strcmp(text, "null"))
        return RP_OK;
    if (!take_number(&rest, RP_MAX_ACTORS - 1, 'v', &index) ||
        !take_number(&rest, RP__GENERATION_MASK, '\0', &generation) || !generation)
        return rp_world_fail(world, RP_BAD_INPUT,
                             "\"%s\" is not a handle, which looks like 12v1 or null", text);
    *actor = (rp_actor){(uint32_t)index, (uint32_t)generation | world->state.tag};
    return RP_OK;
}

static char *put_number(char *at, uint64_t number) {
    if (number >= 10)
        at = put_number(at, number / 10);
    *at = (char)('0' + number % 10);
    return at + 1;
}

// A search by id formats every actor's, for which snprintf is too slow.
static const char *format_spawn_id(uint64_t id, rp_actor_text *room) {
    memcpy(room->text, "e_cs", sizeof "e_cs");
    uint64_t tick = (id - (UINT64_C(1) << RP_TICK_SHIFT)) >> RP_TICK_SHIFT; // 11 digits at most.
    char *at = put_number(room->text + strlen("e_cs"), tick);
    *at++ = id >> RP_SERIAL_BITS & 1 ? 'c' : 'x';
    *put_number(at, id & RP_MAX_SERIAL) = '\0';
    return room->text;
}

// Zero if the text is not of that form.
static uint64_t parse_spawn_id(const char *text) {
    uint64_t tick, serial;
    if (strncmp(text, "e_cs", 4) != 0)
        return 0;
    text += 4;
    char kind = text[strspn(text, "0123456789")];
    if ((kind != 'x' && kind != 'c') || !take_number(&text, RP_MAX_TICK, kind, &tick) ||
        !take_number(&text, RP_MAX_SERIAL, '\0', &serial))
        return 0;
    return rp_spawn_id(tick, (uint32_t)serial) | (uint64_t)(kind == 'c') << RP_SERIAL_BITS;
}

const char *rp_actor_id(const rp_world *world, rp_actor actor, rp_actor_text *room) {
    if (!rp_alive(world, actor) && !rp_is_reserved(world, actor))
        return "";
    uint64_t spawned = rp_engine_number(world, RP_SPAWN_IDS, actor.index);
    return spawned
               ? format_spawn_id(spawned, room)
               : rp_string_bytes(world, rp_engine_number(world, RP_SCENE_IDS, actor.index), NULL);
}

// The column's page, with its marks taken in. Null if it has no block.
static rp_page *reviewed_page(rp_world *world, rp_engine_column column, uint32_t index) {
    rp_page *page = (rp_page *)world->store.tables[rp_column_of(world, column)][index];
    if (!page->open.ready)
        return NULL;
    rp_page_absorb(page);
    return page;
}

// Finds `id` among the tiles that the index has not taken in.
static uint32_t scan(rp_world *world, rp_engine_column column, uint64_t id) {
    for (uint32_t index = 0; index < rp_page_count(world); index++) {
        const rp_page *page = reviewed_page(world, column, index);
        RP_EACH_BIT (i, page ? page->unindexed : 0) {
            const uint64_t *ids = (const void *)page->open.blocks[i];
            RP_EACH_BIT (lane, page->open.masks[i])
                if (ids[lane] == id)
                    return (index * 64 + i) * 64 + lane;
        }
    }
    return RP_NO_SLOT;
}

static bool index_tile(rp_world *world, rp_map *slots, rp_page *page, uint32_t i) {
    if (!rp_map_reserve(rp_memory_of(world), slots, rp_bit_count(page->open.masks[i])))
        return false;
    const uint64_t *ids = (const void *)page->open.blocks[i];
    RP_EACH_BIT (lane, page->open.masks[i])
        rp_map_insert(rp_memory_of(world), slots, ids[lane])->number =
            (page->index * 64 + i) * 64 + lane;
    page->unindexed &= ~rp_bit(i);
    return true;
}

// Takes in the tiles that have changed. The dead are forgotten only by starting afresh, which
// happens once they are a third of the entries. Returns false if memory ran out.
static bool update_index(rp_world *world, rp_engine_column column, rp_map *slots) {
    bool afresh = slots->count > (size_t)world->state.actor_count * 3 / 2 + 64, whole = true;
    if (afresh)
        rp_map_clear(slots);
    for (uint32_t index = 0; index < rp_page_count(world); index++) {
        rp_page *page = reviewed_page(world, column, index);
        if (page && afresh)
            page->unindexed = page->open.ready;
        RP_EACH_BIT (i, page ? page->unindexed : 0)
            whole = whole && index_tile(world, slots, page, i);
    }
    return whole;
}

static uint32_t find_indexed(const rp_world *world, rp_engine_column column, const rp_map *slots,
                             uint64_t id) {
    const rp_map_entry *entry = rp_map_find(slots, id);
    return entry && rp_engine_number(world, column, (uint32_t)entry->number) == id
               ? (uint32_t)entry->number
               : RP_NO_SLOT;
}

static uint32_t look_up(rp_world *world, rp_engine_column column, rp_id_index *index, uint64_t id) {
    uint32_t slot = find_indexed(world, column, &index->slots, id);
    if (slot != RP_NO_SLOT || index->complete)
        return slot;
    rp_expire_access(world);
    slot = scan(world, column, id);
    if (++index->scans > SCANS_BEFORE_INDEXING) {
        index->scans = 0;
        index->complete = update_index(world, column, &index->slots);
    }
    return slot;
}

static uint32_t find_scene_id(rp_world *world, const char *id) {
    uint64_t hash = rp_text_hash(id, strlen(id));
    bool known =
        rp_strings_find(&world->strings, hash) || rp_map_find(&world->game->default_texts, hash);
    return known ? look_up(world, RP_SCENE_IDS, &world->scene_ids, hash) : RP_NO_SLOT;
}

rp_actor rp_find(rp_world *world, const char *id) {
    if (rp_is_barred(world, "find an actor"))
        return RP_NULL_ACTOR;
    uint32_t slot = id ? find_scene_id(world, id) : RP_NO_SLOT;
    uint64_t spawned = id && slot == RP_NO_SLOT ? parse_spawn_id(id) : 0;
    if (spawned && spawned >> RP_TICK_SHIFT <= world->state.tick.number + 1)
        slot = look_up(world, RP_SPAWN_IDS, &world->spawn_ids, spawned);
    bool found = slot != RP_NO_SLOT && rp_engine_has(world, RP_STAMPS, slot);
    return found ? rp_actor_in(world, slot) : RP_NULL_ACTOR;
}

void rp_set_scene_id(rp_world *world, uint32_t slot, rp_string id) {
    rp_engine_set_number(world, RP_SCENE_IDS, slot, id.hash);
    rp_id_index *index = &world->scene_ids;
    // The index forgets dead actors only when it is rebuilt, so it must not grow without bound.
    rp_map_entry *entry = index->complete && index->slots.count < 2 * world->store.head.slot_count
                              ? rp_map_insert(rp_memory_of(world), &index->slots, id.hash)
                              : NULL;
    if (entry)
        entry->number = slot;
    index->complete = entry != NULL;
    uint64_t until = parse_spawn_id(rp_string_text(world, id)) >> RP_TICK_SHIFT;
    if (until > world->state.borrowed_until) {
        world->state.borrowed_until = until;
        rp_expire_access(world);
    }
}

// Leaves the id in `text_scratch`. It counts as vacant if memory ran out, which leaves that empty.
static bool is_taken(rp_world *world, const char *id, uint64_t copy) {
    rp_buffer *text = &world->text_scratch;
    text->size = 0;
    return rp_buffer_print(rp_memory_of(world), text, "%" PRIu64 "/%s", copy, id) &&
           find_scene_id(world, text->bytes) != RP_NO_SLOT;
}

// Finds a free number that follows a taken one, without trying each of thousands of copies.
static rp_status prefix_id(rp_world *world, rp_string *id) {
    const char *text = rp_string_text(world, *id);
    uint64_t taken = 1, vacant = 2;
    for (; is_taken(world, text, vacant); vacant *= 2)
        taken = vacant;
    while (vacant - taken > 1) {
        uint64_t middle = taken + (vacant - taken) / 2;
        *(is_taken(world, text, middle) ? &taken : &vacant) = middle;
    }
    return is_taken(world, text, vacant) || !world->text_scratch.size
               ? rp_out_of_memory(world)
               : rp_intern_bytes(world, world->text_scratch.bytes, world->text_scratch.size, id);
}

rp_status rp_claim_id(rp_world *world, uint32_t slot, rp_string id) {
    bool taken = look_up(world, RP_SCENE_IDS, &world->scene_ids, id.hash) != RP_NO_SLOT;
    rp_status status = taken ? prefix_id(world, &id) : RP_OK;
    if (status)
        return status;
    if (!rp_store_prepare(&world->store, rp_column_of(world, RP_SCENE_IDS), slot >> 6))
        return rp_out_of_memory(world);
    rp_engine_set_number(world, RP_SPAWN_IDS, slot, 0);
    rp_set_scene_id(world, slot, id);
    return RP_OK;
}

void rp_skip_borrowed_ids(rp_world *world) {
    rp_state *state = &world->state;
    rp_actor_text room;
    while (
        find_scene_id(world, format_spawn_id(rp_spawn_id(state->tick.number,
                                                         state->spawn_serial | world->spawn_kind),
                                             &room)) != RP_NO_SLOT)
        state->spawn_serial++;
}
