// Which work may overlap, and which may not.
#include "threading.h"

RP_COMPONENT(Heat, RP_FIELD(int32_t, degrees));
RP_COMPONENT(Mass, RP_FIELD(int32_t, grams));
RP_RESOURCE(Total, RP_FIELD(int64_t, sum));
RP_DEFINE_COMPONENT(Heat, .name = "heat");
RP_DEFINE_COMPONENT(Mass, .name = "mass");
RP_DEFINE_RESOURCE(Total, .name = "total");
RP_DEFINE_ACTOR(Rock, .name = "rock", .components = RP_LIST(Heat, Mass));

enum { ROCK_COUNT = 256, MOST_SYSTEMS = 70 };

static rp_world *quarry(void **state, const rp_system *const *systems, rp_world_options options) {
    static const rp_system *kept[MOST_SYSTEMS + 1];
    static const rp_rules rules = {.update = kept};
    for (size_t i = 0; (kept[i] = systems[i]); i++) {
    }
    rp_world *world =
        world_from(state, (rp_game_options){RP_THIS_MODULE, .rules = &rules}, options);
    assert_ok(rp_spawn_many(world, Rock, ROCK_COUNT, NULL));
    return world;
}

static atomic_int arrivals, meetings;

RP_TICK_SYSTEM(meet_over_heat, RP_WRITE(Heat), RP_READ(Total)) {
    meetings += meet(&arrivals, 2);
}

RP_TICK_SYSTEM(meet_over_mass, RP_WRITE(Mass), RP_READ(Total), RP_WITH(Heat)) {
    meetings += meet(&arrivals, 2);
}

static void systems_that_do_not_conflict_run_at_once(void **state) {
    rp_world *world = quarry(state, RP_LIST(meet_over_heat, meet_over_mass), threadings[1]);
    for (int tick = 0; tick < 20; tick++) {
        arrivals = meetings = 0;
        assert_ok(rp_world_step(world));
        assert_int_equal(meetings, 2);
    }
}

RP_SYSTEM(meet_in_each_tile, RP_WRITE(Heat, heat), RP_LOOKUP(Mass)) {
    if (actor.index % 64 == 0) {
        meetings += meet(&arrivals, ROCK_COUNT / 64);
    }
    heat->degrees++;
}

static void rows_run_on_as_many_threads_as_were_asked_for(void **state) {
    rp_world *world = quarry(state, RP_LIST(meet_in_each_tile),
                             (rp_world_options){.threads = ROCK_COUNT / 64, .always_split = true});
    arrivals = meetings = 0;
    assert_ok(rp_world_step(world));
    assert_int_equal(meetings, ROCK_COUNT / 64);
}

// The notes show each call of the job system in brackets, with one word for each item.
static bool item_noted;

static void run_noting(void *context UNUSED, uint32_t count, item_work *work, void *data) {
    note("[");
    for (uint32_t i = 0; i < count; i++) {
        item_noted = false;
        work(data, i);
    }
    note("]");
    item_noted = false;
}

static const rp_world_options noting = {
    .threads = 4, .always_split = true, .job_system = {run_noting, NULL}};

static void note_item(const char *name) {
    if (!item_noted) {
        note("%s", name);
    }
    item_noted = true;
}

RP_SYSTEM(warm, RP_WRITE(Heat, heat)) {
    heat->degrees++;
    note_item("warm");
}

RP_SYSTEM(feel, RP_READ(Heat, heat)) {
    note_item(heat->degrees ? "hot" : "cold");
}

RP_SYSTEM(peek, RP_WITH(Mass), RP_LOOKUP(Heat)) {
    note_item("peek");
}

RP_SYSTEM(weigh, RP_READ(Mass, mass), RP_WRITE(Total, total)) {
    total->sum += mass->grams;
    note_item("weigh");
}

RP_SYSTEM(conduct, RP_WRITE(Heat, heat), RP_LOOKUP(Heat)) {
    heat->degrees++;
    note_item("conduct");
}

RP_TICK_SYSTEM(once_a_tick, RP_READ(Mass)) {
    note_item("once");
}

static void step_noting(const rp_system *const *systems) {
    rp_world *world = quarry(NULL, systems, noting);
    item_noted = false;
    assert_ok(rp_world_step(world));
    rp_world_destroy(world);
}

