// Setting fields from tracks. Each field is set once, to the blend of all playbacks that have it.
#include <reprise/actor.h>
#include <reprise/component.h>

#include "engine/animation/animator.h"
#include "engine/animation/track.h"

#include <string.h>

static const rp_track *same_track(const rp_clip *clip, const rp_clip *home, const rp_track *track) {
    for (const rp_track *each = clip->tracks; each < clip->tracks + clip->track_count; each++)
        if (each->field_id == track->field_id && each->kind == track->kind &&
            !strcmp(clip->texts + each->actor, home->texts + track->actor))
            return each;
    return NULL;
}

static bool is_called(const char *name, const char *wanted, size_t length) {
    return !strncmp(name, wanted, length) && !name[length];
}

static rp_actor find_descendant(const rp_world *world, rp_actor actor, const char *names) {
    while (*names && !rp_actor_is_null(actor)) {
        size_t length = strcspn(names, "/");
        actor = rp_first_child(world, actor);
        while (!rp_actor_is_null(actor) && !is_called(rp_name(world, actor), names, length))
            actor = rp_next_sibling(world, actor);
        names += length + (names[length] != 0);
    }
    return actor;
}

// Null if the game no longer has such a field. `spare` serves if there is no memory for the cache.
static const rp_accessor *bind(rp_animation_system *system, rp_world *world, const rp_clip *clip,
                               const rp_track *track, struct rp_bound_field *spare) {
    if (!system->fields)
        system->fields = rp_allocate(rp_world_allocator(world), RP_BOUND_FIELDS * sizeof *spare);
    struct rp_bound_field *field =
        system->fields ? &system->fields[(track->field_id >> 32) % RP_BOUND_FIELDS] : spare;
    if (field == spare || field->id != track->field_id || !field->accessor.type) {
        const rp_component *component =
            rp_game_find_component(rp_world_game(world), clip->texts + track->component);
        field->id = track->field_id;
        field->accessor.type = NULL;
        if (component)
            rp_accessor_bind(world, component, clip->texts + track->path, &field->accessor);
    }
    const rp_type *type = field->accessor.type;
    return type && rp_track_kind_of(type) == track->kind ? &field->accessor : NULL;
}

// The part of the remaining way that a fade has covered in this tick. Going that far each tick
// makes a straight fade from wherever the field was, with no need to remember that.
static double catch_up(const rp_animation_playback *before, const rp_animation_playback *now) {
    double was = rp_playback_weight(before);
    return was < 1 ? (rp_playback_weight(now) - was) / (1 - was) : 1;
}

static rp_status set_field(const rp_animator *self, const rp_animation_playback *before,
                           uint32_t newest, const rp_track *track, rp_actor target,
                           const rp_accessor *accessor) {
    const rp_type *type = accessor->type;
    rp_track_value value = {{0}};
    rp_field_value field = {{0}};
    bool begun = false;
    for (uint32_t i = 0; i <= newest; i++) {
        const rp_animation_playback *playback = &self->value.state.playbacks.items[i];
        const rp_clip *clip = &self->clips[i];
        const rp_track *own = i == newest ? track : same_track(clip, &self->clips[newest], track);
        if (!own)
            continue;
        double weight = begun ? rp_playback_weight(playback) : catch_up(&before[i], playback);
        if (!begun && weight < 1) {
            if (rp_accessor_get(self->world, target, accessor, type, &field, type->size))
                weight = 1;
            value = rp_track_value_of(type, &field);
        }
        int64_t time = rp_playback_time(playback, clip, self->value.speed);
        value = rp_track_blend(track->kind, value, rp_track_sample(clip, own, time), weight);
        begun = true;
    }
    field = rp_field_value_of(type, &value);
    return rp_accessor_set(self->world, target, accessor, type, &field, type->size);
}

static rp_status play_track(const rp_animator *self, rp_animation_system *system,
                            const rp_animation_playback *before, uint32_t index,
                            const rp_track *track) {
    rp_world *world = self->world;
    const rp_clip *clip = &self->clips[index];
    const char *child = clip->texts + track->actor;
    const rp_animation_playback *playback = &self->value.state.playbacks.items[index];
    struct rp_bound_field spare;
    const rp_accessor *accessor = bind(system, world, clip, track, &spare);
    if (!accessor)
        return rp_world_fail(world, RP_UNKNOWN_FIELD,
                             "actor \"%s\" cannot play the clip \"%s\": the game's \"%s.%s\" has "
                             "changed or gone; load the clip again",
                             rp_id(world, self->actor), rp_string_text(world, playback->clip),
                             clip->texts + track->component, clip->texts + track->path);
    rp_actor target = find_descendant(world, self->actor, child);
    rp_status status = rp_component_has(world, target, accessor->component)
                           ? set_field(self, before, index, track, target, accessor)
                           : RP_NOT_PRESENT;
    if (status != RP_NOT_PRESENT && status != RP_OUT_OF_BOUNDS)
        return status;
    if (!before[index].moved && playback->moved)
        rp_world_log(world, RP_LOG_WARNING,
                     "actor \"%s\" has no %s%s%s\"%s.%s\", so that track of \"%s\" does nothing",
                     rp_id(world, self->actor), *child ? "child \"" : "", child,
                     *child ? "\" with " : "", accessor->component->name, accessor->path,
                     rp_string_text(world, playback->clip));
    return RP_OK;
}

static bool is_in_newer(const rp_animator *self, uint32_t index, const rp_track *track) {
    const rp_clip *home = &self->clips[index];
    for (uint32_t i = index + 1; i < self->value.state.playbacks.count; i++)
        if (same_track(&self->clips[i], home, track))
            return true;
    return false;
}

rp_status rp_animator_set_fields(const rp_animator *self, rp_animation_system *system,
                                 const rp_animation_playback *before) {
    uint32_t count = self->value.state.playbacks.count;
    rp_status status = RP_OK;
    for (uint32_t i = 0; i < count; i++) {
        const rp_clip *clip = &self->clips[i];
        for (uint32_t track = 0; !status && track < clip->track_count; track++)
            if (!is_in_newer(self, i, &clip->tracks[track]))
                status = play_track(self, system, before, i, &clip->tracks[track]);
    }
    return status;
}
