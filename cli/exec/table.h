/* A CSV file of the user's. It is read a row at a time, and saved with only the edited cells changed. */
#ifndef WEFT_CLI_TABLE_H
#define WEFT_CLI_TABLE_H

#include "base/array.h"
#include "base/bytes.h"
#include "base/text.h"

/* Offsets count the bytes of the table's text. */
struct span {
    size_t start, end;
};

struct cell {
    char *text; /* without quotes and padding */
    struct span span;
};

/* Starts zeroed, and can hold one row after another. */
struct row {
    WEFT_VECTOR(struct cell) cells;
    size_t width;     /* the cells up to the last that is not empty */
    size_t end, next; /* where its line end starts, and where the next row does */
};

struct edit {
    struct span span;
    char *text;
};

/* Starts zeroed. */
struct table {
    struct weft_text text;
    WEFT_VECTOR(struct edit) edits;
};

/* These two print why, if they fail. */
bool table_read(struct table *table, const char *path);
bool table_save(struct table *table, const char *path);
void table_free(struct table *table);

/* Reads the line at `start`, with any more that a quoted cell runs on to. With a space as the delimiter, a
   run of blanks is one. Returns false if a quote is not closed at the end of a cell. */
bool table_read_row(const struct table *table, size_t start, char delimiter, struct row *row);
size_t table_next_line(const struct table *table, size_t offset);
/* From 1. */
size_t table_line_number(const struct table *table, size_t offset);
const char *table_line_end(const struct table *table);

/* Edits must not overlap. */
void table_replace(struct table *table, struct span span, const char *text);
/* Appends the text as a cell, in quotes if it needs them. */
void table_put_cell(struct weft_writer *out, const char *text, char delimiter);

/* "" if the row has no such cell. */
const char *row_text(const struct row *row, size_t position);
void row_free(struct row *row);

#endif
