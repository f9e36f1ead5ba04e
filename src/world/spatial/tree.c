// Keeping a tree up to date. A few changes are made in place, and only ever loosen its bounds.
// Many changes, at once or over time, lead to a refit or a rebuild, whose cost they have paid for.
#include "world/spatial/tree.h"

#include <math.h>
#include <string.h>

// A change in place costs about as much as this many balls of a rebuild.
enum { COST_OF_A_CHANGE = 16 };

enum { MOST_REFITS = 32, BUILDS_AFTER_A_VAIN_REFIT = 16 };

// Each half of a tree is one allocation, with its arrays in order of alignment.
static uint64_t id_bytes(uint32_t tile_capacity) {
    return tile_capacity * (64 * (sizeof(rp_ball) + sizeof(uint32_t) + 1) + UINT64_C(8));
}

static uint64_t shape_bytes(uint32_t capacity) {
    return (uint64_t)rp_leaf_capacity(capacity) * (sizeof(rp_node) + sizeof(rp_leaf)) +
           (uint64_t)capacity * 2 * sizeof(uint64_t) +
           (uint64_t)capacity / COST_OF_A_CHANGE * sizeof(uint32_t);
}

static void *allocate(const rp_allocator *allocator, uint64_t size_bytes) {
    return size_bytes < SIZE_MAX / 2 ? rp_allocate_aligned(allocator, (size_t)size_bytes, 64)
                                     : NULL;
}

bool rp_tree_reserve(const rp_allocator *allocator, rp_tree *tree, uint32_t tile_count) {
    rp_tree old = *tree;
    size_t kept = old.tile_capacity;
    if (tile_count <= kept)
        return true;
    size_t tiles = tile_count > kept + kept / 2 ? tile_count : kept + kept / 2;
    rp_ball *balls = allocate(allocator, id_bytes((uint32_t)tiles));
    if (!balls)
        return false;
    tree->balls = balls;
    tree->present = (uint64_t *)(void *)(balls + tiles * 64);
    tree->places = (uint32_t *)(void *)(tree->present + tiles);
    tree->layers = (uint8_t *)(tree->places + tiles * 64);
    tree->tile_capacity = (uint32_t)tiles;
    memset(tree->present, 0, tiles * sizeof(uint64_t));
    if (kept) {
        memcpy(tree->balls, old.balls, kept * 64 * sizeof(rp_ball));
        memcpy(tree->present, old.present, kept * sizeof(uint64_t));
        memcpy(tree->layers, old.layers, kept * 64);
    }
    tree->spoiled = true;
    tree->refits_left = 0; // The places were not kept.
    rp_release(allocator, old.balls, (size_t)id_bytes(old.tile_capacity));
    return true;
}

// The room to spare lets a count that wanders do so without allocating.
static bool reserve_shape(const rp_allocator *allocator, rp_tree *tree) {
    if (tree->count <= tree->capacity)
        return true;
    uint32_t capacity = tree->count + tree->count / 2 + 32, leaves = rp_leaf_capacity(capacity);
    rp_node *nodes = allocate(allocator, shape_bytes(capacity));
    if (!nodes)
        return false;
    rp_release(allocator, tree->nodes, (size_t)shape_bytes(tree->capacity));
    tree->nodes = nodes;
    tree->leaves = (rp_leaf *)(void *)(nodes + leaves);
    tree->keys = (uint64_t *)(void *)(tree->leaves + leaves);
    tree->changes = (uint32_t *)(void *)(tree->keys + 2 * (size_t)capacity);
    tree->capacity = capacity;
    return true;
}

void rp_tree_release(const rp_allocator *allocator, rp_tree *tree) {
    rp_release(allocator, tree->balls, (size_t)id_bytes(tree->tile_capacity));
    rp_release(allocator, tree->nodes, (size_t)shape_bytes(tree->capacity));
}

static void list_changes(rp_tree *tree, uint32_t tile, uint64_t lanes) {
    RP_EACH_BIT (lane, lanes) {
        if (tree->change_count >= tree->capacity / COST_OF_A_CHANGE) {
            tree->spoiled = true;
            return;
        }
        tree->changes[tree->change_count++] = tile * 64 + lane;
    }
}

