// A row matches when masks say so. Pages and tiles that lack a needed block are skipped unread.
#include "world/query.h"

#include <reprise/declare.h>

#include "base/message.h"
#include "world/hierarchy.h"
#include "world/journal.h"
#include "world/spatial.h"

// The terms of a filter or of a cursor.
typedef struct term_list {
    uint32_t count;
    bool include_inactive;
    const uint8_t *accesses;
    const uint16_t *ids;
} term_list;

// Whether the term narrows the rows to those that have its component.
static bool demands(const rp_world *world, const term_list *list, uint32_t i) {
    uint32_t access = list->accesses[i];
    return (access <= RP_ACCESS_WRITE || access == RP_ACCESS_WITH) &&
           !world->store.columns[list->ids[i]].blank;
}

static uint64_t candidate_tiles(const rp_world *world, const term_list *list, uint32_t page) {
    rp__page **const *pages = world->store.tables;
    uint32_t owned = world->state.tile_count - page * 64;
    uint64_t tiles = owned < 64 ? rp_bit(owned) - 1 : UINT64_MAX;
    for (uint32_t i = 0; i < list->count; i++)
        if (demands(world, list, i))
            tiles &= pages[list->ids[i]][page]->ready;
    return tiles;
}

// The masks that decide a page's rows: a row is in all of `with`, and in none of `without`.
typedef struct sieve {
    uint32_t with_count, without_count;
    const uint64_t *with[RP_MAX_SYSTEM_TERMS];
    const uint64_t *without[RP_MAX_SYSTEM_TERMS + 1];
} sieve;

static inline void exclude(sieve *masks, const rp_store *store, uint32_t column, uint32_t page) {
    if (store->columns[column].has_blocks && store->tables[column][page]->ready)
        masks->without[masks->without_count++] = store->tables[column][page]->masks;
}

static inline void gather_masks(const rp_world *world, const term_list *list, uint32_t page,
                                sieve *masks) {
    rp__page **const *pages = world->store.tables;
    masks->with_count = masks->without_count = 0;
    if (!list->include_inactive)
        exclude(masks, &world->store, rp_column_of(world, RP_DORMANT), page);
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->accesses[i] == RP_ACCESS_WITHOUT)
            exclude(masks, &world->store, list->ids[i], page);
        if (!demands(world, list, i))
            continue;
        masks->with[masks->with_count++] = pages[list->ids[i]][page]->masks;
        uint32_t flags = world->flag_columns[list->ids[i]];
        if (flags && !list->include_inactive)
            exclude(masks, &world->store, flags + RP_OFF, page);
    }
    if (!masks->with_count)
        masks->with[masks->with_count++] = pages[rp_column_of(world, RP_STAMPS)][page]->masks;
}

// Sets `lanes[first]` to `lanes[end - 1]`, and returns the lanes that all of them have.
static RP__ALWAYS_INLINE uint64_t sift(const sieve *masks, size_t first, size_t end,
                                       uint64_t *restrict lanes) {
    const uint64_t *a = masks->with[0], *b = masks->with[masks->with_count - 1];
    uint64_t common = UINT64_MAX;
#pragma GCC unroll 4
    for (size_t i = first; i < end; i++)
        common &= lanes[i] = a[i] & b[i];
    for (uint32_t n = 1; n + 1 < masks->with_count; n++)
        for (size_t i = first; i < end; i++)
            common &= lanes[i] &= masks->with[n][i];
    for (uint32_t n = 0; n < masks->without_count; n++)
        for (size_t i = first; i < end; i++)
            common &= lanes[i] &= ~masks->without[n][i];
    return common;
}

RP__WIDE static uint64_t sift_wide(const sieve *masks, size_t first, size_t end,
                                   uint64_t *restrict lanes) {
    return sift(masks, first, end, lanes);
}

#define EIGHT(x) x, x, x, x, x, x, x, x
#define SIXTY_FOUR(x) EIGHT(x), EIGHT(x), EIGHT(x), EIGHT(x), EIGHT(x), EIGHT(x), EIGHT(x), EIGHT(x)

