// A machine whose ENet has the same soname and other structs. This program has a loader of its own.
#include <reprise/transport.h>

#include "world/support.h"

static void udp_is_refused_each_time(void **state UNUSED) {
    for (int attempt = 0; attempt < 2; attempt++) {
        rp_error error;
        assert_null(rp_udp_listen(":0", &error));
        assert_int_equal(error.status, RP_NOT_PRESENT);
        assert_non_null(strstr(error.message, "not the version that Reprise was built with"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(udp_is_refused_each_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
