/* Reads a table as editors and spreadsheets save it. */
#ifndef WEFT_CLI_CELLS_H
#define WEFT_CLI_CELLS_H

#include "base/bytes.h"

struct span {
    size_t start, end;
};

struct cell {
    const char *text; /* without quotes and padding */
    struct span span; /* of that in the table's text */
};

/* Starts zeroed, and can take one row after another. */
struct row {
    struct cell *cells;
    size_t count, width; /* all cells, and those up to the last that is not empty */
    size_t end;          /* in the table's text, at a line feed or the NUL */
    char *copy;
    size_t room;
};

/* Takes the line at `start`, with any more that a quoted cell runs on to. With a space as the delimiter, a
   run of blanks is one. */
void row_take(struct row *row, const char *text, size_t start, char delimiter);
void row_free(struct row *row);
/* "" if the row has no such cell. */
const char *row_text(const struct row *row, size_t position);

void cell_write(struct weft_writer *out, const char *text, char delimiter);

/* Takes such as 12345, 12,345, 12 345, 1.234.567 and 12345.00; but not 1.234, which may be a fraction. */
bool cell_to_count(const char *cell, uint64_t *count);
/* Takes such as 2, 2.5%, and 2,5 %. */
bool cell_to_percent(const char *cell, double *percent);

#endif
