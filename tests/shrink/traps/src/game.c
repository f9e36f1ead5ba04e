// A game with one planted failure for each case of `plan.trap`.
#include <reprise/reprise.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

RP_ENUM(Trap, RP_CASE(NONE, "none"), RP_CASE(LINK, "link"), RP_CASE(HOLD, "hold"),
        RP_CASE(ORDER, "order"), RP_CASE(CRASH, "crash"), RP_CASE(HANG, "hang"),
        RP_CASE(EXIT, "exit"), RP_CASE(SWITCH, "switch"), RP_CASE(SETUP, "setup"),
        RP_CASE(BOT, "bot"), RP_CASE(MEDDLE, "meddle"), RP_CASE(RIVAL, "rival"),
        RP_CASE(TWEAK, "tweak"));
RP_ENUM(Colour, RP_CASE(RED, "red"), RP_CASE(GREEN, "green"), RP_CASE(BLUE, "blue"));

RP_RESOURCE(Plan, RP_FIELD(Trap, trap),
            RP_STATE(RP_FIELD(int32_t, held), RP_FIELD(uint64_t, armed_at), RP_FIELD(bool, off),
                     RP_FIELD(bool, sprung)));
RP_COMPONENT(Thing, RP_FIELD(int32_t, kind));
RP_INPUT(Pad, RP_FIELD(bool, right), RP_FIELD(float, tilt, .range = {-1, 1}));
RP_COMMAND(Make, RP_FIELD(int32_t, kind, .range = {0, 9}));
RP_COMMAND(Link, RP_FIELD(rp_actor, first), RP_FIELD(rp_actor, second));
RP_COMMAND(Order, RP_BOUNDED(int32_t, sizes, 6), RP_FIELD(double, speed), RP_FIELD(Colour, colour),
           RP_FIELD(rp_string, label), RP_OPTIONAL(uint8_t, tip),
           RP_FIELD(int16_t, floor, .range = {10, 99}));
RP_COMMAND(Arm);
RP_COMMAND(Fire);

static bool is(rp_world *world, Trap trap) {
    return rp_read_resource(world, Plan)->trap == trap;
}

// Some kinds come in pairs, so that the spawns of one tick are hard to tell apart.
static rp_status make(const Make *request, rp_world *world, uint32_t player) {
    for (int i = 0; i <= (request->kind % 2 == 0); i++)
        rp_put(world, rp_spawn(world, Gadget), Thing, (Thing){request->kind});
    return RP_OK;
}

static rp_status link_things(const Link *request, rp_world *world, uint32_t player) {
    if (is(world, LINK) && rp_require(world, request->first, Thing)->kind == 9 &&
        rp_require(world, request->second, Thing)->kind == 1)
        rp_fault(world, "%s is one of %d actors", rp_id(world, request->first),
                 (int)rp_world_get_stats(world).actors);
    return RP_OK;
}

static rp_status order(const Order *request, rp_world *world, uint32_t player) {
    for (uint32_t i = 0; is(world, ORDER) && i < request->sizes.count; i++)
        if (request->sizes.items[i] >= 37 && request->speed < -2.5 && request->colour != RED &&
            *rp_string_text(world, request->label) == 'a' && player == 1)
            rp_fault(world, "a bad order");
    return RP_OK;
}

static rp_status arm(const Arm *request, rp_world *world, uint32_t player) {
    Plan *plan = rp_get_resource(world, Plan);
    plan->state.armed_at =
        plan->state.armed_at ? plan->state.armed_at : rp_world_tick(world)->number;
    plan->state.off = !plan->state.off;
    return RP_OK;
}

static rp_status fire(const Fire *request, rp_world *world, uint32_t player) {
    Plan *plan = rp_get_resource(world, Plan);
    uint64_t tick = rp_world_tick(world)->number;
    bool ripe = plan->state.armed_at && tick >= plan->state.armed_at + 20;
    puts("fire");
    if (ripe && is(world, CRASH))
        raise(SIGSEGV);
    if (ripe && is(world, EXIT))
        _Exit(3);
    for (volatile bool spins = ripe && is(world, HANG); spins;)
        continue;
    // These other failures are shorter, and a careless search would settle for one.
    if (is(world, RIVAL) && tick >= 40 && plan->state.armed_at == 1)
        abort();
    if (is(world, RIVAL) && tick >= 40)
        rp_fault(world, plan->state.armed_at ? "armed late" : "never armed");
    return RP_OK;
}

