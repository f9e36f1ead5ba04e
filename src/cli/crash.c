// The handler of fatal signals. It has a stack of its own, to survive an overflow of the game's,
// and it writes its message before it tries anything that is unsafe in a handler.
#include "cli/crash.h"

#include "cli/commands.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static const struct {
    int number;
    const char *text;
} fatal_signals[] = {
    {SIGSEGV, "segmentation fault"}, {SIGBUS, "bus error"}, {SIGFPE, "arithmetic error"},
    {SIGILL, "illegal instruction"}, {SIGABRT, "aborted"},  {SIGTRAP, "trap"}};
enum { FATAL_SIGNAL_COUNT = sizeof fatal_signals / sizeof *fatal_signals };

static const char *volatile current_activity = "while it was loading";
static const rp_tick *volatile current_tick;
static void (*volatile finisher)(void *context);
static void *volatile finisher_context;

void rp_crash_guard_finish_with(void (*finish)(void *context), void *context) {
    finisher = finish;
    finisher_context = context;
}

void rp_crash_guard_note(const char *activity, const rp_tick *tick) {
    current_activity = activity;
    current_tick = tick;
}

static char *append_number(char *out, uint64_t number) {
    if (number >= 10)
        out = append_number(out, number / 10);
    *out = (char)('0' + number % 10);
    return out + 1;
}

static void report(int number) {
    char line[256], *out = line;
    if (current_tick) {
        out = append_number(stpcpy(out, "tick "), current_tick->number);
        out = stpcpy(out, ": ");
    }
    out = stpcpy(out, "the game crashed");
    if (current_activity)
        out = stpcpy(stpcpy(out, " "), current_activity);
    for (size_t i = 0; i < FATAL_SIGNAL_COUNT; i++)
        if (fatal_signals[i].number == number)
            out = stpcpy(stpcpy(out, ": "), fatal_signals[i].text);
    out = stpcpy(out, "; run the same command under gdb --args to see where\n");
    if (write(STDERR_FILENO, line, (size_t)(out - line)) < 0)
        _exit(RP_EXIT_GAME_FAILED);
}

static void leave(int number) {
    (void)number;
    _exit(RP_EXIT_GAME_FAILED);
}

static void on_fatal_signal(int number) {
    static atomic_flag crashed = ATOMIC_FLAG_INIT;
    static _Thread_local volatile sig_atomic_t reporting;
    if (reporting)
        leave(number);
    reporting = true;
    // The workers of one system tend to crash together, and only the first reports it.
    while (atomic_flag_test_and_set(&crashed))
        pause();
    report(number);
    // What the game printed last is the best clue that its author has. If the flush crashes or
    // hangs, we leave without it.
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = leave}, NULL);
    alarm(2);
    fflush(stdout);
    if (finisher)
        finisher(finisher_context);
    leave(number);
}

void rp_crash_guard_install(void) {
    static char stack[1 << 17];
    // A sanitizer brings its own stack, and expects to find it in place at the end.
    stack_t present;
    if (sigaltstack(NULL, &present) != 0 || (present.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < FATAL_SIGNAL_COUNT; i++)
        sigaction(fatal_signals[i].number, &action, NULL);
}