void rp_tree_assign(rp_tree *tree, uint32_t tile, uint64_t lanes, uint64_t present,
                    const rp_ball *balls, const uint8_t *layers) {
    rp_ball *kept = tree->balls + (size_t)tile * 64;
    uint8_t *kept_layers = tree->layers + (size_t)tile * 64;
    uint64_t before = tree->present[tile] & lanes, changed = before ^ present;
    if (!tree->spoiled) {
        RP_EACH_BIT (lane, before & present)
            changed |= (uint64_t)(rp_true_lanes((rp_int4)kept[lane] != (rp_int4)balls[lane]) ||
                                  kept_layers[lane] != layers[lane])
                       << lane;
        list_changes(tree, tile, changed);
    }
    if (lanes == UINT64_MAX && present) { // Nothing reads the lanes that are absent.
        memcpy(kept, balls, 64 * sizeof *kept);
        memcpy(kept_layers, layers, 64);
    } else {
        RP_EACH_BIT (lane, present) {
            kept[lane] = balls[lane];
            kept_layers[lane] = layers[lane];
        }
    }
    if (before != present)
        tree->count += rp_bit_count(present) - rp_bit_count(before);
    tree->present[tile] ^= before ^ present;
}

static void put(rp_tree *tree, uint32_t place, uint32_t id, rp_ball ball, uint8_t layer) {
    rp_leaf *leaf = &tree->leaves[place / RP_LEAF_SIZE];
    uint32_t lane = place % RP_LEAF_SIZE;
    leaf->x[lane / 4][lane % 4] = ball[0];
    leaf->y[lane / 4][lane % 4] = ball[1];
    leaf->z[lane / 4][lane % 4] = ball[2];
    leaf->radius[lane / 4][lane % 4] = ball[3];
    leaf->ids[lane] = id;
    leaf->layers[lane] = layer;
    tree->places[id] = place;
}

static void take_out(rp_tree *tree, uint32_t id) {
    uint32_t place = tree->places[id];
    rp_leaf *leaf = &tree->leaves[place / RP_LEAF_SIZE];
    uint32_t last = --leaf->count;
    put(tree, place, leaf->ids[last], rp_leaf_ball(leaf, last), leaf->layers[last]);
    leaf->x[last / 4][last % 4] = NAN;
    tree->places[id] = RP_NO_BRANCH;
}

// Whether the ball can replace the one at its place with no change to any bounds.
static bool stays(const rp_tree *tree, uint32_t id) {
    const rp_leaf *leaf = &tree->leaves[tree->places[id] / RP_LEAF_SIZE];
    const rp_node *node = &tree->nodes[leaf->branch / 4];
    uint32_t lane = tree->places[id] % RP_LEAF_SIZE, i = leaf->branch % 4;
    rp_ball ball = tree->balls[id];
    bool inside = ball[3] == rp_leaf_ball(leaf, lane)[3] && tree->layers[id] == leaf->layers[lane];
    for (int axis = 0; axis < 3; axis++)
        inside &= ball[axis] >= node->low[axis][i] && ball[axis] <= node->high[axis][i];
    return inside;
}

// Widens the child that is nearest to the ball, and returns it.
static uint32_t widen_nearest(rp_tree *tree, rp_node *node, uint32_t id) {
    rp_ball ball = tree->balls[id];
    rp_float4 zero = {0}, gaps = zero, sizes = zero;
    for (int axis = 0; axis < 3; axis++) {
        gaps += rp_max4(rp_max4(node->low[axis] - ball[axis], ball[axis] - node->high[axis]), zero);
        sizes += node->high[axis] - node->low[axis];
    }
    uint32_t best = 0;
    for (uint32_t i = 1; i < node->count; i++)
        if (gaps[i] < gaps[best] || (gaps[i] == gaps[best] && sizes[i] < sizes[best]))
            best = i;
    for (int axis = 0; axis < 3; axis++) {
        if (ball[axis] < node->low[axis][best])
            node->low[axis][best] = ball[axis];
        if (ball[axis] > node->high[axis][best])
            node->high[axis][best] = ball[axis];
    }
    if (ball[3] > node->radius[best])
        node->radius[best] = ball[3];
    if (id < node->least_ids[best])
        node->least_ids[best] = id;
    node->layers[best] |= rp_bit(tree->layers[id]);
    return node->children[best];
}

