// The built-in components that say how a world looks. They are data: a renderer reads them, and
// nothing in the simulation does. Colours are sRGB, and an actor faces along its negative Z axis.
// These need Reprise::engine.
#ifndef REPRISE_VISUAL_H
#define REPRISE_VISUAL_H

#include <reprise/detail/built_in.h>
#include <reprise/math.h>

RP_BEGIN_DECLARATIONS

/// What an rp_render draws.
typedef enum rp_render_shape {
    RP_RENDER_BOX,
    RP_RENDER_SPHERE,
    RP_RENDER_CAPSULE,
    RP_RENDER_CYLINDER,
    RP_RENDER_PLANE,  ///< It faces up.
    RP_RENDER_MESH,   ///< Of `mesh`.
    RP_RENDER_SPRITE, ///< `frame` of `texture`, in the XY plane.
    RP_RENDER_TILES,  ///< The grid in `tiles`, of frames of `texture`.
    RP_RENDER_TEXT
} rp_render_shape;

/// The component "render".
typedef struct rp_render {
    rp_render_shape shape;
    bool visible;
    bool casts_shadows;
    bool unlit;
    bool billboard; ///< It turns to face the camera.
    rp_vec3 size;   ///< Of a primitive, a sprite, a tile or a line of text, before the scale.
    rp_color color;
    rp_color glow; ///< Light that it gives off, which lights nothing else.
    float roughness;
    float metallic;
    rp_asset mesh; ///< glTF or OBJ.
    rp_asset texture;
    uint32_t atlas_columns, atlas_rows; ///< How `texture` divides into frames.
    uint32_t frame;                     ///< Counted along the rows.
    int32_t order;                      ///< Among sprites, tiles and text, higher is in front.
    rp_asset tiles;
    rp_string text;
    rp_asset font;
    /// The name of a swarm that has a position. The shape is then drawn at each of its rows.
    rp_string swarm;
} rp_render;

/// A spot and a directional light shine the way that their actor faces.
typedef enum rp_light_kind { RP_LIGHT_POINT, RP_LIGHT_SPOT, RP_LIGHT_DIRECTIONAL } rp_light_kind;

/// The component "light".
typedef struct rp_light {
    rp_light_kind kind;
    bool shadows;
    rp_color color;
    float intensity;
    float radius;   ///< How far a point or a spot reaches.
    float angle;    ///< The whole width of a spot, in degrees.
    float softness; ///< The share of that over which it fades.
} rp_light;

/// How a camera sees.
typedef enum rp_projection { RP_PROJECTION_PERSPECTIVE, RP_PROJECTION_ORTHOGRAPHIC } rp_projection;

/// The component "camera".
typedef struct rp_camera {
    rp_projection projection;
    float field_of_view; ///< Vertical, in degrees.
    float height;        ///< Of an orthographic view.
    float near_plane, far_plane;
    rp_color background;
    int32_t priority; ///< The highest of a player's active cameras is the one used.
    int32_t player;   ///< Whose it is, or -1 for anyone's.
} rp_camera;

/// The component "visual_zone": a box that changes the picture while the camera is in or near it.
typedef struct rp_visual_zone {
    bool everywhere; ///< It has no box.
    rp_vec3 size;
    float blend_distance; ///< How far outside the box it fades out.
    int32_t priority;     ///< Higher ones are blended over lower ones.
    float weight;         ///< How much of it applies, from 0 to 1.
    float exposure;       ///< In stops.
    rp_color tint;
    rp_color ambient;
} rp_visual_zone;

/// The component "decal": a picture that is projected down onto what lies in its box.
typedef struct rp_decal {
    rp_asset texture;
    rp_vec3 size;
    rp_color color;
    int32_t order; ///< Higher is on top.
} rp_decal;

/// The component "fog_volume": a box of fog.
typedef struct rp_fog_volume {
    rp_vec3 size;
    rp_color color;
    float density;  ///< Per metre.
    float softness; ///< The share of the box over which it thins toward the faces.
} rp_fog_volume;

