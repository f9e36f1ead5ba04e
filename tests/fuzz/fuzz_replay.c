// The reader of replays, past the checksums. The seeds' keyframes are not compressed.
#include "trial.h"

#include "content/replay/replay.h"

// A keyframe may allow billions of fixed steps in a tick, which is slow and not wrong.
enum { MOST_TICKS = 12, LONGEST_SECONDS = 1 };

static void play(rp_replay *replay, rp_world *world) {
    const rp_replay_info *info = rp_replay_get_info(replay);
    for (int played = 0; played < MOST_TICKS; played++) {
        uint64_t next = rp_world_tick(world)->number + 1;
        if (next <= info->first_tick || next > info->last_tick + info->has_unfinished_tick ||
            rp_replay_tick_at(replay, next)->duration > LONGEST_SECONDS * RP_TIME_PER_SECOND)
            return;
        if (next > info->last_tick)
            rp_replay_step_unfinished(replay, world);
        else
            rp_replay_step(replay, world);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    trial run;
    trial_begin(&run);
    rp_replay_options options = {.allocator = meter_allocator(&run.heap)};
    rp_replay *replay =
        rp_replay_open_unchecked(rp_world_game(run.world), bytes, size_bytes, &options, NULL);
    rp_status status = replay ? RP_OK : RP_BAD_INPUT;
    if (replay) {
        const rp_replay_info *info = rp_replay_get_info(replay);
        rp_replay_seek(replay, run.world, info->keyframes[info->keyframe_count - 1]);
        rp_replay_seek(replay, run.world, info->first_tick);
        play(replay, run.world);
    }
    rp_replay_close(replay);
    trial_end(&run, status);
    return 0;
}
