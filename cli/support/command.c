/* What every subcommand gets from its table: option parsing, help and error messages. */
#include "cli/support/command.h"

#include "cli/support/progress.h"

#include <assert.h>
#include <err.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>

enum {
    MOST_OPTIONS = 32,
    FIRST_LONG_OPTION = UCHAR_MAX + 1,
    LINE_WIDTH = 80,
    OPTION_COLUMN = 28,
};

int command_fail(const char *format, ...) {
    progress_end();
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    return EXIT_FAILURE;
}

void *need_memory(void *memory) {
    if (!memory)
        exit(command_fail("out of memory"));
    return memory;
}

char *need_text(const struct weft_writer *text) {
    return need_memory(text->failed ? NULL : text->data);
}

const struct command *command_find(const struct command *const *commands, const char *name) {
    for (; *commands; commands++)
        if (strcmp((*commands)->name, name) == 0)
            return *commands;
    command_fail("there is no command \"%s\"; `weft help` lists them", name);
    exit(EXIT_USAGE);
}

void print_help_entry(FILE *stream, int indent, const char *label, int margin, const char *text) {
    int column = fprintf(stream, "%*s%s", indent, "", label);
    bool label_is_too_long = *label && column >= margin;
    for (const char *word = text; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if ((word == text && label_is_too_long) || (column > margin && column + 1 + length > LINE_WIDTH)) {
            fputc('\n', stream);
            column = 0;
        }
        column += fprintf(stream, "%*s%.*s", column > margin ? 1 : margin - column, "", length, word);
        word += length;
    }
    fputc('\n', stream);
}

struct help_label option_label(const struct command_option *option) {
    struct help_label label;
    const char letter[] = {option->letter ? '-' : '\0', option->letter, '\0'};
    snprintf(label.text, sizeof label.text, "%s%s%s%s%s%s", letter,
             option->letter && option->name ? ", " : "", option->name ? "--" : "",
             option->name ? option->name : "", option->value ? " " : "", option->value ? option->value : "");
    return label;
}

struct help_label setting_label(const struct weft_setting_info *setting) {
    struct help_label label;
    if (setting->numeric)
        snprintf(label.text, sizeof label.text, "%s (default %" PRIu64 ")", setting->variable,
                 setting->fallback);
    else if (setting->text_fallback)
        snprintf(label.text, sizeof label.text, "%s (default %s)", setting->variable, setting->text_fallback);
    else
        snprintf(label.text, sizeof label.text, "%s", setting->variable);
    return label;
}

static void print_usage_line(FILE *stream, const struct command *command) {
    fprintf(stream, "usage: weft %s %s\n", command->name, command->operands);
}

void command_print_help(const struct command *command) {
    print_usage_line(stdout, command);
    printf("\n%s.\n\n", command->summary);
    for (const struct command_option *option = command->options; option && option->key; option++) {
        print_help_entry(stdout, 2, option_label(option).text, OPTION_COLUMN, option->help);
        for (const struct option_choice *choice = option->choices; choice && choice->word; choice++)
            print_help_entry(stdout, 6, choice->word, OPTION_COLUMN, choice->meaning);
    }
    if (command->details) {
        putchar('\n');
        print_help_entry(stdout, 0, "", 0, command->details);
    }
}

void command_misused(const struct command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    print_usage_line(stderr, command);
    exit(EXIT_USAGE);
}

struct weft_shape command_parse_shape(const struct command *command, const char *text) {
    struct weft_shape shape;
    struct weft_message cause;
    if (!weft_shape_parse(text, &shape, &cause))
        command_misused(command, "the shape is \"%.60s\", but %s", text, cause.text);
    return shape;
}

bool is_help_option(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

/* Returns the option's position in the command's table, or -1 at the end, or else getopt's error, negated. */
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
        command_print_help(command);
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
