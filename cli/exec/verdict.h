/* Compares a run with its budget, and gives a verdict on each kernel. */
#ifndef WEFT_CLI_VERDICT_H
#define WEFT_CLI_VERDICT_H

#include "cli/exec/budget.h"

struct verdict {
    const char *kernel;
    const struct budget_row *allowed;    /* NULL if it has no budget */
    const struct kernel_stats *measured; /* NULL if it did not run */
    bool fails;
    char text[128];
};

struct verdicts {
    WEFT_VECTOR(struct verdict) list; /* for the caller to free */
    size_t failures;
};

/* `tolerance`, in percent, is for the rows that have none of their own. */
struct verdicts verdicts_decide(const struct budget *budget, const struct run_stats *stats, double tolerance);
/* Prints the table on stderr. `path` names the budget; with none, only failures are shown. */
void verdicts_print(const struct verdicts *verdicts, const char *path);

#endif
