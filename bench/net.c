// What a session costs: bytes on the tests' simulated network, and the processor time of a step
// that runs eight ticks again.
#define _DEFAULT_SOURCE
#include "net/network.h"

#include <reprise/reload.h>
#include <reprise/reprise.h>
#include <reprise/session.h>

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RATE = 60, WARM_TICKS = 300, TICKS = 1800, ARENA_TICKS = 7200, ACTORS = 10000 };
enum { ROLLBACK_TICKS = 8, ROLLBACK_DELAY_MILLISECONDS = 118 };
enum { HEADER_BYTES = 20 + 8 + 10 }; // Of IPv4, UDP, and ENet for an unsequenced packet.

RP_INPUT(Pad, RP_ARRAY(int8_t, sticks, 4), RP_FIELD(uint16_t, buttons));
RP_DEFINE_INPUT(Pad);
RP_COMPONENT(Motion, RP_FIELD(rp_vec3, velocity));
RP_DEFINE_COMPONENT(Motion);
RP_DEFINE_ACTOR(Mover, .components = RP_LIST(Motion));

RP_SYSTEM(steer, RP_WRITE(Motion, motion), RP_WRITE(rp_transform, transform)) {
    motion->velocity.x += rp_job_input(job, actor.index % 2, Pad)->sticks[0] * job->dt;
    transform->position =
        rp_vec3_add(transform->position, rp_vec3_scale(motion->velocity, job->dt));
}

RP_DEFINE_GAME(.update = RP_LIST(steer));

typedef struct table {
    network network;
    uint32_t count;
    uint64_t steps;
    rp_world *worlds[RP_MAX_SESSION_PLAYERS];
    rp_session *sessions[RP_MAX_SESSION_PLAYERS];
} table;

typedef void giver(void *context, rp_world *world, uint32_t player, uint64_t tick);

