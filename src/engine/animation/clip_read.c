// Reading a JSON clip into tables. Its fields are looked up in the game, so that a wrong name or
// value is refused here, with its place.
#include <reprise/animation.h>
#include <reprise/field.h>

#include "engine/animation/track.h"
#include "engine/describe.h"
#include "engine/reading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct reader {
    rp_tables_builder *builder;
    int64_t duration; // As given, or else the latest time so far.
    bool has_duration;
} reader;

static RP_DESCRIBE_ENUM(rp_ease, {"linear", RP_EASE_LINEAR}, {"step", RP_EASE_STEP},
                        {"in", RP_EASE_IN}, {"out", RP_EASE_OUT}, {"in_out", RP_EASE_IN_OUT});
static const rp_field ease_field = {.name = "ease", .type = RP_TYPE(rp_ease)};

static bool read_time(reader *self, rp_scene_value object, int64_t *time) {
    if (!rp_take_time(object, "time", true, time))
        return false;
    if (*time > self->duration && self->has_duration)
        rp_scene_value_fail(rp_scene_value_member(object, "time"),
                            "this time is past the clip's \"duration\"");
    else if (*time > self->duration)
        self->duration = *time;
    return true;
}

static rp_track_value checked_value(rp_scene_value json, const rp_type *type,
                                    rp_field_value value) {
    rp_track_value given = rp_track_value_of(type, &value);
    bool finite = true, zero = true;
    for (int i = 0; i < 4; i++) {
        finite &= rp_is_finite(given.numbers[i]);
        zero &= given.numbers[i] == 0;
    }
    if (!finite)
        rp_scene_value_fail(json, "a key's value must be finite");
    if (rp_track_kind_of(type) != RP_TRACK_ROTATION)
        return given;
    if (zero)
        rp_scene_value_fail(json, "a quaternion cannot be all zero");
    value.rotation = rp_quat_normalize(value.rotation);
    return rp_track_value_of(type, &value);
}

// What a key leaves out of a vector is as in the key before, or at first in the defaults.
static uint32_t read_keys(reader *self, rp_scene_value json, const rp_accessor *accessor) {
    const rp_field field = {.name = "value", .type = accessor->type, .meta = accessor->field->meta};
    const char *defaults =
        rp_game_defaults(rp_world_game(self->builder->world), NULL, accessor->component);
    rp_field_value value = {{0}};
    if (defaults)
        memcpy(&value, defaults + accessor->offset, field.type->size);
    rp_ease usual = RP_EASE_LINEAR;
    rp_take_member(json, &ease_field, false, &usual);
    uint32_t count = 0;
    int64_t previous = -1;
    RP_EACH_VALUE (each, rp_take_container(json, "keys", RP_SCENE_LIST)) {
        rp_key key = {0};
        rp_ease ease = usual;
        count++;
        if (!rp_take_object(each, RP_KEYS("time", "value", "ease")))
            continue;
        if (read_time(self, each, &key.time) && key.time <= previous)
            rp_scene_value_fail(each, "this key must be later than the one before it");
        previous = key.time;
        rp_take_member(each, &ease_field, false, &ease);
        if (rp_take_member(each, &field, true, &value))
            key.value = checked_value(rp_scene_value_member(each, "value"), field.type, value);
        key.ease = ease;
        rp_tables_add(self->builder, RP_CLIP_KEYS, &key, sizeof key);
    }
    if (!count)
        rp_scene_value_fail(json, "a track needs at least one key in \"keys\"");
    return count;
}

static bool bind(rp_world *world, rp_scene_value json, rp_accessor *accessor) {
    const char *text = rp_take_text(json, "field", true);
    if (!text)
        return false;
    rp_scene_value place = rp_scene_value_member(json, "field");
    const char *dot = strchr(text, '.');
    if (!dot)
        return !rp_scene_value_fail(place,
                                    "\"%s\" must name a component and its field, as "
                                    "\"transform.position\" does",
                                    text);
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)(dot - text), text);
    const rp_component *component = rp_game_find_component(rp_world_game(world), name);
    if (!component)
        return !rp_scene_value_fail(place, "the game has no component \"%s\"", name);
    if (rp_accessor_bind(world, component, dot + 1, accessor))
        return !rp_scene_value_fail(place, "%s", rp_world_error(world));
    if (!rp_track_kind_of(accessor->type))
        return !rp_scene_value_fail(place,
                                    "\"%s\" is of type %s; a track needs a number, a vector, "
                                    "a colour, a rotation or a bool",
                                    text, accessor->type->name);
    return true;
}

