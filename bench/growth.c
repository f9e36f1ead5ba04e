// reprise-bench-growth: how cost grows with a world's size and shape. It prints Markdown tables.
#define _POSIX_C_SOURCE 200809L

#include "growth.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

RP_DEFINE_COMPONENT(Position);
RP_DEFINE_COMPONENT(Velocity, .defaults = {1, 2, -3});

RP_SYSTEM(move, RP_WRITE(Position, position), RP_READ(Velocity, velocity)) {
    position->x += velocity->x * job->dt;
    position->y += velocity->y * job->dt;
    position->z += velocity->z * job->dt;
}

static const growth_case cases[] = {
    {"actors", "1,000", .actors = 1000},
    {"actors", "10,000", .actors = 10000},
    {"actors", "100,000", .actors = 100000},
    {"actors", "1,000,000", .actors = 1000000},
    {"actors", "10,000,000", .actors = 10000000},
    {"components", "10", .actors = 64000, .components = 10},
    {"components", "100", .actors = 64000, .components = 100},
    {"components", "1,000", .actors = 64000, .components = 1000},
    {"components", "1,000, at random", .actors = 64000, .components = 1000, .scattered = true},
    {"types", "1", .actors = 3, .actor_types = 1},
    {"types", "10", .actors = 30, .actor_types = 10},
    {"types", "100", .actors = 300, .actor_types = 100},
    {"types", "1,000", .actors = 3000, .actor_types = 1000},
    {"rare", "none", .actors = 1000000},
    {"rare", "a random 1%", .actors = 1000000, .cargo_every = 100},
    {"rare", "1%, of their own type", .actors = 1000000, .cargo_every = 100, .cargo_by_type = true},
    {"deaths", "none of 100,000", .actors = 100000},
    {"deaths", "none of 1,000,000", .actors = 1000000},
    {"deaths", "the oldest 90%", .actors = 1000000, .deaths = GROWTH_OLDEST_DIE},
    {"deaths", "a random 90%", .actors = 1000000, .deaths = GROWTH_RANDOM_DIE},
    {"waves", "1", .actors = 10000, .components = 1, .in_waves = true},
    {"waves", "10", .actors = 100000, .components = 10, .in_waves = true},
    {"waves", "100", .actors = 1000000, .components = 100, .in_waves = true},
};

double growth_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void *allocate(void *context, size_t size_bytes, size_t alignment) {
    void *memory;
    if (posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size_bytes))
        return NULL;
    *(size_t *)context += size_bytes;
    return memory;
}

static void release(void *context, void *memory, size_t size_bytes) {
    *(size_t *)context -= size_bytes;
    free(memory);
}

rp_allocator growth_allocator(size_t *live_bytes) {
    return (rp_allocator){allocate, release, live_bytes};
}

static void survey_apart(const growth_case *shape) {
    (void)fflush(stdout);
    pid_t child = fork();
    if (!child) {
        growth_survey(shape);
        exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status)
        bench_fail("the row \"%s\" of \"%s\" failed", shape->label, shape->table);
}

static bool print_table(const char *table) {
    if (!strcmp(table, "churn")) {
        growth_churn();
        return true;
    }
    bool known = false;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(cases[i].table, table) != 0)
            continue;
        if (!known)
            growth_print_heading(table);
        known = true;
        survey_apart(&cases[i]);
    }
    return known;
}

int main(int count, char **arguments) {
    static char *const all[] = {"actors", "components", "types", "rare",
                                "deaths", "waves",      "churn", NULL};
    for (char *const *table = count > 1 ? arguments + 1 : all; *table; table++)
        if (!print_table(*table))
            bench_fail("there is no table \"%s\"; name any of actors, components, types, rare, "
                       "deaths, waves and churn",
                       *table);
    return 0;
}
