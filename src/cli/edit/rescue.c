// Keeps unsaved edits when the editor ends. In a crash, or in a game that hangs, that is done from
// a signal's handler, where it may fail; but there is nothing left to lose by then.
#include "cli/edit/edit.h"

#include "cli/console.h"
#include "cli/crash.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 5, LAST_SECONDS = 2 };

static rp_editor *_Atomic guarded;
static atomic_int asking_signal;

bool rp_editor_rescue(void) {
    rp_editor *self = atomic_exchange(&guarded, NULL);
    if (!self || !self->document)
        return true;
    rp_scene_outcome outcome = rp_scene_document_keep_unsaved(self->document);
    if (outcome.kept)
        rp_console_say("%s has unsaved edits, which are now in %s", self->scene, outcome.kept);
    if (!outcome.error || !rp_scene_document_state_of(self->document).dirty)
        return true;
    rp_console_say("%s\n%s has unsaved edits, so here is its text:", outcome.message, self->scene);
    size_t size_bytes;
    const char *text = rp_scene_document_text(self->document, &size_bytes);
    fwrite(text, 1, size_bytes, stderr);
    return false;
}

static void rescue_at_exit(void) {
    rp_editor_rescue();
}

static void rescue_in_crash(void *context) {
    (void)context;
    rp_editor_rescue();
}

static void end_by(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

// The alarm is for a game that hangs, and so never lets the editor see that it has been asked.
static void take_signal(int number) {
    alarm(atomic_exchange(&asking_signal, number) ? 1 : PATIENCE_SECONDS);
}

static void give_up(int number) {
    (void)number;
    signal(SIGALRM, SIG_DFL);
    alarm(LAST_SECONDS);
    rp_editor_rescue();
    end_by(asking_signal);
}

void rp_editor_guard(rp_editor *self) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    guarded = self;
    atexit(rescue_at_exit);
    rp_crash_guard_finish_with(rescue_in_crash, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up, .sa_flags = SA_NODEFER}, NULL);
    struct sigaction action = {.sa_handler = take_signal, .sa_flags = SA_RESTART}, present;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (sigaction(numbers[i], NULL, &present) == 0 && present.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    // A limit on the size of files, or a reader that has gone, is then a failed write like any
    // other.
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
}

bool rp_editor_is_asked_to_end(void) {
    if (!asking_signal)
        return false;
    // The game does not hang, so the end may take its time, unless the user insists.
    alarm(0);
    return true;
}

void rp_editor_pass_on_signal(void) {
    fflush(stdout);
    if (asking_signal)
        end_by(asking_signal);
}
