// A box is passed over only when no ball inside it could pass its own test with a key that is low
// enough. For all but segments, boxes and balls go through the same operations, each of which
// rounds monotonically, so that holds with no margin for error.
#include "world/spatial/search.h"

#include <reprise/detail/access.h>

#include <math.h>
#include <string.h>

enum { LARGEST_RANK_SORT = 24, LARGEST_SORTED_CAPACITY = 16, LEAF_BATCH = 12 };

// A tree of no more leaves stays near the processor, and gains nothing from prefetching.
enum { MOST_CACHED_LEAVES = 1024 };

static inline uint64_t key_of(float distance, uint32_t ordinal) {
    uint32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return (uint64_t)bits << 32 | ordinal;
}

static inline void sift_down(rp_hit_key *keys, size_t count, size_t place, uint64_t key) {
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += keys[child + (child + 1 < count)] > keys[child];
        if (keys[child] < key)
            break;
        keys[place] = keys[child];
    }
    keys[place] = key;
}

static void make_heap(rp_hit_key *keys, size_t count) {
    for (size_t place = count / 2; place-- > 0;)
        sift_down(keys, count, place, keys[place]);
}

static inline void order_pair(uint64_t *greater, uint64_t *lesser) {
    uint64_t a = *greater, b = *lesser;
    *greater = a > b ? a : b;
    *lesser = a > b ? b : a;
}

// A few keys are best kept in order by a pass that has no branch to mispredict.
static inline void keep_in_order(rp_search *search, uint64_t key) {
    rp_hit_key *keys = search->keys;
    size_t count = search->count;
    for (size_t i = 0; i < count; i++) {
        uint64_t kept = keys[i];
        order_pair(&key, &kept);
        keys[i] = kept;
    }
    if (count < search->capacity)
        keys[search->count++] = key;
    if (search->count == search->capacity)
        search->limit = keys[search->count - 1];
}

static inline void offer(rp_search *search, float distance, uint32_t id, uint8_t layer) {
    uint64_t key = key_of(distance, search->base + id);
    if (key > search->limit || !(search->layers & rp_bit(layer)) ||
        (search->admits && !search->admits(search->context, id)))
        return;
    if (search->capacity <= LARGEST_SORTED_CAPACITY) {
        keep_in_order(search, key);
        return;
    }
    if (search->count == search->capacity) {
        sift_down(search->keys, search->count, 0, key);
    } else {
        search->keys[search->count++] = key;
        if (search->count < search->capacity)
            return;
        make_heap(search->keys, search->count);
    }
    search->limit = search->keys[0];
}

void rp_search_finish(rp_search *search) {
    rp_hit_key *keys = search->keys;
    size_t count = search->count;
    if (search->capacity <= LARGEST_SORTED_CAPACITY)
        return;
    if (count <= LARGEST_RANK_SORT) {
        // Counting the lesser keys has no branch to mispredict.
        uint64_t found[LARGEST_RANK_SORT];
        for (size_t i = 0; i < LARGEST_RANK_SORT; i++)
            found[i] = i < count ? keys[i] : 0;
        for (size_t i = 0; i < count; i++) {
            size_t rank = 0;
            for (size_t other = 0; other < count; other++)
                rank += found[other] < found[i];
            keys[rank] = found[i];
        }
        return;
    }
    make_heap(keys, count);
    while (--count) {
        uint64_t key = keys[count];
        keys[count] = keys[0];
        sift_down(keys, count, 0, key);
    }
}

// Each form of search has a walk of its own. A point is a box with no size, and needs fewer tests.
typedef enum search_form { POINT, BOX, SEGMENT } search_form;

// The search's shape, in the form that its tests want.
typedef struct probe {
    rp_float4 low[3], high[3], reach;
    rp_int4 counts_radius;
    // A segment is worked in doubles, in which nothing that floats can express overflows.
    double from[3], direction[3], inverse[3], length;
    float margin;
} probe;

