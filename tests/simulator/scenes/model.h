// A naive model of definitions and scenes: plain arrays, which a snapshot copies whole.
#ifndef SIMULATOR_SCENES_MODEL_H
#define SIMULATOR_SCENES_MODEL_H

#include <reprise/prefab.h>
#include <reprise/reprise.h>

enum { NAME_COUNT = 3, SCENE_COUNT = 4, MOST_PARTS = 4, MOST_ACTORS = 512, NOBODY = -1 };

// The first scene is the main one, and the others are called as the definitions are.
extern const char *const scene_names[SCENE_COUNT];
extern const char *const *const definition_names;

// An order is the number of a definition plus one, which the next tick instantiates.
RP_COMPONENT(Part, RP_FIELD(int32_t, value), RP_FIELD(rp_string, word), RP_FIELD(rp_actor, partner),
             RP_STATE(RP_FIELD(int32_t, hook_order), RP_FIELD(int32_t, job_order),
                      RP_FIELD(rp_actor, made)));
RP_RESOURCE(Stage, RP_FIELD(rp_actor, opened));

typedef struct model_part {
    int parent, partner; // Indices, or NOBODY.
    int32_t value;
} model_part;

// Its first part is its root, and each of the others comes after its parent.
typedef struct model_definition {
    int count; // Zero if there is none.
    model_part parts[MOST_PARTS];
} model_definition;

typedef struct model_actor {
    model_part part;
    rp_actor handle;
    int scene;
    bool alive;
} model_actor;

typedef struct model {
    model_definition definitions[NAME_COUNT];
    bool hidden[SCENE_COUNT];
    int count;
    model_actor actors[MOST_ACTORS];
} model;

// The text that goes with a part's value, so that copies must bring their strings along.
rp_actor_text word_for(int32_t value);

// Adds a copy of the definition, whose handles it learns from the real tree under `root`.
void model_copy(model *naive, rp_world *world, int name, int scene, rp_actor root);

bool model_is_under(const model *naive, int actor, int ancestor);
void model_despawn(model *naive, int actor);
void model_move(model *naive, int actor, int scene);
void model_close(model *naive, int scene);

// Fails the test unless the world is as the model says.
void model_compare(const model *naive, rp_world *world);

#endif
