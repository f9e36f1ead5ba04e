// A process that dies during a save, and a disk that fills up. A limit on the size of files stands
// for the disk, and its signal makes the death come at an exact byte.
#define _XOPEN_SOURCE 700

#include "support.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void die(int signal_number) {
    (void)signal_number;
    raise(SIGKILL);
}

// Saves the source in a child whose files cannot exceed `room_bytes`. Returns how the child ended.
static int save_with_room(fixture *f, size_t room_bytes, void (*when_full)(int)) {
    pid_t child = fork();
    assert_true(child >= 0);
    if (!child) {
        signal(SIGXFSZ, when_full);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room_bytes, room_bytes});
        _exit(rp_world_save(f->source, "a.save"));
    }
    int ending;
    assert_int_equal(waitpid(child, &ending, 0), child);
    return ending;
}

static void assert_the_file_holds(fixture *f, uint64_t hash) {
    assert_ok(rp_world_load(f->target, "a.save", NULL));
    assert_int_equal(rp_world_hash(f->target), hash);
}

static void a_kill_leaves_the_old_save_and_no_growing_litter(void **state) {
    fixture *f = *state;
    assert_ok(rp_world_save(f->target, "a.save"));
    for (size_t eighths = 0; eighths <= 8; eighths++) {
        int ending = save_with_room(f, (f->whole.size - 1) * eighths / 8, die);
        assert_true(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL);
        assert_the_file_holds(f, f->target_hash);
        assert_int_equal(count_files(), 2);
    }
    assert_int_equal(save_with_room(f, f->whole.size, die), 0);
    assert_the_file_holds(f, rp_world_hash(f->source));
    assert_int_equal(count_files(), 1);
}

static void a_full_disk_leaves_the_old_save_and_nothing_else(void **state) {
    fixture *f = *state;
    assert_ok(rp_world_save(f->target, "a.save"));
    for (size_t eighths = 0; eighths <= 8; eighths++) {
        int ending = save_with_room(f, (f->whole.size - 1) * eighths / 8, SIG_IGN);
        assert_true(WIFEXITED(ending) && WEXITSTATUS(ending) == RP_IO_ERROR);
        assert_the_file_holds(f, f->target_hash);
        assert_int_equal(count_files(), 1);
    }
}

static void a_full_disk_is_named_as_the_reason(void **state) {
    rp_world *world = ((fixture *)*state)->source;
    if (access("/dev/full", W_OK) != 0)
        skip();
    assert_failure(world, rp_world_save(world, "/dev/full"), RP_IO_ERROR, "No space left");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SAVE_TEST(a_kill_leaves_the_old_save_and_no_growing_litter),
        SAVE_TEST(a_full_disk_leaves_the_old_save_and_nothing_else),
        SAVE_TEST(a_full_disk_is_named_as_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
