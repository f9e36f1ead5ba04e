// The document's text and world, kept in step through edits, undo and redo.
// All the memory that a step needs is got before the load, since a load cannot be taken back.
#include "editor/document/state.h"

#include <reprise/world.h>

#include <stdio.h>
#include <string.h>

enum { PATCH_FROM_ACTORS = 5000 };

static const char *keep_path(rp_scene_document *document, const char *path) {
    size_t size = strlen(path) + 1;
    char *copy = rp_arena_allocate(document->options.allocator, &document->paths, size);
    return copy ? memcpy(copy, path, size) : NULL;
}

rp_scene_document *rp_scene_document_open(const rp_scene_document_options *options) {
    rp_scene_document *document = rp_allocate(options->allocator, sizeof *document);
    if (!document)
        return NULL;
    document->options = *options;
    document->draft.allocator = options->allocator;
    document->options.path = keep_path(document, options->path);
    document->options.root = options->root ? keep_path(document, options->root) : NULL;
    if (!options->patch_from_actors)
        document->options.patch_from_actors = PATCH_FROM_ACTORS;
    if (document->options.path && (document->options.root || !options->root) &&
        rp_scene_document_read(document))
        return document;
    rp_scene_document_close(document);
    return NULL;
}

static rp_scene_step *step_at(const rp_scene_document *document, size_t index) {
    return (rp_scene_step *)(void *)document->steps.bytes + index;
}

static size_t step_count(const rp_scene_document *document) {
    return document->steps.size / sizeof(rp_scene_step);
}

static void drop_steps(rp_scene_document *document, size_t first) {
    for (size_t i = first; i < step_count(document); i++)
        rp_splices_release(document->options.allocator, &step_at(document, i)->splices);
    document->steps.size = first * sizeof(rp_scene_step);
}

static void drop_outline(rp_scene_document *document) {
    rp_outline_destroy(document->outline);
    document->outline = NULL;
    document->no_outline = false;
}

void rp_scene_document_close(rp_scene_document *document) {
    if (!document)
        return;
    const rp_allocator *allocator = document->options.allocator;
    drop_outline(document);
    drop_steps(document, 0);
    rp_buffer *buffers[] = {&document->draft.text, &document->draft.marks, &document->errors,
                            &document->steps,      &document->gesture,     &document->saved,
                            &document->message,    &document->actor,       &document->kept};
    for (size_t i = 0; i < sizeof buffers / sizeof(rp_buffer *); i++)
        rp_buffer_release(allocator, buffers[i]);
    rp_arena_release(allocator, &document->paths);
    rp_release(allocator, document, sizeof *document);
}

rp_scene_outcome rp_scene_document_fail(rp_scene_document *document, const char *error,
                                        const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    document->message.size = 0;
    bool printed =
        rp_buffer_vprint(document->options.allocator, &document->message, format, arguments);
    va_end(arguments);
    return (rp_scene_outcome){.error = error,
                              .message = printed ? document->message.bytes : "out of memory"};
}

static const char *errors_of(const rp_scene_document *document) {
    return document->errors.size ? document->errors.bytes : "out of memory";
}

rp_scene_document_state rp_scene_document_state_of(const rp_scene_document *document) {
    size_t done = document->done;
    return (rp_scene_document_state){
        .dirty = document->edited || (document->missing && document->existed),
        .conflict = document->conflict,
        .missing = document->missing,
        .undo = done ? step_at(document, done - 1)->label : NULL,
        .redo = done < step_count(document) ? step_at(document, done)->label : NULL,
        .errors = document->broken ? errors_of(document) : NULL};
}

const char *rp_scene_document_text(const rp_scene_document *document, size_t *size_bytes) {
    *size_bytes = document->draft.text.size;
    return document->draft.text.bytes;
}

void rp_scene_document_compare(rp_scene_document *document) {
    const rp_buffer *text = &document->draft.text;
    document->edited = text->size != document->saved.size ||
                       memcmp(text->bytes, document->saved.bytes, text->size) != 0;
}

// Gives null, or why the text does not load.
static const char *try_load(rp_scene_document *document, const char *text, size_t size_bytes) {
    const char *error = NULL;
    drop_outline(document);
    rp_world *world = document->options.load(document->options.context, text, size_bytes, &error);
    if (!world)
        return error ? error : "the scene does not load";
    document->world = world;
    return NULL;
}

