// Defines components whose every hook reports itself through trace().
#ifndef TESTS_WORLD_TRACED_H
#define TESTS_WORLD_TRACED_H

#include "support.h"

#define TRACED_HOOK(T, label, hook)                                                                \
    static void T##_##hook(T *self UNUSED, rp_world *world, rp_actor actor) {                      \
        trace(world, actor, label, #hook);                                                         \
    }

#define TRACED_TICK_HOOK(T, label, hook)                                                           \
    static void T##_##hook(T *self UNUSED, rp_world *world, rp_actor actor,                        \
                           const rp_tick *tick UNUSED) {                                           \
        trace(world, actor, label, #hook);                                                         \
    }

// Like RP_DEFINE_COMPONENT, with `label` as the name and at least one more option.
#define DEFINE_TRACED(T, label, ...)                                                               \
    TRACED_HOOK(T, label, start)                                                                   \
    TRACED_HOOK(T, label, on_enable)                                                               \
    TRACED_HOOK(T, label, on_disable)                                                              \
    TRACED_HOOK(T, label, on_destroy)                                                              \
    TRACED_HOOK(T, label, resume)                                                                  \
    TRACED_TICK_HOOK(T, label, fixed_update)                                                       \
    TRACED_TICK_HOOK(T, label, update)                                                             \
    TRACED_TICK_HOOK(T, label, late_update)                                                        \
    static rp_status T##_awake(T *self UNUSED, rp_world *world, rp_actor actor,                    \
                               const rp_scene_view *scene) {                                       \
        return trace(world, actor, label, scene ? "awake_in_scene" : "awake");                     \
    }                                                                                              \
    static void T##_on_changed(T *self UNUSED, rp_world *world, rp_actor actor,                    \
                               const char *path UNUSED) {                                          \
        trace(world, actor, label, "on_changed");                                                  \
    }                                                                                              \
    static void T##_suspend(T *self UNUSED) {                                                      \
        trace(NULL, RP_NULL_ACTOR, label, "suspend");                                              \
    }                                                                                              \
    static void T##_deinit(T *self UNUSED, const rp_allocator *allocator UNUSED) {                 \
        trace(NULL, RP_NULL_ACTOR, label, "deinit");                                               \
    }                                                                                              \
    RP_DEFINE_COMPONENT(T, .name = (label), .awake = T##_awake, .start = T##_start,                \
                        .on_enable = T##_on_enable, .on_disable = T##_on_disable,                  \
                        .on_destroy = T##_on_destroy, .fixed_update = T##_fixed_update,            \
                        .update = T##_update, .late_update = T##_late_update,                      \
                        .on_changed = T##_on_changed, .suspend = T##_suspend,                      \
                        .resume = T##_resume, .deinit = T##_deinit, __VA_ARGS__)

#define LIFECYCLE "resume awake start on_enable on_disable on_destroy deinit"

#endif
