// Choosing the viewpoint: the sight's own, a camera's, or one that frames everything.
#include "player/picture/state.h"

#define AUTOMATIC_FIELD_OF_VIEW 40.0f

enum { CROWD = 1000 };

static float aspect_of(const rp_sight *sight) {
    return sight->width && sight->height ? (float)sight->width / (float)sight->height : 1;
}

static const rp_camera *find_camera(const rp_pass *pass, rp_actor *owner) {
    const rp_sight *sight = pass->sight;
    const rp_camera *best =
        RP_KNOWS(pass, rp_camera) ? rp_read(pass->world, sight->camera, rp_camera) : NULL;
    *owner = sight->camera;
    if (best)
        return best;
    RP_FOR_EACH_SHOWN(pass, actor, rp_camera, camera) {
        if (camera->player >= 0 && (uint32_t)camera->player != sight->player)
            continue;
        // At one priority, the player's own is better than anyone's.
        if (!best || camera->priority > best->priority ||
            (camera->priority == best->priority && camera->player > best->player)) {
            best = camera;
            *owner = actor;
        }
    }
    return best;
}

static rp_viewpoint mend(rp_viewpoint view) {
    rp_quat rotation;
    rp_vec3 position = view.matrix.origin;
    rp_affine_to_trs(view.matrix, NULL, &rotation, NULL);
    view.matrix = rp_affine_from_trs(rp_vec3_is_sane(position) ? position : (rp_vec3){0, 0, 0},
                                     rotation, (rp_vec3){1, 1, 1});
    view.projection = view.projection == RP_PROJECTION_ORTHOGRAPHIC ? RP_PROJECTION_ORTHOGRAPHIC
                                                                    : RP_PROJECTION_PERSPECTIVE;
    view.field_of_view = rp_within(view.field_of_view, 1, 179);
    view.height = rp_within(view.height, 0.001f, RP_FARTHEST);
    view.near_plane = rp_within(view.near_plane, 0.001f, RP_FARTHEST);
    view.far_plane = rp_within(view.far_plane, view.near_plane * 1.01f, 100 * RP_FARTHEST);
    return view;
}

// Z wins a tie, since that is how sprites face.
static int find_flat_axis(rp_vec3 half, float tolerance) {
    float thin = rp_vec3_largest(half) * tolerance;
    return half.z <= thin ? 2 : half.y <= thin ? 1 : half.x <= thin ? 0 : -1;
}

// The goal moves only when something leaves it, or when everything has drawn well together.
static void review_framing(const rp_pass *pass, bool stand_ins) {
    rp_framing *framing = &pass->composer->framing;
    rp_pass measure = *pass;
    measure.purpose = RP_TO_MEASURE;
    measure.viewpoint.matrix = RP_IDENTITY;
    rp_draw_world(&measure);
    if (!measure.measured) {
        if (!framing->begun)
            *framing = (rp_framing){
                .flat_axis = -1, .goal.half = {5, 5, 5}, .shown.half = {5, 5, 5}, .mark_size = 1};
        return;
    }
    rp_box box = rp_box_of(measure.bounds);
    float largest = rp_vec3_largest(box.half), limit = rp_vec3_largest(framing->goal.half);
    float least = stand_ins ? 2 : 0.01f;
    rp_vec3 reach =
        rp_vec3_add(rp_vec3_abs(rp_vec3_sub(box.middle, framing->goal.middle)), box.half);
    bool left = rp_vec3_largest(rp_vec3_sub(reach, framing->goal.half)) > limit * 0.05f;
    if (!framing->begun || left || rp_greater(largest, least) < limit / 4) {
        if (framing->begun && left && largest >= limit / 2) {
            rp_bounds_join(&measure.bounds, rp_bounds_of(framing->goal));
            box = rp_box_of(measure.bounds);
        }
        framing->flat_axis = find_flat_axis(box.half, stand_ins ? 0.1f : 0.001f);
        if (largest < least)
            box.half =
                (rp_vec3){framing->flat_axis == 0 ? 0 : least, framing->flat_axis == 1 ? 0 : least,
                          framing->flat_axis == 2 ? 0 : least};
        framing->goal = box;
    }
    if (!framing->begun || !framing->eased || pass->sight->wait)
        framing->shown = framing->goal;
    framing->begun = true;
    float across = rp_within(2 * sqrtf((float)measure.measured), 24, 256);
    across = rp_within((float)pass->sight->height / 2.5f, 24, across);
    framing->crowded = measure.measured > CROWD;
    framing->mark_size = 2 * rp_vec3_largest(framing->goal.half) / across;
}

