// The reprise tool: picks the subcommand and parses its arguments.
#include "base/message.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/package/launch.h"
#include "project/files.h"

#include <string.h>

const rp_subcommand *const rp_commands[] = {
    &rp_build_command,  &rp_check_command,   &rp_diff_command,
    &rp_drive_command,  &rp_edit_command,    &rp_manual_command,
    &rp_new_command,    &rp_package_command, &rp_play_command,
    &rp_replay_command, &rp_run_command,     &rp_schema_command,
    &rp_shrink_command, &rp_sweep_command,   NULL};

static void print_help(FILE *stream) {
    fputs("Usage: reprise COMMAND [ARGUMENTS]\n\n" RP_TOOL_SUMMARY "\n\n", stream);
    for (const rp_subcommand *const *command = rp_commands; *command; command++)
        fprintf(stream, "  %-12s %s\n", (*command)->name, (*command)->summary);
    fputs("\n  -h, --help   Show this help; after a command, that command's\n"
          "  --version    Show the version\n\n"
          "Exit status: " RP_EXIT_SUMMARY "\n",
          stream);
}

static int run_command(const rp_subcommand *command, char *const *words) {
    if (rp_options_ask_for_help(words)) {
        rp_options_print_help(command, stdout);
        return RP_EXIT_SUCCESS;
    }
    rp_arena arena = {0};
    void *arguments = rp_take(&arena, command->arguments_size);
    rp_error error;
    int status = RP_EXIT_BAD_INPUT;
    if (rp_options_parse(command, words, arguments, &error) == RP_OK)
        status = command->run(arguments);
    else
        rp_console_say("reprise %s: %s\nTry \"reprise %s --help\".", command->name, error.message,
                       command->name);
    rp_give_back(&arena);
    return status;
}

static int dispatch(char *const *words) {
    if (!words[0]) {
        print_help(stderr);
        return RP_EXIT_BAD_INPUT;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("reprise %s (ABI %d)\n", RP_VERSION, RP_ABI_VERSION);
        return RP_EXIT_SUCCESS;
    }
    if (strcmp(words[0], "help") == 0 && words[1] && strcmp(words[1], "help") != 0)
        return dispatch((char *[]){words[1], "--help", NULL});
    if (strcmp(words[0], "help") == 0 || rp_options_ask_for_help((char *[]){words[0], NULL})) {
        print_help(stdout);
        return RP_EXIT_SUCCESS;
    }
    rp_nearest nearest = {.wanted = words[0]};
    for (const rp_subcommand *const *command = rp_commands; *command; command++) {
        if (strcmp((*command)->name, words[0]) == 0)
            return run_command(*command, words + 1);
        rp_nearest_offer(&nearest, (*command)->name);
    }
    rp_nearest_offer(&nearest, "--help");
    rp_nearest_offer(&nearest, "--version");
    rp_console_say("reprise: unknown command \"%s\"%s\nTry \"reprise --help\".", words[0],
                   rp_nearest_hint(&nearest));
    return RP_EXIT_BAD_INPUT;
}

int main(int count, char **words) {
    rp_arena arena = {0};
    const char *game = rp_launch_find_game(&arena);
    words += count > 0;
    int status = game ? rp_launch(&arena, game, words) : dispatch(words);
    rp_give_back(&arena);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        rp_console_say("reprise: cannot write to standard output");
        return status == RP_EXIT_SUCCESS ? RP_EXIT_BAD_INPUT : status;
    }
    return status;
}