void rp_scene_document_break(rp_scene_document *document, const char *errors) {
    document->broken = true;
    document->errors.size = 0;
    rp_buffer_print(document->options.allocator, &document->errors, "%s", errors);
    try_load(document, "{}", 2);
}

void rp_scene_document_load(rp_scene_document *document) {
    const char *errors = try_load(document, document->draft.text.bytes, document->draft.text.size);
    document->broken = false;
    if (errors)
        rp_scene_document_break(document, errors);
}

rp_scene_outcome rp_scene_document_reload(rp_scene_document *document) {
    for (size_t i = 0; i < step_count(document); i++)
        step_at(document, i)->component = NULL;
    document->world = NULL;
    if (!document->existed && !document->missing && document->broken)
        try_load(document, "{}", 2);
    else
        rp_scene_document_load(document);
    return (rp_scene_outcome){.changed = true};
}

rp_outline *rp_scene_document_outline(rp_scene_document *document) {
    if (!document->outline && !document->no_outline && !document->broken) {
        document->outline =
            rp_outline_create(&document->draft, document->world, document->options.root);
        document->no_outline = !document->outline;
    }
    return document->outline;
}

// False if the step needs a load.
static bool patch_world(rp_scene_document *document, const rp_scene_step *step) {
    rp_outline *outline = document->outline;
    if (!step->component || !outline || outline->all.count < document->options.patch_from_actors)
        return false;
    bool resource = step->component->storage == RP_STORAGE_RESOURCE;
    if (!resource && step->index >= outline->all.count)
        return false;
    rp_owner owner = resource ? (rp_owner){0} : rp_outline_owner_at(outline, step->index);
    outline->stale = true;
    return rp_owner_refresh(outline, &owner, step->component);
}

static bool make_room(rp_scene_document *document, bool joins) {
    const rp_allocator *allocator = document->options.allocator;
    return !document->draft.failed &&
           (joins ? rp_splices_make_room(allocator, &step_at(document, document->done - 1)->splices,
                                         &document->draft.made)
                  : rp_buffer_reserve(allocator, &document->steps, sizeof(rp_scene_step)));
}

static void record(rp_scene_document *document, rp_scene_step step, bool joins) {
    const rp_allocator *allocator = document->options.allocator;
    step.splices = rp_draft_take(&document->draft);
    drop_steps(document, document->done);
    if (joins) {
        rp_scene_step *last = step_at(document, document->done - 1);
        rp_splices_join(allocator, &last->splices, &step.splices);
        rp_splices_release(allocator, &step.splices);
        if (last->component != step.component || last->index != step.index)
            last->component = NULL;
    } else {
        rp_buffer_append(allocator, &document->steps, &step, sizeof step);
        document->done++;
    }
    document->gesture.size = 0;
    rp_scene_document_compare(document);
}

bool rp_scene_document_replace(rp_scene_document *document, const rp_buffer *text,
                               const char *label) {
    rp_draft *draft = &document->draft;
    size_t start = 0, old_end = draft->text.size, new_end = text->size;
    while (start < old_end && start < new_end && draft->text.bytes[start] == text->bytes[start])
        start++;
    for (; start < old_end && start < new_end &&
           draft->text.bytes[old_end - 1] == text->bytes[new_end - 1];
         old_end--)
        new_end--;
    if (start == old_end && start == new_end && !document->broken)
        return true;
    drop_outline(document);
    draft->failed = false;
    rp_draft_splice(draft, start, old_end, text->bytes + start, new_end - start);
    rp_draft_apply(draft);
    if (!make_room(document, false)) {
        rp_draft_abandon(draft);
        return false;
    }
    rp_scene_step step = {0};
    snprintf(step.label, sizeof step.label, "%s", label);
    if (draft->applied)
        record(document, step, false);
    rp_scene_document_load(document);
    return true;
}

