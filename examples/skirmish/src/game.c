// Two armies meet. This file gives the order of a tick; the others register themselves.
#include "chronicle.h"

RP_DECLARE_SYSTEM(choose_targets);
RP_DECLARE_SYSTEM(aim);
RP_DECLARE_SYSTEM(advance);
RP_DECLARE_SYSTEM(recover);
RP_DECLARE_SYSTEM(attack);
RP_DECLARE_SYSTEM(lose_heart);
RP_DECLARE_SYSTEM(bury);
RP_DECLARE_SYSTEM(run_away);
RP_DECLARE_SYSTEM(take_census);

// The update systems write only their own soldier, so each is split over the threads. Their hits
// arrive before the late systems, which write the chronicle and so run on one.
RP_DEFINE_GAME(.tick_rate = TICKS_PER_SECOND,
               .update = RP_LIST(choose_targets, aim, advance, run_away, recover, attack),
               .late_update = RP_LIST(lose_heart, bury, rp_sync, take_census),
               .finished = battle_is_over, .report = print_account, .frame = draw_map);
