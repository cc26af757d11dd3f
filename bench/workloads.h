/* The benchmark's workloads: a kernel each, with seeded inputs and the result that the host computed. */
#ifndef WEFT_BENCH_WORKLOADS_H
#define WEFT_BENCH_WORKLOADS_H

#include "bench/problem.h"

struct workload {
    const char *name, *kernel;
    void (*pose)(struct problem *problem, int size);
    int size;
};

/* Each list ends with a NULL name. */
extern const struct workload classic_workloads[], kind_workloads[], program_workloads[];

/* Ends the program if there is none of that name. */
const struct workload *workload_named(const char *name);
struct problem workload_problem(const struct workload *workload);

#endif
