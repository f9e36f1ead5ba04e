// A picture: all that one frame draws, as plain data. The composer makes it from a world, with no
// call to OpenGL, and the renderer draws it with no look at a world.
// Colours are linear, with straight alpha. A picture lasts until the composer makes the next.
#ifndef REPRISE_PLAYER_PICTURE_H
#define REPRISE_PLAYER_PICTURE_H

#include <reprise/visual.h>

enum { RP_MAX_LIGHTS = 32, RP_MAX_SHADOW_LIGHTS = 4, RP_MAX_DECALS = 64, RP_MAX_FOGS = 8 };

// A distance field falls from one half to zero over this many of its pixels.
enum { RP_FIELD_REACH = 5 };

// What a renderer may keep a copy of. A new content gets a new number, which is never zero.
typedef uint64_t rp_content_number;

typedef struct rp_vertex {
    rp_vec3 position, normal;
    rp_vec2 uv;       // (0, 0) is the first pixel of an image, at its top left.
    uint8_t color[4]; // Linear.
    uint16_t joints[4];
    union {
        float weights[4]; // If it is skinned.
        rp_vec4 frame; // If not: the part of an atlas that its triangles show, as in an instance's
                       // uv, or zero.
    };
} rp_vertex;

typedef struct rp_geometry {
    rp_content_number number;
    const rp_vertex *vertices;
    const uint32_t *indices; // Anticlockwise triangles.
    uint32_t vertex_count, index_count;
} rp_geometry;

typedef struct rp_image {
    rp_content_number number;
    uint32_t width, height;
    const uint8_t *pixels; // sRGB and straight alpha, four bytes each.
    bool crisp;            // Magnified without smoothing, as pixel art is.
    bool distance_field;   // Its alpha is a glyph's signed distance, with the edge at one half.
} rp_image;

typedef struct rp_instance {
    rp_affine matrix;
    rp_color color;
    rp_vec4 uv; // A vertex's uv is scaled by z and w, and then moved by x and y.
    rp_vec3 glow;
    float roughness, metallic;
    uint32_t first_joint; // Among the picture's, if its batch is skinned.
} rp_instance;

typedef enum rp_blend {
    RP_BLEND_OPAQUE, // What the image leaves transparent is cut out.
    RP_BLEND_ALPHA,  // These two test depth, and do not write it.
    RP_BLEND_ADD
} rp_blend;

// One draw call in each pass that it takes part in.
typedef struct rp_batch {
    const rp_geometry *geometry;
    const rp_image *image; // Null means white.
    // The first `visible` may be in view, and the rest only cast shadows into it.
    const rp_instance *instances;
    uint32_t visible, count;
    // For a swarm, in place of those counts: the one instance is drawn moved by each of these.
    const rp_vec3 *offsets;
    uint32_t offset_count;
    rp_blend blend;
    bool unlit, casts_shadows, skinned, two_sided;
} rp_batch;

typedef struct rp_viewpoint {
    rp_affine matrix; // With no scale. It looks along its negative Z axis.
    rp_projection projection;
    float field_of_view; // Vertical, in degrees.
    float height;        // Of an orthographic view.
    float near_plane, far_plane;
} rp_viewpoint;

typedef struct rp_lamp {
    rp_light_kind kind;
    bool shadows; // Set on at most RP_MAX_SHADOW_LIGHTS.
    rp_vec3 position, direction;
    rp_vec3 radiance; // Colour times intensity.
    float radius;
    float inner_cosine, outer_cosine;
} rp_lamp;

// The matrices of these two take the cube from -0.5 to 0.5 into the world.
typedef struct rp_stamp {
    rp_affine matrix; // It projects along its negative Y axis, with the image's top at negative Z.
    const rp_image *image; // Null means a soft disc.
    rp_color color;
} rp_stamp;

typedef struct rp_fog {
    rp_affine matrix;
    rp_color color;
    float density, softness;
} rp_fog;

typedef struct rp_bounds {
    rp_vec3 least, most;
} rp_bounds;

typedef struct rp_picture {
    uint32_t width, height; // In pixels.
    rp_viewpoint viewpoint;
    rp_vec3 background, ambient, tint;
    float exposure;   // A factor.
    rp_bounds bounds; // Of what is in view or casts shadows, to fit a sun's shadow map to.
    // The opaque ones, and then the others in the order in which they must be drawn.
    const rp_batch *batches;
    size_t batch_count;
    const rp_affine *joints; // Each takes a vertex to the instance's own frame.
    size_t joint_count;
    rp_lamp lamps[RP_MAX_LIGHTS];
    rp_stamp stamps[RP_MAX_DECALS]; // The later ones on top.
    rp_fog fogs[RP_MAX_FOGS];
    uint32_t lamp_count, stamp_count, fog_count;
    // Drawn last and in order, with no light, depth, exposure or tint. Their matrices give pixels,
    // from the top left.
    const rp_batch *overlay;
    size_t overlay_count;
} rp_picture;

#endif
