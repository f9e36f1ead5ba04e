// What a guest says to a host, while another guest plays by the rules. The first byte is how far
// the guest has come: 0 a stranger, 1 welcomed, 2 a spectator, 3 a player.
#include "moves.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    static rig stage;
    if (!size_bytes)
        return 0;
    member *host = rig_add_member(
        &stage, 0, (rp_session_options){.max_players = 3, .max_spectators = 1}, MEMBER_CAP_BYTES);
    member *honest = rig_add_member(&stage, 1, (rp_session_options){0}, MEMBER_CAP_BYTES);
    rig_run(&stage, 2);
    int progress = *bytes % 4;
    if (!progress)
        rig_add_puppet(&stage, 2);
    else
        (progress == 1 ? rig_introduce : rig_seat)(&stage, 2, progress == 2);
    make_moves(&stage, 2, bytes + 1, size_bytes - 1);
    insist(!host->heap.refused && !honest->heap.refused, "memory is bounded");
    insist(!host->status, host->texts[RP_SESSION_ENDED]);
    insist(!honest->status, honest->texts[RP_SESSION_ENDED]);
    insist(rig_release(&stage), "nothing leaks");
    return 0;
}
