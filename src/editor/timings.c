// The request timings. The world has the inspector's profiler only while a page wants them, and a
// profiler of the host's own goes on getting every span.
#include "editor/state.h"

#include <stdio.h>
#include <string.h>

enum { PERIOD_NANOSECONDS = 250000000 };

typedef struct span {
    char category[16], name[160];
    uint64_t total, most;
    uint64_t in_tick; // Of the running one.
} span;

static size_t count_spans(const rp_stopwatch *watch) {
    return watch->spans.size / sizeof(span);
}

// Ticks give their spans in much the same order, so the search begins after the last one.
static span *find_span(rp_stopwatch *watch, const rp_timing *timing) {
    size_t count = count_spans(watch);
    for (size_t i = 0; i < count; i++) {
        span *each = (span *)(void *)watch->spans.bytes + watch->next_span++ % count;
        if (!strncmp(each->name, timing->name, sizeof each->name - 1) &&
            !strcmp(each->category, timing->category))
            return each;
    }
    span *fresh = rp_buffer_push(&rp_inspector_heap, &watch->spans, sizeof *fresh);
    if (fresh) {
        memset(fresh, 0, sizeof *fresh);
        snprintf(fresh->category, sizeof fresh->category, "%s", timing->category);
        snprintf(fresh->name, sizeof fresh->name, "%s", timing->name);
    }
    return fresh;
}

static void end_tick(rp_stopwatch *watch) {
    span *spans = (void *)watch->spans.bytes;
    for (size_t i = 0; i < count_spans(watch); i++) {
        spans[i].total += spans[i].in_tick;
        spans[i].most = spans[i].in_tick > spans[i].most ? spans[i].in_tick : spans[i].most;
        spans[i].in_tick = 0;
    }
    watch->ticks++;
}

static void note_span(void *context, const rp_timing *timing) {
    rp_stopwatch *watch = context;
    if (watch->profiler)
        watch->profiler(watch->context, timing);
    span *found = find_span(watch, timing);
    if (found)
        found->in_tick += timing->duration_nanoseconds;
    if (!strcmp(timing->category, "tick"))
        end_tick(watch);
}

void rp_timings_arrange(rp_inspector *inspector, bool allowed) {
    rp_world *world = inspector->drive.world;
    rp_stopwatch *watch = &inspector->stopwatch;
    bool wanted = false;
    RP_EACH_CLIENT (client, inspector)
        wanted |= client->wants_timings && allowed;
    if (!world || wanted == watch->running)
        return;
    rp_profile *profile = &world->profile;
    if (wanted) {
        *watch = (rp_stopwatch){true, profile->profiler, profile->context, .spans = watch->spans};
        watch->spans.size = 0;
        profile->profiler = note_span;
        profile->context = watch;
    } else if (profile->profiler == note_span) {
        profile->profiler = watch->profiler;
        profile->context = watch->context;
    }
    watch->running = wanted;
}

static void write_spans(rp_json_writer *json, const rp_stopwatch *watch) {
    const span *spans = (const void *)watch->spans.bytes;
    rp_answer_number(json, "ticks", watch->ticks);
    rp_json_add_open(json, "spans", '[');
    for (size_t i = 0; i < count_spans(watch); i++) {
        rp_json_open(json, '{', true);
        rp_json_add_string(json, "category", spans[i].category);
        rp_json_add_string(json, "name", spans[i].name);
        rp_answer_number(json, "mean", spans[i].total / watch->ticks);
        rp_answer_number(json, "most", spans[i].most);
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
}

void rp_timings_send(rp_inspector *inspector, uint64_t now) {
    rp_stopwatch *watch = &inspector->stopwatch;
    if (!watch->running || !watch->ticks || now < watch->due)
        return;
    RP_EACH_CLIENT (client, inspector) {
        if (client->wants_timings) {
            write_spans(rp_client_begin_notice(client, "timings"), watch);
            rp_client_send_notice(client);
        }
    }
    watch->ticks = watch->spans.size = 0;
    watch->due = now + PERIOD_NANOSECONDS;
}

static void run_timings(rp_request *request) {
    rp_request_client(request)->wants_timings = rp_request_flag(request, "on");
    rp_timings_arrange(rp_request_inspector(request), true);
}

const rp_request_type rp_timings_request = {
    "timings", run_timings, (const rp_member[]){{"on", RP_MEMBER_FLAG, .required = true}, {0}}};
