// The recorded commands are read into buffers apart, so the worlds' states do not change.
#include "content/diff/replays.h"

#include "archive/sections.h"
#include "content/diff/diff.h"
#include "content/replay/replay.h"

static bool read_intake(rp_replay *replay, rp_world *world, rp_replay_span span, rp_buffer *intake,
                        rp_error *flaw) {
    if (!span.size)
        return true;
    rp_reader in = {span.bytes, span.bytes + span.size, flaw};
    rp_unpacker unpacker;
    return rp_unpacker_begin(&unpacker, &in, world, &replay->catalogue) &&
           rp_read_commands(&unpacker, true, intake);
}

rp_status rp_diff_next_intakes(rp_replay *const replays[2], rp_world *const worlds[2],
                               const rp_diff_options *options, uint64_t *count) {
    uint64_t tick = worlds[0]->state.tick.number + 1;
    const rp_replay_tick *first = rp_replay_tick_at(replays[0], tick);
    const rp_replay_tick *second = rp_replay_tick_at(replays[1], tick);
    rp_differ differ = {{worlds[0], worlds[1]}, *options, 0, {.subject = RP_SUBJECT_WORLD}};
    rp_buffer intakes[2] = {{0}, {0}};
    rp_error flaw = {.status = RP_OK};
    if (read_intake(replays[0], worlds[0], first->intake, &intakes[0], &flaw) &&
        read_intake(replays[1], worlds[1], second->intake, &intakes[1], &flaw)) {
        rp_differ_numbers(&differ, "(duration)", (uint64_t)first->duration,
                          (uint64_t)second->duration);
        rp_differ_queues(&differ, RP_SUBJECT_INTAKE, &intakes[0], &intakes[1]);
    }
    for (size_t i = 0; i < differ.count && i < options->capacity; i++)
        options->differences[i].tick = tick;
    *count = differ.count;
    rp_buffer_release(rp_memory_of(worlds[0]), &intakes[0]);
    rp_buffer_release(rp_memory_of(worlds[1]), &intakes[1]);
    return flaw.status ? rp_world_fail(worlds[0], flaw.status, "%s", flaw.message) : RP_OK;
}
