// reprise(1), in roff.
#include "cli/commands.h"
#include "cli/help/help.h"
#include "project/files.h"

// Unescaped, several of these would be set as typographer's marks, which no shell takes.
static void put_text(FILE *stream, const char *text) {
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            fputs("\\&", stream);
        const char *escape = *at == '\\'   ? "\\e"
                             : *at == '-'  ? "\\-"
                             : *at == '\'' ? "\\(aq"
                             : *at == '`'  ? "\\(ga"
                             : *at == '^'  ? "\\(ha"
                             : *at == '~'  ? "\\(ti"
                                           : NULL;
        if (escape)
            fputs(escape, stream);
        else
            fputc(*at, stream);
    }
}

static void put_option(FILE *stream, const rp_option *option) {
    fputs(rp_is_named(option->name) ? ".TP\n\\fB" : ".TP\n\\fI", stream);
    put_text(stream, option->name);
    if (option->value_name) {
        fputs(" \\fI", stream);
        put_text(stream, option->value_name);
    }
    fputs("\\fR\n", stream);
    put_text(stream, option->help);
    fputc('\n', stream);
}

// Prose is filled to the page's width. A paragraph with an indented line keeps its lines.
static void put_details(FILE *stream, const char *details) {
    while (*details) {
        const char *gap = strstr(details, "\n\n");
        size_t length = gap ? (size_t)(gap - details) + 1 : strlen(details);
        rp_arena arena = {0};
        const char *paragraph = rp_format(&arena, "%.*s", (int)length, details);
        bool laid_out = strstr(paragraph, "  ") != NULL;
        fputs(laid_out ? ".PP\n.nf\n" : ".PP\n", stream);
        put_text(stream, paragraph);
        fputs(laid_out ? ".fi\n" : "", stream);
        rp_give_back(&arena);
        details += length + (gap != NULL);
    }
}

static void put_command(FILE *stream, const rp_subcommand *command) {
    fprintf(stream, ".SS \"reprise %s", command->name);
    for (const rp_option *option = command->options; option->name; option++)
        if (!rp_is_named(option->name))
            fprintf(stream, " %s", option->name);
    fputs(" [OPTIONS]\"\n", stream);
    put_text(stream, command->summary);
    fputs(".\n", stream);
    for (const rp_option *option = command->options; option->name; option++)
        put_option(stream, option);
    put_details(stream, command->details);
}

void rp_write_man_page(FILE *stream) {
    fputs(".TH REPRISE 1 \"\" \"Reprise " RP_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
          ".SH NAME\nreprise \\- build, run, test and package games\n"
          ".SH SYNOPSIS\n.B reprise\n.I COMMAND\n.RI [ ARGUMENTS ]\n.br\n"
          ".B reprise\n.RI [ COMMAND ]\n.B \\-\\-help\n.br\n.B reprise \\-\\-version\n"
          ".SH DESCRIPTION\n" RP_TOOL_SUMMARY "\n"
          "\\fB\\-\\-seed=7\\fR means the same as \\fB\\-\\-seed 7\\fR, and \\fB\\-\\-\\fR ends "
          "the options.\n.SH COMMANDS\n",
          stream);
    for (const rp_subcommand *const *command = rp_commands; *command; command++)
        put_command(stream, *command);
    fputs(".SH EXIT STATUS\n" RP_EXIT_SUMMARY "\n"
          ".SH ENVIRONMENT\n"
          ".TP\n.B CC\nThe compiler of a game in C, with any flags. By default, cc.\n"
          ".TP\n.B XDG_DATA_HOME\nA game keeps its saves in reprise/NAME under this folder. "
          "By default, \\(ti/.local/share.\n"
          ".SH SEE ALSO\nThe manual is in share/doc/reprise under the prefix that Reprise is "
          "installed in. Begin with tutorial.md, or with tool.md for this command.\n",
          stream);
}
