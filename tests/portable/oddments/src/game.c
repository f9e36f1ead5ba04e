// A game of what the examples lack, and of what targets lay out or compute differently: pointers
// among fields, padding, doubles, 64-bit integers, NaNs, lists, strings, timers and queued sets.
// A statement draws or changes at most once, because C leaves the order of arguments open.
#include <reprise/reprise.h>

#include <stdio.h>

enum { GADGETS = 200, BAG_SIZE = 5 };
enum { STREAM_MASS, STREAM_DELAY, STREAM_FATE, STREAM_INPUT };

RP_ENUM(Mood, RP_CASE(MOOD_CALM, "calm"), RP_CASE(MOOD_CROSS, "cross"));
RP_STRUCT(Item, RP_FIELD(int8_t, grade), RP_FIELD(double, worth), RP_FIELD(rp_string, title));
RP_COMPONENT(Odd, RP_FIELD(uint8_t, flag), RP_NATIVE(double *, cache), RP_FIELD(int16_t, small),
             RP_FIELD(double, mass), RP_FIELD(bool, lit), RP_NATIVE(long, handle),
             RP_FIELD(int64_t, large), RP_FIELD(rp_string, label, .text = "plain"),
             RP_BOUNDED(Item, bag, BAG_SIZE), RP_OPTIONAL(rp_actor, friend), RP_FIELD(Mood, mood),
             RP_STATE(RP_FIELD(rp_fixed, phase), RP_ARRAY(uint16_t, rings, 3)));
// The hash takes one path for a flat type, and another for one with a native field.
RP_COMPONENT(Spark, RP_FIELD(uint8_t, age), RP_FIELD(float, heat), RP_FIELD(float, tiny),
             RP_FIELD(float, undefined), RP_FIELD(uint16_t, tail));
RP_COMPONENT(Wick, RP_FIELD(uint8_t, age), RP_NATIVE(void *, flame), RP_FIELD(float, length));
RP_MARKER(Marked);
RP_RESOURCE(Tally, RP_FIELD(rp_string, title), RP_FIELD(double, sum), RP_FIELD(uint64_t, rings));
RP_MESSAGE(Ring, RP_FIELD(uint8_t, pitch), RP_FIELD(double, volume), RP_FIELD(rp_string, word));
RP_INPUT(Dial, RP_FIELD(int8_t, notch), RP_FIELD(double, turn));
RP_COMMAND(Rename, RP_FIELD(rp_actor, target), RP_FIELD(rp_string, label));

static void set_timer(rp_world *world, rp_actor actor, const Odd *odd) {
    const rp_tick *tick = rp_world_tick(world);
    int64_t delay = rp_random_range(tick, (uint64_t)odd->large, STREAM_DELAY, 1, 40);
    rp_delivery delivery = {.to = actor, .after_ticks = (uint32_t)delay, .key = UINT64_MAX - 1};
    rp_post(world, delivery, Ring, (Ring){(uint8_t)delay, odd->mass / 3, odd->label});
}

static void odd_start(Odd *self, rp_world *world, rp_actor actor) {
    set_timer(world, actor, self);
}

static void odd_resume(Odd *self, rp_world *world, rp_actor actor) {
    if (!self->cache)
        self->cache = rp_allocate(rp_world_allocator(world), sizeof *self->cache);
    self->handle = (long)(uintptr_t)self->cache;
}

static void odd_deinit(Odd *self, const rp_allocator *allocator) {
    rp_release(allocator, self->cache, sizeof *self->cache);
}

static void odd_message(Odd *self, rp_world *world, rp_actor actor, const rp_message *message) {
    const Ring *ring = rp_message_as(message, Ring);
    if (!ring)
        return;
    // What was in the bag stays behind its count, where nothing may see it.
    if (self->bag.count == BAG_SIZE)
        self->bag.count = 1;
    self->bag.items[self->bag.count++] = (Item){(int8_t)-ring->pitch, ring->volume, ring->word};
    self->state.rings[ring->pitch % 3]++;
    char text[40];
    snprintf(text, sizeof text, "ring %u", (unsigned)++rp_get_resource(world, Tally)->rings);
    self->label = rp_string_intern(world, text);
    set_timer(world, actor, self);
}

static void odd_update(Odd *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    const Dial *dial = rp_input(world, 0, Dial);
    self->mass = self->mass * 0.993 + dial->turn / 7;
    self->small = (int16_t)(self->small / 2 + dial->notch);
    self->state.phase = rp_fixed_sin(rp_fixed_from_double(self->mass));
    float angle = (float)self->mass * 50;
    rp_set_rotation_euler(world, actor, (rp_vec3){angle, 2 * angle, 5});
    rp_get_resource(world, Tally)->sum += self->mass * rp_global_position(world, actor).x;
}

