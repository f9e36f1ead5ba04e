// The order of a file decides three things: the order of siblings, that of the slots within a type,
// and that in which types take new tiles. So each actor is written after its predecessor in each of
// the three, and otherwise in slot order. A world that has been played can make them contradict one
// another, and then only the siblings count. Sorting once more, for the slots that loading the
// result would give, reaches the order that every later save repeats.
#include "content/scene/order.h"

#include <reprise/actor.h>
#include <reprise/world.h>

#include <stdlib.h>
#include <string.h>

enum { TILE_SLOTS = 64 };
enum { SIBLING, SAME_TYPE, TILE_OPENER, LINKS };
enum { WAITING, VISITING, PLACED };

// Items are numbered from one, so that zero can mean none.
typedef struct item {
    rp_actor actor;
    uint32_t type; // Its id plus one, or zero for an empty actor.
    uint32_t slot;
    uint32_t before[LINKS];
    uint32_t waiter; // The item whose visit led here.
    uint32_t mark;
} item;

typedef struct sorter {
    item *items;
    uint32_t count;
    uint32_t *by_slot, *order;
    uint32_t *by_type; // Scratch.
    uint32_t type_count;
} sorter;

static uint32_t type_number(const rp_game *game, const rp_actor_type *type) {
    uint32_t id = 0;
    while (type && rp_game_actor_type(game, id) != type)
        id++;
    return type ? id + 1 : 0;
}

static int compare_slots(const void *actor, const void *other) {
    uint32_t a = ((const rp_actor *)actor)->index, b = ((const item *)other)->actor.index;
    return (a > b) - (a < b);
}

static void gather(sorter *sort, const rp_world *world) {
    rp_actor actor = RP_NULL_ACTOR;
    for (uint32_t i = 1; i <= sort->count; i++) {
        actor = rp_find_next(world, actor);
        const item *last = &sort->items[i - 1];
        bool same_tile = i > 1 && last->slot / TILE_SLOTS == actor.index / TILE_SLOTS;
        uint32_t type =
            same_tile ? last->type : type_number(rp_world_game(world), rp_type_of(world, actor));
        sort->items[i] = (item){.actor = actor, .type = type, .slot = actor.index};
        sort->by_slot[i - 1] = i;
    }
    for (uint32_t i = 1; i <= sort->count; i++) {
        rp_actor next = rp_next_sibling(world, sort->items[i].actor);
        item *found = rp_actor_is_null(next) ? NULL
                                             : bsearch(&next, sort->items + 1, sort->count,
                                                       sizeof(item), compare_slots);
        if (found)
            found->before[SIBLING] = i;
    }
}

static void link_by_slot(sorter *sort) {
    memset(sort->by_type, 0, sort->type_count * sizeof *sort->by_type);
    uint32_t opener = 0;
    for (uint32_t i = 0; i < sort->count; i++) {
        uint32_t number = sort->by_slot[i];
        item *each = &sort->items[number];
        each->before[SAME_TYPE] = sort->by_type[each->type];
        sort->by_type[each->type] = number;
        bool opens = !opener || sort->items[opener].slot / TILE_SLOTS != each->slot / TILE_SLOTS;
        each->before[TILE_OPENER] = opens ? opener : 0;
        if (opens)
            opener = number;
    }
}

// Fills `order`, heeding the first `link_count` links. False if they form a cycle.
static bool place_all(sorter *sort, int link_count) {
    item *items = sort->items;
    for (uint32_t i = 1; i <= sort->count; i++)
        items[i].mark = WAITING;
    items[0].mark = PLACED;
    uint32_t placed = 0;
    for (uint32_t i = 0; i < sort->count; i++) {
        uint32_t at = sort->by_slot[i];
        items[at].waiter = 0;
        while (items[at].mark != PLACED) {
            items[at].mark = VISITING;
            uint32_t first = 0;
            for (int link = 0; link < link_count; link++)
                if (items[items[at].before[link]].mark != PLACED)
                    first = items[at].before[link];
            if (items[first].mark == VISITING)
                return false;
            if (first) {
                items[first].waiter = at;
            } else {
                items[at].mark = PLACED;
                sort->order[placed++] = at;
            }
            at = first ? first : items[at].waiter;
        }
    }
    return true;
}

// Gives each item the slot that it would get if `order` were loaded into a new world.
static bool reassign_slots(sorter *sort, const rp_allocator *allocator) {
    memset(sort->by_type, 0, sort->type_count * sizeof *sort->by_type);
    uint32_t end = 0;
    for (uint32_t i = 0; i < sort->count; i++) {
        item *each = &sort->items[sort->order[i]];
        if (sort->by_type[each->type] % TILE_SLOTS == 0) {
            sort->by_type[each->type] = end;
            end += TILE_SLOTS;
        }
        each->slot = sort->by_type[each->type]++;
    }
    uint32_t *slots = rp_allocate(allocator, end * sizeof *slots);
    if (!slots)
        return false;
    for (uint32_t i = 1; i <= sort->count; i++)
        slots[sort->items[i].slot] = i;
    for (uint32_t slot = 0, filled = 0; slot < end; slot++)
        if (slots[slot])
            sort->by_slot[filled++] = slots[slot];
    rp_release(allocator, slots, end * sizeof *slots);
    return true;
}

static bool sort_into(sorter *sort, const rp_world *world, rp_actor *actors) {
    gather(sort, world);
    link_by_slot(sort);
    if (!place_all(sort, LINKS))
        place_all(sort, SIBLING + 1);
    if (!reassign_slots(sort, rp_world_allocator(world)))
        return false;
    link_by_slot(sort);
    place_all(sort, LINKS);
    for (uint32_t i = 0; i < sort->count; i++)
        actors[i] = sort->items[sort->order[i]].actor;
    return true;
}

bool rp_scene_order(const rp_world *world, rp_buffer *actors) {
    sorter sort = {.type_count = 1};
    for (rp_actor actor = rp_find_next(world, RP_NULL_ACTOR); !rp_actor_is_null(actor);
         actor = rp_find_next(world, actor))
        sort.count++;
    if (!sort.count)
        return true;
    while (rp_game_actor_type(rp_world_game(world), sort.type_count - 1))
        sort.type_count++;

    const rp_allocator *allocator = rp_world_allocator(world);
    size_t item_bytes = ((size_t)sort.count + 1) * sizeof(item);
    size_t number_bytes = (2 * (size_t)sort.count + sort.type_count) * sizeof(uint32_t);
    sort.items = rp_allocate(allocator, item_bytes);
    sort.by_slot = rp_allocate(allocator, number_bytes);
    rp_actor *sorted = rp_buffer_push(allocator, actors, sort.count * sizeof *sorted);
    bool done = sort.items && sort.by_slot && sorted;
    if (done) {
        sort.order = sort.by_slot + sort.count;
        sort.by_type = sort.order + sort.count;
        done = sort_into(&sort, world, sorted);
    }
    rp_release(allocator, sort.items, item_bytes);
    rp_release(allocator, sort.by_slot, number_bytes);
    return done;
}
