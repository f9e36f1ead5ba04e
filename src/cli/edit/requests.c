// What `reprise edit` adds to the inspector: the requests that edit, play and stop, and what the
// document knows about the things that a page shows.
#include "cli/edit/edit.h"

#include <string.h>

#define CODE_CANNOT_START "cannot_start"
#define CODE_UNSAVED "unsaved"

static rp_scene_document *document_of(const rp_request *request) {
    return ((rp_editor *)rp_request_context(request))->document;
}

// The request's world may be gone by now.
static void conclude(rp_request *request, rp_scene_outcome outcome) {
    if (outcome.error)
        rp_request_refuse(request, outcome.error, NULL, "%s", outcome.message);
    if (outcome.actor)
        rp_json_add_string(request->answer, "actor", outcome.actor);
    if (outcome.kept)
        rp_json_add_string(request->answer, "kept", outcome.kept);
    rp_editor_follow(rp_request_context(request), outcome);
}

static void refuse_with_failure(rp_request *request, const char *code) {
    rp_request_refuse(request, code, NULL, "%s", rp_editor_failure(rp_request_context(request)));
}

static bool require_edit_mode(rp_request *request) {
    rp_editor *self = rp_request_context(request);
    return !self->playing || rp_request_refuse(request, RP_CODE_NOT_ALLOWED, NULL,
                                               "the game is playing; stop it first");
}

static void edit(rp_request *request) {
    conclude(request, rp_scene_document_edit(document_of(request), request->document.root));
}

static void undo(rp_request *request) {
    conclude(request, rp_scene_document_undo(document_of(request)));
}

static void redo(rp_request *request) {
    conclude(request, rp_scene_document_redo(document_of(request)));
}

static void save(rp_request *request) {
    conclude(request,
             rp_scene_document_save(document_of(request), rp_request_flag(request, "overwrite"),
                                    rp_request_flag(request, "drop_comments")));
}

static void resolve(rp_request *request) {
    const rp_json *keep = rp_request_member(request, "keep");
    bool mine = strcmp(keep->text, "mine") == 0;
    if (mine || strcmp(keep->text, "theirs") == 0)
        conclude(request, rp_scene_document_resolve(document_of(request), mine));
    else
        rp_request_refuse(request, RP_CODE_BAD_VALUE, keep, "\"keep\" is \"mine\" or \"theirs\"");
}

// A page may not lead the editor to read, and then write, just any file of the user's.
static bool is_projects_scene(const rp_editor *self, const char *scene) {
    rp_arena arena = {0};
    const char *root = rp_path_resolve(&arena, self->workspace.project.root);
    const char *file = root ? rp_path_resolve(&arena, rp_path_under(&arena, root, scene)) : NULL;
    bool found = file && scene[0] != '/' && strncmp(file, root, strlen(root)) == 0 &&
                 file[strlen(root)] == '/' && rp_path_has_suffix(file, ".json") &&
                 !rp_path_is_folder(file) && !strchr(scene, '\\');
    rp_give_back(&arena);
    return found;
}

static void open_scene(rp_request *request) {
    rp_editor *self = rp_request_context(request);
    const rp_json *scene = rp_request_member(request, "scene");
    if (!require_edit_mode(request))
        return;
    if (!is_projects_scene(self, scene->text))
        rp_request_refuse(request, RP_CODE_NOT_FOUND, scene, "the project has no scene %s",
                          rp_json_quote(scene->text).text);
    else if (rp_scene_document_state_of(self->document).dirty &&
             !rp_request_flag(request, "discard"))
        rp_request_refuse(request, CODE_UNSAVED, NULL, "%s has unsaved edits", self->scene);
    else if (!rp_editor_open_scene(self, scene->text))
        refuse_with_failure(request, RP_CODE_OUT_OF_MEMORY);
}

