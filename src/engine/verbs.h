// What the calls on built-in components share.
#ifndef REPRISE_ENGINE_VERBS_H
#define REPRISE_ENGINE_VERBS_H

#include <reprise/actor.h>
#include <reprise/service.h>

// The initialiser of a subsystem that only offers verbs to scripts.
#define RP_VERBS_ONLY(type_name, ...)                                                              \
    .name = (type_name), .storage = RP_STORAGE_SUBSYSTEM, .built_in = true, .file = "the engine",  \
    .subsystem = &(const rp_subsystem_rules) {                                                     \
        .lazy = true, .verbs = (const rp_verb[]) {                                                 \
            __VA_ARGS__, {                                                                         \
                0                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }

// The error for an actor that is dead or lacks the component. `what` is such as "play a sound".
static inline rp_status rp_refuse_absence(rp_world *world, rp_actor actor,
                                          const rp_component *component, const char *what) {
    if (!rp_alive(world, actor))
        return rp_world_fail(world, RP_NOT_IN_WORLD, "actor %s cannot %s: it is not in the world",
                             rp_actor_format(actor).text, what);
    return rp_world_fail(world, RP_NOT_PRESENT, "actor \"%s\" cannot %s: it has no \"%s\"",
                         rp_id(world, actor), what, component->name);
}

#endif
