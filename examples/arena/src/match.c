// Begins, pauses and ends a game. Menus act through its commands, so they replay and roll back.
#include "match.h"

#include "bullets.h"
#include "effects.h"

enum { KILLS_PER_MULTIPLE = 5, HIGHEST_MULTIPLIER = 8 };

static const struct {
    const char *scene, *grid;
} levels[] = {{"scenes/dock.json", "assets/levels/dock.json"},
              {"scenes/reactor.json", "assets/levels/reactor.json"}};

rp_status load_levels(rp_world *world) {
    rp_status status = RP_OK;
    for (size_t i = 0; status == RP_OK && i < sizeof levels / sizeof *levels; i++) {
        status = grid_load(world, levels[i].grid);
        if (status == RP_OK)
            status = rp_define_file(world, levels[i].scene, NULL);
    }
    return status;
}

rp_status change_level(rp_world *world, const char *scene) {
    clear_bullets(world);
    rp_get_resource(world, Match)->wave = 0;
    rp_scene_close(world, LEVEL_SCENE);
    return rp_scene_open(world, scene, LEVEL_SCENE);
}

rp_status begin_match(rp_world *world) {
    *rp_get_resource(world, Match) = rp_defaults(Match);
    return change_level(world, levels[0].scene);
}

void end_match(rp_world *world, Outcome outcome) {
    Match *match = rp_get_resource(world, Match);
    if (match->outcome != UNDECIDED)
        return;
    match->outcome = outcome;
    announce(world, outcome == WON ? "VICTORY" : "GAME OVER");
    play_sound(world, outcome == WON ? "victory" : "defeat", 0.8f);
}

bool match_is_over(rp_world *world) {
    const Match *match = rp_read_resource(world, Match);
    return match->outcome != UNDECIDED && match->banner_ticks == 0;
}

rp_vec3 level_centre(rp_world *world) {
    rp_vec2 centre = rp_read_resource(world, Level)->centre;
    return (rp_vec3){centre.x, PLAY_HEIGHT, centre.y};
}

void announce(rp_world *world, const char *text) {
    Match *match = rp_get_resource(world, Match);
    match->banner = rp_string_intern(world, text);
    match->banner_ticks = BANNER_TICKS;
}

int32_t combo_multiplier(const Match *match) {
    int32_t multiplier = 1 + match->combo / KILLS_PER_MULTIPLE;
    return multiplier < HIGHEST_MULTIPLIER ? multiplier : HIGHEST_MULTIPLIER;
}

int32_t score_kill(rp_world *world, int32_t points) {
    Match *match = rp_get_resource(world, Match);
    match->kills++;
    match->combo_ticks = COMBO_TICKS;
    if (++match->combo > match->best_combo)
        match->best_combo = match->combo;
    points *= combo_multiplier(match);
    match->score += points;
    return points;
}

RP_TICK_SYSTEM(keep_time, RP_WRITE(Match)) {
    Match *match = rp_job_get_resource(job, Match);
    match->played_ticks += match->outcome == UNDECIDED;
    has_run_out(&match->banner_ticks);
    if (has_run_out(&match->combo_ticks))
        match->combo = 0;
}

static rp_status set_paused(const Pause *pause, rp_world *world, uint32_t player) {
    if (pause->paused && rp_read_resource(world, Match)->outcome != UNDECIDED)
        return rp_reject(world, "game_over");
    return rp_set_paused(world, pause->paused);
}

// Only from a menu, so that one player cannot end another's game without warning.
static rp_status restart(const Restart *request, rp_world *world, uint32_t player) {
    if (!rp_world_tick(world)->paused && rp_read_resource(world, Match)->outcome == UNDECIDED)
        return rp_reject(world, "still_playing");
    rp_set_paused(world, false);
    return begin_match(world);
}

RP_DEFINE_RESOURCE(Match, .name = "match", .defaults = {.spare_lives = 2});
RP_DEFINE_RESOURCE(Level, .name = "level");
RP_DEFINE_COMMAND(Pause, .name = "pause", .defaults = {.paused = true}, .run = set_paused);
RP_DEFINE_COMMAND(Restart, .name = "restart", .run = restart);
