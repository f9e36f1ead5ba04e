// The viewport's requests. Those that need the player first wait for the picture that it is
// drawing, so the ones that come with each move of the pointer do without it.
#include "cli/viewport/state.h"

#include "content/json/number.h"
#include "player/picture/numbers.h"

#include <reprise/transform.h>

#define CODE_NO_VIEWPORT "no_viewport"

enum { LEAST_PIXELS = 16, MOST_PIXELS = 2048, USUAL_WIDTH = 640, USUAL_HEIGHT = 360 };

static rp_pane *pane_of(rp_request *request) {
    rp_viewport *self = rp_request_context(request);
    return rp_client_state(rp_request_client(request), &self->extension);
}

// Leaves `*value` alone if there is no `json`.
static bool read_number(rp_request *request, const rp_json *json, float *value) {
    rp_decimal decimal;
    if (!json ||
        (json->kind == RP_JSON_NUMBER && rp_decimal_parse(json->text, json->size, &decimal) &&
         rp_decimal_to_float(&decimal, value) && fabsf(*value) < RP_FARTHEST))
        return true;
    return rp_request_refuse(request, RP_CODE_BAD_VALUE, json,
                             "expected a number of a size that can be drawn, not %s",
                             rp_json_describe(json).text);
}

static bool read_member(rp_request *request, const char *name, float *value) {
    return read_number(request, rp_request_member(request, name), value);
}

static bool read_vector(rp_request *request, const char *name, rp_vec3 *vector) {
    const rp_json *json = rp_request_member(request, name);
    const rp_json *parts[] = {rp_json_get(json, "x"), rp_json_get(json, "y"),
                              rp_json_get(json, "z")};
    if (json->kind == RP_JSON_ARRAY && json->size == 3) {
        parts[0] = rp_json_first(json);
        parts[1] = rp_json_next(parts[0]);
        parts[2] = rp_json_next(parts[1]);
    }
    if (!parts[0] || !parts[1] || !parts[2])
        return rp_request_refuse(request, RP_CODE_BAD_VALUE, json,
                                 "\"%s\" must be a list of three numbers", name);
    return read_number(request, parts[0], &vector->x) &&
           read_number(request, parts[1], &vector->y) && read_number(request, parts[2], &vector->z);
}

static void answer_vector(rp_json_writer *json, const char *key, rp_vec3 vector) {
    rp_json_add_open(json, key, '[');
    rp_json_put_literal(json, rp_format_float(vector.x).text);
    rp_json_put_literal(json, rp_format_float(vector.y).text);
    rp_json_put_literal(json, rp_format_float(vector.z).text);
    rp_json_close(json, ']');
}

static bool open_player(rp_request *request) {
    rp_viewport *self = rp_request_context(request);
    if (!self->easel.player && !self->easel.error.status)
        self->usable = rp_easel_open(&self->easel);
    return self->usable ||
           rp_request_refuse(request, CODE_NO_VIEWPORT, NULL, "%s", self->easel.error.message);
}

// A size beyond the bounds keeps its shape, since the page stretches the picture over its own.
static void read_size(rp_request *request, rp_pane *pane) {
    float width =
        (float)rp_request_number(request, "width", pane->width ? pane->width : USUAL_WIDTH);
    float height =
        (float)rp_request_number(request, "height", pane->height ? pane->height : USUAL_HEIGHT);
    float scale = rp_lesser(MOST_PIXELS / rp_greater(width, height), 1);
    pane->width = (uint32_t)rp_within(width * scale + 0.5f, LEAST_PIXELS, MOST_PIXELS);
    pane->height = (uint32_t)rp_within(height * scale + 0.5f, LEAST_PIXELS, MOST_PIXELS);
}

