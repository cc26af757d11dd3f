/* The table of warnings. */
#include "linker/warnings.h"

#include "linker/words.h"
#include "linker/workspace.h"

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
    {"SELRANGE:*", "the bits or elements outside are undefined"},
    {"WIDTH*:*port connection*VARREF*generates 1 bits*", "the net may lack its range"},
    {"WIDTH*:*Value too large for*", "its upper bits are lost"},
    {"WIDTH*:*Too many digits for*", "its upper bits are lost"},
};

void link_ask_for_warnings(struct link_job *job, link_words *command) {
    link_add_words(job, command, "-Wwarn-IMPLICIT", "-Wwarn-UNDRIVEN", "-Wwarn-SELRANGE", "-Wwarn-WIDTH",
                   NULL);
}

static bool is_about_idle_pin(struct link_job *job, const char *line, link_words idle_pins) {
    const char *name = strchr(line, '\'');
    return name && !strncmp(line, "UNDRIVEN", strlen("UNDRIVEN")) &&
           link_contains(idle_pins, link_format(job, "%.*s", (int)strcspn(name + 1, "'"), name + 1));
}

const char *link_pick_warnings(struct link_job *job, const char *output, link_words idle_pins) {
    struct weft_writer *picked = link_buffer(job);
    unsigned count = 0;
    for (const char *next = output; (next = strstr(next, MARK));) {
        next += strlen(MARK);
        const char *line = link_format(job, "%.*s", (int)strcspn(next, "\n"), next);
        const char *place = line + strcspn(line, " ");
        place += *place == ' ';
        if (!strncmp(place, LINK_KIT "/", strlen(LINK_KIT "/")) ||
            !strncmp(place, "weft_region.sv", strlen("weft_region.sv")) ||
            is_about_idle_pin(job, line, idle_pins))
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
