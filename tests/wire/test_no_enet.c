// A machine without ENet. This program has a loader of its own, which asks for a file that is
// nowhere.
#include <reprise/transport.h>

#include "world/support.h"

static void udp_is_refused_with_what_to_install(void **state UNUSED) {
    for (int listens = 0; listens < 2; listens++) {
        rp_error error;
        assert_null((listens ? rp_udp_listen : rp_udp_connect)(":0", &error));
        assert_int_equal(error.status, RP_NOT_PRESENT);
        assert_non_null(strstr(error.message, "needs ENet (libenet7 on Debian)"));
        assert_non_null(strstr(error.message, RP_ENET_FILE));
    }
    assert_null(rp_udp_listen(":0", NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(udp_is_refused_with_what_to_install)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
