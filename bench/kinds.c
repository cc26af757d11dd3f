/* Twelve kinds of ordinary kernel, each of which leans on one thing that a SIMT unit may do badly. */
#include "bench/workloads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void pose_rational(struct problem *problem, int n) {
    set_range(problem, n, 1, 64);
    problem->tolerance = 1e-6f;
    float *y = add_words(problem, n);
    double *xs = add_words(problem, 2 * n);
    for (int i = 0; i < n; i++) {
        double x = xs[i] = sqrt(i + 2) / 7;
        y[i] = (float)(((0.125 * x + 0.75) * x + 1.5) / (x + 3.25));
    }
}

static void pose_checksum(struct problem *problem, int n) {
    set_range(problem, 1, 1, 1);
    problem->last_argument = n;
    uint32_t *sums = add_words(problem, 1), low = 1, high = 0;
    const uint8_t *bytes = (uint8_t *)add_numbers(problem, n / 4, 1, UINT32_MAX);
    for (int i = 0; i < n; i++) {
        low += bytes[i];
        high += low;
    }
    *sums = high % 65521 << 16 | low % 65521;
}

static void pose_functions(struct problem *problem, int n) {
    set_range(problem, n, 1, 64);
    problem->tolerance = 1e-4f;
    float *y = add_words(problem, n);
    const float *xs = add_reals(problem, n, 0.01f, 10);
    for (int i = 0; i < n; i++) {
        double x = xs[i];
        y[i] = (float)(sin(x) * exp(-x) + log1p(x) * tanh(x) + pow(x, 0.7) + atan(x));
    }
}

static void pose_mix64(struct problem *problem, int n) {
    set_range(problem, n, 1, 64);
    problem->last_argument = 8;
    uint64_t *mixed = add_words(problem, 2 * n);
    const uint64_t *seeds = (uint64_t *)add_numbers(problem, 2 * n, 1, UINT32_MAX);
    for (int i = 0; i < n; i++) {
        uint64_t state = seeds[i];
        for (int round = 0; round < problem->last_argument; round++)
            state = (state ^ state >> 29) * 0x9fb21c651e98df25U + (state << 17);
        mixed[i] = state % (seeds[i] >> 24 | 1);
    }
}

static void pose_bins(struct problem *problem, int n) {
    set_range(problem, n, 1, 64);
    uint32_t *totals = add_words(problem, 512);
    const uint32_t *values = add_numbers(problem, n, 1, UINT32_MAX);
    for (int i = 0; i < n; i++)
        totals[values[i] % 512]++;
}

/* The table takes 256 KB, which is eight times the data cache. */
static void pose_search(struct problem *problem, int n) {
    const int entries = problem->last_argument = 65536;
    set_range(problem, n, 1, 64);
    uint32_t *places = add_words(problem, n);
    const uint32_t *keys = add_numbers(problem, n, 0, 4 * entries);
    uint32_t *table = add_words(problem, entries);
    for (int i = 0; i < entries; i++)
        table[i] = 4 * i;
    for (int i = 0; i < n; i++)
        places[i] = (keys[i] + 3) / 4;
}

static void pose_contrast(struct problem *problem, int n) {
    static const double gains[] = {1.5, 1.25, 1.75, 1};
    set_range(problem, n, 1, 64);
    uint8_t *out = add_words(problem, n);
    const uint8_t *in = (uint8_t *)add_numbers(problem, n, 1, UINT32_MAX);
    for (int i = 0; i < 4 * n; i++)
        out[i] = (uint8_t)fmin(fmax(rint(in[i] * gains[i % 4] - 32), 0), 255);
}

static void pose_collatz(struct problem *problem, int n) {
    set_range(problem, n, 1, 64);
    uint32_t *steps = add_words(problem, n);
    for (int i = 0; i < n; i++)
        for (uint64_t value = i + 1; value != 1; steps[i]++)
            value = value % 2 ? 3 * value + 1 : value / 2;
}

static void pose_transpose(struct problem *problem, int n) {
    set_range(problem, n, n, 16);
    problem->last_argument = n;
    float *out = add_words(problem, n * n);
    const float *in = add_reals(problem, n * n, 0, 1);
    for (int i = 0; i < n * n; i++)
        out[i % n * n + i / n] = in[i];
}

static void pose_matvec(struct problem *problem, int n) {
    set_range(problem, n, 1, 64);
    problem->last_argument = n;
    float *y = add_words(problem, n);
    const float *matrix = add_floats(problem, n * n), *x = add_floats(problem, n);
    for (int i = 0; i < n * n; i++)
        y[i / n] += matrix[i] * x[i % n];
}

static uint32_t rotate(uint32_t word, int bits) {
    return word << bits | word >> (32 - bits);
}

static void pose_hash(struct problem *problem, int n) {
    set_range(problem, n, 1, 64);
    problem->last_argument = 48;
    uint32_t *digests = add_words(problem, 4 * n);
    memcpy(digests, add_numbers(problem, 4 * n, 1, UINT32_MAX), problem->arrays[0].bytes);
    for (uint32_t *v = digests; v < digests + 4 * n; v += 4) {
        for (int round = 0; round < problem->last_argument; round++) {
            v[0] += v[1] + round;
            v[3] = rotate(v[3] ^ v[0], 11);
            v[2] += v[3];
            v[1] = rotate(v[1] ^ v[2], 6);
        }
    }
}

static int compare_keys(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static void pose_bitonic(struct problem *problem, int n) {
    set_range(problem, n, 1, 256);
    uint32_t *sorted = add_words(problem, n);
    memcpy(sorted, add_numbers(problem, n, 0, 999999), problem->arrays[0].bytes);
    for (int i = 0; i < n; i += 256)
        qsort(sorted + i, 256, sizeof *sorted, compare_keys);
}

const struct workload kind_workloads[] = {
    {"rational", "rational", pose_rational, 4096},
    {"checksum", "checksum", pose_checksum, 2048},
    {"functions", "functions", pose_functions, 4096},
    {"mix64", "mix64", pose_mix64, 2048},
    {"bins", "bins", pose_bins, 16384},
    {"search", "search", pose_search, 2048},
    {"contrast", "contrast", pose_contrast, 16384},
    {"collatz", "collatz", pose_collatz, 2048},
    {"transpose", "transpose", pose_transpose, 256},
    {"matvec", "matvec", pose_matvec, 256},
    {"hash", "hash", pose_hash, 1024},
    {"bitonic", "bitonic", pose_bitonic, 2048},
    {0},
};
