// One tick of animation. An actor's state is final before its fields are set or its events go out,
// and both work from the copy, so nothing that a hook does can repeat or lose an event.
#include <reprise/actor.h>
#include <reprise/component.h>
#include <reprise/hooks.h>
#include <reprise/query.h>

#include "engine/animation/animator.h"

#include <string.h>

enum { MOST_EVENTS = 1 << 20 }; // For one actor in one tick.

// The way that a playback went in one tick.
typedef struct stretch {
    int64_t from, length; // `from` is measured from the end that it moves away from.
    bool backward, loop;
    bool includes_start;
} stretch;

static stretch advance(rp_animation_playback *playback, const rp_clip *clip, float speed,
                       int64_t duration) {
    double rate = (double)speed * playback->speed;
    double length = (rate < 0 ? -rate : rate) * (double)duration + 0.5;
    int64_t end = clip->duration;
    stretch way = {.from = rp_playback_time(playback, clip, speed),
                   .length = length < 0x1p61 ? (int64_t)length : INT64_C(1) << 61,
                   .backward = rate < 0,
                   .loop = playback->loop && end > 0,
                   .includes_start = !playback->moved};
    if (!way.length) {
        playback->ended &= !way.loop;
        return way;
    }
    int64_t start = way.backward ? end - way.from : way.from;
    if (way.loop && start == end && playback->moved)
        start = 0;
    int64_t reached = start + way.length;
    playback->ended = reached >= end;
    reached = way.loop ? reached % end : playback->ended ? end : reached;
    playback->time = way.backward ? end - reached : reached;
    playback->placed = playback->moved = true;
    way.from = start;
    return way;
}

// Those after `after`, up to and with `last`, as measured along the way.
static rp_status send_between(const rp_animator *self, const rp_clip *clip, const char *path,
                              bool backward, int64_t after, int64_t last) {
    rp_status status = RP_OK;
    for (uint32_t i = 0; !status && i < clip->event_count; i++) {
        const rp_clip_event *event = &clip->events[backward ? clip->event_count - 1 - i : i];
        int64_t place = backward ? clip->duration - event->time : event->time;
        if (place > last)
            break;
        if (place > after)
            status = rp_notify_animation_event(
                self->world, self->actor,
                &(rp_animation_event){clip->texts + event->name, path, rp_seconds_of(event->time)});
    }
    return status;
}

static rp_status send_events(rp_animator *self, stretch way) {
    const rp_clip *clip = &self->clips[self->value.state.playbacks.count - 1];
    if (!way.length || !clip->event_count)
        return RP_OK;
    const char *path = rp_string_text(self->world, rp_animator_current(self)->clip);
    int64_t after = way.from - way.includes_start, last = way.from + way.length;
    int64_t laps = way.loop ? last / clip->duration : 0;
    if (laps > MOST_EVENTS / clip->event_count)
        return rp_world_fail(self->world, RP_OVER_LIMIT,
                             "actor \"%s\" passes more than %d events of \"%s\" in one tick",
                             rp_id(self->world, self->actor), MOST_EVENTS, path);
    rp_status status = RP_OK;
    for (; !status && laps >= 0; laps--, after = -1, last -= clip->duration)
        status = send_between(self, clip, path, way.backward, after, last);
    return status;
}

// Whether the fade has moved on.
static bool fade_in(rp_animation_playback *playback, int64_t duration) {
    if (playback->faded < 0)
        playback->faded = 0;
    if (playback->faded >= playback->fade || !duration)
        return false;
    int64_t left = playback->fade - playback->faded;
    playback->faded += duration < left ? duration : left;
    return true;
}

// Drops the playbacks that a newer one has come to hide.
static void drop_hidden(rp_animator *self, rp_animation_playback *before) {
    rp_animation_state *state = &self->value.state;
    uint32_t first = state->playbacks.count - 1;
    while (first && rp_playback_weight(&state->playbacks.items[first]) < 1)
        first--;
    if (!first)
        return;
    uint32_t count = state->playbacks.count -= first;
    memmove(state->playbacks.items, state->playbacks.items + first, count * sizeof *before);
    memset(state->playbacks.items + count, 0, first * sizeof *before);
    memmove(before, before + first, count * sizeof *before);
    memmove(self->clips, self->clips + first, count * sizeof *self->clips);
}

static rp_status check_speeds(const rp_animator *self) {
    bool sound = rp_is_finite(self->value.speed);
    for (uint32_t i = 0; i < self->value.state.playbacks.count; i++)
        sound &= rp_is_finite(self->value.state.playbacks.items[i].speed);
    return sound ? RP_OK
                 : rp_world_fail(self->world, RP_INVALID_ARGUMENT,
                                 "the speed of the animation of actor \"%s\" is not finite",
                                 rp_id(self->world, self->actor));
}

static rp_status prepare(rp_animator *self, rp_world *world, rp_actor actor) {
    rp_status status = rp_animator_open(self, world, actor, "be animated");
    if (!status)
        status = rp_animator_follow(self);
    if (!status && self->value.playing)
        status = rp_animator_take_transition(self);
    if (!status)
        status = rp_animator_find_clips(self);
    return status ? status : check_speeds(self);
}

static rp_status step(rp_animation_system *system, rp_world *world, rp_actor actor,
                      int64_t duration) {
    rp_animator self;
    rp_status status = prepare(&self, world, actor);
    if (status)
        return status;
    rp_animation_state *state = &self.value.state;
    rp_animation_playback before[RP_MOST_PLAYBACKS];
    memcpy(before, state->playbacks.items, sizeof before);
    bool changed = state->stale;
    stretch way = {0};
    duration = self.value.playing ? duration : 0;
    for (uint32_t i = 0; i < state->playbacks.count; i++) {
        rp_animation_playback *playback = &state->playbacks.items[i];
        way = advance(playback, &self.clips[i], self.value.speed, duration);
        changed |= fade_in(playback, duration) || playback->moved != before[i].moved ||
                   playback->time != before[i].time;
    }
    state->added_in = 0;
    state->stale = false;
    if (!state->playbacks.count)
        return rp_animator_commit(&self);
    drop_hidden(&self, before);
    if (!(status = rp_animator_commit(&self)) && changed)
        status = rp_animator_set_fields(&self, system, before);
    return status ? status : send_events(&self, way);
}

void rp_animation_system_update(void *system, rp_world *world, const rp_tick *tick) {
    const rp_term terms[] = {{RP_COMPONENT_OF(rp_animation), RP_ACCESS_READ}, {0}};
    rp_query query;
    rp_query_begin(world, terms, &query);
    while (rp_query_next(&query)) {
        // The subsystem sits out the tick that creates it, so every new component does the same.
        const rp_animation *value = rp_read(world, query.actor, rp_animation);
        if (!value || value->state.added_in == tick->number ||
            !(value->playing || value->state.stale))
            continue;
        if (step(system, world, query.actor, tick->duration)) {
            rp_fault(world, "%s", rp_world_error(world));
            return;
        }
    }
}
