// The rules of the game, and what a sweep measures.
#include "game.h"

#include "camera.h"
#include "enemy.h"
#include "hero.h"
#include "online.h"

#include <stdio.h>

// The pointer stays out of the input unless the button is down, so that there is less to send and
// to mispredict.
static void aim_with_mouse(rp_frame *frame, rp_world *world) {
    const rp_frame_info *info = rp_frame_get_info(frame);
    Controls *controls = rp_frame_input(frame, info->player, Controls);
    rp_actor hero = hero_of(world, info->player);
    if (!controls || !rp_alive(world, hero) || !rp_frame_held(frame, "mouse.left") ||
        info->ray_direction.y >= 0)
        return;
    float reach = (PLAY_HEIGHT - info->ray_origin.y) / info->ray_direction.y;
    rp_vec3 target = advanced(info->ray_origin, info->ray_direction, reach);
    controls->aim = stick_toward(direction_to(rp_position(world, hero), target));
}

static void present(rp_frame *frame, rp_world *world) {
    if (rp_frame_get_info(frame)->players != 1)
        rp_frame_set_camera(frame, shared_camera(world));
    aim_with_mouse(frame, world);
    draw_hud(frame, world);
    run_menu(frame, world);
    draw_session(frame);
}

static void report(rp_world *world) {
    static const char *const endings[] = {
        [UNDECIDED] = "Still fighting", [WON] = "Victory", [LOST] = "Defeat"};
    const Match *match = rp_read_resource(world, Match);
    printf("%s in wave %d of level %d, with %d points.\n", endings[match->outcome],
           (int)match->wave, (int)rp_read_resource(world, Level)->number, (int)match->score);
}

RP_METRIC(score) {
    witness->value = rp_read_resource(world, Match)->score;
    return true;
}

RP_FIRST_TICK(second_level) {
    return rp_read_resource(world, Level)->number == 2;
}

RP_FIRST_TICK(victory) {
    return rp_read_resource(world, Match)->outcome == WON;
}

RP_DEFINE_GAME(.update = RP_LIST(keep_time, lay_trail, chase, keep_apart, move_bodies),
               .load_data = load_levels, .setup = begin_match, .frame = present, .bot = play_as_bot,
               .players = PLAYERS, .finished = match_is_over, .report = report);
