/* A budget file: a table of the cycles that each kernel may take. A function that fails has printed why. */
#ifndef WEFT_CLI_BUDGET_H
#define WEFT_CLI_BUDGET_H

#include "cli/exec/columns.h"
#include "cli/exec/stats.h"
#include "cli/exec/table.h"

struct budget_row {
    const char *kernel;
    uint64_t launches;                      /* 0 if not given */
    uint64_t cycles;                        /* of all launches together */
    double tolerance;                       /* in percent; negative if the row has none of its own */
    struct span launches_cell, cycles_cell; /* the first ends at 0 if the row has none */
    bool is_total;                          /* it adds up the other rows, unless a kernel of its name runs */
};

struct budget_header {
    char delimiter;
    size_t count, width;       /* as of a row */
    size_t positions[COLUMNS]; /* SIZE_MAX for a column that is not there */
};

/* Starts zeroed. */
struct budget {
    WEFT_VECTOR(struct budget_row) rows;
    struct table table;
    struct budget_header header; /* the last, if it is repeated */
    size_t table_end;            /* where another row would go, before a line's end */
};

bool budget_read(const char *path, struct budget *budget);
/* For a file that is to be recorded in: it may be missing or empty, or lack cycles, but must not be something
   else than a budget. */
bool budget_read_for_recording(const char *path, struct budget *budget);
void budget_free(struct budget *budget);
const struct budget_row *budget_find(const struct budget *budget, const char *kernel);

/* Puts the figures and their total into the file, adds rows for new kernels, and changes nothing else. */
bool budget_record(const char *path, const struct run_stats *stats);

#endif
