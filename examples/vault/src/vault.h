// A bank lends against the gold in its boxes. One of its five commands has a planted bug, which
// takes three of them in order to show.
#ifndef VAULT_H
#define VAULT_H

#include <reprise/reprise.h>

// While any player holds the alarm, no gold leaves the bank.
RP_INPUT(Panel, RP_FIELD(bool, alarm));

RP_COMPONENT(Box, RP_STATE(RP_FIELD(int32_t, gold), RP_FIELD(int32_t, loan)));

RP_COMMAND(Rent);
RP_COMMAND(Deposit, RP_FIELD(rp_actor, box), RP_FIELD(int32_t, gold, .range = {1, 100}));
RP_COMMAND(Withdraw, RP_FIELD(rp_actor, box), RP_FIELD(int32_t, gold, .range = {1, 100}));
RP_COMMAND(Borrow, RP_FIELD(rp_actor, box), RP_FIELD(int32_t, gold, .range = {1, 100}));
RP_COMMAND(Move, RP_FIELD(rp_actor, from), RP_FIELD(rp_actor, to));

RP_EVENT(Filled, RP_FIELD(int32_t, gold));
RP_EVENT(Pledged, RP_FIELD(int32_t, loan));
RP_EVENT(Emptied, RP_FIELD(rp_actor, into));

enum { PLAYERS = 2, MAX_BOXES = 12 };

void serve(rp_frame *frame, rp_world *world);

#endif