void rp_framing_ease(rp_framing *framing, float seconds) {
    float share = 1 - expf(-4 * seconds);
    framing->eased = true;
    framing->shown = (rp_box){rp_vec3_lerp(framing->shown.middle, framing->goal.middle, share),
                              rp_vec3_lerp(framing->shown.half, framing->goal.half, share)};
}

static rp_viewpoint frame_everything(const rp_framing *framing, float aspect) {
    static const rp_vec3 angles[] = {{-35, 25, 0}, {0, 90, 0}, {-90, 0, 0}, {0, 0, 0}};
    const rp_box *box = &framing->shown;
    rp_affine matrix = rp_affine_from_trs(
        box->middle, rp_quat_from_euler(angles[framing->flat_axis + 1]), (rp_vec3){1, 1, 1});
    float slope = tanf(AUTOMATIC_FIELD_OF_VIEW * RP_PI / 360) / 1.15f;
    float radius = rp_vec3_length(box->half), distance = 0, half_height = 0;
    for (int i = 0; i < 8; i++) {
        rp_vec3 corner =
            rp_vec3_times(box->half, (rp_vec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1});
        float needed = rp_greater(fabsf(rp_vec3_dot(corner, matrix.x)) / aspect,
                                  fabsf(rp_vec3_dot(corner, matrix.y)));
        half_height = rp_greater(needed, half_height);
        distance = rp_greater(needed / slope + rp_vec3_dot(corner, matrix.z), distance);
    }
    matrix.origin = rp_vec3_add(box->middle, rp_vec3_scale(matrix.z, distance));
    return (rp_viewpoint){matrix,
                          framing->flat_axis < 0 ? RP_PROJECTION_PERSPECTIVE
                                                 : RP_PROJECTION_ORTHOGRAPHIC,
                          AUTOMATIC_FIELD_OF_VIEW,
                          2.3f * half_height,
                          distance / 50,
                          distance + 4 * radius};
}

static void find_planes(rp_pass *pass) {
    const rp_viewpoint *view = &pass->viewpoint;
    bool flat = view->projection == RP_PROJECTION_ORTHOGRAPHIC;
    float aspect = aspect_of(pass->sight), half = flat ? view->height / 2 : 0;
    float slope = flat ? 0 : tanf(view->field_of_view * RP_PI / 360);
    const rp_vec4 sides[] = {{1, 0, -slope * aspect, half * aspect},
                             {-1, 0, -slope * aspect, half * aspect},
                             {0, 1, -slope, half},
                             {0, -1, -slope, half},
                             {0, 0, -1, -view->near_plane},
                             {0, 0, 1, view->far_plane}};
    for (int i = 0; i < 6; i++) {
        rp_vec3 normal =
            rp_affine_vector(view->matrix, (rp_vec3){sides[i].x, sides[i].y, sides[i].z});
        pass->planes.x[i] = normal.x;
        pass->planes.y[i] = normal.y;
        pass->planes.z[i] = normal.z;
        pass->planes.offset[i] = sides[i].w - rp_vec3_dot(normal, view->matrix.origin);
    }
}

rp_color rp_choose_view(rp_pass *pass) {
    const rp_sight *sight = pass->sight;
    rp_actor owner;
    const rp_camera *camera = find_camera(pass, &owner);
    bool stand_ins = rp_needs_stand_ins(pass);
    if (stand_ins || (!camera && !sight->viewpoint))
        review_framing(pass, stand_ins);
    if (sight->viewpoint)
        pass->viewpoint = mend(*sight->viewpoint);
    else if (camera)
        pass->viewpoint = mend((rp_viewpoint){rp_pass_matrix(pass, owner), camera->projection,
                                              camera->field_of_view, camera->height,
                                              camera->near_plane, camera->far_plane});
    else
        pass->viewpoint = mend(frame_everything(&pass->composer->framing, aspect_of(sight)));
    find_planes(pass);
    return camera && (!sight->viewpoint || sight->backdrop) ? camera->background
                                                            : rp_defaults(rp_camera).background;
}
