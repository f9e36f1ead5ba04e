// What `reprise play` shows: the level's rooms in a row, with what is in each.
#include "dungeon.h"

#define ROOM_WIDTH 210.0f
#define ROOM_GAP 30.0f

static const rp_color stone = {0.2f, 0.22f, 0.28f, 1}, torchlit = {0.42f, 0.32f, 0.2f, 1};
static const rp_color gold = {1, 0.82f, 0.35f, 1}, blood = {1, 0.45f, 0.4f, 1};

static void list_contents(rp_frame *frame, rp_world *world, rp_actor holder, rp_screen_text *line) {
    for (rp_actor each = rp_first_child(world, holder); rp_alive(world, each);
         each = rp_next_sibling(world, each)) {
        const Fighter *monster = rp_read(world, each, Fighter);
        line->position.y += 28;
        line->color = monster ? blood : rp_has(world, each, Item) ? gold : (rp_color){0};
        if (monster)
            rp_frame_text(frame, line, "%s, %d hp", rp_name(world, each), (int)monster->hp);
        else
            rp_frame_text(frame, line, "%s", rp_name(world, each));
        list_contents(frame, world, each, line);
    }
}

static void draw_room(rp_frame *frame, rp_world *world, rp_actor room, float left, bool lit) {
    rp_frame_sprite(frame, &(rp_screen_sprite){.position = {left, 100},
                                               .size = {ROOM_WIDTH, 200},
                                               .color = lit ? torchlit : stone});
    rp_frame_sprite(frame, &(rp_screen_sprite){.position = {left + ROOM_WIDTH, 180},
                                               .size = {ROOM_GAP, 40},
                                               .color = stone});
    rp_screen_text line = {.position = {left + 12, 112}, .height = 22};
    rp_frame_text(frame, &line, "%s", rp_name(world, room));
    line.position.y += 20;
    list_contents(frame, world, room, &line);
}

void draw_map(rp_frame *frame, rp_world *world) {
    const Level *level = rp_read_resource(world, Level);
    rp_frame_text(frame, &(rp_screen_text){.position = {40, 30}, .height = 36}, "Level %d",
                  (int)level->depth);
    RP_FOR_EACH (world, hero, RP_READ(Explorer, explorer), RP_READ(Fighter, fighter)) {
        float left = 40;
        for (rp_actor room = level->entrance; rp_has(world, room, Room);
             room = rp_read(world, room, Room)->next) {
            draw_room(frame, world, room, left, rp_actor_equal(room, explorer->state.room));
            left += ROOM_WIDTH + ROOM_GAP;
        }
        rp_screen_text line = {.position = {40, 340}};
        rp_frame_text(frame, &line, "The hero %s %d hp and %d gold",
                      explorer->state.escaped ? "has escaped with" : "has", (int)fighter->hp,
                      (int)inventory_of(world, hero).gold);
        list_contents(frame, world, hero, &line);
    }
}
