// Draws what the players at this machine need to know. It only reads the world.
#include "game.h"

#include "enemy.h"
#include "hero.h"
#include "screen.h"

#define MARGIN 28.0f
#define PANEL_WIDTH 220.0f
enum { HINT_TICKS = 12 * SECOND };

static const char *const hints[PLAYERS] = {
    "WASD move     MOUSE or SPACE fire     SHIFT dash     ESC menu",
    "Player two:     ARROWS move     RIGHT CTRL fire     RIGHT SHIFT dash"};

static void draw_hero(rp_frame *frame, rp_world *world, rp_actor actor, float x, rp_color color) {
    const Health *health = rp_read(world, actor, Health);
    const Hero *hero = rp_read(world, actor, Hero);
    float pitch = (PANEL_WIDTH + 4) / (float)health->most;
    for (int32_t i = 0; i < health->most; i++)
        draw_bar(frame, (rp_vec2){x + pitch * (float)i, 52}, (rp_vec2){pitch - 4, 16},
                 health->state.left > 1 ? color : RED, i < health->state.left);
    draw_bar(frame, (rp_vec2){x, 73}, (rp_vec2){PANEL_WIDTH, 4}, WHITE,
             1 - (float)hero->state.dash_ticks / DASH_REST_TICKS);
    const char *weapon = stats_of(hero->state.weapon)->title;
    if (hero->state.shots_left)
        rp_frame_text(frame, STYLE(x + PANEL_WIDTH, 36, RIGHT, 22, GOLD), "%s %d", weapon,
                      (int)hero->state.shots_left);
    else
        rp_frame_text(frame, STYLE(x + PANEL_WIDTH, 36, RIGHT, 22, GREY), "%s", weapon);
}

static void draw_player(rp_frame *frame, rp_world *world, uint32_t player, float x) {
    const Seat *seat = seat_of(world, player);
    rp_actor hero = hero_of(world, player);
    if (!seat)
        return;
    rp_frame_text(frame, STYLE(x, 36, LEFT, 24, seat->color), "P%d", (int)player + 1);
    if (rp_alive(world, hero)) {
        draw_hero(frame, world, hero, x, seat->color);
        return;
    }
    const char *plight = seat->state.out ? "OUT OF LIVES" : "GET READY";
    rp_frame_text(frame, STYLE(x + PANEL_WIDTH, 36, RIGHT, 20, GREY), "%s",
                  seat->joined ? plight : "FIRE TO JOIN");
}

static void draw_score(rp_frame *frame, const Match *match, float middle) {
    rp_frame_text(frame, STYLE(middle, 42, CENTRE, 48, WHITE), "%06d", (int)match->score);
    if (match->combo < 2)
        return;
    rp_frame_text(frame, STYLE(middle, 80, CENTRE, 24, GOLD), "COMBO %d   x%d", (int)match->combo,
                  (int)combo_multiplier(match));
    draw_bar(frame, (rp_vec2){middle - 70, 96}, (rp_vec2){140, 3}, GOLD,
             (float)match->combo_ticks / COMBO_TICKS);
}

static void draw_progress(rp_frame *frame, rp_world *world, const Match *match, rp_vec2 screen) {
    const Level *level = rp_read_resource(world, Level);
    float y = screen.y - MARGIN;
    rp_frame_text(frame, STYLE(MARGIN, y, LEFT, 22, WHITE), "%s   WAVE %d/%d",
                  rp_string_text(world, level->title), (int)match->wave, (int)level->waves.count);
    rp_frame_text(frame, STYLE(screen.x - MARGIN, y, RIGHT, 22, WHITE), "SPARE LIVES %d",
                  (int)match->spare_lives);
    RP_FOR_EACH (world, boss, RP_WITH(Boss), RP_READ(Health, health)) {
        rp_frame_text(frame, STYLE(screen.x / 2, y - 22, CENTRE, 22, RED), "%s",
                      rp_name(world, boss));
        draw_bar(frame, (rp_vec2){screen.x / 2 - 220, y - 6}, (rp_vec2){440, 12}, RED,
                 (float)health->state.left / (float)health->most);
    }
}

// A line of text on a dark band, which fades in its last half second.
static void draw_notice(rp_frame *frame, float y, float size, uint32_t ticks, const char *text) {
    float width = rp_frame_get_info(frame)->size.x;
    rp_color ink = faded(WHITE, (float)ticks * 2 / SECOND);
    draw_box(frame, (rp_vec2){0, y - size * 0.75f}, (rp_vec2){width, size * 1.5f},
             faded(SHADE, ink.a * 0.55f));
    rp_frame_text(frame, STYLE(width / 2, y, CENTRE, size, ink), "%s", text);
}

static void draw_notices(rp_frame *frame, rp_world *world, const Match *match) {
    if (match->banner_ticks)
        draw_notice(frame, 160, 52, match->banner_ticks, rp_string_text(world, match->banner));
    if (match->played_ticks >= HINT_TICKS)
        return;
    for (uint32_t i = 0; i < rp_frame_get_info(frame)->players && i < PLAYERS; i++)
        draw_notice(frame, 610 + 33 * (float)i, 22, HINT_TICKS - match->played_ticks, hints[i]);
}

// The screen's edges are dark, and turn red when this player's hero is hurt.
static void draw_vignette(rp_frame *frame, rp_world *world) {
    const rp_frame_info *info = rp_frame_get_info(frame);
    const Health *health = rp_read(world, hero_of(world, info->player), Health);
    bool hurt = health && (health->state.flash_ticks || health->state.left == 1);
    rp_frame_sprite(frame, &(rp_screen_sprite){.size = info->size,
                                               .color = hurt ? faded(RED, 0.25f) : SHADE,
                                               .texture = "assets/images/vignette.png"});
}

void draw_hud(rp_frame *frame, rp_world *world) {
    const rp_frame_info *info = rp_frame_get_info(frame);
    const Match *match = rp_read_resource(world, Match);
    uint32_t own = info->player % PLAYERS, other = 1 - own;
    draw_vignette(frame, world);
    draw_player(frame, world, own, MARGIN);
    if (info->players > 1 || joined_players(world) > 1)
        draw_player(frame, world, other, info->size.x - MARGIN - PANEL_WIDTH);
    draw_score(frame, match, info->size.x / 2);
    draw_progress(frame, world, match, info->size);
    if (!rp_world_tick(world)->paused)
        draw_notices(frame, world, match);
}
