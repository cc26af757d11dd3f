/* Writes what may follow each command and option, in the form that completion.bash describes. */
#include "cli/help/forms.h"

#include <stdio.h>
#include <string.h>

/* By the start of an option's placeholder. */
static const struct {
    const char *placeholder, *action;
} value_actions[] = {
    {"FILE", "@file"}, {"IMAGE", "@file"}, {"BINARY", "@file"}, {"FOLDER", "@directory"}, {"USER", "@user"},
};

static void print_command_names(const struct command *const *commands) {
    for (const struct command *const *command = commands; *command; command++)
        printf("%s ", (*command)->name);
}

static void print_shape_names(void) {
    for (const struct weft_named_shape *named = weft_named_shapes; named->name; named++)
        printf("%s ", named->name);
}

static void print_operands(const struct command *const *commands, enum operand_kind kind) {
    if (kind == OPERANDS_FILES)
        fputs("@file", stdout);
    else if (kind == OPERANDS_PROGRAM)
        fputs("@command", stdout);
    else if (kind == OPERANDS_DEVICES)
        fputs("sim pcie", stdout);
    else if (kind == OPERANDS_SHAPES)
        print_shape_names();
    else if (kind == OPERANDS_COMMAND)
        print_command_names(commands);
}

static void print_values(const struct command_option *option) {
    for (const struct option_choice *choice = option->choices; choice && choice->word; choice++)
        printf("%s ", choice->word);
    for (size_t i = 0; i < WEFT_COUNT(value_actions); i++)
        if (strstr(option->value, value_actions[i].placeholder) == option->value)
            fputs(value_actions[i].action, stdout);
    if (strcmp(option->value, "SHAPE") == 0)
        print_shape_names();
    puts("'");
}

static void print_command(const struct command *const *commands, const struct command *command) {
    printf("    ['weft %s']='", command->name);
    print_operands(commands, command->operand_kind);
    printf("'\n    ['weft %s -']='", command->name);
    for (const struct command_option *option = command->options; option && option->key; option++) {
        if (option->letter)
            printf("-%c ", option->letter);
        if (option->name)
            printf("--%s ", option->name);
    }
    puts("--help'");
    for (const struct command_option *option = command->options; option && option->key; option++) {
        if (option->value && option->letter) {
            printf("    ['weft %s -%c']='", command->name, option->letter);
            print_values(option);
        }
        if (option->value && option->name) {
            printf("    ['weft %s --%s']='", command->name, option->name);
            print_values(option);
        }
    }
}

void print_completion_table(const struct command *const *commands) {
    fputs("declare -gA _weft_table=(\n    ['weft']='", stdout);
    print_command_names(commands);
    puts("'\n    ['weft -']='--help --version'");
    for (const struct command *const *command = commands; *command; command++)
        print_command(commands, *command);
    puts(")");
}
