// A launcher takes the options of `reprise play`, or after the word "run" those of `reprise run`,
// but for the project and what only a developer can use.
#include "cli/package/launch.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/package/package.h"

#include <string.h>

const char *rp_launcher_name(rp_arena *arena, const char *name) {
    char *file = rp_format(arena, "%s%s", name, strcmp(name, RP_PACKAGE_DATA) == 0 ? ".sh" : "");
    for (char *letter = file; *letter; letter++)
        if (*letter == '/' || (unsigned char)*letter < ' ' ||
            (letter == file && (*letter == '.' || *letter == '-')))
            *letter = '_';
    return file;
}

const char *rp_launch_find_game(rp_arena *arena) {
    const char *folder = rp_program_folder(arena);
    if (!folder)
        return NULL;
    const char *game = rp_path_under(arena, rp_path_folder(arena, folder), "game");
    return rp_project_is_packaged(game) ? game : NULL;
}

static bool is_for_players(const rp_option *option) {
    return rp_is_named(option->name) && strcmp(option->name, "--watch") != 0 &&
           strcmp(option->name, "--inspect") != 0 && strcmp(option->name, "--port") != 0;
}

// For the shell. Settings that cannot be read are left for the command to report.
static const char *launcher_word(rp_arena *arena, const char *game) {
    rp_project project;
    rp_project_open(&project, game, &(rp_error){0});
    const char *name = rp_launcher_name(arena, project.name ? project.name : "game");
    rp_project_close(&project);
    return rp_path_as_word(arena, rp_format(arena, "./%s", name));
}

int rp_launch(rp_arena *arena, const char *game, char *const *words) {
    bool runs = words[0] && strcmp(words[0], "run") == 0;
    rp_subcommand command = runs ? rp_run_command : rp_play_command;
    char *arguments = rp_take(arena, command.arguments_size);
    rp_option *options = rp_take(arena, (RP_MAX_OPTIONS + 1) * sizeof *options), *next = options;
    for (const rp_option *option = command.options; option->name; option++)
        if (strcmp(option->name, "PROJECT") == 0)
            memcpy(arguments + option->offset, &game, sizeof game);
        else if (is_for_players(option))
            *next++ = *option;
    command.options = options;

    if (rp_options_ask_for_help(words)) {
        const char *word = launcher_word(arena, game);
        printf("Usage: %s [OPTIONS]       Play in a window\n"
               "       %s run [OPTIONS]   Run with no window, as a dedicated host does\n\n",
               word, word);
        rp_options_print_table(options, stdout);
        return RP_EXIT_SUCCESS;
    }
    rp_error error;
    if (rp_options_parse(&command, words + runs, arguments, &error) == RP_OK)
        return command.run(arguments);
    rp_console_say("%s\nTry \"%s%s --help\".", error.message, launcher_word(arena, game),
                   runs ? " run" : "");
    return RP_EXIT_BAD_INPUT;
}
