// Stands in for each player who has joined. It weighs the ways that it could go, and like a person
// it overlooks some of what is coming.
#include "game.h"

#include "bullets.h"
#include "hero.h"

#define LOOK_AHEAD_SECONDS 0.25f
#define ALARM 6.0f
enum { WAYS = 12, MOST_THREATS = 24, GLANCE_TICKS = 30, PERCENT_NOTICED = 75 };

typedef struct Threat {
    rp_vec3 position, velocity;
    float reach;
} Threat;

typedef struct Outlook {
    const Grid *grid;
    rp_vec3 position, velocity, goal;
    float speed;
    Threat threats[MOST_THREATS];
    size_t threat_count;
} Outlook;

static bool notices(rp_world *world, const rp_hit *hit) {
    rp_tick glance = {.seed = rp_world_tick(world)->seed,
                      .number = rp_world_tick(world)->number / GLANCE_TICKS};
    return rp_random_range(&glance, rp_actor_key(hit->actor), hit->row, 1, 100) <= PERCENT_NOTICED;
}

// The other hero counts as one, so that the two spread out.
static void look_for_threats(Outlook *outlook, rp_world *world, rp_actor hero) {
    rp_hit hits[MOST_THREATS];
    rp_spatial_filter filter = {.layers = ~(UINT64_C(1) << PICKUP_LAYER),
                                .ignore = hero,
                                .actors = true,
                                .swarm = RP_COMPONENT_OF(Orb)};
    size_t count = rp_find_in_sphere(world, outlook->position, 6, &filter, hits, MOST_THREATS);
    for (size_t i = 0; i < count; i++) {
        const Body *body = rp_read(world, hits[i].actor, Body);
        Orb orb;
        if (!notices(world, &hits[i]))
            continue;
        if (body)
            outlook->threats[outlook->threat_count++] =
                (Threat){hits[i].position, body->state.velocity, hits[i].radius + 2.5f};
        else if (rp_get_row(world, Orb, hits[i].row, &orb) == RP_OK)
            outlook->threats[outlook->threat_count++] = (Threat){orb.position, orb.velocity, 1.1f};
    }
}

// Toward a pickup, or else round the nearest enemy, or else toward one that is out of sight.
static rp_vec3 choose_goal(rp_world *world, const Grid *grid, rp_vec3 from) {
    rp_hit goal = {.position = level_centre(world)};
    rp_vec3 toward;
    if (!rp_find_nearest(world, from, 12, ON_LAYER(PICKUP_LAYER), &goal, 1)) {
        if (aim_at_nearest(world, from, 8, ENEMY_LAYER, &toward))
            return turned(toward, 90);
        if (!rp_find_nearest(world, from, RP_ANY_DISTANCE, ON_LAYER(ENEMY_LAYER), &goal, 1) &&
            rp_vec3_distance(from, level_centre(world)) < 2)
            return (rp_vec3){0};
    }
    Routes routes;
    routes_plan(&routes, grid, &goal, 1);
    return routes_follow(&routes, grid, from);
}

static float danger_of(const Outlook *outlook, rp_vec3 way) {
    float danger = 0;
    for (size_t i = 0; i < outlook->threat_count; i++) {
        const Threat *threat = &outlook->threats[i];
        for (int step = 1; step <= 3; step++) {
            float seconds = LOOK_AHEAD_SECONDS * (float)step / 2;
            float gap = rp_vec3_distance(advanced(outlook->position, way, outlook->speed * seconds),
                                         advanced(threat->position, threat->velocity, seconds));
            float depth = gap < threat->reach ? 1 - gap / threat->reach : 0;
            danger += 8 * depth * depth;
        }
    }
    return danger;
}

static rp_vec3 choose_way(const Outlook *outlook) {
    rp_vec3 best = {0};
    float best_merit = 0.3f - danger_of(outlook, best);
    for (int i = 0; i < WAYS; i++) {
        rp_vec3 way = turned(NORTH, 360.0f / WAYS * (float)i);
        if (!grid_can_see(outlook->grid, outlook->position, advanced(outlook->position, way, 0.9f)))
            continue;
        float merit = rp_vec3_dot(way, outlook->goal) - danger_of(outlook, way) +
                      0.04f * rp_vec3_dot(way, outlook->velocity);
        if (merit > best_merit) {
            best_merit = merit;
            best = way;
        }
    }
    return best;
}

void play_as_bot(rp_world *world, uint32_t player) {
    rp_actor hero = hero_of(world, player);
    const Body *body = rp_read(world, hero, Body);
    if (!body)
        return;
    Outlook outlook = {.grid = rp_read_resource(world, Grid),
                       .position = rp_position(world, hero),
                       .velocity = body->state.velocity,
                       .speed = body->speed};
    outlook.goal = choose_goal(world, outlook.grid, outlook.position);
    look_for_threats(&outlook, world, hero);
    rp_vec3 way = choose_way(&outlook), aim;
    rp_give_input(world, player, Controls,
                  (Controls){.move = stick_toward(way),
                             .fire = aim_at_nearest(world, outlook.position, 11, ENEMY_LAYER, &aim),
                             .dash = danger_of(&outlook, way) > ALARM});
}
