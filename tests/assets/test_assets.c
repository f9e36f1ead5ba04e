// Assets from a folder: who holds them, what a failure reads as, and who may look.
#include "project.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

RP_COMPONENT(Sprite, RP_FIELD(rp_asset, image));
RP_MARKER(Peeker);
RP_CUE(Beep);
typedef struct Jukebox {
    int unused;
} Jukebox;
RP_SUBSYSTEM(Jukebox);

static rp_status statuses[3];
static rp_asset_view glimpse;
static rp_world *peeked;

static void peek(rp_world *world) {
    statuses[0] = rp_asset_read(world, "assets/a", &glimpse);
    statuses[1] = rp_assets_wait(world);
    statuses[2] = rp_pack_hold(world, "absent.zip");
}

static void draw(Sprite *self, rp_world *world, rp_actor actor UNUSED, const rp_tick *tick UNUSED) {
    rp_asset_request(world, rp_string_text(world, self->image.path));
    peek(peeked ? peeked : world);
    rp_emit(world, 1, Beep, (Beep){0});
}

static rp_status set_up_game(rp_world *world) {
    peek(world);
    return RP_OK;
}

static rp_status start_jukebox(Jukebox *self UNUSED, rp_world *world) {
    rp_asset_request(world, "assets/a");
    return RP_OK;
}

RP_SYSTEM(peek_from_job, RP_WITH(Peeker)) {
    peek(peeked);
}

RP_DEFINE_COMPONENT(Sprite, .update = draw);
RP_DEFINE_COMPONENT(Peeker);
RP_DEFINE_CUE(Beep);
RP_DEFINE_SUBSYSTEM(Jukebox, .lazy = true, .init = start_jukebox);
RP_DEFINE_ACTOR(Poster, .components = RP_LIST(Sprite));
RP_DEFINE_ACTOR(Spy, .components = RP_LIST(Peeker));
RP_DEFINE_GAME(.setup = set_up_game, .update = RP_LIST(peek_from_job));

static void hang_poster(rp_world *world, const char *path) {
    peeked = NULL;
    rp_get(world, rp_spawn(world, Poster), Sprite)->image.path = rp_string_intern(world, path);
}

static void an_asset_is_the_placeholder_until_it_has_loaded(void **state) {
    put_bytes("assets/a", "x\0y", 3);
    put("assets/empty", "");
    rp_asset_view view;
    assert_ok(rp_asset_read(*state, "assets/a", &view));
    assert_int_equal(view.state, RP_ASSET_LOADING);
    assert_string_equal(view.bytes, "?");
    assert_int_equal(view.version, 0);

    view = loaded(*state, "assets/a");
    assert_int_equal(view.state, RP_ASSET_READY);
    assert_int_equal(view.size_bytes, 3);
    assert_memory_equal(view.bytes, "x\0y", 4);
    assert_asset(*state, "assets/empty", "");
}

static void worlds_share_an_asset_until_the_last_lets_go(void **state) {
    rp_world *world = *state, *other = sibling_of(world);
    put("assets/a", "apple");
    assert_ptr_equal(loaded(world, "assets/a").bytes, loaded(other, ".\\assets//a").bytes);
    assert_int_equal(rp_asset_library_get_stats(library).size_bytes, 5);

    rp_asset_release(world, "assets/a");
    rp_asset_release(world, "assets/a");
    assert_held(1, 0);
    rp_world_destroy(other);
    assert_held(0, 0);
    assert_int_equal(rp_asset_library_get_stats(library).size_bytes, 0);
}

static void a_fork_sees_the_library_and_holds_what_it_inherits(void **state) {
    rp_world *world = sibling_of(*state);
    put_pack("p.zip", "assets/a", "packed");
    assert_ok(rp_pack_hold(world, "p.zip"));
    rp_asset_view before = loaded(world, "assets/a");
    rp_world *fork = rp_world_fork(world), *stranger = rp_world_create(rp_world_game(world), 0, 0);
    assert_int_equal(rp_assets_inherit(stranger, world), RP_INVALID_ARGUMENT);
    assert_ok(rp_assets_inherit(fork, world));
    rp_world_destroy(world);
    assert_held(1, 1);
    assert_ptr_equal(loaded(fork, "assets/a").bytes, before.bytes);
    rp_world_destroy(fork);
    rp_world_destroy(stranger);
}

static void holds_outlast_the_subsystem_that_made_the_first(void **state) {
    rp_snapshot *before = rp_world_snapshot(*state);
    assert_non_null(rp_subsystem(*state, Jukebox));
    rp_asset_request(*state, "assets/b");
    assert_ok(rp_world_restore(*state, before));
    assert_held(2, 0);
    rp_snapshot_release(before);
}

