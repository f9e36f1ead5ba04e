// Sends in a level's waves, on timers. The director is in the level's scene, so its timers end
// with the level.
#include "bullets.h"
#include "effects.h"
#include "enemy.h"
#include "hero.h"

enum { LULL_TICKS = 3 * SECOND, PORTAL_TICKS = 70, NEAREST_STEPS = 8, FURTHEST_STEPS = 20 };

RP_COMPONENT(Director, RP_STATE(RP_FIELD(uint32_t, squads_to_come), RP_FIELD(bool, fighting)));
RP_MESSAGE(LullEnds);
RP_MESSAGE(SquadIsDue, RP_FIELD(Squad, squad));

// A warning of where an enemy is about to be.
RP_MARKER(Portal);
RP_MESSAGE(Emerge, RP_FIELD(rp_string, enemy));

static rp_delivery later(rp_actor actor, uint32_t ticks) {
    return (rp_delivery){.to = actor, .after_ticks = ticks};
}

// Open floor that is neither on top of a hero nor a long walk from one.
static rp_vec3 landing_site(rp_world *world, uint64_t key) {
    const Routes *routes = &rp_read_resource(world, Trail)->routes;
    for (uint32_t attempt = 0; attempt < 256; attempt++) {
        int tile = (int)rp_random_range(rp_world_tick(world), key, attempt, 0, GRID_TILES - 1);
        rp_vec3 site = grid_centre_of(tile);
        if (routes->steps[tile] >= NEAREST_STEPS && routes->steps[tile] <= FURTHEST_STEPS &&
            rp_vec3_distance(site, grid_push_out(rp_read_resource(world, Grid), site, 1.4f)) == 0)
            return site;
    }
    return level_centre(world);
}

// They come in small packs, and in greater numbers against two players.
static void open_portals(rp_world *world, const Squad *squad, uint64_t key) {
    enum { PACK = 4 };
    uint32_t count = squad->count + (joined_players(world) > 1 ? squad->count / 2 : 0);
    for (uint32_t i = 0; i < count; i++) {
        rp_vec3 site =
            squad->at_centre ? level_centre(world) : landing_site(world, key * 64 + i / PACK);
        rp_vec3 at = advanced(site, turned(NORTH, 360.0f / PACK * (float)i), count > 1 ? 0.9f : 0);
        rp_post(world, later(place(world, "portal", at), PORTAL_TICKS + i * 4), Emerge,
                (Emerge){squad->enemy});
    }
    play_sound(world, "portal", 0.4f);
}

static void emerge(Portal *self, rp_world *world, rp_actor actor, const rp_message *message) {
    const Emerge *order = rp_message_as(message, Emerge);
    if (!order)
        return;
    rp_vec3 at = rp_position(world, actor);
    place(world, rp_string_text(world, order->enemy), at);
    throw_sparks(world, "impact", at, (rp_color){1, 0.3f, 0.7f, 1}, 16);
    rp_despawn(world, actor);
}

static void begin_wave(Director *self, rp_world *world, rp_actor actor, const Wave *wave) {
    self->state.fighting = true;
    self->state.squads_to_come = wave->squads.count;
    for (uint32_t i = 0; i < wave->squads.count; i++) {
        const Squad *squad = &wave->squads.items[i];
        rp_post(world, later(actor, squad->after * SECOND), SquadIsDue, (SquadIsDue){*squad});
    }
    announce(world, rp_string_text(world, wave->title));
    play_sound(world, "wave", 0.6f);
}

static void go_on(Director *self, rp_world *world, rp_actor actor) {
    const Level *level = rp_read_resource(world, Level);
    const char *next = rp_string_text(world, level->next);
    Match *match = rp_get_resource(world, Match);
    if (match->wave < level->waves.count)
        begin_wave(self, world, actor, &level->waves.items[match->wave++]);
    else if (!*next)
        end_match(world, WON);
    else if (change_level(world, next) != RP_OK)
        rp_fault(world, "there is no level \"%s\"", next);
}

static void receive(Director *self, rp_world *world, rp_actor actor, const rp_message *message) {
    const SquadIsDue *due = rp_message_as(message, SquadIsDue);
    if (rp_read_resource(world, Match)->outcome != UNDECIDED)
        return;
    if (due)
        open_portals(world, &due->squad, self->state.squads_to_come--);
    else if (message->type == RP_COMPONENT_OF(LullEnds))
        go_on(self, world, actor);
}

static void begin_level(Director *self, rp_world *world, rp_actor actor) {
    revive_players(world);
    announce(world, rp_string_text(world, rp_read_resource(world, Level)->title));
    rp_post(world, later(actor, LULL_TICKS), LullEnds, (LullEnds){0});
}

static size_t count_with(rp_world *world, const rp_component *component) {
    return rp_query_count(world, (rp_term[]){{component, RP_ACCESS_WITH}, {0}});
}

static void watch(Director *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    const Match *match = rp_read_resource(world, Match);
    if (!self->state.fighting || self->state.squads_to_come || match->outcome != UNDECIDED ||
        count_with(world, RP_COMPONENT_OF(Portal)) || count_with(world, RP_COMPONENT_OF(Enemy)))
        return;
    self->state.fighting = false;
    bool last = match->wave == rp_read_resource(world, Level)->waves.count;
    announce(world, last ? "SECTOR CLEAR" : "WAVE CLEAR");
    play_sound(world, "pickup", 0.6f);
    clear_bullets(world);
    place(world, "repair", level_centre(world));
    rp_post(world, later(actor, LULL_TICKS), LullEnds, (LullEnds){0});
}

RP_DEFINE_MESSAGE(LullEnds, .name = "lull_ends");
RP_DEFINE_MESSAGE(SquadIsDue, .name = "squad_is_due");
RP_DEFINE_MESSAGE(Emerge, .name = "emerge");
RP_DEFINE_COMPONENT(Portal, .name = "portal", .on_message = emerge);
RP_DEFINE_COMPONENT(Director, .name = "director", .start = begin_level, .on_message = receive,
                    .update = watch);
