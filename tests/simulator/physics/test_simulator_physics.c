// Random operations on bodies, among snapshots, restores, forks, saves and failed allocations.
// There are two models. One is the set of pairs that the hooks have been told touch. The other is
// a new world that gets only the operations that were not rolled back, and must have the same hash.
#include <reprise/reprise.h>

#include "simulator/archived.h"
#include "simulator/report.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { OPERATIONS = 150, SLOTS = 64, MOST_BODIES = 24 };

typedef struct model {
    bool touches[SLOTS][SLOTS];
    uint64_t deeds[OPERATIONS]; // The seed of each change that the world has had.
    int deed_count;
    uint64_t heard; // A digest of every collision, in order.
} model;

// A world's user data.
typedef struct run {
    rp_world *world;
    ledger book;
    uint64_t dice;
    model naive, remembered;
    rp_snapshot *snapshot;
    bool deaf; // The world is short of memory, and will be restored.
} run;

RP_COMPONENT(Feeler, RP_FIELD(bool, fragile));

static void feel(Feeler *self, rp_world *world, rp_actor actor, const rp_collision *hit) {
    run *owner = rp_world_user_data(world);
    if (owner->deaf)
        return;
    bool *touches = &owner->naive.touches[actor.index][hit->other.index];
    REQUIRE(*touches != hit->begins, "a %s came twice", hit->begins ? "begin" : "end");
    *touches = hit->begins;
    uint32_t speed;
    memcpy(&speed, &hit->speed, sizeof speed);
    owner->naive.heard = ((owner->naive.heard * 31 + actor.index) * 31 + hit->other.index) ^ speed;
    if (self->fragile && hit->begins)
        rp_despawn(world, actor);
}

RP_DEFINE_COMPONENT(Feeler, .on_collision = feel);
RP_DEFINE_ACTOR(Thing, .components = RP_LIST(Feeler, rp_physics));

static rp_vec3 somewhere(uint64_t *dice) {
    float x = (float)roll(dice, 30), y = (float)roll(dice, 30), z = (float)roll(dice, 30);
    return (rp_vec3){x / 10 - 1.5f, y / 10, z / 10 - 1.5f};
}

static void spawn(rp_world *world, uint64_t *dice) {
    if (rp_world_get_stats(world).actors >= MOST_BODIES)
        return;
    rp_actor actor = rp_spawn(world, Thing);
    rp_physics *body = rp_get(world, actor, rp_physics);
    body->motion = roll(dice, 4) ? RP_MOTION_DYNAMIC : (rp_motion)(1 + roll(dice, 2));
    body->shape = (rp_collider)roll(dice, body->motion == RP_MOTION_DYNAMIC ? 3 : 5);
    body->mesh.path = rp_string_intern(world, "ramp");
    body->mass = (float)(1 + roll(dice, 3));
    body->trigger = !roll(dice, 6);
    body->ignored_layers = roll(dice, 2) << 1;
    rp_get(world, actor, Feeler)->fragile = !roll(dice, 8);
    rp_set_position(world, actor, somewhere(dice));
}

static rp_actor someone(rp_world *world, uint64_t *dice) {
    rp_actor actor = rp_find_next(world, RP_NULL_ACTOR); // The ground, which is left alone.
    uint32_t others = (uint32_t)rp_world_get_stats(world).actors - 1;
    for (uint32_t skips = others ? 1 + roll(dice, others) : 1; skips; skips--)
        actor = rp_find_next(world, actor);
    return actor;
}

// A refusal, such as of a force on a static body, is as good a deed as any.
static void meddle(rp_world *world, uint64_t *dice) {
    rp_actor actor = someone(world, dice);
    rp_vec3 vector = somewhere(dice);
    uint32_t deed = roll(dice, 11);
    if (deed == 0)
        rp_despawn(world, actor);
    if (deed == 1 && rp_remove(world, actor, rp_physics))
        rp_add(world, actor, rp_physics);
    if (deed == 2)
        rp_set_active(world, actor, !rp_active(world, actor));
    if (deed == 3)
        rp_set_parent(world, actor, someone(world, dice));
    if (deed == 4)
        rp_set_position(world, actor, vector);
    if (deed == 5)
        rp_set_scale(world, actor, (rp_vec3){0.5f + vector.y / 2, 1, 1});
    if (deed == 6)
        rp_physics_apply_force(world, actor, rp_vec3_scale(vector, 100));
    if (deed == 7)
        rp_physics_apply_impulse_at(world, actor, vector, somewhere(dice));
    if (deed == 8)
        rp_set_field(world, actor, rp_physics, velocity, vector);
    if (deed == 9)
        rp_set_layer(world, actor, roll(dice, 2));
    if (deed == 10)
        rp_get_resource(world, rp_physics_settings)->planar = !roll(dice, 3);
}

static void must(rp_world *world, rp_status status) {
    REQUIRE(status == RP_OK, "%s", rp_world_error(world));
}

static void do_deed(rp_world *world, uint64_t dice) {
    uint32_t kind = roll(&dice, 3);
    if (kind == 0)
        spawn(world, &dice);
    if (kind == 1)
        meddle(world, &dice);
    for (uint32_t steps = kind == 2 ? 1 + roll(&dice, 12) : 0; steps; steps--)
        must(world, rp_world_step(world));
}