// Looks as the game would, which frames everything if it has no camera.
static void aim_at_scene(rp_viewport *self, rp_pane *pane) {
    rp_easel *easel = &self->easel;
    rp_sight sight = rp_viewport_sight(self, pane);
    rp_bounds bounds;
    sight.viewpoint = NULL;
    easel->functions->reset(easel->surveyor);
    rp_viewpoint viewpoint = easel->functions->viewpoint(easel->surveyor, &sight);
    if (!easel->functions->measure(easel->surveyor, &sight, RP_NULL_ACTOR, &bounds))
        bounds = (rp_bounds){0};
    pane->orbit = rp_orbit_from(&viewpoint, bounds);
    pane->aimed = true;
}

static void aim_at_actor(rp_viewport *self, rp_pane *pane, rp_actor actor) {
    rp_easel *easel = &self->easel;
    rp_sight sight = rp_viewport_sight(self, pane);
    rp_bounds bounds;
    sight.world = rp_inspector_world(self->inspector);
    if (!easel->functions->measure(easel->surveyor, &sight, actor, &bounds))
        bounds.least = bounds.most = rp_global_position(sight.world, actor);
    rp_orbit_frame(&pane->orbit, bounds, rp_pane_aspect(pane));
}

static bool read_view(rp_request *request, rp_pane *pane) {
    rp_viewport *self = rp_request_context(request);
    const rp_json *frame = rp_request_member(request, "frame");
    bool targeted = rp_request_member(request, "target");
    rp_actor actor = frame ? rp_request_actor(request, frame) : RP_NULL_ACTOR;
    if (rp_request_refused(request))
        return false;
    read_size(request, pane);
    pane->through = rp_request_flag(request, "camera");
    if (!pane->aimed || (!targeted && !frame && !pane->through))
        aim_at_scene(self, pane);
    rp_orbit *orbit = &pane->orbit;
    if ((targeted && !read_vector(request, "target", &orbit->target)) ||
        !read_member(request, "yaw", &orbit->yaw) ||
        !read_member(request, "pitch", &orbit->pitch) ||
        !read_member(request, "distance", &orbit->distance))
        return false;
    rp_orbit_mend(orbit);
    if (frame)
        aim_at_actor(self, pane, actor);
    return true;
}

static const rp_member view_members[] = {{"target", .kind = RP_MEMBER_ANY},
                                         {"yaw", .kind = RP_MEMBER_ANY},
                                         {"pitch", .kind = RP_MEMBER_ANY},
                                         {"distance", .kind = RP_MEMBER_ANY},
                                         {"camera", .kind = RP_MEMBER_FLAG},
                                         {"frame", .kind = RP_MEMBER_TEXT},
                                         {"width", RP_MEMBER_NUMBER, .least = 1},
                                         {"height", RP_MEMBER_NUMBER, .least = 1},
                                         {0}};

static bool has_view(const rp_request *request) {
    for (const rp_member *member = view_members; member->name; member++)
        if (rp_request_member(request, member->name))
            return true;
    return false;
}

static bool look_alike(const rp_pane *a, const rp_pane *b) {
    const rp_orbit *one = &a->orbit, *other = &b->orbit;
    return a->width == b->width && a->height == b->height && a->through == b->through &&
           one->yaw == other->yaw && one->pitch == other->pitch &&
           one->distance == other->distance && one->projection == other->projection &&
           one->field_of_view == other->field_of_view &&
           rp_vec3_distance(one->target, other->target) == 0;
}

static void view(rp_request *request) {
    rp_pane *pane = pane_of(request), changed = *pane;
    if (!has_view(request)) {
        pane->on = pane->unseen = false;
        return;
    }
    if (!open_player(request) || !read_view(request, &changed))
        return;
    changed.moved |= !pane->on || !look_alike(pane, &changed);
    changed.viewpoint = pane->on ? pane->viewpoint : rp_orbit_viewpoint(&changed.orbit);
    changed.on = true;
    *pane = changed;
    rp_json_writer *json = request->answer;
    answer_vector(json, "target", pane->orbit.target);
    rp_json_add_literal(json, "yaw", rp_format_float(pane->orbit.yaw).text);
    rp_json_add_literal(json, "pitch", rp_format_float(pane->orbit.pitch).text);
    rp_json_add_literal(json, "distance", rp_format_float(pane->orbit.distance).text);
    rp_answer_flag(json, "camera", pane->through);
    rp_answer_number(json, "width", pane->width);
    rp_answer_number(json, "height", pane->height);
}