static bool has_track(const rp_tables *tables, const char *actor, uint64_t field_id) {
    const rp_track *tracks = tables->rows[RP_CLIP_TRACKS];
    const char *texts = tables->rows[RP_TEXT_TABLE];
    for (uint32_t i = 0; i < RP_ROW_COUNT(tables, RP_CLIP_TRACKS, rp_track); i++)
        if (tracks[i].field_id == field_id && !strcmp(texts + tracks[i].actor, actor))
            return true;
    return false;
}

static void read_track(reader *self, rp_scene_value json) {
    rp_tables_builder *builder = self->builder;
    rp_accessor accessor = {0};
    if (!rp_take_object(json, RP_KEYS("field", "child", "ease", "keys")) ||
        !bind(builder->world, json, &accessor) || !accessor.type)
        return;
    const char *child = rp_take_text(json, "child", false);
    rp_track track = {.field_id = rp_field_id(accessor.component->name, accessor.path),
                      .kind = rp_track_kind_of(accessor.type),
                      .first_key = RP_ROW_COUNT(&builder->tables, RP_CLIP_KEYS, rp_key)};
    if (has_track(&builder->tables, child ? child : "", track.field_id))
        rp_scene_value_fail(json, "an earlier track has \"%s.%s\" too", accessor.component->name,
                            accessor.path);
    track.actor = rp_tables_add_text(builder, child ? child : "");
    track.component = rp_tables_add_text(builder, accessor.component->name);
    track.path = rp_tables_add_text(builder, accessor.path);
    track.key_count = read_keys(self, json, &accessor);
    rp_tables_add(builder, RP_CLIP_TRACKS, &track, sizeof track);
}

// The offsets of the names rise in the order of the file, which settles ties.
static int compare_events(const void *left, const void *right) {
    const rp_clip_event *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->name > b->name) - (a->name < b->name);
}

static void read_events(reader *self, rp_scene_value root) {
    rp_tables_builder *builder = self->builder;
    RP_EACH_VALUE (each, rp_take_container(root, "events", RP_SCENE_LIST)) {
        rp_clip_event event = {0};
        if (!rp_take_object(each, RP_KEYS("time", "name")))
            continue;
        const char *name = rp_take_text(each, "name", true);
        read_time(self, each, &event.time);
        event.name = rp_tables_add_text(builder, name ? name : "");
        rp_tables_add(builder, RP_CLIP_EVENTS, &event, sizeof event);
    }
    uint32_t count = RP_ROW_COUNT(&builder->tables, RP_CLIP_EVENTS, rp_clip_event);
    if (count)
        qsort((void *)builder->tables.rows[RP_CLIP_EVENTS], count, sizeof(rp_clip_event),
              compare_events);
}

static rp_status read_clip(void *context, rp_scene_value root) {
    reader self = {.builder = context};
    rp_status status = rp_take_root(
        root, RP_KEYS("version", "duration", "skeleton", "tracks", "events", "$schema"));
    if (status)
        return status;
    const char *skeleton = rp_take_text(root, "skeleton", false);
    if (skeleton && (status = rp_clip_read_skeleton(self.builder, skeleton, &self.duration))) {
        rp_scene_value_fail(rp_scene_value_member(root, "skeleton"), "%s",
                            rp_world_error(self.builder->world));
        return status;
    }
    self.has_duration = rp_take_time(root, "duration", false, &self.duration);
    rp_scene_value tracks = rp_take_container(root, "tracks", RP_SCENE_LIST);
    if (rp_scene_value_count(tracks) > RP_MOST_TRACKS)
        return rp_scene_value_fail(tracks, "there can be at most %d tracks", RP_MOST_TRACKS);
    RP_EACH_VALUE (each, tracks)
        read_track(&self, each);
    read_events(&self, root);
    rp_tables_add(self.builder, RP_CLIP_DURATION, &self.duration, sizeof self.duration);
    return self.builder->status;
}

rp_status rp_clip_read(rp_tables_builder *builder, const char *path) {
    if (!rp_clip_is_in_model(path))
        return rp_data_parse(builder->world, path, "clip", read_clip, builder);
    int64_t duration = 0;
    rp_status status = rp_clip_read_skeleton(builder, path, &duration);
    rp_tables_add(builder, RP_CLIP_DURATION, &duration, sizeof duration);
    return status ? status : builder->status;
}

rp_status rp_animation_load_clip(rp_world *world, const char *path) {
    if (!path || !*path)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "a clip needs a path");
    rp_tables_builder builder = {.world = world};
    rp_status status = rp_clip_read(&builder, path);
    if (!status)
        status = rp_tables_store(&builder, path, &rp_clip_form);
    rp_tables_release(&builder);
    return status;
}
