// What scenes and prefabs can name, and how a run ends.
#include "dungeon.h"

#include <stdio.h>

RP_DEFINE_RESOURCE(Plan, .name = "plan",
                   .defaults = {.levels = 1, .fewest_rooms = 1, .most_rooms = 1});
RP_DEFINE_RESOURCE(Level, .name = "level");
RP_DEFINE_COMPONENT(Room, .name = "room");
RP_DEFINE_COMPONENT(Item, .name = "item");
RP_DEFINE_COMPONENT(Fighter, .name = "fighter", .defaults = {.hp = 5, .damage = 2});

RP_DEFINE_ACTOR(Hero, .name = "hero", .components = RP_LIST(Fighter, Explorer),
                .defaults = {RP_DEFAULT(Fighter, hp, 14)});
RP_DEFINE_ACTOR(Monster, .name = "monster", .components = RP_LIST(Fighter));
RP_DEFINE_ACTOR(Chamber, .name = "room", .components = RP_LIST(Room));
RP_DEFINE_ACTOR(Loot, .name = "item", .components = RP_LIST(Item));

static bool is_over(rp_world *world) {
    RP_FOR_EACH (world, hero, RP_READ(Explorer, explorer), RP_READ(Fighter, fighter)) {
        if (!explorer->state.escaped && fighter->hp > 0)
            return false;
    }
    return true;
}

static void print_ending(rp_world *world) {
    RP_FOR_EACH (world, hero, RP_READ(Explorer, explorer), RP_READ(Fighter, fighter)) {
        const char *fate = fighter->hp > 0 ? "is still below" : "falls";
        printf("The hero %s with %d gold.\n", explorer->state.escaped ? "escapes" : fate,
               (int)inventory_of(world, hero).gold);
    }
}

RP_DEFINE_GAME(.setup = generate_dungeon, .finished = is_over, .report = print_ending,
               .frame = draw_map);