static RP__ALWAYS_INLINE void aim(probe *shape, const rp_search *search, bool is_segment) {
    for (int axis = 0; axis < 3; axis++) {
        float low = search->low[axis], high = search->high[axis];
        shape->low[axis] = (rp_float4){low, low, low, low};
        shape->high[axis] = (rp_float4){high, high, high, high};
    }
    shape->reach = (rp_float4){search->reach, search->reach, search->reach, search->reach};
    shape->counts_radius = (rp_int4){0} - (search->kind != RP_SEARCH_NEAREST);
    if (!is_segment)
        return;
    double *direction = shape->direction;
    for (int axis = 0; axis < 3; axis++) {
        shape->from[axis] = search->low[axis];
        direction[axis] = search->high[axis] - shape->from[axis];
    }
    shape->length = sqrt(direction[0] * direction[0] + direction[1] * direction[1] +
                         direction[2] * direction[2]);
    shape->margin = (float)(1e-12 * shape->length);
    for (int axis = 0; axis < 3; axis++) {
        rp_float4 from = shape->low[axis];
        shape->low[axis] = rp_min4(from, shape->high[axis]);
        shape->high[axis] = rp_max4(from, shape->high[axis]);
        direction[axis] = direction[axis] != 0 ? direction[axis] / shape->length : 0;
        shape->inverse[axis] = direction[axis] != 0 ? 1 / direction[axis] : 0;
    }
}

// The NaN of an unused lane is the second argument of each maximum, and so its result.
static inline rp_float4 gap(const probe *shape, int axis, rp_float4 low, rp_float4 high) {
    return rp_max4((rp_float4){0}, rp_max4(low - shape->high[axis], shape->low[axis] - high));
}

static inline uint32_t within_reach(const probe *shape, rp_float4 x, rp_float4 y, rp_float4 z,
                                    rp_float4 radius, float limit, rp_float4 *distances) {
    rp_float4 reach = shape->reach + (rp_float4)((rp_int4)radius & shape->counts_radius);
    *distances = rp_sqrt4(x * x + y * y + z * z);
    return rp_true_lanes(*distances <= rp_min4(reach, (rp_float4){limit, limit, limit, limit}));
}

// A first, coarse test against the box around a segment.
static inline uint32_t near_segment(const probe *shape, rp_float4 x, rp_float4 y, rp_float4 z,
                                    rp_float4 radius) {
    return rp_true_lanes(rp_max4(rp_max4(y, z), x) <=
                         (shape->reach + radius) * 1.001f + shape->margin);
}

static double miss_squared(const probe *shape, const double *offset, double along) {
    double x = offset[0] - shape->direction[0] * along, y = offset[1] - shape->direction[1] * along,
           z = offset[2] - shape->direction[2] * along;
    return x * x + y * y + z * z;
}

static double clamp_to_segment(const probe *shape, double along) {
    return along > shape->length ? shape->length : along > 0 ? along : 0;
}

// How far along the segment it first touches the ball. Negative if it never does.
static float sweep_ball(const probe *shape, rp_ball ball) {
    double offset[3] = {ball[0] - shape->from[0], ball[1] - shape->from[1],
                        ball[2] - shape->from[2]};
    double reach = (double)shape->reach[0] + ball[3], squared = reach * reach;
    double along = offset[0] * shape->direction[0] + offset[1] * shape->direction[1] +
                   offset[2] * shape->direction[2];
    if (miss_squared(shape, offset, 0) <= squared)
        return 0;
    if (!(miss_squared(shape, offset, clamp_to_segment(shape, along)) <= squared))
        return -1;
    double half_chord = squared - miss_squared(shape, offset, along);
    return (float)clamp_to_segment(shape, along - (half_chord > 0 ? sqrt(half_chord) : 0));
}

// No more than sweep_ball gives for any ball of the child. The margin is some thousand times the
// rounding error of either.
static float sweep_box(const probe *shape, const rp_node *node, uint32_t child) {
    double reach = (double)shape->reach[0] + node->radius[child], enter = 0, leave = shape->length;
    reach += 1e-12 * (reach + shape->length);
    for (int axis = 0; axis < 3; axis++) {
        double low = (node->low[axis][child] - shape->from[axis]) - reach;
        double high = (node->high[axis][child] - shape->from[axis]) + reach;
        double inverse = shape->inverse[axis];
        if (inverse == 0) {
            if (low > 0 || high < 0)
                return -1;
            continue;
        }
        double first = (inverse > 0 ? low : high) * inverse;
        double last = (inverse > 0 ? high : low) * inverse;
        enter = first > enter ? first : enter;
        leave = last < leave ? last : leave;
    }
    return enter <= leave ? (float)enter : -1;
}