static void preview(rp_request *request) {
    const rp_json *id = rp_request_member(request, "actor");
    if (id && (!require_edit_mode(request) || rp_actor_is_null(rp_request_actor(request, id))))
        return;
    if (!rp_editor_preview(rp_request_context(request), id ? id->text : NULL))
        refuse_with_failure(request, RP_CODE_FAULTED);
}

static void play(rp_request *request) {
    if (require_edit_mode(request) && !rp_editor_play(rp_request_context(request)))
        refuse_with_failure(request, CODE_CANNOT_START);
}

static void stop(rp_request *request) {
    rp_editor *self = rp_request_context(request);
    if (self->playing && !rp_editor_stop(self))
        refuse_with_failure(request, CODE_CANNOT_START);
}

#define ANY(name)                                                                                  \
    { name, .kind = RP_MEMBER_ANY }
#define FLAG(name)                                                                                 \
    { name, .kind = RP_MEMBER_FLAG }
#define TEXT(name)                                                                                 \
    { name, .kind = RP_MEMBER_TEXT }
#define NEEDED(name)                                                                               \
    { name, RP_MEMBER_TEXT, .required = true }
#define REQUEST(name, run, ...)                                                                    \
    &(const rp_request_type) {                                                                     \
        name, run, (const rp_member[]) {                                                           \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static const rp_request_type *const requests[] = {
    REQUEST("edit", edit, NEEDED("change"), TEXT("gesture"), TEXT("actor"), TEXT("component"),
            TEXT("resource"), TEXT("field"), ANY("value"), TEXT("new_id"), TEXT("name"),
            ANY("tags"), ANY("layer"), FLAG("active"), TEXT("type"), TEXT("prefab"), TEXT("parent"),
            FLAG("keep_world"), {0}),
    REQUEST("undo", undo, {0}),
    REQUEST("redo", redo, {0}),
    REQUEST("save", save, FLAG("overwrite"), FLAG("drop_comments"), {0}),
    REQUEST("resolve", resolve, NEEDED("keep"), {0}),
    REQUEST("open", open_scene, NEEDED("scene"), FLAG("discard"), {0}),
    REQUEST("preview", preview, TEXT("actor"), {0}),
    REQUEST("play", play, {0}),
    REQUEST("stop", stop, {0}),
    NULL};

static void describe(void *context, rp_inspector_session *session) {
    rp_editor *self = context;
    session->scene = self->scene;
    session->can_edit = true;
}

static void write_document(void *context, rp_json_writer *json) {
    rp_editor *self = context;
    rp_scene_document_state state = rp_scene_document_state_of(self->document);
    rp_answer_flag(json, "dirty", state.dirty);
    rp_json_add_string(json, "undo", state.undo);
    rp_json_add_string(json, "redo", state.redo);
    rp_answer_flag(json, "conflict", state.conflict);
    rp_json_add_string(json, "errors", state.errors);
    rp_json_add_string(json, "preview", self->preview ? (const char *)self->previewed.bytes : NULL);
}

static void decorate_actor(void *context, rp_json_writer *json, rp_actor actor) {
    rp_editor *self = context;
    if (self->playing)
        return;
    rp_scene_origin origin = rp_scene_document_origin(self->document, actor);
    rp_json_add_string(json, "prefab", origin.prefab);
    rp_answer_flag(json, "inner", origin.inner);
}

static void decorate_component(void *context, rp_json_writer *json, rp_actor actor,
                               const rp_component *component) {
    rp_editor *self = context;
    if (self->playing)
        return;
    rp_json_put_key(json, "authored");
    rp_scene_document_write_authored(self->document, actor, component->name, json);
    if (!rp_actor_is_null(actor))
        rp_answer_flag(json, "removable",
                       rp_scene_document_removable(self->document, actor, component->name));
}

void rp_editor_extend_inspector(rp_editor *self) {
    self->extension = (rp_inspector_extension){.context = self,
                                               .requests = requests,
                                               .describe = describe,
                                               .write_document = write_document,
                                               .decorate_actor = decorate_actor,
                                               .decorate_component = decorate_component};
    rp_inspector_extend(self->inspector, &self->extension);
}
