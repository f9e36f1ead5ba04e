// Lets players join, and gives them heroes for as long as the lives that they share last.
#include "effects.h"
#include "hero.h"

enum { RESPAWN_TICKS = 2 * SECOND };

// An online session issues these by itself.
RP_COMMAND(PlayerJoined);
RP_COMMAND(PlayerLeft);

static rp_actor seat_actor(rp_world *world, uint32_t player) {
    RP_FOR_EACH (world, actor, RP_READ(Seat, seat)) {
        if (seat->player == player)
            return actor;
    }
    return RP_NULL_ACTOR;
}

const Seat *seat_of(rp_world *world, uint32_t player) {
    return rp_read(world, seat_actor(world, player), Seat);
}

rp_actor hero_of(rp_world *world, uint32_t player) {
    return rp_pawn_of(world, seat_actor(world, player));
}

uint32_t joined_players(rp_world *world) {
    uint32_t count = 0;
    RP_FOR_EACH (world, actor, RP_READ(Seat, seat))
        count += seat->joined;
    return count;
}

void revive_players(rp_world *world) {
    RP_FOR_EACH (world, actor, RP_WRITE(Seat, seat)) {
        seat->state.out = false;
        seat->state.wait_ticks = 0;
    }
}

static void lose_if_all_are_out(rp_world *world) {
    RP_FOR_EACH (world, actor, RP_READ(Seat, each)) {
        if (each->joined && !each->state.out)
            return;
    }
    end_match(world, LOST);
}

void lose_life(rp_world *world, Seat *seat) {
    Match *match = rp_get_resource(world, Match);
    seat->state.wait_ticks = RESPAWN_TICKS;
    seat->state.out = match->spare_lives == 0;
    match->spare_lives -= !seat->state.out;
    lose_if_all_are_out(world);
}

static void send_in_hero(Seat *self, rp_world *world, rp_actor actor) {
    rp_vec2 start = rp_read_resource(world, Level)->start;
    rp_vec3 at = {self->player ? start.x + 1 : start.x - 1, PLAY_HEIGHT, start.y};
    rp_actor hero = place(world, rp_string_text(world, self->hero), at);
    rp_set_scene(world, hero, LEVEL_SCENE);
    rp_possess(world, actor, hero);
    throw_sparks(world, "debris", at, self->color, 40);
}

static void attend(Seat *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    if (rp_read_resource(world, Match)->outcome != UNDECIDED)
        return;
    self->joined |= rp_input(world, self->player, Controls)->fire;
    bool waits = self->joined && !self->state.out && !rp_alive(world, rp_pawn_of(world, actor));
    if (waits && has_run_out(&self->state.wait_ticks))
        send_in_hero(self, world, actor);
}

static rp_status take_seat(const PlayerJoined *news, rp_world *world, uint32_t player) {
    Seat *seat = rp_get(world, seat_actor(world, player), Seat);
    if (!seat)
        return rp_reject(world, "no_seat");
    seat->joined = true;
    return RP_OK;
}

static rp_status leave_seat(const PlayerLeft *news, rp_world *world, uint32_t player) {
    Seat *seat = rp_get(world, seat_actor(world, player), Seat);
    if (!seat)
        return rp_reject(world, "no_seat");
    seat->joined = false;
    if (rp_alive(world, hero_of(world, player)))
        rp_despawn(world, hero_of(world, player));
    if (joined_players(world))
        lose_if_all_are_out(world);
    return RP_OK;
}

RP_DEFINE_COMMAND(PlayerJoined, .name = "player_joined", .run = take_seat);
RP_DEFINE_COMMAND(PlayerLeft, .name = "player_left", .run = leave_seat);
RP_DEFINE_COMPONENT(Seat, .name = "seat", .update = attend);
