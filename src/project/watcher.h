// The thread that notices saves and builds, and the news that it leaves for the host's thread.
// It never loads a module, so none of a game's code runs on it.
#ifndef REPRISE_PROJECT_WATCHER_H
#define REPRISE_PROJECT_WATCHER_H

#include "project/generation.h"
#include "project/survey.h"

#include <reprise/reload.h>

#include <pthread.h>
#include <stdatomic.h>

// It lies in its own arena.
typedef struct rp_news {
    struct rp_news *next;
    rp_arena arena;
    rp_reload_event event;
    rp_generation generation; // Built, and not yet loaded.
    rp_words log;
    rp_error error;
    uint64_t began_nanoseconds;
} rp_news;

typedef struct rp_watcher {
    const rp_project *project; // Only read.
    bool manual;
    rp_survey known;
    atomic_uint next_number; // For the name of the next copy.
    bool running;
    pthread_t thread;
    pthread_mutex_t mutex; // For all that follows.
    pthread_cond_t woken;
    bool closing, asked;
    rp_news *first;
} rp_watcher;

// Takes the first survey. Whatever is saved after this call will be noticed.
void rp_watcher_open(rp_watcher *watcher, const rp_project *project, bool manual);
bool rp_watcher_start(rp_watcher *watcher);
void rp_watcher_close(rp_watcher *watcher);

void rp_watcher_ask(rp_watcher *watcher);

// Builds on the calling thread.
rp_news *rp_watcher_build(rp_watcher *watcher);

// The oldest news, or null.
rp_news *rp_watcher_take(rp_watcher *watcher);
void rp_news_release(rp_news *news);

#endif
