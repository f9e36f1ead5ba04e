// Messages and progress. The progress line is erased before anything else is said.
#include "cli/console.h"

#include "base/os.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

// Short runs show no progress at all.
#define FIRST_UPDATE_SECONDS 0.5
#define UPDATE_SECONDS 0.1

static int shown_width;

static void erase_progress(void) {
    if (shown_width > 0)
        fprintf(stderr, "\r%*s\r", shown_width, "");
    shown_width = 0;
}

void rp_console_say(const char *format, ...) {
    erase_progress();
    // When both streams go to one file, what the game printed first should come first.
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

static void say_message(void *context, rp_log_level level, const char *message) {
    (void)context;
    (void)level;
    rp_console_say("%s", message);
}

const rp_logger rp_console_logger = {.write = say_message};

static double seconds_now(void) {
    return (double)rp_os_clock_nanoseconds() * 1e-9;
}

rp_progress rp_progress_begin(uint64_t total_ticks) {
    double now = seconds_now();
    return (rp_progress){.wanted = isatty(STDERR_FILENO),
                         .total_ticks = total_ticks,
                         .began_seconds = now,
                         .next_seconds = now + FIRST_UPDATE_SECONDS};
}

void rp_progress_update(rp_progress *progress, uint64_t ticks) {
    if (!progress->wanted)
        return;
    double now = seconds_now();
    if (now < progress->next_seconds)
        return;
    progress->next_seconds = now + UPDATE_SECONDS;
    char share[64] = "";
    if (progress->total_ticks)
        snprintf(share, sizeof share, " of %" PRIu64 " (%d%%)", progress->total_ticks,
                 (int)(100 * (double)ticks / (double)progress->total_ticks));
    erase_progress();
    // The cursor goes back to the start, so that a line that the game prints writes over this one.
    shown_width = fprintf(stderr, "tick %" PRIu64 "%s, %.0f ticks per second\r", ticks, share,
                          (double)ticks / (now - progress->began_seconds));
}

void rp_progress_bar(rp_progress *progress, uint64_t done, uint64_t earlier, uint64_t failed,
                     const char *noun) {
    static const char full[] = "################";
    double now = seconds_now();
    if (!progress->wanted || now < progress->next_seconds)
        return;
    progress->next_seconds = now + UPDATE_SECONDS;
    uint64_t total = progress->total_ticks;
    char estimate[64] = "";
    if (done > earlier) {
        uint64_t left = (uint64_t)((now - progress->began_seconds) * (double)(total - done) /
                                   (double)(done - earlier));
        snprintf(estimate, sizeof estimate, ", %" PRIu64 ":%02d:%02d left", left / 3600,
                 (int)(left / 60 % 60), (int)(left % 60));
    }
    erase_progress();
    shown_width = fprintf(stderr, "[%-16.*s] %" PRIu64 " of %" PRIu64 " %s, %" PRIu64 " failed%s\r",
                          (int)(16 * done / total), full, done, total, noun, failed, estimate);
}

double rp_progress_end(const rp_progress *progress) {
    erase_progress();
    return seconds_now() - progress->began_seconds;
}
