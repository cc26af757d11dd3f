/* Reduces an angle by a whole multiple of pi. */
#ifndef WEFT_MATHS_ANGLE_H
#define WEFT_MATHS_ANGLE_H

#include "compiler/builtins/maths/real.h"

/* The angle is some periods, plus a rest of at most half a period. The lowest two bits of `rounded` count
 * them. */
struct reduced {
    real rest, rounded;
};

static inline uint count_of(struct reduced angle) {
    return TO_BITS(angle.rounded);
}

/* Takes periods of pi / parts from x, plus half a period if `ahead`. The pieces of pi are all positive, so
   that this keeps the sign of zero. */
static inline struct reduced reduce_small(real x, int parts, bool ahead) {
    real inverse = REAL(M_1_PI) * parts;
    real rounded = ahead ? FMA(x, inverse, REAL(0.5)) + ROUNDER : FMA(x, inverse, ROUNDER);
    real periods = ahead ? rounded - ROUNDER - REAL(0.5) : rounded - ROUNDER;
    real rest = FMA(periods, -PI_SECOND / parts, FMA(periods, -PI_FIRST / parts, x));
    return (struct reduced){FMA(periods, -PI_THIRD / parts, rest), rounded};
}

static inline real negate_if_odd(uint count, real x) {
    return count & 1 ? -x : x;
}

#endif
