// reprise drive: answers each line of standard input with one line of standard output.
// The protocol has the two streams to itself: to the game, standard input is empty and standard
// output is standard error.
#include "cli/commands.h"
#include "cli/common_options.h"
#include "cli/console.h"
#include "cli/workspace.h"

#include <reprise/drive.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// One byte more than a request can have, so that the drive sees that a longer line is too long.
enum { LINE_BYTES = RP_DRIVE_MAX_REQUEST_BYTES + 1 };

typedef struct drive_arguments {
    const char *project;
    const char *scene;
    const char *load;
    rp_number seed;
    rp_number threads;
} drive_arguments;

// Returns a stream for what `descriptor` was, which is then a copy of `stand_in`. Null on failure.
static FILE *take_over(int descriptor, int stand_in, const char *mode) {
    int taken = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return taken < 0 || dup2(stand_in, descriptor) < 0 ? NULL : fdopen(taken, mode);
}

// Drops what does not fit. Returns false at the end of the input.
static bool read_line(FILE *requests, char *line, size_t *size_bytes) {
    int byte;
    *size_bytes = 0;
    while ((byte = getc_unlocked(requests)) != EOF && byte != '\n')
        if (*size_bytes < LINE_BYTES)
            line[(*size_bytes)++] = (char)byte;
    return byte != EOF || (*size_bytes && !ferror(requests));
}

static bool is_blank(const char *line, size_t size_bytes) {
    size_t at = size_bytes >= 3 && memcmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (at < size_bytes && (line[at] == ' ' || line[at] == '\t' || line[at] == '\r'))
        at++;
    bool comment = size_bytes - at >= 2 && memcmp(line + at, "//", 2) == 0;
    return comment || (at == size_bytes && size_bytes < LINE_BYTES);
}

static int give_up(const char *what) {
    rp_console_say("reprise drive: cannot %s: %s", what, strerror(errno));
    return RP_EXIT_BAD_INPUT;
}

static int serve(rp_world *world, FILE *requests, FILE *answers) {
    rp_drive *drive = rp_drive_create(world);
    char *line = malloc(LINE_BYTES);
    int status = drive && line ? RP_EXIT_SUCCESS : give_up("begin");
    // A client that has gone is then a failed write, and the world is still torn down.
    signal(SIGPIPE, SIG_IGN);
    size_t size_bytes;
    while (drive && line && !status && read_line(requests, line, &size_bytes)) {
        if (is_blank(line, size_bytes))
            continue;
        const char *answer = rp_drive_answer(drive, line, size_bytes);
        fflush(stdout);
        if (fputs(answer, answers) == EOF || putc('\n', answers) == EOF || fflush(answers) != 0)
            status = give_up("write to standard output");
    }
    if (!status && ferror(requests))
        status = give_up("read standard input");
    free(line);
    rp_drive_destroy(drive);
    return status;
}

static int open_and_serve(const drive_arguments *arguments, FILE *requests, FILE *answers) {
    rp_world_options options = {.seed = arguments->seed.value,
                                .threads = rp_thread_count(arguments->threads)};
    rp_workspace workspace;
    int status = rp_workspace_open(&workspace, arguments->project);
    if (status == RP_EXIT_SUCCESS)
        status = arguments->load ? rp_workspace_load(&workspace, arguments->load, NULL, options)
                                 : rp_workspace_start(&workspace, arguments->scene, options);
    if (status == RP_EXIT_SUCCESS)
        status = serve(workspace.world, requests, answers);
    // A fault has been an answer like any other, and the client may have sought it.
    rp_workspace_close(&workspace);
    return status;
}

static int run(const void *parsed) {
    const drive_arguments *arguments = parsed;
    if (rp_check_start("drive", arguments->load, arguments->scene, arguments->seed))
        return RP_EXIT_BAD_INPUT;
    // This stays open, since it may have taken the place of a standard stream that was closed.
    int nothing = open("/dev/null", O_RDWR);
    FILE *requests = take_over(STDIN_FILENO, nothing, "r");
    FILE *answers = requests ? take_over(STDOUT_FILENO, STDERR_FILENO, "w") : NULL;
    setvbuf(stdout, NULL, _IOLBF, 0);
    int status = answers ? open_and_serve(arguments, requests, answers)
                         : give_up("take over standard input and output");
    if (requests)
        fclose(requests);
    if (answers)
        fclose(answers);
    return status;
}

#define AT(member) offsetof(drive_arguments, member)
static const rp_option options[] = {
    RP_PROJECT_OPTION(AT(project)), RP_SCENE_OPTION(AT(scene)),     RP_SEED_OPTION(AT(seed)),
    RP_LOAD_OPTION(AT(load)),       RP_THREADS_OPTION(AT(threads)), {0},
};

const rp_subcommand rp_drive_command = {
    .name = "drive",
    .summary = "Let a program drive a world, by lines of JSON",
    .details = "Each line of standard input is a request, and gets one line of standard output.\n"
               "What the game prints goes to standard error. The request \"schema\" lists the\n"
               "others. The exit status is 0 once the input ends, whatever the answers were.\n\n"
               "Example: echo '{\"request\": \"step\", \"ticks\": 60}' | reprise drive my_game\n",
    .options = options,
    .arguments_size = sizeof(drive_arguments),
    .run = run,
};
