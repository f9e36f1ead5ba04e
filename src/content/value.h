// Values of any schema type, from JSON and to it.
// A *blank* value is all zero but for the default texts of its strings and assets. A list's items
// start blank, and so does the value of an optional that was empty.
#ifndef REPRISE_CONTENT_VALUE_H
#define REPRISE_CONTENT_VALUE_H

#include "content/json/json.h"
#include "content/json/writer.h"
#include "schema/shape.h"

#include <reprise/actor.h>
#include <reprise/math.h>

// What a message is about, such as `component "spin"`. The name may be null.
typedef struct rp_topic {
    const char *noun;
    const char *name;
} rp_topic;

typedef struct rp_value_reader {
    rp_json_document *document; // Gets the complaints.
    rp_world *world;            // Gets the strings.
    rp_topic owner;             // Left out of messages if its noun is null.
    rp_topic subject;
    const char *source;      // What gives the values, for messages, such as "a scene".
    const char *ignored_key; // A key of the outermost object that the caller reads, or null.
    bool inspected;          // Fields that an inspector does not show count as unknown.

    // Finds the actor with an id. If there is none, `suggest` gives an id like it, or null.
    bool (*find_actor)(void *context, const char *id, rp_actor *actor);
    const char *(*suggest)(void *context, const char *id);
    void *context;

    rp_status status; // The first failure to intern a string.
} rp_value_reader;

// Patches the authored fields of `value` with what `json` gives, and complains of all that is wrong
// with it. With a null `value` it only complains, and leaves the world alone.
void rp_value_read(rp_value_reader *reader, const rp_json *json, const rp_type *type, void *value);

// The same for one field of the subject, which messages call by the field's name.
void rp_value_read_field(rp_value_reader *reader, const rp_json *json, const rp_field *field,
                         void *value);

// A reader's `context`, `find_actor` and `suggest` for the living actors of a world.
typedef struct rp_id_search {
    rp_world *world;
    size_t compared;
    rp_actor_text rooms[2]; // One for the best id so far, and one for the next.
} rp_id_search;

bool rp_id_search_find(void *context, const char *id, rp_actor *actor);
const char *rp_id_search_suggest(void *context, const char *id);

// Complains at `offset`, after the reader's owner.
void rp_value_complain(rp_value_reader *reader, uint32_t offset, const char *format, ...)
    RP_PRINTF(3);

// Whether `json`, which has been read without complaint, gives the field at `path`.
bool rp_value_gives(const rp_json *json, const rp_type *type, const char *path);

// What such JSON gives for the field or the element at `index`, or null.
const rp_json *rp_value_part(const rp_json *json, const rp_type *type, size_t index);

// Whether a rotation is written as angles.
static inline bool rp_value_is_euler(const rp_json *json) {
    return json->kind == RP_JSON_OBJECT ? json->size && !rp_json_get(json, "w")
                                        : json->kind == RP_JSON_ARRAY && json->size == 3;
}

typedef struct rp_value_writer {
    rp_json_writer *json;
    const rp_world *world;
    bool everything; // Every field that is not native, and not just the authored ones that differ.

    // If given, it names actors in place of the world, which names only the living. "" is null.
    const char *(*id_of)(void *context, rp_actor actor, rp_actor_text *room);
    void *context;
    bool inspected; // Of those fields, only the ones that an inspector shows.
} rp_value_writer;

// Whether a scene would have to say anything to turn `base` into `value`.
bool rp_value_differs(const rp_world *world, const rp_type *type, const void *value,
                      const void *base);

// Looks for angles in whole thousandths of a degree that give exactly this quaternion.
bool rp_value_short_angles(const rp_world *world, rp_quat rotation, rp_vec3 *degrees);

// Writes what turns `base` into `value` when it is read. A null `base` is blank.
void rp_value_write(const rp_value_writer *writer, const rp_type *type, const void *value,
                    const void *base);

// The same for a struct, into an object that the caller has opened.
void rp_value_write_fields(const rp_value_writer *writer, const rp_type *type, const void *value,
                           const void *base);

#endif
