// A box is passed over only when no ball inside it could pass its own test with a key that is low
// enough. For all but segments, boxes and balls go through the same operations, each of which
// rounds monotonically, so that holds with no margin for error.
#include "world/spatial_search.h"

#include <reprise/detail/access.h>

#include <math.h>
#include <string.h>

enum { LARGEST_RANK_SORT = 24 };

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

static inline void offer(rp_search *search, float distance, uint32_t id, uint8_t layer) {
    uint64_t key = key_of(distance, search->base + id);
    if (key > search->limit || !(search->layers & rp_bit(layer)) ||
        (search->admits && !search->admits(search->context, id)))
        return;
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
    if (count <= LARGEST_RANK_SORT) {
        // Counting the lesser keys has no branch to mispredict.
        uint64_t sorted[LARGEST_RANK_SORT];
        for (size_t i = 0; i < count; i++) {
            size_t rank = 0;
            for (size_t other = 0; other < count; other++)
                rank += keys[other] < keys[i];
            sorted[rank] = keys[i];
        }
        memcpy(keys, sorted, count * sizeof *sorted);
        return;
    }
    make_heap(keys, count);
    while (--count) {
        uint64_t key = keys[count];
        keys[count] = keys[0];
        sift_down(keys, count, 0, key);
    }
}

// The search's shape, in the form that its tests want.
typedef struct probe {
    rp_float4 low[3], high[3], reach;
    rp_int4 counts_radius;
    // A segment is worked in doubles, in which nothing that floats can express overflows.
    double from[3], direction[3], inverse[3], length;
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
    for (int axis = 0; axis < 3; axis++) {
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

static RP__ALWAYS_INLINE void search_leaf(rp_search *search, const probe *shape,
                                          const rp_leaf *leaf, bool is_segment) {
    rp_float4 distances[RP_LEAF_SIZE / 4];
    uint32_t lanes = 0;
    float limit = greatest_distance(search);
    for (uint32_t i = 0; !is_segment && i < RP_LEAF_SIZE / 4; i++)
        lanes |= within_reach(shape, gap(shape, 0, leaf->x[i], leaf->x[i]),
                              gap(shape, 1, leaf->y[i], leaf->y[i]),
                              gap(shape, 2, leaf->z[i], leaf->z[i]), leaf->radius[i], limit,
                              &distances[i])
                 << 4 * i;
    for (uint32_t lane = 0; is_segment && lane < leaf->count; lane++) {
        uint32_t i = lane / 4, j = lane % 4;
        distances[i][j] = sweep_ball(
            shape, (rp_ball){leaf->x[i][j], leaf->y[i][j], leaf->z[i][j], leaf->radius[i][j]});
        lanes |= (uint32_t)(distances[i][j] >= 0) << lane;
    }
    RP_EACH_BIT (lane, lanes)
        offer(search, distances[lane / 4][lane % 4], leaf->ids[lane], leaf->layers[lane]);
}

static RP__ALWAYS_INLINE uint32_t test_children(const rp_search *search, const probe *shape,
                                                const rp_node *node, bool is_segment,
                                                rp_float4 *distances) {
    uint32_t lanes = 0;
    if (!is_segment)
        lanes = within_reach(shape, gap(shape, 0, node->low[0], node->high[0]),
                             gap(shape, 1, node->low[1], node->high[1]),
                             gap(shape, 2, node->low[2], node->high[2]), node->radius,
                             greatest_distance(search), distances);
    for (uint32_t i = 0; is_segment && i < node->count; i++) {
        (*distances)[i] = sweep_box(shape, node, i);
        lanes |= (uint32_t)((*distances)[i] >= 0) << i;
    }
    return lanes;
}

// A node or a leaf that is still to be searched, and the least key that it could hold.
typedef struct visit {
    uint64_t bound;
    uint32_t child;
} visit;

static RP__ALWAYS_INLINE void walk(rp_search *search, const rp_tree *tree, bool is_segment) {
    visit stack[3 * RP_MAX_TREE_DEPTH + 4], *top = stack;
    probe shape;
    aim(&shape, search, is_segment);
    *top++ = (visit){0, 0};
    while (top > stack) {
        visit next = *--top, *first = top;
        if (next.bound > search->limit)
            continue;
        if (next.child & RP_LEAF_BIT) {
            search_leaf(search, &shape, &tree->leaves[next.child & ~RP_LEAF_BIT], is_segment);
            continue;
        }
        const rp_node *node = &tree->nodes[next.child];
        rp_float4 distances = {0};
        // The nearest child goes on top, since its hits may rule out the others. An unused child
        // has no layers.
        RP_EACH_BIT (i, test_children(search, &shape, node, is_segment, &distances)) {
            if (!(node->layers[i] & search->layers))
                continue;
            visit child = {key_of(distances[i], search->base + node->least_ids[i]),
                           node->children[i]};
            visit *place = top++;
            for (; place > first && place[-1].bound < child.bound; place--)
                *place = place[-1];
            *place = child;
        }
    }
}

void rp_search_tree(rp_search *search, const rp_tree *tree) {
    if (tree->node_count && search->kind == RP_SEARCH_SEGMENT)
        walk(search, tree, true);
    else if (tree->node_count)
        walk(search, tree, false);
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
    probe shape;
    for (uint32_t i = 1; i < RP_LEAF_SIZE / 4; i++)
        leaf.x[i] = (rp_float4){NAN, NAN, NAN, NAN};
    aim(&shape, search, is_segment);
    search_leaf(search, &shape, &leaf, is_segment);
}
