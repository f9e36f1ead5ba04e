// Instantiating a prefab, against spawning the same five actors by hand. Either side makes a pass's
// carts in one batch of an empty world.
#include "reprise_side.h"

enum { WHEELS = 4, CART_ACTORS = 1 + WHEELS };

RP_COMPONENT(Axle, RP_FIELD(rp_actor, cart), RP_FIELD(float, radius));
RP_DEFINE_COMPONENT(Axle);
RP_DEFINE_ACTOR(Cart, .components = RP_LIST(Position, Velocity, Health));
RP_DEFINE_ACTOR(Wheel, .components = RP_LIST(Position, Axle));

static void spawn_cart(rp_world *world) {
    rp_actor cart = rp_spawn(world, Cart);
    reprise_check(world, rp_put(world, cart, Velocity, (Velocity){4, 0, 0}));
    reprise_check(world, rp_put(world, cart, Health, (Health){30}));
    for (int i = 0; i < WHEELS; i++) {
        rp_actor wheel = rp_spawn(world, Wheel);
        reprise_check(world, rp_put(world, wheel, Position, (Position){(float)i, -1, 0}));
        reprise_check(world, rp_put(world, wheel, Axle, (Axle){cart, 0.5f}));
        reprise_check(world, rp_set_parent(world, wheel, cart));
    }
}

static bench_state *create(const bench_plan *plan) {
    return reprise_create(
        plan, (const rp_actor_type *[]){RP_ACTOR_TYPE_OF(Cart), RP_ACTOR_TYPE_OF(Wheel), NULL},
        NULL);
}

static void start_afresh(bench_state *state) {
    rp_world_destroy(state->world);
    reprise_create_world(state);
    rp_world *document = rp_document_create(state->world);
    if (!document)
        bench_fail("reprise: %s", rp_world_error(state->world));
    spawn_cart(document);
    reprise_check(state->world, rp_define(state->world, "prefabs/cart.json", document));
    rp_world_destroy(document);
}

static void instantiate(bench_state *state) {
    rp_world *world = state->world;
    reprise_check(world, rp_batch_begin(world));
    for (uint32_t i = 0; i < state->plan->count / CART_ACTORS; i++)
        reprise_check(world, rp_instantiate(world, "prefabs/cart.json", NULL));
    reprise_check(world, rp_batch_end(world));
}

static void spawn_by_hand(bench_state *state) {
    rp_world *world = state->world;
    reprise_check(world, rp_batch_begin(world));
    for (uint32_t i = 0; i < state->plan->count / CART_ACTORS; i++)
        spawn_cart(world);
    reprise_check(world, rp_batch_end(world));
}

// The sides need not put an actor into the same slot.
static uint64_t checksum(bench_state *state) {
    rp_world *world = state->world;
    uint64_t sum = 0;
    RP_FOR_EACH (world, wheel, RP_READ(Position, position), RP_READ(Axle, axle)) {
        uint64_t own = rp_actor_equal(axle->cart, rp_parent(world, wheel));
        own = bench_fold(own, position, sizeof *position);
        own = bench_fold(own, rp_read(world, axle->cart, Velocity), sizeof(Velocity));
        sum += bench_fold(own, rp_read(world, axle->cart, Health), sizeof(Health));
    }
    return sum;
}

const bench_case bench_reprise_prefabs[] = {{"instantiate", .create = create,
                                             .prepare = start_afresh, .run = instantiate,
                                             .checksum = checksum, .destroy = reprise_destroy},
                                            {0}};

const bench_case bench_reprise_prefabs_floors[] = {
    {"instantiate", .create = create, .prepare = start_afresh, .run = spawn_by_hand,
     .checksum = checksum, .destroy = reprise_destroy},
    {0}};
