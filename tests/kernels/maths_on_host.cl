/* The expressions of maths.def as functions for the host, whose arithmetic rounds as the device's does. */
#include "compiler/builtins/maths/real.h"

typedef int ints;
#define to_real(x) ((real)(x))
#define BIT(truth, weight) to_real((truth) & 1) * weight

#define MATHS(name, expression, ...)                                                                         \
    real BY_TYPE(float_##name, double_##name)(real x, real y, real z, int n) {                               \
        real part;                                                                                           \
        int whole;                                                                                           \
        (void)part, (void)whole;                                                                             \
        return expression;                                                                                   \
    }
#if WIDE
#define FLOAT_MATHS(...)
#else
#define FLOAT_MATHS(name, expression, ...)                                                                   \
    float float_##name(float x, float y, float z, int n) {                                                   \
        return expression;                                                                                   \
    }
#endif
#include "tests/kernels/maths.def"
