// How enemies find the heroes, and what they leave when they die.
#include "enemy.h"

#include "effects.h"
#include "hero.h"

#include <stdio.h>

enum { TRAIL_TICKS = 10, KILLS_PER_DROP = 12 };

RP_TICK_SYSTEM(lay_trail, RP_WRITE(Trail), RP_READ(Grid), RP_READ_SPATIAL) {
    if (job->tick->number % TRAIL_TICKS)
        return;
    rp_hit heroes[PLAYERS];
    size_t count = rp_job_find_nearest(job, (rp_vec3){0}, RP_ANY_DISTANCE, ON_LAYER(HERO_LAYER),
                                       heroes, PLAYERS);
    if (count)
        routes_plan(&rp_job_get_resource(job, Trail)->routes, rp_job_read_resource(job, Grid),
                    heroes, count);
}

RP_SYSTEM(chase, RP_READ(Enemy, enemy), RP_WRITE(Body, body), RP_READ(rp_transform, transform),
          RP_READ(Trail, trail), RP_READ(Grid, grid), RP_READ(Level, level), RP_READ_SPATIAL) {
    rp_vec3 at = transform->position, home = {level->centre.x, at.y, level->centre.y};
    rp_hit hero;
    if (!rp_job_find_nearest(job, at, RP_ANY_DISTANCE, ON_LAYER(HERO_LAYER), &hero, 1)) {
        body_steer(body, (rp_vec3){0});
    } else if (!grid_can_see(grid, at, hero.position)) {
        body_steer(body, routes_follow(&trail->routes, grid, at));
    } else if (hero.distance > enemy->stand_off) {
        body_steer(body, direction_to(at, hero.position));
    } else {
        rp_vec3 toward = direction_to(at, hero.position);
        body_steer(body, turned(toward, rp_actor_key(actor) % 2 ? 100 : -100));
        body->state.facing = toward;
    }
    if (enemy->leash > 0 && rp_vec3_distance(at, home) > enemy->leash)
        body->state.wish = rp_vec3_scale(direction_to(at, home), body->speed);
}

RP_SYSTEM(keep_apart, RP_WITH(Enemy), RP_WRITE(Body, body), RP_READ(rp_transform, transform),
          RP_READ(rp_spatial, spatial), RP_READ_SPATIAL) {
    rp_spatial_filter others = {.layers = 1 << ENEMY_LAYER, .ignore = actor};
    rp_hit hits[4];
    size_t count =
        rp_job_find_in_sphere(job, transform->position, spatial->radius + 0.2f, &others, hits, 4);
    for (size_t i = 0; i < count; i++) {
        rp_vec3 away = direction_to(hits[i].position, transform->position);
        body->state.velocity = advanced(body->state.velocity, away, 0.7f / body->weight);
    }
}

static void drop_pickup(rp_world *world, rp_actor actor) {
    static const char *const pickups[] = {"scatter", "pulse", "lance", "scatter", "repair"};
    int64_t choice = rp_random_range(rp_world_tick(world), rp_actor_key(actor), 0, 0, 4);
    place(world, pickups[choice], rp_position(world, actor));
}

static void die(Enemy *self, rp_world *world, rp_actor actor) {
    rp_vec3 at = rp_position(world, actor);
    char points[16];
    snprintf(points, sizeof points, "%d", (int)score_kill(world, self->points));
    float_text(world, at, (rp_color){1, 0.9f, 0.6f, 1}, points);
    explode(world, at, self->color, self->blast);
    for (uint32_t i = 0; i < self->brood; i++) {
        rp_vec3 way = turned(NORTH, 360 * (float)i / (float)self->brood);
        place(world, "crawler", advanced(at, way, 0.3f));
    }
    if (rp_read_resource(world, Match)->kills % KILLS_PER_DROP == 0)
        drop_pickup(world, actor);
}

static void receive(Enemy *self, rp_world *world, rp_actor actor, const rp_message *message) {
    const Wounded *wounded = rp_message_as(message, Wounded);
    if (wounded && wounded->fatally)
        die(self, world, actor);
    else if (wounded)
        play_sound(world, "hit", 0.25f);
}

RP_DEFINE_RESOURCE(Trail, .name = "trail");
RP_DEFINE_COMPONENT(Boss, .name = "boss", .required = RP_LIST(Health));
RP_DEFINE_COMPONENT(Enemy, .name = "enemy", .defaults = {.points = 10, .blast = 1},
                    .required = RP_LIST(Body, Health), .on_message = receive);
