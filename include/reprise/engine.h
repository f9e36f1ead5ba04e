// All the built-in components.
#ifndef REPRISE_ENGINE_H
#define REPRISE_ENGINE_H

#include <reprise/animation.h>
#include <reprise/audio.h>
#include <reprise/physics.h>
#include <reprise/visual.h>

/// For `offered` in rp_game_options, so that scenes and scripts can use them all, as in the tool.
/// A game that only mentions some in C needs no such list, and links only those. This needs
/// Reprise::physics. C only.
#define RP_BUILT_INS                                                                               \
    RP_LIST(rp_animation, rp_audio, rp_camera, rp_decal, rp_fog_volume, rp_light, rp_particle,     \
            rp_physics, rp_render, rp_visual_zone)

#endif
