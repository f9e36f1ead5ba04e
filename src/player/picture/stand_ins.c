// What a world with no render component shows: a ball for each actor, and a
// dot for each row of a swarm. They are measured as points, since their size follows from that.
#include "player/picture/batches.h"
#include "player/picture/shapes.h"

#include <reprise/swarm.h>

bool rp_needs_stand_ins(const rp_pass *pass) {
    const rp_term terms[] = {
        {RP_COMPONENT_OF(rp_render), RP_ACCESS_WITH}, {NULL, RP_ACCESS_INCLUDE_INACTIVE}, {0}};
    rp_query query;
    return !RP_KNOWS(pass, rp_render) || rp_query_begin(pass->world, terms, &query) ||
           !rp_query_next(&query);
}

// Hues that follow each other by the golden angle stay well apart.
static rp_color color_of(const rp_composer *composer, uint32_t number) {
    float hue = 3.6f + 2.39996f * (float)number, third = 2 * RP_PI / 3;
    return rp_linear(composer,
                     (rp_color){0.66f + 0.33f * cosf(hue), 0.66f + 0.33f * cosf(hue - third),
                                0.66f + 0.33f * cosf(hue + third), 1});
}

static uint32_t number_of(const rp_game *game, const rp_actor_type *type) {
    uint32_t number = 0;
    while (rp_game_actor_type(game, number) != type && rp_game_actor_type(game, number))
        number++;
    return number;
}

static void draw_mark(rp_pass *pass, rp_look look, rp_vec3 position, float size, rp_color color) {
    rp_affine matrix = look.unlit ? pass->viewpoint.matrix : RP_IDENTITY;
    matrix.origin = position;
    size *= pass->purpose == RP_TO_MEASURE ? 0 : pass->composer->framing.mark_size;
    rp_draw(pass, &look,
            &(rp_instance){rp_affine_sized(matrix, (rp_vec3){size, size, size}), color,
                           RP_WHOLE_IMAGE, .roughness = 0.6f});
}

static bool is_placed(const rp_affine *m) {
    return m->origin.x != 0 || m->origin.y != 0 || m->origin.z != 0 || m->x.x != 1 || m->y.y != 1 ||
           m->z.z != 1;
}

// Those with another visual component already do something to the picture.
static const rp_component *const visual[] = {RP_COMPONENT_OF(rp_camera),
                                             RP_COMPONENT_OF(rp_light),
                                             RP_COMPONENT_OF(rp_decal),
                                             RP_COMPONENT_OF(rp_fog_volume),
                                             RP_COMPONENT_OF(rp_visual_zone),
                                             RP_COMPONENT_OF(rp_particle),
                                             NULL};

bool rp_is_bare(const rp_pass *pass, rp_actor actor) {
    for (size_t i = 0; visual[i]; i++)
        if (rp_game_defaults(rp_world_game(pass->world), NULL, visual[i]) &&
            rp_component_has(pass->world, actor, visual[i]))
            return false;
    return true;
}

static rp_query query_bare_actors(const rp_pass *pass) {
    rp_term terms[RP_MAX_QUERY_TERMS] = {{RP_COMPONENT_OF(rp_transform), RP_ACCESS_WITH}};
    rp_query query;
    for (size_t i = 0, count = 1; visual[i]; i++)
        if (rp_game_defaults(rp_world_game(pass->world), NULL, visual[i]))
            terms[count++] = (rp_term){visual[i], RP_ACCESS_WITHOUT};
    rp_query_begin(pass->world, terms, &query);
    return query;
}

static void draw_actors(rp_pass *pass, rp_look dot) {
    const rp_game *game = rp_world_game(pass->world);
    bool few = !pass->composer->framing.crowded;
    rp_look look = few ? rp_look_of(rp_primitive(pass->composer, RP_RENDER_SPHERE)) : dot;
    const rp_actor_type *type = NULL;
    rp_color color = color_of(pass->composer, number_of(game, NULL));
    for (rp_query query = query_bare_actors(pass); rp_query_next(&query);) {
        rp_actor actor = query.actor;
        rp_affine matrix = rp_pass_matrix(pass, actor);
        // One at the origin may have no place at all, so it does not widen the view.
        if (pass->purpose == RP_TO_MEASURE && !is_placed(&matrix))
            continue;
        if (rp_type_of(pass->world, actor) != type) {
            type = rp_type_of(pass->world, actor);
            color = color_of(pass->composer, number_of(game, type));
        }
        pass->actor = actor;
        draw_mark(pass, look, matrix.origin, 1, color);
    }
}

void rp_draw_stand_ins(rp_pass *pass) {
    const rp_game *game = rp_world_game(pass->world);
    rp_look dot = rp_look_of(rp_primitive(pass->composer, RP_RENDER_SPRITE));
    dot.image = pass->composer->framing.crowded ? NULL : &pass->composer->disc;
    dot.unlit = true;
    draw_actors(pass, dot);
    if (pass->purpose == RP_TO_PICK)
        return;
    pass->actor = RP_NULL_ACTOR;
    rp_rows rows;
    const rp_component *swarm;
    uint32_t number = number_of(game, NULL);
    dot.rows = &rows;
    for (uint32_t id = 0; (swarm = rp_game_component(game, id)); id++) {
        if (swarm->storage != RP_STORAGE_SWARM || !swarm->swarm->position)
            continue;
        number++;
        if (rp_rows_find(pass, swarm, &rows))
            draw_mark(pass, dot, (rp_vec3){0, 0, 0}, 0.7f, color_of(pass->composer, number));
    }
}
