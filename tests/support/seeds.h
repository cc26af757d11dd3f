/* Lets a test of random cases take others from its command line: PROGRAM [FIRST-SEED [COUNT]]. */
#ifndef WEFT_TEST_SEEDS_H
#define WEFT_TEST_SEEDS_H

#include <stdint.h>
#include <stdlib.h>

struct seeds {
    uint64_t first, count;
};

/* With no argument, `seeds` stays as it is. */
static inline void seeds_from_arguments(struct seeds *seeds, int argc, char **argv) {
    if (argc > 1)
        *seeds = (struct seeds){strtoull(argv[1], NULL, 10), argc > 2 ? strtoull(argv[2], NULL, 10) : 1};
}

#endif
