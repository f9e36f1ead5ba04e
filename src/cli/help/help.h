// The man page and the shells' completions, each written from the subcommands' tables.
#ifndef REPRISE_CLI_HELP_HELP_H
#define REPRISE_CLI_HELP_HELP_H

#include <stdio.h>

void rp_write_man_page(FILE *stream);
void rp_write_bash_completion(FILE *stream);
void rp_write_fish_completion(FILE *stream);
void rp_write_zsh_completion(FILE *stream);

#endif
