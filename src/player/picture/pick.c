// Meeting a ray with the triangles of an instance, in that instance's own frame.
#include "player/picture/batches.h"

static bool meets_box(rp_ray ray, const rp_box *box, float nearest) {
    rp_vec3 start = rp_vec3_sub(ray.origin, box->middle);
    const float from[] = {start.x, start.y, start.z};
    const float along[] = {ray.direction.x, ray.direction.y, ray.direction.z};
    const float half[] = {box->half.x, box->half.y, box->half.z};
    float enter = 0, leave = nearest;
    for (int i = 0; i < 3; i++) {
        float reach = half[i] + 1e-4f * (1 + fabsf(from[i]));
        float a = (-reach - from[i]) / along[i], b = (reach - from[i]) / along[i];
        enter = rp_greater(rp_lesser(a, b), enter);
        leave = rp_lesser(rp_greater(a, b), leave);
    }
    return enter <= leave;
}

static rp_vec3 place_vertex(const rp_vertex *vertex, const rp_affine *joints) {
    if (!joints || vertex->weights[0] == 0)
        return vertex->position;
    rp_vec3 sum = {0, 0, 0};
    for (int i = 0; i < 4; i++) {
        rp_vec3 moved = rp_affine_point(joints[vertex->joints[i]], vertex->position);
        sum = rp_vec3_add(sum, rp_vec3_scale(moved, vertex->weights[i]));
    }
    return sum;
}

// How far along the ray it meets either side of the triangle, or infinity.
static float meet_triangle(rp_ray ray, const rp_vec3 corners[3]) {
    const float slack = 1e-5f;
    rp_vec3 a = rp_vec3_sub(corners[1], corners[0]), b = rp_vec3_sub(corners[2], corners[0]);
    rp_vec3 start = rp_vec3_sub(ray.origin, corners[0]), normal = rp_vec3_cross(a, b);
    rp_vec3 moment = rp_vec3_cross(start, ray.direction);
    float facing = -rp_vec3_dot(ray.direction, normal);
    float u = rp_vec3_dot(b, moment) / facing, v = -rp_vec3_dot(a, moment) / facing;
    float distance = rp_vec3_dot(start, normal) / facing;
    return u >= -slack && v >= -slack && u + v <= 1 + slack && distance >= 0 ? distance : INFINITY;
}

static float meet_geometry(rp_ray ray, const rp_geometry *geometry, const rp_affine *joints) {
    float nearest = INFINITY;
    for (uint32_t i = 0; i < geometry->index_count; i += 3) {
        rp_vec3 corners[3];
        for (uint32_t j = 0; j < 3; j++)
            corners[j] = place_vertex(&geometry->vertices[geometry->indices[i + j]], joints);
        nearest = rp_lesser(meet_triangle(ray, corners), nearest);
    }
    return nearest;
}

// Flat things that lie in one plane are told apart as they are drawn: by order, and then by rank.
static void offer(rp_pass *pass, const rp_look *look, float distance) {
    int64_t level = (int64_t)look->order * 4 + look->rank;
    bool tied = fabsf(distance - pass->nearest) <= distance * 1e-5f;
    if (distance == INFINITY || (tied ? level < pass->picked_level : distance > pass->nearest))
        return;
    pass->nearest = distance;
    pass->picked = pass->actor;
    pass->picked_level = level;
}

void rp_pick_instance(rp_pass *pass, const rp_look *look, const rp_instance *instance) {
    rp_affine inverse, matrix = instance->matrix;
    // A sprite or a plane may have no thickness.
    if (rp_vec3_dot(matrix.z, matrix.z) == 0)
        matrix.z = rp_vec3_normalize(rp_vec3_cross(matrix.x, matrix.y));
    if (rp_vec3_dot(matrix.y, matrix.y) == 0)
        matrix.y = rp_vec3_normalize(rp_vec3_cross(matrix.z, matrix.x));
    if (!rp_affine_inverse(matrix, &inverse))
        return;
    const rp_affine *joints =
        look->skinned ? RP_ITEMS(pass->places->joints, rp_affine) + instance->first_joint : NULL;
    for (uint32_t i = 0; i < (look->rows ? look->rows->count : 1); i++) {
        rp_vec3 origin = pass->ray.origin;
        origin = look->rows ? rp_vec3_sub(origin, look->rows->positions[i]) : origin;
        rp_ray ray = {rp_affine_point(inverse, origin),
                      rp_affine_vector(inverse, pass->ray.direction)};
        if (meets_box(ray, look->box, pass->nearest * 1.001f))
            offer(pass, look, meet_geometry(ray, look->geometry, joints));
    }
}
