// Building a tree from nothing, or refitting one. Balls are sorted along a Morton curve over their
// bounding cube, and a run is divided where its codes first differ. A run that shares one code is
// sorted again within its own cube, so outliers and clusters need no tuning.
#include "world/spatial/tree.h"

#include <math.h>
#include <string.h>

enum {
    LARGEST_INSERTION_SORT = 40,
    // Below this depth runs are halved by count, which ends within 32 more levels.
    DEEPEST_SPATIAL_SPLIT = 48
};

#define MOST_GROWTH 2.5f

typedef struct run {
    uint32_t first, count;
} run;

// The bits of a byte, each followed by two zeros.
#define SPREAD_2(base) (base), (base) + 1, (base) + 8, (base) + 9
#define SPREAD_4(base)                                                                             \
    SPREAD_2(base), SPREAD_2((base) + 0x40), SPREAD_2((base) + 0x200), SPREAD_2((base) + 0x240)
#define SPREAD_6(base)                                                                             \
    SPREAD_4(base), SPREAD_4((base) + 0x1000), SPREAD_4((base) + 0x8000), SPREAD_4((base) + 0x9000)
static const uint32_t spread[256] = {SPREAD_6(0), SPREAD_6(0x40000), SPREAD_6(0x200000),
                                     SPREAD_6(0x240000)};

static void insertion_sort(uint64_t *keys, const uint64_t *from, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = i;
        for (; place && keys[place - 1] >> 32 > from[i] >> 32; place--)
            keys[place] = keys[place - 1];
        keys[place] = from[i];
    }
}

// Three passes, which end in `keys`.
static void radix_sort(uint64_t *keys, uint64_t *from, uint32_t count) {
    uint32_t starts[3][256] = {{0}};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t pass = 0; pass < 3; pass++)
            starts[pass][from[i] >> (32 + 8 * pass) & 255]++;
    for (uint32_t pass = 0; pass < 3; pass++) {
        const uint64_t *source = pass == 1 ? keys : from;
        uint64_t *target = pass == 1 ? from : keys;
        for (uint32_t digit = 0, sum = 0; digit < 256; digit++) {
            uint32_t size = starts[pass][digit];
            starts[pass][digit] = sum;
            sum += size;
        }
        for (uint32_t i = 0; i < count; i++)
            target[starts[pass][source[i] >> (32 + 8 * pass) & 255]++] = source[i];
    }
}

void rp_tree_sort(const rp_tree *tree, uint64_t *keys, uint64_t *spare, uint32_t count) {
    const rp_ball *balls = tree->balls;
    rp_float4 low = balls[(uint32_t)keys[0]], high = low;
    for (uint32_t i = 1; i < count; i++) {
        low = rp_min4(low, balls[(uint32_t)keys[i]]);
        high = rp_max4(high, balls[(uint32_t)keys[i]]);
    }
    // Halving keeps the differences finite, and drops the radius.
    const rp_float4 half = {0.5f, 0.5f, 0.5f, 0};
    const rp_int4 centre = {-1, -1, -1, 0};
    low = (rp_float4)((rp_int4)low & centre) * half;
    rp_float4 extent = (rp_float4)((rp_int4)high & centre) * half - low;
    float longest = extent[0] > extent[1] ? extent[0] : extent[1];
    longest = longest > extent[2] ? longest : extent[2];
    if (longest < 1e-30f) {
        for (uint32_t i = 0; i < count; i++)
            keys[i] = (uint64_t)i << 32 | (uint32_t)keys[i];
        return;
    }
    float scale = 255.9f / longest;
    for (uint32_t i = 0; i < count; i++) {
        rp_float4 point = (rp_float4)((rp_int4)balls[(uint32_t)keys[i]] & centre);
        rp_int4 cell = __builtin_convertvector((point * half - low) * scale, rp_int4);
        uint64_t code = spread[cell[0]] << 2 | spread[cell[1]] << 1 | spread[cell[2]];
        spare[i] = code << 32 | (uint32_t)keys[i];
    }
    if (count <= LARGEST_INSERTION_SORT)
        insertion_sort(keys, spare, count);
    else
        radix_sort(keys, spare, count);
}

