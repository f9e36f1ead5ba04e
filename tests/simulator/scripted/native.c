// The game in C. It is the model that the one in scripted.c is compared with.
#include "twins.h"

static int64_t draw(const rp_tick *tick, rp_actor actor, uint32_t stream, int64_t most) {
    return rp_random_range(tick, rp_actor_key(actor), stream, 0, most);
}

static rp_status bug_awake(Bug *self, rp_world *world, rp_actor actor, const rp_scene_view *scene) {
    (void)self, (void)actor, (void)scene;
    rp_get_resource(world, Census)->born++;
    return RP_OK;
}

static void bug_on_destroy(Bug *self, rp_world *world, rp_actor actor) {
    (void)actor;
    rp_get_resource(world, Census)->died += self->state.age;
    rp_spawn_rows(world, Egg, &(Egg){self->state.age % 5}, 1, NULL);
}

static void bug_on_changed(Bug *self, rp_world *world, rp_actor actor, const char *path) {
    (void)path;
    self->state.shocks++;
    if (self->energy % 4 == 0)
        rp_add(world, actor, Stunned);
}

static void bug_on_message(Bug *self, rp_world *world, rp_actor actor, const rp_message *message) {
    (void)actor;
    if (self->meals.count == 3)
        self->meals.items[0] = self->meals.items[1], self->meals.items[1] = self->meals.items[2];
    else
        self->meals.count++;
    self->meals.items[self->meals.count - 1] = (int32_t)((const Bite *)message->value)->depth;
    self->mood = rp_string_intern(world, self->meals.count % 2 ? "sore" : "numb");
}

static void bug_update(Bug *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    self->state.age++;
    self->energy += rp_input(world, 0, Wind)->force - 1;
    const Bug *prey = rp_actor_equal(self->prey, actor) ? NULL : rp_read(world, self->prey, Bug);
    if (prey) {
        rp_set_field(world, self->prey, Bug, energy, prey->energy - draw(tick, actor, 0, 2));
        rp_post(world,
                ((rp_delivery){.to = self->prey, .after_ticks = (uint32_t)draw(tick, actor, 1, 2)}),
                Bite, (Bite){self->energy});
    }
    if (self->energy <= 0)
        rp_despawn(world, actor);
}

static rp_status hatch(const Hatch *arguments, rp_world *world, uint32_t player) {
    (void)player;
    rp_actor bug = rp_spawn(world, Beetle);
    Bug value = rp_defaults(Bug);
    value.energy = arguments->energy;
    value.prey = arguments->prey;
    rp_put(world, bug, Bug, value);
    rp_get_resource(world, Census)->reach += 0.1;
    return arguments->energy % 3 ? RP_OK : rp_reject(world, "addled");
}

RP_SYSTEM(recover, RP_WRITE(Bug, bug), RP_WITH(Stunned)) {
    bug->energy++;
    if (!draw(job->tick, actor, 2, 2))
        rp_queue_remove(job, actor, Stunned);
}

static void brood(rp_job *job) {
    const rp_component *eggs = RP_COMPONENT_OF(Egg);
    for (uint32_t i = 0; (i = rp_job_swarm_next(job, eggs, i)) != RP_NO_INDEX; i++) {
        Egg egg;
        rp_job_swarm_get(job, eggs, i, &egg, sizeof egg);
        egg.ticks--;
        rp_job_swarm_set(job, eggs, i, &egg, sizeof egg);
        if (egg.ticks < 0) {
            rp_queue_swarm_retire(job, eggs, i);
            rp_queue_spawn(job, Beetle);
        }
    }
    RP_FOR_EACH (job, each, RP_READ(rp_transform, pose), RP_WITH(Bug)) {
        rp_job_get_resource(job, Census)->reach += rp_vec3_length(pose->position);
    }
}

static void drift(rp_job *job, rp_actor actor, void *const *values) {
    (void)actor;
    ((rp_transform *)values[1])->position.x += ((const Drift *)values[0])->speed * job->dt;
}

const rp_system drift_system = {
    .name = "drift",
    .terms = (const rp_term[]){{RP_COMPONENT_OF(Drift), RP_ACCESS_READ},
                               {RP_COMPONENT_OF(rp_transform), RP_ACCESS_WRITE},
                               {0}},
    .row = drift};

static const rp_system brood_system = {
    .name = "brood",
    .terms = (const rp_term[]){{RP_COMPONENT_OF(Egg), RP_ACCESS_WRITE_SWARM},
                               {RP_COMPONENT_OF(Census), RP_ACCESS_WRITE},
                               {RP_COMPONENT_OF(rp_transform), RP_ACCESS_READ},
                               {0}},
    .run = brood};

RP_DEFINE_COMPONENT(Bug, .name = "bug", .defaults = {.energy = 9}, .awake = bug_awake,
                    .on_destroy = bug_on_destroy, .on_changed = bug_on_changed,
                    .on_message = bug_on_message, .update = bug_update);
RP_DEFINE_COMPONENT(Stunned, .name = "stunned");
RP_DEFINE_COMPONENT(Drift, .name = "drift", .defaults = {.speed = 3});
RP_DEFINE_RESOURCE(Census, .name = "census");
RP_DEFINE_MESSAGE(Bite, .name = "bite");
RP_DEFINE_INPUT(Wind, .name = "wind");
RP_DEFINE_COMMAND(Hatch, .name = "hatch", .run = hatch);
RP_DEFINE_SWARM(Egg, .name = "egg", .capacity = 8);
RP_DEFINE_ACTOR(Beetle, .name = "beetle", .components = RP_LIST(Bug, Drift));

rp_game *native_twin(rp_error *error) {
    static const rp_system *const systems[] = {&drift_system, &rp__declared_recover, &brood_system,
                                               NULL};
    static const rp_rules rules = {.update = systems};
    return rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE, .rules = &rules}, error);
}
