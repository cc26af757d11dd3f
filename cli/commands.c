/* Lists the subcommands. */
#include "cli/commands.h"

#include <stdlib.h>
#include <string.h>

const struct command *const commands[] = {
    &list_command,     &choose_command,  &exec_command,  &compile_command, &hls_command,  &link_command,
    &selftest_command, &examine_command, &reset_command, &vm_command,      &help_command, NULL,
};

const struct command *commands_find(const char *name) {
    for (const struct command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    command_fail("there is no command \"%s\"; `weft help` lists them", name);
    exit(EXIT_USAGE);
}
