// What the composer's files share. Memory that runs out sets a flag, and the work goes on without
// it.
#ifndef REPRISE_PLAYER_PICTURE_STATE_H
#define REPRISE_PLAYER_PICTURE_STATE_H

#include "base/map.h"
#include "base/memory.h"
#include "player/picture/composer.h"
#include "player/picture/numbers.h"

#include <reprise/component.h>
#include <reprise/detail/system.h>
#include <reprise/query.h>
#include <reprise/transform.h>

#define RP_ITEMS(buffer, T) ((T *)(void *)(buffer).bytes)
#define RP_ITEM_COUNT(buffer, T) ((buffer).size / sizeof(T))
#define RP_PUSH(composer, buffer, T) ((T *)rp_composer_push(composer, &(buffer), sizeof(T)))

// The C library's memory.
extern const rp_allocator rp_heap;

// A geometry that owns its vertices and indices.
typedef struct rp_shape_mesh {
    rp_geometry geometry;
    rp_box box;
    rp_buffer vertices, indices;
} rp_shape_mesh;

// What the automatic camera looks at. It eases toward a goal that seldom changes.
typedef struct rp_framing {
    bool begun;
    bool eased;    // Time passes. If it does not, or for a screenshot, it goes straight there.
    int flat_axis; // Along which everything is thin, or -1.
    rp_box goal, shown;
    float mark_size; // Of a stand-in.
    bool crowded;    // Stand-ins are too many, and so too small, to be round.
} rp_framing;

// What a pass works out from skeletons and swarms.
typedef struct rp_places {
    rp_buffer joints;
    rp_buffer swarms; // A buffer of positions for each. Those past the count only keep memory.
    size_t swarm_count;
} rp_places;

enum { RP_SRGB_STEPS = 1024, RP_CAPSULE_RATIOS = 97 };

struct rp_composer {
    rp_logger logger;
    bool short_of_memory;
    bool wide; // The processor has the vector instructions of RP__WIDE.
    float linear[RP_SRGB_STEPS + 2];

    uint64_t visit; // Counts the calls that read a world. A file is looked at once in each.
    uint64_t pictures;
    rp_map files, complaints;
    rp_buffer saved_error;
    struct rp_font *font;
    rp_image checker, disc;
    rp_shape_mesh primitives[RP_RENDER_SPRITE + 1], capsules[RP_CAPSULE_RATIOS];

    rp_framing framing;
    struct rp_particles *particles;

    // These are emptied for each picture.
    rp_picture picture;
    rp_map group_numbers;
    rp_buffer groups; // Those past `group_count` only keep their memory.
    uint32_t group_count;
    rp_buffer layers, unsorted, sorted, batches, overlay, overlay_instances;
    rp_buffer candidates, pose, node_matrices, glyphs;
    rp_places drawn, scratch; // A pass that does not draw must leave the last picture whole.
};

typedef enum rp_purpose { RP_TO_DRAW, RP_TO_MEASURE, RP_TO_PICK } rp_purpose;

// The six sides of the view, and two that exclude nothing, laid out to be tested at once. What lies
// where `dot(normal, point) + offset` is negative is out of view.
enum { RP_PLANE_COUNT = 8 };

typedef struct rp_planes {
    float x[RP_PLANE_COUNT], y[RP_PLANE_COUNT], z[RP_PLANE_COUNT], offset[RP_PLANE_COUNT];
} rp_planes;

// One walk through what a world shows.
typedef struct rp_pass {
    rp_composer *composer;
    const rp_sight *sight;
    rp_world *world;
    rp_purpose purpose;
    rp_places *places;
    bool composing; // It is part of making a picture, so the last one may be let go.
    rp_viewpoint viewpoint;
    rp_planes planes;
    bool default_light;
    bool animates;  // The game has the animation component.
    rp_actor actor; // The one that is being drawn.

    rp_bounds bounds;
    rp_actor root;   // Unless it is null, only it and its descendants are measured.
    size_t measured; // How many things those hold.
    int32_t top_order;
    uint32_t last_group;
    const rp_lamp *shadow_lamps[RP_MAX_SHADOW_LIGHTS];
    uint32_t shadow_lamp_count;

    rp_ray ray;
    float nearest;
    rp_actor picked;
    int64_t picked_level;
} rp_pass;