// The page that holds the term's values for `tiles`, which are marked if the term writes.
// Null if memory ran out.
static const rp__page *open_term(rp_world *world, uint32_t id, bool writes, uint32_t index,
                                 uint64_t tiles) {
    static const rp__page blank_transforms = {.blocks = {SIXTY_FOUR((char *)rp_blank_transforms)}};
    rp_store *store = &world->store;
    if (store->columns[id].singleton) {
        index = 0;
        tiles = 1;
    } else if (id == world->game->transform_id) {
        RP_EACH_BIT (i, writes ? tiles & ~store->tables[id][index]->ready : 0)
            if (!rp_store_make_block(store, id, index * 64 + i))
                return NULL;
        if (!store->tables[id][index]->ready)
            return &blank_transforms;
    }
    rp__page *page = store->tables[id][index];
    RP_EACH_BIT (i, writes && world->journal.open ? tiles & page->ready : 0)
        if (!rp_journal_block(world, id, index * 64 + i))
            return NULL;
    if (writes && id == world->game->spatial_id && !world->in_jobs && page->ready)
        rp_spatial_lend(world, page, tiles & page->ready);
    if (writes)
        rp_page_touch_tiles(page, tiles & page->ready);
    return page;
}

uint64_t rp_candidate_tiles(const rp_world *world, const rp_filter *filter, uint32_t page) {
    term_list list = {filter->count, filter->include_inactive, filter->accesses, filter->ids};
    return candidate_tiles(world, &list, page);
}

bool rp_match_page(rp_world *world, const rp_filter *filter, uint32_t page, uint64_t tiles,
                   rp__rows *rows) {
    term_list list = {filter->count, filter->include_inactive, filter->accesses, filter->ids};
    rows->tiles = tiles &= candidate_tiles(world, &list, page);
    if (!tiles)
        return true;
    uint32_t first = rp_lowest_bit(tiles), end = rp_highest_bit(tiles) + 1;
    sieve masks;
    gather_masks(world, &list, page, &masks);
    // The last tile is seldom full, and must not cost a look at each of the others.
    uint64_t full = tiles;
    bool wide = world->store.wide && end - first > 8;
    bool rest_full = (wide ? sift_wide(&masks, first, end - 1, rows->lanes)
                           : sift(&masks, first, end - 1, rows->lanes)) == UINT64_MAX;
    sift(&masks, end - 1, end, rows->lanes);
    for (uint32_t i = rest_full ? end - 1 : first; i < end; i++) {
        tiles &= ~((uint64_t)(rows->lanes[i] == 0) << i);
        full &= ~((uint64_t)(rows->lanes[i] != UINT64_MAX) << i);
    }
    rows->tiles = tiles;
    rows->joined = full & full << 1;
    rows->first_slot = page * 64 * 64;
    rows->stamps = world->store.head.stamps;
    rows->stamp_key = world->store.head.stamp_key;
    rows->wide = world->store.wide;
    for (uint32_t i = 0; tiles && i < filter->count; i++) {
        uint32_t id = filter->ids[i], access = filter->accesses[i];
        if (!rp_access_has_value(access))
            continue;
        if (!(rows->pages[i] = open_term(world, id, rp_access_writes(access), page, tiles)))
            return false;
        if (!world->store.columns[id].singleton)
            rows->joined &= access <= RP_ACCESS_WRITE ? rows->pages[i]->adjacent : 0;
    }
    return true;
}

static bool open_tile(rp__cursor *cursor, uint32_t tile) {
    rp_world *world = cursor->world;
    for (uint32_t i = 0; i < cursor->term_count; i++) {
        if (!rp_access_has_value(cursor->accesses[i]))
            continue;
        if (cursor->pins_transforms && cursor->ids[i] == world->game->transform_id)
            rp_pin_transforms(world, tile);
        const rp_column *column = &world->store.columns[cursor->ids[i]];
        const rp__page *page = open_term(
            world, cursor->ids[i], rp_access_writes(cursor->accesses[i]), tile >> 6, rp_bit(tile));
        if (!page) {
            rp_fall_short(world);
            return false;
        }
        cursor->blocks[i] = page->blocks[column->singleton ? 0 : tile & 63];
        cursor->present[i] = column->blank ? UINT64_MAX : page->masks[tile & 63];
    }
    return true;
}

static __attribute__((noinline)) bool seek_from(rp__cursor *cursor, uint32_t slot) {
    rp_world *world = cursor->world;
    term_list list = {cursor->term_count, cursor->include_inactive, cursor->accesses, cursor->ids};
    uint64_t lanes[64];
    uint32_t start = slot >> 6;
    for (uint32_t page = start >> 6; page < rp_page_count(world); page++) {
        uint64_t ahead = page == start >> 6 ? UINT64_MAX << (start & 63) : UINT64_MAX;
        uint64_t tiles = candidate_tiles(world, &list, page) & ahead;
        sieve masks;
        if (!tiles)
            continue;
        gather_masks(world, &list, page, &masks);
        RP_EACH_BIT (i, tiles) {
            uint32_t tile = page * 64 + i;
            sift(&masks, i, i + 1, lanes);
            cursor->lanes = tile == start ? lanes[i] & UINT64_MAX << (slot & 63) : lanes[i];
            cursor->slot = tile * 64;
            if (cursor->lanes && open_tile(cursor, tile))
                return true;
        }
    }
    return false;
}

