/* The other forms of the help, printed to standard output. The build saves each in share/. */
#ifndef WEFT_CLI_HELP_FORMS_H
#define WEFT_CLI_HELP_FORMS_H

#include "cli/support/command.h"

void print_man_page(const struct command *const *commands);

/* The Bash array that completion.bash reads. */
void print_completion_table(const struct command *const *commands);

#endif
