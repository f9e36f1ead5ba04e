// Building one world of a given shape, and timing what a game does with it.
#include "growth.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

RP_COMPONENT(Cargo, RP_ARRAY(int32_t, slots, 50));
RP_DEFINE_COMPONENT(Cargo);
RP_DEFINE_ACTOR(Carrier, .components = RP_LIST(Position, Velocity, Cargo));
RP_STRUCT(Counter, RP_FIELD(int32_t, ticks));

RP_SYSTEM(haul, RP_WRITE(Cargo, cargo)) {
    cargo->slots[0]++;
}

static void count_tick(void *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    (void)world, (void)actor, (void)tick;
    ((Counter *)self)->ticks++;
}

enum { MOST_TYPES = 1000, GETS = 200000, FINDS = 50, BUILDS = 5 };

// The least time of each operation, in seconds, and sizes in bytes.
typedef struct costs {
    double game, world, spawn, despawn, tick, get, call, find, snapshot, restore, hash, idle;
    size_t allocated, resident, with_snapshot;
} costs;

typedef struct survey {
    const growth_case *shape;
    rp_component components[MOST_TYPES];
    rp_actor_type types[MOST_TYPES];
    const rp_component *component_list[MOST_TYPES + 1];
    const rp_actor_type *type_list[MOST_TYPES + 2];
    char names[MOST_TYPES][16];
    uint32_t type_count;
    rp_game *game;
    rp_world *world;
    rp_actor *actors; // The living.
    uint32_t actor_count;
    rp_actor *picks;
    size_t live_bytes;
    costs least;
} survey;

// Keeps the least of the times since `start`, for each of `count` operations.
static void note(double *least, double start, size_t count) {
    double seconds = (growth_seconds() - start) / (double)count;
    if (*least == 0 || seconds < *least)
        *least = seconds;
}

static size_t resident_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss * 1024;
}

static void declare(survey *self) {
    static const rp_component *const parts[] = {RP_COMPONENT_OF(Position),
                                                RP_COMPONENT_OF(Velocity), NULL};
    self->type_count = self->shape->actor_types ? self->shape->actor_types : 1;
    for (uint32_t i = 0; i < MOST_TYPES; i++) {
        (void)snprintf(self->names[i], sizeof self->names[i], "kind_%u", (unsigned)i);
        self->components[i] =
            (rp_component){.name = self->names[i], .type = RP_TYPE(Counter), .update = count_tick};
        self->types[i] = (rp_actor_type){.name = self->names[i], .components = parts};
        self->component_list[i] = i < self->shape->components ? &self->components[i] : NULL;
        self->type_list[i] = i < self->type_count ? &self->types[i] : NULL;
    }
    self->type_list[self->type_count] = RP_ACTOR_TYPE_OF(Carrier);
}

static void create(survey *self) {
    rp_error error;
    rp_allocator allocator = growth_allocator(&self->live_bytes);
    rp_rules rules = {.update = self->shape->cargo_every ? RP_LIST(move, haul) : RP_LIST(move)};
    double start = growth_seconds();
    self->game = rp_game_create(&(rp_game_options){.components = self->component_list,
                                                   .actor_types = self->type_list,
                                                   .rules = &rules,
                                                   .allocator = allocator},
                                &error);
    note(&self->least.game, start, 1);
    start = growth_seconds();
    if (!self->game || !(self->world = rp_world_create(
                             self->game, &(rp_world_options){.allocator = allocator}, &error)))
        bench_fail("%s", error.message);
    note(&self->least.world, start, 1);
}

static void spawn_run(survey *self, const rp_actor_type *type, const rp_component *extra,
                      uint32_t count) {
    const growth_case *shape = self->shape;
    rp_world *world = self->world;
    for (uint32_t end = self->actor_count + count; self->actor_count < end; self->actor_count++) {
        rp_actor *actor = &self->actors[self->actor_count];
        bool laden = shape->cargo_every && growth_pick(self->actor_count, shape->cargo_every) == 0;
        bool carrier = laden && shape->cargo_by_type;
        growth_check(world,
                     rp_actor_spawn(world, carrier ? RP_ACTOR_TYPE_OF(Carrier) : type, actor));
        if (laden && !carrier)
            growth_check(world, rp_add(world, *actor, Cargo));
        if (shape->scattered)
            extra = &self->components[growth_pick(self->actor_count, shape->components)];
        if (extra)
            growth_check(world, rp_component_add(world, *actor, extra));
    }
}

static void despawn_first(survey *self, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        growth_check(self->world, rp_despawn(self->world, self->actors[i]));
    self->actor_count -= count;
    memmove(self->actors, self->actors + count, self->actor_count * sizeof(rp_actor));
}

static void spawn(survey *self) {
    const growth_case *shape = self->shape;
    uint32_t runs = shape->components ? shape->components : self->type_count;
    self->actor_count = 0;
    double start = growth_seconds();
    for (uint32_t run = 0; run < runs; run++) {
        if (shape->in_waves) {
            despawn_first(self, self->actor_count);
            start = growth_seconds();
        }
        spawn_run(self, &self->types[run % self->type_count], self->component_list[run],
                  shape->actors / runs);
    }
    note(&self->least.spawn, start, self->actor_count);
}

static void shuffle(survey *self) {
    for (uint32_t i = self->actor_count; i > 1; i--) {
        rp_actor *other = &self->actors[growth_pick(i, i)], last = self->actors[i - 1];
        self->actors[i - 1] = *other;
        *other = last;
    }
}