static inline float greatest_distance(const rp_search *search) {
    uint32_t bits = (uint32_t)(search->limit >> 32);
    float distance;
    memcpy(&distance, &bits, sizeof distance);
    return search->count == search->capacity ? distance : INFINITY;
}

// The same as `gap` for a centre, but for its sign.
static RP__ALWAYS_INLINE rp_float4 gap_to(const probe *shape, search_form form, int axis,
                                          rp_float4 centre) {
    return form == POINT ? centre - shape->low[axis] : gap(shape, axis, centre, centre);
}

static RP__ALWAYS_INLINE void search_leaf(rp_search *search, const probe *shape,
                                          const rp_leaf *leaf, search_form form) {
    rp_float4 distances[RP_LEAF_SIZE / 4];
    uint32_t lanes = 0;
    bool is_segment = form == SEGMENT;
    float limit = greatest_distance(search);
    for (uint32_t i = 0; i < RP_LEAF_SIZE / 4; i++) {
        rp_float4 x = gap_to(shape, form, 0, leaf->x[i]), y = gap_to(shape, form, 1, leaf->y[i]),
                  z = gap_to(shape, form, 2, leaf->z[i]);
        lanes |= (is_segment ? near_segment(shape, x, y, z, leaf->radius[i])
                             : within_reach(shape, x, y, z, leaf->radius[i], limit, &distances[i]))
                 << 4 * i;
    }
    RP_EACH_BIT (lane, lanes) {
        float distance = is_segment ? sweep_ball(shape, rp_leaf_ball(leaf, lane))
                                    : distances[lane / 4][lane % 4];
        if (!is_segment || distance >= 0)
            offer(search, distance, leaf->ids[lane], leaf->layers[lane]);
    }
}

// An unused child has no layers, and so never passes.
static RP__ALWAYS_INLINE uint32_t test_children(const rp_search *search, const probe *shape,
                                                const rp_node *node, bool is_segment,
                                                rp_float4 *distances) {
    rp_float4 x = gap(shape, 0, node->low[0], node->high[0]),
              y = gap(shape, 1, node->low[1], node->high[1]),
              z = gap(shape, 2, node->low[2], node->high[2]);
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < 4; i++)
        lanes |= (uint32_t)((node->layers[i] & search->layers) != 0) << i;
    if (!is_segment)
        return lanes &
               within_reach(shape, x, y, z, node->radius, greatest_distance(search), distances);
    lanes &= near_segment(shape, x, y, z, node->radius);
    RP_EACH_BIT (i, lanes) {
        (*distances)[i] = sweep_box(shape, node, i);
        lanes &= ~((uint32_t)((*distances)[i] < 0) << i);
    }
    return lanes;
}

// A node or a leaf that is still to be searched. It holds no key below `bound`.
typedef struct visit {
    uint64_t bound;
    uint32_t child;
} visit;

// The number of bits in each value of four.
static inline uint32_t lane_count(uint32_t lanes) {
    return UINT64_C(0x4332322132212110) >> 4 * lanes & 7;
}

// Both of these write four visits, and return the place after those of `lanes`.
static inline visit *push_as_they_lie(visit *top, const rp_node *node, uint32_t lanes) {
    // Among balls in one place, the first child has the least ids, so it goes on top.
    for (uint32_t i = 4; i-- > 0;) {
        *top = (visit){0, node->children[i]};
        top += lanes >> i & 1;
    }
    return top;
}

