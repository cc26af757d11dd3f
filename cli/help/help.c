/* `weft help`: explains the program, or one command. */
#include "cli/commands.h"
#include "cli/help/forms.h"
#include "cli/support/usage.h"

#include <stdlib.h>

enum {
    MAN_PAGE = 1,
    COMPLETION_TABLE,
};

static const struct command_option options[] = {
    {MAN_PAGE, 0, "man-page", .help = "print all the help as the source of weft(1)"},
    {COMPLETION_TABLE, 0, "completion-table", .help = "print the table by which Bash completes a command"},
    {0},
};

static int run(int argc, char **argv) {
    int form = command_take_option(&help_command, argc, argv);
    int used = form ? optind : optind + 1;
    if (argc > used)
        command_misused(&help_command, "help takes one command or one option");
    if (form == MAN_PAGE)
        print_man_page();
    else if (form == COMPLETION_TABLE)
        print_completion_table();
    else if (optind < argc)
        usage_print(commands_find(argv[optind]));
    else
        usage_print_overview(stdout, commands);
    return EXIT_SUCCESS;
}

const struct command help_command = {
    .name = "help",
    .operands = "[COMMAND | OPTION]",
    .operand_kind = OPERANDS_COMMAND,
    .summary = "List the commands and the environment variables, or explain one command",
    .options = options,
    .run = run,
};
