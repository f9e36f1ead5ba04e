// One `edit` request, while it is turned into splices of the draft.
// A change never writes to the world, so abandoning the draft takes all of it back.
#ifndef REPRISE_EDITOR_DOCUMENT_CHANGE_H
#define REPRISE_EDITOR_DOCUMENT_CHANGE_H

#include "editor/document/outline.h"

typedef struct rp_scene_change {
    const rp_json *request;
    rp_outline *outline;
    rp_draft *draft;
    rp_world *world;
    const char *path, *prefab; // As in the options.

    const char *error; // The first refusal's.
    char message[1024];
    char label[160];

    rp_owner owner;
    const rp_component *component;
    bool only_value;     // Nothing has changed but that component's value.
    bool renumbered;     // An actor has been given an id, so those with none may get others.
    rp_buffer *new_id;   // Gets the id of an actor that is new or renamed.
    rp_json_writer json; // The value that is about to be written.
} rp_scene_change;

void rp_scene_change_set(rp_scene_change *change);
void rp_scene_change_revert(rp_scene_change *change);
void rp_scene_change_set_actor(rp_scene_change *change);
void rp_scene_change_add_actor(rp_scene_change *change);
void rp_scene_change_remove_actor(rp_scene_change *change);
void rp_scene_change_reparent(rp_scene_change *change);
void rp_scene_change_add_component(rp_scene_change *change);
void rp_scene_change_remove_component(rp_scene_change *change);

// Those that return a bool return false after a refusal.
bool rp_scene_change_refuse(rp_scene_change *change, const char *error, const char *format, ...)
    RP_PRINTF(3);
void rp_scene_change_label(rp_scene_change *change, const char *format, ...) RP_PRINTF(2);

// The request's member, which must be text. Null if it is missing or null, or after a refusal.
const char *rp_scene_change_text(rp_scene_change *change, const char *key, bool required);

// The actor that the request's member names.
bool rp_scene_change_find(rp_scene_change *change, const char *key, rp_owner *owner);

// Fills in `owner` and `component` from `actor` and `component`, or `resource`.
bool rp_scene_change_address(rp_scene_change *change);

// The patch that the owner's values go into. Not found after a refusal.
rp_node rp_scene_change_patch(rp_scene_change *change);

// Makes sure that the file calls the actor by the id that it has in the world.
bool rp_scene_change_pin(rp_scene_change *change, rp_actor actor);

// Ends what has been written to `json`, and gives it until the next is begun.
const char *rp_scene_change_source(rp_scene_change *change);
const char *rp_scene_change_quote(rp_scene_change *change, const char *text);

// The same for a value in its codec's form. Null after a refusal.
const char *rp_scene_change_encode(rp_scene_change *change, const void *value, bool enabled);

// A path into a value: for each step, the index of a field or an element.
typedef struct rp_field_steps {
    size_t count;
    size_t indices[sizeof((rp_accessor *)NULL)->path];
    const char *text;
    bool is_switch;
} rp_field_steps;

// Reads the request's `field`, and gives the change its label.
bool rp_scene_change_steps(rp_scene_change *change, const char *verb, rp_field_steps *steps);

// What the text gives for a field of a struct or vector, under any of its names.
rp_node rp_node_field(const char *text, rp_node node, const rp_type *type, size_t index);

// A part of a value that is to be written, and what it was.
typedef struct rp_value_edit {
    const rp_type *type;
    const char *before, *after;
    const size_t *steps; // What is left of the path.
    size_t step_count;
    const rp_json *given; // What the request has for the path's end. Null stands for all of it.
} rp_value_edit;

// Makes the text at `node` give that part, and changes no more of it than it must.
void rp_scene_change_write(rp_scene_change *change, rp_node node, rp_value_edit edit);

// Rewrites each reference to the owner or an actor inside it, for its new id. This and the next
// must come first in their change, and need an outline that is not stale.
void rp_scene_change_rename_references(rp_scene_change *change, const char *new_id);

// Makes null each reference to an actor of an entry that `doomed` marks.
void rp_scene_change_clear_references(rp_scene_change *change, const bool *doomed);

// Why the owner cannot lose the component, in words that can follow its name. Null if it can.
const char *rp_owner_removal_obstacle(const rp_outline *outline, const rp_owner *owner,
                                      const rp_component *component, rp_syntax_name *room);

// Writes, into an open list, the paths that the scene gives.
void rp_owner_write_authored(const rp_outline *outline, const rp_owner *owner,
                             const rp_component *component, rp_json_writer *writer);

#endif
