/* Lengths and directions of vectors. They rescale only when the squares overflow or lose precision. */
#include "compiler/builtins/polynomial.h"

BUILTIN float dot(float2 a, float2 b) {
    return FMA(a.y, b.y, a.x * b.x);
}

BUILTIN float dot(float3 a, float3 b) {
    return FMA(a.z, b.z, dot(a.xy, b.xy));
}

BUILTIN float dot(float4 a, float4 b) {
    return FMA(a.w, b.w, dot(a.xyz, b.xyz));
}

static BUILTIN bool needs_scaling(float square) {
    return RARELY(as_uint(square) - as_uint(0x1p-100f) >= as_uint(INFINITY) - as_uint(0x1p-100f));
}

static BUILTIN bool needs_scaling(double square) {
    return RARELY(as_ulong(square) - as_ulong(0x1p-900) >= as_ulong((double)INFINITY) - as_ulong(0x1p-900));
}

static BUILTIN float scaling_for(float square) {
    return square < 1 ? 0x1p100f : 0x1p-70f;
}

static BUILTIN double scaling_for(double square) {
    return square < 1 ? 0x1p600 : 0x1p-600;
}

/* normalize scales a component up first but down last, so that a small one beside a huge one keeps its bits. */
#define GEOMETRY(T, Real)                                                                                    \
    BUILTIN Real length(T a) {                                                                               \
        Real square = dot(a, a), factor = scaling_for(square);                                               \
        return needs_scaling(square) ? sqrt(dot(a * factor, a * factor)) / factor : sqrt(square);            \
    }                                                                                                        \
    BUILTIN T normalize(T a) {                                                                               \
        Real square = dot(a, a), factor = scaling_for(square);                                               \
        if (!needs_scaling(square))                                                                          \
            return a * rsqrt(square);                                                                        \
        square = dot(a * factor, a * factor);                                                                \
        if (square == INFINITY) {                                                                            \
            a = copysign(fabs(a) == INFINITY ? (T)1 : (T)0, a);                                              \
            return a * rsqrt(dot(a, a));                                                                     \
        }                                                                                                    \
        return square == 0 ? a : factor > 1 ? a * factor * rsqrt(square) : a * rsqrt(square) * factor;       \
    }                                                                                                        \
    BUILTIN Real distance(T a, T b) {                                                                        \
        return length(a - b);                                                                                \
    }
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

#define ALL_GEOMETRY(n)                                                                                      \
    GEOMETRY(float##n, float) GEOMETRY(double##n, double) FAST_GEOMETRY(float##n)

ALL_GEOMETRY(2)
ALL_GEOMETRY(3)
ALL_GEOMETRY(4)

BUILTIN float normalize(float a) {
    return a != a ? a : sign(a);
}

BUILTIN double normalize(double a) {
    return a != a ? a : sign(a);
}

BUILTIN float fast_normalize(float a) {
    return normalize(a);
}

DEFINE2(float, hypot, ABS(a) == INFINITY || ABS(b) == INFINITY ? INFINITY : length((float2)(a, b)))
