// Plays a game from an archive up to a tick, and writes a line with each tick's number and hash.
// The hashes go to a file because the games print.
#include "host.h"

#include <reprise/command.h>
#include <reprise/snapshot.h>

#include "base/bits.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { STATE = 1, LAST_TICK, THREADS, HASHES, HALFWAY_STATE, ARGUMENT_COUNT };

static void play(rp_world *world, uint64_t last_tick, FILE *hashes, const char *halfway_state) {
    const rp_tick *tick = rp_world_tick(world);
    if (tick->number == 0)
        must(world, rp_world_setup(world));
    for (;;) {
        fprintf(hashes, "%" PRIu64 " %016" PRIx64 "\n", tick->number, rp_world_hash(world));
        if (tick->number >= last_tick)
            return;
        must(world, rp_world_run_bots(world));
        // Here the bots' input and commands are waiting, so that the state holds those too.
        if (halfway_state && tick->number == last_tick / 2)
            write_state(world, halfway_state);
        must(world, rp_world_step(world));
    }
}

int main(int count, char **arguments) {
    FILE *hashes =
        count > HASHES && count <= ARGUMENT_COUNT ? fopen(arguments[HASHES], "wb") : NULL;
    if (!hashes) {
        fputs("usage: run STATE LAST_TICK THREADS HASHES [HALFWAY_STATE]\n", stderr);
        return 2;
    }
    printf("%s vectors\n", rp_has_wide_vectors() ? "wide" : "narrow");
    rp_world *world = open_world((uint32_t)strtoul(arguments[THREADS], NULL, 10));
    read_state(world, arguments[STATE]);
    // Only the starting state is from before the bots' turn.
    if (rp_world_tick(world)->number > 0)
        must(world, rp_world_step(world));
    play(world, strtoull(arguments[LAST_TICK], NULL, 10), hashes, arguments[HALFWAY_STATE]);
    rp_world_destroy(world);
    return fclose(hashes) != 0;
}
