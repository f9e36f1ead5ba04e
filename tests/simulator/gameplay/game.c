// The game's callbacks. model_tick.c calls the same logic at the moments when these should run.
#include "deed.h"

#include "simulator/report.h"

int umpire_count;

static performer on_world(rp_world *world) {
    return (performer){deed_on_world, world};
}

static performer on_job(rp_job *job) {
    return (performer){deed_on_job, job};
}

static void add_to_score(rp_world *world, uint64_t number) {
    Score *score = rp_get_resource(world, Score);
    if (score)
        score->digest = mix(score->digest, number);
}

static uint64_t digest_of(const rp_message *message) {
    const Note *note = rp_message_as(message, Note);
    if (note)
        return digest_of_message(false, note->number, note->about, message->published,
                                 message->key);
    return digest_of_message(true, rp_message_as(message, Whisper)->number, RP_NULL_ACTOR,
                             message->published, message->key);
}

static void mind_update(Mind *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    uint32_t tilt = rp_input(world, actor.index % PLAYER_COUNT, Stick)->tilt;
    think(on_world(world), self, actor, tilt + tick->number);
}

// The score records the order of deliveries across actors.
static void mind_on_message(Mind *self, rp_world *world, rp_actor actor,
                            const rp_message *message) {
    add_to_score(world, digest_of(message) + rp_actor_key(actor));
    hear(on_world(world), self, actor, digest_of(message));
}

static void spark_update(Spark *self, rp_job *job, rp_actor actor, rp_transform *transform) {
    flicker(on_job(job), self, actor, &transform->position);
}

static void mote_update(Mote *self, rp_job *job, uint32_t index) {
    drift(on_job(job), self, index);
}

static rp_status order_run(const Order *order, rp_world *world, uint32_t player) {
    add_to_score(world, rp_input(world, player, Stick)->tilt);
    rp_actor contact = rp_read(world, order->unit, Mind)->contact;
    add_to_score(world, act(on_world(world), order->plan, order->unit, contact));
    add_to_score(world, act(on_world(world), ~order->plan, order->unit, contact));
    if (order->ending == FAULTS)
        rp_fault(world, "the order was to fault");
    return order->ending == REJECTS ? rp_reject(world, "second_thoughts") : RP_OK;
}

static rp_status umpire_init(Umpire *self, rp_world *world) {
    REQUIRE(!self->world, "a subsystem is not zero before its init");
    self->world = world;
    umpire_count++;
    return RP_OK;
}

static void umpire_start(Umpire *self, rp_world *world) {
    (void)self;
    add_to_score(world, 1);
}

static void umpire_update(Umpire *self, rp_world *world, const rp_tick *tick) {
    (void)self;
    add_to_score(world, act(on_world(world), mix(0, tick->number), RP_NULL_ACTOR, RP_NULL_ACTOR));
}

static void umpire_on_message(Umpire *self, rp_world *world, const rp_message *message) {
    (void)self;
    add_to_score(world, digest_of(message));
}

static void umpire_release(Umpire *self, rp_world *world) {
    REQUIRE(self->world == world, "a subsystem was released twice, or by another world");
    self->world = NULL;
    umpire_count--;
}

RP_DEFINE_COMPONENT(Mind, .name = "mind", .defaults = {.digest = FIRST_DIGEST},
                    .subscribes = RP_LIST(Note), .update = mind_update,
                    .on_message = mind_on_message);
RP_DEFINE_COMPONENT(Spark, .name = "spark", .parallel_update = spark_update);
RP_DEFINE_SWARM(Mote, .name = "mote", .capacity = ROW_COUNT, .update = mote_update,
                .position = "position", .radius = MOTE_RADIUS);
RP_DEFINE_RESOURCE(Score, .name = "score");
RP_DEFINE_INPUT(Stick, .name = "stick", .defaults = {.tilt = DEFAULT_TILT});
RP_DEFINE_MESSAGE(Note, .name = "note");
RP_DEFINE_MESSAGE(Whisper, .name = "whisper");
RP_DEFINE_CUE(Flash, .name = "flash");
RP_DEFINE_EVENT(Echo, .name = "echo");
RP_DEFINE_COMMAND(Order, .name = "order", .run = order_run,
                  .required = {RP_REQUIRE(Order, unit, Mind, "no_unit")});
RP_DEFINE_SUBSYSTEM(Umpire, .name = "umpire", .lazy = true, .subscribes = RP_LIST(Note),
                    .init = umpire_init, .start = umpire_start, .update = umpire_update,
                    .on_message = umpire_on_message, .release = umpire_release);
RP_DEFINE_ACTOR(Unit, .name = "unit", .components = RP_LIST(Mind, Spark, rp_spatial),
                .defaults = {RP_DEFAULT(rp_spatial, radius, 0)});

// Splits over threads.
RP_SYSTEM(patrol, RP_WRITE(Mind, mind), RP_READ(rp_transform, transform), RP_READ_SPATIAL) {
    uint64_t seen = is_on_the_lookout(mind) ? look_from_job(job, transform->position) : 0;
    think(on_job(job), mind, actor, seen + rp_actor_key(rp_job_pawn_of(job, actor)));
}

// Overlaps with `patrol`, and runs during a pause too.
RP_TICK_SYSTEM(watch, RP_WRITE(Score), RP_ALWAYS) {
    Score *score = rp_job_get_resource(job, Score);
    for (uint32_t player = 0; player < PLAYER_COUNT; player++)
        score->digest = mix(score->digest, rp_job_input(job, player, Stick)->tilt);
    score->digest = act(on_job(job), score->digest, RP_NULL_ACTOR, RP_NULL_ACTOR);
}

RP_DEFINE_GAME(.update = RP_LIST(patrol, watch));

rp_game *create_game(rp_allocator allocator, rp_error *error) {
    return rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE, .allocator = allocator},
                          error);
}

rp_world_options world_options(rp_allocator allocator, uint32_t threads) {
    return (rp_world_options){.max_actors = SLOT_COUNT,
                              .fault_policy = RP_FAULT_DISABLES,
                              .allocator = allocator,
                              .threads = threads,
                              .always_split = true};
}

void run_backwards(void *context, uint32_t count, void (*work)(void *data, uint32_t index),
                   void *data) {
    *(uint64_t *)context += count;
    while (count > 0)
        work(data, --count);
}