static void a_system_waits_for_each_earlier_one_that_it_conflicts_with(void **state UNUSED) {
    step_noting(RP_LIST(feel, warm, feel));
    assert_notes("[ cold cold cold cold ] [ warm warm warm warm ] [ hot hot hot hot ]");
    step_noting(RP_LIST(warm, peek, feel));
    assert_notes("[ warm warm warm warm ] [ peek peek peek peek hot hot hot hot ]");
    step_noting(RP_LIST(peek, rp_sync, feel));
    assert_notes("[ peek peek peek peek ] [ cold cold cold cold ]");
    step_noting(RP_LIST(peek, peek));
    assert_notes("[ peek peek peek peek ] [ peek peek peek peek ]");
}

static void some_systems_overlap_others_but_are_never_split(void **state UNUSED) {
    step_noting(RP_LIST(weigh, conduct, once_a_tick));
    assert_notes("[ weigh conduct once ]");
    step_noting(RP_LIST(weigh));
    assert_notes("weigh");
}

RP_SWARM(Gnat, RP_FIELD(rp_vec2, place));
RP_SWARM(Mote, RP_FIELD(rp_vec2, place));
RP_DEFINE_SWARM(Gnat, .name = "gnat", .capacity = 8, .position = "place");
RP_DEFINE_SWARM(Mote, .name = "mote", .capacity = 8);

RP_TICK_SYSTEM(search, RP_READ_SPATIAL) {
    note("search");
}

RP_TICK_SYSTEM(move_actors, RP_WRITE(rp_transform)) {
    note("actors");
}

RP_TICK_SYSTEM(resize, RP_WRITE(rp_spatial)) {
    note("resize");
}

RP_TICK_SYSTEM(move_gnats, RP_WRITE_SWARM(Gnat)) {
    note("gnats");
}

RP_TICK_SYSTEM(move_motes, RP_WRITE_SWARM(Mote)) {
    note("motes");
}

static void a_spatial_query_conflicts_with_writes_to_all_that_it_can_find(void **state UNUSED) {
    step_noting(RP_LIST(move_actors, search, resize, search, move_gnats, search));
    assert_notes("actors search resize search gnats search");
    step_noting(RP_LIST(move_motes, search));
    assert_notes("[ motes search ]");
}

static atomic_int runs;

static void count_run(rp_job *job UNUSED) {
    runs++;
}

static void more_systems_than_a_stage_holds_all_run(void **state) {
    static char names[MOST_SYSTEMS][8];
    static rp_system systems[MOST_SYSTEMS];
    const rp_system *list[MOST_SYSTEMS + 1] = {0};
    for (int i = 0; i < MOST_SYSTEMS; i++) {
        (void)snprintf(names[i], sizeof names[i], "s%d", i);
        systems[i] = (rp_system){.name = names[i], .run = count_run};
        list[i] = &systems[i];
    }
    assert_ok(rp_world_step(quarry(state, list, threadings[2])));
    assert_int_equal(runs, MOST_SYSTEMS);
}

static void the_schedule_prints_stages_and_conflicts(void **state) {
    static const char expected[] = "update\n"
                                   "  stage 1\n"
                                   "    warm: split over threads\n"
                                   "    weigh: on one thread\n"
                                   "  stage 2\n"
                                   "    feel: split over threads; after warm (heat)\n"
                                   "  sync point\n"
                                   "  stage 3\n"
                                   "    conduct: on one thread\n";
    rp_game *game =
        rp_world_game(quarry(state, RP_LIST(warm, weigh, feel, rp_sync, conduct), noting));
    char text[sizeof expected];
    assert_int_equal(rp_game_print_schedule(game, NULL, 0), sizeof expected - 1);
    rp_game_print_schedule(game, text, sizeof text);
    assert_string_equal(text, expected);
    assert_int_equal(rp_game_print_schedule(game, text, 12), sizeof expected - 1);
    assert_string_equal(text, "update\n  st");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(systems_that_do_not_conflict_run_at_once),
        BARE_TEST(rows_run_on_as_many_threads_as_were_asked_for),
        BARE_TEST(a_system_waits_for_each_earlier_one_that_it_conflicts_with),
        BARE_TEST(some_systems_overlap_others_but_are_never_split),
        BARE_TEST(a_spatial_query_conflicts_with_writes_to_all_that_it_can_find),
        BARE_TEST(more_systems_than_a_stage_holds_all_run),
        BARE_TEST(the_schedule_prints_stages_and_conflicts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
