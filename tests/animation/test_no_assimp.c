// A machine without assimp.
#include "stage.h"

static void only_models_need_assimp(void **state) {
    rp_world *world = *state;
    add_ramp(world, "up.json", 0, 1, "");
    put("a.obj", "v 0 0 0\n");
    assert_int_equal(rp_mesh_load(world, "a.obj"), RP_IO_ERROR);
    assert_mentions(rp_world_error(world), "a.obj", "needs the library assimp", "libassimp-absent");
}

int main(void) {
    const struct CMUnitTest tests[] = {PROJECT_TEST(only_models_need_assimp)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
