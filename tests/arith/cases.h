/* Seeded operands that crowd around the places where arithmetic goes wrong. */
#ifndef WEFT_TESTS_ARITH_CASES_H
#define WEFT_TESTS_ARITH_CASES_H

#include "base/random.h"
#include "tests/arith/bench.h"

struct operands random_operands(struct random *random, enum unit unit, unsigned op);

/* Every triple of special values, by number. */
unsigned special_operands_count(void);
/* The first so many have every pair as a and b. */
unsigned special_pairs_count(void);
struct operands special_operands(unsigned index);

#endif
