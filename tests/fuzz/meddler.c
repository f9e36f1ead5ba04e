// An addition to the game that ends each tick with a command of nearly every kind in the queue, so
// that the seeds hold them.
#include "trial.h"

#define UNUSED __attribute__((unused))

RP_COMPONENT(Meddler, RP_FIELD(uint8_t, rounds));

static void ring(UNUSED Meddler *self, rp_world *world, rp_actor actor,
                 UNUSED const rp_tick *tick) {
    rp_send(world, actor, Bell, (Bell){1});
}

// What the last boundary's messages queue is left for the next tick.
static void meddle(Meddler *self, rp_world *world, rp_actor actor,
                   UNUSED const rp_message *message) {
    self->rounds++;
    rp_actor ship = rp_spawn(world, Ship);
    rp_put(world, ship, Cargo, (Cargo){.lot = 2});
    rp_set_position(world, ship, (rp_vec3){1, 0, 0});
    rp_set_field(world, ship, Cargo, marks[1], 3);
    rp_add(world, ship, Sailor);
    rp_set_enabled(world, ship, Sailor, false);
    rp_set_parent(world, ship, actor);
    rp_set_name(world, ship, "Auk");
    rp_add_tag(world, ship, "new");
    rp_set_layer(world, ship, 5);
    rp_set_active(world, ship, false);
    rp_possess(world, actor, ship);
    rp_remove(world, ship, Sailor);
    rp_despawn(world, rp_first_child(world, actor));
    rp_cancel(world, ((rp_delivery){.to = actor}), Bell);
    rp_set_layer_presented(world, 5, false);
    rp_set_paused(world, false);
}

RP_DEFINE_COMPONENT(Meddler, .name = "meddler", .late_update = ring, .on_message = meddle);

void add_meddler(rp_world *world) {
    insist(rp_add(world, rp_find(world, "ship"), Meddler) == RP_OK, "the meddler is added");
}
