// What a game's scripts declared. It is read once, in a machine that is then thrown away, and never
// changes after. Each world runs the scripts again in a machine of its own, and finds its copy of a
// declaration by the order in which they were made.
#ifndef REPRISE_SCRIPT_GAME_H
#define REPRISE_SCRIPT_GAME_H

#include <reprise/binding.h>
#include <reprise/command.h>
#include <reprise/script.h>
#include <reprise/service.h>
#include <reprise/spec.h>
#include <reprise/swarm.h>

#include "base/memory.h"

// These numbers are part of the keys of random numbers, so a new one goes at the end.
typedef enum rp_hook_name {
    RP_HOOK_AWAKE,
    RP_HOOK_START,
    RP_HOOK_ON_ENABLE,
    RP_HOOK_ON_DISABLE,
    RP_HOOK_ON_DESTROY,
    RP_HOOK_FIXED_UPDATE,
    RP_HOOK_UPDATE,
    RP_HOOK_LATE_UPDATE,
    RP_HOOK_ON_CHANGED,
    RP_HOOK_ON_MESSAGE,
    RP_HOOK_SUSPEND,
    RP_HOOK_RESUME,
    RP_HOOK_DEINIT,
    RP_HOOK_MIGRATE,
    RP_HOOK_RUN,
    RP_HOOK_ROW,
    RP_HOOK_LOAD_DATA,
    RP_HOOK_SETUP,
    RP_HOOK_FINISHED,
    RP_HOOK_REPORT,
    RP_HOOK_BOT,
    RP_HOOK_ON_COLLISION,
    RP_HOOK_ON_ANIMATION_EVENT,
    RP_HOOK_ON_ENVIRONMENT_PREVIEW,
    RP_HOOK_MID_UPDATE,
    RP_HOOK_HOLDS, // These three are the predicates of specs.
    RP_HOOK_FIRST_TICK,
    RP_HOOK_MEASURE,
    RP_HOOK_FRAME,
    RP_HOOK_COUNT
} rp_hook_name;

extern const char *const rp_hook_names[RP_HOOK_COUNT];

#define RP_HOOK_BIT(name) (UINT32_C(1) << RP_HOOK_##name)
#define RP_COMPONENT_HOOKS                                                                         \
    ((RP_HOOK_BIT(MIGRATE) - 1) | RP_HOOK_BIT(ON_COLLISION) | RP_HOOK_BIT(ON_ANIMATION_EVENT) |    \
     RP_HOOK_BIT(ON_ENVIRONMENT_PREVIEW))

typedef enum rp_declared {
    RP_DECLARED_COMPONENT,
    RP_DECLARED_RESOURCE,
    RP_DECLARED_SWARM,
    RP_DECLARED_MESSAGE,
    RP_DECLARED_CUE,
    RP_DECLARED_INPUT,
    RP_DECLARED_COMMAND,
    RP_DECLARED_SUBSYSTEM,
    RP_DECLARED_EVENT,
    RP_DECLARED_ACTOR_TYPE, // Those before this one are described by an rp_component.
    RP_DECLARED_SYSTEM,
    RP_DECLARED_INVARIANT,
    RP_DECLARED_METRIC,
    RP_DECLARED_GAME,
    RP_DECLARED_KIND_COUNT
} rp_declared;

// A hook finds its declaration from the descriptor, which comes first for that reason.
typedef struct rp_declaration {
    union {
        rp_component type;
        rp_actor_type actor_type;
        rp_system system;
        rp_spec spec;
    };
    union {
        rp_command_rules command;
        rp_swarm_rules swarm;
        rp_subsystem_rules subsystem;
    };
    rp_declared kind;
    uint32_t index;
    uint32_t hooks; // A bit for each that it has.
    bool scheduled;
    const char *name;
    const char *where; // File and line.
} rp_declaration;

// For a type whose hooks are Lua's. Null for the component "script".
static inline const rp_declaration *rp_declaration_of(const rp_component *type) {
    return type == RP_COMPONENT_OF(rp_script) ? NULL : (const rp_declaration *)type;
}

typedef struct rp_script_source {
    const char *path;
    rp_buffer compiled;
} rp_script_source;

typedef struct rp_script_game {
    rp_allocator allocator;
    rp_arena arena;
    rp_script_source *sources; // In the order of their paths.
    size_t source_count;
    rp_declaration *declarations;
    uint32_t declaration_count;
    const rp_declaration *game_declaration; // Or null.
    rp_rules native_rules;                  // Those that the game has from C.
    rp_rules rules;
    int64_t budget;
    size_t max_bytes;
} rp_script_game;

// Null if the game has no scripts.
const rp_script_game *rp_script_game_of(const rp_game *game);

#endif
