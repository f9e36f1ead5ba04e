// What `reprise play` shows. Squares are not transforms, so the board is drawn on the screen.
#include "arena.h"

enum { REACH = 6, SQUARE_SIZE = 48 };

static rp_vec2 middle_of(rp_frame *frame, Square square) {
    return (rp_vec2){rp_frame_get_info(frame)->size.x / 2 + (float)(square.x * SQUARE_SIZE),
                     380 + (float)(square.y * SQUARE_SIZE)};
}

static void fill(rp_frame *frame, Square square, float size, rp_color color) {
    rp_frame_sprite(frame, &(rp_screen_sprite){.position = middle_of(frame, square),
                                               .anchor = {0.5f, 0.5f},
                                               .size = {size, size},
                                               .color = color});
}

void draw_board(rp_frame *frame, rp_world *world) {
    const rp_color floor = {0.2f, 0.22f, 0.28f, 1};
    const rp_color hero = {0.2f, 0.5f, 0.9f, 1}, monster = {0.8f, 0.27f, 0.22f, 1};
    for (int32_t y = -REACH; y <= REACH; y++)
        for (int32_t x = -REACH; x <= REACH; x++)
            fill(frame, (Square){x, y}, SQUARE_SIZE - 2, floor);
    RP_FOR_EACH (world, unit, RP_READ(Square, square), RP_READ(Fighter, fighter)) {
        fill(frame, *square, SQUARE_SIZE - 8, fighter->team == 0 ? hero : monster);
        rp_screen_text label = {.position = middle_of(frame, *square), .anchor = {0.5f, 0.5f}};
        rp_frame_text(frame, &label, "%d", (int)fighter->hp);
    }
    rp_frame_text(frame, &(rp_screen_text){.position = {24, 20}, .height = 32}, "Turn %d",
                  (int)rp_world_tick(world)->number);
}
