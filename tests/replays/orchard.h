// A game whose course depends on its input, commands and time steps, and a host that plays it.
#ifndef TESTS_REPLAYS_ORCHARD_H
#define TESTS_REPLAYS_ORCHARD_H

#include "world/support.h"

RP_INPUT(Pad, RP_FIELD(int32_t, water));
RP_COMPONENT(Tree, RP_FIELD(int64_t, height), RP_FIELD(rp_string, kind));
RP_COMMAND(Plant, RP_FIELD(rp_string, kind), RP_FIELD(rp_actor, instead_of));

// These two stand for state that a game wrongly keeps outside its world.
static uint64_t glitch_tick, fault_tick;

// Called in the middle of each tick that has a tree.
static void (*while_growing)(void);

static void grow(Tree *self, rp_world *world, rp_actor actor UNUSED, const rp_tick *tick) {
    self->height += rp_input(world, 1, Pad)->water * tick->duration + (tick->number == glitch_tick);
    if (while_growing) {
        while_growing();
    }
    if (tick->number == fault_tick) {
        rp_fault(world, "blight");
    }
}

RP_DEFINE_INPUT(Pad);
RP_DEFINE_COMPONENT(Tree, .name = "tree", .update = grow);
RP_DEFINE_ACTOR(Sapling, .name = "sapling", .components = RP_LIST(Tree));

static rp_status plant(const Plant *arguments, rp_world *world, uint32_t player) {
    if (!rp_actor_is_null(arguments->instead_of)) {
        rp_despawn(world, arguments->instead_of);
    }
    return rp_put(world, rp_spawn(world, Sapling), Tree, (Tree){player, arguments->kind});
}

RP_DEFINE_COMMAND(Plant, .name = "plant", .run = plant);

static inline uint64_t tick_of(const rp_world *world) {
    return rp_world_tick(world)->number;
}

// Over twelve ticks it has quiet ones, held and changed input, commands, and odd durations.
static inline rp_status tend(rp_world *world) {
    int tick = (int)tick_of(world) + 1;
    if (tick % 4) {
        rp_give_input(world, 1, Pad, (Pad){tick / 5 + 1});
    }
    if (tick % 6 == 1) {
        char kind[24];
        snprintf(kind, sizeof kind, "pear %d", tick);
        rp_actor old = tick % 12 == 1 ? rp_find_next(world, RP_NULL_ACTOR) : RP_NULL_ACTOR;
        rp_issue(world, 3, Plant, (Plant){rp_string_intern(world, kind), old});
    }
    return rp_world_step_by(world, tick % 5 ? RP_TIME_PER_SECOND / 60 : tick % 10 * 7654321);
}

static inline void record(rp_world *world, uint64_t ticks, uint64_t keyframe_ticks) {
    assert_ok(rp_record_begin(world, REPLAY_PATH, &(rp_record_options){keyframe_ticks}));
    while (ticks--) {
        assert_ok(tend(world));
    }
    assert_ok(rp_record_end(world));
}

static inline rp_replay *open_replay(const rp_world *world) {
    rp_error error;
    rp_replay_options options = {.allocator = *rp_world_allocator(world)};
    rp_replay *replay = rp_replay_open(rp_world_game(world), REPLAY_PATH, &options, &error);
    assert_string_equal(error.message, "");
    return replay;
}

// Plays every tick from the start, in a new world, and gives the hash at the end.
static inline uint64_t play_all(rp_replay *replay, const rp_world *like) {
    const rp_replay_info *info = rp_replay_get_info(replay);
    rp_world *world = fresh_world(like);
    assert_ok(rp_replay_seek(replay, world, info->first_tick));
    while (tick_of(world) < info->last_tick) {
        assert_ok(rp_replay_step(replay, world));
    }
    uint64_t hash = rp_world_hash(world);
    rp_world_destroy(world);
    return hash;
}

static char file[1 << 17];

// Reads the replay into `file`, and gives its size.
static inline size_t read_file(void) {
    FILE *stream = fopen(REPLAY_PATH, "rb");
    assert_non_null(stream);
    size_t size_bytes = fread(file, 1, sizeof file, stream);
    assert_int_equal(fclose(stream), 0);
    assert_true(size_bytes < sizeof file);
    return size_bytes;
}

#endif
