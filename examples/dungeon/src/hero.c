// The hero does one thing in each tick, and tells of it. The inventory is the hero's children.
#include "dungeon.h"

#include <stdio.h>

enum { LOW_HP = 8 };

// The parent's first child with the component, or null.
static rp_actor child_with(rp_world *world, rp_actor parent, const rp_component *component) {
    rp_actor child = rp_first_child(world, parent);
    while (rp_alive(world, child) && !rp_component_has(world, child, component))
        child = rp_next_sibling(world, child);
    return child;
}

Item inventory_of(rp_world *world, rp_actor actor) {
    Item sum = {0};
    RP_FOR_EACH (world, each, RP_READ(Item, item)) {
        if (rp_actor_equal(rp_parent(world, each), actor))
            sum = (Item){sum.gold + item->gold, sum.damage + item->damage,
                         sum.healing + item->healing};
    }
    return sum;
}

static bool drink(rp_world *world, rp_actor hero) {
    Fighter *fighter = rp_require(world, hero, Fighter);
    RP_FOR_EACH (world, each, RP_READ(Item, item)) {
        if (fighter->hp <= LOW_HP && item->healing &&
            rp_actor_equal(rp_parent(world, each), hero)) {
            fighter->hp += item->healing;
            printf("    drinks %s\n", rp_name(world, each));
            rp_despawn(world, each);
            return true;
        }
    }
    return false;
}

static bool fight(rp_world *world, rp_actor hero, rp_actor room, const rp_tick *tick) {
    rp_actor monster = child_with(world, room, RP_COMPONENT_OF(Fighter));
    if (!rp_alive(world, monster))
        return false;
    Fighter *ours = rp_require(world, hero, Fighter), *theirs = rp_require(world, monster, Fighter);
    theirs->hp -= ours->damage + inventory_of(world, hero).damage;
    if (theirs->hp > 0) {
        ours->hp -= (int32_t)rp_random_range(tick, rp_actor_key(monster), 0, 1, theirs->damage);
    } else {
        printf("    beats %s, with %d hp left\n", rp_name(world, monster), (int)ours->hp);
        rp_despawn(world, monster);
    }
    return true;
}

static bool loot(rp_world *world, rp_actor hero, rp_actor room) {
    for (rp_actor holder = rp_first_child(world, room); rp_alive(world, holder);
         holder = rp_next_sibling(world, holder)) {
        rp_actor item = child_with(world, holder, RP_COMPONENT_OF(Item));
        if (rp_alive(world, item)) {
            printf("    takes %s from %s\n", rp_name(world, item), rp_name(world, holder));
            rp_set_parent(world, item, hero);
            // Without this it would still belong to the level, and go when that closes.
            rp_set_scene(world, item, rp_scene_of(world, hero));
            return true;
        }
    }
    return false;
}

static void enter(Explorer *self, rp_world *world, rp_actor room) {
    self->state.room = room;
    printf("  enters %s\n", rp_name(world, room));
}

static void move_on(Explorer *self, rp_world *world, rp_actor hero) {
    rp_actor next = rp_require(world, self->state.room, Room)->next;
    if (rp_alive(world, next)) {
        enter(self, world, next);
    } else if (rp_read_resource(world, Level)->depth == rp_read_resource(world, Plan)->levels) {
        self->state.escaped = true;
    } else if (descend(world) == RP_OK) {
        printf("  takes the stairs with %d gold\n", (int)inventory_of(world, hero).gold);
    } else {
        rp_fault(world, "the stairs lead nowhere");
    }
}

static void explore(Explorer *self, rp_world *world, rp_actor hero, const rp_tick *tick) {
    rp_actor room = self->state.room;
    if (self->state.escaped || rp_require(world, hero, Fighter)->hp <= 0)
        return;
    if (!rp_alive(world, room)) { // It went with its level, or the game has only begun.
        const Level *level = rp_read_resource(world, Level);
        printf("On level %d, the hero\n", (int)level->depth);
        enter(self, world, level->entrance);
    } else if (!drink(world, hero) && !fight(world, hero, room, tick) && !loot(world, hero, room)) {
        move_on(self, world, hero);
    }
}

RP_DEFINE_COMPONENT(Explorer, .name = "explorer", .required = RP_LIST(Fighter), .update = explore);
