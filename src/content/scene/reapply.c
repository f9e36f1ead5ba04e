// Matches two editions of a scene with a world, and takes the world from one to the other: actors
// go, then actors come, then those that stay are edited. A snapshot undoes a failure.
#include "content/scene/reapply.h"

#include "world/calls.h"
#include "world/load.h"

#include <reprise/component.h>
#include <reprise/prefab.h>
#include <reprise/snapshot.h>

#include <stdio.h>

typedef enum fate {
    FATE_ABSENT, // It has died, or lies under one that has, or has no id to be found by.
    FATE_KEPT,
    FATE_ORPHANED, // Kept, but taken from a parent that had to go.
    FATE_NEW
} fate;

typedef struct entry {
    rp_match match;
    fate fate;
} entry;

typedef struct editor {
    rp_edit edit;
    rp_reapply_options options;
    const rp_allocator *allocator;
    rp_buffer entries; // Those of the later edition, each after its parent.
    rp_map doomed;     // The keys of the world's actors that have to go.
    rp_map newcomers;  // The keys of the entries that are new.
    rp_buffer id;
} editor;

static size_t entry_count(const editor *self) {
    return self->entries.size / sizeof(entry);
}

static entry *entry_at(const editor *self, size_t index) {
    return (entry *)(void *)self->entries.bytes + index;
}

// Moves to the document's next entry, from null to the first. Returns false past the last.
static bool advance(const rp_world *document, rp_actor *actor) {
    *actor = rp_find_next(document, *actor);
    return !rp_actor_is_null(*actor);
}

static rp_status out_of_memory(const editor *self) {
    return rp_world_fail(self->edit.world, RP_OUT_OF_MEMORY, "out of memory");
}

static bool remember(const editor *self, rp_map *map, rp_actor key, rp_actor value) {
    rp_map_entry *slot = rp_map_insert(self->allocator, map, rp_actor_key(key));
    if (slot)
        slot->number = rp_actor_key(value);
    return slot != NULL;
}

static bool holds(const rp_map *map, rp_actor key) {
    return !rp_actor_is_null(key) && rp_map_find(map, rp_actor_key(key));
}

static bool has_id(const rp_world *document, rp_actor actor) {
    return rp_engine_has(document, RP_SCENE_IDS, actor.index);
}

// The entry's id in the world, until the next call. Null if memory ran out.
static const char *full_id(editor *self, const rp_world *document, rp_actor actor) {
    const char *prefix = self->options.prefix ? self->options.prefix : "";
    self->id.size = 0;
    return rp_buffer_print(self->allocator, &self->id, "%s%s%s", prefix, *prefix ? "/" : "",
                           rp_id(document, actor))
               ? self->id.bytes
               : NULL;
}

// The entry of `other` with the same id, or null.
static rp_actor namesake(const rp_world *document, rp_actor actor, rp_world *other) {
    rp_actor found =
        has_id(document, actor) ? rp_find(other, rp_id(document, actor)) : RP_NULL_ACTOR;
    return !rp_actor_is_null(found) && has_id(other, found) ? found : RP_NULL_ACTOR;
}

// rp_scene_open puts a number before an id that another scene is using.
static rp_actor find_live(const editor *self, const char *id) {
    enum { NUMBERS_TRIED = 64 };
    rp_world *world = self->edit.world;
    const char *scene = self->options.scene ? self->options.scene : RP_MAIN_SCENE;
    rp_actor live = rp_find(world, id);
    for (int number = 2; self->options.opened && strcmp(rp_scene_of(world, live), scene) != 0;
         number++) {
        char numbered[1024];
        if (number == NUMBERS_TRIED)
            return RP_NULL_ACTOR;
        snprintf(numbered, sizeof numbered, "%d/%s", number, id);
        live = rp_find(world, numbered);
    }
    return live;
}

