// Definitions for game.h. Counters are unsigned, since a fuzzer gives them any value.
#include "game.h"

#include "world/world.h"

#include <stdlib.h>
#include <string.h>

#define UNUSED __attribute__((unused))

enum { CHART_BYTES = 8 };

static void unroll_chart(Sailor *self, rp_world *world, UNUSED rp_actor actor) {
    if (!self->chart)
        self->chart = rp_allocate(rp_world_allocator(world), CHART_BYTES);
}

static void drop_chart(Sailor *self, const rp_allocator *allocator) {
    rp_release(allocator, self->chart, CHART_BYTES);
}

static void sign_on(Sailor *self, UNUSED rp_world *world, UNUSED rp_actor actor) {
    self->state.watches += 1000;
}

static void keep_watch(Sailor *self, rp_world *world, UNUSED rp_actor actor,
                       UNUSED const rp_tick *tick) {
    self->state.watches += 1u + rp_alive(world, self->buddy);
}

static void hear(Sailor *self, UNUSED rp_world *world, UNUSED rp_actor actor,
                 const rp_message *message) {
    const Bell *bell = rp_message_as(message, Bell);
    if (bell)
        self->state.bells = self->state.bells * 31 + bell->strokes;
}

static void fly(Gull *self, UNUSED rp_job *job, UNUSED uint32_t index) {
    self->place.x += 0.25f;
}

static rp_status pay(const Pay *order, rp_world *world, UNUSED uint32_t player) {
    rp_get_resource(world, Harbour)->state.dues += order->coins;
    return RP_OK;
}

static void rise(UNUSED Tide *self, rp_world *world, UNUSED const rp_tick *tick) {
    rp_get_resource(world, Harbour)->state.dues += (uint32_t)rp_input(world, 1, Helm)->turn;
}

RP_SYSTEM(sail, RP_READ(Hull, hull), RP_WRITE(Cargo, cargo), RP_WITHOUT(Moored)) {
    cargo->weight += (double)hull->speed;
}

RP_DEFINE_COMPONENT(Cargo, .name = "cargo", .version = 2);
RP_DEFINE_COMPONENT(Sailor, .name = "sailor", .can_disable = true, .subscribes = RP_LIST(Bell),
                    .resume = unroll_chart, .deinit = drop_chart, .start = sign_on,
                    .update = keep_watch, .on_message = hear);
RP_DEFINE_COMPONENT(Hull, .name = "hull", .defaults = {.speed = 1.5f});
RP_DEFINE_COMPONENT(Moored, .name = "moored", .required = RP_LIST(Cargo));
RP_DEFINE_RESOURCE(Harbour, .name = "harbour");
RP_DEFINE_SWARM(Gull, .name = "gull", .capacity = 100, .update = fly, .position = "place",
                .radius = 1);
RP_DEFINE_MESSAGE(Bell, .name = "bell");
RP_DEFINE_CUE(Splash, .name = "splash");
RP_DEFINE_INPUT(Helm, .name = "helm");
RP_DEFINE_COMMAND(Pay, .name = "pay", .run = pay,
                  .required = {RP_REQUIRE(Pay, ship, Hull, "no_ship")});
RP_DEFINE_SUBSYSTEM(Tide, .name = "tide", .update = rise);
RP_DEFINE_ACTOR(Ship, .name = "ship", .components = RP_LIST(Hull, Cargo, rp_spatial));
RP_DEFINE_GAME(.update = RP_LIST(sail));

