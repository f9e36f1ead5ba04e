// Shrinking one failing seed to a replay.
#include "cli/shrink.h"

#include "cli/commands.h"

int rp_shrink_seed(rp_session *session, const rp_shrink_options *options, rp_shrunk *shrunk) {
    (void)session;
    (void)options;
    *shrunk = (rp_shrunk){0};
    return RP_EXIT_SUCCESS;
}

void rp_shrunk_release(rp_shrunk *shrunk) {
    *shrunk = (rp_shrunk){0};
}
