// Telling the trees what the world holds. Only tiles that were written since the last look are
// read, and all memory is got before any mark of that is cleared.
#include <reprise/spatial.h>
#include <reprise/swarm.h>

#include "world/hierarchy.h"
#include "world/spatial/index.h"
#include "world/swarm/swarms.h"

// Returns whether the centre is finite.
static inline bool make_ball(rp_ball *ball, rp_vec3 centre, float radius) {
    rp_ball made = {centre.x, centre.y, centre.z, radius > 0 ? radius : 0};
    *ball = made;
    return (rp_true_lanes(made * 0 == 0) & 7) == 7;
}

static uint64_t read_actors(rp_world *world, uint32_t tile, uint64_t lanes, rp_ball *balls,
                            uint8_t *layers) {
    uint32_t id = world->game->spatial_id, first = tile * 64;
    lanes &= rp_store_mask(&world->store, id, tile) & ~rp_engine_mask(world, RP_DORMANT, tile);
    if (!lanes)
        return 0;
    const rp_spatial *spheres = (const void *)rp_store_value(&world->store, id, first);
    const rp_transform *locals = rp_transform_in(world, first);
    uint64_t linked = lanes & rp_engine_mask(world, RP_LINKS, tile), lost = 0;
    RP_EACH_BIT (lane, lanes & ~linked)
        if (RP__UNLIKELY(!make_ball(&balls[lane], locals[lane].position, spheres[lane].radius)))
            lost |= rp_bit(lane);
    RP_EACH_BIT (lane, linked) {
        if (world->spatial && rp_links_of(world, first + lane).parent)
            world->spatial->has_children = true;
        if (!make_ball(&balls[lane], rp_global_pose(world, first + lane, true).origin,
                       spheres[lane].radius))
            lost |= rp_bit(lane);
    }
    memset(layers, 0, 64);
    uint64_t layered = lanes & rp_engine_mask(world, RP_LAYERS, tile);
    const char *stored =
        layered ? rp_store_value(&world->store, rp_column_of(world, RP_LAYERS), first) : NULL;
    RP_EACH_BIT (lane, layered)
        layers[lane] = (uint8_t)stored[lane];
    return lanes & ~lost;
}

static uint64_t read_rows(const rp_world *world, const rp_component_info *info, uint32_t tile,
                          uint64_t lanes, rp_ball *balls, uint8_t *layers) {
    const rp_swarm_info *swarm = info->swarm;
    if (tile >= rp_swarm_tile_count(world, info->id))
        return 0;
    uint32_t column = rp_swarm_field_column(world, info->id, swarm->position_field);
    size_t axes = world->store.columns[column].size / sizeof(float);
    const float *positions = (void *)rp_swarm_field_array(world, info->id, swarm->position_field);
    const float *radii = swarm->radius_field == RP_NO_ID
                             ? NULL
                             : (void *)rp_swarm_field_array(world, info->id, swarm->radius_field);
    lanes &= rp_swarm_lanes(world, info->id, tile);
    RP_EACH_BIT (lane, lanes) {
        size_t row = (size_t)tile * 64 + lane;
        const float *at = positions + row * axes;
        if (!make_ball(&balls[lane], (rp_vec3){at[0], at[1], axes > 2 ? at[2] : 0},
                       radii ? radii[row] : swarm->rules->radius))
            lanes &= ~rp_bit(lane);
    }
    memset(layers, (int)swarm->rules->layer, 64);
    return lanes;
}

uint64_t rp_source_read(rp_world *world, uint32_t source, uint32_t tile, uint64_t lanes,
                        rp_ball balls[64], uint8_t layers[64]) {
    return source ? read_rows(world, rp_source_swarm(world, source), tile, lanes, balls, layers)
                  : read_actors(world, tile, lanes, balls, layers);
}

uint32_t rp_source_tile_count(const rp_world *world, uint32_t source) {
    const rp_component_info *info = rp_source_swarm(world, source);
    if (!info)
        return world->state.tile_count;
    return info->swarm->position_field == RP_NO_ID ? 0 : rp_swarm_tile_count(world, info->id);
}

static void reread(rp_world *world, uint32_t source, uint32_t tile, uint64_t lanes) {
    rp_tree *tree = &world->spatial->sources[source].tree;
    rp_ball balls[64];
    uint8_t layers[64];
    if (tile < tree->tile_capacity)
        rp_tree_assign(tree, tile, lanes, rp_source_read(world, source, tile, lanes, balls, layers),
                       balls, layers);
}

// A page that has no block may be the shared empty one, and has no marks.
static rp_page *page_at(const rp_world *world, uint32_t column, uint32_t index) {
    rp__page *page = world->store.tables[column][index];
    return page->ready ? (rp_page *)page : NULL;
}

static uint64_t peek_marks(const rp_world *world, uint32_t column, uint32_t index) {
    rp_page *page = page_at(world, column, index);
    if (page)
        rp_page_absorb(page);
    return page ? page->unindexed : 0;
}

// Tiles that are on loan stay marked, for the next review.
static uint64_t take_marks(rp_world *world, uint32_t source, uint32_t column, uint32_t index) {
    uint64_t tiles = peek_marks(world, column, index);
    rp_page *page = page_at(world, column, index);
    if (!page)
        return 0;
    page->unindexed = page->loan_epoch == world->loans.epoch ? page->lent : 0;
    world->spatial->sources[source].reviewed &= !page->unindexed;
    return tiles | page->unindexed;
}

static uint64_t moved_tiles(const rp_world *world, uint32_t index) {
    return peek_marks(world, world->game->transform_id, index) |
           peek_marks(world, rp_column_of(world, RP_LINKS), index);
}