static void a_missing_asset_is_reported_once(void **state) {
    rp_world *other = sibling_of(*state);
    for (int i = 0; i < 3; i++) {
        assert_asset(*state, "assets/gone.png", "?");
        assert_int_equal(loaded(other, "assets/gone.png").state, RP_ASSET_FAILED);
        rp_asset_library_refresh(library);
        rp_asset_release(*state, "assets/gone.png");
        rp_asset_release(other, "assets/gone.png");
    }
    assert_asset(*state, "", "?");
    assert_asset(*state, NULL, "?");
    assert_string_equal(reports(), "assets/gone.png: cannot read: No such file or directory\n");
    rp_world_destroy(other);
}

static void a_path_cannot_leave_the_project(void **state) {
    char absolute[4096], long_path[2000] = {0};
    assert_int_equal(mkdir("../game2", 0777), 0);
    put("../outside", "outside");
    put("../game2/near", "near");
    put("assets/a", "apple");
    assert_non_null(realpath("assets/a", absolute));
    memset(long_path, 'x', sizeof long_path - 1);
    assert_int_equal(symlink("../../outside", "assets/link") | symlink("../..", "assets/up") |
                         symlink("../game2/near", "near") | symlink("a", "assets/alias"),
                     0);
    const char *cases[][2] = {{"../outside", "\"..\""},
                              {"assets\\..\\..\\outside", "\"..\""},
                              {absolute, "is absolute"},
                              {"C:\\outside", "is absolute"},
                              {"assets/link", "assets/link: a symbolic link leads out"},
                              {"assets/up/outside", "assets/up/outside: a symbolic link leads out"},
                              {"near", "near: a symbolic link leads out"},
                              {long_path, "longer than"}};
    for (int i = 0; i < 8; i++) {
        size_t seen = strlen(reports());
        assert_asset(*state, cases[i][0], "?");
        assert_mentions(reports() + seen, cases[i][1]);
    }
    assert_asset(*state, "assets/alias", "apple");
}

static void only_a_regular_file_within_the_limit_is_read(void **state) {
    put("assets/huge", "");
    assert_int_equal(truncate("assets/huge", MAX_ASSET_BYTES + 1) | mkfifo("assets/pipe", 0666), 0);
    assert_asset(*state, "assets/huge", "?");
    assert_asset(*state, "assets/pipe", "?");
    assert_asset(*state, "assets", "?");
    assert_mentions(reports(), "assets/huge: larger than the limit",
                    "assets/pipe: cannot read: it is not a regular file", "assets: cannot read");
}

static void assert_saw_nothing(void) {
    assert_int_equal(statuses[0], RP_NOT_ALLOWED);
    assert_int_equal(statuses[1], RP_NOT_ALLOWED);
    assert_int_equal(statuses[2], RP_OK);
    assert_null(glimpse.bytes);
    statuses[0] = statuses[1] = RP_OK;
}

static void the_simulation_cannot_look_at_an_asset(void **state) {
    rp_world *world = *state, *other = sibling_of(world);
    assert_ok(rp_world_setup(world));
    assert_saw_nothing();
    hang_poster(world, "assets/a");
    step_times(world, 1);
    assert_saw_nothing();
    peeked = other;
    step_times(world, 1);
    assert_saw_nothing();
    rp_world_destroy(other);

    peeked = other = sibling_of(world);
    rp_spawn(other, Spy);
    assert_int_equal(rp_world_step(other), RP_FAULT);
    assert_null(glimpse.bytes);
    rp_world_destroy(other);
}

static void assets_leave_the_hash_alone(void **state) {
    rp_world *world = *state, *bare = rp_world_create(rp_world_game(world), NULL, NULL);
    put("assets/a", "apple");
    hang_poster(world, "assets/a");
    hang_poster(bare, "assets/a");
    step_times(world, 3);
    step_times(bare, 3);
    assert_saw_nothing();
    assert_held(1, 0);
    assert_asset(world, "assets/a", "apple");
    assert_int_equal(rp_world_hash(world), rp_world_hash(bare));
    assert_int_equal(rp_asset_read(bare, "assets/a", &glimpse), RP_NOT_PRESENT);
    rp_world_destroy(bare);
}

static void hear(void *context UNUSED, rp_world *world, const rp_cue *cue UNUSED) {
    note("%s", (const char *)loaded(world, "assets/a").bytes);
}

static void a_listener_may_read_an_asset(void **state) {
    put("assets/a", "apple");
    hang_poster(*state, "assets/a");
    assert_ok(rp_world_listen(*state, &(rp_cue_listener){.receive = hear}));
    step_times(*state, 1);
    assert_notes("apple");
}

