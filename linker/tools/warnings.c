/* Picks warnings out of Verilator's output by a table, which also says what each does to the data. */
#include "linker/tools/warnings.h"

#include "linker/support/strings.h"
#include "linker/support/workspace.h"
#include "linker/verilog/tokens.h"

#include <fnmatch.h>

#define MARK "%Warning-"

enum {
    MOST_WARNINGS = 40
};

/* The patterns match a warning's line after MARK. Later Verilators divide WIDTH into kinds. */
static const struct {
    const char *pattern, *consequence;
} kinds[] = {
    {"USERWARN:*", "the RTL says so itself"},
    {"IMPLICIT:*", "an undeclared net has one bit"},
    {"UNDRIVEN:*Signal is not driven*", "it reads as 0"},
    {"MULTIDRIVEN*combinational drivers*", "only one of them counts"},
    {"PINMISSING:*", "that input reads as 0"},
    {"SELRANGE:*", "the bits or elements outside are undefined"},
    {"WIDTH*:*port connection*VARREF*generates 1 bits*", "the net may lack its range"},
    {"WIDTH*:*Value too large for*", "its upper bits are lost"},
    {"WIDTH*:*Too many digits for*", "its upper bits are lost"},
};

/* The names in lists of ports, each of which ends at a ; or the next direction. */
struct port_names {
    struct link_table inputs, others;
};

static struct port_names find_port_names(struct linker *linker, const char *rtl) {
    struct port_names names = {0};
    struct link_table *list = NULL;
    struct link_lexer lexer = {.next = rtl};
    LINK_EACH_TOKEN(token, lexer) {
        if (link_token_is(token, "input output inout ;"))
            list = link_token_is(token, ";")       ? NULL
                   : link_token_is(token, "input") ? &names.inputs
                                                   : &names.others;
        else if (list && token.kind == LINK_TOKEN_NAME)
            link_set_add(linker, list, token.text);
    }
    return names;
}

/* Verilator does not say which way a missing pin goes, so it counts if every port of its name is an input. */
static bool is_harmless(struct linker *linker, const char *line, const struct port_names *ports,
                        link_strings idle_pins) {
    const char *quote = strchr(line, '\'');
    const char *name = quote ? link_format(linker, "%.*s", (int)strcspn(quote + 1, "'"), quote + 1) : "";
    if (link_starts_with(line, "PINMISSING"))
        return !link_lookup(&ports->inputs, link_name_of(name)) ||
               link_lookup(&ports->others, link_name_of(name));
    return link_starts_with(line, "UNDRIVEN") && link_contains(idle_pins, name);
}

const char *link_pick_warnings(struct linker *linker, const char *output, const char *rtl,
                               link_strings idle_pins) {
    struct weft_writer *picked = link_buffer(linker);
    struct port_names ports = find_port_names(linker, strstr(output, MARK "PINMISSING") ? rtl : "");
    unsigned count = 0;
    for (const char *next = output; (next = strstr(next, MARK));) {
        next += strlen(MARK);
        const char *line = link_format(linker, "%.*s", (int)strcspn(next, "\n"), next);
        const char *position = line + strcspn(line, " ");
        position += *position == ' ';
        if (link_starts_with(position, LINK_KIT "/") || link_starts_with(position, LINK_REGION_FILE) ||
            is_harmless(linker, line, &ports, idle_pins))
            continue;
        for (size_t i = 0; i < WEFT_COUNT(kinds); i++)
            if (!fnmatch(kinds[i].pattern, line, 0) && count++ < MOST_WARNINGS)
                weft_print(picked, "%.*s; %s\n",
                           (int)strlen(position) - (position[strlen(position) - 1] == '.'), position,
                           kinds[i].consequence);
    }
    if (count > MOST_WARNINGS)
        weft_print(picked, "and %u more like these\n", count - MOST_WARNINGS);
    return link_text(linker, picked);
}

void link_show_warnings(struct linker *linker, const char *lines) {
    for (struct link_name line; link_next_line(&lines, &line);)
        link_warn(linker, "%.*s", LINK_SHOW(line));
}
