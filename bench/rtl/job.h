/* What both ways of running the kernel `churn` put into its buffer, and expect there afterwards. */
#ifndef WEFT_BENCH_RTL_JOB_H
#define WEFT_BENCH_RTL_JOB_H

#include <err.h>
#include <stdint.h>
#include <stdlib.h>

struct job {
    uint32_t words, rounds;
};

enum {
    JOB_BURST = 16,
    JOB_MOST_WORDS = 1 << 24,
};

static inline struct job job_of_arguments(int argc, char **argv) {
    long words = argc == 3 ? strtol(argv[1], NULL, 10) : 0,
         rounds = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (words <= 0 || words > JOB_MOST_WORDS || words % JOB_BURST || rounds < 0 || rounds > INT32_MAX)
        errx(2, "takes WORDS, a multiple of %d up to %d, and ROUNDS; prints CPU seconds and cycles",
             JOB_BURST, JOB_MOST_WORDS);
    struct job job = {(uint32_t)words, (uint32_t)rounds};
    return job;
}

static inline void job_fill(struct job job, uint32_t *data) {
    for (uint32_t i = 0; i < job.words; i++)
        data[i] = i;
}

static inline void job_check(struct job job, const uint32_t *data) {
    for (uint32_t i = 0; i < job.words; i++) {
        uint32_t x = i + 1;
        for (uint32_t round = 0; round < job.rounds; round++) {
            x ^= x << 13;
            x ^= x >> 17;
            x ^= x << 5;
        }
        if (data[i] != x)
            errx(EXIT_FAILURE, "churn gave a wrong result in word %u", i);
    }
}

#endif