static void require(bool holds, const char *failure) {
    if (holds)
        return;
    fprintf(stderr, "reprise-bench-net: %s\n", failure);
    exit(EXIT_FAILURE);
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// Both sticks move in every tick.
static void wiggle(void *context, rp_world *world, uint32_t player, uint64_t tick) {
    int8_t tilt = (int8_t)((tick + player) % 100);
    (void)context;
    rp_give_input(world, player, Pad, (Pad){{tilt, tilt, tilt, tilt}, tick / 20 % 2});
}

static void play_as_bot(void *context, rp_world *world, uint32_t player, uint64_t tick) {
    (void)context;
    (void)tick;
    rp_game_rules(rp_world_game(world))->bot(world, player);
}

static void create_worlds(table *self, rp_game *game, rp_asset_library *assets) {
    for (uint32_t i = 0; i < self->count; i++) {
        rp_error error;
        self->worlds[i] = rp_world_create(game, &(rp_world_options){.assets = assets}, &error);
        require(self->worlds[i], error.message);
    }
}

static double step(table *self, uint32_t index) {
    self->network.now = self->steps++ * 1000 / RATE / self->count;
    double began = milliseconds();
    require(!rp_session_step(self->sessions[index]), rp_world_error(self->worlds[index]));
    return milliseconds() - began;
}

static void run(table *self, uint32_t ticks) {
    while (ticks--)
        for (uint32_t i = 0; i < self->count; i++)
            step(self, i);
}

static void begin(table *self, giver *give) {
    for (uint32_t i = 0; i < self->count; i++) {
        rp_session_options options = {.transport = network_transport(&self->network, i),
                                      .give = give,
                                      .max_prediction_ticks = 60,
                                      .max_players = self->count,
                                      .min_players = self->count};
        self->sessions[i] = (i ? rp_session_join : rp_session_host)(self->worlds[i], &options);
        require(self->sessions[i], rp_world_error(self->worlds[i]));
    }
    run(self, WARM_TICKS);
}

static void end(table *self) {
    for (uint32_t i = 0; i < self->count; i++) {
        rp_session_destroy(self->sessions[i]);
        rp_world_destroy(self->worlds[i]);
    }
    network_release(&self->network);
}

static void measure_bandwidth(rp_game *game, uint32_t players, weather sky, bool moving) {
    table all = {.network.weather = sky, .count = players};
    create_worlds(&all, game, NULL);
    begin(&all, moving ? wiggle : NULL);
    rp_session_info host = *rp_session_get_info(all.sessions[0]);
    rp_session_info guest = *rp_session_get_info(all.sessions[1]);
    run(&all, TICKS);
    const rp_session_info *hosts = rp_session_get_info(all.sessions[0]);
    const rp_session_info *guests = rp_session_get_info(all.sessions[1]);
    double scale = (double)RATE / TICKS / 1000;
    printf("| %u | %s | %u ms, %u%% | %.1f | %.1f | %.1f | %.0f |\n", (unsigned)players,
           moving ? "changing" : "held", (unsigned)sky.delay_milliseconds,
           (unsigned)sky.loss_percent, (double)(guests->sent_bytes - guest.sent_bytes) * scale,
           (double)(hosts->sent_bytes - host.sent_bytes) * scale / (players - 1),
           (double)(hosts->sent_bytes - host.sent_bytes) * scale,
           (double)(hosts->sent_packets - host.sent_packets) * RATE / TICKS / (players - 1));
    end(&all);
}

static int compare(const void *first, const void *second) {
    double difference = *(const double *)first - *(const double *)second;
    return (difference > 0) - (difference < 0);
}

// Counts the steps of either peer that run exactly eight ticks again.
static void measure_rollbacks(table *self, const char *label, giver *give, uint32_t ticks) {
    static double times[2 * ARENA_TICKS];
    size_t count = 0;
    self->network.weather.delay_milliseconds = ROLLBACK_DELAY_MILLISECONDS;
    begin(self, give);
    for (uint32_t i = 0; i < 2 * ticks; i++) {
        uint64_t before = rp_session_get_info(self->sessions[i % 2])->repeated_ticks;
        times[count] = step(self, i % 2);
        count +=
            rp_session_get_info(self->sessions[i % 2])->repeated_ticks == before + ROLLBACK_TICKS;
    }
    require(count, "no rollback had eight ticks");
    qsort(times, count, sizeof *times, compare);
    printf("| %s | %zu | %.2f | %.2f | %.2f |\n", label, count, times[count / 2],
           times[count * 99 / 100], times[count - 1]);
    end(self);
}

static void set_up_arena(rp_world *world) {
    rp_scene_options options = {.root = BENCH_ARENA};
    glob_t prefabs;
    require(!glob(BENCH_ARENA "/prefabs/*.json", 0, NULL, &prefabs), "the arena has no prefabs");
    require(!rp_data_refresh(world), rp_world_error(world));
    for (size_t i = 0; i < prefabs.gl_pathc; i++)
        require(!rp_define_file(world, prefabs.gl_pathv[i] + sizeof BENCH_ARENA, &options),
                rp_world_error(world));
    globfree(&prefabs);
    require(!rp_scene_load(world, BENCH_ARENA "/scenes/two_players.json", &options) &&
                !rp_world_setup(world) && !rp_data_load_referenced(world, false),
            rp_world_error(world));
}

static void measure_arena(void) {
    rp_error error;
    rp_reloader *project =
        rp_reloader_create(BENCH_ARENA, &(rp_reloader_options){.manual = true}, &error);
    require(project, error.message);
    rp_asset_library *assets = rp_asset_library_create(BENCH_ARENA, NULL, &error);
    require(assets, error.message);
    table pair = {.count = 2};
    create_worlds(&pair, rp_reloader_game(project), assets);
    set_up_arena(pair.worlds[0]);
    measure_rollbacks(&pair, "`examples/arena`, two bots", play_as_bot, ARENA_TICKS);
    rp_asset_library_destroy(assets);
    rp_reloader_destroy(project);
}

static void measure_crowd(rp_game *game) {
    table pair = {.count = 2};
    create_worlds(&pair, game, NULL);
    require(!rp_spawn_many(pair.worlds[0], Mover, ACTORS, NULL), rp_world_error(pair.worlds[0]));
    measure_rollbacks(&pair, "10,000 actors that all move", wiggle, TICKS / 3);
}

int main(void) {
    static const weather skies[] = {{50, 0, 0, 0}, {250, 0, 0, 0}, {250, 50, 20, 0}};
    rp_error error;
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, &error);
    require(game, error.message);
    printf("Sent, in kB/s. UDP and ENet add %d bytes to each packet.\n\n"
           "| Players | Input | One way, loss | A guest | The host to each | The host in all | "
           "Packets a second to each |\n|--:|---|---|--:|--:|--:|--:|\n",
           HEADER_BYTES);
    for (uint32_t players = 2; players <= RP_MAX_SESSION_PLAYERS; players *= 2) {
        measure_bandwidth(game, players, skies[0], false);
        for (size_t i = 0; i < sizeof skies / sizeof *skies; i++)
            measure_bandwidth(game, players, skies[i], true);
    }
    printf("\n| A step with an 8-tick rollback, in ms | Steps | Median | 99%% | Worst |\n"
           "|---|--:|--:|--:|--:|\n");
    measure_arena();
    measure_crowd(game);
    rp_game_destroy(game);
}