bool rp__cursor_seek(rp__cursor *cursor) {
    rp_world *world = cursor->world;
    uint32_t slot = cursor->next_slot;
    if (!world->store.head.version)
        world->store.head.version = ++world->last_version;
    // If nothing has changed, the tile that has run out needs no second look.
    if (cursor->version == world->store.head.version && slot != RP_NO_SLOT)
        slot = (slot + 63) & ~63u;
    cursor->version = world->store.head.version;
    if (slot >> 6 < world->state.tile_count && seek_from(cursor, slot))
        return true;
    cursor->lanes = 0;
    cursor->next_slot = RP_NO_SLOT;
    return false;
}

void rp_cursor_begin(rp_world *world, const rp_filter *filter, rp_query *query) {
    rp__cursor *cursor = &query->cursor_;
    query->actor = RP_NULL_ACTOR;
    cursor->world = world;
    cursor->version = cursor->lanes = cursor->slot = 0;
    cursor->next_slot = filter ? 0 : RP_NO_SLOT;
    cursor->term_count = filter ? filter->count : 0;
    cursor->include_inactive = filter && filter->include_inactive;
    cursor->pins_transforms = true;
    cursor->in_row = cursor->broke = false;
    for (uint32_t i = 0; i < cursor->term_count; i++) {
        const rp_column *column =
            filter->ids[i] == RP_NO_ID ? NULL : &world->store.columns[filter->ids[i]];
        cursor->accesses[i] = filter->accesses[i];
        cursor->ids[i] = filter->ids[i];
        cursor->strides[i] = column && !column->singleton ? column->size : 0;
        cursor->present[i] = 0;
    }
}

rp_status rp_query_filter(const rp_game *game, const rp_term *terms, rp_filter *filter,
                          rp_error *error) {
    rp_status status = rp_filter_build(game, terms, RP_MAX_QUERY_TERMS, filter, error);
    for (uint32_t i = 0; !status && i < filter->count; i++)
        if (filter->accesses[i] == RP_ACCESS_LOOKUP ||
            filter->accesses[i] > RP_ACCESS_INCLUDE_INACTIVE)
            status = rp_error_set(error, RP_INVALID_ARGUMENT,
                                  "has a lookup, or another term that only a system can have");
    return status;
}

static rp_status build_filter(rp_world *world, const rp_term *terms, rp_filter *filter) {
    rp_error error;
    if (rp_is_barred(world, "run a query"))
        return RP_NOT_ALLOWED;
    rp_status status = rp_query_filter(world->game, terms, filter, &error);
    if (status)
        rp_world_fail(world, status, "a query %s", error.message);
    return status;
}

rp_status rp_query_begin(rp_world *world, const rp_term *terms, rp_query *query) {
    rp_filter filter;
    rp_status status = build_filter(world, terms, &filter);
    for (uint32_t i = 0; !status && world->read_only && i < filter.count; i++)
        if (rp_access_writes(filter.accesses[i]))
            status = rp_check_changeable(world, "write through a query");
    for (uint32_t i = 0; !status && i < filter.count; i++)
        if (filter.ids[i] == world->game->transform_id && rp_access_writes(filter.accesses[i]))
            status = rp_world_fail(world, RP_MANDATORY_COMPONENT,
                                   "a query writes \"transform\", which only its setters and "
                                   "systems can");
    rp_cursor_begin(world, status ? NULL : &filter, query);
    // RP_FOR_EACH has no way to return the status, and must not pass for an empty loop.
    if (status && world->origin)
        rp_fault(world, "%s", rp_world_error(world));
    else if (status)
        rp_world_log(world, RP_LOG_ERROR, "%s", rp_world_error(world));
    return status;
}

size_t rp_query_count(rp_world *world, const rp_term *terms) {
    rp_filter filter;
    if (build_filter(world, terms, &filter))
        return 0;
    term_list all = {filter.count, filter.include_inactive, filter.accesses, filter.ids};
    size_t count = 0;
    for (uint32_t page = 0; page < rp_page_count(world); page++) {
        uint64_t lanes[64];
        sieve masks;
        gather_masks(world, &all, page, &masks);
        sift(&masks, 0, 64, lanes);
        for (uint32_t i = 0; i < 64; i++)
            count += rp_bit_count(lanes[i]);
    }
    return count;
}
