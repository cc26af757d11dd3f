/* The table of warnings. */
#include "linker/tools/warnings.h"

#include "linker/support/strings.h"
#include "linker/support/workspace.h"
#include "linker/verilog/tokens.h"

#include <fnmatch.h>
#include <string.h>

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

void link_ask_for_warnings(struct link_job *job, link_words *command) {
    link_add_words(job, command, "-Wwarn-IMPLICIT", "-Wwarn-UNDRIVEN", "-Wwarn-PINMISSING", "-Wwarn-SELRANGE",
                   "-Wwarn-WIDTH", NULL);
}

/* The names in lists of ports, each of which ends at a ; or the next direction. */
struct port_names {
    struct link_table inputs, others;
};

static struct port_names find_port_names(struct link_job *job, const char *rtl) {
    struct port_names names = {0};
    struct link_table *list = NULL;
    struct link_lexer lexer = {.next = rtl};
    for (struct link_token token; (token = link_next_token(&lexer)).kind;) {
        if (link_token_is(token, "input output inout ;"))
            list = link_token_is(token, ";")       ? NULL
                   : link_token_is(token, "input") ? &names.inputs
                                                   : &names.others;
        else if (list && token.kind == LINK_TOKEN_NAME)
            link_note(job, list, token.text);
    }
    return names;
}

/* Verilator does not say which way a missing pin goes, so it counts if every port of its name is an input. */
static bool is_harmless(struct link_job *job, const char *line, const struct port_names *ports,
                        link_words idle_pins) {
    const char *quote = strchr(line, '\'');
    const char *name = quote ? link_format(job, "%.*s", (int)strcspn(quote + 1, "'"), quote + 1) : "";
    if (!strncmp(line, "PINMISSING", strlen("PINMISSING")))
        return !link_look_up(&ports->inputs, link_name_of(name)) ||
               link_look_up(&ports->others, link_name_of(name));
    return !strncmp(line, "UNDRIVEN", strlen("UNDRIVEN")) && link_contains(idle_pins, name);
}

const char *link_pick_warnings(struct link_job *job, const char *output, const char *rtl,
                               link_words idle_pins) {
    struct weft_writer *picked = link_buffer(job);
    struct port_names ports = find_port_names(job, strstr(output, MARK "PINMISSING") ? rtl : "");
    unsigned count = 0;
    for (const char *next = output; (next = strstr(next, MARK));) {
        next += strlen(MARK);
        const char *line = link_format(job, "%.*s", (int)strcspn(next, "\n"), next);
        const char *place = line + strcspn(line, " ");
        place += *place == ' ';
        if (!strncmp(place, LINK_KIT "/", strlen(LINK_KIT "/")) ||
            !strncmp(place, "weft_region.sv", strlen("weft_region.sv")) ||
            is_harmless(job, line, &ports, idle_pins))
            continue;
        for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
            if (!fnmatch(kinds[i].pattern, line, 0) && count++ < MOST_WARNINGS)
                weft_print(picked, "%.*s; %s\n", (int)strlen(place) - (place[strlen(place) - 1] == '.'),
                           place, kinds[i].consequence);
    }
    if (count > MOST_WARNINGS)
        weft_print(picked, "and %u more like these\n", count - MOST_WARNINGS);
    return link_text(job, picked);
}

void link_show_warnings(struct link_job *job, const char *lines) {
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
        link_warn(job, "%.*s", (int)(end - lines), lines);
}
