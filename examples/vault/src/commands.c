// What a customer can ask of the bank.
#include "vault.h"

static bool alarm_is_held(const rp_world *world) {
    for (uint32_t player = 0; player < PLAYERS; player++)
        if (rp_input(world, player, Panel)->alarm)
            return true;
    return false;
}

static rp_status rent(const Rent *request, rp_world *world, uint32_t player) {
    rp_actor box;
    if (rp_world_get_stats(world).actors >= MAX_BOXES)
        return rp_reject(world, "no_room");
    return rp_try_spawn(world, Strongbox, &box);
}

static void fill(rp_world *world, rp_actor actor, int32_t gold) {
    Box *box = rp_get(world, actor, Box);
    box->state.gold += gold;
    rp_note(world, actor, Filled, (Filled){box->state.gold});
}

static rp_status deposit(const Deposit *request, rp_world *world, uint32_t player) {
    fill(world, request->box, request->gold);
    return RP_OK;
}

static rp_status may_pay_out(rp_world *world, const Box *box, int32_t gold) {
    if (alarm_is_held(world))
        return rp_reject(world, "alarm");
    return gold > box->state.gold - box->state.loan ? rp_reject(world, "not_covered") : RP_OK;
}

static rp_status withdraw(const Withdraw *request, rp_world *world, uint32_t player) {
    Box *box = rp_get(world, request->box, Box);
    rp_status status = may_pay_out(world, box, request->gold);
    if (status == RP_OK)
        box->state.gold -= request->gold;
    return status;
}

static rp_status borrow(const Borrow *request, rp_world *world, uint32_t player) {
    Box *box = rp_get(world, request->box, Box);
    rp_status status = may_pay_out(world, box, request->gold);
    if (status != RP_OK)
        return status;
    box->state.loan += request->gold;
    rp_note(world, request->box, Pledged, (Pledged){box->state.loan});
    rp_because(world, request->box, Filled);
    return RP_OK;
}

// The planted bug: the gold stays in the bank, so nobody thought to ask whether it is pledged.
static rp_status move(const Move *request, rp_world *world, uint32_t player) {
    if (rp_actor_equal(request->from, request->to))
        return rp_reject(world, "same_box");
    Box *from = rp_get(world, request->from, Box);
    int32_t gold = from->state.gold;
    from->state.gold = 0;
    rp_note(world, request->from, Emptied, (Emptied){request->to});
    rp_because(world, request->from, Pledged);
    fill(world, request->to, gold);
    rp_because(world, request->from, Emptied);
    return RP_OK;
}

RP_DEFINE_COMMAND(Rent, .name = "rent", .run = rent);
RP_DEFINE_COMMAND(Deposit, .name = "deposit", .run = deposit,
                  .required = {RP_REQUIRE(Deposit, box, Box, "no_box")});
RP_DEFINE_COMMAND(Withdraw, .name = "withdraw", .run = withdraw,
                  .required = {RP_REQUIRE(Withdraw, box, Box, "no_box")});
RP_DEFINE_COMMAND(Borrow, .name = "borrow", .run = borrow,
                  .required = {RP_REQUIRE(Borrow, box, Box, "no_box")});
RP_DEFINE_COMMAND(Move, .name = "move", .run = move,
                  .required = {RP_REQUIRE(Move, from, Box, "no_box"),
                               RP_REQUIRE(Move, to, Box, "no_box")});
