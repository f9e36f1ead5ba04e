// A subcommand's arguments, described by a table that gives both the parser and the help.
#ifndef REPRISE_CLI_OPTIONS_H
#define REPRISE_CLI_OPTIONS_H

#include <reprise/base.h>

#include <stdio.h>
#include <string.h>

typedef enum rp_option_kind {
    RP_OPTION_FLAG = 1, // bool
    RP_OPTION_TEXT,     // const char *
    RP_OPTION_NUMBER,   // rp_number
    RP_OPTION_CHOICE    // int: the index in `choices`
} rp_option_kind;

typedef struct rp_number {
    bool given;
    uint64_t value;
} rp_number;

// A name that does not begin with "--", such as "PROJECT", is a required positional argument.
typedef struct rp_option {
    const char *name;
    const char *value_name;
    rp_option_kind kind;
    size_t offset; // Of its value in the subcommand's struct of arguments.
    const char *help;
    const char *const *choices; // Ends with null.
    uint64_t least, most;       // Of a number. A `most` of zero means no limit.
} rp_option;

enum { RP_MAX_OPTIONS = 64 };

typedef struct rp_subcommand {
    const char *name;
    const char *summary;
    const char *details;      // Follows the options in the help.
    const rp_option *options; // Ends with one that has no name. At most RP_MAX_OPTIONS.
    size_t arguments_size;
    int (*run)(const void *arguments);
} rp_subcommand;

static inline bool rp_is_named(const char *word) {
    return strncmp(word, "--", 2) == 0;
}

// Fills `arguments`, which starts as zero, from `words`, which ends with null.
rp_status rp_options_parse(const rp_subcommand *command, char *const *words, void *arguments,
                           rp_error *error);

bool rp_options_ask_for_help(char *const *words);
void rp_options_print_table(const rp_option *options, FILE *stream);
void rp_options_print_help(const rp_subcommand *command, FILE *stream);

#endif
