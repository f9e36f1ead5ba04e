// An event and its causes as text. The nearest causes are chosen first, so that a long chain cannot
// crowd them out, and each is shown under the first effect that chose it.
#include <reprise/chronicle.h>

#include "base/message.h"
#include "base/printer.h"

#include <inttypes.h>
#include <string.h>

enum { DEFAULT_EVENTS = 40, MAX_EVENTS = 1024 };

typedef struct story {
    const rp_event *events[MAX_EVENTS];
    uint16_t effects[MAX_EVENTS];
    size_t count;
    rp_printer out;
} story;

static size_t place_of(const story *self, const rp_event *event) {
    size_t place = 0;
    while (place < self->count && self->events[place] != event)
        place++;
    return place;
}

static void tell(story *self, size_t place, int depth) {
    const rp_event *event = self->events[place];
    bool named = *event->subject_id, valued = strcmp(event->value, "{}") != 0;
    rp_print(&self->out, "%*stick %" PRIu64 ": %s%s%s%s%s%s, by %s\n", 2 * depth, "", event->tick,
             event->name, named ? " \"" : "", event->subject_id, named ? "\"" : "",
             valued ? " " : "", valued ? event->value : "", event->source);
    size_t untold = 0;
    for (size_t i = event->cause_count; i--;) {
        size_t cause = place_of(self, event->causes[i]);
        untold += cause == self->count;
        if (cause < self->count && self->effects[cause] == place)
            tell(self, cause, depth + 1);
    }
    if (untold)
        rp_print(&self->out, "%*s(%zu more cause%s)\n", 2 * depth + 2, "", untold,
                 rp_plural(untold));
}

size_t rp_event_explain(const rp_event *event, size_t max_events, char *text, size_t capacity) {
    story self = {.events = {event}, .count = 1, .out.capacity = capacity};
    self.out.text = text;
    size_t most = !max_events ? DEFAULT_EVENTS : max_events < MAX_EVENTS ? max_events : MAX_EVENTS;
    rp_print(&self.out, "%s", "");
    for (size_t next = 0; event && next < self.count; next++) {
        for (size_t i = self.events[next]->cause_count; i-- && self.count < most;) {
            const rp_event *cause = self.events[next]->causes[i];
            if (place_of(&self, cause) == self.count) {
                self.effects[self.count] = (uint16_t)next;
                self.events[self.count++] = cause;
            }
        }
    }
    if (event)
        tell(&self, 0, 0);
    return self.out.length;
}
