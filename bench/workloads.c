/* Finds a workload in the three lists. */
#include "bench/workloads.h"

#include "base/array.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

const struct workload *workload_named(const char *name) {
    const struct workload *lists[] = {classic_workloads, kind_workloads, program_workloads};
    for (size_t i = 0; i < WEFT_COUNT(lists); i++)
        for (const struct workload *workload = lists[i]; workload->name; workload++)
            if (strcmp(workload->name, name) == 0)
                return workload;
    errx(EXIT_FAILURE, "no workload is named %s", name);
}

struct problem workload_problem(const struct workload *workload) {
    struct problem problem = {0};
    workload->pose(&problem, workload->size);
    return problem;
}
