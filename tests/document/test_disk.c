// Whatever happens to the file, no version of the scene is lost.
#include "desk.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST WITH("'spin': {'speed': 1}")
#define MINE WITH("'spin': {'speed': 2}")
#define THEIRS WITH("'spin': {'speed': 3}")

enum { NOBODY = 65534 };

static void make_mine(void) {
    edit(SET("a", "spin", "speed", "2"));
}

static rp_scene_outcome save(void) {
    return rp_scene_document_save(desk.document, false, false);
}

static rp_scene_outcome look(void) {
    return succeed(rp_scene_document_poll(desk.document));
}

static void make_conflict(void) {
    open_text(FIRST);
    make_mine();
    write_text(SCENE, THEIRS);
}

static void a_change_on_disk_is_a_step(void **state) {
    (void)state;
    open_text(FIRST);
    assert_false(look().changed);
    write_text(SCENE, THEIRS);
    assert_true(look().changed);
    assert_text(THEIRS);
    assert_false(state_now().dirty);
    succeed(rp_scene_document_undo(desk.document));
    assert_text(FIRST);
    assert_true(state_now().dirty);
}

static void a_save_asks_before_it_overwrites(void **state) {
    (void)state;
    make_conflict();
    assert_error(save(), "changed_on_disk", SCENE);
    assert_file(SCENE, THEIRS);
    assert_file(succeed(rp_scene_document_save(desk.document, true, false)).kept, THEIRS);
    assert_file(SCENE, MINE);
    assert_false(state_now().conflict || state_now().dirty);
}

static void a_conflict_keeps_the_other_version(void **state) {
    (void)state;
    write_text(SCENE ".mine", "older");
    for (int mine = 0; mine < 2; mine++) {
        make_conflict();
        assert_false(look().changed);
        assert_true(state_now().conflict);
        assert_file(succeed(rp_scene_document_resolve(desk.document, mine)).kept,
                    mine ? THEIRS : MINE);
        assert_file(SCENE, mine ? MINE : THEIRS);
        assert_text(mine ? MINE : THEIRS);
        assert_false(state_now().conflict || state_now().dirty);
    }
    assert_file(SCENE ".mine", "older");
}

static void a_conflict_ends_when_a_side_gives_way(void **state) {
    (void)state;
    const char *const versions[] = {FIRST, MINE};
    for (size_t i = 0; i < 2; i++) {
        make_conflict();
        look();
        write_text(SCENE, versions[i]);
        look();
        assert_false(state_now().conflict);
        assert_text(MINE);
    }
}

static void a_deleted_file_is_unsaved(void **state) {
    (void)state;
    open_text(FIRST);
    unlink(SCENE);
    look();
    assert_true(state_now().dirty);
    assert_file(succeed(rp_scene_document_keep_unsaved(desk.document)).kept, FIRST);
    make_mine();
    succeed(save());
    assert_file(SCENE, MINE);
    assert_null(rp_scene_document_keep_unsaved(desk.document).kept);
}

static void a_new_scene_overwrites_nothing(void **state) {
    (void)state;
    open_path("levels/cave.json");
    assert_false(state_now().dirty);
    succeed(save());
    assert_file("levels/cave.json", "{\n  'version': 1,\n  'actors': []\n}\n");
    open_path(SCENE);
    edit("'change': 'add_actor'");
    write_text(SCENE, THEIRS);
    assert_error(save(), "changed_on_disk", SCENE);
}

static void a_broken_file_waits_to_be_mended(void **state) {
    (void)state;
    open_text(FIRST);
    write_text(SCENE, "{'actors': [");
    look();
    assert_contains(state_now().errors, SCENE ":1:");
    assert_error(try_edit("'change': 'add_actor'"), "refused", "until it loads");
    succeed(save());
    assert_file(SCENE, "{'actors': [");
    write_text(SCENE, FIRST);
    look();
    make_mine();
}

static void losing_a_comment_needs_leave(void **state) {
    (void)state;
    open_text("// Same\n{'actors': [{'id': 'a' // Same\n}]}");
    edit("'change': 'remove_actor', 'actor': 'a'");
    assert_error(save(), "would_lose_comments", SCENE ":2:");
    succeed(rp_scene_document_save(desk.document, false, true));
    assert_file(SCENE, "// Same\n{'actors': []}");
}

static void assert_nothing_is_lost(const char *on_disk) {
    assert_file(SCENE, on_disk);
    assert_text(MINE);
    assert_true(state_now().dirty);
    glob_t litter;
    assert_int_equal(glob(".reprise*", 0, NULL, &litter), GLOB_NOMATCH);
    assert_int_equal(glob(SCENE ".*", 0, NULL, &litter), GLOB_NOMATCH);
}

static rp_scene_outcome on_a_full_disk(rp_scene_outcome (*act)(void)) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max});
    rp_scene_outcome outcome = act();
    setrlimit(RLIMIT_FSIZE, &usual);
    return outcome;
}

static rp_scene_outcome take_theirs(void) {
    return rp_scene_document_resolve(desk.document, false);
}

static void a_failed_write_loses_nothing(void **state) {
    (void)state;
    open_text(FIRST);
    make_mine();
    assert_error(on_a_full_disk(save), "io_error", SCENE);
    assert_nothing_is_lost(FIRST);
    write_text(SCENE, THEIRS);
    assert_error(on_a_full_disk(take_theirs), "io_error", SCENE);
    assert_nothing_is_lost(THEIRS);
}

// Root may write anything, so this runs as another user then.
static void a_read_only_file_is_left_alone(void **state) {
    (void)state;
    open_text(FIRST);
    make_mine();
    assert_int_equal(chmod(SCENE, 0444) | chmod(".", 0777), 0);
    bool root = getuid() == 0;
    if (root && setreuid(NOBODY, (uid_t)-1) != 0)
        skip();
    rp_scene_outcome outcome = save();
    assert_true(!root || setreuid(0, (uid_t)-1) == 0);
    assert_error(outcome, "io_error", "Permission denied");
    assert_nothing_is_lost(FIRST);
}

static void links_and_permissions_are_kept(void **state) {
    (void)state;
    write_text("real.json", FIRST);
    assert_int_equal(chmod("real.json", 0640) | symlink("real.json", SCENE), 0);
    open_path(SCENE);
    make_mine();
    struct stat file;
    assert_int_equal(stat(succeed(rp_scene_document_keep_unsaved(desk.document)).kept, &file), 0);
    assert_int_equal(file.st_mode & 0007, 0);
    succeed(save());
    assert_file("real.json", MINE);
    assert_true(lstat(SCENE, &file) == 0 && S_ISLNK(file.st_mode));
    assert_true(stat(SCENE, &file) == 0 && (file.st_mode & 0777) == 0640);
}

int main(void) {
    const struct CMUnitTest tests[] = {DESK_TEST(a_change_on_disk_is_a_step),
                                       DESK_TEST(a_save_asks_before_it_overwrites),
                                       DESK_TEST(a_conflict_keeps_the_other_version),
                                       DESK_TEST(a_conflict_ends_when_a_side_gives_way),
                                       DESK_TEST(a_deleted_file_is_unsaved),
                                       DESK_TEST(a_new_scene_overwrites_nothing),
                                       DESK_TEST(a_broken_file_waits_to_be_mended),
                                       DESK_TEST(losing_a_comment_needs_leave),
                                       DESK_TEST(a_failed_write_loses_nothing),
                                       DESK_TEST(a_read_only_file_is_left_alone),
                                       DESK_TEST(links_and_permissions_are_kept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
