// The heroes' weapons, and the pickups that arm and mend them.
#include "bullets.h"
#include "effects.h"
#include "hero.h"

RP_COMPONENT(Pickup, RP_OPTIONAL(Weapon, weapon), RP_FIELD(int32_t, repairs));

// clang-format off
static const WeaponStats weapons[] = {
    [BLASTER] = {"BLASTER", "shot", .reload_ticks = 9, .bolts = 1, .damage = 2, .speed = 24,
                 .flight_ticks = 36, .degrees_astray = 4},
    [SCATTER] = {"SCATTER", "scatter", .shots = 45, .reload_ticks = 17, .bolts = 6, .damage = 2,
                 .speed = 22, .flight_ticks = 26, .degrees_apart = 7, .degrees_astray = 5},
    [PULSE] = {"PULSE", "shot", .shots = 180, .reload_ticks = 3, .bolts = 1, .damage = 2,
               .speed = 28, .flight_ticks = 32, .degrees_astray = 12},
    [LANCE] = {"LANCE", "lance", .shots = 36, .reload_ticks = 20, .bolts = 1, .damage = 10,
               .speed = 42, .flight_ticks = 30, .pierces = 5},
};
// clang-format on

const WeaponStats *stats_of(Weapon weapon) {
    return &weapons[weapon];
}

void fire_weapon(Hero *hero, rp_world *world, rp_actor actor, rp_vec3 aim) {
    const WeaponStats *stats = stats_of(hero->state.weapon);
    rp_vec3 muzzle = advanced(rp_position(world, actor), aim, 0.3f);
    for (uint32_t i = 0; i < stats->bolts; i++) {
        float astray = rp_random_float(rp_world_tick(world), rp_actor_key(actor), i) - 0.5f;
        rp_vec3 way = fanned(aim, i, stats->bolts, stats->degrees_apart);
        way = turned(way, astray * stats->degrees_astray);
        rp_spawn_row(world, Bolt, NULL,
                     (Bolt){muzzle, rp_vec3_scale(way, stats->speed), stats->damage, stats->pierces,
                            .ticks_left = stats->flight_ticks});
    }
    throw_sparks(world, "wake", advanced(muzzle, aim, 0.5f), (rp_color){0.6f, 0.9f, 1, 1}, 1);
    play_sound(world, stats->sound, 0.25f);
    hero->state.reload_ticks = stats->reload_ticks;
    if (hero->state.shots_left && --hero->state.shots_left == 0)
        hero->state.weapon = BLASTER;
}

static void give(const Pickup *pickup, rp_world *world, rp_actor taker) {
    Health *health = rp_require(world, taker, Health);
    int32_t mended = health->state.left + pickup->repairs;
    health->state.left = mended < health->most ? mended : health->most;
    if (pickup->weapon.has_value) {
        Hero *hero = rp_require(world, taker, Hero);
        hero->state.weapon = pickup->weapon.value;
        hero->state.shots_left = stats_of(pickup->weapon.value)->shots;
    }
}

static void await_hero(Pickup *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    rp_vec3 at = rp_position(world, actor);
    rp_hit hero;
    if (!rp_find_in_sphere(world, at, 0.5f, ON_LAYER(HERO_LAYER), &hero, 1))
        return;
    give(self, world, hero.actor);
    const char *title = self->weapon.has_value ? stats_of(self->weapon.value)->title : "REPAIR";
    rp_color color = rp_require(world, actor, rp_render)->color;
    float_text(world, at, color, title);
    throw_sparks(world, "impact", at, color, 24);
    play_sound(world, "pickup", 0.6f);
    rp_despawn(world, actor);
}

RP_DEFINE_COMPONENT(Pickup, .name = "pickup", .required = RP_LIST(rp_render), .update = await_hero);
