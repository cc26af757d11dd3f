/* The rules of a budget, and the table of differences. */
#include "cli/exec/verdict.h"

#include "cli/support/command.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

static void compare(struct verdict *verdict, double tolerance) {
    const struct budget_row *row = verdict->allowed;
    const struct kernel_stats *kernel = verdict->measured;
    if (row->tolerance >= 0)
        tolerance = row->tolerance;
    double growth = 100 * ((double)kernel->figures.cycles - (double)row->cycles);
    double limit = tolerance * (double)row->cycles;
    char launches[64] = "";
    if (row->launches && row->launches != kernel->launches)
        snprintf(launches, sizeof launches, "; launches went from %" PRIu64 " to %" PRIu64, row->launches,
                 kernel->launches);
    verdict->fails = growth > limit;
    if (verdict->fails)
        snprintf(verdict->text, sizeof verdict->text, "over budget by more than %g%%%s", tolerance, launches);
    else
        snprintf(verdict->text, sizeof verdict->text, "ok%s%s", growth < -limit ? ", and faster" : "",
                 launches);
}

static void add(struct verdicts *verdicts, struct verdict verdict, double tolerance) {
    verdict.fails = !verdict.measured || verdict.measured->figures.failed;
    if (verdict.fails)
        snprintf(verdict.text, sizeof verdict.text, verdict.measured ? "a launch failed" : "did not run");
    else if (verdict.allowed)
        compare(&verdict, tolerance);
    else
        snprintf(verdict.text, sizeof verdict.text, "has no budget");
    verdicts->failures += verdict.fails;
    *APPEND(verdicts->list) = verdict;
}

struct verdicts verdicts_decide(const struct budget *budget, const struct run_stats *stats,
                                double tolerance) {
    struct verdicts verdicts = {0};
    WEFT_EACH (row, budget->rows) {
        const struct kernel_stats *kernel = stats_find(stats, row->kernel);
        if (kernel || !row->is_total)
            add(&verdicts, (struct verdict){.kernel = row->kernel, .allowed = row, .measured = kernel},
                tolerance);
    }
    WEFT_EACH (kernel, stats->kernels)
        if (!budget_find(budget, kernel->name))
            add(&verdicts, (struct verdict){.kernel = kernel->name, .measured = kernel}, tolerance);
    return verdicts;
}

static void print_row(const struct verdict *verdict, int width) {
    char allowed[24] = "-", measured[24] = "-", change[32] = "-";
    if (verdict->allowed)
        snprintf(allowed, sizeof allowed, "%" PRIu64, verdict->allowed->cycles);
    if (verdict->measured)
        snprintf(measured, sizeof measured, "%" PRIu64, verdict->measured->figures.cycles);
    if (verdict->allowed && verdict->measured && verdict->allowed->cycles)
        snprintf(change, sizeof change, "%+.2f%%",
                 100 * ((double)verdict->measured->figures.cycles / (double)verdict->allowed->cycles - 1));
    fprintf(stderr, "%-*s %12s %12s %9s  %s\n", width, verdict->kernel, allowed, measured, change,
            verdict->text);
}

void verdicts_print(const struct verdicts *verdicts, const char *path) {
    if (!path && !verdicts->failures)
        return;
    int width = (int)strlen("kernel");
    WEFT_EACH (verdict, verdicts->list)
        width = MAX(width, (int)strlen(verdict->kernel));
    fprintf(stderr, "%-*s %12s %12s %9s\n", width, "kernel", "budget", "cycles", "change");
    WEFT_EACH (verdict, verdicts->list)
        print_row(verdict, width);
    if (path && verdicts->failures)
        command_fail("%zu of %zu kernels did not keep to %s; if that is intended, run with --record instead, "
                     "and remove the rows of kernels that are gone",
                     verdicts->failures, verdicts->list.count, path);
}
