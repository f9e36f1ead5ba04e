// What an open page costs the game's thread, in that thread's processor time. The page is played by
// this thread too, while the clock is not counting.
#define _DEFAULT_SOURCE
#include "files.h"

#include <reprise/inspector.h>
#include <reprise/reprise.h>

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { WARM_TICKS = 30, TICKS = 600, ACTORS = 100000, FAMILY = 10, REPEATS = 9 };

// A screenful and the spare rows around it, as the page asks for.
#define TREE "{\"request\": \"tree\", \"limit\": 160"

static int page;
static char received[1 << 20];

static void require(bool holds, const char *failure) {
    if (holds)
        return;
    fprintf(stderr, "reprise-bench-inspector: %s\n", failure);
    exit(EXIT_FAILURE);
}

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void receive(void *bytes, size_t size_bytes) {
    require(recv(page, bytes, size_bytes, MSG_WAITALL) == (ssize_t)size_bytes, "the socket closed");
}

static void open_page(rp_world *world) {
    const char *address = rp_inspector_attach(world, NULL);
    require(address, rp_world_error(world));
    uint16_t port = (uint16_t)strtol(strrchr(address, ':') + 1, NULL, 10);
    struct sockaddr_in server = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    page = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(page, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    require(!connect(page, (struct sockaddr *)&server, sizeof server), "cannot connect");
    dprintf(page,
            "GET /socket%s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
            strchr(address, '?'), port);
    for (size_t size = 0; size < 4 || memcmp(received + size - 4, "\r\n\r\n", 4) != 0;)
        receive(received + size++, 1);
}

// A request of under 126 bytes, with a mask of zeros.
static void ask(const char *request) {
    require(dprintf(page, "\x81%c%c%c%c%c%s", 0x80 | (int)strlen(request), 0, 0, 0, 0, request) > 0,
            "the socket closed");
}

static bool hear(int wait_milliseconds) {
    if (poll(&(struct pollfd){page, POLLIN, 0}, 1, wait_milliseconds) <= 0)
        return false;
    uint8_t header[10];
    receive(header, 2);
    size_t size = header[1], extra = size == 126 ? 2 : size == 127 ? 8 : 0;
    for (size_t i = 0; i < extra; i++) {
        receive(header + 2 + i, 1);
        size = (i ? size << 8 : 0) | header[2 + i];
    }
    require(size < sizeof received, "an answer is too long");
    receive(received, size);
    received[size] = '\0';
    require(!strstr(received, "\"ok\": false"), received);
    return true;
}

static double time_step(rp_world *world) {
    double began = microseconds();
    require(rp_world_step(world) == RP_OK, rp_world_error(world));
    return microseconds() - began;
}

static double time_serving(rp_world *world) {
    double began = microseconds();
    rp_inspector_serve(world);
    return microseconds() - began;
}

static rp_world *create_world(rp_game *game, const char *scene) {
    rp_error error = {0};
    rp_world *world = rp_world_create(game, NULL, &error);
    require(world, error.message);
    require(!scene || rp_scene_load(world, scene, NULL) == RP_OK, rp_world_error(world));
    return world;
}

static void watch_last_actor(rp_world *world) {
    rp_actor last = RP_NULL_ACTOR;
    for (rp_actor next; !rp_actor_is_null(next = rp_find_next(world, last));)
        last = next;
    char request[126];
    snprintf(request, sizeof request, "{\"request\": \"watch\", \"actor\": \"%s\"}",
             rp_id(world, last));
    ask(request);
}

// Notices go by the clock, so the ticks must keep real time. Two worlds take turns to go first,
// in an order that has no period for the game's own to fall in with.
static void measure_ticks(rp_game *game, bool timings) {
    rp_world *plain = create_world(game, BENCH_SKIRMISH_SCENE);
    rp_world *shown = create_world(game, BENCH_SKIRMISH_SCENE);
    open_page(shown);
    if (timings)
        ask("{\"request\": \"timings\", \"on\": true}");
    double alone = 0, stepping = 0, serving = 0;
    int selections = 0, trees = 0;
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    for (int tick = -WARM_TICKS; tick < TICKS; tick++) {
        if (!tick)
            alone = stepping = serving = selections = trees = 0;
        if (tick == -WARM_TICKS / 2 || strstr(received, "\"gone\""))
            watch_last_actor(shown);
        while (hear(0) && !strstr(received, "\"gone\"")) {
            selections += strstr(received, "\"notice\": \"selection\"") != NULL;
            trees += strstr(received, "\"rows\"") != NULL;
            if (strstr(received, "\"notice\": \"tree\""))
                ask(TREE "}");
        }
        long nanoseconds = due.tv_nsec + 1000000000 / 60;
        due = (struct timespec){due.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
        // The plain world is served too, which does nothing but pay for reading the clock.
        for (int turn = 0, first = __builtin_parity((unsigned)tick); turn < 2; turn++) {
            if (turn == first) {
                serving += time_serving(shown);
                stepping += time_step(shown);
            } else {
                serving -= time_serving(plain);
                alone += time_step(plain);
            }
        }
    }
    require(rp_world_hash(plain) == rp_world_hash(shown), "the page changed the world");
    printf(
        "skirmish, timings %s: %.0f us a tick alone; with a page, %.0f us and %.1f us of serving "
        "(%.1f%%), in all %+.1f%%; %d selections, %d trees\n",
        timings ? "on" : "off", alone / TICKS, stepping / TICKS, serving / TICKS,
        100 * serving / alone, 100 * ((stepping + serving) / alone - 1), selections, trees);
    close(page);
    rp_world_destroy(plain);
    rp_world_destroy(shown);
}

static int compare(const void *first, const void *second) {
    double difference = *(const double *)first - *(const double *)second;
    return (difference > 0) - (difference < 0);
}

static void measure_request(rp_world *world, const char *label, const char *request, bool changes) {
    double times[REPEATS] = {0};
    for (int i = 0; i < REPEATS; i++) {
        if (changes)
            rp_despawn(world, rp_spawn_empty(world));
        ask(request);
        do
            times[i] += time_serving(world);
        while (!hear(1) || !strstr(received, "\"rows\""));
    }
    qsort(times, REPEATS, sizeof *times, compare);
    printf("tree of %d actors, %s: %.2f ms\n", ACTORS, label, times[REPEATS / 2] / 1e3);
}

static void measure_tree(rp_game *game) {
    rp_world *world = create_world(game, NULL);
    rp_actor parent = RP_NULL_ACTOR;
    for (int i = 0; i < ACTORS; i++) {
        char name[32];
        snprintf(name, sizeof name, "soldier %d", i);
        rp_actor actor = rp_spawn_empty(world);
        require(!rp_set_name(world, actor, name), rp_world_error(world));
        if (i % FAMILY == 1)
            require(!rp_set_parent(world, actor, parent), rp_world_error(world));
        parent = actor;
    }
    open_page(world);
    measure_request(world, "after a change", TREE "}", true);
    measure_request(world, "scrolling", TREE ", \"offset\": 50000}", false);
    measure_request(world, "searching", TREE ", \"search\": \"ier 999\"}", true);
    close(page);
    rp_world_destroy(world);
}

int main(void) {
    rp_error error = {0};
    rp_game *game = rp_game_create(&(rp_game_options){.module = bench_skirmish_module()}, &error);
    require(game, error.message);
    measure_tree(game);
    measure_ticks(game, false);
    measure_ticks(game, true);
    rp_game_destroy(game);
}
