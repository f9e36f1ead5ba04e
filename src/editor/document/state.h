// What a scene document holds.
// The world is what the text loads as, or else an empty one while there are `errors`.
#ifndef REPRISE_EDITOR_DOCUMENT_STATE_H
#define REPRISE_EDITOR_DOCUMENT_STATE_H

#include "content/json/unicode.h"
#include "editor/document/change.h"
#include "editor/document/document.h"

// One step of undo.
typedef struct rp_scene_step {
    rp_splices splices;
    char label[sizeof((rp_scene_change *)NULL)->label];
    const rp_component *component; // If it changed only this value, of the actor at `index`.
    uint32_t index;
} rp_scene_step;

// What stat says of a file, which spares most readings of it.
typedef struct rp_file_stamp {
    bool trusted;
    int64_t numbers[4];
} rp_file_stamp;

struct rp_scene_document {
    rp_scene_document_options options;
    rp_arena paths;
    rp_draft draft;
    rp_world *world;
    rp_outline *outline; // Made when it is needed.
    bool no_outline;     // That has failed for this world.
    bool broken;
    rp_buffer errors;

    rp_buffer steps;
    size_t done; // How many of the steps are in the text.
    rp_buffer gesture;

    rp_buffer saved; // The text that the file had when it was last read or written.
    rp_unicode_form form;
    uint64_t saved_hash; // Of the file's own bytes then.
    rp_file_stamp stamp;
    bool edited;  // The text differs from `saved`.
    bool existed; // The file has been read or written.
    bool missing, conflict;

    rp_buffer message, actor, kept; // Of the latest outcome.
};

rp_scene_outcome rp_scene_document_fail(rp_scene_document *document, const char *error,
                                        const char *format, ...) RP_PRINTF(3);

// Loads the text, or shows why that cannot be done.
void rp_scene_document_load(rp_scene_document *document);
void rp_scene_document_break(rp_scene_document *document, const char *errors);

// Makes the text `text` as one step, whether it loads or not. False if memory ran out.
bool rp_scene_document_replace(rp_scene_document *document, const rp_buffer *text,
                               const char *label);

// Null while there are errors, or if it cannot be made.
rp_outline *rp_scene_document_outline(rp_scene_document *document);

// Sets `edited`.
void rp_scene_document_compare(rp_scene_document *document);

// The first reading of the file. False if memory ran out.
bool rp_scene_document_read(rp_scene_document *document);

#endif
