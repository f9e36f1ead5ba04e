// The menu, which shows while the game is paused or over. Whether it shows is the world's affair,
// and so the same for all players. Only one who cannot pause, such as a spectator, opens it alone.
#include "game.h"

#include "match.h"
#include "online.h"
#include "screen.h"

#include <string.h>

#define SAVE_NAME "arena"
#define NOTICE_SECONDS 6

typedef enum Item { RESUME, SAVE, LOAD, RESTART, HOST, JOIN, LEAVE, QUIT, ITEMS } Item;

static const char *const labels[] = {"Resume",      "Save",        "Load",           "Restart",
                                     "Host a game", "Join a game", "Leave the game", "Quit"};
static const char *const titles[] = {
    [UNDECIDED] = "PAUSED", [WON] = "VICTORY", [LOST] = "GAME OVER"};

typedef struct Page {
    const char *title;
    int count;
    Item items[ITEMS];
} Page;

typedef struct Menu {
    unsigned offered; // A bit for each item of the page that the cursor is on.
    int cursor;
    Item chosen;
    bool open_alone;
    AddressForm form;
    double online_at; // When a session was last asked for or running.
} Menu;

static bool can_command(const rp_frame_info *info) {
    return info->players && (!info->session || (info->session->stage == RP_SESSION_IS_RUNNING &&
                                                !info->session->is_stalled));
}

static bool is_offered(Item item, const rp_frame_info *info, Outcome outcome) {
    switch (item) {
    case RESUME:
        return can_command(info) && outcome == UNDECIDED;
    case SAVE:
        return outcome == UNDECIDED;
    case RESTART:
        return can_command(info);
    case LOAD:
    case HOST:
    case JOIN:
        return !info->session;
    case LEAVE:
        return info->session != NULL;
    default:
        return true;
    }
}

static void choose(rp_frame *frame, Menu *menu, Item item) {
    menu->chosen = item;
    if (item == RESUME)
        rp_frame_issue(frame, Pause, (Pause){false});
    else if (item == SAVE)
        rp_frame_save(frame, SAVE_NAME);
    else if (item == LOAD)
        rp_frame_load(frame, SAVE_NAME);
    else if (item == RESTART)
        rp_frame_issue(frame, Restart, (Restart){0});
    else if (item == HOST || item == JOIN)
        open_address_form(&menu->form, item == HOST);
    else if (item == LEAVE)
        rp_frame_leave(frame);
    else
        rp_frame_quit(frame);
}

static void draw_failure(rp_frame *frame, const char *headline, const char *reason) {
    float width = rp_frame_get_info(frame)->size.x;
    draw_box(frame, (rp_vec2){0, 552}, (rp_vec2){width, 60}, RED);
    rp_frame_text(frame, STYLE(width / 2, 570, CENTRE, 26, SHADE), "%s", headline);
    // The reason may have a path in it, and shrinks to fit. A letter is about half as wide as it is
    // high.
    float fitting = 1.8f * width / (float)(strlen(reason) + 1);
    rp_frame_text(frame, STYLE(width / 2, 597, CENTRE, fitting < 18 ? fitting : 18, SHADE), "%s",
                  reason);
}

static void draw_result(rp_frame *frame, bool saving) {
    const rp_frame_info *info = rp_frame_get_info(frame);
    if (info->status == RP_OK)
        rp_frame_text(frame, STYLE(info->size.x / 2, 580, CENTRE, 22, GOLD),
                      saving ? "Saved" : "Loaded");
    else
        draw_failure(frame, saving ? "The game could not be saved" : "The game could not be loaded",
                     info->error);
}

static void draw_page(rp_frame *frame, const Menu *menu, const Page *page, const Match *match) {
    const rp_frame_info *info = rp_frame_get_info(frame);
    float middle = info->size.x / 2;
    rp_color accent = match->outcome == LOST ? RED : GOLD;
    draw_box(frame, (rp_vec2){0}, info->size, faded(SHADE, 0.85f));
    rp_frame_text(frame, STYLE(middle, 180, CENTRE, 84, accent), "%s", page->title);
    int seconds = (int)(match->played_ticks / SECOND);
    rp_frame_text(frame, STYLE(middle, 240, CENTRE, 24, GREY),
                  "%d points     %d kills     best combo %d     %d:%02d", (int)match->score,
                  (int)match->kills, (int)match->best_combo, seconds / 60, seconds % 60);
    for (int i = 0; i < page->count; i++) {
        float y = 290 + 39 * (float)i;
        if (i == menu->cursor)
            draw_box(frame, (rp_vec2){middle - 130, y - 19}, (rp_vec2){260, 38}, accent);
        rp_frame_text(frame, STYLE(middle, y, CENTRE, 30, i == menu->cursor ? SHADE : WHITE), "%s",
                      labels[page->items[i]]);
    }
    if (menu->chosen == SAVE || menu->chosen == LOAD)
        draw_result(frame, menu->chosen == SAVE);
    rp_frame_text(frame, STYLE(middle, 630, CENTRE, 20, GREY),
                  "UP and DOWN select     ENTER choose");
}

static void run_page(rp_frame *frame, Menu *menu, const Match *match) {
    Page page = {.title = menu->open_alone ? "MENU" : titles[match->outcome]};
    unsigned offered = 0;
    for (Item item = RESUME; item < ITEMS; item++) {
        if (is_offered(item, rp_frame_get_info(frame), match->outcome)) {
            page.items[page.count++] = item;
            offered |= 1u << item;
        }
    }
    if (offered != menu->offered) {
        menu->offered = offered;
        menu->cursor = 0;
        menu->chosen = RESUME;
    }
    int step = pressed(frame, "down", "pad.down") - pressed(frame, "up", "pad.up");
    menu->cursor = (menu->cursor + step + page.count) % page.count;
    draw_page(frame, menu, &page, match);
    if (pressed(frame, "enter", "pad.x"))
        choose(frame, menu, page.items[menu->cursor]);
}

// The command says what the game is to be and does not toggle, so two players who pause at once
// do not undo each other.
static void hear_escape(rp_frame *frame, Menu *menu, const Match *match, bool paused) {
    bool commands = can_command(rp_frame_get_info(frame));
    if (match->outcome == UNDECIDED && pressed(frame, "escape", "pad.start")) {
        if (commands)
            rp_frame_issue(frame, Pause, (Pause){!paused});
        menu->open_alone = !menu->open_alone;
    }
    menu->open_alone &= !commands;
}

void run_menu(rp_frame *frame, rp_world *world) {
    const rp_frame_info *info = rp_frame_get_info(frame);
    Menu *menu = rp_frame_state(frame, Menu);
    const Match *match = rp_read_resource(world, Match);
    bool paused = rp_world_tick(world)->paused;
    if (!menu)
        return;
    if (menu->form.open || info->session)
        menu->online_at = info->time;
    if (menu->form.open) {
        run_address_form(frame, &menu->form);
        return;
    }
    hear_escape(frame, menu, match, paused);
    if (paused || menu->open_alone || match_is_over(world))
        run_page(frame, menu, match);
    else
        menu->offered = 0;
    if (*info->session_error && info->time < menu->online_at + NOTICE_SECONDS)
        draw_failure(frame, "You are playing alone", info->session_error);
}
