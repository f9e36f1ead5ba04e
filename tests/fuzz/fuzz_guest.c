// What a host says to a guest. If the first byte is odd, it has already sent a sound world.
#include "moves.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    static rig stage;
    static rp_buffer save;
    if (!size_bytes)
        return 0;
    if (!save.size)
        save_harbour(&save);
    member *guest = rig_add_member(&stage, 1, (rp_session_options){0}, MEMBER_CAP_BYTES);
    rig_welcome(&stage, *bytes % 2 ? &save : NULL);
    rp_issue(guest->world, 1, Pay, (Pay){rp_find(guest->world, "ship"), 1});
    make_moves(&stage, 0, bytes + 1, size_bytes - 1);
    insist(guest->status != RP_OUT_OF_MEMORY || guest->heap.refused, "a wrong message is named");
    for (int kind = 0; kind < EVENT_KINDS; kind++)
        insist(!strchr(guest->texts[kind], '\033'), "no text commands a terminal");
    insist(rig_release(&stage), "nothing leaks");
    return 0;
}
