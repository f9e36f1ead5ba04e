// The pairs that touch, which are the rows of a swarm and so are state. A row is made for each
// begin and blanked for each end, so the two always alternate.
#include <reprise/component.h>
#include <reprise/swarm.h>

#include "engine/describe.h"
#include "physics/system.h"
#include "world/swarm/revision.h"

// Making the index costs about as much as this many scans.
enum { SCANS_BEFORE_INDEXING = 16 };

typedef struct touch {
    rp_actor first, second; // By slot. Both are null once it has ended.
    bool trigger;
} touch;

static RP_DESCRIBE_STRUCT(touch, RP_MEMBER(touch, rp_actor, first),
                          RP_MEMBER(touch, rp_actor, second), RP_MEMBER(touch, bool, trigger));

const rp_component rp_physics_touch_type = {
    .name = "physics_touch",
    .type = RP_TYPE(touch),
    .storage = RP_STORAGE_SWARM,
    .swarm = &(const rp_swarm_rules){.capacity = RP_MOST_TOUCHES},
    .runtime_only = true,
    .built_in = true,
    .file = "the engine"};

#define TOUCHES (&rp_physics_touch_type)

typedef struct columns {
    const rp_actor *first, *second;
    uint32_t extent;
} columns;

static columns columns_of(rp_world *world) {
    const void *arrays[3] = {0};
    rp_swarm_read_columns(world, TOUCHES, arrays, RP_COUNT_OF(arrays));
    return (columns){arrays[0], arrays[1], arrays[0] ? rp_swarm_extent(world, TOUCHES) : 0};
}

static rp_body *body_of(rp_physics_system *system, rp_actor actor) {
    rp_body *bodies = system->bodies.items;
    uint32_t low = 0, high = system->bodies.count;
    if (actor.index < high) { // No body comes later than its slot, and most come near it.
        high = actor.index + 1;
        uint32_t gaps = bodies[actor.index].actor.index - actor.index;
        low = gaps < actor.index ? actor.index - gaps : 0;
    }
    while (low + 1 < high) {
        uint32_t middle = (low + high) / 2;
        *(bodies[middle].actor.index <= actor.index ? &low : &high) = middle;
    }
    return low < high && rp_actor_equal(bodies[low].actor, actor) ? &bodies[low] : NULL;
}

// A row is stale if a body has gone without `on_disable`, as in a save from an older game.
bool rp_touches_recall(rp_physics_system *system) {
    columns rows = columns_of(system->world);
    system->old_touches.count = system->stale_rows.count = 0;
    for (uint32_t row = 0; row < rows.extent; row++) {
        if (rp_actor_is_null(rows.first[row]) && rp_actor_is_null(rows.second[row]))
            continue;
        rp_body *a = body_of(system, rows.first[row]), *b = body_of(system, rows.second[row]);
        if (a && b && a != b) {
            uint64_t key = rp_pair_key(a->island, b->island); // Each is still its own index.
            a->touches++, b->touches++;
            if (!rp_list_append(system->allocator, system->old_touches, key << RP_INDEX_BITS | row))
                return false;
            continue;
        }
        if (a || b)
            (a ? a : b)->active = true;
        if (!rp_list_append(system->allocator, system->stale_rows, row))
            return false;
    }
    // A saved part brings its bodies without their rows, so even one that is asleep must look
    // again.
    for (uint32_t i = 0; i < system->bodies.count; i++) {
        rp_body *body = &system->bodies.items[i];
        body->active |= body->touches != body->physics->state.touches;
    }
    return rp_keys_sort(system->allocator, &system->old_touches);
}

// A retired row lives until the next boundary, so it is blanked too.
static rp_status take_row(rp_world *world, uint32_t row, rp_news *news) {
    touch ended = {0};
    rp_status status = rp_swarm_get(world, TOUCHES, row, &ended, sizeof ended);
    *news = (rp_news){ended.first, {.other = ended.second, .trigger = ended.trigger}};
    if (!status)
        status = rp_swarm_set(world, TOUCHES, row, &(touch){0}, sizeof(touch));
    return status ? status : rp_swarm_retire(world, TOUCHES, row);
}

static rp_status add_news(rp_physics_system *system, rp_news news) {
    return rp_list_append(system->allocator, system->news, news)
               ? RP_OK
               : rp_world_fail(system->world, RP_OUT_OF_MEMORY, "out of memory");
}

static rp_status end(rp_physics_system *system, uint32_t row) {
    rp_news news;
    rp_status status = take_row(system->world, row, &news);
    return status ? status : add_news(system, news);
}

static rp_status begin(rp_physics_system *system, const rp_pair *pair) {
    const rp_body *a = &system->bodies.items[pair->a], *b = &system->bodies.items[pair->b];
    const rp_contact *deepest = &system->contacts.items[pair->first_contact];
    touch begun = {a->actor, b->actor, pair->trigger};
    rp_status status = rp_swarm_spawn(system->world, TOUCHES, &begun, sizeof begun, 1, NULL);
    if (status == RP_FULL)
        return rp_body_refuse(system->world, a->actor, "a world can have 131,072 touching pairs");
    vector closing = minus(rp_velocity_at(b, deepest->point), rp_velocity_at(a, deepest->point));
    rp_collision collision = {.other = b->actor,
                              .begins = true,
                              .trigger = pair->trigger,
                              .point = narrow(deepest->point),
                              .normal = narrow(deepest->normal),
                              .speed = (float)greater(dot(closing, deepest->normal), 0)};
    return status ? status : add_news(system, (rp_news){a->actor, collision});
}

