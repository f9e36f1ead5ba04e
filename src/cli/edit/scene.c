// The editor's document and the worlds that are made of its text. A world is destroyed only after
// the inspector and the viewport have been given the next.
#include "cli/edit/edit.h"

#include "cli/console.h"
#include "cli/crash.h"

#include <reprise/hooks.h>
#include <reprise/prefab.h>
#include <reprise/scene.h>
#include <reprise/snapshot.h>

#include <string.h>

static const rp_allocator heap;

// Keeps a terminated copy. False if memory runs out.
static bool keep_text(rp_buffer *buffer, const char *text) {
    buffer->size = 0;
    return rp_buffer_append(&heap, buffer, text, strlen(text) + 1);
}

bool rp_editor_fail(rp_editor *self, const char *reason) {
    keep_text(&self->failure, reason);
    return false;
}

void rp_editor_log(void *context, rp_log_level level, const char *message) {
    rp_inspector_log(((rp_editor *)context)->inspector, level, message);
}

void rp_editor_warn(rp_editor *self, const char *message) {
    rp_console_say("%s", message);
    rp_editor_log(self, RP_LOG_WARNING, message);
}

static rp_status fill(rp_editor *self, rp_world *world, const char *text, size_t size_bytes) {
    rp_scene_options options = {.name = self->scene, .root = self->workspace.project.root};
    return rp_scene_load_text(world, text, size_bytes, &options);
}

static rp_world *load(void *context, const char *text, size_t size_bytes, const char **error) {
    rp_editor *self = context;
    rp_world *world = rp_document_create(self->workspace.world);
    if (!world || fill(self, world, text, size_bytes)) {
        rp_editor_fail(self, rp_world_error(world ? world : self->workspace.world));
        *error = rp_editor_failure(self);
        rp_world_destroy(world);
        return NULL;
    }
    if (self->shown)
        rp_assets_inherit(world, self->shown);
    if (!self->playing)
        rp_inspector_set_world(self->inspector, world, RP_INSPECTOR_EDIT);
    rp_world_destroy(self->shown);
    return self->shown = world;
}

static bool stage_preview(rp_editor *self, rp_world *world, rp_actor *actor) {
    size_t size_bytes;
    const char *text = rp_scene_document_text(self->document, &size_bytes);
    if (rp_assets_inherit(world, self->shown) || fill(self, world, text, size_bytes) ||
        rp_data_load_referenced(world, false))
        return rp_editor_fail(self, rp_world_error(world));
    *actor = rp_find(world, (const char *)self->previewed.bytes);
    if (rp_actor_is_null(*actor))
        return rp_editor_fail(self, "the previewed actor is gone");
    return !rp_notify_environment_preview(world, *actor) ||
           rp_editor_fail(self, rp_world_error(world));
}

static bool renew_preview(rp_editor *self) {
    rp_viewport_substitute(self->viewport, NULL, RP_NULL_ACTOR);
    rp_world_destroy(self->preview);
    self->preview = NULL;
    if (!self->previewed.size)
        return true;
    rp_crash_guard_note("in a preview", NULL);
    self->workspace.echo = (rp_logger){rp_editor_log, self};
    rp_actor actor = RP_NULL_ACTOR;
    rp_world *world = rp_world_fork(self->workspace.world);
    bool staged = world ? stage_preview(self, world, &actor)
                        : rp_editor_fail(self, rp_world_error(self->workspace.world));
    self->workspace.echo = (rp_logger){0};
    if (staged) {
        rp_viewport_substitute(self->viewport, self->preview = world, actor);
    } else {
        rp_world_destroy(world);
        self->previewed.size = 0;
    }
    rp_crash_guard_note("while it was being edited", NULL);
    return staged;
}

bool rp_editor_preview(rp_editor *self, const char *id) {
    self->previewed.size = 0;
    bool kept = !id || keep_text(&self->previewed, id);
    return renew_preview(self) && (kept || rp_editor_fail(self, "out of memory"));
}

void rp_editor_follow(rp_editor *self, rp_scene_outcome outcome) {
    if (!outcome.changed || self->playing)
        return;
    rp_inspector_refresh(self->inspector);
    if (!renew_preview(self))
        rp_editor_warn(self, rp_editor_failure(self));
}

bool rp_editor_open_scene(rp_editor *self, const char *scene) {
    const char *earlier = self->scene;
    rp_editor_preview(self, NULL);
    self->scene = rp_workspace_scene_name(&self->workspace, scene);
    bool prefab = strncmp(self->scene, "prefabs/", strlen("prefabs/")) == 0;
    rp_scene_document *document = rp_scene_document_open(
        &(rp_scene_document_options){.allocator = &heap,
                                     .path = rp_workspace_scene_path(&self->workspace, scene),
                                     .root = self->workspace.project.root,
                                     .prefab = prefab ? self->scene : NULL,
                                     .load = load,
                                     .context = self});
    if (!document) {
        self->scene = earlier;
        if (self->document)
            rp_scene_document_reload(self->document);
        return rp_editor_fail(self, "out of memory");
    }
    rp_scene_document *old = self->document;
    self->document = document;
    if (old)
        rp_scene_document_close(old);
    self->saved.scene.name = self->scene;
    const char *errors = rp_scene_document_state_of(document).errors;
    if (errors)
        rp_console_say("%s", errors);
    return true;
}

void rp_editor_close_scene(rp_editor *self) {
    if (self->document)
        rp_scene_document_close(self->document);
    rp_world_destroy(self->preview);
    rp_world_destroy(self->shown);
    rp_buffer_release(&heap, &self->previewed);
    rp_buffer_release(&heap, &self->failure);
    rp_buffer_release(&heap, &self->played);
}
