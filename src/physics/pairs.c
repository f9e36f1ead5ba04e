// Which bodies touch. A sweep along one axis finds the near pairs, which are then sorted, so the
// choice of axis changes no result.
#include <reprise/actor.h>
#include <reprise/swarm.h>

#include "physics/system.h"

#include <string.h>

static bool is_ancestor(const rp_world *world, const rp_body *upper, const rp_body *lower) {
    rp_actor above = lower->actor;
    for (uint32_t depth = lower->depth; depth > upper->depth; depth--)
        above = rp_parent(world, above);
    return rp_actor_equal(above, upper->actor);
}

static bool may_touch(const rp_world *world, const rp_body *a, const rp_body *b) {
    const rp_physics *first = a->physics, *second = b->physics;
    if ((first->ignored_layers & b->layer_bit) || (second->ignored_layers & a->layer_bit))
        return false;
    bool sensed = (first->trigger || second->trigger) &&
                  (first->motion != RP_MOTION_STATIC || second->motion != RP_MOTION_STATIC);
    if (!sensed && !a->dynamic && !b->dynamic)
        return false;
    // What is carried by a body would push it away for ever.
    const rp_body *upper = a->depth < b->depth ? a : b, *lower = upper == a ? b : a;
    return lower->dynamic || !is_ancestor(world, upper, lower);
}

static double along(vector v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static int widest_axis(const rp_physics_system *system) {
    vector sum = {0}, squares = {0};
    for (uint32_t i = 0; i < system->bodies.count; i++) {
        vector at = system->bodies.items[i].shape.position;
        sum = plus(sum, at);
        squares = plus(squares, (vector){at.x * at.x, at.y * at.y, at.z * at.z});
    }
    vector spread = minus(times(squares, system->bodies.count),
                          (vector){sum.x * sum.x, sum.y * sum.y, sum.z * sum.z});
    return spread.x >= spread.y && spread.x >= spread.z ? 0 : spread.z >= spread.y ? 2 : 1;
}

// An integer with the same order as the float.
static uint32_t rank_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | UINT32_C(1) << 31;
}

// Rounding to floats keeps the order of any two numbers or makes them equal, so it loses no pair.
static bool lay_out_spans(rp_physics_system *system) {
    const vector margin = {RP_TOUCH_MARGIN, RP_TOUCH_MARGIN, RP_TOUCH_MARGIN};
    uint32_t count = system->bodies.count;
    int axis = widest_axis(system);
    if (!rp_list_reserve(system->allocator, system->bounds, count) ||
        !rp_list_reserve(system->allocator, system->spans, count) ||
        !rp_list_reserve(system->allocator, system->keys, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        rp_bounds *bounds = &system->bounds.items[i];
        *bounds = rp_shape_bounds(&system->bodies.items[i].shape);
        bounds->high = plus(bounds->high, margin);
        system->keys.items[i] = (uint64_t)rank_of((float)along(bounds->low, axis)) << 32 | i;
    }
    system->keys.count = count;
    if (!rp_keys_sort(system->allocator, &system->keys))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        rp_span *span = &system->spans.items[i];
        span->body = rp_key_last(system->keys.items[i]);
        for (int turn = 0; turn < 3; turn++) {
            span->low[turn] = (float)along(system->bounds.items[span->body].low, (axis + turn) % 3);
            span->high[turn] =
                (float)along(system->bounds.items[span->body].high, (axis + turn) % 3);
        }
    }
    return true;
}

static bool is_clear_of(const rp_shape *plane, const rp_bounds *other) {
    vector up = plane->axes.y;
    if (plane->kind != RP_COLLIDER_PLANE)
        return false;
    vector lowest = {up.x > 0 ? other->low.x : other->high.x,
                     up.y > 0 ? other->low.y : other->high.y,
                     up.z > 0 ? other->low.z : other->high.z};
    return dot(up, minus(lowest, plane->position)) > 2 * RP_TOUCH_MARGIN;
}

