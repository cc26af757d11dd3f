/* Headings are compared by their letters alone, in lower case. */
#include "cli/exec/columns.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

const char *const column_names[COLUMNS] = {"kernel", "launches", "cycles", "tolerance"};

/* The patterns are for fnmatch. */
static const struct {
    const char *certain, *near, *related;
    unsigned typos; /* that still leave a heading near the column's name */
} spellings[COLUMNS] = {
    [COLUMN_KERNEL] = {"kernel?(s|name)", "*kernel*", "", 1},
    [COLUMN_LAUNCHES] = {"@(launches|launchcount)", "*launches*", "", 1},
    [COLUMN_CYCLES] = {"cycle?(s|count)", "*cycle*", "", 1},
    [COLUMN_TOLERANCE] = {"tol?(erance|erances)?(?(in)percent?(age)|pct)", "*tol@(er|ler|ran)*",
                          "*@(margin|slack|threshold|leeway)*", 2},
};

static bool is_within(const char *a, const char *b, unsigned typos) {
    while (*a && *a == *b)
        a++, b++;
    if (!typos || (!*a && !*b))
        return *a == *b;
    bool is_swapped = *a && *b && a[0] == b[1] && a[1] == b[0];
    return (*a && is_within(a + 1, b, typos - 1)) || (*b && is_within(a, b + 1, typos - 1)) ||
           (*a && *b && is_within(a + 1 + is_swapped, b + 1 + is_swapped, typos - 1));
}

static bool matches(const char *pattern, const char *letters) {
    return *letters && fnmatch(pattern, letters, FNM_EXTMATCH) == 0;
}

struct heading heading_of(const char *text) {
    char letters[128] = "";
    size_t length = 0;
    for (const unsigned char *next = (const unsigned char *)text; *next && length + 1 < sizeof letters;
         next++)
        if (isalnum(*next) || !isascii(*next))
            letters[length++] = (char)tolower(*next);
    bool in_percent = strchr(text, '%') || matches("*@(percent|pct)*", letters);
    /* From the last, since "Tolerance (cycles)" is about the tolerance. */
    for (int column = COLUMNS; column--;) {
        if (matches(spellings[column].certain, letters) && (column == COLUMN_TOLERANCE || !in_percent))
            return (struct heading){column, HEADING_CERTAIN, in_percent};
        if (matches(spellings[column].near, letters) ||
            is_within(letters, column_names[column], spellings[column].typos))
            return (struct heading){column, HEADING_NEAR, in_percent};
        if (matches(spellings[column].related, letters))
            return (struct heading){column, HEADING_RELATED, in_percent};
    }
    return (struct heading){COLUMNS, HEADING_CERTAIN, false};
}
