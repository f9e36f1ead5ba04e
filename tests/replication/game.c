// Definitions for game.h. Only a mirror's world has user data.
#include "game.h"

#include <stdio.h>
#include <stdlib.h>

static char notes[512];

static void note(rp_world *world, rp_actor actor, const char *what) {
    size_t used = strlen(notes);
    if (rp_world_user_data(world))
        snprintf(notes + used, sizeof notes - used, "%s%s%s ", rp_name(world, actor),
                 *rp_name(world, actor) ? ":" : "", what);
}

const char *take_notes(void) {
    static char taken[sizeof notes];
    memcpy(taken, notes, sizeof notes);
    *notes = '\0';
    return taken;
}

#define NOTED(hook)                                                                                \
    static void hook(Lamp *self, rp_world *world, rp_actor actor) {                                \
        (void)self;                                                                                \
        note(world, actor, #hook);                                                                 \
    }
NOTED(start)
NOTED(enable)
NOTED(disable)
NOTED(destroy)

static void fit_bulb(Lamp *self, rp_world *world, rp_actor actor) {
    (void)actor;
    if (!self->bulb)
        self->bulb = rp_allocate(rp_world_allocator(world), sizeof *self->bulb);
}

static void drop_bulb(Lamp *self, const rp_allocator *allocator) {
    rp_release(allocator, self->bulb, sizeof *self->bulb);
    self->bulb = NULL;
}

static rp_status light(Lamp *self, rp_world *world, rp_actor actor, const rp_scene_view *scene) {
    (void)scene;
    note(world, actor, self->power ? "awake(lit)" : "awake");
    return RP_OK;
}

static void changed(Lamp *self, rp_world *world, rp_actor actor, const char *path) {
    note(world, actor, path);
    if (self->power < 0 && rp_world_user_data(world))
        rp_fault(world, "it blew");
}

static rp_status hatch(Nest *self, rp_world *world, rp_actor actor, const rp_scene_view *scene) {
    (void)scene;
    self->eggs += 2;
    self->state.chick = rp_spawn_empty(world);
    rp_set_parent(world, self->state.chick, actor);
    rp_add_tag(world, actor, rp_world_user_data(world) ? "copy" : "original");
    rp_spawn_row(world, Spark, NULL, (Spark){.place = {1, 2}});
    return self->addled && rp_world_user_data(world) ? RP_USER_ERROR : RP_OK;
}

static void abandon(Nest *self, rp_world *world, rp_actor actor) {
    (void)self;
    rp_set_position(world, rp_parent(world, actor), (rp_vec3){9, 9, 9});
    rp_spawn_empty(world);
}

RP_DEFINE_COMPONENT(Pack, .name = "pack", .defaults = {.coins = 5, .state = {.secret = 7}});
RP_DEFINE_COMPONENT(Lamp, .name = "lamp", .can_disable = true, .awake = light, .start = start,
                    .on_enable = enable, .on_disable = disable, .on_destroy = destroy,
                    .on_changed = changed, .resume = fit_bulb, .deinit = drop_bulb);
RP_DEFINE_COMPONENT(Nest, .name = "nest", .awake = hatch, .on_destroy = abandon);
RP_DEFINE_COMPONENT(Hull, .name = "hull");
RP_DEFINE_COMPONENT(Strap, .name = "strap", .required = RP_LIST(Pack));
RP_DEFINE_RESOURCE(Weather, .name = "weather");
RP_DEFINE_SWARM(Spark, .name = "spark", .capacity = 300);
RP_DEFINE_ACTOR(Mule, .name = "mule", .components = RP_LIST(Pack),
                .defaults = {RP_DEFAULT(Pack, state.secret, 8)});
RP_DEFINE_ACTOR(Ship, .name = "ship", .components = RP_LIST(Hull, Lamp));
RP_DEFINE_ACTOR(Tree, .name = "tree", .components = RP_LIST(Nest));

rp_world *create_source(meter *heap) {
    rp_error error;
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, &error);
    if (!game)
        fail_msg("%s", error.message);
    rp_world_options options = {.allocator = heap ? meter_allocator(heap) : (rp_allocator){0}};
    rp_world *world = rp_world_create(game, &options, NULL);
    rp_game_destroy(game);
    return world;
}

rp_actor spawn(rp_world *world, const char *type) {
    rp_actor actor;
    assert_ok(rp_spawn_by_name(world, type, &actor));
    return actor;
}

int open_line(void **state) {
    line_open(*state = malloc(sizeof(line)), create_source(NULL), 0);
    take_notes();
    return 0;
}

int close_line(void **state) {
    line *ends = *state;
    line_close(ends);
    rp_world_destroy(ends->source);
    free(ends);
    return 0;
}
