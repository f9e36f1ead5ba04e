// The subcommands, and the exit statuses that they share.
#ifndef REPRISE_CLI_COMMANDS_H
#define REPRISE_CLI_COMMANDS_H

#include "cli/options.h"

enum {
    RP_EXIT_SUCCESS = 0,
    RP_EXIT_GAME_FAILED = 1,
    RP_EXIT_BAD_INPUT = 2 // Also a failed build and wrong usage.
};

// For the help and the man page.
#define RP_TOOL_SUMMARY                                                                            \
    "Builds and runs games that are written on Reprise, in C, in Lua or in both."
#define RP_EXIT_SUMMARY                                                                            \
    "0 for success, 1 when the game failed, and 2 for bad input, a failed\nbuild or wrong usage."

extern const rp_subcommand rp_build_command;
extern const rp_subcommand rp_check_command;
extern const rp_subcommand rp_diff_command;
extern const rp_subcommand rp_drive_command;
extern const rp_subcommand rp_edit_command;
extern const rp_subcommand rp_manual_command;
extern const rp_subcommand rp_new_command;
extern const rp_subcommand rp_package_command;
extern const rp_subcommand rp_play_command;
extern const rp_subcommand rp_replay_command;
extern const rp_subcommand rp_run_command;
extern const rp_subcommand rp_schema_command;
extern const rp_subcommand rp_shrink_command;
extern const rp_subcommand rp_sweep_command;

// All of them, in the order of the help. It ends with null.
extern const rp_subcommand *const rp_commands[];

#endif
