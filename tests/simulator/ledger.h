// An allocator that checks each release and can fail on purpose.
#ifndef SIMULATOR_LEDGER_H
#define SIMULATOR_LEDGER_H

#include <reprise/base.h>

typedef struct ledger {
    uint64_t outstanding; // Allocations that have not been released.
    uint64_t countdown;   // The allocation that takes this to zero fails. Zero means none.
    bool persistent;      // After one failure, all fail until it is disarmed.
    bool failed;
} ledger;

rp_allocator ledger_allocator(ledger *book);

// Makes the `nth` allocation from now fail, counting from 1.
void ledger_arm(ledger *book, uint64_t nth, bool persistent);

// Stops failing, and tells whether an allocation failed since ledger_arm.
bool ledger_disarm(ledger *book);

#endif
