// A change counts once two surveys in a row agree, so a burst of saves is one change, and a file
// that an editor has moved aside for a moment is not missed. A build whose sources change under it
// is thrown away, since it may be half of one edit and half of another.
#include "project/watcher.h"

#include "base/os.h"

#include <signal.h>
#include <time.h>

// A large project is surveyed less often, so that watching takes a small share of one processor.
enum { REST_NANOSECONDS = 25000000, REST_PER_SURVEY = 20, SECOND = 1000000000 };

static rp_news *create_news(rp_reload_kind kind) {
    rp_arena arena = {0};
    rp_news *news = rp_take(&arena, sizeof *news);
    news->arena = arena;
    news->event = (rp_reload_event){.kind = kind, .text = ""};
    return news;
}

void rp_news_release(rp_news *news) {
    if (!news)
        return;
    rp_generation_release(&news->generation);
    rp_arena arena = news->arena;
    rp_give_back(&arena);
}

static void keep_line(void *context, rp_log_level level, const char *message) {
    (void)level;
    rp_news *news = context;
    rp_words_add(&news->arena, &news->log, rp_format(&news->arena, "%s", message));
}

rp_news *rp_watcher_build(rp_watcher *watcher) {
    rp_news *news = create_news(RP_RELOAD_BUILT);
    rp_project project = *watcher->project;
    project.arena = (rp_arena){0};
    if (rp_generation_build(&news->generation, &project, atomic_load(&watcher->next_number),
                            &(rp_logger){keep_line, news}, &news->error))
        news->event.kind = RP_RELOAD_FAILED;
    news->event.compiler_seconds =
        (double)news->generation.loaded.build.compiler_nanoseconds / SECOND;
    rp_project_close(&project);
    return news;
}

// News that says the same as some that is waiting takes its place, so a host that does not poll
// for a while gets only the latest build.
static void post(rp_watcher *watcher, rp_news *news) {
    rp_news *outdated = NULL, **link = &watcher->first;
    pthread_mutex_lock(&watcher->mutex);
    while (*link) {
        if (!outdated && strcmp((*link)->event.text, news->event.text) == 0) {
            outdated = *link;
            *link = outdated->next;
        } else {
            link = &(*link)->next;
        }
    }
    *link = news;
    pthread_mutex_unlock(&watcher->mutex);
    rp_news_release(outdated);
}

typedef struct review {
    rp_watcher *watcher; // Null if other files than code are to be passed over.
    bool code_changed;
    int64_t saved_nanoseconds; // Of the latest source file, or zero.
} review;

static void review_file(void *context, const rp_surveyed_file *file, bool deleted) {
    review *seen = context;
    if (rp_is_code(file)) {
        seen->code_changed = true;
        if (!deleted && file->changed_nanoseconds > seen->saved_nanoseconds)
            seen->saved_nanoseconds = file->changed_nanoseconds;
    } else if (seen->watcher) {
        rp_news *news = create_news(deleted ? RP_RELOAD_DELETED : RP_RELOAD_SAVED);
        news->event.text = rp_format(&news->arena, "%s", file->path);
        post(seen->watcher, news);
    }
}

// A file that came in with its folder, or from under another clock, has a time that says nothing.
static uint64_t moment_of(int64_t saved_nanoseconds) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t age = (int64_t)now.tv_sec * SECOND + now.tv_nsec - saved_nanoseconds;
    return rp_os_clock_nanoseconds() - (age > 0 && age < INT64_C(60) * SECOND ? (uint64_t)age : 0);
}

// Returns false if the build was overtaken.
static bool rebuild(rp_watcher *watcher, int64_t saved_nanoseconds) {
    uint64_t began = moment_of(saved_nanoseconds);
    rp_news *news = rp_watcher_build(watcher);
    news->began_nanoseconds = began;
    review since = {0};
    if (!watcher->manual) {
        rp_survey after = {0};
        rp_survey_take(&after, watcher->project->root);
        rp_survey_compare(&watcher->known, &after, review_file, &since);
        rp_survey_release(&after);
    }
    if (since.code_changed)
        rp_news_release(news);
    else
        post(watcher, news);
    return !since.code_changed;
}

