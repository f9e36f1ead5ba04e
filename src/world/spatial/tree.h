// A tree of bounding boxes over numbered spheres. It knows nothing of worlds.
// A box bounds the centres below it, and the largest radius is kept beside it. Bounds may be loose
// but never too tight, so the tree's shape decides only how long a search takes.
#ifndef REPRISE_WORLD_SPATIAL_TREE_H
#define REPRISE_WORLD_SPATIAL_TREE_H

#include "base/bits.h"
#include "base/memory.h"
#include "math/axes.h"

#ifdef __SSE__
static inline rp_float4 rp_min4(rp_float4 a, rp_float4 b) {
    return __builtin_ia32_minps(a, b);
}

static inline rp_float4 rp_max4(rp_float4 a, rp_float4 b) {
    return __builtin_ia32_maxps(a, b);
}

static inline rp_float4 rp_sqrt4(rp_float4 a) {
    return __builtin_ia32_sqrtps(a);
}

// One bit for each lane of a comparison's result.
static inline uint32_t rp_true_lanes(rp_int4 a) {
    return (uint32_t)__builtin_ia32_movmskps((rp_float4)a);
}
#else
static inline rp_float4 rp_min4(rp_float4 a, rp_float4 b) {
    return (rp_float4)(((a < b) & (rp_int4)a) | (~(a < b) & (rp_int4)b));
}

static inline rp_float4 rp_max4(rp_float4 a, rp_float4 b) {
    return (rp_float4)(((a > b) & (rp_int4)a) | (~(a > b) & (rp_int4)b));
}

static inline rp_float4 rp_sqrt4(rp_float4 a) {
    return (rp_float4){__builtin_sqrtf(a[0]), __builtin_sqrtf(a[1]), __builtin_sqrtf(a[2]),
                       __builtin_sqrtf(a[3])};
}

static inline uint32_t rp_true_lanes(rp_int4 a) {
    return (uint32_t)((a[0] & 1) | (a[1] & 2) | (a[2] & 4) | (a[3] & 8));
}
#endif

// A finite centre, and then a radius that is neither negative nor NaN.
typedef rp_float4 rp_ball;

enum { RP_LEAF_SIZE = 16, RP_MAX_TREE_DEPTH = 96 };

// A branch is a node's index times four, plus which of its children.
#define RP_NO_BRANCH UINT32_MAX
#define RP_LEAF_BIT 0x80000000u

// A lane that is not in use has a NaN for its `x`, which fails every test.
typedef struct rp_leaf {
    rp_float4 x[RP_LEAF_SIZE / 4], y[RP_LEAF_SIZE / 4], z[RP_LEAF_SIZE / 4];
    rp_float4 radius[RP_LEAF_SIZE / 4];
    uint32_t ids[RP_LEAF_SIZE];
    uint8_t layers[RP_LEAF_SIZE];
    uint32_t count;
    uint32_t branch;
} rp_leaf;

static inline rp_ball rp_leaf_ball(const rp_leaf *leaf, uint32_t lane) {
    return (rp_ball){leaf->x[lane / 4][lane % 4], leaf->y[lane / 4][lane % 4],
                     leaf->z[lane / 4][lane % 4], leaf->radius[lane / 4][lane % 4]};
}

typedef struct rp_node {
    _Alignas(64) rp_float4 low[3];
    rp_float4 high[3], radius;
    uint32_t children[4]; // A node's index, or a leaf's with RP_LEAF_BIT.
    uint32_t least_ids[4];
    uint64_t layers[4];
    uint32_t count;
    uint32_t branch;
    uint32_t depth;
    float first_girth; // As a build left it. Negative if a split has changed the node since.
} rp_node;

// All-zero is an empty tree.
typedef struct rp_tree {
    // What it should hold, by id. There is room for `tile_capacity` times 64 ids.
    rp_ball *balls;
    uint32_t *places; // A leaf's index times RP_LEAF_SIZE plus a lane. RP_NO_BRANCH for none.
    uint8_t *layers;
    uint64_t *present;
    uint32_t tile_capacity;
    uint32_t count;

    // What it does hold, once it is settled. There is room for `capacity` balls in any arrangement.
    rp_node *nodes; // The first is the root.
    rp_leaf *leaves;
    uint64_t *keys;    // For sorting.
    uint32_t *changes; // The ids that differ between the two, unless it is `spoiled`.
    uint32_t capacity;
    uint32_t node_count, leaf_count, change_count;
    uint32_t slack;         // How many more changes may loosen its bounds before it is rebuilt.
    uint32_t refits_left;   // Until the next build, whatever the bounds look like.
    uint32_t refits_barred; // For so many builds, since one refit was already too many.
    bool spoiled;
} rp_tree;

// Makes room for the ids of so many tiles.
bool rp_tree_reserve(const rp_allocator *allocator, rp_tree *tree, uint32_t tile_count);

// Says which of a tile's ids are present, and gives the ball and layer of those that are. Only
// `lanes` are affected.
void rp_tree_assign(rp_tree *tree, uint32_t tile, uint64_t lanes, uint64_t present,
                    const rp_ball *balls, const uint8_t *layers);

// Makes a tree that is not settled fit to search. Returns false if memory ran out.
bool rp_tree_settle(const rp_allocator *allocator, rp_tree *tree);

static inline bool rp_tree_is_settled(const rp_tree *tree) {
    return !tree->spoiled && !tree->change_count;
}

void rp_tree_release(const rp_allocator *allocator, rp_tree *tree);

// ---- Between the tree's own files

// A build leaves at least this many balls in a leaf, which bounds the memory that it needs.
enum { RP_LEAST_LEAF = 4 };

static inline uint32_t rp_leaf_capacity(uint32_t ball_capacity) {
    return ball_capacity / RP_LEAST_LEAF + 1;
}

// The fourth lane of `high` is the largest radius.
typedef struct rp_bounds {
    rp_float4 low, high;
    uint64_t layers;
    uint32_t least_id;
} rp_bounds;

// The sum of the sides of the node's boxes.
static inline float rp_node_girth(const rp_node *node) {
    rp_float4 sides = {0};
    for (int axis = 0; axis < 3; axis++)
        sides += rp_max4(node->high[axis] - node->low[axis], (rp_float4){0});
    return (sides[0] + sides[1]) + (sides[2] + sides[3]);
}

void rp_tree_build(rp_tree *tree);

// Leaves each ball in its leaf, drops those that have gone, and makes all bounds tight again. It
// counts the balls that the tree still holds. Returns false if the boxes have grown so much that
// a build would pay.
bool rp_tree_refit(rp_tree *tree, uint32_t *held);

// Makes a leaf of the ids in the low halves of `keys`.
rp_bounds rp_tree_fill_leaf(rp_tree *tree, uint32_t index, const uint64_t *keys, uint32_t count);

// Hangs a node or a leaf on a branch.
void rp_tree_attach(rp_tree *tree, uint32_t branch, uint32_t child, const rp_bounds *bounds);

// Puts keys with codes in their high halves in order along a space-filling curve. Keys with equal
// codes keep their order. `spare` has as much room as `keys`.
void rp_tree_sort(const rp_tree *tree, uint64_t *keys, uint64_t *spare, uint32_t count);

#endif
