// Crates fall and stack. A porter pushes one onto a plate, which opens the door to the store.
#include <reprise/reprise.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

RP_INPUT(Stick, RP_FIELD(rp_vec2, tilt, .range = {-1, 1}));
RP_COMPONENT(Porter, RP_FIELD(float, speed, .unit = "m/s"), RP_FIELD(float, strength, .unit = "N"));
RP_MARKER(Cargo);
RP_COMPONENT(Plate, RP_FIELD(rp_actor, door), RP_STATE(RP_FIELD(bool, pressed)));
RP_COMPONENT(Store, RP_STATE(RP_FIELD(int32_t, crates)));
RP_MARKER(Latch);
RP_CUE(Clunk, RP_FIELD(rp_actor, door));

// The force falls to nothing as the porter nears the speed that the stick asks for.
static void walk(Porter *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    (void)tick;
    rp_vec2 tilt = rp_input(world, 0, Stick)->tilt;
    rp_vec3 velocity = rp_require(world, actor, rp_physics)->velocity;
    rp_vec3 lack = {tilt.x - velocity.x / self->speed, 0, tilt.y - velocity.z / self->speed};
    rp_physics_apply_force(world, actor, rp_vec3_scale(lack, self->strength));
}

static void press(Plate *self, rp_world *world, rp_actor actor, const rp_collision *collision) {
    (void)actor;
    if (self->state.pressed || !collision->begins || !rp_has(world, collision->other, Cargo))
        return;
    self->state.pressed = true;
    rp_animation_play(world, self->door, NULL);
}

static void count(Store *self, rp_world *world, rp_actor actor, const rp_collision *collision) {
    (void)actor;
    if (rp_has(world, collision->other, Cargo))
        self->state.crates += collision->begins ? 1 : -1;
}

static void catch_door(Latch *self, rp_world *world, rp_actor actor,
                       const rp_animation_event *event) {
    (void)self;
    if (strcmp(event->name, "latch") == 0)
        rp_emit(world, rp_actor_key(actor), Clunk, (Clunk){actor});
}

RP_DEFINE_INPUT(Stick, .name = "stick");
RP_DEFINE_CUE(Clunk, .name = "clunk");
RP_DEFINE_COMPONENT(Porter, .name = "porter", .defaults = {.speed = 2, .strength = 600},
                    .required = RP_LIST(rp_physics), .fixed_update = walk);
RP_DEFINE_COMPONENT(Cargo, .name = "cargo");
RP_DEFINE_COMPONENT(Plate, .name = "plate", .on_collision = press);
RP_DEFINE_COMPONENT(Store, .name = "store", .on_collision = count);
RP_DEFINE_COMPONENT(Latch, .name = "latch", .on_animation_event = catch_door);

RP_DEFINE_ACTOR(Crate, .name = "crate", .components = RP_LIST(Cargo, rp_physics, rp_render),
                .defaults = {RP_DEFAULT(rp_physics, mass, 10),
                             RP_DEFAULT(rp_render, color, {0.76f, 0.56f, 0.34f, 1})});

static void lean_on_stick(rp_world *world, uint32_t player) {
    if (rp_world_tick(world)->number >= 90)
        rp_give_input(world, player, Stick, (Stick){{1, 0}});
}

static void print_cue(void *context, rp_world *world, const rp_cue *cue) {
    (void)context;
    const Clunk *clunk = rp_cue_as(cue, Clunk);
    if (clunk)
        printf("tick %" PRIu64 ": clunk: the %s is open\n", cue->tick, rp_id(world, clunk->door));
}

static rp_status listen_for_cues(rp_world *world) {
    return rp_world_listen(world, &(rp_cue_listener){.receive = print_cue});
}

static bool is_delivered(rp_world *world) {
    RP_FOR_EACH (world, actor, RP_READ(Store, store)) {
        if (store->state.crates > 0)
            return true;
    }
    return false;
}

static void report(rp_world *world) {
    RP_FOR_EACH (world, crate, RP_WITH(Cargo), RP_READ(rp_physics, body)) {
        rp_vec3 place = rp_global_position(world, crate);
        printf("%-6s is at (%.1f, %.1f, %.1f)%s\n", rp_id(world, crate), (double)place.x,
               (double)place.y, (double)place.z, body->state.asleep ? ", asleep" : "");
    }
}

static void show_hint(rp_frame *frame, rp_world *world) {
    rp_frame_text(frame, &(rp_screen_text){.position = {24, 20}}, "%s",
                  is_delivered(world) ? "Delivered"
                                      : "WASD: push a crate over the plate and through the door");
}

RP_DEFINE_GAME(.bot = lean_on_stick, .setup = listen_for_cues, .finished = is_delivered,
               .report = report, .frame = show_hint);
