/* Built-ins that take a number apart or put one together. PoCL's own are wrong at some edge: ldexp rounds
   twice, fract loses the sign of zero, lgamma_r gives a sign at the poles, and nan makes a signalling NaN. */
#include "compiler/builtins/polynomial.h"

/* Each step down leaves room for a whole significand above the denormals, so only the last product rounds. */
#define LDEXP(T, Bits, digits, bias)                                                                         \
    static T power_of_two_##T(int n) {                                                                       \
        return as_##T((Bits)(n + bias) << (digits - 1));                                                     \
    }                                                                                                        \
    BUILTIN T ldexp(T x, int n) {                                                                            \
        if (RARELY(n > bias || n < 1 - bias)) {                                                              \
            for (int i = 0; i < 2; i++) {                                                                    \
                int step = n > bias ? bias : n < 1 - bias ? 1 - bias + digits : 0;                           \
                x *= power_of_two_##T(step);                                                                 \
                n -= step;                                                                                   \
            }                                                                                                \
            n = n > bias ? bias : n < 1 - bias ? 1 - bias : n;                                               \
        }                                                                                                    \
        return x * power_of_two_##T(n);                                                                      \
    }                                                                                                        \
    EACH_WIDTH(SPLIT2, ldexp, T, T, int)                                                                     \
    EACH_WIDTH(WIDEN_LAST, ldexp, T, int)

LDEXP(float, uint, FLT_MANT_DIG, 127)
LDEXP(double, ulong, DBL_MANT_DIG, 1023)

#define WITH_POINTER(space, T, Int, below_one)                                                               \
    BUILTIN T fract(T x, space T *whole) {                                                                   \
        T below = floor(x);                                                                                  \
        *whole = below;                                                                                      \
        return x != x ? x : x == 0 || fabs(x) == INFINITY ? copysign((T)0, x) : fmin(x - below, (T)below_one); \
    }                                                                                                        \
    BUILTIN T lgamma_r(T x, space Int *sign) {                                                               \
        T below = floor(x);                                                                                  \
        *sign = convert_##Int(x > 0 ? (T)1 : !(x > below) ? (T)0 : floor(below / 2) * 2 == below ? (T)1 : (T)-1); \
        return lgamma(x);                                                                                    \
    }
#define FOR_TYPE(T, Int, Bits, quiet_nan, below_one)                                                         \
    BUILTIN T nan(Bits code) {                                                                               \
        return as_##T(code << 1 >> 1 | quiet_nan);                                                           \
    }                                                                                                        \
    WITH_POINTER(global, T, Int, below_one)                                                                  \
    WITH_POINTER(local, T, Int, below_one)                                                                   \
    WITH_POINTER(private, T, Int, below_one)
#define FOR_WIDTH(n, ...)                                                                                    \
    FOR_TYPE(float##n, int##n, uint##n, 0x7fc00000u, 0x1.fffffep-1f)                                         \
    FOR_TYPE(double##n, int##n, ulong##n, 0x7ff8000000000000ul, 0x1.fffffffffffffp-1)

FOR_WIDTH()
EACH_WIDTH(FOR_WIDTH)