// How many of the run go to its first part.
static uint32_t split(rp_tree *tree, run whole, uint32_t depth) {
    uint64_t *keys = tree->keys + whole.first;
    uint32_t last = whole.count - 1;
    if (depth > DEEPEST_SPATIAL_SPLIT)
        return whole.count / 2;
    if (keys[0] >> 32 == keys[last] >> 32)
        rp_tree_sort(tree, keys, tree->keys + tree->capacity, whole.count);
    uint64_t bit = rp_bit(rp_highest_bit(keys[0] ^ keys[last]));
    uint64_t threshold = keys[last] & ~(bit - 1);
    uint32_t below = 0;
    for (uint32_t size = whole.count; size > 1; size -= size / 2)
        below += keys[below + size / 2] < threshold ? size / 2 : 0;
    uint32_t size = below + 1, most = whole.count - RP_LEAST_LEAF;
    return size < RP_LEAST_LEAF ? RP_LEAST_LEAF : size > most ? most : size;
}

static const rp_bounds NOTHING = {{INFINITY, INFINITY, INFINITY, INFINITY},
                                  {-INFINITY, -INFINITY, -INFINITY, -INFINITY},
                                  .least_id = UINT32_MAX};

rp_bounds rp_tree_fill_leaf(rp_tree *tree, uint32_t index, const uint64_t *keys, uint32_t count) {
    rp_leaf *leaf = &tree->leaves[index];
    const rp_ball *balls = tree->balls;
    const uint8_t *layers = tree->layers;
    uint32_t *places = tree->places;
    rp_bounds bounds = NOTHING;
    rp_ball held[RP_LEAF_SIZE];
    for (uint32_t lane = 0; lane < RP_LEAF_SIZE; lane++)
        held[lane] = (rp_ball){NAN, 0, 0, 0};
    for (uint32_t lane = 0; lane < count; lane++) {
        uint32_t id = (uint32_t)keys[lane];
        uint8_t layer = layers[id];
        rp_ball ball = held[lane] = balls[id];
        leaf->ids[lane] = id;
        leaf->layers[lane] = layer;
        places[id] = index * RP_LEAF_SIZE + lane;
        bounds.low = rp_min4(bounds.low, ball);
        bounds.high = rp_max4(bounds.high, ball);
        bounds.layers |= rp_bit(layer);
        bounds.least_id = id < bounds.least_id ? id : bounds.least_id;
    }
    for (size_t i = 0; i < RP_LEAF_SIZE / 4; i++) {
        rp_ball a = held[4 * i], b = held[4 * i + 1], c = held[4 * i + 2], d = held[4 * i + 3];
        rp_float4 near_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
        rp_float4 near_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
        rp_float4 far_ab = __builtin_shufflevector(a, b, 2, 6, 3, 7);
        rp_float4 far_cd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
        leaf->x[i] = __builtin_shufflevector(near_ab, near_cd, 0, 1, 4, 5);
        leaf->y[i] = __builtin_shufflevector(near_ab, near_cd, 2, 3, 6, 7);
        leaf->z[i] = __builtin_shufflevector(far_ab, far_cd, 0, 1, 4, 5);
        leaf->radius[i] = __builtin_shufflevector(far_ab, far_cd, 2, 3, 6, 7);
    }
    leaf->count = count;
    return bounds;
}

void rp_tree_attach(rp_tree *tree, uint32_t branch, uint32_t child, const rp_bounds *bounds) {
    rp_node *node = &tree->nodes[branch / 4];
    uint32_t i = branch % 4;
    for (int axis = 0; axis < 3; axis++) {
        node->low[axis][i] = bounds->low[axis];
        node->high[axis][i] = bounds->high[axis];
    }
    node->radius[i] = bounds->high[3];
    node->children[i] = child;
    node->least_ids[i] = bounds->least_id;
    node->layers[i] = bounds->layers;
    if (child & RP_LEAF_BIT)
        tree->leaves[child & ~RP_LEAF_BIT].branch = branch;
    else
        tree->nodes[child].branch = branch;
}

