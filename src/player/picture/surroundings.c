// Lights, decals, fog and visual zones. Where there are too many, the most important are kept.
#include "player/picture/images.h"

#include <stdlib.h>

typedef struct candidate {
    float importance;
    int32_t order;
    uint32_t number; // It settles ties, so that a picture repeats.
    union {
        rp_lamp lamp;
        rp_stamp stamp;
        rp_fog fog;
        const rp_visual_zone *zone;
    };
} candidate;

static int by_importance(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    if (a->importance != b->importance)
        return a->importance > b->importance ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static int by_order(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static void propose(rp_composer *composer, candidate proposed) {
    proposed.number = (uint32_t)RP_ITEM_COUNT(composer->candidates, candidate);
    candidate *added = RP_PUSH(composer, composer->candidates, candidate);
    if (added)
        *added = proposed;
}

// Gives the best, which last until the next proposal, and empties the list.
static candidate *elect(rp_composer *composer, uint32_t most, bool ordered, uint32_t *count) {
    candidate *all = RP_ITEMS(composer->candidates, candidate);
    size_t proposed = RP_ITEM_COUNT(composer->candidates, candidate);
    composer->candidates.size = 0;
    *count = proposed < most ? (uint32_t)proposed : most;
    if (proposed)
        qsort(all, proposed, sizeof *all, by_importance);
    if (proposed && ordered)
        qsort(all, *count, sizeof *all, by_order);
    return all;
}

static void propose_light(rp_pass *pass, const rp_light *light, rp_affine matrix) {
    float intensity = rp_within(light->intensity, 0, 1e6f);
    float half_angle = rp_within(light->angle, 0, 179) * RP_PI / 360;
    rp_lamp lamp = {light->kind,
                    light->shadows,
                    matrix.origin,
                    rp_vec3_normalize(rp_vec3_scale(matrix.z, -1)),
                    rp_vec3_scale(rp_linear_light(pass->composer, light->color), intensity),
                    rp_within(light->radius, 0, 1e6f),
                    cosf(half_angle * (1 - rp_within(light->softness, 0, 1))),
                    cosf(half_angle)};
    float brightness = rp_vec3_largest(lamp.radiance);
    if ((uint32_t)light->kind > RP_LIGHT_DIRECTIONAL || brightness == 0 ||
        !rp_affine_is_sane(&matrix))
        return;
    if (rp_vec3_dot(lamp.direction, lamp.direction) == 0)
        lamp.direction = (rp_vec3){0, 0, -1};
    float importance = brightness * 1e20f;
    if (light->kind != RP_LIGHT_DIRECTIONAL) {
        rp_box reach = {lamp.position, {lamp.radius, lamp.radius, lamp.radius}};
        if (lamp.radius == 0 || !rp_pass_sees(pass, &reach))
            return;
        float distance = rp_vec3_distance(lamp.position, pass->viewpoint.matrix.origin);
        float size = lamp.radius / (lamp.radius + distance);
        importance = brightness * size * size;
    }
    propose(pass->composer, (candidate){importance, .lamp = lamp});
}

static void choose_lamps(rp_pass *pass) {
    rp_picture *picture = &pass->composer->picture;
    pass->default_light = true;
    RP_FOR_EACH_SHOWN(pass, actor, rp_light, light) {
        pass->default_light = false;
        propose_light(pass, light, rp_pass_matrix(pass, actor));
    }
    if (pass->default_light)
        propose(pass->composer,
                (candidate){.lamp = {RP_LIGHT_DIRECTIONAL, true,
                                     .direction = rp_vec3_normalize((rp_vec3){0.4f, -0.8f, -0.5f}),
                                     .radiance = {0.9f, 0.85f, 0.76f}}});
    const candidate *best = elect(pass->composer, RP_MAX_LIGHTS, false, &picture->lamp_count);
    for (uint32_t i = 0; i < picture->lamp_count; i++) {
        rp_lamp *lamp = &picture->lamps[i];
        *lamp = best[i].lamp;
        lamp->shadows = lamp->shadows && pass->shadow_lamp_count < RP_MAX_SHADOW_LIGHTS;
        if (lamp->shadows)
            pass->shadow_lamps[pass->shadow_lamp_count++] = lamp;
    }
}

// Whether the box has a volume and may be in view. The nearer it is, the more important.
static bool place_box(const rp_pass *pass, rp_actor actor, rp_vec3 size, rp_affine *matrix,
                      float *importance) {
    *matrix = rp_affine_sized(rp_pass_matrix(pass, actor), size);
    rp_box box = rp_box_moved(&RP_UNIT_BOX, matrix);
    *importance = -rp_box_distance(&box, pass->viewpoint.matrix.origin);
    return rp_box_is_sane(&box) && rp_pass_sees(pass, &box) &&
           rp_affine_inverse(*matrix, &(rp_affine){0});
}

static void choose_stamps(rp_pass *pass) {
    rp_picture *picture = &pass->composer->picture;
    RP_FOR_EACH_SHOWN(pass, actor, rp_decal, decal) {
        candidate own = {.order = decal->order,
                         .stamp.color = rp_linear(pass->composer, decal->color)};
        if (own.stamp.color.a > 0 &&
            place_box(pass, actor, decal->size, &own.stamp.matrix, &own.importance) &&
            rp_image_of(pass, decal->texture, &own.stamp.image))
            propose(pass->composer, own);
    }
    const candidate *best = elect(pass->composer, RP_MAX_DECALS, true, &picture->stamp_count);
    for (uint32_t i = 0; i < picture->stamp_count; i++)
        picture->stamps[i] = best[i].stamp;
}

static void choose_fogs(rp_pass *pass) {
    rp_picture *picture = &pass->composer->picture;
    RP_FOR_EACH_SHOWN(pass, actor, rp_fog_volume, volume) {
        candidate own = {.fog = {.color = rp_linear(pass->composer, volume->color),
                                 .density = rp_within(volume->density, 0, 100),
                                 .softness = rp_within(volume->softness, 0, 1)}};
        if (own.fog.density > 0 &&
            place_box(pass, actor, volume->size, &own.fog.matrix, &own.importance))
            propose(pass->composer, own);
    }
    const candidate *best = elect(pass->composer, RP_MAX_FOGS, false, &picture->fog_count);
    for (uint32_t i = 0; i < picture->fog_count; i++)
        picture->fogs[i] = best[i].fog;
}

static float share_of(const rp_pass *pass, rp_actor actor, const rp_visual_zone *zone) {
    if (zone->everywhere)
        return 1;
    rp_vec3 position, scale;
    rp_quat rotation;
    rp_affine_to_trs(rp_pass_matrix(pass, actor), &position, &rotation, &scale);
    rp_box box = {.half = rp_vec3_scale(rp_vec3_abs(rp_vec3_times(zone->size, scale)), 0.5f)};
    rp_vec3 eye = rp_vec3_sub(pass->viewpoint.matrix.origin, position);
    float distance = rp_box_distance(&box, rp_quat_rotate(rp_quat_inverse(rotation), eye));
    return distance != 0 ? rp_within(1 - distance / rp_greater(zone->blend_distance, 0), 0, 1) : 1;
}

static void blend_zones(rp_pass *pass) {
    rp_composer *composer = pass->composer;
    rp_picture *picture = &composer->picture;
    RP_FOR_EACH_SHOWN(pass, actor, rp_visual_zone, zone) {
        bool forced = rp_actor_equal(actor, pass->sight->zone);
        float share = (forced ? 1 : share_of(pass, actor, zone)) * rp_within(zone->weight, 0, 1);
        if (share > 0)
            propose(composer,
                    (candidate){share, forced ? INT32_MAX : zone->priority, .zone = zone});
    }
    float stops = 0;
    uint32_t count;
    picture->tint = (rp_vec3){1, 1, 1};
    picture->ambient = pass->default_light
                           ? (rp_vec3){0.25f, 0.28f, 0.34f}
                           : rp_linear_light(composer, rp_defaults(rp_visual_zone).ambient);
    const candidate *zones = elect(composer, UINT32_MAX, true, &count);
    for (uint32_t i = 0; i < count; i++) {
        const rp_visual_zone *zone = zones[i].zone;
        float share = zones[i].importance;
        stops += (rp_within(zone->exposure, -16, 16) - stops) * share;
        picture->tint = rp_vec3_lerp(picture->tint, rp_linear_light(composer, zone->tint), share);
        picture->ambient =
            rp_vec3_lerp(picture->ambient, rp_linear_light(composer, zone->ambient), share);
    }
    picture->exposure = exp2f(stops);
}

void rp_compose_surroundings(rp_pass *pass) {
    choose_lamps(pass);
    choose_stamps(pass);
    choose_fogs(pass);
    blend_zones(pass);
}
