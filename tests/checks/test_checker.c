// What a checker leaves of the host's world, also when memory runs out.
#include <reprise/reprise.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define UNUSED __attribute__((unused))

RP_COMPONENT(Mill, RP_FIELD(int32_t, turns), RP_FIELD(float, shine, .unhashed = true),
             RP_NATIVE(void *, sails));

static rp_world *host;
static int host_resumes;

static void resume(UNUSED Mill *self, rp_world *world, UNUSED rp_actor actor) {
    host_resumes += world == host;
}

static void deinit(UNUSED Mill *self, UNUSED const rp_allocator *allocator) {}

static void update(Mill *self, UNUSED rp_world *world, UNUSED rp_actor actor,
                   UNUSED const rp_tick *tick) {
    self->turns++;
}

RP_DEFINE_COMPONENT(Mill, .name = "mill", .update = update, .resume = resume, .deinit = deinit);
RP_DEFINE_ACTOR(Farm, .name = "farm", .components = RP_LIST(Mill));

// One allocation fails once this many have succeeded. It is negative if none is to.
static long until_failure = -1;
static long live;

static void *allocate(UNUSED void *context, size_t size_bytes, UNUSED size_t alignment) {
    if (until_failure >= 0 && until_failure-- == 0)
        return NULL;
    live++;
    return aligned_alloc(64, (size_bytes / 64 + 1) * 64);
}

static void release(UNUSED void *context, void *memory, UNUSED size_t size_bytes) {
    live--;
    free(memory);
}

static void create_host(void) {
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    host = rp_world_create(game, &(rp_world_options){.allocator = {allocate, release, NULL}}, NULL);
    rp_game_destroy(game);
    rp_spawn(host, Farm);
}

static void the_hosts_world_is_never_rebuilt(UNUSED void **state) {
    create_host();
    rp_checker *checker = rp_checker_create(host, NULL);
    host_resumes = 0;
    for (int i = 0; i < 20; i++)
        assert_int_equal(rp_checker_step(checker), RP_OK);
    assert_int_equal(host_resumes, 0);
    rp_checker_destroy(checker);
    rp_world_destroy(host);
}

static void a_failed_allocation_is_no_finding_and_leaks_nothing(UNUSED void **state) {
    bool failed = true;
    for (long allowed = 0; failed; allowed++) {
        create_host();
        until_failure = allowed;
        rp_checker *checker = rp_checker_create(host, NULL);
        rp_status status = checker ? rp_checker_step(checker) : RP_OUT_OF_MEMORY;
        failed = until_failure < 0;
        until_failure = -1;
        assert_true(status == RP_OK || (failed && status == RP_OUT_OF_MEMORY));
        assert_true(!checker || !rp_checker_finding(checker, 0));
        rp_checker_destroy(checker);
        rp_world_destroy(host);
        assert_int_equal(live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_world_is_never_rebuilt),
        cmocka_unit_test(a_failed_allocation_is_no_finding_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
