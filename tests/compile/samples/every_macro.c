// Uses every public macro, for the test that the headers cause no warning in a game's code.
#include <reprise/reprise.h>

RP_ENUM(Team, RP_CASE(TEAM_RED, "red"), RP_CASE(TEAM_BLUE, "blue"));
RP_STRUCT(Item, RP_FIELD(int, weight), RP_FIELD(rp_string, title, .text = "stone"));
RP_COMPONENT(Unit, RP_FIELD(float, speed, .unit = "m/s", .range = {0, 720}),
             RP_FIELD(uint8_t, rank), RP_FIELD(bool, brave), RP_FIELD(Team, team),
             RP_FIELD(rp_string, label), RP_FIELD(rp_asset, model), RP_ARRAY(int32_t, slots, 4),
             RP_BOUNDED(Item, bag, 3), RP_OPTIONAL(rp_actor, target), RP_NATIVE(void *, sound),
             RP_STATE(RP_FIELD(float, elapsed)));
RP_COMPONENT(Position, RP_FIELD(rp_vec3, value));
RP_EMBEDDED(Velocity, RP_FIELD(rp_vec3, value));
RP_MARKER(Frozen);
RP_RESOURCE(Round, RP_FIELD(int32_t, score));
RP_DECLARE_SYSTEM(drift);

static rp_status use_actors(rp_world *world) {
    rp_actor actors[2] = {rp_spawn(world, Knight), RP_NULL_ACTOR};
    rp_try_spawn(world, Knight, &actors[1]);
    rp_world_log(world, RP_LOG_INFO, "%s is a %s", rp_id(world, actors[0]),
                 RP_ACTOR_TYPE_OF(Knight)->name);
    rp_get_resource(world, Round)->score = rp_read_resource(world, Round)->score + 1;
    return rp_spawn_many(world, Knight, 2, actors);
}

static void use_components(Unit *self, rp_world *world, rp_actor actor) {
    rp_add(world, actor, Frozen);
    rp_remove(world, actor, Frozen);
    rp_put(world, actor, Position, (Position){.value = {self->speed, 2, 3}});
    rp_put(world, actor, Position, rp_defaults(Position));
    rp_put(world, actor, Unit, *self);
    rp_set_enabled(world, actor, Unit, !rp_enabled(world, actor, Unit));
    Position *position = rp_get(world, actor, Position);
    const rp_transform *transform = rp_read(world, actor, rp_transform);
    if (position && transform && !rp_has(world, actor, Frozen))
        position->value = transform->position;
    rp_require(world, actor, Velocity)->value.x = 1;
    RP_VIEW(Position) view = rp_view(actor, Position);
    rp_view_get(world, view)->value.x = rp_view_read(world, view)->value.y;
}

static void use_fields(Unit *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    rp_set_field(world, actor, Unit, state.elapsed, tick->dt);
    rp_set_field(world, actor, Unit, rank, 3);
    rp_set_field(world, actor, Unit, brave, true);
    rp_set_field(world, actor, Unit, team, TEAM_BLUE);
    rp_set_field(world, actor, Unit, label, "knight");
    rp_set_field(world, actor, Unit, model, "knight.obj");
    rp_set_field(world, actor, Unit, target.value, actor);
    rp_set_field(world, actor, rp_transform, position, (rp_vec3){tick->dt, 2, 3});
    rp_set_element(world, actor, Unit, slots, self->slots[0], 5);
    double elapsed = 0;
    rp_get_field(world, actor, Unit, state.elapsed, &elapsed);
    Item item;
    rp_get_element(world, actor, Unit, bag.items, 1, &item);
    rp_accessor speed = rp_accessor_of(world, Unit, speed);
    rp_accessor_get(world, actor, &speed, RP_TYPE(float), &self->speed, sizeof self->speed);
    RP_FOR_EACH (world, other, RP_WRITE(Position, position), RP_READ_OPTIONAL(Unit, unit),
                 RP_WITHOUT(Frozen)) {
        if (unit)
            break;
        position->value.x++;
    }
}

RP_DEFINE_COMPONENT(Unit, .name = "unit", .defaults = {.speed = 45}, .required = RP_LIST(Position),
                    .can_disable = true, .start = use_components, .update = use_fields);
RP_DEFINE_COMPONENT(Position);
RP_DEFINE_COMPONENT(Velocity);
RP_DEFINE_COMPONENT(Frozen, .name = "frozen");
RP_DEFINE_RESOURCE(Round, .name = "round", .defaults = {.score = 3});
RP_DEFINE_ACTOR(Knight, .name = "knight", .components = RP_LIST(Position, Unit),
                .defaults = {RP_DEFAULT(Unit, team, TEAM_BLUE),
                             RP_DEFAULT(rp_transform, scale, {1, 2, 3}),
                             RP_DEFAULT_TEXT(Unit, label, "knight")});

RP_SYSTEM(drift, RP_WRITE(Position, position), RP_READ(Velocity, velocity), RP_WITHOUT(Frozen)) {
    position->value.x += velocity->value.x * job->dt;
}

RP_SYSTEM(recruit, RP_WRITE_OPTIONAL(Position, position), RP_WRITE(Round, round), RP_WITH(Unit),
          RP_LOOKUP(Velocity), RP_INCLUDE_INACTIVE) {
    if (position && rp_job_has(job, actor, Frozen) && rp_job_read(job, actor, Velocity))
        round->score++;
    rp_actor knight = rp_queue_spawn(job, Knight);
    rp_queue_add(job, knight, Frozen);
    rp_queue_remove(job, knight, Frozen);
    rp_queue_put(job, knight, Position, rp_defaults(Position));
    rp_queue_set_field(job, knight, Unit, target.value, actor);
    rp_queue_set_element(job, knight, Unit, slots, 1, 2);
    rp_queue_set_enabled(job, knight, Unit, false);
}

RP_TICK_SYSTEM(duel, RP_READ(Position), RP_WRITE(Unit), RP_WRITE(Round)) {
    RP_FOR_EACH (job, first, RP_READ(Position, position)) {
        RP_FOR_EACH (job, second, RP_WRITE(Unit, unit)) {
            unit->brave = position->value.x > 0;
            rp_job_get(job, first, Unit)->brave = true;
            rp_job_get_resource(job, Round)->score = rp_job_read_resource(job, Round)->score + 1;
        }
    }
}

RP_TICK_SYSTEM(idle) {}

RP_DEFINE_GAME(.update = RP_LIST(drift, rp_sync, recruit, duel, idle), .setup = use_actors);
