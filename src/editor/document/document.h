// A scene file that is being edited. Its text is the truth, and each edit is a few splices of it.
// A call that is refused changes nothing: not the text, the world, the history or the file.
#ifndef REPRISE_EDITOR_DOCUMENT_DOCUMENT_H
#define REPRISE_EDITOR_DOCUMENT_DOCUMENT_H

#include <reprise/actor.h>

#include "content/json/json.h"
#include "content/json/writer.h"

typedef struct rp_scene_document rp_scene_document;

typedef struct rp_scene_document_options {
    const rp_allocator *allocator; // Required.
    const char *path;              // Of the scene, from the current folder. It need not exist.
    const char *root;              // The project's folder, which `load` also uses for prefabs.

    // If the file is a prefab, its path from `root`, which must outlive the document. Edits then
    // keep it one: with one root, no resources, and no instance of itself.
    const char *prefab;

    // Loads `text` into a fresh world that has no other actors, and is best one in which no hook
    // runs. On success it keeps that world in place of the last, and returns it. Otherwise it keeps
    // the last, returns null, and points `*error` at a message that lasts until its next call.
    rp_world *(*load)(void *context, const char *text, size_t size_bytes, const char **error);
    void *context;

    // From this many actors up, a `set` of a plain field writes into the world and does not `load`.
    // Zero means 5,000.
    size_t patch_from_actors;
} rp_scene_document_options;

// Its texts last until the next call on the document.
typedef struct rp_scene_outcome {
    // Null on success. Otherwise `bad_request`, `no_such_actor`, `refused`, `nothing_to_do`,
    // `changed_on_disk`, `would_lose_comments`, `io_error` or `out_of_memory`.
    const char *error;
    const char *message; // For people, with `error`.
    const char *actor;   // The id of an actor that is new or has a new id, or null.
    const char *kept;    // The path of a file that was written to keep a version, or null.
    bool changed;        // The text, and so the world, is different.
} rp_scene_outcome;

typedef struct rp_scene_document_state {
    bool dirty;
    bool conflict;           // The file has changed on disk under unsaved edits.
    bool missing;            // There is no such file. A save makes it.
    const char *undo, *redo; // Labels, or null.
    const char *errors;      // Why the text does not load, or null. Edits are refused meanwhile.
} rp_scene_document_state;

// Reads the file and calls `load`. A file that does not load is opened with `errors`, and `load`
// gets an empty scene. Null only if memory ran out.
rp_scene_document *rp_scene_document_open(const rp_scene_document_options *options);
void rp_scene_document_close(rp_scene_document *document);

rp_scene_document_state rp_scene_document_state_of(const rp_scene_document *document);

// The text as it stands, in UTF-8 with no byte-order mark. It lasts until the next change.
const char *rp_scene_document_text(const rp_scene_document *document, size_t *size_bytes);

// Calls `load` again, as it must be after the game or a prefab has changed. If that fails the state
// has `errors`, and `load` gets an empty scene. The document forgets the last world first.
rp_scene_outcome rp_scene_document_reload(rp_scene_document *document);

// `request` is a whole `edit` request: `change`, its members, and `gesture`. Others are ignored.
rp_scene_outcome rp_scene_document_edit(rp_scene_document *document, const rp_json *request);
rp_scene_outcome rp_scene_document_undo(rp_scene_document *document);
rp_scene_outcome rp_scene_document_redo(rp_scene_document *document);

// With `overwrite`, a version on disk that differs is first copied to `kept`.
rp_scene_outcome rp_scene_document_save(rp_scene_document *document, bool overwrite,
                                        bool drop_comments);

// Looks at the file; cheap enough to call a few times a second. A change is taken, as a step that
// can be undone, unless there are unsaved edits, which makes it a conflict.
rp_scene_outcome rp_scene_document_poll(rp_scene_document *document);

// Ends a conflict. The version that is not kept goes to `kept`. Keeping mine saves it.
rp_scene_outcome rp_scene_document_resolve(rp_scene_document *document, bool keep_mine);

// For the exit: writes the text to `kept` if it is dirty.
rp_scene_outcome rp_scene_document_keep_unsaved(rp_scene_document *document);

// The rest are about the world that `load` last returned. Texts last until the next call.

typedef struct rp_scene_origin {
    const char *prefab; // Its path, if the actor is an instance.
    bool inner;         // It comes from inside an instance.
} rp_scene_origin;

rp_scene_origin rp_scene_document_origin(rp_scene_document *document, rp_actor actor);

// Writes the list of paths that the file gives: for the component called `name`, which may be
// "transform", or for the resource of that name if `actor` is null.
void rp_scene_document_write_authored(rp_scene_document *document, rp_actor actor, const char *name,
                                      rp_json_writer *writer);

bool rp_scene_document_removable(rp_scene_document *document, rp_actor actor,
                                 const char *component);

#endif