static rp_status match_before(editor *self) {
    rp_edit *edit = &self->edit;
    rp_world *before = edit->before.document, *after = edit->after.document;
    for (rp_actor actor = RP_NULL_ACTOR; advance(before, &actor);) {
        if (!has_id(before, actor))
            continue;
        const char *id = full_id(self, before, actor);
        if (!id)
            return out_of_memory(self);
        rp_actor live = find_live(self, id), next = namesake(before, actor, after);
        const rp_actor_type *type = rp_type_of(before, actor);
        if (rp_actor_is_null(live) || rp_type_of(edit->world, live) != type)
            continue;
        bool stays = !rp_actor_is_null(next) && rp_type_of(after, next) == type;
        if (!remember(self, &edit->before.actors, actor, live) ||
            !remember(self, stays ? &edit->after.actors : &self->doomed, stays ? next : live, live))
            return out_of_memory(self);
    }
    return RP_OK;
}

static entry judge(const editor *self, rp_actor actor) {
    const rp_edit *edit = &self->edit;
    const rp_world *after = edit->after.document;
    rp_actor before = namesake(after, actor, edit->before.document);
    rp_actor live = rp_edition_actor(edit, &edit->before, before), parent = rp_parent(after, actor);
    if (holds(&edit->after.actors, actor))
        return (entry){{before, actor, live}, FATE_KEPT};
    bool has_died = !rp_actor_is_null(before) && rp_actor_is_null(live);
    bool has_place = rp_actor_is_null(parent) || holds(&edit->after.actors, parent);
    bool is_new = holds(&self->newcomers, parent) || (has_place && has_id(after, actor));
    return (entry){{.after = actor}, is_new && !has_died ? FATE_NEW : FATE_ABSENT};
}

static rp_actor next_in_tree(const rp_world *document, rp_actor actor) {
    rp_actor next = rp_first_child(document, actor);
    for (; rp_actor_is_null(next) && !rp_actor_is_null(actor); actor = rp_parent(document, actor))
        next = rp_next_sibling(document, actor);
    return next;
}

static rp_status match_after(editor *self) {
    const rp_world *after = self->edit.after.document;
    for (rp_actor root = RP_NULL_ACTOR; advance(after, &root);) {
        if (!rp_actor_is_null(rp_parent(after, root)))
            continue;
        for (rp_actor actor = root; !rp_actor_is_null(actor); actor = next_in_tree(after, actor)) {
            entry judged = judge(self, actor);
            if (!rp_buffer_append(self->allocator, &self->entries, &judged, sizeof judged) ||
                (judged.fate == FATE_NEW && !remember(self, &self->newcomers, actor, actor)))
                return out_of_memory(self);
        }
    }
    return RP_OK;
}

// The next entry that has no id, and that does not come or go with its parent.
static rp_actor next_nameless(const editor *self, const rp_edition *edition, rp_actor actor) {
    const rp_world *document = edition->document;
    while (advance(document, &actor)) {
        rp_actor owner = rp_parent(document, actor);
        bool follows = edition == &self->edit.after
                           ? holds(&self->newcomers, owner)
                           : holds(&self->doomed, rp_edition_actor(&self->edit, edition, owner));
        if (!has_id(document, actor) && !follows)
            break;
    }
    return actor;
}

static void warn_of_nameless(const editor *self) {
    const rp_edit *edit = &self->edit;
    rp_actor before = RP_NULL_ACTOR, after = RP_NULL_ACTOR;
    do {
        before = next_nameless(self, &edit->before, before);
        after = next_nameless(self, &edit->after, after);
    } while (!rp_actor_is_null(before) && !rp_actor_is_null(after) &&
             !rp_edit_changes_entry(edit, before, after));
    if (!rp_actor_is_null(before) || !rp_actor_is_null(after))
        rp_world_log(edit->world, RP_LOG_WARNING,
                     "an edit to an actor without an \"id\" is left out; give it one and start "
                     "the game again");
}

