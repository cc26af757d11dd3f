/* Messages and option parsing that every subcommand shares. */
#include "cli/support/command.h"

#include "cli/support/progress.h"
#include "cli/support/usage.h"

#include <assert.h>
#include <err.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_OPTIONS = 32,
    FIRST_LONG_OPTION = UCHAR_MAX + 1,
};

int command_fail(const char *format, ...) {
    progress_end();
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    return EXIT_FAILURE;
}

void command_misused(const struct command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    usage_print_line(stderr, command);
    exit(EXIT_USAGE);
}

bool is_help_option(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

/* Returns the option's position in the command's table, or -1 at the end, or else minus getopt's complaint.
 */
static int call_getopt(const struct command *command, int argc, char **argv) {
    struct option names[MOST_OPTIONS + 1] = {0}, *name = names;
    /* A plus ends the options at the first operand; the colon tells a missing value from an unknown option.
     */
    char letters[2 * MOST_OPTIONS + 3];
    char *letter = stpcpy(letters, command->operand_kind == OPERANDS_PROGRAM ? "+:" : ":");
    for (int i = 0; command->options[i].key; i++) {
        const struct command_option *option = &command->options[i];
        assert(i < MOST_OPTIONS);
        if (option->name)
            *name++ = (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                                      FIRST_LONG_OPTION + i};
        if (option->letter)
            letter += sprintf(letter, "%c%s", option->letter, option->value ? ":" : "");
    }
    int found = getopt_long(argc, argv, letters, names, NULL);
    for (int i = 0; command->options[i].key; i++)
        if (found == FIRST_LONG_OPTION + i || found == command->options[i].letter)
            return i;
    return found < 0 ? found : -found;
}

/* The word that getopt will look at next, past any operands. */
static const char *next_option_word(int argc, char **argv) {
    for (int i = optind; i < argc; i++)
        if (argv[i][0] == '-' && argv[i][1])
            return argv[i];
    return "";
}

int option_choice_index(const struct option_choice *choices) {
    for (int i = 0; choices[i].word; i++)
        if (strcmp(choices[i].word, optarg) == 0)
            return i;
    return -1;
}

int command_take_option(const struct command *command, int argc, char **argv) {
    const char *word = next_option_word(argc, argv);
    int found = call_getopt(command, argc, argv);
    if (found == -1) {
        if (command->operand_kind == OPERANDS_NONE && optind < argc)
            command_misused(command, "%s does not take \"%s\"", command->name, argv[optind]);
        return 0;
    }
    if (is_help_option(word)) {
        usage_print(command);
        exit(EXIT_SUCCESS);
    }
    if (found == -'?')
        command_misused(command, "%s has no option %s", command->name, word);
    if (found < 0 || (command->options[found].value && !*optarg))
        command_misused(command, "%s needs a value", word);
    const struct command_option *option = &command->options[found];
    if (option->choices && option_choice_index(option->choices) < 0)
        command_misused(command, "there is no %s \"%s\"; `weft help %s` lists what --%s takes", option->name,
                        optarg, command->name, option->name);
    return option->key;
}