/// The component "particle": an emitter. Its particles belong to the presentation.
typedef struct rp_particle {
    rp_asset program; ///< JSON that is read as an rp_particle_program.
    bool emitting;    ///< Whether the program's own rate and bursts run.
    float rate_scale; ///< A factor for the program's `rate`.
    rp_color tint;
} rp_particle;

/// So many particles at once, at a time that the program sets.
typedef struct rp_timed_burst {
    float time; ///< Since emitting began, or since the start of each period.
    uint32_t count;
} rp_timed_burst;

/// What a particle program's file holds. Sizes and colours are spread evenly over a life.
typedef struct rp_particle_program {
    float rate;   ///< Per second.
    float period; ///< After which the bursts repeat. Zero means never.
    struct {
        uint32_t count;
        rp_timed_burst items[8];
    } bursts;
    float lifetime, lifetime_spread;   ///< In seconds, and how much more or less.
    rp_vec3 position_spread;           ///< Each spread gives the radii of an ellipsoid.
    rp_vec3 velocity, velocity_spread; ///< In the emitter's frame.
    rp_vec3 gravity;
    struct {
        uint32_t count;
        float items[8];
    } sizes;
    struct {
        uint32_t count;
        rp_color items[8];
    } colors;
    rp_asset texture;
    bool additive;    ///< Its light adds to what is behind it.
    uint32_t version; ///< Of the format: 1, or zero if the file does not say.
} rp_particle_program;

/// The cue "particle_burst". It holds all that is needed, since the emitter may be gone by then.
typedef struct rp_particle_burst {
    rp_asset program;
    uint32_t count;
    rp_vec3 position;
    rp_quat rotation;
    rp_color tint;
} rp_particle_burst;

RP__BUILT_IN(rp_render, ATTACHABLE);
RP__BUILT_IN(rp_light, ATTACHABLE);
RP__BUILT_IN(rp_camera, ATTACHABLE);
RP__BUILT_IN(rp_visual_zone, ATTACHABLE);
RP__BUILT_IN(rp_decal, ATTACHABLE);
RP__BUILT_IN(rp_fog_volume, ATTACHABLE);
RP__BUILT_IN(rp_particle, ATTACHABLE);
RP__BUILT_IN(rp_particle_burst, CUE);
RP_API extern const rp_type rp__type_rp_render_shape, rp__type_rp_light_kind,
    rp__type_rp_projection, rp__type_rp_particle_program;

/// Makes the actor's emitter give `count` particles now, whether or not it is emitting.
RP_API rp_status rp_particle_emit(rp_world *world, rp_actor actor, uint32_t count);

// Reading the files of these components, for a renderer or a game. Neither call needs a world.
// `path` is for messages, and `error` may be null.

/// Reads a particle program. It gives the path of the texture in `texture`, and not in the program.
RP_API rp_status rp_particle_program_parse(const char *path, const void *bytes, size_t size_bytes,
                                           rp_particle_program *program, char *texture,
                                           size_t texture_capacity, rp_error *error);

/// The most tiles that a grid can have.
#define RP_MAX_GRID_TILES (1 << 18)

/// One place in an rp_tile_grid.
typedef struct rp_grid_tile {
    int32_t frame; ///< -1 if there is no tile.
    float height;  ///< Of a block, or zero if it is flat.
} rp_grid_tile;

/// What the file of a render's `tiles` holds.
typedef struct rp_tile_grid {
    uint32_t columns, rows;
    const rp_grid_tile *tiles; ///< Row after row, from the top.
} rp_tile_grid;

/// Reads a tile grid. `*grid` is null on failure. Its memory is the C library's.
RP_API rp_status rp_tile_grid_parse(const char *path, const void *bytes, size_t size_bytes,
                                    rp_tile_grid **grid, rp_error *error);

/// Frees the grid. Null is ignored.
RP_API void rp_tile_grid_destroy(rp_tile_grid *grid);

RP_END_DECLARATIONS

#endif
