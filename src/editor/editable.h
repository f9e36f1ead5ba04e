// What a page may change of a value: the authored fields that are neither hidden nor read-only.
#ifndef REPRISE_EDITOR_EDITABLE_H
#define REPRISE_EDITOR_EDITABLE_H

#include "content/value.h"

// A value, and a copy of it that `given` has been read over without complaint.
typedef struct rp_revision {
    const rp_type *type;
    const char *before;
    char *after;
    const rp_json *given;
} rp_revision;

// Gives the items of lists back the members that a page cannot edit, which the reading has made
// blank. Returns false if the revision may not be made, with words to follow the value's name.
bool rp_revision_confine(const rp_world *world, rp_revision revision, rp_error *reason);

// Writes all of a value that a page may change, and no more.
void rp_write_editable(rp_json_writer *json, const rp_world *world, const rp_type *type,
                       const char *value);

#endif
