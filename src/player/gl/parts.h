// The parts of the renderer. All-zero is the state in which each begins, and it makes its OpenGL
// objects when it first needs them. Every pass sets the OpenGL state that it depends on.
#ifndef REPRISE_PLAYER_GL_PARTS_H
#define REPRISE_PLAYER_GL_PARTS_H

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "player/gl/projection.h"
#include "player/gl/renderer.h"

#include <epoxy/gl.h>

enum {
    RP_MAX_SHADOW_VIEWS = 6 * RP_MAX_SHADOW_LIGHTS,
    RP_BLOOM_LEVELS = 4,
    RP_SCREEN_CELLS = 32 // Along each side of the picture.
};

// The texture unit that each sampler of the shaders reads.
typedef enum rp_gl_unit {
    RP_UNIT_IMAGE,
    RP_UNIT_SAMPLES,
    RP_UNIT_JOINTS,
    RP_UNIT_CELLS,
    RP_UNIT_SHADOWS,
    RP_UNIT_STAMPS,
    RP_UNIT_COUNT
} rp_gl_unit;

// A program is a set of these, each of which is a macro in its shaders.
enum {
    RP_GLSL_TEXTURED = 1 << 0,
    RP_GLSL_DISTANCE_FIELD = 1 << 1,
    RP_GLSL_CUT_OUT = 1 << 2,
    RP_GLSL_CULL_BY_INSTANCE = 1 << 3,
    RP_GLSL_SKINNED = 1 << 4,
    RP_GLSL_LIT = 1 << 5,
    RP_GLSL_SHADOWS = 1 << 6,
    RP_GLSL_STAMPS = 1 << 7,
    RP_GLSL_FOG = 1 << 8,
    RP_GLSL_DEPTH_ONLY = 1 << 9,
    RP_GLSL_OVERLAY = 1 << 10,
    RP_GLSL_ATLAS = 1 << 11,
    // These cover their whole target, and draw no batch.
    RP_GLSL_COPY = 1 << 12,
    RP_GLSL_BACKGROUND = 1 << 13,
    RP_GLSL_HIGHLIGHTS = 1 << 14,
    RP_GLSL_BLUR = 1 << 15,
    RP_GLSL_DEVELOP = 1 << 16
};

typedef struct rp_gl_program {
    uint32_t features;
    GLuint name;
    GLint to_clip, batch; // Where those uniforms are.
} rp_gl_program;

// OpenGL's copy of a geometry or of an image.
typedef struct rp_gl_copy {
    rp_content_number number;
    uint64_t last_frame;
    GLuint layout, buffers[2], texture;
    bool repeats;     // A geometry has a uv outside the unit square.
    bool framed;      // A geometry has a vertex in a frame of an atlas.
    bool transparent; // An image is so somewhere.
} rp_gl_copy;

typedef struct rp_gl_copies {
    rp_buffer list; // Of rp_gl_copy.
    rp_map places;  // From a content number to its index in the list.
} rp_gl_copies;

// The uniform block of scene.glsl, which says what the members hold.
typedef struct rp_gl_scene {
    rp_vec4 eye, ahead, across, upward, ambient, background, grade;
    struct rp_gl_lamp {
        rp_vec4 position, direction, radiance, shadow;
    } lamps[RP_MAX_LIGHTS];
    struct rp_gl_shadow_view {
        rp_matrix to_map;
        rp_vec4 detail;
    } shadow_views[RP_MAX_SHADOW_VIEWS];
    struct rp_gl_volume {
        rp_vec4 rows[3];
        rp_color color;
        rp_vec4 detail;
    } stamps[RP_MAX_DECALS], fogs[RP_MAX_FOGS];
} rp_gl_scene;

// Layers of one texture, which is made again when more are needed.
typedef struct rp_gl_layers {
    GLuint texture;
    GLsizei size, count;
} rp_gl_layers;

typedef struct rp_gl_surface {
    GLuint framebuffer, texture;
    GLsizei width, height;
} rp_gl_surface;

typedef struct rp_gl_targets {
    rp_gl_surface
        scene; // Multisampled and linear. At low quality it is neither, and may be smaller.
    GLuint depth;
    rp_gl_surface bloom[RP_BLOOM_LEVELS];
    rp_gl_surface final; // In sRGB.
} rp_gl_targets;

