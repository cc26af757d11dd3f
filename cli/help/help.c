/* `weft help`: explains the program, or one command. */
#include "cli/help/help.h"

#include "cli/help/forms.h"

enum {
    COMMAND_COLUMN = 12,
    SETTING_COLUMN = 6,
};

enum {
    MAN_PAGE = 1,
    COMPLETION_TABLE,
};

static const struct command_option options[] = {
    {MAN_PAGE, 0, "man-page", .help = "print all the help as the source of weft(1)"},
    {COMPLETION_TABLE, 0, "completion-table", .help = "print the table by which Bash completes a command"},
    {0},
};

void help_print_overview(FILE *stream, const struct command *const *commands) {
    fputs("usage: weft COMMAND [ARGUMENT...]\n       weft --version\n\nCommands:\n", stream);
    for (; *commands; commands++)
        print_help_entry(stream, 2, (*commands)->name, COMMAND_COLUMN, (*commands)->summary);
    fputs("\nEnvironment:\n", stream);
    for (int i = 0; i < WEFT_SETTING_COUNT; i++)
        print_help_entry(stream, 2, setting_label(&weft_settings[i]).text, SETTING_COLUMN,
                         weft_settings[i].help);
}

int help_run(const struct command *const *commands, int argc, char **argv) {
    int form = command_take_option(&help_command, argc, argv);
    int used = form ? optind : optind + 1;
    if (argc > used)
        command_misused(&help_command, "help takes one command or one option");
    if (form == MAN_PAGE)
        print_man_page(commands);
    else if (form == COMPLETION_TABLE)
        print_completion_table(commands);
    else if (optind < argc)
        command_print_help(command_find(commands, argv[optind]));
    else
        help_print_overview(stdout, commands);
    return EXIT_SUCCESS;
}

const struct command help_command = {
    .name = "help",
    .operands = "[COMMAND | OPTION]",
    .operand_kind = OPERANDS_COMMAND,
    .summary = "List the commands and the environment variables, or explain one command",
    .options = options,
};
