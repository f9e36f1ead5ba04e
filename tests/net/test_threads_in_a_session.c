// Peers that divide their jobs among different numbers of threads. It is small, since it also runs
// under ThreadSanitizer.
#include "net/rules.h"

static void peers_agree_whatever_their_threads(void **state UNUSED) {
    party *all = party_playing(FOUL, 3, fidget);
    for (uint32_t i = 0; i < 2; i++) {
        all->members[i].world_options.threads = 2 + i;
        all->members[i].world_options.always_split = true;
    }
    all->members[0].options.last_tick = 90;
    party_gather(all, 3);
    party_run_to(all, all->members, 45);
    assert_non_null(rp_session_confirmed(all->members[0].session));
    party_run_to_end(all);
    for (member *each = all->members; each < all->members + 3; each++) {
        assert_ended(each, RP_OK, "after tick 90");
        assert_true(rp_session_get_info(each->session)->rollbacks > 0);
    }
    party_require_agreement(all);
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(peers_agree_whatever_their_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
