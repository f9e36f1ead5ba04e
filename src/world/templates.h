// A template is a definition made ready for copying: the commands that build its actors. Templates
// are a cache, by the hash of the definition's bytes.
#ifndef REPRISE_WORLD_TEMPLATES_H
#define REPRISE_WORLD_TEMPLATES_H

#include "world/commands.h"

// A handle in a template's commands, and the place in the order of spawning that it stands for.
typedef struct rp_relocation {
    size_t offset;
    uint32_t member;
} rp_relocation;

// A component that a member has beyond those of its type.
typedef struct rp_extra {
    uint32_t member, id;
} rp_extra;

typedef struct rp_template {
    struct rp_template *next;
    rp_string body;
    uint32_t member_count, root_count;
    uint32_t root;      // The first one's place among the members.
    rp_buffer types;    // The id of each member's actor type, as a uint16_t.
    rp_buffer commands; // All that follows the spawns.
    rp_buffer extras;   // Of rp_extra.
    rp_buffer relocations;
    // The commands after these bytes set ids and resources, and are for a scene alone.
    size_t prefab_bytes;
    // The texts in the commands, which the world has for as long as it has not collected strings.
    rp_strings texts;
    uint64_t string_generation;
} rp_template;

// The template of a definition, with its texts in the world. Null with an error in `*status`.
const rp_template *rp_template_for(rp_world *world, rp_string name, rp_status *status);

void rp_templates_destroy(rp_world *world);

// Reads a definition into a new document, or gives null with an error in `*status`. The archive
// layer, which knows the bytes, supplies this.
rp_world *rp_read_definition(rp_world *world, rp_string name, rp_status *status);

// Queues a copy of a prefab, and leaves room in the queue for `spare_bytes` more. It is for the
// caller to bring the plan up to date. A failure changes nothing, and leaves `*root` null.
rp_status rp_queue_copy(rp_world *world, rp_string name, rp_string scene, uint32_t origin,
                        size_t spare_bytes, rp_actor *root);

#endif