// Divides the first run into up to four, by splitting the largest each time.
static uint32_t divide(rp_tree *tree, run runs[4], uint32_t depth) {
    uint32_t count = 1;
    for (; count < 4; count++) {
        run *largest = runs;
        for (run *other = runs + 1; other < runs + count; other++)
            largest = other->count > largest->count ? other : largest;
        if (largest->count <= RP_LEAF_SIZE)
            break;
        uint32_t size = split(tree, *largest, depth);
        runs[count] = (run){largest->first + size, largest->count - size};
        largest->count = size;
    }
    return count;
}

static inline rp_bounds unite(rp_bounds a, rp_bounds b) {
    return (rp_bounds){rp_min4(a.low, b.low), rp_max4(a.high, b.high), a.layers | b.layers,
                       a.least_id < b.least_id ? a.least_id : b.least_id};
}

static rp_bounds build_node(rp_tree *tree, run whole, uint32_t depth) {
    run runs[4] = {whole};
    uint32_t index = tree->node_count++, count = divide(tree, runs, depth);
    rp_bounds all = NOTHING;
    tree->nodes[index] = (rp_node){.count = count, .branch = RP_NO_BRANCH, .depth = depth};
    for (uint32_t i = 0; i < count; i++) {
        bool is_leaf = runs[i].count <= RP_LEAF_SIZE;
        uint32_t child = is_leaf ? tree->leaf_count | RP_LEAF_BIT : tree->node_count;
        rp_bounds part = is_leaf ? rp_tree_fill_leaf(tree, tree->leaf_count++,
                                                     tree->keys + runs[i].first, runs[i].count)
                                 : build_node(tree, runs[i], depth + 1);
        rp_tree_attach(tree, index * 4 + i, child, &part);
        all = unite(all, part);
    }
    tree->nodes[index].first_girth = rp_node_girth(&tree->nodes[index]);
    return all;
}

void rp_tree_build(rp_tree *tree) {
    uint32_t count = 0;
    for (uint32_t tile = 0; tile < tree->tile_capacity; tile++)
        RP_EACH_BIT (lane, tree->present[tile])
            tree->keys[count++] = tile * 64 + lane;
    memset(tree->places, 0xFF, (size_t)tree->tile_capacity * 64 * sizeof *tree->places);
    tree->node_count = tree->leaf_count = 0;
    if (count)
        build_node(tree, (run){0, count}, 0);
}

typedef struct refit {
    uint32_t held;
    float growth; // The sum over the nodes of the square of how much each has grown.
} refit;

static rp_bounds refit_leaf(rp_tree *tree, uint32_t index, refit *work) {
    const rp_leaf *leaf = &tree->leaves[index];
    uint64_t keys[RP_LEAF_SIZE];
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < leaf->count; lane++) {
        uint32_t id = leaf->ids[lane];
        if (rp_bits_have(tree->present, id))
            keys[count++] = id;
        else
            tree->places[id] = RP_NO_BRANCH;
    }
    work->held += count;
    return rp_tree_fill_leaf(tree, index, keys, count);
}

static rp_bounds refit_node(rp_tree *tree, uint32_t index, refit *work) {
    rp_node *node = &tree->nodes[index];
    rp_bounds all = NOTHING;
    for (uint32_t i = 0; i < node->count; i++) {
        uint32_t child = node->children[i];
        rp_bounds part = child & RP_LEAF_BIT ? refit_leaf(tree, child & ~RP_LEAF_BIT, work)
                                             : refit_node(tree, child, work);
        rp_tree_attach(tree, index * 4 + i, child, &part);
        all = unite(all, part);
    }
    float girth = rp_node_girth(node);
    if (node->first_girth < 0)
        node->first_girth = girth;
    float ratio = girth > node->first_girth ? girth / node->first_girth : 1;
    work->growth += ratio * ratio;
    return all;
}

// Each node is judged against itself, so that an outlier's vast boxes cannot hide the others.
bool rp_tree_refit(rp_tree *tree, uint32_t *held) {
    refit work = {0};
    refit_node(tree, 0, &work);
    *held = work.held;
    return work.growth <= MOST_GROWTH * (float)tree->node_count;
}
