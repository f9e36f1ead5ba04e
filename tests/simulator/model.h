// The naive model of a world: a flat array of actors and a list of calls, searched from end to end.
// It is plain data, so its snapshot is a copy. Its handles hold a slot and a generation, and its
// strings hold the number of a text.
#ifndef SIMULATOR_MODEL_H
#define SIMULATOR_MODEL_H

#include "call.h"

enum { TILE_COUNT = 12, SLOT_COUNT = TILE_COUNT * 64, QUEUE_CAPACITY = 4096 };

// Marks in a handle's stamp, which make it match no slot.
enum { FOREIGN_MARK = 1 << 24, PROVISIONAL_MARK = 1 << 25 };

typedef struct instance {
    bool present;
    bool awake;
    bool started;
    bool running;  // It has had on_enable, and no on_disable since.
    bool disabled; // Its own switch.
    any_value value;
} instance;

typedef enum life { FREE, RESERVED, LIVE } life;

typedef struct model_actor {
    life life;
    uint32_t deaths; // Its generation, less one.
    uint32_t type;
    uint64_t litter; // Shared by the actors of one spawn call, until the end of their commit.
    bool dying;
    bool inactive;
    uint32_t layer;
    uint32_t name;
    uint32_t tags; // A bit for each.
    rp_vec3 position;
    rp_actor parent;
    uint64_t attached_at;
    instance instances[COMPONENT_COUNT];
} model_actor;

typedef struct command {
    call request;
    uint64_t litter;
    bool cancelled;
} command;

typedef struct model {
    uint32_t used_tiles;
    uint32_t tile_types[TILE_COUNT];
    model_actor actors[SLOT_COUNT];
    bool hidden_layers[LAYER_COUNT];
    Score score;
    uint64_t ticks;
    uint64_t clock; // Orders attachments and tells litters apart.
    uint32_t deferring;
    bool committing;
    rp_status first_failure; // Of the latest commit or call.
    uint32_t applied;        // The commit has taken this many from the front of the queue.
    uint32_t queued;
    command queue[QUEUE_CAPACITY];
} model;

// The hooks that the model expects. Whoever reads it empties it first.
extern trace model_trace;

// ---- model.c: slots and what can be read

rp_actor model_handle(const model *world, uint32_t slot);

// The actor, if it is alive. model_reserved also finds one whose spawn is queued.
model_actor *model_alive(model *world, rp_actor handle);
model_actor *model_reserved(model *world, rp_actor handle);

// Reserves a slot for an actor of `type`, or gives null.
rp_actor model_reserve(model *world, uint32_t type);
size_t model_room(const model *world, uint32_t type);
void model_free(model_actor *actor);

bool model_effectively_active(const model *world, const model_actor *actor);
bool model_descends_from(const model *world, rp_actor actor, rp_actor ancestor);

// All components in the order that hooks run on an actor of `type`. The first few are its list.
typedef struct hook_order {
    uint32_t listed;
    uint32_t components[COMPONENT_COUNT];
} hook_order;

const hook_order *model_hook_order(uint32_t type);
bool model_type_lists(uint32_t type, uint32_t component);
any_value model_defaults(uint32_t type, uint32_t component);

// ---- model_checks.c

// Whether the call is allowed in the world as it is, or as the queue will leave it.
rp_status model_check(model *world, const call *request, bool projected);

// Whether a despawn that is running or queued takes the actor.
bool model_is_retiring(model *world, rp_actor handle);

// ---- model_calls.c: queueing and committing

caller call_on_model;

// Commits the queue, and returns the first failure.
rp_status model_boundary(model *world);

// ---- model_lifecycle.c: hooks

rp_status model_hook(model *world, uint32_t slot, uint32_t component, event_kind kind);

// Runs every outstanding `awake`, or that of one instance. A failure goes to `first_failure`.
void model_awaken(model *world);
void model_awaken_instance(model *world, uint32_t slot, uint32_t component);

// The same for a tree, parents first. Stops and returns false if a failure removes an actor.
bool model_awaken_tree(model *world, uint32_t slot);

void model_disable_inactive(model *world);
void model_enable_started(model *world);
void model_start(model *world);
void model_remove(model *world, uint32_t slot, uint32_t component);
void model_despawn(model *world, uint32_t slot);

typedef void model_visitor(model *world, uint32_t slot, uint32_t component, void *context);

// Visits the instances tile by tile, then component by component, then lane by lane.
void model_each_instance(model *world, model_visitor *visit, void *context);

// ---- model_tick.c

void model_step(model *world, uint32_t fixed_steps);

// Whether the actor's component is a row of queries and gets tick hooks.
bool model_is_row(const model *world, uint32_t slot, uint32_t component);

#endif
