/* Writes weft(1) from the tables of commands and settings. */
#include "cli/help/forms.h"

static const char opening[] = ".TH WEFT 1 \"\" \"Weft " WEFT_VERSION "\" \"User Commands\"\n"
                              ".ad l\n"
                              ".nh\n"
                              ".SH NAME\n"
                              "weft \\- run OpenCL programs on an open FPGA accelerator, or its simulation\n"
                              ".SH SYNOPSIS\n"
                              "\\fBweft\\fR \\fICOMMAND\\fR [\\fIARGUMENT\\fR...]\n"
                              ".br\n"
                              "\\fBweft \\-\\-version\\fR\n"
                              ".SH DESCRIPTION\n"
                              "Weft is an OpenCL platform whose device is a Verilog design, simulated\n"
                              "cycle by cycle or loaded on a PCIe card.\n"
                              "\\fBweft\\fR runs programs on it, builds kernels for it, and tests it.\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    "0 on success, 1 on failure, and 2 when the command line is wrong.\n"
    "\\fBweft exec\\fR and \\fBweft vm\\fR pass on their program's.\n"
    ".SH SEE ALSO\n"
    "The manual, from \\fIshare/doc/weft/README.md\\fR in the installation's prefix;\n"
    "\\fBclinfo\\fR(1), \\fBlibOpenCL\\fR(7).\n";

/* Text between backquotes becomes bold. */
static void print_text(const char *text) {
    bool is_bold = false;
    fputs("\\&", stdout);
    for (; *text; text++) {
        is_bold ^= *text == '`';
        if (*text == '`')
            fputs(is_bold ? "\\fB" : "\\fR", stdout);
        else if (*text == '-' || *text == '\\')
            fputs(*text == '-' ? "\\-" : "\\e", stdout);
        else
            putchar(*text);
    }
}

static void print_entry(const char *label, const char *text) {
    fputs(".TP\n\\fB", stdout);
    print_text(label);
    puts("\\fR");
    print_text(text);
    putchar('\n');
}

static void print_option(const struct command_option *option) {
    print_entry(option_label(option).text, option->help);
    if (!option->choices)
        return;
    puts(".RS");
    for (const struct option_choice *choice = option->choices; choice->word; choice++)
        print_entry(choice->word, choice->meaning);
    puts(".RE");
}

static void print_command(const struct command *command) {
    printf(".SS\nweft %s ", command->name);
    print_text(command->operands);
    putchar('\n');
    print_text(command->summary);
    puts(".");
    for (const struct command_option *option = command->options; option && option->key; option++)
        print_option(option);
    if (command->details) {
        puts(".PP");
        print_text(command->details);
        putchar('\n');
    }
}

void print_man_page(const struct command *const *commands) {
    fputs(opening, stdout);
    puts(".SH COMMANDS");
    for (const struct command *const *command = commands; *command; command++)
        print_command(*command);
    puts(".SH ENVIRONMENT\nThese are read by every program that uses Weft.\nAn empty one counts as unset.");
    for (int i = 0; i < WEFT_SETTING_COUNT; i++)
        print_entry(setting_label(&weft_settings[i]).text, weft_settings[i].help);
    fputs(closing, stdout);
}