static void make_change(rp_scene_document *document, rp_scene_change *change) {
    static const struct {
        const char *name;
        void (*make)(rp_scene_change *change);
        bool reads_plan;
    } kinds[] = {{"set", rp_scene_change_set, false},
                 {"revert", rp_scene_change_revert, false},
                 {"set_actor", rp_scene_change_set_actor, true},
                 {"add_actor", rp_scene_change_add_actor, false},
                 {"remove_actor", rp_scene_change_remove_actor, true},
                 {"reparent", rp_scene_change_reparent, false},
                 {"add_component", rp_scene_change_add_component, false},
                 {"remove_component", rp_scene_change_remove_component, false}};
    const char *name = rp_scene_change_text(change, "change", true);
    for (size_t i = 0; name && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(kinds[i].name, name) != 0)
            continue;
        if (!document->outline || (kinds[i].reads_plan && document->outline->stale))
            drop_outline(document);
        change->outline = rp_scene_document_outline(document);
        if (change->outline)
            kinds[i].make(change);
        else
            rp_scene_change_refuse(change, "refused",
                                   "a prefab has changed so that the scene no longer loads, or "
                                   "memory has run out");
        return;
    }
    if (name)
        rp_scene_change_refuse(change, "bad_request", "unknown change %s",
                               rp_json_quote(name).text);
}

// Says what the edited actor is now called, if that has changed though it has no id in the file.
static void follow_actor(rp_scene_document *document, const rp_scene_change *change) {
    const rp_json *old_id = change->owner.entry ? rp_json_get(change->request, "actor") : NULL;
    rp_outline *outline = old_id && change->renumbered ? rp_scene_document_outline(document) : NULL;
    if (!outline || change->owner.index >= outline->all.count)
        return;
    const char *id = rp_id(document->world, outline->all.actors[change->owner.index].actor);
    if (strcmp(id, old_id->text) != 0)
        rp_buffer_print(document->options.allocator, &document->actor, "%s", id);
}

static rp_scene_outcome commit(rp_scene_document *document, const rp_scene_change *change,
                               const char *gesture) {
    bool joins = gesture && document->gesture.size && strcmp(gesture, document->gesture.bytes) == 0;
    if (!make_room(document, joins))
        return rp_scene_document_fail(document, "out_of_memory", "out of memory");
    if (!document->draft.applied)
        return (rp_scene_outcome){0};
    rp_scene_step step = {.component = change->only_value ? change->component : NULL,
                          .index = change->owner.index};
    memcpy(step.label, change->label, sizeof step.label);
    const rp_buffer *text = &document->draft.text;
    const char *errors =
        patch_world(document, &step) ? NULL : try_load(document, text->bytes, text->size);
    if (errors)
        return rp_scene_document_fail(document, "refused", "%s", errors);
    record(document, step, joins);
    if (gesture)
        rp_buffer_print(document->options.allocator, &document->gesture, "%s", gesture);
    follow_actor(document, change);
    return (rp_scene_outcome){.changed = true,
                              .actor = document->actor.size ? document->actor.bytes : NULL};
}

rp_scene_outcome rp_scene_document_edit(rp_scene_document *document, const rp_json *request) {
    if (document->broken)
        return rp_scene_document_fail(document, "refused",
                                      "the scene cannot be edited until it loads:\n%s",
                                      errors_of(document));
    document->actor.size = 0;
    document->draft.failed = false;
    rp_scene_change change = {.request = request,
                              .draft = &document->draft,
                              .world = document->world,
                              .path = document->options.path,
                              .prefab = document->options.prefab,
                              .new_id = &document->actor,
                              .json = {.allocator = document->options.allocator}};
    const char *gesture = rp_scene_change_text(&change, "gesture", false);
    make_change(document, &change);
    rp_scene_outcome outcome =
        change.error ? rp_scene_document_fail(document, change.error, "%s", change.message)
                     : commit(document, &change, gesture);
    if (document->draft.applied)
        drop_outline(document);
    rp_draft_abandon(&document->draft);
    rp_buffer_release(document->options.allocator, &change.json.text);
    return outcome;
}

static rp_scene_outcome travel(rp_scene_document *document, bool backwards) {
    if (document->done == (backwards ? 0 : step_count(document)))
        return rp_scene_document_fail(document, "nothing_to_do", "there is nothing to %s",
                                      backwards ? "undo" : "redo");
    const rp_scene_step *step = step_at(document, backwards ? --document->done : document->done++);
    rp_draft_play(&document->draft, &step->splices, backwards);
    document->gesture.size = 0;
    rp_scene_document_compare(document);
    if (!patch_world(document, step))
        rp_scene_document_load(document);
    return (rp_scene_outcome){.changed = true};
}

rp_scene_outcome rp_scene_document_undo(rp_scene_document *document) {
    return travel(document, true);
}

rp_scene_outcome rp_scene_document_redo(rp_scene_document *document) {
    return travel(document, false);
}
