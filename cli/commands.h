/* The table of subcommands. */
#ifndef WEFT_CLI_COMMANDS_H
#define WEFT_CLI_COMMANDS_H

#include "cli/support/command.h"

/* In the order of the help. Ends with NULL. */
extern const struct command *const commands[];

/* Exits if there is none of that name. */
const struct command *commands_find(const char *name);

#endif