// Returns false if the files are still changing. `last` is the survey before this one.
static bool look(rp_watcher *watcher, rp_survey *last, review *seen) {
    rp_survey now = {0};
    rp_survey_take(&now, watcher->project->root);
    bool settled = !rp_survey_compare(last, &now, NULL, NULL);
    if (settled && rp_survey_compare(&watcher->known, &now, review_file, seen)) {
        rp_survey_release(&watcher->known);
        watcher->known = *last;
    } else {
        rp_survey_release(last);
    }
    *last = now;
    return settled;
}

// Returns false when it is time to end.
static bool rest(rp_watcher *watcher, uint64_t nanoseconds, bool *wanted) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    nanoseconds += (uint64_t)until.tv_nsec;
    until.tv_sec += (time_t)(nanoseconds / SECOND);
    until.tv_nsec = (long)(nanoseconds % SECOND);
    pthread_mutex_lock(&watcher->mutex);
    if (!watcher->closing && !watcher->asked)
        pthread_cond_timedwait(&watcher->woken, &watcher->mutex, &until);
    bool going_on = !watcher->closing;
    *wanted |= watcher->asked;
    watcher->asked = false;
    pthread_mutex_unlock(&watcher->mutex);
    return going_on;
}

static void *watch(void *context) {
    rp_watcher *watcher = context;
    rp_survey last = {0};
    bool wanted = false;
    for (uint64_t cost = 0; rest(watcher, REST_NANOSECONDS + cost, &wanted);) {
        review seen = {.watcher = watcher};
        uint64_t began = rp_os_clock_nanoseconds();
        bool settled = watcher->manual || look(watcher, &last, &seen);
        uint64_t spent = (rp_os_clock_nanoseconds() - began) * REST_PER_SURVEY;
        // One survey that was held up says little about the next.
        cost = spent < 2 * cost + REST_NANOSECONDS ? spent : 2 * cost + REST_NANOSECONDS;
        if (settled && (wanted || seen.code_changed))
            wanted = !rebuild(watcher, seen.saved_nanoseconds);
    }
    rp_survey_release(&last);
    return NULL;
}

void rp_watcher_open(rp_watcher *watcher, const rp_project *project, bool manual) {
    *watcher = (rp_watcher){.project = project, .manual = manual, .next_number = 1};
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&watcher->woken, &steady);
    pthread_condattr_destroy(&steady);
    pthread_mutex_init(&watcher->mutex, NULL);
    if (!manual)
        rp_survey_take(&watcher->known, project->root);
}

// The thread takes none of the host's signals.
bool rp_watcher_start(rp_watcher *watcher) {
    sigset_t all, present;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &present);
    watcher->running = pthread_create(&watcher->thread, NULL, watch, watcher) == 0;
    pthread_sigmask(SIG_SETMASK, &present, NULL);
    return watcher->running;
}

static void raise_flag(rp_watcher *watcher, bool *flag) {
    pthread_mutex_lock(&watcher->mutex);
    *flag = true;
    pthread_cond_signal(&watcher->woken);
    pthread_mutex_unlock(&watcher->mutex);
}

void rp_watcher_ask(rp_watcher *watcher) {
    raise_flag(watcher, &watcher->asked);
}

rp_news *rp_watcher_take(rp_watcher *watcher) {
    pthread_mutex_lock(&watcher->mutex);
    rp_news *news = watcher->first;
    if (news)
        watcher->first = news->next;
    pthread_mutex_unlock(&watcher->mutex);
    return news;
}

void rp_watcher_close(rp_watcher *watcher) {
    if (!watcher->project)
        return;
    raise_flag(watcher, &watcher->closing);
    if (watcher->running)
        pthread_join(watcher->thread, NULL);
    while (watcher->first)
        rp_news_release(rp_watcher_take(watcher));
    rp_survey_release(&watcher->known);
    pthread_cond_destroy(&watcher->woken);
    pthread_mutex_destroy(&watcher->mutex);
}
