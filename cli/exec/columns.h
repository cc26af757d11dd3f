/* What the headings of a budget's columns mean. */
#ifndef WEFT_CLI_COLUMNS_H
#define WEFT_CLI_COLUMNS_H

#include <stdbool.h>

enum column {
    COLUMN_KERNEL,
    COLUMN_LAUNCHES,
    COLUMN_CYCLES,
    COLUMN_TOLERANCE,
    COLUMNS /* also stands for a column of the user's own */
};

extern const char *const column_names[COLUMNS];

struct heading {
    enum column column;
    enum {
        HEADING_CERTAIN,
        HEADING_NEAR,    /* misspelt, or with more words: "Tolerance (ppm)" */
        HEADING_RELATED, /* another word for much the same: "Margin" */
    } likeness;
    bool in_percent;
};

struct heading heading_of(const char *text);

#endif