static void time_gets(survey *self, uint32_t round) {
    rp_world *world = self->world;
    for (uint32_t i = 0; i < GETS; i++)
        self->picks[i] = self->actors[growth_pick((uint64_t)round * GETS + i, self->actor_count)];
    uint32_t found = 0;
    double start = growth_seconds();
    if (round % 2)
        for (uint32_t i = 0; i < GETS; i++)
            found += ((const Velocity *)rp_component_read(world, self->picks[i],
                                                          RP_COMPONENT_OF(Velocity)))
                         ->x > 0;
    else
        for (uint32_t i = 0; i < GETS; i++)
            found += rp_read(world, self->picks[i], Velocity)->x > 0;
    note(round % 2 ? &self->least.call : &self->least.get, start, GETS);
    if (found != GETS)
        bench_fail("a velocity has changed");
}

// Replaces an actor, and looks for the new one by its id.
static void time_finds(survey *self) {
    rp_world *world = self->world;
    double start = growth_seconds();
    for (uint32_t i = 0; i < FINDS; i++) {
        rp_actor *actor = &self->actors[growth_pick(i, self->actor_count)];
        const rp_actor_type *type = rp_type_of(world, *actor);
        growth_check(world, rp_despawn(world, *actor));
        growth_check(world, rp_actor_spawn(world, type, actor));
        if (!rp_actor_equal(rp_find(world, rp_id(world, *actor)), *actor))
            bench_fail("an actor was not found by its id");
    }
    note(&self->least.find, start, FINDS);
}

static void time_ticks(survey *self) {
    double start = growth_seconds();
    growth_check(self->world, rp_world_step(self->world));
    note(&self->least.tick, start, 1);
}

// Each of the three follows a tick that moved every actor.
static void time_history(survey *self, rp_snapshot **snapshot) {
    rp_world *world = self->world;
    growth_check(world, rp_world_step(world));
    double start = growth_seconds();
    growth_retake(world, snapshot);
    note(&self->least.snapshot, start, 1);
    if (!self->least.with_snapshot)
        self->least.with_snapshot = self->live_bytes;

    start = growth_seconds();
    uint64_t hash = rp_world_hash(world);
    note(&self->least.hash, start, 1);

    growth_check(world, rp_world_step(world));
    start = growth_seconds();
    growth_check(world, rp_world_restore(world, *snapshot));
    note(&self->least.restore, start, 1);
    if (rp_world_hash(world) != hash)
        bench_fail("a restore gave another state");

    start = growth_seconds();
    growth_retake(world, snapshot);
    rp_world_hash(world);
    note(&self->least.idle, start, 1);
}

static void time_use(survey *self) {
    rp_snapshot *snapshot = NULL;
    uint32_t rounds = 4 + 2000000 / (self->shape->actors + 10000);
    for (uint32_t round = 0; round < rounds; round++)
        time_ticks(self);
    for (uint32_t round = 0; round < 10; round++)
        time_gets(self, round);
    for (uint32_t round = 0; round < rounds; round++)
        time_history(self, &snapshot);
    rp_snapshot_release(snapshot);
    for (uint32_t round = 0; round < 3; round++)
        time_finds(self);
}

static void live_once(survey *self, bool first) {
    size_t resident = resident_bytes();
    create(self);
    spawn(self);
    if (self->shape->deaths == GROWTH_RANDOM_DIE)
        shuffle(self);
    if (self->shape->deaths)
        despawn_first(self, self->actor_count / 10 * 9);
    if (first) {
        self->least.allocated = self->live_bytes;
        self->least.resident = resident_bytes() - resident;
        time_use(self);
    }
    shuffle(self);
    uint32_t count = self->actor_count;
    double start = growth_seconds();
    despawn_first(self, count);
    note(&self->least.despawn, start, count);
    rp_world_destroy(self->world);
    rp_game_destroy(self->game);
}

// Three figures, and never an exponent.
static void print_cell(double value) {
    printf(" %.*f |", value < 0.9995 ? 3 : value < 9.995 ? 2 : value < 99.95 ? 1 : 0, value);
}

void growth_print_heading(const char *table) {
    printf("\n| %s | game µs | world µs | spawn ns | despawn ns | get ns | call ns | find µs | "
           "tick µs | "
           "snapshot µs | restore µs | hash µs | idle µs | MB | resident MB | snapshot MB |\n"
           "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n",
           table);
}

void growth_survey(const growth_case *shape) {
    survey *self = bench_allocate(1, sizeof *self);
    self->shape = shape;
    self->actors = bench_allocate(shape->actors, sizeof(rp_actor));
    self->picks = bench_allocate(GETS, sizeof(rp_actor));
    declare(self);
    for (uint32_t build = 0; build < (shape->actors > 1000000 ? 1 : BUILDS); build++)
        live_once(self, build == 0);
    const costs *least = &self->least;
    const double cells[] = {least->game * 1e6,
                            least->world * 1e6,
                            least->spawn * 1e9,
                            least->despawn * 1e9,
                            least->get * 1e9,
                            least->call * 1e9,
                            least->find * 1e6,
                            least->tick * 1e6,
                            least->snapshot * 1e6,
                            least->restore * 1e6,
                            least->hash * 1e6,
                            least->idle * 1e6,
                            (double)least->allocated / 1e6,
                            (double)least->resident / 1e6,
                            (double)(least->with_snapshot - least->allocated) / 1e6};
    printf("| %s |", shape->label);
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++)
        print_cell(cells[i]);
    printf("\n");
    free(self->picks);
    free(self->actors);
    free(self);
}