RP_DEFINE_RESOURCE(Plan, .name = "plan");
RP_DEFINE_COMPONENT(Thing, .name = "thing");
RP_DEFINE_ACTOR(Gadget, .name = "gadget", .components = RP_LIST(Thing));
RP_DEFINE_INPUT(Pad, .name = "pad");
RP_DEFINE_COMMAND(Make, .name = "make", .run = make);
RP_DEFINE_COMMAND(Link, .name = "link", .run = link_things,
                  .required = {RP_REQUIRE(Link, first, Thing, "no_thing"),
                               RP_REQUIRE(Link, second, Thing, "no_thing")});
RP_DEFINE_COMMAND(Order, .name = "order", .run = order);
RP_DEFINE_COMMAND(Arm, .name = "arm", .run = arm);
RP_DEFINE_COMMAND(Fire, .name = "fire", .run = fire);

RP_TICK_SYSTEM(hold, RP_WRITE(Plan)) {
    Plan *plan = rp_job_get_resource(job, Plan);
    plan->state.held = rp_job_input(job, 0, Pad)->right ? plan->state.held + 1 : 0;
}

RP_INVARIANT(is_not_held_long) {
    return !is(world, HOLD) || rp_read_resource(world, Plan)->state.held < 30;
}

RP_INVARIANT(is_not_sprung) {
    return !rp_read_resource(world, Plan)->state.sprung;
}

// It breaks only after an even number of `arm`, so one can go only with another.
RP_INVARIANT(is_not_crowded) {
    const Plan *plan = rp_read_resource(world, Plan);
    return !is(world, SWITCH) || plan->state.off || !plan->state.armed_at ||
           rp_world_get_stats(world).actors < 5;
}

RP_INVARIANT(is_not_overtuned) {
    rp_actor first = rp_find_next(world, RP_NULL_ACTOR);
    return !is(world, TWEAK) || !rp_alive(world, first) || rp_read(world, first, Thing)->kind < 50;
}

static rp_status setup(rp_world *world) {
    return is(world, SETUP) ? rp_world_fail(world, RP_USER_ERROR, "no room") : RP_OK;
}

static void play(rp_world *world, uint32_t player) {
    uint64_t tick = rp_world_tick(world)->number;
    if (is(world, BOT) && tick == 3)
        abort();
    if (is(world, MEDDLE) && tick == 3)
        rp_get_resource(world, Plan)->state.sprung = true;
    for (int i = 0; is(world, SWITCH) && player == 0 && i < 4; i++) {
        rp_issue(world, 0, Arm, (Arm){0});
        if (i < 3)
            rp_issue(world, 0, Make, (Make){0});
    }
    if (is(world, TWEAK) && player == 0 && tick < 2)
        rp_issue(world, 0, Make, (Make){1});
    if (is(world, TWEAK) && player == 0 && tick >= 2)
        rp_issue_tweak(world, rp_find_next(world, RP_NULL_ACTOR), "thing", "kind", RP_TYPE(int32_t),
                       &(int32_t){(int32_t)tick * 12}, sizeof(int32_t));
    // The link needs the last two spawns of a tick, whose numbers fall without the first.
    if (is(world, LINK) && player == 0 && tick == 0) {
        rp_issue(world, 0, Make, (Make){4});
        rp_issue(world, 0, Make, (Make){9});
        rp_issue(world, 0, Make, (Make){1});
    }
    if (is(world, LINK) && player == 0 && tick == 5)
        rp_issue(world, 0, Link, (Link){rp_find(world, "e_cs1c2"), rp_find(world, "e_cs1c3")});
}

RP_DEFINE_GAME(.update = RP_LIST(hold), .players = 2, .setup = setup, .bot = play);
