// The game that ../../version_1.replay was recorded from. Neither may ever change.
#include <reprise/reprise.h>

RP_INPUT(Pad, RP_FIELD(int16_t, water), RP_FIELD(int16_t, shade));
RP_COMPONENT(Tree, RP_FIELD(int32_t, height), RP_FIELD(rp_string, kind));
RP_COMMAND(Plant, RP_FIELD(rp_string, kind), RP_FIELD(rp_actor, beside));

static void grow(Tree *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    (void)actor;
    (void)tick;
    self->height += rp_input(world, 0, Pad)->water;
}

RP_DEFINE_INPUT(Pad);
RP_DEFINE_COMPONENT(Tree, .name = "tree", .update = grow);
RP_DEFINE_ACTOR(Sapling, .name = "sapling", .components = RP_LIST(Tree));

static rp_status plant(const Plant *arguments, rp_world *world, uint32_t player) {
    (void)player;
    int32_t height = rp_read(world, arguments->beside, Tree)->height / 2;
    return rp_put(world, rp_spawn(world, Sapling), Tree, (Tree){height, arguments->kind});
}

RP_DEFINE_COMMAND(Plant, .name = "plant", .run = plant);

static void bot(rp_world *world, uint32_t player) {
    uint64_t tick = rp_world_tick(world)->number;
    if (tick % 100 < 20) {
        rp_give_input(world, player, Pad, (Pad){.water = (int16_t)(tick / 10 % 7), .shade = 1});
    }
    if (tick % 500 == 30) {
        rp_issue(world, player, Plant,
                 (Plant){rp_string_intern(world, "pear"), rp_find(world, "oak")});
    }
}

RP_DEFINE_GAME(.bot = bot);