struct rp_renderer {
    rp_allocator allocator;
    rp_error error; // Of the picture being drawn. The passes after a failure do no harm.
    uint64_t frame;
    GLint samples, largest_texture;
    bool anisotropic, low; // The second is its quality.
    rp_buffer programs;    // Of rp_gl_program.
    rp_gl_copies geometries, images;
    rp_buffer draws; // One for each batch, and then for each of the overlay.
    GLuint instance_buffer, joint_buffer, joint_texture, scene_buffer, cell_texture;
    GLuint empty_layout, shadow_framebuffer, stamp_framebuffer;
    rp_gl_layers shadow_maps, stamp_images;
    rp_content_number stamp_layers[RP_MAX_DECALS]; // What each of those layers holds.
    rp_gl_targets targets;
    rp_gl_scene scene;
};

// Returns false.
static inline bool rp_gl_out_of_memory(rp_renderer *renderer) {
    rp_error_set(&renderer->error, RP_OUT_OF_MEMORY, "cannot draw: out of memory");
    return false;
}

static inline void rp_gl_bind(rp_gl_unit unit, GLenum kind, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(kind, texture);
}

static inline void rp_gl_enable(GLenum ability, bool enabled) {
    if (enabled)
        glEnable(ability);
    else
        glDisable(ability);
}

// Sets how the bound texture is sampled.
static inline void rp_gl_filter(GLenum kind, GLint shrunk, GLint magnified, GLint wrap) {
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, shrunk);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, magnified);
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, wrap);
}

// programs.c. A program is compiled when it is first used. Null on failure.
const rp_gl_program *rp_gl_use_program(rp_renderer *renderer, uint32_t features);
// Runs a program over the whole viewport, at the far plane.
void rp_gl_cover(rp_renderer *renderer, uint32_t features);
void rp_gl_release_programs(rp_renderer *renderer);

// copies.c. These give all-zero on failure.
rp_gl_copy rp_gl_geometry(rp_renderer *renderer, const rp_geometry *geometry);
rp_gl_copy rp_gl_image(rp_renderer *renderer, const rp_image *image);
void rp_gl_evict_copies(rp_renderer *renderer);
void rp_gl_release_copies(rp_renderer *renderer);

// batches.c
typedef enum rp_gl_pass_kind {
    RP_PASS_SUN_SHADOW,
    RP_PASS_LAMP_SHADOW,
    RP_PASS_OPAQUE,
    RP_PASS_BLENDED,
    RP_PASS_OVERLAY
} rp_gl_pass_kind;

typedef struct rp_gl_pass {
    rp_gl_pass_kind kind;
    rp_matrix to_clip;
    uint32_t features; // Which of shadows, stamps and fog the picture has.
} rp_gl_pass;

// Tells the bound layout that the bound buffer holds rp_vertex.
void rp_gl_point_at_vertices(void);
bool rp_gl_upload_batches(rp_renderer *renderer, const rp_picture *picture);
// Returns the number of draw calls.
uint32_t rp_gl_draw_batches(rp_renderer *renderer, const rp_picture *picture,
                            const rp_gl_pass *pass);

// scene.c. Describing comes before the shadows and the stamps' images, and uploading after them.
void rp_gl_describe_scene(rp_renderer *renderer, const rp_picture *picture);
// Returns the features that the scene needs.
uint32_t rp_gl_upload_scene(rp_renderer *renderer, const rp_picture *picture);

// shadows.c. Returns the number of draw calls.
uint32_t rp_gl_draw_shadows(rp_renderer *renderer, const rp_picture *picture);

// sun.c. Fits views to what the camera sees, from the nearest on, and returns how many.
enum { RP_MAX_CASCADES = 3 };
int rp_gl_fit_sun(const rp_picture *picture, rp_vec3 direction, int map_size,
                  rp_frustum views[RP_MAX_CASCADES]);

// stamps.c
void rp_gl_gather_stamp_images(rp_renderer *renderer, const rp_picture *picture);

// targets.c
rp_status rp_gl_size_targets(rp_renderer *renderer, uint32_t width, uint32_t height);
void rp_gl_draw_into(const rp_gl_surface *surface);
// Turns the scene's light into the colours of the final surface, and leaves that bound.
void rp_gl_develop(rp_renderer *renderer);
void rp_gl_release_targets(rp_gl_targets *targets);

#endif
