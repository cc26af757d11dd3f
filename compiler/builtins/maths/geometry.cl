/* Lengths and directions of vectors. They rescale only when the squares overflow or lose precision. */
#include "compiler/builtins/maths/real.h"

BUILTIN real dot(real2 a, real2 b) {
    return FMA(a.y, b.y, a.x * b.x);
}

BUILTIN real dot(real3 a, real3 b) {
    return FMA(a.z, b.z, dot(a.xy, b.xy));
}

BUILTIN real dot(real4 a, real4 b) {
    return FMA(a.w, b.w, dot(a.xyz, b.xyz));
}

static bool is_out_of_range(real square) {
    const uint least = upper_word(BY_TYPE(0x1p-100f, 0x1p-900));
    return upper_word(square) - least >= upper_word(INFINITY) - least;
}

static real scaling_for(real square) {
    return is_below(square, 1) ? BY_TYPE(0x1p100f, 0x1p600) : BY_TYPE(0x1p-70f, 0x1p-600);
}

/* normalize scales a component up first but down last, so a small one beside a huge one keeps its bits. */
#define GEOMETRY(T)                                                                                          \
    BUILTIN real length(T a) {                                                                               \
        real square = dot(a, a), factor = scaling_for(square);                                               \
        return RARELY(is_out_of_range(square)) ? sqrt(dot(a * factor, a * factor)) / factor : sqrt(square);  \
    }                                                                                                        \
    BUILTIN T normalize(T a) {                                                                               \
        real square = dot(a, a), factor = scaling_for(square);                                               \
        if (!RARELY(is_out_of_range(square)))                                                                \
            return a * rsqrt(square);                                                                        \
        square = dot(a * factor, a * factor);                                                                \
        if (square == INFINITY) {                                                                            \
            a = copysign(fabs(a) == INFINITY ? (T)1 : (T)0, a);                                              \
            return a * rsqrt(dot(a, a));                                                                     \
        }                                                                                                    \
        return square == 0 ? a : factor > 1 ? a * factor * rsqrt(square) : a * rsqrt(square) * factor;       \
    }                                                                                                        \
    BUILTIN real distance(T a, T b) {                                                                        \
        return length(a - b);                                                                                \
    }
GEOMETRY(real2)
GEOMETRY(real3)
GEOMETRY(real4)

BUILTIN real normalize(real a) {
    return a != a ? a : sign(a);
}

/* An infinity wins over a NaN. */
BUILTIN real hypot(real a, real b) {
    real2 sides = {a, b};
    if (RARELY(is_out_of_range(dot(sides, sides))) && (ABS(a) == INFINITY || ABS(b) == INFINITY))
        return INFINITY;
    return length(sides);
}
VECTORS2(hypot, real)

#if !WIDE
#define FAST_GEOMETRY(T)                                                                                     \
    BUILTIN float fast_length(T a) {                                                                         \
        return sqrt(dot(a, a));                                                                              \
    }                                                                                                        \
    BUILTIN float fast_distance(T a, T b) {                                                                  \
        return fast_length(a - b);                                                                           \
    }                                                                                                        \
    BUILTIN T fast_normalize(T a) {                                                                          \
        return a * rsqrt(dot(a, a) == 0 ? 1 : dot(a, a));                                                    \
    }
FAST_GEOMETRY(float2)
FAST_GEOMETRY(float3)
FAST_GEOMETRY(float4)

BUILTIN float fast_normalize(float a) {
    return normalize(a);
}
#endif