rp_status rp_touches_update(rp_physics_system *system) {
    const rp_pair *pairs = system->pairs.items;
    rp_status status = RP_OK;
    system->news.count = 0;
    for (uint32_t i = 0; i < system->stale_rows.count && !status; i++)
        status = end(system, (uint32_t)system->stale_rows.items[i]);
    for (uint32_t i = 0; i < system->pairs.count && !status; i++)
        if (!pairs[i].touches && pairs[i].row != RP_NO_INDEX)
            status = end(system, pairs[i].row);
    for (uint32_t i = 0; i < system->pairs.count && !status; i++)
        if (pairs[i].touches && pairs[i].row == RP_NO_INDEX)
            status = begin(system, &pairs[i]);
    return status;
}

bool rp_touches_count(rp_physics_system *system) {
    rp_body *bodies = system->bodies.items;
    for (uint32_t i = 0; i < system->pairs.count; i++) {
        const rp_pair *pair = &system->pairs.items[i];
        uint32_t change = (uint32_t)pair->touches - (pair->row != RP_NO_INDEX);
        bodies[pair->a].touches += change;
        bodies[pair->b].touches += change;
    }
    for (uint32_t i = 0; i < system->bodies.count; i++) {
        if (bodies[i].touches == bodies[i].physics->state.touches)
            continue;
        rp_physics *physics = rp_get(system->world, bodies[i].actor, rp_physics);
        if (!physics)
            return false;
        physics->state.touches = bodies[i].touches;
    }
    return true;
}

static void tell(rp_world *world, rp_news news) {
    rp_actor second = news.collision.other;
    rp_notify_collision(world, news.actor, &news.collision);
    news.collision.other = news.actor;
    news.collision.normal = rp_vec3_sub((rp_vec3){0}, news.collision.normal);
    rp_notify_collision(world, second, &news.collision);
}

void rp_touches_report(rp_physics_system *system) {
    for (uint32_t i = 0; i < system->news.count; i++)
        tell(system->world, system->news.items[i]);
}

static bool make_index(rp_physics_system *system, columns rows) {
    rp_keys *keys = &system->touch_index.keys;
    keys->count = 0;
    if (!rp_list_reserve(system->allocator, *keys, 2 * (size_t)rows.extent))
        return false;
    for (uint32_t row = 0; row < rows.extent; row++) {
        keys->items[keys->count++] = (uint64_t)rows.first[row].index << RP_INDEX_BITS | row;
        keys->items[keys->count++] = (uint64_t)rows.second[row].index << RP_INDEX_BITS | row;
    }
    return rp_keys_sort(system->allocator, keys);
}

// Null if the rows are to be scanned.
static rp_touch_index *open_index(rp_world *world, columns rows) {
    rp_physics_system *system = rp_subsystem_find(world, &rp_physics_system_type);
    if (!system)
        return NULL;
    rp_touch_index *index = &system->touch_index;
    uint64_t revision = rp_swarm_revision(world, TOUCHES);
    if (index->revision != revision)
        *index = (rp_touch_index){index->keys, revision, 0, false};
    if (!index->made && ++index->scans > SCANS_BEFORE_INDEXING)
        index->made = make_index(system, rows);
    return index;
}

// The first row from `row` on that may have the actor, or else the rows' extent.
static uint32_t next_row(const rp_touch_index *index, columns rows, rp_actor actor, uint32_t row) {
    if (!index || !index->made) {
        while (row < rows.extent && rows.first[row].index != actor.index &&
               rows.second[row].index != actor.index)
            row++;
        return row;
    }
    const uint64_t *keys = index->keys.items, least = (uint64_t)actor.index << RP_INDEX_BITS | row;
    uint32_t low = 0, high = index->keys.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (keys[middle] < least)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < index->keys.count && keys[low] >> RP_INDEX_BITS == actor.index;
    return found ? rp_key_last(keys[low]) : rows.extent;
}

void rp_touches_end(rp_world *world, rp_actor actor) {
    columns rows = columns_of(world);
    rp_touch_index *index = open_index(world, rows);
    for (uint32_t row = 0; (row = next_row(index, rows, actor, row)) < rows.extent; row++) {
        bool is_first = rp_actor_equal(rows.first[row], actor);
        if (!is_first && !rp_actor_equal(rows.second[row], actor))
            continue;
        rp_actor partner = is_first ? rows.second[row] : rows.first[row];
        uint64_t revision = rp_swarm_revision(world, TOUCHES);
        rp_news news;
        if (take_row(world, row, &news))
            return;
        if (index && index->revision == revision)
            index->revision = rp_swarm_revision(world, TOUCHES);
        rp_physics *other = rp_get(world, partner, rp_physics);
        if (other && other->state.touches)
            other->state.touches--;
        if (other && !news.collision.trigger && other->motion == RP_MOTION_DYNAMIC)
            rp_physics_wake(other);
        tell(world, news);
    }
}