// Each goes to its rank. Its index in the lowest bits settles ties as above, and those that are
// not in `lanes` are negative, so they rank last.
static inline visit *push_nearest_last(visit *top, const rp_node *node, uint32_t lanes,
                                       rp_float4 distances, uint32_t base) {
    rp_int4 passed = ((rp_int4){1, 2, 4, 8} & (int32_t)lanes) != 0;
    rp_int4 order = (((rp_int4)distances | ~passed) & ~3) | (rp_int4){0, 1, 2, 3};
    rp_int4 ranks = -(__builtin_shufflevector(order, order, 1, 2, 3, 0) > order) -
                    (__builtin_shufflevector(order, order, 2, 3, 0, 1) > order) -
                    (__builtin_shufflevector(order, order, 3, 0, 1, 2) > order);
    for (uint32_t i = 0; i < 4; i++)
        top[(uint32_t)ranks[i]] =
            (visit){key_of(distances[i], base + node->least_ids[i]), node->children[i]};
    return top + lane_count(lanes);
}

static inline void prefetch(const void *memory, size_t size_bytes) {
    for (size_t offset = 0; offset < size_bytes; offset += 64)
        __builtin_prefetch((const char *)memory + offset);
}

static inline void prefetch_child(const rp_tree *tree, uint32_t child) {
    const void *leaf = &tree->leaves[child & ~RP_LEAF_BIT];
    prefetch(child & RP_LEAF_BIT ? leaf : &tree->nodes[child & ~RP_LEAF_BIT], sizeof(rp_node));
}

// Order matters only when hits can rule out others. Until then, leaves are gathered into batches,
// so that the waits for their memory overlap.
static RP__ALWAYS_INLINE void walk(rp_search *search, const rp_tree *tree, search_form form) {
    bool is_segment = form == SEGMENT, is_large = tree->leaf_count > MOST_CACHED_LEAVES;
    visit stack[3 * RP_MAX_TREE_DEPTH + 8], *top = stack;
    const rp_leaf *batch[LEAF_BATCH];
    uint32_t batched = 0;
    bool ordered = search->kind == RP_SEARCH_NEAREST || search->capacity == 1;
    probe shape;
    aim(&shape, search, is_segment);
    for (*top++ = (visit){0, 0}; top > stack; ordered |= search->count == search->capacity) {
        while (top > stack && batched < (ordered ? 1 : LEAF_BATCH)) {
            visit next = *--top;
            if (next.bound > search->limit)
                continue;
            if (next.child & RP_LEAF_BIT) {
                batch[batched] = &tree->leaves[next.child & ~RP_LEAF_BIT];
                if (is_large)
                    prefetch(batch[batched], sizeof(rp_leaf));
                batched++;
                continue;
            }
            const rp_node *node = &tree->nodes[next.child];
            rp_float4 distances = {0};
            uint32_t lanes = test_children(search, &shape, node, is_segment, &distances);
            if (!lanes)
                continue;
            visit *first = top;
            top = ordered ? push_nearest_last(top, node, lanes, distances, search->base)
                          : push_as_they_lie(top, node, lanes);
            for (uint32_t i = 0; i < 2 && is_large; i++)
                prefetch_child(tree, top - first > (int)i ? top[-1 - (int)i].child : 0);
        }
        for (uint32_t i = 0; i < batched; i++)
            search_leaf(search, &shape, batch[i], form);
        batched = 0;
    }
}

static bool is_point(const rp_search *search) {
    return search->low[0] == search->high[0] && search->low[1] == search->high[1] &&
           search->low[2] == search->high[2];
}

void rp_search_tree(rp_search *search, const rp_tree *tree) {
    if (!tree->node_count)
        return;
    if (search->kind == RP_SEARCH_SEGMENT)
        walk(search, tree, SEGMENT);
    else if (is_point(search))
        walk(search, tree, POINT);
    else
        walk(search, tree, BOX);
}

void rp_search_ball(rp_search *search, uint32_t id, rp_ball ball, uint8_t layer) {
    bool is_segment = search->kind == RP_SEARCH_SEGMENT;
    rp_leaf leaf = {.x = {{ball[0], NAN, NAN, NAN}},
                    .y = {{ball[1]}},
                    .z = {{ball[2]}},
                    .radius = {{ball[3]}},
                    .ids = {id},
                    .layers = {layer},
                    .count = 1};
    probe shape = {0};
    for (uint32_t i = 1; i < RP_LEAF_SIZE / 4; i++)
        leaf.x[i] = (rp_float4){NAN, NAN, NAN, NAN};
    aim(&shape, search, is_segment);
    search_leaf(search, &shape, &leaf, is_segment ? SEGMENT : BOX);
}
