// The menu, which shows while the game is paused or over. Whether it shows is the world's affair,
// and so the same for all players; only the cursor belongs to this machine.
#include "game.h"

#include "match.h"
#include "screen.h"

#include <string.h>

#define SAVE_NAME "arena"

typedef enum Item { RESUME, SAVE, LOAD, RESTART, QUIT } Item;

static const char *const labels[] = {"Resume", "Save", "Load", "Restart", "Quit"};

typedef struct Page {
    const char *title;
    int count;
    Item items[5];
} Page;

static const Page pages[] = {[UNDECIDED] = {"PAUSED", 5, {RESUME, SAVE, LOAD, RESTART, QUIT}},
                             [WON] = {"VICTORY", 3, {RESTART, LOAD, QUIT}},
                             [LOST] = {"GAME OVER", 3, {RESTART, LOAD, QUIT}}};

typedef struct Menu {
    Outcome page;
    int cursor;
    Item chosen;
} Menu;

static bool pressed(rp_frame *frame, const char *key, const char *button) {
    return rp_frame_pressed(frame, key) || rp_frame_pressed(frame, button);
}

static void choose(rp_frame *frame, Item item) {
    switch (item) {
    case RESUME:
        rp_frame_issue(frame, Pause, (Pause){false});
        break;
    case SAVE:
        rp_frame_save(frame, SAVE_NAME);
        break;
    case LOAD:
        rp_frame_load(frame, SAVE_NAME);
        break;
    case RESTART:
        rp_frame_issue(frame, Restart, (Restart){0});
        break;
    case QUIT:
        rp_frame_quit(frame);
        break;
    }
}

static void draw_result(rp_frame *frame, bool saving) {
    const rp_frame_info *info = rp_frame_get_info(frame);
    float middle = info->size.x / 2;
    if (info->status == RP_OK) {
        rp_frame_text(frame, STYLE(middle, 580, CENTRE, 22, GOLD), saving ? "Saved" : "Loaded");
        return;
    }
    draw_box(frame, (rp_vec2){0, 552}, (rp_vec2){info->size.x, 60}, RED);
    rp_frame_text(frame, STYLE(middle, 570, CENTRE, 26, SHADE),
                  saving ? "The game could not be saved" : "The game could not be loaded");
    // The reason has a path in it, and shrinks to fit. A letter is about half as wide as it is
    // high.
    float fitting = 1.8f * info->size.x / (float)(strlen(info->error) + 1);
    rp_frame_text(frame, STYLE(middle, 597, CENTRE, fitting < 18 ? fitting : 18, SHADE), "%s",
                  info->error);
}

static void draw_page(rp_frame *frame, const Menu *menu, const Match *match) {
    const rp_frame_info *info = rp_frame_get_info(frame);
    const Page *page = &pages[menu->page];
    float middle = info->size.x / 2;
    rp_color accent = menu->page == LOST ? RED : GOLD;
    draw_box(frame, (rp_vec2){0}, info->size, faded(SHADE, 0.85f));
    rp_frame_text(frame, STYLE(middle, 180, CENTRE, 84, accent), "%s", page->title);
    int seconds = (int)(match->played_ticks / SECOND);
    rp_frame_text(frame, STYLE(middle, 246, CENTRE, 24, GREY),
                  "%d points     %d kills     best combo %d     %d:%02d", (int)match->score,
                  (int)match->kills, (int)match->best_combo, seconds / 60, seconds % 60);
    for (int i = 0; i < page->count; i++) {
        float y = 320 + 50 * (float)i;
        if (i == menu->cursor)
            draw_box(frame, (rp_vec2){middle - 130, y - 22}, (rp_vec2){260, 44}, accent);
        rp_frame_text(frame, STYLE(middle, y, CENTRE, 32, i == menu->cursor ? SHADE : WHITE), "%s",
                      labels[page->items[i]]);
    }
    if (menu->chosen == SAVE || menu->chosen == LOAD)
        draw_result(frame, menu->chosen == SAVE);
    rp_frame_text(frame, STYLE(middle, 630, CENTRE, 20, GREY),
                  "UP and DOWN select     ENTER choose");
}

void run_menu(rp_frame *frame, rp_world *world) {
    Menu *menu = rp_frame_state(frame, Menu);
    const Match *match = rp_read_resource(world, Match);
    bool paused = rp_world_tick(world)->paused;
    if (!menu)
        return;
    if (match->outcome == UNDECIDED && pressed(frame, "escape", "pad.start"))
        rp_frame_issue(frame, Pause, (Pause){!paused});
    bool shows = paused || match_is_over(world);
    if (!shows || menu->page != match->outcome)
        *menu = (Menu){.page = match->outcome};
    if (!shows)
        return;

    const Page *page = &pages[menu->page];
    int step = pressed(frame, "down", "pad.down") - pressed(frame, "up", "pad.up");
    menu->cursor = (menu->cursor + step + page->count) % page->count;
    draw_page(frame, menu, match);
    if (pressed(frame, "enter", "pad.x")) {
        menu->chosen = page->items[menu->cursor];
        choose(frame, menu->chosen);
    }
}