// Makes two leaves of a full one and `id`. Returns false if there is no room for that.
static bool split_leaf(rp_tree *tree, uint32_t index, uint32_t id) {
    enum { COUNT = RP_LEAF_SIZE + 1 };
    const rp_leaf *leaf = &tree->leaves[index];
    uint32_t first = leaf->branch, second;
    rp_node *parent = &tree->nodes[first / 4];
    if (tree->leaf_count == rp_leaf_capacity(tree->capacity) ||
        parent->depth + 1 >= RP_MAX_TREE_DEPTH)
        return false;
    uint64_t keys[COUNT] = {id}, spare[COUNT];
    for (uint32_t lane = 0; lane < RP_LEAF_SIZE; lane++)
        keys[lane + 1] = leaf->ids[lane];
    rp_tree_sort(tree, keys, spare, COUNT);
    if (parent->count < 4) {
        second = first / 4 * 4 + parent->count++;
        parent->first_girth = -1;
    } else {
        uint32_t node = parent->children[first % 4] = tree->node_count++;
        tree->nodes[node] =
            (rp_node){.count = 2, .branch = first, .depth = parent->depth + 1, .first_girth = -1};
        first = node * 4;
        second = first + 1;
    }
    rp_bounds bounds = rp_tree_fill_leaf(tree, index, keys, COUNT / 2);
    rp_tree_attach(tree, first, index | RP_LEAF_BIT, &bounds);
    bounds = rp_tree_fill_leaf(tree, tree->leaf_count, keys + COUNT / 2, COUNT - COUNT / 2);
    rp_tree_attach(tree, second, tree->leaf_count++ | RP_LEAF_BIT, &bounds);
    return true;
}

static bool insert(rp_tree *tree, uint32_t id) {
    uint32_t child = 0;
    while (!(child & RP_LEAF_BIT))
        child = widen_nearest(tree, &tree->nodes[child], id);
    child &= ~RP_LEAF_BIT;
    if (tree->leaves[child].count == RP_LEAF_SIZE)
        return split_leaf(tree, child, id);
    put(tree, child * RP_LEAF_SIZE + tree->leaves[child].count++, id, tree->balls[id],
        tree->layers[id]);
    return true;
}

// All removals come first, so that a leaf that is split holds only balls that are up to date.
// Returns false if the tree must be rebuilt instead.
static bool apply_changes(rp_tree *tree) {
    const uint32_t *end = tree->changes + tree->change_count;
    if (!tree->node_count || tree->count > tree->capacity)
        return false;
    for (const uint32_t *id = tree->changes; id < end; id++) {
        if (tree->places[*id] != RP_NO_BRANCH && rp_bits_have(tree->present, *id) &&
            stays(tree, *id))
            put(tree, tree->places[*id], *id, tree->balls[*id], tree->layers[*id]);
        else if (!tree->slack--)
            return false;
        else if (tree->places[*id] != RP_NO_BRANCH)
            take_out(tree, *id);
    }
    for (const uint32_t *id = tree->changes; id < end; id++)
        if (tree->places[*id] == RP_NO_BRANCH && rp_bits_have(tree->present, *id) &&
            !insert(tree, *id))
            return false;
    return true;
}

// Balls that have moved only a little can keep their leaves, at a quarter of the cost of a build.
// Returns false if the tree must be rebuilt instead.
static bool refit(rp_tree *tree) {
    uint32_t held;
    if (!tree->refits_left || !tree->node_count || tree->count > tree->capacity)
        return false;
    bool is_first = tree->refits_left-- == MOST_REFITS;
    if (!rp_tree_refit(tree, &held) || tree->count - held > held / COST_OF_A_CHANGE) {
        tree->refits_barred = is_first ? BUILDS_AFTER_A_VAIN_REFIT : 0;
        return false;
    }
    for (uint32_t tile = 0; held < tree->count; tile++) {
        RP_EACH_BIT (lane, tree->present[tile]) {
            if (tree->places[tile * 64 + lane] != RP_NO_BRANCH)
                continue;
            if (!insert(tree, tile * 64 + lane))
                return false;
            held++;
        }
    }
    return true;
}

static bool rebuild(const rp_allocator *allocator, rp_tree *tree) {
    tree->refits_left = 0;
    if (!reserve_shape(allocator, tree))
        return false;
    rp_tree_build(tree);
    if (tree->refits_barred)
        tree->refits_barred--;
    else
        tree->refits_left = MOST_REFITS;
    return true;
}

bool rp_tree_settle(const rp_allocator *allocator, rp_tree *tree) {
    if (tree->spoiled || !apply_changes(tree)) {
        tree->spoiled = true;
        if (!refit(tree) && !rebuild(allocator, tree))
            return false;
        tree->slack = tree->count / 2 + 8;
        tree->spoiled = false;
    }
    tree->change_count = 0;
    return true;
}