RP_DEFINE_COMPONENT(Odd, .name = "odd", .start = odd_start, .resume = odd_resume,
                    .deinit = odd_deinit, .on_message = odd_message, .update = odd_update);
RP_DEFINE_COMPONENT(Spark, .name = "spark", .defaults = {.heat = 1, .tiny = 1e-30f});
RP_DEFINE_COMPONENT(Wick, .name = "wick", .defaults = {.length = 9});
RP_DEFINE_COMPONENT(Marked, .name = "marked");
RP_DEFINE_RESOURCE(Tally, .name = "tally");
RP_DEFINE_MESSAGE(Ring, .name = "ring");
RP_DEFINE_INPUT(Dial, .name = "dial");
RP_DEFINE_ACTOR(Gadget, .name = "gadget", .components = RP_LIST(Odd, Spark, Wick));

// `tiny` sinks through the subnormal numbers. The NaN's sign depends on the processor, and it is
// gone by the halfway tick, since a save keeps that sign.
RP_SYSTEM(burn, RP_WRITE(Spark, spark), RP_WRITE(Wick, wick), RP_READ(Odd, odd)) {
    spark->age++;
    spark->heat = spark->heat * 0.97f + rp_sin((float)odd->mass) * job->dt;
    spark->tiny *= 0.6f;
    float zero = spark->heat * 0;
    spark->undefined = job->tick->number < 10 ? zero / zero : 0;
    wick->length -= spark->heat * job->dt;
    wick->age = spark->age;
}

RP_SYSTEM(meddle, RP_READ(Odd, odd)) {
    switch (rp_random_range(job->tick, (uint64_t)odd->large, STREAM_FATE, 0, 99)) {
    case 0:
        if (odd->large)
            rp_queue_despawn(job, actor);
        break;
    case 1: {
        rp_actor child = rp_queue_spawn(job, Gadget);
        rp_queue_set_field(job, child, Odd, large, (int64_t)(rp_random(job->tick, 1, 0) >> 1));
        rp_queue_set_field(job, child, rp_transform, position, (rp_vec3){1, 0.5f, 0});
        rp_queue_set_field(job, actor, Odd, friend.value, child);
        rp_queue_set_parent(job, child, actor);
        break;
    }
    case 2:
        rp_queue_set_field(job, actor, Odd, mass, odd->mass + 0.3);
        rp_queue_set_field(job, actor, Odd, label, "meddled");
        rp_queue_set_field(job, actor, Odd, mood, MOOD_CROSS);
        rp_queue_set_element(job, actor, Odd, state.rings, 2, 60000);
        break;
    case 3:
        if (rp_job_has(job, actor, Marked))
            rp_queue_remove(job, actor, Marked);
        else
            rp_queue_add(job, actor, Marked);
        break;
    default:
        break;
    }
}

static rp_status rename_gadget(const Rename *self, rp_world *world, uint32_t player) {
    rp_require(world, self->target, Odd)->label = self->label;
    return rp_world_tick(world)->number % 3 ? RP_OK : rp_reject(world, "not_now");
}

RP_DEFINE_COMMAND(Rename, .name = "rename", .run = rename_gadget);

static void play(rp_world *world, uint32_t player) {
    const rp_tick *tick = rp_world_tick(world);
    int64_t notch = rp_random_range(tick, player, STREAM_INPUT, -100, 100);
    rp_give_input(world, player, Dial, (Dial){(int8_t)notch, (double)notch / 30});
    rp_string label = rp_string_intern(world, notch < 0 ? "left" : "right");
    rp_issue(world, player, Rename, (Rename){rp_find(world, "first"), label});
}

static rp_status make_gadgets(rp_world *world) {
    for (uint32_t i = 0; i < GADGETS; i++) {
        rp_actor gadget;
        rp_status status = rp_try_spawn(world, Gadget, &gadget);
        if (status != RP_OK)
            return status;
        Odd *odd = rp_require(world, gadget, Odd);
        odd->mass = rp_random_float(rp_world_tick(world), i, STREAM_MASS);
        odd->large = INT64_MIN + i;
    }
    return RP_OK;
}

RP_DEFINE_GAME(.update = RP_LIST(burn, meddle), .setup = make_gadgets, .bot = play);
