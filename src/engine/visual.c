// The components that say how a world looks.
#include <reprise/visual.h>

#include "engine/describe.h"

#define LARGE 1e6
#define WHITE                                                                                      \
    { 1, 1, 1, 1 }
#define UNIT_SIZE                                                                                  \
    { 1, 1, 1 }
#define SHARE .range = {0, 1}
#define LENGTH .unit = "m", .range = {0, LARGE}

RP_DESCRIBE_ENUM(rp_render_shape, {"box", RP_RENDER_BOX}, {"sphere", RP_RENDER_SPHERE},
                 {"capsule", RP_RENDER_CAPSULE}, {"cylinder", RP_RENDER_CYLINDER},
                 {"plane", RP_RENDER_PLANE}, {"mesh", RP_RENDER_MESH}, {"sprite", RP_RENDER_SPRITE},
                 {"tiles", RP_RENDER_TILES}, {"text", RP_RENDER_TEXT});

// clang-format off
RP_DESCRIBE_STRUCT(rp_render,
    RP_MEMBER(rp_render, rp_render_shape, shape),
    RP_MEMBER(rp_render, bool, visible),
    RP_MEMBER(rp_render, bool, casts_shadows),
    RP_MEMBER(rp_render, bool, unlit),
    RP_MEMBER(rp_render, bool, billboard, .tooltip = "It turns to face the camera"),
    RP_MEMBER(rp_render, rp_vec3, size, LENGTH),
    RP_MEMBER(rp_render, rp_color, color, SHARE),
    RP_MEMBER(rp_render, rp_color, glow, .range = {0, 100}),
    RP_MEMBER(rp_render, float, roughness, SHARE),
    RP_MEMBER(rp_render, float, metallic, SHARE),
    RP_MEMBER(rp_render, rp_asset, mesh),
    RP_MEMBER(rp_render, rp_asset, texture),
    RP_MEMBER(rp_render, uint32_t, atlas_columns, .range = {1, 4096}),
    RP_MEMBER(rp_render, uint32_t, atlas_rows, .range = {1, 4096}),
    RP_MEMBER(rp_render, uint32_t, frame),
    RP_MEMBER(rp_render, int32_t, order, .tooltip = "Higher is in front"),
    RP_MEMBER(rp_render, rp_asset, tiles),
    RP_MEMBER(rp_render, rp_string, text),
    RP_MEMBER(rp_render, rp_asset, font),
    RP_MEMBER(rp_render, rp_string, swarm, .tooltip = "Draw the shape at each row of this swarm"));

rp_component rp__declared_rp_render = {RP_BUILT_IN(rp_render, "render"),
    .defaults = &(const rp_render){.visible = true, .casts_shadows = true, .size = UNIT_SIZE,
                                   .color = WHITE, .glow = {0, 0, 0, 1}, .roughness = 0.5f,
                                   .atlas_columns = 1, .atlas_rows = 1}};

RP_DESCRIBE_ENUM(rp_light_kind,
    {"point", RP_LIGHT_POINT}, {"spot", RP_LIGHT_SPOT}, {"directional", RP_LIGHT_DIRECTIONAL});

RP_DESCRIBE_STRUCT(rp_light,
    RP_MEMBER(rp_light, rp_light_kind, kind),
    RP_MEMBER(rp_light, bool, shadows),
    RP_MEMBER(rp_light, rp_color, color, SHARE),
    RP_MEMBER(rp_light, float, intensity, .range = {0, LARGE}),
    RP_MEMBER(rp_light, float, radius, LENGTH),
    RP_MEMBER(rp_light, float, angle, .unit = "deg", .range = {0, 179}),
    RP_MEMBER(rp_light, float, softness, SHARE));

rp_component rp__declared_rp_light = {RP_BUILT_IN(rp_light, "light"),
    .defaults = &(const rp_light){.color = WHITE, .intensity = 1, .radius = 10, .angle = 45,
                                  .softness = 0.25f}};

RP_DESCRIBE_ENUM(rp_projection, {"perspective", RP_PROJECTION_PERSPECTIVE}, {"orthographic", RP_PROJECTION_ORTHOGRAPHIC});

RP_DESCRIBE_STRUCT(rp_camera,
    RP_MEMBER(rp_camera, rp_projection, projection),
    RP_MEMBER(rp_camera, float, field_of_view, .unit = "deg", .range = {1, 179}),
    RP_MEMBER(rp_camera, float, height, .unit = "m", .range = {0.001, LARGE}),
    RP_MEMBER(rp_camera, float, near_plane, .unit = "m", .range = {0.001, LARGE}),
    RP_MEMBER(rp_camera, float, far_plane, .unit = "m", .range = {0.001, LARGE}),
    RP_MEMBER(rp_camera, rp_color, background, SHARE),
    RP_MEMBER(rp_camera, int32_t, priority),
    RP_MEMBER(rp_camera, int32_t, player, .range = {-1, 63}, .tooltip = "-1 for anyone"));

rp_component rp__declared_rp_camera = {RP_BUILT_IN(rp_camera, "camera"),
    .defaults = &(const rp_camera){.field_of_view = 60, .height = 10, .near_plane = 0.1f,
                                   .far_plane = 1000, .background = {0.1f, 0.12f, 0.16f, 1},
                                   .player = -1}};

RP_DESCRIBE_STRUCT(rp_visual_zone,
    RP_MEMBER(rp_visual_zone, bool, everywhere),
    RP_MEMBER(rp_visual_zone, rp_vec3, size, LENGTH),
    RP_MEMBER(rp_visual_zone, float, blend_distance, LENGTH),
    RP_MEMBER(rp_visual_zone, int32_t, priority),
    RP_MEMBER(rp_visual_zone, float, weight, SHARE),
    RP_MEMBER(rp_visual_zone, float, exposure, .unit = "stops", .range = {-16, 16}),
    RP_MEMBER(rp_visual_zone, rp_color, tint, SHARE),
    RP_MEMBER(rp_visual_zone, rp_color, ambient, SHARE));

rp_component rp__declared_rp_visual_zone = {RP_BUILT_IN(rp_visual_zone, "visual_zone"),
    .defaults = &(const rp_visual_zone){.size = {10, 10, 10}, .blend_distance = 1, .weight = 1,
                                        .tint = WHITE, .ambient = {0.3f, 0.3f, 0.3f, 1}}};

RP_DESCRIBE_STRUCT(rp_decal,
    RP_MEMBER(rp_decal, rp_asset, texture),
    RP_MEMBER(rp_decal, rp_vec3, size, LENGTH),
    RP_MEMBER(rp_decal, rp_color, color, SHARE),
    RP_MEMBER(rp_decal, int32_t, order));

rp_component rp__declared_rp_decal = {RP_BUILT_IN(rp_decal, "decal"),
    .defaults = &(const rp_decal){.size = UNIT_SIZE, .color = WHITE}};

RP_DESCRIBE_STRUCT(rp_fog_volume,
    RP_MEMBER(rp_fog_volume, rp_vec3, size, LENGTH),
    RP_MEMBER(rp_fog_volume, rp_color, color, SHARE),
    RP_MEMBER(rp_fog_volume, float, density, .unit = "1/m", .range = {0, 100}),
    RP_MEMBER(rp_fog_volume, float, softness, SHARE));

rp_component rp__declared_rp_fog_volume = {RP_BUILT_IN(rp_fog_volume, "fog_volume"),
    .defaults = &(const rp_fog_volume){.size = {10, 10, 10}, .color = {0.7f, 0.75f, 0.8f, 1},
                                       .density = 0.1f, .softness = 0.25f}};
// clang-format on
