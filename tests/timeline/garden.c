#include "garden.h"

#include <stdlib.h>

static void grow(Herb *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    self->height += self->pace + rp_input(world, 0, Can)->water * tick->duration;
    if (actor.index)
        return;
    rp_emit(world, 0, Rustle, (Rustle){self->height});
    rp_world_log(world, RP_LOG_INFO, "rustle");
    if (self->pace == BLIGHTED_PACE)
        rp_fault(world, "blight");
}

static void count_change(Herb *self, rp_world *world, rp_actor actor, const char *path) {
    (void)world, (void)actor;
    self->changes += !strcmp(path, "pace");
}

static void shine(Lamp *self, rp_world *world, rp_actor actor) {
    rp_get_resource(world, Weather)->light = self->glow;
    rp_add(world, actor, Bloom);
    if (self->glow < 0)
        rp_fault(world, "dark");
}

static rp_status pull(const Pull *arguments, rp_world *world, uint32_t player) {
    (void)player;
    return rp_despawn(world, arguments->herb);
}

RP_DEFINE_INPUT(Can, .name = "can");
RP_DEFINE_COMPONENT(Herb, .name = "herb", .defaults = {.pace = 1}, .update = grow,
                    .on_changed = count_change);
RP_DEFINE_COMPONENT(Bloom, .name = "bloom");
RP_DEFINE_COMPONENT(Lamp, .name = "lamp", .on_environment_preview = shine);
RP_DEFINE_COMPONENT(Bed, .name = "bed");
RP_DEFINE_COMPONENT(Hose, .name = "hose");
RP_DEFINE_RESOURCE(Weather, .name = "weather");
RP_DEFINE_SWARM(Bee, .name = "bee", .capacity = 64);
RP_DEFINE_COMMAND(Pull, .name = "pull", .run = pull);
RP_DEFINE_CUE(Rustle, .name = "rustle");
RP_DEFINE_ACTOR(Plot, .name = "plot", .components = RP_LIST(Herb));

static void *allocate(void *context, size_t size_bytes, size_t alignment) {
    garden *place = context;
    if (place->countdown && !--place->countdown)
        return NULL;
    place->memory_bytes += size_bytes;
    if (place->memory_bytes > place->most_memory_bytes)
        place->most_memory_bytes = place->memory_bytes;
    return aligned_alloc(alignment, (size_bytes / alignment + 1) * alignment);
}

static void release(void *context, void *memory, size_t size_bytes) {
    ((garden *)context)->memory_bytes -= size_bytes;
    free(memory);
}

static void keep_line(void *context, rp_log_level level, const char *line) {
    garden *place = context;
    place->log_lines++;
    if (level != RP_LOG_INFO)
        (void)snprintf(place->last_line, sizeof place->last_line, "%s", line);
}

rp_world *empty_world(garden *place) {
    rp_world_options options = {
        .allocator = {allocate, release, place}, .logger = {keep_line, place}, .threads = 1};
    rp_world *world = rp_world_create(place->game, &options, NULL);
    assert_non_null(world);
    return world;
}

rp_actor plant(rp_world *world) {
    return rp_spawn(world, Plot);
}

int open_garden(void **state) {
    garden *place = *state = calloc(1, sizeof *place);
    place->game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    place->world = empty_world(place);
    place->mint = plant(place->world);
    place->sage = plant(place->world);
    return 0;
}

int close_garden(void **state) {
    garden *place = *state;
    rp_world_destroy(place->world);
    rp_game_destroy(place->game);
    size_t leaked_bytes = place->memory_bytes;
    free(place);
    return leaked_bytes != 0;
}

void tend(rp_world *world, int ticks) {
    while (ticks--) {
        int tick = (int)tick_of(world);
        if (tick % 7 < 4)
            assert_ok(rp_give_input(world, 0, Can, (Can){tick / 20 + 1}));
        assert_ok(rp_world_step_by(world, tick % 11 > 2 ? RP_TIME_PER_SECOND / 60 : 1234567));
    }
}

rp_status tweak_pace(rp_world *world, rp_actor herb, int32_t pace) {
    return rp_issue_tweak(world, herb, "herb", "pace", RP_TYPE(int32_t), &pace, sizeof pace);
}

rp_status tweak_kind(rp_world *world, rp_actor herb, const char *kind) {
    rp_string text = rp_string_intern(world, kind);
    return rp_issue_tweak(world, herb, "herb", "kind", RP_TYPE(rp_string), &text, sizeof text);
}

rp_world *play_through(garden *place, const char *path) {
    rp_error error;
    rp_replay *replay = rp_replay_open(place->game, path, NULL, &error);
    if (!replay)
        fail_msg("%s", error.message);
    const rp_replay_info *info = rp_replay_get_info(replay);
    rp_world *world = empty_world(place);
    for (size_t i = info->keyframe_count; i--;)
        assert_ok(rp_replay_seek(replay, world, info->keyframes[i]));
    while (tick_of(world) < info->last_tick)
        assert_ok(rp_replay_step(replay, world));
    rp_replay_close(replay);
    return world;
}
