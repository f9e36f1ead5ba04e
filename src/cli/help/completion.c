// Completion for bash, fish and zsh. What an argument takes is told from the name of its value.
#include "cli/commands.h"
#include "cli/help/help.h"

typedef enum offer { NOTHING, FILES, FOLDERS, CHOICES } offer;

static const char *value_name(const rp_option *option) {
    return option->value_name ? option->value_name : option->name;
}

static offer offer_for(const rp_option *option) {
    const char *name = value_name(option);
    if (option->kind == RP_OPTION_FLAG || option->kind == RP_OPTION_NUMBER)
        return NOTHING;
    if (strchr(name, '|'))
        return CHOICES;
    if (!strcmp(name, "PROJECT") || !strcmp(name, "FOLDER") || !strcmp(name, "NAME"))
        return FOLDERS;
    return !rp_is_named(option->name) || !strcmp(name, "FILE") || !strcmp(name, "SAVE") ||
                   !strcmp(name, "REPLAY")
               ? FILES
               : NOTHING;
}

static void put_choices(FILE *stream, const rp_option *option) {
    for (const char *at = value_name(option); *at; at++)
        fputc(*at == '|' ? ' ' : *at, stream);
}

// On one line, for a place between single quotes. Each letter of `escaped` gets a backslash.
static void put_quoted(FILE *stream, const char *text, const char *escaped) {
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", stream);
        else
            fprintf(stream, "%s%c", strchr(escaped, *text) ? "\\" : "",
                    *text == '\n' ? ' ' : *text);
}

static void put_names(FILE *stream) {
    for (const rp_subcommand *const *command = rp_commands; *command; command++)
        fprintf(stream, "%s%s", command == rp_commands ? "" : " ", (*command)->name);
}

// Bash makes a word of the "=" in --seed=7, and of the ":" in an address.
static const char bash_rules[] =
    "    *)\n"
    "        if ((COMP_CWORD == 1)); then kind=\"$commands help --help --version\"; fi\n"
    "        if ((COMP_CWORD == 2)) && [[ ${COMP_WORDS[1]} == help ]]; then kind=$commands; fi\n"
    "        mapfile -t COMPREPLY < <(compgen -W \"$kind\" -- \"$word\")\n"
    "        return\n"
    "        ;;\n"
    "    esac\n"
    "    for ((i = 2; i < COMP_CWORD; i++)); do\n"
    "        case ${COMP_WORDS[i]} in\n"
    "        =) kind=${kind:-nothing} ;;\n"
    "        :) kind=nothing ;;\n"
    "        --*) kind=${values[${COMP_WORDS[i]}]-} && options=${options/\" ${COMP_WORDS[i]} \"/ } "
    ";;\n"
    "        *) if [[ $kind ]]; then kind=; else places=(\"${places[@]:1}\"); fi ;;\n"
    "        esac\n"
    "    done\n"
    "    if [[ $word == = ]]; then word=; fi\n"
    "    if [[ -z $kind && $word != -* ]]; then kind=${places[0]-}; fi\n"
    "    case $kind in\n"
    "    nothing) COMPREPLY=() ;;\n"
    "    files) COMPREPLY=() && compopt -o default ;;\n"
    "    folders) COMPREPLY=() && compopt -o dirnames ;;\n"
    "    *) mapfile -t COMPREPLY < <(compgen -W \"${kind:-$options}\" -- \"$word\") ;;\n"
    "    esac\n"
    "}\n"
    "complete -F _reprise reprise\n";

static void put_bash_offer(FILE *stream, const rp_option *option) {
    static const char *const kinds[] = {"nothing", "files", "folders", ""};
    fprintf(stream, "'%s", kinds[offer_for(option)]);
    if (offer_for(option) == CHOICES)
        put_choices(stream, option);
    fputs("' ", stream);
}

static void put_bash_command(FILE *stream, const rp_subcommand *command) {
    fprintf(stream, "    %s/1)\n        options=' ", command->name);
    for (const rp_option *option = command->options; option->name; option++)
        if (rp_is_named(option->name))
            fprintf(stream, "%s ", option->name);
    fputs("--help '\n        places=( ", stream);
    for (const rp_option *option = command->options; option->name; option++)
        if (!rp_is_named(option->name))
            put_bash_offer(stream, option);
    fputs(")\n        values=( ", stream);
    for (const rp_option *option = command->options; option->name; option++)
        if (rp_is_named(option->name) && option->kind != RP_OPTION_FLAG) {
            fprintf(stream, "[%s]=", option->name);
            put_bash_offer(stream, option);
        }
    fputs(")\n        ;;\n", stream);
}

