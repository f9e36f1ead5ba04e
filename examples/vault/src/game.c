// The bank's specs, and a bot that plays as its author expects customers to.
#include "vault.h"

#include <stdio.h>

RP_DEFINE_INPUT(Panel, .name = "panel");
RP_DEFINE_COMPONENT(Box, .name = "box");
RP_DEFINE_EVENT(Filled, .name = "filled");
RP_DEFINE_EVENT(Pledged, .name = "pledged");
RP_DEFINE_EVENT(Emptied, .name = "emptied");
RP_DEFINE_ACTOR(Strongbox, .name = "strongbox", .components = RP_LIST(Box));

RP_INVARIANT(loans_are_covered) {
    RP_FOR_EACH (world, actor, RP_READ(Box, box)) {
        if (box->state.loan > box->state.gold)
            return rp_refute(witness, actor, "it holds %d gold against a loan of %d",
                             (int)box->state.gold, (int)box->state.loan);
    }
    return true;
}

static int32_t total_loans(rp_world *world) {
    int32_t total = 0;
    RP_FOR_EACH (world, actor, RP_READ(Box, box)) {
        total += box->state.loan;
    }
    return total;
}

RP_FIRST_TICK(first_loan) {
    return total_loans(world) > 0;
}

RP_METRIC(gold_lent) {
    witness->value = total_loans(world);
    return true;
}

// It borrows on one box and moves gold out of the other, and so never meets the bug.
static void play(rp_world *world, uint32_t player) {
    const rp_tick *tick = rp_world_tick(world);
    rp_actor savings = rp_find(world, "savings"), till = rp_find(world, "till");
    int32_t gold = (int32_t)rp_random_range(tick, player, 0, 1, 100);
    switch ((tick->number + player) % 6) {
    case 0:
        rp_issue(world, player, Deposit, (Deposit){till, gold});
        break;
    case 2:
        rp_issue(world, player, Move, (Move){till, savings});
        break;
    case 3:
        rp_issue(world, player, Borrow, (Borrow){savings, gold});
        break;
    case 4:
        rp_issue(world, player, Withdraw, (Withdraw){savings, gold});
        break;
    default:
        rp_give_input(world, player, Panel, (Panel){gold > 90});
    }
}

static void report(rp_world *world) {
    printf("The bank has lent %d gold.\n", (int)total_loans(world));
}

RP_DEFINE_GAME(.players = PLAYERS, .bot = play, .report = report, .frame = serve,
               .integer_only = true);
