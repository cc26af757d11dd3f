/* Prints protocol.def as a SystemVerilog package ("sv") or as the manual's reference page ("md"). */
#include <stdio.h>

#include "base/array.h"
#include <string.h>

struct entry {
    const char *prefix, *name, *value_text, *meaning; /* a group has no name */
    unsigned value;
};

static const struct entry entries[] = {
#define GROUP(prefix, title) {#prefix, NULL, NULL, title, 0},
#define ITEM(prefix, name, value, meaning) {#prefix, #name, #value, meaning, value},
#include "protocol/protocol.def"
};
static const struct entry *const end = entries + WEFT_COUNT(entries);

static void print_package(void) {
    puts("// Generated from protocol/protocol.def.");
    puts("// verilator lint_off UNUSEDPARAM");
    puts("package weft_protocol_pkg;");
    for (const struct entry *entry = entries; entry < end; entry++)
        if (entry->name)
            printf("  localparam int unsigned %s_%s = 32'h%x;\n", entry->prefix, entry->name, entry->value);
    puts("endpackage");
    puts("// verilator lint_on UNUSEDPARAM");
}

static void print_reference(void) {
    puts("# Registers, packets and faults\n");
    puts(
        "Generated from `protocol/protocol.def` by `build/protocol/generate md`. In C each name starts with");
    puts("`WEFT_`. [Hardware](hardware.md) explains how the parts work together.");
    for (const struct entry *entry = entries; entry < end; entry++) {
        if (entry->name)
            printf("| `%s_%s` | %s | %s |\n", entry->prefix, entry->name, entry->value_text, entry->meaning);
        else
            printf("\n## %s\n\n| name | value | meaning |\n|---|---|---|\n", entry->meaning);
    }
}

int main(int argc, char **argv) {
    if (argc == 2 && !strcmp(argv[1], "sv")) {
        print_package();
    } else if (argc == 2 && !strcmp(argv[1], "md")) {
        print_reference();
    } else {
        fputs("usage: generate sv|md\n", stderr);
        return 2;
    }
    return fflush(stdout) ? 1 : 0;
}
