// A world's container of services.
#include "support.h"

typedef struct Mixer {
    const char *name;
} Mixer;
typedef Mixer Printer, Router;

typedef struct Studio {
    Mixer mixer;
} Studio;
RP_SUBSYSTEM(Studio);

static Mixer mixer = {"mixer"}, spare = {"spare"};
static Printer printer = {"printer"};
static Router router = {"router"};

static void let_go(void *service) {
    note("~%s", ((Mixer *)service)->name);
}

static void greet(void *context, rp_world *world, void *service) {
    assert_ptr_equal(rp_current_world(), world);
    note("%s:%s", (const char *)context, ((Mixer *)service)->name);
}

static rp_status open_studio(Studio *self, rp_world *world) {
    self->mixer.name = "desk";
    assert_ok(rp_when_provided(world, Printer, greet, "studio"));
    rp_status status = rp_provide(world, Mixer, &self->mixer, let_go);
    return status ? status : trace(world, RP_NULL_ACTOR, "studio", "init");
}

static void close_studio(Studio *self UNUSED, rp_world *world) {
    note("~studio%s", rp_service(world, Router) ? "+router" : "");
}

RP_DEFINE_SUBSYSTEM(Studio, .lazy = true, .init = open_studio, .release = close_studio);

static void a_service_is_found_by_its_type_in_its_own_world(void **state) {
    rp_world *world = *state;
    uint64_t hash = rp_world_hash(world);
    assert_null(rp_service(world, Mixer));
    assert_ok(rp_provide(world, Mixer, &mixer, NULL));
    assert_ptr_equal(rp_service(world, Mixer), &mixer);
    assert_null(rp_service(world, Printer));
    assert_int_equal(rp_world_hash(world), hash);
    rp_world *fork = rp_world_fork(world);
    assert_null(rp_service(fork, Mixer));
    rp_world_destroy(fork);
}

static void a_second_or_null_one_is_refused_and_stays_the_callers(void **state UNUSED) {
    rp_world *world = world_with(NULL, (rp_world_options){0});
    heap.exhausted = true;
    assert_int_equal(rp_provide(world, Mixer, &spare, let_go), RP_OUT_OF_MEMORY);
    heap.exhausted = false;
    assert_ok(rp_provide(world, Mixer, &mixer, let_go));
    assert_int_equal(rp_provide(world, Mixer, &spare, let_go), RP_ALREADY_PRESENT);
    assert_mentions(rp_world_error(world), "Mixer");
    assert_int_equal(rp_provide(world, Printer, NULL, let_go), RP_INVALID_ARGUMENT);
    assert_int_equal(rp_service_provide(world, NULL, &spare, let_go), RP_INVALID_ARGUMENT);
    assert_int_equal(rp_when_provided(world, Mixer, NULL, NULL), RP_INVALID_ARGUMENT);
    rp_world_destroy(world);
    assert_notes("~mixer");
}

static void callbacks_run_once_in_order_or_at_once(void **state) {
    rp_world *world = *state;
    assert_ok(rp_when_provided(world, Mixer, greet, "a"));
    assert_ok(rp_when_provided(world, Printer, greet, "never"));
    assert_ok(rp_when_provided(world, Mixer, greet, "b"));
    assert_notes("");
    assert_ok(rp_provide(world, Mixer, &mixer, NULL));
    assert_notes("a:mixer b:mixer");
    assert_ok(rp_when_provided(world, Mixer, greet, "c"));
    assert_notes("c:mixer");
}

static void add_a_printer(void *context UNUSED, rp_world *world, void *service UNUSED) {
    for (int i = 0; i < 100; i++) {
        assert_ok(rp_when_provided(world, Router, greet, "never"));
    }
    assert_ok(rp_provide(world, Printer, &printer, NULL));
}

static void a_callback_may_provide_and_await(void **state) {
    rp_world *world = *state;
    assert_ok(rp_when_provided(world, Printer, greet, "a"));
    assert_ok(rp_when_provided(world, Mixer, add_a_printer, NULL));
    assert_ok(rp_when_provided(world, Mixer, greet, "b"));
    assert_ok(rp_provide(world, Mixer, &mixer, NULL));
    assert_notes("a:printer b:mixer");
}

static void they_end_after_subsystems_and_in_reverse(void **state UNUSED) {
    rp_world *world = world_with(NULL, (rp_world_options){0});
    assert_ok(rp_provide(world, Printer, &printer, let_go));
    assert_non_null(rp_subsystem(world, Studio));
    assert_ok(rp_provide(world, Router, &router, let_go));
    rp_world_destroy(world);
    assert_notes("studio:printer ~studio+router ~desk ~router ~printer");
}

static void what_an_init_added_ends_with_its_subsystem(void **state) {
    rp_world *world = *state;
    rp_snapshot *before = rp_world_snapshot(world);
    fail_at("studio.init", 0);
    assert_null(rp_subsystem(world, Studio));
    assert_notes("~desk");
    assert_non_null(rp_subsystem(world, Studio));
    assert_ok(rp_provide(world, Router, &router, NULL));
    assert_ok(rp_world_restore(world, before));
    assert_notes("~studio+router ~desk");
    assert_null(rp_service(world, Mixer));
    assert_ptr_equal(rp_service(world, Router), &router);
    assert_non_null(rp_subsystem(world, Studio));
    assert_ok(rp_provide(world, Printer, &printer, NULL));
    assert_notes("studio:printer");
    rp_snapshot_release(before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_service_is_found_by_its_type_in_its_own_world),
        BARE_TEST(a_second_or_null_one_is_refused_and_stays_the_callers),
        WORLD_TEST(callbacks_run_once_in_order_or_at_once),
        WORLD_TEST(a_callback_may_provide_and_await),
        BARE_TEST(they_end_after_subsystems_and_in_reverse),
        WORLD_TEST(what_an_init_added_ends_with_its_subsystem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
