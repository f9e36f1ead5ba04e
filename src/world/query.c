// A row matches when masks say so. Pages and tiles that lack a needed block are skipped unread.
#include "world/query.h"

#include <reprise/declare.h>

#include "base/message.h"
#include "world/hierarchy.h"
#include "world/journal.h"
#include "world/spatial/spatial.h"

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

static inline uint64_t owned_tiles(const rp_world *world, uint32_t page) {
    uint32_t owned = world->state.tile_count - page * 64;
    return owned < 64 ? rp_bit(owned) - 1 : UINT64_MAX;
}

// The masks that decide a page's rows: a row is in all of `with`, and in none of `without`. Each
// list ends with null, since a compiler would vectorise a counted loop over its one or two items.
typedef struct sieve {
    const uint64_t *with[RP_MAX_SYSTEM_TERMS + 1];
    const uint64_t *without[RP_MAX_SYSTEM_TERMS + 2];
} sieve;

static inline const uint64_t **exclude(const uint64_t **without, const rp__page *page) {
    *without = page->masks;
    return without + (page->ready != 0);
}

// Returns those of `tiles` that are candidates. If there are none, `masks` is not complete.
static RP__ALWAYS_INLINE uint64_t gather_masks(const rp_world *world, const term_list *list,
                                               uint32_t page, uint64_t tiles, sieve *masks) {
    rp__page **const *pages = world->store.tables;
    const uint64_t **with = masks->with, **without = masks->without;
    tiles &= owned_tiles(world, page);
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t id = list->ids[i];
        if (demands(world, list, i)) {
            if (!(tiles &= pages[id][page]->in_use))
                return 0;
            *with++ = pages[id][page]->masks;
            if (world->flag_columns[id] && !list->include_inactive)
                without = exclude(without, pages[world->flag_columns[id] + RP_OFF][page]);
        } else if (list->accesses[i] == RP_ACCESS_WITHOUT) {
            without = exclude(without, pages[id][page]);
        }
    }
    if (!list->include_inactive)
        without = exclude(without, pages[rp_column_of(world, RP_DORMANT)][page]);
    if (with == masks->with)
        *with++ = pages[rp_column_of(world, RP_STAMPS)][page]->masks;
    *with = *without = NULL;
    return tiles;
}

// The rows of the page's tile number `i`.
static inline uint64_t sift_tile(const sieve *masks, size_t i) {
    uint64_t lanes = masks->with[0][i];
    for (const uint64_t *const *with = masks->with + 1; *with; with++)
        lanes &= (*with)[i];
    for (const uint64_t *const *without = masks->without; *without; without++)
        lanes &= ~(*without)[i];
    return lanes;
}

// Tiles of a page that have no row, and those that lack any.
typedef struct gaps {
    uint64_t empty, not_full;
} gaps;

static RP__ALWAYS_INLINE void note_gaps(gaps *found, uint64_t lanes, size_t i) {
    found->empty |= (uint64_t)(lanes == 0) << i;
    found->not_full |= (uint64_t)(lanes != UINT64_MAX) << i;
}

// Sets all 64 of `lanes`. That count is fixed so that the loops are plain vector code.
static RP__ALWAYS_INLINE gaps sift_page(const sieve *masks, uint64_t *restrict lanes) {
    const uint64_t *a = masks->with[0], *b = masks->with[1] ? masks->with[1] : a;
    uint64_t common = UINT64_MAX;
    for (size_t i = 0; i < 64; i++)
        common &= lanes[i] = a[i] & b[i];
    for (size_t n = 2; masks->with[n - 1] && masks->with[n]; n++)
        for (size_t i = 0; i < 64; i++)
            common &= lanes[i] &= masks->with[n][i];
    for (size_t n = 0; masks->without[n]; n++)
        for (size_t i = 0; i < 64; i++)
            common &= lanes[i] &= ~masks->without[n][i];
    gaps found = {0};
    if (common != UINT64_MAX)
        for (size_t i = 0; i < 64; i++)
            note_gaps(&found, lanes[i], i);
    return found;
}

RP__WIDE static gaps sift_wide(const sieve *masks, uint64_t *restrict lanes) {
    return sift_page(masks, lanes);
}

__attribute__((noinline)) static gaps sift_narrow(const sieve *masks, uint64_t *restrict lanes) {
    return sift_page(masks, lanes);
}

// Sets `lanes` for `tiles` at least.
static inline gaps sift(const rp_world *world, const sieve *masks, uint64_t tiles,
                        uint64_t *restrict lanes) {
    if (tiles && rp_highest_bit(tiles) - rp_lowest_bit(tiles) >= 12)
        return world->store.wide ? sift_wide(masks, lanes) : sift_narrow(masks, lanes);
    gaps found = {0};
    RP_EACH_BIT (i, tiles)
        note_gaps(&found, lanes[i] = sift_tile(masks, i), i);
    return found;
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
    sieve masks;
    return gather_masks(world, &list, page, UINT64_MAX, &masks);
}

bool rp_match_page(rp_world *world, const rp_filter *filter, uint32_t page, uint64_t tiles,
                   rp__rows *rows) {
    term_list list = {filter->count, filter->include_inactive, filter->accesses, filter->ids};
    sieve masks;
    if (!(rows->tiles = tiles = gather_masks(world, &list, page, tiles, &masks)))
        return true;
    gaps found = sift(world, &masks, tiles, rows->lanes);
    uint64_t full = tiles & ~found.not_full;
    rows->tiles = tiles &= ~found.empty;
    rows->joined = full & full << 1;
    rows->first_slot = page * 64 * 64;
    rows->stamps = world->store.head.stamps;
    rows->stamp_key = world->store.head.stamp_key;
    rows->wide = world->store.wide;
    for (uint32_t i = 0; tiles && i < filter->count; i++) {
        uint32_t id = filter->ids[i], access = filter->accesses[i];
        if (!rp_access_has_value(access))
            continue;
        // No journal is open while jobs run, and the spatial index lends them nothing.
        if (demands(world, &list, i)) {
            rp__page *values = world->store.tables[id][page];
            if (access == RP_ACCESS_WRITE)
                rp_page_touch_tiles(values, tiles);
            rows->pages[i] = values;
            rows->joined &= values->adjacent;
            continue;
        }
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
        uint32_t id = cursor->ids[i];
        if (cursor->pins_transforms && id == world->game->transform_id)
            rp_pin_transforms(world, tile);
        const rp_column *column = &world->store.columns[id];
        bool writes = rp_access_writes(cursor->accesses[i]);
        const rp__page *page = writes || column->singleton || column->blank
                                   ? open_term(world, id, writes, tile >> 6, rp_bit(tile))
                                   : rp_store_page(&world->store, id, tile);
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
    uint32_t start = slot >> 6;
    for (uint32_t page = start >> 6; page < rp_page_count(world); page++) {
        uint64_t ahead = page == start >> 6 ? UINT64_MAX << (start & 63) : UINT64_MAX;
        sieve masks;
        uint64_t tiles = gather_masks(world, &list, page, ahead, &masks);
        RP_EACH_BIT (i, tiles) {
            uint32_t tile = page * 64 + i;
            uint64_t lanes = sift_tile(&masks, i);
            cursor->lanes = tile == start ? lanes & UINT64_MAX << (slot & 63) : lanes;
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
        uint64_t tiles = gather_masks(world, &all, page, UINT64_MAX, &masks);
        sift(world, &masks, tiles, lanes);
        RP_EACH_BIT (i, tiles)
            count += rp_bit_count(lanes[i]);
    }
    return count;
}
