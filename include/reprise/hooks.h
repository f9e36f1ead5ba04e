// What `on_collision` and `on_animation_event` get, and the calls that set off those hooks and
// `on_environment_preview`. The built-in physics, animation and editor make these calls, and so can
// a game's own in their place.
#ifndef REPRISE_HOOKS_H
#define REPRISE_HOOKS_H

#include <reprise/game.h>
#include <reprise/math.h>

RP_BEGIN_DECLARATIONS

/// What `on_collision` gets. It lasts until the hook returns.
struct rp_collision {
    rp_actor other; ///< At an end, it may be dead.
    bool begins;    ///< Otherwise the touch has ended.
    bool trigger;   ///< One of the two is a trigger.
    rp_vec3 point;  ///< In the world's frame. These three are zero at an end.
    rp_vec3 normal; ///< From the other actor toward this one.
    float speed;    ///< Of the approach, along the normal.
};

/// What `on_animation_event` gets. It and its texts last until the hook returns.
struct rp_animation_event {
    const char *name;
    const char *clip;
    float time; ///< In the clip, in seconds.
};

/// Each calls that hook of the actor's components at once, in their usual order, whether or not the
/// actor is active. They are for a hook, a command or a subsystem, and do nothing for a dead actor.
RP_API rp_status rp_notify_collision(rp_world *world, rp_actor actor,
                                     const rp_collision *collision);
RP_API rp_status rp_notify_animation_event(rp_world *world, rp_actor actor,
                                           const rp_animation_event *event);

/// The same for `on_environment_preview`, but for the host, between ticks. What the hooks queue is
/// committed before it returns. An editor calls it in a world that it then throws away. Returns
/// RP_NOT_IN_WORLD for a dead actor, and RP_FAULT if a hook raised one.
RP_API rp_status rp_notify_environment_preview(rp_world *world, rp_actor actor);

RP_END_DECLARATIONS

#endif
