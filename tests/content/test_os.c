// Reading and replacing files.
#define _POSIX_C_SOURCE 200809L

#include "base/os.h"
#include "game.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static rp_status replace(const char *path, const char *text, rp_error *error) {
    rp_os_output output;
    rp_status status = rp_os_output_begin(&output, path, error);
    if (status != RP_OK)
        return status;
    rp_os_output_write(&output, text, strlen(text));
    return rp_os_output_commit(&output, error);
}

static void assert_holds(const char *path, const char *text) {
    rp_buffer contents = {0};
    assert_int_equal(rp_os_read_file(NULL, path, 100, &contents, NULL), RP_OK);
    assert_string_equal(contents.bytes, text);
    rp_buffer_release(NULL, &contents);
}

static void assert_no_temporary_file(void) {
    glob_t found;
    assert_int_equal(glob(".*.tmp", 0, NULL, &found), GLOB_NOMATCH);
}

static void the_old_contents_stay_until_the_commit(void **state) {
    (void)state;
    assert_int_equal(replace("file", "old", NULL), RP_OK);
    rp_os_output output;
    assert_int_equal(rp_os_output_begin(&output, "file", NULL), RP_OK);
    assert_true(rp_os_output_write(&output, "new", 3));
    assert_holds("file", "old");
    rp_os_output_abandon(&output);
    assert_holds("file", "old");
    assert_no_temporary_file();
}

static void running_out_of_space_keeps_the_old_file(void **state) {
    (void)state;
    assert_int_equal(replace("file", "old", NULL), RP_OK);
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max}), 0);
    rp_error error;
    rp_status status = replace("file", "much longer", &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_int_equal(status, RP_IO_ERROR);
    assert_contains(error.message, "file: cannot write: ");
    assert_holds("file", "old");
    assert_no_temporary_file();
}

static void links_and_permissions_survive(void **state) {
    (void)state;
    assert_int_equal(mkdir("folder", 0777), 0);
    assert_int_equal(symlink("folder/inner", "outer"), 0);
    assert_int_equal(symlink("real", "folder/inner"), 0);
    assert_int_equal(replace("outer", "created", NULL), RP_OK);
    assert_int_equal(chmod("folder/real", 0640), 0);
    assert_int_equal(replace("outer", "replaced", NULL), RP_OK);
    assert_holds("folder/real", "replaced");
    struct stat file;
    assert_true(lstat("outer", &file) == 0 && S_ISLNK(file.st_mode));
    assert_true(stat("outer", &file) == 0 && (file.st_mode & 0777) == 0640);
}

static void a_loop_of_links_and_a_folder_are_refused(void **state) {
    (void)state;
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_int_equal(replace("loop", "x", NULL), RP_IO_ERROR);
    assert_int_equal(replace(".", "x", NULL), RP_IO_ERROR);
    rp_buffer contents = {0};
    assert_int_equal(rp_os_read_file(NULL, ".", 100, &contents, NULL), RP_IO_ERROR);
}

static void a_pipe_is_written_and_read_up_to_the_limit(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    assert_int_equal(replace(path, "piped", NULL), RP_OK);
    close(ends[1]);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    rp_buffer contents = {0};
    assert_int_equal(rp_os_read_file(NULL, path, 4, &contents, NULL), RP_OVER_LIMIT);
    close(ends[0]);
}

static void redirected_standard_output_is_continued(void **state) {
    (void)state;
    assert_int_equal(fflush(stdout), 0);
    int real = dup(STDOUT_FILENO), file = open("log", O_WRONLY | O_CREAT, 0666);
    assert_true(real >= 0 && file >= 0 && dup2(file, STDOUT_FILENO) >= 0);
    bool written = write(file, "a", 1) == 1 && replace("/dev/stdout", "b", NULL) == RP_OK &&
                   write(file, "c", 1) == 1;
    dup2(real, STDOUT_FILENO);
    close(real);
    close(file);
    assert_true(written);
    assert_holds("log", "abc");
}

static void the_clock_counts_nanoseconds(void **state) {
    (void)state;
    uint64_t start = rp_os_clock_nanoseconds();
    assert_int_equal(nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL), 0);
    assert_in_range(rp_os_clock_nanoseconds() - start, 2000000, 60000000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_old_contents_stay_until_the_commit),
        cmocka_unit_test(running_out_of_space_keeps_the_old_file),
        cmocka_unit_test(links_and_permissions_survive),
        cmocka_unit_test(a_loop_of_links_and_a_folder_are_refused),
        cmocka_unit_test(a_pipe_is_written_and_read_up_to_the_limit),
        cmocka_unit_test(redirected_standard_output_is_continued),
        cmocka_unit_test(the_clock_counts_nanoseconds),
    };
    return cmocka_run_group_tests(tests, enter_temporary_folder, leave_temporary_folder);
}
