// A long run in which nothing that is made is ever made again: actors, ids, names, strings, timers
// and snapshots. Whatever the world failed to let go of would show as growth.
#include "growth.h"

#include <stdio.h>

RP_COMPONENT(Motto, RP_FIELD(rp_string, text));
RP_DEFINE_COMPONENT(Motto);
RP_MESSAGE(Reminder, RP_FIELD(rp_string, text));
RP_DEFINE_MESSAGE(Reminder);
RP_DEFINE_ACTOR(Walker, .components = RP_LIST(Position, Velocity));
RP_DEFINE_ACTOR(Statue, .components = RP_LIST(Position));

enum { ACTORS = 1000, TICKS = 1000000, ROLLBACK_EVERY = 100, LONGEST_TIMER_TICKS = 600 };

typedef struct churn {
    rp_world *world;
    rp_actor actors[ACTORS];
    rp_snapshot *ring[BENCH_RING_DEPTH];
} churn;

static rp_actor spawn(rp_world *world, uint64_t serial) {
    uint64_t random = bench_mix(~serial);
    char text[48];
    rp_actor actor;
    growth_check(world, random % 2 ? rp_try_spawn(world, Walker, &actor)
                                   : rp_try_spawn(world, Statue, &actor));
    (void)snprintf(text, sizeof text, "the motto of number %llu", (unsigned long long)serial);
    growth_check(world, rp_set_name(world, actor, text + strlen("the motto of ")));
    rp_string motto = rp_string_intern(world, text);
    growth_check(world, rp_put(world, actor, Motto, (Motto){motto}));
    rp_delivery later = {.to = actor, .after_ticks = 1 + random / 2 % LONGEST_TIMER_TICKS};
    growth_check(world, rp_post(world, later, Reminder, (Reminder){motto}));
    if (!rp_actor_equal(rp_find(world, rp_id(world, actor)), actor))
        bench_fail("an actor was not found by its id");
    return actor;
}

static void run_tick(churn *self, uint32_t tick) {
    rp_world *world = self->world;
    rp_actor *replaced = &self->actors[growth_pick(tick, ACTORS)];
    growth_check(world, rp_despawn(world, *replaced));
    *replaced = spawn(world, (uint64_t)ACTORS + tick);
    if (tick % 2)
        growth_check(world, rp_cancel(world, ((rp_delivery){.to = *replaced}), Reminder));
    growth_check(world, rp_world_step(world));
    rp_snapshot **newest = &self->ring[tick % BENCH_RING_DEPTH];
    growth_retake(world, newest);
    rp_world_hash(world);
    if (tick % ROLLBACK_EVERY == 0) {
        growth_check(world, rp_world_restore(world, self->ring[(tick + 1) % BENCH_RING_DEPTH]));
        growth_check(world, rp_world_restore(world, *newest));
    }
}

void growth_churn(void) {
    size_t live_bytes = 0, peak_bytes = 0, earlier_peak_bytes = 0;
    rp_error error;
    rp_game *game = rp_game_create(
        &(rp_game_options){.components = RP_LIST(Motto, Reminder),
                           .actor_types = (const rp_actor_type *[]){RP_ACTOR_TYPE_OF(Walker),
                                                                    RP_ACTOR_TYPE_OF(Statue), NULL},
                           .rules = &(rp_rules){.update = RP_LIST(move)}},
        &error);
    churn self = {0};
    rp_world_options options = {.allocator = growth_allocator(&live_bytes)};
    if (!game || !(self.world = rp_world_create(game, &options, &error)))
        bench_fail("%s", error.message);
    for (uint32_t i = 0; i < ACTORS; i++)
        self.actors[i] = spawn(self.world, i);

    printf("\n| up to tick | peak KB | tick µs | tiles |\n|--:|--:|--:|--:|\n");
    for (uint32_t tick = 0, end = 1000; end <= TICKS; end *= 10) {
        uint32_t first = tick;
        earlier_peak_bytes = peak_bytes;
        double start = growth_seconds();
        while (tick < end) {
            run_tick(&self, ++tick);
            peak_bytes = live_bytes > peak_bytes ? live_bytes : peak_bytes;
        }
        printf("| %u | %zu | %.2f | %u |\n", (unsigned)tick, peak_bytes / 1000,
               (growth_seconds() - start) * 1e6 / (tick - first),
               (unsigned)rp_world_get_stats(self.world).tiles);
    }
    if (peak_bytes > earlier_peak_bytes + earlier_peak_bytes / 10)
        bench_fail("memory grew by more than a tenth in the last nine tenths of the run");
    for (size_t i = 0; i < BENCH_RING_DEPTH; i++)
        rp_snapshot_release(self.ring[i]);
    rp_world_destroy(self.world);
    rp_game_destroy(game);
}
