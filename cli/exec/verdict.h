/* A run, held against its budget. */
#ifndef WEFT_CLI_VERDICT_H
#define WEFT_CLI_VERDICT_H

#include "cli/exec/budget.h"

struct verdict {
    const char *kernel;
    const struct budget_row *allowed;    /* NULL if it has no budget */
    const struct kernel_tally *measured; /* NULL if it did not run */
    bool fails;
    char text[128];
};

struct verdicts {
    struct verdict *items; /* for the caller to free */
    size_t count, failures;
};

/* `tolerance`, in percent, is for the rows that have none of their own. */
struct verdicts verdicts_reach(const struct budget *budget, const struct tally *tally, double tolerance);
/* Prints the table on stderr. `path` names the budget; with none, only failures are shown. */
void verdicts_print(const struct verdicts *verdicts, const char *path);

#endif
