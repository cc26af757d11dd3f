/* The benchmark's workloads: a kernel each, with seeded inputs and the result that the host computed. */
#ifndef WEFT_BENCH_WORKLOADS_H
#define WEFT_BENCH_WORKLOADS_H

#include <stdbool.h>
#include <stddef.h>

enum {
    PROBLEM_MOST_ARRAYS = 5
};

struct problem {
    size_t global[2], local[2];
    /* The kernel's first arguments. Array 0 is its output: zeros on the device, and the answer here. */
    struct {
        void *data;
        size_t bytes;
    } arrays[PROBLEM_MOST_ARRAYS];
    unsigned array_count;
    int last_argument; /* 0 if the kernel takes arrays only */
    float tolerance;   /* for an output of floats; 0 asks for identical bits */
};

struct workload {
    const char *name, *kernel;
    void (*pose)(struct problem *problem, int size);
    int size;
};

/* Ends with a NULL name. */
extern const struct workload workloads[];

struct problem workload_problem(const struct workload *workload);
bool problem_is_solved(const struct problem *problem, const void *output);
void problem_free(struct problem *problem);

#endif
