// The file is an array of events, one to a line, so it can be read even if the run is killed.
// Viewers nest the spans of a thread as they meet them, so each is written before those within it.
#include "cli/trace.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/crash.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct span {
    rp_timing timing;      // Its texts are gone.
    size_t category, name; // Offsets in the trace's `names`.
} span;

static const rp_allocator heap;

static void put_number(rp_json_writer *json, const char *key, uint64_t number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    rp_json_add_literal(json, key, digits);
}

// From integers, since a game may set a locale with a decimal comma.
static void put_microseconds(rp_json_writer *json, const char *key, uint64_t nanoseconds) {
    char digits[32];
    snprintf(digits, sizeof digits, "%" PRIu64 ".%03" PRIu64, nanoseconds / 1000,
             nanoseconds % 1000);
    rp_json_add_literal(json, key, digits);
}

static void begin_event(rp_json_writer *json, const char *name, const char *kind, uint32_t thread) {
    rp_json_open(json, '{', true);
    rp_json_add_string(json, "name", name);
    rp_json_add_string(json, "ph", kind);
    put_number(json, "pid", 1);
    put_number(json, "tid", thread + UINT64_C(1));
}

static void begin_arguments(rp_json_writer *json) {
    rp_json_add_open(json, "args", '{');
}

static void end_event(rp_json_writer *json) {
    rp_json_close(json, '}');
    rp_json_close(json, '}');
}

static void put_label(rp_json_writer *json, const char *what, uint32_t thread, const char *label) {
    begin_event(json, what, "M", thread);
    begin_arguments(json);
    rp_json_add_string(json, "name", label);
    end_event(json);
}

static void put_span(rp_trace *trace, const span *kept) {
    rp_json_writer *json = &trace->json;
    const rp_timing *timing = &kept->timing;
    for (; trace->named_threads <= timing->thread; trace->named_threads++) {
        char label[32] = "main";
        if (trace->named_threads)
            snprintf(label, sizeof label, "worker %" PRIu32, trace->named_threads);
        put_label(json, "thread_name", trace->named_threads, label);
    }
    begin_event(json, trace->names.bytes + kept->name, "X", timing->thread);
    rp_json_add_string(json, "cat", trace->names.bytes + kept->category);
    put_microseconds(json, "ts", timing->start_nanoseconds - trace->origin_nanoseconds);
    put_microseconds(json, "dur", timing->duration_nanoseconds);
    begin_arguments(json);
    put_number(json, "tick", timing->tick);
    end_event(json);
}

static void note_failure(rp_trace *trace, int failure) {
    trace->failure = trace->failure ? trace->failure : failure;
}

static void hand_to_file(rp_trace *trace) {
    rp_buffer *text = &trace->json.text;
    if (trace->json.status)
        note_failure(trace, ENOMEM);
    else if (text->size && fwrite(text->bytes, 1, text->size, trace->file) != text->size)
        note_failure(trace, errno);
    text->size = 0;
}

static void end_file(void *context) {
    rp_trace *trace = context;
    rp_json_close(&trace->json, ']');
    rp_json_finish(&trace->json);
    hand_to_file(trace);
    if (fclose(trace->file) != 0)
        note_failure(trace, errno);
}

static int say_failure(const rp_trace *trace) {
    rp_console_say("cannot write the profile %s: %s", trace->path, strerror(trace->failure));
    return RP_EXIT_BAD_INPUT;
}

int rp_trace_open(rp_trace *trace, const char *path, const char *title) {
    *trace = (rp_trace){.path = path,
                        .json = {.allocator = &heap},
                        .origin_nanoseconds = rp_os_clock_nanoseconds()};
    trace->file = fopen(path, "w");
    if (!trace->file) {
        trace->failure = errno;
        return say_failure(trace);
    }
    rp_json_open(&trace->json, '[', false);
    put_label(&trace->json, "process_name", 0, title);
    rp_crash_guard_finish_with(end_file, trace);
    return RP_EXIT_SUCCESS;
}

void rp_trace_note(void *context, const rp_timing *timing) {
    rp_trace *trace = context;
    size_t category_bytes = strlen(timing->category) + 1;
    span kept = {*timing, trace->names.size, trace->names.size + category_bytes};
    if (!rp_buffer_append(&heap, &trace->names, timing->category, category_bytes) ||
        !rp_buffer_append(&heap, &trace->names, timing->name, strlen(timing->name) + 1) ||
        !rp_buffer_append(&heap, &trace->spans, &kept, sizeof kept))
        note_failure(trace, ENOMEM);
}

// Of two that begin together, the outer one is longer, or else was reported later.
static int outer_first(const void *left, const void *right) {
    const span *a = left, *b = right;
    if (a->timing.start_nanoseconds != b->timing.start_nanoseconds)
        return a->timing.start_nanoseconds < b->timing.start_nanoseconds ? -1 : 1;
    if (a->timing.duration_nanoseconds != b->timing.duration_nanoseconds)
        return a->timing.duration_nanoseconds > b->timing.duration_nanoseconds ? -1 : 1;
    return (a->name < b->name) - (a->name > b->name);
}

void rp_trace_write(rp_trace *trace) {
    span *spans = (void *)trace->spans.bytes;
    size_t count = trace->spans.size / sizeof *spans;
    if (count && !trace->failure) {
        qsort(spans, count, sizeof *spans, outer_first);
        for (size_t i = 0; i < count; i++)
            put_span(trace, &spans[i]);
        hand_to_file(trace);
    }
    trace->spans.size = trace->names.size = 0;
}

int rp_trace_close(rp_trace *trace) {
    if (!trace->file)
        return RP_EXIT_SUCCESS;
    rp_crash_guard_finish_with(NULL, NULL);
    end_file(trace);
    trace->file = NULL;
    rp_buffer_release(&heap, &trace->json.text);
    rp_buffer_release(&heap, &trace->spans);
    rp_buffer_release(&heap, &trace->names);
    return trace->failure ? say_failure(trace) : RP_EXIT_SUCCESS;
}