static void seen(rp_request *request) {
    pane_of(request)->unseen = false;
}

static bool read_point(rp_request *request, const char *x, const char *y, rp_vec2 *point) {
    if (!pane_of(request)->on)
        return rp_request_refuse(request, CODE_NO_VIEWPORT, NULL,
                                 "there is no view to point into; send \"view\" first");
    return read_member(request, x, &point->x) && read_member(request, y, &point->y);
}

static void pick(rp_request *request) {
    rp_viewport *self = rp_request_context(request);
    rp_vec2 point = {0};
    if (!read_point(request, "x", "y", &point))
        return;
    rp_sight sight = rp_viewport_sight(self, pane_of(request));
    sight.viewpoint = &pane_of(request)->viewpoint;
    rp_actor actor = self->easel.functions->pick(self->easel.surveyor, &sight, point);
    rp_actor_text room;
    const char *id = rp_actor_is_null(actor) ? NULL : rp_actor_id(sight.world, actor, &room);
    // What only a preview has spawned is not there to select.
    bool found = id && !rp_actor_is_null(rp_find(request->world, id));
    rp_json_add_string(request->answer, "actor", found ? id : NULL);
}

// What the drag has left alone comes back exactly, and the rest with no more digits than a pointer
// can mean.
static float settle(float from, float shift) {
    return fabsf(shift) < 0.0005f ? from : (float)(round((double)(from + shift) * 1000) / 1000);
}

static void locate(rp_request *request) {
    rp_viewport *self = rp_request_context(request);
    rp_pane *pane = pane_of(request);
    rp_vec2 from = {0}, to = {0};
    rp_vec3 local = {0};
    rp_actor actor = rp_request_actor(request, rp_request_member(request, "actor"));
    if (rp_request_refused(request) || !read_point(request, "x", "y", &to) ||
        !read_point(request, "from_x", "from_y", &from) || !read_vector(request, "from", &local))
        return;
    rp_actor parent = rp_parent(request->world, actor);
    rp_affine frame =
        rp_actor_is_null(parent) ? RP_IDENTITY : rp_global_matrix(request->world, parent);
    rp_affine inverse;
    if (rp_affine_inverse(frame, &inverse)) {
        rp_viewport_sight(self, pane);
        float aspect = rp_pane_aspect(pane);
        rp_vec3 start = rp_affine_point(frame, local);
        rp_vec3 end = rp_drag(
            &pane->viewpoint, start, rp_viewpoint_ray(&pane->viewpoint, aspect, from),
            rp_viewpoint_ray(&pane->viewpoint, aspect, to), rp_request_flag(request, "vertical"));
        rp_vec3 shift = rp_affine_vector(inverse, rp_vec3_sub(end, start));
        local =
            (rp_vec3){settle(local.x, shift.x), settle(local.y, shift.y), settle(local.z, shift.z)};
    }
    answer_vector(request->answer, "position", local);
}

#define NEEDED(name)                                                                               \
    { name, RP_MEMBER_ANY, .required = true }

static const rp_member pick_members[] = {NEEDED("x"), NEEDED("y"), {0}};
static const rp_member locate_members[] = {{"actor", RP_MEMBER_TEXT, .required = true},
                                           NEEDED("x"),
                                           NEEDED("y"),
                                           NEEDED("from_x"),
                                           NEEDED("from_y"),
                                           NEEDED("from"),
                                           {"vertical", .kind = RP_MEMBER_FLAG},
                                           {0}};

const rp_request_type *const rp_viewport_requests[] = {
    &(const rp_request_type){"view", view, view_members},
    &(const rp_request_type){"seen", seen, NULL},
    &(const rp_request_type){"pick", pick, pick_members},
    &(const rp_request_type){"locate", locate, locate_members}, NULL};