static void change(run *self) {
    uint64_t deed = self->naive.deeds[self->naive.deed_count++] = roll(&self->dice, UINT32_MAX);
    do_deed(self->world, deed);
}

static void remember(run *self) {
    rp_snapshot_release(self->snapshot);
    self->snapshot = rp_world_snapshot(self->world);
    self->remembered = self->naive;
}

static void go_back(run *self) {
    must(self->world, rp_world_restore(self->world, self->snapshot));
    self->naive = self->remembered;
}

static void destroy_quietly(run *self, rp_world *world) {
    self->deaf = true;
    rp_world_destroy(world);
    self->deaf = false;
}

static void go_on_in_a_fork(run *self) {
    rp_world *fork = rp_world_fork(self->world);
    REQUIRE(fork, "%s", rp_world_error(self->world));
    destroy_quietly(self, self->world);
    self->world = fork;
}

static void save_and_load(run *self) {
    pass_through_archive(self->world, self->world, &self->book, &self->dice);
}

// A fork's arrays are new, so its first step makes every allocation that a step can.
static void starve(run *self) {
    go_on_in_a_fork(self);
    remember(self);
    self->deaf = true;
    ledger_arm(&self->book, 1 + roll(&self->dice, 16), false);
    rp_status status = rp_world_step(self->world);
    REQUIRE(ledger_disarm(&self->book) || !status, "%s", rp_world_error(self->world));
    self->deaf = false;
    go_back(self);
}

static void look(run *self) {
    rp_ray_hit hit;
    rp_vec3 from = somewhere(&self->dice);
    rp_physics_raycast(self->world, from, somewhere(&self->dice), NULL, &hit, 1);
    rp_physics_overlap_sphere(self->world, from, 1, NULL, &hit.actor, 1);
}

static void compare_touches(const run *self) {
    bool present[SLOTS] = {0};
    uint32_t count = 0;
    RP_FOR_EACH (self->world, actor, RP_WITH(rp_physics))
        present[actor.index] = true;
    for (int a = 0; a < SLOTS; a++) {
        for (int b = 0; b < SLOTS; b++) {
            bool touches = self->naive.touches[a][b];
            REQUIRE(!touches || (present[a] && self->naive.touches[b][a]),
                    "slot %d still touches slot %d", a, b);
            count += touches;
        }
    }
    const rp_component *rows = rp_game_find_component(rp_world_game(self->world), "physics_touch");
    const rp_actor *firsts = rp_swarm_read_column(self->world, rows, "first");
    for (uint32_t row = 0; row < rp_swarm_extent(self->world, rows); row++)
        count -= rp_actor_is_null(firsts[row]) ? 0 : 2;
    REQUIRE(count == 0, "the hooks know of other touches than the world has");
}

static void begin(run *self, uint64_t seed) {
    static const rp_vec3 corners[] = {{-2, 0, -2}, {0, 0.5f, 2}, {2, 0, -2}};
    static const uint32_t indices[] = {0, 1, 2};
    *self = (run){.dice = seed};
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    rp_world_options options = {.allocator = ledger_allocator(&self->book), .user_data = self};
    rp_world *world = self->world = rp_world_create(game, &options, NULL);
    rp_game_destroy(game);
    must(world, rp_mesh_store(world, "ramp", &(rp_mesh){corners, indices, 3, 1, 0}));
    rp_physics *ground = rp_get(world, rp_spawn(world, Thing), rp_physics);
    ground->motion = RP_MOTION_STATIC;
    ground->shape = RP_COLLIDER_PLANE;
    rp_get_resource(world, rp_physics_settings)->sleep_seconds = 0.1f;
}

static void finish(run *self) {
    rp_snapshot_release(self->snapshot);
    rp_world_destroy(self->world);
    REQUIRE(self->book.outstanding == 0, "the world leaked");
}

static void simulate(uint64_t seed) {
    static void (*const detours[])(run *) = {remember,      go_back, go_on_in_a_fork,
                                             save_and_load, starve,  look};
    static run self, straight;
    begin(&self, seed);
    remember(&self);
    for (int i = 0; i < OPERATIONS; i++) {
        uint32_t chosen = roll(&self.dice, 30);
        report_context("seed %" PRIu64 ", operation %d (number %u)", seed, i, (unsigned)chosen);
        (chosen < sizeof detours / sizeof *detours ? detours[chosen] : change)(&self);
        compare_touches(&self);
    }
    report_context("seed %" PRIu64 ", without the detours", seed);
    begin(&straight, seed);
    for (int i = 0; i < self.naive.deed_count; i++)
        do_deed(straight.world, self.naive.deeds[i]);
    REQUIRE(rp_world_hash(straight.world) == rp_world_hash(self.world), "the hashes differ");
    REQUIRE(straight.naive.heard == self.naive.heard, "the collisions differ");
    finish(&straight);
    finish(&self);
}

static void bodies_agree_with_their_models(void **state) {
    (void)state;
    run_seeds(12, simulate);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(bodies_agree_with_their_models)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
