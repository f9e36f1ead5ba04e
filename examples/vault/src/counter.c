// What `reprise play` shows: each box's gold beside its loan, and keys for the five commands.
#include "vault.h"

enum { COINS = 20, FLOOR = 560, BOX_WIDTH = 100 };

typedef struct Choice {
    int place;
} Choice;

static void draw_bar(rp_frame *frame, float left, int32_t gold, rp_color color) {
    float height = 4 + 400 * (float)gold / (float)(gold + 200);
    rp_frame_sprite(frame, &(rp_screen_sprite){.position = {left, FLOOR},
                                               .anchor = {0, 1},
                                               .size = {40, height},
                                               .color = color});
    rp_screen_text label = {
        .position = {left + 20, FLOOR - height}, .anchor = {0.5f, 1}, .height = 20, .color = color};
    rp_frame_text(frame, &label, "%d", (int)gold);
}

static void take_orders(rp_frame *frame, rp_actor box, rp_actor next) {
    if (rp_frame_pressed(frame, "d"))
        rp_frame_issue(frame, Deposit, (Deposit){box, COINS});
    if (rp_frame_pressed(frame, "w"))
        rp_frame_issue(frame, Withdraw, (Withdraw){box, COINS});
    if (rp_frame_pressed(frame, "b"))
        rp_frame_issue(frame, Borrow, (Borrow){box, COINS});
    if (rp_frame_pressed(frame, "m"))
        rp_frame_issue(frame, Move, (Move){box, next});
    if (rp_frame_pressed(frame, "r"))
        rp_frame_issue(frame, Rent, (Rent){0});
}

void serve(rp_frame *frame, rp_world *world) {
    rp_actor boxes[MAX_BOXES];
    int count = 0;
    RP_FOR_EACH (world, box, RP_WITH(Box)) {
        if (count < MAX_BOXES)
            boxes[count++] = box;
    }
    Choice *choice = rp_frame_state(frame, Choice);
    if (!choice || !count)
        return;
    int turn = rp_frame_pressed(frame, "right") - rp_frame_pressed(frame, "left");
    choice->place = (choice->place + turn + count) % count;
    take_orders(frame, boxes[choice->place], boxes[(choice->place + 1) % count]);

    const rp_color gold = {1, 0.8f, 0.3f, 1}, debt = {0.95f, 0.35f, 0.3f, 1};
    for (int i = 0; i < count; i++) {
        const Box *box = rp_read(world, boxes[i], Box);
        float middle =
            (rp_frame_get_info(frame)->size.x + (float)(BOX_WIDTH * (2 * i + 1 - count))) / 2;
        draw_bar(frame, middle - 42, box->state.gold, gold);
        draw_bar(frame, middle + 2, box->state.loan, debt);
        rp_screen_text name = {.position = {middle, FLOOR + 10}, .anchor = {0.5f, 0}, .height = 20};
        rp_frame_text(frame, &name, i == choice->place ? "[%s]" : "%s", rp_id(world, boxes[i]));
    }
    rp_frame_text(frame, &(rp_screen_text){.position = {24, 20}, .height = 32},
                  "Gold and loans of each box");
    rp_frame_text(frame, &(rp_screen_text){.position = {24, 676}, .height = 22},
                  "Arrows: choose   D: deposit   W: withdraw   B: borrow   M: move to the next   "
                  "R: rent   Space: alarm");
}
