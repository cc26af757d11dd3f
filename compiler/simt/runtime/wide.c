/* OpenCL C's `long long` has 128 bits, and so has any expression with a constant such as 5ULL. These divide
   and convert it, which libgcc does only on 64-bit processors. */
#include <stdint.h>

typedef unsigned __int128 wide;

static wide magnitude(__int128 value) {
    return value < 0 ? -(wide)value : (wide)value;
}

wide __udivti3(wide a, wide b) {
    if (!((a | b) >> 64))
        return (uint64_t)a / (uint64_t)b;
    /* The quotient's bits enter `a` as the dividend's leave it. */
    wide rest = 0;
    for (int i = 0; i < 128; i++) {
        rest = rest << 1 | a >> 127;
        a = a << 1 | (rest >= b);
        rest -= rest >= b ? b : 0;
    }
    return a;
}

wide __umodti3(wide a, wide b) {
    return a - __udivti3(a, b) * b;
}

__int128 __divti3(__int128 a, __int128 b) {
    wide quotient = __udivti3(magnitude(a), magnitude(b));
    return (__int128)((a ^ b) < 0 ? -quotient : quotient);
}

__int128 __modti3(__int128 a, __int128 b) {
    return (__int128)((wide)a - (wide)__divti3(a, b) * (wide)b);
}

/* The lowest bit that is kept also stands for all that are dropped, so that the result rounds once. */
#define CONVERSIONS(Real, mode)                                                                              \
    Real __floatunti##mode(wide value) {                                                                     \
        Real scale = 1;                                                                                      \
        for (; value >> 64; scale *= 256)                                                                    \
            value = value >> 8 | ((uint8_t)value != 0);                                                      \
        return (Real)(uint64_t)value * scale;                                                                \
    }                                                                                                        \
    Real __floatti##mode(__int128 value) {                                                                   \
        Real size = __floatunti##mode(magnitude(value));                                                     \
        return value < 0 ? -size : size;                                                                     \
    }                                                                                                        \
    wide __fixuns##mode##ti(Real value) {                                                                    \
        uint64_t upper = (uint64_t)(value * (Real)0x1p-64);                                                  \
        return (wide)upper << 64 | (uint64_t)(value - (Real)upper * (Real)0x1p64);                           \
    }                                                                                                        \
    __int128 __fix##mode##ti(Real value) {                                                                   \
        wide size = __fixuns##mode##ti(value < 0 ? -value : value);                                          \
        return (__int128)(value < 0 ? -size : size);                                                         \
    }

CONVERSIONS(float, sf)
CONVERSIONS(double, df)