static inline void *rp_composer_push(rp_composer *composer, rp_buffer *buffer, size_t size_bytes) {
    void *room = rp_buffer_push(&rp_heap, buffer, size_bytes);
    if (!room)
        composer->short_of_memory = true;
    return room;
}

// It is new to the whole process, since one renderer may outlive many composers.
rp_content_number rp_new_content_number(void);

// Zeroed memory for `free`.
void *rp_composer_allocate(rp_composer *composer, size_t size_bytes);

static inline rp_color rp_linear(const rp_composer *composer, rp_color color) {
    const rp_float4 ones = {1, 1, 1, 1};
    rp_float4 value = rp_load4(&color, 0);
    rp_int4 over = value > ones;
    value = (rp_float4)(((rp_int4)value & (value > 0) & ~over) | ((rp_int4)ones & over));
    rp_float4 place = value * (float)RP_SRGB_STEPS;
    rp_int4 steps = __builtin_convertvector(place, rp_int4);
    const float *r = &composer->linear[steps[0]], *g = &composer->linear[steps[1]],
                *b = &composer->linear[steps[2]];
    rp_float4 low = {r[0], g[0], b[0], value[3]}, high = {r[1], g[1], b[1], value[3]};
    rp_store4(&color, 0, low + (high - low) * (place - __builtin_convertvector(steps, rp_float4)));
    return color;
}

static inline rp_vec3 rp_linear_light(const rp_composer *composer, rp_color color) {
    return rp_color_channels(rp_linear(composer, color));
}

// A query of a component that the game lacks would log an error.
#define RP_KNOWS(pass, T) (rp_game_defaults(rp_world_game((pass)->world), NULL, RP_COMPONENT_OF(T)))
#define RP_FOR_EACH_SHOWN(pass, actor, T, value)                                                   \
    if (RP_KNOWS(pass, T))                                                                         \
        RP_FOR_EACH ((pass)->world, actor, RP_READ(T, value))

static inline rp_affine rp_pass_matrix(const rp_pass *pass, rp_actor actor) {
    rp_pacer *pacer = pass->sight->pacer;
    return pacer ? rp_pacer_matrix(pacer, actor) : rp_global_matrix(pass->world, actor);
}

static inline bool rp_plane_excludes(const rp_planes *planes, int index, const rp_box *box) {
    rp_vec3 normal = {planes->x[index], planes->y[index], planes->z[index]};
    return rp_vec3_dot(normal, box->middle) + rp_vec3_dot(rp_vec3_abs(normal), box->half) <
           -planes->offset[index];
}

static inline bool rp_pass_sees(const rp_pass *pass, const rp_box *box) {
    int excluded = 0;
    // Unrolled, it is not made into vector instructions.
#pragma GCC unroll 1
    for (int i = 0; i < RP_PLANE_COUNT; i++)
        excluded |= rp_plane_excludes(&pass->planes, i, box) ? -1 : 0;
    return !excluded;
}

// view.c: sets the pass's viewpoint and planes, and gives the background.
rp_color rp_choose_view(rp_pass *pass);
void rp_framing_ease(rp_framing *framing, float seconds);

// surroundings.c: the picture's lamps, stamps, fogs and what zones change.
void rp_compose_surroundings(rp_pass *pass);

// renders.c: draws each render component, or else the stand-ins.
void rp_draw_world(rp_pass *pass);

// stand_ins.c: what a world with no render component shows.
bool rp_needs_stand_ins(const rp_pass *pass);
void rp_draw_stand_ins(rp_pass *pass);

// Whether the actor is one that gets a stand-in, in a world that needs those.
bool rp_is_bare(const rp_pass *pass, rp_actor actor);

// marks.c: what an editor shows of actors that draw nothing.
void rp_draw_marks(rp_pass *pass);

// overlay.c
void rp_compose_overlay(rp_pass *pass);

#endif
