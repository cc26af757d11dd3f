/* Reads a table as editors and spreadsheets save it. */
#ifndef WEFT_CLI_CELLS_H
#define WEFT_CLI_CELLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum {
    MOST_CELLS = 64
};

/* Returns the text as weft_decode_text does, to be freed; or NULL, having said why. */
char *cells_read_file(const char *path);

/* Cuts off the next line, with any more that a quoted cell runs on to. `*rest` is NULL after the last. */
char *cells_take_row(char **rest, char delimiter);

/* Cuts a row up in place, takes off quotes and padding, and counts the cells up to the last that is not
   empty. The others are set to "". With a space as the delimiter, a run of blanks is one. */
size_t cells_split(char *line, char delimiter, const char *cells[MOST_CELLS]);

/* For a table with commas between its cells. */
void cell_write(FILE *stream, const char *text);

/* Takes such as 12345, 12,345, 12 345, 1.234.567 and 12345.00; but not 1.234, which may be a fraction. */
bool cell_to_count(const char *cell, uint64_t *count);
/* Takes such as 2, 2.5%, and 2,5 %. */
bool cell_to_percent(const char *cell, double *percent);

#endif