static bool consider(rp_physics_system *system, uint32_t first, uint32_t second) {
    const rp_body *a = &system->bodies.items[first], *b = &system->bodies.items[second];
    if (is_clear_of(&a->shape, &system->bounds.items[second]) ||
        is_clear_of(&b->shape, &system->bounds.items[first]) || !may_touch(system->world, a, b))
        return true;
    return rp_list_append(system->allocator, system->keys, rp_pair_key(first, second));
}

static bool sweep(rp_physics_system *system) {
    const rp_span *end = system->spans.items + system->bodies.count;
    system->keys.count = 0;
    for (const rp_span *next = system->spans.items; next < end;) {
        const rp_span a = *next++;
        for (const rp_span *b = next; b < end && b->low[0] <= a.high[0]; b++) {
            int meet = (b->low[1] <= a.high[1]) & (a.low[1] <= b->high[1]);
            if (meet && b->low[2] <= a.high[2] && a.low[2] <= b->high[2] &&
                !consider(system, a.body, b->body))
                return false;
        }
    }
    return rp_keys_sort(system->allocator, &system->keys);
}

// Merges the near pairs with the last step's touches.
bool rp_pairs_find(rp_physics_system *system) {
    const rp_keys *near = &system->keys, *old = &system->old_touches;
    system->pairs.count = 0;
    if (!system->bodies.count)
        return true;
    if (!lay_out_spans(system) || !sweep(system) ||
        !rp_list_reserve(system->allocator, system->pairs, (size_t)near->count + old->count))
        return false;
    for (uint32_t i = 0, k = 0; i < near->count || k < old->count;) {
        uint64_t near_key = i < near->count ? near->items[i] : UINT64_MAX;
        uint64_t old_key = k < old->count ? old->items[k] >> RP_INDEX_BITS : UINT64_MAX;
        uint64_t key = near_key < old_key ? near_key : old_key;
        rp_pair pair = {.a = rp_key_first(key),
                        .b = rp_key_last(key),
                        .row = key == old_key ? rp_key_last(old->items[k++]) : RP_NO_INDEX,
                        .near = key == near_key,
                        .touches = key == old_key};
        pair.trigger = system->bodies.items[pair.a].physics->trigger ||
                       system->bodies.items[pair.b].physics->trigger;
        system->pairs.items[system->pairs.count++] = pair;
        i += pair.near;
    }
    return true;
}

static bool test(rp_physics_system *system, rp_pair *pair) {
    const rp_shape *a = &system->bodies.items[pair->a].shape;
    const rp_shape *b = &system->bodies.items[pair->b].shape;
    bool planar = system->settings.planar, touched = pair->touches;
    pair->tested = true;
    pair->touches = false;
    if (!pair->near)
        return true;
    if (!rp_list_reserve(system->allocator, system->contacts,
                         (size_t)system->contacts.count + RP_MOST_CONTACTS))
        return false;
    pair->first_contact = system->contacts.count;
    pair->contact_count = rp_shapes_collide(&system->geoms, a, b, planar,
                                            system->contacts.items + pair->first_contact);
    system->contacts.count += pair->contact_count;
    pair->touches = pair->contact_count ||
                    (touched && rp_shapes_are_near(&system->geoms, a, b, planar, RP_TOUCH_MARGIN));
    return true;
}

// A new touch may wake an island, whose pairs then need testing too.
bool rp_pairs_test(rp_physics_system *system) {
    const rp_body *bodies = system->bodies.items;
    system->contacts.count = 0;
    rp_islands_wake(system);
    do {
        for (uint32_t i = 0; i < system->pairs.count; i++) {
            rp_pair *pair = &system->pairs.items[i];
            if (!pair->tested &&
                (bodies[pair->a].active || bodies[pair->b].active || !pair->near) &&
                !test(system, pair))
                return false;
        }
    } while (rp_islands_wake(system));
    return true;
}