// A descendant that has moved itself answers for its own, so no actor is visited twice.
static void mark_descendants(rp_world *world, uint32_t root) {
    for (uint32_t slot = rp_next_in_tree(world, root, root, true); slot != RP_NO_SLOT;) {
        rp_page *spheres = page_at(world, world->game->spatial_id, slot >> 12);
        if (spheres)
            spheres->unindexed |= rp_bit(slot >> 6);
        bool descend = rp_links_of(world, slot).first_child &&
                       !(moved_tiles(world, slot >> 12) & rp_bit(slot >> 6));
        slot = rp_next_in_tree(world, root, slot, descend);
    }
}

static uint32_t actor_page_count(const rp_world *world) {
    return (world->store.tile_limit + 63) / 64;
}

static void review_actors(rp_world *world) {
    const uint32_t columns[] = {world->game->spatial_id, world->game->transform_id,
                                rp_column_of(world, RP_LINKS), rp_column_of(world, RP_DORMANT),
                                rp_column_of(world, RP_LAYERS)};
    for (uint32_t page = 0; world->spatial->has_children && page < actor_page_count(world); page++)
        if (page_at(world, rp_column_of(world, RP_LINKS), page))
            RP_EACH_BIT (i, moved_tiles(world, page))
                RP_EACH_BIT (lane, rp_engine_mask(world, RP_LINKS, page * 64 + i))
                    mark_descendants(world, (page * 64 + i) * 64 + lane);
    for (uint32_t page = 0; page < actor_page_count(world); page++) {
        uint64_t tiles = 0;
        for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
            tiles |= take_marks(world, 0, columns[i], page);
        RP_EACH_BIT (i, tiles & world->store.tables[columns[0]][page]->ready)
            reread(world, 0, page * 64 + i, UINT64_MAX);
    }
}

static void review_rows(rp_world *world, uint32_t source) {
    const rp_component_info *info = rp_source_swarm(world, source);
    const rp_swarm_info *swarm = info->swarm;
    uint32_t tile_count = world->spatial->sources[source].tree.tile_capacity;
    for (uint32_t page = 0; page * 64 < tile_count && page < world->store.page_capacity; page++) {
        uint64_t tiles =
            take_marks(world, source, info->id, page) |
            take_marks(world, source, rp_swarm_field_column(world, info->id, swarm->position_field),
                       page);
        if (swarm->radius_field != RP_NO_ID)
            tiles |= take_marks(world, source,
                                rp_swarm_field_column(world, info->id, swarm->radius_field), page);
        RP_EACH_BIT (i, tiles)
            reread(world, source, page * 64 + i, UINT64_MAX);
    }
}

// Tiles above the last that has had a sphere need no room.
static uint32_t sphere_tile_count(const rp_world *world) {
    for (uint32_t index = actor_page_count(world); index-- > 0;) {
        const rp_page *page = page_at(world, world->game->spatial_id, index);
        if (page)
            return index * 64 + rp_highest_bit(page->open.ready) + 1;
    }
    return 0;
}

static size_t index_bytes(const rp_world *world) {
    return sizeof(rp_spatial_index) + rp_source_count(world) * sizeof(rp_source);
}

// Taking marks from the store leaves queries and nurseries with tiles that they must mark again.
static void take_version(rp_world *world) {
    rp_expire_access(world);
    world->spatial->version = world->store.head.version = ++world->last_version;
}

static bool review(rp_world *world, uint32_t source) {
    rp_spatial_index *index = world->spatial;
    if (!rp_tree_reserve(rp_memory_of(world), &index->sources[source].tree,
                         source ? rp_source_tile_count(world, source) : sphere_tile_count(world)))
        return false;
    rp_spatial_end_old_loans(world);
    index->sources[source].reviewed = true;
    if (source) {
        review_rows(world, source);
    } else {
        review_actors(world);
        index->pose_epoch = world->pose_epoch;
        index->move_count = 0;
    }
    take_version(world);
    return true;
}

static void follow_moves(rp_world *world) {
    rp_spatial_index *index = world->spatial;
    while (index->move_count) {
        uint32_t root = index->moves[--index->move_count];
        for (uint32_t slot = root; slot != RP_NO_SLOT;
             slot = rp_next_in_tree(world, root, slot, index->has_children))
            reread(world, 0, slot >> 6, rp_bit(slot));
    }
}

bool rp_source_refresh(rp_world *world, uint32_t source) {
    if (!world->spatial && !(world->spatial = rp_allocate(rp_memory_of(world), index_bytes(world))))
        return false;
    rp_spatial_index *index = world->spatial;
    rp_source *wanted = &index->sources[source];
    if (world->loans.stale || index->version != world->store.head.version) {
        for (uint32_t i = 0; i < rp_source_count(world); i++)
            index->sources[i].reviewed = false;
        world->loans.stale = false;
        take_version(world);
    }
    bool current = wanted->reviewed && (source || index->pose_epoch == world->pose_epoch);
    if (!current && !review(world, source))
        return false;
    if (!source)
        follow_moves(world);
    return rp_tree_is_settled(&wanted->tree) || rp_tree_settle(rp_memory_of(world), &wanted->tree);
}

bool rp_spatial_refresh(rp_world *world) {
    for (uint32_t source = 0; source < rp_source_count(world); source++)
        if (!rp_source_refresh(world, source))
            return false;
    return true;
}

void rp_spatial_destroy(rp_world *world) {
    for (uint32_t source = 0; world->spatial && source < rp_source_count(world); source++)
        rp_tree_release(rp_memory_of(world), &world->spatial->sources[source].tree);
    if (world->spatial)
        rp_release(rp_memory_of(world), world->spatial, index_bytes(world));
}
