/* Lays the tables of commands, options and settings out in columns. */
#include "cli/support/usage.h"

#include <inttypes.h>
#include <string.h>

enum {
    LINE_WIDTH = 80,
    COMMAND_COLUMN = 12,
    OPTION_COLUMN = 28,
    SETTING_COLUMN = 6,
};

/* Prints the label, and the text from `margin` on, folded to the line's width. */
static void print_entry(FILE *stream, int indent, const char *label, int margin, const char *text) {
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

struct usage_label usage_option_label(const struct command_option *option) {
    struct usage_label label;
    const char letter[] = {option->letter ? '-' : '\0', option->letter, '\0'};
    snprintf(label.text, sizeof label.text, "%s%s%s%s%s%s", letter,
             option->letter && option->name ? ", " : "", option->name ? "--" : "",
             option->name ? option->name : "", option->value ? " " : "", option->value ? option->value : "");
    return label;
}

struct usage_label usage_setting_label(const struct weft_setting_info *setting) {
    struct usage_label label;
    if (setting->numeric)
        snprintf(label.text, sizeof label.text, "%s (default %" PRIu64 ")", setting->variable,
                 setting->fallback);
    else if (setting->text_fallback)
        snprintf(label.text, sizeof label.text, "%s (default %s)", setting->variable, setting->text_fallback);
    else
        snprintf(label.text, sizeof label.text, "%s", setting->variable);
    return label;
}

void usage_print_line(FILE *stream, const struct command *command) {
    fprintf(stream, "usage: weft %s %s\n", command->name, command->operands);
}

void usage_print(const struct command *command) {
    usage_print_line(stdout, command);
    printf("\n%s.\n\n", command->summary);
    for (const struct command_option *option = command->options; option && option->key; option++) {
        print_entry(stdout, 2, usage_option_label(option).text, OPTION_COLUMN, option->help);
        for (const struct option_choice *choice = option->choices; choice && choice->word; choice++)
            print_entry(stdout, 6, choice->word, OPTION_COLUMN, choice->meaning);
    }
    if (command->details) {
        putchar('\n');
        print_entry(stdout, 0, "", 0, command->details);
    }
}

void usage_print_overview(FILE *stream, const struct command *const *commands) {
    fputs("usage: weft COMMAND [ARGUMENT...]\n       weft --version\n\nCommands:\n", stream);
    for (; *commands; commands++)
        print_entry(stream, 2, (*commands)->name, COMMAND_COLUMN, (*commands)->summary);
    fputs("\nEnvironment:\n", stream);
    for (int i = 0; i < WEFT_SETTING_COUNT; i++)
        print_entry(stream, 2, usage_setting_label(&weft_settings[i]).text, SETTING_COLUMN,
                    weft_settings[i].help);
}
