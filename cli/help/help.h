/* `weft help`, and its other forms. `commands` is the program's table, which ends with NULL. */
#ifndef WEFT_CLI_HELP_H
#define WEFT_CLI_HELP_H

#include "cli/support/command.h"

/* Stands in for help_command.run, which would not get the table. */
int help_run(const struct command *const *commands, int argc, char **argv);
void help_print_overview(FILE *stream, const struct command *const *commands);

#endif
