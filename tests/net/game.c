#include "net/game.h"

#include <inttypes.h>

RP_DEFINE_INPUT(Pad, .name = "pad");
RP_DEFINE_RESOURCE(Board, .name = "board");

RP_CUE(Bang, RP_FIELD(int32_t, place));
RP_DEFINE_CUE(Bang, .name = "bang");
RP_MESSAGE(Alarm, RP_FIELD(uint32_t, player));
RP_DEFINE_MESSAGE(Alarm, .name = "alarm");

RP_SWARM(Spark, RP_FIELD(int32_t, heat));

static void cool(Spark *self, rp_job *job, uint32_t index) {
    if (--self->heat <= 0)
        rp_queue_retire_row(job, Spark, index);
}

RP_DEFINE_SWARM(Spark, .name = "spark", .capacity = 256, .update = cool);

RP_DEFINE_COMPONENT(Drone, .name = "drone");
RP_DEFINE_ACTOR(Flyer, .name = "flyer", .components = RP_LIST(Drone));

RP_SYSTEM(fly, RP_WRITE(Drone, drone)) {
    drone->place += rp_job_input(job, drone->owner, Pad)->move;
    if (job->tick->number + (uint64_t)drone->pokes * 10 < drone->born + DRONE_TICKS)
        return;
    rp_queue_emit(job, rp_actor_key(actor), Bang, (Bang){drone->place});
    rp_queue_despawn(job, actor);
}

RP_COMPONENT(Egg, RP_FIELD(int32_t, heirs), RP_FIELD(bool, hard));

static void lay(rp_world *world, Egg egg) {
    rp_actor laid = rp_spawn_empty(world);
    rp_put(world, laid, Egg, egg);
    rp_get_resource(world, Board)->newest_egg = laid;
}

static void hatch(Egg *self, rp_world *world, rp_actor actor) {
    (void)actor;
    if (self->heirs)
        lay(world, (Egg){self->heirs - 1, self->hard});
}

RP_DEFINE_COMPONENT(Egg, .name = "egg", .start = hatch);

static void fire(rp_world *world, rp_actor referee, uint32_t player, uint64_t tick) {
    int32_t place = rp_read_resource(world, Board)->places[player];
    rp_actor drone = rp_spawn(world, Flyer);
    rp_put(world, drone, Drone, (Drone){tick * PLAYERS + player, tick, player, 0, 0});
    if (place % 2)
        rp_set_scene(world, drone, "level");
    rp_post(world, ((rp_delivery){.to = referee, .after_ticks = 3 + player}), Alarm,
            (Alarm){player});
    rp_emit(world, player % 2, Bang, (Bang){place});
    rp_world_log(world, RP_LOG_INFO, "tick %" PRIu64 ": player %u fires at %d", tick,
                 (unsigned)player, (int)place);
}

static void referee(Referee *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    const uint64_t *glitch_tick = rp_world_user_data(world);
    Board *board = rp_get_resource(world, Board);
    Pad any = {0};
    self->alarms += glitch_tick && *glitch_tick == tick->number;
    for (uint32_t player = 0; player < PLAYERS; player++) {
        const Pad *pad = rp_input(world, player, Pad);
        board->places[player] += pad->move;
        any.warp |= pad->warp;
        any.trip |= pad->trip;
        any.resign |= pad->resign;
        any.lay |= pad->lay;
        any.shield |= pad->shield;
        if (pad->fire)
            fire(world, actor, player, tick->number);
    }
    if (any.warp) {
        rp_scene_close(world, "level");
        rp_scene_open(world, ++board->level % 2 ? "cave" : "field", "level");
    }
    if (any.lay)
        lay(world, (Egg){8, any.shield});
    board->finished |= any.resign && !any.shield;
    if (any.trip && !any.shield)
        rp_fault(world, "someone has tripped");
}

static void hear(Referee *self, rp_world *world, rp_actor actor, const rp_message *message) {
    const Alarm *alarm = rp_message_as(message, Alarm);
    (void)actor;
    self->alarms++;
    rp_spawn_row(world, Spark, NULL, (Spark){5 + (int32_t)alarm->player});
}

RP_DEFINE_COMPONENT(Referee, .name = "referee", .update = referee, .on_message = hear);
RP_DEFINE_ACTOR(Official, .name = "official", .components = RP_LIST(Referee));

static rp_status say(const Say *self, rp_world *world, uint32_t player) {
    Board *board = rp_get_resource(world, Board);
    board->digits = board->digits * 10 + self->digit;
    board->said = self->text;
    rp_emit(world, 100 + player, Bang, (Bang){0});
    return self->digit ? RP_OK : rp_reject(world, "silent");
}

static rp_status poke(const Poke *self, rp_world *world, uint32_t player) {
    Drone *drone = rp_get(world, self->target, Drone);
    (void)player;
    if (drone && drone->mark == self->mark)
        drone->pokes++;
    else
        rp_get_resource(world, Board)->strays++;
    return RP_OK;
}

static rp_status join(const Joined *self, rp_world *world, uint32_t player) {
    rp_get_resource(world, Board)->present[player]++;
    (void)self;
    return RP_OK;
}

static rp_status leave(const Left *self, rp_world *world, uint32_t player) {
    rp_get_resource(world, Board)->present[player]--;
    (void)self;
    return RP_OK;
}

RP_DEFINE_COMMAND(Joined, .name = "player_joined", .run = join);
RP_DEFINE_COMMAND(Left, .name = "player_left", .run = leave);
RP_DEFINE_COMMAND(Say, .name = "say", .run = say);
RP_DEFINE_COMMAND(Poke, .name = "poke", .run = poke);

static bool is_finished(rp_world *world) {
    return rp_read_resource(world, Board)->finished;
}

RP_DEFINE_GAME(.update = RP_LIST(fly), .finished = is_finished);

rp_game *game_create(void) {
    return rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
}

static rp_status define(rp_world *world, const char *name, const rp_actor_type *type,
                        size_t count) {
    rp_world *document = rp_document_create(world);
    rp_actor actors[3];
    rp_status status =
        document ? rp_actor_spawn_many(document, type, count, actors) : (rp_status)RP_OUT_OF_MEMORY;
    if (!status)
        status = rp_document_set_id(document, actors[0], name);
    if (!status)
        status = rp_define(world, name, document);
    rp_world_destroy(document);
    return status;
}

rp_status game_set_up(rp_world *world) {
    rp_status status = define(world, "referee", RP_ACTOR_TYPE_OF(Official), 1);
    if (!status)
        status = define(world, "field", NULL, 2);
    if (!status)
        status = define(world, "cave", NULL, 3);
    if (!status)
        status = rp_scene_open(world, "referee", RP_MAIN_SCENE);
    return status ? status : rp_scene_open(world, "field", "level");
}

rp_actor newest_drone(rp_world *world) {
    rp_actor newest = RP_NULL_ACTOR;
    uint64_t born = 0;
    RP_FOR_EACH (world, actor, RP_READ(Drone, drone)) {
        if (drone->born >= born) {
            born = drone->born;
            newest = actor;
        }
    }
    return newest;
}