const char harbour_scene[] =
    "{\"version\": 1, \"resources\": {\"harbour\": {\"title\": \"Troms\\u00f8\", "
    "\"flagship\": \"ship\"}}, \"actors\": [\n"
    "{\"id\": \"quay\", \"layer\": 3, \"components\": {\"cargo\": {}, \"moored\": {}}},\n"
    "{\"id\": \"ship\", \"type\": \"ship\", \"name\": \"Tern\", \"tags\": [\"old\", \"fast\"],\n"
    " \"transform\": {\"position\": [1, 2, 3], \"rotation\": [0, 90, 0]},\n"
    " \"components\": {\"cargo\": {\"sealed\": true, \"tilt\": -3, \"lot\": 60000,\n"
    "  \"worth\": \"-9007199254740995\", \"weight\": 0.1, \"toll\": 2.5, \"mood\": \"cross\",\n"
    "  \"mesh\": \"crate.obj\", \"tint\": [1, 0.5, 0, 1], \"shimmer\": 4, \"marks\": [7, -8],\n"
    "  \"wares\": [{\"label\": \"salt\", \"amount\": 9}, {}], \"buyer\": \"quay\"}}},\n"
    "{\"id\": \"mate\", \"parent\": \"ship\", \"components\": {\"sailor\": {\"buddy\": "
    "\"cook\"}}},\n"
    "{\"id\": \"cook\", \"parent\": \"ship\", \"components\": {\"sailor\": {\"buddy\": "
    "\"quay\"}}},\n"
    "{\"id\": \"cat\", \"parent\": \"cook\", \"active\": false, \"components\": {\"sailor\": "
    "{}}}]}\n";

rp_world *harbour_create(const rp_world_options *options) {
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    rp_world *world = game ? rp_world_create(game, options, NULL) : NULL;
    rp_game_destroy(game);
    return world;
}

static void must(rp_status status) {
    if (status != RP_OK)
        abort();
}

static void leave_things_waiting(rp_world *world) {
    rp_actor ship = rp_find(world, "ship"), mate = rp_find(world, "mate");
    must(rp_post(world, ((rp_delivery){.to = mate, .after_ticks = 2}), Bell, (Bell){5}));
    must(rp_send(world, mate, Bell, (Bell){1}));
    must(rp_retire_row(world, Gull, 2));
    must(rp_give_input(world, 1, Helm, (Helm){3}));
    must(rp_issue(world, 0, Pay, (Pay){ship, 40}));
}

void harbour_fill(rp_world *world) {
    must(rp_scene_load_text(world, harbour_scene, strlen(harbour_scene), NULL));
    rp_actor mate = rp_find(world, "mate"), sunk = rp_spawn(world, Ship);
    rp_actor hand = rp_spawn_empty(world);
    must(rp_put(world, hand, Sailor, (Sailor){.buddy = sunk}));
    must(rp_set_enabled(world, hand, Sailor, false));
    must(rp_despawn(world, sunk));
    must(rp_possess(world, mate, rp_find(world, "ship")));
    must(rp_set_layer_presented(world, 3, false));
    for (int i = 0; i < 4; i++)
        must(rp_spawn_row(world, Gull, NULL,
                          (Gull){{(float)i, 1}, rp_string_intern(world, i % 2 ? "kee" : "aah")}));
    must(rp_retire_row(world, Gull, 1));
    must(rp_post(world, ((rp_delivery){.to = mate, .after_ticks = 9, .key = 4}), Bell, (Bell){8}));
    must(rp_post(world, ((rp_delivery){.publish = true, .after_ticks = 7, .always = true}), Bell,
                 (Bell){2}));
    must(rp_give_input(world, 1, Helm, (Helm){-1}));
    for (int i = 0; i < 3; i++)
        must(rp_world_step_by(world, RP_TIME_PER_SECOND / 50));
    leave_things_waiting(world);
}

void harbour_add_scenes(rp_world *world) {
    rp_world *document = rp_document_create(world);
    must(rp_scene_load_text(document, harbour_scene, strlen(harbour_scene), NULL));
    must(rp_define(world, "harbour", document));
    rp_world_destroy(document);
    must(rp_scene_open(world, "harbour", "fleet"));
    must(rp_set_scene_presented(world, "fleet", false));
    must(rp_set_scene(world, rp_spawn(world, Ship), "dock"));
    // The batch ends with no commit, as a hook does.
    must(rp_batch_begin(world));
    must(rp_scene_close(world, "dock"));
    must(rp_scene_open(world, "harbour", NULL));
    must(rp_set_scene_presented(world, RP_MAIN_SCENE, false));
    world->batch_depth = 0;
    world->deferring = false;
}

rp_part harbour_part(rp_world *world) {
    static const rp_component *const resources[] = {RP_COMPONENT_OF(Harbour), NULL};
    return (rp_part){.root = rp_find(world, "ship"), .resources = resources};
}
