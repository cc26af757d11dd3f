/* Lets the host's C compiler read a generated kernel. */
#ifndef WEFT_TEST_GENERATOR_DIALECT_H
#define WEFT_TEST_GENERATOR_DIALECT_H

#include "tests/kernels/generator/host.h"

#include <string.h>
#include <tgmath.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;

#define kernel
#define global
#define local
#define constant const
#define SHARED static
#define CLK_LOCAL_MEM_FENCE 1

#define choose(a, b, condition) ((condition) ? (b) : (a))
#define BITS(Integer, Real, a)                                                                               \
    ((union {                                                                                                \
         Real real;                                                                                          \
         Integer bits;                                                                                       \
     }){a}                                                                                                   \
         .bits)
#define bits_of(a) BITS(uint, float, a)

#define FOLD(x) (sum = (sum << 9 | sum >> 55) + (x))
#define FOLD_float(x) FOLD(isnan(x) ? 1 : bits_of(x))
#define FOLD_double(x) FOLD(isnan(x) ? 1 : BITS(ulong, double, x))

/* A vector's expression gives its lane `k`. */
#define LANE(vector, lane)                                                                                   \
    ({                                                                                                       \
        int k = (lane);                                                                                      \
        (vector);                                                                                            \
    })
#define ANY(lanes, vector)                                                                                   \
    ({                                                                                                       \
        int found = 0;                                                                                       \
        for (int k = 0; k < (lanes); k++)                                                                    \
            found |= (vector);                                                                               \
        found;                                                                                               \
    })
#define ASSIGN(variable, vector)                                                                             \
    do {                                                                                                     \
        __typeof__(variable) next;                                                                           \
        for (size_t k = 0; k < sizeof next / sizeof *next; k++)                                              \
            next[k] = (vector);                                                                              \
        memcpy(variable, next, sizeof next);                                                                 \
    } while (0)

#endif
