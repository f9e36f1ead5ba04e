// What an editor shows of actors that draw nothing: a diamond that faces the eye, and has one size
// in the picture however far away it is.
#include "player/picture/batches.h"
#include "player/picture/shapes.h"

#define SIDE_PIXELS 13.0f

#define HAS(pass, T) (RP_KNOWS(pass, T) && rp_has((pass)->world, (pass)->actor, T))

static rp_color color_of(const rp_pass *pass) {
    return HAS(pass, rp_light)             ? (rp_color){1, 0.75f, 0.1f, 1}
           : HAS(pass, rp_camera)          ? (rp_color){0.15f, 0.5f, 1, 1}
           : rp_is_bare(pass, pass->actor) ? (rp_color){0.7f, 0.7f, 0.7f, 1}
                                           : (rp_color){0.6f, 0.3f, 1, 1};
}

// Each layer lies further toward the eye, clear of the last and of any surface that it stands on.
static void draw_layer(rp_pass *pass, rp_vec3 position, float side, float lift, rp_color color) {
    const rp_affine *eye = &pass->viewpoint.matrix;
    rp_vec3 back = pass->viewpoint.projection == RP_PROJECTION_ORTHOGRAPHIC
                       ? eye->z
                       : rp_vec3_normalize(rp_vec3_sub(eye->origin, position));
    rp_affine matrix = {rp_vec3_scale(rp_vec3_add(eye->x, eye->y), side * 0.7071f),
                        rp_vec3_scale(rp_vec3_sub(eye->y, eye->x), side * 0.7071f), eye->z,
                        rp_vec3_add(position, rp_vec3_scale(back, lift))};
    rp_look look = rp_look_of(rp_primitive(pass->composer, RP_RENDER_SPRITE));
    look.unlit = true;
    rp_draw(pass, &look, &(rp_instance){matrix, color, .uv = RP_WHOLE_IMAGE});
}

static void draw_mark(rp_pass *pass) {
    const rp_viewpoint *view = &pass->viewpoint;
    rp_vec3 position = rp_pass_matrix(pass, pass->actor).origin;
    float depth = rp_vec3_dot(rp_vec3_sub(view->matrix.origin, position), view->matrix.z);
    if (!(depth > 2 * view->near_plane))
        return;
    float height = view->projection == RP_PROJECTION_ORTHOGRAPHIC
                       ? view->height
                       : 2 * depth * tanf(view->field_of_view * RP_PI / 360);
    float side = SIDE_PIXELS * height / rp_greater((float)pass->sight->height, 200);
    draw_layer(pass, position, side, 2 * side, (rp_color){0.01f, 0.01f, 0.01f, 1});
    draw_layer(pass, position, side * 0.72f, 3 * side, color_of(pass));
}

void rp_draw_marks(rp_pass *pass) {
    if (!pass->sight->marks)
        return;
    bool stand_ins = rp_needs_stand_ins(pass);
    rp_term terms[3] = {{RP_COMPONENT_OF(rp_transform), RP_ACCESS_WITH}};
    if (RP_KNOWS(pass, rp_render))
        terms[1] = (rp_term){RP_COMPONENT_OF(rp_render), RP_ACCESS_WITHOUT};
    rp_query query;
    for (rp_query_begin(pass->world, terms, &query); rp_query_next(&query);) {
        pass->actor = query.actor;
        if (!stand_ins || !rp_is_bare(pass, query.actor))
            draw_mark(pass);
    }
}
