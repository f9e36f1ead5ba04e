// reprise manual: prints the man page or a shell's completion.
#include "cli/commands.h"
#include "cli/help/help.h"

typedef struct manual_arguments {
    int format;
} manual_arguments;

static const char *const formats[] = {"man", "bash", "fish", "zsh", NULL};

static int print(const void *parsed) {
    static void (*const writers[])(FILE *) = {rp_write_man_page, rp_write_bash_completion,
                                              rp_write_fish_completion, rp_write_zsh_completion};
    const manual_arguments *arguments = parsed;
    writers[arguments->format](stdout);
    return RP_EXIT_SUCCESS;
}

static const rp_option options[] = {
    {"--format", "man|bash|fish|zsh", RP_OPTION_CHOICE, offsetof(manual_arguments, format),
     .help = "The man page (the default), or that shell's completion", .choices = formats},
    {0},
};

const rp_subcommand rp_manual_command = {
    .name = "manual",
    .summary = "Print the man page, or a shell's completion",
    .details = "An installed copy of Reprise has all four in their usual places.\n\n"
               "Examples: reprise manual | man -l -\n"
               "          source <(reprise manual --format bash)\n",
    .options = options,
    .arguments_size = sizeof(manual_arguments),
    .run = print,
};