void rp_write_bash_completion(FILE *stream) {
    fputs("# Written by \"reprise manual --format bash\".\n_reprise() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} kind='' options i places commands='",
          stream);
    put_names(stream);
    fputs("'\n    local -A values\n    case ${COMP_WORDS[1]}/$((COMP_CWORD > 1)) in\n", stream);
    for (const rp_subcommand *const *command = rp_commands; *command; command++)
        put_bash_command(stream, *command);
    fputs(bash_rules, stream);
}

static void put_fish_option(FILE *stream, const char *command, const rp_option *option) {
    static const char *const offers[] = {" -x", " -rF", " -xa '(__fish_complete_directories)'",
                                         " -xa '"};
    fprintf(stream, "complete -c reprise -n '__reprise_in %s'", command);
    if (!rp_is_named(option->name)) {
        fputs(offer_for(option) == FILES ? " -F\n" : " -a '(__fish_complete_directories)'\n",
              stream);
        return;
    }
    fprintf(stream, " -l %s%s", option->name + 2,
            option->kind == RP_OPTION_FLAG ? "" : offers[offer_for(option)]);
    if (offer_for(option) == CHOICES) {
        put_choices(stream, option);
        fputc('\'', stream);
    }
    fputs(" -d '", stream);
    put_quoted(stream, option->help, "\\");
    fputs("'\n", stream);
}

void rp_write_fish_completion(FILE *stream) {
    fputs("# Written by \"reprise manual --format fish\".\n"
          "function __reprise_in\n    set -l words (commandline -opc)\n"
          "    test \"$words[2]\" = \"$argv[1]\"\nend\n"
          "complete -c reprise -f\n"
          "complete -c reprise -l help -d 'Show the help'\n"
          "complete -c reprise -n __reprise_in -l version -d 'Show the version'\n"
          "complete -c reprise -n __reprise_in -a help -d 'Show the help'\n",
          stream);
    for (const rp_subcommand *const *command = rp_commands; *command; command++) {
        fprintf(stream, "complete -c reprise -n '__reprise_in || __reprise_in help' -a %s -d '",
                (*command)->name);
        put_quoted(stream, (*command)->summary, "\\");
        fputs("'\n", stream);
        for (const rp_option *option = (*command)->options; option->name; option++)
            put_fish_option(stream, (*command)->name, option);
    }
}

static void put_zsh_option(FILE *stream, const rp_option *option) {
    static const char *const actions[] = {" ", "_files", "_files -/", "("};
    fputs(" \\\n        '", stream);
    if (rp_is_named(option->name)) {
        fprintf(stream, "%s%s[", option->name, option->kind == RP_OPTION_FLAG ? "" : "=");
        put_quoted(stream, option->help, "\\[]:");
        fputc(']', stream);
    }
    if (option->kind != RP_OPTION_FLAG) {
        fputc(':', stream);
        put_quoted(stream, value_name(option), "\\:");
        fprintf(stream, ":%s", actions[offer_for(option)]);
    }
    if (offer_for(option) == CHOICES) {
        put_choices(stream, option);
        fputc(')', stream);
    }
    fputc('\'', stream);
}

void rp_write_zsh_completion(FILE *stream) {
    fputs("#compdef reprise\n# Written by \"reprise manual --format zsh\".\nlocal -a names=(\n",
          stream);
    for (const rp_subcommand *const *command = rp_commands; *command; command++) {
        fprintf(stream, "    '%s:", (*command)->name);
        put_quoted(stream, (*command)->summary, "\\");
        fputs("'\n", stream);
    }
    fputs(")\nif ((CURRENT == 2)); then\n"
          "    names+=('help:Show the help' '--help:Show the help' '--version:Show the version')\n"
          "    _describe command names\n    return\nfi\n"
          "shift words\n((CURRENT--))\ncase $words[1] in\n"
          "help)\n    _describe command names\n    ;;\n",
          stream);
    for (const rp_subcommand *const *command = rp_commands; *command; command++) {
        fprintf(stream, "%s)\n    _arguments -S '--help[Show the help]'", (*command)->name);
        for (const rp_option *option = (*command)->options; option->name; option++)
            put_zsh_option(stream, option);
        fputs("\n    ;;\n", stream);
    }
    fputs("esac\n", stream);
}