static rp_status remove_actors(editor *self) {
    rp_edit *edit = &self->edit;
    rp_status status = RP_OK;
    for (size_t i = 0; i < entry_count(self) && status == RP_OK; i++) {
        entry *each = entry_at(self, i);
        if (each->fate == FATE_KEPT &&
            holds(&self->doomed, rp_parent(edit->world, each->match.live))) {
            each->fate = FATE_ORPHANED;
            status = rp_set_parent(edit->world, each->match.live, RP_NULL_ACTOR);
        }
    }
    for (rp_actor actor = RP_NULL_ACTOR; advance(edit->before.document, &actor);) {
        rp_actor live = rp_edition_actor(edit, &edit->before, actor);
        if (status == RP_OK && holds(&self->doomed, live) && rp_alive(edit->world, live))
            status = rp_edit_excuse(edit, rp_despawn(edit->world, live));
    }
    return status;
}

static rp_actor parent_to_be(const rp_edit *edit, const rp_match *match) {
    return rp_edition_actor(edit, &edit->after, rp_parent(edit->after.document, match->after));
}

static rp_status spawn(editor *self, entry *each) {
    rp_edit *edit = &self->edit;
    const rp_world *after = edit->after.document;
    rp_actor actor = each->match.after;
    // The parent may have gone just now, with an actor that play had put it under.
    if (!rp_actor_is_null(rp_parent(after, actor)) &&
        !rp_alive(edit->world, parent_to_be(edit, &each->match))) {
        each->fate = FATE_ABSENT;
        return RP_OK;
    }
    const char *id = has_id(after, actor) ? full_id(self, after, actor) : "";
    if (!id)
        return out_of_memory(self);
    if (*id && !rp_actor_is_null(rp_find(edit->world, id)))
        return rp_world_fail(edit->world, RP_ALREADY_PRESENT,
                             "cannot add the actor \"%s\": another has that id", id);
    rp_status status = rp_load_spawn(edit->world, rp_type_of(after, actor), *id ? id : NULL, NULL,
                                     &each->match.live);
    if (status == RP_OK && !remember(self, &edit->after.actors, actor, each->match.live))
        return out_of_memory(self);
    return status;
}

static rp_status place(const editor *self, const rp_match *match) {
    rp_world *world = self->edit.world;
    rp_actor parent = parent_to_be(&self->edit, match);
    const char *scene = rp_actor_is_null(parent) ? self->options.scene : rp_scene_of(world, parent);
    rp_status status = scene ? rp_set_scene(world, match->live, scene) : RP_OK;
    return status == RP_OK ? rp_set_parent(world, match->live, parent) : status;
}

static rp_status edit_resources(const rp_edit *edit) {
    const rp_game *game = edit->world->game;
    rp_status status = RP_OK;
    for (uint32_t id = 0; id < game->component_count && status == RP_OK; id++) {
        const rp_component *resource = game->components[id].descriptor;
        if (resource->storage == RP_STORAGE_RESOURCE)
            status = rp_edit_values(edit, RP_NULL_ACTOR, resource,
                                    rp_resource_read(edit->before.document, resource),
                                    rp_resource_read(edit->after.document, resource));
    }
    return status;
}

// The resources are set here because they may refer to the new actors, whose `awake` may read them.
static rp_status add_actors(editor *self) {
    rp_world *world = self->edit.world;
    rp_status status = rp_load_begin(world);
    if (status != RP_OK)
        return status;
    for (size_t i = 0; i < entry_count(self) && status == RP_OK; i++) {
        entry *each = entry_at(self, i);
        if (each->fate == FATE_NEW)
            status = spawn(self, each);
    }
    for (size_t i = 0; i < entry_count(self) && status == RP_OK; i++) {
        entry *each = entry_at(self, i);
        if (each->fate == FATE_NEW && (status = rp_edit_fill(&self->edit, &each->match)) == RP_OK)
            status = place(self, &each->match);
    }
    if (status == RP_OK)
        status = edit_resources(&self->edit);
    const rp_scene_view *culprit;
    if (status == RP_OK)
        return rp_load_finish(world, &culprit);
    rp_load_cancel(world);
    return status;
}