static void a_refresh_follows_the_files(void **state) {
    rp_world *world = *state, *other = sibling_of(world);
    put("assets/a", "apple");
    put("assets/b", "bean");
    rp_asset_view old = loaded(other, "assets/a"), bean = loaded(world, "assets/b");
    uint64_t version = loaded(world, "assets/a").version;
    assert_int_equal(rp_asset_library_refresh(library), 0);
    assert_int_equal(loaded(world, "assets/a").version, version);

    const char *texts[] = {"APPLE", NULL, "back", NULL};
    for (int i = 0; i < 4; i++) {
        if (texts[i])
            put("assets/a", texts[i]);
        else
            assert_int_equal(remove("assets/a"), 0);
        assert_true(rp_asset_library_refresh(library) == 1 || i == 0);
        rp_asset_view view = loaded(world, "assets/a");
        assert_string_equal(view.bytes, texts[i] ? texts[i] : "?");
        assert_true(view.version > version);
        version = view.version;
    }
    assert_int_equal(report_count(), 2);
    assert_string_equal(old.bytes, "apple");
    assert_int_equal(loaded(world, "assets/b").version, bean.version);
    rp_world_destroy(other);
}

// Returns null if it read anything wrong.
static void *churn(void *world) {
    bool right = true;
    for (int i = 0; i < 300; i++) {
        rp_asset_view view;
        bool packed = i % 3 == 0;
        right &= !packed || rp_pack_hold(world, "p.zip") == RP_OK;
        rp_asset_request(world, "assets/b");
        rp_asset_request(world, "assets/a");
        rp_asset_release(world, "assets/b");
        rp_assets_wait(world);
        rp_asset_read(world, "assets/a", &view);
        rp_asset_library_refresh(library);
        right &= strcmp(view.bytes, packed ? "packed" : "apple") == 0;
        rp_asset_release(world, "assets/a");
        rp_pack_release(world, "p.zip");
    }
    return right ? world : NULL;
}

static void worlds_on_several_threads_share_a_library(void **state) {
    put("assets/a", "apple");
    put("assets/b", "bean");
    put_pack("p.zip", "assets/a", "packed");
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, churn, sibling_of(*state)), 0);
    for (int i = 0; i < 3; i++) {
        void *world;
        pthread_join(threads[i], &world);
        assert_non_null(world);
        rp_world_destroy(world);
    }
    assert_held(0, 0);
}

static void any_allocation_may_fail(void **state) {
    put("assets/a", "apple");
    put_pack("p.zip", "assets/b", "bean");
    bool failed = true;
    for (long number = 1; failed; number++) {
        rp_world *world = sibling_of(*state);
        rp_asset_view view;
        failing_allocation = number;
        rp_asset_request(world, "assets/a");
        rp_pack_hold(world, "p.zip");
        rp_asset_request(world, "assets/b");
        rp_assets_wait(world);
        if (rp_asset_read(world, "assets/b", &view) == RP_OK)
            assert_string_equal(view.bytes, view.state == RP_ASSET_READY ? "bean" : "?");
        rp_assets_wait(world);
        failed = failing_allocation <= 0;
        rp_world_destroy(world);
        assert_held(0, 0);
    }
}

static void a_library_needs_a_folder(void **state UNUSED) {
    rp_error error;
    put("file", "");
    assert_null(rp_asset_library_create("nowhere", NULL, &error));
    assert_mentions(error.message, "nowhere: cannot read");
    assert_null(rp_asset_library_create("file", NULL, &error));
    assert_null(rp_asset_library_create(NULL, NULL, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(an_asset_is_the_placeholder_until_it_has_loaded),
        PROJECT_TEST(worlds_share_an_asset_until_the_last_lets_go),
        PROJECT_TEST(a_fork_sees_the_library_and_holds_what_it_inherits),
        PROJECT_TEST(holds_outlast_the_subsystem_that_made_the_first),
        PROJECT_TEST(a_missing_asset_is_reported_once),
        PROJECT_TEST(a_path_cannot_leave_the_project),
        PROJECT_TEST(only_a_regular_file_within_the_limit_is_read),
        PROJECT_TEST(the_simulation_cannot_look_at_an_asset),
        PROJECT_TEST(assets_leave_the_hash_alone),
        PROJECT_TEST(a_listener_may_read_an_asset),
        PROJECT_TEST(a_refresh_follows_the_files),
        PROJECT_TEST(worlds_on_several_threads_share_a_library),
        PROJECT_TEST(any_allocation_may_fail),
        PROJECT_TEST(a_library_needs_a_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
