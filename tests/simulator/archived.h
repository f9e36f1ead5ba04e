// Takes a world through an archive, for both simulators.
#ifndef SIMULATOR_ARCHIVED_H
#define SIMULATOR_ARCHIVED_H

#include <reprise/world.h>

#include "ledger.h"

// Puts `to`, which may be `from`, into the state of `from`. Each way is sometimes first tried with
// too little memory. Returns whether a load was refused for that.
bool pass_through_archive(rp_world *from, rp_world *to, ledger *book, uint64_t *dice);

#endif