static rp_status edit_parent(const rp_edit *edit, const entry *each) {
    const rp_match *match = &each->match;
    rp_actor before = rp_parent(edit->before.document, match->before);
    rp_actor after = rp_parent(edit->after.document, match->after);
    if (each->fate != FATE_ORPHANED && rp_actor_is_null(before) == rp_actor_is_null(after) &&
        !rp_edit_changes(edit, RP_TYPE(rp_actor), &before, &after))
        return RP_OK;
    rp_actor parent = parent_to_be(edit, match);
    if (rp_actor_is_null(after) || rp_alive(edit->world, parent))
        return rp_edit_excuse(edit, rp_set_parent(edit->world, match->live, parent));
    rp_world_log(edit->world, RP_LOG_WARNING,
                 "a part of the edit is left out: the new parent of \"%s\" is not in the world",
                 rp_id(edit->world, match->live));
    return RP_OK;
}

static rp_status apply(editor *self) {
    rp_edit *edit = &self->edit;
    rp_status status = remove_actors(self);
    if (status == RP_OK)
        status = add_actors(self);
    for (size_t i = 0; i < entry_count(self) && status == RP_OK; i++) {
        entry *each = entry_at(self, i);
        bool kept = each->fate == FATE_KEPT || each->fate == FATE_ORPHANED;
        if (kept && rp_alive(edit->world, each->match.live) &&
            (status = edit_parent(edit, each)) == RP_OK)
            status = rp_edit_actor(edit, &each->match);
    }
    return status;
}

static rp_status apply_or_undo(editor *self) {
    rp_world *world = self->edit.world;
    rp_snapshot *snapshot = rp_world_snapshot(world);
    if (!snapshot)
        return out_of_memory(self);
    bool had_stopped = world->state.stopped;
    rp_status status = apply(self);
    if (status == RP_OK && world->state.stopped && !had_stopped)
        status = rp_world_fail(world, RP_FAULT, "%s", world->fault_report);
    if (status != RP_OK) {
        rp_error cause;
        snprintf(cause.message, sizeof cause.message, "%s", rp_world_error(world));
        bool undone = rp_world_restore(world, snapshot) == RP_OK;
        rp_world_fail(world, status, "%s%s", cause.message,
                      undone ? "" : "; a part of the edit could not be undone");
    }
    rp_snapshot_release(snapshot);
    return status;
}

rp_status rp_scene_reapply(rp_world *world, rp_world *before, rp_world *after,
                           const rp_reapply_options *options) {
    rp_status status = rp_check_changeable(world, "re-apply a scene");
    if (status != RP_OK)
        return status;
    if (!before || !after || before == world || after == world || before->game != world->game ||
        after->game != world->game)
        return rp_world_fail(world, RP_INVALID_ARGUMENT,
                             "re-applying a scene takes two documents of the world's own game");
    editor self = {.edit = {world, {.document = before}, {.document = after}},
                   .options = options ? *options : (rp_reapply_options){0},
                   .allocator = rp_memory_of(world)};
    if ((status = match_before(&self)) == RP_OK && (status = match_after(&self)) == RP_OK &&
        (status = apply_or_undo(&self)) == RP_OK)
        warn_of_nameless(&self);
    rp_map_release(self.allocator, &self.edit.before.actors);
    rp_map_release(self.allocator, &self.edit.after.actors);
    rp_map_release(self.allocator, &self.doomed);
    rp_map_release(self.allocator, &self.newcomers);
    rp_buffer_release(self.allocator, &self.entries);
    rp_buffer_release(self.allocator, &self.id);
    return status;
}
