// Fits a sun's shadow maps to the part of the picture's bounds that the camera sees.
// A map changes its size in steps and moves by whole texels, so that shadows' edges do not crawl.
#include "player/gl/parts.h"

#include <math.h>

enum { MAX_POINTS = 48, MARGIN_TEXELS = 8 };

// Each map after the first reaches this many times as deep into the view.
static const float first_depth_metres = 20, growth = 3.5f;

// The corners of a convex volume.
typedef struct hull {
    rp_vec3 points[MAX_POINTS];
    int count;
} hull;

// Adds the ends of the part of an edge that a matrix takes into the cube from -1 to 1.
static void add_edge(hull *shape, rp_vec3 from, rp_vec3 to, const rp_matrix *volume) {
    rp_vec4 a = rp_matrix_point(volume, from), b = rp_matrix_point(volume, to);
    float starts[] = {a.w + a.x, a.w - a.x, a.w + a.y, a.w - a.y, a.w + a.z, a.w - a.z};
    float ends[] = {b.w + b.x, b.w - b.x, b.w + b.y, b.w - b.y, b.w + b.z, b.w - b.z};
    float enter = 0, leave = 1;
    for (int i = 0; i < 6; i++) {
        if (starts[i] < 0 && ends[i] < 0)
            return;
        if (starts[i] < 0)
            enter = fmaxf(enter, starts[i] / (starts[i] - ends[i]));
        else if (ends[i] < 0)
            leave = fminf(leave, starts[i] / (starts[i] - ends[i]));
    }
    if (enter > leave)
        return;
    shape->points[shape->count++] = rp_vec3_lerp(from, to, enter);
    shape->points[shape->count++] = rp_vec3_lerp(from, to, leave);
}

static void add_edges(hull *shape, const rp_frustum *of, const rp_frustum *within) {
    rp_vec3 corners[8];
    rp_frustum_corners(of, corners);
    rp_matrix volume = rp_frustum_matrix(within);
    for (int i = 0; i < 8; i++)
        for (int axis = 1; axis < 8; axis *= 2)
            if (i & axis)
                add_edge(shape, corners[i], corners[i ^ axis], &volume);
}

static hull overlap(const rp_frustum *one, const rp_frustum *other) {
    hull shape = {0};
    add_edges(&shape, one, other);
    add_edges(&shape, other, one);
    return shape;
}

static rp_bounds bounds_in(rp_affine frame, const hull *shape) {
    rp_affine into = rp_frame_inverse(frame);
    rp_bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int i = 0; i < shape->count; i++) {
        rp_vec3 p = rp_affine_point(into, shape->points[i]);
        box =
            (rp_bounds){{fminf(box.least.x, p.x), fminf(box.least.y, p.y), fminf(box.least.z, p.z)},
                        {fmaxf(box.most.x, p.x), fmaxf(box.most.y, p.y), fmaxf(box.most.z, p.z)}};
    }
    return box;
}

static rp_frustum frustum_of_bounds(rp_bounds bounds) {
    rp_vec3 half = rp_vec3_scale(rp_vec3_sub(bounds.most, bounds.least), 0.5f);
    half = rp_vec3_add(half, (rp_vec3){0.1f, 0.1f, 0.1f});
    rp_affine frame = rp_box_at(rp_vec3_lerp(bounds.least, bounds.most, 0.5f), (rp_vec3){1, 1, 1});
    return (rp_frustum){frame, false, {half.x, half.y}, -half.z, half.z};
}

// Its depth spans only what receives shadows. What is nearer to the sun is flattened onto it.
static rp_frustum view_around(const hull *shape, rp_vec3 direction, int map_size) {
    rp_affine frame = rp_frame_looking((rp_vec3){0, 0, 0}, direction);
    rp_bounds box = bounds_in(frame, shape);
    float width = fmaxf(fmaxf(box.most.x - box.least.x, box.most.y - box.least.y), 1);
    width *= (float)map_size / (float)(map_size - 2 * MARGIN_TEXELS);
    width = exp2f(ceilf(log2f(width) * 3) / 3);
    float texel = width / (float)map_size;
    rp_vec3 centre = rp_vec3_lerp(box.least, box.most, 0.5f);
    frame.origin = rp_affine_vector(
        frame, (rp_vec3){roundf(centre.x / texel) * texel, roundf(centre.y / texel) * texel, 0});
    float slack = width / 8;
    return (rp_frustum){
        frame, false, {width / 2, width / 2}, -box.most.z - slack, -box.least.z + slack};
}

int rp_gl_fit_sun(const rp_picture *picture, rp_vec3 direction, int map_size,
                  rp_frustum views[RP_MAX_CASCADES]) {
    rp_frustum camera = rp_frustum_of_picture(picture), world = frustum_of_bounds(picture->bounds);
    hull seen = overlap(&camera, &world);
    if (!seen.count)
        return 0;
    rp_bounds depths = bounds_in(camera.frame, &seen);
    float nearest = -depths.most.z, farthest = -depths.least.z;
    float reach = camera.perspective ? fmaxf(first_depth_metres, nearest * growth) : farthest;
    int count = 0;
    while (count < RP_MAX_CASCADES && nearest < farthest) {
        // A little more is cheaper than another map.
        camera.near_plane = nearest;
        camera.far_plane = farthest < 1.5f * reach ? farthest : reach;
        seen = overlap(&camera, &world);
        if (!seen.count)
            break;
        views[count++] = view_around(&seen, direction, map_size);
        nearest = camera.far_plane;
        reach *= growth;
    }
    return count;
}
