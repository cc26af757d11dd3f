/* Reads the number in a table's cell, as people and spreadsheets spell it. */
#ifndef WEFT_CLI_CELLS_H
#define WEFT_CLI_CELLS_H

#include <stdbool.h>
#include <stdint.h>

/* Takes such as 12345, 12,345, 12 345, 1.234.567 and 12345.00; but not 1.234, which may be a fraction. */
bool cell_to_count(const char *cell, uint64_t *count);
/* Takes such as 2, 2.5%, and 2,5 %. */
bool cell_to_percent(const char *cell, double *percent);

#endif
